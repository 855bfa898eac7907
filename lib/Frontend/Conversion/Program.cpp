//===- Program.cpp - What the conversion knows of a file ------------------===//

#include "Program.h"

#include "flang/Optimizer/Dialect/Support/FIRContext.h"
#include "hpf/Runtime/FortranArrays.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;
namespace rt = hpf::runtime::fortran;

static bool isFunctionResult(hlfir::DeclareOp declare) {
  auto isReturned = [](Operation *user) {
    return isa<fir::LoadOp>(user) &&
           llvm::any_of(user->getUsers(), [](Operation *next) {
             return isa<func::ReturnOp>(next) ||
                    (isa<fir::ReboxOp>(next) &&
                     llvm::any_of(next->getUsers(),
                                  llvm::IsaPred<func::ReturnOp>));
           });
  };
  return llvm::any_of(declare->getUsers(), isReturned);
}

/// Why the address of an image cannot stand for the variable; empty if it can.
static StringRef findObstacle(hlfir::DeclareOp declare) {
  auto variable = cast<fir::FortranVariableOpInterface>(*declare);
  if (variable.isPointer() || variable.isTarget())
    return "it is a pointer or a target";
  if (isEquivalenced(declare))
    return "it is in an EQUIVALENCE statement";
  if (!convertType(variable.getElementType()) ||
      fir::isPolymorphicType(declare.getBase().getType()))
    return "its type is neither numeric nor logical";
  if (getRank(declare.getBase()) == 0 ||
      getRank(declare.getBase()) > layout::kMaxRank)
    return "its rank is not 1 to 7";
  if (isFunctionResult(declare))
    return "it is the result of a function";
  if (Operation *shape =
          declare.getShape() ? declare.getShape().getDefiningOp() : nullptr;
      shape &&
      shape->getOperands().back().getDefiningOp<fir::AssumedSizeExtentOp>())
    return "its size is assumed";
  return "";
}

Program::Program(ModuleOp module, ModuleOp statements,
                 const Directives &directives)
    : module(module), statements(statements), directives(directives),
      kinds(fir::getKindMapping(module)), symbols(module) {
  for (Operation &op : module.getOps())
    op.walk([&](fir::AddrOfOp address) {
      auto &known = referrers[address.getSymbol()];
      if (known.empty() || known.back() != &op)
        known.push_back(&op);
    });

  // A host precedes its internal procedures, which cannot see every obstacle.
  llvm::StringSet<> ignored;
  module.walk([&](hlfir::DeclareOp declare) {
    StringRef name = declare.getUniqName();
    auto entry = directives.variables.find(name.str());
    if (entry == directives.variables.end() || ignored.contains(name))
      return;
    auto procedure = declare->getParentOfType<func::FuncOp>();
    if (!procedure || (!findGlobal(declare) &&
                       getExtrinsic(procedure.getName()) != Extrinsic::Global))
      return;
    auto type = dyn_cast<fir::SequenceType>(
        hlfir::getFortranElementOrSequenceType(declare.getBase().getType()));
    StringRef obstacle = findObstacle(declare);
    if (!obstacle.empty())
      declare.emitWarning() << "'" << getSourceName(name)
                            << "' is not distributed, because " << obstacle;
    // An array without elements may share its address with another.
    if (!obstacle.empty() || llvm::is_contained(type.getShape(), 0))
      ignored.insert(name);
    else
      distribute(declare, entry->second);
  });
}

void Program::summarizeProcedures() {
  for (auto procedure : module.getOps<func::FuncOp>()) {
    if (procedure.isExternal())
      continue;
    isSelfContained(procedure);
    for (unsigned position : llvm::seq(procedure.getNumArguments()))
      getUsage(procedure, position);
  }
}

void Program::distribute(hlfir::DeclareOp declare,
                         const MappedVariable &mapped) {
  declare->setAttr(kDistributedAttrName, UnitAttr::get(module.getContext()));
  variables[declare.getUniqName()] = &mapped;
}

const MappedVariable &Program::getMapped(hlfir::DeclareOp declare) const {
  return *variables.lookup(declare.getUniqName());
}

SmallVector<hlfir::DeclareOp> fortran::listDistributed(Operation *op) {
  SmallVector<hlfir::DeclareOp> declares;
  op->walk([&](hlfir::DeclareOp declare) {
    if (declare->hasAttr(kDistributedAttrName))
      declares.push_back(declare);
  });
  return declares;
}

