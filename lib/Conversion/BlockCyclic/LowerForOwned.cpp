//===- LowerForOwned.cpp - Handing one dimension to a strategy ------------===//

#include "Strategy.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::blockcyclic;

Run Run::ofElement(const Ownership &ownership, Index iteration, Index address) {
  Index zero = ownership.emitter.constant(0);
  return {ownership.emitter.constant(1),
          {iteration, zero},
          {address, zero},
          ownership.other ? ownership.other->owner(iteration) : zero,
          [&ownership, iteration, zero] {
            return Progression{ownership.other->address(iteration), zero};
          }};
}

/// The outermost op around `op`, within its tile, before which all of `values`
/// are defined.
static Operation *findHoistingPoint(Operation *op, ArrayRef<Value> values) {
  Region *tile = getTileRegion(op);
  while (
      op->getParentRegion() != tile && llvm::all_of(values, [&](Value value) {
        return value.getParentRegion()->isProperAncestor(op->getParentRegion());
      }))
    op = op->getParentOp();
  return op;
}

/// The loops over runs in `body` that no deeper `hpf.for_owned` claims.
static SmallVector<ForRunOp> findRunLoops(Block &body) {
  SmallVector<ForRunOp> loops;
  body.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<ForOwnedOp>(op))
      return WalkResult::skip();
    if (auto loop = dyn_cast<ForRunOp>(op))
      loops.push_back(loop);
    return WalkResult::advance();
  });
  return loops;
}

static Ownership describe(Emitter &emitter, ForOwnedOp op) {
  auto select = [&](Value array, SubscriptsAttr subscripts,
                    ValueRange operands) {
    int64_t dimension = getSectionDimensions(subscripts)[op.getDimension()];
    return SectionValues(emitter, array, dimension,
                         joinSubscripts(subscripts, operands)[dimension]);
  };
  Ownership ownership{
      emitter,
      emitter.index(getStatementAddress(*getTileRegion(op))),
      static_cast<int64_t>(op.getDimension()),
      select(op.getArray(), op.getSubscripts(), op.getSubscriptOperands()),
      queryLayout(emitter, LayoutField::Coordinate, op.getArray(),
                  getSectionDimensions(op.getSubscripts())[op.getDimension()]),
      layout::Role::Local,
      std::nullopt,
      !op.getBegin(),
      llvm::any_of(findRunLoops(*op.getBody()), [](ForRunOp loop) {
        return !loop.getIteration().use_empty();
      })};
  if (op.getOther()) {
    ownership.role = op.getDirection() == Direction::Sending
                         ? layout::Role::Sending
                         : layout::Role::Receiving;
    ownership.other = select(op.getOther(), op.getOtherSubscriptsAttr(),
                             op.getOtherOperands());
  }
  return ownership;
}

/// Moves the ops of `body` to the insertion point, with `values` for its
/// arguments.
static void inlineBody(Emitter &emitter, Block &body, ArrayRef<Value> values) {
  for (auto [argument, value] : llvm::zip_equal(body.getArguments(), values))
    argument.replaceAllUsesWith(value);
  emitter.getBlock()->getOperations().splice(emitter.getInsertionPoint(),
                                             body.getOperations(), body.begin(),
                                             std::prev(body.end()));
}

static void lowerRunLoop(const Ownership &ownership, ForRunOp op,
                         const Run &run) {
  Emitter &emitter = ownership.emitter;
  OpBuilder::InsertionGuard guard(emitter);
  emitter.setInsertionPoint(op);
  Index zero = emitter.constant(0);
  Progression partnerAddresses{zero, zero};
  if (ownership.other && !op.getPartnerAddress().use_empty())
    partnerAddresses = run.partnerAddresses();

  auto visit = [&](Index position) {
    inlineBody(emitter, *op.getBody(),
               {position, run.iterations.at(position),
                run.addresses.at(position), partnerAddresses.at(position)});
  };
  if (run.loop)
    run.loop(visit);
  else if (run.length.is(1))
    visit(zero);
  else
    emitter.forLoop({zero, run.length}, visit);
  op.erase();
}

void blockcyclic::lowerForOwned(Emitter &emitter, ForOwnedOp op,
                                const Strategy &strategy) {
  SmallVector<Value> inputs(op->getOperands());
  ArrayRef<Value> sectionInputs =
      ArrayRef(inputs).drop_back(op.getEnd() ? 2 : 0);
  emitter.setInsertionPoint(findHoistingPoint(op, sectionInputs));
  Ownership ownership = describe(emitter, op);
  std::unique_ptr<Enumerator> enumerator = strategy.prepare(ownership);

  emitter.setInsertionPoint(findHoistingPoint(op, inputs));
  IndexRange range = ownership.spansSection
                         ? IndexRange{emitter.constant(0), ownership.own.count}
                         : IndexRange{emitter.index(op.getBegin()),
                                      emitter.index(op.getEnd())};
  enumerator->seek(range);

  emitter.setInsertionPoint(op);
  enumerator->loop(range, [&](const Run &run) {
    // A strategy may emit the body more than once.
    auto copy = cast<ForOwnedOp>(emitter.clone(*op));
    SmallVector<ForRunOp> loops = findRunLoops(*copy.getBody());
    inlineBody(emitter, *copy.getBody(), {run.partner, run.length});
    copy.erase();
    for (ForRunOp loop : loops)
      lowerRunLoop(ownership, loop, run);
  });
  op.erase();
}
