// RUN: hpf-opt %s --hpf-partition | FileCheck %s

!a = !hpf.array<60xf32, [cyclic(4)] onto [3]>
!b = !hpf.array<?x?xf32>

// CHECK-LABEL: func @scalar
// CHECK-NEXT:    hpf.sweep %arg0[0:59:5] {strategy = "rice"} : {{.*}} {
// CHECK-NEXT:    ^bb0(%{{.*}}: i64, %{{.*}}: i64):
// CHECK-NEXT:      hpf.fill %arg1 : f32
// CHECK-NEXT:      hpf.yield
func.func @scalar(%a: !a, %x: f32) {
  hpf.section_assign %a[0:59:5] = %x {strategy = "rice"} : !a, f32
  return
}

// CHECK-LABEL: func @section
// CHECK-NEXT:    hpf.exchange %arg0[0:%arg2] = %arg1[3, %arg2:0:-1] : {{.*}} pack {
// CHECK:           hpf.pack
// CHECK:         } store {
// CHECK:           hpf.unpack
func.func @section(%a: !a, %b: !b, %n: index) {
  hpf.section_assign %a[0:%n] = %b[3, %n:0:-1] : !a, !b
  return
}
