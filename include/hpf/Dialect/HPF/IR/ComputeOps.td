//===- ComputeOps.td - Elementwise statements --------------*- tablegen -*-===//

#ifndef HPF_DIALECT_HPF_IR_COMPUTEOPS_TD
#define HPF_DIALECT_HPF_IR_COMPUTEOPS_TD

include "hpf/Dialect/HPF/IR/HPFAttributes.td"
include "hpf/Dialect/HPF/IR/HPFInterfaces.td"
include "hpf/Dialect/HPF/IR/HPFTypes.td"
include "mlir/IR/EnumAttr.td"

def HPF_ElementwiseOpInterface : OpInterface<"ElementwiseOpInterface"> {
  let cppNamespace = "::hpf";
  let description = [{
    A statement that evaluates its region for each element of a section, the
    *home*. The region's arguments are the iteration in each dimension of the
    home, and then an element of each input.
  }];
  let methods = [
    InterfaceMethod<"All sections, in the order of the operands. The first is "
      "the home.", "::llvm::SmallVector<::hpf::Access>", "getAccesses", (ins),
      "", [{ return ::hpf::detail::getAccesses($_op); }]>,
    InterfaceMethod<"The sections that the region reads.",
      "::llvm::SmallVector<::hpf::Access>", "getInputAccesses", (ins), "", [{
        auto accesses = ::hpf::detail::getAccesses($_op);
        size_t count = $_op.getInputs().size();
        auto *first = accesses.begin();
        if (count != 0)
          first += $_op.getInputs().getBeginOperandIndex();
        return {first, first + count};
      }]>,
    InterfaceMethod<"Replaces all sections; the caller adapts the region.",
      "void", "setAccesses",
      (ins "::llvm::ArrayRef<::hpf::Access>":$accesses)>,
    InterfaceMethod<"The array that is written, or null.",
      "::mlir::TypedValue<::hpf::ArrayType>", "getTarget">,
    InterfaceMethod<"", "::mlir::OperandRange", "getInputs">,
    InterfaceMethod<"", "::mlir::StringAttr", "getStrategyAttr">,
  ];
  let extraSharedClassDeclaration = [{
    ::mlir::Block &getBlock() { return $_op->getRegion(0).front(); }

    ::mlir::Block::BlockArgListType getIterations() {
      return getBlock().getArguments().drop_back($_op.getInputs().size());
    }

    ::mlir::Block::BlockArgListType getElements() {
      return getBlock().getArguments().take_back($_op.getInputs().size());
    }

    /// The value that the region yields, and its mask or null.
    ::mlir::Value getValue() { return getBlock().back().getOperand(0); }
    ::mlir::Value getMask() {
      ::mlir::Operation &result = getBlock().back();
      return result.getNumOperands() > 1 ? result.getOperand(1) : nullptr;
    }
  }];
}

class HPF_ElementwiseOp<string mnemonic>
    : HPF_Op<mnemonic, [AttrSizedOperandSegments, HPF_CallsRuntime,
        RecursiveMemoryEffects,
        DeclareOpInterfaceMethods<HPF_CheckedOpInterface>,
        HPF_ElementwiseOpInterface]> {
  dag inputArguments = (ins Arg<Variadic<HPF_ArrayType>, "", [MemRead]>:$inputs);
  // `subscripts` and `axes` have an entry for each array operand.
  dag sectionArguments = (ins
    TypedArrayAttrBase<HPF_SubscriptsAttr, "subscripts of each array">:$subscripts,
    Variadic<Index>:$subscript_operands,
    TypedArrayAttrBase<DenseI64ArrayAttr, "axes of each array">:$axes,
    OptionalAttr<StrAttr>:$strategy);
  let regions = (region SizedRegion<1>:$region);
  let skipDefaultBuilders = 1;
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let hasRegionVerifier = 1;
  let hasCanonicalizer = 1;
}

