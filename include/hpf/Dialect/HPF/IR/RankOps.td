//===- RankOps.td - What one rank does for a statement -----*- tablegen -*-===//

#ifndef HPF_DIALECT_HPF_IR_RANKOPS_TD
#define HPF_DIALECT_HPF_IR_RANKOPS_TD

include "hpf/Dialect/HPF/IR/HPFAttributes.td"
include "hpf/Dialect/HPF/IR/HPFTypes.td"
include "mlir/IR/EnumAttr.td"

//===----------------------------------------------------------------------===//
// Loops over tiles
//===----------------------------------------------------------------------===//

class HPF_TiledOp<string mnemonic, list<Trait> traits = []>
    : HPF_Op<mnemonic, traits # [AffineScope, HPF_CallsRuntime,
                                 RecursiveMemoryEffects]> {
  dag targetArguments = (ins Arg<HPF_ArrayType, "", [MemWrite]>:$target,
                             HPF_SubscriptsAttr:$target_subscripts,
                             Variadic<Index>:$target_operands);
  dag loweringArguments = (ins
    OptionalAttr<StrAttr>:$strategy,
    OptionalAttr<ConfinedAttr<I64Attr, [IntPositive]>>:$vector_bytes);
  let hasVerifier = 1;
}

def HPF_SweepOp : HPF_TiledOp<"sweep"> {
  let summary = "Write the calling rank's elements of a section";
  let description = [{
    Has the runtime check the section, and runs the region for each of its
    tiles. The region's arguments are the addresses of the runtime's
    `Statement` and `Tile`. A rank that holds no part of the array gets no tile,
    and neither does any rank if the section is empty or invalid.

    With `vector_bytes` the runtime plans lines for kernels of that width.
    Without it there is at most one tile, and it spans the section.

    ```mlir
    hpf.sweep %a[0:59:5] : !a {
    ^bb0(%statement: i64, %tile: i64):
      hpf.fill %zero : f32
      hpf.yield
    }
    ```
  }];
  let arguments = !con(targetArguments, loweringArguments);
  let regions = (region MinSizedRegion<1>:$store);
  let assemblyFormat = [{
    $target `` custom<Subscripts>($target_subscripts, $target_operands)
    attr-dict `:` qualified(type($target)) $store
  }];
}

def HPF_ExchangeOp : HPF_TiledOp<"exchange", [AttrSizedOperandSegments]> {
  let summary = "Send and receive the calling rank's elements of two sections";
  let description = [{
    Like `hpf.sweep`, with two kinds of tile. The `pack` region appends the
    rank's elements of the source to the tile's channels, which the runtime
    then sends. The `store` region writes its elements of the target from the
    channels. Collective.

    `private_order` says that a message's elements are not in the order of their
    iterations, so the runtime must give both ends the same tiles, and may not
    take a part of an array for a message. `permutation` is that of
    `hpf.transpose`; tiles and channels have the target's dimensions.

    ```mlir
    hpf.exchange %a[0:59:5] = %b[3:36:3] : !a, !b pack {
    ^bb0(%statement: i64, %tile: i64):
      hpf.pack
      hpf.yield
    } store {
    ^bb0(%statement: i64, %tile: i64):
      hpf.unpack
      hpf.yield
    }
    ```

    Constraints:
    - The two sections have the same rank and element type.
  }];
  let arguments = !con(targetArguments,
                       (ins Arg<HPF_ArrayType, "", [MemRead]>:$source,
                            HPF_SubscriptsAttr:$source_subscripts,
                            Variadic<Index>:$source_operands,
                            OptionalAttr<DenseI64ArrayAttr>:$permutation,
                            UnitAttr:$private_order),
                       loweringArguments);
  let regions = (region MinSizedRegion<1>:$pack, MinSizedRegion<1>:$store);
  let assemblyFormat = [{
    $target `` custom<Subscripts>($target_subscripts, $target_operands) `=`
    $source `` custom<Subscripts>($source_subscripts, $source_operands)
    (`permutation` $permutation^)?
    attr-dict `:` qualified(type($target)) `,` qualified(type($source))
    `pack` $pack `store` $store
  }];
}

def HPF_YieldOp : HPF_Op<"yield", [Pure, Terminator, ParentOneOf<[
    "SweepOp", "ExchangeOp", "ForOwnedOp", "ForRunOp", "AffineScopeOp"]>]> {
  let summary = "End a region of a per-rank op";
  let assemblyFormat = "attr-dict";
}

