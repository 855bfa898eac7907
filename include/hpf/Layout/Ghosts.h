//===- Ghosts.h - Ghost cells around a dimension's blocks -------*- C++ -*-===//
//
// A *position* counts elements from the start of a block. The positions before
// 0 and from the block's length on are its ghost cells: copies of the elements
// next to it. A processor numbers its ghost cells block by block, in order of
// their positions.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LAYOUT_GHOSTS_H
#define HPF_LAYOUT_GHOSTS_H

#include "hpf/Layout/Section.h"

#include <algorithm>
#include <vector>

namespace hpf::layout {

/// A distance towards lower indices and one towards higher ones.
struct Reach {
  int64_t below = 0;
  int64_t above = 0;

  static Reach to(int64_t offset) { return {-offset, offset}; }

  int64_t width() const { return below + above; }
  int64_t longest() const { return std::max(below, above); }

  void include(Reach other) {
    below = std::max(below, other.below);
    above = std::max(above, other.above);
  }

  Reach operator+(Reach other) const {
    return {below + other.below, above + other.above};
  }
  bool operator==(const Reach &) const = default;
};

/// Blocks of one processor that are equally long and one course apart.
struct BlockRun {
  /// The index of the first element, and its address.
  int64_t first = 0;
  int64_t address = 0;
  int64_t length = 0;
  int64_t count = 0;
  /// How many of the processor's blocks come before.
  int64_t ordinal = 0;

  /// The `number` blocks from block `start` on, or as many as there are.
  BlockRun slice(const Dimension &dimension, int64_t start,
                 int64_t number) const {
    return {first + start * dimension.courseSize(), address + start * length,
            length, std::min(number, count - start), ordinal + start};
  }

  /// The number of the first block's ghost cell at `position`.
  int64_t ghostAt(int64_t position, Reach reach) const {
    return ordinal * reach.width() + reach.below +
           (position < 0 ? position : position - length);
  }
};

/// At most three runs, since only the first and the last block can be short.
/// The `alignStride` is 1, here and below.
std::vector<BlockRun> listBlocks(const Dimension &dimension, int64_t processor);

/// Ghost cells, evenly spaced, and the elements of one owner that they copy.
struct GhostRun {
  int64_t owner = 0;
  int64_t count = 0;
  int64_t ghost = 0;
  int64_t ghostStep = 1;
  int64_t address = 0;
  int64_t addressStep = 1;
};

/// The ghost cells of `processor` that copy one of the elements `held`. If
/// `wraps`, indices count modulo the extent.
std::vector<GhostRun> listGhosts(const Dimension &dimension, int64_t processor,
                                 Reach reach, bool wraps, Range held);

} // namespace hpf::layout

#endif // HPF_LAYOUT_GHOSTS_H
