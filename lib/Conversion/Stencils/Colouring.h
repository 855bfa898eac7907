//===- Colouring.h - Masks that select every other element ------*- C++ -*-===//

#ifndef HPF_LIB_CONVERSION_STENCILS_COLOURING_H
#define HPF_LIB_CONVERSION_STENCILS_COLOURING_H

#include "hpf/Dialect/HPF/IR/ComputeOps.h"

namespace hpf::stencils {

/// Returns a bit for each of some iterations whose sum has the same parity
/// wherever the mask is true, as in red-black relaxation, or 0.
unsigned findColouring(ForallOp statement);

} // namespace hpf::stencils

#endif // HPF_LIB_CONVERSION_STENCILS_COLOURING_H
