// RUN: hpf-opt %s --split-input-file --verify-diagnostics

!m = !hpf.array<8x8xf64>
func.func @scalar_subscript_is_no_dimension(%m: !m, %s: index) {
  // expected-error @below {{names dimension 1 of a section of rank 1}}
  hpf.cshift %m[0:7, 0] = %m[0:7, 1] dim 1 by %s : !m, !m
  return
}

// -----

!m = !hpf.array<8x8xf64>
func.func @spread_adds_a_dimension(%m: !m) {
  // expected-error @below {{expected the source to have 1 triplets, but got 2}}
  hpf.spread %m[0:7, 0:7] = %m[0:7, 0:7] dim 0 : !m, !m
  return
}

// -----

!m = !hpf.array<8x8xf64>
func.func @inner_lengths_differ(%m: !m) {
  // expected-error @below {{left factor has 3 elements in dimension 1, right factor has 4 in dimension 0}}
  hpf.matmul %m[0:7, 0:7] = %m[0:7, 0:2], %m[0:3, 0:7] : !m, !m, !m
  return
}

// -----

!v = !hpf.array<8xf64>
func.func @product_of_two_vectors(%v: !v) {
  // expected-error @below {{but got sections of ranks 1 and 1}}
  hpf.matmul %v[0] = %v[0:7], %v[0:7] : !v, !v, !v
  return
}

// -----

!m = !hpf.array<8x8xi1>
func.func @difference_of_flags(%m: !m) {
  // expected-error @below {{cannot subtract a product of i1}}
  hpf.matmul %m[0:7, 0:7] -= %m[0:7, 0:7], %m[0:7, 0:7] : !m, !m, !m
  return
}

// -----

!v = !hpf.array<8xf64>
func.func @indices_are_integers(%v: !v) {
  // expected-error @below {{expected index array 0 to hold index, or integers of 8, 16, 32 or 64 bits, but got 'f64'}}
  hpf.indirect_read %v[0:7] = %v[0:7] at (%v[0:7] : !v) : !v, !v
  return
}

// -----

!v = !hpf.array<8xi32>
func.func @one_origin_for_each_index_array(%v: !v, %o: index) {
  // expected-error @below {{expected 1 origins, but got 2}}
  hpf.indirect_read %v[0:7] = %v[0:7] at (%v[0:7] : !v) origins(%o, %o) : !v, !v
  return
}

// -----

!v = !hpf.array<8xi32>
func.func @kind_suits_the_elements(%v: !v) {
  // expected-error @below {{cannot combine elements of 'i32' by addf}}
  hpf.indirect_write addf %v[0:7] at (%v[0:7] : !v) = %v[0:7] : !v, !v
  return
}
