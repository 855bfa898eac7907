//===- Folds.cpp - Lines that are reduced to one value --------------------===//

#include "BoxKernel.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::blockcyclic;

Partial BoxKernel::accumulate(const Partial &known, const Group &group) {
  auto [values, mask] = groups.evaluate(group);
  return combiner->combine(known, combiner->applyMask(values, mask));
}

/// The processor's own prefetching keeps up with two inputs, but leaves a
/// quarter of the bandwidth unused on one.
void BoxKernel::prefetch(const Line &line, Index position, int64_t count) {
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

void BoxKernel::foldByElements(const Line &line) {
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
SmallVector<Value> BoxKernel::foldLine(const Line &line, ValueRange chains) {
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
void BoxKernel::foldByVectors() {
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

void BoxKernel::foldAll() {
  runEither(
      nullptr, [&] { foldByVectors(); },
      [&] { forEachLine([&](const Line &line) { foldByElements(line); }); });
}
