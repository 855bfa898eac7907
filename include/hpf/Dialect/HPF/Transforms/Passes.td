//===- Passes.td - Passes within the hpf dialect -----------*- tablegen -*-===//

#ifndef HPF_DIALECT_HPF_TRANSFORMS_PASSES_TD
#define HPF_DIALECT_HPF_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def CheckConstantsPass : Pass<"hpf-check-constants"> {
  let summary = "Report statements that their constant operands make fail";
  let description = [{
    Applies the runtime's checks to operands that constants define, which a
    verifier may not look at. A failure is an error in the entry block of a
    function. Elsewhere a condition may keep the statement from running, so it
    is a warning. The IR does not change.
  }];
}

def ExpandStatementsPass : Pass<"hpf-expand-statements"> {
  let summary = "Rewrite gathers, scatters and redistributions as assignments";
  let description = [{
    Afterwards `hpf.section_assign` is the only op that moves sections.
    `hpf.gather` and `hpf.scatter` assign to or from a wrapped memref, and
    `hpf.redistribute` assigns to a new array and frees the old one.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def PartitionPass : Pass<"hpf-partition"> {
  let summary = "Rewrite assignments as the work of one rank";
  let description = [{
    The assignment of a scalar becomes an `hpf.sweep` that fills its tile. The
    assignment of a section becomes an `hpf.exchange` that packs and unpacks.
    The owner of a target element stores it. No strategy is chosen yet.
  }];
}

#endif // HPF_DIALECT_HPF_TRANSFORMS_PASSES_TD
