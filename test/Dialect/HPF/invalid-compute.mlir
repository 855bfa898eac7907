// RUN: hpf-opt %s --split-input-file --verify-diagnostics

!v = !hpf.array<8xf64>
func.func @input_longer_than_target(%v: !v) {
  // expected-error @below {{sections do not conform in dimension 0: the target has 4 elements, the 1st input has 8}}
  hpf.forall %v[0:3] : !v with (%x = %v[0:7] : !v) {
    hpf.result %x : f64
  }
  return
}

// -----

!a = !hpf.array<8x6xf64>
!v = !hpf.array<8xf64>
func.func @input_follows_shorter_dimension(%a: !a, %v: !v) {
  // expected-error @below {{sections do not conform in dimension 1: the target has 6 elements, the 1st input has 8}}
  hpf.forall %a[0:7, 0:5] : !a with (%x = %v[0:7] along [1] : !v) {
    hpf.result %x : f64
  }
  return
}

// -----

!v = !hpf.array<8xf64>
func.func @input_out_of_bounds(%v: !v) {
  // expected-error @below {{the 1st input is out of bounds in dimension 0: 1:8:1 selects element 8, but the extent is 8}}
  hpf.forall %v[0:7] : !v with (%x = %v[1:8] : !v) {
    hpf.result %x : f64
  }
  return
}

// -----

!v = !hpf.array<8xf64>
func.func @axis_beyond_rank(%v: !v) {
  // expected-error @below {{operand #1 follows dimension 1, but the iterations have rank 1}}
  hpf.forall %v[0:7] : !v with (%x = %v[0:7] along [1] : !v) {
    hpf.result %x : f64
  }
  return
}

// -----

!a = !hpf.array<8x6xf64>
!v = !hpf.array<8xf64>
func.func @axis_followed_twice(%a: !a, %v: !v) {
  // expected-error @below {{operand #1 follows dimension 0 twice}}
  hpf.forall %v[0:5] : !v with (%x = %a[0:5, 0:5] along [0, 0] : !a) {
    hpf.result %x : f64
  }
  return
}

// -----

!a = !hpf.array<8x6xf64>
!v = !hpf.array<8xf64>
func.func @too_few_axes(%a: !a, %v: !v) {
  // expected-error @below {{operand #1 has 2 triplets, but follows 1 dimensions}}
  hpf.forall %v[0:5] : !v with (%x = %a[0:5, 0:5] along [0] : !a) {
    hpf.result %x : f64
  }
  return
}

// -----

!a = !hpf.array<8x6xf64>
!v = !hpf.array<8xf64>
func.func @home_is_transposed(%a: !a, %v: !v) {
  // expected-error @below {{operand #0 defines the iterations, so it takes no 'along'}}
  hpf.forall %a[0:5, 0:5] along [1, 0] : !a with (%x = %v[0] : !v) {
    hpf.result %x : f64
  }
  return
}

// -----

!v = !hpf.array<8xf64>
func.func @too_many_iterations(%v: !v) {
  // expected-error @below {{expected 1 iterations after 'at', but got 2}}
  hpf.forall %v[0:7] : !v at (%i, %j) with (%x = %v[0] : !v) {
    hpf.result %x : f64
  }
  return
}

// -----

!v = !hpf.array<8xf64>
func.func @yields_other_type(%v: !v) {
  // expected-error @below {{yields 'index', but the target's elements are 'f64'}}
  hpf.forall %v[0:7] : !v at (%i) {
    hpf.result %i : index
  }
  return
}

// -----

!a = !hpf.array<8x6xf64>
func.func @unknown_kind(%a: !a) {
  // expected-error @below {{but got 'mean'}}
  %r = hpf.reduce mean with (%x = %a[0:7, 0:5] : !a) -> f64 {
    hpf.result %x : f64
  }
  return
}

// -----

!a = !hpf.array<8x6xf64>
func.func @kind_refuses_type(%a: !a) {
  // expected-error @below {{cannot combine values of type 'f64' by 'xor'}}
  %r = hpf.reduce xor with (%x = %a[0:7, 0:5] : !a) -> f64 {
    hpf.result %x : f64
  }
  return
}

// -----

!a = !hpf.array<8x6xf64>
func.func @location_of_sum(%a: !a) {
  // expected-error @below {{cannot locate the result of 'sum'}}
  %r = hpf.reduce sum location with (%x = %a[0:7, 0:5] : !a) -> f64 {
    hpf.result %x : f64
  }
  return
}

// -----

!a = !hpf.array<8x6xf64>
func.func @location_lacks_results(%a: !a) {
  // expected-error @below {{expected the results ('f64', 'index', 'index'), but got ('f64')}}
  %r = hpf.reduce max location with (%x = %a[0:7, 0:5] : !a) -> f64 {
    hpf.result %x : f64
  }
  return
}

// -----

!a = !hpf.array<8x6xf64>
!v = !hpf.array<8xf64>
func.func @location_along_two_dimensions(%a: !a, %v: !v) {
  // expected-error @below {{stores locations along one dimension, but reduces 2}}
  hpf.reduce max location into %v[0] : !v with (%x = %a[0:7, 0:5] : !a) {
    hpf.result %x : f64
  }
  return
}

// -----

!a = !hpf.array<8x6xf64>
!v = !hpf.array<8xf64>
func.func @location_in_floats(%a: !a, %v: !v) {
  // expected-error @below {{cannot store locations in elements of type 'f64'}}
  hpf.reduce max location into %v[0:7] : !v with (%x = %a[0:7, 0:5] : !a) {
    hpf.result %x : f64
  }
  return
}

// -----

!a = !hpf.array<8x6xf64>
!v = !hpf.array<8xf64>
func.func @target_of_reduction_is_too_long(%a: !a, %v: !v) {
  // expected-error @below {{sections do not conform in dimension 1: the 1st input has 6 elements, the target has 8}}
  hpf.reduce sum into %v[0:7] along [1] : !v with (%x = %a[0:7, 0:5] : !a) {
    hpf.result %x : f64
  }
  return
}

// -----

!v = !hpf.array<8xf64>
func.func @statement_in_region(%v: !v, %x: f64) {
  hpf.forall %v[0:7] : !v {
    // expected-error @below {{cannot stand in the region of 'hpf.forall', which only owners run}}
    hpf.set %v[0] = %x : !v
    hpf.result %x : f64
  }
  return
}

// -----

!a = !hpf.array<8xf32>
func.func private @first(!a) -> f32
func.func @call_on_an_array_in_the_region(%a: !a) {
  hpf.forall %a[0:7] : !a {
    // expected-error @below {{'func.call' op cannot stand in the region of 'hpf.forall', which only owners run}}
    %x = func.call @first(%a) : (!a) -> f32
    hpf.result %x : f32
  }
  return
}
