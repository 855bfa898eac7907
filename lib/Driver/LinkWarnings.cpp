//===- LinkWarnings.cpp - Warnings that depend on other files -------------===//

#include "hpf/Driver/LinkWarnings.h"
#include "hpf/Frontend/LinkWarnings.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace llvm::object;

/// The bytes from the symbol to the end of its section. Empty if the file
/// stores none, as for zeros.
static StringRef getContents(const SymbolRef &symbol) {
  std::optional section = expectedToOptional(symbol.getSection());
  std::optional address = expectedToOptional(symbol.getAddress());
  if (!section || !address || *section == symbol.getObject()->section_end() ||
      (*section)->isBSS())
    return "";
  return expectedToOptional((*section)->getContents())
      .value_or("")
      .substr(*address - (*section)->getAddress());
}

/// Pairs of a place and a message.
static SmallVector<std::pair<StringRef, StringRef>>
findWarnings(const ObjectFile &program) {
  StringMap<StringRef> contents;
  SmallVector<StringRef> candidates;
  for (const SymbolRef &symbol : program.symbols()) {
    StringRef name = expectedToOptional(symbol.getName()).value_or("");
    contents[name] = getContents(symbol);
    if (name.starts_with(hpf::kLinkWarningPrefix))
      candidates.push_back(contents[name].split('\0').first);
  }
  SmallVector<std::pair<StringRef, StringRef>> warnings;
  for (StringRef candidate : candidates) {
    SmallVector<StringRef> lines;
    candidate.split(lines, '\n');
    uint64_t mask = 0;
    uint64_t number = 0;
    if (lines.size() != 5 || lines[1].getAsInteger(10, mask) ||
        lines[2].getAsInteger(10, number))
      continue;
    StringRef bytes = contents.lookup(lines[0]);
    uint64_t word =
        bytes.size() < sizeof(uint64_t)
            ? 0
            : support::endian::read64(bytes.data(), endianness::native);
    if ((word & mask) == number)
      warnings.emplace_back(lines[3], lines[4]);
  }
  sort(warnings, [](const auto &lhs, const auto &rhs) {
    return lhs.first.compare_numeric(rhs.first) < 0;
  });
  warnings.erase(unique(warnings), warnings.end());
  return warnings;
}

Error hpf::reportLinkWarnings(StringRef executable, bool areErrors) {
  Expected<OwningBinary<ObjectFile>> program =
      ObjectFile::createObjectFile(executable);
  if (!program)
    return createFileError(executable, program.takeError());
  auto warnings = findWarnings(*program->getBinary());
  for (auto [place, message] : warnings)
    (areErrors ? WithColor::error(errs(), place)
               : WithColor::warning(errs(), place))
        << message << '\n';
  if (!areErrors || warnings.empty())
    return Error::success();
  return createStringError(
      "the linked program has warnings, which -Werror refuses");
}
