//===- MappingFile.cpp - The mappings of a module, beside its .mod --------===//
//
// The file is JSON: an object with the `version` of the format, a hash of the
// `module` file, and `declarations`, in which each record is an array of its
// fields.
//
//===----------------------------------------------------------------------===//

#include "MappingFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace hpf;
using namespace hpf::fortran;

/// Changes with any record's fields, and with the values of their enums.
static constexpr int64_t kVersion = 1;

static auto getFields(Number &n) {
  return std::tie(n.kind, n.value, n.marker, n.variable, n.operands);
}
static auto getFields(Bounds &b) { return std::tie(b.lower, b.upper); }
static auto getFields(Axis &a) {
  return std::tie(a.lower, a.upper, a.format, a.blockSize, a.processors,
                  a.dimension, a.stride, a.offset);
}
static auto getFields(Object &o) {
  return std::tie(o.shape, o.root, o.mapping, o.isTemplate, o.isDynamic,
                  o.isInherited);
}
static auto getFields(Procedure &p) {
  return std::tie(p.extrinsic, p.mappedDummies);
}
static auto getFields(Declarations &d) {
  return std::tie(d.usedModules, d.grids, d.templates, d.objects, d.procedures);
}
template <typename Key, typename Value>
static auto getFields(std::pair<Key, Value> &p) {
  return std::tie(p.first, p.second);
}

template <typename T>
concept Scalar = std::is_enum_v<T> || std::is_integral_v<T>;
template <typename T>
concept Optional = requires(T value) { value.has_value(); };
template <typename T>
concept Record = requires(T value) { getFields(value); };
template <typename T>
concept Map = requires { typename T::mapped_type; };

template <typename T>
static json::Value encode(T &value) {
  json::Array array;
  if constexpr (Scalar<T>)
    return static_cast<int64_t>(value);
  else if constexpr (std::is_same_v<const T, const std::string>)
    return value;
  else if constexpr (Optional<T>)
    return value ? encode(*value) : nullptr;
  else if constexpr (Record<T>)
    std::apply([&](auto &...field) { (array.push_back(encode(field)), ...); },
               getFields(value));
  else
    for (auto &element : value)
      array.push_back(encode(element));
  return array;
}

/// The file has passed its checksum, so `encode` wrote `json`.
template <typename T>
static void decode(const json::Value &json, T &value) {
  if constexpr (Scalar<T>) {
    value = static_cast<T>(json.getAsInteger().value_or(0));
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = json.getAsString().value_or("");
  } else if constexpr (Optional<T>) {
    if (!json.getAsNull())
      decode(json, value.emplace());
  } else if constexpr (Record<T>) {
    auto next = json.getAsArray()->begin();
    std::apply([&](auto &...field) { (decode(*next++, field), ...); },
               getFields(value));
  } else {
    for (const json::Value &element : *json.getAsArray()) {
      if constexpr (Map<T>) {
        std::pair<typename T::key_type, typename T::mapped_type> entry;
        decode(element, entry);
        value.insert(std::move(entry));
      } else {
        decode(element, value.emplace_back());
      }
    }
  }
}

static std::string hash(StringRef contents) {
  return utohexstr(xxh3_64bits(contents));
}

static std::string readOrEmpty(const Twine &path) {
  auto buffer = MemoryBuffer::getFile(path);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

/// The line before the JSON. It changes with the format, the module file and
/// the JSON.
static std::string getHeading(StringRef moduleFile, StringRef body) {
  return ("hpf mappings " + Twine(kVersion) + " " + hash(moduleFile) + " " +
          hash(body))
      .str();
}

Error fortran::writeMappingFile(StringRef directory, StringRef module,
                                const Declarations &declarations) {
  std::string stem = (directory + "/" + module).str();
  // `getFields` serves decoding too, so it takes nothing constant.
  Declarations fields = declarations;
  std::string body = formatv("{0}\n", encode(fields));
  std::string moduleFile = readOrEmpty(stem + ".mod");
  std::string contents = getHeading(moduleFile, body) + "\n" + body;
  if (contents == readOrEmpty(stem + ".hpfmod"))
    return Error::success();
  auto write = [](const std::string &path, StringRef text) {
    return writeToOutput(path, [&](raw_ostream &stream) {
      stream << text;
      return Error::success();
    });
  };
  if (Error error = write(stem + ".hpfmod", contents))
    return error;
  // Flang leaves an unchanged file alone, but makefiles go by its date.
  return write(stem + ".mod", moduleFile);
}

Expected<Declarations>
fortran::readMappingFile(ArrayRef<std::string> directories, StringRef module) {
  Declarations declarations;
  const auto *directory = find_if(directories, [&](const std::string &path) {
    return sys::fs::exists(path + "/" + module + ".mod");
  });
  if (directory == directories.end())
    return declarations;
  std::string stem = (*directory + "/" + module).str();
  if (!sys::fs::exists(stem + ".hpfmod"))
    return declarations;

  std::string contents = readOrEmpty(stem + ".hpfmod");
  auto [heading, body] = StringRef(contents).split('\n');
  if (heading != getHeading(readOrEmpty(stem + ".mod"), body))
    return createStringError(
        "'" + stem + ".hpfmod' does not match '" + stem +
        ".mod' or this version of hpfc; compile the module again");
  Expected<json::Value> json = json::parse(body);
  if (!json)
    return json.takeError();
  decode(*json, declarations);
  return declarations;
}
