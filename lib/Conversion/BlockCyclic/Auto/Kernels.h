//===- Kernels.h - The vector kernels that execute lines --------*- C++ -*-===//

#ifndef HPF_CONVERSION_BLOCKCYCLIC_AUTO_KERNELS_H
#define HPF_CONVERSION_BLOCKCYCLIC_AUTO_KERNELS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace hpf::blockcyclic {

/// The kernel takes the address of a batch of lines, and packs or unpacks.
mlir::func::FuncOp getMoveKernel(mlir::ModuleOp module, int64_t elementBytes,
                                 int64_t vectorBytes);

/// The kernel takes the address of a batch of lines and the value to store.
mlir::func::FuncOp getFillKernel(mlir::ModuleOp module, mlir::Type elementType,
                                 int64_t vectorBytes);

} // namespace hpf::blockcyclic

#endif // HPF_CONVERSION_BLOCKCYCLIC_AUTO_KERNELS_H
