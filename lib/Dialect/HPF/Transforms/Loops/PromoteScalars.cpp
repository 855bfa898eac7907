//===- PromoteScalars.cpp - From memory to iter_args ----------------------===//
//
// Upstream's mem2reg does not look into the regions of scf ops.
//
//===----------------------------------------------------------------------===//

#include "Normalize.h"

#include "hpf/Analysis/Aliasing.h"
#include "hpf/Analysis/Dependences.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace hpf;

/// Returns the memrefs of rank 0 that the nest reaches under one name only.
static SmallVector<Value> findScalars(scf::ForOp nest) {
  llvm::MapVector<Value, bool> isWritten;
  nest.walk([&](Operation *op) {
    if (std::optional<ElementAccess> access = ElementAccess::match(op))
      isWritten[access->array] |= access->stored != nullptr;
  });
  SmallVector<Value> scalars;
  for (auto [array, isStored] : isWritten) {
    auto type = dyn_cast<MemRefType>(array.getType());
    auto interferes = [&](std::pair<Value, bool> other) {
      return other.first != array && (isStored || other.second) &&
             mayAlias(array, other.first);
    };
    if (type && type.getRank() == 0 && nest.isDefinedOutsideOfLoop(array) &&
        llvm::none_of(isWritten, interferes))
      scalars.push_back(array);
  }
  return scalars;
}

/// Whether each path from a store in `nest` to `load` passes another store, or
/// stays within one execution of the nest.
static bool isShielded(memref::LoadOp load, scf::ForOp nest) {
  for (Operation *op = load;;) {
    for (Operation *before = op->getPrevNode(); before;
         before = before->getPrevNode()) {
      auto store = dyn_cast<memref::StoreOp>(before);
      if (store && store.getMemref() == load.getMemref())
        return true;
      if (before->isAncestor(nest))
        return false;
    }
    op = op->getParentOp();
    if (!isa<scf::ForOp, scf::IfOp>(op) ||
        (isa<scf::ForOp>(op) && op->isProperAncestor(nest)))
      return false;
  }
}

DenseSet<Value> loops::findDeadScalars(scf::ForOp nest) {
  DenseSet<Value> dead;
  for (Value scalar : findScalars(nest)) {
    auto ignoresNest = [&](OpOperand &use) {
      if (auto store = dyn_cast<memref::StoreOp>(use.getOwner()))
        return store.getValue() != scalar;
      auto load = dyn_cast<memref::LoadOp>(use.getOwner());
      return load && isShielded(load, nest);
    };
    if (scalar.getDefiningOp<memref::AllocaOp>() &&
        llvm::all_of(scalar.getUses(), ignoresNest))
      dead.insert(scalar);
  }
  return dead;
}

namespace {
/// Each `thread` takes the scalar's value before some code and returns its
/// value afterwards.
struct Promoter {
  Value thread(Block &block, Value value);
  Value thread(scf::ForOp &loop, Value value);
  Value thread(scf::IfOp branch, Value value);

  bool isStoredIn(Operation *op) const {
    return llvm::any_of(scalar.getUsers(), [&](Operation *user) {
      return isa<memref::StoreOp>(user) && op->isAncestor(user);
    });
  }

  Value scalar;
  IRRewriter rewriter;
};
} // namespace

Value Promoter::thread(Block &block, Value value) {
  for (Operation &op : llvm::make_early_inc_range(block)) {
    std::optional<ElementAccess> access = ElementAccess::match(&op);
    if (auto loop = dyn_cast<scf::ForOp>(op)) {
      value = thread(loop, value);
    } else if (auto branch = dyn_cast<scf::IfOp>(op)) {
      value = thread(branch, value);
    } else if (access && access->array == scalar) {
      if (access->stored)
        value = access->stored;
      else
        op.getResult(0).replaceAllUsesWith(value);
      op.erase();
    }
  }
  return value;
}

Value Promoter::thread(scf::ForOp &loop, Value value) {
  if (!isStoredIn(loop))
    return thread(*loop.getBody(), value);
  loop = cast<scf::ForOp>(*loop.replaceWithAdditionalIterOperands(
      rewriter, value, /*replaceInitOperandUsesInLoop=*/false));
  Value last = thread(*loop.getBody(), loop.getRegionIterArgs().back());
  loop.getYieldedValuesMutable()->back().set(last);
  return loop.getResults().back();
}

Value Promoter::thread(scf::IfOp branch, Value value) {
  if (!isStoredIn(branch)) {
    for (Region &region : branch->getRegions())
      for (Block &block : region)
        thread(block, value);
    return value;
  }
  SmallVector<Type> types(branch.getResultTypes());
  types.push_back(value.getType());
  rewriter.setInsertionPoint(branch);
  auto wider =
      scf::IfOp::create(rewriter, branch.getLoc(), types, branch.getCondition(),
                        /*addThenBlock=*/false, /*addElseBlock=*/false);
  for (auto [from, to] : llvm::zip(branch->getRegions(), wider->getRegions())) {
    to.takeBody(from);
    scf::IfOp::ensureTerminator(to, rewriter, branch.getLoc());
    Value last = thread(to.front(), value);
    cast<scf::YieldOp>(to.front().back()).getResultsMutable().append(last);
  }
  rewriter.replaceOp(branch, wider.getResults().drop_back());
  return wider.getResults().back();
}

scf::ForOp loops::promoteScalars(scf::ForOp nest, const DenseSet<Value> &dead) {
  for (Value scalar : findScalars(nest)) {
    OpBuilder builder(nest);
    Value before = memref::LoadOp::create(builder, nest.getLoc(), scalar);
    Value after =
        Promoter{scalar, IRRewriter(nest.getContext())}.thread(nest, before);
    builder.setInsertionPointAfter(nest);
    if (after != before && !dead.contains(scalar))
      memref::StoreOp::create(builder, nest.getLoc(), after, scalar);
  }
  return nest;
}
