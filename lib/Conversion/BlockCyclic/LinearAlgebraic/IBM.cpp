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

  /// Some of the blocks may hold no iteration.
  void forEach(IndexRange range, Body body) const;

private:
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

void Blocks::forEach(IndexRange range, Body body) const {
  Emitter &emitter = origin.getEmitter();
  Index firstBlock = floorDiv(origin + step * range.begin - size, distance) + 1;
  Index endBlock = floorDiv(origin + step * (range.end - 1), distance) + 1;
  // The state is the first iteration at or past the block's start, whether or
  // not in the range, and its offset from there.
  Index lead = origin - firstBlock * distance;
  Index behind = floorDiv(lead, step);
  affineLoop(
      {firstBlock, endBlock}, {-behind, lead - behind * step},
      [&](Index block, Emitter::State state) -> Emitter::Indices {
        Index iteration = state[0];
        Index offset = step.is(1) ? emitter.constant(0) : state[1];
        Index end = iteration + leastPerBlock +
                    emitter.select(offset < blockRest, 1, 0);
        body(block, {max(iteration, range.begin), min(end, range.end)});

        Value wraps = offset < distanceRest;
        return {iteration + leastBetweenBlocks + emitter.select(wraps, 1, 0),
                offset +
                    emitter.select(wraps, step - distanceRest, -distanceRest)};
      });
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
    emitter.ifThen(shared.begin < shared.end, [&] {
      Index partnerCourse = floorDiv(block, partners);
      Index partner = block - partnerCourse * partners;
      Run run = makeRun(course, shared);
      run.partner = other->mirror(partner);
      run.partnerAddresses = [&] {
        return other->addresses(partnerCourse, partner, shared.begin);
      };
      body(run);
    });
  });
}

void CourseLoop::loop(IndexRange range, Body body) {
  courses.forEach(range, [&](Index course, IndexRange iterations) {
    emitter.ifThen(iterations.begin < iterations.end, [&] {
      if (other)
        splitAmongPartners(course, iterations, body);
      else
        body(makeRun(course, iterations));
    });
  });
}

const Strategy blockcyclic::ibmStrategy{"ibm", runtime::Order::Ascending,
                                        prepare<CourseLoop>};
