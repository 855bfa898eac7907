//===- Registration.cpp - The dialects and passes of hpf ------------------===//

#include "hpf/Driver/Registration.h"
#include "hpf/Conversion/BlockCyclic/Passes.h"
#include "hpf/Conversion/HPFToLLVM/HPFToLLVM.h"
#include "hpf/Conversion/Intrinsics/Passes.h"
#include "hpf/Conversion/Stencils/Passes.h"
#include "hpf/Dialect/HPF/IR/HPFDialect.h"
#include "hpf/Dialect/HPF/Transforms/Passes.h"
#include "hpf/Driver/Pipeline.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"

void hpf::registerDialects(mlir::DialectRegistry &registry) {
  registry.insert<HPFDialect>();
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
}

void hpf::registerPasses() {
  registerHPFTransformsPasses();
  registerHPFToLLVMPasses();
  registerIntrinsicsPasses();
  registerBlockCyclicPasses();
  registerHPFStencilsPasses();
  registerHPFToLLVMPipeline();
  mlir::registerAllPasses();
}
