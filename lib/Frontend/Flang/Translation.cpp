//===- Translation.cpp - From HLFIR to LLVM IR ----------------------------===//

#include "hpf/Frontend/Translation.h"

#include "OneProgram.h"
#include "flang/Optimizer/Dialect/FIROps.h"
#include "flang/Optimizer/Passes/Pipelines.h"
#include "flang/Optimizer/Support/InitFIR.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/Module.h"

using namespace hpf::fortran;

void hpf::fortran::loadFlangDialects(mlir::MLIRContext &context) {
  mlir::DialectRegistry registry;
  fir::support::addFIRExtensions(registry);
  context.appendDialectRegistry(registry);
  fir::support::loadDialects(context);
  fir::support::registerLLVMTranslation(context);
}

/// Whether values of `type` hold addresses, which differ from rank to rank.
static bool holdsAddresses(mlir::Type type) {
  auto record = mlir::dyn_cast<fir::RecordType>(fir::unwrapSequenceType(type));
  if (!record)
    return mlir::isa<fir::BaseBoxType, fir::BoxProcType>(type);
  return llvm::any_of(llvm::make_second_range(record.getTypeList()),
                      holdsAddresses);
}

static mlir::LogicalResult checkCall(fir::CallOp call,
                                     llvm::StringRef markerPrefix) {
  llvm::StringRef name;
  if (mlir::SymbolRefAttr callee = call.getCalleeAttr())
    name = callee.getLeafReference();
  if (name == "_FortranAioInputDerivedType") {
    mlir::Value item = call.getOperand(1);
    while (auto conversion = item.getDefiningOp<fir::ConvertOp>())
      item = conversion.getValue();
    if (holdsAddresses(fir::getFortranElementType(item.getType())))
      return call.emitError("cannot share among the ranks an input item that "
                            "has pointer or allocatable components");
  }
  if (name.consume_front("_QP") && name.starts_with(markerPrefix))
    for (mlir::Type type : call.getOperandTypes())
      if (!fir::isa_integer(fir::unwrapRefType(type)))
        return call.emitError("a directive takes only integer scalars");
  return mlir::success();
}

mlir::LogicalResult hpf::fortran::checkProgram(mlir::ModuleOp program,
                                               llvm::StringRef markerPrefix) {
  return mlir::failure(program
                           .walk([&](fir::CallOp call) -> mlir::WalkResult {
                             return checkCall(call, markerPrefix);
                           })
                           .wasInterrupted());
}

std::unique_ptr<llvm::Module>
hpf::fortran::translateProgram(mlir::ModuleOp program,
                               const FrontendOptions &options,
                               llvm::LLVMContext &context) {
  bool optimizes = options.optimizationLevel > 0;
  MLIRToLLVMPassPipelineConfig config(optimizes ? llvm::OptimizationLevel::O3
                                                : llvm::OptimizationLevel::O0);
  config.AliasAnalysis = optimizes;
  config.LoopVersioning = optimizes;
  if (options.hasDebugInfo)
    config.DebugInfo = llvm::codegenoptions::FullDebugInfo;
  fir::registerDefaultInlinerPass(config);

  mlir::PassManager manager(program->getName(),
                            mlir::OpPassManager::Nesting::Implicit);
  fir::createMLIRToLLVMPassPipeline(manager, config,
                                    options.spellPath(options.path));
  if (mlir::failed(manager.run(program)))
    return nullptr;
  std::unique_ptr<llvm::Module> module =
      mlir::translateModuleToLLVMIR(program, context, options.path);
  if (module)
    makeOneProgram(*module);
  return module;
}
