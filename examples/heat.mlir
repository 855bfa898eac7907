// The heat equation on a rod whose ends are held at 0, by Euler's method.
//
//   hpfc examples/heat.mlir -o heat -Rstencils
//   mpirun -n 2 ./heat

!rod = !hpf.array<?xf64>

// The temperatures start in %u. Each step writes them to the other array.
func.func @heat(%steps: index, %u: !rod, %v: !rod) -> !rod {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = hpf.extent %u, 0 : !rod
  %last = arith.subi %n, %c1 : index
  %inner = arith.subi %last, %c1 : index
  %left = arith.subi %inner, %c1 : index
  %two = arith.constant 2.0 : f64
  %rate = arith.constant 0.25 : f64

  %result:2 = scf.for %step = %c0 to %steps step %c1
      iter_args(%old = %u, %new = %v) -> (!rod, !rod) {
    hpf.forall %new[1:%inner] : !rod
        with (%before = %old[0:%left] : !rod, %here = %old[1:%inner] : !rod,
              %after = %old[2:%last] : !rod) {
      %twice = arith.mulf %two, %here fastmath<contract> : f64
      %partial = arith.subf %before, %twice fastmath<contract> : f64
      %curvature = arith.addf %partial, %after fastmath<contract> : f64
      %change = arith.mulf %rate, %curvature fastmath<contract> : f64
      %next = arith.addf %here, %change fastmath<contract> : f64
      hpf.result %next : f64
    }
    scf.yield %new, %old : !rod, !rod
  }
  return %result#0 : !rod
}

!blocks = !hpf.array<1000001xf64, [block]>

func.func @main() {
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1.0 : f64
  %a = hpf.create : !blocks
  %b = hpf.create : !blocks
  hpf.section_assign %a[0:1000000] = %zero : !blocks, f64
  hpf.section_assign %b[0:1000000] = %zero : !blocks, f64
  hpf.set %a[500000] = %one : !blocks

  %steps = arith.constant 1000 : index
  %u = hpf.cast %a : !blocks to !rod
  %v = hpf.cast %b : !blocks to !rod
  %final = call @heat(%steps, %u, %v) : (index, !rod, !rod) -> !rod

  // After t steps the peak is close to 1 / sqrt(pi t).
  %peak = hpf.get %final[500000] : !rod
  %c0 = arith.constant 0 : index
  %rank = hpf.rank
  %isRoot = arith.cmpi eq, %rank, %c0 : index
  scf.if %isRoot {
    vector.print %peak : f64
  }
  hpf.free %a : !blocks
  hpf.free %b : !blocks
  return
}
