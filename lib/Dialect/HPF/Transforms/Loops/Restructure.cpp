//===- Restructure.cpp - Rewrites from loops to loops ---------------------===//

#include "Restructure.h"

#include "Convert.h"
#include "Domain.h"
#include "Nests.h"
#include "Normalize.h"

#include "hpf/Analysis/Speculation.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "hpf/Dialect/HPF/IR/Temporaries.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Interfaces/CallInterfaces.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::loops;

//===----------------------------------------------------------------------===//
// Temporaries
//===----------------------------------------------------------------------===//

static Value createLike(OpBuilder &builder, Location loc, Value array) {
  auto type = cast<ArrayType>(array.getType());
  SmallVector<Value> extents;
  SmallVector<Value> unknownExtents;
  for (auto [dimension, extent] : llvm::enumerate(type.getShape())) {
    extents.push_back(builder.createOrFold<ExtentOp>(loc, array, dimension));
    if (extent == layout::kUnknown)
      unknownExtents.push_back(extents.back());
  }
  if (type.hasKnownMapping() &&
      type.getNumDynamicParameters() == unknownExtents.size())
    return CreateOp::create(builder, loc, type, unknownExtents);
  return createInBlocks(builder, loc, extents, type.getElementType());
}

Value loops::preload(Operation *read, scf::ForOp root) {
  auto get = cast<GetOp>(read);
  OpBuilder builder(root);
  Value temporary = createLike(builder, get.getLoc(), get.getArray());
  builder.setInsertionPointAfter(root);
  FreeOp::create(builder, get.getLoc(), temporary);

  builder.setInsertionPoint(get);
  Value element = builder.clone(*get)->getResult(0);
  SetOp::create(builder, get.getLoc(), temporary, get.getSubscripts(),
                get.getSubscriptOperands(), element);
  get.getArrayMutable().set(temporary);
  return temporary;
}

static bool isCarriedBy(const Component &component, scf::ForOp loop) {
  return component.slice.isCarriedBy(loop) ||
         llvm::any_of(component.dependences, [&](const Dependence *dependence) {
           return dependence->carrier == loop;
         });
}

static bool hasInvariantBounds(scf::ForOp loop, scf::ForOp root) {
  return llvm::all_of(loop->getOperands().take_front(3), [&](Value bound) {
    return root.isDefinedOutsideOfLoop(bound);
  });
}

/// Whether `inner` carries scalars that it computes from distributed elements.
static bool isWorthExpanding(scf::ForOp inner, scf::ForOp root,
                             const Slice &slice) {
  auto isRead = [&](GetOp get) {
    return slice.contains(get.getOperation()) ? WalkResult::interrupt()
                                              : WalkResult::advance();
  };
  return slice.isCarriedBy(inner) && hasInvariantBounds(inner, root) &&
         llvm::all_of(inner.getResultTypes(), ArrayType::isValidElementType) &&
         inner.walk(isRead).wasInterrupted();
}

scf::ForOp loops::expandScalars(OpBuilder &builder, scf::ForOp root,
                                const Component &component) {
  auto loops = root.getOps<scf::ForOp>();
  auto found = llvm::find_if(loops, [&](scf::ForOp inner) {
    return isWorthExpanding(inner, root, component.slice);
  });
  if (found == loops.end() || isCarriedBy(component, root) ||
      component.statements.back()->store == std::nullopt)
    return nullptr;

  Location loc = root.getLoc();
  LinearExpr lower = LinearExpr::of(root.getLowerBound());
  auto emit = [&](const LinearExpr &expr) {
    return getValueOrCreateConstantIndexOp(builder, loc,
                                           expr.emit(builder, loc));
  };
  Value extent =
      emitTripCount(builder, loc, emit(lower),
                    emit(LinearExpr::of(root.getUpperBound())), emit(1));
  IRMapping mapping;
  scf::ForOp copy = component.slice.clone(builder, mapping);
  auto inner = cast<scf::ForOp>(mapping.lookup((*found).getOperation()));
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(copy.getBody());
  Value index = emit(LinearExpr::atom(copy.getInductionVar()) - lower);
  SmallVector<Value> operands;
  SubscriptsAttr subscripts = splitSubscripts(
      builder.getContext(),
      MixedSubscript{index, builder.getIndexAttr(0), builder.getIndexAttr(1),
                     /*isScalar=*/true},
      operands);

  for (BlockArgument scalar : inner.getRegionIterArgs()) {
    loc = inner.getTiedLoopYieldedValue(scalar)->get().getLoc();
    builder.setInsertionPoint(copy);
    Value array = createInBlocks(builder, loc, extent, scalar.getType());
    builder.setInsertionPointAfter(copy);
    FreeOp::create(builder, loc, array);
    auto storeBefore = [&](OpOperand *use) {
      builder.setInsertionPoint(use->getOwner());
      SetOp::create(builder, loc, array, subscripts, operands, use->get());
    };
    auto loadInPlaceOf = [&](Value value) {
      builder.setInsertionPointAfterValue(value);
      value.replaceAllUsesWith(GetOp::create(builder, loc, scalar.getType(),
                                             array, subscripts, operands));
    };
    storeBefore(inner.getTiedLoopInit(scalar));
    storeBefore(inner.getTiedLoopYieldedValue(scalar));
    loadInPlaceOf(scalar);
    loadInPlaceOf(inner.getTiedLoopResult(scalar));
  }
  return copy;
}

