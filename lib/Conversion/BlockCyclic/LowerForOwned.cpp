//===- LowerForOwned.cpp - Handing one dimension to a strategy ------------===//

#include "Strategy.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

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
  auto select = [&](Value array, SubscriptsAttr subscripts, ValueRange operands,
                    size_t position) {
    int64_t dimension = getSectionDimensions(subscripts)[position];
    return SectionValues(emitter, array, dimension,
                         joinSubscripts(subscripts, operands)[dimension]);
  };
  Ownership ownership{
      emitter,
      emitter.index(getStatementAddress(*getTileRegion(op))),
      static_cast<int64_t>(op.getDimension()),
      select(op.getArray(), op.getSubscripts(), op.getSubscriptOperands(),
             op.getDimension()),
      queryLayout(emitter, LayoutField::Coordinate, op.getArray(),
                  getSectionDimensions(op.getSubscripts())[op.getDimension()]),
      layout::Duty::Local,
      std::nullopt,
      !op.getBegin(),
      llvm::any_of(findRunLoops(*op.getBody()), [](ForRunOp loop) {
        return !loop.getIteration().use_empty();
      })};
  if (op.getOther()) {
    ownership.duty = op.getDirection() == Direction::Sending
                         ? layout::Duty::Sending
                         : layout::Duty::Receiving;
    ownership.other = select(
        op.getOther(), op.getOtherSubscriptsAttr(), op.getOtherOperands(),
        op.getOtherDimension().value_or(op.getDimension()));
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

/// LLVM would vectorise a strided loop with gathers and scatters, which take
/// longer than scalar loads and stores.
static void keepScalar(Operation *loop) {
  MLIRContext *context = loop->getContext();
  auto vectorize = LLVM::LoopVectorizeAttr::get(
      context, /*disable=*/BoolAttr::get(context, true), {}, {}, {}, {}, {},
      {});
  loop->setAttr("loop_annotation", LLVM::LoopAnnotationAttr::get(
                                       context, {}, vectorize, {}, {}, {}, {},
                                       {}, {}, {}, {}, {}, {}, {}, {}, {}));
}

static void emitRunLoop(Emitter &emitter, ForRunOp op, const Run &run,
                        Progression addresses, Progression partnerAddresses) {
  auto visit = [&](Index position) {
    auto copy = cast<ForRunOp>(emitter.clone(*op));
    inlineBody(emitter, *copy.getBody(),
               {position, run.iterations.at(position), addresses.at(position),
                partnerAddresses.at(position)});
    copy.erase();
  };
  if (!run.loop && run.length.is(1)) {
    visit(emitter.constant(0));
    return;
  }
  if (run.loop)
    run.loop(visit);
  else
    emitter.forLoop({emitter.constant(0), run.length}, visit);

  if (addresses.step.is(1) || addresses.step.is(-1))
    return;
  Operation &emitted = *std::prev(emitter.getInsertionPoint());
  emitted.walk<WalkOrder::PreOrder>([](LoopLikeOpInterface loop) {
    keepScalar(loop);
    return WalkResult::interrupt();
  });
}

static void lowerRunLoop(const Ownership &ownership, ForRunOp op,
                         const Run &run) {
  Emitter &emitter = ownership.emitter;
  OpBuilder::InsertionGuard guard(emitter);
  emitter.setInsertionPoint(op);
  Index zero = emitter.constant(0);
  bool readsPartner = ownership.other && !op.getPartnerAddress().use_empty();
  Progression own = run.addresses;
  Progression partner =
      readsPartner ? run.partnerAddresses() : Progression{zero, zero};
  auto strided = [&] { emitRunLoop(emitter, op, run, own, partner); };

  // LLVM vectorises a run only if it can see that the run is contiguous.
  if (ownership.dimension == 0 && !own.step.getConstant()) {
    Index one = emitter.constant(1);
    Index partnerStep = readsPartner ? one : zero;
    Index step =
        emitter.select(isEqual(partner.step, partnerStep), own.step, 0);
    emitter.ifThen(
        isEqual(step, 1),
        [&] {
          emitRunLoop(emitter, op, run, {own.first, one},
                      {partner.first, partnerStep});
        },
        strided);
  } else {
    strided();
  }
  op.erase();
}

/// Emits the loops twice: for a local stride of 1, and for any other.
static void specializeForUnitStride(Emitter &emitter, ForOwnedOp op,
                                    function_ref<void()> emitLoops) {
  uint64_t dimension =
      getSectionDimensions(op.getSubscripts())[op.getDimension()];
  auto isStride = [&](Value value) {
    auto query = value.getDefiningOp<LayoutOp>();
    return query && query.getField() == LayoutField::LocalStride &&
           query.getArray() == op.getArray() &&
           query.getDimension() == dimension;
  };
  Index one = emitter.constant(1);
  auto emitUnitLoops = [&] {
    emitLoops();
    emitter.getBlock()->walk([&](Operation *user) {
      for (OpOperand &operand : user->getOpOperands())
        if (isStride(operand.get()))
          operand.set(one);
    });
  };
  Index stride =
      queryLayout(emitter, LayoutField::LocalStride, op.getArray(), dimension);
  emitter.ifThen(isEqual(stride, one), emitUnitLoops, emitLoops);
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
  auto visit = [&](const Run &run) {
    // A strategy may emit the body more than once.
    auto copy = cast<ForOwnedOp>(emitter.clone(*op));
    SmallVector<ForRunOp> loops = findRunLoops(*copy.getBody());
    inlineBody(emitter, *copy.getBody(), {run.partner, run.length});
    copy.erase();
    for (ForRunOp loop : loops)
      lowerRunLoop(ownership, loop, run);
  };
  auto emitLoops = [&] { enumerator->loop(range, visit); };
  // Local work is so light that scaling each address shows.
  if (ownership.dimension == 0 && !ownership.other)
    specializeForUnitStride(emitter, op, emitLoops);
  else
    emitLoops();
  op.erase();
}
