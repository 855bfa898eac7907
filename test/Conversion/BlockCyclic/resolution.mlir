// RUN: hpf-opt %s --lower-blockcyclic=rtr | FileCheck %s

!a = !hpf.array<60xf32, [cyclic(4)] onto [3]>

// One loop over all 12 iterations, with an owner test.
// CHECK-LABEL: func @fill
// CHECK:         %[[ME:.*]] = hpf.layout coordinate
// CHECK:         scf.for %[[J:.*]] = %c0 to %c12 step %c1 {
// CHECK-NEXT:      %[[CELL:.*]] = arith.muli %[[J]], %c5
// CHECK-NEXT:      %[[BLOCK:.*]] = arith.divui %[[CELL]], %c4
// CHECK-NEXT:      %[[OWNER:.*]] = arith.remui %[[BLOCK]], %c3
// CHECK-NEXT:      %[[MINE:.*]] = arith.cmpi eq, %[[OWNER]], %[[ME]]
// CHECK-NEXT:      scf.if %[[MINE]] {
// CHECK-NOT:         scf.
// CHECK:             memref.store %arg1
func.func @fill(%a: !a, %x: f32) {
  hpf.section_assign %a[0:59:5] = %x : !a, f32
  return
}

!aligned = !hpf.array<32xf32, [3 * d0 + 1] in #hpf.template<100, [cyclic(4)] onto [4]>>

// An aligned array's addresses have no closed form.
// CHECK-LABEL: func @aligned
// CHECK:         scf.for %[[J:.*]] = %c0 to %c32
// CHECK:           scf.if
// CHECK:             call @hpfAddress
func.func @aligned(%a: !aligned, %x: f32) {
  hpf.section_assign %a[0:31] = %x : !aligned, f32
  return
}
