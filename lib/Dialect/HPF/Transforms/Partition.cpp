//===- Partition.cpp - From assignments to the work of one rank -----------===//

#include "hpf/Dialect/HPF/IR/RankOps.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "hpf/Dialect/HPF/Transforms/Passes.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

namespace hpf {
#define GEN_PASS_DEF_PARTITIONPASS
#include "hpf/Dialect/HPF/Transforms/Passes.h.inc"
} // namespace hpf

using namespace mlir;
using namespace hpf;

/// Gives a region of a sweep or an exchange its one op.
template <typename BulkOp, typename... Operands>
static void addTileBody(OpBuilder &builder, Region &region,
                        Operands... operands) {
  OpBuilder::InsertionGuard guard(builder);
  Location loc = region.getLoc();
  Type address = builder.getI64Type();
  builder.createBlock(&region, {}, {address, address}, {loc, loc});
  BulkOp::create(builder, loc, operands...);
  YieldOp::create(builder, loc);
}

template <typename AssignOp>
static void createExchange(OpBuilder &builder, AssignOp op,
                           DenseI64ArrayAttr permutation) {
  auto exchange = ExchangeOp::create(
      builder, op.getLoc(), op.getTarget(), op.getTargetSubscripts(),
      op.getTargetOperands(), op.getSource(), op.getSourceSubscriptsAttr(),
      op.getSourceOperands(), permutation, /*private_order=*/false,
      op.getStrategyAttr(), /*vector_bytes=*/nullptr);
  addTileBody<PackOp>(builder, exchange.getPack());
  addTileBody<UnpackOp>(builder, exchange.getStore());
}

static LogicalResult partitionAssignment(SectionAssignOp op,
                                         PatternRewriter &rewriter) {
  if (op.getSourceArrayType()) {
    createExchange(rewriter, op, nullptr);
  } else {
    auto sweep = SweepOp::create(
        rewriter, op.getLoc(), op.getTarget(), op.getTargetSubscripts(),
        op.getTargetOperands(), op.getStrategyAttr(), /*vector_bytes=*/nullptr);
    addTileBody<FillOp>(rewriter, sweep.getStore(), op.getSource());
  }
  rewriter.eraseOp(op);
  return success();
}

static LogicalResult partitionTranspose(TransposeOp op,
                                        PatternRewriter &rewriter) {
  createExchange(rewriter, op, op.getPermutationAttr());
  rewriter.eraseOp(op);
  return success();
}

void hpf::populatePartitionPatterns(RewritePatternSet &patterns) {
  patterns.add(partitionAssignment).add(partitionTranspose);
}

namespace {
struct PartitionPass : hpf::impl::PartitionPassBase<PartitionPass> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    populatePartitionPatterns(patterns);
    walkAndApplyPatterns(getOperation(), std::move(patterns));
  }
};
} // namespace
