//===- Intrinsics.h - The array expressions that kernels take ---*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_CONVERSION_KERNELS_INTRINSICS_H
#define HPF_LIB_FRONTEND_CONVERSION_KERNELS_INTRINSICS_H

#include "../Entities.h"
#include "hpf/Dialect/HPF/IR/ComputeOps.h"

namespace hpf::fortran {

/// A reference to an intrinsic that reduces its first operand.
struct ReductionCall {
  /// Nothing for a `DIM` or `BACK` that only the run will tell.
  static std::optional<ReductionCall> match(mlir::Operation *op);

  mlir::Operation *op;
  Reduction reduction;
  /// Counts from 0. Nothing if all dimensions are reduced.
  std::optional<int64_t> dimension = std::nullopt;
  mlir::Value mask = nullptr;
};

/// The dimension, from 0, of a CSHIFT or EOSHIFT that moves all elements alike.
std::optional<int64_t> getShiftDimension(mlir::Operation *op);

/// Whether `op` yields an array whose elements a kernel can compute.
bool isArrayExpression(mlir::Operation *op);

/// The index of an elemental expression, if `subscript` is that index as Flang
/// adapts it to the lower bound of an operand. Otherwise null.
mlir::Value findElementalIndex(mlir::Value subscript);

/// Calls `visit` with each variable that has the shape of `array` by the rules.
void forEachConforming(mlir::Value array,
                       llvm::function_ref<void(mlir::Value)> visit);

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_CONVERSION_KERNELS_INTRINSICS_H
