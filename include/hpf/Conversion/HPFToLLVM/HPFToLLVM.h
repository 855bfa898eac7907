//===- HPFToLLVM.h - Conversion to the llvm dialect -------------*- C++ -*-===//

#ifndef HPF_CONVERSION_HPFTOLLVM_HPFTOLLVM_H
#define HPF_CONVERSION_HPFTOLLVM_HPFTOLLVM_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir {
class LLVMTypeConverter;
} // namespace mlir

namespace hpf {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "hpf/Conversion/HPFToLLVM/Passes.h.inc"

/// Adds the conversions of all hpf types, and of the ops that
/// `--lower-blockcyclic` leaves.
void populateHPFToLLVMConversionPatterns(mlir::LLVMTypeConverter &converter,
                                         mlir::RewritePatternSet &patterns);

/// Lets upstream's `--convert-to-llvm` find those conversions.
void registerConvertHPFToLLVMInterface(mlir::DialectRegistry &registry);

} // namespace hpf

#endif // HPF_CONVERSION_HPFTOLLVM_HPFTOLLVM_H
