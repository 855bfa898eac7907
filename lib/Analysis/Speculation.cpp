//===- Speculation.cpp - Ops that may run unasked -------------------------===//

#include "hpf/Analysis/Speculation.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

bool hpf::canSpeculate(Operation *op) {
  if (isa<arith::RemSIOp, arith::RemUIOp, arith::FloorDivSIOp>(op))
    return getConstantIntValue(op->getOperand(1)).value_or(0) > 0;
  // A negative power of 0 divides by 0.
  if (isa<math::IPowIOp>(op))
    return getConstantIntValue(op->getOperand(1)).value_or(-1) >= 0;
  return op->getNumRegions() == 0 && isPure(op);
}
