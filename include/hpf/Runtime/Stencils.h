//===- Stencils.h - What generated code sees of stencils --------*- C++ -*-===//
//
// The conventions are those of ABI.h.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_RUNTIME_STENCILS_H
#define HPF_RUNTIME_STENCILS_H

#include "hpf/Runtime/ABI.h"

namespace hpf::runtime {

struct Box;
class Stencil;

struct StencilOperand {
  Descriptor *array;
  const layout::Subscript *subscripts;
  /// For each dimension of the array, by how much the section is shifted
  /// circularly.
  const int64_t *shifts;
};

struct StencilStatement {
  int64_t operandCount;
  /// The target comes first.
  const StencilOperand *const *operands;
  /// A bit for some dimensions of the arrays: the sum of the iterations in them
  /// is odd for all elements that are stored, or even for all.
  int64_t colouring;
};

struct StencilWork {
  int64_t statement;
  int64_t step;
  const Box *box;
};

} // namespace hpf::runtime

extern "C" {

/// Starts `steps` steps, each of which runs the next `statementsPerStep` of a
/// cycle of statements; collective. All arrays have one rank, and all operands
/// of a statement have their scalar subscripts in the same places.
///
/// Returns null on every rank, and does nothing, unless the statements are
/// valid and each input lies at a short, constant distance from its target.
hpf::runtime::Stencil *
hpfStencilBegin(const char *site, int64_t statementCount,
                const hpf::runtime::StencilStatement *statements,
                int64_t statementsPerStep, int64_t steps);

/// Null ends the steps.
const hpf::runtime::StencilWork *
hpfNextStencilWork(hpf::runtime::Stencil *stencil);

/// `below` and `above` have a width for each dimension, and `periodic` a bit.
void hpfHaloDeclare(const char *site, hpf::runtime::Descriptor *descriptor,
                    const int64_t *below, const int64_t *above,
                    int64_t periodic, int64_t hasCorners);

/// Notes that the array may have changed since its halo was last exchanged.
void hpfHaloExpire(hpf::runtime::Descriptor *descriptor);
}

#endif // HPF_RUNTIME_STENCILS_H
