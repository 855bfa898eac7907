//===- Warnings.cpp - Telling what does not run in parallel ---------------===//

#include "Warnings.h"

#include "Steps.h"
#include "mlir/Analysis/CFGLoopInfo.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;

static std::string describeOp(Operation *op) {
  StringRef callee = getCalleeName(op);
  if (isInputOrOutput(op))
    return "the input or output";
  if (callee.contains("ArrayConstructor"))
    return "the array constructor";
  if (callee.starts_with("_FortranAAllocatable"))
    return "the allocation";
  // The name of a function of the runtime may end in a kind.
  if (callee.consume_front("_FortranA"))
    return callee.starts_with("Norm2")
               ? "NORM2"
               : callee.take_while(llvm::isAlpha).upper();
  if (isa<fir::CallOp, fir::DispatchOp>(op))
    return callee.empty() ? "the call"
                          : "the call of '" + getSourceName(callee) + "'";
  if (isa<hlfir::ReshapeOp, hlfir::MatmulOp, hlfir::CShiftOp, hlfir::EOShiftOp,
          hlfir::SumOp, hlfir::ProductOp, hlfir::MaxvalOp, hlfir::MinvalOp,
          hlfir::MaxlocOp, hlfir::MinlocOp, hlfir::CountOp, hlfir::AnyOp,
          hlfir::AllOp, hlfir::DotProductOp>(op))
    return "this form of " + op->getName().stripDialect().upper();
  if (isa<hlfir::AssignOp, hlfir::RegionAssignOp>(op))
    return "the assignment";
  if (isa<fir::AllocMemOp, fir::FreeMemOp, fir::AllocaOp>(op))
    return "the allocation";
  if (hlfir::DeclareOp variable = op->getNumOperands() > 0
                                      ? findDeclaration(op->getOperand(0))
                                      : nullptr)
    return "this use of '" + getSourceName(variable.getUniqName()) + "'";
  return "the expression";
}

std::string fortran::describeObstacle(Operation *op) {
  auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
  return describeOp(op) +
         (place ? llvm::formatv(" in line {0}", place.getLine()).str() : "") +
         " has no parallel form";
}

bool fortran::feedsInputOrOutput(Operation *op) {
  // A function of Flang's runtime leaves its result in its first operand.
  if (getCalleeName(op).starts_with("_FortranA") && op->getNumOperands() != 0)
    if (auto box = stripBoxes(op->getOperand(0)).getDefiningOp<fir::AllocaOp>();
        box && fir::isBoxAddress(box.getType()))
      return llvm::any_of(box->getUsers(), [](Operation *user) {
        return isa<fir::LoadOp>(user) && feedsInputOrOutput(user);
      });
  return isInputOrOutput(op) ||
         llvm::any_of(op->getResults(), [](Value result) {
           return !convertType(result.getType()) &&
                  llvm::any_of(result.getUsers(), [](Operation *user) {
                    return feedsInputOrOutput(getEnclosingStatement(user));
                  });
         });
}

std::string fortran::describePlace(Location loc) {
  auto place = loc->findInstanceOf<FileLineColLoc>();
  if (!place)
    return "<unknown>";
  return llvm::formatv("{0}:{1}:{2}", place.getFilename().getValue(),
                       place.getLine(), place.getColumn());
}

std::string fortran::describeGathering(hlfir::DeclareOp variable,
                                       const Twine &reason) {
  return ("'" + getSourceName(variable.getUniqName()) +
          "' is gathered whole, because " + reason)
      .str();
}

