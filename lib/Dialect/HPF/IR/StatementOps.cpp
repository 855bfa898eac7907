//===- StatementOps.cpp - Ops on whole arrays -----------------------------===//

#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "Verification.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace hpf;
using layout::kUnknown;
using layout::Problem;
using layout::Subscript;

static constexpr layout::Stage kCompileTime = layout::Stage::CompileTime;

#define GET_OP_CLASSES
#include "hpf/Dialect/HPF/IR/StatementOps.cpp.inc"

void HPFDialect::registerStatementOps() {
  addOperations<
#define GET_OP_LIST
#include "hpf/Dialect/HPF/IR/StatementOps.cpp.inc"
      >();
}

//===----------------------------------------------------------------------===//
// Shared checks
//===----------------------------------------------------------------------===//

LogicalResult hpf::verifyNoProblem(CheckedOpInterface op) {
  if (Problem problem = op.findProblem(Evidence::TypesAndAttributes))
    return op->emitOpError(*problem);
  return success();
}

LogicalResult hpf::verifySubscripts(Operation *op, StringRef role,
                                    ArrayType type, SubscriptsAttr subscripts,
                                    ValueRange operands) {
  if (std::ssize(subscripts.getList()) != type.getRank())
    return op->emitOpError()
           << "expected " << type.getRank() << " subscripts for the " << role
           << ", but got " << subscripts.getList().size();
  if (subscripts.getNumDynamic() != operands.size())
    return op->emitOpError() << "expected " << subscripts.getNumDynamic()
                             << " subscript operands for the " << role
                             << ", but got " << operands.size();
  return success();
}

ArrayRef<Subscript> hpf::getKnownSubscripts(SubscriptsAttr subscripts,
                                            ValueRange operands,
                                            Evidence evidence) {
  if (evidence == Evidence::TypesAndAttributes)
    return subscripts.getList();
  SmallVector<Value> unknown;
  return foldSubscripts(subscripts, operands, unknown).getList();
}

static Problem checkSameShape(ArrayRef<int64_t> target,
                              ArrayRef<int64_t> source) {
  auto selectAll = [](int64_t extent) {
    return Subscript{0, extent == kUnknown ? kUnknown : extent - 1};
  };
  return layout::checkConformance(llvm::map_to_vector(target, selectAll),
                                  llvm::map_to_vector(source, selectAll),
                                  kCompileTime);
}

LogicalResult hpf::verifyParameters(Operation *op, ArrayType type,
                                    size_t expected, size_t actual) {
  if (!type.hasKnownMapping())
    return op->emitOpError()
           << "a new array needs a mapping such as [block], but " << type
           << " has none";
  if (expected != actual)
    return op->emitOpError()
           << "expected " << expected << " operands for the '?' of " << type
           << ", but got " << actual;
  return success();
}

static Problem checkParameters(const ArrayParameters &parameters) {
  return layout::checkMapping(parameters.getConstantExtents(),
                              parameters.getConstantAxes(), kCompileTime);
}

LogicalResult hpf::verifyWrappable(function_ref<InFlightDiagnostic()> emitError,
                                   MemRefType type) {
  if (!type.isStrided() || type.getMemorySpace())
    return emitError() << "expected a strided memref in the default memory "
                          "space, but got "
                       << type;
  return ArrayType::verify(emitError, type.getShape(), type.getElementType(),
                           Attribute());
}

//===----------------------------------------------------------------------===//
// Lifetime
//===----------------------------------------------------------------------===//

ArrayParameters CreateOp::getMixedParameters() {
  return getType().bind(SmallVector<OpFoldResult>(getParameters()));
}

LogicalResult CreateOp::verify() {
  return verifyParameters(*this, getType(), getType().getNumDynamicParameters(),
                          getParameters().size());
}

Problem CreateOp::findProblem(Evidence evidence) {
  if (evidence == Evidence::TypesAndAttributes)
    return std::nullopt;
  return checkParameters(getMixedParameters());
}

LogicalResult WrapOp::inferReturnTypes(MLIRContext *context,
                                       std::optional<Location> loc,
                                       Adaptor adaptor,
                                       SmallVectorImpl<Type> &types) {
  auto memref = dyn_cast<MemRefType>(adaptor.getMemref().getType());
  if (!memref)
    return emitOptionalError(loc, "expected a ranked memref, but got ",
                             adaptor.getMemref().getType());
  auto emitError = [&] {
    return mlir::emitError(loc.value_or(UnknownLoc::get(context)));
  };
  if (failed(verifyWrappable(emitError, memref)))
    return failure();

  Attribute mapping;
  if (!adaptor.getRoot())
    mapping = DistributionAttr::get(
        context,
        SmallVector<layout::Format>(memref.getRank(),
                                    layout::Format::Undistributed),
        SmallVector<int64_t>(memref.getRank(), 1), {});
  types.push_back(
      ArrayType::get(memref.getShape(), memref.getElementType(), mapping));
  return success();
}

