//===- Nests.cpp - Finding the nests to analyse ---------------------------===//

#include "Nests.h"

#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::loops;

static constexpr unsigned kMaxDepth = 8;
static constexpr unsigned kMaxOps = 4000;
static constexpr unsigned kMaxElements = 256;

bool loops::hasDistributedElements(Operation *op) {
  return op
      ->walk([](Operation *inner) {
        return isa<GetOp, SetOp>(inner) ? WalkResult::interrupt()
                                        : WalkResult::advance();
      })
      .wasInterrupted();
}

static bool isPureCall(Operation *op) {
  auto call = dyn_cast<CallOpInterface>(op);
  if (!call || llvm::any_of(op->getOperandTypes(),
                            llvm::IsaPred<BaseMemRefType, ArrayType>))
    return false;
  Operation *callee = call.resolveCallable();
  return op->hasAttr(kPureAttrName) ||
         (callee && callee->hasAttr(kPureAttrName));
}

static bool isUnderstood(Operation *op) {
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return !loop.getUnsignedCmp() && (loop.getStep().getType().isIndex() ||
                                      loop.getStep().getType().isInteger(32) ||
                                      loop.getStep().getType().isInteger(64));
  if (auto scalar = dyn_cast<memref::AllocaOp>(op))
    return scalar.getType().getRank() == 0;
  return isa<scf::IfOp>(op) || ElementAccess::match(op) ||
         isMemoryEffectFree(op) || isPureCall(op);
}

namespace {
/// Looks for a reason to leave a loop alone.
struct Inspector {
  std::optional<std::string> inspect(Operation *op, unsigned depth = 0);

  unsigned numOps = 0;
  unsigned numElements = 0;
};
} // namespace

std::optional<std::string> Inspector::inspect(Operation *op, unsigned depth) {
  if (!isUnderstood(op))
    return llvm::formatv("the effects of '{0}'{1} are not analysed",
                         op->getName(), describePlace(op));
  if (isa<scf::ForOp>(op) && ++depth > kMaxDepth)
    return llvm::formatv("its nest is more than {0} loops deep", kMaxDepth);
  if (++numOps > kMaxOps)
    return llvm::formatv("it has more than {0} ops", kMaxOps);
  std::optional<ElementAccess> access = ElementAccess::match(op);
  if (access && !access->subscripts.empty() && ++numElements > kMaxElements)
    return llvm::formatv("it has more than {0} accesses to elements",
                         kMaxElements);
  if (isa<scf::ForOp, scf::IfOp>(op))
    for (Region &region : op->getRegions())
      for (Operation &inner : region.getOps())
        if (std::optional<std::string> obstacle = inspect(&inner, depth))
          return obstacle;
  return std::nullopt;
}

/// Returns the ops that may differ from rank to rank in their operands, or in
/// whether they run. `hpf.set` allows for that, and a statement does not.
static DenseSet<Operation *> findDivergentOps(Operation *function) {
  DenseSet<Operation *> divergent;
  llvm::SetVector<Operation *> sources;
  auto add = [&](Operation *op) { sources.insert(op); };
  auto addUsers = [&](Value value) {
    for (OpOperand &use : value.getUses()) {
      auto store = dyn_cast<memref::StoreOp>(use.getOwner());
      if (store && store.getValue() == value)
        for (Operation *user : store.getMemref().getUsers())
          if (!isa<memref::StoreOp>(user))
            add(user);
      add(use.getOwner());
    }
  };
  function->walk([&](Operation *op) {
    if (isa<RankOp, LocalViewOp>(op))
      add(op);
  });
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (size_t next = 0; next < sources.size(); ++next) {
    Operation *op = sources[next];
    llvm::for_each(op->getResults(), addUsers);
    op->walk([&](Operation *inner) { divergent.insert(inner); });
    if (op->getNumSuccessors() > 0 || (op->hasTrait<OpTrait::IsTerminator>() &&
                                       op->getParentOp() != function))
      add(op->getParentOp());
  }
  return divergent;
}

SmallVector<scf::ForOp> loops::findNests(Operation *function, Report &report) {
  DenseSet<Operation *> divergent = findDivergentOps(function);
  auto checkUniform = [&](Operation *op) {
    return divergent.contains(op) ? WalkResult::interrupt()
                                  : WalkResult::advance();
  };
  SmallVector<scf::ForOp> nests;
  function->walk<WalkOrder::PreOrder>([&](scf::ForOp loop) {
    if (!hasDistributedElements(loop))
      return WalkResult::skip();
    std::optional<std::string> obstacle = Inspector().inspect(loop);
    if (!obstacle && loop.walk(checkUniform).wasInterrupted())
      obstacle = "it may differ from rank to rank";
    if (obstacle) {
      report.staysSequential(loop, *obstacle);
      return WalkResult::advance();
    }
    nests.push_back(loop);
    return WalkResult::skip();
  });
  return nests;
}
