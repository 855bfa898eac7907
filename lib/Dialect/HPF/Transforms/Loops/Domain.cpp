//===- Domain.cpp - The iterations of one statement -----------------------===//

#include "Domain.h"

#include "Accumulation.h"
#include "Normalize.h"

#include "hpf/Analysis/Speculation.h"
#include "hpf/Layout/Arithmetic.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::loops;

Value loops::emitIf(OpBuilder &builder, Location loc, Value condition,
                    Value state, function_ref<Value()> then,
                    function_ref<Value()> otherwise) {
  if (!condition)
    return then();
  auto branch = scf::IfOp::create(
      builder, loc, state ? TypeRange(state.getType()) : TypeRange(), condition,
      /*addThenBlock=*/true, /*addElseBlock=*/true);
  OpBuilder::InsertionGuard guard(builder);
  for (auto [region, body] :
       llvm::zip(branch->getRegions(), std::array{then, otherwise})) {
    builder.setInsertionPointToEnd(&region.front());
    Value result = body ? body() : state;
    scf::YieldOp::create(builder, loc,
                         state ? ValueRange(result) : ValueRange());
  }
  return state ? branch.getResult(0) : nullptr;
}

Value loops::emitBoth(OpBuilder &builder, Location loc, Value lhs, Value rhs) {
  if (lhs && rhs)
    return builder.createOrFold<arith::AndIOp>(loc, lhs, rhs);
  return lhs ? lhs : rhs;
}

static bool isThenBlock(Block *block) {
  return block->getParent()->getRegionNumber() == 0;
}

Value loops::emitRuns(OpBuilder &builder, Block *block, Value condition) {
  if (isThenBlock(block))
    return condition;
  Location loc = condition.getLoc();
  return arith::XOrIOp::create(
      builder, loc, condition,
      arith::ConstantIntOp::create(builder, loc, 1, 1));
}

//===----------------------------------------------------------------------===//
// Invariants
//===----------------------------------------------------------------------===//

bool Domain::isInvariant(Value value) {
  if (root.isDefinedOutsideOfLoop(value))
    return true;
  if (auto known = invariance.find(value); known != invariance.end())
    return known->second;
  Operation *op = value.getDefiningOp();
  bool result = op && op->getNumRegions() == 0 &&
                llvm::all_of(op->getOperands(), [&](Value operand) {
                  return isInvariant(operand);
                });
  return invariance[value] = result;
}

Value Domain::hoist(Value value) {
  if (root.isDefinedOutsideOfLoop(value) || hoisted.contains(value))
    return hoisted.lookupOrDefault(value);
  Operation *op = value.getDefiningOp();
  if (!isInvariant(value) ||
      !llvm::all_of(op->getOperands(),
                    [&](Value operand) { return hoist(operand) != nullptr; }))
    return nullptr;
  if (canSpeculate(op)) {
    builder.clone(*op, hoisted);
    return hoisted.lookup(value);
  }

  // What may fail runs only if the nest would have run it.
  if (isConditional(op->getBlock()) ||
      !value.getType().isSignlessIntOrIndexOrFloat() ||
      op->getNumResults() != 1)
    return nullptr;
  Value result = emitIf(builder, loc, emitHasIterations(),
                        emitNumber(builder, loc, value.getType(), 0), [&] {
                          return builder.clone(*op, hoisted)->getResult(0);
                        });
  hoisted.map(value, result);
  return result;
}

SmallVector<int64_t> Domain::getAxesOf(const LinearExpr &expr) const {
  SmallVector<int64_t> depths;
  for (auto [depth, axis] : llvm::enumerate(axes))
    if (expr.terms.contains(scf::ForOp(axis.loop).getInductionVar()))
      depths.push_back(depth);
  return depths;
}

std::optional<LinearExpr> Domain::localize(const LinearExpr &expr) {
  LinearExpr result(expr.constant);
  for (auto [atom, coefficient] : expr.terms) {
    Value local =
        getAxesOf(LinearExpr::atom(atom)).empty() ? hoist(atom) : atom;
    if (!local)
      return std::nullopt;
    result = result + LinearExpr::atom(local) * coefficient;
  }
  return result;
}

std::optional<LinearExpr> Domain::localize(OpFoldResult value) {
  return localize(LinearExpr::of(value));
}

Value Domain::emit(const LinearExpr &expr) {
  // The verifier would reject constant subscripts of a loop that never runs.
  return getValueOrCreateConstantIndexOp(builder, loc, expr.emit(builder, loc));
}

