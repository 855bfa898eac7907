//===- Combiner.cpp - The arithmetic of a reduction -----------------------===//

#include "Combiner.h"

#include "Expression.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::blockcyclic;
using enum ReductionKind;

int64_t blockcyclic::getElementBytes(Type type) {
  return ArrayType::get({1}, type).getElementBytes();
}

static int64_t lanesOf(Value value) {
  auto vector = dyn_cast<VectorType>(value.getType());
  return vector ? vector.getNumElements() : 0;
}

//===----------------------------------------------------------------------===//
// Partial results in memory
//===----------------------------------------------------------------------===//

/// A location lies in the second half.
int64_t Combiner::getBytes() const {
  int64_t bytes = getElementBytes(type);
  return reduction.hasLocation ? 2 * std::max(bytes, kWordBytes) : bytes;
}

Partial Combiner::load(Index address) {
  auto read = [&](Index from, Type read) -> Value {
    return memref::LoadOp::create(emitter, emitter.memory(from, read),
                                  Value(emitter.constant(0)));
  };
  Partial partial = {read(address, type)};
  if (reduction.hasLocation)
    partial.push_back(read(address + getBytes() / 2, emitter.getIndexType()));
  return partial;
}

void Combiner::store(const Partial &partial, Index address) {
  for (auto [half, value] : llvm::enumerate(partial))
    memref::StoreOp::create(
        emitter, value,
        emitter.memory(address + static_cast<int64_t>(half) * getBytes() / 2,
                       value.getType()),
        Value(emitter.constant(0)));
}

//===----------------------------------------------------------------------===//
// Identities
//===----------------------------------------------------------------------===//

static bool seeksLeast(ReductionKind kind) {
  return kind == Min || kind == UMin || kind == MinNum;
}

static bool skipsNaN(ReductionKind kind) {
  return kind == MinNum || kind == MaxNum;
}

static APInt getIntegerIdentity(ReductionKind kind, unsigned width) {
  switch (kind) {
  case Product:
    return {width, 1};
  case Min:
    return APInt::getSignedMaxValue(width);
  case Max:
    return APInt::getSignedMinValue(width);
  case UMin:
  case And:
    return APInt::getAllOnes(width);
  default:
    return APInt::getZero(width);
  }
}

static APFloat getFloatIdentity(ReductionKind kind, FloatType type) {
  const llvm::fltSemantics &semantics = type.getFloatSemantics();
  if (kind == Sum || kind == Product)
    return {semantics, kind == Sum ? 0U : 1U};
  return APFloat::semanticsHasInf(semantics)
             ? APFloat::getInf(semantics, !seeksLeast(kind))
             : APFloat::getLargest(semantics, !seeksLeast(kind));
}

Value Combiner::getIdentityValue() {
  if (auto complex = dyn_cast<ComplexType>(type)) {
    auto part = cast<FloatType>(complex.getElementType());
    return complex::ConstantOp::create(
        emitter, type,
        emitter.getArrayAttr(
            {FloatAttr::get(part, getFloatIdentity(reduction.kind, part)),
             FloatAttr::get(part, 0.0)}));
  }
  if (auto real = dyn_cast<FloatType>(type))
    return arith::ConstantFloatOp::create(
        emitter, real, getFloatIdentity(reduction.kind, real));
  unsigned width = type.isIndex() ? IndexType::kInternalStorageBitWidth
                                  : type.getIntOrFloatBitWidth();
  return arith::ConstantOp::create(
      emitter,
      IntegerAttr::get(type, getIntegerIdentity(reduction.kind, width)));
}

Partial Combiner::getIdentity(int64_t lanes) {
  Partial identity = {getIdentityValue()};
  if (reduction.hasLocation)
    identity.push_back(emitter.constant(-1));
  // Only a NaN ties with a NaN, and so leaves it a location.
  if (reduction.hasLocation && skipsNaN(reduction.kind)) {
    auto real = cast<FloatType>(type);
    identity[0] = arith::ConstantFloatOp::create(
        emitter, real, APFloat::getQNaN(real.getFloatSemantics()));
  }
  if (lanes != 0)
    for (Value &part : identity)
      part = toVector(emitter, part, lanes);
  return identity;
}

Partial Combiner::finish(Partial partial) {
  if (reduction.hasLocation && skipsNaN(reduction.kind))
    partial[0] = arith::SelectOp::create(emitter, isNaN(partial[0]),
                                         getIdentityValue(), partial[0]);
  return partial;
}

