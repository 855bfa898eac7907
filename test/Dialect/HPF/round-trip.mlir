// RUN: hpf-opt %s | hpf-opt | FileCheck %s
// RUN: hpf-opt %s --mlir-print-op-generic | hpf-opt | FileCheck %s
// RUN: hpf-opt %s --emit-bytecode | hpf-opt | FileCheck %s

#template = #hpf.template<100x8x?, [cyclic(4), block, *] onto [3, ?]>
#rows = #hpf.distribution<[block, *]>

// CHECK-LABEL: @distributions
// CHECK-SAME: !hpf.array<60xf32, [cyclic(4)] onto [3]>
// CHECK-SAME: !hpf.array<?x?xf64, [cyclic(?), block] onto [?, ?]>
// CHECK-SAME: !hpf.array<0x9x2xi1, [cyclic, block(9), *]>
// CHECK-SAME: !hpf.array<4xindex, [block(1)] onto [4]>
// CHECK-SAME: !hpf.array<4x4xui24, [block, *]>
// CHECK-SAME: !hpf.array<1x2x3x4x5x6x?xcomplex<f32>>
func.func private @distributions(
    !hpf.array<60xf32, [cyclic(4)] onto [3]>,
    !hpf.array<?x?xf64, [cyclic(?), block] onto [?, ?]>,
    !hpf.array<0x9x2xi1, [cyclic(1), block(9), *]>,
    !hpf.array<4xindex, [block(1)] onto [4]>,
    !hpf.array<4x4xui24, #rows>,
    !hpf.array<1x2x3x4x5x6x?xcomplex<f32>>)

// CHECK-LABEL: @alignments
// CHECK-SAME: !hpf.array<32xf32, [3 * d0 + 1, *, 5] in #hpf.template<100x8x?, [cyclic(4), block, *] onto [3, ?]>>
// CHECK-SAME: !hpf.array<8x32x2xf32, [-d1 + 31, d0, ?] in
// CHECK-SAME: !hpf.array<?x?xf32, [? * d1 + ?, -2 * d0 + 7, 0] in
// CHECK-SAME: !hpf.array<0xf32, [d0 - 3, *, *] in
func.func private @alignments(
    !hpf.array<32xf32, [3 * d0 + 1, *, 5] in #template>,
    !hpf.array<8x32x2xf32, [31 - d1, 1 * d0 + 0, ?] in #template>,
    !hpf.array<?x?xf32, [? * d1 + ?, -2 * d0 + 7, 0] in #template>,
    !hpf.array<0xf32, #hpf.alignment<[-3 + d0, *, *] in #template>>)

!vector = !hpf.array<60xf32, [cyclic(4)] onto [3]>
!matrix = !hpf.array<?x8xf32, [cyclic(?), *]>

// CHECK-LABEL: @lifetime
func.func @lifetime(%n: index, %k: index, %m: memref<4x?xf32>) {
  // CHECK: %[[A:.*]] = hpf.create : !hpf.array<60xf32,
  %a = hpf.create : !vector
  // CHECK: %[[B:.*]] = hpf.create(%arg0, %arg1) : !hpf.array<?x8xf32,
  %b = hpf.create(%n, %k) : !matrix
  // CHECK: hpf.cast %[[A]] : !hpf.array<60xf32, {{.*}}> to !hpf.array<?xf32>
  %any = hpf.cast %a : !vector to !hpf.array<?xf32>
  // CHECK: hpf.redistribute %[[B]](%arg1) : {{.*}} to !hpf.array<?x8xf32, [*, block(?)]>
  %c = hpf.redistribute %b(%k) : !matrix to !hpf.array<?x8xf32, [*, block(?)]>
  // CHECK: %[[COPIES:.*]] = hpf.wrap %arg2 : memref<4x?xf32>
  // CHECK: hpf.free %[[COPIES]] : !hpf.array<4x?xf32, [*, *]>
  %copies = hpf.wrap %m : memref<4x?xf32>
  hpf.free %copies : !hpf.array<4x?xf32, [*, *]>
  // CHECK: %[[ROOTED:.*]] = hpf.wrap %arg2 root %arg0 : memref<4x?xf32>
  // CHECK: hpf.free %[[ROOTED]] : !hpf.array<4x?xf32>
  %rooted = hpf.wrap %m root %n : memref<4x?xf32>
  hpf.free %rooted : !hpf.array<4x?xf32>
  return
}

// CHECK-LABEL: @elements
func.func @elements(%b: !matrix) -> memref<?x?xf32, strided<[?, ?]>> {
  // CHECK: %[[ME:.*]] = hpf.rank
  // CHECK: %[[P:.*]] = hpf.num_ranks
  // CHECK: hpf.extent %arg0, 1 : !hpf.array
  %me = hpf.rank
  %p = hpf.num_ranks
  %columns = hpf.extent %b, 1 : !matrix
  // CHECK: %[[X:.*]] = hpf.get %arg0[%[[P]], 3] : !hpf.array
  // CHECK: hpf.set %arg0[0, %[[ME]]] = %[[X]] : !hpf.array
  %x = hpf.get %b[%p, 3] : !matrix
  hpf.set %b[0, %me] = %x : !matrix
  // CHECK: hpf.local_view %arg0 : !hpf.array
  %mine = hpf.local_view %b : !matrix
  return %mine : memref<?x?xf32, strided<[?, ?]>>
}

// CHECK-LABEL: @assignments
func.func @assignments(%a: !vector, %b: !matrix, %x: f32, %i: index, %j: index,
                       %m: memref<?xf32, strided<[2], offset: ?>>) {
  // CHECK: hpf.section_assign %arg0[0:59:5] = %arg2 : !hpf.array<{{.*}}>, f32
  hpf.section_assign %a[0:59:5] = %x : !vector, f32
  // CHECK: hpf.section_assign %arg1[0:%arg3, %arg4] = %arg0[%arg4:0:-3] {strategy = "lsu"} :
  hpf.section_assign %b[0:%i:1, %j] = %a[%j:0:-3] {strategy = "lsu"}
      : !matrix, !vector
  // Only the elements that a section selects have to be in bounds.
  // CHECK: hpf.section_assign %arg0[900:-900] = %arg1[5:4, 99]
  // CHECK: hpf.section_assign %arg0[0:62:7] = %arg2
  hpf.section_assign %a[900:-900] = %b[5:4, 99] : !vector, !matrix
  hpf.section_assign %a[0:62:7] = %x : !vector, f32
  // CHECK: hpf.gather %arg0 into %arg5 root %arg3 : !hpf.array
  // CHECK: hpf.scatter %arg5 into %arg0 : memref
  hpf.gather %a into %m root %i : !vector, memref<?xf32, strided<[2], offset: ?>>
  hpf.scatter %m into %a : memref<?xf32, strided<[2], offset: ?>>, !vector
  return
}
