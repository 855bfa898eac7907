//===- Windows.h - Inputs that are neighbours along a line ------*- C++ -*-===//
//
// A vector load that is not aligned takes two cache lines. Inputs that are a
// few elements apart therefore load only the foremost, and shuffle the others
// out of that vector and the one before.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_CONVERSION_BLOCKCYCLIC_COMPUTE_WINDOWS_H
#define HPF_CONVERSION_BLOCKCYCLIC_COMPUTE_WINDOWS_H

#include "Groups.h"

namespace hpf::blockcyclic {

class Windows {
public:
  Windows(Emitter &emitter, GroupEmitter &groups, int64_t lanes)
      : emitter(emitter), groups(groups), lanes(lanes) {}

  /// Until then there are none.
  void find(ElementwiseOpInterface op);

  bool empty() const { return windows.empty(); }

  /// Whether the inputs lie in `line` as their subscripts say. One may have
  /// been fetched, or lie in a halo.
  mlir::Value fit(const Line &line);

  /// The state before the whole vector `first`.
  llvm::SmallVector<mlir::Value> open(const Group &first);

  /// Maps the inputs of the next whole vector, and returns the state after it.
  llvm::SmallVector<mlir::Value>
  slide(const Group &group, mlir::ValueRange state, mlir::IRMapping &inputs);

private:
  struct Member {
    Source source;
    /// How many elements it lies behind the foremost.
    int64_t lag;
  };
  /// The foremost comes first, and the hindmost last.
  using Window = llvm::SmallVector<Member>;

  mlir::Value load(const Member &member, const Group &group);
  mlir::Value shift(mlir::Value before, mlir::Value vector, int64_t lag);

  Emitter &emitter;
  GroupEmitter &groups;
  int64_t lanes;
  llvm::SmallVector<Window, 0> windows;
};

} // namespace hpf::blockcyclic

#endif // HPF_CONVERSION_BLOCKCYCLIC_COMPUTE_WINDOWS_H
