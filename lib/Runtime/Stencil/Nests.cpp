//===- Nests.cpp - A stage's work on some blocks, as loop nests -----------===//

#include "Nests.h"

#include "Halo.h"
#include "Odometer.h"

#include <numeric>
#include <utility>

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

/// The first of the points `first`, `first + stride`, ... from `bound` on.
static int64_t firstFrom(int64_t bound, int64_t first, int64_t stride) {
  return stride == 1 ? bound - first : ceilDiv(bound - first, stride);
}

bool StageNest::clip(std::span<const Range> window) {
  for (size_t axis = 0; axis < window.size(); ++axis) {
    const auto &[position, stride, count, loop] = edges[axis];
    Range points = {
        std::max<int64_t>(firstFrom(window[axis].begin, position, stride), 0),
        std::min(firstFrom(window[axis].end, position, stride), count)};
    if (points.empty())
      return false;
    if (points.begin != kept[axis].begin || points.end != kept[axis].end) {
      kept[axis] = points;
      isPlaced = false;
    }
  }
  if (std::exchange(isPlaced, true))
    return true;

  for (size_t loop = 0; loop < loops.size(); ++loop)
    counts[loop] = loops[loop].count;
  for (size_t stream = 0; stream < streams.size(); ++stream)
    streams[stream].start = starts[stream];
  for (size_t axis = 0; axis < window.size(); ++axis) {
    int64_t loop = edges[axis].loop;
    if (loop < 0)
      continue;
    counts[loop] = kept[axis].size();
    if (int64_t skipped = kept[axis].begin)
      for (size_t stream = 0; stream < streams.size(); ++stream)
        streams[stream].start += skipped * loops[loop].steps[stream];
  }
  box = {.count = counts[0], .lines = counts[1], .streams = streams.data()};
  return true;
}

bool StageNest::advance() {
  for (size_t loop = 2; loop < loops.size(); ++loop) {
    bool carries = ++indices[loop] == counts[loop];
    int64_t distance = carries ? 1 - std::exchange(indices[loop], 0) : 1;
    for (size_t stream = 0; stream < streams.size(); ++stream)
      streams[stream].start += distance * loops[loop].steps[stream];
    if (!carries)
      return true;
  }
  return false;
}

namespace {
/// Points of one dimension: the same positions in evenly spaced blocks.
struct Piece {
  int64_t position = 0;
  int64_t count = 0;
  int64_t iteration = 0;
  /// Counted within the workplace's blocks.
  int64_t block = 0;
  int64_t blockCount = 1;
  int64_t blockStep = 1;
};

class AxisCutter {
public:
  AxisCutter(const Cycle &cycle, const StencilStage &stage, int64_t axis,
             const BlockRun &blocks)
      : common(cycle.axes[axis]), stage(stage), points(stage.points[axis]),
        axis(axis), blocks(blocks) {}

  std::vector<Piece> cut(Reach overhang);

private:
  void addBlocks(Piece piece, int64_t start, Range positions);

  const Cycle::Axis &common;
  const StencilStage &stage;
  const Section &points;
  int64_t axis;
  const BlockRun &blocks;
  std::vector<Piece> pieces;
};
} // namespace

/// Adds the points at `positions` of the blocks of `piece`, the first of which
/// starts at the index `start`.
void AxisCutter::addBlocks(Piece piece, int64_t start, Range positions) {
  auto iterationAt = [&](int64_t position) {
    return firstFrom(start + position, points.first, points.stride);
  };
  int64_t end = std::min(iterationAt(positions.end), points.count);
  for (piece.iteration = std::max<int64_t>(iterationAt(positions.begin), 0);
       piece.iteration < end; piece.iteration += piece.count) {
    piece.position = points.index(piece.iteration) - start;
    piece.count = end - piece.iteration;
    for (const Reference &reference : stage.references)
      for (int64_t edge : {int64_t{0}, blocks.length})
        if (int64_t cut = edge - reference.offsets[axis]; cut > piece.position)
          piece.count =
              std::min(piece.count, iterationAt(cut) - piece.iteration);
    pieces.push_back(piece);
  }
}

std::vector<Piece> AxisCutter::cut(Reach overhang) {
  const Dimension &frame = common.frame;
  if (blocks.count == 1) {
    Reach beyond = common.hasGhosts() ? overhang : Reach{};
    Range positions = {-beyond.below, blocks.length + beyond.above};
    auto lapAt = [&](int64_t position) {
      return common.wraps ? floorDiv(blocks.first + position, frame.extent) : 0;
    };
    for (int64_t lap = lapAt(positions.begin); lap <= lapAt(positions.end - 1);
         ++lap)
      addBlocks({}, blocks.first - lap * frame.extent, positions);
    return std::move(pieces);
  }

  // Blocks between the first and the last point repeat their positions.
  int64_t course = frame.courseSize();
  int64_t period = points.stride / std::gcd(points.stride, course);
  int64_t last = points.index(points.count - 1);
  Range inner = {ceilDiv(points.first - blocks.first, course),
                 floorDiv(last - blocks.length + 1 - blocks.first, course) + 1};
  auto add = [&](int64_t block, int64_t count) {
    addBlocks({.block = block, .blockCount = count, .blockStep = period},
              blocks.first + block * course, {0, blocks.length});
  };
  int64_t end = std::min(inner.end, blocks.count);
  for (int64_t block = std::max<int64_t>(inner.begin, 0), seen = 0;
       block < end && seen < period; ++block, ++seen)
    add(block, ceilDiv(end - block, period));
  for (int64_t block : {inner.begin - 1, inner.end}) {
    if (block >= 0 && block < blocks.count)
      add(block, 1);
    if (block == inner.end)
      break;
  }
  return std::move(pieces);
}

