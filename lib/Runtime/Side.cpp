//===- Side.cpp - One side of a statement, as one rank holds it -----------===//

#include "Side.h"

#include "Context.h"

#include <numeric>

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

Side::Side(const Array &array, const Subscript *subscripts, int64_t rank)
    : elementBytes(array.elementBytes),
      takesPart(array.grid.holdsCopy(array.grid.placeOf(rank))) {
  PerDimension<LocalDimension> dimensions = rank == array.context->getRank()
                                                ? array.dimensions
                                                : array.dimensionsOn(rank);
  axes.reserve(array.rank);
  int64_t denseBytes = elementBytes;
  for (int64_t index = 0; index < array.rank; ++index) {
    const LocalDimension &local = dimensions[index];
    denseBytes = saturatingMul(denseBytes, local.localExtent);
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
    int64_t slowness =
        section.count == 1 ? kMaxRank : std::abs(index - array.fastest);
    axes.push_back({section, local.coordinate, local.localStride, rankStride, 0,
                    std::ssize(axes), slowness});
  }
  isPadded = array.storage == Array::Storage::Callers &&
             array.getSpan().size() != denseBytes;
  if (axes.empty())
    axes.push_back({{Dimension::undistributed(1), 0, 1, 1}, 0, 1});
  numberChannels();
}

void Side::numberChannels() {
  channel = 0;
  channelCount = 1;
  for (Axis &axis : axes) {
    axis.channelStride = channelCount;
    channel += axis.coordinate * channelCount;
    channelCount *= axis.section.dimension.processors;
  }
}

void Side::permute(std::span<const int64_t> order) {
  if (std::ranges::is_sorted(order))
    return;
  std::vector<Axis> unpermuted = axes;
  for (size_t axis = 0; axis < order.size(); ++axis)
    axes[axis] = unpermuted[order[axis]];
  numberChannels();
}

std::vector<int64_t> runtime::orderByStorage(const Side &target,
                                             const Side &source) {
  int64_t first =
      std::ranges::min_element(source.axes, {}, &Side::Axis::slowness) -
      source.axes.begin();
  std::vector<int64_t> order(target.axes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int64_t axis) {
    return std::tuple(axis != first, target.axes[axis].slowness, axis);
  });
  return order;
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
