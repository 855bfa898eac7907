//===- StatementOps.td - Ops on whole arrays ---------------*- tablegen -*-===//

#ifndef HPF_DIALECT_HPF_IR_STATEMENTOPS_TD
#define HPF_DIALECT_HPF_IR_STATEMENTOPS_TD

include "hpf/Dialect/HPF/IR/HPFAttributes.td"
include "hpf/Dialect/HPF/IR/HPFInterfaces.td"
include "hpf/Dialect/HPF/IR/HPFTypes.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/ViewLikeInterface.td"

class HPF_CheckedOp<string mnemonic, list<Trait> traits = []>
    : HPF_Op<mnemonic, traits # [HPF_CallsRuntime,
        DeclareOpInterfaceMethods<HPF_CheckedOpInterface>]> {
  let hasVerifier = 1;
  let hasCanonicalizer = 1;
}

class HPF_IsElementOf<string element, string array>
    : TypesMatchWith<element # " is an element of " # array, array, element,
        "::llvm::cast<::hpf::ArrayType>($_self).getElementType()">;

//===----------------------------------------------------------------------===//
// Lifetime
//===----------------------------------------------------------------------===//

def HPF_CreateOp : HPF_CheckedOp<"create"> {
  let summary = "Create an array";
  let description = [{
    Allocates each rank's part of a new array, whose contents are undefined.
    The operands are the values of the type's `?`, in textual order.
    Collective.

    ```mlir
    %a = hpf.create : !hpf.array<60xf32, [cyclic(4)] onto [3]>
    %b = hpf.create(%n, %k) : !hpf.array<?xf64, [cyclic(?)]>
    ```

    Constraints:
    - The type has a mapping.
    - The job has at least as many ranks as the grid.
  }];
  let arguments = (ins Variadic<Index>:$parameters);
  let results = (outs Res<HPF_ArrayType, "", [MemAlloc]>:$result);
  let assemblyFormat = [{
    (`(` $parameters^ `)`)? attr-dict `:` qualified(type($result))
  }];
  let extraClassDeclaration = [{
    ArrayParameters getMixedParameters();
  }];
}

def HPF_FreeOp : HPF_Op<"free", [HPF_CallsRuntime]> {
  let summary = "Free an array";
  let description = [{
    Releases an array, which must not be used afterwards, and neither must its
    casts and views. The memory of a wrapped memref stays allocated.

    ```mlir
    hpf.free %a : !hpf.array<60xf32, [cyclic(4)] onto [3]>
    ```
  }];
  let arguments = (ins Arg<HPF_ArrayType, "", [MemFree]>:$array);
  let assemblyFormat = "$array attr-dict `:` qualified(type($array))";
  let hasCanonicalizer = 1;
}

def HPF_WrapOp : HPF_Op<"wrap", [HPF_CallsRuntime, InferTypeOpAdaptor,
                                 ViewLikeOpInterface]> {
  let summary = "Present a memref as an array";
  let description = [{
    Yields an undistributed array that shares the memory of `memref` and is
    released by `hpf.free`. Every rank's memref is a copy of the array, whose
    mapping is `[*, ...]`. With `root`, that rank's memref alone is the array,
    and the type has no mapping.

    ```mlir
    %w = hpf.wrap %m root %c0 : memref<4x?xf32> // !hpf.array<4x?xf32>
    ```

    Constraints:
    - The memref is strided and in the default memory space.
    - It has the same extents on every rank.
  }];
  let arguments = (ins AnyMemRef:$memref, Optional<Index>:$root);
  let results = (outs HPF_ArrayType:$result);
  let assemblyFormat = "$memref (`root` $root^)? attr-dict `:` type($memref)";
  let extraClassDeclaration = [{
    ::mlir::Value getViewSource() { return getMemref(); }
  }];
}

