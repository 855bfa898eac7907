//===- Pipeline.h - From statements to the llvm dialect ---------*- C++ -*-===//

#ifndef HPF_DRIVER_PIPELINE_H
#define HPF_DRIVER_PIPELINE_H

#include "mlir/Pass/PassManager.h"

namespace hpf {

/// What becomes of loops over single elements.
struct LoopOptions {
  bool parallelize = true;
  /// The options of `--hpf-parallelize-loops`.
  bool remarks = false;
  bool warnSequential = false;
};

/// Adds the passes that come before `--lower-blockcyclic`. Their result is what
/// `hpfc --explain` shows.
void buildStatementPipeline(mlir::OpPassManager &manager,
                            const LoopOptions &loops = {});

/// Fusion, halos and time tiling.
struct StencilOptions {
  bool optimize = true;
  bool remarks = false;
};

/// Adds the passes of `--hpf-lower-statements` around `lowerBlockCyclic`, an
/// instance of that pass with its options set. They leave ops of upstream's
/// dialects, and those that `populateHPFToLLVMConversionPatterns` converts.
void buildLoweringPipeline(mlir::OpPassManager &manager,
                           std::unique_ptr<mlir::Pass> lowerBlockCyclic,
                           const LoopOptions &loops = {},
                           const StencilOptions &stencils = {});

/// Adds the passes of `--hpf-to-llvm`, which go on to the llvm dialect.
void buildHPFToLLVMPipeline(mlir::OpPassManager &manager,
                            std::unique_ptr<mlir::Pass> lowerBlockCyclic,
                            const LoopOptions &loops = {},
                            const StencilOptions &stencils = {});

void registerPipelines();

} // namespace hpf

#endif // HPF_DRIVER_PIPELINE_H
