// RUN: hpf-opt %s | hpf-opt | FileCheck %s
// RUN: hpf-opt %s --mlir-print-op-generic | hpf-opt | FileCheck %s
// RUN: hpf-opt %s --canonicalize | FileCheck %s --check-prefix=FOLD

!a = !hpf.array<60xf32, [cyclic(4)] onto [?]>
!b = !hpf.array<?x?xf32>

// CHECK-LABEL: func @loops
// CHECK:         hpf.exchange %arg0[0:9] = %arg1[%arg2, 0:9] {private_order}
// CHECK:           hpf.for_owned dim 0 of %arg1[%arg2, 0:9] sent_to %arg0[0:9] : !hpf.array<60xf32, {{.*}}> within %arg2 to %arg3 : !hpf.array<?x?xf32> {
// CHECK:             hpf.for_run {
// CHECK:           hpf.for_owned dim 0 of %arg0[0:9] : !hpf.array<60xf32
func.func @loops(%a: !a, %b: !b, %i: index, %n: index) {
  hpf.exchange %a[0:9] = %b[%i, 0:9] {private_order} : !a, !b pack {
  ^bb0(%statement: i64, %tile: i64):
    hpf.for_owned dim 0 of %b[%i, 0:9] sent_to %a[0:9] : !a
        within %i to %n : !b {
    ^bb0(%partner: index, %length: index):
      hpf.for_run {
      ^bb0(%position: index, %j: index, %address: index, %theirs: index):
      }
    }
    hpf.yield
  } store {
  ^bb0(%statement: i64, %tile: i64):
    hpf.for_owned dim 0 of %a[0:9] : !a {
    ^bb0(%partner: index, %length: index):
    }
    hpf.yield
  }
  return
}

// FOLD-LABEL: func @layout
// FOLD-DAG:     %[[K:.*]] = arith.constant 4
// FOLD-DAG:     %[[P:.*]] = hpf.layout processors of %arg0, 0
// FOLD-DAG:     %[[STRIDE:.*]] = hpf.layout local_stride of %arg0, 0
// FOLD-DAG:     %[[PITCH:.*]] = hpf.layout pitch of %arg1, 1
// FOLD:         return %[[K]], %[[P]], %[[STRIDE]], %[[PITCH]]
func.func @layout(%a: !a, %b: !b) -> (index, index, index, index) {
  %k = hpf.layout block_size of %a, 0 : !a
  %p = hpf.layout processors of %a, 0 : !a
  %stride = hpf.layout local_stride of %a, 0 : !a
  %pitch = hpf.layout pitch of %b, 1 : !b
  return %k, %p, %stride, %pitch : index, index, index, index
}
