//===- Grid.cpp - Which ranks hold an array -------------------------------===//

#include "hpf/Layout/Grid.h"

#include <algorithm>
#include <ranges>

using namespace hpf::layout;

static Range findReplicas(const TemplateAxis &axis) {
  if (axis.dimension >= 0)
    return {};
  int64_t blockSize = axis.effectiveBlockSize();
  if (axis.dimension == TemplateAxis::kReplicated)
    return {0, std::min(axis.processors, ceilDiv(axis.extent, blockSize))};
  int64_t owner = axis.alignOffset / blockSize % axis.processors;
  return {owner, owner + 1};
}

Grid::Grid(std::span<const TemplateAxis> templateAxes, Range holders) {
  bool isDistributed = false;
  for (const TemplateAxis &axis : templateAxes) {
    axes.push_back({axis.processors, ranks, findReplicas(axis)});
    ranks *= axis.processors;
    isDistributed |= axis.format != Format::Undistributed;
  }
  if (!isDistributed) {
    axes.push_back({holders.end, 1, holders});
    ranks = holders.end;
  }
}

void Grid::assignRanks(std::span<const int64_t> chosen, int64_t numRanks) {
  rankOfPlace.assign(chosen.begin(), chosen.end());
  placeOfRank.assign(numRanks, ranks);
  for (int64_t place = 0; place < ranks; ++place)
    placeOfRank[chosen[place]] = place;
}

int64_t Grid::replicaOf(int64_t rank) const {
  int64_t part = 0;
  for (const Axis &axis : axes)
    if (!axis.replicas.empty())
      part += axis.coordinateOf(rank) * axis.stride;
  return part;
}

int64_t Grid::replicaFor(int64_t rank) const {
  int64_t part = 0;
  for (const Axis &axis : axes) {
    if (axis.replicas.empty())
      continue;
    int64_t copy = floorMod(axis.coordinateOf(rank) - axis.replicas.begin,
                            axis.replicas.size());
    part += (axis.replicas.begin + copy) * axis.stride;
  }
  return part;
}

bool Grid::hasSameHolders(const Grid &other) const {
  auto shared =
      std::views::filter([](const Axis &axis) { return axis.processors > 1; });
  return std::ranges::equal(axes | shared, other.axes | shared);
}

std::vector<int64_t> Grid::listReplicas() const {
  std::vector<int64_t> parts(countReplicas());
  for (int64_t index = 0; index < std::ssize(parts); ++index) {
    int64_t rest = index;
    for (const Axis &axis : axes) {
      if (axis.replicas.empty())
        continue;
      parts[index] +=
          (axis.replicas.begin + rest % axis.replicas.size()) * axis.stride;
      rest /= axis.replicas.size();
    }
  }
  return parts;
}

int64_t Grid::countReplicas() const {
  int64_t count = 1;
  for (const Axis &axis : axes)
    count *= std::max<int64_t>(axis.replicas.size(), 1);
  return count;
}
