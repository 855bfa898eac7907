//===- IntrinsicOps.td - Shifts, products, indirection -----*- tablegen -*-===//

#ifndef HPF_DIALECT_HPF_IR_INTRINSICOPS_TD
#define HPF_DIALECT_HPF_IR_INTRINSICOPS_TD

include "hpf/Dialect/HPF/IR/HPFAttributes.td"
include "hpf/Dialect/HPF/IR/HPFInterfaces.td"
include "hpf/Dialect/HPF/IR/HPFTypes.td"
include "hpf/Dialect/HPF/IR/IntrinsicEnums.td"
include "mlir/Dialect/Arith/IR/ArithBase.td"

class HPF_IntrinsicOp<string mnemonic, list<Trait> traits = []>
    : HPF_Op<mnemonic, traits # [AttrSizedOperandSegments, HPF_CallsRuntime,
        DeclareOpInterfaceMethods<HPF_CheckedOpInterface>]> {
  dag writtenSection = (ins Arg<HPF_ArrayType, "", [MemWrite]>:$target,
                            HPF_SubscriptsAttr:$target_subscripts,
                            Variadic<Index>:$target_operands);
  dag updatedSection = (ins Arg<HPF_ArrayType, "", [MemRead, MemWrite]>:$target,
                            HPF_SubscriptsAttr:$target_subscripts,
                            Variadic<Index>:$target_operands);
  dag readSection = (ins Arg<HPF_ArrayType, "", [MemRead]>:$source,
                         HPF_SubscriptsAttr:$source_subscripts,
                         Variadic<Index>:$source_operands);
  string targetFormat = [{
    $target `` custom<Subscripts>($target_subscripts, $target_operands)
  }];
  string assignmentFormat = targetFormat # [{
    `=` $source `` custom<Subscripts>($source_subscripts, $source_operands)
  }];
  string typesFormat = [{
    attr-dict `:` qualified(type($target)) `,` qualified(type($source))
  }];

  let hasVerifier = 1;
  let extraClassDeclaration = [{
    /// The target first, then the other arrays in the order of the operands.
    ::llvm::SmallVector<IntrinsicOperand> getSections();
  }];
}

//===----------------------------------------------------------------------===//
// Rearrangements
//===----------------------------------------------------------------------===//

class HPF_RearrangeOp<string mnemonic, dag more, string moreFormat,
                      list<Trait> traits = []>
    : HPF_IntrinsicOp<mnemonic, traits> {
  let arguments = !con(writtenSection, readSection,
                       (ins ConfinedAttr<I64Attr, [IntNonNegative]>:$dim), more);
  let assemblyFormat = assignmentFormat # "`dim` $dim" # moreFormat #
                       typesFormat;
}

def HPF_CShiftOp : HPF_RearrangeOp<"cshift", (ins Index:$shift),
                                   " `by` $shift"> {
  let summary = "Assign a section, shifted circularly";
  let description = [{
    Along dimension `dim` of the sections, which have `n` elements there,
    position `i` of the target receives position `(i + shift) mod n` of the
    source. The shift has any size and sign, and the sections may overlap.
    Scalar subscripts do not count as dimensions. Collective.

    ```mlir
    hpf.cshift %a[0:9, 0:%n] = %b[0:9, 0:%n] dim 1 by %s : !a, !b
    ```

    Constraints:
    - The sections have the same shape and element type.
  }];
}

def HPF_EOShiftOp : HPF_RearrangeOp<"eoshift",
    (ins Index:$shift, AnyType:$boundary), " `by` $shift `boundary` $boundary",
    [TypesMatchWith<"boundary is an element of target", "target", "boundary",
        "::llvm::cast<::hpf::ArrayType>($_self).getElementType()">]> {
  let summary = "Assign a section, shifted off its end";
  let description = [{
    Like `hpf.cshift`, but position `i` of the target receives position
    `i + shift` of the source if there is one, and otherwise `boundary`.

    ```mlir
    hpf.eoshift %a[0:9] = %a[0:9] dim 0 by %s boundary %zero : !a, !a
    ```

    Constraints:
    - The sections have the same shape and element type.
  }];
}

def HPF_SpreadOp : HPF_RearrangeOp<"spread", (ins), ""> {
  let summary = "Assign copies of a section along a new dimension";
  let description = [{
    At each position along its dimension `dim`, the target's section receives
    the source's. The two may overlap. Collective.

    ```mlir
    // a(i, j) = b(i)
    hpf.spread %a[0:9, 0:4] = %b[0:9] dim 1 : !a, !b
    ```

    Constraints:
    - Without dimension `dim`, the target's section has the source's shape.
    - The element types are equal.
  }];
}

//===----------------------------------------------------------------------===//
// Products
//===----------------------------------------------------------------------===//

