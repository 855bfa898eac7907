//===- RankOps.h - What one rank does for a statement -----------*- C++ -*-===//

#ifndef HPF_DIALECT_HPF_IR_RANKOPS_H
#define HPF_DIALECT_HPF_IR_RANKOPS_H

#include "hpf/Dialect/HPF/IR/HPFDialect.h"
#include "hpf/Dialect/HPF/IR/HPFTypes.h"
#include "hpf/Dialect/HPF/IR/Subscripts.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/BuiltinTypes.h"

#include "hpf/Dialect/HPF/IR/RankEnums.h.inc"

#define GET_OP_CLASSES
#include "hpf/Dialect/HPF/IR/RankOps.h.inc"

namespace hpf {

/// The dimensions of the array that are dimensions of the section.
llvm::SmallVector<int64_t> getSectionDimensions(SubscriptsAttr subscripts);

/// The region of the nearest sweep or exchange around `op`, or null.
mlir::Region *getTileRegion(mlir::Operation *op);

/// The arguments of such a region.
inline mlir::Value getStatementAddress(mlir::Region &region) {
  return region.getArgument(0);
}
inline mlir::Value getTileAddress(mlir::Region &region) {
  return region.getArgument(1);
}

} // namespace hpf

#endif // HPF_DIALECT_HPF_IR_RANKOPS_H
