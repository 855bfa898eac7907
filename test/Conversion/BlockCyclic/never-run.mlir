// The runtime skips or refuses these statements, whose numbers overflow or mean
// nothing. They must still compile.

// DEFINE: %{strategy} =
// DEFINE: %{check} = hpf-opt %s --lower-blockcyclic=%{strategy} \
// DEFINE:   | FileCheck %s --implicit-check-not=hpf.for_owned
// REDEFINE: %{strategy} = rtr
// RUN: %{check}
// REDEFINE: %{strategy} = ibm
// RUN: %{check}
// REDEFINE: %{strategy} = mines
// RUN: %{check}
// REDEFINE: %{strategy} = lsu
// RUN: %{check}
// REDEFINE: %{strategy} = cmu
// RUN: %{check}
// REDEFINE: %{strategy} = osu
// RUN: %{check}

!a = !hpf.array<?x?xf32, [cyclic(4), cyclic(3)] onto [3, 2]>
!none = !hpf.array<0xf32, [-7 * d0 - 5] in #hpf.template<0, [block] onto [2]>>

// CHECK-COUNT-4: hpf.sweep
// CHECK-COUNT-3: hpf.exchange
func.func @statements(%a: !a, %none: !none, %x: f32) {
  %zero = arith.constant 0 : index
  %least = arith.constant -9223372036854775808 : index
  hpf.section_assign %a[5:4, -9223372036854775807:9223372036854775807:3] = %x : !a, f32
  hpf.section_assign %a[0:9:%zero, 4:%least:%least] = %x : !a, f32
  hpf.section_assign %a[3:2:9223372036854775807, 9223372036854775807:0:-1] = %x : !a, f32
  hpf.section_assign %none[0:-1] = %x : !none, f32
  hpf.section_assign %none[0:-1] = %a[7:0, 0] : !none, !a
  hpf.section_assign %a[0:%zero, 0] = %a[0:99, 1] : !a, !a
  hpf.section_assign %a[0:9:%zero, 0] = %a[%least:0:7, 1] : !a, !a
  return
}
