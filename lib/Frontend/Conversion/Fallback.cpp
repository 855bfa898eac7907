//===- Fallback.cpp - Distributed elements in sequential code -------------===//

#include "Exposure.h"
#include "Steps.h"
#include "Warnings.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;

/// Whether the results of `op` exist before `point`, given that they do at an
/// op that follows `point` or lies in it.
static bool isAvailableAt(Operation *op, Operation *point) {
  if (Operation *ancestor = point->getBlock()->findAncestorOpInBlock(*op))
    return ancestor == op && op->isBeforeInBlock(point);
  return op->getParentRegion()->isAncestor(point->getParentRegion());
}

Value fortran::expose(Emitter &emitter, Value view, Value usage, Value dummy) {
  hlfir::DeclareOp variable = findDistributed(view);
  hlfir::DesignateOp section = findSection(view);
  if (section && !isAvailableAt(section, &*emitter.getInsertionPoint()))
    section = nullptr;
  if (!dummy)
    dummy = emitter.createNullConstant(emitter.loc, emitter.getPointerType());
  return emitter.call("hpfFortranExpose",
                      {emitter.getSite(),
                       emitter.getAddress(variable.getBase()),
                       emitter.getSubscripts(variable, section), usage, dummy},
                      emitter.getPointerType());
}

bool fortran::spansAllDimensions(Value view) {
  hlfir::DesignateOp section = findSection(view);
  return !section || !llvm::is_contained(section.getIsTriplet(), false);
}

bool fortran::isPlainSection(Value view) {
  hlfir::DesignateOp section = findSection(view);
  for (; view; view = getViewSource(view))
    if (auto designate = view.getDefiningOp<hlfir::DesignateOp>())
      if (designate != section || designate.getComplexPart())
        return false;
  return true;
}

namespace {
class Fallback {
public:
  Fallback(Program &program, func::FuncOp procedure)
      : program(program), procedure(procedure) {}

  void run();

private:
  /// What one statement needs in an image.
  struct Need {
    Value view;
    bool isWritten;
    Operation *user;
  };

  bool accessElement(OpOperand &use);
  bool stream(OpOperand &use);
  void surround(Operation *statement, ArrayRef<Need> needs);

  Program &program;
  func::FuncOp procedure;
  llvm::MapVector<Operation *, SmallVector<Need>> statements;
  SmallVector<Operation *> replaced;
};
} // namespace

bool Fallback::accessElement(OpOperand &use) {
  Operation *op = use.getOwner();
  Value element = use.get();
  Type type = fir::unwrapRefType(element.getType());
  bool isStore = element == getAssignedAddress(op);
  if (!element.getDefiningOp<hlfir::DesignateOp>() || getRank(element) != 0 ||
      !isPlainSection(element) ||
      (isStore ? op->getOperand(0).getType() != type : !isa<fir::LoadOp>(op)))
    return false;

  Emitter emitter(program, op);
  hlfir::DeclareOp variable = findDistributed(element);
  Value slot = emitter.allocate(type);
  if (isStore)
    fir::StoreOp::create(emitter, emitter.loc, op->getOperand(0), slot);
  emitter.call(isStore ? "hpfFortranSet" : "hpfFortranGet",
               {emitter.getSite(), emitter.getAddress(variable.getBase()),
                emitter.getSubscripts(variable, findSection(element)), slot});
  if (isStore)
    replaced.push_back(op);
  else
    use.set(slot);
  return true;
}

/// Tells the runtime not to buffer the record of an unformatted statement,
/// unless it is asynchronous or has an item of derived type.
static void streamRecord(Program &program, Value cookie) {
  auto begin = cookie.getDefiningOp<fir::CallOp>();
  auto isPlain = [](Operation *user) {
    StringRef name = getCalleeName(user);
    return name.consume_front("_FortranAio") &&
           llvm::is_contained({"EnableHandlers", "SetPos", "SetRec",
                               "InputDescriptor", "OutputDescriptor",
                               "GetIoMsg", "EndIoStatement"},
                              name);
  };
  if (!begin ||
      !getCalleeName(begin).starts_with("_FortranAioBeginUnformatted") ||
      !llvm::all_of(cookie.getUsers(), isPlain))
    return;
  Emitter emitter(program, begin->getNextNode());
  SmallVector<Value> arguments = {
      cookie, emitter.getWord(getCalleeName(begin).ends_with("Input"))};
  llvm::append_range(arguments, begin.getOperands());
  emitter.call("hpfFortranStreamRecord", arguments);
}

