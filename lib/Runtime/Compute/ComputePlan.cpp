//===- ComputePlan.cpp - How an elementwise statement runs ----------------===//

#include "ComputePlan.h"

#include "../Context.h"
#include "../Node.h"
#include "../Side.h"
#include "hpf/Layout/Operands.h"
#include "hpf/Layout/Planning.h"

#include <cmath>
#include <numeric>

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

using Role = ComputeOperand::Role;
using Buffer = ComputePlan::Buffer;

void ComputePlan::Axis::seek(int64_t next) {
  if (std::exchange(round, next) == next)
    return;
  ranges = rounds.getRanges(round);
  strips.clear();
  for (Range range : ranges) {
    firstOwned = home.nextOwned(coordinate, range.begin);
    if (firstOwned < range.end) {
      strips = cutStrips(home, coordinate, range, tracks);
      return;
    }
  }
}

int64_t ComputePlan::slide(Buffer &buffer) const {
  if (buffer.isWhole)
    return 0;
  int64_t skipped = 0;
  buffer.window.clear();
  for (auto [dimension, index] : buffer.triplets) {
    const Axis &axis = axes[index];
    const LocalDimension &local = buffer.array->dimensions[dimension];
    buffer.window.push_back(axis.ranges);
    if (!axis.strips.empty())
      skipped += local.layout.address(axis.firstOwned) * local.localStride;
  }
  buffer.array->window = &buffer.window;
  return skipped;
}

Box ComputePlan::makeBox(const Stream *streams) const {
  // The ends of short lines would fill cache lines only in part.
  constexpr int64_t kLongLineBytes = 2048;
  return {nest.getCount(), nest.getLines(),
          bypassesCache && nest.getCount() * streams[0].step >= kLongLineBytes,
          streams};
}

static Problem check(const Context &context, std::span<const Access> accesses) {
  std::vector<PerDimension<int64_t>> extents;
  extents.reserve(accesses.size());
  std::vector<Operand> operands;
  for (const Access &access : accesses) {
    if (access.array.context != &context)
      return "the operands belong to different contexts";
    extents.push_back(access.array.getExtents());
    operands.push_back({std::span(extents.back()).first(access.array.rank),
                        access.subscripts, access.axes,
                        access.role == Role::Target});
  }
  return checkOperands(operands, Stage::RunTime);
}

static bool isEmpty(const Access &access) {
  return selectsNothing(access.array, access.subscripts.data());
}

/// Whether the home's lines would take each element of `input` from another
/// cache line, so that it is faster to transpose it through a buffer.
static bool runsAcross(const Access &input, const Access &home) {
  constexpr int64_t kShortestSide = 16;
  if (input.axes.size() < 2)
    return false;
  Side side(input.array, input.subscripts.data(),
            home.array.context->getRank());
  const Side::Axis &fastest =
      *std::ranges::min_element(side.axes, {}, &Side::Axis::slowness);
  size_t inner = std::ranges::find(input.axes, 0) - input.axes.begin();
  return inner < side.axes.size() && &side.axes[inner] != &fastest &&
         std::min(side.axes[inner].section.count, fastest.section.count) >=
             kShortestSide;
}

namespace {
class Planner {
public:
  Planner(Context &context, const ComputeRequest &request,
          std::span<const Access> accesses, ComputePlan &plan);

  void placeOperands();
  void placeResults();
  void cutRounds();
  void layOutBuffers();
  void addTracks();
  void findOnlyBox();

private:
  bool reduces() const { return request.partialBytes != 0; }
  bool isKept(int64_t axis) const {
    return target && std::ranges::contains(target->axes, axis);
  }
  bool overlapsTarget(const Access &input) const {
    return target && &input.array == &target->array &&
           input.role == Role::Input && input.intersects(*target);
  }
  Buffer makeBuffer(size_t operand) const;
  std::vector<Buffer *> listBuffers() const;

  Context &context;
  const ComputeRequest &request;
  std::span<const Access> accesses;
  const Access &home;
  const Access *target = nullptr;
  Side homeSide;
  ComputePlan &plan;
};
} // namespace

Planner::Planner(Context &context, const ComputeRequest &request,
                 std::span<const Access> accesses, ComputePlan &plan)
    : context(context), request(request), accesses(accesses),
      home(accesses.front()),
      homeSide(home.array, home.subscripts.data(), context.getRank()),
      plan(plan) {
  for (const Access &access : accesses)
    if (access.role == Role::Target)
      target = &access;
  plan.takesPart = homeSide.takesPart;
  plan.streamCount = accesses.size() + home.axes.size() +
                     (reduces() ? 1 + (target ? 0 : 1) : 0);
}

Buffer Planner::makeBuffer(size_t operand) const {
  const Access &access = accesses[operand];
  Buffer buffer;
  buffer.operand = static_cast<int64_t>(operand);
  buffer.array = alignWithHome(access, home);
  for (int64_t index = 0; index < access.array.rank; ++index)
    if (!access.subscripts[index].isScalar)
      buffer.triplets.emplace_back(index, access.axes[buffer.triplets.size()]);
  // Neighbours must not read a source that such a target may be a view of.
  if (target && target->array.storage == Array::Storage::Callers)
    buffer.array->storage = Array::Storage::Callers;
  return buffer;
}

