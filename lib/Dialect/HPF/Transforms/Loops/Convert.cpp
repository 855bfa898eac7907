//===- Convert.cpp - From a slice of a nest to statements -----------------===//

#include "Converter.h"

#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "hpf/Dialect/HPF/IR/Temporaries.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::loops;

//===----------------------------------------------------------------------===//
// Sections
//===----------------------------------------------------------------------===//

/// Other memrefs are replicated, and the region reads them where they are.
bool Converter::isInput(Operation *op) const {
  std::optional<ElementAccess> access = ElementAccess::match(op);
  return access && !access->stored &&
         (access->isDistributed() ||
          (statement.store && access->array == statement.store->array));
}

Value Converter::getExtent(Value array, int64_t dimension) {
  if (isa<ArrayType>(array.getType()))
    return builder.createOrFold<ExtentOp>(loc, array, dimension);
  return builder.createOrFold<memref::DimOp>(loc, array, dimension);
}

Value Converter::getArray(Value array) {
  if (isa<ArrayType>(array.getType()))
    return array;
  if (!wrappedTarget) {
    wrappedTarget = WrapOp::create(builder, loc, array, /*root=*/Value());
    temporaries.push_back(wrappedTarget);
  }
  return wrappedTarget;
}

SmallVector<int64_t>
Converter::getAxesOf(ArrayRef<LinearExpr> subscripts) const {
  SmallVector<int64_t> axes;
  for (const LinearExpr &subscript : subscripts)
    llvm::append_range(axes, domain.getAxesOf(subscript));
  return axes;
}

std::optional<Subscripts>
Converter::getRegularSubscripts(const ElementAccess &access) {
  Subscripts subscripts;
  for (OpFoldResult subscript : access.subscripts) {
    std::optional<LinearExpr> local = domain.localize(subscript);
    if (!local || domain.getAxesOf(*local).size() > 1)
      return std::nullopt;
    subscripts.push_back(*local);
  }
  SmallVector<int64_t> axes = getAxesOf(subscripts);
  if (llvm::SmallDenseSet<int64_t>(llvm::from_range, axes).size() !=
      axes.size())
    return std::nullopt;
  return subscripts;
}

Access Converter::emitSection(Value array, ArrayRef<LinearExpr> subscripts) {
  Value section = getArray(array);
  return {section,
          llvm::map_to_vector(subscripts,
                              [&](const LinearExpr &subscript) {
                                return domain.emitSubscript(subscript);
                              }),
          getAxesOf(subscripts)};
}

Access Converter::emitTemporary(Type elementType, ArrayRef<int64_t> axes) {
  SmallVector<Value> extents;
  SmallVector<MixedSubscript> subscripts;
  for (int64_t axis : axes) {
    extents.push_back(domain.emitCount(domain.getAxes()[axis]));
    subscripts.push_back({domain.emit(0),
                          domain.emit(LinearExpr::atom(extents.back()) - 1),
                          domain.emit(1)});
  }
  temporaries.push_back(createInBlocks(builder, loc, extents, elementType));
  return {temporaries.back(), subscripts, axes};
}

void Converter::requireInBounds(const ElementAccess &access) {
  bool isRegular = getRegularSubscripts(access).has_value();
  for (auto [dimension, subscript] : llvm::enumerate(access.subscripts)) {
    std::optional<LinearExpr> index = domain.localize(subscript);
    // The index array of a masked iteration holds 0.
    if (!index || (!isRegular && !domain.getAxesOf(*index).empty()))
      index = 0;
    domain.require(*index);
    domain.require(LinearExpr::of(getExtent(access.array, dimension)) - 1 -
                   *index);
  }
}

/// A statement checks whole sections, and a loop only the elements that it
/// reaches. They must agree on what is an error.
void Converter::requireInBounds() {
  SmallVector<ElementAccess, 0> accesses;
  root.walk([&](Operation *op) {
    if (statement.slice.contains(op) &&
        (isInput(op) || (statement.store && op == statement.store->op)))
      accesses.push_back(*ElementAccess::match(op));
  });
  auto isConditional = [&](const ElementAccess &access) {
    return domain.isConditional(access.op->getBlock());
  };
  for (const ElementAccess &access : accesses) {
    if (!root.isDefinedOutsideOfLoop(access.array))
      return fail("it chooses an array anew in each iteration");
    if (isConditional(access) &&
        llvm::none_of(accesses, [&](const ElementAccess &other) {
          return !isConditional(other) && isSameElement(access, other);
        }))
      requireInBounds(access);
  }
}

