// Laplace's equation on a square, by red-black relaxation.
//
//   hpfc examples/red-black.mlir -o red-black -Rstencils
//   mpirun -n 4 ./red-black

!plate = !hpf.array<?x?xf64>

// Each sweep replaces the inner points of one colour by the mean of their four
// neighbours, which have the other.
func.func @relax(%sweeps: index, %a: !plate) -> !plate {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = hpf.extent %a, 0 : !plate
  %m1 = arith.subi %m, %c1 : index
  %m2 = arith.subi %m1, %c1 : index
  %m3 = arith.subi %m2, %c1 : index
  %n = hpf.extent %a, 1 : !plate
  %n1 = arith.subi %n, %c1 : index
  %n2 = arith.subi %n1, %c1 : index
  %n3 = arith.subi %n2, %c1 : index
  %quarter = arith.constant 0.25 : f64

  scf.for %sweep = %c0 to %sweeps step %c1 {
    hpf.forall %a[1:%m2, 1:%n2] : !plate at (%i, %j)
        with (%north = %a[0:%m3, 1:%n2] : !plate,
              %south = %a[2:%m1, 1:%n2] : !plate,
              %west = %a[1:%m2, 0:%n3] : !plate,
              %east = %a[1:%m2, 2:%n1] : !plate) {
      %two = arith.addf %north, %south : f64
      %three = arith.addf %two, %west : f64
      %four = arith.addf %three, %east : f64
      %mean = arith.mulf %quarter, %four : f64

      %diagonal = arith.addi %i, %j : index
      %phase = arith.addi %diagonal, %sweep : index
      %colour = arith.remui %phase, %c2 : index
      %isDue = arith.cmpi eq, %colour, %c0 : index
      hpf.result %mean if %isDue : f64
    }
  }
  return %a : !plate
}

!blocks = !hpf.array<129x129xf64, [block, block]>

func.func @main() {
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1.0 : f64
  %a = hpf.create : !blocks
  hpf.section_assign %a[0:128, 0:128] = %zero : !blocks, f64
  hpf.section_assign %a[0, 0:128] = %one : !blocks, f64

  %sweeps = arith.constant 60000 : index
  %plate = hpf.cast %a : !blocks to !plate
  %final = call @relax(%sweeps, %plate) : (index, !plate) -> !plate

  // One of four equal edges is at 1, so the centre tends to a quarter.
  %centre = hpf.get %final[64, 64] : !plate
  %c0 = arith.constant 0 : index
  %rank = hpf.rank
  %isRoot = arith.cmpi eq, %rank, %c0 : index
  scf.if %isRoot {
    vector.print %centre : f64
  }
  hpf.free %a : !blocks
  return
}
