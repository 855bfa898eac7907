//===- Reductions.cpp - SUM, MAXLOC and their kind ------------------------===//

#include "Translator.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;

static constexpr auto kContract = arith::FastMathFlags::contract;

namespace {
/// What a real extremum of infinite magnitude may have been taken from.
enum Seen : int64_t { kSeenNaN = 1, kSeenNumber = 2 };
} // namespace

static Type getResultElementType(const ReductionCall &call) {
  return hlfir::getFortranElementType(call.op->getResult(0).getType());
}

static bool isLogical(const ReductionCall &call) {
  return call.reduction.kind == ReductionKind::And ||
         call.reduction.kind == ReductionKind::Or;
}

static bool isRealExtremum(const ReductionCall &call) {
  return !call.reduction.hasLocation &&
         (call.reduction.kind == ReductionKind::MinNum ||
          call.reduction.kind == ReductionKind::MaxNum);
}

static Value getReal(IndexBuilder &builder, Type type, const APFloat &value) {
  return arith::ConstantFloatOp::create(builder, cast<FloatType>(type), value);
}

static Value combine(IndexBuilder &builder, ReductionKind kind, Value lhs,
                     Value rhs) {
  using enum ReductionKind;
  bool isReal = isa<FloatType>(lhs.getType());
  bool isComplex = isa<ComplexType>(lhs.getType());
  switch (kind) {
  case Sum:
    if (isComplex)
      return complex::AddOp::create(builder, lhs, rhs, kContract);
    return isReal ? arith::AddFOp::create(builder, lhs, rhs, kContract)
                  : builder.add(lhs, rhs);
  case Product:
    if (isComplex)
      return complex::MulOp::create(builder, lhs, rhs, kContract);
    return isReal ? arith::MulFOp::create(builder, lhs, rhs, kContract)
                  : builder.multiply(lhs, rhs);
  case Min:
    return builder.min(lhs, rhs);
  case Max:
    return builder.max(lhs, rhs);
  case MinNum:
    return arith::MinNumFOp::create(builder, lhs, rhs);
  case MaxNum:
    return arith::MaxNumFOp::create(builder, lhs, rhs);
  case And:
    return arith::AndIOp::create(builder, lhs, rhs);
  default:
    return arith::OrIOp::create(builder, lhs, rhs);
  }
}

/// Fortran's result for no elements.
static Value getEmptyResult(IndexBuilder &builder, ReductionKind kind,
                            Type type) {
  using enum ReductionKind;
  if (kind == MinNum || kind == MaxNum)
    return getReal(
        builder, type,
        APFloat::getLargest(cast<FloatType>(type).getFloatSemantics(),
                            /*Negative=*/kind == MaxNum));
  if (kind == Min || kind == Max)
    return arith::ConstantIntOp::create(
        builder, type,
        kind == Min ? APInt::getSignedMaxValue(type.getIntOrFloatBitWidth())
                    : APInt::getSignedMinValue(type.getIntOrFloatBitWidth()));
  if (kind != Product && kind != And)
    return builder.zero(type);
  return convertScalarToDtype(builder, builder.getLoc(),
                              arith::ConstantIntOp::create(builder, 1, 32),
                              type,
                              /*isUnsignedCast=*/false);
}

Value Translator::evaluateTerm(const ReductionCall &call, Positions positions) {
  Type type =
      call.reduction.hasLocation
          ? hlfir::getFortranElementType(call.op->getOperand(0).getType())
          : getResultElementType(call);
  auto get = [&](unsigned position) {
    Value operand = call.op->getOperand(position);
    Type from = hlfir::getFortranElementType(operand.getType());
    Value element = evaluate(operand, positions);
    if (!isLogical(call))
      return convert(element, from, type);
    return convert(convert(element, from, builder.getI1Type()),
                   builder.getI1Type(), type);
  };
  Value term = get(0);
  if (!isa<hlfir::DotProductOp>(call.op))
    return term;
  if (isa<ComplexType>(type))
    term = complex::ConjOp::create(builder, term);
  Value factor = get(1);
  return combine(builder,
                 isLogical(call) ? ReductionKind::And : ReductionKind::Product,
                 term, factor);
}

Translator::Computed Translator::emitReduction(const ReductionCall &call) {
  Values extents = getExtents(call.op->getOperand(0));
  StatementBuilder reduction(builder, temporaries);
  for (Value extent : extents)
    reduction.addAxis(extent);
  Value term;
  Value seen;
  {
    llvm::SaveAndRestore inBody(
        builder,
        IndexBuilder(builder.getLoc(), &reduction.body, reduction.body.end()));
    llvm::SaveAndRestore current(statement, &reduction);
    if (call.mask)
      reduction.restrict(
          convert(evaluate(call.mask, reduction.iterations),
                  hlfir::getFortranElementType(call.mask.getType()),
                  builder.getI1Type()));
    term = evaluateTerm(call, reduction.iterations);
    if (isRealExtremum(call) && !hasFailed()) {
      seen = builder.select(
          arith::CmpFOp::create(builder, arith::CmpFPredicate::UNO, term, term),
          arith::ConstantIntOp::create(builder, kSeenNaN, 32),
          arith::ConstantIntOp::create(builder, kSeenNumber, 32));
    }
  }
  if (hasFailed())
    return {};

  Computed result;
  if (call.dimension) {
    auto kept = llvm::to_vector(llvm::seq(std::ssize(extents)));
    kept.erase(kept.begin() + *call.dimension);
    auto reduceInto = [&](Reduction kind, Value value) {
      Access target = reduction.createTemporary(
          kind.hasLocation ? builder.getI64Type() : value.getType(), kept);
      reduction.reduce(kind, value, &target);
      result.arrays.push_back(adoptTemporary(target));
    };
    reduceInto(call.reduction, term);
    if (seen)
      reduceInto({ReductionKind::Or}, seen);
    return result;
  }

  result.scalars = reduction.reduce(call.reduction, term, nullptr);
  if (call.reduction.hasLocation)
    result.scalars.erase(result.scalars.begin());
  if (!seen)
    return result;
  Value isInfinite = arith::CmpFOp::create(
      builder, arith::CmpFPredicate::UEQ, result.scalars[0],
      getReal(
          builder, term.getType(),
          APFloat::getInf(cast<FloatType>(term.getType()).getFloatSemantics(),
                          call.reduction.kind == ReductionKind::MaxNum)));
  auto branch = scf::IfOp::create(builder, seen.getType(), isInfinite,
                                  /*addThenBlock=*/true, /*addElseBlock=*/true);
  IndexBuilder &inner = reduction.outer;
  inner.setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(inner,
                       reduction.reduce({ReductionKind::Or}, seen, nullptr));
  inner.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(
      inner, Value(arith::ConstantIntOp::create(inner, kSeenNumber, 32)));
  result.scalars.push_back(branch.getResult(0));
  return result;
}

