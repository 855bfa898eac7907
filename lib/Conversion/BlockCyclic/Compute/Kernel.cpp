//===- Kernel.cpp - The loops over a box of iterations --------------------===//
//
// A kernel has a vector loop for the usual box, in which dimension 0 is
// innermost and contiguous in every operand that follows it, and a scalar loop
// for all others. Where masks are cheap, a second vector loop takes operands
// with one short stride, in either direction.
//
//===----------------------------------------------------------------------===//

#include "Kernel.h"

#include "Expression.h"
#include "Groups.h"
#include "Windows.h"
#include "hpf/Runtime/Compute.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMAttrs.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::blockcyclic;
using layout::Stream;
using runtime::Box;

BoxValues::BoxValues(Index address, size_t streamCount)
    : record(address), count(record.field(offsetof(Box, count))),
      lines(record.field(offsetof(Box, lines))) {
  Words streams(record.field(offsetof(Box, streams)));
  for (size_t stream = 0; stream < streamCount; ++stream) {
    size_t offset = stream * sizeof(Stream);
    starts.push_back(streams.field(offset + offsetof(Stream, start)));
    steps.push_back(streams.field(offset + offsetof(Stream, step)));
    lineSteps.push_back(streams.field(offset + offsetof(Stream, lineStep)));
  }
}

Emitter::Indices BoxValues::startsOf(Index line) const {
  Emitter::Indices result;
  for (auto [start, lineStep] : llvm::zip_equal(starts, lineSteps))
    result.push_back(start + lineStep * line);
  return result;
}

namespace {
class KernelBuilder {
public:
  KernelBuilder(Emitter &emitter, ElementwiseOpInterface op, IRMapping captures,
                Index boxAddress, int64_t vectorBytes);

  void emit();

private:
  using LoopBody = function_ref<SmallVector<Value>(Index, ValueRange)>;

  Value haveSteps(function_ref<Value(Index, int64_t)> fits);
  SmallVector<Value> carry(IndexRange range, Operand step, ValueRange initial,
                           LoopBody body);
  void repeat(IndexRange range, Operand step, function_ref<void(Index)> body);
  Line narrow(const Line &line, Value bound);
  Line getLine(Index number);
  void forEachLine(function_ref<void(const Line &)> body);
  void runEither(Value fits, function_ref<void()> byVectors,
                 function_ref<void()> otherwise);

  std::pair<Value, Value> compute(const Group &group);
  void update(const Group &group, bool bypassesCache = false);
  std::optional<Spacing> findSpacing();
  void updateByElements();
  void updateByVectors(const Line &line);
  void updatePair(const Line &line, IndexRange range, int64_t width);
  void updateMiddle(const Line &line, IndexRange range, Value isLong);
  void updateShort(const Line &line, int64_t width);
  bool relaxesInPlace();
  void withWindows(const Line &line, IndexRange range,
                   function_ref<void(Windows &)> body);
  void updateCached(const Line &line, IndexRange range);
  void relax(const Line &line, Index head, Index tail);
  void updateAll();

  Partial accumulate(const Partial &known, const Group &group);
  void prefetch(const Line &line, Index position, int64_t count);
  void foldByElements(const Line &line);
  SmallVector<Value> foldLine(const Line &line, ValueRange chains);
  void foldByVectors();
  void foldAll();

  Emitter &emitter;
  ElementwiseOpInterface op;
  GroupEmitter groups;
  const BoxValues &box = groups.box;
  size_t output = groups.output;
  int64_t outputBytes;
  std::unique_ptr<Combiner> combiner;
  /// 0 if the region cannot run on vectors.
  int64_t lanes = 0;
  bool hasCheapMasks;
};
} // namespace

