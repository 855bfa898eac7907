//===- LastValue.cpp - The final value of a private scalar ----------------===//
//
// A scalar that iterations overwrite, but never read from each other, ends with
// the value that one of them gives it. Only that iteration needs to run.
//
//===----------------------------------------------------------------------===//

#include "Normalize.h"
#include "Restructure.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::loops;

namespace {
/// The paths by which an iteration passes a scalar on or replaces it.
struct Overwrites {
  Overwrites(scf::ForOp root, OpResult result)
      : root(root), scalar(root.getTiedLoopRegionIterArg(result)),
        isPrivate(follow(root.getTiedLoopYieldedValue(scalar), scalar)) {}

  /// `start` is what stands for the scalar in the loop around `use`.
  bool follow(OpOperand *use, Value start);
  bool decideBy(ValueRange deciders);

  scf::ForOp root;
  BlockArgument scalar;
  /// The uses of new values, each with its `start`.
  SmallVector<std::pair<OpOperand *, Value>> writes;
  /// The values that are either the old or a new one.
  llvm::SetVector<Value> merges;
  /// Whether all iterations write if any does.
  bool isUniform = true;
  bool isPrivate;
};
} // namespace

bool Overwrites::decideBy(ValueRange deciders) {
  return llvm::all_of(deciders, [&](Value decider) {
    isUniform &= root.isDefinedOutsideOfLoop(decider);
    return !dependsOn(decider, scalar, root);
  });
}

bool Overwrites::follow(OpOperand *use, Value start) {
  Value value = use->get();
  if (value == start)
    return true;
  if (!dependsOn(value, scalar, root)) {
    writes.emplace_back(use, start);
    return true;
  }
  if (!value.getDefiningOp() ||
      !start.getParentRegion()->isAncestor(value.getParentRegion()))
    return false;
  if (!merges.insert(value))
    return true;
  if (std::optional<Choice> choice = Choice::match(value))
    return decideBy(choice->condition) && follow(choice->ifTrue, start) &&
           follow(choice->ifFalse, start);
  auto loop = value.getDefiningOp<scf::ForOp>();
  if (!loop)
    return false;
  BlockArgument carried = loop.getTiedLoopRegionIterArg(cast<OpResult>(value));
  merges.insert(carried);
  return decideBy(loop->getOperands().take_front(3)) &&
         follow(loop.getTiedLoopYieldedValue(carried), carried) &&
         follow(loop.getTiedLoopInit(carried), start);
}

/// Clones the part of `root` that computes `result`.
static OpResult cloneFor(OpBuilder &builder, scf::ForOp root, Value result,
                         IRMapping &mapping) {
  Slice slice(root);
  slice.add(result);
  slice.clone(builder, mapping);
  return cast<OpResult>(mapping.lookup(result));
}

/// Turns a copy of the nest into a reduction that yields the index of the last
/// iteration that writes `result`, or of the first. It yields `none` if none
/// does.
static Value searchWrite(OpBuilder &builder, OpResult result, Value none,
                         bool wantsFirst) {
  auto loop = cast<scf::ForOp>(result.getOwner());
  Overwrites overwrites(loop, result);
  loop.getTiedLoopInit(result)->set(none);
  overwrites.merges.insert(result);
  overwrites.merges.insert(overwrites.scalar);
  for (Value merge : overwrites.merges)
    merge.setType(none.getType());
  for (auto [use, start] : overwrites.writes) {
    OpBuilder inside(use->getOwner());
    use->set(arith::getReductionOp(
        wantsFirst ? arith::AtomicRMWKind::mins : arith::AtomicRMWKind::maxs,
        inside, loop.getLoc(), start, loop.getInductionVar()));
  }
  IRMapping mapping;
  Value found = cloneFor(builder, loop, result, mapping);
  loop.erase();
  return found;
}

/// Matches `if (x > extremum) { extremum = x; result = ... }`, and returns the
/// use of the extremum in the comparison.
static OpOperand *matchExtremum(scf::ForOp root, OpResult result) {
  auto getChoice = [&](BlockArgument carried) {
    auto choice = Choice::match(root.getTiedLoopYieldedValue(carried)->get());
    return choice && choice->ifFalse->get() == carried ? choice : std::nullopt;
  };
  std::optional<Choice> place =
      getChoice(root.getTiedLoopRegionIterArg(result));
  Operation *compare = place ? place->condition.getDefiningOp() : nullptr;
  if (!isa_and_present<arith::CmpIOp, arith::CmpFOp>(compare))
    return nullptr;
  for (OpOperand &use : compare->getOpOperands()) {
    auto extremum = dyn_cast<BlockArgument>(use.get());
    if (!extremum || !root.getTiedLoopInit(extremum) || !extremum.hasNUses(2))
      continue;
    std::optional<Choice> update = getChoice(extremum);
    if (update && update->condition == place->condition &&
        Accumulation::match(
            extremum, root.getTiedLoopYieldedValue(extremum)->get(), root))
      return &use;
  }
  return nullptr;
}

