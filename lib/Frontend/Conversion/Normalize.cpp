//===- Normalize.cpp - Reducing the forms of array code -------------------===//

#include "Exposure.h"
#include "Kernels/Intrinsics.h"
#include "Steps.h"
#include "Warnings.h"

#include "flang/Optimizer/Builder/MutableBox.h"
#include "flang/Optimizer/Builder/Runtime/Allocatable.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;

template <typename Op>
static SmallVector<Op> collect(func::FuncOp procedure) {
  SmallVector<Op> ops;
  procedure.walk([&](Op op) { ops.push_back(op); });
  return ops;
}

template <typename Op>
static Op findUser(Value value) {
  auto users = llvm::make_filter_range(value.getUsers(), llvm::IsaPred<Op>);
  return users.empty() ? nullptr : cast<Op>(*users.begin());
}

/// Erases an op that nothing but its cleanups and unused views refer to.
static void eraseIfUnused(Operation *op) {
  for (Operation *user :
       SetVector<Operation *>(llvm::from_range, op->getUsers()))
    if (isa<fir::EmboxOp, fir::ConvertOp>(user))
      eraseIfUnused(user);
  if (llvm::all_of(op->getUsers(), isCleanup))
    eraseWithCleanups(op);
}

//===----------------------------------------------------------------------===//
// Shapes
//===----------------------------------------------------------------------===//

/// Unlike `hlfir.shape_of`, this keeps no expression alive.
static SmallVector<Value> emitExtents(Emitter &emitter, Value array) {
  Operation *op = array.getDefiningOp();
  if (!isa<hlfir::ExprType>(array.getType()))
    return hlfir::genExtentsVector(emitter.loc, emitter, hlfir::Entity(array));
  if (auto elemental = dyn_cast<hlfir::ElementalOp>(op))
    return hlfir::getIndexExtents(emitter.loc, emitter, elemental.getShape());
  if (isa<hlfir::CShiftOp, hlfir::EOShiftOp, hlfir::NoReassocOp>(op))
    return emitExtents(emitter, op->getOperand(0));
  if (isa<hlfir::TransposeOp>(op))
    return llvm::to_vector(
        llvm::reverse(emitExtents(emitter, op->getOperand(0))));
  if (isa<hlfir::MatmulOp>(op)) {
    SmallVector<Value> extents = emitExtents(emitter, op->getOperand(0));
    extents.pop_back();
    llvm::append_range(
        extents, llvm::drop_begin(emitExtents(emitter, op->getOperand(1))));
    return extents;
  }
  std::optional<ReductionCall> reduction = ReductionCall::match(op);
  if (reduction && reduction->dimension) {
    SmallVector<Value> extents = emitExtents(emitter, op->getOperand(0));
    extents.erase(extents.begin() + *reduction->dimension);
    return extents;
  }
  return hlfir::getIndexExtents(
      emitter.loc, emitter,
      hlfir::genShape(emitter.loc, emitter, hlfir::Entity(array)));
}

static void resolveShape(Program &program, hlfir::ShapeOfOp op) {
  if (!usesDistributed(op.getExpr().getDefiningOp()))
    return;
  Emitter emitter(program, op);
  op.replaceAllUsesWith(
      emitter.genShape(emitter.loc, emitExtents(emitter, op.getExpr())));
  op.erase();
}

//===----------------------------------------------------------------------===//
// Calls of Flang's runtime
//===----------------------------------------------------------------------===//

/// The variable or expression that Flang has boxed for its runtime.
static hlfir::Entity unbox(Value box) {
  Value entity = stripBoxes(box);
  auto associate = entity.getDefiningOp<hlfir::AssociateOp>();
  return hlfir::Entity(associate ? associate.getSource() : entity);
}

/// Erases a call of the runtime, and the temporary that it read as `box`.
static void eraseCall(fir::CallOp call, Value box) {
  auto associate = stripBoxes(box).getDefiningOp<hlfir::AssociateOp>();
  call.erase();
  if (associate)
    eraseIfUnused(associate);
}

