//===- Normalize.h - Preparing a nest for analysis --------------*- C++ -*-===//

#ifndef HPF_DIALECT_HPF_TRANSFORMS_LOOPS_NORMALIZE_H
#define HPF_DIALECT_HPF_TRANSFORMS_LOOPS_NORMALIZE_H

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace hpf::loops {

/// Lowers the affine ops in the loops that read or write distributed elements.
mlir::LogicalResult lowerAffineNests(mlir::Operation *function);

/// Moves pure ops, and the scalars that the nest allocates, out of its loops.
void hoistInvariants(mlir::scf::ForOp nest);

/// Returns the scalars in memory that nothing reads after the nest has written
/// them.
llvm::DenseSet<mlir::Value> findDeadScalars(mlir::scf::ForOp nest);

/// Makes the nest carry in SSA values the scalars that it loads and stores, and
/// store at its end those that are not `dead`. Returns the new nest.
mlir::scf::ForOp promoteScalars(mlir::scf::ForOp nest,
                                const llvm::DenseSet<mlir::Value> &dead);

/// Replaces the counters that grow by an invariant with their closed forms.
void substituteCounters(mlir::scf::ForOp nest);

/// Emits how many of `lower`, `lower + step`, ... lie below `upper`.
mlir::Value emitTripCount(mlir::OpBuilder &builder, mlir::Location loc,
                          mlir::Value lower, mlir::Value upper,
                          mlir::Value step);

} // namespace hpf::loops

#endif // HPF_DIALECT_HPF_TRANSFORMS_LOOPS_NORMALIZE_H
