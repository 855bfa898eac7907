// What the random statements leave out: rounding, logical arrays, calls, and
// views of one buffer.

// RUN: hpfc %s -o %t
// RUN: %t | FileCheck %s --match-full-lines
// RUN: %mpirun -n 3 %t > %t.shared
// RUN: FileCheck %s --match-full-lines < %t.shared
// RUN: env HPF_PLAY_RANKS=3 %t | diff - %t.shared

!real = !hpf.array<1001xf64, [block]>
!other = !hpf.array<1001xf64, [cyclic(7)]>
!flags = !hpf.array<1001xi1, [cyclic(100)]>
!view = !hpf.array<100xi64, [*]>

func.func private @show(%x: i64) {
  %c0 = arith.constant 0 : index
  %rank = hpf.rank
  %isFirst = arith.cmpi eq, %rank, %c0 : index
  scf.if %isFirst {
    vector.print %x : i64
  }
  return
}

func.func private @show_flag(%flag: i1) {
  %x = arith.extui %flag : i1 to i64
  func.call @show(%x) : (i64) -> ()
  return
}

func.func private @reciprocal(%i: memref<index>) -> f64 {
  %index = memref.load %i[] : memref<index>
  %integer = arith.index_cast %index : index to i64
  %x = arith.sitofp %integer : i64 to f64
  %one = arith.constant 1.0 : f64
  %next = arith.addf %x, %one : f64
  %result = arith.divf %one, %next : f64
  return %result : f64
}

func.func private @square_less_one(%a: !real, %lower: index, %upper: index,
                                   %stride: index) {
  %one = arith.constant 1.0 : f64
  hpf.forall %a[%lower:%upper:%stride] : !real
      with (%x = %a[%lower:%upper:%stride] : !real) {
    %square = arith.mulf %x, %x fastmath<fast> : f64
    %less = arith.subf %square, %one fastmath<fast> : f64
    hpf.result %less : f64
  }
  return
}

// Contiguous, short-strided and long-strided loops all round alike.
// CHECK: 1
func.func private @rounding(%a: !real) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c40 = arith.constant 40 : index
  %c301 = arith.constant 301 : index
  %c302 = arith.constant 302 : index
  %c300 = arith.constant 300 : index
  %c1000 = arith.constant 1000 : index
  %x = arith.constant 1.000000001 : f64
  hpf.section_assign %a[0:1000] = %x : !real, f64
  func.call @square_less_one(%a, %c0, %c300, %c1)
      : (!real, index, index, index) -> ()
  func.call @square_less_one(%a, %c301, %c1000, %c2)
      : (!real, index, index, index) -> ()
  scf.for %offset = %c0 to %c40 step %c2 {
    %lower = arith.addi %c302, %offset : index
    func.call @square_less_one(%a, %lower, %c1000, %c40)
        : (!real, index, index, index) -> ()
  }
  %first = hpf.get %a[0] : !real
  %allEqual = hpf.reduce and with (%y = %a[0:1000] : !real) -> i1 {
    %isEqual = arith.cmpf oeq, %y, %first : f64
    hpf.result %isEqual : i1
  }
  func.call @show_flag(%allEqual) : (i1) -> ()
  return
}

// The harmonic number H(1001) is 7.48646986..., whose last bits only `diff`
// checks.
// CHECK-NEXT: 748646986{{[0-9]+}}
func.func private @repeatable_sum(%a: !real) {
  %b = hpf.create : !other
  hpf.forall %b[0:1000] : !other at (%i) {
    %argument = memref.alloca() : memref<index>
    memref.store %i, %argument[] : memref<index>
    %x = func.call @reciprocal(%argument) : (memref<index>) -> f64
    hpf.result %x : f64
  }
  %sum = hpf.reduce sum
      with (%unused = %a[0:1000] : !real, %x = %b[0:1000] : !other) -> f64 {
    hpf.result %x : f64
  }
  %scale = arith.constant 1.0e18 : f64
  %scaled = arith.mulf %sum, %scale : f64
  %digits = arith.fptosi %scaled : f64 to i64
  func.call @show(%digits) : (i64) -> ()
  hpf.free %b : !other
  return
}

// 334 indices are multiples of 3, and none of 1 + 3 * k is.
// CHECK-NEXT: 334
// CHECK-NEXT: 0
func.func private @logicals() {
  %flags = hpf.create : !flags
  hpf.forall %flags[0:1000] : !flags at (%i) {
    %c0 = arith.constant 0 : index
    %c3 = arith.constant 3 : index
    %rest = arith.remui %i, %c3 : index
    %divides = arith.cmpi eq, %rest, %c0 : index
    hpf.result %divides : i1
  }
  %count = hpf.reduce sum with (%flag = %flags[0:1000] : !flags) -> i64 {
    %one = arith.extui %flag : i1 to i64
    hpf.result %one : i64
  }
  func.call @show(%count) : (i64) -> ()
  %any = hpf.reduce or with (%flag = %flags[1:1000:3] : !flags) -> i1 {
    hpf.result %flag : i1
  }
  func.call @show_flag(%any) : (i1) -> ()
  hpf.free %flags : !flags
  return
}

// Two arrays on one buffer: a(99) = 2 * b(0), as it was before.
// CHECK-NEXT: 200
func.func private @aliases() {
  %buffer = memref.alloca() : memref<100xi64>
  %a = hpf.wrap %buffer : memref<100xi64>
  %b = hpf.wrap %buffer : memref<100xi64>
  hpf.forall %a[0:99] : !view at (%i) {
    %c100 = arith.constant 100 : index
    %sum = arith.addi %i, %c100 : index
    %x = arith.index_cast %sum : index to i64
    hpf.result %x : i64
  }
  hpf.forall %a[0:99] : !view with (%x = %b[99:0:-1] : !view) {
    %twice = arith.addi %x, %x : i64
    hpf.result %twice : i64
  }
  %last = hpf.get %a[99] : !view
  func.call @show(%last) : (i64) -> ()
  hpf.free %a : !view
  hpf.free %b : !view
  return
}

func.func @main() {
  %a = hpf.create : !real
  func.call @rounding(%a) : (!real) -> ()
  func.call @repeatable_sum(%a) : (!real) -> ()
  func.call @logicals() : () -> ()
  func.call @aliases() : () -> ()
  hpf.free %a : !real
  return
}
