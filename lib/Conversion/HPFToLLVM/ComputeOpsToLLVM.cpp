//===- ComputeOpsToLLVM.cpp - Addresses for the runtime -------------------===//

#include "Patterns.h"
#include "hpf/Conversion/HPFToLLVM/RuntimeBuilder.h"
#include "hpf/Dialect/HPF/IR/ComputeOps.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"

using namespace mlir;
using namespace hpf;

namespace {

struct SiteLowering : ConvertOpToLLVMPattern<SiteOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(SiteOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<LLVM::PtrToIntOp>(
        op, op.getType(), RuntimeBuilder(rewriter, op).getSite());
    return success();
  }
};

} // namespace

void hpf::populateComputeOpsToLLVMPatterns(const LLVMTypeConverter &converter,
                                           RewritePatternSet &patterns) {
  patterns.add<SiteLowering,
               OneToOneConvertToLLVMPattern<AddressOfOp, LLVM::PtrToIntOp>,
               OneToOneConvertToLLVMPattern<ArrayAtOp, LLVM::IntToPtrOp>>(
      converter);
}
