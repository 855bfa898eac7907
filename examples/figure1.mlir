// A(0:59:5) = 0, where A has 60 elements in blocks of 4 on 3 processors.
//
//   hpfc examples/figure1.mlir -o figure1
//   mpirun -n 3 ./figure1

!array = !hpf.array<60xf32, [cyclic(4)] onto [3]>

func.func @main() {
  %a = hpf.create : !array
  affine.for %i = 0 to 60 {
    %integer = arith.index_cast %i : index to i32
    %value = arith.sitofp %integer : i32 to f32
    hpf.set %a[%i] = %value : !array
  }

  %zero = arith.constant 0.0 : f32
  hpf.section_assign %a[0:59:5] = %zero : !array, f32

  // Rank 0 collects the array and prints it.
  %c0 = arith.constant 0 : index
  %whole = memref.alloca() : memref<60xf32>
  hpf.gather %a into %whole root %c0 : !array, memref<60xf32>
  %rank = hpf.rank
  %isRoot = arith.cmpi eq, %rank, %c0 : index
  scf.if %isRoot {
    %elements = vector.load %whole[%c0] : memref<60xf32>, vector<60xf32>
    vector.print %elements : vector<60xf32>
  }
  hpf.free %a : !array
  return
}
