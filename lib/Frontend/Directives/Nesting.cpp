//===- Nesting.cpp - Limits on the nesting of Fortran ---------------------===//

#include "Nesting.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace hpf::fortran;
using llvm::StringRef;

constexpr int kMaxParentheses = 1000;
constexpr size_t kMaxConstructs = 256;

/// What stands outside parentheses and strings, without blanks. Nothing if the
/// parentheses nest too deeply.
static std::optional<std::string> findSkeleton(StringRef statement) {
  std::string skeleton;
  int depth = 0;
  char quote = 0;
  for (char next : statement) {
    if (quote)
      quote = next == quote ? '\0' : quote;
    else if (next == '"' || next == '\'')
      quote = next;
    else if (next == ')' || next == ']')
      --depth;
    else if (depth == 0 && next != ' ')
      skeleton += next;
    if (!quote && (next == '(' || next == '[') && ++depth > kMaxParentheses)
      return std::nullopt;
  }
  return skeleton;
}

namespace {
/// The constructs that are open at a statement.
class Constructs {
public:
  size_t getDepth() const { return endLabels.size(); }

  void read(StringRef skeleton) {
    unsigned label = 0;
    skeleton.consumeInteger(10, label);
    if (label != 0 && !endLabels.empty() && endLabels.back() == label) {
      while (!endLabels.empty() && endLabels.back() == label)
        endLabels.pop_back();
    } else if (llvm::SmallVector<StringRef> groups;
               opens.match(skeleton, &groups)) {
      groups[3].getAsInteger(10, endLabels.emplace_back());
    } else if (!endLabels.empty() && closes.match(skeleton)) {
      endLabels.pop_back();
    }
  }

private:
  llvm::Regex opens{
      "^([a-z][a-z0-9_]*:)?(do([0-9]*),?(while\\(|concurrent\\([a-z_(]*|"
      "[a-z][a-z0-9_]*=.*,.*)?|if\\(then|block|critical|"
      "(select(case|rank|type)|associate|forall|where)\\()$"};
  llvm::Regex closes{"^end((if|do|block|critical|select|associate|forall|where)"
                     "[a-z0-9_]*)?$"};
  /// For each, the label at which it ends, or 0.
  std::vector<unsigned> endLabels;
};
} // namespace

void hpf::fortran::checkNesting(const Text &text, Reporter &reporter) {
  Constructs constructs;
  for (StringRef line : llvm::split(text.characters, '\n')) {
    for (StringRef statement : llvm::split(line, ';')) {
      size_t place = statement.data() - text.characters.data();
      std::optional<std::string> skeleton = findSkeleton(statement);
      if (!skeleton)
        return reporter.error(place, "parentheses nest more than " +
                                         llvm::Twine(kMaxParentheses) +
                                         " deep");
      constructs.read(*skeleton);
      if (constructs.getDepth() > kMaxConstructs)
        return reporter.error(place, "constructs nest more than " +
                                         llvm::Twine(kMaxConstructs) + " deep");
    }
  }
}
