// Stencils beside those in examples/. peers.c has the same sweeps.

!plane = !hpf.array<?x?xf64>
!volume = !hpf.array<?x?x?xf64>

// A binomial blur over nine points.
func.func @blur(%steps: index, %u: !plane, %v: !plane) -> !plane {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %l = hpf.extent %u, 0 : !plane
  %l1 = arith.subi %l, %c1 : index
  %l2 = arith.subi %l1, %c1 : index
  %l3 = arith.subi %l2, %c1 : index
  %m = hpf.extent %u, 1 : !plane
  %m1 = arith.subi %m, %c1 : index
  %m2 = arith.subi %m1, %c1 : index
  %m3 = arith.subi %m2, %c1 : index
  %quarter = arith.constant 0.25 : f64
  %eighth = arith.constant 0.125 : f64
  %sixteenth = arith.constant 0.0625 : f64

  %result:2 = scf.for %step = %c0 to %steps step %c1
      iter_args(%a = %u, %b = %v) -> (!plane, !plane) {
    hpf.forall %b[1:%l2, 1:%m2] : !plane
        with (%nw = %a[0:%l3, 0:%m3] : !plane,
              %w = %a[1:%l2, 0:%m3] : !plane,
              %sw = %a[2:%l1, 0:%m3] : !plane,
              %n = %a[0:%l3, 1:%m2] : !plane,
              %here = %a[1:%l2, 1:%m2] : !plane,
              %s = %a[2:%l1, 1:%m2] : !plane,
              %ne = %a[0:%l3, 2:%m1] : !plane,
              %e = %a[1:%l2, 2:%m1] : !plane,
              %se = %a[2:%l1, 2:%m1] : !plane) {
      %edges2 = arith.addf %n, %s fastmath<contract> : f64
      %edges3 = arith.addf %edges2, %w fastmath<contract> : f64
      %edges = arith.addf %edges3, %e fastmath<contract> : f64
      %corners2 = arith.addf %nw, %sw fastmath<contract> : f64
      %corners3 = arith.addf %corners2, %ne fastmath<contract> : f64
      %corners = arith.addf %corners3, %se fastmath<contract> : f64
      %own = arith.mulf %quarter, %here fastmath<contract> : f64
      %near = arith.mulf %eighth, %edges fastmath<contract> : f64
      %cross = arith.addf %own, %near fastmath<contract> : f64
      %far = arith.mulf %sixteenth, %corners fastmath<contract> : f64
      %next = arith.addf %cross, %far fastmath<contract> : f64
      hpf.result %next : f64
    }
    scf.yield %b, %a : !plane, !plane
  }
  return %result#0 : !plane
}

// Diffusion in three dimensions, over seven points.
func.func @diffuse(%steps: index, %u: !volume, %v: !volume) -> !volume {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %l = hpf.extent %u, 0 : !volume
  %l1 = arith.subi %l, %c1 : index
  %l2 = arith.subi %l1, %c1 : index
  %l3 = arith.subi %l2, %c1 : index
  %m = hpf.extent %u, 1 : !volume
  %m1 = arith.subi %m, %c1 : index
  %m2 = arith.subi %m1, %c1 : index
  %m3 = arith.subi %m2, %c1 : index
  %n = hpf.extent %u, 2 : !volume
  %n1 = arith.subi %n, %c1 : index
  %n2 = arith.subi %n1, %c1 : index
  %n3 = arith.subi %n2, %c1 : index
  %quarter = arith.constant 0.25 : f64
  %eighth = arith.constant 0.125 : f64

  %result:2 = scf.for %step = %c0 to %steps step %c1
      iter_args(%a = %u, %b = %v) -> (!volume, !volume) {
    hpf.forall %b[1:%l2, 1:%m2, 1:%n2] : !volume
        with (%here = %a[1:%l2, 1:%m2, 1:%n2] : !volume,
              %x0 = %a[0:%l3, 1:%m2, 1:%n2] : !volume,
              %x1 = %a[2:%l1, 1:%m2, 1:%n2] : !volume,
              %y0 = %a[1:%l2, 0:%m3, 1:%n2] : !volume,
              %y1 = %a[1:%l2, 2:%m1, 1:%n2] : !volume,
              %z0 = %a[1:%l2, 1:%m2, 0:%n3] : !volume,
              %z1 = %a[1:%l2, 1:%m2, 2:%n1] : !volume) {
      %sum2 = arith.addf %x0, %x1 fastmath<contract> : f64
      %sum3 = arith.addf %sum2, %y0 fastmath<contract> : f64
      %sum4 = arith.addf %sum3, %y1 fastmath<contract> : f64
      %sum5 = arith.addf %sum4, %z0 fastmath<contract> : f64
      %sum = arith.addf %sum5, %z1 fastmath<contract> : f64
      %own = arith.mulf %quarter, %here fastmath<contract> : f64
      %near = arith.mulf %eighth, %sum fastmath<contract> : f64
      %next = arith.addf %own, %near fastmath<contract> : f64
      hpf.result %next : f64
    }
    scf.yield %b, %a : !volume, !volume
  }
  return %result#0 : !volume
}

