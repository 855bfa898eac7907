//===- DirectiveFuzzer.cpp - Arbitrary text for the directive parser ------===//
//
// Built on request: `ninja hpf-fuzz-directives`. Each input is a source file
// and, line by line, directives of a unit in which every name is declared.
//
//===----------------------------------------------------------------------===//

#include "Directives/Resolver.h"
#include "Directives/SourceForm.h"
#include "llvm/ADT/StringExtras.h"

using namespace hpf::fortran;

namespace {
struct SilentEnvironment final : Environment {
  explicit SilentEnvironment(size_t size) : size(size) {}

  void error(size_t place, const llvm::Twine &message) override {
    warn(place, message);
  }
  void warn(size_t place, const llvm::Twine &message) override {
    if (place >= size || message.str().empty())
      std::abort();
  }
  llvm::Expected<Declarations> readModule(llvm::StringRef) override {
    return Declarations();
  }
  IndependentLoop describeLoop(size_t) override { return {}; }

  size_t size;
};
} // namespace

/// The first letter decides: `a` to `h` are arrays, and `i` to `o` integers.
static std::optional<Entity> lookUp(const std::string &name) {
  char letter = name.front();
  if (letter < 'a' || letter > 'o')
    return std::nullopt;
  Entity entity;
  entity.kind = Entity::Kind::Variable;
  entity.uniqueName = name;
  entity.isLocal = entity.isInteger = true;
  if (letter <= 'h')
    entity.shape.assign(1 + letter % 2, {1, 4});
  if (letter == 'c')
    entity.shape.front() = {};
  if (letter == 'd')
    entity.position = 0;
  if (letter == 'h' || letter == 'n')
    entity.values = {3, 0, -1, INT64_MAX};
  return entity;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  std::vector<char> contents(data, data + size);
  Text text;
  text.isFixedForm = isFixedForm("input.hpf", {data, size});
  uncoverDirectives(contents, text.isFixedForm);

  text.characters = std::string(data, size) + "\n";
  SilentEnvironment environment(text.characters.size());
  Extensions extensions = findExtensions(text, environment);
  std::vector<Directive> directives;
  for (llvm::StringRef line : llvm::split(text.slice({0, size}), '\n')) {
    size_t begin = line.data() - text.characters.data();
    llvm::append_range(
        directives,
        parseDirectives(text, {begin, begin + line.size()}, environment));
  }

  Outline outline;
  Unit &unit = outline.units.emplace_back();
  unit.lookUp = lookUp;
  unit.execution = unit.executionEnd = size;
  unit.end = size + 1;
  outline.statements = {{Statement::Kind::Do, size, size, "i"}};
  resolveDirectives(text, directives, extensions, outline, environment);
  return 0;
}
