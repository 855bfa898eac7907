//===- Accumulation.cpp - Recognising reductions --------------------------===//

#include "Accumulation.h"

#include "Slice.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::loops;
using enum ReductionKind;

std::optional<Choice> Choice::match(Value value) {
  if (auto select = value.getDefiningOp<arith::SelectOp>())
    return Choice{select.getCondition(), &select.getTrueValueMutable(),
                  &select.getFalseValueMutable()};
  auto branch = value.getDefiningOp<scf::IfOp>();
  if (!branch)
    return std::nullopt;
  unsigned position = cast<OpResult>(value).getResultNumber();
  return Choice{branch.getCondition(),
                &branch.thenYield()->getOpOperand(position),
                &branch.elseYield()->getOpOperand(position)};
}

static std::optional<ReductionKind> getKind(Operation *op) {
  return TypeSwitch<Operation *, std::optional<ReductionKind>>(op)
      .Case<arith::AddIOp, arith::SubIOp, arith::AddFOp, arith::SubFOp,
            complex::AddOp, complex::SubOp>([](auto) { return Sum; })
      .Case<arith::MulIOp, arith::MulFOp, complex::MulOp>(
          [](auto) { return Product; })
      .Case<arith::MinSIOp, arith::MinimumFOp>([](auto) { return Min; })
      .Case<arith::MaxSIOp, arith::MaximumFOp>([](auto) { return Max; })
      .Case([](arith::MinUIOp) { return UMin; })
      .Case([](arith::MaxUIOp) { return UMax; })
      .Case([](arith::MinNumFOp) { return MinNum; })
      .Case([](arith::MaxNumFOp) { return MaxNum; })
      .Case([](arith::AndIOp) { return And; })
      .Case([](arith::OrIOp) { return Or; })
      .Case([](arith::XOrIOp) { return Xor; })
      .Default(std::nullopt);
}

/// What `compare(x, y) ? x : y` computes, or `compare(x, y) ? y : x` if
/// `isSwapped`, unless there is a NaN.
static std::optional<ReductionKind> getExtremum(Operation *compare,
                                                bool isSwapped) {
  auto pick = [&](auto predicate, auto greater, auto less, ReductionKind max,
                  ReductionKind min) -> std::optional<ReductionKind> {
    if (llvm::is_contained(greater, predicate))
      return isSwapped ? min : max;
    if (llvm::is_contained(less, predicate))
      return isSwapped ? max : min;
    return std::nullopt;
  };
  if (auto floats = dyn_cast<arith::CmpFOp>(compare)) {
    using enum arith::CmpFPredicate;
    return pick(floats.getPredicate(), std::array{OGT, OGE},
                std::array{OLT, OLE}, Max, Min);
  }
  using enum arith::CmpIPredicate;
  arith::CmpIPredicate predicate = cast<arith::CmpIOp>(compare).getPredicate();
  if (auto kind =
          pick(predicate, std::array{sgt, sge}, std::array{slt, sle}, Max, Min))
    return kind;
  return pick(predicate, std::array{ugt, uge}, std::array{ult, ule}, UMax,
              UMin);
}

namespace {
/// Follows a value back to the accumulator.
struct Tracer {
  /// `start` is what stands for the accumulator in the loop around `value`.
  bool trace(Value value, Value start);
  bool traceChoice(Value value, const Choice &choice, Value start);
  bool traceUpdate(std::optional<ReductionKind> update, Value lhs, Value rhs,
                   Value start);

  bool isFree(Value value) const {
    return !dependsOn(value, accumulator, root);
  }

  Value accumulator;
  scf::ForOp root;
  std::optional<ReductionKind> kind = std::nullopt;
  DenseSet<Value> traced = {};
  SmallVector<Value, 1> floatChoices = {};
  bool hasArithmetic = false;
};
} // namespace

bool Tracer::traceUpdate(std::optional<ReductionKind> update, Value lhs,
                         Value rhs, Value start) {
  if (!update || kind.value_or(*update) != *update)
    return false;
  kind = update;
  return isFree(rhs) ? trace(lhs, start) : isFree(lhs) && trace(rhs, start);
}

