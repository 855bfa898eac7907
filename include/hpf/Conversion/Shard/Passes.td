//===- Passes.td - Conversions from and to shards ----------*- tablegen -*-===//

#ifndef HPF_CONVERSION_SHARD_PASSES_TD
#define HPF_CONVERSION_SHARD_PASSES_TD

include "mlir/Pass/PassBase.td"

def LowerShardsPass : Pass<"hpf-lower-shards", "::mlir::ModuleOp"> {
  let summary = "Rewrite conversions from and to shards as assignments";
  let description = [{
    Each `hpf.from_shard` and `hpf.to_shard` becomes an `hpf.wrap_part` and an
    `hpf.section_assign`, in a loop if the shards differ in size or do not
    follow the order of the ranks. A `shard.grid` that nothing else uses is
    erased. It runs after bufferization.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::vector::VectorDialect"];
}

#endif // HPF_CONVERSION_SHARD_PASSES_TD
