//===- Passes.td - Lowering of the intrinsics --------------*- tablegen -*-===//

#ifndef HPF_CONVERSION_INTRINSICS_PASSES_TD
#define HPF_CONVERSION_INTRINSICS_PASSES_TD

include "mlir/Pass/PassBase.td"

def LowerIntrinsicsPass : Pass<"hpf-lower-intrinsics", "::mlir::ModuleOp"> {
  let summary = "Rewrite shifts, products and indirection as their steps";
  let description = [{
    Each `hpf.cshift`, `hpf.eoshift`, `hpf.matmul`, `hpf.indirect_read` and
    `hpf.indirect_write` becomes a call of the runtime, and private functions
    that the runtime calls back. Those that move sections hold one
    `hpf.section_assign` with run-time subscripts, so the pass runs before
    `--lower-blockcyclic`. The others loop over local elements, and are shared
    by statements of the same types.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::func::FuncDialect",
                           "::mlir::LLVM::LLVMDialect",
                           "::mlir::scf::SCFDialect"];
}

#endif // HPF_CONVERSION_INTRINSICS_PASSES_TD