LogicalResult CastOp::verify() {
  ArrayType source = getSource().getType();
  if (failed(verifySameElementType(*this, getType(), source)))
    return failure();
  if (source.getRank() != getType().getRank())
    return emitOpError() << "cannot change the rank from " << source.getRank()
                         << " to " << getType().getRank();

  for (int64_t dimension : llvm::seq(source.getRank()))
    for (auto [name, field] : layout::kDimensionFields) {
      int64_t from = source.getDimension(dimension).*field;
      int64_t to = getType().getDimension(dimension).*field;
      if (from != to && from != kUnknown && to != kUnknown)
        return emitOpError() << "cannot change the " << name << " of dimension "
                             << dimension << " from " << from << " to " << to;
    }
  return success();
}

void CastOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  if (!onlyForgets())
    effects.emplace_back(MemoryEffects::Write::get(), RuntimeResource::get());
}

//===----------------------------------------------------------------------===//
// Inquiry and elements
//===----------------------------------------------------------------------===//

LogicalResult hpf::verifyDimension(Operation *op, ArrayType type,
                                   uint64_t dimension) {
  if (std::cmp_greater_equal(dimension, type.getRank()))
    return op->emitOpError() << "names dimension " << dimension
                             << " of an array of rank " << type.getRank();
  return success();
}

LogicalResult ExtentOp::verify() {
  return verifyDimension(*this, getArray().getType(), getDimension());
}

template <typename ElementOp>
static LogicalResult verifyElementOp(ElementOp op) {
  if (failed(verifySubscripts(op, "element", op.getArray().getType(),
                              op.getSubscripts(), op.getSubscriptOperands())))
    return failure();
  if (op.getSubscripts().getSectionRank() != 0)
    return op.emitOpError("takes single indices, not triplets");
  return verifyNoProblem(op);
}

template <typename ElementOp>
static Problem checkElement(ElementOp op, Evidence evidence) {
  return layout::checkSection("element", op.getArray().getType().getShape(),
                              getKnownSubscripts(op.getSubscripts(),
                                                 op.getSubscriptOperands(),
                                                 evidence),
                              kCompileTime);
}

LogicalResult GetOp::verify() { return verifyElementOp(*this); }

Problem GetOp::findProblem(Evidence evidence) {
  return checkElement(*this, evidence);
}

LogicalResult SetOp::verify() { return verifyElementOp(*this); }

Problem SetOp::findProblem(Evidence evidence) {
  return checkElement(*this, evidence);
}

LogicalResult LocalViewOp::inferReturnTypes(MLIRContext *context,
                                            std::optional<Location> loc,
                                            Adaptor adaptor,
                                            SmallVectorImpl<Type> &types) {
  auto array = dyn_cast<ArrayType>(adaptor.getArray().getType());
  if (!array)
    return emitOptionalError(loc, "expected a distributed array, but got ",
                             adaptor.getArray().getType());
  SmallVector<int64_t> dynamic(array.getRank(), ShapedType::kDynamic);
  types.push_back(MemRefType::get(dynamic, array.getElementType(),
                                  StridedLayoutAttr::get(context, 0, dynamic)));
  return success();
}

//===----------------------------------------------------------------------===//
// Assignments
//===----------------------------------------------------------------------===//

void SectionAssignOp::build(OpBuilder &builder, OperationState &state,
                            Value target,
                            ArrayRef<MixedSubscript> targetSubscripts,
                            Value source,
                            ArrayRef<MixedSubscript> sourceSubscripts,
                            StringAttr strategy) {
  SmallVector<Value> targetOperands;
  SmallVector<Value> sourceOperands;
  SubscriptsAttr targetAttr =
      splitSubscripts(builder.getContext(), targetSubscripts, targetOperands);
  SubscriptsAttr sourceAttr;
  if (!sourceSubscripts.empty())
    sourceAttr =
        splitSubscripts(builder.getContext(), sourceSubscripts, sourceOperands);
  build(builder, state, target, targetAttr, targetOperands, source, sourceAttr,
        sourceOperands, strategy);
}

LogicalResult SectionAssignOp::verify() {
  ArrayType target = getTarget().getType();
  if (failed(verifySubscripts(*this, "target", target, getTargetSubscripts(),
                              getTargetOperands())))
    return failure();

  ArrayType source = getSourceArrayType();
  if (!source) {
    if (getSource().getType() != target.getElementType())
      return emitOpError() << "expected the source to be an array or of type "
                           << target.getElementType() << ", but got "
                           << getSource().getType();
    if (getSourceSubscripts() || !getSourceOperands().empty())
      return emitOpError("a scalar source takes no subscripts");
    return verifyNoProblem(*this);
  }

  if (!getSourceSubscripts())
    return emitOpError("an array source needs subscripts");
  if (failed(verifySubscripts(*this, "source", source,
                              getSourceSubscriptsAttr(),
                              getSourceOperands())) ||
      failed(verifySameElementType(*this, target, source)))
    return failure();
  return verifyNoProblem(*this);
}