// Waves in a medium %c, of fourth order in space. Each step overwrites the one
// before the last.
func.func @wave(%steps: index, %u: !plane, %v: !plane, %c: !plane) -> !plane {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %l = hpf.extent %u, 0 : !plane
  %l1 = arith.subi %l, %c1 : index
  %l2 = arith.subi %l1, %c1 : index
  %l3 = arith.subi %l2, %c1 : index
  %l4 = arith.subi %l3, %c1 : index
  %l5 = arith.subi %l4, %c1 : index
  %m = hpf.extent %u, 1 : !plane
  %m1 = arith.subi %m, %c1 : index
  %m2 = arith.subi %m1, %c1 : index
  %m3 = arith.subi %m2, %c1 : index
  %m4 = arith.subi %m3, %c1 : index
  %m5 = arith.subi %m4, %c1 : index
  %two = arith.constant 2.0 : f64
  %nearWeight = arith.constant 0.16 : f64
  %farWeight = arith.constant 0.01 : f64
  %ownWeight = arith.constant 0.6 : f64

  %result:2 = scf.for %step = %c0 to %steps step %c1
      iter_args(%a = %u, %b = %v) -> (!plane, !plane) {
    hpf.forall %b[2:%l3, 2:%m3] : !plane
        with (%before = %b[2:%l3, 2:%m3] : !plane,
              %medium = %c[2:%l3, 2:%m3] : !plane,
              %here = %a[2:%l3, 2:%m3] : !plane,
              %n = %a[1:%l4, 2:%m3] : !plane,
              %s = %a[3:%l2, 2:%m3] : !plane,
              %w = %a[2:%l3, 1:%m4] : !plane,
              %e = %a[2:%l3, 3:%m2] : !plane,
              %nn = %a[0:%l5, 2:%m3] : !plane,
              %ss = %a[4:%l1, 2:%m3] : !plane,
              %ww = %a[2:%l3, 0:%m5] : !plane,
              %ee = %a[2:%l3, 4:%m1] : !plane) {
      %near2 = arith.addf %n, %s fastmath<contract> : f64
      %near3 = arith.addf %near2, %w fastmath<contract> : f64
      %near4 = arith.addf %near3, %e fastmath<contract> : f64
      %far2 = arith.addf %nn, %ss fastmath<contract> : f64
      %far3 = arith.addf %far2, %ww fastmath<contract> : f64
      %far4 = arith.addf %far3, %ee fastmath<contract> : f64
      %near = arith.mulf %nearWeight, %near4 fastmath<contract> : f64
      %far = arith.mulf %farWeight, %far4 fastmath<contract> : f64
      %ring = arith.subf %near, %far fastmath<contract> : f64
      %own = arith.mulf %ownWeight, %here fastmath<contract> : f64
      %curvature = arith.subf %ring, %own fastmath<contract> : f64
      %twice = arith.mulf %two, %here fastmath<contract> : f64
      %coasting = arith.subf %twice, %before fastmath<contract> : f64
      %pull = arith.mulf %medium, %curvature fastmath<contract> : f64
      %next = arith.addf %coasting, %pull fastmath<contract> : f64
      hpf.result %next : f64
    }
    scf.yield %b, %a : !plane, !plane
  }
  return %result#0 : !plane
}
