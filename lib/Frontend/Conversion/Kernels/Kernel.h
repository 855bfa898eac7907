//===- Kernel.h - A function of statements, and its call --------*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_CONVERSION_KERNELS_KERNEL_H
#define HPF_LIB_FRONTEND_CONVERSION_KERNELS_KERNEL_H

#include "../Emitter.h"
#include "IndexBuilder.h"
#include "mlir/IR/IRMapping.h"

#include <deque>

namespace hpf::fortran {

/// A variable of the procedure, or a temporary array of the kernel.
struct Storage {
  int64_t getRank() const { return std::ssize(extents); }

  /// Null for a temporary.
  mlir::Value variable;
  mlir::Type elementType;
  bool isDistributed = false;
  /// Whether another storage may overlap it.
  bool mayAlias = false;
  bool isWritten = false;
  llvm::SmallVector<mlir::Value> lowerBounds = {};
  llvm::SmallVector<mlir::Value> extents = {};

  /// What `Kernel` has made of it so far.
  mlir::Value array = nullptr;
  mlir::Value memref = nullptr;
  mlir::Value initialValue = nullptr;
  /// What the caller passes as `array`.
  mlir::Value descriptor = nullptr;
  /// With which `hpf.create` makes an array of the same layout.
  mlir::Attribute mapping = nullptr;
  llvm::SmallVector<mlir::Value> parameters = {};
};

/// Takes the place of consecutive ops of a procedure. Nothing changes in the
/// procedure before `commit`.
class Kernel {
public:
  Kernel(Program &program, mlir::Operation *first);

  /// Whether `value` does not exist yet before the first op.
  bool contains(mlir::Value value) const;

  using Operands = llvm::SmallVector<mlir::Value>;
  using OperandEmitter = std::function<Operands(Emitter &)>;

  /// Adds an argument, which `emit` computes before the call.
  mlir::Value addArgument(mlir::Type type, OperandEmitter emit);

  /// The value of a scalar that is defined before the kernel.
  mlir::Value capture(mlir::Value scalar);

  /// Before the call, repeats the ops of the kernel that define `value`.
  mlir::Value rematerialize(Emitter &emitter, mlir::Value value);

  mlir::Value getArray(Storage &storage);
  mlir::Value getMemref(Storage &storage);

  /// Creates an array with the extents and the mapping of `storage`.
  mlir::Value createLike(IndexBuilder &builder, Storage &storage,
                         mlir::Type elementType);

  /// After the call, `result` is replaced with `value` of the kernel.
  void exportValue(IndexBuilder &builder, mlir::Value result,
                   mlir::Value value);

  /// Declares a function that `define` adds to the procedure's module.
  mlir::func::FuncOp
  declareThunk(mlir::FunctionType type,
               std::function<void(Emitter &, mlir::func::FuncOp)> define);

  /// Adds the function, and calls it before the first op.
  void commit();

  Program &program;
  mlir::Operation *first;
  mlir::func::FuncOp procedure;
  mlir::OwningOpRef<mlir::func::FuncOp> function;
  /// Builds what depends on the arguments alone.
  IndexBuilder prologue;
  std::deque<Storage> storages;
  /// Whether it calls a procedure that might use a distributed variable.
  bool callsUnknownCode = false;

private:
  struct Thunk {
    mlir::OwningOpRef<mlir::func::FuncOp> declaration;
    std::function<void(Emitter &, mlir::func::FuncOp)> define;
  };

  Operands describeMemory(Emitter &emitter, const Storage &storage);
  void nameArgument(mlir::Value argument, const Storage &storage);

  llvm::SmallVector<OperandEmitter> operands;
  llvm::SmallVector<std::function<void(Emitter &)>> afterCall;
  llvm::SmallVector<Thunk, 0> thunks;
  mlir::IRMapping rematerialized;
};

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_CONVERSION_KERNELS_KERNEL_H
