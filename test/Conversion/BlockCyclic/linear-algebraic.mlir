// RUN: hpf-opt %s --lower-blockcyclic=ibm \
// RUN:   | FileCheck %s --check-prefixes=CHECK,IBM --implicit-check-not=scf.for --implicit-check-not=scf.while
// RUN: hpf-opt %s --lower-blockcyclic=mines --verify-diagnostics --mlir-print-local-scope \
// RUN:   | FileCheck %s --check-prefixes=CHECK,MINES --implicit-check-not=scf.for --implicit-check-not=scf.while

!a = !hpf.array<60xf32, [cyclic(4)] onto [3]>
!b = !hpf.array<40xf32, [cyclic(5)] onto [2]>
!k = !hpf.array<60xf32, [cyclic(?)] onto [3]>

// CHECK-LABEL: func @fill
// The loop over courses carries its bounds along, and never divides.
// IBM:         affine.for %{{.*}} iter_args
// IBM-NOT:       {{div|rem}}
// IBM:           affine.for %[[STEPS:.*]] = 0 to
// IBM-NEXT:        arith.muli %[[STEPS]], %c5
// IBM:             memref.store %arg1
// IBM-NOT:       {{div|rem}}
// IBM:           affine.yield

// The Hermite form gives the offset `origin + 3 * course + 5 * counter`, and
// the iteration `3 * course + counter`.
// MINES:       affine.for %[[COURSE:.*]] = affine_map<()[s0] -> ((s0 - 3) ceildiv 12)>()[%[[ORIGIN:[0-9]+]]]
// MINES-SAME:      to affine_map<()[s0] -> ((s0 + 55) floordiv 12 + 1)>()[%[[ORIGIN]]]
// MINES:         affine.for %{{.*}} = max affine_map<(d0)[s0] -> (d0 * -3, (d0 * -3 - s0) ceildiv 5)>(%[[COURSE]])[%[[ORIGIN]]]
// MINES-SAME:        to min affine_map<(d0)[s0] -> (d0 * -3 + 12, (d0 * -3 - s0 + 3) floordiv 5 + 1)>(%[[COURSE]])[%[[ORIGIN]]]
// MINES:           memref.store %arg1
func.func @fill(%a: !a, %x: f32) {
  hpf.section_assign %a[0:59:5] = %x : !a, f32
  return
}

// IBM loops over its courses, the partners' blocks and the elements. Mines
// loops over both sides' courses, the partners and the elements.
// CHECK-LABEL:   func @copy
// CHECK-NOT:       private_order
// CHECK:           pack {
// IBM-COUNT-3:       affine.for
// MINES-COUNT-4:     affine.for
// CHECK-NOT:         affine.for
// CHECK:           } store {
func.func @copy(%a: !a, %b: !b) {
  hpf.section_assign %a[0:59:5] = %b[36:3:-3] : !a, !b
  return
}

// CHECK-LABEL: func @run_time_block_size
// CHECK:         hpf.layout block_size
// CHECK:         affine.for %{{.*}} iter_args
// CHECK:           affine.for
func.func @run_time_block_size(%a: !k, %x: f32) {
  // expected-remark @below {{mines uses ibm's run-time loops in dimension 0: a block size, grid or stride is not a constant}}
  hpf.section_assign %a[0:59:5] = %x : !k, f32
  return
}

// Bounds are parameters of the system, so they need not be constants.
// CHECK-LABEL: func @run_time_bounds
// MINES:         affine.if affine_set<()[s0] : (s0 - 1 >= 0)>
// MINES-NEXT:      affine.for {{.*}} ceildiv 12
func.func @run_time_bounds(%a: !a, %l: index, %h: index, %x: f32) {
  hpf.section_assign %a[%l:%h:5] = %x : !a, f32
  return
}

!wide = !hpf.array<?xf32, [cyclic(1099511627777)] onto [3]>

// CHECK-LABEL: func @huge_coefficients
// CHECK:         affine.for %{{.*}} iter_args
func.func @huge_coefficients(%a: !wide, %b: !wide, %h: index, %g: index) {
  // expected-remark @below {{in dimension 0: its own bounds might overflow}}
  hpf.section_assign %a[0:%h:1000000007] = %b[0:%g:998244353] : !wide, !wide
  return
}
