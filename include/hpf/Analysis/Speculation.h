//===- Speculation.h - Ops that may run unasked -----------------*- C++ -*-===//

#ifndef HPF_ANALYSIS_SPECULATION_H
#define HPF_ANALYSIS_SPECULATION_H

#include "mlir/IR/Operation.h"

namespace hpf {

/// Whether `op` has no regions, and may run on any operands where the program
/// would not have run it. `mlir::isPure` also admits some ops that trap.
bool canSpeculate(mlir::Operation *op);

} // namespace hpf

#endif // HPF_ANALYSIS_SPECULATION_H
