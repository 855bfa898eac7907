//===- Patterns.h - The parts of the conversion to llvm ---------*- C++ -*-===//

#ifndef HPF_LIB_CONVERSION_HPFTOLLVM_PATTERNS_H
#define HPF_LIB_CONVERSION_HPFTOLLVM_PATTERNS_H

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"

namespace hpf {

/// Rewrites `arith.maximumf` and `arith.minimumf` on more than 64 bits as
/// comparisons. LLVM cannot select instructions for them on `f128`.
void expandWideExtrema(mlir::Operation *root);

void populateStatementOpsToLLVMPatterns(
    const mlir::LLVMTypeConverter &converter,
    mlir::RewritePatternSet &patterns);

void populateRankOpsToLLVMPatterns(const mlir::LLVMTypeConverter &converter,
                                   mlir::RewritePatternSet &patterns);

void populateComputeOpsToLLVMPatterns(const mlir::LLVMTypeConverter &converter,
                                      mlir::RewritePatternSet &patterns);

void populateStencilOpsToLLVMPatterns(const mlir::LLVMTypeConverter &converter,
                                      mlir::RewritePatternSet &patterns);

} // namespace hpf

#endif // HPF_LIB_CONVERSION_HPFTOLLVM_PATTERNS_H
