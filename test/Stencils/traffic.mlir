// What two ranks exchange. The columns are the executions, three times, the
// bytes and the messages.

// RUN: hpfc %s -o %t
// RUN: env HPF_STATS=1 HPF_TRANSPORT=messages %mpirun -n 2 %t 2>&1 \
// RUN:   | FileCheck %s

!v = !hpf.array<1000xf64, [block]>
!c = !hpf.array<1000xf64, [cyclic(100)]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c10 = arith.constant 10 : index
  %one = arith.constant 1.0 : f64
  %a = hpf.create : !v
  %b = hpf.create : !v
  %c = hpf.create : !v
  %d = hpf.create : !c
  %e = hpf.create : !c
  hpf.section_assign %a[0:999] = %one : !v, f64
  hpf.section_assign %b[0:999] = %one : !v, f64
  hpf.section_assign %d[0:999] = %one : !c, f64

  // Two arrays share one message each way, and are not sent again while they
  // stay as they are.
  scf.for %step = %c0 to %c10 step %c1 {
    // CHECK: {{^ +10( +[0-9.]+){3} +32 +2 .*}}traffic.mlir:[[@LINE+1]]:
    hpf.forall %c[1:998] : !v with (%w = %a[0:997] : !v, %x = %a[2:999] : !v,
                                    %y = %b[0:997] : !v, %z = %b[2:999] : !v) {
      %left = arith.addf %w, %y : f64
      %right = arith.addf %x, %z : f64
      %sum = arith.addf %left, %right : f64
      hpf.result %sum : f64
    }
    %probe = hpf.get %c[1] : !v
  }

  // An array that changes is sent each time.
  scf.for %step = %c0 to %c10 step %c1 {
    hpf.set %a[%step] = %one : !v
    // CHECK: {{^ +10( +[0-9.]+){3} +160 +20 .*}}traffic.mlir:[[@LINE+1]]:
    hpf.forall %c[1:999] : !v with (%x = %a[0:998] : !v) {
      hpf.result %x : f64
    }
  }

  // Ten steps need one exchange, ten deep.
  // CHECK: {{^ +1( +[0-9.]+){3} +[0-9]+ +2 .*}}traffic.mlir:[[@LINE+1]]:
  %last:2 = scf.for %step = %c0 to %c10 step %c1
      iter_args(%old = %a, %new = %b) -> (!v, !v) {
    hpf.forall %new[1:998] : !v
        with (%x = %old[0:997] : !v, %y = %old[2:999] : !v) {
      %sum = arith.addf %x, %y : f64
      hpf.result %sum : f64
    }
    scf.yield %new, %old : !v, !v
  }

  // The declared cells beside each of nine inner edges serve both statements,
  // of which the second would be too far off for an inferred halo.
  hpf.halo %d below [30] above [0] : !c
  // CHECK: {{^ +1( +[0-9.]+){3} +2160 +2 .*}}traffic.mlir:[[@LINE+1]]:
  hpf.forall %e[1:999] : !c with (%x = %d[0:998] : !c) {
    hpf.result %x : f64
  }
  hpf.set %e[0] = %one : !c
  // CHECK: {{^ +1( +[0-9.]+){3} +0 +0 .*}}traffic.mlir:[[@LINE+1]]:
  hpf.forall %e[30:999] : !c with (%x = %d[0:969] : !c) {
    hpf.result %x : f64
  }
  return
}
