// RUN: hpf-opt %s | hpf-opt | FileCheck %s
// RUN: hpf-opt %s --mlir-print-op-generic | hpf-opt | FileCheck %s

!m = !hpf.array<8x8xf64, [block, cyclic]>
!v = !hpf.array<?xf64>
!i = !hpf.array<?xi32>

// CHECK-LABEL: @rearrangements
func.func @rearrangements(%m: !m, %v: !v, %n: index, %x: f64) {
  // CHECK-NEXT: hpf.cshift %arg0[0:7, 0:%arg2] = %arg0[7:0:-1, 0:%arg2] dim 1 by %arg2 :
  hpf.cshift %m[0:7, 0:%n] = %m[7:0:-1, 0:%n] dim 1 by %n : !m, !m
  // CHECK-NEXT: hpf.eoshift %arg1[0:7] = %arg0[3, 0:7] dim 0 by %arg2 boundary %arg3 :
  hpf.eoshift %v[0:7] = %m[3, 0:7] dim 0 by %n boundary %x : !v, !m
  // CHECK-NEXT: hpf.spread %arg0[0:2, 0:7] = %arg1[0:7] dim 0 :
  hpf.spread %m[0:2, 0:7] = %v[0:7] dim 0 : !m, !v
  return
}

// CHECK-LABEL: @products
func.func @products(%m: !m, %v: !v) {
  // CHECK-NEXT: hpf.matmul %arg1[0:7] = %arg0[0:7, 0:2], %arg1[0:2] :
  hpf.matmul %v[0:7] = %m[0:7, 0:2], %v[0:2] : !v, !m, !v
  // CHECK-NEXT: hpf.matmul %arg1[0:2] += %arg1[0:7], %arg0[0:7, 0:2] :
  hpf.matmul %v[0:2] += %v[0:7], %m[0:7, 0:2] : !v, !v, !m
  // CHECK-NEXT: hpf.matmul %arg0[2:7, 2:7] -= %arg0[2:7, 0:1], %arg0[0:1, 2:7] :
  hpf.matmul %m[2:7, 2:7] -= %m[2:7, 0:1], %m[0:1, 2:7] : !m, !m, !m
  return
}

// CHECK-LABEL: @indirection
func.func @indirection(%m: !m, %v: !v, %i: !i, %j: index, %k: index, %x: f64) {
  // CHECK-NEXT: hpf.indirect_read %arg1[0:3] = %arg0[0:7, 0:7] at (%arg2[0:%arg3] : !hpf.array<?xi32>, %arg2[1:%arg4] : !hpf.array<?xi32>) origins(%arg3, %arg4) :
  hpf.indirect_read %v[0:3] = %m[0:7, 0:7] at (%i[0:%j] : !i, %i[1:%k] : !i)
      origins(%j, %k) : !v, !m
  // CHECK-NEXT: hpf.indirect_write assign ordered %arg0[0:7, 2] at (%arg2[0:3] : {{.*}}) = %arg1[0:3] :
  hpf.indirect_write assign ordered %m[0:7, 2] at (%i[0:3] : !i) = %v[0:3] : !m, !v
  // CHECK-NEXT: hpf.indirect_write addf %arg1[0:9] at (%arg2[0:3] : {{.*}}) = %arg5 : {{.*}}, f64
  hpf.indirect_write addf %v[0:9] at (%i[0:3] : !i) = %x : !v, f64
  return
}
