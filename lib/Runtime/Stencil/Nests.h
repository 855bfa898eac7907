//===- Nests.h - A stage's work on some blocks, as loop nests ---*- C++ -*-===//
//
// A stage is cut wherever one of its references passes between the array and a
// part of its halo, so that in each nest all addresses advance evenly.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LIB_RUNTIME_STENCIL_NESTS_H
#define HPF_LIB_RUNTIME_STENCIL_NESTS_H

#include "Cycle.h"
#include "hpf/Runtime/Compute.h"

namespace hpf::runtime {

struct StageNest {
  struct Loop {
    int64_t count = 0;
    /// What an iteration adds to each stream.
    std::vector<int64_t> steps;
  };

  /// Its points along one dimension of a block.
  struct Edge {
    int64_t position = 0;
    int64_t stride = 1;
    int64_t count = 0;
    /// The loop that runs along it, or -1 for a single point.
    int64_t loop = -1;
  };

  /// Restricts the nest to the positions in `window`. Returns whether any are
  /// left, and if so sets `box` to the first of its boxes.
  bool clip(std::span<const layout::Range> window);

  /// Moves `box` on through the loops beyond the first two, or returns false.
  bool advance();

  Box box;
  bool touchesHalo = false;
  PerDimension<Edge> edges;
  /// Innermost first; there are at least two.
  std::vector<Loop> loops;
  std::vector<int64_t> starts;
  std::vector<layout::Stream> streams;

private:
  /// The points that `clip` last left, and whether `box` starts with them.
  PerDimension<layout::Range> kept;
  bool isPlaced = false;
  std::array<int64_t, 2 * layout::kMaxRank> counts = {};
  std::array<int64_t, 2 * layout::kMaxRank> indices = {};
};

/// The blocks that are worked on, and where the fields lie.
struct Workplace {
  std::span<Array *const> fields;
  /// For each field, the address in the frames of its first element here.
  std::span<const layout::Offsets> firstAddresses;
  PerDimension<layout::BlockRun> blocks;
};

/// The nests of one stage, out to `overhang` beyond the blocks. Those that
/// touch no halo come first. Several blocks at once have no overhang.
std::vector<StageNest> cutIntoNests(const Cycle &cycle, int64_t stage,
                                    const layout::Reaches &overhang,
                                    const Workplace &place);

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_STENCIL_NESTS_H