Value Translator::finishReduction(const ReductionCall &call, Positions parts) {
  Type type = getResultElementType(call);
  if (call.reduction.hasLocation)
    return convert(builder.add(builder.toIndex(parts[0]), 1),
                   builder.getIndexType(), type);
  if (isLogical(call))
    return convert(convert(parts[0], type, builder.getI1Type()),
                   builder.getI1Type(), type);
  if (parts.size() == 1)
    return parts[0];
  auto hasSeenOnly = [&](int64_t seen) {
    return builder.compare(arith::CmpIPredicate::eq, parts[1],
                           arith::ConstantIntOp::create(builder, seen, 32));
  };
  Value notANumber =
      getReal(builder, type,
              APFloat::getNaN(cast<FloatType>(type).getFloatSemantics()));
  Value some = builder.select(hasSeenOnly(kSeenNaN), notANumber, parts[0]);
  Value none = getEmptyResult(builder, call.reduction.kind, type);
  return builder.select(hasSeenOnly(0), none, some);
}

Value Translator::emitReductionLoops(const ReductionCall &call,
                                     Positions extents, Values positions,
                                     Value total) {
  auto accumulate = [&] {
    return combine(builder, call.reduction.kind, total,
                   evaluateTerm(call, positions));
  };
  if (!extents.empty()) {
    auto loop = scf::ForOp::create(builder, builder.number(0), extents.back(),
                                   builder.number(1), total, [](auto &&...) {});
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(loop.getBody());
    positions.insert(positions.begin(), loop.getInductionVar());
    scf::YieldOp::create(builder, emitReductionLoops(call, extents.drop_back(),
                                                     positions,
                                                     loop.getRegionIterArg(0)));
    return loop.getResult(0);
  }
  if (!call.mask)
    return accumulate();
  auto branch = scf::IfOp::create(
      builder, total.getType(),
      convert(evaluate(call.mask, positions),
              hlfir::getFortranElementType(call.mask.getType()),
              builder.getI1Type()),
      /*addThenBlock=*/true, /*addElseBlock=*/true);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(builder, accumulate());
  builder.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(builder, total);
  return branch.getResult(0);
}

static bool isElementwise(Value array) {
  Operation *op = array.getDefiningOp();
  if (!isa<hlfir::ExprType>(array.getType()))
    return true;
  return isa<hlfir::ElementalOp, hlfir::TransposeOp>(op) &&
         !op->walk([](Operation *inner) {
              return llvm::all_of(inner->getOperands(), isElementwise)
                         ? WalkResult::advance()
                         : WalkResult::interrupt();
            }).wasInterrupted();
}

/// Whether the loop around the reduction assigns single elements alone. As a
/// loop, the reduction can then join it in one statement.
static bool isInLoopOverElements(const Kernel &kernel, Operation *op) {
  auto loop = op->getParentOfType<fir::DoLoopOp>();
  if (!loop || !kernel.contains(loop.getInductionVar()))
    return false;
  bool assignsElements = false;
  bool assignsArrays = false;
  loop.walk([&](Operation *inner) {
    Value address = getAssignedAddress(inner);
    assignsElements |= address && findDistributed(address);
    assignsArrays |=
        (address && getRank(address) != 0) || isa<hlfir::RegionAssignOp>(inner);
  });
  return assignsElements && !assignsArrays;
}

Value Translator::translateReduction(const ReductionCall &call) {
  Value result = call.op->getResult(0);
  if (statement)
    return failOn(result);
  if (!call.reduction.hasLocation &&
      llvm::all_of(call.op->getOperands(), isElementwise) &&
      (isInElementLoops || !usesDistributed(call.op) ||
       (isInLoopOverElements(kernel, call.op) && !isRealExtremum(call)))) {
    Values extents = getExtents(call.op->getOperand(0));
    return emitReductionLoops(call, extents, {},
                              getEmptyResult(builder, call.reduction.kind,
                                             convertType(result.getType())));
  }
  if (isInElementLoops && snapshot.first)
    return failOn(result);
  Scope scope(*this);
  llvm::SaveAndRestore whole(isInElementLoops, false);
  Computed parts = emitReduction(call);
  return hasFailed() ? failOn(result) : finishReduction(call, parts.scalars);
}
