// The least and the greatest of floats that the random tests do not draw.

// RUN: hpfc %s -o %t
// RUN: env HPF_PLAY_RANKS=1 %t | FileCheck %s --match-full-lines

!q = !hpf.array<4xf128, [cyclic]>
!x = !hpf.array<4xf80, [cyclic]>
!h = !hpf.array<4xbf16, [cyclic]>

func.func @print_extrema(%first: f64, %others: f64) {
  %c0 = arith.constant 0 : index
  %q = hpf.create : !q
  %x = hpf.create : !x
  %h = hpf.create : !h
  hpf.forall %q[0:3] : !q at (%i) {
    %isFirst = arith.cmpi eq, %i, %c0 : index
    %value = arith.select %isFirst, %first, %others : f64
    %element = arith.extf %value : f64 to f128
    hpf.result %element : f128
  }
  hpf.forall %x[0:3] : !x at (%i) {
    %isFirst = arith.cmpi eq, %i, %c0 : index
    %value = arith.select %isFirst, %first, %others : f64
    %element = arith.extf %value : f64 to f80
    hpf.result %element : f80
  }
  hpf.forall %h[0:3] : !h at (%i) {
    %isFirst = arith.cmpi eq, %i, %c0 : index
    %value = arith.select %isFirst, %first, %others : f64
    %element = arith.truncf %value : f64 to bf16
    hpf.result %element : bf16
  }
  %min_q = hpf.reduce min with (%e = %q[0:3] : !q) -> f128 {
    hpf.result %e : f128
  }
  %0 = arith.truncf %min_q : f128 to f64
  %max_q = hpf.reduce max with (%e = %q[0:3] : !q) -> f128 {
    hpf.result %e : f128
  }
  %1 = arith.truncf %max_q : f128 to f64
  %min_x = hpf.reduce min with (%e = %x[0:3] : !x) -> f80 {
    hpf.result %e : f80
  }
  %2 = arith.truncf %min_x : f80 to f64
  %max_h = hpf.reduce max with (%e = %h[0:3] : !h) -> bf16 {
    hpf.result %e : bf16
  }
  %3 = arith.extf %max_h : bf16 to f64
  %all = vector.from_elements %0, %1, %2, %3 : vector<4xf64>
  vector.print %all : vector<4xf64>
  return
}

func.func @main() {
  %zero = arith.constant 0.0 : f64
  %negative = arith.constant -0.0 : f64
  %two = arith.constant 2.0 : f64
  %nan = arith.constant 0x7FF8000000000000 : f64
  // CHECK: ( 0, 2, 0, 2 )
  call @print_extrema(%two, %zero) : (f64, f64) -> ()
  // CHECK: ( -0, 0, -0, 0 )
  call @print_extrema(%negative, %zero) : (f64, f64) -> ()
  // CHECK: ( -0, 0, -0, 0 )
  call @print_extrema(%zero, %negative) : (f64, f64) -> ()
  // CHECK: ( nan, nan, nan, nan )
  call @print_extrema(%nan, %two) : (f64, f64) -> ()
  return
}
