//===- Nests.h - Finding the nests to analyse -------------------*- C++ -*-===//

#ifndef HPF_DIALECT_HPF_TRANSFORMS_LOOPS_NESTS_H
#define HPF_DIALECT_HPF_TRANSFORMS_LOOPS_NESTS_H

#include "Report.h"

namespace hpf::loops {

/// On a call or on its callee, this unit attribute says that the results depend
/// on the arguments alone, and that the call has no other effect.
inline constexpr llvm::StringLiteral kPureAttrName = "hpf.pure";

/// Returns the outermost loops that read or write distributed elements, and all
/// of whose effects the analysis understands. Reports why it passes over
/// others.
llvm::SmallVector<mlir::scf::ForOp> findNests(mlir::Operation *function,
                                              Report &report);

bool hasDistributedElements(mlir::Operation *op);

} // namespace hpf::loops

#endif // HPF_DIALECT_HPF_TRANSFORMS_LOOPS_NESTS_H