/// Whether the statement would do something even if the box is empty.
bool Converter::needsIterations() {
  auto isPartial = [&](Operation *op) {
    if (!statement.slice.contains(op) || !(isInput(op) || isa<SetOp>(op)))
      return WalkResult::advance();
    auto subscripts = getRegularSubscripts(*ElementAccess::match(op));
    return subscripts && std::ssize(getAxesOf(*subscripts)) == getDepth()
               ? WalkResult::advance()
               : WalkResult::interrupt();
  };
  return !domain.isUnconditional() ||
         (statement.store && !statement.store->isDistributed()) ||
         root.walk(isPartial).wasInterrupted();
}

//===----------------------------------------------------------------------===//
// Expressions
//===----------------------------------------------------------------------===//

Expression Converter::getExpression(Value value, Block *block,
                                    std::optional<Accumulation> partial) {
  Expression expression(
      domain, value, block, [&](Operation *op) { return isInput(op); },
      std::move(partial));
  if (expression.isRecurrent())
    fail("it uses a scalar of the iteration before");
  return expression;
}

Inputs Converter::emitInputs(const Expression &expression) {
  Inputs inputs;
  SmallVector<ElementAccess, 0> distinct;
  for (Operation *op : expression.getReads()) {
    ElementAccess read = *ElementAccess::match(op);
    auto subscripts = getRegularSubscripts(read);
    // An indirect read brings only the elements that its own mask lets through.
    auto *same = llvm::find_if(distinct, [&](const ElementAccess &other) {
      return isSameElement(read, other) &&
             (subscripts || op->getBlock() == other.op->getBlock());
    });
    inputs.sectionOfRead.push_back(same - distinct.begin());
    if (same != distinct.end())
      continue;
    distinct.push_back(read);
    inputs.sections.push_back(subscripts ? emitSection(read.array, *subscripts)
                                         : emitIndirectRead(read));
  }
  return inputs;
}

/// Renumbers axes from depths in the nest to the dimensions of `home`.
static Access alignWith(const Access &home, Access access) {
  for (int64_t &axis : access.axes)
    axis = llvm::find(home.axes, axis) - home.axes.begin();
  return access;
}

static SmallVector<Access, 0> alignWith(const Access &home,
                                        const Inputs &inputs) {
  return llvm::map_to_vector<0>(inputs.sections, [&](const Access &input) {
    return alignWith(home, input);
  });
}

static void emitRegion(ElementwiseOpInterface op, const Access &home,
                       const Expression &expression, const Inputs &inputs,
                       Value filler = nullptr) {
  SmallVector<Value> iterations(home.axes.size());
  for (auto [depth, iteration] : llvm::zip(home.axes, op.getIterations()))
    iterations[depth] = iteration;
  auto elements =
      llvm::map_to_vector(inputs.sectionOfRead, [&](unsigned section) -> Value {
        return op.getElements()[section];
      });
  OpBuilder builder = OpBuilder::atBlockEnd(&op.getBlock());
  auto [value, mask] = expression.emit(builder, iterations, elements);
  if (mask && filler)
    value = arith::SelectOp::create(builder, op.getLoc(),
                                    std::exchange(mask, {}), value, filler);
  ResultOp::create(builder, op.getLoc(), value, mask);
}

void Converter::emitForall(const Access &target, const Expression &expression,
                           const Inputs &inputs, Value filler) {
  if (!hasFailed())
    emitRegion(ForallOp::create(builder, loc, alignWith(target, target),
                                alignWith(target, inputs)),
               target, expression, inputs, filler);
}

