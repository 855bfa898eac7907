//===- SectionSamples.h - Sections to test the strategies on ----*- C++ -*-===//

#ifndef HPF_UNITTESTS_LAYOUT_SECTIONSAMPLES_H
#define HPF_UNITTESTS_LAYOUT_SECTIONSAMPLES_H

#include "hpf/Layout/Section.h"

#include <cstdlib>
#include <ostream>
#include <random>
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

inline int64_t drawBelow(std::mt19937_64 &random, int64_t bound) {
  return static_cast<int64_t>(random() % bound);
}

/// Mostly plain and dense, with blocks from one element to all.
inline Section drawSection(std::mt19937_64 &random, int64_t count) {
  auto pick = [&](std::initializer_list<int64_t> values) {
    return values.begin()[random() % values.size()];
  };
  int64_t blockSize = 1 + drawBelow(random, pick({1, 4, 9, 70, 700, count}));
  int64_t processors = pick({1, 2, 2, 2, 3, 4, 7, 16});
  Dimension dimension = {0,
                         blockSize,
                         processors,
                         drawBelow(random, processors),
                         pick({1, 1, 1, 1, 1, -1, 2, -3}),
                         drawBelow(random, 5)};
  if (dimension.alignStride == 1)
    dimension.pitch += pick({0, 0, 0, 0, 2});
  return makeSection(dimension, drawBelow(random, 9),
                     pick({1, 1, 1, 1, -1, -1, 2, 3, -2, 5, -9, 17}), count);
}

} // namespace hpf::layout

#endif // HPF_UNITTESTS_LAYOUT_SECTIONSAMPLES_H
