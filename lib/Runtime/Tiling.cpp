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
