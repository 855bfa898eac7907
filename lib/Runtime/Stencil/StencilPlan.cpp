//===- StencilPlan.cpp - The passes and tiles of a cycle ------------------===//
//
// The length of a pass decides what is exchanged, so it depends only on what
// all ranks share. Tiles are each rank's own affair.
//
//===----------------------------------------------------------------------===//

#include "StencilPlan.h"

#include "../Context.h"

#include <cmath>
#include <ranges>

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

namespace {
class Planner {
public:
  Planner(const Cycle &cycle, std::span<Array *const> arrays)
      : cycle(cycle), settings(arrays.front()->context->settings),
        passPlanner(cycle.stages, std::ssize(cycle.fields)) {
    for (const Cycle::Field &field : cycle.fields)
      pointBytes += arrays[field.array]->elementBytes;
  }

  /// The longest pass from stage `start` that pays, up to `limit` stages.
  int64_t chooseLength(int64_t start, int64_t limit) const;

  StencilPlan::PlannedPass plan(int64_t start, int64_t length) const;

private:
  bool pays(const Pass &pass) const;
  Offsets chooseTile(bool repeats) const;
  std::optional<HaloShape> shapeHalo(const Pass &pass, int64_t field) const;

  int64_t getBlockLength(int64_t axis) const {
    const Dimension &frame = cycle.axes[axis].frame;
    return std::min(frame.blockSize, frame.extent);
  }

  const Cycle &cycle;
  const Settings &settings;
  PassPlanner passPlanner;
  /// What all fields take for one index.
  int64_t pointBytes = 0;
};
} // namespace

static bool hasManyBlocks(const Dimension &frame) {
  return frame.extent > frame.courseSize();
}

bool Planner::pays(const Pass &pass) const {
  if (settings.passStages != 0)
    return std::ssize(pass.entries) <= settings.passStages;

  // A longer skew makes a tile's neighbours leave the cache before it runs.
  constexpr std::array<int64_t, 3> kMaxSkew = {1024, 64, 16};
  // Beyond this share of a block, ghost cells are too much work to repeat.
  constexpr int64_t kBlocksPerOverhang = 16;
  // Their messages take twice as much again.
  constexpr double kMaxGhostBytes = 12 << 20;

  auto ownBytes = static_cast<double>(pointBytes);
  double ghostShare = 0;
  for (int64_t axis = 0; axis < cycle.getRank(); ++axis) {
    const auto &[frame, wraps] = cycle.axes[axis];
    int64_t length = getBlockLength(axis);
    if (pass.skew[axis] > kMaxSkew[std::min<int64_t>(cycle.getRank(), 3) - 1])
      return false;
    ownBytes *= static_cast<double>(ceilDiv(frame.extent, frame.processors));
    if (!cycle.axes[axis].hasGhosts())
      continue;
    Reach overhang = pass.overhang[axis];
    if (overhang.longest() > length / kBlocksPerOverhang)
      return false;
    bool hasOneSide = frame.processors == 2 && !wraps && !hasManyBlocks(frame);
    ghostShare += static_cast<double>(hasOneSide ? overhang.longest()
                                                 : overhang.width()) /
                  static_cast<double>(length);
  }
  return ownBytes * ghostShare <= kMaxGhostBytes;
}

int64_t Planner::chooseLength(int64_t start, int64_t limit) const {
  auto lengths = std::views::iota(int64_t{2}, limit + 1);
  return 1 + (std::ranges::partition_point(lengths,
                                           [&](int64_t length) {
                                             return pays(passPlanner.plan(
                                                 start, length));
                                           }) -
              lengths.begin());
}

Offsets Planner::chooseTile(bool repeats) const {
  // A line is long enough for its ends not to count. In one dimension a tile
  // fits the first cache, and otherwise the second.
  constexpr int64_t kLineBytes = 32 << 10;
  constexpr int64_t kTileBytes = 256 << 10;
  int64_t bytes = std::min(kTileBytes, settings.cacheBytes);

  Offsets tile = {};
  auto points = static_cast<double>(bytes) / static_cast<double>(pointBytes);
  for (int64_t axis = 0; axis < cycle.getRank(); ++axis) {
    auto even = static_cast<int64_t>(
        std::pow(points, 1.0 / static_cast<double>(cycle.getRank() - axis)));
    // A pass that meets each point once waits for memory, which whole lines
    // keep streaming.
    int64_t lineBytes =
        repeats || cycle.getRank() == 1 ? kLineBytes : kTileBytes;
    int64_t most =
        axis == 0 && bytes == kTileBytes ? lineBytes / pointBytes : even;
    int64_t length = getBlockLength(axis);
    if (length > most)
      tile[axis] = std::max<int64_t>(most, 1);
    points /= static_cast<double>(tile[axis] != 0 ? tile[axis] : length);
  }
  return tile;
}

std::optional<HaloShape> Planner::shapeHalo(const Pass &pass,
                                            int64_t field) const {
  HaloShape shape;
  int64_t ghostAxes = 0;
  for (int64_t axis = 0; axis < cycle.getRank(); ++axis) {
    const Cycle::Axis &common = cycle.axes[axis];
    Reach reach = common.hasGhosts() ? pass.reaches[field][axis] : Reach{};
    shape.axes[axis] = {common.frame, cycle.fields[field].origin[axis], reach,
                        common.wraps};
    ghostAxes += reach.width() != 0;
    shape.isDeep |= reach.width() != 0 && pass.overhang[axis].width() != 0;
  }
  if (ghostAxes == 0)
    return std::nullopt;

  shape.hasCorners = shape.isDeep;
  for (const Pass::Entry &entry : pass.entries)
    for (const Reference &reference : cycle.stages[entry.stage].references) {
      int64_t crossings = 0;
      for (int64_t axis = 0; axis < cycle.getRank(); ++axis)
        crossings +=
            cycle.axes[axis].hasGhosts() && reference.offsets[axis] != 0;
      shape.hasCorners |= reference.array == field && crossings > 1;
    }
  return shape;
}

