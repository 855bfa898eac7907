//===- Compiler.h - From source files to LLVM IR ----------------*- C++ -*-===//

#ifndef HPF_DRIVER_COMPILER_H
#define HPF_DRIVER_COMPILER_H

#include "hpf/Driver/Pipeline.h"
#include "hpf/Driver/Target.h"
#include "hpf/Explain/Program.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/SourceMgr.h"

namespace hpf {

struct CompilerOptions {
  std::string strategy;
  bool warningsAreErrors = false;
  /// Whether to stop at the statements, for `Compiler::explain`.
  bool explains = false;
  LoopOptions loops = {};
  StencilOptions stencils = {};
};

/// Compiles the files of one program. It prints diagnostics about their text to
/// stderr, and returns an error that only sums them up.
class Compiler {
public:
  Compiler(const Target &target, CompilerOptions options);

  /// Parses `source` and lowers it to the llvm dialect.
  llvm::Error add(std::unique_ptr<llvm::MemoryBuffer> source);

  bool definesMain() const { return hasMain; }

  /// Prints the lowered modules.
  void print(llvm::raw_ostream &stream) const;

  /// Finds the statements of all files, with the values of `request`.
  llvm::Expected<explain::Report> explain(const explain::Request &request);

  /// Joins the files in one optimised module.
  llvm::Expected<std::unique_ptr<llvm::Module>>
  translate(llvm::LLVMContext &llvmContext) const;

private:
  mlir::LogicalResult checkMain(mlir::ModuleOp module);
  mlir::LogicalResult lower(mlir::ModuleOp module);

  const Target &target;
  CompilerOptions options;
  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  llvm::SourceMgr sources;
  mlir::SourceMgrDiagnosticHandler printer{sources, &context};
  llvm::SmallVector<mlir::OwningOpRef<mlir::ModuleOp>> modules;
  bool hasMain = false;
  bool hasPromotedWarning = false;
};

} // namespace hpf

#endif // HPF_DRIVER_COMPILER_H
