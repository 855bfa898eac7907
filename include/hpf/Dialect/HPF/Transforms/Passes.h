//===- Passes.h - Passes within the hpf dialect -----------------*- C++ -*-===//

#ifndef HPF_DIALECT_HPF_TRANSFORMS_PASSES_H
#define HPF_DIALECT_HPF_TRANSFORMS_PASSES_H

#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/Pass.h"

namespace hpf {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "hpf/Dialect/HPF/Transforms/Passes.h.inc"

/// The patterns of `--hpf-expand-statements`.
void populateExpandStatementsPatterns(mlir::RewritePatternSet &patterns);

/// The patterns of `--hpf-partition`.
void populatePartitionPatterns(mlir::RewritePatternSet &patterns);

} // namespace hpf

#endif // HPF_DIALECT_HPF_TRANSFORMS_PASSES_H
