// RUN: hpf-opt %s --split-input-file --lower-blockcyclic=lsu --verify-diagnostics

!a = !hpf.array<60xf32, [cyclic(4)] onto [3]>
func.func @unknown_strategy(%a: !a, %x: f32) {
  // expected-error @below {{unknown strategy 'LSU'; the strategies are auto, rtr,}}
  hpf.section_assign %a[0:59:5] = %x {strategy = "LSU"} : !a, f32
  return
}

// -----

!a = !hpf.array<60xf32, [cyclic(4)] onto [3]>
%a = hpf.create : !a
// expected-error @below {{a statement must be in a function}}
hpf.section_assign %a[0:9] = %a[10:19] : !a, !a
