// RUN: hpf-opt %s --split-input-file --verify-diagnostics

func.func @create_without_mapping() {
  // expected-error @below {{a new array needs a mapping such as [block]}}
  %a = hpf.create : !hpf.array<4xf32>
  return
}

// -----

func.func @create_lacks_operand(%n: index) {
  // expected-error @below {{expected 2 operands for the '?' of}}
  %a = hpf.create(%n) : !hpf.array<?xf32, [cyclic(?)]>
  return
}

// -----

!a = !hpf.array<40xf64, [cyclic(4)] onto [3]>
func.func @cast_changes_element(%a: !a) {
  // expected-error @below {{element types differ: target has 'f32', source has 'f64'}}
  %b = hpf.cast %a : !a to !hpf.array<?xf32>
  return
}

// -----

!a = !hpf.array<40xf64, [cyclic(4)] onto [3]>
func.func @cast_changes_rank(%a: !a) {
  // expected-error @below {{cannot change the rank from 1 to 2}}
  %b = hpf.cast %a : !a to !hpf.array<?x?xf64>
  return
}

// -----

!a = !hpf.array<40xf64, [cyclic(4)] onto [3]>
func.func @cast_changes_extent(%a: !a) {
  // expected-error @below {{cannot change the extent of dimension 0 from 40 to 41}}
  %b = hpf.cast %a : !a to !hpf.array<41xf64>
  return
}

// -----

!a = !hpf.array<40xf64, [cyclic(4)] onto [3]>
func.func @cast_changes_layout(%a: !a) {
  // expected-error @below {{cannot change the block size of dimension 0 from 4 to 14}}
  %b = hpf.cast %a : !a to !hpf.array<40xf64, [block] onto [3]>
  return
}

// -----

!a = !hpf.array<40xf64, [cyclic(4)] onto [3]>
func.func @extent_of_missing_dimension(%a: !a) {
  // expected-error @below {{names dimension 1 of an array of rank 1}}
  %n = hpf.extent %a, 1 : !a
  return
}

// -----

!a = !hpf.array<40xf64, [cyclic(4)] onto [3]>
func.func @get_out_of_bounds(%a: !a) {
  // expected-error @below {{40 selects element 40, but the extent is 40}}
  %x = hpf.get %a[40] : !a
  return
}

// -----

!a = !hpf.array<40xf64, [cyclic(4)] onto [3]>
func.func @set_triplet(%a: !a, %x: f64) {
  // expected-error @below {{takes single indices, not triplets}}
  hpf.set %a[0:3] = %x : !a
  return
}

// -----

!a = !hpf.array<40xf64, [cyclic(4)] onto [3]>
func.func @too_many_subscripts(%a: !a, %x: f64) {
  // expected-error @below {{expected 1 subscripts for the target, but got 2}}
  hpf.section_assign %a[0:3, 1] = %x : !a, f64
  return
}

// -----

