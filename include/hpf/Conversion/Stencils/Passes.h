//===- Passes.h - Fusion, halos and time tiling -----------------*- C++ -*-===//

#ifndef HPF_CONVERSION_STENCILS_PASSES_H
#define HPF_CONVERSION_STENCILS_PASSES_H

#include "mlir/Pass/Pass.h"

namespace hpf {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "hpf/Conversion/Stencils/Passes.h.inc"

} // namespace hpf

#endif // HPF_CONVERSION_STENCILS_PASSES_H