bool Tracer::traceChoice(Value value, const Choice &choice, Value start) {
  Value ifTrue = choice.ifTrue->get();
  Value ifFalse = choice.ifFalse->get();
  if (isFree(choice.condition))
    return trace(ifTrue, start) && trace(ifFalse, start);

  Operation *compare = choice.condition.getDefiningOp();
  if (!isa_and_present<arith::CmpIOp, arith::CmpFOp>(compare))
    return false;
  Value lhs = compare->getOperand(0);
  Value rhs = compare->getOperand(1);
  bool isSwapped = !areEquivalent(ifTrue, lhs);
  if (isSwapped)
    std::swap(ifTrue, ifFalse);
  if (!areEquivalent(ifTrue, lhs) || !areEquivalent(ifFalse, rhs))
    return false;
  std::optional<ReductionKind> update = getExtremum(compare, isSwapped);
  if (update && isa<arith::CmpFOp>(compare)) {
    floatChoices.push_back(value);
    if (!isFree(choice.ifFalse->get()))
      update = update == Max ? MaxNum : MinNum;
  }
  return traceUpdate(update, lhs, rhs, start);
}

bool Tracer::trace(Value value, Value start) {
  if (value == start)
    return true;
  Operation *op = value.getDefiningOp();
  if (!op || !start.getParentRegion()->isAncestor(op->getParentRegion()))
    return false;
  // Any failure ends the whole search.
  if (!traced.insert(value).second)
    return true;

  if (std::optional<Choice> choice = Choice::match(value))
    return traceChoice(value, *choice, start);
  if (auto loop = dyn_cast<scf::ForOp>(op)) {
    BlockArgument carried =
        loop.getTiedLoopRegionIterArg(cast<OpResult>(value));
    return isFree(loop.getInductionVar()) &&
           trace(loop.getTiedLoopYieldedValue(carried)->get(), carried) &&
           trace(loop.getTiedLoopInit(carried)->get(), start);
  }
  std::optional<ReductionKind> update = getKind(op);
  if (!update || (isa<arith::SubIOp, arith::SubFOp, complex::SubOp>(op) &&
                  !isFree(op->getOperand(1))))
    return false;
  hasArithmetic = true;
  return traceUpdate(update, op->getOperand(0), op->getOperand(1), start);
}

std::optional<Accumulation> Accumulation::match(Value before, Value after,
                                                scf::ForOp root) {
  Tracer tracer{before, root};
  if (!ArrayType::isValidElementType(before.getType()) ||
      !tracer.trace(after, before) || !tracer.kind ||
      (tracer.hasArithmetic && !tracer.floatChoices.empty()))
    return std::nullopt;
  return Accumulation{*tracer.kind, before, after, tracer.floatChoices};
}

Block *Accumulation::descend(Block *block, scf::ForOp root) {
  if (auto loop = after.getDefiningOp<scf::ForOp>()) {
    BlockArgument carried =
        loop.getTiedLoopRegionIterArg(cast<OpResult>(after));
    if (loop.getTiedLoopInit(carried)->get() != before)
      return block;
    before = carried;
    after = loop.getTiedLoopYieldedValue(carried)->get();
    return descend(loop.getBody(), root);
  }
  std::optional<Choice> choice = Choice::match(after);
  if (!choice || !after.getDefiningOp<scf::IfOp>() ||
      dependsOn(choice->condition, before, root))
    return block;
  if (choice->ifTrue->get() == before)
    std::swap(choice->ifTrue, choice->ifFalse);
  if (choice->ifFalse->get() != before)
    return block;
  after = choice->ifTrue->get();
  return descend(choice->ifTrue->getOwner()->getBlock(), root);
}

static bool skipsNaN(ReductionKind kind) {
  return kind == MinNum || kind == MaxNum;
}

static bool seeksLeast(ReductionKind kind) {
  return kind == Min || kind == MinNum;
}

bool Accumulation::forgetsNaN() const {
  return !choices.empty() && !skipsNaN(kind);
}

Value Accumulation::spreadNaN(Value result, const IRMapping &mapping) const {
  for (Value original : choices) {
    Value copy = mapping.lookup(original);
    auto compare =
        Choice::match(copy)->condition.getDefiningOp<arith::CmpFOp>();
    OpBuilder builder(copy.getDefiningOp());
    Value extremum =
        arith::getReductionOp(getUpdateKind(), builder, copy.getLoc(),
                              compare.getLhs(), compare.getRhs());
    copy.replaceAllUsesWith(extremum);
    if (result == copy)
      result = extremum;
  }
  return result;
}

