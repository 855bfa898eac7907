//===- LinearExpr.cpp - Linear views of arithmetic ------------------------===//

#include "hpf/Analysis/LinearExpr.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace hpf;

static constexpr int64_t kMaxCoefficient = 1 << 16;
static constexpr int64_t kMaxConstant = int64_t{1} << 40;
/// How many values one expression or condition is followed through.
static constexpr unsigned kMaxSteps = 64;

LinearExpr LinearExpr::atom(Value value) {
  LinearExpr expr;
  expr.terms[value] = 1;
  return expr;
}

std::optional<int64_t> LinearExpr::getConstant() const {
  return terms.empty() ? std::optional(constant) : std::nullopt;
}

LinearExpr hpf::operator+(LinearExpr lhs, const LinearExpr &rhs) {
  lhs.constant += rhs.constant;
  for (auto [atom, coefficient] : rhs.terms) {
    lhs.terms[atom] += coefficient;
    if (lhs.terms[atom] == 0)
      lhs.terms.erase(atom);
  }
  return lhs;
}

LinearExpr hpf::operator-(const LinearExpr &lhs, const LinearExpr &rhs) {
  return lhs + rhs * -1;
}

LinearExpr hpf::operator*(const LinearExpr &lhs, int64_t factor) {
  LinearExpr product(lhs.constant * factor);
  if (factor != 0)
    for (auto [atom, coefficient] : lhs.terms)
      product.terms[atom] = coefficient * factor;
  return product;
}

bool hpf::operator==(const LinearExpr &lhs, const LinearExpr &rhs) {
  return (lhs - rhs).getConstant() == 0;
}

static bool isWide(Value value) {
  Type type = value.getType();
  return type.isIndex() || type.isInteger(32) || type.isInteger(64);
}

static bool isWithin(int64_t value, int64_t limit) {
  return -limit <= value && value <= limit;
}

static std::optional<LinearExpr> multiply(const LinearExpr &expr,
                                          const LinearExpr &factor) {
  if (factor.terms.empty() && isWithin(factor.constant, kMaxCoefficient))
    return expr * factor.constant;
  return std::nullopt;
}

static LinearExpr linearize(Value value, unsigned &steps);

static std::optional<LinearExpr> linearizeOp(Operation *op, unsigned &steps) {
  auto operand = [&](unsigned position) {
    return linearize(op->getOperand(position), steps);
  };
  if (isa<arith::IndexCastOp, arith::ExtSIOp, arith::TruncIOp>(op))
    return isWide(op->getOperand(0)) ? std::optional(operand(0)) : std::nullopt;
  if (!isa<arith::AddIOp, arith::SubIOp, arith::MulIOp, arith::ShLIOp>(op))
    return std::nullopt;

  LinearExpr lhs = operand(0);
  LinearExpr rhs = operand(1);
  if (isa<arith::AddIOp>(op))
    return lhs + rhs;
  if (isa<arith::SubIOp>(op))
    return lhs - rhs;
  if (isa<arith::MulIOp>(op))
    return rhs.terms.empty() ? multiply(lhs, rhs) : multiply(rhs, lhs);
  if (rhs.terms.empty() && rhs.constant >= 0 && rhs.constant < 32)
    return multiply(lhs, int64_t{1} << rhs.constant);
  return std::nullopt;
}

static LinearExpr linearize(Value value, unsigned &steps) {
  std::optional<LinearExpr> expr;
  if (isWide(value)) {
    if (std::optional<int64_t> constant = getConstantIntValue(value))
      expr = *constant;
    else if (value.getDefiningOp() && ++steps <= kMaxSteps)
      expr = linearizeOp(value.getDefiningOp(), steps);
  }
  if (expr && isWithin(expr->constant, kMaxConstant) &&
      llvm::all_of(expr->terms, [](auto term) {
        return isWithin(term.second, kMaxCoefficient);
      }))
    return *expr;
  return LinearExpr::atom(value);
}

LinearExpr LinearExpr::of(OpFoldResult value) {
  unsigned steps = 0;
  if (auto attribute = dyn_cast<Attribute>(value))
    return std::clamp(cast<IntegerAttr>(attribute).getInt(), -kMaxConstant,
                      kMaxConstant);
  return linearize(cast<Value>(value), steps);
}

