//===- Expression.h - The region of a statement -----------------*- C++ -*-===//

#ifndef HPF_DIALECT_HPF_TRANSFORMS_LOOPS_EXPRESSION_H
#define HPF_DIALECT_HPF_TRANSFORMS_LOOPS_EXPRESSION_H

#include "Accumulation.h"
#include "Domain.h"
#include "Slice.h"

namespace hpf::loops {

/// A value of a nest as a function of the iteration and of input elements.
class Expression {
public:
  /// `value` counts in the iterations that run `site`. The statement is handed
  /// what the ops read for which `isInput` holds. With
  /// `accumulation`, its identity stands for its accumulator.
  Expression(const Domain &domain, mlir::Value value, mlir::Block *site,
             llvm::function_ref<bool(mlir::Operation *)> isInput,
             std::optional<Accumulation> accumulation = std::nullopt);

  /// The reads whose elements the statement must be handed.
  llvm::ArrayRef<mlir::Operation *> getReads() const { return reads; }

  /// Whether it needs a scalar of an earlier iteration.
  bool isRecurrent() const;

  /// Emits the value and its mask, which may be null. `iterations` has an entry
  /// for each axis, and `elements` for each read.
  std::pair<mlir::Value, mlir::Value> emit(mlir::OpBuilder &builder,
                                           mlir::ValueRange iterations,
                                           mlir::ValueRange elements) const;

private:
  std::pair<mlir::Value, mlir::Value>
  emitBlocks(mlir::OpBuilder &builder, llvm::ArrayRef<mlir::Block *> blocks,
             mlir::IRMapping &mapping) const;
  mlir::Value emitMask(mlir::OpBuilder &builder, mlir::Block *block,
                       const mlir::IRMapping &mapping) const;
  const Axis &getAxis(mlir::Block *body) const;

  const Domain &domain;
  mlir::Value value;
  std::optional<Accumulation> accumulation;
  llvm::SmallVector<mlir::Block *> path;
  llvm::SmallVector<mlir::Operation *> reads;
  Slice slice;
};

} // namespace hpf::loops

#endif // HPF_DIALECT_HPF_TRANSFORMS_LOOPS_EXPRESSION_H
