//===- Warnings.h - Telling what does not run in parallel -------*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_CONVERSION_WARNINGS_H
#define HPF_LIB_FRONTEND_CONVERSION_WARNINGS_H

#include "Entities.h"

namespace hpf::fortran {

/// Says in Fortran's terms that `op` has no parallel form.
std::string describeObstacle(mlir::Operation *op);

/// Whether `op` is part of an I/O statement's item.
bool feedsInputOrOutput(mlir::Operation *op);

/// As `file:line:column`.
std::string describePlace(mlir::Location loc);

std::string describeGathering(hlfir::DeclareOp variable,
                              const llvm::Twine &reason);

/// Warns that `op` needs all of an array, which `reason` explains.
void warnOfGathering(mlir::Operation *op, hlfir::DeclareOp variable,
                     const llvm::Twine &reason);

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_CONVERSION_WARNINGS_H
