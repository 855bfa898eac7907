//===- Domain.h - The iterations of one statement ---------------*- C++ -*-===//

#ifndef HPF_DIALECT_HPF_TRANSFORMS_LOOPS_DOMAIN_H
#define HPF_DIALECT_HPF_TRANSFORMS_LOOPS_DOMAIN_H

#include "hpf/Analysis/Dependences.h"
#include "hpf/Dialect/HPF/IR/ComputeOps.h"
#include "mlir/IR/IRMapping.h"

namespace hpf::loops {

/// The indices `first`, `first + step`, ... below `limit` of one loop. All
/// three are known before the nest.
struct Axis {
  mlir::scf::ForOp loop;
  LinearExpr first;
  LinearExpr limit;
  LinearExpr step;
  /// Whether the loop's own bounds follow outer indices, and so select only
  /// some of these.
  bool hasMovingStart = false;
  bool hasMovingEnd = false;
  /// For a red-black loop, what its step divides for just those indices.
  std::optional<LinearExpr> phase = std::nullopt;
};

/// The box around the iterations in which a block of a nest runs. What the box
/// needs of the nest is computed at the builder's insertion point, where
/// nothing that the statement reads may be out of date.
class Domain {
public:
  Domain(mlir::OpBuilder &builder, mlir::scf::ForOp root)
      : builder(builder), root(root), loc(root.getLoc()) {}

  /// Takes in the loops and conditions around `site`. Fails if the bounds of a
  /// loop cannot be enclosed.
  mlir::LogicalResult enter(mlir::Block *site);

  llvm::ArrayRef<Axis> getAxes() const { return axes; }
  /// The loops and conditions around `block`, as their blocks, outermost first.
  llvm::SmallVector<mlir::Block *> getPath(mlir::Block *block) const;
  /// Whether `block` runs in fewer iterations than the block around it.
  bool isMasked(mlir::Block *block) const;
  /// Whether the box may have iterations in which `block` does not run.
  bool isConditional(mlir::Block *block) const;

  /// Computes an invariant of the nest beforehand. Returns null for others.
  mlir::Value hoist(mlir::Value value);
  /// Returns `value` in terms of the axes' indices and of hoisted values.
  std::optional<LinearExpr> localize(mlir::OpFoldResult value);
  /// The axes, by depth, whose indices occur in `expr`.
  llvm::SmallVector<int64_t> getAxesOf(const LinearExpr &expr) const;

  /// Demands `expr >= 0` of every iteration of the box. The box shrinks if it
  /// is a line, and otherwise the guard tests it.
  void require(const LinearExpr &expr);
  /// Whether `require` has cut off iterations that may have to run.
  bool isClipped() const { return hasClipped; }
  /// Whether all requirements hold; null if that is certain.
  mlir::Value emitGuard();
  /// Whether the box has an iteration; null if that is certain.
  mlir::Value emitHasIterations();
  /// Whether an empty box is the only reason to run no iteration.
  bool isUnconditional() const { return preconditions.empty(); }

  /// What a subscript that has at most one index selects over the box.
  MixedSubscript emitSubscript(const LinearExpr &expr);
  mlir::Value emitCount(const Axis &axis);
  mlir::Value emit(const LinearExpr &expr);

private:
  enum class End { Least, Greatest };

  mlir::LogicalResult enterLoop(mlir::scf::ForOp loop);
  bool enterRedBlack(Axis &axis);
  void enterBranch(mlir::Block *block);
  /// Shrinks the box to where `expr >= 0`, if that is a box.
  bool narrow(const LinearExpr &expr);

  bool isInvariant(mlir::Value value);
  std::optional<LinearExpr> localize(const LinearExpr &expr);
  /// A bound of `expr` over the box.
  std::optional<LinearExpr> getBound(const LinearExpr &expr, End end);
  LinearExpr getLast(const Axis &axis);
  LinearExpr getExtremum(End end, const LinearExpr &lhs, const LinearExpr &rhs);
  mlir::Value emitAll(llvm::ArrayRef<LinearExpr> nonNegatives,
                      llvm::ArrayRef<mlir::Value> conditions = {});

  mlir::OpBuilder &builder;
  mlir::scf::ForOp root;
  mlir::Location loc;
  llvm::SmallVector<Axis, 3> axes;
  /// The blocks on the path that run in all iterations of the box.
  llvm::SmallPtrSet<mlir::Block *, 4> unmasked;
  /// Invariant conditions on the path.
  llvm::SmallVector<mlir::Value> preconditions;
  llvm::SmallVector<LinearExpr, 0> requirements;
  bool hasClipped = false;
  llvm::DenseMap<mlir::Value, bool> invariance;
  mlir::IRMapping hoisted;
};

/// Emits `scf.if`, or only `then` for a null condition. The branches return the
/// new `state`, which may be null, and by default the second keeps it.
mlir::Value emitIf(mlir::OpBuilder &builder, mlir::Location loc,
                   mlir::Value condition, mlir::Value state,
                   llvm::function_ref<mlir::Value()> then,
                   llvm::function_ref<mlir::Value()> otherwise = nullptr);

/// Either operand may be null, for true.
mlir::Value emitBoth(mlir::OpBuilder &builder, mlir::Location loc,
                     mlir::Value lhs, mlir::Value rhs);

/// Whether the `scf.if` on `condition` runs its block `block`.
mlir::Value emitRuns(mlir::OpBuilder &builder, mlir::Block *block,
                     mlir::Value condition);

} // namespace hpf::loops

#endif // HPF_DIALECT_HPF_TRANSFORMS_LOOPS_DOMAIN_H
