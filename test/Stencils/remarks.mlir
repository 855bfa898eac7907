// RUN: hpf-opt %s --hpf-fuse=remarks --hpf-form-stencils=remarks \
// RUN:   --hpf-expire-halos --verify-diagnostics | hpf-opt | FileCheck %s

!v = !hpf.array<100xf64, [block]>

func.func private @inspect(!v)

// CHECK-LABEL: func @temporary_is_dropped
// CHECK-NOT: hpf.create
// CHECK: hpf.reduce
// CHECK-NEXT: arith.mulf %{{[a-z0-9]+}}, %{{[a-z0-9]+}} : f64
// CHECK-NEXT: arith.addf {{.*}} fastmath<contract>
// CHECK-NOT: hpf.free
func.func @temporary_is_dropped(%a: !v, %b: !v) -> f64 {
  %t = hpf.create : !v
  // expected-remark @below {{fused into the statement that reads its result}}
  hpf.forall %t[0:99] : !v with (%x = %a[0:99] : !v) {
    %square = arith.mulf %x, %x fastmath<contract> : f64
    hpf.result %square : f64
  }
  %total = hpf.reduce sum with (%x = %t[0:99] : !v, %y = %b[0:99] : !v) -> f64 {
    %sum = arith.addf %x, %y fastmath<contract> : f64
    hpf.result %sum : f64
  }
  hpf.free %t : !v
  return %total : f64
}

// CHECK-LABEL: func @temporary_outlives_its_input
// CHECK: hpf.create
func.func @temporary_outlives_its_input(%a: !v, %b: !v) {
  %t = hpf.create : !v
  hpf.forall %t[0:99] : !v with (%x = %a[0:99] : !v) {
    %minus = arith.negf %x : f64
    hpf.result %minus : f64
  }
  call @inspect(%a) : (!v) -> ()
  hpf.section_assign %b[0:99] = %t[0:99] : !v, !v
  hpf.free %t : !v
  return
}

// CHECK-LABEL: func @circular_shift_needs_no_copy
// CHECK-SAME: (%[[A:.*]]: !hpf{{.*}}, %[[B:.*]]: !hpf
// CHECK-NOT: hpf.create
// CHECK: hpf.stencil_operand %[[A]][0:99] shift [%
// CHECK: %[[RAN:.*]] = hpf.stencil
// CHECK: scf.if %[[RAN]]
// CHECK: hpf.cshift
func.func @circular_shift_needs_no_copy(%a: !v, %b: !v) {
  %c1 = arith.constant 1 : index
  %t = hpf.create : !v
  hpf.cshift %t[0:99] = %a[0:99] dim 0 by %c1 : !v, !v
  // expected-remark @below {{reads its shifted inputs through halos}}
  hpf.forall %b[0:99] : !v with (%x = %t[0:99] : !v) {
    hpf.result %x : f64
  }
  hpf.free %t : !v
  return
}

// CHECK-LABEL: func @colours_in_an_inner_loop
// CHECK: hpf.stencil {{.*}} per_step 2 steps %{{.*}} colourings [1, 1]
func.func @colours_in_an_inner_loop(%a: !v, %steps: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  // expected-remark @below {{tiled over time: 2 statements a step}}
  scf.for %step = %c0 to %steps step %c1 {
    scf.for %colour = %c0 to %c2 step %c1 {
      // expected-remark @below {{red-black mask}}
      hpf.forall %a[1:98] : !v at (%i) with (%x = %a[0:97] : !v) {
        %parity = arith.andi %i, %c1 : index
        %isDue = arith.cmpi eq, %parity, %colour : index
        hpf.result %x if %isDue : f64
      }
    }
  }
  return
}

func.func @call_between_steps(%a: !v, %b: !v, %steps: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %step = %c0 to %steps step %c1 {
    // expected-remark @below {{runs with the statements after it, 2 in all}}
    hpf.forall %b[1:99] : !v with (%x = %a[0:98] : !v) {
      hpf.result %x : f64
    }
    hpf.forall %a[0:98] : !v with (%x = %b[1:99] : !v) {
      hpf.result %x : f64
    }
    // expected-remark @below {{this 'func.call' keeps the loop from being tiled}}
    func.call @inspect(%a) : (!v) -> ()
  }
  return
}
