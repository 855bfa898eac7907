// Statements that need many rounds, chunks or panels give the right result
// within 32 MB of extra memory a rank. Each prints its number of wrong elements.

// RUN: split-file --leading-lines %s %t
// RUN: %cxx -c %t/memory.cpp -o %t/memory.o
// RUN: hpfc %t/large.mlir %t/memory.o -o %t/large
// RUN: env HPF_TRANSPORT=messages %mpirun -n 2 %t/large | FileCheck %s

// CHECK-COUNT-12: {{^}}0 wrong, within bounds

//--- memory.cpp
#include <cstdio>
#include <fstream>
#include <string>

static long readKibibytes(const char *field) {
  std::ifstream status("/proc/self/status");
  long value = 0;
  for (std::string word; status >> word && word != field;)
    ;
  status >> value;
  return value;
}

static long baseline;

extern "C" void start() {
  // Resets the peak.
  std::ofstream("/proc/self/clear_refs") << 5;
  baseline = readKibibytes("VmRSS:");
}

extern "C" void report(long wrong) {
  long extra = readKibibytes("VmHWM:") - baseline;
  std::printf("%ld wrong, %s: %ld KiB\n", wrong,
              extra * 1024 < 32'000'000 ? "within bounds" : "too much", extra);
  std::fflush(stdout);
  start();
}

//--- large.mlir
!any = !hpf.array<?xi64>
!block = !hpf.array<9000000xi64, [block]>
!cyclic = !hpf.array<9000000xi64, [cyclic(1000)]>
!tall = !hpf.array<9000000x2xi64, [*, block]>

func.func private @start()
func.func private @report(i64)

// Counts the elements that are not `step * i + first`.
func.func @check(%a: !any, %first: i64, %step: i64) {
  %wrong = hpf.reduce sum at (%i) with (%x = %a[0:8999999] : !any) -> i64 {
    %n = arith.index_cast %i : index to i64
    %scaled = arith.muli %n, %step : i64
    %expected = arith.addi %scaled, %first : i64
    %differs = arith.cmpi ne, %x, %expected : i64
    %count = arith.extui %differs : i1 to i64
    hpf.result %count : i64
  }
  call @report(%wrong) : (i64) -> ()
  return
}

func.func @main() {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  %down = arith.constant -1 : i64
  %top = arith.constant 8999999 : i64
  %reverse = hpf.create : !block
  %a = hpf.create : !block
  %c = hpf.create : !cyclic
  %m = hpf.create : !tall
  %anyA = hpf.cast %a : !block to !any
  %anyC = hpf.cast %c : !cyclic to !any
  hpf.forall %reverse[0:8999999] : !block at (%i) {
    %n = arith.index_cast %i : index to i64
    %index = arith.subi %top, %n : i64
    hpf.result %index : i64
  }
  hpf.section_assign %a[0:8999999] = %zero : !block, i64
  hpf.section_assign %c[0:8999999] = %zero : !cyclic, i64
  hpf.section_assign %m[0:8999999, 0:1] = %zero : !tall, i64
  call @start() : () -> ()

  // In place, with every index aimed at the other rank.
  hpf.indirect_read %a[0:8999999] = %reverse[0:8999999]
      at (%reverse[0:8999999] : !block) : !block, !block
  call @check(%anyA, %zero, %one) : (!any, i64, i64) -> ()

  // Through temporaries.
  hpf.indirect_read %c[0:8999999] = %a[0:8999999]
      at (%reverse[0:8999999] : !block) : !cyclic, !block
  call @check(%anyC, %top, %down) : (!any, i64, i64) -> ()
  hpf.indirect_write addi %a[0:8999999] at (%reverse[0:8999999] : !block)
      = %c[0:8999999] : !block, !cyclic
  call @check(%anyA, %zero, %two) : (!any, i64, i64) -> ()
  hpf.indirect_write assign ordered %c[0:8999999]
      at (%reverse[8999999:0:-1] : !block) = %a[0:8999999] : !cyclic, !block
  call @check(%anyC, %zero, %two) : (!any, i64, i64) -> ()

  // A vector that is too long for one temporary, as a target and as a factor.
  %small = hpf.create : !hpf.array<2x2xi64, [block, *]>
  hpf.section_assign %small[0:1, 0:1] = %one : !hpf.array<2x2xi64, [block, *]>, i64
  hpf.spread %m[0:8999999, 0:1] = %reverse[8999999:0:-1] dim 1 : !tall, !block
  hpf.section_assign %c[0:8999999] = %zero : !cyclic, i64
  hpf.matmul %c[0:8999999] = %m[0:8999999, 0:1], %small[0, 0:1]
      : !cyclic, !tall, !hpf.array<2x2xi64, [block, *]>
  call @check(%anyC, %zero, %two) : (!any, i64, i64) -> ()

  hpf.section_assign %a[0:8999999] = %one : !block, i64
  hpf.matmul %small[0, 0:1] = %a[0:8999999], %m[0:8999999, 0:1]
      : !hpf.array<2x2xi64, [block, *]>, !block, !tall
  %sum = hpf.get %small[0, 1] : !hpf.array<2x2xi64, [block, *]>
  %expected = arith.constant 40499995500000 : i64
  %difference = arith.subi %sum, %expected : i64
  call @report(%difference) : (i64) -> ()
  return
}
