//===- Report.cpp - Telling what became of a loop -------------------------===//

#include "Report.h"

#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::loops;

StringRef loops::getName(Dependence::Kind kind) {
  static constexpr std::array kNames{"load before store", "store before load",
                                     "competing stores"};
  return kNames[llvm::to_underlying(kind)];
}

std::string loops::describePlace(Operation *op) {
  auto place = op->getLoc()->findInstanceOf<FileLineColRange>();
  if (!place)
    return "";
  return llvm::formatv(" at {0}:{1}", place.getStartLine(),
                       place.getStartColumn());
}

std::string loops::describe(const Dependence &dependence) {
  bool sourceLoads = dependence.kind == Dependence::Kind::StoreBeforeLoad;
  bool sinkLoads = dependence.kind == Dependence::Kind::LoadBeforeStore;
  return llvm::formatv(
      "the {0}{1} may {2} what the {3}{4} {5} in {6} iteration{7}",
      sinkLoads ? "load" : "store", describePlace(dependence.sink),
      sinkLoads ? "read" : "overwrite", sourceLoads ? "load" : "store",
      describePlace(dependence.source), sourceLoads ? "read" : "wrote",
      dependence.carrier ? "an earlier" : "the same",
      dependence.isByAliasing ? ", as their arrays may alias" : "");
}

bool Report::isNew(Location loc, StringRef message) {
  return told[loc].insert(message).second;
}

void Report::remark(Location loc, const Twine &message) {
  if (wantsRemarks && isNew(loc, message.str()))
    emitRemark(loc, message);
}

void Report::remark(scf::ForOp root, const Dependence &dependence,
                    StringRef kind, StringRef outcome) {
  if (wantsRemarks)
    remark((dependence.carrier ? dependence.carrier : root)->getLoc(),
           kind + ": " + describe(dependence) + "; " + outcome);
}

/// Whether the subscripts of `access` follow the iterations of `loop`, perhaps
/// by way of variables in memory.
static bool movesWith(Operation *access, scf::ForOp loop) {
  llvm::SetVector<Value> sources;
  for (OpFoldResult subscript : ElementAccess::match(access)->subscripts)
    if (auto value = dyn_cast<Value>(subscript))
      sources.insert(value);
  for (size_t next = 0; next < sources.size(); ++next) {
    Value value = sources[next];
    if (loop.isDefinedOutsideOfLoop(value)) {
      if (llvm::any_of(value.getUsers(), [&](Operation *user) {
            return loop->isAncestor(user) &&
                   isa<BaseMemRefType>(value.getType()) &&
                   hasEffect<MemoryEffects::Write>(user, value);
          }))
        return true;
      continue;
    }
    Operation *op = value.getDefiningOp();
    if (!op || op->getNumRegions() != 0)
      return true;
    sources.insert_range(op->getOperands());
  }
  return false;
}

/// Whether the loop runs over elements, and holds neither an inner loop that
/// does nor work on whole arrays.
static bool isInnermost(scf::ForOp loop) {
  bool hasElements = false;
  bool hasMore = false;
  loop.walk([&](Operation *op) {
    if (isa<GetOp, SetOp>(op)) {
      auto parent = op->getParentOfType<scf::ForOp>();
      (parent == loop ? hasElements : hasMore) |= movesWith(op, parent);
    } else if (isa<CheckedOpInterface, CallOpInterface>(op)) {
      hasMore |= llvm::any_of(op->getOperandTypes(), llvm::IsaPred<ArrayType>);
    }
  });
  return hasElements && !hasMore;
}

void Report::staysSequential(scf::ForOp loop, const Twine &reason) {
  std::string message = ("loop stays sequential, because " + reason).str();
  if (!wantsWarnings || !isInnermost(loop))
    remark(loop.getLoc(), message);
  else if (isNew(loop.getLoc(), message))
    emitWarning(loop.getLoc(), message);
}
