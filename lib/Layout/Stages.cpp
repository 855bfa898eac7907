//===- Stages.cpp - Stencil statements that run together ------------------===//

#include "hpf/Layout/Stages.h"

using namespace hpf::layout;

bool StencilStage::meets(const Reference &own, const StencilStage &other,
                         const Reference &theirs) const {
  if (own.array != theirs.array)
    return false;
  for (size_t axis = 0; axis < points.size(); ++axis) {
    if ((own.wrapping | theirs.wrapping) >> axis & 1)
      continue;
    Section ownElements = points[axis];
    Section theirElements = other.points[axis];
    ownElements.first += own.offsets[axis];
    theirElements.first += theirs.offsets[axis];
    if (!ownElements.intersects(theirElements))
      return false;
  }
  return true;
}

PassPlanner::PassPlanner(std::span<const StencilStage> cycle,
                         int64_t arrayCount)
    : cycle(cycle), arrayCount(arrayCount), dependences(cycle.size()) {
  // Each stage depends on its own last run, which covers longer distances.
  for (int64_t later = 0; later < std::ssize(cycle); ++later)
    for (int64_t distance = 1; distance <= std::ssize(cycle); ++distance)
      addDependences(later, distance);
}

void PassPlanner::addDependences(int64_t later, int64_t distance) {
  const StencilStage &second = cycle[later];
  const StencilStage &first =
      cycle[floorMod(later - distance, std::ssize(cycle))];

  // One of the two references is a target, so the other's offsets tell.
  auto add = [&](const StencilStage &writer, const StencilStage &user,
                 bool isFlow) {
    std::optional<Reaches> reach;
    for (const Reference &used : user.references) {
      if (!user.meets(used, writer, writer.references.front()))
        continue;
      if (!reach)
        reach.emplace().fill({-kMaxExtent, -kMaxExtent});
      for (int64_t axis = 0; axis < kMaxRank; ++axis)
        (*reach)[axis].include(
            Reach::to(isFlow ? used.offsets[axis] : -used.offsets[axis]));
    }
    if (reach)
      dependences[later].push_back({distance, isFlow, *reach});
  };
  // A mask may leave the target as it was, so it counts as needed.
  add(first, second, /*isFlow=*/true);
  add(second, first, /*isFlow=*/false);
}

Pass PassPlanner::plan(int64_t start, int64_t length) const {
  size_t rank = cycle.front().points.size();
  Pass pass;
  pass.entries.resize(length);
  pass.reaches.resize(arrayCount);

  for (int64_t position = 0; position < length; ++position) {
    Pass::Entry &entry = pass.entries[position];
    entry.stage = (start + position) % std::ssize(cycle);
    for (const auto &[distance, isFlow, reach] : dependences[entry.stage])
      for (size_t axis = 0; axis < rank && distance <= position; ++axis)
        entry.skew[axis] = std::max(
            entry.skew[axis],
            pass.entries[position - distance].skew[axis] + reach[axis].above);
  }

  for (int64_t position = length - 1; position >= 0; --position) {
    const Pass::Entry &entry = pass.entries[position];
    for (size_t axis = 0; axis < rank; ++axis) {
      Reach overhang = entry.overhang[axis];
      for (const auto &[distance, isFlow, reach] : dependences[entry.stage])
        if (isFlow && distance <= position)
          pass.entries[position - distance].overhang[axis].include(overhang +
                                                                   reach[axis]);
      for (const Reference &reference : cycle[entry.stage].references)
        pass.reaches[reference.array][axis].include(
            overhang + Reach::to(reference.offsets[axis]));
      pass.skew[axis] = std::max(pass.skew[axis], entry.skew[axis]);
      pass.overhang[axis].include(overhang);
    }
  }
  return pass;
}
