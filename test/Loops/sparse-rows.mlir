// Rows on both sides of the length up to which they are padded.

// RUN: hpfc %s -Wsequential-loops -Werror -o %t
// RUN: env HPF_PLAY_RANKS=3 %t | FileCheck %s --match-full-lines

!starts = !hpf.array<4xindex, [cyclic]>
!columns = !hpf.array<1000xindex, [block]>
!vector = !hpf.array<1000xi64, [cyclic(7)]>

// The rows have 2, 0 and %length elements. Element k lies in column 999 - k,
// and x(k) is k.
func.func @multiply(%length: index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c999 = arith.constant 999 : index
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i64
  %first = hpf.create : !starts
  %column = hpf.create : !columns
  %x = hpf.create : !vector
  %y = hpf.create : !vector
  %end = arith.addi %length, %c2 : index
  hpf.set %first[0] = %c0 : !starts
  hpf.section_assign %first[1:2] = %c2 : !starts, index
  hpf.set %first[3] = %end : !starts
  affine.for %k = 0 to 1000 {
    %mirrored = arith.subi %c999, %k : index
    %number = arith.index_cast %k : index to i64
    hpf.set %column[%k] = %mirrored : !columns
    hpf.set %x[%k] = %number : !vector
  }

  affine.for %i = 0 to 3 {
    %next = arith.addi %i, %c1 : index
    %from = hpf.get %first[%i] : !starts
    %to = hpf.get %first[%next] : !starts
    %sum = scf.for %k = %from to %to step %c1 iter_args(%s = %zero) -> i64 {
      %j = hpf.get %column[%k] : !columns
      %term = hpf.get %x[%j] : !vector
      %more = arith.addi %s, %term : i64
      scf.yield %more : i64
    }
    hpf.set %y[%i] = %sum : !vector
  }

  %sums = memref.alloca() : memref<3xi64>
  %head = hpf.create : !hpf.array<3xi64, [block]>
  hpf.section_assign %head[0:2] = %y[0:2] : !hpf.array<3xi64, [block]>, !vector
  hpf.gather %head into %sums : !hpf.array<3xi64, [block]>, memref<3xi64>
  %rank = hpf.rank
  %isFirst = arith.cmpi eq, %rank, %c0 : index
  scf.if %isFirst {
    %all = vector.load %sums[%c0] : memref<3xi64>, vector<3xi64>
    vector.print %all : vector<3xi64>
  }
  return
}

func.func @main() {
  // CHECK: ( 1997, 0, 222592 )
  %padded = arith.constant 256 : index
  call @multiply(%padded) : (index) -> ()
  // CHECK: ( 1997, 0, 223333 )
  %longer = arith.constant 257 : index
  call @multiply(%longer) : (index) -> ()
  // CHECK: ( 1997, 0, 497503 )
  %longest = arith.constant 998 : index
  call @multiply(%longest) : (index) -> ()
  return
}
