//===- Updates.cpp - Lines with an element to write in each iteration -----===//

#include "BoxKernel.h"
#include "hpf/Runtime/Compute.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::blockcyclic;
using runtime::Box;

/// What to store, and the mask to store it under or null.
std::pair<Value, Value> BoxKernel::compute(const Group &group) {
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

void BoxKernel::update(const Group &group, bool bypassesCache) {
  if (combiner && group.lanes == 0) {
    Index address = groups.locate(output, group);
    combiner->store(accumulate(combiner->load(address), group), address);
    return;
  }
  auto [value, mask] = compute(group);
  groups.store(value, mask, group, bypassesCache);
}

/// Its count exceeds every line if the box has no short common stride.
std::optional<Spacing> BoxKernel::findSpacing() {
  if (lanes == 0 || combiner)
    return std::nullopt;
  Index distance = box.steps[output] / outputBytes;
  // Fewer than three iterations a vector gain nothing, and gaps need masks.
  int64_t distances = hasCheapMasks ? lanes / 2 - 1 : 1;
  Value fits = groups.both(isWithin(distance - 1, distances),
                           haveSteps([&](Index step, int64_t bytes) {
                             return isEqual(max(step, -step), distance * bytes);
                           }));
  Spacing spacing = groups.spaceLanes(emitter.select(fits, distance, 1), lanes);
  if (!hasCheapMasks)
    spacing.active = nullptr;
  spacing.count = emitter.select(fits, spacing.count, box.count + 1);
  return spacing;
}

void BoxKernel::updateByElements() {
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
bool BoxKernel::relaxesInPlace() {
  Access home = op.getAccesses().front();
  return !combiner && op.getMask() &&
         llvm::any_of(op.getInputAccesses(), [&](const Access &input) {
           return input.array == home.array && input.axes == home.axes &&
                  input != home;
         });
}

/// Stores each vector only after its neighbours have been loaded. A load that
/// overlaps part of a recent store would wait for it to reach the cache.
void BoxKernel::relax(const Line &line, Index head, Index tail) {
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
void BoxKernel::withWindows(const Line &line, IndexRange range,
                            function_ref<void(Windows &)> body) {
  Windows none(emitter, groups, lanes);
  Windows windows = none;
  // Only AVX-512 shuffles across two whole vectors in one instruction. Others
  // have no unit left for the blends of a mask.
  if (!combiner && (hasCheapMasks || !op.getMask()))
    windows.find(op);
  emitter.ifThen(range.begin < range.end, [&] {
    if (windows.empty())
      return body(none);
    emitter.ifThen(
        windows.fit(line), [&] { body(windows); }, [&] { body(none); });
  });
}

/// Updates whole vectors, and leaves them in the cache.
void BoxKernel::updateCached(const Line &line, IndexRange range) {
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
void BoxKernel::updatePair(const Line &line, IndexRange range, int64_t width) {
  std::array<Group, 2> pair = {
      {{line, range.begin, width}, {line, range.end - width, width}}};
  std::array values = {compute(pair[0]), compute(pair[1])};
  for (auto [group, result] : llvm::zip_equal(pair, values))
    groups.store(result.first, result.second, group, /*bypassesCache=*/false);
}

/// The line has fewer than twice `width` iterations.
void BoxKernel::updateShort(const Line &line, int64_t width) {
  // Element by element, a mask is a branch that is hard to predict.
  if (width < (op.getMask() ? 4 : 8))
    return repeat({emitter.constant(0), line.count}, 1,
                  [&](Index position) { update({line, position}); });
  emitter.ifThen(
      line.count < width, [&] { updateShort(line, width / 2); },
      [&] { updatePair(line, {emitter.constant(0), line.count}, width); });
}

void BoxKernel::updateMiddle(const Line &line, IndexRange range, Value isLong) {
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

void BoxKernel::updateByVectors(const Line &line) {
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

void BoxKernel::updateAll() {
  if (auto reduce = dyn_cast<ReduceOp>(*op); reduce && reduce.getLocation())
    return updateByElements();
  runEither(
      isEqual(box.steps[output], outputBytes),
      [&] { forEachLine([&](const Line &line) { updateByVectors(line); }); },
      [&] { updateByElements(); });
}
