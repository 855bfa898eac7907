//===- Groups.h - One copy of a region, on a few iterations -----*- C++ -*-===//

#ifndef HPF_CONVERSION_BLOCKCYCLIC_COMPUTE_GROUPS_H
#define HPF_CONVERSION_BLOCKCYCLIC_COMPUTE_GROUPS_H

#include "Combiner.h"
#include "Kernel.h"
#include "mlir/IR/IRMapping.h"

namespace hpf::blockcyclic {

/// A line of a box, or the part of it that the mask's bounds leave.
struct Line {
  Emitter::Indices starts;
  Index count;
};

/// How the lanes of a vector stand for iterations whose elements have gaps.
struct Spacing {
  /// The iterations of a vector.
  Index count;
  /// For each lane, its iteration among them, and whether it has one, which is
  /// null if all do.
  mlir::Value iterations;
  mlir::Value active;
};

/// The iterations of a line that one copy of the region works on.
struct Group {
  const Line &line;
  Index position;
  /// 0 for a single iteration.
  int64_t lanes = 0;
  /// Null if all lanes hold an iteration.
  mlir::Value active = nullptr;
  /// Null if elements are adjacent and ascend.
  const Spacing *spacing = nullptr;
  /// Null, or the elements of some inputs, which then are not loaded.
  const mlir::IRMapping *inputs = nullptr;
};

/// An argument of the region that is used.
struct Source {
  mlir::BlockArgument argument;
  size_t stream;
  bool isIteration;
  /// Whether it changes along dimension 0.
  bool varies;
};

class GroupEmitter {
public:
  /// `captures` maps what the region uses from outside.
  GroupEmitter(Emitter &emitter, ElementwiseOpInterface op,
               mlir::IRMapping captures, Index boxAddress);

  /// A conjunction, in which null stands for true.
  mlir::Value both(mlir::Value left, mlir::Value right);

  /// The vector at `position`, without its lanes from `end` on.
  Group someLanes(const Line &line, Index position, Index end, int64_t lanes);
  /// Gives an iteration to every `distance`-th lane.
  Spacing spaceLanes(Index distance, int64_t lanes);

  Index locate(size_t stream, const Group &group);
  mlir::Value load(size_t stream, mlir::Type type, const Group &group);
  /// Writes to the output where `mask`, which may be null, holds.
  void store(mlir::Value value, mlir::Value mask, const Group &group,
             bool bypassesCache);

  /// Returns the group's values, and the mask of those that count or null.
  std::pair<Partial, mlir::Value> evaluate(const Group &group);
  /// Evaluates one of `findBounds`.
  mlir::Value evaluateBound(mlir::Value bound, const Group &group);

  /// The stream of the target or of the partial results.
  const size_t output;
  const BoxValues box;
  llvm::SmallVector<Source> sources;

private:
  mlir::Value count(size_t stream, const Group &group);
  /// The memory that holds the group's elements, and the index of the first.
  std::pair<mlir::Value, mlir::Value> view(size_t stream, mlir::Type type,
                                           const Group &group);
  mlir::Value loadSpaced(size_t stream, mlir::VectorType type,
                         const Group &group);

  Emitter &emitter;
  ElementwiseOpInterface op;
  mlir::IRMapping captures;
};

} // namespace hpf::blockcyclic

#endif // HPF_CONVERSION_BLOCKCYCLIC_COMPUTE_GROUPS_H
