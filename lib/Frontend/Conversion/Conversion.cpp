//===- Conversion.cpp - From HLFIR to hpf statements ----------------------===//

#include "hpf/Frontend/Conversion.h"

#include "Steps.h"
#include "hpf/Dialect/HPF/IR/HPFDialect.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

#include <set>

using namespace mlir;
using namespace hpf::fortran;

static void convert(Program &program, func::FuncOp procedure) {
  bool usesVariables =
      llvm::any_of(listDistributed(procedure), [](hlfir::DeclareOp declare) {
        return !declare->use_empty();
      });
  if (usesVariables &&
      program.getExtrinsic(procedure.getName()) == Extrinsic::Local) {
    procedure.emitError() << "the local procedure '"
                          << getSourceName(procedure.getName())
                          << "' uses a global distributed array";
    program.hasFailed = true;
    return;
  }
  if (usesVariables) {
    normalize(program, procedure);
    outline(program, procedure);
    warnOfSequentialLoops(procedure);
  }
  convertCalls(program, procedure);
  if (usesVariables)
    convertRemainingUses(program, procedure);
  manageLifetimes(program, procedure);
}

OwningOpRef<ModuleOp>
hpf::fortran::extractStatements(ModuleOp program,
                                const Directives &directives) {
  program.getContext()
      ->loadDialect<HPFDialect, complex::ComplexDialect, LLVM::LLVMDialect,
                    math::MathDialect, memref::MemRefDialect,
                    scf::SCFDialect>();
  // A statement may use an array twice, and a loop may have been copied.
  std::set<std::pair<const void *, std::string>> reported;
  ScopedDiagnosticHandler dropRepeats(
      program.getContext(), [&](Diagnostic &diagnostic) {
        return success(
            !reported
                 .emplace(diagnostic.getLocation().getAsOpaquePointer(),
                          diagnostic.str())
                 .second);
      });
  OwningOpRef<ModuleOp> statements = ModuleOp::create(program.getLoc());
  Program file(program, *statements, directives);
  unifyCommonBlocks(file);
  file.summarizeProcedures();

  auto procedures = llvm::filter_to_vector(
      program.getOps<func::FuncOp>(),
      [](func::FuncOp procedure) { return !procedure.isExternal(); });
  for (func::FuncOp procedure : procedures)
    exportDummies(file, procedure);
  for (func::FuncOp procedure : procedures)
    convert(file, procedure);
  program.walk([](Operation *op) {
    for (StringRef name : {kDistributedAttrName, kObstacleAttrName})
      op->removeDiscardableAttr(name);
  });
  if (file.hasFailed)
    return nullptr;
  return statements;
}
