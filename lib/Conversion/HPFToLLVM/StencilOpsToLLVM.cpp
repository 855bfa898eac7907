//===- StencilOpsToLLVM.cpp - Halos and stencils to runtime calls ---------===//

#include "Patterns.h"
#include "hpf/Conversion/HPFToLLVM/RuntimeBuilder.h"
#include "hpf/Dialect/HPF/IR/StencilOps.h"
#include "hpf/Runtime/Stencils.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace hpf;
using runtime::StencilWork;

namespace {

struct HaloLowering : ConvertOpToLLVMPattern<HaloOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(HaloOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    RuntimeBuilder runtime(rewriter, op);
    int64_t periodic = 0;
    for (int64_t dimension : op.getPeriodic())
      periodic |= int64_t{1} << dimension;
    runtime.call("hpfHaloDeclare",
                 {runtime.getSite(), adaptor.getArray(),
                  runtime.storeWords(getMixedValues(
                      op.getStaticBelow(), adaptor.getBelow(), rewriter)),
                  runtime.storeWords(getMixedValues(
                      op.getStaticAbove(), adaptor.getAbove(), rewriter)),
                  runtime.getWord(periodic), runtime.getWord(op.getCorners())});
    rewriter.eraseOp(op);
    return success();
  }
};

struct ExpireHaloLowering : ConvertOpToLLVMPattern<ExpireHaloOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(ExpireHaloOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    RuntimeBuilder(rewriter, op).call("hpfHaloExpire", adaptor.getArray());
    rewriter.eraseOp(op);
    return success();
  }
};

struct StencilOperandLowering : ConvertOpToLLVMPattern<StencilOperandOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(StencilOperandOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    static_assert(sizeof(runtime::StencilOperand) == 3 * sizeof(int64_t));
    RuntimeBuilder runtime(rewriter, op);
    Value record = runtime.storeWords(
        {adaptor.getArray(),
         runtime.storeSubscripts(op.getSubscripts(),
                                 adaptor.getSubscriptOperands()),
         runtime.storeWords(getMixedValues(op.getStaticShifts(),
                                           adaptor.getShifts(), rewriter))});
    rewriter.replaceOpWithNewOp<LLVM::PtrToIntOp>(op, runtime.getWordType(),
                                                  record);
    return success();
  }
};

struct StencilLowering : ConvertOpToLLVMPattern<StencilOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(StencilOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    if (failed(
            rewriter.convertRegionTypes(&op.getRegion(), *getTypeConverter())))
      return failure();

    static_assert(sizeof(runtime::StencilStatement) == 3 * sizeof(int64_t));
    Location loc = op.getLoc();
    RuntimeBuilder runtime(rewriter, op);
    SmallVector<OpFoldResult> statements;
    for (auto [operands, colouring] :
         llvm::zip_equal(adaptor.getStatements(), op.getColourings()))
      statements.append(
          {rewriter.getIndexAttr(std::ssize(operands)),
           runtime.storeWords(SmallVector<OpFoldResult>(operands)),
           rewriter.getIndexAttr(colouring)});
    Value stencil = runtime.call(
        "hpfStencilBegin",
        {runtime.getSite(), runtime.getWord(std::ssize(op.getColourings())),
         runtime.storeWords(statements), runtime.getWord(op.getPerStep()),
         adaptor.getSteps()},
        runtime.getPointerType());
    Value null = LLVM::ZeroOp::create(rewriter, loc, runtime.getPointerType());
    auto isPresent = [&](Value pointer) -> Value {
      return LLVM::ICmpOp::create(rewriter, loc, LLVM::ICmpPredicate::ne,
                                  pointer, null);
    };
    Value ran = isPresent(stencil);

    Block *before = op->getBlock();
    Block *after = rewriter.splitBlock(before, op->getIterator());
    Block *next = rewriter.createBlock(after);
    Block *dispatch = rewriter.createBlock(after);
    rewriter.setInsertionPointToEnd(before);
    LLVM::CondBrOp::create(rewriter, loc, ran, next, after);

    rewriter.setInsertionPointToEnd(next);
    Value work =
        runtime.call("hpfNextStencilWork", stencil, runtime.getPointerType());
    LLVM::CondBrOp::create(rewriter, loc, isPresent(work), dispatch, after);

    rewriter.setInsertionPointToEnd(dispatch);
    LLVM::BrOp::create(
        rewriter, loc,
        ValueRange{runtime.loadWord(work, offsetof(StencilWork, statement)),
                   runtime.loadWord(work, offsetof(StencilWork, step)),
                   runtime.loadWord(work, offsetof(StencilWork, box))},
        &op.getRegion().front());
    for (auto end : llvm::to_vector(op.getRegion().getOps<EndBoxOp>())) {
      rewriter.setInsertionPoint(end);
      rewriter.replaceOpWithNewOp<LLVM::BrOp>(end, next);
    }
    rewriter.inlineRegionBefore(op.getRegion(), after);
    rewriter.replaceOp(op, ran);
    return success();
  }
};

} // namespace

void hpf::populateStencilOpsToLLVMPatterns(const LLVMTypeConverter &converter,
                                           RewritePatternSet &patterns) {
  patterns.add<HaloLowering, ExpireHaloLowering, StencilOperandLowering,
               StencilLowering>(converter);
}
