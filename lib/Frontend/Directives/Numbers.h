//===- Numbers.h - The values of expressions in directives ------*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_DIRECTIVES_NUMBERS_H
#define HPF_LIB_FRONTEND_DIRECTIVES_NUMBERS_H

#include "Outline.h"
#include "Parser.h"
#include "hpf/Frontend/Directives.h"

namespace hpf::fortran {

inline Number makeConstant(int64_t value) { return {.value = value}; }

inline std::optional<int64_t> getConstant(const Number &number) {
  if (number.kind != Number::Kind::Constant)
    return std::nullopt;
  return number.value;
}

/// Applies an operation, and folds what it can.
Number apply(Number::Kind kind, const Number &left, const Number &right);

inline Number operator+(const Number &left, const Number &right) {
  return apply(Number::Kind::Add, left, right);
}
inline Number operator-(const Number &left, const Number &right) {
  return apply(Number::Kind::Subtract, left, right);
}
inline Number operator*(const Number &left, const Number &right) {
  return apply(Number::Kind::Multiply, left, right);
}
inline Number operator/(const Number &left, const Number &right) {
  return apply(Number::Kind::Divide, left, right);
}

/// Visits all numbers of `mapping`, and the operands of each.
void forEachNumber(Mapping &mapping, llvm::function_ref<void(Number &)> visit);

/// A call that has Flang evaluate expressions at run time.
struct Marker {
  int64_t number = 0;
  std::vector<Span> operands = {};
};

/// Evaluates expressions in the scope of one unit. After an error, a value
/// is 1.
class Evaluator {
public:
  /// What only the run will tell becomes an operand of `marker`.
  Evaluator(const Text &text, const Unit &unit, Marker &marker,
            Reporter &reporter)
      : text(text), unit(unit), marker(marker), reporter(reporter) {}

  Number evaluate(const Term &term);

  /// The text of `term` in quotes.
  std::string quote(const Term &term) const {
    return ("'" + text.slice(term.span).trim() + "'").str();
  }

  Reporter &getReporter() const { return reporter; }

private:
  Number evaluateName(const Term &term);
  Number evaluateReference(const Term &term);
  Number evaluateOperation(const Term &term);
  std::optional<Number> foldElement(const Term &term, const Entity &array);
  std::optional<Number> foldInquiry(const Term &term);
  std::optional<Number> foldFunction(const Term &term);
  std::optional<int64_t> tryConstant(const Term &term);
  bool isInteger(const Term &term);
  bool checkNames(const Term &term);
  Number defer(const Term &term);
  Number fail(const Term &term, const llvm::Twine &message);

  const Text &text;
  const Unit &unit;
  Marker &marker;
  Reporter &reporter;
};

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_DIRECTIVES_NUMBERS_H
