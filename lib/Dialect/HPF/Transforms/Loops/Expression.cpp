//===- Expression.cpp - The region of a statement -------------------------===//

#include "Expression.h"

#include "hpf/Analysis/Speculation.h"
#include "hpf/Layout/Arithmetic.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::loops;

Expression::Expression(const Domain &domain, Value value, Block *site,
                       function_ref<bool(Operation *)> isInput,
                       std::optional<Accumulation> accumulation)
    : domain(domain), value(value), accumulation(accumulation),
      path(domain.getPath(site)),
      slice(domain.getAxes().front().loop, site, [&](Value each) {
        if (accumulation && each == accumulation->before)
          return true;
        Operation *op = each.getDefiningOp();
        if (!op || !isInput(op))
          return false;
        reads.push_back(op);
        return true;
      }) {
  for (Block *block : path) {
    if (!domain.isMasked(block))
      continue;
    if (auto branch = dyn_cast<scf::IfOp>(block->getParentOp())) {
      slice.add(branch.getCondition());
      continue;
    }
    Axis axis = getAxis(block);
    if (axis.hasMovingStart || axis.phase)
      slice.add(axis.loop.getStep());
    if (axis.hasMovingStart)
      slice.add(axis.loop.getLowerBound());
    if (axis.hasMovingEnd)
      slice.add(axis.loop.getUpperBound());
  }
  slice.add(value);
}

const Axis &Expression::getAxis(Block *body) const {
  return *llvm::find_if(domain.getAxes(), [&](const Axis &axis) {
    return axis.loop == body->getParentOp();
  });
}

bool Expression::isRecurrent() const {
  for (Axis axis : domain.getAxes())
    for (Value carried : axis.loop.getRegionIterArgs())
      if (slice.contains(carried) &&
          !(accumulation && carried == accumulation->before))
        return true;
  return false;
}

static Value emitLinear(OpBuilder &builder, Location loc,
                        const LinearExpr &expr) {
  return getValueOrCreateConstantIndexOp(builder, loc, expr.emit(builder, loc));
}

/// Emits whether the step divides the phase. For a step of 2 signs do not
/// matter, and the test is a plain sum that stencils are recognised by.
static Value emitIsInPhase(OpBuilder &builder, Axis axis,
                           const IRMapping &mapping) {
  Location loc = axis.loop.getLoc();
  int64_t step = LinearExpr::of(axis.loop.getStep()).constant;
  LinearExpr phase(axis.phase->constant);
  for (auto [atom, coefficient] : axis.phase->terms)
    phase = phase + LinearExpr::of(mapping.lookupOrDefault(atom)) * coefficient;
  LinearExpr reduced(layout::floorMod(phase.constant, step));
  for (auto [atom, coefficient] : phase.terms)
    reduced =
        reduced + LinearExpr::atom(atom) * layout::floorMod(coefficient, step);

  Value sum = emitLinear(builder, loc, reduced);
  Value remainder =
      arith::RemSIOp::create(builder, loc, sum, emitLinear(builder, loc, step));
  return arith::CmpIOp::create(builder, loc, arith::CmpIPredicate::eq,
                               remainder, emitLinear(builder, loc, 0));
}

