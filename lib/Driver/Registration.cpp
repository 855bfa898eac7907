//===- Registration.cpp - The dialects and passes of hpf ------------------===//

#include "hpf/Driver/Registration.h"
#include "hpf/Conversion/BlockCyclic/Passes.h"
#include "hpf/Conversion/HPFToLLVM/HPFToLLVM.h"
#include "hpf/Conversion/Intrinsics/Passes.h"
#include "hpf/Conversion/Shard/Passes.h"
#include "hpf/Conversion/Stencils/Passes.h"
#include "hpf/Dialect/HPF/IR/HPFDialect.h"
#include "hpf/Dialect/HPF/Transforms/Passes.h"
#include "hpf/Driver/Pipeline.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"

void hpf::registerHPFDialect(mlir::DialectRegistry &registry) {
  registry.insert<HPFDialect>();
  registerConvertHPFToLLVMInterface(registry);
  registerShardExternalModels(registry);
}

void hpf::registerDialects(mlir::DialectRegistry &registry) {
  registerHPFDialect(registry);
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
}

void hpf::registerHPFPasses() {
  registerHPFTransformsPasses();
  registerHPFToLLVMPasses();
  registerIntrinsicsPasses();
  registerBlockCyclicPasses();
  registerHPFStencilsPasses();
  registerShardConversionPasses();
  registerPipelines();
}

void hpf::registerPasses() {
  registerHPFPasses();
  mlir::registerAllPasses();
}
