//===- Halo.cpp - Copies of the elements next to a rank's blocks ----------===//

#include "Halo.h"

#include "../Context.h"
#include "../Memory.h"
#include "Odometer.h"

#include <bit>
#include <cstring>

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

Elements runtime::getElements(const Array &array) {
  Elements elements = {array.data};
  for (int64_t index = 0; index < array.rank; ++index)
    elements.strides[index] = array.dimensions[index].localStride;
  return elements;
}

Halo &Halo::of(Array &array) {
  if (!array.halo)
    array.halo = std::make_shared<Halo>();
  return *array.halo;
}

/// Widens `shape` by what `other` has along the same frames.
static void include(HaloShape &shape, const HaloShape &other) {
  for (int64_t index = 0; index < kMaxRank; ++index) {
    HaloShape::Axis &axis = shape.axes[index];
    const HaloShape::Axis &more = other.axes[index];
    if (axis.frame == more.frame && axis.origin == more.origin) {
      axis.reach.include(more.reach);
      axis.wraps |= more.wraps;
    }
  }
  shape.hasCorners |= other.hasCorners;
}

bool Halo::cover(const Array &array, const HaloShape &wanted) {
  if (memory && wanted == request)
    return true;
  request = wanted;

  HaloShape next = wanted;
  HaloShape stated = declared;
  for (int64_t index = 0; index < array.rank; ++index) {
    HaloShape::Axis &axis = stated.axes[index];
    axis.frame = wanted.axes[index].frame;
    axis.origin = wanted.axes[index].origin;
    axis.wraps &= axis.frame.extent == array.dimensions[index].layout.extent;
    if (axis.frame.processors == 1 && !axis.wraps)
      axis.reach = {};
  }
  include(next, stated);
  // Statements that take turns then share one exchange.
  if (isFresh || !shape.isDeep) {
    include(next, shape);
    next.isDeep |= shape.isDeep;
  }
  if (memory && next == shape)
    return true;

  shape = next;
  isFresh = false;
  if (!layOut(array))
    return false;
  addRoutes(array);
  return true;
}

static bool hasPart(const HaloShape &shape, unsigned part) {
  for (int64_t index = 0; index < kMaxRank; ++index)
    if (part >> index & 1 && shape.axes[index].reach.width() == 0)
      return false;
  return shape.hasCorners || std::has_single_bit(part);
}

bool Halo::layOut(const Array &array) {
  PerDimension<int64_t> ghosts = {};
  for (int64_t index = 0; index < array.rank; ++index)
    for (const BlockRun &blocks : listBlocks(
             shape.axes[index].frame, array.dimensions[index].coordinate))
      ghosts[index] += blocks.count * getReach(index).width();

  parts.assign(size_t{1} << array.rank, {});
  std::vector<int64_t> offsets(parts.size());
  int64_t bytes = 0;
  for (unsigned part = 1; part < parts.size(); ++part) {
    if (!hasPart(shape, part))
      continue;
    int64_t elements = 1;
    for (int64_t index = 0; index < array.rank; ++index) {
      parts[part].strides[index] = elements;
      elements *= part >> index & 1 ? ghosts[index]
                                    : array.dimensions[index].localExtent;
    }
    offsets[part] = bytes;
    bytes += roundUp(elements * array.elementBytes, kCacheLineBytes);
  }

  memory.reset();
  char *data = allocateElements(bytes);
  if (!data)
    return false;
  memory = {data, std::free};
  for (unsigned part = 1; part < parts.size(); ++part)
    parts[part].data = data + offsets[part];
  layoutId = ++array.context->layoutCount;
  return true;
}

namespace {
/// One dimension of a patch.
struct Span {
  /// The peer's rank minus this one's, as far as this dimension goes.
  int64_t peerDistance = 0;
  int64_t first = 0;
  int64_t step = 1;
  int64_t count = 0;
};

using Spans = PerDimension<std::vector<Span>>;
} // namespace

