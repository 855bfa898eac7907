//===- Subscripts.h - Subscripts that mix constants and values --*- C++ -*-===//
//
// An op stores subscripts as a `SubscriptsAttr` and one index operand for each
// `?` in it.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_DIALECT_HPF_IR_SUBSCRIPTS_H
#define HPF_DIALECT_HPF_IR_SUBSCRIPTS_H

#include "hpf/Dialect/HPF/IR/HPFAttributes.h"
#include "mlir/IR/OpImplementation.h"

namespace hpf {

/// A `layout::Subscript` whose numbers may be SSA values. A scalar subscript
/// has the upper bound 0 and the stride 1.
struct MixedSubscript {
  mlir::OpFoldResult lower;
  mlir::OpFoldResult upper;
  mlir::OpFoldResult stride;
  bool isScalar = false;
};

llvm::SmallVector<MixedSubscript> joinSubscripts(SubscriptsAttr subscripts,
                                                 mlir::ValueRange operands);

/// The inverse of `joinSubscripts`; it appends to `operands`.
SubscriptsAttr splitSubscripts(mlir::MLIRContext *context,
                               llvm::ArrayRef<MixedSubscript> subscripts,
                               llvm::SmallVectorImpl<mlir::Value> &operands);

/// Moves the `operands` that constants define into the attribute, and appends
/// the others to `remaining`.
SubscriptsAttr foldSubscripts(SubscriptsAttr subscripts,
                              mlir::ValueRange operands,
                              llvm::SmallVectorImpl<mlir::Value> &remaining);

/// The directive `custom<Subscripts>($attribute, $operands)`: `[0:%n:2, 5]`.
mlir::ParseResult parseSubscripts(
    mlir::OpAsmParser &parser, SubscriptsAttr &subscripts,
    llvm::SmallVectorImpl<mlir::OpAsmParser::UnresolvedOperand> &operands);
void printSubscripts(mlir::OpAsmPrinter &printer, mlir::Operation *,
                     SubscriptsAttr subscripts, mlir::ValueRange operands);

/// `custom<OptionalSubscripts>`: the same, or nothing for a null attribute.
mlir::ParseResult parseOptionalSubscripts(
    mlir::OpAsmParser &parser, SubscriptsAttr &subscripts,
    llvm::SmallVectorImpl<mlir::OpAsmParser::UnresolvedOperand> &operands);
void printOptionalSubscripts(mlir::OpAsmPrinter &printer, mlir::Operation *op,
                             SubscriptsAttr subscripts,
                             mlir::ValueRange operands);

} // namespace hpf

#endif // HPF_DIALECT_HPF_IR_SUBSCRIPTS_H
