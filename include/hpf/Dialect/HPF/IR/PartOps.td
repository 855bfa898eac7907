//===- PartOps.td - Ops on parts that the program holds ----*- tablegen -*-===//

#ifndef HPF_DIALECT_HPF_IR_PARTOPS_TD
#define HPF_DIALECT_HPF_IR_PARTOPS_TD

include "hpf/Dialect/HPF/IR/HPFTypes.td"
include "mlir/Dialect/Shard/IR/ShardBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/DestinationStyleOpInterface.td"
include "mlir/Interfaces/ViewLikeInterface.td"

def HPF_WrapPartOp : HPF_Op<"wrap_part", [HPF_CallsRuntime,
                                          ViewLikeOpInterface]> {
  let summary = "Present the ranks' memrefs as one distributed array";
  let description = [{
    The inverse of `hpf.local_view`: yields an array whose part on each rank is
    that rank's memref, without a copy. The other operands are as in
    `hpf.create`. `hpf.free` releases the array. Collective.

    ```mlir
    %a = hpf.wrap_part %mine(%n) : memref<?xf32> to !hpf.array<?xf32, [cyclic]>
    ```

    Constraints:
    - The type has a mapping, and the rank and element type of the memref.
    - The memref is strided and in the default memory space.
    - On a rank that holds elements, it has the extents of that rank's part.
  }];
  let arguments = (ins AnyMemRef:$part, Variadic<Index>:$parameters);
  let results = (outs HPF_ArrayType:$result);
  let assemblyFormat = [{
    $part (`(` $parameters^ `)`)? attr-dict
    `:` type($part) `to` qualified(type($result))
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    ::mlir::Value getViewSource() { return getPart(); }
  }];
}

def HPF_Shard : AnyTypeOf<[AnyRankedTensor, AnyMemRef]>;

class HPF_ShardOp<string mnemonic, list<Trait> traits = []>
    : HPF_Op<mnemonic, traits # [AttrSizedOperandSegments, HPF_CallsRuntime,
        DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  dag shardingArguments = (ins
    OptionalAttr<FlatSymbolRefAttr>:$grid,
    OptionalAttr<Shard_GridAxesArrayAttr>:$split_axes,
    Variadic<I64>:$halo_sizes,
    DefaultValuedAttr<DenseI64ArrayAttr, "{}">:$static_halo_sizes,
    Variadic<I64>:$offsets,
    DefaultValuedAttr<DenseI64ArrayAttr, "{}">:$static_offsets);
  string shardingFormat = [{
    (`on` $grid^ `split_axes` `=` $split_axes)?
    (`halo_sizes` `=`
     custom<DynamicIndexList>($halo_sizes, $static_halo_sizes)^)?
    (`sharded_dims_offsets` `=`
     custom<DynamicIndexList>($offsets, $static_offsets)^)?
  }];
  let hasVerifier = 1;
}

def HPF_FromShardOp : HPF_ShardOp<"from_shard"> {
  let summary = "Copy a tensor that the shard dialect has split into an array";
  let description = [{
    Each rank gives its shard, as a tensor or a memref. The clauses are those
    of `shard.sharding`; halos are not read. The array may have any mapping.
    Without a grid every rank gives the whole tensor, and `--shard-partition`
    adds the clauses from the operand's annotation. Collective.

    ```mlir
    hpf.from_shard %mine into %a on @grid split_axes = [[0], [1]]
        : tensor<4x2xf32>, !hpf.array<8x6xf32, [cyclic, *]>
    ```

    Constraints:
    - The shard has the rank and element type of the array, and the extents
      that `shard.shard_shape` gives for the array's, plus its halos.
    - At most one axis of the grid is `?`. It takes up the job's ranks.
    - Offsets ascend from 0 to the array's extent, on axes that are not `?`.
  }];
  let arguments = !con((ins Arg<HPF_Shard, "", [MemRead]>:$shard,
                            Arg<HPF_ArrayType, "", [MemWrite]>:$array),
                       shardingArguments);
  let assemblyFormat = "$shard `into` $array" # shardingFormat # [{
    attr-dict `:` type($shard) `,` qualified(type($array))
  }];
}

def HPF_ToShardOp : HPF_ShardOp<"to_shard", [DestinationStyleOpInterface]> {
  let summary = "Copy an array into a tensor that the shard dialect has split";
  let description = [{
    The inverse of `hpf.from_shard`, with the same clauses and constraints. It
    writes a memref in place, and yields the new value of a tensor. Halos keep
    their values. Collective.

    ```mlir
    %mine = hpf.to_shard %a into %empty on @grid split_axes = [[], [0]]
        : !hpf.array<8x6xf32, [cyclic, *]>, tensor<8x3xf32> -> tensor<8x3xf32>
    ```
  }];
  let arguments = !con((ins Arg<HPF_ArrayType, "", [MemRead]>:$array,
                            Arg<HPF_Shard, "", [MemWrite]>:$shard),
                       shardingArguments);
  let results = (outs Optional<AnyRankedTensor>:$result);
  let assemblyFormat = "$array `into` $shard" # shardingFormat # [{
    attr-dict `:` qualified(type($array)) `,` type($shard)
    (`->` type($result)^)?
  }];
  let extraClassDeclaration = [{
    ::mlir::MutableOperandRange getDpsInitsMutable() {
      return getShardMutable();
    }
  }];
}

#endif // HPF_DIALECT_HPF_IR_PARTOPS_TD