/// Makes `use`'s comparison hold just for the operands that equal `extremum`
/// and beat its `initial` value.
static void compareWithFinal(OpOperand &use, Value initial, Value extremum) {
  Operation *compare = use.getOwner();
  Location loc = compare->getLoc();
  Value operand = compare->getOperand(1 - use.getOperandNumber());
  OpBuilder builder(compare);
  use.set(initial);
  Value beats = builder.clone(*compare)->getResult(0);
  Value equals = isa<arith::CmpIOp>(compare)
                     ? builder.createOrFold<arith::CmpIOp>(
                           loc, arith::CmpIPredicate::eq, operand, extremum)
                     : builder.createOrFold<arith::CmpFOp>(
                           loc, arith::CmpFPredicate::OEQ, operand, extremum);
  compare->replaceAllUsesWith(
      arith::AndIOp::create(builder, loc, beats, equals));
}

static bool isStrict(Operation *compare) {
  if (auto floats = dyn_cast<arith::CmpFOp>(compare))
    return floats.getPredicate() == arith::CmpFPredicate::OGT ||
           floats.getPredicate() == arith::CmpFPredicate::OLT;
  return !arith::applyCmpPredicate(cast<arith::CmpIOp>(compare).getPredicate(),
                                   APInt(1, 0), APInt(1, 0));
}

std::optional<LastValue> loops::emitLastValue(OpBuilder &builder,
                                              scf::ForOp root,
                                              const Statement &statement) {
  OpResult result = statement.results.front();
  Overwrites overwrites(root, result);
  OpOperand *extremum = matchExtremum(root, result);
  auto isRecurrent = [&](Value carried) {
    return statement.slice.contains(carried) && carried != overwrites.scalar &&
           !(extremum && carried == extremum->get());
  };
  if (!overwrites.isPrivate ||
      llvm::any_of(root.getRegionIterArgs(), isRecurrent) ||
      (!overwrites.isUniform && !statement.slice.isDistributed()))
    return std::nullopt;

  Location loc = root.getLoc();
  ArithBuilder math(builder, loc);
  Value lower = root.getLowerBound();
  Value upper = root.getUpperBound();
  Value one = emitNumber(builder, loc, lower.getType(), 1);
  LastValue last;
  Value index;
  if (overwrites.isUniform) {
    Value trips = emitTripCount(builder, loc, lower, upper, root.getStep());
    index = math.add(lower, math.mul(math.sub(trips, one), root.getStep()));
  } else {
    bool wantsFirst = extremum && isStrict(extremum->getOwner());
    Value none = wantsFirst ? upper : math.sub(lower, one);
    Value best;
    if (extremum) {
      IRMapping mapping;
      best =
          cloneFor(builder, root,
                   root.getTiedLoopResult(cast<BlockArgument>(extremum->get())),
                   mapping);
      last.searches.push_back(best.getDefiningOp<scf::ForOp>());
    }
    IRMapping mapping;
    OpResult copy = cloneFor(builder, root, result, mapping);
    if (extremum)
      compareWithFinal(
          mapping.lookup(extremum->getOwner())
              ->getOpOperand(extremum->getOperandNumber()),
          root.getTiedLoopInit(cast<BlockArgument>(extremum->get()))->get(),
          best);
    index = searchWrite(builder, copy, none, wantsFirst);
    last.searches.push_back(index.getDefiningOp<scf::ForOp>());
  }

  Value from = arith::MaxSIOp::create(builder, loc, index, lower);
  Value to = arith::MinSIOp::create(builder, loc, math.add(index, one), upper);
  IRMapping mapping;
  last.value = cloneFor(builder, root, result, mapping);
  last.decider = last.value.getDefiningOp<scf::ForOp>();
  last.decider.setLowerBound(from);
  last.decider.setUpperBound(to);
  return last;
}
