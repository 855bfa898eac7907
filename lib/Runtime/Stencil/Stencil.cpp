//===- Stencil.cpp - Stencil statements while they run --------------------===//

#include "Stencil.h"

#include "../Context.h"
#include "../Memory.h"
#include "Odometer.h"

#include <ranges>

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

//===----------------------------------------------------------------------===//
// Starting
//===----------------------------------------------------------------------===//

/// Whether two of the arrays share memory, which only a caller's can. Each rank
/// sees just its own part, so they have to agree.
static bool overlapAnywhere(std::span<Array *const> arrays) {
  if (arrays.size() == 1 ||
      !std::ranges::contains(arrays, Array::Storage::Callers, &Array::storage))
    return false;
  uint64_t overlap = 0;
  for (size_t later = 1; later < arrays.size(); ++later)
    for (const Array *earlier : arrays.first(later))
      overlap |= earlier->mayAlias(*arrays[later]);
  arrays.front()->context->transport->agreeOnLargest({&overlap, 1});
  return overlap != 0;
}

/// Also lists, in `key`, all that a plan depends on.
bool Stencil::listArrays(std::span<const StencilStatement> statements) {
  fields.clear();
  for (const StencilStatement &statement : statements) {
    key.insert(key.end(), {statement.operandCount, statement.colouring});
    for (const StencilOperand *operand :
         std::span(statement.operands, statement.operandCount)) {
      auto *array = static_cast<Array *>(operand->array);
      if (array->context != &context)
        return false;
      auto known = std::ranges::find(fields, array);
      key.push_back(known - fields.begin());
      if (known == fields.end()) {
        fields.push_back(array);
        key.push_back(array->layoutId);
        for (int64_t axis = 0; axis < array->rank; ++axis) {
          auto [below, above] = Halo::of(*array).getDeclaredReach(axis);
          key.insert(key.end(), {below, above});
        }
      }
      for (int64_t axis = 0; axis < array->rank; ++axis) {
        const Subscript &subscript = operand->subscripts[axis];
        key.insert(key.end(),
                   {subscript.lower, subscript.upper, subscript.stride,
                    subscript.isScalar, operand->shifts[axis]});
      }
    }
  }
  return true;
}

bool Stencil::begin(const char *statementSite,
                    std::span<const StencilStatement> statements,
                    int64_t statementsPerStep, int64_t steps) {
  if (steps <= 0)
    return false;
  context.beginStatement();
  int64_t plannedSteps = std::min(steps, kMaxPassStages);
  key = {statementsPerStep, plannedSteps};
  plan = !listArrays(statements)
             ? nullptr
             : context.plans.get<StencilPlan>(key, [&] {
                 return std::make_unique<StencilPlan>(
                     statements, fields, statementsPerStep, plannedSteps);
               });
  if (!plan || plan->passes.empty() || overlapAnywhere(fields)) {
    context.meter.switchTo(nullptr);
    return false;
  }
  site = statementSite;
  addScratchArrays();
  place.fields = fields;
  place.firstAddresses = plan->firstAddresses;
  cursor.reset();
  work = run(steps);
  return true;
}

const StencilWork *Stencil::next() {
  if (cursor)
    ++*cursor;
  else
    cursor = work->begin();
  return *cursor == std::default_sentinel ? nullptr : &**cursor;
}

void Stencil::addScratchArrays() {
  for (const Cycle::Field &field :
       std::span(plan->cycle.fields).subspan(fields.size())) {
    auto *scratch = new Array(*fields[field.array]);
    scratch->dimensions = scratch->dimensionsOn(context.getRank());
    const LocalDimension &last = scratch->dimensions[scratch->rank - 1];
    scratch->halo = nullptr;
    scratchArrays.emplace_back(scratch, hpfArrayFree);
    if (!scratch->allocatePrivately(last.localStride * last.localExtent *
                                    scratch->elementBytes))
      context.failToAllocate(site,
                             "a copy of the target, which the inputs overlap");
    fields.push_back(scratch);
  }
}

//===----------------------------------------------------------------------===//
// Running
//===----------------------------------------------------------------------===//

void Stencil::startExchange(const StencilPlan::PlannedPass &planned) {
  stale.clear();
  for (const auto &[field, shape] : planned.halos) {
    Halo &halo = Halo::of(*fields[field]);
    if (!halo.cover(*fields[field], shape))
      context.failToAllocate(site, "a halo");
    if (!std::exchange(halo.isFresh, true))
      stale.push_back(fields[field]);
  }
  if (!stale.empty() && !exchange.start(stale))
    context.failToAllocate(site, "the messages of a halo");
  for (int64_t field : planned.targets)
    Halo::of(*fields[field]).isFresh = false;
}

/// Makes the nests of `planned` those of the workplace, unless they are.
void Stencil::cut(StencilPlan::PlannedPass &planned) {
  const Cycle &cycle = plan->cycle;
  key.clear();
  for (int64_t axis = 0; axis < cycle.getRank(); ++axis)
    key.push_back(place.blocks[axis].first);
  for (const Array *field : fields)
    key.insert(key.end(), {reinterpret_cast<intptr_t>(field->data),
                           field->halo ? field->halo->getLayoutId() : 0});
  if (key == planned.nestsKey)
    return;
  planned.nestsKey = key;

  // A stage's first run in the pass reaches farthest.
  planned.nests.assign(cycle.stages.size(), {});
  for (const Pass::Entry &entry :
       planned.pass.entries | std::views::take(cycle.stages.size()))
    planned.nests[entry.stage] =
        cutIntoNests(cycle, entry.stage, entry.overhang, place);
}

