//===- RankOpsToLLVM.cpp - Per-rank ops to loops over runtime calls -------===//

#include "Patterns.h"
#include "hpf/Conversion/HPFToLLVM/RuntimeBuilder.h"
#include "hpf/Dialect/HPF/IR/RankOps.h"
#include "hpf/Runtime/ABI.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"

using namespace mlir;
using namespace hpf;
using runtime::LocalDimension;
using runtime::Tile;

/// Moves the blocks of `region` before `before`, makes them continue with
/// `successor`, and returns the first.
static Block *inlineRegion(ConversionPatternRewriter &rewriter, Region &region,
                           Block *before, Block *successor) {
  OpBuilder::InsertionGuard guard(rewriter);
  for (Block &block : region) {
    if (auto yield = dyn_cast<YieldOp>(block.getTerminator())) {
      rewriter.setInsertionPoint(yield);
      rewriter.replaceOpWithNewOp<LLVM::BrOp>(yield, successor);
    }
  }
  Block *entry = &region.front();
  rewriter.inlineRegionBefore(region, before);
  return entry;
}

static Value isEqual(OpBuilder &builder, Value lhs, Value rhs) {
  return LLVM::ICmpOp::create(builder, lhs.getLoc(), LLVM::ICmpPredicate::eq,
                              lhs, rhs);
}

/// Replaces `op` by a loop that runs one of the regions for each tile.
static void replaceByTileLoop(ConversionPatternRewriter &rewriter,
                              Operation *op, Value statement, Region *pack,
                              Region &store) {
  Location loc = op->getLoc();
  RuntimeBuilder runtime(rewriter, op);
  Type word = runtime.getWordType();
  Value statementAddress =
      LLVM::PtrToIntOp::create(rewriter, loc, word, statement);

  Block *before = op->getBlock();
  Block *after = rewriter.splitBlock(before, op->getIterator());
  Block *next = rewriter.createBlock(after);
  Block *dispatch = rewriter.createBlock(after);
  rewriter.setInsertionPointToEnd(before);
  LLVM::BrOp::create(rewriter, loc, next);

  rewriter.setInsertionPointToEnd(next);
  Value tile = runtime.call("hpfNextTile", statement, runtime.getPointerType());
  Value tileAddress = LLVM::PtrToIntOp::create(rewriter, loc, word, tile);
  Value isDone = isEqual(rewriter, tileAddress, runtime.getWord(int64_t{0}));
  LLVM::CondBrOp::create(rewriter, loc, isDone, after, dispatch);

  rewriter.setInsertionPointToEnd(dispatch);
  SmallVector<Value> arguments{statementAddress, tileAddress};
  Block *storing = inlineRegion(rewriter, store, after, next);
  if (pack) {
    Block *packing = inlineRegion(rewriter, *pack, storing, next);
    Value phase = runtime.loadWord(tile, offsetof(Tile, phase));
    Value isPack =
        isEqual(rewriter, phase,
                runtime.getWord(llvm::to_underlying(Tile::Phase::Pack)));
    LLVM::CondBrOp::create(rewriter, loc, isPack, packing, arguments, storing,
                           arguments);
  } else {
    LLVM::BrOp::create(rewriter, loc, arguments, storing);
  }
  rewriter.eraseOp(op);
}

static size_t getOffset(LayoutField field) {
  switch (field) {
  case LayoutField::Extent:
    return offsetof(LocalDimension, layout.extent);
  case LayoutField::BlockSize:
    return offsetof(LocalDimension, layout.blockSize);
  case LayoutField::Processors:
    return offsetof(LocalDimension, layout.processors);
  case LayoutField::FirstProcessor:
    return offsetof(LocalDimension, layout.firstProcessor);
  case LayoutField::AlignStride:
    return offsetof(LocalDimension, layout.alignStride);
  case LayoutField::AlignOffset:
    return offsetof(LocalDimension, layout.alignOffset);
  case LayoutField::Pitch:
    return offsetof(LocalDimension, layout.pitch);
  case LayoutField::Coordinate:
    return offsetof(LocalDimension, coordinate);
  case LayoutField::LocalStride:
    return offsetof(LocalDimension, localStride);
  }
  llvm_unreachable("unknown layout field");
}