!a = !hpf.array<40xf64, [cyclic(4)] onto [3]>
func.func @operand_missing(%a: !a) {
  // expected-error @below {{expected 1 subscript operands for the element, but got 0}}
  %x = "hpf.get"(%a) <{subscripts = #hpf.subscripts<[?]>}> : (!a) -> f64
  return
}

// -----

!a = !hpf.array<40xf64, [cyclic(4)] onto [3]>
func.func @zero_stride(%a: !a, %x: f64, %n: index) {
  // expected-error @below {{the target has stride 0 in dimension 0}}
  hpf.section_assign %a[0:%n:0] = %x : !a, f64
  return
}

// -----

!a = !hpf.array<40xf64, [cyclic(4)] onto [3]>
func.func @target_out_of_bounds(%a: !a, %x: f64) {
  // expected-error @below {{the target is out of bounds in dimension 0: 0:45:5 selects element 40, but the extent is 40}}
  hpf.section_assign %a[0:45:5] = %x : !a, f64
  return
}

// -----

!a = !hpf.array<40xf64, [cyclic(4)] onto [3]>
func.func @source_out_of_bounds(%a: !a) {
  // expected-error @below {{the source is out of bounds in dimension 0: 2:-1:-1 selects element -1}}
  hpf.section_assign %a[0:3] = %a[2:-1:-1] : !a, !a
  return
}

// -----

!a = !hpf.array<40xf64, [cyclic(4)] onto [3]>
func.func @source_longer_than_target(%a: !a) {
  // expected-error @below {{in dimension 0: target has 10 elements, source has 14}}
  hpf.section_assign %a[0:39:4] = %a[0:39:3] : !a, !a
  return
}

// -----

!a = !hpf.array<40xf64, [cyclic(4)] onto [3]>
func.func @ranks_differ(%a: !a, %n: index) {
  // expected-error @below {{target has rank 1, source has rank 0}}
  hpf.section_assign %a[0:%n] = %a[%n] : !a, !a
  return
}

// -----

!a = !hpf.array<40xf64, [cyclic(4)] onto [3]>
func.func @wrong_scalar(%a: !a, %x: f32) {
  // expected-error @below {{expected the source to be an array or of type 'f64', but got 'f32'}}
  hpf.section_assign %a[0:3] = %x : !a, f32
  return
}

// -----

!a = !hpf.array<40xf64, [cyclic(4)] onto [3]>
func.func @scalar_with_subscripts(%a: !a, %x: f64) {
  // expected-error @below {{a scalar source takes no subscripts}}
  hpf.section_assign %a[0:3] = %x[0:3] : !a, f64
  return
}

// -----

!a = !hpf.array<40xf64, [cyclic(4)] onto [3]>
func.func @array_without_subscripts(%a: !a) {
  // expected-error @below {{an array source needs subscripts}}
  hpf.section_assign %a[0:39] = %a : !a, !a
  return
}

// -----

!a = !hpf.array<40xf64, [cyclic(4)] onto [3]>
func.func @elements_differ(%a: !a, %b: !hpf.array<40xi64>) {
  // expected-error @below {{element types differ: target has 'f64', source has 'i64'}}
  hpf.section_assign %a[0:3] = %b[0:3] : !a, !hpf.array<40xi64>
  return
}

// -----

!a = !hpf.array<40xf64, [cyclic(4)] onto [3]>
func.func @gather_into_short_memref(%a: !a, %m: memref<39xf64>) {
  // expected-error @below {{target has 39 elements, source has 40}}
  hpf.gather %a into %m : !a, memref<39xf64>
  return
}

// -----

!a = !hpf.array<40xf64, [cyclic(4)] onto [3]>
func.func @scatter_from_matrix(%a: !a, %m: memref<40x1xf64>) {
  // expected-error @below {{target has rank 1, source has rank 2}}
  hpf.scatter %m into %a : memref<40x1xf64>, !a
  return
}

// -----

!a = !hpf.array<40xf64, [cyclic(4)] onto [3]>
func.func @gather_into_other_space(%a: !a, %m: memref<40xf64, 1>) {
  // expected-error @below {{expected a strided memref in the default memory space}}
  hpf.gather %a into %m : !a, memref<40xf64, 1>
  return
}

// -----

func.func @wrap_scalar(%m: memref<f64>) {
  // expected-error @below {{the array has rank 0}}
  %w = hpf.wrap %m : memref<f64>
  return
}

// -----

!a = !hpf.array<40xf64, [cyclic(4)] onto [3]>
func.func @redistribute_changes_extent(%a: !a) {
  // expected-error @below {{target has 41 elements, source has 40}}
  %b = hpf.redistribute %a : !a to !hpf.array<41xf64, [block]>
  return
}

// -----

!a = !hpf.array<40xf64, [cyclic(4)] onto [3]>
func.func @redistribute_to_short_blocks(%a: !a) {
  // expected-error @below {{block(4) on 2 processors holds only 8 of 40 elements}}
  %b = hpf.redistribute %a : !a to !hpf.array<?xf64, [block(4)] onto [2]>
  return
}

// -----

!a = !hpf.array<4x6xf32, [block, *]>
func.func @transpose_does_not_conform(%a: !a, %b: !a) {
  // expected-error @below {{in dimension 0: target has 4 elements, source has 6}}
  hpf.transpose %a[0:3, 0:5] = %b[0:3, 0:5] permutation [1, 0] : !a, !a
  return
}

// -----

!a = !hpf.array<4x6xf32, [block, *]>
func.func @transpose_repeats_dimension(%a: !a, %b: !a) {
  // expected-error @below {{permutation of the 2 dimensions of the source's section, but got [1, 1]}}
  hpf.transpose %a[0:3, 0:3] = %b[0:3, 0:3] permutation [1, 1] : !a, !a
  return
}
