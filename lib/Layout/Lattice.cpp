//===- Lattice.cpp - Where a section meets a processor's blocks -----------===//

#include "hpf/Layout/Lattice.h"

#include <cstdlib>
#include <numeric>

using namespace hpf;
using namespace hpf::layout;

Lattice::Lattice(const Section &section)
    : isMirrored(section.cellStride() < 0), pitch(section.dimension.pitch),
      blockSize(section.dimension.blockSize),
      courseSize(section.dimension.courseSize()),
      origin(floorMod(section.dimension.cell(section.first), courseSize)),
      step(std::abs(section.cellStride())), spacing(std::gcd(step, courseSize)),
      period(courseSize / spacing),
      inverse(inverseMod(step / spacing, period)) {
  if (isMirrored)
    origin = courseSize - 1 - origin;
}

int64_t Lattice::blockStart(int64_t processor) const {
  return isMirrored ? courseSize - (processor + 1) * blockSize
                    : processor * blockSize;
}

Lattice::Offsets Lattice::offsetsOf(int64_t processor) const {
  int64_t distance = blockStart(processor) - origin;
  int64_t first = floorMod(-distance, spacing);
  return {first, ceilDiv(blockSize - first, spacing),
          mulMod((distance + first) / spacing, inverse, period)};
}

int64_t Lattice::addressGap(int64_t iterations, int64_t offset) const {
  Wide gap = (Wide{step} * iterations - offset) / courseSize * pitch + offset;
  return static_cast<int64_t>(isMirrored ? -gap : gap);
}

bool layout::hasSingleRuns(const Section &section) {
  if (section.count == 0 || section.runEnd(0) == section.count)
    return true;
  const Dimension &dimension = section.dimension;
  auto blockOf = [&](int64_t iteration) {
    return floorDiv(dimension.cell(section.index(iteration)),
                    dimension.blockSize);
  };
  return std::abs(blockOf(section.count - 1) - blockOf(0)) <
         dimension.processors;
}
