//===- Convert.h - From a slice of a nest to statements ---------*- C++ -*-===//

#ifndef HPF_DIALECT_HPF_TRANSFORMS_LOOPS_CONVERT_H
#define HPF_DIALECT_HPF_TRANSFORMS_LOOPS_CONVERT_H

#include "Schedule.h"

namespace hpf::loops {

/// What has taken the place of a statement's loops.
struct Conversion {
  /// The name of the op that does the work; empty if the conversion failed.
  llvm::StringRef opName;
  /// Why it failed.
  llvm::StringRef obstacle;
  /// The value of the nest's result, if the statement computes one.
  mlir::Value result;
  /// Copies of the loops, for iterations in which a masked subscript may be out
  /// of bounds.
  llvm::SmallVector<mlir::scf::ForOp> fallbacks;
  /// The test that chooses between a red-black statement and its fallback.
  mlir::scf::IfOp redBlackGuard;
};

/// Emits parallel statements for `statement`, whose only dependences on itself
/// are those for which `Statement::tolerates` holds. After a failure the caller
/// discards what has been emitted.
Conversion convert(mlir::OpBuilder &builder, mlir::scf::ForOp root,
                   const Statement &statement, bool hasCompetingStores);

} // namespace hpf::loops

#endif // HPF_DIALECT_HPF_TRANSFORMS_LOOPS_CONVERT_H
