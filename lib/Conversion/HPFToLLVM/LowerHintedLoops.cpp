//===- LowerHintedLoops.cpp - Carry hints on affine loops to LLVM ---------===//

#include "hpf/Conversion/HPFToLLVM/HPFToLLVM.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace hpf {
#define GEN_PASS_DEF_LOWERHINTEDLOOPSPASS
#include "hpf/Conversion/HPFToLLVM/Passes.h.inc"
} // namespace hpf

using namespace mlir;
using namespace hpf;

/// Whether the loop has a hint, and nothing needs it to stay affine.
static bool canKeepHint(affine::AffineForOp loop) {
  if (!loop->hasAttr("loop_annotation"))
    return false;
  return !loop.getBody()
              ->walk([&](Operation *op) {
                bool isAffine = op->getDialect() == loop->getDialect();
                return isAffine && !isa<affine::AffineYieldOp>(op)
                           ? WalkResult::interrupt()
                           : WalkResult::advance();
              })
              .wasInterrupted();
}

static void lowerToSCF(affine::AffineForOp loop) {
  IRRewriter rewriter(loop);
  Location loc = loop.getLoc();
  Value lower = lowerAffineLowerBound(loop, rewriter);
  Value upper = lowerAffineUpperBound(loop, rewriter);
  Value step =
      arith::ConstantIndexOp::create(rewriter, loc, loop.getStepAsInt());
  auto lowered =
      scf::ForOp::create(rewriter, loc, lower, upper, step, loop.getInits());
  lowered->setDiscardableAttrs(loop->getDiscardableAttrDictionary());
  lowered.getRegion().takeBody(loop.getRegion());

  Operation *yield = lowered.getBody()->getTerminator();
  rewriter.setInsertionPoint(yield);
  rewriter.replaceOpWithNewOp<scf::YieldOp>(yield, yield->getOperands());
  rewriter.replaceOp(loop, lowered);
}

namespace {
struct LowerHintedLoopsPass
    : hpf::impl::LowerHintedLoopsPassBase<LowerHintedLoopsPass> {
  void runOnOperation() override {
    getOperation()->walk([](affine::AffineForOp loop) {
      if (canKeepHint(loop))
        lowerToSCF(loop);
    });
  }
};
} // namespace
