//===- Sets.cpp - CMU and OSU ---------------------------------------------===//
//
// What a processor owns is a union of regular sections, and what it shares with
// a partner is the union of their intersections. Each intersection, a segment,
// becomes a loop of constant stride. CMU intersects as it goes. OSU picks the
// views by a cost model and keeps the segments.
//
//===----------------------------------------------------------------------===//

#include "../Strategy.h"

#include "hpf/Runtime/Tables.h"

using namespace hpf;
using namespace hpf::blockcyclic;
using layout::Segment;
using runtime::SegmentStream;

static constexpr int64_t kSegmentWords = sizeof(Segment) / kWordBytes;

/// Returns the address of a `layout::SetQuery`.
static Index emitQuery(const Ownership &ownership) {
  Emitter &emitter = ownership.emitter;
  Emitter::Indices words = ownership.own.getWords();
  words.push_back(ownership.processor);
  words.push_back(emitter.constant(static_cast<int64_t>(ownership.duty)));
  words.append(ownership.other.value_or(ownership.own).getWords());
  return emitter.stackWords(sizeof(layout::SetQuery) / kWordBytes, words);
}

/// Emits a loop over `count` segments.
static void forEachSegment(const Words &segments, Index count,
                           Enumerator::Body body) {
  Emitter &emitter = count.getEmitter();
  emitter.forLoop({emitter.constant(0), count}, [&](Index number) {
    Words segment = segments.from(number * kSegmentWords);
    auto load = [&](size_t first, size_t step) {
      return Progression{segment.field(first), segment.field(step)};
    };
    body({segment.field(offsetof(Segment, length)),
          load(offsetof(Segment, iteration), offsetof(Segment, iterationStep)),
          load(offsetof(Segment, address), offsetof(Segment, addressStep)),
          segment.field(offsetof(Segment, partner)), [&] {
            return load(offsetof(Segment, partnerAddress),
                        offsetof(Segment, partnerAddressStep));
          }});
  });
}

//===----------------------------------------------------------------------===//
// CMU
//===----------------------------------------------------------------------===//

namespace {

class FreshSets : public Enumerator {
public:
  explicit FreshSets(const Ownership &ownership)
      : Enumerator(ownership), query(emitQuery(ownership)),
        stream(emitter.stackWords(sizeof(SegmentStream) / kWordBytes)),
        batch(stream + int64_t{offsetof(SegmentStream, batch)}) {}

  void loop(IndexRange range, Body body) override {
    emitter.callProcedure("hpfIntersectBegin",
                          {stream, query, range.begin, range.end});
    emitter.whileNonZero(
        [&] { return emitter.call("hpfIntersectNext", {stream}); },
        [&](Index count) { forEachSegment(batch, count, body); });
  }

private:
  Index query;
  Index stream;
  Words batch;
};

/// Local work needs no intersections: one loop over the offsets of a block,
/// around one over the courses.
class OffsetLoop : public Enumerator {
public:
  explicit OffsetLoop(const Ownership &ownership)
      : Enumerator(ownership),
        walk(emitter.call("hpfOffsetWalk",
                          {ownership.statement, emitQuery(ownership)})) {}

  void loop(IndexRange, Body body) override {
    using layout::OffsetWalk;
    Index period = walk.field(offsetof(OffsetWalk, iterationPeriod));
    Index addressPeriod = walk.field(offsetof(OffsetWalk, addressPeriod));
    Index iterationGap = walk.field(offsetof(OffsetWalk, iterationGap));
    Index addressGap = walk.field(offsetof(OffsetWalk, addressGap));
    Index leastLength = walk.field(offsetof(OffsetWalk, leastLength));
    Index longerBelow = walk.field(offsetof(OffsetWalk, longerBelow));
    Index zero = emitter.constant(0);

    emitter.forLoop(
        {zero, walk.field(offsetof(OffsetWalk, pieces))},
        {walk.field(offsetof(OffsetWalk, firstIteration)),
         walk.field(offsetof(OffsetWalk, firstAddress))},
        [&](Index, Emitter::State state) -> Emitter::Indices {
          Index iteration = state[0];
          Index address = state[1];
          body({leastLength + emitter.select(iteration < longerBelow, 1, 0),
                {iteration, period},
                {address, addressPeriod},
                zero,
                nullptr});

          mlir::Value stays = iteration < period - iterationGap;
          return {iteration + emitter.select(stays, iterationGap,
                                             iterationGap - period),
                  address + emitter.select(stays, addressGap,
                                           addressGap - addressPeriod)};
        });
  }

private:
  Words walk;
};

} // namespace

