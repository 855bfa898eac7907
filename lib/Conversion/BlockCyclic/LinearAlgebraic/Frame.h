//===- Frame.h - A section whose cells ascend -------------------*- C++ -*-===//

#ifndef HPF_CONVERSION_BLOCKCYCLIC_LINEARALGEBRAIC_FRAME_H
#define HPF_CONVERSION_BLOCKCYCLIC_LINEARALGEBRAIC_FRAME_H

#include "../Strategy.h"

namespace hpf::blockcyclic {

/// Puts iteration j in the cell `origin + step * j`, with a positive step. For
/// a section that runs backwards, cells, courses and processors are mirrored.
class Frame {
public:
  explicit Frame(const SectionValues &section);

  /// Converts a processor's number to the frame, or back.
  Index mirror(Index processor) const;

  /// The addresses of a run that starts at `iteration`. The course and the
  /// processor are the frame's.
  Progression addresses(Index course, Index processor, Index iteration) const;

  const SectionValues &section;
  Index origin;
  Index step;

private:
  mlir::Value isMirrored;
};

/// Emits `body` where every value at hand is a valid affine symbol.
void inAffineScope(Emitter &emitter, llvm::function_ref<void()> body);

} // namespace hpf::blockcyclic

#endif // HPF_CONVERSION_BLOCKCYCLIC_LINEARALGEBRAIC_FRAME_H
