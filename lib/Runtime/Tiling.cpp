//===- Tiling.cpp - Cutting a statement into tiles ------------------------===//

#include "Tiling.h"

using namespace hpf::layout;
using namespace hpf::runtime;

Tiling::Tiling(const Side &target, const Side &source, Limits limits,
               bool visitsSource)
    : target(target), source(source), visitsSource(visitsSource) {
  TileCutter cutter(limits);
  for (size_t axis = 0; axis < target.axes.size(); ++axis) {
    const Section &section = target.axes[axis].section;
    cuts[axis] = cutter.cutNext(section, source.axes[axis].section);
    isWhole &= cuts[axis].length == section.count;
    first[axis] = seek(axis, 0);
    isEmpty |= first[axis] == kNoTile;
  }
}

void Tiling::restrictTo(const Window &window) {
  listed.resize(target.axes.size());
  first = {};
  isWhole = isEmpty = false;
  for (size_t axis = 0; axis < listed.size(); ++axis) {
    listed[axis].clear();
    int64_t length = cuts[axis].length;
    int64_t longest = 0;
    const std::vector<Range> &ranges = window[target.axes[axis].position];
    for (Range range : ranges)
      longest = std::max(longest, range.size());
    // The ranges take turns, so that all their owners work at once.
    for (int64_t offset = 0; offset < longest; offset += length)
      for (auto [begin, end] : ranges) {
        Range tile = {begin + offset, std::min(begin + offset + length, end)};
        if (!tile.empty() && nextVisited(axis, tile.begin) < tile.end)
          listed[axis].push_back(tile);
      }
    isEmpty |= listed[axis].empty();
  }
}

int64_t Tiling::nextVisited(size_t axis, int64_t iteration) const {
  auto nextOwned = [&](const Side &side, bool isVisited) {
    const Side::Axis &own = side.axes[axis];
    return isVisited && side.takesPart
               ? own.section.nextOwned(own.coordinate, iteration)
               : own.section.count;
  };
  return std::min(nextOwned(target, true), nextOwned(source, visitsSource));
}

int64_t Tiling::seek(size_t axis, int64_t tile) const {
  auto [length, rounds] = cuts[axis];
  int64_t count = target.axes[axis].section.count;
  while (true) {
    int64_t owned = nextVisited(axis, tile * length);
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
    if (listed.empty())
      position[axis] = seek(axis, position[axis] + cuts[axis].rounds);
    else if (++position[axis] == std::ssize(listed[axis]))
      position[axis] = kNoTile;
    if (position[axis] != kNoTile)
      return true;
    position[axis] = first[axis];
  }
  return false;
}
