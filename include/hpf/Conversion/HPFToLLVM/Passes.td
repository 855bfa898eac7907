//===- Passes.td - Conversion to the llvm dialect ----------*- tablegen -*-===//

#ifndef HPF_CONVERSION_HPFTOLLVM_PASSES_TD
#define HPF_CONVERSION_HPFTOLLVM_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertHPFToLLVMPass : Pass<"convert-hpf-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Convert hpf ops to calls of the runtime";
  let description = [{
    An array becomes a pointer to its descriptor, and an op becomes a call that
    carries the op's `file:line:column`. The `arith`, `cf`, `complex`, `func`,
    `index`, `memref` and `ub` ops around them are converted too, and private
    functions get internal linkage. Afterwards only the llvm dialect is left;
    any other op is an error. It runs after `--lower-blockcyclic`.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

def LowerHintedLoopsPass : Pass<"hpf-lower-hinted-loops"> {
  let summary = "Keep the LLVM hints of innermost affine loops";
  let description = [{
    `--lower-affine` drops a loop's attributes. This pass runs before it, and
    turns each `affine.for` that has a `loop_annotation` and holds no affine op
    into an `scf.for` with the same attributes.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::scf::SCFDialect"];
}

def WrapMainPass : Pass<"hpf-wrap-main", "::mlir::ModuleOp"> {
  let summary = "Run the program's main function under the runtime";
  let description = [{
    If the module defines an `llvm.func @main` that takes nothing and returns
    nothing or `i32`, renames it, and adds a C `main` that hands it to
    `hpfRunMain`. That starts and ends MPI and reports errors.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

#endif // HPF_CONVERSION_HPFTOLLVM_PASSES_TD