bool Accumulation::mayBeInDoubt() const {
  return forgetsNaN() || (choices.empty() && skipsNaN(kind));
}

/// Emits whether `total`, a float, is what a reduction of nothing yields.
static Value emitIsIdle(OpBuilder &builder, Location loc,
                        Accumulation accumulation, Value total) {
  if (skipsNaN(accumulation.kind))
    accumulation.kind = seeksLeast(accumulation.kind) ? Min : Max;
  return arith::CmpFOp::create(builder, loc, arith::CmpFPredicate::OEQ, total,
                               accumulation.emitIdentity(builder, loc));
}

Value Accumulation::emitIsInDoubt(OpBuilder &builder, Location loc,
                                  Value initial, Value total) const {
  Value hasNaN = arith::CmpFOp::create(builder, loc, arith::CmpFPredicate::UNO,
                                       initial, total);
  if (forgetsNaN())
    return hasNaN;
  // An infinite element would have replaced the NaN.
  return arith::AndIOp::create(builder, loc, hasNaN,
                               emitIsIdle(builder, loc, *this, total));
}

arith::AtomicRMWKind Accumulation::getUpdateKind() const {
  using enum arith::AtomicRMWKind;
  // What a choice that skips NaN contributes is never NaN.
  if (!choices.empty())
    return seeksLeast(kind) ? minimumf : maximumf;
  bool isInteger = before.getType().isIntOrIndex();
  switch (kind) {
  case Sum:
    return isInteger ? addi : addf;
  case Product:
    return isInteger ? muli : mulf;
  case Min:
    return isInteger ? mins : minimumf;
  case Max:
    return isInteger ? maxs : maximumf;
  case UMin:
    return minu;
  case UMax:
    return maxu;
  case MinNum:
    return minnumf;
  case MaxNum:
    return maxnumf;
  case And:
    return andi;
  case Or:
    return ori;
  case Xor:
    return xori;
  }
  llvm_unreachable("unknown kind of reduction");
}

Value loops::emitNumber(OpBuilder &builder, Location loc, Type type,
                        int64_t value) {
  auto number = [&](Type scalar, int64_t value) -> TypedAttr {
    if (isa<FloatType>(scalar))
      return builder.getFloatAttr(scalar, static_cast<double>(value));
    return builder.getIntegerAttr(scalar, value);
  };
  auto pair = dyn_cast<ComplexType>(type);
  if (!pair)
    return arith::ConstantOp::create(builder, loc, number(type, value));
  Type part = pair.getElementType();
  return complex::ConstantOp::create(
      builder, loc, type,
      builder.getArrayAttr({number(part, value), number(part, 0)}));
}

Value Accumulation::emitIdentity(OpBuilder &builder, Location loc) const {
  Type type = before.getType();
  if (isa<ComplexType>(type))
    return emitNumber(builder, loc, type, kind == Product);
  // Adding a negative zero folds away.
  if (isa<FloatType>(type) && kind == Sum)
    return arith::ConstantOp::create(builder, loc,
                                     builder.getFloatAttr(type, -0.0));
  if (!type.isIndex())
    return arith::getIdentityValue(getUpdateKind(), type, builder, loc);
  return builder.createOrFold<arith::IndexCastOp>(
      loc, type,
      arith::getIdentityValue(getUpdateKind(), builder.getI64Type(), builder,
                              loc));
}

Value Accumulation::emitUpdate(OpBuilder &builder, Location loc, Value initial,
                               Value total) const {
  if (isa<ComplexType>(total.getType()))
    return kind == Sum ? complex::AddOp::create(builder, loc, initial, total)
                             .getResult()
                       : complex::MulOp::create(builder, loc, initial, total)
                             .getResult();
  if (!choices.empty()) {
    Value beats =
        arith::CmpFOp::create(builder, loc,
                              seeksLeast(kind) ? arith::CmpFPredicate::OLT
                                               : arith::CmpFPredicate::OGT,
                              total, initial);
    return arith::SelectOp::create(builder, loc, beats, total, initial);
  }
  Value updated =
      arith::getReductionOp(getUpdateKind(), builder, loc, initial, total);
  if (!isa<FloatType>(total.getType()))
    return updated;
  // A reduction of nothing must leave a NaN or a negative zero as it is.
  Value isIdle = emitIsIdle(builder, loc, *this, total);
  return arith::SelectOp::create(builder, loc, isIdle, initial, updated);
}
