//===- RankOps.cpp - What one rank does for a statement -------------------===//

#include "hpf/Dialect/HPF/IR/RankOps.h"
#include "Verification.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace hpf;

#include "hpf/Dialect/HPF/IR/RankEnums.cpp.inc"

#define GET_OP_CLASSES
#include "hpf/Dialect/HPF/IR/RankOps.cpp.inc"

void HPFDialect::registerRankOps() {
  addOperations<
#define GET_OP_LIST
#include "hpf/Dialect/HPF/IR/RankOps.cpp.inc"
      >();
}

SmallVector<int64_t> hpf::getSectionDimensions(SubscriptsAttr subscripts) {
  SmallVector<int64_t> dimensions;
  for (auto [dimension, subscript] : llvm::enumerate(subscripts.getList()))
    if (!subscript.isScalar)
      dimensions.push_back(dimension);
  return dimensions;
}

Region *hpf::getTileRegion(Operation *op) {
  Region *region = op->getParentRegion();
  while (region && !isa<SweepOp, ExchangeOp>(region->getParentOp()))
    region = region->getParentRegion();
  return region;
}

static LogicalResult verifyArguments(Operation *op, size_t count, Type type) {
  for (Region &region : op->getRegions())
    if (TypeRange(region.getArguments()) != SmallVector<Type>(count, type))
      return op->emitOpError()
             << "expected region " << region.getRegionNumber() << " to take "
             << count << " arguments of type " << type;
  return success();
}

static LogicalResult verifySameRank(Operation *op, SubscriptsAttr first,
                                    SubscriptsAttr second) {
  if (first.getSectionRank() != second.getSectionRank())
    return op->emitOpError()
           << "joins sections of rank " << first.getSectionRank() << " and "
           << second.getSectionRank();
  return success();
}

//===----------------------------------------------------------------------===//
// Loops over tiles
//===----------------------------------------------------------------------===//

template <typename TiledOp>
static LogicalResult verifyTiledOp(TiledOp op) {
  Operation *inner = nullptr;
  op->walk([&](Operation *nested) {
    if (nested != op && isa<SweepOp, ExchangeOp, SectionAssignOp, TransposeOp,
                            GatherOp, ScatterOp, RedistributeOp, GetOp>(nested))
      inner = nested;
  });
  if (inner)
    return op.emitOpError() << "holds another statement, '" << inner->getName()
                            << "', but a context runs one at a time";
  if (failed(verifySubscripts(op, "target", op.getTarget().getType(),
                              op.getTargetSubscripts(),
                              op.getTargetOperands())))
    return failure();
  return verifyArguments(op, 2, IntegerType::get(op.getContext(), 64));
}

LogicalResult SweepOp::verify() { return verifyTiledOp(*this); }

LogicalResult ExchangeOp::verify() {
  ArrayType source = getSource().getType();
  if (auto permutation = getPermutation();
      permutation &&
      failed(verifyPermutation(*this, *permutation, getSourceSubscripts())))
    return failure();
  return success(
      succeeded(verifyTiledOp(*this)) &&
      succeeded(verifySubscripts(*this, "source", source, getSourceSubscripts(),
                                 getSourceOperands())) &&
      succeeded(verifySameElementType(*this, getTarget().getType(), source)) &&
      succeeded(
          verifySameRank(*this, getTargetSubscripts(), getSourceSubscripts())));
}

//===----------------------------------------------------------------------===//
// Work on a whole tile
//===----------------------------------------------------------------------===//

LogicalResult FillOp::verify() {
  Type element = getParentOp().getTarget().getType().getElementType();
  if (getValue().getType() != element)
    return emitOpError() << "expected a value of type " << element
                         << ", but got " << getValue().getType();
  return success();
}

LogicalResult PackOp::verify() {
  if (getOperation()->getParentRegion() != &getParentOp().getPack())
    return emitOpError("belongs in the pack region");
  return success();
}

LogicalResult UnpackOp::verify() {
  if (getOperation()->getParentRegion() != &getParentOp().getStore())
    return emitOpError("belongs in the store region");
  return success();
}

//===----------------------------------------------------------------------===//
// Loops over one dimension
//===----------------------------------------------------------------------===//

LogicalResult ForOwnedOp::verify() {
  if (!getTileRegion(*this))
    return emitOpError("must be inside a sweep or an exchange");
  if (failed(verifySubscripts(*this, "array", getArray().getType(),
                              getSubscripts(), getSubscriptOperands())) ||
      failed(verifyArguments(*this, 2, IndexType::get(getContext()))))
    return failure();
  for (uint64_t dimension : {getDimension(), getOtherDimension().value_or(0)})
    if (dimension >= getSubscripts().getSectionRank())
      return emitOpError() << "names dimension " << dimension
                           << " of a section of rank "
                           << getSubscripts().getSectionRank();
  if (!getBegin() != !getEnd())
    return emitOpError("needs both ends of a range, or neither");

  if (!getOther() && !getDirection() && !getOtherSubscripts() &&
      getOtherOperands().empty())
    return success();
  if (!getOther() || !getDirection() || !getOtherSubscripts())
    return emitOpError("needs a direction, an array and subscripts to have "
                       "partners");
  if (failed(verifySubscripts(*this, "other array", getOther().getType(),
                              getOtherSubscriptsAttr(), getOtherOperands())))
    return failure();
  return verifySameRank(*this, getSubscripts(), getOtherSubscriptsAttr());
}

LogicalResult ForRunOp::verify() {
  if (!getOperation()->getParentOfType<ForOwnedOp>())
    return emitOpError("must be inside an hpf.for_owned");
  return verifyArguments(*this, 4, IndexType::get(getContext()));
}

//===----------------------------------------------------------------------===//
// What lowered loops need
//===----------------------------------------------------------------------===//

LogicalResult LayoutOp::verify() {
  return verifyDimension(*this, getArray().getType(), getDimension());
}

static int64_t getField(const layout::Dimension &dimension, LayoutField field) {
  switch (field) {
  case LayoutField::Extent:
    return dimension.extent;
  case LayoutField::BlockSize:
    return dimension.blockSize;
  case LayoutField::Processors:
    return dimension.processors;
  case LayoutField::FirstProcessor:
    return dimension.firstProcessor;
  case LayoutField::AlignStride:
    return dimension.alignStride;
  case LayoutField::AlignOffset:
    return dimension.alignOffset;
  case LayoutField::Pitch:
    return dimension.pitch;
  case LayoutField::Coordinate:
    return dimension.processors == 1 ? 0 : layout::kUnknown;
  case LayoutField::LocalStride:
    return layout::kUnknown;
  }
  llvm_unreachable("unknown layout field");
}

OpFoldResult LayoutOp::fold(FoldAdaptor) {
  int64_t value =
      ::getField(getArray().getType().getDimension(getDimension()), getField());
  if (value == layout::kUnknown)
    return {};
  return Builder(getContext()).getIndexAttr(value);
}

LogicalResult MemoryOp::verify() {
  if (getType() !=
      MemRefType::get({ShapedType::kDynamic}, getType().getElementType()))
    return emitOpError() << "expected a memref of one dynamic dimension, "
                            "without layout or memory space, but got "
                         << getType();
  return success();
}