Value Converter::emitReduce(const Access *target) {
  Expression expression =
      getExpression(accumulation->after, site, accumulation);
  Inputs inputs = emitInputs(expression);
  auto *home = llvm::find_if(inputs.sections, [&](const Access &input) {
    return std::ssize(input.axes) == getDepth();
  });
  if (home == inputs.sections.end())
    fail("no distributed operand of its reduction follows all of its indices");
  if (hasFailed())
    return nullptr;
  unsigned position = home - inputs.sections.begin();
  std::swap(*home, inputs.sections.front());
  for (unsigned &section : inputs.sectionOfRead)
    if (section == 0 || section == position)
      section = position - section;

  home = inputs.sections.begin();
  Reduction reduction{accumulation->kind};
  SmallVector<Access, 0> aligned = alignWith(*home, inputs);
  auto reduce = target
                    ? ReduceOp::create(builder, loc, reduction,
                                       alignWith(*home, *target), aligned)
                    : ReduceOp::create(builder, loc, reduction,
                                       accumulation->after.getType(), aligned);
  emitRegion(reduce, *home, expression, inputs);
  conversion.opName = ReduceOp::getOperationName();
  return target ? nullptr : reduce.getResult(0);
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

void Converter::emitAssignment(const Access &target) {
  Value value = statement.store->stored;
  conversion.opName = SectionAssignOp::getOperationName();
  bool isMasked = domain.isConditional(site);
  if (Value invariant = isMasked ? nullptr : domain.hoist(value)) {
    SectionAssignOp::create(builder, loc, target.array, target.subscripts,
                            invariant);
    return;
  }
  Expression expression = getExpression(value, site);
  Inputs inputs = emitInputs(expression);
  if (!isMasked &&
      llvm::is_contained(expression.getReads(), value.getDefiningOp()) &&
      inputs.sections.front().axes == target.axes) {
    const Access &source = inputs.sections.front();
    SectionAssignOp::create(builder, loc, target.array, target.subscripts,
                            source.array, source.subscripts);
    return;
  }
  emitForall(target, expression, inputs);
  conversion.opName = ForallOp::getOperationName();
}

/// Accumulates into a section that follows only some of the axes.
void Converter::emitAccumulation(const Access &target) {
  Type type = accumulation->after.getType();
  SmallVector<Access, 0> inputs{alignWith(target, target)};
  Value total;
  if (target.axes.empty()) {
    total = emitReduce(nullptr);
  } else {
    Access totals = emitTemporary(type, target.axes);
    emitReduce(&totals);
    inputs.push_back(alignWith(target, totals));
  }
  if (hasFailed())
    return;
  Value isInDoubt =
      accumulation->mayBeInDoubt() ? emitAnyInDoubt(inputs, total) : nullptr;
  emitUnless(isInDoubt, /*state=*/nullptr, [&] {
    ForallOp::create(
        builder, loc, inputs.front(), inputs,
        [&](OpBuilder &inside, Location, ValueRange, ValueRange elements) {
          ResultOp::create(
              inside, loc,
              accumulation->emitUpdate(inside, loc, elements[0],
                                       total ? total : elements[1]));
        });
    return Value();
  });
}

Value Converter::emitScalarUpdate(Value state) {
  Value total = emitReduce(nullptr);
  if (!total)
    return state;
  Value isInDoubt =
      accumulation->mayBeInDoubt()
          ? accumulation->emitIsInDoubt(builder, loc, state, total)
          : nullptr;
  return emitUnless(isInDoubt, state, [&] {
    return accumulation->emitUpdate(builder, loc, state, total);
  });
}

void Converter::emitStore() {
  std::optional<Subscripts> subscripts = getRegularSubscripts(*statement.store);
  if (!subscripts)
    return emitIndirectWrite();
  Access target = emitSection(statement.store->array, *subscripts);
  if (std::ssize(target.axes) == getDepth())
    emitAssignment(target);
  else if (accumulation)
    emitAccumulation(target);
  else
    fail("its iterations store to the same elements");
}

Value Converter::emitStatement(Value state) {
  Value condition = needsIterations() ? domain.emitHasIterations() : nullptr;
  return emitIf(builder, loc, condition, state, [&] {
    Value result = state;
    if (state)
      result = emitScalarUpdate(state);
    else
      emitStore();
    for (Value temporary : temporaries)
      FreeOp::create(builder, loc, temporary);
    return result;
  });
}

Value Converter::emitFallback(Value state, Value lower, Value upper) {
  IRMapping mapping;
  scf::ForOp loop = statement.slice.clone(builder, mapping);
  conversion.fallbacks.push_back(loop);
  if (lower)
    loop.setLowerBound(lower);
  if (upper)
    loop.setUpperBound(upper);
  if (!state)
    return nullptr;
  auto result = cast<OpResult>(mapping.lookup(statement.results.front()));
  loop.getTiedLoopInit(result)->set(state);
  return result;
}

Value Converter::emitUnless(Value isInDoubt, Value state,
                            function_ref<Value()> emit) {
  if (!isInDoubt)
    return emit();
  return emitIf(
      builder, loc, isInDoubt, state,
      [&] { return emitFallback(state, clippedLower, clippedUpper); }, emit);
}

Value Converter::emitAnyInDoubt(ArrayRef<Access> sections, Value total) {
  auto any = ReduceOp::create(
      builder, loc, Reduction{ReductionKind::Or}, builder.getI1Type(), sections,
      [&](OpBuilder &inside, Location, ValueRange, ValueRange elements) {
        ResultOp::create(
            inside, loc,
            accumulation->emitIsInDoubt(inside, loc, elements.front(),
                                        total ? total : elements.back()));
      });
  return any.getResult(0);
}

/// Runs the iterations before and after a clipped line one by one.
Value Converter::emitClipped(Value state) {
  if (!domain.isClipped())
    return emitStatement(state);
  const Axis &axis = domain.getAxes().front();
  Value first = domain.emit(axis.first);
  Value upper = domain.emit(LinearExpr::of(root.getUpperBound()));
  clippedLower = arith::MinSIOp::create(builder, loc, first, upper);
  clippedUpper =
      arith::MaxSIOp::create(builder, loc, first, domain.emit(axis.limit));
  for (Value *bound : {&clippedLower, &clippedUpper})
    *bound = getValueOrCreateCastToIndexLike(builder, loc,
                                             root.getStep().getType(), *bound);
  state = emitFallback(state, nullptr, clippedLower);
  state = emitStatement(state);
  return emitFallback(state, clippedUpper, nullptr);
}

static bool canWrap(Type type) {
  auto memref = cast<MemRefType>(type);
  return memref.getRank() >= 1 && memref.getRank() <= layout::kMaxRank &&
         memref.isStrided() && !memref.getMemorySpace() &&
         ArrayType::isValidElementType(memref.getElementType());
}

Conversion Converter::run() {
  Value state;
  if (statement.store) {
    site = statement.store->op->getBlock();
    if (!statement.store->isDistributed() &&
        !canWrap(statement.store->array.getType()))
      fail("it stores to a memref that cannot be an array");
  } else {
    state = root.getTiedLoopInit(statement.results.front())->get();
    site = accumulation->descend(root.getBody(), root);
  }
  if (failed(domain.enter(site)))
    fail("the bounds of an inner loop vary too freely");
  if (!hasFailed())
    requireInBounds();
  Value guard = hasFailed() ? nullptr : domain.emitGuard();
  if (guard && matchPattern(guard, m_Zero()))
    fail("a mask guards a subscript that is out of bounds");

  if (!hasFailed())
    conversion.result = emitIf(
        builder, loc, guard, state, [&] { return emitClipped(state); },
        [&] { return emitFallback(state); });
  if (hasFailed())
    return {{}, conversion.obstacle, {}, {}, {}};
  if (guard && llvm::any_of(domain.getAxes(), [](const Axis &axis) {
        return axis.phase.has_value();
      }))
    conversion.redBlackGuard =
        cast<scf::IfOp>(conversion.fallbacks.back()->getParentOp());
  return conversion;
}

Conversion loops::convert(OpBuilder &builder, scf::ForOp root,
                          const Statement &statement, bool hasCompetingStores) {
  return Converter(builder, root, statement, hasCompetingStores).run();
}
