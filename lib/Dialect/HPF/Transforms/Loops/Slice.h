//===- Slice.h - What a value or a store needs ------------------*- C++ -*-===//

#ifndef HPF_DIALECT_HPF_TRANSFORMS_LOOPS_SLICE_H
#define HPF_DIALECT_HPF_TRANSFORMS_LOOPS_SLICE_H

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

namespace hpf::loops {

/// The ops of a loop nest that compute certain values or perform certain
/// stores. Of an `scf.for` or `scf.if` it takes only the results that it needs.
class Slice {
public:
  /// The slice ends at the values for which `isGiven` holds, and leaves out the
  /// loops and conditions around `site`.
  explicit Slice(mlir::scf::ForOp root, mlir::Block *site = nullptr,
                 std::function<bool(mlir::Value)> isGiven = nullptr)
      : root(root), site(site), isGiven(std::move(isGiven)) {}

  void add(mlir::Value value);
  void add(mlir::Operation *op);
  void add(const Slice &other);

  bool contains(mlir::Value value) const { return values.contains(value); }
  bool contains(mlir::Operation *op) const { return ops.contains(op); }
  /// Whether it needs a value that `loop` hands from one iteration to the next.
  bool isCarriedBy(mlir::scf::ForOp loop) const;
  /// Whether it reads or writes an element of a distributed array.
  bool isDistributed() const;

  /// Clones what the slice has of `op`.
  mlir::Operation *clone(mlir::OpBuilder &builder, mlir::Operation *op,
                         mlir::IRMapping &mapping) const;
  mlir::scf::ForOp clone(mlir::OpBuilder &builder,
                         mlir::IRMapping &mapping) const;

private:
  bool surroundsSite(mlir::Operation *op) const;
  void cloneBody(mlir::OpBuilder &builder, mlir::Block &from, mlir::Block &to,
                 mlir::IRMapping &mapping) const;
  /// Picks from `all`, which has an entry for each result of `op`.
  llvm::SmallVector<mlir::Value> pick(mlir::Operation *op,
                                      mlir::ValueRange all) const;

  mlir::scf::ForOp root;
  mlir::Block *site;
  std::function<bool(mlir::Value)> isGiven;
  llvm::DenseSet<mlir::Value> values;
  llvm::DenseSet<mlir::Operation *> ops;
};

/// Whether computing `value` in the nest, or deciding to, needs `other`.
bool dependsOn(mlir::Value value, mlir::Value other, mlir::scf::ForOp root);

/// Whether the two are equal, provided that memory does not change.
bool areEquivalent(mlir::OpFoldResult lhs, mlir::OpFoldResult rhs);

} // namespace hpf::loops

#endif // HPF_DIALECT_HPF_TRANSFORMS_LOOPS_SLICE_H
