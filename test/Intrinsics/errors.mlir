// Each fault ends the job with status 1 and one message that names its line.

// RUN: split-file --leading-lines %s %t
// RUN: %cxx -c %t/choice.cpp -o %t/choice.o
// RUN: hpfc %t/faults.mlir %t/choice.o -o %t/faults

// DEFINE: %{launch} = env HPF_PLAY_RANKS=3
// DEFINE: %{fault} = 0
// DEFINE: %{check} = sh -c 'FAULT=%{fault} %{launch} %t/faults; echo status $?' 2>&1 \
// DEFINE:   | FileCheck %s --check-prefixes=FAULT%{fault},EXIT \
// DEFINE:     --implicit-check-not=error: --implicit-check-not=survived

// RUN: %{check}
// REDEFINE: %{fault} = 1
// RUN: %{check}
// REDEFINE: %{fault} = 2
// RUN: %{check}
// REDEFINE: %{fault} = 3
// RUN: %{check}
// REDEFINE: %{fault} = 4
// RUN: %{check}
// REDEFINE: %{fault} = 5
// RUN: %{check}

// Only the last rank holds the bad index.
// REDEFINE: %{launch} = %mpirun -n 3
// REDEFINE: %{fault} = 0
// RUN: %{check}

//--- choice.cpp
#include <cstdlib>
extern "C" long choose() { return std::atol(std::getenv("FAULT")); }

//--- faults.mlir
!v = !hpf.array<40xi32, [block]>
!m = !hpf.array<8x8xi32, [cyclic, block]>

func.func private @choose() -> index

func.func @fail(%fault: index, %n0: index, %n1: index, %n9: index) {
  %v = hpf.create : !v
  %i = hpf.create : !v
  %m = hpf.create : !m
  %one = arith.constant 1 : i32
  %forty = arith.constant 40 : i32
  %negative = arith.constant -7 : i32
  hpf.section_assign %i[0:39] = %one : !v, i32
  hpf.set %i[39] = %forty : !v
  hpf.set %i[0] = %negative : !v
  scf.index_switch %fault
  case 0 {
    // FAULT0: faults.mlir:[[@LINE+1]]:5: error: index array 0 holds 40, but the target has the indices 0:39
    hpf.indirect_write addi %v[0:39] at (%i[1:39] : !v) = %one : !v, i32
    scf.yield
  }
  case 1 {
    // FAULT1: faults.mlir:[[@LINE+1]]:5: error: index array 1 holds -7, but the source has the indices 1:8
    hpf.indirect_read %v[0:9] = %m[0:7, 0:7] at (%i[1:10] : !v, %i[0:9] : !v)
        origins(%n1, %n1) : !v, !m
    scf.yield
  }
  case 2 {
    // FAULT2: faults.mlir:[[@LINE+1]]:5: error: index array 0 holds 1, but the source has the indices 0:-1
    hpf.indirect_read %v[0:9] = %v[1:%n0] at (%i[1:10] : !v) : !v, !v
    scf.yield
  }
  case 3 {
    // FAULT3: faults.mlir:[[@LINE+1]]:5: error: {{.*}}do not conform{{.*}} 8 {{.*}} 10
    hpf.matmul %v[0:7] = %m[0:7, 0:7], %i[0:%n9] : !v, !m, !v
    scf.yield
  }
  case 4 {
    // FAULT4: faults.mlir:[[@LINE+1]]:5: error: the source is out of bounds in dimension 1: 0:9{{.*}} the extent is 8
    hpf.cshift %v[0:9] = %m[0, 0:%n9] dim 0 by %n1 : !v, !m
    scf.yield
  }
  case 5 {
    // FAULT5: faults.mlir:[[@LINE+1]]:5: error: {{.*}}do not conform{{.*}} 8 {{.*}} 10
    hpf.spread %m[0:7, 0:7] = %v[0:%n9] dim 0 : !m, !v
    scf.yield
  }
  default {
  }
  vector.print str "survived\n"
  return
}

func.func @main() {
  %fault = func.call @choose() : () -> index
  %n0 = arith.constant 0 : index
  %n1 = arith.constant 1 : index
  %n9 = arith.constant 9 : index
  func.call @fail(%fault, %n0, %n1, %n9) : (index, index, index, index) -> ()
  return
}

// EXIT: status 1{{$}}
