//===- Syntax.h - The text of mappings and numbers --------------*- C++ -*-===//

#ifndef HPF_LIB_DIALECT_HPF_IR_SYNTAX_H
#define HPF_LIB_DIALECT_HPF_IR_SYNTAX_H

#include "hpf/Dialect/HPF/IR/HPFAttributes.h"
#include "mlir/IR/OpImplementation.h"

namespace hpf {

/// An integer, or `?` for `kUnknown`.
mlir::ParseResult parseNumber(mlir::AsmParser &parser, int64_t &number);
void printNumber(mlir::AsmPrinter &printer, int64_t number);

/// An integer that cannot be mistaken for `kUnknown`.
mlir::ParseResult parseKnownNumber(mlir::AsmParser &parser, int64_t &number);

/// A distribution or an alignment, with or without its `#hpf.name<>`. The
/// result is null after an error.
mlir::Attribute parseMapping(mlir::AsmParser &parser);
void printMapping(mlir::AsmPrinter &printer, mlir::Attribute mapping);

} // namespace hpf

#endif // HPF_LIB_DIALECT_HPF_IR_SYNTAX_H
