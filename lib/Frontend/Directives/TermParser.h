//===- TermParser.h - The names and expressions of directives ---*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_DIRECTIVES_TERMPARSER_H
#define HPF_LIB_FRONTEND_DIRECTIVES_TERMPARSER_H

#include "Parser.h"

namespace hpf::fortran {

/// After the first error it finds nothing more, so all loops end.
class TermParser {
public:
  TermParser(const Text &text, Span span, Reporter &reporter)
      : reporter(reporter), text(text), next(span.begin), end(span.end) {}

protected:
  /// Where the next token starts.
  size_t getPlace();
  llvm::StringRef getRest() { return text.slice({getPlace(), end}); }
  llvm::StringRef peekWord() { return getRest().take_while(isNameCharacter); }

  bool accept(llvm::StringRef punctuation);
  void expect(llvm::StringRef punctuation);
  /// A blank in `keyword` is optional. In fixed form so is the one after it.
  bool acceptKeyword(llvm::StringRef keyword);
  void skipRest() { next = end; }

  Term parseName(llvm::StringRef what);
  /// A name, with a list if one follows.
  Term parseReference(llvm::StringRef what);
  std::optional<TermList> parseOptionalList();
  TermList parseList();

  void fail(size_t place, const llvm::Twine &message);
  void failExpecting(const llvm::Twine &what);

  Reporter &reporter;
  bool hasFailed = false;

private:
  Term parseItem();
  Term parseSum();
  Term parseProduct();
  Term parsePower();
  Term parsePrimary();
  Term parseLiteral();
  Term combine(Term::Kind kind, Term left, Term right);
  void deepen();

  const Text &text;
  size_t next;
  size_t end;
  int depth = 0;
};

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_DIRECTIVES_TERMPARSER_H
