//===- Calls.cpp - Distributed actual arguments ---------------------------===//
//
// The caller offers a section to a mapped dummy, which remaps it on entry and
// restores it on return. Any other dummy gets the elements in the image.
//
//===----------------------------------------------------------------------===//

#include "Exposure.h"
#include "Steps.h"
#include "Warnings.h"

#include "hpf/Frontend/LinkWarnings.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MD5.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;

static constexpr int64_t kUnknownUsage = rt::kWrites | rt::kTakesSequence;

void fortran::exportDummies(Program &program, func::FuncOp procedure) {
  Emitter emitter(program, &procedure.front().front());
  for (BlockArgument argument : procedure.getArguments()) {
    unsigned position = argument.getArgNumber();
    int64_t usage = program.getUsage(procedure, position);
    Type element = hlfir::getFortranElementType(argument.getType());
    if ((usage & rt::kMaps) ||
        (procedure.isPublic() && usage != kUnknownUsage &&
         fir::conformsWithPassByRef(argument.getType()) &&
         convertType(element)))
      emitter.defineDummyWord(procedure.getName(), position, usage);
  }
}

static hlfir::CopyInOp findCopyIn(Value view) {
  for (; view; view = getViewSource(view))
    if (auto copy = view.getDefiningOp<hlfir::CopyInOp>())
      return copy;
  return nullptr;
}

static hlfir::CopyOutOp findCopyOut(hlfir::CopyInOp copy) {
  for (Operation *user : copy.getWasCopied().getUsers())
    if (auto back = dyn_cast<hlfir::CopyOutOp>(user))
      return back;
  return nullptr;
}

/// Passes the place of the first element instead of a contiguous copy.
static void removeCopy(Value view) {
  hlfir::CopyInOp copy = findCopyIn(view);
  if (hlfir::CopyOutOp back = copy ? findCopyOut(copy) : nullptr) {
    back.erase();
    copy.getCopiedIn().replaceAllUsesWith(copy.getVar());
    copy.erase();
  }
}

namespace {
class Call {
public:
  Call(Program &program, fir::CallOp call)
      : program(program), call(call), callee(getCalleeName(call)),
        emitter(program, call) {}

  void convert();

private:
  const Mapping *findMapping(unsigned position) const;
  /// Nothing if only the linker will tell.
  std::optional<int64_t> findUsage(unsigned position);
  Value getDummyWord(unsigned position);
  Value getUsage(unsigned position);
  std::string explainGathering() const;
  void warn(Value view);
  /// Leaves the warning to the linker, for the case that the dummy is not
  /// mapped and has the bits of `usage`.
  void warnAfterLinking(unsigned position, int64_t usage);
  void passAllocatable(unsigned position, hlfir::DeclareOp variable);
  void passSection(unsigned position);
  void passLocalPart(OpOperand &argument);
  void convertLocalCall();

  Program &program;
  fir::CallOp call;
  StringRef callee;
  Emitter emitter;
  SmallVector<Value> exposures;
  /// The last op that uses the exposures.
  Operation *end = call;
  SmallVector<hlfir::DeclareOp> allocatables;
};
} // namespace

const Mapping *Call::findMapping(unsigned position) const {
  auto procedure = program.directives.procedures.find(callee.str());
  if (procedure == program.directives.procedures.end())
    return nullptr;
  // A character function takes the address and length of its result first.
  if (llvm::any_of(call->getResultTypes(), llvm::IsaPred<fir::BoxCharType>))
    position -= 2;
  auto dummy = procedure->second.mappedDummies.find(position);
  return dummy == procedure->second.mappedDummies.end() ? nullptr
                                                        : &dummy->second;
}

std::optional<int64_t> Call::findUsage(unsigned position) {
  if (func::FuncOp definition = program.findCallee(call))
    return program.getUsage(definition, position);
  if (callee.empty() || program.getExtrinsic(callee) == Extrinsic::Serial)
    return kUnknownUsage;
  return std::nullopt;
}

Value Call::getDummyWord(unsigned position) {
  if (callee.empty())
    return nullptr;
  // Only an external procedure may lack an explicit interface.
  bool isScalar =
      !callee.starts_with("_QP") && getRank(call.getOperand(position)) == 0;
  return emitter.getDummyWord(callee, position,
                              isScalar ? rt::kWrites : kUnknownUsage);
}

Value Call::getUsage(unsigned position) {
  if (std::optional<int64_t> usage = findUsage(position))
    return emitter.getWord(*usage);
  return fir::LoadOp::create(emitter, emitter.loc, getDummyWord(position));
}

