//===- Colouring.cpp - Masks that select every other element --------------===//

#include "Colouring.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace hpf;

namespace {
class ParityFinder {
public:
  explicit ParityFinder(ForallOp statement) : statement(statement) {}

  /// The iterations whose sum has the same parity wherever `condition` holds.
  unsigned findColouring(Value condition);

private:
  /// The iterations whose sum differs from `value`, modulo 2, by an amount that
  /// is the same in all iterations.
  std::optional<unsigned> findParity(Value value);
  std::optional<unsigned> deriveParity(Operation *op);
  bool isUniform(Value value);

  ForallOp statement;
  DenseMap<Value, std::optional<unsigned>> parities;
  DenseMap<Value, bool> uniform;
};
} // namespace

bool ParityFinder::isUniform(Value value) {
  if (value.getParentBlock() != &statement.getBlock())
    return true;
  if (auto known = uniform.find(value); known != uniform.end())
    return known->second;
  Operation *op = value.getDefiningOp();
  bool result = op && op->getNumRegions() == 0 && isMemoryEffectFree(op) &&
                llvm::all_of(op->getOperands(),
                             [&](Value use) { return isUniform(use); });
  return uniform[value] = result;
}

static bool hasConstant(Value value, int64_t parity) {
  std::optional<int64_t> number = getConstantIntValue(value);
  return number && (*number & 1) == parity;
}

std::optional<unsigned> ParityFinder::deriveParity(Operation *op) {
  using namespace arith;
  using Parity = std::optional<unsigned>;
  auto ofFirstIf = [&](bool holds) {
    return holds ? findParity(op->getOperand(0)) : std::nullopt;
  };
  return TypeSwitch<Operation *, Parity>(op)
      .Case<AddIOp, SubIOp, XOrIOp>([&](auto sum) -> Parity {
        Parity left = findParity(sum.getLhs());
        Parity right = findParity(sum.getRhs());
        return left && right ? Parity(*left ^ *right) : std::nullopt;
      })
      .Case<MulIOp, AndIOp>([&](auto product) {
        return hasConstant(product.getRhs(), 0)
                   ? Parity(0)
                   : ofFirstIf(hasConstant(product.getRhs(), 1));
      })
      .Case<RemSIOp, RemUIOp>([&](auto remainder) {
        return ofFirstIf(hasConstant(remainder.getRhs(), 0));
      })
      .Case<IndexCastOp, IndexCastUIOp, ExtSIOp, ExtUIOp, TruncIOp>(
          [&](auto) { return ofFirstIf(true); })
      .Default(std::nullopt);
}

std::optional<unsigned> ParityFinder::findParity(Value value) {
  if (isUniform(value))
    return 0;
  if (llvm::is_contained(statement.getIterations(), value))
    return 1U << cast<BlockArgument>(value).getArgNumber();
  if (auto known = parities.find(value); known != parities.end())
    return known->second;
  Operation *op = value.getDefiningOp();
  std::optional<unsigned> parity = op ? deriveParity(op) : std::nullopt;
  return parities[value] = parity;
}

/// Whether `value` is 0 or odd.
static bool isRemainderOfTwo(Value value) {
  Operation *op = value.getDefiningOp();
  return isa_and_present<arith::RemSIOp, arith::RemUIOp, arith::AndIOp>(op) &&
         isConstantIntValue(op->getOperand(1), isa<arith::AndIOp>(op) ? 1 : 2);
}

unsigned ParityFinder::findColouring(Value condition) {
  if (auto both = condition.getDefiningOp<arith::AndIOp>()) {
    unsigned colouring = findColouring(both.getLhs());
    return colouring != 0 ? colouring : findColouring(both.getRhs());
  }
  auto test = condition.getDefiningOp<arith::CmpIOp>();
  if (!test)
    return findParity(condition).value_or(0);
  bool fixesParity =
      test.getPredicate() == arith::CmpIPredicate::eq ||
      (test.getPredicate() == arith::CmpIPredicate::ne &&
       isRemainderOfTwo(test.getLhs()) && isZeroInteger(test.getRhs()));
  std::optional<unsigned> left = findParity(test.getLhs());
  std::optional<unsigned> right = findParity(test.getRhs());
  return fixesParity && left && right ? *left ^ *right : 0;
}

unsigned stencils::findColouring(ForallOp statement) {
  Value mask = statement.getMask();
  return mask ? ParityFinder(statement).findColouring(mask) : 0;
}
