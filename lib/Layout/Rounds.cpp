//===- Rounds.cpp - Working through a dimension in bounded steps ----------===//

#include "hpf/Layout/Rounds.h"

#include <algorithm>
#include <cstdlib>

using namespace hpf;
using namespace hpf::layout;

/// The cell of iteration 0 in its block, counted in the section's direction.
static int64_t offsetInBlock(const Section &section) {
  int64_t blockSize = section.dimension.blockSize;
  int64_t offset = floorMod(section.dimension.cell(section.first), blockSize);
  return section.cellStride() > 0 ? offset : blockSize - 1 - offset;
}

Rounds::Rounds(const Section &section, int64_t room, int64_t unit)
    : section(section), most(section.mostOwned(section.count)),
      length(section.count) {
  if (most <= room)
    return;
  auto roundDown = [&](int64_t value) {
    return value < unit ? value : value - value % unit;
  };

  if (section.dimension.processors > 1 && section.longestRun() > room) {
    most = length = roundDown(room);
    chunks = ceilDiv(section.longestRun(), length);
    int64_t lastCell = offsetInBlock(section) +
                       (section.count - 1) * std::abs(section.cellStride());
    count = (lastCell / section.dimension.courseSize() + 1) * chunks;
    return;
  }

  length = roundDown(findLongest(section.count, [&](int64_t tried) {
    return section.mostOwned(tried) <= room;
  }));
  most = section.mostOwned(length);
  count = ceilDiv(section.count, length);
}

std::vector<Range> Rounds::getRanges(int64_t round) const {
  if (chunks == 1)
    return {{round * length, std::min((round + 1) * length, section.count)}};

  auto startOf = [&](int64_t block) {
    int64_t cells =
        block * section.dimension.blockSize - offsetInBlock(section);
    return std::clamp<int64_t>(ceilDiv(cells, std::abs(section.cellStride())),
                               0, section.count);
  };
  std::vector<Range> ranges;
  int64_t processors = section.dimension.processors;
  for (int64_t index = 0; index < processors; ++index) {
    int64_t block = round / chunks * processors + index;
    int64_t begin = startOf(block) + round % chunks * length;
    Range range = {begin, std::min(begin + length, startOf(block + 1))};
    if (!range.empty())
      ranges.push_back(range);
  }
  return ranges;
}
