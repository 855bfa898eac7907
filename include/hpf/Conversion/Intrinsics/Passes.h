//===- Passes.h - Lowering of the intrinsics --------------------*- C++ -*-===//

#ifndef HPF_CONVERSION_INTRINSICS_PASSES_H
#define HPF_CONVERSION_INTRINSICS_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace hpf {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "hpf/Conversion/Intrinsics/Passes.h.inc"

} // namespace hpf

#endif // HPF_CONVERSION_INTRINSICS_PASSES_H
