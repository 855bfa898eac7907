// RUN: hpf-opt %s --split-input-file --verify-diagnostics

func.func @region_without_arguments(%a: !hpf.array<?xf32>) {
  // expected-error @below {{expected region 0 to take 2 arguments of type 'i64'}}
  hpf.sweep %a[0:9] : !hpf.array<?xf32> {
    hpf.yield
  }
  return
}

// -----

func.func @fill_of_another_type(%a: !hpf.array<?xf32>, %x: f64) {
  hpf.sweep %a[0:9] : !hpf.array<?xf32> {
  ^bb0(%statement: i64, %tile: i64):
    // expected-error @below {{expected a value of type 'f32', but got 'f64'}}
    hpf.fill %x : f64
    hpf.yield
  }
  return
}

// -----

!a = !hpf.array<?xf32>
func.func @unpack_while_packing(%a: !a) {
  hpf.exchange %a[0:9] = %a[1:10] : !a, !a pack {
  ^bb0(%statement: i64, %tile: i64):
    // expected-error @below {{belongs in the store region}}
    hpf.unpack
    hpf.yield
  } store {
  ^bb0(%statement: i64, %tile: i64):
    hpf.yield
  }
  return
}

// -----

!a = !hpf.array<?xf32>
func.func @ranks_differ(%a: !a) {
  // expected-error @below {{joins sections of rank 1 and 0}}
  hpf.exchange %a[0:9] = %a[1] : !a, !a pack {
  ^bb0(%statement: i64, %tile: i64):
    hpf.yield
  } store {
  ^bb0(%statement: i64, %tile: i64):
    hpf.yield
  }
  return
}

// -----

!a = !hpf.array<?xf32>
func.func @statement_in_a_statement(%a: !a, %x: f32) {
  // expected-error @below {{holds another statement, 'hpf.section_assign', but a context runs one at a time}}
  hpf.sweep %a[0:9] : !a {
  ^bb0(%statement: i64, %tile: i64):
    hpf.section_assign %a[0:9] = %x : !a, f32
    hpf.yield
  }
  return
}

// -----

func.func @loop_outside_a_statement(%a: !hpf.array<?xf32>) {
  // expected-error @below {{must be inside a sweep or an exchange}}
  hpf.for_owned dim 0 of %a[0:9] : !hpf.array<?xf32> {
  ^bb0(%partner: index, %length: index):
  }
  return
}

// -----

!a = !hpf.array<?x?xf32>
func.func @loop_over_a_scalar_subscript(%a: !a) {
  hpf.sweep %a[0:9, 3] : !a {
  ^bb0(%statement: i64, %tile: i64):
    // expected-error @below {{names dimension 1 of a section of rank 1}}
    hpf.for_owned dim 1 of %a[0:9, 3] : !a {
    ^bb0(%partner: index, %length: index):
    }
    hpf.yield
  }
  return
}

// -----

func.func @run_without_a_loop() {
  // expected-error @below {{must be inside an hpf.for_owned}}
  hpf.for_run {
  ^bb0(%position: index, %j: index, %address: index, %theirs: index):
  }
  return
}

// -----

func.func @memory_of_fixed_size(%address: i64) {
  // expected-error @below {{expected a memref of one dynamic dimension, without layout or memory space, but got 'memref<4xf32>'}}
  %m = hpf.memory %address : memref<4xf32>
  return
}
