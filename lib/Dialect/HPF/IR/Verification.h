//===- Verification.h - Checks that several ops share -----------*- C++ -*-===//

#ifndef HPF_LIB_DIALECT_HPF_IR_VERIFICATION_H
#define HPF_LIB_DIALECT_HPF_IR_VERIFICATION_H

#include "hpf/Dialect/HPF/IR/HPFInterfaces.h"
#include "hpf/Dialect/HPF/IR/HPFTypes.h"

namespace hpf {

/// Checks the numbers of subscripts and of their operands. `role` names the
/// array in the message.
mlir::LogicalResult verifySubscripts(mlir::Operation *op, llvm::StringRef role,
                                     ArrayType type, SubscriptsAttr subscripts,
                                     mlir::ValueRange operands);

/// The subscripts, with `kUnknown` for what the evidence leaves open.
llvm::ArrayRef<layout::Subscript> getKnownSubscripts(SubscriptsAttr subscripts,
                                                     mlir::ValueRange operands,
                                                     Evidence evidence);

/// Reports the problem that the op's types and attributes show.
mlir::LogicalResult verifyNoProblem(CheckedOpInterface op);

/// Checks that `type` has a mapping, and the number of operands for its `?`.
mlir::LogicalResult verifyParameters(mlir::Operation *op, ArrayType type,
                                     size_t expected, size_t actual);

/// Checks that `type` can be presented as an array.
mlir::LogicalResult
verifyWrappable(llvm::function_ref<mlir::InFlightDiagnostic()> emitError,
                mlir::MemRefType type);

/// Takes the types of arrays or memrefs.
template <typename TargetType, typename SourceType>
mlir::LogicalResult verifySameElementType(mlir::Operation *op,
                                          TargetType target,
                                          SourceType source) {
  if (target.getElementType() != source.getElementType())
    return op->emitOpError()
           << "element types differ: target has " << target.getElementType()
           << ", source has " << source.getElementType();
  return mlir::success();
}

mlir::LogicalResult verifyPermutation(mlir::Operation *op,
                                      llvm::ArrayRef<int64_t> permutation,
                                      SubscriptsAttr source);

mlir::LogicalResult verifyDimension(mlir::Operation *op, ArrayType type,
                                    uint64_t dimension);

} // namespace hpf

#endif // HPF_LIB_DIALECT_HPF_IR_VERIFICATION_H
