//===- HPFDialect.td - The hpf dialect ---------------------*- tablegen -*-===//

#ifndef HPF_DIALECT_HPF_IR_HPFDIALECT_TD
#define HPF_DIALECT_HPF_IR_HPFDIALECT_TD

include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def HPF_Dialect : Dialect {
  let name = "hpf";
  let cppNamespace = "::hpf";
  let summary = "Statements on block-cyclically distributed arrays";
  let description = [{
    Every rank runs the same program. A statement names whole arrays and has
    its sequential meaning; the lowering works out what each rank stores, sends
    and receives. Indices start at 0.

    All ranks must reach a *collective* op together, with equal operands.

    Bad input is a verifier error where the op's types and attributes show it.
    Otherwise it is a run-time error, raised before anything is written.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::shard::ShardDialect"];
  let hasConstantMaterializer = 1;
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
  let extraClassDeclaration = [{
  private:
    void registerAttributes();
    void registerTypes();
    void registerStatementOps();
    void registerIntrinsicOps();
    void registerRankOps();
    void registerComputeOps();
  }];
}

class HPF_Op<string mnemonic, list<Trait> traits = []>
    : Op<HPF_Dialect, mnemonic, traits>;

def HPF_RuntimeResource : Resource<"::hpf::RuntimeResource">;

// The op communicates or may raise an error, so it is neither dead when its
// results are unused nor equal to another op with the same operands.
def HPF_CallsRuntime : MemoryEffects<[MemWrite<HPF_RuntimeResource>]>;

#endif // HPF_DIALECT_HPF_IR_HPFDIALECT_TD