bool Program::isPrivate(hlfir::DeclareOp declare) const {
  using Flags = fir::FortranVariableFlagsEnum;
  if (bitEnumContainsAny(declare.getFortranAttrs().value_or(Flags::None),
                         Flags::host_assoc | Flags::internal_assoc |
                             Flags::target | Flags::pointer))
    return false;
  fir::AddrOfOp global = findGlobal(declare);
  if (!global)
    return true;
  // Nothing calls the main program, which a static variable could outlive.
  return declare->getParentOfType<func::FuncOp>().getName() == "_QQmain" &&
         global.getSymbol().getRootReference().getValue().starts_with("_QF") &&
         referrers.lookup(global.getSymbol()).size() == 1;
}

const IndependentLoop *Program::findIndependent(Operation *loop) const {
  auto place = loop->getLoc()->findInstanceOf<FileLineColLoc>();
  auto entry = llvm::find_if(
      directives.independentLoops, [&](const IndependentLoop &independent) {
        return place && independent.line == place.getLine() &&
               llvm::sys::path::filename(independent.file) ==
                   llvm::sys::path::filename(place.getFilename());
      });
  return entry == directives.independentLoops.end() ? nullptr : &*entry;
}

std::string Program::createName(func::FuncOp procedure) {
  return ("hpf." + procedure.getName() + "." + Twine(numNames++)).str();
}

//===----------------------------------------------------------------------===//
// Procedures
//===----------------------------------------------------------------------===//

func::FuncOp Program::findCallee(fir::CallOp call) const {
  auto callee = symbols.lookup<func::FuncOp>(getCalleeName(call));
  return callee && !callee.isExternal() &&
                 callee.getNumArguments() == call.getNumOperands()
             ? callee
             : nullptr;
}

Extrinsic Program::getExtrinsic(StringRef procedure) const {
  auto entry = directives.procedures.find(procedure.str());
  return entry == directives.procedures.end() ? Extrinsic::Global
                                              : entry->second.extrinsic;
}

bool Program::isIntrinsicFunction(fir::CallOp call) const {
  Operation *callee = symbols.lookup(getCalleeName(call));
  return callee && callee->hasAttr("fir.runtime") && !isInputOrOutput(call) &&
         call.getNumResults() == 1 &&
         llvm::any_of(call.getOperandTypes(),
                      llvm::IsaPred<FloatType, ComplexType>);
}

/// Whether `mayWrite` holds for a use of `value` or of a view of it.
static bool anyWrites(Value value, function_ref<bool(OpOperand &)> mayWrite) {
  return llvm::any_of(value.getUses(), [&](OpOperand &use) {
    Operation *user = use.getOwner();
    if (isa<fir::ResultOp>(user))
      return anyWrites(user->getParentOp()->getResult(use.getOperandNumber()),
                       mayWrite);
    return mayWrite(use) || llvm::any_of(user->getResults(), [&](Value view) {
             return getViewSource(view) == value && anyWrites(view, mayWrite);
           });
  });
}

bool Program::mayWrite(OpOperand &use) {
  Operation *user = use.getOwner();
  if (isa<fir::StoreOp>(user))
    return true;
  if (isa<hlfir::AssignOp>(user))
    return use.getOperandNumber() == 1;
  if (isa<hlfir::YieldOp>(user)) {
    auto assign = dyn_cast<hlfir::RegionAssignOp>(user->getParentOp());
    return assign ? user->getParentRegion() == &assign.getLhsRegion()
                  : isa<hlfir::ElementalAddrOp>(user->getParentOp());
  }
  auto call = dyn_cast<fir::CallOp>(user);
  if (!call)
    return isa<fir::SaveResultOp, fir::CopyOp, fir::DispatchOp,
               fir::ArrayCoorOp, fir::CoordinateOp, fir::FreeMemOp>(user);
  if (!fir::conformsWithPassByRef(use.get().getType()))
    return false;
  if (func::FuncOp callee = findCallee(call))
    return (getUsage(callee, use.getOperandNumber()) & rt::kWrites) != 0;
  StringRef name = getCalleeName(call);
  if (isInputOrOutput(call))
    return !name.starts_with("_FortranAioOutput");
  // These take the place of their result first.
  if (name.starts_with("_FortranA") && use.getOperandNumber() != 0 &&
      fir::isBoxAddress(call.getOperand(0).getType()) &&
      !name.contains("Alloc") && !name.contains("Pointer"))
    return false;
  auto flags =
      call.getProcedureAttrs().value_or(fir::FortranProcedureFlagsEnum::none);
  bool isPureFunction =
      call.getNumResults() == 1 &&
      bitEnumContainsAny(flags, fir::FortranProcedureFlagsEnum::pure);
  return touchesElements(use) && !isIntrinsicFunction(call) && !isPureFunction;
}

