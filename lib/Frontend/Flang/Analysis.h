//===- Analysis.h - Flang's semantic analysis and lowering ------*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_FLANG_ANALYSIS_H
#define HPF_LIB_FRONTEND_FLANG_ANALYSIS_H

#include "Source.h"
#include "flang/Support/LangOptions.h"
#include "flang/Support/default-kinds.h"
#include "mlir/IR/BuiltinOps.h"

namespace Fortran::semantics {
class SemanticsContext;
} // namespace Fortran::semantics

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace hpf::fortran {

class Analysis {
public:
  Analysis(Source &source, const FrontendOptions &options,
           const llvm::TargetMachine &machine);
  ~Analysis();

  /// Parses and checks the text after `edits`, forgetting any earlier run, and
  /// writes `.mod` files. Prints its messages only if it fails.
  mlir::LogicalResult run(const std::vector<Edit> &edits);

  Outline getOutline() const;

  /// Unlike a submodule.
  bool isModule(const std::string &name) const;

  /// Prints the warnings and returns HLFIR, or null after an error.
  mlir::OwningOpRef<mlir::ModuleOp> lower(mlir::MLIRContext &context);

private:
  mlir::LogicalResult reportMessages();

  Source &source;
  const FrontendOptions &options;
  const llvm::TargetMachine &machine;
  Fortran::common::IntrinsicTypeDefaultKinds kinds;
  Fortran::common::LangOptions language;
  Fortran::parser::Program *program = nullptr;
  std::unique_ptr<Fortran::semantics::SemanticsContext> semantics;
};

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_FLANG_ANALYSIS_H