//===----------------------------------------------------------------------===//
// The box
//===----------------------------------------------------------------------===//

SmallVector<Block *> Domain::getPath(Block *block) const {
  SmallVector<Block *> path{block};
  while (path.front()->getParentOp() != root)
    path.insert(path.begin(), path.front()->getParentOp()->getBlock());
  return path;
}

bool Domain::isMasked(Block *block) const { return !unmasked.contains(block); }

bool Domain::isConditional(Block *block) const {
  return llvm::any_of(getPath(block),
                      [&](Block *each) { return isMasked(each); });
}

LinearExpr Domain::getExtremum(End end, const LinearExpr &lhs,
                               const LinearExpr &rhs) {
  if (isNonNegativeAt(lhs - rhs, root))
    return end == End::Greatest ? lhs : rhs;
  if (isNonNegativeAt(rhs - lhs, root))
    return end == End::Greatest ? rhs : lhs;
  std::array operands{emit(lhs), emit(rhs)};
  return LinearExpr::atom(
      end == End::Greatest
          ? arith::MaxSIOp::create(builder, loc, operands).getResult()
          : arith::MinSIOp::create(builder, loc, operands).getResult());
}

Value Domain::emitCount(const Axis &axis) {
  Value first = emit(axis.first);
  Value limit = emit(axis.limit);
  return emitTripCount(builder, loc, first, limit, emit(axis.step));
}

LinearExpr Domain::getLast(const Axis &axis) {
  std::optional<int64_t> step = axis.step.getConstant();
  std::optional<int64_t> span = (axis.limit - 1 - axis.first).getConstant();
  if (step == 1)
    return axis.limit - 1;
  if (step && span)
    return axis.first + layout::floorDiv(*span, *step) * *step;
  Value count = emitCount(axis);
  return axis.first - axis.step +
         LinearExpr::atom(
             arith::MulIOp::create(builder, loc, count, emit(axis.step)));
}

std::optional<LinearExpr> Domain::getBound(const LinearExpr &expr, End end) {
  LinearExpr bound(expr.constant);
  for (auto [atom, coefficient] : expr.terms) {
    End wanted =
        (coefficient > 0) == (end == End::Least) ? End::Least : End::Greatest;
    SmallVector<int64_t> depths = getAxesOf(LinearExpr::atom(atom));
    Operation *op = atom.getDefiningOp();
    std::optional<LinearExpr> part;
    if (!depths.empty()) {
      const Axis &axis = axes[depths.front()];
      part = wanted == End::Least ? axis.first : getLast(axis);
    } else if (isInvariant(atom)) {
      part = localize(LinearExpr::atom(atom));
    } else if (isa_and_present<arith::MaxSIOp, arith::MinSIOp>(op)) {
      auto lhs = getBound(LinearExpr::of(op->getOperand(0)), wanted);
      auto rhs = getBound(LinearExpr::of(op->getOperand(1)), wanted);
      if (lhs && rhs)
        part = getExtremum(isa<arith::MaxSIOp>(op) ? End::Greatest : End::Least,
                           *lhs, *rhs);
    }
    if (!part)
      return std::nullopt;
    bound = bound + *part * coefficient;
  }
  return bound;
}

/// Matches a start of `base ± x mod step`.
bool Domain::enterRedBlack(Axis &axis) {
  LinearExpr start = LinearExpr::of(axis.loop.getLowerBound());
  for (auto [atom, sign] : start.terms) {
    std::optional<Division> division = Division::match(atom);
    if (isInvariant(atom) || !division || !division->isRemainder ||
        std::abs(sign) != 1 || axis.step != division->divisor)
      continue;
    auto base = localize(start - LinearExpr::atom(atom) * sign);
    auto dividend = localize(division->dividend);
    if (!base || !dividend || !getAxesOf(*base).empty())
      return false;
    if (division->truncates)
      requirements.push_back(*getBound(*dividend, End::Least));
    axis.first = *base - (sign > 0 ? 0 : division->divisor - 1);
    axis.phase = LinearExpr::atom(axis.loop.getInductionVar()) - *base -
                 *dividend * sign;
    return true;
  }
  return false;
}

