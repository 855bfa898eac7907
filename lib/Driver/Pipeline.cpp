//===- Pipeline.cpp - From statements to the llvm dialect -----------------===//

#include "hpf/Driver/Pipeline.h"
#include "hpf/Conversion/BlockCyclic/Passes.h"
#include "hpf/Conversion/HPFToLLVM/HPFToLLVM.h"
#include "hpf/Conversion/Intrinsics/Passes.h"
#include "hpf/Conversion/Shard/Passes.h"
#include "hpf/Conversion/Stencils/Passes.h"
#include "hpf/Dialect/HPF/Transforms/Passes.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVMPass.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Affine/Transforms/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/Vector/Transforms/Passes.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace hpf;

/// Reduces the upstream dialects to ops that `--convert-hpf-to-llvm` takes.
static void addUpstreamLowerings(OpPassManager &manager) {
  OpPassManager &functions = manager.nest<func::FuncOp>();
  functions.addPass(vector::createLowerVectorMaskPass());
  functions.addPass(vector::createLowerVectorMultiReductionPass());
  functions.addPass(createConvertVectorToSCFPass());
  functions.addPass(memref::createExpandReallocPass());
  functions.addPass(memref::createExpandStridedMetadataPass());
  functions.addPass(affine::createAffineExpandIndexOpsPass());
  functions.addPass(createLowerHintedLoopsPass());
  functions.addPass(createLowerAffinePass());
  functions.addPass(createConvertComplexToStandardPass());

  // The C library takes only the functions for which LLVM has no intrinsic.
  manager.addPass(createConvertMathToFuncs());
  manager.addPass(createConvertMathToLLVMPass());
  manager.addPass(createConvertMathToLibmPass());
  manager.addPass(createSCFToControlFlowPass());

  ConvertVectorToLLVMPassOptions vectorOptions;
  vectorOptions.force32BitVectorIndices = false;
  manager.addPass(createConvertVectorToLLVMPass(vectorOptions));
}

void hpf::buildStatementPipeline(OpPassManager &manager,
                                 const LoopOptions &loops) {
  manager.addPass(createLowerShardsPass());
  manager.addPass(createCheckConstantsPass());
  if (loops.parallelize) {
    manager.addPass(createCanonicalizerPass());
    manager.addPass(
        createParallelizeLoopsPass({loops.remarks, loops.warnSequential}));
  }
  manager.addPass(createExpandStatementsPass());
  manager.addPass(createCanonicalizerPass());
}

void hpf::buildLoweringPipeline(OpPassManager &manager,
                                std::unique_ptr<Pass> lowerBlockCyclic,
                                const LoopOptions &loops,
                                const StencilOptions &stencils) {
  buildStatementPipeline(manager, loops);
  if (stencils.optimize) {
    manager.addPass(createFusePass({stencils.remarks}));
    manager.addPass(createFormStencilsPass({stencils.remarks}));
    manager.addPass(createExpireHalosPass());
  }
  manager.addPass(createLowerIntrinsicsPass());
  manager.addPass(std::move(lowerBlockCyclic));
}

void hpf::buildHPFToLLVMPipeline(OpPassManager &manager,
                                 std::unique_ptr<Pass> lowerBlockCyclic,
                                 const LoopOptions &loops,
                                 const StencilOptions &stencils) {
  buildLoweringPipeline(manager, std::move(lowerBlockCyclic), loops, stencils);
  addUpstreamLowerings(manager);
  manager.addPass(createConvertHPFToLLVMPass());
  manager.addPass(createReconcileUnrealizedCastsPass());
  manager.addPass(createWrapMainPass());
}

/// Registers a pipeline that takes the options of `--lower-blockcyclic`.
static void registerPipeline(StringRef name, StringRef summary,
                             decltype(buildLoweringPipeline) *build) {
  registerPassPipeline(
      name, summary,
      [build](OpPassManager &manager, StringRef options,
              function_ref<LogicalResult(const Twine &)> reportError) {
        std::unique_ptr<Pass> lowering = createLowerBlockCyclicPass();
        if (failed(lowering->initializeOptions(options, reportError)))
          return failure();
        build(manager, std::move(lowering), {}, {});
        return success();
      },
      [](function_ref<void(const mlir::detail::PassOptions &)> listOptions) {
        listOptions(mlir::detail::PassOptions());
      });
}

void hpf::registerPipelines() {
  registerPipeline("hpf-lower-statements",
                   "Lower statements to loops, and leave other dialects; takes "
                   "the options of --lower-blockcyclic",
                   buildLoweringPipeline);
  registerPipeline(
      "hpf-to-llvm",
      "Lower statements and the code around them to the llvm dialect; takes "
      "the options of --lower-blockcyclic",
      buildHPFToLLVMPipeline);
}
