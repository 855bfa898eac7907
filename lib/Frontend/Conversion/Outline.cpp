//===- Outline.cpp - Choosing what goes into each kernel ------------------===//
//
// A kernel takes as many consecutive statements and loops as it can, since only
// those of one function are fused or tiled together.
//
//===----------------------------------------------------------------------===//

#include "Kernels/Translator.h"
#include "OwnedLoops.h"
#include "Steps.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;

/// Whether `op` works on more than one distributed element.
static bool isWorthKernel(Operation *op) {
  bool isArrayOp =
      isa<hlfir::AssignOp>(op)
          ? getRank(op->getOperand(1)) != 0
          : isa<hlfir::OrderedAssignmentTreeOpInterface, fir::DoLoopOp,
                fir::DoConcurrentOp>(op) ||
                (ReductionCall::match(op) && !Translator::isLazy(op));
  return isArrayOp && usesDistributed(op);
}

/// Whether `op` only prepares the operands of a later one.
static bool isPreparation(Operation *op) {
  return Translator::isLazy(op)
             ? !isCleanup(op)
             : isa<fir::LoadOp, fir::BoxDimsOp>(op) ||
                   (op->getNumRegions() == 0 && !ReductionCall::match(op) &&
                    isMemoryEffectFree(op));
}

/// Whether a kernel may take `op` along between two others.
static bool isScalarStatement(Operation *op) {
  return op->getNumRegions() == 0 && !op->hasTrait<OpTrait::IsTerminator>() &&
         !isa<fir::CallOp>(op) &&
         (!ReductionCall::match(op) || Translator::isLazy(op));
}

namespace {
class Outliner {
public:
  explicit Outliner(Program &program) : program(program) {}

  void run(Block &block);

private:
  /// The last op worth a kernel that one from `first` on can take, or null.
  Operation *findEnd(Operation *first, std::string &obstacle);
  void replace(Operation *first, Operation *last);
  /// Returns the op at which to go on.
  Operation *outline(Operation *op);

  Program &program;
};
} // namespace

Operation *Outliner::findEnd(Operation *first, std::string &obstacle) {
  Kernel kernel(program, first);
  Translator translator(kernel);
  Operation *last = nullptr;
  for (Operation *op = first; op; op = op->getNextNode()) {
    bool isWorth = isWorthKernel(op);
    if (!(isWorth || isPreparation(op) || isScalarStatement(op)) ||
        op->hasTrait<OpTrait::IsTerminator>() || failed(translator.append(op)))
      break;
    if (isWorth)
      last = op;
  }
  obstacle = translator.obstacle;
  return last;
}

void Outliner::replace(Operation *first, Operation *last) {
  auto ops = llvm::to_vector(llvm::make_pointer_range(
      llvm::make_range(first->getIterator(), std::next(last->getIterator()))));
  Kernel kernel(program, first);
  Translator translator(kernel);
  for (Operation *op : ops)
    (void)translator.append(op);

  // What later ops need either stays, to run after the call, or is handed out.
  llvm::SetVector<Operation *> dead;
  SmallVector<Value> results;
  auto isNeeded = [&](Value result) {
    return llvm::any_of(result.getUsers(), [&](Operation *user) {
      return !isCleanup(user) &&
             !dead.contains(first->getBlock()->findAncestorOpInBlock(*user));
    });
  };
  for (Operation *op : llvm::reverse(ops)) {
    auto needed = llvm::filter_to_vector(op->getResults(), isNeeded);
    if (isCleanup(op) || isa<hlfir::AsExprOp>(op) ||
        (!needed.empty() && isPreparation(op) &&
         (Translator::isLazy(op) || !isa<fir::LoadOp, hlfir::ApplyOp>(op))))
      continue;
    llvm::append_range(results, needed);
    dead.insert(op);
  }
  translator.finish(last, results);
  kernel.commit();
  for (Operation *op : dead)
    eraseWithCleanups(op);
}

Operation *Outliner::outline(Operation *op) {
  Operation *first = op;
  while (first->getPrevNode() && isPreparation(first->getPrevNode()))
    first = first->getPrevNode();
  // What a kernel cannot compute itself, it may still take as an argument.
  std::string obstacle;
  for (Operation *start : {first, op}) {
    if (Operation *last = findEnd(start, obstacle)) {
      Operation *next = last->getNextNode();
      while (isCleanup(next))
        next = next->getNextNode();
      replace(start, last);
      return next;
    }
    if (first == op)
      break;
  }

  Operation *next = op->getNextNode();
  auto loop = dyn_cast<fir::DoLoopOp>(op);
  if (Operation *rest = loop ? runOnOwners(program, loop) : nullptr)
    return rest;
  if (auto forall = dyn_cast<hlfir::ForallOp>(op);
      forall && succeeded(runOnOwners(program, forall)))
    return next;
  op->setAttr(kObstacleAttrName, StringAttr::get(op->getContext(), obstacle));
  if (isa<fir::DoLoopOp>(op))
    run(op->getRegion(0).front());
  else if (isa<fir::DoConcurrentOp>(op))
    run(op->getRegion(0).front().back().getRegion(0).front());
  return next;
}

void Outliner::run(Block &block) {
  for (Operation *op = block.empty() ? nullptr : &block.front(); op;) {
    if (isWorthKernel(op)) {
      op = outline(op);
      continue;
    }
    if (!isa<hlfir::ElementalOp, hlfir::OrderedAssignmentTreeOpInterface>(op))
      for (Region &region : op->getRegions())
        for (Block &inner : region)
          run(inner);
    op = op->getNextNode();
  }
}

void fortran::outline(Program &program, func::FuncOp procedure) {
  for (Block &block : procedure.getBody())
    Outliner(program).run(block);

  SmallVector<Operation *> expressions;
  procedure.walk([&](Operation *op) {
    if (isArrayExpression(op) && getEnclosingStatement(op) == op)
      expressions.push_back(op);
  });
  for (Operation *op : llvm::reverse(expressions)) {
    for (Operation *user : llvm::to_vector(op->getUsers()))
      if (isa<hlfir::ShapeOfOp>(user) && user->use_empty())
        user->erase();
    if (llvm::all_of(op->getUsers(), isCleanup))
      eraseWithCleanups(op);
  }
}
