// The four kernels of the STREAM benchmark, and a sum that checks them. The
// arrays have one mapping, so only the sum communicates.
//
//   hpfc examples/stream.mlir -o stream
//   HPF_STATS=1 mpirun -n 2 ./stream

!vector = !hpf.array<1000000xf64, [cyclic(64)]>

func.func @main() {
  %a = hpf.create : !vector
  %b = hpf.create : !vector
  %c = hpf.create : !vector
  %q = arith.constant 3.0 : f64

  // a(i) = i mod 10
  hpf.forall %a[0:999999] : !vector at (%i) {
    %ten = arith.constant 10 : index
    %digit = arith.remui %i, %ten : index
    %integer = arith.index_cast %digit : index to i32
    %x = arith.sitofp %integer : i32 to f64
    hpf.result %x : f64
  }

  // Each trip multiplies a by 15.
  affine.for %trip = 0 to 2 {
    // Copy: c = a
    hpf.forall %c[0:999999] : !vector with (%x = %a[0:999999] : !vector) {
      hpf.result %x : f64
    }
    // Scale: b = q * c
    hpf.forall %b[0:999999] : !vector with (%z = %c[0:999999] : !vector) {
      %scaled = arith.mulf %q, %z : f64
      hpf.result %scaled : f64
    }
    // Add: c = a + b
    hpf.forall %c[0:999999] : !vector
        with (%x = %a[0:999999] : !vector, %y = %b[0:999999] : !vector) {
      %sum = arith.addf %x, %y : f64
      hpf.result %sum : f64
    }
    // Triad: a = b + q * c
    hpf.forall %a[0:999999] : !vector
        with (%y = %b[0:999999] : !vector, %z = %c[0:999999] : !vector) {
      %scaled = arith.mulf %q, %z fastmath<contract> : f64
      %sum = arith.addf %y, %scaled fastmath<contract> : f64
      hpf.result %sum : f64
    }
  }

  // Every rank gets the sum, which is 4,500,000 * 15 * 15.
  %total = hpf.reduce sum with (%x = %a[0:999999] : !vector) -> f64 {
    hpf.result %x : f64
  }
  %c0 = arith.constant 0 : index
  %rank = hpf.rank
  %isFirst = arith.cmpi eq, %rank, %c0 : index
  scf.if %isFirst {
    %integer = arith.fptosi %total : f64 to i64
    vector.print %integer : i64
  }
  hpf.free %a : !vector
  hpf.free %b : !vector
  hpf.free %c : !vector
  return
}
