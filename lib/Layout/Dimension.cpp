//===- Dimension.cpp - Owners and addresses in one dimension --------------===//

#include "hpf/Layout/Dimension.h"

#include <algorithm>

using namespace hpf::layout;

/// The ghost cells that lie before the course of element `index`.
static int64_t ghostsBefore(const Dimension &dimension, int64_t index) {
  if (dimension.pitch == dimension.blockSize)
    return 0;
  int64_t courses = floorDiv(dimension.cell(index), dimension.courseSize()) -
                    floorDiv(dimension.cell(0), dimension.courseSize());
  return courses * (dimension.pitch - dimension.blockSize);
}

int64_t Dimension::heldBefore(int64_t processor, int64_t index) const {
  if (processors == 1)
    return index;
  int64_t origin = cell(0) - processor * blockSize;
  if (alignStride != 1)
    return Residues{origin, alignStride, courseSize()}.countBelow(blockSize,
                                                                  index);
  auto cellsBefore = [&](int64_t end) {
    return floorDiv(end, courseSize()) * blockSize +
           std::min(floorMod(end, courseSize()), blockSize);
  };
  return cellsBefore(origin + index) - cellsBefore(origin);
}

int64_t Dimension::address(int64_t index) const {
  int64_t origin = cell(0);
  if (alignStride != 1 || origin < 0 || origin >= courseSize())
    return heldBefore(owner(index), index) + ghostsBefore(*this, index);
  // Plans spend most of their time here, and that in divisions.
  int64_t block = (origin + index) / blockSize;
  int64_t offset = (origin + index) % blockSize;
  int64_t missing = std::clamp<int64_t>(origin - block % processors * blockSize,
                                        0, blockSize);
  return block / processors * pitch + offset - missing;
}

int64_t Dimension::localExtent(int64_t processor) const {
  int64_t held = heldBefore(processor, extent);
  return held == 0 ? 0 : held + ghostsBefore(*this, extent - 1);
}
