//===- Accumulation.h - Recognising reductions ------------------*- C++ -*-===//

#ifndef HPF_DIALECT_HPF_TRANSFORMS_LOOPS_ACCUMULATION_H
#define HPF_DIALECT_HPF_TRANSFORMS_LOOPS_ACCUMULATION_H

#include "hpf/Dialect/HPF/IR/ComputeOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace hpf::loops {

/// A result of `arith.select` or `scf.if`.
struct Choice {
  mlir::Value condition;
  mlir::OpOperand *ifTrue;
  mlir::OpOperand *ifFalse;

  static std::optional<Choice> match(mlir::Value value);
};

/// `after` is `before` combined with values that do not depend on it, as in
/// `s + a - b`. With the identity for `before`, it is therefore all that one
/// iteration contributes.
struct Accumulation {
  ReductionKind kind;
  mlir::Value before;
  mlir::Value after;
  /// The choices between floats that make up a minimum or maximum. A NaN fails
  /// their comparisons. If that keeps the accumulator, as in `x > s ? x : s`,
  /// the kind skips NaN. If not, as in `s > x ? s : x`, it is one where NaN
  /// wins.
  llvm::SmallVector<mlir::Value, 1> choices;

  static std::optional<Accumulation>
  match(mlir::Value before, mlir::Value after, mlir::scf::ForOp root);

  /// Moves into the loops and conditions that do all of the accumulating, and
  /// returns the innermost block.
  mlir::Block *descend(mlir::Block *block, mlir::scf::ForOp root);

  /// Whether a NaN replaces the accumulator, and the next value the NaN.
  bool forgetsNaN() const;
  /// Makes the copies of `choices` pass on every NaN, so that none goes unseen.
  /// Returns what now stands for `result`.
  mlir::Value spreadNaN(mlir::Value result,
                        const mlir::IRMapping &mapping) const;

  /// Whether there are operands for which `emitUpdate` cannot tell the result.
  bool mayBeInDoubt() const;
  mlir::Value emitIsInDoubt(mlir::OpBuilder &builder, mlir::Location loc,
                            mlir::Value initial, mlir::Value total) const;

  /// Combines an accumulator with what one iteration contributes.
  mlir::arith::AtomicRMWKind getUpdateKind() const;
  mlir::Value emitIdentity(mlir::OpBuilder &builder, mlir::Location loc) const;
  /// Combines an accumulator with the result of `hpf.reduce`.
  mlir::Value emitUpdate(mlir::OpBuilder &builder, mlir::Location loc,
                         mlir::Value initial, mlir::Value total) const;
};

/// Emits a constant of any element type.
mlir::Value emitNumber(mlir::OpBuilder &builder, mlir::Location loc,
                       mlir::Type type, int64_t value);

} // namespace hpf::loops

#endif // HPF_DIALECT_HPF_TRANSFORMS_LOOPS_ACCUMULATION_H