std::string Call::explainGathering() const {
  return callee.empty() ? "the procedure that takes it is not known"
                        : "'" + getSourceName(callee) +
                              "' takes it as a dummy that is not mapped";
}

void Call::warn(Value view) {
  if (program.getExtrinsic(callee) != Extrinsic::Serial)
    warnOfGathering(call, findDistributed(view), explainGathering());
}

void Call::warnAfterLinking(unsigned position, int64_t usage) {
  auto word = getDummyWord(position).getDefiningOp<fir::AddrOfOp>();
  std::string text = llvm::formatv(
      "{0}\n{1}\n{2}\n{3}\n{4}", word.getSymbol().getRootReference().getValue(),
      usage | rt::kMaps, usage, describePlace(call.getLoc()),
      describeGathering(findDistributed(call.getOperand(position)),
                        explainGathering()));
  text.push_back('\0');
  std::string name =
      (kLinkWarningPrefix + Twine::utohexstr(llvm::MD5Hash(text))).str();
  if (emitter.getNamedGlobal(name))
    return;
  emitter.createGlobalConstant(
      emitter.loc,
      fir::CharacterType::get(emitter.getContext(), 1, std::ssize(text)), name,
      [&](fir::FirOpBuilder &body) {
        fir::HasValueOp::create(body, emitter.loc,
                                body.createStringLitOp(emitter.loc, text));
      },
      emitter.createWeakLinkage());
}

void Call::passAllocatable(unsigned position, hlfir::DeclareOp variable) {
  if (std::optional<int64_t> known = findUsage(position); !known)
    warnAfterLinking(position, /*usage=*/0);
  else if (!(*known & rt::kMaps))
    warn(call.getOperand(position));
  Location loc = emitter.loc;
  Value maps = arith::AndIOp::create(emitter, loc, getUsage(position),
                                     emitter.getWord(rt::kMaps));
  Value evicts = arith::CmpIOp::create(emitter, loc, arith::CmpIPredicate::eq,
                                       maps, emitter.getWord(0));
  emitter.genIfThen(loc, evicts)
      .genThen([&] {
        emitter.call("hpfFortranEvict", emitter.getAddress(variable.getBase()));
      })
      .end();
  Value null = emitter.createNullConstant(loc, emitter.getPointerType());
  Value word = getDummyWord(position);
  exposures.push_back(
      emitter.call("hpfFortranExpose",
                   {emitter.getSite(), null, null, maps, word ? word : null},
                   emitter.getPointerType()));
  allocatables.push_back(variable);
}

void Call::passSection(unsigned position) {
  Value view = call.getOperand(position);
  std::optional<int64_t> known = findUsage(position);
  bool maps =
      known ? (*known & rt::kMaps) != 0 : findMapping(position) != nullptr;
  bool isPlain = isPlainSection(view);
  if (isPlain && (isWholeVariable(view) || (known && maps)))
    removeCopy(view);
  view = call.getOperand(position);

  bool isUnmapped =
      known || program.directives.procedures.contains(callee.str())
          ? !maps
          : !callee.starts_with("_QP") && !callee.starts_with("_QM");
  bool isSequence =
      getRank(stripBoxes(view)) == 0 &&
      (known ? (*known & rt::kTakesSequence) != 0 : getRank(view) != 0);
  if (isUnmapped && (spansAllDimensions(view) || isSequence))
    warn(view);
  else if (!known && spansAllDimensions(view))
    warnAfterLinking(position, /*usage=*/0);
  else if (!known && getRank(stripBoxes(view)) == 0)
    warnAfterLinking(position, rt::kTakesSequence);

  OpBuilder::InsertionGuard guard(emitter);
  hlfir::CopyInOp copy = findCopyIn(view);
  if (copy && copy->getBlock() == call->getBlock()) {
    emitter.setInsertionPoint(copy);
    if (Operation *back = findCopyOut(copy);
        back && back->getBlock() == end->getBlock() &&
        end->isBeforeInBlock(back))
      end = back;
  }
  Value usage = getUsage(position);
  // Such a dummy is distributed from the elements that it is given.
  if (!isPlain || (copy && !isWholeVariable(view)))
    usage = arith::AndIOp::create(emitter, emitter.loc, usage,
                                  emitter.getWord(~int64_t{rt::kMaps}));
  exposures.push_back(expose(emitter, view, usage, getDummyWord(position)));
}

