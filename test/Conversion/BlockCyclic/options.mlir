// RUN: hpf-opt %s --lower-blockcyclic=rtr | FileCheck %s
// RUN: hpf-opt %s --lower-blockcyclic='rtr vector-bytes=64' | FileCheck %s
// RUN: hpf-opt %s --lower-blockcyclic='vector-bytes=16 strategy=rtr' | FileCheck %s
// RUN: hpf-opt %s --hpf-partition --lower-blockcyclic=rtr --lower-blockcyclic=osu | FileCheck %s
// RUN: not hpf-opt %s --lower-blockcyclic=mit 2>&1 | FileCheck %s --check-prefix=NAME
// RUN: not hpf-opt %s --lower-blockcyclic='vector-bytes=24' 2>&1 | FileCheck %s --check-prefix=WIDTH

// NAME: unknown strategy 'mit'; the strategies are auto, rtr, ibm, mines, riacs, rice, lsu, cmu, osu
// WIDTH: vector-bytes is 24, but must be 16, 32 or 64

!a = !hpf.array<60xf32, [cyclic(4)] onto [3]>

// CHECK-LABEL: func @attribute_overrides_the_option
// CHECK:         hpf.sweep
// CHECK:           scf.while
// CHECK:         hpf.exchange
// CHECK-NOT:       private_order
// CHECK-NOT:       scf.while
// CHECK:           scf.for
func.func @attribute_overrides_the_option(%a: !a, %x: f32) {
  hpf.section_assign %a[0:59:5] = %x {strategy = "lsu"} : !a, f32
  hpf.section_assign %a[0:29] = %a[30:59] : !a, !a
  return
}
