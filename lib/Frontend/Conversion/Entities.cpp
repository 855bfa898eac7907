//===- Entities.cpp - Questions about HLFIR's variables -------------------===//

#include "Entities.h"

#include "flang/Optimizer/Support/InternalNames.h"
#include "hpf/Dialect/HPF/IR/HPFTypes.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;

static bool isAddress(Type type) {
  return fir::isa_ref_type(type) || isa<fir::BaseBoxType>(type);
}

/// The operand of an op that only changes the form of a variable.
static Value getFormSource(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op || !isAddress(value.getType()))
    return nullptr;
  if (isa<fir::ConvertOp, fir::EmboxOp, fir::ReboxOp, fir::BoxAddrOp,
          hlfir::CopyInOp>(op))
    return op->getOperand(0);
  // These two choose between an optional argument and its absence.
  if (auto select = dyn_cast<arith::SelectOp>(op))
    return select.getTrueValue();
  if (auto branch = dyn_cast<fir::IfOp>(op))
    return branch.getThenRegion().front().back().getOperand(
        cast<OpResult>(value).getResultNumber());
  return nullptr;
}

Value fortran::getViewSource(Value value) {
  Operation *op = value.getDefiningOp();
  if (isa_and_present<hlfir::DesignateOp, hlfir::DeclareOp>(op) ||
      (isa_and_present<fir::LoadOp>(op) && isAddress(value.getType())))
    return op->getOperand(0);
  return getFormSource(value);
}

hlfir::DeclareOp fortran::findDeclaration(Value value) {
  hlfir::DeclareOp outermost;
  for (; value; value = getViewSource(value))
    if (auto declare = value.getDefiningOp<hlfir::DeclareOp>())
      outermost = declare;
  return outermost;
}

hlfir::DeclareOp fortran::findDistributed(Value value) {
  hlfir::DeclareOp declare = findDeclaration(value);
  return declare && declare->hasAttr(kDistributedAttrName) ? declare : nullptr;
}

Value fortran::stripBoxes(Value value) {
  while (Value source = getFormSource(value))
    value = source;
  Operation *op = value.getDefiningOp();
  return isa_and_present<hlfir::DeclareOp, hlfir::AssociateOp>(op)
             ? op->getResult(0)
             : value;
}

bool fortran::isWholeVariable(Value value) { return !findSection(value); }

hlfir::DesignateOp fortran::findSection(Value value) {
  hlfir::DesignateOp section;
  for (; value; value = getViewSource(value)) {
    if (auto designate = value.getDefiningOp<hlfir::DesignateOp>())
      section = designate;
    // An associate name may have other bounds than its selector.
    else if (auto declare = value.getDefiningOp<hlfir::DeclareOp>();
             declare && !declare->hasAttr(kDistributedAttrName))
      section = nullptr;
  }
  return section && !section.getIndices().empty() ? section : nullptr;
}

StringRef fortran::getCalleeName(Operation *op) {
  auto call = dyn_cast<fir::CallOp>(op);
  return call && call.getCallee()
             ? call.getCallee()->getRootReference().getValue()
             : "";
}

bool fortran::isInputOrOutput(Operation *op) {
  return getCalleeName(op).starts_with("_FortranAio");
}

static bool isInquiry(StringRef callee) {
  static constexpr StringLiteral kInquiries[] = {
      "Size",   "SizeDim", "Lbound",       "LboundDim",
      "Ubound", "Shape",   "IsContiguous", "AllocatableApplyMold"};
  return callee.starts_with("hpfFortran") ||
         (callee.consume_front("_FortranA") &&
          llvm::is_contained(kInquiries, callee));
}

bool fortran::touchesElements(OpOperand &use) {
  Operation *user = use.getOwner();
  if (fir::isBoxAddress(use.get().getType()))
    return isa<hlfir::AssignOp, hlfir::YieldOp>(user);
  if (isa<fir::StoreOp>(user))
    return use.getOperandNumber() != 0;
  return !isa<hlfir::DesignateOp, hlfir::DeclareOp, hlfir::CopyInOp,
              hlfir::CopyOutOp, hlfir::ShapeOfOp, fir::ConvertOp, fir::EmboxOp,
              fir::ReboxOp, fir::BoxAddrOp, fir::BoxDimsOp, fir::BoxEleSizeOp,
              fir::BoxRankOp, fir::IsPresentOp, fir::IsContiguousBoxOp,
              fir::FreeMemOp, fir::ResultOp, arith::SelectOp>(user) &&
         !isCleanup(user) && !isInquiry(getCalleeName(user));
}