/// The caller itself plays a mapped dummy, and passes its part of that.
void Call::passLocalPart(OpOperand &argument) {
  unsigned position = argument.getOperandNumber();
  const Mapping *mapping = findMapping(position);
  Value actual = stripBoxes(argument.get());
  bool isDistributed = findDistributed(actual) != nullptr;
  if (!isDistributed && !mapping)
    return;
  if (getRank(actual) == 0 && getRank(argument.get()) == 0) {
    if (isDistributed)
      exposures.push_back(expose(emitter, actual, emitter.getWord(0)));
    return;
  }
  if (actual.getDefiningOp<fir::AbsentOp>())
    return;
  if (getRank(actual) == 0 || fir::isBoxAddress(actual.getType()) ||
      !isPlainSection(actual)) {
    call.emitError() << "argument " << position + 1
                     << " of the local procedure '" << getSourceName(callee)
                     << "' must be an array or a section of one, and its dummy "
                        "must not be allocatable";
    program.hasFailed = true;
    return;
  }

  Location loc = emitter.loc;
  Type type = argument.get().getType();
  if (isDistributed)
    removeCopy(argument.get());
  Value word = getDummyWord(position);
  if (isDistributed)
    exposures.push_back(
        expose(emitter, actual, emitter.getWord(rt::kMaps), word));
  argument.set(emitter.ifPresent(actual, type, [&] {
    Value box = emitter.getBox(actual);
    hlfir::DeclareOp declare = findDeclaration(actual);
    SmallVector<Value> arguments =
        emitter.describe(declare ? declare.getUniqName().getValue() : "", box);
    arguments.push_back(word);
    Value image = emitter.call("hpfFortranCreateDummy", arguments,
                               emitter.getPointerType());
    if (mapping)
      emitter.map(image, box, *mapping, /*remaps=*/false);
    Value place = emitter.call("hpfFortranViewLocalPart", image,
                               emitter.getPointerType());
    Type partType = fir::BoxType::get(fir::SequenceType::get(
        SmallVector<int64_t>(getRank(box), ShapedType::kDynamic),
        hlfir::getFortranElementType(box.getType())));
    Value part = fir::LoadOp::create(
        emitter, loc,
        emitter.createConvert(loc, emitter.getRefType(partType), place));
    if (!isa<fir::BaseBoxType>(type))
      part = fir::BoxAddrOp::create(emitter, loc, part);
    return SmallVector<Value>{emitter.createConvert(loc, type, part)};
  })[0]);
}

void Call::convertLocalCall() {
  Value scope = emitter.call("hpfFortranOpenScope", {}, emitter.getI64Type());
  for (OpOperand &argument : call->getOpOperands())
    passLocalPart(argument);
  emitter.call("hpfFortranDiverge", emitter.getSite());
  emitter.call("hpfFortranEnterLocal", {});
  emitter.setInsertionPointAfter(call);
  emitter.call("hpfFortranLeaveLocal", {});
  emitter.call("hpfFortranConverge", {});
  emitter.call("hpfFortranCloseScope", scope);
}

void Call::convert() {
  Extrinsic caller =
      program.getExtrinsic(call->getParentOfType<func::FuncOp>().getName());
  if (program.getExtrinsic(callee) == Extrinsic::Local &&
      caller != Extrinsic::Local) {
    convertLocalCall();
  } else {
    for (auto [position, argument] : llvm::enumerate(call.getOperands())) {
      hlfir::DeclareOp variable = findDistributed(argument);
      if (variable && fir::isBoxAddress(argument.getType()))
        passAllocatable(position, variable);
      else if (variable)
        passSection(position);
    }
    for (Value exposure : exposures)
      emitter.call("hpfFortranLend", exposure);
    emitter.setInsertionPointAfter(end);
  }
  for (Value exposure : exposures)
    emitter.call("hpfFortranConceal", exposure);
  for (hlfir::DeclareOp variable : allocatables) {
    emitter.adopt(variable, /*hasValues=*/true);
    emitter.map(variable);
  }
}

bool fortran::isProcedureCall(Operation *op) {
  StringRef callee = getCalleeName(op);
  return isa<fir::CallOp>(op) && getEnclosingStatement(op) == op &&
         !callee.starts_with("_Fortran") && !callee.starts_with("hpfFortran") &&
         !callee.starts_with("hpf.") && !callee.starts_with("llvm.");
}

void fortran::convertCalls(Program &program, func::FuncOp procedure) {
  SmallVector<fir::CallOp> calls;
  procedure.walk([&](fir::CallOp call) {
    if (isProcedureCall(call))
      calls.push_back(call);
  });
  for (fir::CallOp call : calls)
    Call(program, call).convert();
}
