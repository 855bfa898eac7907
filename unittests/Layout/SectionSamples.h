//===- SectionSamples.h - Sections to test the strategies on ----*- C++ -*-===//

#ifndef HPF_UNITTESTS_LAYOUT_SECTIONSAMPLES_H
#define HPF_UNITTESTS_LAYOUT_SECTIONSAMPLES_H

#include "hpf/Layout/Section.h"

#include <cstdlib>
#include <ostream>
#include <vector>

namespace hpf::layout {

inline std::ostream &operator<<(std::ostream &stream, const Section &section) {
  const Dimension &dimension = section.dimension;
  return stream << section.count << " from " << section.first << " by "
                << section.stride << " at " << dimension.alignStride
                << " * i + " << dimension.alignOffset << " in cyclic("
                << dimension.blockSize << "), pitch " << dimension.pitch
                << ", on " << dimension.processors << " from "
                << dimension.firstProcessor;
}

/// `count` elements, `stride` apart, of which the lowest is `lowest`, in an
/// array that ends with the highest. The dimension's `alignOffset` is taken as
/// its lowest cell.
inline Section makeSection(Dimension dimension, int64_t lowest, int64_t stride,
                           int64_t count) {
  dimension.extent = lowest + std::abs(stride) * (count - 1) + 1;
  if (dimension.alignStride < 0)
    dimension.alignOffset -= dimension.alignStride * (dimension.extent - 1);
  return {dimension, stride > 0 ? lowest : dimension.extent - 1, stride, count};
}

/// Plain, shifted, ghosted and aligned layouts of every small shape.
inline std::vector<Dimension> smallDimensions(int64_t mostProcessors,
                                              int64_t largestBlock) {
  std::vector<Dimension> dimensions;
  for (int64_t p = 1; p <= mostProcessors; ++p) {
    for (int64_t k = 1; k <= largestBlock; ++k) {
      dimensions.push_back({0, k, p});
      dimensions.push_back({0, k, p, p - 1, 1, 3, k + 2});
      for (int64_t alignStride : {-1, 3, -2})
        dimensions.push_back({0, k, p, 0, alignStride, 1});
    }
  }
  return dimensions;
}

} // namespace hpf::layout

#endif // HPF_UNITTESTS_LAYOUT_SECTIONSAMPLES_H
