// RUN: hpf-opt %s --split-input-file --lower-blockcyclic='lsu vector-bytes=64' \
// RUN:   | FileCheck %s
// RUN: hpf-opt %s --split-input-file --lower-blockcyclic='lsu vector-bytes=32' \
// RUN:   | FileCheck %s --check-prefix=AVX2 --implicit-check-not=vector.maskedstore

// AVX2 has slow masked stores.
// AVX2: vector.store {{.*}} vector<4xf64>

!v = !hpf.array<?xf64>

// Each copy of the region fuses the same multiply and add, and leaves LLVM no
// choice about the other pair.

// CHECK-LABEL: func @triad
//       CHECK: call @hpfComputeBegin
//       CHECK: call @hpfNextComputeStep
//       CHECK: call @[[KERNEL:hpf.kernel.[0-9A-F]+]](
//       CHECK: hpf.exchange
//       CHECK: func private @[[KERNEL]](
//       CHECK: vector.maskedload
//       CHECK: math.fma {{.*}} : vector<8xf64>
//  CHECK-NEXT: arith.mulf {{[^<]*}} : vector<8xf64>
//       CHECK: arith.addf {{.*}} fastmath<nnan,ninf> : vector<8xf64>
//       CHECK: vector.maskedstore
//       CHECK: math.fma {{.*}} : vector<8xf64>
//       CHECK: vector.store {{.*}} nontemporal = true
//       CHECK: math.fma {{.*}} : f64
//  CHECK-NEXT: arith.mulf {{[^<]*}} : f64
//       CHECK: arith.addf {{.*}} fastmath<nnan,ninf> : f64
func.func @triad(%a: !v, %b: !v, %n: index, %q: f64) {
  hpf.forall %a[0:%n] : !v with (%x = %b[0:%n] : !v) {
    %0 = arith.mulf %q, %x fastmath<contract> : f64
    %1 = arith.addf %x, %0 fastmath<contract> : f64
    %2 = arith.mulf %1, %x : f64
    %3 = arith.addf %2, %q fastmath<fast> : f64
    hpf.result %3 : f64
  }
  return
}

// -----

!v = !hpf.array<?xi32>

// The target itself is never fetched. A division would trap on an idle lane.

// CHECK-LABEL: func @divide
//   CHECK-NOT: hpf.exchange
//   CHECK-NOT: vector<
//       CHECK: arith.divsi {{.*}} : i32
//   CHECK-NOT: vector<
func.func @divide(%a: !v, %n: index, %q: i32) {
  hpf.forall %a[0:%n] : !v with (%x = %a[0:%n] : !v) {
    %0 = arith.divsi %q, %x : i32
    hpf.result %0 : i32
  }
  return
}

// -----

!a = !hpf.array<?x?xf32>

// A bound in the mask shortens each line before its loop starts.

// CHECK-LABEL: func @triangle
//       CHECK: func private @hpf.kernel
//       CHECK: scf.for
//       CHECK: scf.while
//       CHECK: arith.cmpi sge, {{.*}} : index
//       CHECK: vector.maskedstore
func.func @triangle(%a: !a, %n: index, %x: f32) {
  hpf.forall %a[0:%n, 0:%n] : !a at (%i, %j) {
    %below = arith.cmpi sge, %i, %j : index
    hpf.result %x if %below : f32
  }
  return
}

// -----

!v = !hpf.array<?xf32>

// CHECK-LABEL: func @sum
//       CHECK: func private @hpf.kernel
//       CHECK: scf.for {{.*}} -> (vector<16xf32>, vector<16xf32>, vector<16xf32>, vector<16xf32>
func.func @sum(%a: !v, %n: index) -> f32 {
  %sum = hpf.reduce sum with (%x = %a[0:%n] : !v) -> f32 {
    hpf.result %x : f32
  }
  return %sum : f32
}
