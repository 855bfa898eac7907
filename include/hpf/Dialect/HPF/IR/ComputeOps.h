//===- ComputeOps.h - Elementwise statements --------------------*- C++ -*-===//

#ifndef HPF_DIALECT_HPF_IR_COMPUTEOPS_H
#define HPF_DIALECT_HPF_IR_COMPUTEOPS_H

#include "hpf/Dialect/HPF/IR/HPFDialect.h"
#include "hpf/Dialect/HPF/IR/HPFInterfaces.h"
#include "hpf/Dialect/HPF/IR/HPFTypes.h"
#include "hpf/Dialect/HPF/IR/Subscripts.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"

#include "hpf/Dialect/HPF/IR/ComputeEnums.h.inc"

namespace hpf {

/// A section of an array, and how it lies against a statement's iterations.
struct Access {
  /// The triplets follow the dimensions 0, 1, ... of the iterations.
  Access(mlir::Value array, llvm::ArrayRef<MixedSubscript> subscripts);
  Access(mlir::Value array, llvm::ArrayRef<MixedSubscript> subscripts,
         llvm::ArrayRef<int64_t> axes)
      : array(array), subscripts(subscripts), axes(axes) {}

  ArrayType getType() const { return llvm::cast<ArrayType>(array.getType()); }

  /// Whether the two are the same element in every iteration, as far as equal
  /// values and constants show.
  bool operator==(const Access &other) const;

  mlir::Value array;
  llvm::SmallVector<MixedSubscript, 2> subscripts;
  /// For each triplet, the dimension of the iterations that it follows.
  llvm::SmallVector<int64_t, 2> axes;
};

struct Reduction {
  ReductionKind kind;
  bool hasLocation = false;
};

/// Fills the region of a statement, and ends it with an `hpf.result`. Without
/// one, a builder leaves a block that has only its arguments.
using ElementwiseBodyBuilder = llvm::function_ref<void(
    mlir::OpBuilder &, mlir::Location, mlir::ValueRange iterations,
    mlir::ValueRange elements)>;

namespace detail {
llvm::SmallVector<Access> getAccesses(mlir::Operation *op);
} // namespace detail

} // namespace hpf

#include "hpf/Dialect/HPF/IR/ComputeInterfaces.h.inc"

#define GET_OP_CLASSES
#include "hpf/Dialect/HPF/IR/ComputeOps.h.inc"

#endif // HPF_DIALECT_HPF_IR_COMPUTEOPS_H
