// RUN: hpf-opt %s --pass-pipeline='builtin.module(func.func(sharding-propagation, shard-partition))' -o %t
// RUN: FileCheck %s < %t
// RUN: hpf-opt %t --one-shot-bufferize=bufferize-function-boundaries \
// RUN:   --hpf-lower-shards --canonicalize | FileCheck %s --check-prefix=LOWERED

// LOWERED-NOT: shard.grid
shard.grid @grid(shape = 2x3)

!array = !hpf.array<8x6xf32, [cyclic, *]>

// The sharding travels from the op to the argument. Even shards need no loop
// and no copy, and the grid's axes are reversed.
// CHECK-LABEL: @even(%{{.*}}: tensor<4x2xf32>
// CHECK: hpf.from_shard {{.*}} on @grid split_axes = {{\[\[}}0], [1]] : tensor<4x2xf32>
// LOWERED-LABEL: @even
// LOWERED-NEXT: hpf.wrap_part %arg0 {{.*}} [d1, d0] in #hpf.template<6x8, [block, block] onto [3, 2]>>
// LOWERED-NEXT: hpf.section_assign %arg1[0:7, 0:5] = %{{.*}}[0:7, 0:5]
// LOWERED-NEXT: hpf.free
// LOWERED-NEXT: return
func.func @even(%x: tensor<8x6xf32>, %a: !array) {
  %tiles = shard.sharding @grid split_axes = [[0], [1]] : !shard.sharding
  %read = shard.shard %x to %tiles : tensor<8x6xf32>
  %used = shard.shard %read to %tiles annotate_for_users : tensor<8x6xf32>
  hpf.from_shard %used into %a : tensor<8x6xf32>, !array
  return
}

// CHECK-LABEL: @halos
// CHECK: hpf.to_shard {{.*}} split_axes = {{\[\[}}], [1]] halo_sizes = [1, 2] {{.*}} -> tensor<8x5xf32>
// LOWERED-LABEL: @halos
// LOWERED: memref.subview %arg0[0, 1] [8, 2]
func.func @halos(%x: tensor<8x6xf32>, %a: !array) -> tensor<8x6xf32> {
  %columns = shard.sharding @grid split_axes = [[], [1]] halo_sizes = [1, 2]
      : !shard.sharding
  %given = shard.shard %x to %columns : tensor<8x6xf32>
  %into = shard.shard %given to %columns annotate_for_users : tensor<8x6xf32>
  %y = hpf.to_shard %a into %into : !array, tensor<8x6xf32> -> tensor<8x6xf32>
  %result = shard.shard %y to %columns : tensor<8x6xf32>
  return %result : tensor<8x6xf32>
}

// CHECK-LABEL: @replicated
// CHECK: hpf.from_shard %arg0 into %arg1 : tensor<8x6xf32>
// LOWERED-LABEL: @replicated
// LOWERED-NEXT: hpf.scatter %arg0 into %arg1
func.func @replicated(%x: tensor<8x6xf32>, %a: !array) {
  %copies = shard.sharding @grid split_axes = [[]] : !shard.sharding
  %given = shard.shard %x to %copies : tensor<8x6xf32>
  %read = shard.shard %given to %copies annotate_for_users : tensor<8x6xf32>
  hpf.from_shard %read into %a : tensor<8x6xf32>, !array
  return
}
