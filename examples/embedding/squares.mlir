!cyclic = !hpf.array<?xi64, [cyclic(4)]>
!blocks = !hpf.array<?xi64, [block]>

// Computes the squares below n in one array, moves them to another in reverse,
// and sums them there.
func.func @sum_of_squares(%n: index) -> i64 {
  %a = hpf.create(%n) : !cyclic
  %b = hpf.create(%n) : !blocks
  %one = arith.constant 1 : index
  %last = arith.subi %n, %one : index
  hpf.forall %a[0:%last] : !cyclic at (%iteration) {
    %i = arith.index_cast %iteration : index to i64
    %square = arith.muli %i, %i : i64
    hpf.result %square : i64
  }
  hpf.section_assign %b[0:%last] = %a[%last:0:-1] : !blocks, !cyclic
  %sum = hpf.reduce sum with (%x = %b[0:%last] : !blocks) -> i64 {
    hpf.result %x : i64
  }
  hpf.free %a : !cyclic
  hpf.free %b : !blocks
  return %sum : i64
}
