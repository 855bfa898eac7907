//===- StencilOps.td - Halos and stencils ------------------*- tablegen -*-===//

#ifndef HPF_DIALECT_HPF_IR_STENCILOPS_TD
#define HPF_DIALECT_HPF_IR_STENCILOPS_TD

include "hpf/Dialect/HPF/IR/HPFAttributes.td"
include "hpf/Dialect/HPF/IR/HPFTypes.td"

def HPF_HaloOp : HPF_Op<"halo", [HPF_CallsRuntime, AttrSizedOperandSegments]> {
  let summary = "Declare the ghost cells of an array";
  let description = [{
    From now on an exchange of the array's halo fills at least so many ghost
    cells `below` and `above` each block, and inputs that far from their target
    use the halo. `periodic` lists the dimensions whose ends are neighbours, and
    `corners` adds the diagonal neighbours. No result changes. Collective.

    ```mlir
    hpf.halo %a below [1, %w] above [1, %w] periodic [0] corners : !a
    ```

    Constraints:
    - There are two widths for each dimension, and none is negative.
  }];
  let arguments = (ins HPF_ArrayType:$array,
                       Variadic<Index>:$below, DenseI64ArrayAttr:$static_below,
                       Variadic<Index>:$above, DenseI64ArrayAttr:$static_above,
                       DefaultValuedAttr<DenseI64ArrayAttr, "{}">:$periodic,
                       UnitAttr:$corners);
  let assemblyFormat = [{
    $array `below` custom<DynamicIndexList>($below, $static_below)
    `above` custom<DynamicIndexList>($above, $static_above)
    (`periodic` $periodic^)? (`corners` $corners^)?
    attr-dict `:` qualified(type($array))
  }];
  let hasVerifier = 1;
}

def HPF_ExpireHaloOp : HPF_Op<"expire_halo", [HPF_CallsRuntime]> {
  let summary = "Mark the halo of an array as stale";
  let description = [{
    The next `hpf.stencil` that needs the halo exchanges it first. All ranks run
    this op, but nothing is communicated.

    ```mlir
    hpf.expire_halo %a : !a
    ```
  }];
  let arguments = (ins HPF_ArrayType:$array);
  let assemblyFormat = "$array attr-dict `:` qualified(type($array))";
}

def HPF_StencilOperandOp : HPF_Op<"stencil_operand",
    [HPF_CallsRuntime, AttrSizedOperandSegments]> {
  let summary = "Describe a section to `hpf.stencil`";
  let description = [{
    Yields the address of a `runtime::StencilOperand`. The section is shifted
    circularly, as by `hpf.cshift`, along each dimension of the array.

    ```mlir
    %north = hpf.stencil_operand %a[0:%m, 0:%n] shift [-1, 0] : !a
    ```

    Constraints:
    - There is one subscript and one shift for each dimension.
  }];
  let arguments = (ins HPF_ArrayType:$array, HPF_SubscriptsAttr:$subscripts,
                       Variadic<Index>:$subscript_operands,
                       Variadic<Index>:$shifts,
                       DenseI64ArrayAttr:$static_shifts);
  let results = (outs I64:$result);
  let assemblyFormat = [{
    $array `` custom<Subscripts>($subscripts, $subscript_operands)
    `shift` custom<DynamicIndexList>($shifts, $static_shifts)
    attr-dict `:` qualified(type($array))
  }];
  let hasVerifier = 1;
}

def HPF_StencilOp : HPF_Op<"stencil"> {
  let summary = "Try to run statements as stencils";
  let description = [{
    Each list of operands stands for a statement: its target, then its inputs.
    The statements form a cycle, of which each step runs the next `per_step`.
    The runtime exchanges the halos that are stale, and runs the region for
    boxes of iterations in an order that keeps the statements' meaning. The
    region's arguments are the statement's place in its step, the step, and the
    address of a `runtime::Box`. An `hpf.forall` in the region evaluates only
    that box, which has a stream for each of its sections. Collective.

    The result is false, on all ranks, if the statements are not valid stencils
    or gain nothing. The op has then done nothing.

    A statement's entry in `colourings` has a bit for some dimensions. Its mask
    is true only where the iterations in them have an odd sum, or only where
    they have an even one.

    ```mlir
    %ran = hpf.stencil (%b, %a0, %a1), (%a, %b0) per_step 2 steps %n
        colourings [0, 0] {
    ^bb0(%statement: index, %step: index, %box: i64):
      scf.index_switch %statement ...
      hpf.end_box
    }
    ```

    Constraints:
    - The operands come from `hpf.stencil_operand`, and their arrays have one
      rank.
    - `per_step` divides the number of statements.
  }];
  let arguments = (ins VariadicOfVariadic<I64, "sizes">:$statements,
                       DenseI32ArrayAttr:$sizes, Index:$steps,
                       ConfinedAttr<I64Attr, [IntPositive]>:$per_step,
                       DenseI64ArrayAttr:$colourings);
  let results = (outs I1:$ran);
  let regions = (region MinSizedRegion<1>:$region);
  let extraClassDeclaration = [{
    ::mlir::Value getBox() { return getRegion().getArgument(2); }
  }];
  let assemblyFormat = [{
    $statements `per_step` $per_step `steps` $steps `colourings` $colourings
    attr-dict-with-keyword $region
  }];
  let hasVerifier = 1;
}

def HPF_EndBoxOp : HPF_Op<"end_box", [Pure, Terminator, HasParent<"StencilOp">]> {
  let summary = "End the region of `hpf.stencil`";
  let assemblyFormat = "attr-dict";
}

#endif // HPF_DIALECT_HPF_IR_STENCILOPS_TD
