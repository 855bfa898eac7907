//===- Frontend.h - From a Fortran file to HLFIR and directives -*- C++ -*-===//

#ifndef HPF_FRONTEND_FRONTEND_H
#define HPF_FRONTEND_FRONTEND_H

#include "hpf/Frontend/Directives.h"
#include "hpf/Frontend/Options.h"
#include "mlir/IR/BuiltinOps.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace hpf::fortran {

struct LoweredFile {
  /// In HLFIR.
  mlir::OwningOpRef<mlir::ModuleOp> program;
  Directives directives;
};

/// Checks a file, writes the `.mod` and mapping files of its modules, and
/// lowers it. Returns nothing after an error.
std::optional<LoweredFile> lowerFile(const FrontendOptions &options,
                                     const llvm::TargetMachine &machine,
                                     mlir::MLIRContext &context);

/// For people and tests. Dimensions and positions count from 1.
void printDirectives(const Directives &directives, llvm::raw_ostream &stream);

} // namespace hpf::fortran

#endif // HPF_FRONTEND_FRONTEND_H
