//===- FormStencils.cpp - Offer statements to the stencil runtime ---------===//
//
// Whether statements are stencils may show only at run time, so each attempt is
// backed up by the statements as they were: a loop by its groups, a group by
// its statements, and a statement by the general lowering.
//
//===----------------------------------------------------------------------===//

#include "Attempt.h"
#include "Colouring.h"
#include "hpf/Conversion/Stencils/Passes.h"
#include "hpf/Dialect/HPF/IR/IntrinsicOps.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "hpf/Dialect/HPF/IR/StencilOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace hpf {
#define GEN_PASS_DEF_FORMSTENCILSPASS
#include "hpf/Conversion/Stencils/Passes.h.inc"
} // namespace hpf

using namespace mlir;
using namespace hpf;
using namespace hpf::stencils;

namespace {
struct FormStencilsPass : hpf::impl::FormStencilsPassBase<FormStencilsPass> {
  using Base::Base;

  void runOnOperation() override;

private:
  bool tileOverTime(scf::ForOp loop);
  void formGroups(Block &block, bool reports);
  bool tryFirst(ArrayRef<Operation *> ops);

  void remark(Location loc, const Twine &text) const {
    if (remarks)
      emitRemark(loc, text);
  }
};
} // namespace

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

/// The values of the loop's arguments in each step, until they repeat. Empty
/// unless they are arrays that only change places.
static SmallVector<SmallVector<Value>> findCycle(scf::ForOp loop) {
  constexpr size_t kLongestCycle = 12;
  if (!llvm::all_of(loop.getResultTypes(), llvm::IsaPred<ArrayType>) ||
      !llvm::all_of(loop.getRegionIterArgs(), [&](Value argument) {
        return llvm::is_contained(loop.getYieldedValues(), argument);
      }))
    return {};
  SmallVector<SmallVector<Value>> cycle = {loop.getInitArgs()};
  while (cycle.size() <= kLongestCycle) {
    auto next = llvm::map_to_vector(loop.getYieldedValues(), [&](Value value) {
      return cycle.back()[cast<BlockArgument>(value).getArgNumber() - 1];
    });
    if (next == cycle.front())
      return cycle;
    cycle.push_back(SmallVector<Value>(next));
  }
  return {};
}

/// The loop runs at least once.
static Value countSteps(OpBuilder &builder, scf::ForOp loop) {
  Location loc = loop.getLoc();
  Value span = arith::SubIOp::create(builder, loc, loop.getUpperBound(),
                                     loop.getLowerBound());
  Value steps = arith::CeilDivUIOp::create(builder, loc, span, loop.getStep());
  if (steps.getType().isIndex())
    return steps;
  return arith::IndexCastUIOp::create(builder, loc, builder.getIndexType(),
                                      steps);
}

static SmallVector<Value> selectResults(OpBuilder &builder, Location loc,
                                        Value steps,
                                        ArrayRef<SmallVector<Value>> cycle) {
  auto constant = [&](size_t number) -> Value {
    return arith::ConstantIndexOp::create(builder, loc,
                                          static_cast<int64_t>(number));
  };
  SmallVector<Value> results = cycle.front();
  for (size_t phase = 1; phase < cycle.size(); ++phase) {
    Value last =
        arith::RemUIOp::create(builder, loc, steps, constant(cycle.size()));
    Value isLast = arith::CmpIOp::create(builder, loc, arith::CmpIPredicate::eq,
                                         last, constant(phase));
    for (auto [result, array] : llvm::zip_equal(results, cycle[phase]))
      result = arith::SelectOp::create(builder, loc, isLast, array, result);
  }
  return results;
}

bool FormStencilsPass::tileOverTime(scf::ForOp loop) {
  Location loc = loop.getLoc();
  SmallVector<SmallVector<Value>> cycle = findCycle(loop);
  Attempt attempt(loc, loop);
  bool isStep =
      llvm::all_of(loop.getBody()->without_terminator(),
                   [&](Operation &op) { return succeeded(attempt.add(&op)); });
  if (!attempt.hasForall() || !attempt.hasOffsets())
    return false;
  if (!isStep) {
    Operation *obstacle = attempt.getObstacle();
    remark(obstacle->getLoc(), "this '" + obstacle->getName().getStringRef() +
                                   "' keeps the loop from being tiled over "
                                   "time");
    return false;
  }
  if (cycle.empty()) {
    remark(loc, "not tiled over time, since the loop carries more than arrays "
                "that change places");
    return false;
  }
  size_t count = attempt.getNumStatements();
  remark(loc, "tiled over time: " + Twine(count) +
                  (count == 1 ? " statement" : " statements") + " a step");

  OpBuilder builder(loop);
  Value runs =
      arith::CmpIOp::create(builder, loc,
                            loop.getUnsignedCmp() ? arith::CmpIPredicate::ult
                                                  : arith::CmpIPredicate::slt,
                            loop.getLowerBound(), loop.getUpperBound());
  Value steps = countSteps(builder, loop);
  auto guard = scf::IfOp::create(
      builder, loc, runs,
      [&](OpBuilder &then, Location) {
        scf::YieldOp::create(then, loc, attempt.build(then, steps, cycle));
      },
      [&](OpBuilder &otherwise, Location) {
        scf::YieldOp::create(otherwise, loc, runs);
      });
  auto choice = scf::IfOp::create(
      builder, loc, guard.getResult(0),
      [&](OpBuilder &then, Location) {
        scf::YieldOp::create(then, loc, selectResults(then, loc, steps, cycle));
      },
      [&](OpBuilder &otherwise, Location) {
        scf::YieldOp::create(otherwise, loc, loop.getResults());
      });
  for (auto [result, chosen] :
       llvm::zip_equal(loop.getResults(), choice.getResults()))
    result.replaceAllUsesExcept(chosen, choice.elseYield());
  loop->moveBefore(choice.elseYield());
  return true;
}

