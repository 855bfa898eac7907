//===- HPFToLLVM.cpp - Conversion to the llvm dialect ---------------------===//

#include "hpf/Conversion/HPFToLLVM/HPFToLLVM.h"
#include "Patterns.h"
#include "hpf/Analysis/Aliasing.h"
#include "hpf/Analysis/Annotations.h"
#include "hpf/Dialect/HPF/IR/HPFDialect.h"
#include "hpf/Dialect/HPF/IR/HPFTypes.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/ConvertToLLVM/ToLLVMInterface.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Transforms/DialectConversion.h"

namespace hpf {
#define GEN_PASS_DEF_CONVERTHPFTOLLVMPASS
#include "hpf/Conversion/HPFToLLVM/Passes.h.inc"
} // namespace hpf

using namespace mlir;
using namespace hpf;

void hpf::populateHPFToLLVMConversionPatterns(LLVMTypeConverter &converter,
                                              RewritePatternSet &patterns) {
  converter.addConversion([](ArrayType type) -> Type {
    return LLVM::LLVMPointerType::get(type.getContext());
  });
  populateStatementOpsToLLVMPatterns(converter, patterns);
  populateRankOpsToLLVMPatterns(converter, patterns);
  populateComputeOpsToLLVMPatterns(converter, patterns);
  populateStencilOpsToLLVMPatterns(converter, patterns);
}

namespace {
struct HPFToLLVMInterface : ConvertToLLVMPatternInterface {
  using ConvertToLLVMPatternInterface::ConvertToLLVMPatternInterface;

  void loadDependentDialects(MLIRContext *context) const final {
    context->loadDialect<LLVM::LLVMDialect>();
  }

  void populateConvertToLLVMConversionPatterns(
      ConversionTarget &target, LLVMTypeConverter &converter,
      RewritePatternSet &patterns) const final {
    target.addIllegalDialect<HPFDialect>();
    populateHPFToLLVMConversionPatterns(converter, patterns);
  }
};
} // namespace

void hpf::registerConvertHPFToLLVMInterface(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *, HPFDialect *dialect) {
    dialect->addInterfaces<HPFToLLVMInterface>();
  });
}

/// Lets several modules, each with its own kernels, be linked together.
static void internalizePrivateFunctions(ModuleOp module) {
  auto internal =
      LLVM::LinkageAttr::get(module.getContext(), LLVM::Linkage::Internal);
  for (auto function : module.getOps<func::FuncOp>())
    if (function.isPrivate() && !function.isExternal() &&
        function.getName() != "main" && !function->hasAttr("llvm.linkage") &&
        !function->hasAttr(LLVM::LLVMDialect::getEmitCWrapperAttrName()))
      function->setAttr("llvm.linkage", internal);
}

namespace {
struct ConvertHPFToLLVMPass
    : hpf::impl::ConvertHPFToLLVMPassBase<ConvertHPFToLLVMPass> {
  void runOnOperation() override;
};
} // namespace

void ConvertHPFToLLVMPass::runOnOperation() {
  ModuleOp module = getOperation();
  for (Operation &op : module.getOps()) {
    if (isa<ModuleOp>(op) || (!isa<SymbolOpInterface>(op) &&
                              !isa<LLVM::LLVMDialect>(op.getDialect()))) {
      op.emitOpError("cannot stand at the top level, which holds only "
                     "functions and globals");
      return signalPassFailure();
    }
  }
  internalizePrivateFunctions(module);
  // Translation warns of each argument attribute that it does not know.
  for (auto function : module.getOps<FunctionOpInterface>())
    for (unsigned argument : llvm::seq(function.getNumArguments()))
      for (StringRef name : {kNoAliasAttrName, kDeclaredAttrName})
        function.removeArgAttr(argument, name);

  expandWideExtrema(module);
  LLVMTypeConverter converter(&getContext());
  RewritePatternSet patterns(&getContext());
  populateHPFToLLVMConversionPatterns(converter, patterns);
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  arith::populateArithToLLVMConversionPatterns(converter, patterns);
  cf::populateAssertToLLVMConversionPattern(converter, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
  index::populateIndexToLLVMConversionPatterns(converter, patterns);
  ub::populateUBToLLVMConversionPatterns(converter, patterns);
  populateComplexToLLVMConversionPatterns(converter, patterns);
  populateFinalizeMemRefToLLVMConversionPatterns(converter, patterns);
  populateFuncToLLVMConversionPatterns(converter, patterns);

  LLVMConversionTarget target(getContext());
  target.addLegalOp<ModuleOp>();
  if (failed(applyFullConversion(module, target, std::move(patterns))))
    signalPassFailure();
}
