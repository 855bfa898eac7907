// RUN: hpf-opt %s --split-input-file --lower-blockcyclic=riacs | FileCheck %s -DMETHOD=0
// RUN: hpf-opt %s --split-input-file --lower-blockcyclic=rice | FileCheck %s -DMETHOD=1
// RUN: hpf-opt %s --split-input-file --lower-blockcyclic=lsu | FileCheck %s -DMETHOD=2

!a = !hpf.array<60xf32, [cyclic(4)] onto [3]>

// CHECK:       @hpf_address_gaps : memref<3x4xi64>
// CHECK-SAME{LITERAL}: dense<[[7, 2, 9, 2], [9, 2, 7, 2], [2, 7, 2, 9]]>
// CHECK-LABEL: func @figure1
// CHECK-NOT:     call
// CHECK:         %[[ME:.*]] = hpf.layout coordinate
// CHECK:         %[[GAPS:.*]] = memref.get_global @hpf_address_gaps
// CHECK:         scf.while (%[[ADDRESS:.*]] = %{{.*}}, %[[ENTRY:.*]] = %c0)
// CHECK-NEXT:      arith.cmpi ne, %[[ADDRESS]]
// CHECK:         } do {
// CHECK-NOT:       scf.
// CHECK:           %[[WORD:.*]] = memref.load %[[GAPS]][%[[ME]], %[[ENTRY]]]
// CHECK-NEXT:      %[[GAP:.*]] = arith.index_cast %[[WORD]]
// CHECK-NEXT:      %[[NEXT:.*]] = arith.addi %[[ADDRESS]], %[[GAP]]
// CHECK:           memref.store %arg1, %{{.*}}[%[[ADDRESS]]]
// CHECK-NEXT:      scf.yield %[[NEXT]]
// The same loop follows for storage that is not contiguous.
// CHECK:         } else {
// CHECK:           scf.while
func.func @figure1(%a: !a, %x: f32) {
  hpf.section_assign %a[0:59:5] = %x : !a, f32
  return
}

// -----

!a = !hpf.array<60xf32, [cyclic(4)] onto [3]>

// CHECK:       @hpf_address_gaps {{.*}} dense<{{\[}}[-2, -9, -2, -7],
// CHECK-LABEL: func @negative_stride
func.func @negative_stride(%a: !a, %x: f32) {
  hpf.section_assign %a[58:0:-5] = %x : !a, f32
  return
}

// -----

!a = !hpf.array<4000000000xf32, [block] onto [4]>

// CHECK:       @hpf_address_gaps : memref<4x1xi64> = dense<3>
// CHECK-LABEL: func @block_is_one_interval
func.func @block_is_one_interval(%a: !a, %x: f32) {
  hpf.section_assign %a[0:3999999999:3] = %x : !a, f32
  return
}

// -----

!a = !hpf.array<32xf32, [3 * d0 + 1] in #hpf.template<100, [cyclic(4)] onto [4]>>

// Processor 0 stores the elements 0 5 6 11 16 21 22 27, of which the section
// selects those at the addresses 0 2 5 7.
// CHECK:       @hpf_address_gaps {{.*}} dense<{{\[}}[2, 3, 2,
// CHECK-LABEL: func @aligned
// CHECK-NOT:     call
// CHECK:         scf.while
func.func @aligned(%a: !a, %x: f32) {
  hpf.section_assign %a[0:31:3] = %x : !a, f32
  return
}

// -----

!fits = !hpf.array<100000xf32, [cyclic(252)] onto [16]>
!exceeds = !hpf.array<100000xf32, [cyclic(253)] onto [16]>

// CHECK:       @hpf_address_gaps : memref<16x252xi64>
// CHECK-LABEL: func @limit_of_64_kb
// CHECK:         hpf.sweep %arg0
// CHECK-NOT:       call
// CHECK:         hpf.sweep %arg1
// CHECK:           call @hpfDeltaTable
func.func @limit_of_64_kb(%a: !fits, %b: !exceeds, %x: f32) {
  hpf.section_assign %a[0:99999] = %x : !fits, f32
  hpf.section_assign %b[0:99999] = %x : !exceeds, f32
  return
}

// -----

!a = !hpf.array<60x60xf32, [cyclic(?), cyclic(?)]>

// Both tables are requested before the nest.
// CHECK-LABEL:   func @run_time_block_sizes
// CHECK-COUNT-2:   call @hpfDeltaTable({{.*}}, %c[[METHOD]]_i64)
// CHECK-COUNT-2:   scf.while
// CHECK-NOT:       call @
// CHECK:           memref.store %arg1
func.func @run_time_block_sizes(%a: !a, %x: f32) {
  hpf.section_assign %a[0:59:5, 0:59:7] = %x : !a, f32
  return
}

// -----

!a = !hpf.array<60xf32, [cyclic(4)] onto [3]>
!b = !hpf.array<40xf32, [cyclic(5)] onto [2]>

// One loop seeks the start of the tile. The other finds each element's partner.
// CHECK:         @hpf_iteration_gaps{{.*}} : memref<3x4xi64>
// CHECK-SAME{LITERAL}: dense<[[3, 2, 5, 2], [5, 2, 3, 2], [2, 3, 2, 5]]>
// CHECK-LABEL:   func @copy
// CHECK:           pack {
// CHECK-COUNT-2:     scf.while
// CHECK:               %[[BLOCK:.*]] = arith.divui %{{.*}}, %c4
// CHECK-NEXT:          arith.remui %[[BLOCK]], %c3
// CHECK:           } store {
// CHECK-COUNT-2:     scf.while
// CHECK:               %[[BLOCK:.*]] = arith.divui %{{.*}}, %c5
// CHECK-NEXT:          arith.remui %[[BLOCK]], %c2
func.func @copy(%a: !a, %b: !b) {
  hpf.section_assign %a[0:59:5] = %b[3:36:3] : !a, !b
  return
}
