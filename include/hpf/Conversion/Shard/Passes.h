//===- Passes.h - Conversions from and to shards ----------------*- C++ -*-===//

#ifndef HPF_CONVERSION_SHARD_PASSES_H
#define HPF_CONVERSION_SHARD_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace hpf {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "hpf/Conversion/Shard/Passes.h.inc"

/// Lets upstream's sharding propagation, partitioning and bufferization handle
/// `hpf.from_shard` and `hpf.to_shard`.
void registerShardExternalModels(mlir::DialectRegistry &registry);

} // namespace hpf

#endif // HPF_CONVERSION_SHARD_PASSES_H