void Stencil::copy(const Box &box, int64_t stage) const {
  int64_t bytes =
      fields[plan->cycle.stages[stage].references[0].array]->elementBytes;
  auto getElements = [&](const Stream &stream) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): streams hold addresses.
    return Elements{reinterpret_cast<char *>(stream.start),
                    {stream.step / bytes, stream.lineStep / bytes}};
  };
  copyBox(getElements(box.streams[0]), getElements(box.streams[1]),
          {box.count, box.lines}, 2, bytes);
}

namespace {
/// The tiles of some blocks. The last dimension varies fastest, so that a tile
/// finds in the cache what its skew makes it take over from the one before.
class Tiles {
public:
  Tiles(const StencilPlan::PlannedPass &planned, const Workplace &place,
        int64_t rank)
      : planned(planned), place(place), rank(rank), tile(countTiles(), rank) {}

  explicit operator bool() const { return static_cast<bool>(tile); }
  void operator++() { ++tile; }

  /// The positions at which `entry` runs in the current tile.
  std::span<const Range> getWindow(const Pass::Entry &entry) {
    for (int64_t axis = 0; axis < rank; ++axis) {
      window[axis] = {-entry.overhang[axis].below,
                      place.blocks[axis].length + entry.overhang[axis].above};
      int64_t size = planned.tile[axis];
      if (size == 0)
        continue;
      int64_t number = tile[rank - 1 - axis];
      int64_t start = number * size - entry.skew[axis];
      if (number != 0)
        window[axis].begin = std::max(window[axis].begin, start);
      window[axis].end = std::min(window[axis].end, start + size);
    }
    return std::span(window).first(rank);
  }

private:
  PerDimension<int64_t> countTiles() const {
    PerDimension<int64_t> counts = {};
    for (int64_t axis = 0; axis < rank; ++axis) {
      int64_t span = place.blocks[axis].length + planned.pass.skew[axis] +
                     planned.pass.overhang[axis].above;
      int64_t size = planned.tile[axis];
      counts[rank - 1 - axis] = size == 0 ? 1 : ceilDiv(span, size);
    }
    return counts;
  }

  const StencilPlan::PlannedPass &planned;
  const Workplace &place;
  int64_t rank;
  Odometer tile;
  PerDimension<Range> window;
};
} // namespace

// Only the coroutine itself can yield, so it holds the whole loop nest.
// NOLINTNEXTLINE(readability-function-cognitive-complexity)
std::generator<const StencilWork &> Stencil::run(int64_t steps) {
  const Cycle &cycle = plan->cycle;
  int64_t rank = cycle.getRank();
  StencilWork item = {};
  for (int64_t first = 0, number = 0;;) {
    StencilPlan::PlannedPass &planned = plan->passes[number];
    int64_t left = steps - first;
    if (planned.tasks.front().step >= left)
      break;
    startExchange(planned);

    for (Odometer group(plan->groupCounts, rank); group; ++group) {
      for (int64_t axis = 0; axis < rank; ++axis)
        place.blocks[axis] = plan->getGroup(axis, group[axis]);
      cut(planned);
      for (Tiles tiles(planned, place, rank); tiles; ++tiles)
        for (size_t position = 0; position < planned.tasks.size(); ++position) {
          const Pass::Entry &entry = planned.pass.entries[position];
          const StencilPlan::Task &task = planned.tasks[position];
          if (task.step >= left)
            break;
          std::span<const Range> window = tiles.getWindow(entry);
          for (StageNest &nest : planned.nests[entry.stage]) {
            if (!nest.clip(window))
              continue;
            if (nest.touchesHalo && exchange.isPending())
              exchange.finish();
            item = {task.statement, first + task.step, &nest.box};
            do {
              if (task.isCopy) {
                copy(nest.box, entry.stage);
                continue;
              }
              context.meter.costs.elements += nest.box.count * nest.box.lines;
              co_yield item;
            } while (nest.advance());
          }
        }
    }

    if (exchange.isPending())
      exchange.finish();
    if (++number == std::ssize(plan->passes)) {
      number = 0;
      first += plan->stepsPerRound;
    }
  }
  exchange.settle();
  scratchArrays.clear();
  context.endStatement(site);
}

//===----------------------------------------------------------------------===//
// Interface
//===----------------------------------------------------------------------===//

Stencil *hpfStencilBegin(const char *site, int64_t statementCount,
                         const StencilStatement *statements,
                         int64_t statementsPerStep, int64_t steps) {
  Context *context =
      static_cast<Array *>(statements->operands[0]->array)->context;
  if (!context ||
      !context->stencil->begin(site, std::span(statements, statementCount),
                               statementsPerStep, steps))
    return nullptr;
  return context->stencil.get();
}

const StencilWork *hpfNextStencilWork(Stencil *stencil) {
  return stencil->next();
}

void hpfHaloDeclare(const char *site, Descriptor *descriptor,
                    const int64_t *below, const int64_t *above,
                    int64_t periodic, int64_t hasCorners) {
  Array *array = Array::from(site, descriptor);
  if (!array)
    return;
  HaloShape shape = {.axes = {}, .hasCorners = hasCorners != 0};
  for (int64_t axis = 0; axis < array->rank; ++axis) {
    if (int64_t least = std::min(below[axis], above[axis]); least < 0) {
      array->context->raise(site, message("the halo has the negative width ",
                                          least, " in dimension ", axis));
      return;
    }
    // No input lies farther off than the array is long.
    int64_t extent = array->dimensions[axis].layout.extent;
    shape.axes[axis].reach = {std::min(below[axis], extent),
                              std::min(above[axis], extent)};
    shape.axes[axis].wraps = periodic >> axis & 1;
  }
  Halo::of(*array).declare(shape);
}

void hpfHaloExpire(Descriptor *descriptor) {
  if (Halo *halo = static_cast<Array *>(descriptor)->halo.get())
    halo->isFresh = false;
}