template <typename Op>
static Problem checkAssignment(Op op, Evidence evidence,
                               ArrayRef<int64_t> permutation) {
  ArrayRef<Subscript> target = getKnownSubscripts(
      op.getTargetSubscripts(), op.getTargetOperands(), evidence);
  if (Problem problem = layout::checkSection(
          "target", op.getTarget().getType().getShape(), target, kCompileTime))
    return problem;
  auto sourceType = dyn_cast<ArrayType>(op.getSource().getType());
  if (!sourceType)
    return std::nullopt;

  ArrayRef<Subscript> source = getKnownSubscripts(
      op.getSourceSubscriptsAttr(), op.getSourceOperands(), evidence);
  if (Problem problem = layout::checkSection("source", sourceType.getShape(),
                                             source, kCompileTime))
    return problem;
  return layout::checkConformance(target, source, kCompileTime, permutation);
}

Problem SectionAssignOp::findProblem(Evidence evidence) {
  return checkAssignment(*this, evidence, {});
}

void TransposeOp::build(OpBuilder &builder, OperationState &state, Value target,
                        ArrayRef<MixedSubscript> targetSubscripts, Value source,
                        ArrayRef<MixedSubscript> sourceSubscripts,
                        ArrayRef<int64_t> permutation, StringAttr strategy) {
  SmallVector<Value> targetOperands;
  SmallVector<Value> sourceOperands;
  SubscriptsAttr targetAttr =
      splitSubscripts(builder.getContext(), targetSubscripts, targetOperands);
  SubscriptsAttr sourceAttr =
      splitSubscripts(builder.getContext(), sourceSubscripts, sourceOperands);
  build(builder, state, target, targetAttr, targetOperands, source, sourceAttr,
        sourceOperands, permutation, strategy);
}

LogicalResult hpf::verifyPermutation(Operation *op,
                                     ArrayRef<int64_t> permutation,
                                     SubscriptsAttr source) {
  auto dimensions = llvm::seq<int64_t>(source.getSectionRank());
  if (!std::is_permutation(permutation.begin(), permutation.end(),
                           dimensions.begin(), dimensions.end()))
    return op->emitOpError()
           << "expected a permutation of the " << dimensions.size()
           << " dimensions of the source's section, but got [" << permutation
           << "]";
  return success();
}

LogicalResult TransposeOp::verify() {
  ArrayType target = getTarget().getType();
  ArrayType source = getSource().getType();
  return success(
      succeeded(verifySubscripts(*this, "target", target, getTargetSubscripts(),
                                 getTargetOperands())) &&
      succeeded(verifySubscripts(*this, "source", source, getSourceSubscripts(),
                                 getSourceOperands())) &&
      succeeded(verifySameElementType(*this, target, source)) &&
      succeeded(
          verifyPermutation(*this, getPermutation(), getSourceSubscripts())) &&
      succeeded(verifyNoProblem(*this)));
}

Problem TransposeOp::findProblem(Evidence evidence) {
  return checkAssignment(*this, evidence, getPermutation());
}

LogicalResult GatherOp::verify() {
  MemRefType memref = getMemref().getType();
  if (failed(verifyWrappable([&] { return emitOpError(); }, memref)) ||
      failed(verifySameElementType(*this, memref, getArray().getType())))
    return failure();
  return verifyNoProblem(*this);
}

Problem GatherOp::findProblem(Evidence) {
  return checkSameShape(getMemref().getType().getShape(),
                        getArray().getType().getShape());
}

LogicalResult ScatterOp::verify() {
  MemRefType memref = getMemref().getType();
  if (failed(verifyWrappable([&] { return emitOpError(); }, memref)) ||
      failed(verifySameElementType(*this, getArray().getType(), memref)))
    return failure();
  return verifyNoProblem(*this);
}

Problem ScatterOp::findProblem(Evidence) {
  return checkSameShape(getArray().getType().getShape(),
                        getMemref().getType().getShape());
}

LogicalResult RedistributeOp::verify() {
  size_t expected = getType().getNumDynamicParameters() -
                    llvm::count(getType().getShape(), kUnknown);
  if (failed(verifyParameters(*this, getType(), expected,
                              getParameters().size())) ||
      failed(verifySameElementType(*this, getType(), getSource().getType())))
    return failure();
  return verifyNoProblem(*this);
}

Problem RedistributeOp::findProblem(Evidence evidence) {
  ArrayRef<int64_t> sourceShape = getSource().getType().getShape();
  if (Problem problem = checkSameShape(getType().getShape(), sourceShape))
    return problem;

  SmallVector<OpFoldResult> dynamic;
  for (auto [extent, sourceExtent] :
       llvm::zip_equal(getType().getShape(), sourceShape))
    if (extent == kUnknown)
      dynamic.push_back(getAsIndexOpFoldResult(getContext(), sourceExtent));
  if (evidence == Evidence::ConstantOperands)
    llvm::append_range(dynamic, getParameters());
  return checkParameters(getType().bind(dynamic));
}