std::vector<Buffer *> Planner::listBuffers() const {
  std::vector<Buffer *> buffers;
  buffers.reserve(plan.inputs.size() + 1);
  for (Buffer &input : plan.inputs)
    buffers.push_back(&input);
  if (plan.results)
    buffers.push_back(&*plan.results);
  return buffers;
}

void Planner::placeOperands() {
  int64_t touchedBytes = 0;
  bool readsTarget = false;
  for (size_t operand = 0; operand < accesses.size(); ++operand) {
    const Access &access = accesses[operand];
    if (operand != 0 && access.role != Role::Input)
      continue;
    bool isHome = &access.array == &home.array && access.coincidesWith(home);
    bool isOverwritten = !reduces() && !isHome && overlapsTarget(access);
    if (!isHome && (isOverwritten || runsAcross(access, home) ||
                    !isInPlace(access, home))) {
      plan.inputs.push_back(makeBuffer(operand));
      plan.inputs.back().isWhole = isOverwritten;
      continue;
    }
    Side side(access.array, access.subscripts.data(), context.getRank());
    plan.residents.push_back({static_cast<int64_t>(operand), side.offset});
    touchedBytes += std::min(side.estimateBytes(), kMaxElements);
    readsTarget |= isHome && operand != 0;
  }
  plan.bypassesCache =
      !reduces() && !readsTarget && touchedBytes > context.settings.cacheBytes;
}

void Planner::placeResults() {
  const Grid &grid = home.array.grid;
  int64_t rank = context.getRank();
  if (target) {
    plan.results = makeBuffer(accesses.size() - 1);
    plan.results->isWhole = std::ranges::any_of(
        accesses, [&](const Access &input) { return overlapsTarget(input); });
    if (plan.results->array->grid.holdsCopy(rank))
      plan.peers = listPeers(home, *target);
  } else if (grid.countReplicas() == context.getNumRanks()) {
    plan.peers = {rank};
  } else {
    plan.peers.resize(context.getNumRanks());
    std::iota(plan.peers.begin(), plan.peers.end(), 0);
    plan.takesPart &= grid.replicaOf(rank) == grid.replicaFor(0);
  }
  plan.ownPeer =
      std::ranges::lower_bound(plan.peers, rank) - plan.peers.begin();

  const Node *node = context.transport->getNode();
  if (!node || !std::ranges::includes(node->getRanks(), plan.peers))
    return;
  for (int64_t peer : plan.peers)
    plan.members.push_back(node->memberOf(peer));
}

void Planner::cutRounds() {
  // Together the buffers stay in the second cache.
  constexpr int64_t kTilesPerRound = 3;
  int64_t elementBytes = 1;
  for (const Buffer *buffer : listBuffers())
    elementBytes += buffer->array->elementBytes;
  if (plan.results)
    elementBytes += request.partialBytes * std::ssize(listPeers(home, *target));
  int64_t elements =
      kTilesPerRound * chooseTileBytes(context.getNumRanks()) / elementBytes;

  std::vector<int64_t> rooms;
  std::vector<int64_t> units;
  for (const Side::Axis &axis : homeSide.axes) {
    rooms.push_back(axis.section.mostOwned(axis.section.count));
    units.push_back(1);
  }
  std::vector<int64_t> wholeRooms = rooms;
  for (const Buffer *buffer : listBuffers()) {
    if (buffer->isWhole)
      continue;
    const Access &access = accesses[buffer->operand];
    auto triplets = buffer->triplets;
    std::ranges::sort(triplets, {}, &std::pair<int64_t, int64_t>::second);
    int64_t left = std::max<int64_t>(elements, 1);
    for (auto [dimension, axis] : triplets) {
      // A transposition needs long runs on both sides.
      int64_t most = left;
      int64_t stored =
          access.array.fastest == 0 ? access.axes.front() : access.axes.back();
      if (stored > axis && wholeRooms[stored] > 1)
        most = std::max(static_cast<int64_t>(std::sqrt(left)),
                        left / wholeRooms[stored]);
      rooms[axis] = std::min(rooms[axis], most);
      left = std::max<int64_t>(left / rooms[axis], 1);
      // Rounds of whole periods share the patterns of their exchanges.
      for (int64_t period : {homeSide.axes[axis].section.period(),
                             access.select(dimension).period()})
        if (int64_t both = saturatingLcm(units[axis], period);
            both <= rooms[axis])
          units[axis] = both;
    }
  }

  plan.axes.reserve(home.axes.size());
  for (int64_t axis : home.axes) {
    // Nothing is delivered before all inputs have been read.
    if (plan.results && plan.results->isWhole && isKept(axis))
      rooms[axis] = wholeRooms[axis];
    const Side::Axis &own = homeSide.axes[axis];
    plan.axes.emplace_back(own.section, own.coordinate,
                           Rounds(own.section, rooms[axis], units[axis]),
                           plan.streamCount);
    plan.loops.insert(isKept(axis)
                          ? plan.loops.end()
                          : plan.loops.begin() +
                                static_cast<ptrdiff_t>(plan.reducedAxes++),
                      &plan.axes.back());
  }
}