//===----------------------------------------------------------------------===//
// Interchange
//===----------------------------------------------------------------------===//

/// The outermost loop that carries a dependence, if it may enclose `root`.
static scf::ForOp findSweep(scf::ForOp root, const Component &component) {
  const Statement &last = *component.statements.back();
  if (!last.store)
    return nullptr;
  SmallVector<scf::ForOp> loops = getLoopsAround(last.store->op, root);
  auto *sweep = llvm::find_if(
      loops, [&](scf::ForOp loop) { return isCarriedBy(component, loop); });
  if (sweep == loops.end() || *sweep == root ||
      component.slice.isCarriedBy(*sweep) || !hasInvariantBounds(*sweep, root))
    return nullptr;
  // What lies outside of the sweep will run again in each of its iterations.
  auto isInside = [&](Operation *op) { return (*sweep)->isAncestor(op); };
  bool isEnclosed =
      llvm::all_of(component.statements,
                   [&](const Statement *statement) {
                     return statement->store && isInside(statement->store->op);
                   }) &&
      llvm::all_of(component.dependences, [&](const Dependence *dependence) {
        return isInside(dependence->source) && isInside(dependence->sink);
      });
  return isEnclosed ? *sweep : nullptr;
}

scf::ForOp loops::interchange(OpBuilder &builder, scf::ForOp root,
                              const Component &component) {
  scf::ForOp sweep = findSweep(root, component);
  if (!sweep)
    return nullptr;
  auto outer =
      scf::ForOp::create(builder, sweep.getLoc(), sweep.getLowerBound(),
                         sweep.getUpperBound(), sweep.getStep());
  IRRewriter rewriter(outer.getBody()->getTerminator());
  IRMapping mapping;
  scf::ForOp copy = component.slice.clone(rewriter, mapping);
  auto inner = cast<scf::ForOp>(mapping.lookup(sweep.getOperation()));
  rewriter.eraseOp(inner.getBody()->getTerminator());
  rewriter.inlineBlockBefore(inner.getBody(), inner, outer.getInductionVar());
  rewriter.eraseOp(inner);
  hoistInvariants(copy);
  return copy;
}

//===----------------------------------------------------------------------===//
// Padding
//===----------------------------------------------------------------------===//

/// Beyond this length, the masked elements of a short row may cost more than a
/// statement of its own.
static constexpr int64_t kMaxPaddedLength = 256;

static Slice sliceBounds(scf::ForOp inner, scf::ForOp root) {
  Slice bounds(root);
  bounds.add(inner.getLowerBound());
  bounds.add(inner.getUpperBound());
  return bounds;
}

/// Whether the bounds of `inner` come from elements that do not change.
static bool isRagged(scf::ForOp inner, scf::ForOp root,
                     const Component &component) {
  if (!component.slice.contains(inner.getOperation()) ||
      !root.isDefinedOutsideOfLoop(inner.getStep()) ||
      !hasDistributedElements(inner))
    return false;
  Slice bounds = sliceBounds(inner, root);
  return llvm::any_of(*root.getBody(),
                      [&](Operation &op) {
                        return bounds.contains(&op) &&
                               ElementAccess::match(&op);
                      }) &&
         llvm::none_of(component.dependences, [&](const Dependence *each) {
           return bounds.contains(each->source) || bounds.contains(each->sink);
         });
}

static scf::ForOp emitLongestRow(OpBuilder &builder, scf::ForOp root,
                                 scf::ForOp inner, Value zero) {
  IRMapping mapping;
  scf::ForOp search = sliceBounds(inner, root).clone(builder, mapping);
  IRRewriter rewriter(root.getContext());
  return cast<scf::ForOp>(*search.replaceWithAdditionalYields(
      rewriter, zero, /*replaceInitOperandUsesInLoop=*/false,
      [&](OpBuilder &inside, Location loc, ArrayRef<BlockArgument> longest) {
        Value length = arith::SubIOp::create(
            inside, loc, mapping.lookupOrDefault(inner.getUpperBound()),
            mapping.lookupOrDefault(inner.getLowerBound()));
        return SmallVector<Value>{
            arith::MaxSIOp::create(inside, loc, longest.front(), length)};
      }));
}

