//===- Passes.td - Fusion, halos and time tiling -----------*- tablegen -*-===//

#ifndef HPF_CONVERSION_STENCILS_PASSES_TD
#define HPF_CONVERSION_STENCILS_PASSES_TD

include "mlir/Pass/PassBase.td"

defvar HPF_RemarksOption =
    Option<"remarks", "remarks", "bool", "false", "Say what was done">;

def FusePass : Pass<"hpf-fuse"> {
  let summary = "Compute temporaries where they are read";
  let description = [{
    Drops an array that is created, written by one statement without a mask,
    read by one other in the same section, and freed, all in one block. The
    reader evaluates the writer's expression instead, provided that its inputs
    do not change in between.
  }];
  let options = [HPF_RemarksOption];
}

def FormStencilsPass : Pass<"hpf-form-stencils", "::mlir::ModuleOp"> {
  let summary = "Try loops and statements as stencils first";
  let description = [{
    Puts an `hpf.stencil` before each `scf.for` that only repeats statements
    with shifted inputs, each run of `hpf.forall` ops that share arrays, and
    each single one with shifted inputs. The original ops run only if that
    declines. A temporary that holds an `hpf.cshift` becomes a shifted operand.
    `--hpf-expire-halos` must follow.
  }];
  let options = [HPF_RemarksOption];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::func::FuncDialect",
                           "::mlir::scf::SCFDialect"];
}

def ExpireHalosPass : Pass<"hpf-expire-halos"> {
  let summary = "Mark halos as stale where their arrays may have changed";
  let description = [{
    Afterwards an `hpf.expire_halo` runs between each op that may write an array
    and each `hpf.stencil` that uses it. It stands outside the loops that cannot
    write the array. On entry to a function any array may have changed.
  }];
}

#endif // HPF_CONVERSION_STENCILS_PASSES_TD