LogicalResult Domain::enterLoop(scf::ForOp loop) {
  std::optional<LinearExpr> step = localize(OpFoldResult(loop.getStep()));
  std::optional<LinearExpr> limit =
      getBound(LinearExpr::of(loop.getUpperBound()), End::Greatest);
  if (!step || !limit || !getAxesOf(*step).empty())
    return failure();
  Axis axis{loop,
            0,
            *limit,
            *step,
            !isInvariant(loop.getLowerBound()),
            !isInvariant(loop.getUpperBound())};
  if (axis.hasMovingStart && enterRedBlack(axis)) {
    axis.hasMovingStart = false;
  } else {
    auto first = getBound(LinearExpr::of(loop.getLowerBound()), End::Least);
    // Nearly all of the box around a band would be masked.
    if (!first || (axis.hasMovingStart && axis.hasMovingEnd))
      return failure();
    axis.first = *first;
  }
  if (axis.hasMovingStart || axis.phase)
    axis.step = 1;
  else if (!axis.hasMovingEnd)
    unmasked.insert(loop.getBody());
  axes.push_back(axis);
  return success();
}

bool Domain::narrow(const LinearExpr &expr) {
  SmallVector<int64_t> depths = getAxesOf(expr);
  if (depths.size() != 1)
    return false;
  Axis &axis = axes[depths.front()];
  LinearExpr index = LinearExpr::atom(axis.loop.getInductionVar());
  int64_t coefficient = expr.terms.lookup(axis.loop.getInductionVar());
  if (coefficient == 1 && axis.step == 1)
    axis.first = getExtremum(End::Greatest, axis.first, index - expr);
  else if (coefficient == -1)
    axis.limit = getExtremum(End::Least, axis.limit, expr + index + 1);
  else
    return false;
  return true;
}

void Domain::enterBranch(Block *block) {
  Value condition = cast<scf::IfOp>(block->getParentOp()).getCondition();
  if (Value invariant = hoist(condition)) {
    preconditions.push_back(emitRuns(builder, block, invariant));
    unmasked.insert(block);
    return;
  }
  LinearFacts facts = LinearFacts::of(condition, isThenBlock(block));
  for (const LinearExpr &zero : facts.zeros)
    facts.nonNegatives.append({zero, zero * -1});
  for (const LinearExpr &fact : facts.nonNegatives) {
    std::optional<LinearExpr> local = localize(fact);
    facts.areComplete &= local && narrow(*local);
  }
  if (facts.areComplete)
    unmasked.insert(block);
}

LogicalResult Domain::enter(Block *site) {
  for (Block *block : getPath(site)) {
    auto loop = dyn_cast<scf::ForOp>(block->getParentOp());
    if (!loop)
      enterBranch(block);
    else if (failed(enterLoop(loop)))
      return failure();
  }
  return success();
}

void Domain::require(const LinearExpr &expr) {
  LinearExpr least = *getBound(expr, End::Least);
  if (isNonNegativeAt(least, root))
    return;
  if (axes.size() == 1 && axes.front().step == 1 && narrow(expr))
    hasClipped = true;
  else if (!llvm::is_contained(requirements, least))
    requirements.push_back(least);
}

Value Domain::emitAll(ArrayRef<LinearExpr> nonNegatives,
                      ArrayRef<Value> conditions) {
  Value all;
  for (Value condition : conditions)
    all = emitBoth(builder, loc, all, condition);
  for (const LinearExpr &expr : nonNegatives) {
    if (isNonNegativeAt(expr, root))
      continue;
    Value value = emit(expr);
    all = emitBoth(builder, loc, all,
                   builder.createOrFold<arith::CmpIOp>(
                       loc, arith::CmpIPredicate::sge, value, emit(0)));
  }
  return all;
}

Value Domain::emitGuard() { return emitAll(requirements); }

Value Domain::emitHasIterations() {
  return emitAll(
      llvm::map_to_vector<3>(
          axes, [](const Axis &axis) { return axis.limit - 1 - axis.first; }),
      preconditions);
}

MixedSubscript Domain::emitSubscript(const LinearExpr &expr) {
  SmallVector<int64_t> depths = getAxesOf(expr);
  if (depths.empty())
    return {emit(expr), builder.getIndexAttr(0), builder.getIndexAttr(1),
            /*isScalar=*/true};
  Axis &axis = axes[depths.front()];
  Value index = axis.loop.getInductionVar();
  int64_t scale = expr.terms.lookup(index);
  LinearExpr offset = expr - LinearExpr::atom(index) * scale;
  return {emit(axis.first * scale + offset),
          emit((axis.limit - 1) * scale + offset), emit(axis.step * scale)};
}
