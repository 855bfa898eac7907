//===- Slice.cpp - What a value or a store needs --------------------------===//

#include "Slice.h"

#include "hpf/Analysis/Dependences.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::loops;

bool Slice::surroundsSite(Operation *op) const {
  return site && op->isAncestor(site->getParentOp());
}

void Slice::add(Value value) {
  Operation *op = value.getDefiningOp();
  Operation *owner = op ? op : value.getParentBlock()->getParentOp();
  if (!root->isAncestor(owner) || !values.insert(value).second ||
      (isGiven && isGiven(value)) || surroundsSite(owner))
    return;
  add(owner);

  if (auto branch = dyn_cast<scf::IfOp>(owner)) {
    unsigned position = cast<OpResult>(value).getResultNumber();
    add(branch.thenYield().getOperand(position));
    add(branch.elseYield().getOperand(position));
  } else if (auto loop = dyn_cast<scf::ForOp>(owner);
             loop && value != loop.getInductionVar()) {
    unsigned position = op ? cast<OpResult>(value).getResultNumber()
                           : cast<BlockArgument>(value).getArgNumber() - 1;
    values.insert(loop.getResult(position));
    add(loop.getInitArgs()[position]);
    add(loop.getYieldedValues()[position]);
  }
}

void Slice::add(Operation *op) {
  if (surroundsSite(op) || !ops.insert(op).second || op == root)
    return;
  add(op->getParentOp());
  auto loop = dyn_cast<scf::ForOp>(op);
  for (Value operand :
       op->getOperands().drop_back(loop ? op->getNumResults() : 0))
    add(operand);
  if (!isa<scf::ForOp, scf::IfOp>(op))
    visitUsedValuesDefinedAbove(op->getRegions(),
                                [&](OpOperand *use) { add(use->get()); });
}

void Slice::add(const Slice &other) {
  values.insert_range(other.values);
  ops.insert_range(other.ops);
}

bool Slice::isCarriedBy(scf::ForOp loop) const {
  return llvm::any_of(loop.getRegionIterArgs(),
                      [&](Value argument) { return contains(argument); });
}

bool Slice::isDistributed() const {
  return llvm::any_of(ops, llvm::IsaPred<GetOp, SetOp>);
}

SmallVector<Value> Slice::pick(Operation *op, ValueRange all) const {
  SmallVector<Value> picked;
  for (auto [result, value] : llvm::zip_equal(op->getResults(), all))
    if (contains(result))
      picked.push_back(value);
  return picked;
}

static SmallVector<Value> lookUp(ArrayRef<Value> values, IRMapping &mapping) {
  return llvm::map_to_vector(
      values, [&](Value value) { return mapping.lookupOrDefault(value); });
}

void Slice::cloneBody(OpBuilder &builder, Block &from, Block &to,
                      IRMapping &mapping) const {
  OpBuilder::InsertionGuard guard(builder);
  to.clear();
  builder.setInsertionPointToEnd(&to);
  for (Operation &op : from.without_terminator())
    if (contains(&op))
      clone(builder, &op, mapping);
  Operation &yield = from.back();
  scf::YieldOp::create(
      builder, yield.getLoc(),
      lookUp(pick(from.getParentOp(), yield.getOperands()), mapping));
}

Operation *Slice::clone(OpBuilder &builder, Operation *op,
                        IRMapping &mapping) const {
  Operation *copy = nullptr;
  if (auto loop = dyn_cast<scf::ForOp>(op)) {
    SmallVector<Value> bounds = lookUp(
        {loop.getLowerBound(), loop.getUpperBound(), loop.getStep()}, mapping);
    auto newLoop = scf::ForOp::create(
        builder, op->getLoc(), bounds[0], bounds[1], bounds[2],
        lookUp(pick(op, loop.getInitArgs()), mapping));
    mapping.map(loop.getInductionVar(), newLoop.getInductionVar());
    mapping.map(pick(op, loop.getRegionIterArgs()),
                newLoop.getRegionIterArgs());
    cloneBody(builder, *loop.getBody(), *newLoop.getBody(), mapping);
    copy = newLoop;
  } else if (auto branch = dyn_cast<scf::IfOp>(op)) {
    copy = scf::IfOp::create(builder, op->getLoc(),
                             TypeRange(ValueRange(pick(op, op->getResults()))),
                             mapping.lookupOrDefault(branch.getCondition()),
                             /*withElseRegion=*/branch.elseBlock() != nullptr);
    for (auto [from, to] : llvm::zip(op->getRegions(), copy->getRegions()))
      if (!from.empty())
        cloneBody(builder, from.front(), to.front(), mapping);
  } else {
    return builder.clone(*op, mapping);
  }
  copy->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  mapping.map(op, copy);
  mapping.map(pick(op, op->getResults()), copy->getResults());
  return copy;
}

scf::ForOp Slice::clone(OpBuilder &builder, IRMapping &mapping) const {
  return cast<scf::ForOp>(clone(builder, root, mapping));
}

bool loops::dependsOn(Value value, Value other, scf::ForOp root) {
  Slice slice(root);
  slice.add(value);
  return slice.contains(other);
}

static bool areEquivalent(Value lhs, Value rhs, unsigned &budget) {
  if (lhs == rhs)
    return true;
  auto first = dyn_cast<OpResult>(lhs);
  auto second = dyn_cast<OpResult>(rhs);
  if (!first || !second || budget == 0 ||
      first.getResultNumber() != second.getResultNumber())
    return false;
  --budget;
  Operation *op = first.getOwner();
  return op->getNumRegions() == 0 &&
         (isMemoryEffectFree(op) || ElementAccess::match(op)) &&
         OperationEquivalence::isEquivalentTo(
             op, second.getOwner(),
             [&](Value a, Value b) {
               return success(::areEquivalent(a, b, budget));
             },
             nullptr, OperationEquivalence::IgnoreLocations);
}

bool loops::areEquivalent(OpFoldResult lhs, OpFoldResult rhs) {
  if (isa<Attribute>(lhs) || isa<Attribute>(rhs))
    return lhs == rhs;
  unsigned budget = 64;
  return ::areEquivalent(cast<Value>(lhs), cast<Value>(rhs), budget);
}
