//===- Sweep.cpp - A statement that needs no partner ----------------------===//

#include "Sweep.h"

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

/// Returns null after an error, or if there is nothing to do.
static std::unique_ptr<StatementPlan> planSweep(const char *site,
                                                const Array &array,
                                                const Subscript *subscripts,
                                                int64_t vectorBytes) {
  Context &context = *array.context;
  if (context.raiseIf(site, checkSubscripts("target", array, subscripts)) ||
      selectsNothing(array, subscripts))
    return nullptr;
  Side target(array, subscripts, context.getRank());
  Tiling::Limits limits;
  if (vectorBytes != 0) {
    limits.pieces = kMaxTilePieces;
    target.permute(orderByStorage(target, target));
  }
  Side source = Side::constantLike(target);
  return std::make_unique<StatementPlan>(context, std::move(target),
                                         std::move(source), limits,
                                         /*visitsSource=*/false, vectorBytes);
}

void Sweep::begin(const char *statementSite, const Array *target,
                  const Subscript *subscripts, int64_t vectorBytes) {
  context.beginStatement();
  site = statementSite;
  plan = nullptr;
  hasTile = false;
  if (!target)
    return;
  PlanKey key = {vectorBytes};
  key.add(*target, subscripts);
  plan = context.plans.get<StatementPlan>(
      key, [&] { return planSweep(site, *target, subscripts, vectorBytes); });
  if (!plan)
    return;
  ++plan->executions;
  hasTile = plan->tiling.findFirst(position);
  tile.data = target->data + plan->target.offset;
}

static int64_t countOwned(const Side &side, const Tile &tile) {
  int64_t elements = 1;
  for (size_t axis = 0; axis < side.axes.size(); ++axis)
    elements *= side.axes[axis].section.countOwned(side.axes[axis].coordinate,
                                                   tile.ranges[axis]);
  return elements;
}

const Tile *Sweep::nextTile() {
  if (!hasTile) {
    end(plan);
    return nullptr;
  }
  for (size_t axis = 0; axis < plan->target.axes.size(); ++axis)
    tile.ranges[axis] = plan->tiling.rangeOf(position, axis);
  if (context.meter.isOn()) [[unlikely]]
    context.meter.costs.elements += countOwned(plan->target, tile);
  if (plan->vectorBytes != 0 && !lines.replay(*plan, tile)) {
    plan->storeSlicer.slice(plan->tiling, position, {context.plans, *plan},
                            plan->executions, portion);
    lines.start(*plan, portion, tile);
  }
  hasTile = plan->tiling.findNext(position);
  return &tile;
}

Statement *hpfSweepBegin(const char *site, Descriptor *targetDescriptor,
                         const Subscript *subscripts, int64_t vectorBytes) {
  Array *target = Array::from(site, targetDescriptor);
  Sweep &sweep = *(target ? *target->context : Context::getCurrent()).sweep;
  sweep.begin(site, target, subscripts, vectorBytes);
  return &sweep;
}