//===----------------------------------------------------------------------===//
// Combining
//===----------------------------------------------------------------------===//

Value Combiner::isNaN(Value value) {
  return arith::CmpFOp::create(emitter, arith::CmpFPredicate::UNO, value,
                               value);
}

Value Combiner::beats(Value left, Value right) {
  using arith::CmpFPredicate;
  using arith::CmpIPredicate;
  Value lower = seeksLeast(reduction.kind) ? left : right;
  Value upper = seeksLeast(reduction.kind) ? right : left;
  if (!isa<FloatType>(type)) {
    bool isSigned = reduction.kind == Min || reduction.kind == Max;
    return arith::CmpIOp::create(
        emitter, isSigned ? CmpIPredicate::slt : CmpIPredicate::ult, lower,
        upper);
  }
  // Without a location no NaN ever gets into a partial result that skips them.
  if (skipsNaN(reduction.kind) && !reduction.hasLocation)
    return arith::CmpFOp::create(emitter, CmpFPredicate::OLT, lower, upper);
  Value number = skipsNaN(reduction.kind) ? left : right;
  Value isLess =
      arith::CmpFOp::create(emitter, CmpFPredicate::ULT, lower, upper);
  return arith::AndIOp::create(
      emitter, isLess,
      arith::CmpFOp::create(emitter, CmpFPredicate::ORD, number, number));
}

template <typename IntegerOp, typename FloatOp, typename ComplexOp>
static Value createFor(Type type, Emitter &emitter, Value left, Value right) {
  if (isa<ComplexType>(type))
    return ComplexOp::create(emitter, left, right);
  if (isa<FloatType>(type))
    return FloatOp::create(emitter, left, right);
  return IntegerOp::create(emitter, left, right);
}

Value Combiner::combineValues(Value known, Value next) {
  // Unlike a comparison, these tell -0 from +0.
  if (isa<FloatType>(type) && reduction.kind == Min)
    return arith::MinimumFOp::create(emitter, known, next);
  if (isa<FloatType>(type) && reduction.kind == Max)
    return arith::MaximumFOp::create(emitter, known, next);
  switch (reduction.kind) {
  case Sum:
    return createFor<arith::AddIOp, arith::AddFOp, complex::AddOp>(
        type, emitter, known, next);
  case Product:
    return createFor<arith::MulIOp, arith::MulFOp, complex::MulOp>(
        type, emitter, known, next);
  case And:
    return arith::AndIOp::create(emitter, known, next);
  case Or:
    return arith::OrIOp::create(emitter, known, next);
  case Xor:
    return arith::XOrIOp::create(emitter, known, next);
  default:
    return arith::SelectOp::create(emitter, beats(next, known), next, known);
  }
}

Partial Combiner::select(Value condition, const Partial &ifTrue,
                         const Partial &ifFalse) {
  Partial selected;
  for (auto [first, second] : llvm::zip_equal(ifTrue, ifFalse))
    selected.push_back(
        arith::SelectOp::create(emitter, condition, first, second));
  return selected;
}

Partial Combiner::combine(const Partial &known, const Partial &next) {
  if (!reduction.hasLocation)
    return {combineValues(known[0], next[0])};
  // As an unsigned number, -1 comes after every iteration.
  Value isEarlier = arith::CmpIOp::create(emitter, arith::CmpIPredicate::ult,
                                          next[1], known[1]);
  Value loses = beats(known[0], next[0]);
  Value winsTie = arith::CmpIOp::create(emitter, arith::CmpIPredicate::ugt,
                                        isEarlier, loses);
  Value wins = beats(next[0], known[0]);
  return select(arith::OrIOp::create(emitter, wins, winsTie), next, known);
}

Partial Combiner::applyMask(const Partial &partial, Value mask) {
  return mask ? select(mask, partial, getIdentity(lanesOf(partial[0])))
              : partial;
}

Partial Combiner::combineLanes(Partial partial) {
  auto take = [&](int64_t begin, int64_t end) {
    auto positions = llvm::to_vector(llvm::seq(begin, end));
    return llvm::map_to_vector<2>(partial, [&](Value part) -> Value {
      return vector::ShuffleOp::create(emitter, part, part, positions);
    });
  };
  for (int64_t lanes = lanesOf(partial[0]); lanes > 1; lanes /= 2) {
    Partial low = take(0, lanes / 2);
    partial = combine(low, take(lanes / 2, lanes));
  }
  for (Value &part : partial)
    part = vector::ExtractOp::create(emitter, part, 0);
  return partial;
}