def HPF_ForallOp : HPF_ElementwiseOp<"forall"> {
  let summary = "Assign an elementwise expression to a section";
  let description = [{
    Evaluates the region for each element of the target, on the ranks that own
    it, and stores the result there unless its mask is false. All inputs are
    read before anything is written, so they may overlap the target. Collective.

    `at` names the *iteration* in each dimension of the target's section, which
    counts from 0: the triplet `l:u:s` has the global index `l + s * iteration`.
    `with` names an element of each input. `along` gives, for each triplet of an
    input, the dimension of the iterations that it follows; the input is
    broadcast along the others. The default is `along [0, 1, ...]`.

    The region runs for masked elements too, in any order, and need not run at
    all if its result is not used. Put what may trap in an `scf.if`.

    ```mlir
    // forall (i = 0:7, j = 0:7, i > j) a(i, j) = u(i) * v(j)
    hpf.forall %a[0:7, 0:7] : !a at (%i, %j)
        with (%x = %u[0:7] along [0] : !u, %y = %v[0:7] along [1] : !v) {
      %product = arith.mulf %x, %y : f64
      %below = arith.cmpi sgt, %i, %j : index
      hpf.result %product if %below : f64
    }
    ```

    Constraints:
    - Each section is valid as in `hpf.section_assign`.
    - A triplet of an input has as many elements as the dimension that it
      follows, and no two of one input follow the same.
    - The region yields an element of the target, and holds no statement.
  }];
  let arguments = !con((ins Arg<HPF_ArrayType, "", [MemWrite]>:$target),
                       inputArguments, sectionArguments);
  let builders = [
    OpBuilder<(ins "const Access &":$target,
      "::llvm::ArrayRef<Access>":$inputs,
      CArg<"ElementwiseBodyBuilder", "nullptr">:$buildBody)>
  ];
  let extraClassDeclaration = [{
    Access getTargetAccess() { return getAccesses().front(); }
    void setAccesses(::llvm::ArrayRef<Access> accesses);
  }];
}

def HPF_ReductionKind : I64EnumAttr<"ReductionKind", "how values combine", [
    I64EnumAttrCase<"Sum", 0, "sum">,
    I64EnumAttrCase<"Product", 1, "product">,
    I64EnumAttrCase<"Min", 2, "min">,
    I64EnumAttrCase<"Max", 3, "max">,
    I64EnumAttrCase<"UMin", 4, "umin">,
    I64EnumAttrCase<"UMax", 5, "umax">,
    I64EnumAttrCase<"MinNum", 6, "minnum">,
    I64EnumAttrCase<"MaxNum", 7, "maxnum">,
    I64EnumAttrCase<"And", 8, "and">,
    I64EnumAttrCase<"Or", 9, "or">,
    I64EnumAttrCase<"Xor", 10, "xor">]> {
  let cppNamespace = "::hpf";
}

