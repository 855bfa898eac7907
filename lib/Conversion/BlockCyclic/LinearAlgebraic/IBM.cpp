//===- IBM.cpp - A loop over courses around a loop of constant stride -----===//
//
// Midkiff's method. Eliminating the offset from the layout's equation leaves
// bounds on the iteration for each course. To communicate, the iterations of a
// course are split in the same way among the partners' blocks.
//
//===----------------------------------------------------------------------===//

#include "Frame.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::blockcyclic;

/// Emits an `affine.for` over `range`; `body` returns the next state.
static void
affineLoop(IndexRange range, Emitter::State initial,
           function_ref<Emitter::Indices(Index, Emitter::State)> body) {
  Emitter &emitter = range.begin.getEmitter();
  inAffineScope(emitter, [&] {
    AffineMap bound = emitter.getSymbolIdentityMap();
    affine::AffineForOp::create(
        emitter, Value(range.begin), bound, Value(range.end), bound, 1,
        llvm::to_vector_of<Value>(initial),
        [&](OpBuilder &, Location, Value counter, ValueRange carried) {
          Emitter::Indices state = llvm::map_to_vector(
              carried, [&](Value value) { return emitter.index(value); });
          affine::AffineYieldOp::create(
              emitter,
              llvm::to_vector_of<Value>(body(emitter.index(counter), state)));
        });
  });
}

namespace {

/// Blocks of `size` cells that start every `distance` cells, and the iterations
/// that fall in them. The bounds are strength-reduced: a loop over the blocks
/// holds no division.
class Blocks {
public:
  using Body = function_ref<void(Index block, IndexRange iterations)>;

  Blocks(Index origin, Index step, Index size, Index distance)
      : origin(origin), step(step), size(size), distance(distance),
        leastPerBlock(size / step), blockRest(size % step),
        leastBetweenBlocks(distance / step), distanceRest(distance % step) {}

  /// Skips the blocks that hold no iteration of the range.
  void forEach(IndexRange range, Body body) const {
    walkWithin(blocksOf(range), range, body);
  }

  /// Emits `body` several times, so that only the first and the last block are
  /// cut to the range. Those between may be empty.
  void forEachPeeled(IndexRange range, Body body) const;

private:
  IndexRange blocksOf(IndexRange range) const;
  void walk(IndexRange blocks, Body body) const;
  void walkWithin(IndexRange blocks, IndexRange range, Body body) const;

  Index origin;
  Index step;
  Index size;
  Index distance;
  Index leastPerBlock;
  Index blockRest;
  Index leastBetweenBlocks;
  Index distanceRest;
};

class CourseLoop : public Enumerator {
public:
  explicit CourseLoop(const Ownership &ownership);

  void loop(IndexRange range, Body body) override;

private:
  Run makeRun(Index course, IndexRange iterations) const;
  void splitAmongPartners(Index course, IndexRange iterations, Body body) const;

  Frame own;
  Index processor;
  Blocks courses;
  std::optional<Frame> other;
  std::optional<Blocks> partnerBlocks;
};

} // namespace

IndexRange Blocks::blocksOf(IndexRange range) const {
  return {floorDiv(origin + step * range.begin - size, distance) + 1,
          floorDiv(origin + step * (range.end - 1), distance) + 1};
}

void Blocks::walk(IndexRange blocks, Body body) const {
  Emitter &emitter = origin.getEmitter();
  // The state is the first iteration at or past the block's start, and its
  // offset from there.
  Index lead = origin - blocks.begin * distance;
  Index behind = floorDiv(lead, step);
  affineLoop(
      blocks, {-behind, lead - behind * step},
      [&](Index block, Emitter::State state) -> Emitter::Indices {
        Index iteration = state[0];
        Index offset = step.is(1) ? emitter.constant(0) : state[1];
        Index length = leastPerBlock + emitter.select(offset < blockRest, 1, 0);
        body(block, {iteration, iteration + length});

        Value wraps = offset < distanceRest;
        return {iteration + leastBetweenBlocks + emitter.select(wraps, 1, 0),
                offset +
                    emitter.select(wraps, step - distanceRest, -distanceRest)};
      });
}

void Blocks::walkWithin(IndexRange blocks, IndexRange range, Body body) const {
  walk(blocks, [&](Index block, IndexRange iterations) {
    Index begin = max(iterations.begin, range.begin);
    Index end = min(iterations.end, range.end);
    origin.getEmitter().ifThen(begin < end, [&] { body(block, {begin, end}); });
  });
}

void Blocks::forEachPeeled(IndexRange range, Body body) const {
  auto [first, end] = blocksOf(range);
  Index second = min(first + 1, end);
  Index last = max(second, end - 1);
  walkWithin({first, second}, range, body);
  // In the first of two equal copies, LLVM knows that the inner loop is too
  // short for the unrolled form and its set-up.
  constexpr int64_t kShortRun = 8;
  auto walkBetween = [&] { walk({second, last}, body); };
  origin.getEmitter().ifThen(isWithin(leastPerBlock, kShortRun - 1),
                             walkBetween, walkBetween);
  walkWithin({last, end}, range, body);
}

CourseLoop::CourseLoop(const Ownership &ownership)
    : Enumerator(ownership), own(ownership.own),
      processor(own.mirror(ownership.processor)),
      courses(own.origin - processor * own.section.blockSize, own.step,
              own.section.blockSize, own.section.courseSize) {
  if (!ownership.other)
    return;
  other.emplace(*ownership.other);
  Index blockSize = other->section.blockSize;
  partnerBlocks.emplace(other->origin, other->step, blockSize, blockSize);
}

Run CourseLoop::makeRun(Index course, IndexRange iterations) const {
  Index length = iterations.end - iterations.begin;
  Index zero = emitter.constant(0);
  return {length,
          {iterations.begin, emitter.constant(1)},
          own.addresses(course, processor, iterations.begin),
          zero,
          nullptr,
          [zero, length](Run::PositionBody visit) {
            affineLoop({zero, length}, {}, [&](Index position, Emitter::State) {
              visit(position);
              return Emitter::Indices();
            });
          }};
}

void CourseLoop::splitAmongPartners(Index course, IndexRange iterations,
                                    Body body) const {
  Index partners = other->section.processors;
  partnerBlocks->forEach(iterations, [&](Index block, IndexRange shared) {
    Index partnerCourse = floorDiv(block, partners);
    Index partner = block - partnerCourse * partners;
    Run run = makeRun(course, shared);
    run.partner = other->mirror(partner);
    run.partnerAddresses = [&] {
      return other->addresses(partnerCourse, partner, shared.begin);
    };
    body(run);
  });
}

void CourseLoop::loop(IndexRange range, Body body) {
  auto visit = [&](Index course, IndexRange iterations) {
    if (other)
      splitAmongPartners(course, iterations, body);
    else
      body(makeRun(course, iterations));
  };
  // Only here is a course so little work that cutting it to the range shows.
  if (!other && ownership.dimension == 0 && own.section.alignStride.is(1))
    courses.forEachPeeled(range, visit);
  else
    courses.forEach(range, visit);
}

const Strategy blockcyclic::ibmStrategy{"ibm", runtime::Order::Ascending,
                                        prepare<CourseLoop>};
