//===- Assignments.cpp - Array assignments, WHERE and FORALL --------------===//
//
// Each assignment of a construct becomes one statement over the indices and
// under the masks around it. Where they form no box, it becomes independent
// loops, which are left to the dependence analysis.
//
//===----------------------------------------------------------------------===//

#include "Translator.h"

#include "../Warnings.h"
#include "hpf/Analysis/Dependences.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;

static Type getElementType(Value entity) {
  return hlfir::getFortranElementType(entity.getType());
}

static Location nameAfter(Value target, Location loc) {
  hlfir::DeclareOp variable = findDeclaration(target);
  if (!variable)
    return loc;
  return NameLoc::get(
      StringAttr::get(loc.getContext(), getSourceName(variable.getUniqName())),
      loc);
}

//===----------------------------------------------------------------------===//
// Array assignments
//===----------------------------------------------------------------------===//

void Translator::assignElement(const View &element, Value value) {
  Storage &storage = *element.storage;
  auto createLike = [&](Type type) {
    return temporaries.emplace_back(
        kernel.createLike(statement->outer, storage, type));
  };
  if (storage.getRank() == 0 ||
      failed(statement->assign(describe(element), value,
                               storage.isDistributed
                                   ? function_ref<Value(Type)>(createLike)
                                   : nullptr)))
    fail("it assigns elements that form no section, under a mask");
}

void Translator::assignArray(const View &target, Value source,
                             Type elementType) {
  Operation *op = source.getDefiningOp();
  if (op && getElementType(source) == elementType && !target.part &&
      isArrayExpression(op) &&
      (isa<hlfir::MatmulOp>(op) || getShiftDimension(op)))
    return emitIntrinsic(op, target);

  StatementBuilder assignment(builder, temporaries);
  for (Value count : getCounts(target))
    assignment.addAxis(count);
  llvm::SaveAndRestore inBody(
      builder,
      IndexBuilder(builder.getLoc(), &assignment.body, assignment.body.end()));
  llvm::SaveAndRestore current(statement, &assignment);
  llvm::SaveAndRestore written(replicatedTarget, target.storage->isDistributed
                                                     ? nullptr
                                                     : target.storage);
  Value value = convert(evaluate(source, assignment.iterations),
                        getElementType(source), elementType);
  store(getElement(target, assignment.iterations, /*conforms=*/true), value);
}

void Translator::translateAssignment(hlfir::AssignOp assign) {
  Value source = assign.getRhs();
  Type type = getElementType(assign.getLhs());
  std::optional<View> target = getView(assign.getLhs());
  if (!target || assign.getRealloc() || statement ||
      !convertType(getElementType(source)))
    return fail(assign);
  builder.setLoc(nameAfter(assign.getLhs(), assign.getLoc()));
  if (getRank(assign.getLhs()) == 0)
    return store(*target,
                 convert(getScalar(source), getElementType(source), type));
  if (!usesDistributed(assign))
    return fail(assign);

  Scope scope(*this);
  std::optional<ReductionCall> reduction;
  if (Operation *op = source.getDefiningOp())
    reduction = ReductionCall::match(op);
  if (!reduction || reduction->dimension || getRank(source) == 0)
    return assignArray(*target, source, type);
  // The few indices of an extremum are not worth a statement.
  for (int64_t index : llvm::seq(getRank(reduction->op->getOperand(0)))) {
    Value position = builder.number(index);
    Value value =
        convert(evaluate(source, position), getElementType(source), type);
    store(getElement(*target, position, /*conforms=*/false), value);
  }
}

//===----------------------------------------------------------------------===//
// Indices and masks
//===----------------------------------------------------------------------===//

/// Returns what the region yields.
Value Translator::evaluateRegion(Region &region) {
  return evaluateBody(region.front(), {});
}

Translator::Bounds Translator::evaluateBounds(hlfir::ForallOp forall) {
  Bounds bounds{getIndex(evaluateRegion(forall.getLbRegion())),
                getIndex(evaluateRegion(forall.getUbRegion())),
                builder.number(1)};
  if (!forall.getStepRegion().empty())
    bounds.step = getIndex(evaluateRegion(forall.getStepRegion()));
  return bounds;
}

static bool isWhereMask(Operation *op) {
  return isa<hlfir::WhereOp, hlfir::ElseWhereOp>(op);
}

