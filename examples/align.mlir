// Restricts a fine grid to a coarse one. Coarse point i is aligned with fine
// point 2i, so the assignment sends nothing; HPF_STATS=1 shows it.
//
//   hpfc examples/align.mlir -o align
//   mpirun -n 2 ./align

#grid = #hpf.template<17, [cyclic(3)]>
!fine = !hpf.array<17xi32, [d0] in #grid>
!coarse = !hpf.array<9xi32, [2 * d0] in #grid>

func.func @main() {
  %fine = hpf.create : !fine
  affine.for %i = 0 to 17 {
    %x = arith.index_cast %i : index to i32
    %square = arith.muli %x, %x : i32
    hpf.set %fine[%i] = %square : !fine
  }

  %coarse = hpf.create : !coarse
  hpf.section_assign %coarse[0:8] = %fine[0:16:2] : !coarse, !fine

  %c0 = arith.constant 0 : index
  %whole = memref.alloca() : memref<9xi32>
  hpf.gather %coarse into %whole root %c0 : !coarse, memref<9xi32>
  %rank = hpf.rank
  %isRoot = arith.cmpi eq, %rank, %c0 : index
  scf.if %isRoot {
    %elements = vector.load %whole[%c0] : memref<9xi32>, vector<9xi32>
    vector.print %elements : vector<9xi32>
  }
  hpf.free %coarse : !coarse
  hpf.free %fine : !fine
  return
}