KernelBuilder::KernelBuilder(Emitter &emitter, ElementwiseOpInterface op,
                             IRMapping captures, Index boxAddress,
                             int64_t vectorBytes)
    : emitter(emitter), op(op),
      groups(emitter, op, std::move(captures), boxAddress),
      outputBytes(getElementBytes(op.getValue().getType())),
      hasCheapMasks(vectorBytes == 64) {
  if (auto reduce = dyn_cast<ReduceOp>(*op))
    combiner = std::make_unique<Combiner>(emitter, reduce);
  SmallVector<Value> varying;
  int64_t widest = outputBytes;
  for (const Source &source : groups.sources) {
    if (source.varies)
      varying.push_back(source.argument);
    if (source.varies && !source.isIteration)
      widest = std::max(widest, getElementBytes(source.argument.getType()));
  }
  if (!op.getIterations().empty() && canVectorize(op, varying))
    lanes = vectorBytes / widest;
}

//===----------------------------------------------------------------------===//
// Lines
//===----------------------------------------------------------------------===//

/// Whether dimension 0 is innermost, and `fits` holds for the step and element
/// size of each input that follows it. Null stands for true.
Value KernelBuilder::haveSteps(function_ref<Value(Index, int64_t)> fits) {
  Value all;
  for (auto [argument, stream, isIteration, varies] : groups.sources)
    if (!varies)
      all = groups.both(all, isEqual(box.steps[stream], 0));
    else if (!isIteration)
      all = groups.both(
          all, fits(box.steps[stream], getElementBytes(argument.getType())));
  return all;
}

/// LLVM is told to leave the loop as it is, which saves most of its time.
SmallVector<Value> KernelBuilder::carry(IndexRange range, Operand step,
                                        ValueRange initial, LoopBody body) {
  auto loop = scf::ForOp::create(
      emitter, range.begin, range.end, step.get(emitter), initial,
      [&](OpBuilder &, Location, Value position, ValueRange state) {
        scf::YieldOp::create(emitter, body({emitter, position}, state));
      });
  loop->setAttr("loop_annotation",
                LLVM::LoopAnnotationAttr::get(
                    emitter.getContext(),
                    /*disableNonforced=*/emitter.getBoolAttr(true), {}, {}, {},
                    {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}));
  return loop.getResults();
}

void KernelBuilder::repeat(IndexRange range, Operand step,
                           function_ref<void(Index)> body) {
  carry(range, step, {}, [&](Index position, ValueRange) {
    body(position);
    return SmallVector<Value>();
  });
}

/// Finds by bisection where `bound` changes, and keeps the side where it holds.
Line KernelBuilder::narrow(const Line &line, Value bound) {
  auto holdsAt = [&](Index position) {
    return groups.evaluateBound(bound, {line, position});
  };
  Index zero = emitter.constant(0);
  Value holdsFirst = holdsAt(zero);
  Index change = emitter.whileLoop(
      {zero, line.count},
      [](Emitter::State range) { return range[0] < range[1]; },
      [&](Emitter::State range) -> Emitter::Indices {
        Index middle = (range[0] + range[1]) / 2;
        Value differs =
            arith::XOrIOp::create(emitter, holdsAt(middle), holdsFirst);
        return {emitter.select(differs, range[0], middle + 1),
                emitter.select(differs, middle, range[1])};
      })[0];

  Index skipped = emitter.select(holdsFirst, 0, change);
  Line rest = {{}, emitter.select(holdsFirst, change, line.count - change)};
  for (auto [start, step] : llvm::zip_equal(line.starts, box.steps))
    rest.starts.push_back(start + step * skipped);
  return rest;
}

Line KernelBuilder::getLine(Index number) {
  Line line = {box.startsOf(number), box.count};
  for (Value bound : findBounds(op))
    line = narrow(line, bound);
  return line;
}

void KernelBuilder::forEachLine(function_ref<void(const Line &)> body) {
  repeat({emitter.constant(0), box.lines}, 1,
         [&](Index number) { body(getLine(number)); });
}

/// Takes `byVectors` for the usual box, if `fits` holds too or is null.
void KernelBuilder::runEither(Value fits, function_ref<void()> byVectors,
                              function_ref<void()> otherwise) {
  if (lanes == 0)
    return otherwise();
  fits = groups.both(fits, haveSteps([](Index step, int64_t bytes) {
                       return isEqual(step, bytes);
                     }));
  fits ? emitter.ifThen(fits, byVectors, otherwise) : byVectors();
}