void fortran::warnOfGathering(Operation *op, hlfir::DeclareOp variable,
                              const Twine &reason) {
  emitWarning(op->getLoc()) << describeGathering(variable, reason);
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

namespace {
/// What the body of one loop does.
struct Body {
  void add(Operation *op);
  bool varies(Value value, unsigned depth = 0) const;
  bool isSequential() const;

  DenseSet<Operation *> assigned;
  SmallVector<hlfir::DesignateOp> elements;
  bool hasArrays = false;
  bool beginsStatement = false;
  bool transfersItem = false;
};
} // namespace

void Body::add(Operation *op) {
  StringRef callee = getCalleeName(op);
  hasArrays |= callee == "hpfFortranUse" || callee == "hpfFortranNextOwnedRun";
  beginsStatement |= callee.starts_with("_FortranAioBegin");
  transfersItem |= isInputOrOutput(op);
  if (Value address = getAssignedAddress(op))
    assigned.insert(findDeclaration(address));
  for (OpOperand &use : op->getOpOperands()) {
    if (!findDistributed(use.get()) || !touchesElements(use))
      continue;
    auto element = stripBoxes(use.get()).getDefiningOp<hlfir::DesignateOp>();
    if (element && getRank(element) == 0 && getEnclosingStatement(op) == op)
      elements.push_back(element);
    else
      hasArrays = true;
  }
}

bool Body::varies(Value value, unsigned depth) const {
  constexpr unsigned kMaxDepth = 8;
  Operation *op = value.getDefiningOp();
  if (auto declare = dyn_cast_if_present<hlfir::DeclareOp>(op))
    return assigned.contains(declare);
  return op && depth < kMaxDepth &&
         llvm::any_of(
             op->getOperands(),
             [&](Value operand) { return varies(operand, depth + 1); });
}

bool Body::isSequential() const {
  bool isImpliedDo = transfersItem && !beginsStatement;
  return !isImpliedDo &&
         llvm::any_of(elements, [&](hlfir::DesignateOp element) {
           return llvm::any_of(element.getIndices(),
                               [&](Value index) { return varies(index); });
         });
}

/// Checks the loops in `op`, and returns whether one runs over elements.
static bool checkLoopsIn(Operation *op) {
  bool hasInnerLoop = false;
  for (Region &region : op->getRegions())
    for (Operation &inner : region.getOps())
      hasInnerLoop |= checkLoopsIn(&inner);
  if (hasInnerLoop ||
      !isa<fir::DoLoopOp, fir::IterWhileOp, fir::DoConcurrentOp>(op))
    return hasInnerLoop;
  Body body;
  op->walk([&](Operation *inner) { body.add(inner); });
  if (body.isSequential() && !body.hasArrays) {
    auto obstacle = op->getAttrOfType<StringAttr>(kObstacleAttrName);
    emitWarning(op->getLoc())
        << "loop stays sequential, because "
        << (obstacle ? obstacle.getValue() : "it has no parallel form");
  }
  return !body.elements.empty();
}

/// The same for a loop that Flang has left as branches.
static bool checkLoop(CFGLoop &loop, const DenseSet<Block *> &hasLoops) {
  bool hasInnerLoop = llvm::any_of(
      loop.getBlocks(), [&](Block *block) { return hasLoops.contains(block); });
  for (CFGLoop *inner : loop.getSubLoops())
    hasInnerLoop |= checkLoop(*inner, hasLoops);
  Body body;
  for (Block *block : loop.getBlocks())
    block->walk([&](Operation *op) { body.add(op); });
  if (!hasInnerLoop && body.isSequential() && !body.hasArrays)
    emitWarning(loop.getHeader()->back().getLoc())
        << "loop stays sequential, because it has a branch out of it or within "
           "it, or no count of iterations";
  return !body.elements.empty();
}

void fortran::warnOfSequentialLoops(func::FuncOp procedure) {
  DenseSet<Block *> hasLoops;
  for (Operation &op : procedure.getOps())
    if (checkLoopsIn(&op))
      hasLoops.insert(op.getBlock());
  if (procedure.getBody().hasOneBlock())
    return;
  DominanceInfo dominance;
  CFGLoopInfo loops(dominance.getDomTree(&procedure.getBody()));
  for (CFGLoop *loop : llvm::reverse(loops.getTopLevelLoops()))
    checkLoop(*loop, hasLoops);
}
