//===- ExpandStatements.cpp - Reduce statements to assignments ------------===//

#include "hpf/Dialect/HPF/IR/ComputeOps.h"
#include "hpf/Dialect/HPF/IR/IntrinsicOps.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "hpf/Dialect/HPF/Transforms/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

namespace hpf {
#define GEN_PASS_DEF_EXPANDSTATEMENTSPASS
#include "hpf/Dialect/HPF/Transforms/Passes.h.inc"
} // namespace hpf

using namespace mlir;
using namespace hpf;

static SmallVector<MixedSubscript> selectAll(OpBuilder &builder, Location loc,
                                             Value array) {
  SmallVector<MixedSubscript> subscripts;
  for (auto [dimension, extent] :
       llvm::enumerate(cast<ArrayType>(array.getType()).getShape())) {
    OpFoldResult last;
    if (extent == layout::kUnknown) {
      Value count = ExtentOp::create(builder, loc, array, dimension);
      Value one = arith::ConstantIndexOp::create(builder, loc, 1);
      last = arith::SubIOp::create(builder, loc, count, one).getResult();
    } else {
      last = builder.getIndexAttr(extent - 1);
    }
    subscripts.push_back(
        {builder.getIndexAttr(0), last, builder.getIndexAttr(1)});
  }
  return subscripts;
}

/// Each side has its own bounds, so that the assignment checks that they agree.
static void assignAll(OpBuilder &builder, Location loc, Value target,
                      Value source, StringAttr strategy) {
  SmallVector<MixedSubscript> targetAll = selectAll(builder, loc, target);
  SmallVector<MixedSubscript> sourceAll = selectAll(builder, loc, source);
  SectionAssignOp::create(builder, loc, target, targetAll, source, sourceAll,
                          strategy);
}

static LogicalResult expandGather(GatherOp op, PatternRewriter &rewriter) {
  Value whole =
      WrapOp::create(rewriter, op.getLoc(), op.getMemref(), op.getRoot());
  assignAll(rewriter, op.getLoc(), whole, op.getArray(), op.getStrategyAttr());
  rewriter.replaceOpWithNewOp<FreeOp>(op, whole);
  return success();
}

static LogicalResult expandScatter(ScatterOp op, PatternRewriter &rewriter) {
  Value whole =
      WrapOp::create(rewriter, op.getLoc(), op.getMemref(), op.getRoot());
  assignAll(rewriter, op.getLoc(), op.getArray(), whole, op.getStrategyAttr());
  rewriter.replaceOpWithNewOp<FreeOp>(op, whole);
  return success();
}

static LogicalResult expandRedistribute(RedistributeOp op,
                                        PatternRewriter &rewriter) {
  Location loc = op.getLoc();
  SmallVector<Value> parameters;
  for (auto [dimension, extent] : llvm::enumerate(op.getType().getShape()))
    if (extent == layout::kUnknown)
      parameters.push_back(
          rewriter.createOrFold<ExtentOp>(loc, op.getSource(), dimension));
  llvm::append_range(parameters, op.getParameters());

  Value result = CreateOp::create(rewriter, loc, op.getType(), parameters);
  assignAll(rewriter, loc, result, op.getSource(), op.getStrategyAttr());
  FreeOp::create(rewriter, loc, op.getSource());
  rewriter.replaceOp(op, result);
  return success();
}

static LogicalResult expandSpread(SpreadOp op, PatternRewriter &rewriter) {
  auto accesses = llvm::map_to_vector(op.getSections(), [](const auto &each) {
    return Access(each.array, joinSubscripts(each.subscripts, each.operands),
                  each.loops);
  });
  rewriter.replaceOpWithNewOp<ForallOp>(
      op, accesses[0], accesses[1],
      [](OpBuilder &builder, Location loc, ValueRange, ValueRange elements) {
        ResultOp::create(builder, loc, elements.front());
      });
  return success();
}

void hpf::populateExpandStatementsPatterns(RewritePatternSet &patterns) {
  patterns.add(expandGather).add(expandScatter).add(expandRedistribute);
  patterns.add(expandSpread);
}

namespace {
struct ExpandStatementsPass
    : hpf::impl::ExpandStatementsPassBase<ExpandStatementsPass> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    populateExpandStatementsPatterns(patterns);
    walkAndApplyPatterns(getOperation(), std::move(patterns));
  }
};
} // namespace