//===----------------------------------------------------------------------===//
// Groups
//===----------------------------------------------------------------------===//

static bool isScalarOp(Operation *op) {
  return isMemoryEffectFree(op) && op->getNumRegions() == 0 &&
         !op->hasTrait<OpTrait::IsTerminator>();
}

/// The longest run of statements from `first` on, with the whole lives of their
/// shifted copies, and with the scalar ops between them.
static SmallVector<Operation *> findGroup(Operation *first) {
  SmallVector<Operation *> ops;
  size_t complete = 0;
  DenseSet<Value> copies;
  ForallOp previous;
  auto joins = [&](Operation *op) {
    if (auto create = dyn_cast<CreateOp>(op))
      return isShiftedCopy(create) && copies.insert(create).second;
    if (auto shift = dyn_cast<CShiftOp>(op))
      return copies.contains(shift.getTarget());
    if (auto free = dyn_cast<FreeOp>(op))
      return copies.erase(free.getArray());
    if (!mayBeStencil(op))
      return op != first && isScalarOp(op);
    auto forall = cast<ForallOp>(op);
    ForallOp before = std::exchange(previous, forall);
    return !before || (before.getTarget().getType().getRank() ==
                           forall.getTarget().getType().getRank() &&
                       isRepeatable(before) && isRepeatable(forall));
  };
  for (Operation *op = first; op && joins(op); op = op->getNextNode()) {
    ops.push_back(op);
    if (copies.empty() && !isScalarOp(op))
      complete = ops.size();
  }
  ops.truncate(complete);
  return ops;
}

/// Makes `ops`, which follow each other, the fallback of their stencil, if one
/// can gain anything.
bool FormStencilsPass::tryFirst(ArrayRef<Operation *> ops) {
  Location loc = (*llvm::find_if(ops, llvm::IsaPred<ForallOp>))->getLoc();
  Attempt attempt(loc);
  if (!llvm::all_of(
          ops, [&](Operation *op) { return succeeded(attempt.add(op)); }) ||
      !(attempt.hasOffsets() || attempt.sharesArrays()))
    return false;

  OpBuilder builder(ops.front());
  Value once = arith::ConstantIndexOp::create(builder, loc, 1);
  Value ran = attempt.build(builder, once, SmallVector<Value>());
  auto choice = scf::IfOp::create(builder, loc, ran, /*withElseRegion=*/true);
  for (Operation *op : ops)
    op->moveBefore(choice.elseYield());
  return true;
}

void FormStencilsPass::formGroups(Block &block, bool reports) {
  for (Operation *next = &block.front(); next;) {
    SmallVector<Operation *> ops = findGroup(next);
    auto statements = llvm::filter_to_vector(ops, llvm::IsaPred<ForallOp>);
    if (statements.empty()) {
      next = next->getNextNode();
      continue;
    }
    next = ops.back()->getNextNode();
    for (Operation *op : llvm::filter_to_vector(ops, isScalarOp))
      op->moveBefore(ops.front());
    llvm::erase_if(ops, isScalarOp);

    if (tryFirst(ops) && reports)
      remark(statements.front()->getLoc(),
             statements.size() == 1
                 ? "reads its shifted inputs through halos"
                 : "runs with the statements after it, " +
                       Twine(statements.size()) +
                       " in all, tile by tile and after one exchange");
    if (ops.size() > 1)
      for (Operation *statement : statements)
        tryFirst(statement);
  }
}

void FormStencilsPass::runOnOperation() {
  getOperation().walk([&](ForallOp forall) {
    if (remarks && mayBeStencil(forall) && findColouring(forall) != 0)
      remark(forall.getLoc(),
             "red-black mask: reads the other colour in place");
  });

  SmallVector<scf::ForOp> loops;
  getOperation().walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto loop = dyn_cast<scf::ForOp>(op))
      loops.push_back(loop);
    return isa<ElementwiseOpInterface>(op) ? WalkResult::skip()
                                           : WalkResult::advance();
  });
  DenseSet<Operation *> tiled;
  auto isInTiledLoop = [&](Operation *op) {
    while (op && !tiled.contains(op))
      op = op->getParentOp();
    return op != nullptr;
  };
  for (scf::ForOp loop : loops)
    if (!isInTiledLoop(loop) && tileOverTime(loop))
      tiled.insert(loop);

  SetVector<Block *> blocks;
  getOperation().walk([&](ForallOp op) {
    if (!op->getParentOfType<StencilOp>())
      blocks.insert(op->getBlock());
  });
  for (Block *block : blocks)
    formGroups(*block, /*reports=*/!isInTiledLoop(block->getParentOp()));
}
