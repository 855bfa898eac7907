//===- Sources.cpp - Lines and names from the source text -----------------===//

#include "Sources.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::explain;

unsigned explain::lineOf(Location loc) {
  auto position = loc->findInstanceOf<FileLineColLoc>();
  return position ? position.getLine() : 0;
}

StringRef Sources::textFromLine(FileLineColLoc loc) const {
  for (unsigned id = 1; loc && id <= manager.getNumBuffers(); ++id) {
    const llvm::MemoryBuffer &buffer = *manager.getMemoryBuffer(id);
    if (buffer.getBufferIdentifier() != loc.getFilename())
      continue;
    const char *start =
        manager.getBufferInfo(id).getPointerForLineNumber(loc.getLine());
    StringRef text(start, start ? buffer.getBufferEnd() - start : 0);
    text.consume_front("\xEF\xBB\xBF");
    return text;
  }
  return {};
}

Place Sources::findPlace(Location loc) const {
  constexpr size_t kMostLines = 8;
  constexpr size_t kMostColumns = 240;
  auto position = loc->findInstanceOf<FileLineColLoc>();
  if (!position)
    return {};

  StringRef rest = textFromLine(position);
  size_t indent = rest.find_first_not_of(" \t");
  SmallVector<std::string> lines;
  while (!rest.empty()) {
    StringRef line;
    std::tie(line, rest) = rest.split('\n');
    line = line.rtrim();
    if (line.empty())
      continue;
    size_t depth = line.find_first_not_of(" \t");
    bool closes = lines.size() > 1 && depth == indent && line[depth] == '}';
    if (!lines.empty() && depth <= indent && !closes)
      break;
    if (lines.size() == kMostLines) {
      lines.emplace_back("  …");
      break;
    }
    line = line.drop_front(std::min(indent, depth));
    lines.push_back(line.take_front(kMostColumns).str() +
                    (line.size() > kMostColumns ? "…" : ""));
  }
  return {position.getFilename().str(), position.getLine(),
          llvm::join(lines, "\n")};
}

/// The parser drops names, but puts an argument's location on its name, and an
/// op's just after the names of its results.
std::string Sources::findName(Value value) const {
  if (auto named = value.getLoc()->findInstanceOf<NameLoc>())
    return named.getName().str();
  auto position = dyn_cast<FileLineColLoc>(value.getLoc());
  if (!position || position.getColumn() == 0)
    return "";
  StringRef line = textFromLine(position);
  StringRef name = line.substr(position.getColumn() - 1);
  if (auto result = dyn_cast<OpResult>(value)) {
    StringRef before = line.take_front(position.getColumn() - 1).rtrim();
    if (!before.ends_with('=') || result.getOwner()->getNumResults() != 1)
      return "";
    name = before.substr(before.rfind('%'));
  }
  if (!name.consume_front("%"))
    return "";
  return name
      .take_while([](char letter) {
        return llvm::isAlnum(letter) || StringRef("$._-").contains(letter);
      })
      .str();
}