/// Makes SPREAD an elemental expression.
static void inlineSpread(Program &program, fir::CallOp call) {
  auto result = findUser<fir::LoadOp>(stripBoxes(call.getOperand(0)));
  auto address = result ? findUser<fir::BoxAddrOp>(result) : nullptr;
  auto declare = address ? findUser<hlfir::DeclareOp>(address) : nullptr;
  auto value = declare ? findUser<hlfir::AsExprOp>(declare.getBase()) : nullptr;
  std::optional<int64_t> dim = getConstant(call.getOperand(2));
  Type element = value ? hlfir::getFortranElementType(value.getType()) : Type();
  if (!value || !dim || *dim < 1 || *dim > getRank(value) ||
      getRank(value) == 1 || !convertType(element))
    return;

  Emitter emitter(program, call);
  Location loc = emitter.loc;
  hlfir::Entity source = unbox(call.getOperand(1));
  SmallVector<Value> extents = emitExtents(emitter, source);
  extents.insert(extents.begin() + *dim - 1,
                 fir::factory::genMaxWithZero(
                     emitter, loc, emitter.toIndex(call.getOperand(3))));
  auto spread = hlfir::genElementalOp(
      loc, emitter, element, emitter.genShape(loc, extents), {},
      [&](Location, fir::FirOpBuilder &body, ValueRange indices) {
        SmallVector<Value> kept(indices);
        kept.erase(kept.begin() + *dim - 1);
        return hlfir::loadTrivialScalar(
            loc, body, hlfir::getElementAt(loc, body, source, kept));
      },
      /*isUnordered=*/true, /*polymorphicMold=*/{}, value.getType());
  value.replaceAllUsesWith(spread.getResult());
  value.erase();
  Value one = emitter.toIndex(emitter.getWord(1));
  for (Operation *user : result->getUsers()) {
    if (auto bounds = dyn_cast<fir::BoxDimsOp>(user)) {
      bounds.getResult(0).replaceAllUsesWith(one);
      bounds.getResult(1).replaceAllUsesWith(
          extents[getConstant(bounds.getDim()).value_or(0)]);
    }
  }
  eraseIfUnused(declare);
  eraseIfUnused(address);
  for (Operation *user : llvm::to_vector(result->getUsers()))
    eraseIfUnused(user);
  eraseIfUnused(result);
  Value box = stripBoxes(call.getOperand(0));
  eraseCall(call, call.getOperand(1));
  if (auto reset = findUser<fir::StoreOp>(box))
    reset.erase();
}

/// In a WHERE construct, Flang wraps each reference to a function that is not
/// elemental. That matters only if it has effects.
static void inlineIfPure(Program &program, hlfir::ExactlyOnceOp once) {
  auto outer = dyn_cast<hlfir::YieldOp>(once->getBlock()->back());
  WalkResult calls = once.walk([&](fir::CallOp call) {
    return WalkResult(success(program.isIntrinsicFunction(call)));
  });
  if (!outer || calls.wasInterrupted())
    return;
  Block &body = once.getBody().front();
  auto inner = cast<hlfir::YieldOp>(body.back());
  once.replaceAllUsesWith(inner.getEntity());
  if (outer.getCleanup().empty()) {
    outer.getCleanup().takeBody(inner.getCleanup());
  } else if (!inner.getCleanup().empty()) {
    for (Operation &op : llvm::make_early_inc_range(
             inner.getCleanup().front().without_terminator()))
      op.moveBefore(outer.getCleanup().front().getTerminator());
  }
  inner.erase();
  once->getBlock()->getOperations().splice(once->getIterator(),
                                           body.getOperations());
  once.erase();
}

