// A fault in an elementwise statement ends the job with status 1 and one
// message that names its line.

// RUN: hpfc %s -o %t

// The number of ranks picks the fault.
// RUN: not %t 2>&1 | FileCheck %s --check-prefix=ONE
// RUN: not %mpirun -n 2 %t 2>&1 | FileCheck %s --check-prefix=TWO \
// RUN:   --implicit-check-not=error:
// RUN: not env HPF_PLAY_RANKS=3 %t 2>&1 | FileCheck %s --check-prefix=THREE
// RUN: not env HPF_PLAY_RANKS=4 %t 2>&1 | FileCheck %s --check-prefix=FOUR
// RUN: not env HPF_PLAY_RANKS=5 %t 2>&1 | FileCheck %s --check-prefix=FIVE

!a = !hpf.array<4x4xf64, [cyclic, *]>

func.func @main() {
  %a = hpf.create : !a
  %n = hpf.num_ranks
  scf.index_switch %n
  case 1 {
    // ONE: compute-errors.mlir:[[@LINE+1]]:5: error: sections do not conform in dimension 0: the target has 4 elements, the 2nd input has 2
    hpf.forall %a[0:3, 0] : !a with (%x = %a[0:3, 1] : !a, %y = %a[0:%n, 2] : !a) {
      hpf.result %x : f64
    }
    scf.yield
  }
  case 2 {
    // TWO: compute-errors.mlir:[[@LINE+1]]:5: error: sections do not conform in dimension 1: the 1st input has 4 elements, the target has 3
    hpf.reduce sum into %a[0:%n, 0] along [1] : !a with (%x = %a[0:3, 0:3] : !a) {
      hpf.result %x : f64
    }
    scf.yield
  }
  case 3 {
    %three = arith.constant 3 : index
    %zero = arith.subi %n, %three : index
    // THREE: compute-errors.mlir:[[@LINE+1]]:5: error: the 1st input has stride 0 in dimension 1
    hpf.forall %a[0, 0:3] : !a with (%x = %a[1, 0:3:%zero] : !a) {
      hpf.result %x : f64
    }
    scf.yield
  }
  case 4 {
    // FOUR: compute-errors.mlir:[[@LINE+1]]:5: error: the target is out of bounds in dimension 0: 0:4:1 selects element 4, but the extent is 4
    hpf.forall %a[0:%n, 0] : !a with (%x = %a[0, 0] : !a) {
      hpf.result %x : f64
    }
    scf.yield
  }
  default {
    // FIVE: compute-errors.mlir:[[@LINE+1]]:12: error: the 1st input is out of bounds in dimension 1: {{.*}}5, but the extent is 4
    %sum = hpf.reduce sum with (%x = %a[0:3, %n] : !a) -> f64 {
      hpf.result %x : f64
    }
    vector.print %sum : f64
  }
  return
}
