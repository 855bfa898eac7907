//===- Planning.h - How a plan chooses tiles and programs -------*- C++ -*-===//
//
// The runtime acts on these choices, and `hpfc --explain` reports them.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LAYOUT_PLANNING_H
#define HPF_LAYOUT_PLANNING_H

#include "hpf/Layout/Pattern.h"

namespace hpf::layout {

/// Bounds the tables of a tile to about a megabyte.
inline constexpr int64_t kMaxTilePieces = int64_t{1} << 14;

/// The most bytes that a rank owns of one side of a tile that travels in
/// messages, where the larger grid has `partners` ranks.
int64_t chooseTileBytes(int64_t partners);

struct TileLimits {
  /// For what any rank owns of either side of a tile.
  int64_t elements = kNever;
  /// For a tile's `Pattern` in any dimension.
  int64_t pieces = kNever;
  /// For what any rank owns of the target's innermost dimension.
  int64_t lineElements = kNever;
};

/// How one dimension is cut into tiles.
struct TileCut {
  int64_t length = 1;
  /// Where blocks are longer than tiles, neighbouring tiles have one owner.
  /// So that all owners work at once, a round takes every `rounds`-th tile.
  int64_t rounds = 1;
};

/// Cuts the dimensions of a statement one by one, from the innermost.
class TileCutter {
public:
  explicit TileCutter(TileLimits limits)
      : limits(limits), targetRoom(limits.elements),
        sourceRoom(limits.elements) {}

  TileCut cutNext(const Section &target, const Section &source);

private:
  TileLimits limits;
  int64_t targetRoom;
  int64_t sourceRoom;
};

/// How many elements must go through `pattern` to pay for building windows.
int64_t elementsToPayForWindows(const Pattern &pattern);

/// The size of this machine's last cache.
int64_t lastCacheBytes();

/// One rank's share of the last cache of a machine that runs `ranks` ranks.
int64_t shareCache(int64_t cacheBytes, int64_t ranks);

} // namespace hpf::layout

#endif // HPF_LAYOUT_PLANNING_H
