//===- IntrinsicOps.h - Shifts, products, indirection -----------*- C++ -*-===//

#ifndef HPF_DIALECT_HPF_IR_INTRINSICOPS_H
#define HPF_DIALECT_HPF_IR_INTRINSICOPS_H

#include "hpf/Dialect/HPF/IR/HPFDialect.h"
#include "hpf/Dialect/HPF/IR/HPFInterfaces.h"
#include "hpf/Dialect/HPF/IR/HPFTypes.h"
#include "hpf/Dialect/HPF/IR/Subscripts.h"
#include "hpf/Layout/Shapes.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

#include "hpf/Dialect/HPF/IR/IntrinsicEnums.h.inc"

namespace hpf {

/// A section that an intrinsic names.
struct IntrinsicOperand {
  layout::Role role;
  mlir::Value array;
  SubscriptsAttr subscripts;
  mlir::ValueRange operands;
  /// As in `layout::OperandShape`.
  llvm::SmallVector<int64_t> loops;

  ArrayType getType() const { return llvm::cast<ArrayType>(array.getType()); }
};

} // namespace hpf

#define GET_OP_CLASSES
#include "hpf/Dialect/HPF/IR/IntrinsicOps.h.inc"

#endif // HPF_DIALECT_HPF_IR_INTRINSICOPS_H
