//===- Expression.h - The region of an elementwise statement ----*- C++ -*-===//

#ifndef HPF_CONVERSION_BLOCKCYCLIC_COMPUTE_EXPRESSION_H
#define HPF_CONVERSION_BLOCKCYCLIC_COMPUTE_EXPRESSION_H

#include "hpf/Dialect/HPF/IR/ComputeOps.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/IRMapping.h"

namespace hpf::blockcyclic {

/// Fuses the multiplies and adds that may contract, if `hasFMA`, and then drops
/// the flags under which LLVM could round two copies of the region differently.
void fixRounding(ElementwiseOpInterface op, bool hasFMA);

/// Whether `type` can be the lane of a vector in memory.
bool isLaneType(mlir::Type type);

/// Replaces each `scf.if` that holds only harmless arithmetic by selections.
void flattenConditionals(ElementwiseOpInterface op);

/// Whether the region can run on vectors of its `varying` arguments, also for
/// lanes that hold no element.
bool canVectorize(ElementwiseOpInterface op,
                  llvm::ArrayRef<mlir::Value> varying);

/// Broadcasts a scalar, and returns a vector as it is.
mlir::Value toVector(mlir::ImplicitLocOpBuilder &builder, mlir::Value value,
                     int64_t lanes);

/// Emits the region's ops on the values in `mapping`, and adds their results to
/// it. An op with a vector operand works on vectors.
void emitRegion(mlir::ImplicitLocOpBuilder &builder, ElementwiseOpInterface op,
                mlir::IRMapping &mapping);

/// The conjuncts of the mask that compare affine functions of the iterations,
/// and so change at most once along a line.
llvm::SmallVector<mlir::Value> findBounds(ElementwiseOpInterface op);

/// Emits only the ops that such a bound needs.
mlir::Value emitBound(mlir::OpBuilder &builder, mlir::Value bound,
                      mlir::IRMapping &mapping);

} // namespace hpf::blockcyclic

#endif // HPF_CONVERSION_BLOCKCYCLIC_COMPUTE_EXPRESSION_H
