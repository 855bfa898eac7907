//===- Numbers.cpp - The values of expressions in directives --------------===//

#include "Numbers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CheckedArithmetic.h"

#include <cmath>

using namespace llvm;
using namespace hpf::fortran;

using Kind = Number::Kind;

static std::optional<int64_t> fold(Kind kind, int64_t left, int64_t right) {
  switch (kind) {
  case Kind::Add:
    return checkedAdd(left, right);
  case Kind::Subtract:
    return checkedSub(left, right);
  case Kind::Multiply:
    return checkedMul(left, right);
  case Kind::Min:
    return std::min(left, right);
  case Kind::Max:
    return std::max(left, right);
  default:
    if (right == -1)
      return checkedMul(left, right);
    return right == 0 ? std::nullopt : std::optional(left / right);
  }
}

Number hpf::fortran::apply(Kind kind, const Number &left, const Number &right) {
  std::optional<int64_t> first = getConstant(left);
  std::optional<int64_t> second = getConstant(right);
  if (first && second)
    if (std::optional<int64_t> value = fold(kind, *first, *second))
      return makeConstant(*value);
  bool isSum = kind == Kind::Add || kind == Kind::Subtract;
  bool isProduct = kind == Kind::Multiply || kind == Kind::Divide;
  if ((isSum && second == 0) || (isProduct && second == 1) ||
      (kind == Kind::Multiply && first == 0))
    return left;
  if ((kind == Kind::Add && first == 0) ||
      (kind == Kind::Multiply && (first == 1 || second == 0)))
    return right;
  if (kind == Kind::Subtract && left == right)
    return makeConstant(0);
  return {.kind = kind, .operands = {left, right}};
}

static void visitAll(Number &number, function_ref<void(Number &)> visit) {
  visit(number);
  for (Number &operand : number.operands)
    visitAll(operand, visit);
}

void hpf::fortran::forEachNumber(Mapping &mapping,
                                 function_ref<void(Number &)> visit) {
  for (Axis &axis : mapping) {
    for (Number *number :
         {&axis.lower, &axis.upper, &axis.stride, &axis.offset})
      visitAll(*number, visit);
    for (std::optional<Number> *number : {&axis.blockSize, &axis.processors})
      if (*number)
        visitAll(**number, visit);
  }
}

Number Evaluator::fail(const Term &term, const Twine &message) {
  reporter.error(term.span.begin, message);
  return makeConstant(1);
}

Number Evaluator::evaluate(const Term &term) {
  switch (term.kind) {
  case Term::Kind::Absent:
    return makeConstant(0);
  case Term::Kind::Integer:
    return makeConstant(term.value);
  case Term::Kind::Name:
    return evaluateName(term);
  case Term::Kind::Reference:
    return evaluateReference(term);
  case Term::Kind::Star:
  case Term::Kind::Triplet:
    return fail(term, "expected an integer, but found " + quote(term));
  case Term::Kind::Other:
    if (term.operands.empty())
      return fail(term, "expected an integer, but found " + quote(term));
    return defer(term);
  default:
    return evaluateOperation(term);
  }
}

Number Evaluator::evaluateName(const Term &term) {
  std::optional<Entity> entity = unit.lookUp(term.name);
  if (!entity)
    return fail(term, quote(term) + " is not declared");
  if (!entity->isInteger || !entity->shape.empty())
    return fail(term, quote(term) + " is not an integer scalar");
  return entity->values.empty() ? defer(term)
                                : makeConstant(entity->values.front());
}

Number Evaluator::evaluateOperation(const Term &term) {
  if (term.kind == Term::Kind::Power) {
    std::optional<int64_t> base = tryConstant(term.operands[0]);
    std::optional<int64_t> exponent = tryConstant(term.operands[1]);
    if (!base || !exponent)
      return defer(term);
    long double power = std::trunc(std::pow<long double>(*base, *exponent));
    if (std::abs(power) > INT64_MAX)
      return fail(term, quote(term) + " overflows 64 bits");
    return makeConstant(static_cast<int64_t>(power));
  }

  Number left = evaluate(term.operands[0]);
  Number right = evaluate(term.operands[1]);
  if (term.kind == Term::Kind::Divide && getConstant(right) == 0)
    return fail(term, quote(term) + " divides by zero");
  Kind kind = Kind::Divide;
  if (term.kind == Term::Kind::Add)
    kind = Kind::Add;
  else if (term.kind == Term::Kind::Subtract)
    kind = Kind::Subtract;
  else if (term.kind == Term::Kind::Multiply)
    kind = Kind::Multiply;
  Number result = apply(kind, left, right);
  if (getConstant(left) && getConstant(right) && !getConstant(result))
    return fail(term, quote(term) + " overflows 64 bits");
  return result;
}

Number Evaluator::evaluateReference(const Term &term) {
  std::optional<Entity> entity = unit.lookUp(term.name);
  bool isArray = entity && !entity->shape.empty();
  if (!isArray && term.name == "number_of_processors")
    return {.kind = Kind::NumProcessors};
  std::optional<Number> value =
      isArray ? foldElement(term, *entity) : foldInquiry(term);
  if (!value && !isArray)
    value = foldFunction(term);
  return value ? *value : defer(term);
}

