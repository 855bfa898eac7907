//===- Side.cpp - One side of a statement, as one rank holds it -----------===//

#include "Side.h"

#include "Context.h"

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

Side::Side(const Array &array, const Subscript *subscripts, int64_t rank)
    : elementBytes(array.elementBytes), takesPart(array.grid.holdsCopy(rank)) {
  PerDimension<LocalDimension> dimensions = rank == array.context->getRank()
                                                ? array.dimensions
                                                : array.dimensionsOn(rank);
  axes.reserve(array.rank);
  for (int64_t index = 0; index < array.rank; ++index) {
    const LocalDimension &local = dimensions[index];
    Section section = subscripts[index].select(local.layout);
    int64_t rankStride = local.gridAxis == LocalDimension::kNoAxis
                             ? 0
                             : array.grid[local.gridAxis].stride;
    if (subscripts[index].isScalar) {
      takesPart &= section.owner(0) == local.coordinate;
      offset += section.address(0) * local.localStride * elementBytes;
      baseRank += section.owner(0) * rankStride;
      continue;
    }
    axes.push_back({section, local.coordinate, local.localStride, rankStride,
                    channelCount});
    channel += local.coordinate * channelCount;
    channelCount *= local.layout.processors;
  }
  if (axes.empty())
    axes.push_back({{Dimension::undistributed(1), 0, 1, 1}, 0, 1});
}

Side Side::constantLike(const Side &target) {
  Side side;
  side.elementBytes = target.elementBytes;
  for (const Axis &axis : target.axes) {
    int64_t count = axis.section.count;
    side.axes.push_back({{Dimension::undistributed(count), 0, 1, count}});
  }
  return side;
}

Channel Side::readFrom(char *storage) const {
  Channel result = {Channel::Kind::Storage, storage + offset};
  std::ranges::transform(axes, result.strides.begin(), &Axis::localStride);
  return result;
}

int64_t Side::estimateBytes() const {
  int64_t bytes = elementBytes;
  for (const Axis &axis : axes)
    bytes = saturatingMul(bytes, axis.section.mostOwned(axis.section.count));
  return bytes;
}

Problem runtime::checkSubscripts(const char *role, const Array &array,
                                 const Subscript *subscripts) {
  PerDimension<int64_t> extents = array.getExtents();
  return checkSection(role, std::span(extents).first(array.rank),
                      std::span(subscripts, array.rank), Stage::RunTime);
}

bool runtime::selectsNothing(const Array &array, const Subscript *subscripts) {
  return std::any_of(
      subscripts, subscripts + array.rank,
      [](const Subscript &subscript) { return subscript.count() == 0; });
}