//===----------------------------------------------------------------------===//
// Lines whose iterations each have an element to write
//===----------------------------------------------------------------------===//

/// What to store, and the mask to store it under or null.
std::pair<Value, Value> KernelBuilder::compute(const Group &group) {
  auto [values, mask] = groups.evaluate(group);
  auto loadOld = [&] {
    return groups.load(output, op.getValue().getType(), group);
  };
  if (combiner)
    values = combiner->combine({loadOld()}, values);
  if (!mask || hasCheapMasks || group.lanes == 0)
    return {values[0], mask};
  return {arith::SelectOp::create(emitter, mask, values[0], loadOld()),
          nullptr};
}

void KernelBuilder::update(const Group &group, bool bypassesCache) {
  if (combiner && group.lanes == 0) {
    Index address = groups.locate(output, group);
    combiner->store(accumulate(combiner->load(address), group), address);
    return;
  }
  auto [value, mask] = compute(group);
  groups.store(value, mask, group, bypassesCache);
}

/// Its count exceeds every line if the box has no short common stride.
std::optional<Spacing> KernelBuilder::findSpacing() {
  if (lanes == 0 || !hasCheapMasks || combiner)
    return std::nullopt;
  Index distance = box.steps[output] / outputBytes;
  // Fewer than three iterations a vector gain nothing.
  Value fits = groups.both(isWithin(distance - 1, lanes / 2 - 1),
                           haveSteps([&](Index step, int64_t bytes) {
                             return isEqual(max(step, -step), distance * bytes);
                           }));
  Spacing spacing = groups.spaceLanes(emitter.select(fits, distance, 1), lanes);
  spacing.count = emitter.select(fits, spacing.count, box.count + 1);
  return spacing;
}

void KernelBuilder::updateByElements() {
  std::optional<Spacing> spacing = findSpacing();
  forEachLine([&](const Line &line) {
    Index rest = emitter.constant(0);
    if (spacing) {
      rest = line.count - line.count % spacing->count;
      repeat({emitter.constant(0), rest}, spacing->count, [&](Index position) {
        update({line, position, lanes, spacing->active, &*spacing});
      });
    }
    repeat({rest, line.count}, 1,
           [&](Index position) { update({line, position}); });
  });
}

/// Whether a mask may keep apart what is stored from its neighbours that are
/// loaded, as in red-black relaxation.
bool KernelBuilder::relaxesInPlace() {
  Access home = op.getAccesses().front();
  return !combiner && op.getMask() &&
         llvm::any_of(op.getInputAccesses(), [&](const Access &input) {
           return input.array == home.array && input.axes == home.axes &&
                  input != home;
         });
}

/// Stores each vector only after its neighbours have been loaded. A load that
/// overlaps part of a recent store would wait for it to reach the cache.
void KernelBuilder::relax(const Line &line, Index head, Index tail) {
  std::array ends = {groups.someLanes(line, emitter.constant(0), head, lanes),
                     groups.someLanes(line, tail, line.count, lanes)};
  std::array atEnds = {groups.evaluate(ends[0]), groups.evaluate(ends[1])};

  // The state ends with the vector that waits to be stored.
  auto blend = [&](Windows &windows, Index position, ValueRange state) {
    IRMapping inputs;
    Group group = {line, position, lanes, nullptr, nullptr, &inputs};
    SmallVector<Value> next = windows.slide(group, state, inputs);
    auto [values, mask] = groups.evaluate(group);
    next.push_back(arith::SelectOp::create(
        emitter, mask, values[0],
        groups.load(output, op.getValue().getType(), group)));
    return next;
  };
  auto storeBefore = [&](Index position, ValueRange state) {
    groups.store(state.back(), nullptr, {line, position - lanes, lanes},
                 /*bypassesCache=*/false);
  };
  withWindows(line, {head, tail}, [&](Windows &windows) {
    SmallVector<Value> last =
        carry({head + lanes, tail}, lanes,
              blend(windows, head, windows.open({line, head, lanes})),
              [&](Index position, ValueRange state) {
                SmallVector<Value> next =
                    blend(windows, position, state.drop_back());
                storeBefore(position, state);
                return next;
              });
    storeBefore(tail, last);
  });
  for (auto [end, result] : llvm::zip_equal(ends, atEnds))
    groups.store(result.first[0], result.second, end, /*bypassesCache=*/false);
}