/// Makes `allocate(a, source=b)` an allocation and an assignment.
static void splitSourcedAllocation(Program &program, fir::CallOp call) {
  Value target = stripBoxes(call.getOperand(0));
  if (!findDistributed(target) || !call->use_empty())
    return;
  Emitter emitter(program, call);
  Location loc = emitter.loc;
  fir::runtime::genAllocatableAllocate(emitter, loc, target);
  hlfir::AssignOp::create(
      emitter, loc,
      hlfir::loadTrivialScalar(loc, emitter, unbox(call.getOperand(1))),
      fir::LoadOp::create(emitter, loc, target));
  eraseCall(call, call.getOperand(1));
}

//===----------------------------------------------------------------------===//
// Assignments that allocate
//===----------------------------------------------------------------------===//

static bool reads(Value value, hlfir::DeclareOp variable) {
  if (!isa<hlfir::ExprType>(value.getType()))
    return findDeclaration(value) == variable;
  bool found = false;
  Operation *op = value.getDefiningOp();
  op->walk([&](Operation *inner) {
    for (Value operand : inner->getOperands())
      found = found || reads(operand, variable);
  });
  return found;
}

/// Assigns `source` to an allocatable that it does not read.
static void emitReallocation(Emitter &emitter, Value source, Value target) {
  Location loc = emitter.loc;
  SmallVector<Value> extents = emitExtents(emitter, source);
  SmallVector<Value> lowerBounds;
  if (hlfir::Entity(source).isVariable())
    for (int64_t dimension : llvm::seq(getRank(source)))
      lowerBounds.push_back(emitter.getLowerBound(source, dimension));
  fir::MutableBoxValue box(target, /*lenParameters=*/{},
                           /*mutableProperties=*/{});
  fir::factory::finalizeRealloc(
      emitter, loc, box, lowerBounds, /*takeLboundsIfRealloc=*/true,
      fir::factory::genReallocIfNeeded(emitter, loc, box, extents, {}));
  hlfir::AssignOp::create(emitter, loc, source,
                          fir::LoadOp::create(emitter, loc, target));
}

/// Declares an allocatable of the type of `like`, and distributed if that is.
static Value createTemporary(Emitter &emitter, Value like) {
  Location loc = emitter.loc;
  Type type = fir::unwrapRefType(like.getType());
  Value memory = emitter.allocate(type);
  fir::StoreOp::create(
      emitter, loc, fir::factory::createUnallocatedBox(emitter, loc, type, {}),
      memory);
  hlfir::DeclareOp variable = findDistributed(like);
  auto temporary = hlfir::DeclareOp::create(
      emitter, loc, memory, ".tmp.assign", /*shape=*/nullptr,
      /*typeparams=*/ValueRange(), /*dummy_scope=*/nullptr,
      /*storage=*/nullptr, /*storage_offset=*/0,
      fir::FortranVariableFlagsAttr::get(
          emitter.getContext(), fir::FortranVariableFlagsEnum::allocatable));
  static const MappedVariable kBlocks;
  if (variable)
    emitter.program.distribute(temporary, kBlocks);
  return temporary.getBase();
}

static bool mayAllocate(hlfir::AssignOp assign) {
  Type type = assign.getLhs().getType();
  return assign.getRealloc() && usesDistributed(assign) &&
         getRank(assign.getLhs()) != 0 &&
         convertType(hlfir::getFortranElementType(type)) &&
         !fir::isPolymorphicType(type);
}

static void assumeAllocated(hlfir::AssignOp assign) {
  OpBuilder builder(assign);
  assign.getLhsMutable().assign(
      fir::LoadOp::create(builder, assign.getLoc(), assign.getLhs()));
  assign.setRealloc(false);
}

/// A whole variable that has the shape of what is assigned, if possible the
/// target. Null if there is none.
static Value findShapeGiver(hlfir::AssignOp assign) {
  if (getRank(assign.getRhs()) == 0)
    return assign.getLhs();
  Value giver;
  forEachConforming(assign.getRhs(), [&](Value operand) {
    if (auto load = operand.getDefiningOp<fir::LoadOp>())
      operand = load.getMemref();
    if (giver != assign.getLhs() && operand.getDefiningOp<hlfir::DeclareOp>())
      giver = operand;
  });
  return giver;
}

