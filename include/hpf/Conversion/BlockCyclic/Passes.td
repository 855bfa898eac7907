//===- Passes.td - Lowering statements by a strategy -------*- tablegen -*-===//

#ifndef HPF_CONVERSION_BLOCKCYCLIC_PASSES_TD
#define HPF_CONVERSION_BLOCKCYCLIC_PASSES_TD

include "mlir/Pass/PassBase.td"

def LowerBlockCyclicPass : Pass<"lower-blockcyclic", "::mlir::ModuleOp"> {
  let summary = "Generate each rank's loops by a strategy";
  let description = [{
    Expands and partitions the statements, and then replaces the work in each
    `hpf.sweep` and `hpf.exchange` by `affine`, `scf`, `vector` and `memref`
    code. The strategy is `auto`, `rtr`, `ibm`, `mines`, `riacs`, `rice`, `lsu`,
    `cmu` or `osu`, and may be given alone, as in `--lower-blockcyclic=lsu`. A
    statement's `strategy` attribute overrides it.

    An `hpf.forall` or `hpf.reduce` becomes a function with the loops over its
    region, and an exchange for each section that may have to move.
  }];
  let options = [
    Option<"strategy", "strategy", "std::string", "\"auto\"",
           "How a rank finds its elements">,
    Option<"vectorBytes", "vector-bytes", "int64_t", "32",
           "The width of auto's vectors: 16, 32 or 64">
  ];
  let dependentDialects = [
    "::hpf::HPFDialect", "::mlir::affine::AffineDialect",
    "::mlir::arith::ArithDialect", "::mlir::complex::ComplexDialect",
    "::mlir::func::FuncDialect", "::mlir::math::MathDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect",
    "::mlir::vector::VectorDialect", "::mlir::LLVM::LLVMDialect"
  ];
}

#endif // HPF_CONVERSION_BLOCKCYCLIC_PASSES_TD