static std::unique_ptr<Enumerator>
prepareFreshSets(const Ownership &ownership) {
  if (!ownership.other && ownership.spansSection &&
      ownership.own.alignStride.is(1))
    return prepare<OffsetLoop>(ownership);
  return prepare<FreshSets>(ownership);
}

const Strategy blockcyclic::cmuStrategy{"cmu", runtime::Order::Private,
                                        prepareFreshSets};

//===----------------------------------------------------------------------===//
// OSU
//===----------------------------------------------------------------------===//

static std::optional<layout::SetQuery> foldQuery(const Ownership &ownership) {
  std::optional<layout::Section> own = ownership.own.getConstant();
  std::optional<layout::Section> other =
      ownership.other ? ownership.other->getConstant() : own;
  if (!own || !other || own->count != other->count)
    return std::nullopt;
  return layout::SetQuery{*own, 0, ownership.duty, *other};
}

/// Returns the calling processor's row of a constant table, in the form that
/// `hpfKeptSets` returns.
static std::optional<Words> foldSets(const Ownership &ownership) {
  // The size of the sets shows only once they are built, so bound that work.
  constexpr int64_t kMaxSteps = 1 << 20;
  std::optional<layout::SetQuery> query = foldQuery(ownership);
  if (!query)
    return std::nullopt;
  int64_t processors = query->own.dimension.processors;
  int64_t partners = ownership.other ? query->other.dimension.processors : 1;
  if (layout::SetMethod::cheapest(*query).cost(*query) >
      kMaxSteps / processors / partners)
    return std::nullopt;

  std::vector<std::vector<int64_t>> rows;
  for (; query->processor < processors; ++query->processor) {
    rows.push_back(runtime::toWords(buildSets(*query)));
    if (std::ssize(rows.back()) * kWordBytes >
        kMaxConstantTableBytes / processors)
      return std::nullopt;
  }
  return Words(ownership.emitter.constantTable("hpf_sets", rows),
               ownership.processor);
}

static Words obtainSets(const Ownership &ownership) {
  if (std::optional<Words> folded = foldSets(ownership))
    return *folded;
  return Words(ownership.emitter.call(
      "hpfKeptSets", {ownership.statement, emitQuery(ownership)}));
}

namespace {

/// The sets are those of the whole section, and are cut to each range.
class KeptSets : public Enumerator {
public:
  explicit KeptSets(const Ownership &ownership)
      : Enumerator(ownership), sets(obtainSets(ownership)), count(sets[0]) {}

  void loop(IndexRange range, Body body) override {
    if (ownership.spansSection) {
      forEachSegment(sets.from(1), count, body);
      return;
    }
    forEachSegment(sets.from(1), count, [&](const Run &run) {
      Index skipped = countBefore(run, range.begin);
      Index length = countBefore(run, range.end) - skipped;
      auto skip = [&](const Progression &values) {
        return Progression{values.at(skipped), values.step};
      };
      emitter.ifThen(length > 0, [&] {
        body({length, skip(run.iterations), skip(run.addresses), run.partner,
              [&] { return skip(run.partnerAddresses()); }});
      });
    });
  }

private:
  /// How many iterations of `run` are below `bound`. Only a run that straddles
  /// the bound costs a division.
  Index countBefore(const Run &run, Index bound) {
    const Progression &iterations = run.iterations;
    Index distance = bound - iterations.first - 1;
    Index span = iterations.step * (run.length - 1);
    auto straddling = [&]() -> Emitter::Indices {
      return {distance / iterations.step + 1};
    };
    auto apart = [&]() -> Emitter::Indices {
      return {emitter.select(distance < 0, 0, run.length)};
    };
    return emitter.choose(isWithin(distance, span), straddling, apart).front();
  }

  Words sets;
  Index count;
};

} // namespace

const Strategy blockcyclic::osuStrategy{"osu", runtime::Order::Private,
                                        prepare<KeptSets>};