/// Gives a loop a copy that allocates nothing, so that it fits in one kernel.
/// That copy runs if the shapes agree beforehand, as they then always will.
static LogicalResult checkShapesBefore(Program &program, fir::DoLoopOp loop) {
  SmallVector<std::pair<hlfir::AssignOp, Value>> assignments;
  WalkResult result = loop.walk([&](Operation *op) {
    auto call = dyn_cast<fir::CallOp>(op);
    auto assign = dyn_cast<hlfir::AssignOp>(op);
    if (assign && assign.getRealloc()) {
      Value giver = findShapeGiver(assign);
      assignments.emplace_back(assign, giver);
      return WalkResult(
          success(giver && mayAllocate(assign) &&
                  assign.getLhs().getDefiningOp<hlfir::DeclareOp>() &&
                  !hlfir::Entity(assign.getLhs()).mayBeOptional() &&
                  !hlfir::Entity(giver).isPointer()));
    }
    return WalkResult(success(!isa<hlfir::DeclareOp, fir::AllocMemOp,
                                   fir::FreeMemOp, fir::DispatchOp>(op) &&
                              (!call || program.isIntrinsicFunction(call))));
  });
  if (result.wasInterrupted() || assignments.empty())
    return failure();

  Emitter emitter(program, loop);
  Location loc = emitter.loc;
  Value fits = emitter.createBool(loc, true);
  for (auto [assign, giver] : assignments) {
    Value target = assign.getLhs();
    fits = arith::AndIOp::create(
        emitter, loc, fits,
        emitter.genIsNotNullAddr(loc, emitter.getAddress(target)));
    for (int64_t dimension : llvm::seq(getRank(target))) {
      Value extent = emitter.getExtent(target, dimension);
      fits = arith::AndIOp::create(
          emitter, loc, fits,
          arith::CmpIOp::create(emitter, loc, arith::CmpIPredicate::eq, extent,
                                emitter.getExtent(giver, dimension)));
    }
  }
  auto branch = fir::IfOp::create(emitter, loc, loop.getResultTypes(), fits,
                                  /*withElseRegion=*/true);
  loop.replaceAllUsesWith(branch.getResults());
  for (Region &region : llvm::reverse(branch->getRegions())) {
    if (&region == &branch.getThenRegion())
      llvm::for_each(llvm::make_first_range(assignments), assumeAllocated);
    emitter.setInsertionPointToStart(&region.front());
    Operation *copy = emitter.clone(*loop);
    if (copy->getNumResults() != 0)
      fir::ResultOp::create(emitter, loc, copy->getResults());
  }
  loop.erase();
  return success();
}

static void makeAllocationExplicit(Program &program, hlfir::AssignOp assign) {
  Value source = assign.getRhs();
  Value target = assign.getLhs();
  Emitter emitter(program, assign);
  Location loc = emitter.loc;
  if (!reads(source, findDeclaration(target))) {
    emitReallocation(emitter, source, target);
  } else {
    Value temporary = createTemporary(emitter, target);
    emitReallocation(emitter, source, temporary);
    emitReallocation(emitter, fir::LoadOp::create(emitter, loc, temporary),
                     target);
    fir::factory::genFreememIfAllocated(emitter, loc, {temporary, {}, {}});
  }
  assign.erase();
}

//===----------------------------------------------------------------------===//
// Expressions that every rank needs
//===----------------------------------------------------------------------===//

/// A distributed variable of which `array` has an element for each.
static hlfir::DeclareOp findWholeOperand(Value array) {
  hlfir::DeclareOp whole;
  forEachConforming(array, [&](Value operand) {
    hlfir::DeclareOp variable = findDistributed(operand);
    if (variable && getRank(variable.getBase()) == getRank(operand))
      whole = variable;
  });
  return whole;
}