StencilPlan::PlannedPass Planner::plan(int64_t start, int64_t length) const {
  StencilPlan::PlannedPass planned;
  planned.pass = passPlanner.plan(start, length);
  for (int64_t field = 0; field < std::ssize(cycle.fields); ++field) {
    if (std::optional<HaloShape> shape = shapeHalo(planned.pass, field))
      planned.halos.emplace_back(field, *shape);
    if (std::ranges::any_of(planned.pass.entries, [&](const auto &entry) {
          return cycle.stages[entry.stage].references.front().array == field;
        }))
      planned.targets.push_back(field);
  }
  if (length > 1)
    planned.tile = chooseTile(length > std::ssize(cycle.stages));
  return planned;
}

BlockRun StencilPlan::getGroup(int64_t axis, int64_t group) const {
  auto found = groups[axis].begin();
  for (; group >= found->count; ++found)
    group -= found->count;
  return found->blocks.slice(cycle.axes[axis].frame, group * found->size,
                             found->size);
}

void StencilPlan::groupBlocks(int64_t axis, int64_t coordinate) {
  // Enough to pay for cutting, yet the nests still share the cache.
  constexpr int64_t kGroupElements = 16384;
  bool staysInBlocks = std::ranges::all_of(passes, [&](const auto &planned) {
    return planned.pass.overhang[axis].width() == 0 && planned.tile[axis] == 0;
  });
  for (const BlockRun &run : listBlocks(cycle.axes[axis].frame, coordinate)) {
    int64_t size = staysInBlocks ? ceilDiv(kGroupElements, run.length) : 1;
    groups[axis].push_back({run, size, ceilDiv(run.count, size)});
    groupCounts[axis] += groups[axis].back().count;
  }
}

void StencilPlan::listTasks(int64_t statementCount, int64_t statementsPerStep) {
  int64_t position = 0;
  auto countStatements = [&] {
    return position / std::ssize(cycle.stages) * statementCount;
  };
  for (PlannedPass &planned : passes)
    for (const Pass::Entry &entry : planned.pass.entries) {
      const Cycle::Source &source = cycle.sources[entry.stage];
      int64_t number = countStatements() + source.statement;
      planned.tasks.push_back({number / statementsPerStep,
                               number % statementsPerStep, source.isCopy});
      ++position;
    }
  stepsPerRound = countStatements() / statementsPerStep;
}

StencilPlan::StencilPlan(std::span<const StencilStatement> statements,
                         std::span<Array *const> arrays,
                         int64_t statementsPerStep, int64_t steps) {
  constexpr int64_t kBytesPerStatement = 512;
  bytes = kBytesPerStatement * std::ssize(statements);
  std::optional<Cycle> recognised = Cycle::recognise(statements, arrays);
  if (!recognised)
    return;
  cycle = std::move(*recognised);

  // Without offsets, all that is left to gain is fusing a step's statements.
  if (!cycle.hasOffsets) {
    if (statementsPerStep == 1 ||
        std::ranges::any_of(cycle.axes, hasManyBlocks, &Cycle::Axis::frame))
      return;
    steps = 1;
  }

  Planner planner(cycle, arrays);
  int64_t period = std::ssize(cycle.stages);
  int64_t wanted =
      period * ceilDiv(steps * statementsPerStep, std::ssize(statements));
  int64_t length = planner.chooseLength(0, std::min(wanted, kMaxPassStages));
  if (length >= period)
    passes.push_back(planner.plan(0, length - length % period));
  else
    for (int64_t start = 0; start < period; start += length) {
      length =
          planner.chooseLength(start, std::min(period - start, kMaxPassStages));
      passes.push_back(planner.plan(start, length));
    }
  listTasks(std::ssize(statements), statementsPerStep);
  bytes += estimateBytes();

  const Array &first = *arrays.front();
  firstAddresses.resize(cycle.fields.size());
  if (!first.grid.holdsCopy(first.context->getRank()))
    return;
  for (int64_t axis = 0; axis < cycle.getRank(); ++axis) {
    int64_t coordinate = first.dimensions[axis].coordinate;
    groupBlocks(axis, coordinate);
    for (size_t field = 0; field < cycle.fields.size(); ++field)
      firstAddresses[field][axis] = cycle.axes[axis].frame.heldBefore(
          coordinate, cycle.fields[field].origin[axis]);
  }
}

int64_t StencilPlan::estimateBytes() const {
  constexpr int64_t kBytesPerNest = 1024;
  constexpr int64_t kNestsPerGhostAxis = 5;
  int64_t total = kBytesPerNest * std::ssize(cycle.stages);
  for (const Cycle::Axis &axis : cycle.axes)
    total *= axis.hasGhosts() ? kNestsPerGhostAxis : 1;
  for (const PlannedPass &planned : passes)
    total += std::ssize(planned.tasks) *
             static_cast<int64_t>(sizeof(Pass::Entry) + sizeof(Task));
  // The cache must keep it, or each execution would plan anew.
  return std::min(total, PlanCache::kMaxBytes / 2);
}
