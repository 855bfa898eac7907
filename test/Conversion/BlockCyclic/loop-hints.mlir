// RUN: hpf-opt %s --hpf-to-llvm=ibm | FileCheck %s
// RUN: hpf-opt %s --hpf-to-llvm=mines | FileCheck %s

!a = !hpf.array<6000xf32, [cyclic(400)] onto [3]>

// CHECK:       #loop_vectorize = #llvm.loop_vectorize<disable = true>
// CHECK-LABEL: llvm.func @contiguous
// CHECK-NOT:     loop_annotation
func.func @contiguous(%a: !a, %x: f32) {
  hpf.section_assign %a[0:5999] = %x : !a, f32
  return
}

// CHECK-LABEL: llvm.func @strided
// CHECK:         llvm.br {{.*}} {loop_annotation = #loop_annotation}
func.func @strided(%a: !a, %x: f32) {
  hpf.section_assign %a[0:5999:5] = %x : !a, f32
  return
}
