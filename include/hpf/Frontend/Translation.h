//===- Translation.h - From HLFIR to LLVM IR --------------------*- C++ -*-===//

#ifndef HPF_FRONTEND_TRANSLATION_H
#define HPF_FRONTEND_TRANSLATION_H

#include "hpf/Frontend/Options.h"
#include "mlir/IR/BuiltinOps.h"

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace hpf::fortran {

void loadFlangDialects(mlir::MLIRContext &context);

/// Refuses what is valid to Flang but not to us. `markerPrefix` starts the
/// names of the markers.
mlir::LogicalResult checkProgram(mlir::ModuleOp program,
                                 llvm::StringRef markerPrefix);

/// Runs Flang's pipeline on `program`, and makes the result one program on all
/// ranks. Returns null after an error.
std::unique_ptr<llvm::Module> translateProgram(mlir::ModuleOp program,
                                               const FrontendOptions &options,
                                               llvm::LLVMContext &context);

} // namespace hpf::fortran

#endif // HPF_FRONTEND_TRANSLATION_H
