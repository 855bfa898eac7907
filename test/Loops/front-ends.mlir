// RUN: hpf-opt %s --canonicalize --hpf-parallelize-loops=warn-sequential \
// RUN:   --verify-diagnostics | FileCheck %s

!a = !hpf.array<?xf32, [block]>

func.func @arguments_may_alias(%a: !a, %b: !a, %n: index) {
  // expected-warning @below {{in an earlier iteration, as their arrays may alias}}
  affine.for %i = 0 to %n {
    %x = hpf.get %b[%i] : !a
    hpf.set %a[%i] = %x : !a
  }
  return
}

// CHECK-LABEL: @affine_loop_keeps_its_assertion
// CHECK: hpf.section_assign
// CHECK-NOT: hpf.set
func.func @affine_loop_keeps_its_assertion(%a: !a, %n: index, %shift: index) {
  affine.for %i = 0 to %n {
    %x = hpf.get %a[%i] : !a
    %j = affine.apply affine_map<(i)[shift] -> (i + shift)>(%i)[%shift]
    hpf.set %a[%j] = %x : !a
  } {hpf.independent}
  return
}

// CHECK-LABEL: @index_of_32_bits
// CHECK: hpf.reduce product
// CHECK-NOT: hpf.get
func.func @index_of_32_bits(%a: !a, %first: i32, %end: i32, %step: i32,
                            %initial: f32) -> f32 {
  %product = scf.for %i = %first to %end step %step
      iter_args(%old = %initial) -> f32 : i32 {
    %index = arith.index_cast %i : i32 to index
    %x = hpf.get %a[%index] : !a
    %new = arith.mulf %old, %x : f32
    scf.yield %new : f32
  }
  return %product : f32
}

// CHECK-LABEL: @ranks_disagree
func.func @ranks_disagree(%a: !a, %x: f32) {
  %rank = hpf.rank
  // expected-warning @below {{because it may differ from rank to rank}}
  affine.for %i = 0 to %rank {
    hpf.set %a[%i] = %x : !a
  }
  return
}
