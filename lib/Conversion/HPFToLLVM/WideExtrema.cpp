//===- WideExtrema.cpp - Minima and maxima of wide floats -----------------===//

#include "Patterns.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

template <typename TieBreakOp>
static void expand(Operation *op, arith::CmpFPredicate beats) {
  auto type = dyn_cast<FloatType>(op->getResult(0).getType());
  if (!type || type.getWidth() <= 64)
    return;
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Value lhs = op->getOperand(0);
  Value rhs = op->getOperand(1);
  auto toBits = [&](Value real) -> Value {
    return arith::BitcastOp::create(
        builder, builder.getIntegerType(type.getWidth()), real);
  };
  // Equal numbers differ at most in the sign of a zero.
  Value lhsBits = toBits(lhs);
  Value result = arith::BitcastOp::create(
      builder, type, TieBreakOp::create(builder, lhsBits, toBits(rhs)));
  auto prefer = [&](Value winner, arith::CmpFPredicate predicate, Value other) {
    result = arith::SelectOp::create(
        builder, arith::CmpFOp::create(builder, predicate, winner, other),
        winner, result);
  };
  prefer(lhs, beats, rhs);
  prefer(rhs, beats, lhs);
  prefer(lhs, arith::CmpFPredicate::UNO, lhs);
  prefer(rhs, arith::CmpFPredicate::UNO, rhs);
  op->replaceAllUsesWith(ValueRange(result));
  op->erase();
}

void hpf::expandWideExtrema(Operation *root) {
  root->walk([](Operation *op) {
    if (isa<arith::MaximumFOp>(op))
      expand<arith::AndIOp>(op, arith::CmpFPredicate::OGT);
    else if (isa<arith::MinimumFOp>(op))
      expand<arith::OrIOp>(op, arith::CmpFPredicate::OLT);
  });
}