/// Adds a patch for each choice of `spans` in the dimensions of `part`. Sender
/// and receiver list them in the same order.
static void addPatches(const Array &array, unsigned part, const Spans &spans,
                       const Elements &place, std::vector<HaloRoute> &routes) {
  PerDimension<int64_t> choices;
  for (int64_t index = 0; index < array.rank; ++index)
    choices[index] = part >> index & 1 ? std::ssize(spans[index]) : 1;

  for (Odometer choice(choices, array.rank); choice; ++choice) {
    Patch patch = {place};
    int64_t peer = array.context->getRank();
    int64_t bytes = array.elementBytes;
    for (int64_t index = 0; index < array.rank; ++index) {
      Span span = part >> index & 1
                      ? spans[index][choice[index]]
                      : Span{.count = array.dimensions[index].localExtent};
      peer += span.peerDistance;
      patch.elements.data +=
          span.first * place.strides[index] * array.elementBytes;
      patch.elements.strides[index] *= span.step;
      patch.counts[index] = span.count;
      bytes *= span.count;
    }
    if (bytes == 0)
      continue;
    auto route = std::ranges::find(routes, peer, &HaloRoute::peer);
    if (route == routes.end())
      route = routes.insert(route, {peer, 0, {}});
    route->bytes += bytes;
    route->patches.push_back(patch);
  }
}

void Halo::addRoutes(const Array &array) {
  outgoing.clear();
  incoming.clear();
  if (!array.grid.holdsCopy(array.context->getRank()))
    return;

  Spans sent;
  Spans received;
  for (int64_t index = 0; index < array.rank; ++index) {
    const auto &[frame, origin, reach, wraps] = shape.axes[index];
    const LocalDimension &local = array.dimensions[index];
    if (reach.width() == 0)
      continue;
    int64_t own = local.coordinate;
    int64_t stride =
        frame.processors == 1 ? 0 : array.grid[local.gridAxis].stride;
    int64_t before = frame.heldBefore(own, origin);
    for (int64_t reader = 0; reader < frame.processors; ++reader)
      for (const GhostRun &run :
           listGhosts(frame, reader, reach, wraps,
                      {origin, origin + local.layout.extent})) {
        if (run.owner == own)
          sent[index].push_back({(reader - own) * stride, run.address - before,
                                 run.addressStep, run.count});
        if (reader == own)
          received[index].push_back({(run.owner - own) * stride, run.ghost,
                                     run.ghostStep, run.count});
      }
  }

  for (unsigned part = 1; part < parts.size(); ++part)
    if (hasPart(shape, part)) {
      addPatches(array, part, sent, getElements(array), outgoing);
      addPatches(array, part, received, parts[part], incoming);
    }
}

/// With a constant size, `memcpy` is one load and one store.
template <typename Size>
static void copyEach(char *to, int64_t toStride, const char *from,
                     int64_t fromStride, int64_t count, Size bytes) {
  for (int64_t index = 0; index < count; ++index)
    std::memcpy(to + index * toStride, from + index * fromStride, bytes);
}

void runtime::copyBox(const Elements &to, const Elements &from,
                      const PerDimension<int64_t> &counts, int64_t rank,
                      int64_t elementBytes) {
  // Leading dimensions that are contiguous on both sides form one run.
  int64_t run = 1;
  int64_t line = 0;
  for (; line < rank; ++line) {
    if (counts[line] != 1 &&
        (to.strides[line] != run || from.strides[line] != run))
      break;
    run *= counts[line];
  }
  int64_t bytes = run * elementBytes;
  if (line == rank) {
    std::memcpy(to.data, from.data, bytes);
    return;
  }

  PerDimension<int64_t> outer = counts;
  std::fill_n(outer.begin(), line + 1, 1);
  for (Odometer indices(outer, rank); indices; ++indices) {
    auto copyLine = [&](auto size) {
      copyEach(to.data + indices.dot(to.strides) * elementBytes,
               to.strides[line] * elementBytes,
               from.data + indices.dot(from.strides) * elementBytes,
               from.strides[line] * elementBytes, counts[line], size);
    };
    if (bytes == 8)
      copyLine(std::integral_constant<size_t, 8>());
    else if (bytes == 4)
      copyLine(std::integral_constant<size_t, 4>());
    else
      copyLine(bytes);
  }
}