/// Runs `body` unless `range` is empty: with the windows of the inputs where
/// they fit, and otherwise with none.
void KernelBuilder::withWindows(const Line &line, IndexRange range,
                                function_ref<void(Windows &)> body) {
  Windows none(emitter, groups, lanes);
  Windows windows = none;
  // Only AVX-512 shuffles across two whole vectors in one instruction.
  if (!combiner && hasCheapMasks)
    windows.find(op);
  emitter.ifThen(range.begin < range.end, [&] {
    if (windows.empty())
      return body(none);
    emitter.ifThen(
        windows.fit(line), [&] { body(windows); }, [&] { body(none); });
  });
}

/// Updates whole vectors, and leaves them in the cache.
void KernelBuilder::updateCached(const Line &line, IndexRange range) {
  withWindows(line, range, [&](Windows &windows) {
    auto slide = [&](Index position, ValueRange state) {
      IRMapping inputs;
      Group group = {line, position, lanes, nullptr, nullptr, &inputs};
      SmallVector<Value> next = windows.slide(group, state, inputs);
      update(group);
      return next;
    };
    SmallVector<Value> state = windows.open({line, range.begin, lanes});
    if (!windows.empty()) {
      // With so few loads left, the loop's own instructions count.
      constexpr int64_t kCopies = 4;
      Index end = range.end - (range.end - range.begin) % (kCopies * lanes);
      state = carry({range.begin, end}, kCopies * lanes, state,
                    [&](Index position, ValueRange before) {
                      SmallVector<Value> after(before);
                      for (int64_t copy = 0; copy < kCopies; ++copy)
                        after = slide(position + copy * lanes, after);
                      return after;
                    });
      carry({end, range.end}, lanes, state, slide);
      return;
    }
    carry(range, lanes, state, slide);
  });
}

/// Updates from `width` to twice as many iterations by two vectors. These may
/// overlap, so both are computed before either is stored.
void KernelBuilder::updatePair(const Line &line, IndexRange range,
                               int64_t width) {
  std::array<Group, 2> pair = {
      {{line, range.begin, width}, {line, range.end - width, width}}};
  std::array values = {compute(pair[0]), compute(pair[1])};
  for (auto [group, result] : llvm::zip_equal(pair, values))
    groups.store(result.first, result.second, group, /*bypassesCache=*/false);
}

/// The line has fewer than twice `width` iterations.
void KernelBuilder::updateShort(const Line &line, int64_t width) {
  constexpr int64_t kFewestLanes = 8;
  if (width < kFewestLanes)
    return repeat({emitter.constant(0), line.count}, 1,
                  [&](Index position) { update({line, position}); });
  emitter.ifThen(
      line.count < width, [&] { updateShort(line, width / 2); },
      [&] { updatePair(line, {emitter.constant(0), line.count}, width); });
}

void KernelBuilder::updateMiddle(const Line &line, IndexRange range,
                                 Value isLong) {
  if (combiner || op.getMask())
    return updateCached(line, range);
  Index bypassesCache = box.record.field(offsetof(Box, bypassesCache));
  emitter.ifThen(
      groups.both(isLong, isUnequal(bypassesCache, 0)),
      [&] {
        repeat(range, lanes, [&](Index position) {
          update({line, position, lanes}, /*bypassesCache=*/true);
        });
      },
      [&] { updateCached(line, range); });
}

