//===- Section.cpp - A regular section of one dimension -------------------===//

#include "hpf/Layout/Section.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

using namespace hpf::layout;

/// Whether addresses equal indices, so that blocks do not show.
static bool isSeamless(const Dimension &dimension) {
  return dimension.processors == 1 && dimension.pitch == dimension.blockSize;
}

/// Where the iterations from `iteration` on fall in a course that starts with
/// the block of `processor`.
static Residues offsetsFrom(const Section &section, int64_t processor,
                            int64_t iteration) {
  const Dimension &dimension = section.dimension;
  return {dimension.cell(section.index(iteration)) -
              processor * dimension.blockSize,
          section.cellStride(), dimension.courseSize()};
}

int64_t Section::period() const {
  if (isSeamless(dimension))
    return 1;
  return dimension.courseSize() /
         std::gcd(cellStride(), dimension.courseSize());
}

int64_t Section::runEnd(int64_t iteration) const {
  if (isSeamless(dimension))
    return count;
  int64_t offset =
      floorMod(dimension.cell(index(iteration)), dimension.blockSize);
  int64_t room = cellStride() > 0 ? dimension.blockSize - 1 - offset : offset;
  return std::min(count, iteration + room / std::abs(cellStride()) + 1);
}

int64_t Section::longestRun() const {
  if (isSeamless(dimension))
    return count;
  return std::min(count, ceilDiv(dimension.blockSize, std::abs(cellStride())));
}

int64_t Section::nextOwned(int64_t processor, int64_t iteration) const {
  if (iteration >= count)
    return count;
  int64_t wait =
      offsetsFrom(*this, processor, iteration).firstBelow(dimension.blockSize);
  return iteration + std::min(wait, count - iteration);
}

int64_t Section::countOwned(int64_t processor, Range range) const {
  if (range.empty())
    return 0;
  return offsetsFrom(*this, processor, range.begin)
      .countBelow(dimension.blockSize, range.size());
}

int64_t Section::mostOwned(int64_t length) const {
  length = std::min(length, count);
  if (length <= 1 || dimension.processors == 1)
    return std::max<int64_t>(length, 0);
  int64_t courses =
      ceilDiv((length - 1) * std::abs(cellStride()) + dimension.blockSize,
              dimension.courseSize());
  int64_t perPeriod =
      ceilDiv(dimension.blockSize, dimension.courseSize() / period());
  return std::min({length, saturatingMul(courses, longestRun()),
                   saturatingMul(ceilDiv(length, period()), perPeriod)});
}

bool Section::intersects(const Section &other) const {
  if (count == 0 || other.count == 0)
    return false;
  auto lowest = [](const Section &section) {
    return std::min(section.first, section.index(section.count - 1));
  };
  auto highest = [](const Section &section) {
    return std::max(section.first, section.index(section.count - 1));
  };
  int64_t step = std::abs(stride);
  int64_t skipped = ceilDiv(lowest(other) - lowest(*this), step);
  int64_t start = lowest(*this) + std::max<int64_t>(skipped, 0) * step;
  int64_t end = std::min(highest(*this), highest(other));
  int64_t steps =
      Residues{start - other.first, step, std::abs(other.stride)}.firstBelow(1);
  return steps <= floorDiv(end - start, step);
}
