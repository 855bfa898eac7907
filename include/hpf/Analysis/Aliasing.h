//===- Aliasing.h - Which arrays may share memory ---------------*- C++ -*-===//

#ifndef HPF_ANALYSIS_ALIASING_H
#define HPF_ANALYSIS_ALIASING_H

#include "mlir/IR/Value.h"

namespace hpf {

/// On a function argument, or on the op that defines an array or a memref, this
/// unit attribute says that only views of the value share its memory.
inline constexpr llvm::StringLiteral kNoAliasAttrName = "hpf.noalias";

/// Looks through `hpf.cast`. Equal results have equal elements at equal
/// subscripts.
mlir::Value stripCasts(mlir::Value array);

/// Whether two values, each an array or a memref, may share an element.
bool mayAlias(mlir::Value lhs, mlir::Value rhs);

/// Whether `op`, or an op in it, may write or free an element of `array`. It
/// disregards the ops that `ignores` is true of, with all that is in them.
bool mayWrite(mlir::Operation *op, mlir::Value array,
              llvm::function_ref<bool(mlir::Operation *)> ignores = nullptr);

} // namespace hpf

#endif // HPF_ANALYSIS_ALIASING_H
