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
  return heldBefore(owner(index), index) + ghostsBefore(*this, index);
}

int64_t Dimension::localExtent(int64_t processor) const {
  int64_t held = heldBefore(processor, extent);
  return held == 0 ? 0 : held + ghostsBefore(*this, extent - 1);
}