bool fortran::usesDistributed(Operation *op) {
  auto isDistributed = [&](OpOperand &use) {
    Operation *source = use.get().getDefiningOp();
    if (!source)
      return false;
    if (isa<hlfir::ExprType>(use.get().getType()))
      return !op->isAncestor(source) && touchesElements(use) &&
             usesDistributed(source);
    return isAddress(use.get().getType()) && findDistributed(use.get()) &&
           touchesElements(use);
  };
  return op
      ->walk([&](Operation *inner) {
        return llvm::any_of(inner->getOpOperands(), isDistributed)
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

bool fortran::isCleanup(Operation *op) {
  return isa<hlfir::DestroyOp, hlfir::EndAssociateOp>(op);
}

void fortran::eraseWithCleanups(Operation *op) {
  while (!op->use_empty())
    op->user_begin()->erase();
  op->erase();
}

Operation *fortran::getEnclosingStatement(Operation *op) {
  Operation *outermost = op;
  for (; op; op = op->getParentOp())
    if (isa<hlfir::ElementalOp, hlfir::OrderedAssignmentTreeOpInterface>(op))
      outermost = op;
  return outermost;
}

Value fortran::getAssignedAddress(Operation *op) {
  return isa<fir::StoreOp, hlfir::AssignOp>(op) ? op->getOperand(1) : nullptr;
}

fir::StoreOp fortran::getIndexStore(fir::DoLoopOp loop) {
  auto store = dyn_cast<fir::StoreOp>(loop.getBody()->front());
  return store && loop.getNumIterOperands() == 1 && loop.getNumResults() == 1 &&
                 store.getValue() == loop.getRegionIterArgs().front()
             ? store
             : nullptr;
}

bool fortran::isHostAssociated(hlfir::DeclareOp declare) {
  return bitEnumContainsAny(
      declare.getFortranAttrs().value_or(fir::FortranVariableFlagsEnum::None),
      fir::FortranVariableFlagsEnum::host_assoc);
}

bool fortran::isEquivalenced(hlfir::DeclareOp declare) {
  return isa<fir::PointerType>(declare.getMemref().getType());
}

bool fortran::isAssociateName(hlfir::DeclareOp declare) {
  return findDeclaration(declare.getBase()) != declare;
}

bool fortran::mayHaveOtherNames(Value variable) {
  for (; variable; variable = getViewSource(variable)) {
    auto named = variable.getDefiningOp<fir::FortranVariableOpInterface>();
    if (named && (named.isPointer() || named.isTarget()))
      return true;
    if (auto declare = variable.getDefiningOp<hlfir::DeclareOp>())
      if (isEquivalenced(declare) || isAssociateName(declare) ||
          fir::isa_volatile_type(variable.getType()))
        return true;
  }
  return false;
}

fir::AddrOfOp fortran::findGlobal(hlfir::DeclareOp declare) {
  Value storage = declare.getStorage();
  return stripBoxes(storage ? storage : declare.getMemref())
      .getDefiningOp<fir::AddrOfOp>();
}

std::string fortran::getSourceName(StringRef uniqueName) {
  return fir::NameUniquer::deconstruct(uniqueName).second.name;
}

std::optional<int64_t> fortran::getConstant(Value value) {
  while (auto convert = value.getDefiningOp<fir::ConvertOp>())
    value = convert.getValue();
  return getConstantIntValue(value);
}

int64_t fortran::getRank(Value entity) {
  Type type = hlfir::getFortranElementOrSequenceType(entity.getType());
  auto sequence = dyn_cast<fir::SequenceType>(type);
  return sequence ? sequence.getDimension() : 0;
}

Type fortran::convertType(Type type) {
  if (auto logical = dyn_cast<fir::LogicalType>(type))
    return IntegerType::get(type.getContext(), 8 * logical.getFKind());
  return type.isSignlessIntOrIndexOrFloat() || isa<ComplexType>(type) ? type
                                                                      : nullptr;
}

int64_t fortran::getElementBytes(Value variable) {
  Type type = convertType(hlfir::getFortranElementType(variable.getType()));
  return ArrayType::get({1}, type).getElementBytes();
}
