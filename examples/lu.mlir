// LU factorisation with partial pivoting, as LAPACK's getrf leaves it. Halving
// the columns recursively puts nearly all arithmetic into large products.
// Rank 0 prints the determinant of a matrix of 100 x 100.
//
//   hpfc examples/lu.mlir -o lu
//   mpirun -n 2 ./lu

!matrix = !hpf.array<?x?xf64, [cyclic(?), cyclic(?)] onto [?, ?]>

// The elements are scattered over [-0.5, 0.5).
func.func @make_matrix(%m: index, %n: index, %block: index, %gridRows: index,
                       %gridColumns: index) -> !matrix {
  %c1 = arith.constant 1 : index
  %bottom = arith.subi %m, %c1 : index
  %right = arith.subi %n, %c1 : index
  %a = hpf.create(%m, %n, %block, %block, %gridRows, %gridColumns) : !matrix
  hpf.forall %a[0:%bottom, 0:%right] : !matrix at (%i, %j) {
    %multiplier = arith.constant 6364136223846793005 : i64
    %c32 = arith.constant 32 : i64
    %scale = arith.constant 0x3BF0000000000000 : f64 // 2^-64
    %columnStart = arith.muli %j, %m : index
    %position = arith.addi %columnStart, %i : index
    %number = arith.index_cast %position : index to i64
    %spread = arith.muli %number, %multiplier : i64
    %high = arith.shrui %spread, %c32 : i64
    %folded = arith.xori %spread, %high : i64
    %hash = arith.muli %folded, %multiplier : i64
    %real = arith.sitofp %hash : i64 to f64
    %x = arith.mulf %real, %scale : f64
    hpf.result %x : f64
  }
  return %a : !matrix
}

// The last index of the lower half of first:last, and the first of the upper.
func.func private @halve(%first: index, %last: index) -> (index, index) {
  %below = affine.apply affine_map<()[a, b] -> ((a + b) floordiv 2)>()
      [%first, %last]
  %above = affine.apply affine_map<()[a] -> (a + 1)>()[%below]
  return %below, %above : index, index
}

// Multiplies a[first:last, left:right] by the inverse of the unit lower
// triangle of a[first:last, first:last].
func.func private @solve(%a: !matrix, %first: index, %last: index,
                         %left: index, %right: index) {
  %hasHalves = arith.cmpi slt, %first, %last : index
  scf.if %hasHalves {
    %below, %above = func.call @halve(%first, %last)
        : (index, index) -> (index, index)
    func.call @solve(%a, %first, %below, %left, %right)
        : (!matrix, index, index, index, index) -> ()
    hpf.matmul %a[%above:%last, %left:%right]
        -= %a[%above:%last, %first:%below], %a[%first:%below, %left:%right]
        : !matrix, !matrix, !matrix
    func.call @solve(%a, %above, %last, %left, %right)
        : (!matrix, index, index, index, index) -> ()
  }
  return
}

// Brings the largest element of a[k:end, k] to the diagonal and divides those
// below by it. Returns the row that it came from.
func.func private @eliminate(%a: !matrix, %spare: !matrix, %k: index,
                             %end: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %largest, %distance = hpf.reduce max location
      with (%x = %a[%k:%end, %k] : !matrix) -> (f64, index) {
    %size = math.absf %x : f64
    hpf.result %size : f64
  }
  %row = arith.addi %k, %distance : index
  %isBelow = arith.cmpi sgt, %distance, %c0 : index
  scf.if %isBelow {
    hpf.section_assign %spare[0, 0:%end] = %a[%k, 0:%end] : !matrix, !matrix
    hpf.section_assign %a[%k, 0:%end] = %a[%row, 0:%end] : !matrix, !matrix
    hpf.section_assign %a[%row, 0:%end] = %spare[0, 0:%end] : !matrix, !matrix
  }
  %next = arith.addi %k, %c1 : index
  hpf.forall %a[%next:%end, %k] : !matrix
      with (%x = %a[%next:%end, %k] : !matrix,
            %pivot = %a[%k, %k] along [] : !matrix) {
    %zero = arith.constant 0.0 : f64
    %isRegular = arith.cmpf une, %pivot, %zero : f64
    %multiplier = arith.divf %x, %pivot : f64
    hpf.result %multiplier if %isRegular : f64
  }
  return %row : index
}

// Factors a[first:end, first:last]. Row k changes places with row pivots[k].
// The matrix %spare holds a row meanwhile.
func.func @factor(%a: !matrix, %spare: !matrix, %first: index, %last: index,
                  %end: index, %pivots: memref<?xindex>) {
  %hasHalves = arith.cmpi slt, %first, %last : index
  scf.if %hasHalves {
    %below, %above = func.call @halve(%first, %last)
        : (index, index) -> (index, index)
    func.call @factor(%a, %spare, %first, %below, %end, %pivots)
        : (!matrix, !matrix, index, index, index, memref<?xindex>) -> ()
    func.call @solve(%a, %first, %below, %above, %last)
        : (!matrix, index, index, index, index) -> ()
    hpf.matmul %a[%above:%end, %above:%last] -= %a[%above:%end, %first:%below],
        %a[%first:%below, %above:%last] : !matrix, !matrix, !matrix
    func.call @factor(%a, %spare, %above, %last, %end, %pivots)
        : (!matrix, !matrix, index, index, index, memref<?xindex>) -> ()
  } else {
    %row = func.call @eliminate(%a, %spare, %first, %end)
        : (!matrix, !matrix, index, index) -> index
    memref.store %row, %pivots[%first] : memref<?xindex>
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 100 : index
  %end = arith.constant 99 : index
  %block = arith.constant 8 : index
  %ranks = hpf.num_ranks
  %a = call @make_matrix(%n, %n, %block, %c1, %ranks)
      : (index, index, index, index, index) -> !matrix
  %spare = call @make_matrix(%c1, %n, %block, %c1, %ranks)
      : (index, index, index, index, index) -> !matrix
  %pivots = memref.alloca(%n) : memref<?xindex>
  call @factor(%a, %spare, %c0, %end, %end, %pivots)
      : (!matrix, !matrix, index, index, index, memref<?xindex>) -> ()

  %one = arith.constant 1.0 : f64
  %determinant = scf.for %k = %c0 to %n step %c1
      iter_args(%product = %one) -> f64 {
    %diagonal = hpf.get %a[%k, %k] : !matrix
    %row = memref.load %pivots[%k] : memref<?xindex>
    %stayed = arith.cmpi eq, %row, %k : index
    %negated = arith.negf %diagonal : f64
    %signed = arith.select %stayed, %diagonal, %negated : f64
    %next = arith.mulf %product, %signed : f64
    scf.yield %next : f64
  }
  %rank = hpf.rank
  %isFirst = arith.cmpi eq, %rank, %c0 : index
  scf.if %isFirst {
    vector.print %determinant : f64
  }
  hpf.free %spare : !matrix
  hpf.free %a : !matrix
  return
}