void Planner::layOutBuffers() {
  for (Buffer *buffer : listBuffers()) {
    auto triplets = buffer->triplets;
    std::ranges::sort(triplets, {}, &std::pair<int64_t, int64_t>::second);
    buffer->isWhole |= std::ranges::all_of(triplets, [&](auto triplet) {
      return plan.axes[triplet.second].rounds.size() == 1;
    });
    if (!triplets.empty())
      buffer->array->fastest = triplets.front().first;
    // In the order of the home, so that the region reads it with unit stride.
    for (auto [dimension, index] : triplets) {
      const ComputePlan::Axis &axis = plan.axes[index];
      buffer->array->dimensions[dimension].localStride = buffer->capacity;
      buffer->capacity *= buffer->isWhole ? axis.home.mostOwned(axis.home.count)
                                          : axis.rounds.mostOwned();
    }
    if (!buffer->array->grid.holdsCopy(context.getRank()))
      buffer->capacity = 0;
  }
}

void Planner::addTracks() {
  for (auto [operand, offset] : plan.residents) {
    const Access &access = accesses[operand];
    auto axis = access.axes.begin();
    for (int64_t index = 0; index < access.array.rank; ++index)
      if (!access.subscripts[index].isScalar)
        plan.axes[*axis++].tracks[operand] = {
            access.select(index), access.array.dimensions[index].localStride *
                                      access.array.elementBytes};
  }
  for (const Buffer *buffer : listBuffers()) {
    int64_t bytes = accesses[buffer->operand].role == Role::Target
                        ? request.partialBytes
                        : buffer->array->elementBytes;
    for (auto [dimension, axis] : buffer->triplets) {
      const LocalDimension &local = buffer->array->dimensions[dimension];
      plan.axes[axis].tracks[buffer->operand] = {
          {local.layout, 0, 1, local.layout.extent}, local.localStride * bytes};
    }
  }

  size_t rank = plan.axes.size();
  size_t firstIteration = plan.streamCount - rank - (reduces() ? 1 : 0);
  int64_t reduced = request.usedIterations >> rank & 1;
  for (int64_t index : home.axes) {
    ComputePlan::Axis &axis = plan.axes[index];
    int64_t count = axis.home.count;
    Section iterations = {Dimension::undistributed(count), 0, 1, count};
    axis.tracks[firstIteration + index] = {iterations,
                                           request.usedIterations >> index & 1};
    if (reduces() && !isKept(index)) {
      axis.tracks.back() = {iterations, reduced};
      reduced *= count;
    }
  }
}

void Planner::findOnlyBox() {
  auto isView = [](const Access &access) {
    return access.array.storage == Array::Storage::Callers;
  };
  if (!plan.takesPart || !listBuffers().empty() ||
      (target && std::ranges::any_of(accesses, isView)))
    return;
  std::vector<const Strip *> strips;
  for (const ComputePlan::Axis &axis : plan.axes) {
    if (axis.strips.size() != 1)
      return;
    strips.push_back(axis.strips.data());
  }
  std::vector<Stream> &streams = plan.onlyStreams;
  streams.resize(plan.streamCount);
  plan.nest.assign(strips, plan.streamCount);
  plan.nest.start(std::vector<int64_t>(plan.streamCount), streams);
  if (plan.nest.advance(streams))
    return;
  for (auto &[operand, offset] : plan.residents)
    offset += streams[operand].start;
  plan.onlyBox = plan.makeBox(streams.data());
}

std::unique_ptr<ComputePlan>
ComputePlan::create(const char *site, Context &context,
                    const ComputeRequest &request) {
  std::vector<Access> accesses(request.operands,
                               request.operands + request.operandCount);
  if (context.raiseIf(site, check(context, accesses)))
    return nullptr;
  auto plan = std::make_unique<ComputePlan>();
  if (isEmpty(accesses.front())) {
    plan->onlyClears =
        accesses.back().role == Role::Target && !isEmpty(accesses.back());
    return plan->onlyClears ? std::move(plan) : nullptr;
  }

  Planner planner(context, request, accesses, *plan);
  planner.placeOperands();
  if (request.partialBytes != 0)
    planner.placeResults();
  planner.cutRounds();
  planner.layOutBuffers();
  planner.addTracks();

  size_t strips = 1;
  for (Axis &axis : plan->axes) {
    // A rank without a part has no addresses.
    if (!plan->takesPart)
      axis.tracks.clear();
    axis.seek(0);
    strips += axis.strips.size();
  }
  planner.findOnlyBox();
  plan->bytes = static_cast<int64_t>(
      sizeof(ComputePlan) + (plan->inputs.size() + 1) * sizeof(Array) +
      2 * plan->peers.size() * sizeof(int64_t) +
      plan->streamCount *
          (plan->axes.size() * sizeof(Track) + 2 * strips * sizeof(Stream)));
  return plan;
}
