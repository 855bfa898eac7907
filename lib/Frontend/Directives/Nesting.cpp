//===- Nesting.cpp - Limits on the nesting of Fortran ---------------------===//

#include "Nesting.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace hpf::fortran;
using llvm::StringRef;

constexpr int kMaxParentheses = 1000;
constexpr int kMaxConstructs = 256;

/// What stands outside parentheses and strings, without blanks. Nothing if the
/// parentheses nest too deeply.
static std::optional<std::string> findSkeleton(StringRef statement) {
  std::string skeleton;
  int depth = 0;
  char quote = 0;
  for (char next : statement) {
    if (quote || next == '"' || next == '\'')
      quote = !quote ? next : static_cast<char>(next == quote ? 0 : quote);
    else if (next == ')' || next == ']')
      --depth;
    else if (depth == 0 && next != ' ')
      skeleton += next;
    if (!quote && (next == '(' || next == '[') && ++depth > kMaxParentheses)
      return std::nullopt;
  }
  return skeleton;
}

void hpf::fortran::checkNesting(const Text &text, Reporter &reporter) {
  // A loop that ends at a label is not counted.
  llvm::Regex opens("^[0-9]*([a-z][a-z0-9_]*:)?(if\\(then|block|do|dowhile\\(|"
                    "do[a-z][a-z0-9_]*=.*,.*|selectcase\\(|associate\\()$");
  llvm::Regex closes("^[0-9]*end((if|do|block|select|associate)[a-z0-9_]*)?$");
  int depth = 0;
  for (StringRef line : llvm::split(text.characters, '\n')) {
    for (StringRef statement : llvm::split(line, ';')) {
      size_t place = statement.data() - text.characters.data();
      std::optional<std::string> skeleton = findSkeleton(statement);
      if (!skeleton)
        return reporter.error(place, "parentheses nest more than " +
                                         llvm::Twine(kMaxParentheses) +
                                         " deep");
      depth =
          std::max(depth + opens.match(*skeleton) - closes.match(*skeleton), 0);
      if (depth > kMaxConstructs)
        return reporter.error(place, "constructs nest more than " +
                                         llvm::Twine(kMaxConstructs) + " deep");
    }
  }
}
