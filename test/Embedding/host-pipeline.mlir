// A front end's own pipeline, in stock mlir-opt: upstream's optimisations and
// bufferization run with hpf ops in the module, and one --convert-to-llvm takes
// the ops of all dialects.

// RUN: mlir-opt %s -o %t.mlir --load-dialect-plugin=%{build}/lib/HPFPlugin.so \
// RUN:   --load-pass-plugin=%{build}/lib/HPFPlugin.so \
// RUN:   --pass-pipeline="builtin.module( \
// RUN:     inline, one-shot-bufferize, buffer-deallocation-pipeline, \
// RUN:     convert-linalg-to-affine-loops, func.func(affine-scalrep), \
// RUN:     loop-invariant-code-motion, sccp, cse, canonicalize, \
// RUN:     hpf-lower-statements, cse, loop-invariant-code-motion, \
// RUN:     convert-vector-to-scf, expand-strided-metadata, lower-affine, \
// RUN:     convert-scf-to-cf, arith-expand, convert-to-llvm, \
// RUN:     reconcile-unrealized-casts, hpf-wrap-main)"
// RUN: mlir-translate %t.mlir --mlir-to-llvmir -o %t.ll
// RUN: clang -c -O1 -fPIC -Wno-override-module %t.ll -o %t.o
// RUN: hpfc %t.o -o %t
// RUN: %mpirun -n 3 %t | FileCheck %s --match-full-lines

!cyclic = !hpf.array<12xi32, [cyclic(2)]>
!blocks = !hpf.array<12xi32, [block]>
!view = memref<?xi32, strided<[?]>>

func.func private @report(%x: i32) {
  %c0 = arith.constant 0 : index
  %rank = hpf.rank
  %isFirst = arith.cmpi eq, %rank, %c0 : index
  scf.if %isFirst {
    vector.print %x : i32
  }
  return
}

func.func private @sum(%a: !cyclic) -> i32 {
  %sum = hpf.reduce sum with (%x = %a[0:11] : !cyclic) -> i32 {
    hpf.result %x : i32
  }
  return %sum : i32
}

func.func @main() {
  %one = arith.constant 1 : i32
  %five = arith.constant 5 : i32
  %limit = arith.constant 1000 : i32
  %a = hpf.create : !cyclic
  %b = hpf.create : !blocks

  // A tensor becomes an array.
  %ramp = tensor.generate {
  ^bb0(%i: index):
    %x = arith.index_cast %i : index to i32
    tensor.yield %x : i32
  } : tensor<12xi32>
  hpf.from_shard %ramp into %a : tensor<12xi32>, !cyclic
  // CHECK: 66
  %first = call @sum(%a) : (!cyclic) -> i32
  call @report(%first) : (i32) -> ()

  // linalg writes local parts, and a statement in a loop reads them.
  %part = hpf.local_view %a : !cyclic
  %last = scf.while : () -> i32 {
    %sum = func.call @sum(%a) : (!cyclic) -> i32
    %isSmall = arith.cmpi slt, %sum, %limit : i32
    scf.condition(%isSmall) %sum : i32
  } do {
  ^bb0(%sum: i32):
    linalg.add ins(%part, %part : !view, !view) outs(%part : !view)
    scf.yield
  }
  // CHECK-NEXT: 1056
  call @report(%last) : (i32) -> ()

  // A store must not be forwarded past a statement.
  affine.store %one, %part[0] : !view
  hpf.section_assign %a[0:11] = %five : !cyclic, i32
  %loaded = affine.load %part[0] : !view
  // CHECK-NEXT: 5
  call @report(%loaded) : (i32) -> ()

  // Writing a tensor's new value leaves its old one.
  hpf.section_assign %b[0:11] = %a[11:0:-1] : !blocks, !cyclic
  %fives = hpf.to_shard %b into %ramp : !blocks, tensor<12xi32> -> tensor<12xi32>
  %c11 = arith.constant 11 : index
  %new = tensor.extract %fives[%c11] : tensor<12xi32>
  hpf.from_shard %ramp into %b : tensor<12xi32>, !blocks
  %old = hpf.get %b[11] : !blocks
  // CHECK-NEXT: 5
  // CHECK-NEXT: 11
  call @report(%new) : (i32) -> ()
  call @report(%old) : (i32) -> ()

  hpf.free %a : !cyclic
  hpf.free %b : !blocks
  return
}