def HPF_CastOp : HPF_Op<"cast", [ViewLikeOpInterface,
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "Change what the type says about an array";
  let description = [{
    Yields the same array under another type; no element moves. What the new
    type says beyond the old one is checked at run time.

    ```mlir
    %any = hpf.cast %a : !hpf.array<60xf32, [block]> to !hpf.array<?xf32>
    ```

    Constraints:
    - The types have the same rank and element type.
    - They do not contradict each other in an extent or in a dimension's layout.
  }];
  let arguments = (ins HPF_ArrayType:$source);
  let results = (outs HPF_ArrayType:$result);
  let assemblyFormat = [{
    $source attr-dict `:` qualified(type($source)) `to` qualified(type($result))
  }];
  let hasVerifier = 1;
  let hasFolder = 1;
  let hasCanonicalizer = 1;
  let extraClassDeclaration = [{
    /// Whether the result's type says nothing that the source's does not.
    bool onlyForgets() { return getSource().getType().implies(getType()); }

    ::mlir::Value getViewSource() { return getSource(); }
  }];
}

//===----------------------------------------------------------------------===//
// Inquiry
//===----------------------------------------------------------------------===//

class HPF_JobInquiryOp<string mnemonic> : HPF_Op<mnemonic, [Pure]> {
  let results = (outs Index:$result);
  let assemblyFormat = "attr-dict";
}

def HPF_RankOp : HPF_JobInquiryOp<"rank"> {
  let summary = "The number of the calling rank";
  let description = [{
    Ranks count from 0.

    ```mlir
    %me = hpf.rank
    ```
  }];
}

def HPF_NumRanksOp : HPF_JobInquiryOp<"num_ranks"> {
  let summary = "The number of ranks in the job";
  let description = [{
    ```mlir
    %p = hpf.num_ranks
    ```
  }];
}

def HPF_ExtentOp : HPF_Op<"extent", [NoMemoryEffect]> {
  let summary = "The global extent of a dimension";
  let description = [{
    ```mlir
    %columns = hpf.extent %a, 1 : !hpf.array<?x?xf64>
    ```

    Constraints:
    - `dimension` is less than the array's rank.
  }];
  let arguments = (ins HPF_ArrayType:$array,
                       ConfinedAttr<I64Attr, [IntNonNegative]>:$dimension);
  let results = (outs Index:$result);
  let assemblyFormat = [{
    $array `,` $dimension attr-dict `:` qualified(type($array))
  }];
  let hasVerifier = 1;
  let hasFolder = 1;
}

//===----------------------------------------------------------------------===//
// Elements
//===----------------------------------------------------------------------===//

def HPF_GetOp : HPF_CheckedOp<"get", [HPF_IsElementOf<"result", "array">]> {
  let summary = "Read one element";
  let description = [{
    Yields the element on every rank. Collective.

    ```mlir
    %x = hpf.get %a[%i, 3] : !hpf.array<8x8xf32, [block, *]>
    ```

    Constraints:
    - There is one index for each dimension, and it is in bounds.
  }];
  let arguments = (ins Arg<HPF_ArrayType, "", [MemRead]>:$array,
                       HPF_SubscriptsAttr:$subscripts,
                       Variadic<Index>:$subscript_operands);
  let results = (outs AnyType:$result);
  let assemblyFormat = [{
    $array `` custom<Subscripts>($subscripts, $subscript_operands) attr-dict
    `:` qualified(type($array))
  }];
}

def HPF_SetOp : HPF_CheckedOp<"set", [HPF_IsElementOf<"value", "array">]> {
  let summary = "Write one element";
  let description = [{
    The ranks that hold the element store `value`. Nothing is communicated.

    ```mlir
    hpf.set %a[%i, 3] = %x : !hpf.array<8x8xf32, [block, *]>
    ```

    Constraints:
    - There is one index for each dimension, and it is in bounds.
  }];
  let arguments = (ins Arg<HPF_ArrayType, "", [MemWrite]>:$array,
                       HPF_SubscriptsAttr:$subscripts,
                       Variadic<Index>:$subscript_operands, AnyType:$value);
  let assemblyFormat = [{
    $array `` custom<Subscripts>($subscripts, $subscript_operands) `=` $value
    attr-dict `:` qualified(type($array))
  }];
}

