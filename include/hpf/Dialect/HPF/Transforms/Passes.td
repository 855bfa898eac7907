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

def ParallelizeLoopsPass : Pass<"hpf-parallelize-loops"> {
  let summary = "Turn loops over single elements into statements";
  let description = [{
    Finds the dependences in each `scf.for` or `affine.for` nest that holds an
    `hpf.get` or `hpf.set`. Each store and reduction that lies on no cycle of
    them becomes a statement, and the others stay in loops. Results change only
    in that reductions reassociate. [loops.md](loops.md) has the rules.
  }];
  let options = [
    Option<"remarks", "remarks", "bool", "false",
           "Tell of each dependence and of what was done about it">,
    Option<"warnSequential", "warn-sequential", "bool", "false",
           "Warn of each innermost loop that stays sequential, and say why">,
  ];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::complex::ComplexDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect"
  ];
}

def ExpandStatementsPass : Pass<"hpf-expand-statements"> {
  let summary = "Rewrite gathers, scatters and redistributions as assignments";
  let description = [{
    Afterwards `hpf.section_assign` is the only op that moves sections.
    `hpf.gather` and `hpf.scatter` assign to or from a wrapped memref, and
    `hpf.redistribute` assigns to a new array and frees the old one.
    `hpf.spread` becomes an `hpf.forall` that broadcasts its input.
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
