//===- Scalars.cpp - From FIR's arithmetic to the upstream dialects -------===//

#include "Translator.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;

Value Translator::getScalar(Value scalar) {
  if (Value known = values.lookup(scalar))
    return known;
  if (!convertType(scalar.getType())) {
    if (auto index = scalar.getDefiningOp<hlfir::ForallIndexOp>())
      return getScalar(index.getIndex());
    auto associate = scalar.getDefiningOp<hlfir::AssociateOp>();
    if (associate && isLazy(associate))
      return getScalar(associate.getSource());
    std::optional<View> view = getView(scalar);
    return view && getRank(scalar) == 0 ? load(*view) : failOn(scalar);
  }
  if (kernel.contains(scalar))
    return failOn(scalar);
  if (matchPattern(scalar, m_Constant()))
    return values[scalar] =
               kernel.prologue.clone(*scalar.getDefiningOp())->getResult(0);
  if (auto conversion = scalar.getDefiningOp<fir::ConvertOp>();
      conversion && getConstant(scalar)) {
    Value constant = getScalar(conversion.getValue());
    llvm::SaveAndRestore inPrologue(builder, kernel.prologue);
    return values[scalar] = convert(constant, conversion.getValue().getType(),
                                    scalar.getType());
  }
  return values[scalar] = kernel.capture(scalar);
}

Value Translator::getCondition(Value scalar) {
  return convert(getScalar(scalar),
                 hlfir::getFortranElementType(scalar.getType()),
                 builder.getI1Type());
}

Value Translator::convert(Value value, Type from, Type to) {
  Type type = convertType(to);
  if (from == to || hasFailed())
    return value;
  if (isa<fir::LogicalType>(from) || isa<fir::LogicalType>(to) ||
      from.isInteger(1)) {
    if (auto widened = value.getDefiningOp<arith::ExtUIOp>();
        widened && widened.getIn().getType().isInteger(1))
      value = widened.getIn();
    if (!value.getType().isInteger(1))
      value = builder.compare(arith::CmpIPredicate::ne, value,
                              builder.zero(value.getType()));
    return convertScalarToDtype(builder, builder.getLoc(), value, type,
                                /*isUnsignedCast=*/true);
  }
  if (from.isIndex() || to.isIndex())
    return builder.createOrFold<arith::IndexCastOp>(type, value);
  auto complexType = dyn_cast<ComplexType>(type);
  if (!complexType)
    return convertScalarToDtype(builder, builder.getLoc(), value, type,
                                /*isUnsignedCast=*/false);
  Type part = complexType.getElementType();
  if (!isa<ComplexType>(from))
    return complex::CreateOp::create(builder, type, convert(value, from, part),
                                     builder.zero(part));
  Value real = complex::ReOp::create(builder, value);
  Value imaginary = complex::ImOp::create(builder, value);
  real = convert(real, real.getType(), part);
  return complex::CreateOp::create(
      builder, type, real, convert(imaginary, imaginary.getType(), part));
}

/// Multiplies by squaring, as LLVM does for Flang. `exponent` is positive.
static Value emitPower(IndexBuilder &builder, Value base, int64_t exponent) {
  auto multiply = [&](Value lhs, Value rhs) -> Value {
    if (isa<FloatType>(base.getType()))
      return arith::MulFOp::create(builder, lhs, rhs,
                                   arith::FastMathFlags::contract);
    return arith::MulIOp::create(builder, lhs, rhs);
  };
  Value power;
  for (; exponent != 0; exponent /= 2, base = multiply(base, base))
    if (exponent % 2 != 0)
      power = power ? multiply(power, base) : base;
  return power;
}

/// Null if only Flang's code computes it alike.
Value Translator::translateArithmetic(Operation *op) {
  Values operands = llvm::map_to_vector(
      op->getOperands(), [&](Value operand) { return getScalar(operand); });
  if (hasFailed())
    return nullptr;
  if (isa<math::FPowIOp, math::IPowIOp>(op))
    if (int64_t exponent = getConstant(op->getOperand(1)).value_or(0);
        exponent > 0)
      return emitPower(builder, operands[0], exponent);
  if (isa<math::PowFOp>(op)) {
    APFloat exponent(0.0);
    if (matchPattern(op->getOperand(1), m_ConstantFloat(&exponent)) &&
        exponent.isExactlyValue(2))
      return emitPower(builder, operands[0], 2);
  }
  if (isa<math::MathDialect>(op->getDialect()) &&
      (isa<math::FPowIOp>(op) ||
       llvm::any_of(op->getOperandTypes(), [](Type type) {
         return isa<FloatType>(type) && !type.isF32() && !type.isF64();
       })))
    return nullptr;
  Operation *copy = builder.clone(*op);
  copy->setOperands(operands);
  copy->getResult(0).setType(convertType(op->getResult(0).getType()));
  return copy->getResult(0);
}