def HPF_LocalViewOp : HPF_Op<"local_view", [HPF_CallsRuntime,
    InferTypeOpAdaptor, ViewLikeOpInterface]> {
  let summary = "View the calling rank's part of an array";
  let description = [{
    Yields a memref of the elements that this rank stores, in ascending order
    of their global indices along each dimension. It is valid until the array
    is freed. A program that writes through it keeps replicas equal itself.

    ```mlir
    // memref<?x?xf32, strided<[?, ?]>>
    %mine = hpf.local_view %a : !hpf.array<8x8xf32, [block, *]>
    ```
  }];
  let arguments = (ins HPF_ArrayType:$array);
  let results = (outs AnyMemRef:$result);
  let assemblyFormat = "$array attr-dict `:` qualified(type($array))";
  let hasCanonicalizer = 1;
  let extraClassDeclaration = [{
    ::mlir::Value getViewSource() { return getArray(); }
  }];
}

//===----------------------------------------------------------------------===//
// Assignments
//===----------------------------------------------------------------------===//

def HPF_SectionAssignOp : HPF_CheckedOp<"section_assign",
    [AttrSizedOperandSegments]> {
  let summary = "Assign a scalar or a section to a section";
  let description = [{
    A subscript is one index or a triplet `lower:upper:stride`, which includes
    its upper bound and whose stride may be negative, or left out if it is 1.
    The whole source is read before anything is written, so the two sections
    may overlap. `strategy` overrides `--lower-blockcyclic` for this statement.
    Collective.

    ```mlir
    hpf.section_assign %a[0:59:5] = %zero : !a, f32
    hpf.section_assign %b[0:%h:6, %j] = %c[%n:0:-3] {strategy = "lsu"} : !b, !c
    ```

    Constraints:
    - Each array has one subscript for each dimension, and no stride is 0.
    - Every selected element is in bounds. An empty section selects none,
      whatever its bounds.
    - The two sections have the same shape and element type.
  }];
  let arguments = (ins Arg<HPF_ArrayType, "", [MemWrite]>:$target,
                       HPF_SubscriptsAttr:$target_subscripts,
                       Variadic<Index>:$target_operands,
                       Arg<AnyType, "an array or an element", [MemRead]>:$source,
                       OptionalAttr<HPF_SubscriptsAttr>:$source_subscripts,
                       Variadic<Index>:$source_operands,
                       OptionalAttr<StrAttr>:$strategy);
  let builders = [
    OpBuilder<(ins "::mlir::Value":$target,
      "::llvm::ArrayRef<MixedSubscript>":$targetSubscripts,
      "::mlir::Value":$source,
      CArg<"::llvm::ArrayRef<MixedSubscript>", "{}">:$sourceSubscripts,
      CArg<"::mlir::StringAttr", "{}">:$strategy)>
  ];
  let assemblyFormat = [{
    $target `` custom<Subscripts>($target_subscripts, $target_operands) `=`
    $source `` custom<OptionalSubscripts>($source_subscripts, $source_operands)
    attr-dict `:` qualified(type($target)) `,` type($source)
  }];
  let extraClassDeclaration = [{
    /// Null if the source is a scalar.
    ArrayType getSourceArrayType() {
      return ::llvm::dyn_cast<ArrayType>(getSource().getType());
    }

    ::llvm::SmallVector<MixedSubscript> getMixedTargetSubscripts() {
      return joinSubscripts(getTargetSubscripts(), getTargetOperands());
    }

    /// The source must be an array.
    ::llvm::SmallVector<MixedSubscript> getMixedSourceSubscripts() {
      return joinSubscripts(getSourceSubscriptsAttr(), getSourceOperands());
    }
  }];
}

