// RUN: hpf-opt %s --split-input-file --verify-diagnostics

func.func @negative_width(%a: !hpf.array<?xf64>) {
  // expected-error @below {{has the negative width -2}}
  hpf.halo %a below [1] above [-2] : !hpf.array<?xf64>
  return
}

// -----

func.func @too_few_widths(%a: !hpf.array<?x?xf64>) {
  // expected-error @below {{expected 2 width values, got 1}}
  hpf.halo %a below [1] above [1, 1] : !hpf.array<?x?xf64>
  return
}

// -----

func.func @no_such_dimension(%a: !hpf.array<?xf64>) {
  // expected-error @below {{makes dimension 1 periodic, but the array has rank 1}}
  hpf.halo %a below [1] above [1] periodic [1] : !hpf.array<?xf64>
  return
}

// -----

func.func @part_of_a_step(%a: !hpf.array<?xf64>, %steps: index) {
  %all = hpf.stencil_operand %a[0:9] shift [0] : !hpf.array<?xf64>
  // expected-error @below {{runs 2 statements a step, but has 1}}
  %ran = hpf.stencil (%all) per_step 2 steps %steps colourings [0] {
  ^bb0(%statement: index, %step: index, %box: i64):
    hpf.end_box
  }
  return
}
