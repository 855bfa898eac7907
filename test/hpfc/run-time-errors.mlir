// Each fault ends the job with status 1 and one message that names its line.

// RUN: split-file --leading-lines %s %t
// RUN: %cxx -c %t/choice.cpp -o %t/choice.o
// RUN: hpfc %t/faults.mlir %t/choice.o -o %t/faults

// DEFINE: %{launch} =
// DEFINE: %{fault} =
// DEFINE: %{check} = sh -c 'FAULT=%{fault} %{launch} %t/faults; echo status $?' 2>&1 \
// DEFINE:   | FileCheck %s --check-prefixes=FAULT%{fault},EXIT \
// DEFINE:     --implicit-check-not=error: --implicit-check-not=survived

// REDEFINE: %{launch} = env HPF_PLAY_RANKS=2
// REDEFINE: %{fault} = 0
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
// REDEFINE: %{fault} = 6
// RUN: %{check}
// REDEFINE: %{fault} = 7
// RUN: %{check}
// REDEFINE: %{fault} = 8
// RUN: %{check}
// REDEFINE: %{fault} = 9
// RUN: %{check}

// REDEFINE: %{launch} = %mpirun -n 2
// REDEFINE: %{fault} = 0
// RUN: %{check}
// REDEFINE: %{fault} = 5
// RUN: %{check}

//--- choice.cpp
#include <cstdlib>
extern "C" long choose() { return std::atol(std::getenv("FAULT")); }

//--- faults.mlir
!a = !hpf.array<40xf64, [cyclic(4)]>

func.func private @choose() -> index

func.func @fail(%fault: index, %n0: index, %n45: index) {
  %a = hpf.create : !a
  %any = hpf.cast %a : !a to !hpf.array<?xf64>
  %long = memref.alloca(%n45) : memref<?xf64>
  %x = arith.constant 1.0 : f64
  scf.index_switch %fault
  case 0 {
    // FAULT0: faults.mlir:[[@LINE+1]]:5: error: the target is out of bounds in dimension 0: 0:45:5 selects element 40, but the extent is 40
    hpf.section_assign %a[0:%n45:5] = %x : !a, f64
    scf.yield
  }
  case 1 {
    // FAULT1: faults.mlir:[[@LINE+1]]:5: error: the source has stride 0 in dimension 0
    hpf.section_assign %a[0:3] = %a[0:3:%n0] : !a, !a
    scf.yield
  }
  case 2 {
    // FAULT2: faults.mlir:[[@LINE+1]]:5: error: sections do not conform in dimension 0: target has 10 elements, source has 1
    hpf.section_assign %a[0:9] = %a[0:%n0] : !a, !a
    scf.yield
  }
  case 3 {
    // FAULT3: faults.mlir:[[@LINE+1]]:5: error: {{.*}}45, but the extent is 40
    hpf.set %a[%n45] = %x : !a
    scf.yield
  }
  case 4 {
    // FAULT4: faults.mlir:[[@LINE+1]]:10: error: on axis 0, block(4) on 2 processors holds only 8 of 45 elements
    %b = hpf.create(%n45) : !hpf.array<?xf64, [block(4)] onto [2]>
    scf.yield
  }
  case 5 {
    // FAULT5: faults.mlir:[[@LINE+1]]:10: error: the array's grid needs 45 ranks, but the job has 2
    %b = hpf.create(%n45) : !hpf.array<9xf64, [block] onto [?]>
    scf.yield
  }
  case 6 {
    // FAULT6: faults.mlir:[[@LINE+1]]:10: error: the alignment leaves its template: dimension 0 needs the cells 45:53, but template axis 0 has the cells 0:49
    %b = hpf.create(%n45) : !hpf.array<9xf64, [d0 + ?] in #hpf.template<50, [block]>>
    scf.yield
  }
  case 7 {
    // FAULT7: faults.mlir:[[@LINE+1]]:10: error: {{.*}}block size
    %b = hpf.cast %any : !hpf.array<?xf64> to !hpf.array<?xf64, [cyclic(5)]>
    scf.yield
  }
  case 8 {
    // FAULT8: faults.mlir:[[@LINE+1]]:5: error: sections do not conform in dimension 0: target has 45 elements, source has 40
    hpf.gather %a into %long : !a, memref<?xf64>
    scf.yield
  }
  case 9 {
    // FAULT9: faults.mlir:[[@LINE+1]]:5: error: the root is rank 45, but the job has the ranks 0:1
    hpf.scatter %long into %a root %n45 : memref<?xf64>, !a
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
  %n45 = arith.constant 45 : index
  func.call @fail(%fault, %n0, %n45) : (index, index, index) -> ()
  return
}

// EXIT: status 1{{$}}
