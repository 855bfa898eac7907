//===- Kernel.h - The loops over a box of iterations ------------*- C++ -*-===//

#ifndef HPF_CONVERSION_BLOCKCYCLIC_COMPUTE_KERNEL_H
#define HPF_CONVERSION_BLOCKCYCLIC_COMPUTE_KERNEL_H

#include "../Emitter.h"
#include "hpf/Dialect/HPF/IR/ComputeOps.h"

namespace hpf::blockcyclic {

/// The fields of a `runtime::Box`, and of its streams, in generated code.
struct BoxValues {
  BoxValues(Index address, size_t streamCount);

  /// The start of each stream in a line.
  Emitter::Indices startsOf(Index line) const;

  Words record;
  Index count;
  Index lines;
  Emitter::Indices starts;
  Emitter::Indices steps;
  Emitter::Indices lineSteps;
};

/// Calls a function that evaluates the region of `op` in the `runtime::Box` at
/// the address `box`. Equal statements from one place share the function.
void emitKernelCall(Emitter &emitter, ElementwiseOpInterface op,
                    int64_t vectorBytes, Index box);

} // namespace hpf::blockcyclic

#endif // HPF_CONVERSION_BLOCKCYCLIC_COMPUTE_KERNEL_H
