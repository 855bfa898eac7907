// RUN: hpf-opt %s --hpf-lower-shards --split-input-file --verify-diagnostics

func.func @part_of_other_rank(%m: memref<4xf32>) {
  // expected-error @below {{expected the rank and element type of '!hpf.array<4x4xf32, [block, *]>', but got 'memref<4xf32>'}}
  %a = hpf.wrap_part %m : memref<4xf32> to !hpf.array<4x4xf32, [block, *]>
  return
}

// -----

func.func @part_without_mapping(%m: memref<4xf32>) {
  // expected-error @below {{needs a mapping}}
  %a = hpf.wrap_part %m : memref<4xf32> to !hpf.array<8xf32>
  return
}

// -----

shard.grid @grid(shape = 2)
func.func @shard_of_other_type(%s: memref<4xf64>, %a: !hpf.array<8xf32>) {
  // expected-error @below {{expected the rank and element type}}
  hpf.from_shard %s into %a on @grid split_axes = [[0]]
      : memref<4xf64>, !hpf.array<8xf32>
  return
}

// -----

shard.grid @grid(shape = 2)
func.func @shard_in_other_space(%s: memref<4xf32, 1>, %a: !hpf.array<8xf32>) {
  // expected-error @below {{in the default memory space}}
  hpf.from_shard %s into %a on @grid split_axes = [[0]]
      : memref<4xf32, 1>, !hpf.array<8xf32>
  return
}

// -----

shard.grid @grid(shape = 2)
func.func @no_such_grid(%s: memref<4xf32>, %a: !hpf.array<8xf32>) {
  // expected-error @below {{@other is no shard.grid}}
  hpf.from_shard %s into %a on @other split_axes = [[0]]
      : memref<4xf32>, !hpf.array<8xf32>
  return
}

// -----

shard.grid @grid(shape = 2)
func.func @halos_without_grid(%s: memref<4xf32>, %a: !hpf.array<8xf32>) {
  // expected-error @below {{a sharding needs a grid and split_axes}}
  hpf.from_shard %s into %a halo_sizes = [1, 1]
      : memref<4xf32>, !hpf.array<8xf32>
  return
}

// -----

shard.grid @grid(shape = 2x2)
func.func @too_many_lists(%s: memref<4xf32>, %a: !hpf.array<8xf32>) {
  // expected-error @below {{split_axes has 2 lists, but the rank is 1}}
  hpf.from_shard %s into %a on @grid split_axes = [[0], [1]]
      : memref<4xf32>, !hpf.array<8xf32>
  return
}

// -----

shard.grid @grid(shape = 2)
func.func @axis_beyond_grid(%s: memref<4xf32>, %a: !hpf.array<8xf32>) {
  // expected-error @below {{names axis 1 of a grid of rank 1}}
  hpf.from_shard %s into %a on @grid split_axes = [[1]]
      : memref<4xf32>, !hpf.array<8xf32>
  return
}

// -----

shard.grid @grid(shape = 2)
func.func @axis_twice(%s: memref<4xf32>, %a: !hpf.array<8xf32>) {
  // expected-error @below {{names axis 0 twice}}
  hpf.from_shard %s into %a on @grid split_axes = [[0, 0]]
      : memref<4xf32>, !hpf.array<8xf32>
  return
}

// -----

shard.grid @grid(shape = ?x?)
func.func @two_unknown_axes(%s: memref<4xf32>, %a: !hpf.array<8xf32>) {
  // expected-error @below {{only one axis of the grid may be '?'}}
  hpf.from_shard %s into %a on @grid split_axes = [[0]]
      : memref<4xf32>, !hpf.array<8xf32>
  return
}

// -----

shard.grid @grid(shape = 0)
func.func @empty_grid(%s: memref<4xf32>, %a: !hpf.array<8xf32>) {
  // expected-error @below {{the grid has 0 ranks}}
  hpf.from_shard %s into %a on @grid split_axes = [[0]]
      : memref<4xf32>, !hpf.array<8xf32>
  return
}

// -----

shard.grid @grid(shape = 2)
func.func @one_halo(%s: memref<4xf32>, %a: !hpf.array<8xf32>) {
  // expected-error @below {{expected 2 halo sizes, but got 1}}
  hpf.from_shard %s into %a on @grid split_axes = [[0]] halo_sizes = [1]
      : memref<4xf32>, !hpf.array<8xf32>
  return
}

// -----

shard.grid @grid(shape = 2)
func.func @negative_halo(%s: memref<4xf32>, %a: !hpf.array<8xf32>) {
  // expected-error @below {{a halo has the negative size -1}}
  hpf.from_shard %s into %a on @grid split_axes = [[0]] halo_sizes = [1, -1]
      : memref<4xf32>, !hpf.array<8xf32>
  return
}

// -----

shard.grid @grid(shape = 2)
func.func @halos_and_offsets(%s: memref<4xf32>, %a: !hpf.array<8xf32>) {
  // expected-error @below {{cannot have both halo sizes and offsets}}
  hpf.from_shard %s into %a on @grid split_axes = [[0]] halo_sizes = [1, 1] sharded_dims_offsets = [0, 4, 8]
      : memref<4xf32>, !hpf.array<8xf32>
  return
}

// -----

shard.grid @grid(shape = 2)
func.func @too_few_offsets(%s: memref<4xf32>, %a: !hpf.array<8xf32>) {
  // expected-error @below {{expected 3 offsets, but got 2}}
  hpf.from_shard %s into %a on @grid split_axes = [[0]] sharded_dims_offsets = [0, 8]
      : memref<4xf32>, !hpf.array<8xf32>
  return
}

// -----

shard.grid @grid(shape = 2)
func.func @offsets_end_early(%s: memref<4xf32>, %a: !hpf.array<8xf32>) {
  // expected-error @below {{the offsets 0, 4, 7 do not ascend from 0 to the end of dimension 0}}
  hpf.from_shard %s into %a on @grid split_axes = [[0]] sharded_dims_offsets = [0, 4, 7]
      : memref<4xf32>, !hpf.array<8xf32>
  return
}

// -----

shard.grid @grid(shape = 2)
func.func @offsets_descend(%s: memref<4xf32>, %a: !hpf.array<8xf32>) {
  // expected-error @below {{the offsets 0, 9, 8 do not ascend}}
  hpf.from_shard %s into %a on @grid split_axes = [[0]] sharded_dims_offsets = [0, 9, 8]
      : memref<4xf32>, !hpf.array<8xf32>
  return
}

// -----

shard.grid @grid(shape = ?)
func.func @offsets_on_unknown_axis(%s: memref<4xf32>, %a: !hpf.array<8xf32>) {
  // expected-error @below {{dimension 0 has offsets, but lies on an axis of '?'}}
  hpf.from_shard %s into %a on @grid split_axes = [[0]] sharded_dims_offsets = [0, 4, 8]
      : memref<4xf32>, !hpf.array<8xf32>
  return
}

// -----

shard.grid @grid(shape = 2)
func.func @not_bufferized(%s: tensor<4xf32>, %a: !hpf.array<8xf32>) {
  // expected-error @below {{takes a tensor; run --one-shot-bufferize first}}
  hpf.from_shard %s into %a on @grid split_axes = [[0]]
      : tensor<4xf32>, !hpf.array<8xf32>
  return
}
