//===- Kernels.h - The vector kernels that execute lines --------*- C++ -*-===//

#ifndef HPF_CONVERSION_BLOCKCYCLIC_AUTO_KERNELS_H
#define HPF_CONVERSION_BLOCKCYCLIC_AUTO_KERNELS_H

#include "../Emitter.h"
#include "hpf/Dialect/HPF/IR/RankOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace hpf::blockcyclic {

/// The kernel takes the address of a batch of lines, and packs or unpacks.
mlir::func::FuncOp getMoveKernel(Emitter &caller, int64_t elementBytes,
                                 int64_t vectorBytes);

/// The kernel takes the address of a batch of lines and the value to store.
mlir::func::FuncOp getFillKernel(Emitter &caller, ArrayType array,
                                 int64_t vectorBytes);

} // namespace hpf::blockcyclic

#endif // HPF_CONVERSION_BLOCKCYCLIC_AUTO_KERNELS_H
