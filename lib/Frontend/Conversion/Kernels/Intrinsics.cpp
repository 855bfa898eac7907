//===- Intrinsics.cpp - The array expressions that kernels take -----------===//

#include "Intrinsics.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;

/// The dimension from 0, if `dim` is a constant that fits `array`.
static std::optional<int64_t> getDimension(Value dim, Value array) {
  std::optional<int64_t> number = getConstant(dim);
  if (!number || *number < 1 || *number > getRank(array))
    return std::nullopt;
  return *number - 1;
}

std::optional<ReductionCall> ReductionCall::match(Operation *op) {
  using enum ReductionKind;
  if (!isa<hlfir::hlfirDialect>(op->getDialect()) || op->getNumOperands() == 0)
    return std::nullopt;
  Type element = hlfir::getFortranElementType(op->getOperand(0).getType());
  ReductionKind least = isa<FloatType>(element) ? MinNum : Min;
  ReductionKind most = isa<FloatType>(element) ? MaxNum : Max;
  using Result = std::optional<ReductionCall>;
  auto make = [&](Reduction reduction, Value dim, Value mask) -> Result {
    ReductionCall call{op, reduction, std::nullopt, mask};
    if (!convertType(element) || (mask && hlfir::Entity(mask).mayBeOptional()))
      return std::nullopt;
    if (dim && getRank(op->getOperand(0)) > 1) {
      call.dimension = getDimension(dim, op->getOperand(0));
      if (!call.dimension)
        return std::nullopt;
    }
    return call;
  };
  auto ofValues = [&](ReductionKind kind) {
    return [&, kind](auto call) {
      return make({kind}, call.getDim(), call.getMask());
    };
  };
  auto ofMask = [&](ReductionKind kind) {
    return [&, kind](auto call) { return make({kind}, call.getDim(), {}); };
  };
  auto ofPlaces = [&](ReductionKind kind) {
    return [&, kind](auto call) -> Result {
      if (call.getBack() && getConstant(call.getBack()) != 0)
        return std::nullopt;
      return make({kind, /*hasLocation=*/true}, call.getDim(), call.getMask());
    };
  };
  return TypeSwitch<Operation *, Result>(op)
      .Case<hlfir::SumOp>(ofValues(Sum))
      .Case<hlfir::ProductOp>(ofValues(Product))
      .Case<hlfir::MinvalOp>(ofValues(least))
      .Case<hlfir::MaxvalOp>(ofValues(most))
      .Case<hlfir::MinlocOp>(ofPlaces(least))
      .Case<hlfir::MaxlocOp>(ofPlaces(most))
      .Case<hlfir::CountOp>(ofMask(Sum))
      .Case<hlfir::AnyOp>(ofMask(Or))
      .Case<hlfir::AllOp>(ofMask(And))
      .Case([&](hlfir::DotProductOp) {
        return make({isa<fir::LogicalType>(element) ? Or : Sum}, {}, {});
      })
      .Default(std::nullopt);
}

std::optional<int64_t> fortran::getShiftDimension(Operation *op) {
  auto check = [](auto shift) -> std::optional<int64_t> {
    if (getRank(shift.getShift()) != 0)
      return std::nullopt;
    if (!shift.getDim() || getRank(shift.getArray()) == 1)
      return 0;
    return getDimension(shift.getDim(), shift.getArray());
  };
  if (auto shift = dyn_cast<hlfir::CShiftOp>(op))
    return check(shift);
  auto shift = dyn_cast<hlfir::EOShiftOp>(op);
  Value boundary = shift ? shift.getBoundary() : nullptr;
  if (!shift || (boundary && (getRank(boundary) != 0 ||
                              hlfir::Entity(boundary).mayBeOptional())))
    return std::nullopt;
  return check(shift);
}

bool fortran::isArrayExpression(Operation *op) {
  if (op->getNumResults() != 1 ||
      !isa<hlfir::ExprType>(op->getResult(0).getType()))
    return false;
  Type element = hlfir::getFortranElementType(op->getResult(0).getType());
  if (!convertType(element))
    return false;
  if (isa<hlfir::MatmulOp>(op))
    return !isa<fir::LogicalType>(element);
  return isa<hlfir::ElementalOp, hlfir::TransposeOp, hlfir::NoReassocOp>(op) ||
         getShiftDimension(op) || ReductionCall::match(op);
}

Value fortran::findElementalIndex(Value subscript) {
  if (auto sum = subscript.getDefiningOp<arith::AddIOp>())
    subscript = sum.getLhs();
  auto index = dyn_cast<BlockArgument>(subscript);
  return index && isa<hlfir::ElementalOp>(index.getOwner()->getParentOp())
             ? index
             : nullptr;
}

void fortran::forEachConforming(Value array, function_ref<void(Value)> visit) {
  Operation *op = array.getDefiningOp();
  if (!isa<hlfir::ExprType>(array.getType()))
    return visit(array);
  if (isa<hlfir::CShiftOp, hlfir::EOShiftOp, hlfir::NoReassocOp,
          hlfir::AsExprOp>(op))
    return forEachConforming(op->getOperand(0), visit);
  auto elemental = dyn_cast<hlfir::ElementalOp>(op);
  if (!elemental)
    return;
  for (Operation &inner : *elemental.getBody()) {
    if (!isa<hlfir::DesignateOp, hlfir::ApplyOp>(inner))
      continue;
    auto indices = llvm::map_to_vector(inner.getOperands().drop_front(),
                                       findElementalIndex);
    if (llvm::equal(indices, elemental.getIndices()))
      forEachConforming(inner.getOperand(0), visit);
  }
}
