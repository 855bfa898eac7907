//===- Restructure.h - Rewrites from loops to loops -------------*- C++ -*-===//
//
// Each of these brings a nest closer to a form that becomes statements.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_DIALECT_HPF_TRANSFORMS_LOOPS_RESTRUCTURE_H
#define HPF_DIALECT_HPF_TRANSFORMS_LOOPS_RESTRUCTURE_H

#include "Schedule.h"

namespace hpf::loops {

/// Makes `read` pass through a temporary array, which lives as long as `root`
/// runs, and returns that array.
mlir::Value preload(mlir::Operation *read, mlir::scf::ForOp root);

/// If `component` holds an inner loop that carries scalars, and `root` carries
/// nothing, emits a copy in which arrays hold these scalars, with an element
/// for each iteration of `root`. Returns the copy, or null.
mlir::scf::ForOp expandScalars(mlir::OpBuilder &builder, mlir::scf::ForOp root,
                               const Component &component);

/// If an inner loop carries the dependences of `component`, and may enclose the
/// loops around it, emits a copy in which it does. Returns its new body's loop,
/// or null.
mlir::scf::ForOp interchange(mlir::OpBuilder &builder, mlir::scf::ForOp root,
                             const Component &component);

/// The loops that take the place of a nest whose rows differ in length.
struct Padding {
  /// A reduction that finds the longest row.
  mlir::scf::ForOp search;
  /// A copy of the nest in which all rows are that long, and masked.
  mlir::scf::ForOp padded;
  /// A plain copy, which runs instead if a row is very long.
  mlir::scf::ForOp fallback;
};

/// If an inner loop reads its bounds from an array, as for a sparse matrix, and
/// `root` carries nothing, emits a copy in which the two may change places.
std::optional<Padding> padRows(mlir::OpBuilder &builder, mlir::scf::ForOp root,
                               const Component &component);

/// The loops that find a scalar's final value.
struct LastValue {
  mlir::Value value;
  /// Reductions that find the iteration which decides the value.
  llvm::SmallVector<mlir::scf::ForOp> searches;
  /// A copy of the nest that runs that iteration alone.
  mlir::scf::ForOp decider;
};

/// If the statement's result is a private scalar, or the place of an extremum,
/// emits its final value.
std::optional<LastValue> emitLastValue(mlir::OpBuilder &builder,
                                       mlir::scf::ForOp root,
                                       const Statement &statement);

/// Tests the conditions of `guards` once, before the outermost loops in which
/// they are invariant, so that one copy of these holds bare statements.
void unswitch(llvm::ArrayRef<mlir::scf::IfOp> guards);

} // namespace hpf::loops

#endif // HPF_DIALECT_HPF_TRANSFORMS_LOOPS_RESTRUCTURE_H
