//===- HPFInterfaces.td - Interfaces of hpf ops ------------*- tablegen -*-===//

#ifndef HPF_DIALECT_HPF_IR_HPFINTERFACES_TD
#define HPF_DIALECT_HPF_IR_HPFINTERFACES_TD

include "mlir/IR/OpBase.td"

def HPF_CheckedOpInterface : OpInterface<"CheckedOpInterface"> {
  let cppNamespace = "::hpf";
  let description = [{
    An op whose input the runtime checks. The compiler applies the same checks
    to as much of the input as it knows.
  }];
  let methods = [
    InterfaceMethod<"Returns the error that every execution would raise.",
      "::hpf::layout::Problem", "findProblem",
      (ins "::hpf::Evidence":$evidence)>
  ];
}

#endif // HPF_DIALECT_HPF_IR_HPFINTERFACES_TD
