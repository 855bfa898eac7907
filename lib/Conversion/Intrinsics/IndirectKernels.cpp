//===- IndirectKernels.cpp - The element loops of indirection -------------===//

#include "CallbackBuilder.h"
#include "hpf/Runtime/Intrinsics.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::runtime;

/// How many iterations ahead an access asks for its element.
constexpr int64_t kPrefetchDistance = 64;
/// How many owners are found before their iterations are sorted.
constexpr int64_t kRouteLength = 512;

namespace {
/// Two words that follow each other in a record: a `Divisor`, a `Progression`
/// or a `Strided`.
using Pair = std::pair<Value, Value>;

/// One index array and its `Locator`. All is loaded ahead of the loops, whose
/// stores might otherwise seem to change it.
struct Subscripter {
  Type type;
  Value locator;
  Pair indices, cell, courseSize, offset;
  Value blockSize, processors, rankStride, gap, isIrregular;
};

class KernelBuilder {
public:
  KernelBuilder(CallbackBuilder &builder, const IndirectSignature &signature)
      : b(builder), signature(signature),
        element(b.getStoredType(signature.element)) {}

  void buildRoute(Value array, Value batch, Value buckets, Value bucketCount);
  void buildAccess(Value array, Value batch);
  void buildDeliver(Value count, Value values, Value targets);
  Value buildFindFarthest(Type type, Value count, Value line, Value origin);

private:
  Pair loadPair(Value record, size_t offset);
  Pair loadStrided(Value record, size_t offset);
  SmallVector<Subscripter> loadSubscripters(Value array, Value batch);

  Value getAddress(Pair strided, Value iteration);
  Value loadIndex(Type type, Value address);
  Value loadIndex(const Subscripter &each, Value iteration);
  Value loadAlignedIndex(Type type, Pair indices, Value iteration);
  Value evaluate(Pair progression, Value index);
  Value divide(Value dividend, Pair divisor);
  Value getOffset(const Subscripter &each, Value index);
  Value findOwner(ArrayRef<Subscripter> subscripters, Value iteration);
  SmallVector<Value> append(ValueRange ends, ArrayRef<Subscripter> subscripters,
                            Pair values, Value iteration);
  SmallVector<size_t> getBucketFields() const;
  SmallVector<Value> loadEnds(Value bucket);
  void storeEnds(ValueRange ends, Value bucket);
  using Appender = function_ref<SmallVector<Value>(ValueRange, Value)>;
  void sortAmongMany(Value buckets, Value count, Value owners,
                     Appender appendAt);
  void sortAmongTwo(Value buckets, Value count, Value owners,
                    Appender appendAt);
  void access(Value selected, Value value);

  CallbackBuilder &b;
  const IndirectSignature &signature;
  Type element;
};
} // namespace

//===----------------------------------------------------------------------===//
// Indices
//===----------------------------------------------------------------------===//

Pair KernelBuilder::loadPair(Value record, size_t offset) {
  return {b.runtime.loadWord(record, offset),
          b.runtime.loadWord(record, offset + sizeof(int64_t))};
}

Pair KernelBuilder::loadStrided(Value record, size_t offset) {
  return {b.runtime.loadPointer(record, offset + offsetof(Strided, address)),
          b.runtime.loadWord(record, offset + offsetof(Strided, stride))};
}

SmallVector<Subscripter> KernelBuilder::loadSubscripters(Value array,
                                                         Value batch) {
  SmallVector<Subscripter> list;
  for (auto [position, type] : llvm::enumerate(signature.indices)) {
    Value locator = b.runtime.getField(array, offsetof(IndexedArray, locators) +
                                                  position * sizeof(Locator));
    list.push_back(
        {type, locator,
         loadStrided(batch,
                     offsetof(Batch, indices) + position * sizeof(Strided)),
         loadPair(locator, offsetof(Locator, cell)),
         loadPair(locator, offsetof(Locator, courseSize)),
         loadPair(locator, offsetof(Locator, offset)),
         b.runtime.loadWord(locator, offsetof(Locator, blockSize)),
         b.runtime.loadWord(locator, offsetof(Locator, processors)),
         b.runtime.loadWord(locator, offsetof(Locator, rankStride)),
         b.runtime.loadWord(locator, offsetof(Locator, gap)),
         b.runtime.loadWord(locator, offsetof(Locator, isIrregular))});
  }
  return list;
}