std::optional<int64_t> Evaluator::tryConstant(const Term &term) {
  if (!isInteger(term))
    return std::nullopt;
  return getConstant(evaluate(term));
}

/// Whether `term` is made of integers alone, as far as one can tell here.
bool Evaluator::isInteger(const Term &term) {
  if (term.kind == Term::Kind::Name) {
    std::optional<Entity> entity = unit.lookUp(term.name);
    return entity && entity->isInteger && entity->shape.empty();
  }
  if (term.kind == Term::Kind::Reference) {
    std::optional<Entity> entity = unit.lookUp(term.name);
    return (entity && entity->isInteger) ||
           is_contained<StringRef>(
               {"size", "lbound", "ubound", "number_of_processors"},
               term.name) ||
           (is_contained<StringRef>({"min", "max", "mod", "abs", "int"},
                                    term.name) &&
            all_of(term.operands, [&](auto &part) { return isInteger(part); }));
  }
  return term.kind != Term::Kind::Other && term.kind != Term::Kind::Star &&
         term.kind != Term::Kind::Triplet &&
         all_of(term.operands, [&](auto &part) { return isInteger(part); });
}

std::optional<Number> Evaluator::foldElement(const Term &term,
                                             const Entity &array) {
  if (array.values.empty() || array.shape.size() != term.operands.size())
    return std::nullopt;
  int64_t position = 0;
  for (auto [subscript, bounds] : reverse(zip(term.operands, array.shape))) {
    std::optional<int64_t> index = tryConstant(subscript);
    int64_t lower = bounds.lower.value_or(1);
    int64_t upper = bounds.upper.value_or(0);
    if (!index)
      return std::nullopt;
    if (*index < lower || *index > upper)
      return fail(subscript, "subscript " + Twine(*index) + " is outside " +
                                 Twine(lower) + ":" + Twine(upper));
    position = position * (upper - lower + 1) + *index - lower;
  }
  return makeConstant(array.values[position]);
}

std::optional<Number> Evaluator::foldInquiry(const Term &term) {
  if (!is_contained<StringRef>({"size", "lbound", "ubound"}, term.name) ||
      term.operands.empty() || term.operands[0].kind != Term::Kind::Name)
    return std::nullopt;
  std::optional<Entity> array = unit.lookUp(term.operands[0].name);
  if (!array)
    return std::nullopt;
  ArrayRef<Entity::Bounds> shape = array->shape;
  if (term.operands.size() > 1) {
    int64_t dimension = tryConstant(term.operands[1]).value_or(0);
    if (dimension < 1 || dimension > std::ssize(shape))
      return std::nullopt;
    shape = shape.slice(dimension - 1, 1);
  }
  Number size = makeConstant(1);
  for (auto [lower, upper] : shape) {
    if (!lower || !upper)
      return std::nullopt;
    if (term.name != "size")
      return makeConstant(term.name == "lbound" ? *lower : *upper);
    size = size * makeConstant(std::max<int64_t>(*upper - *lower + 1, 0));
  }
  return size;
}

std::optional<Number> Evaluator::foldFunction(const Term &term) {
  if (!is_contained<StringRef>({"min", "max", "mod", "abs", "int"},
                               term.name) ||
      term.operands.empty() || !isInteger(term))
    return std::nullopt;
  Number value = evaluate(term.operands.front());
  if (term.name == "int")
    return value;
  // These two use their argument twice, which nesting would compound.
  if (term.name == "abs" || term.name == "mod") {
    if (!value.operands.empty() ||
        term.operands.size() != (term.name == "abs" ? 1 : 2))
      return std::nullopt;
    if (term.name == "abs")
      return apply(Kind::Max, value, makeConstant(0) - value);
    int64_t divisor = tryConstant(term.operands[1]).value_or(0);
    if (divisor == 0)
      return std::nullopt;
    return value - value / makeConstant(divisor) * makeConstant(divisor);
  }
  for (const Term &operand : drop_begin(term.operands))
    value = apply(term.name == "min" ? Kind::Min : Kind::Max, value,
                  evaluate(operand));
  return value;
}

bool Evaluator::checkNames(const Term &term) {
  if (term.kind == Term::Kind::Name && !unit.lookUp(term.name)) {
    fail(term, quote(term) + " is not declared");
    return false;
  }
  return all_of(term.operands,
                [&](const Term &operand) { return checkNames(operand); });
}

Number Evaluator::defer(const Term &term) {
  if (!checkNames(term))
    return makeConstant(1);
  if (unit.kind == Unit::Kind::Module || unit.kind == Unit::Kind::BlockData)
    return fail(term, "outside a procedure, a directive takes only named "
                      "constants and NUMBER_OF_PROCESSORS(), not " +
                          quote(term));
  auto *known = find_if(MutableArrayRef(marker.operands), [&](Span operand) {
    return text.slice(operand) == text.slice(term.span);
  });
  int64_t position = known - marker.operands.data();
  if (position == std::ssize(marker.operands))
    marker.operands.push_back(term.span);
  return {.kind = Kind::Operand, .value = position, .marker = marker.number};
}
