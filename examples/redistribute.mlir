// Moves a matrix from blocks of rows to a block-cyclic layout whose block size
// and grid are known only at run time. It runs on any number of ranks, and
// rank 0 prints the part that it holds before and after.
//
//   hpfc examples/redistribute.mlir -o redistribute
//   mpirun -n 4 ./redistribute

!rows = !hpf.array<?x?xi32, [block, *]>
!tiles = !hpf.array<?x?xi32, [cyclic(?), cyclic(?)]>
!any = !hpf.array<?x?xi32>

// A type without a mapping serves arrays of every mapping.
func.func @print_part_of_rank_0(%a: !any) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rank = hpf.rank
  %isFirst = arith.cmpi eq, %rank, %c0 : index
  scf.if %isFirst {
    %part = hpf.local_view %a : !any
    %height = memref.dim %part, %c0 : memref<?x?xi32, strided<[?, ?]>>
    %width = memref.dim %part, %c1 : memref<?x?xi32, strided<[?, ?]>>
    scf.for %i = %c0 to %height step %c1 {
      scf.for %j = %c0 to %width step %c1 {
        %x = memref.load %part[%i, %j] : memref<?x?xi32, strided<[?, ?]>>
        vector.print %x : i32 punctuation <comma>
      }
      vector.print
    }
    vector.print
  }
  return
}

func.func @run(%n: index, %k: index) {
  %a = hpf.create(%n, %n) : !rows
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      %digits = affine.apply affine_map<(i, j) -> (10 * i + j + 11)>(%i, %j)
      %x = arith.index_cast %digits : index to i32
      hpf.set %a[%i, %j] = %x : !rows
    }
  }
  %before = hpf.cast %a : !rows to !any
  func.call @print_part_of_rank_0(%before) : (!any) -> ()

  %b = hpf.redistribute %a(%k, %k) : !rows to !tiles
  %after = hpf.cast %b : !tiles to !any
  func.call @print_part_of_rank_0(%after) : (!any) -> ()
  hpf.free %b : !tiles
  return
}

func.func @main() {
  %n = arith.constant 8 : index
  %k = arith.constant 2 : index
  func.call @run(%n, %k) : (index, index) -> ()
  return
}