Value Translator::evaluateMask(const Control &control, Positions positions) {
  Value condition;
  if (control.saved) {
    condition =
        load(getElement(*control.saved,
                        isWhereMask(control.op)
                            ? Positions(statement->iterations)
                            : Positions(statement->iterations)
                                  .take_front(control.saved->subscripts.size()),
                        /*conforms=*/false));
    condition = builder.compare(arith::CmpIPredicate::ne, condition,
                                builder.zero(condition.getType()));
  } else {
    Value mask = evaluateRegion(control.op->getRegion(0));
    condition = convert(evaluate(mask, positions), getElementType(mask),
                        builder.getI1Type());
  }
  if (!control.isNegated || hasFailed())
    return condition;
  return builder.createOrFold<arith::XOrIOp>(
      condition, arith::ConstantIntOp::create(builder, 1, 1));
}

void Translator::under(Value condition, function_ref<void()> emit) {
  if (hasFailed())
    return;
  if (statement) {
    statement->restrict(condition);
    return emit();
  }
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(
      scf::IfOp::create(builder, condition, /*withElseRegion=*/false)
          .thenYield());
  emit();
}

static void emitRefusal(Kernel &kernel, IndexBuilder &builder) {
  func::FuncOp thunk = kernel.declareThunk(
      builder.getFunctionType({}, {}),
      [loc = builder.getLoc()](Emitter &emitter, func::FuncOp) {
        emitter.call("hpfFortranRefuseIteration",
                     emitter.getString(describePlace(loc)));
        func::ReturnOp::create(emitter, loc);
      });
  func::CallOp::create(builder, thunk, ValueRange());
}

void Translator::forEachIndex(ArrayRef<Control> rest,
                              function_ref<void()> emit) {
  if (rest.empty() || isWhereMask(rest.front().op))
    return emit();
  const Control &control = rest.consume_front();
  auto next = [&] { forEachIndex(rest, emit); };
  auto forall = dyn_cast<hlfir::ForallOp>(control.op);
  if (!forall)
    return under(evaluateMask(control, {}), next);
  Value variable = forall.getForallIndexValue();
  auto bind = [&](Value index) {
    values[variable] =
        convert(index, builder.getIndexType(), variable.getType());
    next();
  };
  if (!statement) {
    emitLoop(control.bounds ? *control.bounds : evaluateBounds(forall), nullptr,
             bind)
        ->setAttr(kIndependentAttrName, builder.getUnitAttr());
  } else if (control.bounds) {
    auto [lower, upper, step] = *control.bounds;
    Value iteration =
        statement->addAxis(statement->outer.count(lower, upper, step));
    statement->clip(statement->counts.size(), [this](IndexBuilder &outer) {
      emitRefusal(kernel, outer);
    });
    bind(builder.add(lower, builder.multiply(iteration, step)));
  } else {
    fail("the bounds of an index depend on another");
  }
}

void Translator::forEachElement(Positions extents, Values positions,
                                function_ref<void(Positions)> emit) {
  if (statement) {
    for (Value extent : extents) {
      Value count = statement->hoist(extent);
      if (!count)
        return fail("the shape of its sections depends on an index");
      positions.push_back(statement->addAxis(count));
    }
    return emit(positions);
  }
  if (extents.empty())
    return emit(positions);
  emitLoop(
      {builder.number(0), builder.add(extents.back(), -1), builder.number(1)},
      nullptr,
      [&](Value position) {
        positions.insert(positions.begin(), position);
        forEachElement(extents.drop_back(), positions, emit);
      })
      ->setAttr(kIndependentAttrName, builder.getUnitAttr());
}

void Translator::underMasks(ArrayRef<Control> rest, Positions positions,
                            function_ref<void()> emit) {
  rest = rest.drop_until(
      [](const Control &control) { return isWhereMask(control.op); });
  if (rest.empty())
    return emit();
  under(evaluateMask(rest.front(), positions),
        [&] { underMasks(rest.drop_front(), positions, emit); });
}

//===----------------------------------------------------------------------===//
// Constructs
//===----------------------------------------------------------------------===//

/// Whether only scalar arithmetic precedes the one statement of `block`.
static bool isBareStatement(Block &block) {
  return llvm::count_if(block.without_terminator(),
                        [](Operation &op) { return !isPure(&op); }) <= 1;
}

/// Makes all that follows the op of `condition` in its block depend on it.
static void skipUnless(Value condition) {
  Block *block = condition.getParentBlock();
  OpBuilder builder(block, std::next(condition.getDefiningOp()->getIterator()));
  auto branch = scf::IfOp::create(builder, condition.getLoc(), condition,
                                  /*withElseRegion=*/false);
  Block &body = *branch.thenBlock();
  body.getOperations().splice(body.begin(), block->getOperations(),
                              std::next(branch->getIterator()),
                              std::prev(block->end()));
  for (auto free : llvm::make_early_inc_range(body.getOps<FreeOp>()))
    if (free->getOperand(0).getParentBlock() != &body)
      free->moveAfter(branch);
}

