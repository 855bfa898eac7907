//===- DeclaredType.h - The type that the source gives an array -*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_CONVERSION_KERNELS_DECLAREDTYPE_H
#define HPF_LIB_FRONTEND_CONVERSION_KERNELS_DECLAREDTYPE_H

#include "Kernel.h"

namespace hpf::fortran {

/// An array or memref type without `?`, or null if only the run tells it. Its
/// grid is the balanced one.
mlir::Type getDeclaredType(const Program &program, const Storage &storage);

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_CONVERSION_KERNELS_DECLAREDTYPE_H
