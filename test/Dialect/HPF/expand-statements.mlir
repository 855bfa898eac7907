// RUN: hpf-opt %s --hpf-expand-statements | FileCheck %s

!a = !hpf.array<6x?xf32, [block, cyclic]>

// CHECK-LABEL: @gather
// CHECK-NEXT: %[[WHOLE:.*]] = hpf.wrap %arg1 root %arg2
// CHECK-NEXT: %[[COLUMNS:.*]] = hpf.extent %arg0, 1
// CHECK: %[[LAST:.*]] = arith.subi %[[COLUMNS]], %c1
// CHECK-NEXT: hpf.section_assign %[[WHOLE]][0:5, 0:7] = %arg0[0:5, 0:%[[LAST]]] {strategy = "osu"}
// CHECK-NEXT: hpf.free %[[WHOLE]]
func.func @gather(%a: !a, %m: memref<6x8xf32>, %root: index) {
  hpf.gather %a into %m root %root {strategy = "osu"} : !a, memref<6x8xf32>
  return
}

// CHECK-LABEL: @scatter
// CHECK-NEXT: %[[WHOLE:.*]] = hpf.wrap %arg1 :
// CHECK: hpf.section_assign %arg0[0:5, 0:%{{.*}}] = %[[WHOLE]][0:5, 0:7]
// CHECK-NEXT: hpf.free %[[WHOLE]]
func.func @scatter(%a: !a, %m: memref<6x8xf32>) {
  hpf.scatter %m into %a : memref<6x8xf32>, !a
  return
}

!b = !hpf.array<?x?xf32, [cyclic(?), *]>

// CHECK-LABEL: @redistribute
// CHECK: %[[COLUMNS:.*]] = hpf.extent %arg0, 1
// CHECK: %[[NEW:.*]] = hpf.create(%c6, %[[COLUMNS]], %arg1)
// CHECK: hpf.section_assign %[[NEW]][{{.*}}] = %arg0[0:5, 0:%{{.*}}]
// CHECK-NEXT: hpf.free %arg0
// CHECK-NEXT: return %[[NEW]]
func.func @redistribute(%a: !a, %k: index) -> !b {
  %b = hpf.redistribute %a(%k) : !a to !b
  return %b : !b
}
