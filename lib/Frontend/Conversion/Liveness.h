//===- Liveness.h - Whether a scalar's value is still needed ----*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_CONVERSION_LIVENESS_H
#define HPF_LIB_FRONTEND_CONVERSION_LIVENESS_H

#include "Program.h"

namespace hpf::fortran {

/// Whether the value that `variable` has before `op` may be read.
bool isLiveBefore(const Program &program, mlir::Value variable,
                  mlir::Operation *op);

/// Whether an iteration may read the value that `variable` had before it.
bool isReadFirst(const Program &program, mlir::Value variable,
                 mlir::Block &iteration);

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_CONVERSION_LIVENESS_H