def HPF_ReduceOp : HPF_ElementwiseOp<"reduce"> {
  let summary = "Reduce an elementwise expression";
  let description = [{
    Evaluates the region as `hpf.forall` does, for each element of the first
    input, and combines the values whose mask is not false. Every rank gets the
    same result. Values combine in an order that depends only on the compiled
    program, the sections and the number of ranks. Collective.

    | Kind | Values | Result of no values |
    |---|---|---|
    | `sum`, `product` | integers, floats, complex numbers | 0, 1 |
    | `min`, `max` | signed integers; floats, where NaN wins | the largest, the least value |
    | `umin`, `umax` | unsigned integers | the same |
    | `minnum`, `maxnum` | floats, where NaN is skipped | infinity, its negative |
    | `and`, `or`, `xor` | integers | all ones, 0, 0 |

    With `into`, only the dimensions that the target does not follow are
    reduced, and there is no result.

    With `location`, a minimum or maximum also yields its iteration in each
    dimension, or -1 if there are no values. Of equal values the first in
    column-major order counts, and so it does if all are skipped as NaN. A target
    receives the iteration in place of the value.

    ```mlir
    %dot = hpf.reduce sum with (%x = %u[0:7] : !u, %y = %v[0:7] : !v) -> f64 {
      %product = arith.mulf %x, %y : f64
      hpf.result %product : f64
    }
    %most, %row = hpf.reduce max location with (%x = %a[0:7, 3] : !a)
        -> (f64, index) {
      hpf.result %x : f64
    }
    // The sum of each column.
    hpf.reduce sum into %v[0:7] along [1] : !v with (%x = %a[0:7, 0:7] : !a) {
      hpf.result %x : f64
    }
    ```

    Constraints:
    - The sections are as in `hpf.forall`, and the first input has no `along`.
    - A target's elements have the type of the values. With `location` they are
      integers, and exactly one dimension is reduced.
  }];
  let arguments = !con(inputArguments,
    (ins Arg<Optional<HPF_ArrayType>, "", [MemWrite]>:$target),
    sectionArguments, (ins HPF_ReductionKind:$kind, UnitAttr:$location));
  let results = (outs Variadic<AnyType>:$results);
  let builders = [
    OpBuilder<(ins "Reduction":$reduction, "::mlir::Type":$valueType,
      "::llvm::ArrayRef<Access>":$inputs,
      CArg<"ElementwiseBodyBuilder", "nullptr">:$buildBody)>,
    OpBuilder<(ins "Reduction":$reduction, "const Access &":$target,
      "::llvm::ArrayRef<Access>":$inputs,
      CArg<"ElementwiseBodyBuilder", "nullptr">:$buildBody)>
  ];
  let extraClassDeclaration = [{
    Reduction getReduction() { return {getKind(), getLocation()}; }

    /// The op must have a target.
    Access getTargetAccess() { return getAccesses().back(); }
    void setAccesses(::llvm::ArrayRef<Access> accesses);
  }];
}

def HPF_ResultOp : HPF_Op<"result", [Pure, Terminator,
                                     ParentOneOf<["ForallOp", "ReduceOp"]>]> {
  let summary = "Yield the value of one iteration";
  let description = [{
    If `mask` is false, the value is neither stored nor combined.

    ```mlir
    hpf.result %x if %isPositive : f32
    ```
  }];
  let arguments = (ins AnyType:$value, Optional<I1>:$mask);
  let builders = [
    OpBuilder<(ins "::mlir::Value":$value),
      "build($_builder, $_state, value, ::mlir::Value());">
  ];
  let assemblyFormat = "$value (`if` $mask^)? attr-dict `:` type($value)";
}

//===----------------------------------------------------------------------===//
// What their lowering needs to call the runtime
//===----------------------------------------------------------------------===//

def HPF_SiteOp : HPF_Op<"site", [HPF_CallsRuntime]> {
  let summary = "The address of the op's place in the source";
  let description = [{
    Yields the address of the string "file:line:column". The op has an effect
    only so that two of them are never merged.

    ```mlir
    %site = hpf.site
    ```
  }];
  let results = (outs I64:$result);
  let assemblyFormat = "attr-dict";
}

def HPF_AddressOfOp : HPF_Op<"address_of", [Pure]> {
  let summary = "The address of an array's descriptor";
  let description = [{
    ```mlir
    %descriptor = hpf.address_of %a : !hpf.array<?xf32>
    ```
  }];
  let arguments = (ins HPF_ArrayType:$array);
  let results = (outs I64:$result);
  let assemblyFormat = "$array attr-dict `:` qualified(type($array))";
}

def HPF_ArrayAtOp : HPF_Op<"array_at", [Pure]> {
  let summary = "The array whose descriptor is at an address";
  let description = [{
    Nothing checks the type.

    ```mlir
    %a = hpf.array_at %descriptor : !hpf.array<?xf32>
    ```
  }];
  let arguments = (ins I64:$address);
  let results = (outs HPF_ArrayType:$result);
  let assemblyFormat = "$address attr-dict `:` qualified(type($result))";
}

#endif // HPF_DIALECT_HPF_IR_COMPUTEOPS_TD
