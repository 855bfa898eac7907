//===- Frame.cpp - A section whose cells ascend ---------------------------===//

#include "Frame.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::blockcyclic;

/// Whole courses between two neighbours change no owner and no address, but a
/// loop over courses would visit them all. Drops them.
static Index reduceAlignStride(const SectionValues &section) {
  Index stride = section.alignStride;
  if (stride.is(1) || stride.is(-1))
    return stride;
  Index reduced = (max(stride, -stride) - 1) % section.courseSize + 1;
  return stride.getEmitter().select(stride < 0, -reduced, reduced);
}

Frame::Frame(const SectionValues &section)
    : section(section), origin(section.baseCell), step(section.stride) {
  Index alignStride = reduceAlignStride(section);
  origin = origin + alignStride * section.first;
  step = step * alignStride;

  Emitter &emitter = step.getEmitter();
  isMirrored = step < 0;
  origin = emitter.select(isMirrored, -origin - 1, origin);
  step = emitter.select(isMirrored, -step, step);
}

Index Frame::mirror(Index processor) const {
  return processor.getEmitter().select(
      isMirrored, section.processors - 1 - processor, processor);
}

Progression Frame::addresses(Index course, Index processor,
                             Index iteration) const {
  Index trueCourse =
      course.getEmitter().select(isMirrored, -course - 1, course);
  return {section.addressIn(trueCourse, mirror(processor), iteration),
          section.stride};
}

void blockcyclic::inAffineScope(Emitter &emitter, function_ref<void()> body) {
  // The body of a loop that is still being built has no parent.
  Operation *parent = emitter.getBlock()->getParentOp();
  if (parent && parent->hasTrait<OpTrait::AffineScope>()) {
    body();
    return;
  }
  auto scope = AffineScopeOp::create(emitter);
  OpBuilder::InsertionGuard guard(emitter);
  emitter.createBlock(&scope.getRegion());
  emitter.setInsertionPoint(YieldOp::create(emitter));
  body();
}