/// Repeats a call that takes elements in order for each slab of them.
bool Fallback::stream(OpOperand &use) {
  Operation *call = use.getOwner();
  StringRef callee = getCalleeName(call);
  bool isOutput = callee == "_FortranAioOutputDescriptor";
  if ((!isOutput && callee != "_FortranAioInputDescriptor" &&
       callee != "_FortranARandomNumber") ||
      !isPlainSection(use.get()))
    return false;
  streamRecord(program, call->getOperand(0));

  Emitter emitter(program, call);
  Location loc = emitter.loc;
  hlfir::DeclareOp variable = findDistributed(use.get());
  Value image = emitter.getAddress(variable.getBase());
  Value section = emitter.getSubscripts(variable, findSection(use.get()));
  Value count =
      emitter.call("hpfFortranCountSlabs", {emitter.getSite(), image, section},
                   emitter.getI64Type());
  Value one = emitter.toIndex(emitter.getWord(1));
  // After an error the calls do nothing and fail, so the last one tells.
  SmallVector<Value> succeeds(call->getNumResults(),
                              emitter.createBool(loc, true));
  auto loop = fir::DoLoopOp::create(emitter, loc, one, emitter.toIndex(count),
                                    one, /*unordered=*/false,
                                    /*finalCountValue=*/false, succeeds);
  emitter.setInsertionPointToStart(loop.getBody());
  Value slab = emitter.toWord(
      arith::SubIOp::create(emitter, loc, loop.getInductionVar(), one));
  Type boxType = fir::BoxType::get(fir::SequenceType::get(
      {ShapedType::kDynamic},
      hlfir::getFortranElementType(variable.getBase().getType())));
  Value box = fir::LoadOp::create(
      emitter, loc,
      emitter.createConvert(loc, emitter.getRefType(boxType),
                            emitter.call("hpfFortranFetchSlab",
                                         {image, section, slab},
                                         emitter.getPointerType())));
  use.set(emitter.createConvert(loc, use.get().getType(), box));
  call->replaceAllUsesWith(loop.getResults());
  call->moveBefore(emitter.getBlock(), emitter.getInsertionPoint());
  if (!isOutput)
    emitter.call("hpfFortranStoreSlab", {image, section, slab});
  if (!succeeds.empty())
    fir::ResultOp::create(emitter, loc, call->getResults());
  return true;
}

/// Flang may evaluate an expression as late as its last use.
static Operation *findLastUse(Operation *op, Block *block) {
  Operation *last = block->findAncestorOpInBlock(*op);
  for (Value result : op->getResults()) {
    if (!isa<hlfir::ExprType>(result.getType()))
      continue;
    for (Operation *user : result.getUsers()) {
      Operation *statement = block->findAncestorOpInBlock(*user);
      if (!statement || statement == op)
        continue;
      if (Operation *later = findLastUse(statement, block);
          last->isBeforeInBlock(later))
        last = later;
    }
  }
  return last;
}

static std::string explain(Operation *statement, Operation *user) {
  SmallVector<Operation *> pending = {statement};
  while (!pending.empty()) {
    Operation *op = getEnclosingStatement(pending.pop_back_val());
    if (auto obstacle = op->getAttrOfType<StringAttr>(kObstacleAttrName))
      return obstacle.str();
    if (llvm::any_of(op->getResultTypes(), llvm::IsaPred<hlfir::ExprType>))
      llvm::append_range(pending, op->getUsers());
  }
  return describeObstacle(user);
}

void Fallback::surround(Operation *statement, ArrayRef<Need> needs) {
  Emitter emitter(program, statement);
  Operation *last = findLastUse(statement, statement->getBlock());
  llvm::MapVector<Operation *, Need> merged;
  for (Need need : needs) {
    hlfir::DeclareOp variable = findDistributed(need.view);
    Operation *section = findSection(need.view);
    if (!section || !isAvailableAt(section, statement))
      need.view = variable.getBase();
    merged.try_emplace(isWholeVariable(need.view) ? variable : section, need)
        .first->second.isWritten |= need.isWritten;
  }
  SmallVector<Value> exposures;
  for (auto &[key, need] : merged) {
    if (spansAllDimensions(need.view) && !feedsInputOrOutput(statement) &&
        !isa<fir::DoLoopOp, fir::IterWhileOp>(statement))
      warnOfGathering(need.user, findDistributed(need.view),
                      explain(statement, need.user));
    exposures.push_back(expose(
        emitter, need.view, emitter.getWord(need.isWritten ? rt::kWrites : 0)));
  }
  for (Value exposure : exposures)
    emitter.call("hpfFortranLend", exposure);
  emitter.setInsertionPointAfter(last);
  for (Value exposure : exposures)
    emitter.call("hpfFortranConceal", exposure);
}

/// Flang reads into `a(vector)` by loops of its own over addresses. Returns the
/// outermost of those around `op`.
static Operation *findAddressLoop(Operation *op) {
  while (isa<fir::DoLoopOp, fir::IterWhileOp>(op->getParentOp()) &&
         !isa<fir::StoreOp>(op->getBlock()->front()))
    op = op->getParentOp();
  return op;
}

void Fallback::run() {
  SmallVector<OpOperand *> uses;
  procedure.walk([&](Operation *op) {
    if (!isProcedureCall(op))
      for (OpOperand &use : op->getOpOperands())
        if (findDistributed(use.get()) && touchesElements(use))
          uses.push_back(&use);
  });
  for (OpOperand *use : uses) {
    Operation *user = use->getOwner();
    Operation *statement = getEnclosingStatement(user);
    if (isa<fir::ArrayCoorOp, fir::CoordinateOp>(statement))
      statement = findAddressLoop(statement);
    if (statement != user || !(accessElement(*use) || stream(*use)))
      statements[statement].push_back(
          {use->get(), program.mayWrite(*use), user});
  }
  for (auto &[statement, needs] : statements)
    surround(statement, needs);
  for (Operation *op : replaced)
    op->erase();
}

void fortran::convertRemainingUses(Program &program, func::FuncOp procedure) {
  Fallback(program, procedure).run();
}