/// Runs `emit` in the body of a new statement. After a failure, nothing stays.
bool Translator::tryStatement(function_ref<void()> emit) {
  // A FORALL without iterations evaluates nothing.
  Value runs = arith::ConstantIntOp::create(builder, 1, 1);
  for (const Control &control : controls)
    if (control.bounds)
      runs = builder.both(runs,
                          builder.compare(arith::CmpIPredicate::sgt,
                                          builder.count(control.bounds->lower,
                                                        control.bounds->upper,
                                                        control.bounds->step),
                                          builder.number(0)));
  auto guard = scf::IfOp::create(builder, runs, /*withElseRegion=*/false);
  Block &block = *guard.thenBlock();
  StatementBuilder elementwise(
      IndexBuilder(builder.getLoc(), guard.thenYield()), temporaries);
  {
    OpBuilder::InsertionGuard restore(builder);
    builder.setInsertionPoint(guard.thenYield());
    Scope scope(*this);
    llvm::SaveAndRestore inBody(builder, IndexBuilder(builder.getLoc(),
                                                      &elementwise.body,
                                                      elementwise.body.end()));
    llvm::SaveAndRestore current(statement, &elementwise);
    forEachIndex(controls, emit);
  }
  bool needsGuard = elementwise.hasPartialSection();
  if (Value isValid = elementwise.hasValidScalars;
      !hasFailed() && isValid && !matchPattern(isValid, m_One())) {
    skipUnless(isValid);
    needsGuard = true;
  }
  // Its ops use values of the block.
  elementwise.body.clear();
  if (!hasFailed() && getConstantIntValue(runs).value_or(0) == 0 &&
      (needsGuard || !isBareStatement(block)))
    return true;
  if (!hasFailed())
    builder.getBlock()->getOperations().splice(
        guard->getIterator(), block.getOperations(), block.begin(),
        std::prev(block.end()));
  guard.erase();
  return !hasFailed();
}

static Value getTargetEntity(hlfir::RegionAssignOp assign) {
  Operation &last = assign.getLhsRegion().front().back();
  auto scattered = dyn_cast<hlfir::ElementalAddrOp>(last);
  return scattered ? scattered.getElementEntity() : last.getOperand(0);
}

void Translator::emitElements(hlfir::RegionAssignOp assign) {
  Value entity = getTargetEntity(assign);
  Block &targetBlock = assign.getLhsRegion().front();
  auto scattered = dyn_cast<hlfir::ElementalAddrOp>(targetBlock.back());
  translate(targetBlock);
  std::optional<View> target = scattered ? std::nullopt : getView(entity);
  if (!scattered && !target)
    return fail(assign);
  Values extents =
      scattered ? getShape(scattered.getShape()) : getCounts(*target);
  forEachElement(extents, {}, [&](Positions positions) {
    underMasks(controls, positions, [&] {
      if (scattered)
        target = getView(evaluateBody(scattered.getBody().front(), positions));
      else
        target = getElement(*target, positions, /*conforms=*/true);
      if (!target)
        return fail(assign);
      llvm::SaveAndRestore written(
          replicatedTarget,
          target->storage->isDistributed ? nullptr : target->storage);
      Value source = evaluateRegion(assign.getRhsRegion());
      store(*target, convert(evaluate(source, positions),
                             getElementType(source), getElementType(entity)));
    });
  });
}

/// Whether an op of `region` may read what is assigned to `target`.
static bool mayRead(Region &region, Value target) {
  hlfir::DeclareOp variable = findDeclaration(target);
  auto mayOverlap = [&](Value value) {
    hlfir::DeclareOp other = findDeclaration(value);
    return other && (other == variable ||
                     (mayHaveOtherNames(value) && mayHaveOtherNames(target)));
  };
  bool reads = false;
  region.walk([&](Operation *op) {
    auto owner = dyn_cast<hlfir::RegionAssignOp>(op->getParentOp());
    bool yieldsTarget =
        isa<hlfir::YieldOp>(op) &&
        (owner ? op->getParentRegion() == &owner.getLhsRegion()
               : isa<hlfir::ElementalAddrOp>(op->getParentOp()));
    for (OpOperand &use : op->getOpOperands())
      reads |= !yieldsTarget && touchesElements(use) && mayOverlap(use.get());
  });
  return reads;
}

