//===- Lifetimes.cpp - Creating, mapping and ending variables -------------===//

#include "Emitter.h"
#include "Steps.h"
#include "Warnings.h"

#include "mlir/IR/Dominance.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;

static std::optional<int64_t> getMarkerNumber(Operation *op) {
  StringRef name = getCalleeName(op);
  int64_t number = 0;
  if (!name.consume_front("_QP") || !name.consume_front(kMarkerPrefix) ||
      name.getAsInteger(10, number))
    return std::nullopt;
  return number;
}

namespace {
class Lifetimes {
public:
  Lifetimes(Program &program, func::FuncOp procedure)
      : program(program), procedure(procedure) {}

  void run();

private:
  void begin(hlfir::DeclareOp variable);
  void beginDummy(hlfir::DeclareOp variable);
  void beginAllocatableDummy(hlfir::DeclareOp variable);
  void followAllocation(OpOperand &use, hlfir::DeclareOp variable);
  void replaceMarker(fir::CallOp marker, int64_t number);

  /// Moves `point` to what `number` needs, if that comes later.
  void awaitOperands(const Number &number, Operation *&point);
  Value getDummyWord(Emitter &emitter, hlfir::DeclareOp variable);
  Value getScope();
  void atEachReturn(function_ref<void(Emitter &)> emit);

  Program &program;
  func::FuncOp procedure;
  llvm::StringMap<hlfir::DeclareOp> declares;
  llvm::MapVector<Operation *, int64_t> markers;
  Value scope;
};
} // namespace

void Lifetimes::atEachReturn(function_ref<void(Emitter &)> emit) {
  for (auto exit : procedure.getOps<func::ReturnOp>()) {
    Emitter emitter(program, exit);
    emit(emitter);
  }
}

Value Lifetimes::getScope() {
  if (scope)
    return scope;
  Emitter entry(program, &procedure.front().front());
  scope = entry.call("hpfFortranOpenScope", {}, entry.getI64Type());
  atEachReturn(
      [&](Emitter &exit) { exit.call("hpfFortranCloseScope", scope); });
  return scope;
}

Value Lifetimes::getDummyWord(Emitter &emitter, hlfir::DeclareOp variable) {
  auto argument = cast<BlockArgument>(stripBoxes(variable.getMemref()));
  return emitter.getDummyWord(procedure.getName(), argument.getArgNumber(),
                              rt::kMaps);
}

/// The dummy gets an image of its own, since those of two actual arguments may
/// interleave.
void Lifetimes::beginDummy(hlfir::DeclareOp variable) {
  getScope();
  Emitter emitter(program, variable);
  Location loc = variable.getLoc();
  auto actual = cast<hlfir::DeclareOp>(emitter.clone(*variable));
  actual.getDummyScopeMutable().clear();
  actual.removeDummyArgNoAttr();
  actual.setUniqNameAttr(emitter.getStringAttr(".actual"));
  Type type = variable.getMemref().getType();
  Value word = getDummyWord(emitter, variable);
  SmallVector<Value> memory = emitter.ifPresent(actual.getBase(), type, [&] {
    SmallVector<Value> arguments = emitter.describe(
        variable.getUniqName(), emitter.getBox(actual.getBase()));
    arguments.push_back(word);
    Value image = emitter.createConvert(
        loc, emitter.getRefType(hlfir::getFortranElementOrSequenceType(type)),
        emitter.call("hpfFortranCreateDummy", arguments,
                     emitter.getPointerType()));
    if (isa<fir::BaseBoxType>(type))
      image = fir::EmboxOp::create(
          emitter, loc, type, image,
          emitter.genShape(
              loc, hlfir::genExtentsVector(loc, emitter,
                                           hlfir::Entity(actual.getBase()))));
    return SmallVector<Value>{
        emitter.createConvertWithVolatileCast(loc, type, image)};
  });
  variable.getMemrefMutable().assign(memory.front());
}

/// The caller may not know that the array is distributed.
void Lifetimes::beginAllocatableDummy(hlfir::DeclareOp variable) {
  Emitter entry(program, variable->getNextNode());
  entry.loc = variable.getLoc();
  Value isOffered = entry.call(
      "hpfFortranTakeOffer", getDummyWord(entry, variable), entry.getI64Type());
  entry.adopt(variable, /*hasValues=*/true);
  entry.map(variable);
  atEachReturn([&](Emitter &exit) {
    Value isOrdinary = arith::CmpIOp::create(
        exit, exit.loc, arith::CmpIPredicate::eq, isOffered, exit.getWord(0));
    exit.genIfThen(exit.loc, isOrdinary)
        .genThen([&] {
          exit.call("hpfFortranEvict", exit.getAddress(variable.getBase()));
        })
        .end();
  });
}

void Lifetimes::awaitOperands(const Number &number, Operation *&point) {
  for (const Number &operand : number.operands)
    awaitOperands(operand, point);
  Operation *needed = declares.lookup(number.variable);
  for (auto [marker, markerNumber] : markers)
    if (number.kind == Number::Kind::Operand && markerNumber == number.marker)
      needed = marker;
  if (needed && DominanceInfo().properlyDominates(point, needed))
    point = needed;
}