//===----------------------------------------------------------------------===//
// Work on a whole tile
//===----------------------------------------------------------------------===//

class HPF_BulkOp<string mnemonic, string parent>
    : HPF_Op<mnemonic, [HasParent<parent>,
                        MemoryEffects<[MemRead, MemWrite]>]> {
  let assemblyFormat = "attr-dict";
  let hasVerifier = 1;
}

def HPF_FillOp : HPF_BulkOp<"fill", "SweepOp"> {
  let summary = "Store a value in the rank's elements of the tile";
  let description = [{
    ```mlir
    hpf.fill %zero : f32
    ```

    Constraints:
    - The value is an element of the enclosing sweep's array.
  }];
  let arguments = (ins AnyType:$value);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

def HPF_PackOp : HPF_BulkOp<"pack", "ExchangeOp"> {
  let summary = "Append the rank's source elements of the tile to messages";
  let description = [{
    Each element goes to the channel of the processor that owns the target's
    element of the same iteration, unless that channel is to be skipped.

    Constraints:
    - The op is in the `pack` region.
  }];
}

def HPF_UnpackOp : HPF_BulkOp<"unpack", "ExchangeOp"> {
  let summary = "Write the rank's target elements of the tile";
  let description = [{
    Each element comes from the channel of the processor that owns the source's
    element of the same iteration: from a message, or from that processor's own
    storage.

    Constraints:
    - The op is in the `store` region.
  }];
}

//===----------------------------------------------------------------------===//
// Loops over one dimension
//===----------------------------------------------------------------------===//

def HPF_Direction : I64EnumAttr<"Direction", "which way the elements travel", [
    I64EnumAttrCase<"Sending", 0, "sent_to">,
    I64EnumAttrCase<"Receiving", 1, "received_from">]> {
  let cppNamespace = "::hpf";
}

class HPF_BlockOp<string mnemonic, list<Trait> traits = []>
    : HPF_Op<mnemonic, traits # [RecursiveMemoryEffects,
                                 SingleBlockImplicitTerminator<"YieldOp">]> {
  let regions = (region SizedRegion<1>:$region);
}

def HPF_ForOwnedOp : HPF_BlockOp<"for_owned", [AttrSizedOperandSegments]> {
  let summary = "Loop over what the rank owns in one dimension of a section";
  let description = [{
    Splits the iterations that the rank owns in the section's dimension `dim`
    into *runs*, along which addresses have a constant step, and runs the region
    for each. `within` restricts the loop to the iterations from `begin` up to,
    but without, `end`; these may depend on enclosing loops. Scalar subscripts
    do not count as dimensions.

    With a second section, all iterations of a run also have the same owner in
    that one's dimension `other_dimension`, by default `dim`. The region's
    arguments are that partner's coordinate, or 0, and the length of the run,
    which may be 0. The strategy decides on the runs and their order. A sender
    and its receiver visit the iterations that they share in the same order.

    ```mlir
    hpf.for_owned dim 0 of %b[3:36:3] sent_to %a[0:59:5] : !a
        within %begin to %end : !b {
    ^bb0(%partner: index, %length: index):
      hpf.for_run {
      ^bb0(%position: index, %iteration: index, %address: index,
           %partnerAddress: index):
        ...
      }
    }
    ```

    Constraints:
    - The op is inside a sweep or an exchange.
    - The sections are in bounds, conform and are not empty, and the range lies
      within them. Nothing checks this but the enclosing op, for its own.
  }];
  let arguments = (ins ConfinedAttr<I64Attr, [IntNonNegative]>:$dimension,
                       HPF_ArrayType:$array, HPF_SubscriptsAttr:$subscripts,
                       Variadic<Index>:$subscript_operands,
                       OptionalAttr<HPF_Direction>:$direction,
                       Optional<HPF_ArrayType>:$other,
                       OptionalAttr<HPF_SubscriptsAttr>:$other_subscripts,
                       Variadic<Index>:$other_operands,
                       Optional<Index>:$begin, Optional<Index>:$end,
                       OptionalAttr<I64Attr>:$other_dimension);
  let assemblyFormat = [{
    `dim` $dimension `of`
    $array `` custom<Subscripts>($subscripts, $subscript_operands)
    ($direction^ $other `` custom<Subscripts>($other_subscripts, $other_operands)
     `:` qualified(type($other)))?
    (`within` $begin^ `to` $end)?
    attr-dict `:` qualified(type($array)) $region
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    ::mlir::Value getPartner() { return getBody()->getArgument(0); }
    ::mlir::Value getLength() { return getBody()->getArgument(1); }
  }];
}