/// The op for which `op` puts an expression into memory, or else `op`.
static Operation *findConsumer(Operation *op) {
  if (isa<hlfir::AssociateOp, fir::EmboxOp, fir::ConvertOp>(op))
    for (Operation *user : op->getUsers())
      if (!isCleanup(user))
        return findConsumer(user);
  return op;
}

/// Computes a distributed expression into an ordinary temporary for `use`.
static void replicate(Program &program, OpOperand &use) {
  Operation *user = use.getOwner();
  Value array = use.get();
  hlfir::DeclareOp whole = findWholeOperand(array);
  if (whole && !feedsInputOrOutput(user)) {
    Operation *consumer = findConsumer(user);
    warnOfGathering(user, whole,
                    isProcedureCall(consumer)
                        ? "an expression of it is an actual argument"
                        : describeObstacle(consumer));
  }
  Emitter emitter(program, user);
  Location loc = emitter.loc;
  SmallVector<Value> extents = emitExtents(emitter, array);
  auto type = cast<fir::SequenceType>(
      hlfir::getFortranElementOrSequenceType(array.getType()));
  Value memory = emitter.createHeapTemporary(loc, type, ".tmp.gather", extents);
  Value temporary =
      hlfir::DeclareOp::create(emitter, loc, memory, ".tmp.gather",
                               emitter.genShape(loc, extents))
          .getBase();
  hlfir::AssignOp::create(emitter, loc, array, temporary);
  Value value = hlfir::AsExprOp::create(
      emitter, loc, array.getType(), temporary, emitter.createBool(loc, true));
  use.set(value);
  if (auto destroy = findUser<hlfir::DestroyOp>(array)) {
    emitter.setInsertionPoint(destroy);
    hlfir::DestroyOp::create(emitter, loc, value);
  }
}

static bool needsReplica(OpOperand &use) {
  Operation *user = use.getOwner();
  Value array = use.get();
  return isa<hlfir::ExprType>(array.getType()) && getRank(array) != 0 &&
         isArrayExpression(array.getDefiningOp()) &&
         convertType(hlfir::getFortranElementType(array.getType())) &&
         getEnclosingStatement(user) == user && touchesElements(use) &&
         !isa<hlfir::AssignOp>(user) && !isArrayExpression(user) &&
         !ReductionCall::match(user) && usesDistributed(array.getDefiningOp());
}

void fortran::normalize(Program &program, func::FuncOp procedure) {
  for (fir::CallOp call : collect<fir::CallOp>(procedure)) {
    if (getCalleeName(call) == "_FortranASpread")
      inlineSpread(program, call);
    else if (getCalleeName(call) == "_FortranAAllocatableAllocateSource")
      splitSourcedAllocation(program, call);
  }
  for (hlfir::ExactlyOnceOp once : collect<hlfir::ExactlyOnceOp>(procedure))
    inlineIfPure(program, once);
  for (hlfir::ShapeOfOp op : collect<hlfir::ShapeOfOp>(procedure))
    resolveShape(program, op);
  for (hlfir::AssignOp assign : collect<hlfir::AssignOp>(procedure))
    if (mayAllocate(assign) && findShapeGiver(assign) == assign.getLhs())
      assumeAllocated(assign);
  procedure.walk<WalkOrder::PreOrder>([&](fir::DoLoopOp loop) {
    return succeeded(checkShapesBefore(program, loop)) ? WalkResult::skip()
                                                       : WalkResult::advance();
  });
  for (hlfir::AssignOp assign : collect<hlfir::AssignOp>(procedure))
    if (mayAllocate(assign))
      makeAllocationExplicit(program, assign);
  for (Operation *op : collect<Operation *>(procedure))
    for (OpOperand &use : op->getOpOperands())
      if (needsReplica(use))
        replicate(program, use);
}
