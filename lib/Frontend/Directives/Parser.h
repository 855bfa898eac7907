//===- Parser.h - The syntax of directives ----------------------*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_DIRECTIVES_PARSER_H
#define HPF_LIB_FRONTEND_DIRECTIVES_PARSER_H

#include "Text.h"
#include "llvm/ADT/ArrayRef.h"

#include <optional>

namespace hpf::fortran {

/// An expression, or anything else that stands in a parenthesised list.
struct Term {
  enum class Kind {
    /// An omitted part of a triplet.
    Absent,
    Star,
    /// Two or three `operands` between colons.
    Triplet,
    Integer,
    Name,
    /// `name(operands)`.
    Reference,
    /// Valid Fortran of which only Flang knows the value.
    Other,
    // Operations on two `operands`. Signs and parentheses add to an absent one.
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
  };

  Kind kind = Kind::Absent;
  Span span = {};
  std::string name = {};
  int64_t value = 0;
  std::vector<Term> operands = {};
};

using TermList = std::vector<Term>;

/// What a directive says of one subject. A line may hold many.
struct Directive {
  enum class Kind {
    Processors,
    Template,
    Distribute,
    Align,
    Dynamic,
    Inherit,
    Shadow,
    Sequence,
    Redistribute,
    Realign,
    Independent,
    On,
  };

  Kind kind = Kind::Processors;
  /// Of the line.
  size_t place = 0;
  /// A name, except for INDEPENDENT and ON.
  Term subject = {};
  /// The shape, formats, align dummies, shadow widths or loop indices.
  std::optional<TermList> list = {};
  /// What follows ONTO, WITH or HOME.
  Term target = {};
  /// Where a `*` says that a dummy argument arrives with this mapping.
  std::optional<size_t> star = {};
  TermList newVariables = {};
  TermList reductionVariables = {};
};

/// Parses the line `span`. Valid directives that have no effect get a warning
/// and are left out. Returns nothing after an error.
std::vector<Directive> parseDirectives(const Text &text, Span span,
                                       Reporter &reporter);

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_DIRECTIVES_PARSER_H
