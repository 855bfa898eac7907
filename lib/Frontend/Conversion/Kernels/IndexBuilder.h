//===- IndexBuilder.h - Folded arithmetic on indices ------------*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_CONVERSION_KERNELS_INDEXBUILDER_H
#define HPF_LIB_FRONTEND_CONVERSION_KERNELS_INDEXBUILDER_H

#include "hpf/Dialect/HPF/IR/Subscripts.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

namespace hpf::fortran {

class IndexBuilder : public mlir::ImplicitLocOpBuilder {
public:
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;
  using Value = mlir::Value;
  using Predicate = mlir::arith::CmpIPredicate;

  Value number(int64_t constant) {
    return mlir::arith::ConstantIndexOp::create(*this, constant);
  }
  Value toIndex(mlir::OpFoldResult number) {
    Value value = getValueOrCreateConstantIndexOp(*this, getLoc(), number);
    return value.getType().isIndex()
               ? value
               : createOrFold<mlir::arith::IndexCastOp>(getIndexType(), value);
  }
  Value zero(mlir::Type type);
  /// Equal subscripts then have equal ops, which is how later passes know them.
  Value simplify(Value index);

  Value add(Value lhs, Value rhs) {
    return createOrFold<mlir::arith::AddIOp>(lhs, rhs);
  }
  Value add(Value lhs, int64_t rhs) { return add(lhs, number(rhs)); }
  Value subtract(Value lhs, Value rhs) {
    return createOrFold<mlir::arith::SubIOp>(lhs, rhs);
  }
  Value multiply(Value lhs, Value rhs) {
    return createOrFold<mlir::arith::MulIOp>(lhs, rhs);
  }
  Value min(Value lhs, Value rhs) {
    return createOrFold<mlir::arith::MinSIOp>(lhs, rhs);
  }
  Value max(Value lhs, Value rhs) {
    return createOrFold<mlir::arith::MaxSIOp>(lhs, rhs);
  }
  Value compare(Predicate predicate, Value lhs, Value rhs) {
    return createOrFold<mlir::arith::CmpIOp>(predicate, lhs, rhs);
  }
  Value select(Value condition, Value lhs, Value rhs) {
    return createOrFold<mlir::arith::SelectOp>(condition, lhs, rhs);
  }
  /// `lhs` may be null, for true.
  Value both(Value lhs, Value rhs) {
    return lhs ? createOrFold<mlir::arith::AndIOp>(lhs, rhs) : rhs;
  }

  Value isInBounds(Value index, Value extent) {
    return compare(Predicate::ult, index, extent);
  }

  /// How many indices a triplet has. A stride of 0 does not trap here, so that
  /// the statement can report it.
  Value count(Value lower, Value upper, Value stride) {
    Value divisor =
        select(compare(Predicate::eq, stride, number(0)), number(1), stride);
    return max(createOrFold<mlir::arith::DivSIOp>(
                   add(subtract(upper, lower), divisor), divisor),
               number(0));
  }

  MixedSubscript triplet(Value lower, Value upper, Value stride) {
    return {lower, upper, stride};
  }
  MixedSubscript all(Value extent) {
    return triplet(number(0), add(extent, -1), number(1));
  }
  MixedSubscript scalar(Value index) {
    return {index, getIndexAttr(0), getIndexAttr(1), /*isScalar=*/true};
  }
};

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_CONVERSION_KERNELS_INDEXBUILDER_H