def HPF_MatmulOp : HPF_IntrinsicOp<"matmul"> {
  let summary = "Multiply two matrices, or a matrix and a vector";
  let description = [{
    Assigns the product to the target with `=`, adds it with `+=` or subtracts
    it with `-=`. Both factors are read before anything is written. Integers
    wrap, and `i1` multiplies by *and* and adds by *or*. Sums may be
    reassociated and fused. Collective.

    ```mlir
    hpf.matmul %y[0:7] = %a[0:7, 0:%n], %x[0:%n] : !y, !a, !x
    hpf.matmul %a[2:7, 2:7] -= %a[2:7, 0:1], %a[0:1, 2:7] : !a, !a, !a
    ```

    Constraints:
    - The sections' shapes are `(m, n) = (m, k), (k, n)`, `(m) = (m, k), (k)`
      or `(n) = (k), (k, n)`.
    - The element types are equal, and not `i1` for `-=`.
  }];
  let arguments = !con(updatedSection, (ins
    HPF_ProductUpdate:$update,
    Arg<HPF_ArrayType, "", [MemRead]>:$lhs,
    HPF_SubscriptsAttr:$lhs_subscripts, Variadic<Index>:$lhs_operands,
    Arg<HPF_ArrayType, "", [MemRead]>:$rhs,
    HPF_SubscriptsAttr:$rhs_subscripts, Variadic<Index>:$rhs_operands));
  let assemblyFormat = targetFormat # [{
    custom<Update>($update)
    $lhs `` custom<Subscripts>($lhs_subscripts, $lhs_operands) `,`
    $rhs `` custom<Subscripts>($rhs_subscripts, $rhs_operands) attr-dict `:`
    qualified(type($target)) `,` qualified(type($lhs)) `,` qualified(type($rhs))
  }];
}

//===----------------------------------------------------------------------===//
// Indirection
//===----------------------------------------------------------------------===//

class HPF_IndirectOp<string mnemonic> : HPF_IntrinsicOp<mnemonic> {
  // `index_operands` holds those of all index arrays, one after the other.
  dag indexSections = (ins
    Arg<Variadic<HPF_ArrayType>, "", [MemRead]>:$indices,
    TypedArrayAttrBase<HPF_SubscriptsAttr, "subscripts of each index array">
        :$index_subscripts,
    Variadic<Index>:$index_operands,
    Variadic<Index>:$origins);
  string indicesFormat = [{
    `at` custom<Indices>($indices, type($indices), $index_subscripts,
                         $index_operands)
    (`origins` `(` $origins^ `)`)?
  }];
}

def HPF_IndirectReadOp : HPF_IndirectOp<"indirect_read"> {
  let summary = "Assign the elements that index arrays select";
  let description = [{
    `target(i) = source(index0(i), index1(i), ...)` for each position `i` of the
    target's section. An index counts along a triplet of the source, from its
    origin, which is 0 unless `origins` gives one for each index array.
    Everything is read before anything is written. Collective.

    ```mlir
    hpf.indirect_read %a[0:9] = %b[0:99, 0:%n]
        at (%rows[0:9] : !i, %columns[0:18:2] : !j) : !a, !b
    ```

    Constraints:
    - There is one index array for each triplet of the source, and at least one.
    - Their sections have the shape of the target's, of rank 1 or more.
    - Indices are `index` or integers of 8 to 64 bits, and all are in range.
    - The source and the target have the same element type.
  }];
  let arguments = !con(writtenSection, readSection, indexSections);
  let assemblyFormat = assignmentFormat # indicesFormat # typesFormat;
}

def HPF_IndirectWriteOp : HPF_IndirectOp<"indirect_write"> {
  let summary = "Update the elements that index arrays select";
  let description = [{
    Combines `source(i)`, or a scalar source, into
    `target(index0(i), index1(i), ...)` for each position `i` of the index
    arrays' sections. Indices count as in `hpf.indirect_read`, and the indices
    and the source are read before anything is written. The kinds are those of
    `memref.atomic_rmw`; `addf` and `mulf` take complex numbers too. Collective.

    The updates of one element happen in an order that is the same in every run
    on the same ranks. With `ordered` it is the order of their positions, the
    first dimension fastest, so that the last `assign` stays.

    ```mlir
    hpf.indirect_write xori %table[0:%n] at (%i[0:9] : !i) = %v[0:9] : !t, !v
    hpf.indirect_write addi %counts[0:%n] at (%i[0:9] : !i) = %one : !t, i64
    ```

    Constraints:
    - There is one index array for each triplet of the target, and at least one.
    - Their sections and the source's have one shape, of rank 1 or more.
    - Indices are `index` or integers of 8 to 64 bits, and all are in range.
    - The source and the target have the same element type, which suits `kind`.
  }];
  let arguments = !con((ins AtomicRMWKindAttr:$kind), updatedSection, (ins
    Arg<AnyType, "an array or an element", [MemRead]>:$source,
    OptionalAttr<HPF_SubscriptsAttr>:$source_subscripts,
    Variadic<Index>:$source_operands), indexSections, (ins UnitAttr:$ordered));
  let assemblyFormat = "$kind (`ordered` $ordered^)?" # targetFormat #
                       indicesFormat # [{
    `=` $source
    `` custom<OptionalSubscripts>($source_subscripts, $source_operands)
    attr-dict `:` qualified(type($target)) `,` type($source)
  }];
}

#endif // HPF_DIALECT_HPF_IR_INTRINSICOPS_TD
