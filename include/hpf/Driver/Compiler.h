//===- Compiler.h - From source files to LLVM IR ----------------*- C++ -*-===//

#ifndef HPF_DRIVER_COMPILER_H
#define HPF_DRIVER_COMPILER_H

#include "hpf/Driver/Diagnostics.h"
#include "hpf/Driver/Pipeline.h"
#include "hpf/Driver/Target.h"
#include "hpf/Explain/Program.h"
#include "mlir/IR/BuiltinOps.h"

namespace hpf {

struct CompilerOptions {
  std::string strategy;
  bool warningsAreErrors = false;
  /// Whether to stop at the statements, for `Compiler::explain`.
  bool explains = false;
  LoopOptions loops = {};
  StencilOptions stencils = {};
  bool hasDebugInfo = false;
};

/// Runs the pipeline that `options` asks for.
mlir::LogicalResult lowerModule(mlir::ModuleOp module, const Target &target,
                                const CompilerOptions &options);

/// Compiles the files of one program. It prints diagnostics about their text to
/// stderr, and returns an error that only sums them up.
class Compiler {
public:
  Compiler(const Target &target, CompilerOptions options);

  /// Parses `source` and lowers it to the llvm dialect.
  llvm::Error add(std::unique_ptr<llvm::MemoryBuffer> source);

  /// Takes the two files that hpf-flang made of the file `name`.
  llvm::Error addFortran(llvm::StringRef name, llvm::StringRef programPath,
                         llvm::StringRef statementsPath);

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
  mlir::LogicalResult lower(mlir::ModuleOp module, const LoopOptions &loops);

  const Target &target;
  CompilerOptions options;
  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  Diagnostics diagnostics{context, options.warningsAreErrors};
  llvm::SmallVector<mlir::OwningOpRef<mlir::ModuleOp>> modules;
  /// The bitcode of Fortran files.
  llvm::SmallVector<std::unique_ptr<llvm::MemoryBuffer>> programs;
  bool hasMain = false;
};

} // namespace hpf

#endif // HPF_DRIVER_COMPILER_H