namespace {

struct SweepLowering : ConvertOpToLLVMPattern<SweepOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(SweepOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    RuntimeBuilder runtime(rewriter, op);
    Value statement =
        runtime.call("hpfSweepBegin",
                     {runtime.getSite(), adaptor.getTarget(),
                      runtime.storeSubscripts(op.getTargetSubscripts(),
                                              adaptor.getTargetOperands()),
                      runtime.getWord(op.getVectorBytes().value_or(0))},
                     runtime.getPointerType());
    replaceByTileLoop(rewriter, op, statement, nullptr, op.getStore());
    return success();
  }
};

struct ExchangeLowering : ConvertOpToLLVMPattern<ExchangeOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(ExchangeOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    RuntimeBuilder runtime(rewriter, op);
    runtime::Order order = op.getPrivateOrder() ? runtime::Order::Private
                                                : runtime::Order::Ascending;
    Value permutation = op.getPermutation()
                            ? runtime.storeWords(getAsIndexOpFoldResult(
                                  getContext(), *op.getPermutation()))
                            : LLVM::ZeroOp::create(rewriter, op.getLoc(),
                                                   runtime.getPointerType());
    Value statement =
        runtime.call("hpfExchangeBegin",
                     {runtime.getSite(), adaptor.getTarget(),
                      runtime.storeSubscripts(op.getTargetSubscripts(),
                                              adaptor.getTargetOperands()),
                      adaptor.getSource(),
                      runtime.storeSubscripts(op.getSourceSubscripts(),
                                              adaptor.getSourceOperands()),
                      permutation, runtime.getWord(llvm::to_underlying(order)),
                      runtime.getWord(op.getVectorBytes().value_or(0))},
                     runtime.getPointerType());
    replaceByTileLoop(rewriter, op, statement, &op.getPack(), op.getStore());
    return success();
  }
};

struct AffineScopeLowering : ConvertOpToLLVMPattern<AffineScopeOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(AffineScopeOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Block *before = op->getBlock();
    Block *after = rewriter.splitBlock(before, op->getIterator());
    Block *entry = inlineRegion(rewriter, op.getRegion(), after, after);
    rewriter.setInsertionPointToEnd(before);
    LLVM::BrOp::create(rewriter, op.getLoc(), entry);
    rewriter.eraseOp(op);
    return success();
  }
};

struct LayoutLowering : ConvertOpToLLVMPattern<LayoutOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(LayoutOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOp(op, RuntimeBuilder(rewriter, op)
                               .loadDimensionField(adaptor.getArray(),
                                                   op.getDimension(),
                                                   getOffset(op.getField())));
    return success();
  }
};

struct MemoryLowering : ConvertOpToLLVMPattern<MemoryOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(MemoryOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    RuntimeBuilder runtime(rewriter, op);
    Value data = LLVM::IntToPtrOp::create(
        rewriter, op.getLoc(), runtime.getPointerType(), adaptor.getAddress());
    Value offset = runtime.getWord(int64_t{0});
    Value size = runtime.getWord(layout::kNever);
    Value stride = runtime.getWord(int64_t{1});
    rewriter.replaceOp(
        op, MemRefDescriptor::pack(rewriter, op.getLoc(), *getTypeConverter(),
                                   op.getType(),
                                   {data, data, offset, size, stride}));
    return success();
  }
};

} // namespace

void hpf::populateRankOpsToLLVMPatterns(const LLVMTypeConverter &converter,
                                        RewritePatternSet &patterns) {
  patterns.add<SweepLowering, ExchangeLowering, AffineScopeLowering,
               LayoutLowering, MemoryLowering>(converter);
}