/// Makes `loop` count from `zero` to `length`, and skip what lies past its end.
static void pad(scf::ForOp loop, Value zero, Value length) {
  Location loc = loop.getLoc();
  IRRewriter rewriter(loop);
  auto padded = scf::ForOp::create(rewriter, loc, zero, length, loop.getStep(),
                                   loop.getInitArgs());
  rewriter.setInsertionPointToStart(padded.getBody());
  ArithBuilder math(rewriter, loc);
  SmallVector<Value> arguments(padded.getBody()->getArguments());
  arguments.front() = math.add(loop.getLowerBound(), arguments.front());
  auto branch =
      scf::IfOp::create(rewriter, loc, loop.getResultTypes(),
                        math.slt(arguments.front(), loop.getUpperBound()),
                        /*addThenBlock=*/true, /*addElseBlock=*/true);
  if (loop.getNumResults() != 0)
    scf::YieldOp::create(rewriter, loc, branch.getResults());
  rewriter.mergeBlocks(loop.getBody(), branch.thenBlock(), arguments);
  rewriter.setInsertionPointToEnd(branch.elseBlock());
  scf::YieldOp::create(rewriter, loc, padded.getRegionIterArgs());
  rewriter.replaceOp(loop, padded);
}

std::optional<Padding> loops::padRows(OpBuilder &builder, scf::ForOp root,
                                      const Component &component) {
  auto loops = root.getOps<scf::ForOp>();
  auto found = llvm::find_if(loops, [&](scf::ForOp inner) {
    return isRagged(inner, root, component);
  });
  if (found == loops.end() || isCarriedBy(component, root) ||
      !component.statements.back()->store)
    return std::nullopt;

  scf::ForOp inner = *found;
  Location loc = root.getLoc();
  Type type = inner.getStep().getType();
  Value zero = emitNumber(builder, loc, type, 0);
  Padding padding;
  padding.search = emitLongestRow(builder, root, inner, zero);
  Value longest = padding.search.getResults().back();
  Value isShort =
      arith::CmpIOp::create(builder, loc, arith::CmpIPredicate::sle, longest,
                            emitNumber(builder, loc, type, kMaxPaddedLength));
  auto emitCopy = [&](scf::ForOp &copy) {
    IRMapping mapping;
    copy = component.slice.clone(builder, mapping);
    return cast<scf::ForOp>(mapping.lookup(inner.getOperation()));
  };
  emitIf(
      builder, loc, isShort, /*state=*/nullptr,
      [&] {
        pad(emitCopy(padding.padded), zero, longest);
        return Value();
      },
      [&] {
        emitCopy(padding.fallback);
        return Value();
      });
  return padding;
}

//===----------------------------------------------------------------------===//
// Unswitching
//===----------------------------------------------------------------------===//

/// Collects the ops in `loop` that compute `value`, operands first. Fails if
/// they cannot run before it.
static bool collectInvariant(Value value, scf::ForOp loop,
                             llvm::SetVector<Operation *> &ops) {
  Operation *op = value.getDefiningOp();
  if (loop.isDefinedOutsideOfLoop(value) || ops.contains(op))
    return true;
  return op && (canSpeculate(op) || isa<ExtentOp>(op)) &&
         llvm::all_of(op->getOperands(),
                      [&](Value operand) {
                        return collectInvariant(operand, loop, ops);
                      }) &&
         ops.insert(op);
}

void loops::unswitch(ArrayRef<scf::IfOp> guards) {
  llvm::MapVector<Operation *, SmallVector<scf::IfOp>> guardsOfLoop;
  for (scf::IfOp guard : guards) {
    Operation *outermost = guard;
    while (auto loop = dyn_cast<scf::ForOp>(outermost->getParentOp())) {
      // Statements are not optimised across a call.
      llvm::SetVector<Operation *> ops;
      if (!loop.getOps<CallOpInterface>().empty() ||
          !collectInvariant(guard.getCondition(), loop, ops))
        break;
      for (Operation *op : ops)
        op->moveBefore(loop);
      outermost = loop;
    }
    if (outermost != guard)
      guardsOfLoop[outermost].push_back(guard);
  }

  for (auto &[loop, inside] : guardsOfLoop) {
    OpBuilder builder(loop);
    Location loc = loop->getLoc();
    Value all;
    for (scf::IfOp guard : inside)
      all = emitBoth(builder, loc, all, guard.getCondition());
    auto decide = [&](bool holds) {
      for (scf::IfOp guard : inside)
        guard.getConditionMutable().set(
            arith::ConstantIntOp::create(builder, loc, holds, 1));
    };
    auto branch =
        scf::IfOp::create(builder, loc, loop->getResultTypes(), all,
                          /*addThenBlock=*/true, /*addElseBlock=*/true);
    loop->replaceAllUsesWith(branch);
    builder.setInsertionPointToEnd(branch.elseBlock());
    decide(false);
    scf::YieldOp::create(builder, loc, builder.clone(*loop)->getResults());
    builder.setInsertionPointToEnd(branch.thenBlock());
    decide(true);
    loop->moveBefore(scf::YieldOp::create(builder, loc, loop->getResults()));
  }
}
