//===- Temporaries.h - Arrays that the compiler adds ------------*- C++ -*-===//

#ifndef HPF_DIALECT_HPF_IR_TEMPORARIES_H
#define HPF_DIALECT_HPF_IR_TEMPORARIES_H

#include "mlir/IR/Builders.h"

namespace hpf {

/// Creates an array whose last dimension is dealt in blocks to all ranks.
mlir::Value createInBlocks(mlir::OpBuilder &builder, mlir::Location loc,
                           llvm::ArrayRef<mlir::Value> extents,
                           mlir::Type elementType);

} // namespace hpf

#endif // HPF_DIALECT_HPF_IR_TEMPORARIES_H
