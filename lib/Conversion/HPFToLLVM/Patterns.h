//===- Patterns.h - The parts of the conversion to llvm ---------*- C++ -*-===//

#ifndef HPF_LIB_CONVERSION_HPFTOLLVM_PATTERNS_H
#define HPF_LIB_CONVERSION_HPFTOLLVM_PATTERNS_H

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"

namespace hpf {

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
