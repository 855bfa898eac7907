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

  static std::optional<Accumulation>
  match(mlir::Value before, mlir::Value after, mlir::scf::ForOp root);

  /// Moves into the loops and conditions that do all of the accumulating, and
  /// returns the innermost block.
  mlir::Block *descend(mlir::Block *block, mlir::scf::ForOp root);

  mlir::arith::AtomicRMWKind getUpdateKind() const;
  mlir::Value emitIdentity(mlir::OpBuilder &builder, mlir::Location loc) const;
  mlir::Value emitUpdate(mlir::OpBuilder &builder, mlir::Location loc,
                         mlir::Value initial, mlir::Value total) const;
};

/// Emits a constant of any element type.
mlir::Value emitNumber(mlir::OpBuilder &builder, mlir::Location loc,
                       mlir::Type type, int64_t value);

} // namespace hpf::loops

#endif // HPF_DIALECT_HPF_TRANSFORMS_LOOPS_ACCUMULATION_H
