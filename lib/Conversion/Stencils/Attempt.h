//===- Attempt.h - An `hpf.stencil` for some statements ---------*- C++ -*-===//

#ifndef HPF_LIB_CONVERSION_STENCILS_ATTEMPT_H
#define HPF_LIB_CONVERSION_STENCILS_ATTEMPT_H

#include "hpf/Dialect/HPF/IR/ComputeOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

namespace hpf {
class CShiftOp;
class StencilOp;
} // namespace hpf

namespace hpf::stencils {

/// Whether `array` is a temporary that only holds a circular shift, so that its
/// readers can read the source instead.
bool isShiftedCopy(mlir::Value array);

/// Whether `op` is a forall whose inputs may all lie at constant offsets from
/// its target.
bool mayBeStencil(mlir::Operation *op);

/// Whether it may run twice for one element, on two ranks, and before earlier
/// statements are through.
bool isRepeatable(ForallOp statement);

/// Collects copies of the ops of one step, and leaves the originals alone.
class Attempt {
public:
  /// `loop` runs the steps; without it there is one.
  explicit Attempt(mlir::Location loc, mlir::scf::ForOp loop = {});

  /// Fails if `op` cannot be part of a stencil. `getObstacle` then says why.
  mlir::LogicalResult add(mlir::Operation *op);
  mlir::Operation *getObstacle() const { return obstacle; }

  size_t getNumStatements() const { return statements.size(); }
  bool hasForall() const { return sawForall; }
  /// Whether an input may lie at a distance from its target.
  bool hasOffsets() const;
  /// Whether two statements have an array in common.
  bool sharesArrays() const;

  /// Builds the `hpf.stencil`, and returns whether it ran. Step `i` replaces
  /// the loop's arguments by `cycle[i % cycle.size()]`.
  mlir::Value build(mlir::OpBuilder &builder, mlir::Value steps,
                    llvm::ArrayRef<llvm::SmallVector<mlir::Value>> cycle);

private:
  struct Operand {
    Access access;
    /// For each dimension of the array.
    llvm::SmallVector<mlir::OpFoldResult> shifts;
  };

  struct Statement {
    ForallOp forall;
    llvm::SmallVector<Operand, 0> operands;
  };

  /// How deep unrolled loops may nest.
  static constexpr int kMaxDepth = 3;

  mlir::Operation *append(mlir::Block &block, mlir::Operation *op);
  mlir::LogicalResult addStatement(mlir::Operation *op);
  mlir::LogicalResult unroll(mlir::scf::ForOp inner);
  Operand resolve(Access access);
  void shift(Operand &operand, CShiftOp op);
  bool isCarried(mlir::Value value);
  bool isInvariant(mlir::Value value);

  mlir::Value describe(mlir::OpBuilder &builder, const Operand &operand,
                       mlir::Value array);
  void buildRegion(mlir::OpBuilder &builder, StencilOp stencil);

  mlir::Location loc;
  mlir::scf::ForOp loop;
  /// What runs once before the steps, and once after them.
  mlir::Block prologue;
  mlir::Block epilogue;
  /// What runs for each box. Its argument stands for the induction variable.
  mlir::Block body;
  mlir::IRMapping mapping;
  /// The shifted copies, and what stands for those that have been written.
  llvm::DenseSet<mlir::Value> dropped;
  llvm::DenseMap<mlir::Value, Operand> shiftedCopies;
  llvm::SmallVector<Statement, 0> statements;
  mlir::Operation *obstacle = nullptr;
  int depth = 0;
  bool sawForall = false;
};

} // namespace hpf::stencils

#endif // HPF_LIB_CONVERSION_STENCILS_ATTEMPT_H
