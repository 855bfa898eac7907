// RUN: hpf-opt %s --hpf-check-constants --split-input-file --verify-diagnostics

!a = !hpf.array<40xf64, [block]>
func.func @unconditional(%a: !a, %x: f64) {
  %zero = arith.constant 0 : index
  %forty = arith.constant 40 : index
  // expected-error @below {{0:40:1 selects element 40, but the extent is 40}}
  hpf.section_assign %a[%zero:%forty] = %x : !a, f64
  // expected-error @below {{40 selects element 40, but the extent is 40}}
  %y = hpf.get %a[%forty] : !a
  // expected-error @below {{the block size on axis 0 is 0}}
  %b = hpf.create(%zero) : !hpf.array<40xf64, [cyclic(?)]>
  // expected-error @below {{the number of processors on axis 0 is 0}}
  %c = hpf.redistribute %a(%zero) : !a to !hpf.array<?xf64, [block] onto [?]>
  return
}

// -----

!a = !hpf.array<40xf64, [block]>
func.func @guarded(%a: !a, %x: f64, %condition: i1) {
  %zero = arith.constant 0 : index
  scf.if %condition {
    // expected-warning @below {{fails if it runs: the target has stride 0}}
    hpf.section_assign %a[0:9:%zero] = %x : !a, f64
  }
  return
}