/// Null unless it is one of FIR's ops on complex numbers.
Value Translator::translateComplex(Operation *op) {
  auto operand = [&](unsigned position) {
    return getScalar(op->getOperand(position));
  };
  auto isImaginary = [](ArrayAttr path) {
    return cast<IntegerAttr>(path[0]).getInt() != 0;
  };
  auto getPart = [&](Value number, bool imaginary) -> Value {
    return imaginary ? builder.createOrFold<complex::ImOp>(number)
                     : builder.createOrFold<complex::ReOp>(number);
  };
  auto binary = [&]<typename Op>(std::type_identity<Op>) {
    return [&](Operation *) -> Value {
      Value lhs = operand(0);
      return Op::create(builder, lhs, operand(1),
                        arith::FastMathFlags::contract);
    };
  };
  Type type = op->getResult(0).getType();
  return llvm::TypeSwitch<Operation *, Value>(op)
      .Case<fir::AddcOp>(binary(std::type_identity<complex::AddOp>()))
      .Case<fir::SubcOp>(binary(std::type_identity<complex::SubOp>()))
      .Case<fir::MulcOp>(binary(std::type_identity<complex::MulOp>()))
      .Case([&](fir::NegcOp) {
        return complex::NegOp::create(builder, operand(0));
      })
      .Case<fir::UndefOp, fir::ZeroOp>(
          [&](Operation *) { return builder.zero(convertType(type)); })
      .Case([&](fir::ExtractValueOp extract) {
        return getPart(operand(0), isImaginary(extract.getCoor()));
      })
      .Case([&](fir::InsertValueOp insert) {
        bool imaginary = isImaginary(insert.getCoor());
        Value kept = getPart(operand(0), !imaginary);
        return imaginary
                   ? complex::CreateOp::create(builder, type, kept, operand(1))
                   : complex::CreateOp::create(builder, type, operand(1), kept);
      })
      .Default(Value());
}

void Translator::translateInquiry(Operation *op) {
  Value entity = op->getOperand(0);
  if (auto extent = dyn_cast<hlfir::GetExtentOp>(op)) {
    Values extents = getShape(entity);
    if (!hasFailed())
      values[extent] = extents[extent.getDim().getZExtValue()];
    return;
  }
  if (isa<fir::IsPresentOp>(op)) {
    if (kernel.contains(entity))
      return fail(op);
    values[op->getResult(0)] =
        kernel.addArgument(builder.getI1Type(), [entity](Emitter &emitter) {
          return Kernel::Operands{fir::IsPresentOp::create(
              emitter, emitter.loc, emitter.getI1Type(), entity)};
        });
    return;
  }
  std::optional<View> view = getView(entity);
  std::optional<int64_t> dimension = getConstant(op->getOperand(1));
  if (!view || !dimension || !op->getResult(2).use_empty())
    return fail(op);
  values[op->getResult(0)] = view->lowerBounds[*dimension];
  values[op->getResult(1)] = getCounts(*view)[*dimension];
}

void Translator::translateScalar(Operation *op) {
  if (isa<fir::CallOp>(op))
    return translateCall(op);
  if (isa<fir::BoxDimsOp, fir::IsPresentOp, hlfir::GetExtentOp>(op))
    return translateInquiry(op);
  if (op->getNumResults() != 1 || !convertType(op->getResult(0).getType()))
    return fail(op);

  Value result;
  if (isa<fir::LoadOp, hlfir::NoReassocOp, fir::NoReassocOp>(op)) {
    result = getScalar(op->getOperand(0));
  } else if (auto apply = dyn_cast<hlfir::ApplyOp>(op)) {
    result = evaluate(apply.getExpr(),
                      llvm::map_to_vector(apply.getIndices(), [&](Value index) {
                        Value position = positionOf.lookup(index);
                        return position ? position
                                        : builder.add(getIndex(index), -1);
                      }));
  } else if (std::optional<ReductionCall> call = ReductionCall::match(op)) {
    result = translateReduction(*call);
  } else if (!llvm::all_of(op->getOperandTypes(), convertType) ||
             op->getNumRegions() != 0 ||
             !(isMemoryEffectFree(op) ||
               isa<fir::AddcOp, fir::SubcOp, fir::MulcOp, fir::DivcOp,
                   fir::NegcOp, fir::CmpcOp>(op))) {
    return fail(op);
  } else if (isa<fir::ConvertOp>(op)) {
    result = convert(getScalar(op->getOperand(0)), op->getOperand(0).getType(),
                     op->getResult(0).getType());
  } else {
    result = isa<arith::ArithDialect, math::MathDialect>(op->getDialect())
                 ? translateArithmetic(op)
                 : translateComplex(op);
  }
  if (result)
    values[op->getResult(0)] = result;
  else if (!hasFailed())
    translateCall(op);
}
