//===- Tiling.h - Cutting a statement into tiles ----------------*- C++ -*-===//
//
// All ranks cut a statement into the same tiles and take them in the same
// order, each leaving out those of which it owns nothing. The first unfinished
// tile can therefore always finish, however few tiles a rank keeps in flight.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LIB_RUNTIME_TILING_H
#define HPF_LIB_RUNTIME_TILING_H

#include "Side.h"
#include "hpf/Layout/Planning.h"

namespace hpf::runtime {

class Tiling {
public:
  using Limits = layout::TileLimits;

  /// A tile's number in each dimension.
  using Position = PerDimension<int64_t>;

  /// The sides must outlive it. It visits the tiles that hold an element of
  /// this rank's target or, if `visitsSource`, of its source.
  Tiling(const Side &target, const Side &source, Limits limits,
         bool visitsSource);

  /// From now on visits only the iterations in `window`.
  void restrictTo(const Window &window);

  /// These return false if there is no such tile.
  bool findFirst(Position &position) const {
    position = first;
    return !isEmpty;
  }
  bool findNext(Position &position) const;

  layout::Range rangeOf(const Position &position, size_t axis) const {
    if (!listed.empty())
      return listed[axis][position[axis]];
    int64_t begin = position[axis] * cuts[axis].length;
    return {begin, std::min(begin + cuts[axis].length,
                            target.axes[axis].section.count)};
  }

  bool hasOneTile() const { return isWhole; }

private:
  static constexpr int64_t kNoTile = -1;

  /// The first iteration from `iteration` on that makes this rank visit a tile.
  int64_t nextVisited(size_t axis, int64_t iteration) const;

  /// The first tile to visit from `tile` on.
  int64_t seek(size_t axis, int64_t tile) const;

  const Side &target;
  const Side &source;
  bool visitsSource;
  bool isEmpty = false;
  bool isWhole = true;
  PerDimension<layout::TileCut> cuts;
  Position first = {};
  /// Under a restriction, the tiles to visit in each dimension.
  Window listed;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_TILING_H
