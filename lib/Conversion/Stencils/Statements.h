//===- Statements.h - Assignments as elementwise statements -----*- C++ -*-===//

#ifndef HPF_LIB_CONVERSION_STENCILS_STATEMENTS_H
#define HPF_LIB_CONVERSION_STENCILS_STATEMENTS_H

#include "hpf/Dialect/HPF/IR/ComputeOps.h"

namespace hpf::stencils {

/// Whether `element` comes from an `hpf.get` and goes straight to an `hpf.set`.
bool isOnlyCopied(mlir::Value element);

/// Returns a forall, in no block, that does what `op` does if that is a forall,
/// an `hpf.section_assign` or an `hpf.set`, and otherwise null. For an
/// `hpf.cshift` it copies the source without shifting it.
mlir::OwningOpRef<ForallOp> copyAsForall(mlir::Operation *op);

/// The life of an array that one statement writes and others read.
struct Temporary {
  /// Returns nothing unless `array` is created, written once, read and freed in
  /// one block, by ops that are elementwise statements, assignments or circular
  /// shifts.
  static std::optional<Temporary> match(mlir::Value array);

  mlir::Operation *writer = nullptr;
  /// In order. Each reads exactly the section that `writer` writes.
  llvm::SmallVector<mlir::Operation *> readers;
  mlir::Operation *free = nullptr;
};

/// Whether any op strictly between two of one block meets `predicate`.
bool anyBetween(mlir::Operation *first, mlir::Operation *last,
                llvm::function_ref<bool(mlir::Operation &)> predicate);

} // namespace hpf::stencils

#endif // HPF_LIB_CONVERSION_STENCILS_STATEMENTS_H
