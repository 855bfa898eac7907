// A division that a condition guards never runs unguarded, although MLIR deems
// these ops free to speculate.

// RUN: hpfc %s -Wsequential-loops -Werror -o %t
// RUN: env HPF_PLAY_RANKS=1 %t | FileCheck %s --match-full-lines

!a = !hpf.array<7xi64, [block]>

func.func @print_sum(%a: !a) {
  %sum = hpf.reduce sum with (%x = %a[0:6] : !a) -> i64 {
    hpf.result %x : i64
  }
  vector.print %sum : i64
  return
}

func.func @main() {
  %zero = arith.constant 0 : i64
  %dividend = arith.constant 23 : i64
  %a = hpf.create : !a
  %b = hpf.create : !a
  hpf.section_assign %a[0:6] = %zero : !a, i64
  hpf.forall %b[0:6] : !a at (%i) {
    %x = arith.index_cast %i : index to i64
    hpf.result %x : i64
  }

  // CHECK: 14
  affine.for %i = 0 to 7 {
    %x = hpf.get %b[%i] : !a
    %divides = arith.cmpi ne, %x, %zero : i64
    scf.if %divides {
      %rest = arith.remsi %dividend, %x : i64
      hpf.set %a[%i] = %rest : !a
    }
  }
  call @print_sum(%a) : (!a) -> ()

  // CHECK: 14
  %divisor = hpf.get %b[0] : !a
  affine.for %i = 0 to 7 {
    %x = hpf.get %b[%i] : !a
    %divides = arith.cmpi slt, %x, %divisor : i64
    scf.if %divides {
      %rest = arith.remui %dividend, %divisor : i64
      hpf.set %a[%i] = %rest : !a
    }
  }
  call @print_sum(%a) : (!a) -> ()

  // CHECK: 53
  hpf.forall %a[0:6] : !a with (%x = %b[0:6] : !a) {
    %divides = arith.cmpi ne, %x, %zero : i64
    %y = scf.if %divides -> i64 {
      %quotient = arith.floordivsi %dividend, %x : i64
      scf.yield %quotient : i64
    } else {
      scf.yield %zero : i64
    }
    hpf.result %y : i64
  }
  call @print_sum(%a) : (!a) -> ()
  return
}
