// The name of the source holds a quote, a backslash and a byte that is no UTF-8.
// RUN: rm -rf %t && mkdir -p %t/out
// RUN: sh -c 'name=$(printf "a\"b\\\\c\377.mlir"); cp %s "%t/$name"; hpfc "%t/$name" -o %t/program'
// RUN: env HPF_TRACE=%t/out/trace.json HPF_STATS=1 %mpirun -n 2 %t/program 2>&1 \
// RUN:   | FileCheck %s --check-prefix=STATS --implicit-check-not=.mlir:
// RUN: %python %S/Inputs/list_trace.py %t/out/trace.json | FileCheck %s
// RUN: env HPF_TRACE=%t/out/trace.json HPF_PLAY_RANKS=2 %t/program
// RUN: %python %S/Inputs/list_trace.py %t/out/trace.json | FileCheck %s

// A job that fails, here for its third rank, leaves the last trace alone.
// RUN: cp %t/out/trace.json %t/saved.json
// RUN: not env HPF_TRACE=%t/out/trace.json HPF_PLAY_RANKS=3 %t/program
// RUN: cmp %t/out/trace.json %t/saved.json
// RUN: ls %t/out | count 1

// RUN: not env HPF_TRACE=%t/missing/trace.json %mpirun -n 2 %t/program 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MISSING
// MISSING: error: HPF_TRACE is '{{.*}}/missing/trace.json', which cannot be written: No such file
// RUN: not env HPF_TRACE=%t/out HPF_PLAY_RANKS=2 %t/program 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FOLDER
// FOLDER: error: HPF_TRACE is '{{.*}}/out', which is not a regular file

!v = !hpf.array<8xi64, [block]>

func.func @main() {
  %ranks = hpf.num_ranks
  %c5 = arith.constant 5 : index
  %c1 = arith.constant 1 : index
  %last = arith.addi %ranks, %c5 : index
  %zero = arith.constant 0 : i64
  %a = hpf.create : !v
  %b = hpf.create : !v
  // CHECK: rank 0
  // CHECK-NEXT: /a"b\\c\ufffd.mlir:[[@LINE+2]]:3 0 hpf.section_assign %a[0:%last] = %zero : !v, i64 // "}]<b>\\ \xe9
  // STATS: {{^ +1 .* 0 +0 +1.00 .*}}.mlir:[[@LINE+1]]:3
  hpf.section_assign %a[0:%last] = %zero : !v, i64 // "}]<b>\ é
  // The assignments within an intrinsic count towards it.
  // CHECK-NEXT: .mlir:[[@LINE+2]]:3 8 hpf.cshift %b
  // STATS: {{^ +1 .* 16 +0 +1.00 .*}}.mlir:[[@LINE+1]]:3
  hpf.cshift %b[0:7] = %a[0:7] dim 0 by %c1 : !v, !v
  // Rank 1 sends four indices and values, and rank 0 does all updates.
  // CHECK-NEXT: .mlir:[[@LINE+2]]:3 64 hpf.indirect_write addi
  // STATS: {{^ +1 .* 64 +0 +2.00 .*}}.mlir:[[@LINE+1]]:3
  hpf.indirect_write addi %b[0:7] at (%a[0:7] : !v) = %a[0:7] : !v, !v
  return
}

// CHECK-NEXT: phases: communication elements plans
// CHECK-NEXT: rank 1
// CHECK-COUNT-3: .mlir:
// CHECK-NEXT: phases: communication elements plans
