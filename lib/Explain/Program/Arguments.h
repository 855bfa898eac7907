//===- Arguments.h - Values for the arguments of functions ------*- C++ -*-===//

#ifndef HPF_LIB_EXPLAIN_PROGRAM_ARGUMENTS_H
#define HPF_LIB_EXPLAIN_PROGRAM_ARGUMENTS_H

#include "Sources.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace hpf::explain {

/// The functions that a program defines, in all its files.
class Functions {
public:
  explicit Functions(llvm::ArrayRef<mlir::ModuleOp> modules);

  /// Null if the program does not define it.
  mlir::FunctionOpInterface findCallee(mlir::CallOpInterface call) const;

  /// Whether no function of the program calls it.
  bool isEntry(mlir::Operation *function) const {
    return !called.contains(function);
  }

  llvm::SmallVector<mlir::FunctionOpInterface> all;

private:
  mutable mlir::SymbolTableCollection symbols;
  llvm::StringMap<mlir::FunctionOpInterface> exported;
  llvm::DenseSet<mlir::Operation *> called;
};

/// A number is an attribute. For an array or a memref it is a `TypeAttr` whose
/// type leaves nothing open.
using Bindings = llvm::DenseMap<mlir::Value, mlir::Attribute>;

/// Interprets the values of `--arg`.
llvm::Expected<Bindings> bindArguments(llvm::ArrayRef<std::string> texts,
                                       const Functions &functions,
                                       const Sources &sources);

/// The flag that would bind `argument`, or nothing if none can.
std::string suggestFlag(mlir::BlockArgument argument, const Sources &sources);

/// Whether the type of an array or a memref says where each element lies.
bool isComplete(mlir::Type type);

} // namespace hpf::explain

#endif // HPF_LIB_EXPLAIN_PROGRAM_ARGUMENTS_H
