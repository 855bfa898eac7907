//===- Staleness.cpp - Where a halo may have gone stale -------------------===//
//
// The compiler decides this, not the writes as they happen: one rank may set an
// element or store through a view on its own, but all must agree to exchange.
//
//===----------------------------------------------------------------------===//

#include "hpf/Analysis/Aliasing.h"
#include "hpf/Conversion/Stencils/Passes.h"
#include "hpf/Dialect/HPF/IR/StencilOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace hpf {
#define GEN_PASS_DEF_EXPIREHALOSPASS
#include "hpf/Conversion/Stencils/Passes.h.inc"
} // namespace hpf

using namespace mlir;
using namespace hpf;

/// What an `hpf.stencil` writes shows in the statements that back it up.
static bool mayChange(Operation *op, Value array) {
  return mayWrite(op, array, llvm::IsaPred<StencilOp>);
}

/// Returns the op before which `array` must expire for the sake of `reader`: as
/// far out of loops as can be. Null if an earlier expiry still holds.
static Operation *findExpiryPoint(Operation *reader, Value array) {
  for (Operation *op = reader->getPrevNode(); op; op = op->getPrevNode()) {
    auto expiry = dyn_cast<ExpireHaloOp>(op);
    if (expiry && expiry.getArray() == array)
      return nullptr;
    if (op == array.getDefiningOp() || mayChange(op, array))
      return reader;
  }
  Operation *parent = reader->getParentOp();
  bool mayLeave = isa<scf::IfOp>(parent) || (isa<LoopLikeOpInterface>(parent) &&
                                             !mayChange(parent, array));
  if (!mayLeave || !reader->getParentRegion()->hasOneBlock() ||
      parent->isAncestor(array.getParentBlock()->getParentOp()))
    return reader;
  return findExpiryPoint(parent, array);
}

namespace {
struct ExpireHalosPass : hpf::impl::ExpireHalosPassBase<ExpireHalosPass> {
  void runOnOperation() override {
    getOperation()->walk([](StencilOperandOp operand) {
      if (Operation *point = findExpiryPoint(operand, operand.getArray())) {
        OpBuilder builder(point);
        ExpireHaloOp::create(builder, operand.getLoc(), operand.getArray());
      }
    });
  }
};
} // namespace