void KernelBuilder::updateByVectors(const Line &line) {
  // A long line gets a head, after which no store spans two cache lines.
  constexpr int64_t kLongVectors = 4;
  Index zero = emitter.constant(0);
  Value isLong = line.count > kLongVectors * lanes;
  Index head = emitter.select(
      isLong, -line.starts[output] % (lanes * outputBytes) / outputBytes, 0);
  Index tail = line.count - (line.count - head) % lanes;
  if (relaxesInPlace())
    return relax(line, head, tail);

  if (hasCheapMasks) {
    auto updateSome = [&](Index begin, Index end) {
      emitter.ifThen(begin < end, [&] {
        update(groups.someLanes(line, begin, end, lanes));
      });
    };
    updateSome(zero, head);
    updateMiddle(line, {head, tail}, isLong);
    return updateSome(tail, line.count);
  }

  // Otherwise the head and the tail each take a whole vector with them.
  auto updateWithPairs = [&] {
    Value hasHead = head > 0;
    IndexRange middle = {emitter.select(hasHead, head + lanes, 0),
                         tail - lanes};
    updateMiddle(line, middle, isLong);
    repeat({zero, emitter.select(hasHead, 2, 1)}, 1, [&](Index end) {
      Value isTail = isEqual(end, 0);
      updatePair(line,
                 {emitter.select(isTail, middle.end, 0),
                  emitter.select(isTail, line.count, middle.begin)},
                 lanes);
    });
  };
  emitter.ifThen(
      line.count < lanes, [&] { updateShort(line, lanes / 2); },
      updateWithPairs);
}

void KernelBuilder::updateAll() {
  if (auto reduce = dyn_cast<ReduceOp>(*op); reduce && reduce.getLocation())
    return updateByElements();
  runEither(
      isEqual(box.steps[output], outputBytes),
      [&] { forEachLine([&](const Line &line) { updateByVectors(line); }); },
      [&] { updateByElements(); });
}

//===----------------------------------------------------------------------===//
// Lines that are reduced to one value
//===----------------------------------------------------------------------===//

Partial KernelBuilder::accumulate(const Partial &known, const Group &group) {
  auto [values, mask] = groups.evaluate(group);
  return combiner->combine(known, combiner->applyMask(values, mask));
}

/// The processor's own prefetching keeps up with two inputs, but leaves a
/// quarter of the bandwidth unused on one.
void KernelBuilder::prefetch(const Line &line, Index position, int64_t count) {
  constexpr int64_t kAheadBytes = 4096;
  constexpr int64_t kCacheLineBytes = 64;
  auto inputs = llvm::filter_to_vector(groups.sources, [](const Source &each) {
    return each.varies && !each.isIteration;
  });
  if (inputs.size() != 1)
    return;
  int64_t bytes = getElementBytes(inputs[0].argument.getType());
  Value memory =
      emitter.memory(line.starts[inputs[0].stream], emitter.getI8Type());
  for (int64_t offset = 0; offset < count * bytes; offset += kCacheLineBytes)
    memref::PrefetchOp::create(
        emitter, memory,
        ValueRange(Value(position * bytes + (kAheadBytes + offset))),
        /*isWrite=*/false, /*localityHint=*/3, /*isDataCache=*/true);
}

void KernelBuilder::foldByElements(const Line &line) {
  Index address = line.starts[output];
  Partial result =
      carry({emitter.constant(0), line.count}, 1, combiner->load(address),
            [&](Index position, ValueRange known) {
              return accumulate(known, {line, position});
            });
  combiner->store(result, address);
}

/// Enough independent partial results to hide the latency of an addition.
constexpr int64_t kChains = 4;

static Partial chainOf(ValueRange chains, int64_t chain) {
  size_t size = chains.size() / kChains;
  return Partial(chains.slice(chain * size, size));
}

/// There is no head, as the order of the values must not depend on addresses.
SmallVector<Value> KernelBuilder::foldLine(const Line &line,
                                           ValueRange chains) {
  Index tail = line.count - line.count % (kChains * lanes);
  SmallVector<Value> folded = carry(
      {emitter.constant(0), tail}, kChains * lanes, chains,
      [&](Index position, ValueRange known) {
        prefetch(line, position, kChains * lanes);
        SmallVector<Value> next;
        for (int64_t chain = 0; chain < kChains; ++chain)
          next.append(accumulate(chainOf(known, chain),
                                 {line, position + chain * lanes, lanes}));
        return next;
      });
  llvm::copy(carry({tail, line.count}, lanes, chainOf(folded, 0),
                   [&](Index position, ValueRange known) {
                     return accumulate(
                         known,
                         groups.someLanes(line, position, line.count, lanes));
                   }),
             folded.begin());
  return folded;
}

