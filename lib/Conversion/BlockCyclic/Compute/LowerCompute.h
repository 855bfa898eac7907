//===- LowerCompute.h - Elementwise statements as steps ---------*- C++ -*-===//

#ifndef HPF_CONVERSION_BLOCKCYCLIC_COMPUTE_LOWERCOMPUTE_H
#define HPF_CONVERSION_BLOCKCYCLIC_COMPUTE_LOWERCOMPUTE_H

#include "mlir/IR/BuiltinOps.h"

namespace hpf::blockcyclic {

/// Replaces each `hpf.forall` and `hpf.reduce` by a loop over the runtime's
/// steps, which holds an `hpf.section_assign` for each section that may move.
mlir::LogicalResult lowerElementwiseStatements(mlir::ModuleOp module,
                                               int64_t vectorBytes);

} // namespace hpf::blockcyclic

#endif // HPF_CONVERSION_BLOCKCYCLIC_COMPUTE_LOWERCOMPUTE_H
