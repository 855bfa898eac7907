//===- Placement.cpp - Where operands lie against the home ----------------===//

#include "Placement.h"

#include "../Context.h"

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

Access::Access(const ComputeOperand &operand)
    : array(*static_cast<const Array *>(operand.array)),
      subscripts(operand.subscripts, array.rank),
      axes(operand.axes,
           std::ranges::count(subscripts, 0, &Subscript::isScalar)),
      role(operand.role) {}

bool Access::coincidesWith(const Access &other) const {
  for (int64_t index = 0; index < array.rank; ++index)
    if (subscripts[index].isScalar != other.subscripts[index].isScalar ||
        select(index) != other.select(index))
      return false;
  return std::ranges::equal(axes, other.axes);
}

bool Access::intersects(const Access &other) const {
  for (int64_t index = 0; index < array.rank; ++index)
    if (!select(index).intersects(other.select(index)))
      return false;
  return true;
}

namespace {
/// One dimension of an access.
struct Spread {
  int64_t coordinateOf(int64_t rank) const {
    return gridAxis ? gridAxis->coordinateOf(rank) : 0;
  }
  int64_t countOwned(int64_t rank) const {
    return section.countOwned(coordinateOf(rank), {0, section.count});
  }

  Section section;
  const Grid::Axis *gridAxis;
  /// The dimension of the iterations that it follows, if it is a triplet.
  std::optional<int64_t> axis;
};
} // namespace

static std::vector<Spread> listSpreads(const Access &access) {
  std::vector<Spread> spreads;
  auto axis = access.axes.begin();
  for (int64_t index = 0; index < access.array.rank; ++index) {
    int64_t gridAxis = access.array.dimensions[index].gridAxis;
    spreads.push_back(
        {access.select(index),
         gridAxis == LocalDimension::kNoAxis ? nullptr
                                             : &access.array.grid[gridAxis],
         access.subscripts[index].isScalar ? std::nullopt
                                           : std::optional(*axis++)});
  }
  return spreads;
}

/// Whether `rank` holds in `input` all iterations that it owns in `home`.
static bool covers(const Spread &input, const Spread &home, int64_t rank) {
  if (input.coordinateOf(rank) == home.coordinateOf(rank) &&
      haveSameOwners(input.section, home.section))
    return true;
  // The owned iterations start a range that the input has in one run.
  int64_t first = home.section.nextOwned(home.coordinateOf(rank), 0);
  return input.section.owner(first) == input.coordinateOf(rank) &&
         (input.section.dimension.processors == 1 ||
          home.section.nextOwned(home.coordinateOf(rank),
                                 input.section.runEnd(first)) ==
              home.section.count);
}

bool runtime::isInPlace(const Access &input, const Access &home) {
  std::vector<Spread> homeSpreads = listSpreads(home);
  std::vector<Spread> inputSpreads = listSpreads(input);
  for (int64_t rank = 0; rank < home.array.grid.size(); ++rank) {
    auto isIdle = [&](const Spread &own) { return own.countOwned(rank) == 0; };
    if (!home.array.grid.holdsCopy(rank) ||
        std::ranges::any_of(homeSpreads, isIdle))
      continue;
    auto isHeld = [&](const Spread &spread) {
      if (!spread.axis)
        return !isIdle(spread);
      auto followed =
          std::ranges::find(homeSpreads, spread.axis, &Spread::axis);
      if (followed == homeSpreads.end())
        return spread.countOwned(rank) == spread.section.count;
      return covers(spread, *followed, rank);
    };
    if (!input.array.grid.holdsCopy(rank) ||
        !std::ranges::all_of(inputSpreads, isHeld))
      return false;
  }
  return true;
}

TemplateAxis runtime::followSection(TemplateAxis axis, const Section &section,
                                    bool isScalar,
                                    std::optional<int64_t> follower) {
  axis.alignOffset += axis.alignStride * section.first;
  axis.alignStride *= section.stride;
  axis.dimension = isScalar ? TemplateAxis::kFixedCell
                            : follower.value_or(TemplateAxis::kReplicated);
  return axis;
}

std::unique_ptr<Array> runtime::alignWithHome(const Access &access,
                                              const Access &home) {
  auto aligned = std::make_unique<Array>();
  Context &context = *home.array.context;
  aligned->context = &context;
  aligned->layoutId = ++context.layoutCount;
  aligned->rank = access.array.rank;
  aligned->elementBytes = access.array.elementBytes;
  aligned->storage = Array::Storage::Private;
  aligned->axes = home.array.axes;
  aligned->grid = home.array.grid;
  std::vector<Spread> spreads = listSpreads(access);
  for (int64_t index = 0; index < aligned->rank; ++index)
    aligned->dimensions[index].layout =
        Dimension::undistributed(spreads[index].section.count);

  std::vector<Spread> homeSpreads = listSpreads(home);
  bool isDistributed = false;
  for (int64_t index = 0; index < home.array.rank; ++index) {
    int64_t gridAxis = home.array.dimensions[index].gridAxis;
    if (gridAxis == LocalDimension::kNoAxis)
      continue;
    isDistributed = true;
    const Spread &own = homeSpreads[index];
    TemplateAxis &axis = aligned->axes[gridAxis];
    std::optional<int64_t> follower;
    if (auto found = std::ranges::find(spreads, own.axis, &Spread::axis);
        found != spreads.end())
      follower = found - spreads.begin();
    axis = followSection(axis, own.section, /*isScalar=*/!own.axis, follower);
    if (axis.dimension >= 0 && axis.processors > 1)
      aligned->dimensions[axis.dimension] = {
          axis.layOut(own.section.count), gridAxis,
          home.array.dimensions[index].coordinate};
  }
  if (isDistributed)
    aligned->grid = Grid(aligned->axes, {});
  return aligned;
}

std::vector<int64_t> runtime::listPeers(const Access &home,
                                        const Access &kept) {
  int64_t rank = home.array.context->getRank();
  std::vector<int64_t> peers = {rank};
  for (const Spread &own : listSpreads(home)) {
    if (!own.axis || !own.gridAxis ||
        std::ranges::contains(kept.axes, *own.axis))
      continue;
    // Later coordinates hold no cell of the template, and so no buffer.
    const TemplateAxis &axis =
        home.array.axes[own.gridAxis - &home.array.grid[0]];
    int64_t holders = std::min(axis.processors,
                               ceilDiv(axis.extent, axis.effectiveBlockSize()));
    std::vector<int64_t> more;
    for (int64_t coordinate = 0; coordinate < holders; ++coordinate)
      for (int64_t peer : peers)
        more.push_back(peer + (coordinate - own.coordinateOf(rank)) *
                                  own.gridAxis->stride);
    peers = std::move(more);
  }
  std::ranges::sort(peers);
  return peers;
}
