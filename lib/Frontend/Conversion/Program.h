//===- Program.h - What the conversion knows of a file ----------*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_CONVERSION_PROGRAM_H
#define HPF_LIB_FRONTEND_CONVERSION_PROGRAM_H

#include "Entities.h"
#include "hpf/Frontend/Directives.h"

namespace hpf::fortran {

class Program {
public:
  /// Marks the distributed variables, and warns of those that cannot be.
  Program(mlir::ModuleOp module, mlir::ModuleOp statements,
          const Directives &directives);

  /// Marks a variable that no directive names.
  void distribute(hlfir::DeclareOp declare, const MappedVariable &mapped);
  const MappedVariable &getMapped(hlfir::DeclareOp declare) const;

  /// Answers the questions about procedures, before any is converted.
  void summarizeProcedures();

  /// Null unless this file defines the callee.
  mlir::func::FuncOp findCallee(fir::CallOp call) const;
  Extrinsic getExtrinsic(llvm::StringRef procedure) const;

  /// The `runtime::fortran::Usage` of a dummy of a procedure of this file.
  int64_t getUsage(mlir::func::FuncOp procedure, unsigned position);

  /// Whether the callee is Flang's means to compute a function of numbers.
  bool isIntrinsicFunction(fir::CallOp call) const;

  /// Whether the call changes nothing but its arguments, does no I/O and, as
  /// far as this file shows, uses no distributed variable.
  bool isSelfContained(fir::CallOp call);

  /// Whether the user may write to the operand, which is a variable.
  bool mayWrite(mlir::OpOperand &use);

  /// Whether only the procedure that declares the variable can name it.
  bool isPrivate(hlfir::DeclareOp declare) const;

  /// Null if no INDEPENDENT directive precedes the loop.
  const IndependentLoop *findIndependent(mlir::Operation *loop) const;

  /// A name for one more function that is made from `procedure`.
  std::string createName(mlir::func::FuncOp procedure);

  mlir::ModuleOp module;
  mlir::ModuleOp statements;
  const Directives &directives;
  const fir::KindMapping kinds;
  /// Of `module`.
  mlir::SymbolTable symbols;
  bool hasFailed = false;

private:
  bool isSelfContained(mlir::func::FuncOp procedure);

  llvm::StringMap<const MappedVariable *> variables;
  /// The functions and globals that take the address of each global.
  llvm::DenseMap<mlir::Attribute, llvm::SmallVector<mlir::Operation *, 1>>
      referrers;
  llvm::DenseMap<mlir::Operation *, bool> selfContained;
  llvm::DenseMap<mlir::Value, int64_t> usages;
  unsigned numNames = 0;
};

/// The distributed variables that `op` declares, in textual order.
llvm::SmallVector<hlfir::DeclareOp> listDistributed(mlir::Operation *op);

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_CONVERSION_PROGRAM_H
