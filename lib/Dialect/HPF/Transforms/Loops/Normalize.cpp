//===- Normalize.cpp - Preparing a nest for analysis ----------------------===//

#include "Normalize.h"

#include "Accumulation.h"

#include "hpf/Analysis/LinearExpr.h"
#include "hpf/Analysis/Speculation.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::loops;

namespace {
/// The upstream lowering drops the attributes of a loop, and with them an
/// assertion of independence.
struct AttributeKeeper : RewriterBase::Listener {
  void notifyOperationReplaced(Operation *op, ValueRange) override {
    if (isa<affine::AffineForOp>(op))
      op->getPrevNode()->setDiscardableAttrs(
          op->getDiscardableAttrDictionary());
  }
};
} // namespace

LogicalResult loops::lowerAffineNests(Operation *function) {
  // An inner affine op may use the index of an outer affine loop only while
  // that is one, so whole nests are lowered.
  llvm::SetVector<Operation *> nests;
  function->walk([&](Operation *op) {
    Operation *outermost = nullptr;
    if (isa<GetOp, SetOp>(op))
      for (Operation *parent = op; parent; parent = parent->getParentOp())
        if (isa<scf::ForOp, affine::AffineForOp>(parent))
          outermost = parent;
    if (outermost)
      nests.insert(outermost);
  });

  MLIRContext *context = function->getContext();
  RewritePatternSet patterns(context);
  populateAffineToStdConversionPatterns(patterns);
  ConversionTarget target(*context);
  target.addLegalDialect<arith::ArithDialect, memref::MemRefDialect,
                         scf::SCFDialect>();
  AttributeKeeper keeper;
  ConversionConfig config;
  config.listener = &keeper;
  config.allowPatternRollback = false;
  config.foldingMode = DialectConversionFoldingMode::Never;
  return applyPartialConversion(nests.getArrayRef(), target,
                                std::move(patterns), config);
}

static void hoistOutOf(scf::ForOp loop) {
  loop.getBody()->walk([&](Operation *op) {
    auto scalar = dyn_cast<memref::AllocaOp>(op);
    bool isMovable = canSpeculate(op) ||
                     (scalar && scalar.getType().getRank() == 0) ||
                     (isa<CastOp>(op) && isMemoryEffectFree(op));
    if (isMovable && !op->hasTrait<OpTrait::IsTerminator>() &&
        llvm::all_of(op->getOperands(), [&](Value operand) {
          return loop.isDefinedOutsideOfLoop(operand);
        }))
      op->moveBefore(loop);
  });
}

static SmallVector<scf::ForOp> getLoopsInnermostFirst(scf::ForOp nest) {
  SmallVector<scf::ForOp> loops;
  nest.walk([&](scf::ForOp loop) { loops.push_back(loop); });
  return loops;
}

void loops::hoistInvariants(scf::ForOp nest) {
  llvm::for_each(getLoopsInnermostFirst(nest), hoistOutOf);
}

Value loops::emitTripCount(OpBuilder &builder, Location loc, Value lower,
                           Value upper, Value step) {
  ArithBuilder math(builder, loc);
  auto number = [&](int64_t value) {
    return emitNumber(builder, loc, step.getType(), value);
  };
  Value span = builder.createOrFold<arith::MaxSIOp>(loc, math.sub(upper, lower),
                                                    number(0));
  if (isOneInteger(step))
    return span;
  return arith::DivSIOp::create(
      builder, loc, math.add(span, math.sub(step, number(1))), step);
}

/// Emits what each iteration adds to `counter`, if that is invariant.
static Value emitIncrement(OpBuilder &builder, scf::ForOp loop,
                           BlockArgument counter) {
  SmallVector<std::pair<Operation *, Value>> updates;
  for (Value value = loop.getTiedLoopYieldedValue(counter)->get();
       value != counter;) {
    Operation *op = value.getDefiningOp();
    if (!isa_and_present<arith::AddIOp, arith::SubIOp>(op))
      return nullptr;
    Value amount = op->getOperand(1);
    value = op->getOperand(0);
    if (isa<arith::AddIOp>(op) && loop.isDefinedOutsideOfLoop(value))
      std::swap(value, amount);
    if (!loop.isDefinedOutsideOfLoop(amount))
      return nullptr;
    updates.emplace_back(op, amount);
  }
  Location loc = loop.getLoc();
  Value sum = emitNumber(builder, loc, counter.getType(), 0);
  for (auto [op, amount] : updates)
    sum = isa<arith::AddIOp>(op)
              ? builder.createOrFold<arith::AddIOp>(loc, sum, amount)
              : builder.createOrFold<arith::SubIOp>(loc, sum, amount);
  return sum;
}

static void substituteCounter(scf::ForOp loop, BlockArgument counter) {
  OpBuilder builder(loop);
  Value increment = emitIncrement(builder, loop, counter);
  if (!increment)
    return;
  Location loc = loop.getLoc();
  ArithBuilder math(builder, loc);
  Value initial = loop.getTiedLoopInit(counter)->get();
  auto convert = [&](Value value) {
    return getValueOrCreateCastToIndexLike(builder, loc, counter.getType(),
                                           value);
  };
  auto after = [&](Value trips) {
    return math.add(initial, math.mul(convert(trips), increment));
  };
  loop.getTiedLoopResult(counter).replaceAllUsesWith(
      after(emitTripCount(builder, loc, loop.getLowerBound(),
                          loop.getUpperBound(), loop.getStep())));

  // Where it can, the closed form stays linear in the loop's index.
  builder.setInsertionPointToStart(loop.getBody());
  Value distance = math.sub(loop.getInductionVar(), loop.getLowerBound());
  LinearExpr step = LinearExpr::of(loop.getStep());
  Value current;
  if (LinearExpr::of(increment) == step)
    current = math.add(initial, convert(distance));
  else if (LinearExpr::of(increment) == step * -1)
    current = math.sub(initial, convert(distance));
  else
    current = after(
        builder.createOrFold<arith::DivSIOp>(loc, distance, loop.getStep()));
  counter.replaceAllUsesWith(current);
  loop.getTiedLoopYieldedValue(counter)->set(counter);
}

void loops::substituteCounters(scf::ForOp nest) {
  for (scf::ForOp loop : getLoopsInnermostFirst(nest)) {
    hoistOutOf(loop);
    for (BlockArgument counter : loop.getRegionIterArgs())
      if (counter.getType().isSignlessIntOrIndex())
        substituteCounter(loop, counter);
  }
}
