//===- Ownership.cpp - Windows on who owns what ---------------------------===//

#include "Ownership.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace hpf;
using namespace hpf::explain;
using namespace hpf::layout;

Window explain::pickWindow(Range range, int64_t limit, int64_t focus) {
  int64_t begin = std::max(std::min(focus, range.end - limit), range.begin);
  Window window;
  llvm::append_range(window,
                     llvm::seq(begin, std::min(begin + limit, range.end) - 1));
  window.push_back(range.end - 1);
  return window;
}

bool explain::selects(const Section &section, int64_t index) {
  return section.intersects({section.dimension, index, 1, 1});
}

/// The selected element in the lowest cell, or if `byCell` is false the one
/// with the lowest index.
static int64_t findLowest(const Section &section, bool byCell) {
  bool ascends = (byCell ? section.cellStride() : section.stride) > 0;
  return section.index(ascends ? 0 : section.count - 1);
}

CourseMap::CourseMap(const Operand &operand) : section(operand.section(0)) {
  const Dimension &dimension = section.dimension;
  int64_t blockSize = dimension.blockSize;
  auto [low, high] =
      std::minmax({dimension.cell(0), dimension.cell(dimension.extent - 1)});
  allCourses = {low / dimension.courseSize(),
                high / dimension.courseSize() + 1};
  allOffsets = {0, std::min(blockSize, high + 1)};

  // Long numbers leave room for fewer cells.
  bool isLarge = dimension.extent > 1000;
  int64_t mostOffsets = allCourses.size() == 1 ? 64 : 16;
  if (isLarge || allOffsets.size() > mostOffsets)
    mostOffsets = allCourses.size() == 1 && !isLarge ? 24 : 5;
  int64_t mostPanels = isLarge ? 4 : 8;
  if (blockSize <= 2)
    mostPanels *= 2;

  int64_t focus = dimension.cell(findLowest(section, /*byCell=*/true));
  courses =
      pickWindow(allCourses, isLarge ? 5 : 12, focus / dimension.courseSize());
  for (int64_t processor :
       pickWindow({0, dimension.processors}, mostPanels,
                  focus % dimension.courseSize() / blockSize)) {
    Section ascending = {dimension, findLowest(section, /*byCell=*/true),
                         section.cellStride() > 0 ? section.stride
                                                  : -section.stride,
                         section.count};
    int64_t first = ascending.nextOwned(processor, 0);
    int64_t offset = first == section.count
                         ? 0
                         : dimension.cell(ascending.index(first)) % blockSize;
    panels.push_back({processor, pickWindow(allOffsets, mostOffsets, offset)});
  }
  isWhole = std::ssize(courses) == allCourses.size() &&
            std::ssize(panels) == dimension.processors &&
            allOffsets.size() <= mostOffsets;
}

std::optional<int64_t> CourseMap::elementAt(int64_t course, int64_t processor,
                                            int64_t offset) const {
  const Dimension &dimension = section.dimension;
  int64_t distance = course * dimension.courseSize() +
                     processor * dimension.blockSize + offset -
                     dimension.cell(0);
  int64_t index = distance / dimension.alignStride;
  if (distance % dimension.alignStride != 0 || index < 0 ||
      index >= dimension.extent)
    return std::nullopt;
  return index;
}

/// Shows both ends of long blocks, so that the window meets several owners.
static Window pickIndices(const Section &section) {
  constexpr int64_t kMostWhole = 24;
  constexpr size_t kMostOfLarge = 12;
  constexpr int64_t kMostOfBlock = 4;
  int64_t extent = section.dimension.extent;
  int64_t index = findLowest(section, /*byCell=*/false);
  Section all = {section.dimension, 0, 1, extent};
  if (extent <= kMostWhole)
    return pickWindow({0, extent}, kMostWhole, 0);
  if (all.longestRun() == extent)
    return pickWindow({0, extent}, kMostOfLarge / 2, index);

  Window window;
  for (; index < extent && window.size() < kMostOfLarge;
       index = all.runEnd(index))
    llvm::append_range(
        window, pickWindow({index, all.runEnd(index)}, kMostOfBlock, index));
  if (window.back() != extent - 1)
    window.push_back(extent - 1);
  return window;
}

PlaneMap::PlaneMap(const Operand &operand)
    : baseRank(operand.array.grid.listReplicas().front()) {
  // The most telling dimensions have a triplet and are distributed.
  const Array &array = operand.array;
  auto order = llvm::to_vector(llvm::seq(array.dimensions.size()));
  std::ranges::sort(order, {}, [&](size_t dimension) {
    return std::tuple(operand.subscripts[dimension].isScalar,
                      array.dimensions[dimension].processors == 1, dimension);
  });
  std::tie(dimensions[0], dimensions[1]) = std::minmax(order[0], order[1]);

  fixed.resize(order.size());
  for (size_t dimension : llvm::drop_begin(order, 2)) {
    Section section = operand.section(dimension);
    fixed[dimension] = section.first;
    baseRank += section.owner(0) * array.rankStrides[dimension];
  }
  for (auto [side, dimension] : llvm::enumerate(dimensions)) {
    sections[side] = operand.section(dimension);
    windows[side] = pickIndices(sections[side]);
    rankStrides[side] = array.rankStrides[dimension];
    isWhole &= std::ssize(windows[side]) == sections[side].dimension.extent;
  }
}

int64_t PlaneMap::ownerAt(int64_t row, int64_t column) const {
  return baseRank + sections[0].dimension.owner(row) * rankStrides[0] +
         sections[1].dimension.owner(column) * rankStrides[1];
}