def HPF_ForRunOp : HPF_BlockOp<"for_run"> {
  let summary = "Loop over the elements of a run";
  let description = [{
    Visits the current run of the nearest enclosing `hpf.for_owned`. The region's
    arguments are the position in the run, the iteration, the element's address
    in that dimension of the rank's storage, and its partner's address, or 0.
  }];
  let assemblyFormat = "attr-dict-with-keyword $region";
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    ::mlir::Value getPosition() { return getBody()->getArgument(0); }
    ::mlir::Value getIteration() { return getBody()->getArgument(1); }
    ::mlir::Value getAddress() { return getBody()->getArgument(2); }
    ::mlir::Value getPartnerAddress() { return getBody()->getArgument(3); }
  }];
}

//===----------------------------------------------------------------------===//
// What lowered loops need
//===----------------------------------------------------------------------===//

def HPF_AffineScopeOp : HPF_Op<"affine_scope", [AffineScope, NoRegionArguments,
                                                RecursiveMemoryEffects]> {
  let summary = "Make every value at hand a symbol";
  let description = [{
    Runs its region once. An affine loop in it may take its bounds from values
    that an enclosing loop carries or computes.
  }];
  let regions = (region MinSizedRegion<1>:$region);
  let assemblyFormat = "attr-dict-with-keyword $region";
}

def HPF_LayoutField : I64EnumAttr<"LayoutField", "a field of a dimension", [
    I64EnumAttrCase<"Extent", 0, "extent">,
    I64EnumAttrCase<"BlockSize", 1, "block_size">,
    I64EnumAttrCase<"Processors", 2, "processors">,
    I64EnumAttrCase<"FirstProcessor", 3, "first_processor">,
    I64EnumAttrCase<"AlignStride", 4, "align_stride">,
    I64EnumAttrCase<"AlignOffset", 5, "align_offset">,
    I64EnumAttrCase<"Pitch", 6, "pitch">,
    I64EnumAttrCase<"Coordinate", 7, "coordinate">,
    I64EnumAttrCase<"LocalStride", 8, "local_stride">]> {
  let cppNamespace = "::hpf";
}

def HPF_LayoutOp : HPF_Op<"layout", [NoMemoryEffect]> {
  let summary = "A field of an array's descriptor";
  let description = [{
    Folds to a constant if the type fixes the field. `coordinate` is the calling
    rank's place among the dimension's processors, and `local_stride` the
    distance, in elements, between two of its addresses.

    ```mlir
    %k = hpf.layout block_size of %a, 0 : !hpf.array<?xf32, [cyclic(?)]>
    ```

    Constraints:
    - `dimension` is less than the array's rank.
  }];
  let arguments = (ins HPF_LayoutField:$field, HPF_ArrayType:$array,
                       ConfinedAttr<I64Attr, [IntNonNegative]>:$dimension);
  let results = (outs Index:$result);
  let assemblyFormat = [{
    $field `of` $array `,` $dimension attr-dict `:` qualified(type($array))
  }];
  let hasVerifier = 1;
  let hasFolder = 1;
}

def HPF_MemoryOp : HPF_Op<"memory", [Pure]> {
  let summary = "View the memory at an address";
  let description = [{
    Yields the elements from `address` on. The size of the memref means nothing.

    ```mlir
    %words = hpf.memory %tile : memref<?xi64>
    ```

    Constraints:
    - The memref has one dynamic dimension and no layout.
  }];
  let arguments = (ins I64:$address);
  let results = (outs AnyMemRef:$result);
  let assemblyFormat = "$address attr-dict `:` type($result)";
  let builders = [
    OpBuilder<(ins "::mlir::Value":$address, "::mlir::Type":$elementType), [{
      build($_builder, $_state,
            ::mlir::MemRefType::get({::mlir::ShapedType::kDynamic}, elementType),
            address);
    }]>
  ];
  let hasVerifier = 1;
}

#endif // HPF_DIALECT_HPF_IR_RANKOPS_TD