def HPF_TransposeOp : HPF_CheckedOp<"transpose", [AttrSizedOperandSegments]> {
  let summary = "Assign a section with its dimensions permuted";
  let description = [{
    Like `hpf.section_assign`, but dimension `d` of the target's section runs
    along dimension `permutation[d]` of the source's, as in `numpy.transpose`.
    Scalar subscripts do not count as dimensions. Collective.

    ```mlir
    // a(i, j) = b(j, i)
    hpf.transpose %a[0:3, 0:%n] = %b[0:%n, 0:3] permutation [1, 0] : !a, !b
    ```

    Constraints:
    - Each section is valid as in `hpf.section_assign`.
    - `permutation` names each dimension of the source's section once.
    - So permuted, the sections have the same shape and element type.
  }];
  let arguments = (ins Arg<HPF_ArrayType, "", [MemWrite]>:$target,
                       HPF_SubscriptsAttr:$target_subscripts,
                       Variadic<Index>:$target_operands,
                       Arg<HPF_ArrayType, "", [MemRead]>:$source,
                       HPF_SubscriptsAttr:$source_subscripts,
                       Variadic<Index>:$source_operands,
                       DenseI64ArrayAttr:$permutation,
                       OptionalAttr<StrAttr>:$strategy);
  let builders = [
    OpBuilder<(ins "::mlir::Value":$target,
      "::llvm::ArrayRef<MixedSubscript>":$targetSubscripts,
      "::mlir::Value":$source,
      "::llvm::ArrayRef<MixedSubscript>":$sourceSubscripts,
      "::llvm::ArrayRef<int64_t>":$permutation,
      CArg<"::mlir::StringAttr", "{}">:$strategy)>
  ];
  let assemblyFormat = [{
    $target `` custom<Subscripts>($target_subscripts, $target_operands) `=`
    $source `` custom<Subscripts>($source_subscripts, $source_operands)
    `permutation` $permutation attr-dict
    `:` qualified(type($target)) `,` qualified(type($source))
  }];
}

def HPF_GatherOp : HPF_CheckedOp<"gather"> {
  let summary = "Copy an array into a memref";
  let description = [{
    Fills the memref of every rank, or that of `root` alone. Collective.

    ```mlir
    hpf.gather %a into %m root %c0 : !hpf.array<60xf32, [block]>, memref<60xf32>
    ```

    Constraints:
    - On every rank the memref has the array's extents and element type.
    - It is strided and in the default memory space.
  }];
  let arguments = (ins Arg<HPF_ArrayType, "", [MemRead]>:$array,
                       Arg<AnyMemRef, "", [MemWrite]>:$memref,
                       Optional<Index>:$root, OptionalAttr<StrAttr>:$strategy);
  let assemblyFormat = [{
    $array `into` $memref (`root` $root^)? attr-dict
    `:` qualified(type($array)) `,` type($memref)
  }];
}

def HPF_ScatterOp : HPF_CheckedOp<"scatter"> {
  let summary = "Copy a memref into an array";
  let description = [{
    Reads the memref of `root`. Without a root every rank reads its own, and
    they must be equal. Collective.

    ```mlir
    hpf.scatter %m into %a : memref<60xf32>, !hpf.array<60xf32, [block]>
    ```

    Constraints:
    - On every rank the memref has the array's extents and element type.
    - It is strided and in the default memory space.
  }];
  let arguments = (ins Arg<AnyMemRef, "", [MemRead]>:$memref,
                       Arg<HPF_ArrayType, "", [MemWrite]>:$array,
                       Optional<Index>:$root, OptionalAttr<StrAttr>:$strategy);
  let assemblyFormat = [{
    $memref `into` $array (`root` $root^)? attr-dict
    `:` type($memref) `,` qualified(type($array))
  }];
}

def HPF_RedistributeOp : HPF_CheckedOp<"redistribute"> {
  let summary = "Redistribute or realign an array";
  let description = [{
    Yields an array with the elements of `source` and another mapping, and
    frees `source`. The extents carry over, so the operands are the values of
    the `?` in the new mapping alone, in textual order. Collective.

    ```mlir
    %b = hpf.redistribute %a(%k)
        : !hpf.array<?xf32, [block]> to !hpf.array<?xf32, [cyclic(?)]>
    ```

    Constraints:
    - The two arrays have the same extents and element type.
    - The result's type has a mapping.
  }];
  let arguments = (ins Arg<HPF_ArrayType, "", [MemRead, MemFreeAt<1>]>:$source,
                       Variadic<Index>:$parameters,
                       OptionalAttr<StrAttr>:$strategy);
  let results = (outs Res<HPF_ArrayType, "", [MemAlloc, MemWrite]>:$result);
  let assemblyFormat = [{
    $source (`(` $parameters^ `)`)? attr-dict
    `:` qualified(type($source)) `to` qualified(type($result))
  }];
}

#endif // HPF_DIALECT_HPF_IR_STATEMENTOPS_TD
