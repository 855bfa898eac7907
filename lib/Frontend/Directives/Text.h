//===- Text.h - Preprocessed Fortran and changes to it ----------*- C++ -*-===//
//
// The text is as Flang's prescanner leaves it: one statement or directive on a
// line, in lower case, without comments, and with files included.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LIB_FRONTEND_DIRECTIVES_TEXT_H
#define HPF_LIB_FRONTEND_DIRECTIVES_TEXT_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

#include <string>
#include <vector>

namespace hpf::fortran {

/// The characters from `begin` up to `end`.
struct Span {
  size_t begin = 0;
  size_t end = 0;
};

struct Text {
  std::string characters;
  /// Each without its sentinel and its newline.
  std::vector<Span> directives;
  bool isFixedForm = false;

  llvm::StringRef slice(Span span) const {
    return llvm::StringRef(characters).slice(span.begin, span.end);
  }
};

/// Replaces `span`. Messages about the new text point to `origin`.
struct Edit {
  Span span;
  std::string text = {};
  size_t origin = span.begin;
};

/// Takes messages about places in the text.
class Reporter {
public:
  virtual ~Reporter() = default;
  virtual void error(size_t place, const llvm::Twine &message) = 0;
  virtual void warn(size_t place, const llvm::Twine &message) = 0;
};

inline bool isNameCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '$';
}

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_DIRECTIVES_TEXT_H
