// Hands a cyclic matrix to upstream's shard dialect in tiles, squares them with
// linalg, and takes them back into blocks of columns. docs/embedding.md has the
// commands that build it and run it on 4 ranks.

shard.grid @grid(shape = 2x2)

!cyclic = !hpf.array<4x6xi32, [cyclic, *]>
!columns = !hpf.array<4x6xi32, [*, block]>
!whole = tensor<4x6xi32>

// It is written for whole tensors; --shard-partition makes it work on shards.
func.func @square(%a: !cyclic, %b: !columns) {
  %tiles = shard.sharding @grid split_axes = [[0], [1]] : !shard.sharding
  %empty = tensor.empty() : !whole
  %0 = shard.shard %empty to %tiles : !whole
  %1 = shard.shard %0 to %tiles annotate_for_users : !whole
  %x = hpf.to_shard %a into %1 : !cyclic, !whole -> !whole
  %2 = shard.shard %x to %tiles : !whole
  %3 = shard.shard %2 to %tiles annotate_for_users : !whole
  %y = linalg.mul ins(%3, %3 : !whole, !whole) outs(%3 : !whole) -> !whole
  %4 = shard.shard %y to %tiles : !whole
  %5 = shard.shard %4 to %tiles annotate_for_users : !whole
  hpf.from_shard %5 into %b : !whole, !columns
  return
}

func.func private @printMemrefI32(memref<*xi32>)

func.func @main() {
  %a = hpf.create : !cyclic
  %b = hpf.create : !columns
  hpf.forall %a[0:3, 0:5] : !cyclic at (%i, %j) {
    %number = affine.apply affine_map<(i, j) -> (6 * i + j)>(%i, %j)
    %x = arith.index_cast %number : index to i32
    hpf.result %x : i32
  }
  call @square(%a, %b) : (!cyclic, !columns) -> ()

  %c0 = arith.constant 0 : index
  %matrix = memref.alloca() : memref<4x6xi32>
  hpf.gather %b into %matrix root %c0 : !columns, memref<4x6xi32>
  %rank = hpf.rank
  %isFirst = arith.cmpi eq, %rank, %c0 : index
  scf.if %isFirst {
    %unranked = memref.cast %matrix : memref<4x6xi32> to memref<*xi32>
    func.call @printMemrefI32(%unranked) : (memref<*xi32>) -> ()
  }
  hpf.free %a : !cyclic
  hpf.free %b : !columns
  return
}