void Lifetimes::begin(hlfir::DeclareOp variable) {
  bool isDummy = variable.getDummyScope() &&
                 isa<BlockArgument>(stripBoxes(variable.getMemref()));
  if (cast<fir::FortranVariableOpInterface>(*variable).isAllocatable()) {
    if (isDummy)
      beginAllocatableDummy(variable);
    return;
  }

  Operation *point = variable;
  Emitter emitter(program, variable);
  auto alloca = variable.getMemref().getDefiningOp<fir::AllocaOp>();
  if (isDummy) {
    beginDummy(variable);
  } else if (alloca) {
    Type type = alloca.getType();
    Value box = fir::EmboxOp::create(
        emitter, emitter.loc, fir::BoxType::get(alloca.getInType()),
        emitter.createNullConstant(emitter.loc, type), variable.getShape());
    SmallVector<Value> arguments =
        emitter.describe(variable.getUniqName(), box);
    arguments.push_back(getScope());
    alloca.replaceAllUsesWith(
        emitter.createConvert(emitter.loc, type,
                              emitter.call("hpfFortranCreateLocal", arguments,
                                           emitter.getPointerType())));
    alloca.erase();
  } else if (findGlobal(variable)) {
    emitter.setInsertionPointAfter(variable);
    emitter.adopt(variable, /*hasValues=*/true);
    point = &*std::prev(emitter.getInsertionPoint());
  } else {
    return;
  }

  for (const Axis &axis : program.getMapped(variable).mapping)
    for (const Number &number :
         {axis.lower, axis.upper, axis.blockSize.value_or(Number()),
          axis.processors.value_or(Number()), axis.stride, axis.offset})
      awaitOperands(number, point);
  emitter.setInsertionPointAfter(point);
  emitter.map(variable);
}

void Lifetimes::followAllocation(OpOperand &use, hlfir::DeclareOp variable) {
  Operation *user = use.getOwner();
  StringRef callee = getCalleeName(user);
  Emitter emitter(program, user);
  auto getImage = [&] { return emitter.getAddress(variable.getBase()); };
  if (isa<fir::FreeMemOp>(user)) {
    emitter.call("hpfFortranRelease", use.get());
    return;
  }
  if (!fir::isBoxAddress(use.get().getType()))
    return;
  bool isMove = callee == "_FortranAMoveAlloc";
  if (callee.starts_with("_FortranAAllocatableDeallocate") ||
      (isMove && use.getOperandNumber() == 0))
    emitter.call("hpfFortranRelease", getImage());
  if (isMove && use.getOperandNumber() == 1) {
    if (!findDistributed(user->getOperand(0))) {
      warnOfGathering(user, variable,
                      "it moves to an array that is not mapped");
      emitter.call("hpfFortranEvict", getImage());
    }
    return;
  }

  bool isUndefined = callee == "_FortranAAllocatableAllocate" ||
                     use.get() == getAssignedAddress(user);
  if (isUndefined || isMove || callee == "_FortranAAllocatableAllocateSource") {
    emitter.setInsertionPointAfter(user);
    emitter.adopt(variable, !isUndefined);
    emitter.map(variable);
  }
}

void Lifetimes::replaceMarker(fir::CallOp marker, int64_t number) {
  Emitter emitter(program, marker);
  for (auto [position, operand] : llvm::enumerate(marker.getOperands())) {
    Value value = hlfir::loadTrivialScalar(emitter.loc, emitter,
                                           hlfir::Entity(stripBoxes(operand)));
    fir::StoreOp::create(emitter, emitter.loc, emitter.toWord(value),
                         emitter.getMarkerSlot(number, position));
  }
  auto entry = program.directives.remappings.find(number);
  if (entry != program.directives.remappings.end())
    for (const Remapping &remapping : entry->second)
      if (hlfir::DeclareOp variable = declares.lookup(remapping.variable);
          variable && variable->hasAttr(kDistributedAttrName))
        emitter.map(emitter.getAddress(variable.getBase()), variable.getBase(),
                    remapping.mapping, /*remaps=*/true);
  marker.erase();
}

void Lifetimes::run() {
  SmallVector<std::pair<OpOperand *, hlfir::DeclareOp>> allocations;
  SmallVector<hlfir::DeclareOp> variables = listDistributed(procedure);
  procedure.walk([&](Operation *op) {
    if (auto declare = dyn_cast<hlfir::DeclareOp>(op))
      declares.try_emplace(declare.getUniqName(), declare);
    if (std::optional<int64_t> number = getMarkerNumber(op))
      markers[op] = *number;
    if (isa<fir::StoreOp, fir::FreeMemOp, fir::CallOp>(op))
      for (OpOperand &use : op->getOpOperands())
        if (hlfir::DeclareOp variable = findDistributed(use.get()))
          allocations.emplace_back(&use, variable);
  });
  for (auto [use, variable] : allocations)
    followAllocation(*use, variable);

  llvm::erase_if(variables, [&](hlfir::DeclareOp variable) {
    return variable->use_empty() && !program.getMapped(variable).isDynamic;
  });
  for (hlfir::DeclareOp variable : variables)
    begin(variable);
  for (auto [marker, number] : markers)
    replaceMarker(cast<fir::CallOp>(marker), number);
}

void fortran::manageLifetimes(Program &program, func::FuncOp procedure) {
  Lifetimes(program, procedure).run();
}