Value KernelBuilder::getAddress(Pair strided, Value iteration) {
  return b.advance(strided.first, b.multiply(iteration, strided.second));
}

Value KernelBuilder::loadIndex(Type type, Value address) {
  Value index = b.load(b.getStoredType(type), address);
  if (index.getType() == b.word)
    return index;
  if (type.isUnsignedInteger())
    return arith::ExtUIOp::create(b, b.word, index);
  return arith::ExtSIOp::create(b, b.word, index);
}

Value KernelBuilder::loadIndex(const Subscripter &each, Value iteration) {
  return loadIndex(each.type, getAddress(each.indices, iteration));
}

/// A stride in elements lets LLVM vectorise the case in which it is 1.
Value KernelBuilder::loadAlignedIndex(Type type, Pair indices,
                                      Value iteration) {
  Type stored = b.getStoredType(type);
  Value bytes = b.runtime.getWord(stored.getIntOrFloatBitWidth() / 8);
  Value stride = arith::DivSIOp::create(b, indices.second, bytes);
  return loadIndex(
      type, b.advance(indices.first, b.multiply(iteration, stride), stored));
}

Value KernelBuilder::evaluate(Pair progression, Value index) {
  return b.add(progression.first, b.multiply(progression.second, index));
}

Value KernelBuilder::divide(Value dividend, Pair divisor) {
  Value high = arith::MulUIExtendedOp::create(b, b.add(dividend, dividend),
                                              divisor.first)
                   .getHigh();
  return arith::ShRUIOp::create(b, high, divisor.second);
}

