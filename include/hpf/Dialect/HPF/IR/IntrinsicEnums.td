//===- IntrinsicEnums.td - Options of the intrinsics -------*- tablegen -*-===//

#ifndef HPF_DIALECT_HPF_IR_INTRINSICENUMS_TD
#define HPF_DIALECT_HPF_IR_INTRINSICENUMS_TD

include "mlir/IR/EnumAttr.td"

def HPF_ProductUpdate : I64EnumAttr<"ProductUpdate",
    "what a product does to its target", [
    I64EnumAttrCase<"Assign", 0, "assign">,
    I64EnumAttrCase<"Add", 1, "add">,
    I64EnumAttrCase<"Subtract", 2, "subtract">]> {
  let cppNamespace = "::hpf";
}

#endif // HPF_DIALECT_HPF_IR_INTRINSICENUMS_TD