void Translator::emitAsLoops(hlfir::RegionAssignOp assign) {
  Value target = getTargetEntity(assign);
  bool readsTarget = mayRead(assign.getRhsRegion(), target) ||
                     mayRead(assign.getLhsRegion(), target);
  for (const Control &control : controls) {
    if (control.saved)
      return fail("its mask depends on what it assigns");
    for (Region &region : llvm::drop_end(control.op->getRegions()))
      readsTarget |= mayRead(region, target);
  }
  Scope scope(*this);
  llvm::SaveAndRestore original(snapshot);
  if (readsTarget) {
    hlfir::DeclareOp variable = findDistributed(target);
    if (!variable)
      return fail(assign);
    Storage &storage = *findStorage(variable.getBase());
    View whole = getWhole(storage);
    View copy = createTemporary(storage.extents, storage.elementType, whole);
    SectionAssignOp::create(builder, copy.storage->array, whole.subscripts,
                            kernel.getArray(storage), whole.subscripts);
    snapshot = {&storage, copy.storage->array};
  }
  llvm::SaveAndRestore inLoops(isInElementLoops, true);
  forEachIndex(controls, [&] { emitElements(assign); });
}

void Translator::translateAssignment(hlfir::RegionAssignOp assign) {
  if (!assign.getUserDefinedAssignment().empty() ||
      assign.isPointerAssignment())
    return fail(assign);
  builder.setLoc(nameAfter(getTargetEntity(assign), assign.getLoc()));
  if (tryStatement([&] { emitElements(assign); }))
    return;
  std::string reason = std::exchange(obstacle, "");
  emitAsLoops(assign);
  if (hasFailed())
    obstacle = reason;
}

/// Evaluates the mask of `control`, which is not among `controls` yet.
void Translator::saveMask(Control &control) {
  Region &region = control.op->getRegion(0);
  Value mask = region.front().back().getOperand(0);
  Values extents;
  for (const Control &outer : controls)
    if (outer.bounds)
      extents.push_back(builder.count(outer.bounds->lower, outer.bounds->upper,
                                      outer.bounds->step));
  std::optional<View> home;
  if (isWhereMask(control.op)) {
    if (!controls.empty() && !isWhereMask(controls.front().op))
      return fail("its mask depends on an index and on what it assigns");
    Scope scope(*this);
    evaluateRegion(region);
    extents = getExtents(mask);
    home = findHome(mask);
  }
  View saved = createTemporary(extents, builder.getI8Type(), home);
  tryStatement([&] {
    forEachElement(isWhereMask(control.op) ? extents : Values(), {},
                   [&](Positions positions) {
                     underMasks(controls, positions, [&] {
                       store(getElement(saved, statement->iterations,
                                        /*conforms=*/true),
                             convert(evaluateMask(control, positions),
                                     builder.getI1Type(), builder.getI8Type()));
                     });
                   });
  });
  control.saved = saved;
}

/// Whether a statement in `op` that is not the last may change what its regions
/// other than the body compute.
static bool isChangedInside(Operation *op) {
  SmallVector<Value> targets;
  op->walk([&](hlfir::RegionAssignOp assign) {
    targets.push_back(getTargetEntity(assign));
  });
  return !targets.empty() &&
         llvm::any_of(llvm::drop_end(targets), [&](Value target) {
           return llvm::any_of(
               llvm::drop_end(op->getRegions()),
               [&](Region &region) { return mayRead(region, target); });
         });
}

void Translator::translateControlled(Operation *op, Region &body) {
  Scope scope(*this);
  Control control{op};
  if (auto forall = dyn_cast<hlfir::ForallOp>(op)) {
    bool isInvariant = true;
    visitUsedValuesDefinedAbove(
        op->getRegions().drop_back(),
        [&](OpOperand *use) { isInvariant &= !varying.contains(use->get()); });
    if (isInvariant)
      control.bounds = evaluateBounds(forall);
    else if (isChangedInside(op))
      return fail("the bounds of an index depend on what it assigns");
    varying.insert(forall.getForallIndexValue());
  } else if (!op->getRegion(0).empty() && isChangedInside(op)) {
    saveMask(control);
  }
  bool controlsBody = !op->getRegion(0).empty();
  if (controlsBody)
    controls.push_back(control);
  for (Operation &inner : body.front()) {
    if (isa<hlfir::ElseWhereOp>(inner))
      controls.back().isNegated = true;
    if (isa<hlfir::ForallIndexOp>(inner))
      varying.insert(inner.getResult(0));
    else if (isa<hlfir::OrderedAssignmentTreeOpInterface>(inner))
      translateConstruct(&inner);
    else if (!isa<fir::FirEndOp>(inner))
      fail(&inner);
  }
  if (controlsBody)
    controls.pop_back();
}

void Translator::translateConstruct(Operation *op) {
  if (hasFailed())
    return;
  builder.setLoc(op->getLoc());
  if (auto assign = dyn_cast<hlfir::RegionAssignOp>(op))
    translateAssignment(assign);
  else
    translateControlled(op, op->getRegions().back());
}