/// Drops loops of one iteration, and avoids short lines.
static void arrangeLoops(StageNest &nest, std::vector<StageNest::Loop> loops) {
  constexpr int64_t kShortestLine = 4;
  std::vector<size_t> order;
  for (size_t loop = 0; loop < loops.size(); ++loop)
    if (loops[loop].count > 1)
      order.push_back(loop);
  if (order.size() > 1 && loops[order[0]].count < kShortestLine &&
      loops[order[1]].count > loops[order[0]].count)
    std::swap(order[0], order[1]);
  for (size_t loop : order) {
    if (loop % 2 == 0)
      nest.edges[loop / 2].loop = std::ssize(nest.loops);
    nest.loops.push_back(std::move(loops[loop]));
  }
  while (nest.loops.size() < 2)
    nest.loops.push_back({1, std::vector<int64_t>(nest.starts.size())});
  for (size_t stream = 0; stream < nest.starts.size(); ++stream)
    nest.streams.push_back(
        {0, nest.loops[0].steps[stream], nest.loops[1].steps[stream]});
}

static StageNest buildNest(const Cycle &cycle, int64_t number,
                           const PerDimension<Piece> &pieces,
                           const Workplace &place) {
  const StencilStage &stage = cycle.stages[number];
  int64_t rank = cycle.getRank();
  StageNest nest;
  // For each dimension, one loop along a block and one across the blocks.
  std::vector<StageNest::Loop> loops(2 * rank);
  for (int64_t axis = 0; axis < rank; ++axis) {
    const Piece &piece = pieces[axis];
    nest.edges[axis] = {piece.position, stage.points[axis].stride, piece.count};
    loops[2 * axis].count = piece.count;
    loops[2 * axis + 1].count = piece.blockCount;
  }

  for (const Reference &reference : stage.references) {
    const Array &array = *place.fields[reference.array];
    auto positionIn = [&](int64_t axis) {
      return pieces[axis].position + reference.offsets[axis];
    };
    unsigned part = 0;
    for (int64_t axis = 0; axis < rank; ++axis)
      if (positionIn(axis) < 0 || positionIn(axis) >= place.blocks[axis].length)
        part |= 1U << axis;
    nest.touchesHalo |= part != 0;

    Elements elements = part ? array.halo->getPart(part) : getElements(array);
    auto start = reinterpret_cast<intptr_t>(elements.data);
    for (int64_t axis = 0; axis < rank; ++axis) {
      const BlockRun &blocks = place.blocks[axis];
      int64_t address = blocks.address + positionIn(axis) -
                        place.firstAddresses[reference.array][axis];
      int64_t pitch = blocks.length;
      if (part >> axis & 1) {
        Reach reach = array.halo->getReach(axis);
        address = blocks.ghostAt(positionIn(axis), reach);
        pitch = reach.width();
      }
      int64_t bytes = elements.strides[axis] * array.elementBytes;
      start += (address + pieces[axis].block * pitch) * bytes;
      loops[2 * axis].steps.push_back(stage.points[axis].stride * bytes);
      loops[2 * axis + 1].steps.push_back(pieces[axis].blockStep * pitch *
                                          bytes);
    }
    nest.starts.push_back(start);
  }

  for (int64_t axis = 0; axis < rank; ++axis) {
    if (cycle.sources[number].scalars >> axis & 1)
      continue;
    nest.starts.push_back(pieces[axis].iteration);
    for (StageNest::Loop &loop : loops)
      loop.steps.push_back(0);
    loops[2 * axis].steps.back() = 1;
    loops[2 * axis + 1].steps.back() = pieces[axis].blockStep *
                                       cycle.axes[axis].frame.courseSize() /
                                       stage.points[axis].stride;
  }
  arrangeLoops(nest, std::move(loops));
  return nest;
}

std::vector<StageNest> runtime::cutIntoNests(const Cycle &cycle, int64_t stage,
                                             const Reaches &overhang,
                                             const Workplace &place) {
  int64_t rank = cycle.getRank();
  PerDimension<std::vector<Piece>> cuts;
  PerDimension<int64_t> counts = {};
  for (int64_t axis = 0; axis < rank; ++axis) {
    cuts[axis] =
        AxisCutter(cycle, cycle.stages[stage], axis, place.blocks[axis])
            .cut(overhang[axis]);
    counts[axis] = std::ssize(cuts[axis]);
  }

  std::vector<StageNest> nests;
  for (Odometer choice(counts, rank); choice; ++choice) {
    PerDimension<Piece> pieces;
    for (int64_t axis = 0; axis < rank; ++axis)
      pieces[axis] = cuts[axis][choice[axis]];
    nests.push_back(buildNest(cycle, stage, pieces, place));
  }
  std::ranges::partition(nests, std::logical_not(), &StageNest::touchesHalo);
  return nests;
}
