//===- HPFTypes.h - The distributed array type ------------------*- C++ -*-===//

#ifndef HPF_DIALECT_HPF_IR_HPFTYPES_H
#define HPF_DIALECT_HPF_IR_HPFTYPES_H

#include "hpf/Dialect/HPF/IR/HPFAttributes.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/Types.h"

namespace hpf {

/// A `layout::TemplateAxis` whose numbers may be SSA values.
struct MixedAxis {
  mlir::OpFoldResult extent;
  layout::Format format;
  mlir::OpFoldResult blockSize;
  mlir::OpFoldResult processors;
  int64_t dimension;
  mlir::OpFoldResult alignStride;
  mlir::OpFoldResult alignOffset;
};

/// All that the runtime needs to lay out an array.
struct ArrayParameters {
  llvm::SmallVector<mlir::OpFoldResult> extents;
  llvm::SmallVector<MixedAxis> axes;

  /// The same with constants for values that are defined by one, and `kUnknown`
  /// for other values.
  llvm::SmallVector<int64_t> getConstantExtents() const;
  llvm::SmallVector<layout::TemplateAxis> getConstantAxes() const;
};

/// The constant that `value` is or is defined by, or else `kUnknown`.
int64_t getConstantOrUnknown(mlir::OpFoldResult value);

} // namespace hpf

#define GET_TYPEDEF_CLASSES
#include "hpf/Dialect/HPF/IR/HPFTypes.h.inc"

#endif // HPF_DIALECT_HPF_IR_HPFTYPES_H
