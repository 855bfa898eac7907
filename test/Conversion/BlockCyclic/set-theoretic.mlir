// RUN: hpf-opt %s --lower-blockcyclic=cmu | FileCheck %s --check-prefixes=CHECK,CMU
// RUN: hpf-opt %s --lower-blockcyclic=osu --mlir-print-elementsattrs-with-hex-if-larger=-1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,OSU

!a = !hpf.array<24xf32, [cyclic(3)] onto [2]>
!b = !hpf.array<12xf32, [cyclic(2)] onto [3]>
!k = !hpf.array<24xf32, [cyclic(?)] onto [2]>

// A row is a count, then for each segment its length, its first iteration and
// their step, its first address and their step, the partner, and the same two
// for the partner's addresses. Sender 0 has two segments, both for receiver 1:
// the addresses 2 0 go to 5 11, and 3 1 go to 3 9.
// CMU-NOT:     memref.global
// OSU:         @hpf_sets : memref<3x17xi64> = dense<{{\[}}[2,
// OSU-SAME:        2, 4, 6, 3, -2, 1, 3, 6,
// OSU-SAME:        2, 5, 6, 2, -2, 1, 5, 6],

// CHECK-LABEL: func @copy
// CHECK:         hpf.exchange {{.*}} {private_order}
// CMU:             call @hpfIntersectBegin
// CMU:             scf.while
// CMU-NEXT:          call @hpfIntersectNext
// OSU-NOT:         call
// OSU:             memref.get_global @hpf_sets
// CHECK:           scf.for
// CHECK:             scf.for
// CHECK:               memref.load {{.*}} memref<?xf32>
// CHECK-NEXT:          memref.store {{.*}} memref<?xf32>
// CHECK:         } store {
func.func @copy(%a: !a, %b: !b) {
  hpf.section_assign %a[1:23:2] = %b[11:0:-1] : !a, !b
  return
}

// CHECK-LABEL: func @run_time_block_size
// CMU:           call @hpfOffsetWalk
// CMU:           scf.for {{.*}} iter_args
// OSU:           call @hpfKeptSets
// OSU:           scf.for
// CHECK:           scf.for
// CHECK:             memref.store %arg1
func.func @run_time_block_size(%a: !k, %x: f32) {
  hpf.section_assign %a[1:23:2] = %x : !k, f32
  return
}
