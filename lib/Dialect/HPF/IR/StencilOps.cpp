//===- StencilOps.cpp - Halos and stencils --------------------------------===//

#include "hpf/Dialect/HPF/IR/StencilOps.h"
#include "Verification.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;
using namespace hpf;

#define GET_OP_CLASSES
#include "hpf/Dialect/HPF/IR/StencilOps.cpp.inc"

LogicalResult HaloOp::verify() {
  int64_t rank = getArray().getType().getRank();
  for (auto [widths, operands] : {std::pair(getStaticBelow(), getBelow()),
                                  {getStaticAbove(), getAbove()}}) {
    if (failed(verifyListOfOperandsOrIntegers(*this, "width", rank, widths,
                                              operands)))
      return failure();
    for (int64_t width : widths)
      if (width < 0 && ShapedType::isStatic(width))
        return emitOpError() << "has the negative width " << width;
  }
  for (int64_t dimension : getPeriodic())
    if (dimension < 0 || dimension >= rank)
      return emitOpError() << "makes dimension " << dimension
                           << " periodic, but the array has rank " << rank;
  return success();
}

LogicalResult StencilOperandOp::verify() {
  ArrayType type = getArray().getType();
  if (failed(verifySubscripts(*this, "the array", type, getSubscripts(),
                              getSubscriptOperands())))
    return failure();
  return verifyListOfOperandsOrIntegers(*this, "shift", type.getRank(),
                                        getStaticShifts(), getShifts());
}

LogicalResult StencilOp::verify() {
  size_t count = getStatements().size();
  if (count == 0 || count % getPerStep() != 0)
    return emitOpError() << "runs " << getPerStep()
                         << " statements a step, but has " << count;
  if (getColourings().size() != count)
    return emitOpError() << "has " << count << " statements, but "
                         << getColourings().size() << " colourings";
  if (llvm::is_contained(getSizes(), 0))
    return emitOpError("has a statement without a target");

  std::optional<int64_t> rank;
  for (Value value : getStatements().join()) {
    auto operand = value.getDefiningOp<StencilOperandOp>();
    if (!operand)
      return emitOpError("expected operands from 'hpf.stencil_operand'");
    int64_t own = operand.getArray().getType().getRank();
    if (rank.value_or(own) != own)
      return emitOpError() << "mixes the ranks " << *rank << " and " << own;
    rank = own;
  }

  Builder builder(getContext());
  SmallVector<Type> types = {builder.getIndexType(), builder.getIndexType(),
                             builder.getI64Type()};
  if (getRegion().getArgumentTypes() != types)
    return emitOpError() << "expected the region to take " << types;
  return success();
}