Value Expression::emitMask(OpBuilder &builder, Block *block,
                           const IRMapping &mapping) const {
  if (!domain.isMasked(block))
    return nullptr;
  if (auto branch = dyn_cast<scf::IfOp>(block->getParentOp()))
    return emitRuns(builder, block,
                    mapping.lookupOrDefault(branch.getCondition()));

  Axis axis = getAxis(block);
  Location loc = axis.loop.getLoc();
  Value index = mapping.lookup(axis.loop.getInductionVar());
  Value mask = axis.phase ? emitIsInPhase(builder, axis, mapping) : nullptr;
  auto demand = [&](Value lhs, arith::CmpIPredicate predicate, Value rhs) {
    mask = emitBoth(builder, loc, mask,
                    arith::CmpIOp::create(builder, loc, predicate, lhs, rhs));
  };
  if (axis.hasMovingEnd)
    demand(index, arith::CmpIPredicate::slt,
           mapping.lookup(axis.loop.getUpperBound()));
  if (!axis.hasMovingStart)
    return mask;
  Value start = mapping.lookup(axis.loop.getLowerBound());
  Value step = mapping.lookupOrDefault(axis.loop.getStep());
  demand(index, arith::CmpIPredicate::sge, start);
  if (!isOneInteger(step)) {
    Value distance = arith::SubIOp::create(builder, loc, index, start);
    Value remainder = arith::RemSIOp::create(builder, loc, distance, step);
    demand(remainder, arith::CmpIPredicate::eq,
           emitNumber(builder, loc, index.getType(), 0));
  }
  return mask;
}

std::pair<Value, Value> Expression::emitBlocks(OpBuilder &builder,
                                               ArrayRef<Block *> blocks,
                                               IRMapping &mapping) const {
  if (blocks.empty())
    return {mapping.lookupOrDefault(value), nullptr};
  Location loc = blocks.front()->getParentOp()->getLoc();
  Value mask = emitMask(builder, blocks.front(), mapping);

  auto body = std::make_unique<Block>();
  OpBuilder inside(builder.getContext());
  inside.setInsertionPointToEnd(body.get());
  for (Operation &op : *blocks.front())
    if (slice.contains(&op))
      slice.clone(inside, &op, mapping);
  auto [result, innerMask] = emitBlocks(inside, blocks.drop_front(), mapping);

  // Masked iterations may run all that cannot fail, and then vectorise better.
  if (!mask ||
      llvm::all_of(*body, [](Operation &op) { return canSpeculate(&op); })) {
    builder.getBlock()->getOperations().splice(builder.getInsertionPoint(),
                                               body->getOperations());
    return {result, emitBoth(builder, loc, mask, innerMask)};
  }
  SmallVector<Value> results{result};
  if (innerMask)
    results.push_back(innerMask);
  scf::YieldOp::create(inside, loc, results);
  SmallVector<Value> zeros = llvm::map_to_vector(results, [&](Value each) {
    return emitNumber(builder, loc, each.getType(), 0);
  });
  auto branch =
      scf::IfOp::create(builder, loc, TypeRange(ValueRange(results)), mask,
                        /*addThenBlock=*/false, /*addElseBlock=*/true);
  branch.getThenRegion().push_back(body.release());
  inside.setInsertionPointToEnd(branch.elseBlock());
  scf::YieldOp::create(inside, loc, zeros);
  return {branch.getResult(0), innerMask ? branch.getResult(1) : mask};
}

std::pair<Value, Value> Expression::emit(OpBuilder &builder,
                                         ValueRange iterations,
                                         ValueRange elements) const {
  IRMapping mapping;
  for (auto [read, element] : llvm::zip_equal(reads, elements))
    mapping.map(read->getResult(0), element);
  if (accumulation)
    mapping.map(accumulation->before,
                accumulation->emitIdentity(builder, value.getLoc()));
  for (auto [axis, iteration] : llvm::zip_equal(domain.getAxes(), iterations)) {
    Value original = scf::ForOp(axis.loop).getInductionVar();
    Location loc = axis.loop->getLoc();
    Value distance = builder.createOrFold<arith::MulIOp>(
        loc, iteration, emitLinear(builder, loc, axis.step));
    Value index =
        emitLinear(builder, loc, LinearExpr::atom(distance) + axis.first);
    mapping.map(original, getValueOrCreateCastToIndexLike(
                              builder, loc, original.getType(), index));
  }
  auto [result, mask] = emitBlocks(builder, path, mapping);
  if (accumulation && accumulation->forgetsNaN())
    result = accumulation->spreadNaN(result, mapping);
  return {result, mask};
}
