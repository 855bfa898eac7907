//===- Combiner.h - The arithmetic of a reduction ---------------*- C++ -*-===//

#ifndef HPF_CONVERSION_BLOCKCYCLIC_COMPUTE_COMBINER_H
#define HPF_CONVERSION_BLOCKCYCLIC_COMPUTE_COMBINER_H

#include "../Emitter.h"
#include "hpf/Dialect/HPF/IR/ComputeOps.h"

namespace hpf::blockcyclic {

/// The distance between two adjacent elements of `type`.
int64_t getElementBytes(mlir::Type type);

/// A partial result: a value and, if it is to be located, the number of its
/// iteration or -1. They are scalars, or vectors of one length.
using Partial = llvm::SmallVector<mlir::Value, 2>;

class Combiner {
public:
  Combiner(Emitter &emitter, ReduceOp op)
      : emitter(emitter), reduction(op.getReduction()),
        type(op.getValue().getType()) {}

  /// The size of a partial result in memory.
  int64_t getBytes() const;
  Partial load(Index address);
  void store(const Partial &partial, Index address);

  /// The partial result of no values; with `lanes`, in each lane.
  Partial getIdentity(int64_t lanes = 0);

  Partial combine(const Partial &known, const Partial &next);

  /// Yields the identity where `mask` is false.
  Partial applyMask(const Partial &partial, mlir::Value mask);

  Partial combineLanes(Partial partial);

  /// Turns the last partial result into what the op promises.
  Partial finish(Partial partial);

private:
  mlir::Value getIdentityValue();
  mlir::Value isNaN(mlir::Value value);
  /// Whether a minimum or maximum prefers `left`, and is not indifferent.
  mlir::Value beats(mlir::Value left, mlir::Value right);
  mlir::Value combineValues(mlir::Value known, mlir::Value next);
  Partial select(mlir::Value condition, const Partial &ifTrue,
                 const Partial &ifFalse);

  Emitter &emitter;
  Reduction reduction;
  mlir::Type type;
};

} // namespace hpf::blockcyclic

#endif // HPF_CONVERSION_BLOCKCYCLIC_COMPUTE_COMBINER_H
