//===- Exposure.h - Lending elements to sequential code ---------*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_CONVERSION_EXPOSURE_H
#define HPF_LIB_FRONTEND_CONVERSION_EXPOSURE_H

#include "Emitter.h"

namespace hpf::fortran {

/// Whether `convertCalls` deals with the operands of `op`.
bool isProcedureCall(mlir::Operation *op);

/// Exposes what `view` selects of a distributed variable at the insertion
/// point, or all of it if the subscripts are not known there. `dummy` may be
/// null.
mlir::Value expose(Emitter &emitter, mlir::Value view, mlir::Value usage,
                   mlir::Value dummy = nullptr);

/// Whether `view` leaves out no dimension of its distributed variable.
bool spansAllDimensions(mlir::Value view);

/// Whether `view` is just what its `findSection` selects.
bool isPlainSection(mlir::Value view);

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_CONVERSION_EXPOSURE_H
