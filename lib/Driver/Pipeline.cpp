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
#include "llvm/Support/FormatVariadic.h"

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
    // Equal subscripts are then equal values, and show no offset.
    manager.addPass(createCSEPass());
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

using PipelineBuilder = decltype(buildLoweringPipeline);

namespace {
struct PipelineOptions : PassPipelineOptions<PipelineOptions> {
  Option<std::string> strategy{
      *this, "strategy", llvm::cl::desc("As for --lower-blockcyclic"),
      llvm::cl::init(LowerBlockCyclicPassOptions().strategy)};
  Option<int64_t> vectorBytes{
      *this, "vector-bytes", llvm::cl::desc("As for --lower-blockcyclic"),
      llvm::cl::init(LowerBlockCyclicPassOptions().vectorBytes)};
  Option<bool> parallelizesLoops{
      *this, "parallelize-loops",
      llvm::cl::desc("Turn loops over single elements into statements"),
      llvm::cl::init(true)};
  Option<bool> optimizesStencils{
      *this, "optimize-stencils",
      llvm::cl::desc("Fuse statements, and use halos and time tiling"),
      llvm::cl::init(true)};
};
} // namespace

static LogicalResult
buildFromOptions(PipelineBuilder *build, OpPassManager &manager, StringRef text,
                 function_ref<LogicalResult(const Twine &)> reportError) {
  PipelineOptions options;
  std::string problem;
  llvm::raw_string_ostream stream(problem);
  if (failed(options.parseFromString(expandBareStrategy(text), stream)))
    return reportError(problem);

  // Only options in text make the pass check them before it runs.
  std::unique_ptr<Pass> lowering = createLowerBlockCyclicPass();
  if (failed(lowering->initializeOptions(
          llvm::formatv("strategy={0} vector-bytes={1}",
                        options.strategy.getValue(),
                        options.vectorBytes.getValue())
              .str(),
          reportError)))
    return failure();
  build(manager, std::move(lowering),
        {.parallelize = options.parallelizesLoops},
        {.optimize = options.optimizesStencils});
  return success();
}

static void registerPipeline(StringRef name, StringRef summary,
                             PipelineBuilder *build) {
  registerPassPipeline(
      name, summary, std::bind_front(buildFromOptions, build),
      [](function_ref<void(const mlir::detail::PassOptions &)> listOptions) {
        listOptions(PipelineOptions());
      });
}

void hpf::registerPipelines() {
  registerPipeline("hpf-lower-statements",
                   "Lower statements to loops, and leave other dialects",
                   buildLoweringPipeline);
  registerPipeline(
      "hpf-to-llvm",
      "Lower statements and the code around them to the llvm dialect",
      buildHPFToLLVMPipeline);
}
