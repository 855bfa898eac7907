//===- Tiling.cpp - Cutting a statement into tiles ------------------------===//

#include "Tiling.h"

#include "hpf/Layout/Pattern.h"

using namespace hpf::layout;
using namespace hpf::runtime;

/// The greatest length up to `count` that fits. 1 counts as fitting.
template <typename Fits>
static int64_t findLongest(int64_t count, Fits fits) {
  if (fits(count))
    return count;
  int64_t fitting = 1;
  while (count - fitting > 1) {
    int64_t middle = fitting + (count - fitting) / 2;
    (fits(middle) ? fitting : count) = middle;
  }
  return fitting;
}

/// Shortens `length` to whole periods, so that tiles share their patterns, and
/// to whole cache lines.
static int64_t roundToPeriods(int64_t length, const Section &target,
                              const Section &source) {
  constexpr int64_t kElementsPerLine = 64;
  auto [shorter, longer] = std::minmax({target.period(), source.period()});
  int64_t unit = 1;
  for (int64_t period : {shorter, longer})
    if (int64_t both = saturatingLcm(unit, period); both <= length)
      unit = both;
  if (unit <= length / (4 * kElementsPerLine))
    unit *= kElementsPerLine;
  return length - length % unit;
}

static int64_t longestSharedRun(const Section &section) {
  return section.dimension.processors == 1 ? 1 : section.longestRun();
}

Tiling::Tiling(const Side &target, const Side &source, Limits limits,
               bool visitsSource)
    : target(target), source(source), visitsSource(visitsSource) {
  int64_t targetRoom = limits.elements;
  int64_t sourceRoom = limits.elements;
  for (size_t axis = 0; axis < target.axes.size(); ++axis) {
    const Section &left = target.axes[axis].section;
    const Section &right = source.axes[axis].section;
    Cut &cut = cuts[axis];
    cut.length = findLongest(left.count, [&](int64_t length) {
      if (length <= std::min({targetRoom, sourceRoom, limits.pieces}))
        return true;
      return left.mostOwned(length) <= targetRoom &&
             right.mostOwned(length) <= sourceRoom &&
             Pattern::estimate(left, right, length).pieces <= limits.pieces &&
             Pattern::estimate(right, left, length).pieces <= limits.pieces;
    });
    if (cut.length < left.count) {
      isWhole = false;
      cut.length = roundToPeriods(cut.length, left, right);
      if (limits.elements != kNever)
        cut.rounds =
            ceilDiv(std::max(longestSharedRun(left), longestSharedRun(right)),
                    cut.length);
    }
    targetRoom = std::max<int64_t>(targetRoom / left.mostOwned(cut.length), 1);
    sourceRoom = std::max<int64_t>(sourceRoom / right.mostOwned(cut.length), 1);

    first[axis] = seek(axis, 0);
    isEmpty |= first[axis] == kNoTile;
  }
}

int64_t Tiling::seek(size_t axis, int64_t tile) const {
  auto [length, rounds] = cuts[axis];
  int64_t count = target.axes[axis].section.count;
  auto nextOwned = [&](const Side &side, bool isVisited) {
    const Side::Axis &own = side.axes[axis];
    return isVisited && side.takesPart
               ? own.section.nextOwned(own.coordinate, tile * length)
               : count;
  };
  while (true) {
    int64_t owned =
        std::min(nextOwned(target, true), nextOwned(source, visitsSource));
    if (owned < count) {
      int64_t distance = owned / length - tile;
      if (distance == 0)
        return tile;
      tile += ceilDiv(distance, rounds) * rounds;
      continue;
    }
    tile = tile % rounds + 1;
    if (tile == rounds)
      return kNoTile;
  }
}

bool Tiling::findNext(Position &position) const {
  if (isWhole)
    return false;
  for (size_t axis = 0; axis < target.axes.size(); ++axis) {
    position[axis] = seek(axis, position[axis] + cuts[axis].rounds);
    if (position[axis] != kNoTile)
      return true;
    position[axis] = first[axis];
  }
  return false;
}
