//===- Nesting.cpp - A limit on the nesting of MLIR text ------------------===//

#include "hpf/Driver/Nesting.h"
#include "mlir/Bytecode/BytecodeReader.h"

using namespace llvm;

/// The place of the quote that closes the string at `start`, or the end.
static size_t skipString(StringRef text, size_t start) {
  size_t place = start + 1;
  while (place < text.size() && text[place] != '"')
    place += text[place] == '\\' ? 2 : 1;
  return place;
}

Error hpf::checkNesting(MemoryBufferRef source) {
  if (mlir::isBytecode(source))
    return Error::success();
  StringRef text = source.getBuffer();
  size_t depth = 0;
  for (size_t place = 0; place < text.size(); ++place) {
    StringRef rest = text.drop_front(place);
    char next = rest.front();
    if (next == '"')
      place = skipString(text, place);
    else if (rest.starts_with("//"))
      place = std::min(text.find_first_of("\r\n", place), text.size());
    else if (rest.starts_with("->") || rest.starts_with("<=") ||
             rest.starts_with(">="))
      ++place;
    else if (StringRef("([{<").contains(next))
      ++depth;
    else if (StringRef(")]}>").contains(next) && depth != 0)
      --depth;

    if (depth > kMaxNesting)
      return createStringError(source.getBufferIdentifier() + ":" +
                               Twine(text.take_front(place).count('\n') + 1) +
                               ": brackets nest more than " +
                               Twine(kMaxNesting) + " deep");
  }
  return Error::success();
}
