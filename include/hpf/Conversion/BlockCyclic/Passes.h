//===- Passes.h - Lowering statements by a strategy -------------*- C++ -*-===//

#ifndef HPF_CONVERSION_BLOCKCYCLIC_PASSES_H
#define HPF_CONVERSION_BLOCKCYCLIC_PASSES_H

#include "hpf/Layout/Mapping.h"
#include "mlir/Pass/Pass.h"

namespace hpf {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "hpf/Conversion/BlockCyclic/Passes.h.inc"

/// If `name` is no strategy, the problem lists those that are.
layout::Problem checkStrategy(llvm::StringRef name);

/// Spells out a strategy that stands alone at the start of a pass's options, so
/// that `lsu` becomes `strategy=lsu`.
std::string expandBareStrategy(llvm::StringRef options);

} // namespace hpf

#endif // HPF_CONVERSION_BLOCKCYCLIC_PASSES_H