int64_t Program::getUsage(func::FuncOp procedure, unsigned position) {
  Value argument = procedure.getArgument(position);
  // A recursive call finds the worst case.
  int64_t usage = getRank(argument) != 0 ? rt::kTakesSequence : 0;
  auto [entry, isNew] = usages.try_emplace(argument, usage | rt::kWrites);
  if (!isNew)
    return entry->second;
  bool isIntentIn = false;
  procedure.walk([&](hlfir::DeclareOp declare) {
    if (!declare.getDummyScope() || stripBoxes(declare.getMemref()) != argument)
      return;
    isIntentIn = cast<fir::FortranVariableOpInterface>(*declare).isIntentIn();
    if (declare->hasAttr(kDistributedAttrName))
      usage |= rt::kMaps;
  });
  if (!isIntentIn &&
      (fir::isBoxAddress(argument.getType()) ||
       anyWrites(argument, [&](OpOperand &use) { return mayWrite(use); })))
    usage |= rt::kWrites;
  return usages[argument] = usage;
}

/// Whether a function of Flang's runtime only computes.
static bool onlyComputes(StringRef callee) {
  static constexpr StringLiteral kPrefixes[] = {
      "Allocatable", "Assign",   "Character", "Copy",      "Cshift",
      "Destroy",     "Eoshift",  "Findloc",   "IAll",      "IAny",
      "IParity",     "Lbound",   "Norm2",     "Pack",      "Parity",
      "Reshape",     "Shape",    "Size",      "Spread",    "Ubound",
      "Unpack",      "Transfer", "Initiali",  "PushArray", "InitArray"};
  return callee.consume_front("_FortranA") &&
         llvm::any_of(kPrefixes, [&](StringRef prefix) {
           return callee.starts_with(prefix);
         });
}

bool Program::isSelfContained(fir::CallOp call) {
  if (func::FuncOp callee = findCallee(call))
    return isSelfContained(callee);
  auto flags =
      call.getProcedureAttrs().value_or(fir::FortranProcedureFlagsEnum::none);
  auto known = directives.procedures.find(getCalleeName(call).str());
  if (known != directives.procedures.end() &&
      !known->second.mappedDummies.empty())
    return false;
  return bitEnumContainsAny(flags, fir::FortranProcedureFlagsEnum::pure) ||
         isIntrinsicFunction(call) || onlyComputes(getCalleeName(call));
}

bool Program::isSelfContained(func::FuncOp procedure) {
  bool isPure = fir::hasProcedureAttr<fir::FortranProcedureFlagsEnum::pure>(
      procedure.getOperation());
  // Without the promise, a recursive call is not known to be.
  auto [entry, isNew] = selfContained.try_emplace(procedure, isPure);
  if (!isNew)
    return entry->second;
  auto reachesOut = [&](Operation *op) {
    if (auto call = dyn_cast<fir::CallOp>(op))
      return !isSelfContained(call) &&
             (!isPure || !getCalleeName(call).starts_with("_FortranA") ||
              isInputOrOutput(call));
    auto declare = dyn_cast<hlfir::DeclareOp>(op);
    if (!declare)
      return isa<fir::DispatchOp>(op) && !isPure;
    if (declare->hasAttr(kDistributedAttrName))
      return !declare->use_empty();
    auto variable = cast<fir::FortranVariableOpInterface>(op);
    bool isShared = findGlobal(declare) || isHostAssociated(declare);
    return !isPure && !variable.isParameter() &&
           (variable.isPointer() ||
            (isShared && llvm::any_of(op->getResults(), [&](Value result) {
               return anyWrites(result,
                                [&](OpOperand &use) { return mayWrite(use); });
             })));
  };
  bool result = getExtrinsic(procedure.getName()) == Extrinsic::Global &&
                !procedure
                     .walk([&](Operation *op) {
                       return reachesOut(op) ? WalkResult::interrupt()
                                             : WalkResult::advance();
                     })
                     .wasInterrupted();
  return selfContained[procedure] = result;
}
