// RUN: hpfc %s -o %t && %t | FileCheck %s
// RUN: hpf-opt %s --hpf-to-llvm | mlir-translate --mlir-to-llvmir -o /dev/null

func.func private @printMemrefI32(memref<*xi32>) attributes {llvm.emit_c_interface}

memref.global "private" constant @table : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>

func.func @scalars(%seven: index, %x: f64) {
  %two = index.constant 2
  // CHECK: 4
  %half = arith.ceildivsi %seven, %two : index
  vector.print %half : index
  // CHECK-NEXT: 49
  %integer = index.casts %seven : index to i32
  %exponent = index.casts %two : index to i32
  %power = math.ipowi %integer, %exponent : i32
  vector.print %power : i32
  // CHECK-NEXT: 2
  %root = math.cbrt %x : f64
  vector.print %root : f64
  // CHECK-NEXT: 8
  %z = complex.create %x, %x : complex<f64>
  %log = complex.log %z : complex<f64>
  %back = complex.exp %log : complex<f64>
  %real = complex.re %back : complex<f64>
  %rounded = math.roundeven %real : f64
  vector.print %rounded : f64
  // CHECK-NEXT: 8
  %short = arith.truncf %x : f64 to bf16
  %long = arith.extf %short : bf16 to f32
  vector.print %long : f32
  return
}

func.func @vectors(%two: index) {
  %c0 = arith.constant 0 : index
  %table = memref.get_global @table : memref<2x3xi32>
  %padding = ub.poison : i32
  %rows = vector.transfer_read %table[%c0, %c0], %padding : memref<2x3xi32>, vector<2x3xi32>
  %zeros = arith.constant dense<0> : vector<3xi32>
  // CHECK-NEXT: ( 5, 7, 9 )
  %sums = vector.multi_reduction <add>, %rows, %zeros [0] : vector<2x3xi32> to vector<3xi32>
  vector.print %sums : vector<3xi32>
  // CHECK-NEXT: 12
  %mask = vector.create_mask %two : vector<3xi1>
  %some = vector.mask %mask { vector.reduction <add>, %sums : vector<3xi32> into i32 } : vector<3xi1> -> i32
  vector.print %some : i32
  return
}

!a = !hpf.array<2xi32, [cyclic]>

// Arrays pass through regions and blocks, and gather into a strided view.
func.func @arrays(%two: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %table = memref.get_global @table : memref<2x3xi32>
  %copy = memref.alloc() : memref<2x3xi32>
  memref.copy %table, %copy : memref<2x3xi32> to memref<2x3xi32>
  %column = memref.subview %copy[0, 1] [2, 1] [1, 1] : memref<2x3xi32> to memref<2xi32, strided<[3], offset: 1>>
  %a = hpf.create : !a
  %b = hpf.create : !a
  hpf.scatter %column into %a : memref<2xi32, strided<[3], offset: 1>>, !a
  %result:2 = scf.for %step = %c1 to %two step %c1 iter_args(%old = %a, %new = %b) -> (!a, !a) {
    hpf.section_assign %new[0:1] = %old[1:0:-1] : !a, !a
    scf.yield %new, %old : !a, !a
  }
  %isOdd = arith.cmpi eq, %two, %c1 : index
  cf.cond_br %isOdd, ^print(%result#1 : !a), ^print(%result#0 : !a)
^print(%last: !a):
  hpf.gather %last into %column : !a, memref<2xi32, strided<[3], offset: 1>>
  // CHECK: [1, 5, 3]
  // CHECK-NEXT: [4, 2, 6]
  %unranked = memref.cast %copy : memref<2x3xi32> to memref<*xi32>
  func.call @printMemrefI32(%unranked) : (memref<*xi32>) -> ()
  memref.dealloc %copy : memref<2x3xi32>
  hpf.free %a : !a
  hpf.free %b : !a
  return
}

func.func @main() {
  %two = arith.constant 2 : index
  %seven = arith.constant 7 : index
  %eight = arith.constant 8.0 : f64
  func.call @scalars(%seven, %eight) : (index, f64) -> ()
  func.call @vectors(%two) : (index) -> ()
  func.call @arrays(%two) : (index) -> ()
  return
}