OpFoldResult LinearExpr::emit(OpBuilder &builder, Location loc) const {
  if (terms.empty())
    return builder.getIndexAttr(constant);
  auto number = [&](int64_t value) -> Value {
    return arith::ConstantIndexOp::create(builder, loc, value);
  };
  Value sum;
  for (auto [atom, coefficient] : terms) {
    Value term = getValueOrCreateCastToIndexLike(builder, loc,
                                                 builder.getIndexType(), atom);
    if (coefficient != 1)
      term = arith::MulIOp::create(builder, loc, term, number(coefficient));
    sum = sum ? arith::AddIOp::create(builder, loc, sum, term) : term;
  }
  if (constant != 0)
    sum = arith::AddIOp::create(builder, loc, sum, number(constant));
  return sum;
}

/// Matches `r < 0 ? r + m : r`, which makes a remainder by `m` non-negative.
static std::optional<Division> matchFloorMod(arith::SelectOp select) {
  auto remainder = select.getFalseValue().getDefiningOp<arith::RemSIOp>();
  if (!remainder)
    return std::nullopt;
  std::optional<Division> division = Division::match(remainder);
  LinearExpr plain = LinearExpr::atom(remainder);
  LinearFacts facts = LinearFacts::of(select.getCondition(), /*holds=*/false);
  if (!division || !facts.areComplete || !facts.zeros.empty() ||
      !llvm::equal(facts.nonNegatives, ArrayRef(plain)) ||
      LinearExpr::of(select.getTrueValue()) != plain + division->divisor)
    return std::nullopt;
  division->truncates = false;
  return division;
}

std::optional<Division> Division::match(Value atom) {
  Operation *op = atom.getDefiningOp();
  if (!op || !isWide(atom))
    return std::nullopt;
  if (auto select = dyn_cast<arith::SelectOp>(op))
    return matchFloorMod(select);
  if (!isa<arith::DivSIOp, arith::FloorDivSIOp, arith::RemSIOp, arith::RemUIOp,
           arith::AndIOp>(op))
    return std::nullopt;

  std::optional<int64_t> operand =
      LinearExpr::of(op->getOperand(1)).getConstant();
  int64_t divisor = operand.value_or(-1) + isa<arith::AndIOp>(op);
  // Only a power of 2 leaves the same remainder whatever the signedness.
  bool isBitwise = isa<arith::RemUIOp, arith::AndIOp>(op);
  if (divisor <= 0 || divisor > kMaxCoefficient ||
      (isBitwise && !llvm::isPowerOf2_64(divisor)))
    return std::nullopt;
  return Division{LinearExpr::of(op->getOperand(0)), divisor,
                  /*isRemainder=*/isBitwise || isa<arith::RemSIOp>(op),
                  /*truncates=*/isa<arith::DivSIOp, arith::RemSIOp>(op)};
}

static void addComparison(LinearFacts &facts, arith::CmpIOp compare,
                          bool holds) {
  using Predicate = arith::CmpIPredicate;
  LinearExpr excess =
      LinearExpr::of(compare.getLhs()) - LinearExpr::of(compare.getRhs());
  switch (holds ? compare.getPredicate()
                : arith::invertPredicate(compare.getPredicate())) {
  case Predicate::eq:
    return facts.zeros.push_back(excess);
  case Predicate::sge:
    return facts.nonNegatives.push_back(excess);
  case Predicate::sgt:
    return facts.nonNegatives.push_back(excess - 1);
  case Predicate::sle:
    return facts.nonNegatives.push_back(excess * -1);
  case Predicate::slt:
    return facts.nonNegatives.push_back(excess * -1 - 1);
  default:
    facts.areComplete = false;
  }
}

LinearFacts LinearFacts::of(Value condition, bool holds) {
  LinearFacts facts;
  SmallVector<std::pair<Value, bool>> pending{{condition, holds}};
  for (unsigned steps = 0; !pending.empty() && steps < kMaxSteps; ++steps) {
    auto [value, isTrue] = pending.pop_back_val();
    Operation *op = value.getDefiningOp();
    auto compare = dyn_cast_if_present<arith::CmpIOp>(op);
    if (compare && isWide(compare.getLhs()))
      addComparison(facts, compare, isTrue);
    else if (op && (isTrue ? isa<arith::AndIOp>(op) : isa<arith::OrIOp>(op)))
      pending.append(
          {{op->getOperand(0), isTrue}, {op->getOperand(1), isTrue}});
    else if (isa_and_present<arith::XOrIOp>(op) &&
             matchPattern(op->getOperand(1), m_One()))
      pending.emplace_back(op->getOperand(0), !isTrue);
    else
      facts.areComplete = false;
  }
  facts.areComplete &= pending.empty();
  return facts;
}