/// What an index contributes to the address of its element, in any layout.
Value KernelBuilder::getOffset(const Subscripter &each, Value index) {
  auto choice = scf::IfOp::create(b, b.word, b.isEqual(each.isIrregular, 0),
                                  /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(choice.thenBlock());
  Value course = divide(evaluate(each.cell, index), each.courseSize);
  Value skipped = b.multiply(course, each.gap);
  scf::YieldOp::create(b, b.subtract(evaluate(each.offset, index), skipped));
  b.setInsertionPointToStart(choice.elseBlock());
  scf::YieldOp::create(
      b, b.runtime.call("hpfLocate", {each.locator, index}, b.word));
  return choice.getResult(0);
}

//===----------------------------------------------------------------------===//
// Kernels
//===----------------------------------------------------------------------===//

/// What the indices contribute to the rank of their element's owner. Vectors
/// have no wide products of integers, so this divides in floating point, which
/// is exact for cells below 2^50.
Value KernelBuilder::findOwner(ArrayRef<Subscripter> subscripters,
                               Value iteration) {
  auto getConstant = [&](double number) -> Value {
    return arith::ConstantOp::create(b, b.getF64FloatAttr(number));
  };
  auto toReal = [&](Value word) -> Value {
    return arith::SIToFPOp::create(b, b.getF64Type(), word);
  };
  auto floorDivide = [&](Value real, Value word) -> Value {
    Value inverse = arith::DivFOp::create(b, getConstant(1), toReal(word));
    return LLVM::FFloorOp::create(
        b, b.multiply(b.add(real, getConstant(0.5)), inverse));
  };
  Value owner = getConstant(0);
  for (const Subscripter &each : subscripters) {
    Value index = loadAlignedIndex(each.type, each.indices, iteration);
    Value block =
        floorDivide(toReal(evaluate(each.cell, index)), each.blockSize);
    Value course = floorDivide(block, each.processors);
    Value coordinate =
        b.subtract(block, b.multiply(course, toReal(each.processors)));
    owner = b.add(owner, b.multiply(coordinate, toReal(each.rankStride)));
  }
  return arith::FPToSIOp::create(b, b.word, owner);
}

/// Writes an iteration at the `ends` of a `Bucket`, and returns the new ends.
SmallVector<Value> KernelBuilder::append(ValueRange ends,
                                         ArrayRef<Subscripter> subscripters,
                                         Pair values, Value iteration) {
  SmallVector<Value> record;
  for (const Subscripter &each : subscripters)
    record.push_back(b.load(b.getStoredType(each.type),
                            getAddress(each.indices, iteration)));
  if (signature.sendsValues)
    record.push_back(b.load(element, getAddress(values, iteration)));

  SmallVector<Value> next(ends);
  auto write = [&](Value item, Value &end) {
    b.store(item, end);
    end = b.advance(end, b.runtime.getWord(1), item.getType());
  };
  for (Value item : record)
    write(item, next.front());
  if (!signature.kind)
    write(getAddress(values, iteration), next.back());
  return next;
}

/// The fields of a `Bucket` that are in use.
SmallVector<size_t> KernelBuilder::getBucketFields() const {
  if (signature.kind)
    return {offsetof(Bucket, records)};
  return {offsetof(Bucket, records), offsetof(Bucket, targets)};
}

SmallVector<Value> KernelBuilder::loadEnds(Value bucket) {
  return llvm::map_to_vector(getBucketFields(), [&](size_t field) {
    return b.runtime.loadPointer(bucket, field);
  });
}

void KernelBuilder::storeEnds(ValueRange ends, Value bucket) {
  for (auto [end, field] : llvm::zip_equal(ends, getBucketFields()))
    b.runtime.store(end, bucket, field);
}

void KernelBuilder::sortAmongMany(Value buckets, Value count, Value owners,
                                  Appender appendAt) {
  Type type = LLVM::LLVMArrayType::get(b.getI8Type(), sizeof(Bucket));
  b.forEach(count, [&](Value i) {
    Value owner = b.load(b.word, b.advance(owners, i, b.word));
    Value bucket = b.advance(buckets, owner, type);
    storeEnds(appendAt(loadEnds(bucket), i), bucket);
  });
}

/// With two buckets most loads of an end would wait for a recent store, so the
/// ends stay in registers.
void KernelBuilder::sortAmongTwo(Value buckets, Value count, Value owners,
                                 Appender appendAt) {
  Value second = b.runtime.getField(buckets, sizeof(Bucket));
  SmallVector<Value> starts = loadEnds(buckets);
  size_t fields = starts.size();
  starts.append(loadEnds(second));
  Value zero = b.runtime.getWord(int64_t{0});
  auto loop = scf::ForOp::create(b, zero, count, b.runtime.getWord(1), starts);
  storeEnds(loop.getResults().take_front(fields), buckets);
  storeEnds(loop.getResults().take_back(fields), second);

  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(loop.getBody());
  Value i = loop.getInductionVar();
  Value isFirst = b.isEqual(b.load(b.word, b.advance(owners, i, b.word)), 0);
  auto choose = [&](ValueRange ifFirst, ValueRange otherwise) {
    SmallVector<Value> chosen;
    for (auto [lhs, rhs] : llvm::zip_equal(ifFirst, otherwise))
      chosen.push_back(LLVM::SelectOp::create(b, isFirst, lhs, rhs));
    return chosen;
  };
  ValueRange firsts = loop.getRegionIterArgs().take_front(fields);
  ValueRange seconds = loop.getRegionIterArgs().take_back(fields);
  SmallVector<Value> moved = appendAt(choose(firsts, seconds), i);
  SmallVector<Value> next = choose(moved, firsts);
  next.append(choose(seconds, moved));
  scf::YieldOp::create(b, next);
}

void KernelBuilder::buildRoute(Value array, Value batch, Value buckets,
                               Value bucketCount) {
  SmallVector<Subscripter> subscripters = loadSubscripters(array, batch);
  Pair values = loadStrided(batch, offsetof(Batch, values));
  Value count = b.runtime.loadWord(batch, offsetof(Batch, count));
  Value baseRank = b.runtime.loadWord(array, offsetof(IndexedArray, baseRank));
  Value length = b.runtime.getWord(kRouteLength);
  Value owners = LLVM::AllocaOp::create(b, b.pointer, b.word, length);
  b.forEach(arith::CeilDivUIOp::create(b, count, length), [&](Value part) {
    Value first = b.multiply(part, length);
    Value size = arith::MinSIOp::create(b, b.subtract(count, first), length);
    b.forEach(size, [&](Value i) {
      Value owner = b.add(baseRank, findOwner(subscripters, b.add(first, i)));
      b.store(owner, b.advance(owners, i, b.word));
    });
    auto appendAt = [&](ValueRange ends, Value i) {
      return append(ends, subscripters, values, b.add(first, i));
    };
    b.branch(
        b.isEqual(bucketCount, 2),
        [&] { sortAmongTwo(buckets, size, owners, appendAt); },
        [&] { sortAmongMany(buckets, size, owners, appendAt); });
  });
}

/// Takes the addresses of the selected element and of the iteration's value.
void KernelBuilder::access(Value selected, Value value) {
  using enum arith::AtomicRMWKind;
  if (!signature.kind)
    return b.store(b.load(element, selected), value);
  Value result = b.load(element, value);
  if (signature.kind != assign) {
    Value old = b.load(element, selected);
    if (signature.kind == addf)
      result = b.add(old, result);
    else if (signature.kind == mulf)
      result = b.multiply(old, result);
    else
      result =
          arith::getReductionOp(*signature.kind, b, b.getLoc(), old, result);
  }
  b.store(result, selected);
}

void KernelBuilder::buildAccess(Value array, Value batch) {
  SmallVector<Subscripter> subscripters = loadSubscripters(array, batch);
  Pair values = loadStrided(batch, offsetof(Batch, values));
  Value count = b.runtime.loadWord(batch, offsetof(Batch, count));
  Value data = b.runtime.loadPointer(array, offsetof(IndexedArray, data));
  Value last = b.subtract(count, b.runtime.getWord(1));

  auto buildLoop = [&](function_ref<Value(const Subscripter &, Value)> offset) {
    auto select = [&](Value iteration) {
      Value address = data;
      for (const Subscripter &each : subscripters)
        address = b.advance(address, offset(each, loadIndex(each, iteration)));
      return address;
    };
    b.forEach(count, [&](Value i) {
      Value ahead = arith::MinSIOp::create(
          b, b.add(i, b.runtime.getWord(kPrefetchDistance)), last);
      LLVM::Prefetch::create(b, select(ahead), /*rw=*/signature.kind ? 1 : 0,
                             /*hint=*/3, /*cache=*/1);
      Value selected = select(i);
      access(selected, getAddress(values, i));
    });
  };
  b.branch(
      b.isEqual(b.runtime.loadWord(array, offsetof(IndexedArray, isAffine)), 0),
      [&] {
        buildLoop([&](const Subscripter &each, Value index) {
          return getOffset(each, index);
        });
      },
      [&] {
        buildLoop([&](const Subscripter &each, Value index) {
          return evaluate(each.offset, index);
        });
      });
}

void KernelBuilder::buildDeliver(Value count, Value values, Value targets) {
  b.forEach(count, [&](Value i) {
    Value value = b.load(element, b.advance(values, i, element));
    b.store(value, b.load(b.pointer, b.advance(targets, i, b.pointer)));
  });
}

Value KernelBuilder::buildFindFarthest(Type type, Value count, Value line,
                                       Value origin) {
  Pair indices = loadStrided(line, 0);
  Value zero = b.runtime.getWord(int64_t{0});
  auto loop = scf::ForOp::create(b, zero, count, b.runtime.getWord(1), zero);
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(loop.getBody());
  Value distance = b.subtract(
      loadAlignedIndex(type, indices, loop.getInductionVar()), origin);
  Value farthest =
      arith::MaxUIOp::create(b, loop.getRegionIterArg(0), distance);
  scf::YieldOp::create(b, farthest);
  return loop.getResult(0);
}

Value hpf::buildIndirectKernels(CallbackBuilder &b,
                                const IndirectSignature &signature) {
  KernelBuilder kernels(b, signature);
  SmallVector<Type> types = {signature.element};
  llvm::append_range(types, signature.indices);
  std::string action =
      signature.kind ? stringifyEnum(*signature.kind).str() : "read";
  StringRef routed = signature.kind ? "route.indices" : "route.requests";
  if (signature.sendsValues)
    routed = "route.values";

  SmallVector<OpFoldResult> functions = {
      b.defineShared(routed, types, {b.pointer, b.pointer, b.pointer, b.word},
                     [&](ValueRange args) {
                       kernels.buildRoute(args[0], args[1], args[2], args[3]);
                       return Value();
                     }),
      b.defineShared("access." + action, types, {b.pointer, b.pointer},
                     [&](ValueRange args) {
                       kernels.buildAccess(args[0], args[1]);
                       return Value();
                     }),
      signature.kind
          ? b.getNull()
          : b.defineShared("deliver", signature.element,
                           {b.word, b.pointer, b.pointer},
                           [&](ValueRange args) {
                             kernels.buildDeliver(args[0], args[1], args[2]);
                             return Value();
                           })};
  for (Type type : signature.indices)
    functions.push_back(b.defineShared(
        "find_farthest", type, {b.word, b.pointer, b.word},
        [&](ValueRange args) {
          return kernels.buildFindFarthest(type, args[0], args[1], args[2]);
        }));
  functions.resize(sizeof(IndirectKernels) / sizeof(void *), b.getNull());
  return b.runtime.storeWords(functions);
}