/// Lines with one result share their chains, which matters if they are short.
void KernelBuilder::foldByVectors() {
  Index batch = emitter.select(isEqual(box.lineSteps[output], 0), box.lines, 1);
  repeat({emitter.constant(0), box.lines}, batch, [&](Index first) {
    SmallVector<Value> chains;
    for (int64_t chain = 0; chain < kChains; ++chain)
      chains.append(combiner->getIdentity(lanes));
    chains = carry({first, first + batch}, 1, chains,
                   [&](Index number, ValueRange known) {
                     return foldLine(getLine(number), known);
                   });
    Partial total = chainOf(chains, 0);
    for (int64_t chain = 1; chain < kChains; ++chain)
      total = combiner->combine(total, chainOf(chains, chain));

    Index address = box.startsOf(first)[output];
    Partial known = combiner->load(address);
    combiner->store(combiner->combine(known, combiner->combineLanes(total)),
                    address);
  });
}

void KernelBuilder::foldAll() {
  runEither(
      nullptr, [&] { foldByVectors(); },
      [&] { forEachLine([&](const Line &line) { foldByElements(line); }); });
}

//===----------------------------------------------------------------------===//
// The function
//===----------------------------------------------------------------------===//

void KernelBuilder::emit() {
  if (!combiner)
    updateAll();
  else if (!op.getTarget())
    foldAll();
  else
    emitter.ifThen(
        isEqual(box.steps[output], 0), [&] { foldAll(); },
        [&] { updateAll(); });
}

/// Left in a loop, they would grow the stack with each iteration.
static void hoistAllocations(func::FuncOp kernel) {
  kernel.walk([&](memref::AllocaOp allocation) {
    if (allocation->getNumOperands() == 0)
      allocation->moveBefore(&kernel.front().front());
  });
}

/// A name that only an equal function from the same place has.
static std::string nameByContents(func::FuncOp kernel) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  kernel->print(stream, OpPrintingFlags().printGenericOpForm().useLocalScope());
  stream << kernel.getLoc();
  return "hpf.kernel." + llvm::utohexstr(llvm::xxh3_64bits(text));
}

void blockcyclic::emitKernelCall(Emitter &emitter, ElementwiseOpInterface op,
                                 int64_t vectorBytes, Index box) {
  // FMA came with AVX2.
  fixRounding(op, /*hasFMA=*/vectorBytes >= 32);
  flattenConditionals(op);
  SetVector<Value> used;
  getUsedValuesDefinedAbove(op->getRegions(), used);
  SmallVector<Value> arguments = {box};
  llvm::copy_if(used, std::back_inserter(arguments),
                [](Value value) { return !matchPattern(value, m_Constant()); });

  auto kernel = func::FuncOp::create(
      op.getLoc(), "kernel",
      emitter.getFunctionType(ValueRange(arguments).getTypes(), {}));
  kernel.setPrivate();
  kernel.setNoInline(true);
  {
    OpBuilder::InsertionGuard guard(emitter);
    emitter.setInsertionPointToStart(kernel.addEntryBlock());
    IRMapping captures;
    captures.map(arguments, kernel.getArguments());
    for (Value value : used)
      if (matchPattern(value, m_Constant()))
        emitter.clone(*value.getDefiningOp(), captures);
    KernelBuilder(emitter, op, captures, {emitter, kernel.getArgument(0)},
                  vectorBytes)
        .emit();
    func::ReturnOp::create(emitter);
  }

  hoistAllocations(kernel);
  kernel.setName(nameByContents(kernel));
  if (auto twin = emitter.getSymbols().lookup<func::FuncOp>(kernel.getName()))
    std::exchange(kernel, twin).erase();
  else
    emitter.getSymbols().insert(kernel);
  func::CallOp::create(emitter, kernel, arguments);
}
