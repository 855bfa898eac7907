// Random updates of a table, after HPC Challenge's RandomAccess: each number
// of many random streams is xored into the element that its low bits select.
// The table's size is a power of 2. Rank 0 prints the sum of its elements.
//
//   hpfc examples/gups.mlir -o gups
//   mpirun -n 2 ./gups

!words = !hpf.array<?xi64, [block]>

// Element i is `factor * i + offset`.
func.func @make_words(%count: index, %factor: i64, %offset: i64) -> !words {
  %c1 = arith.constant 1 : index
  %last = arith.subi %count, %c1 : index
  %words = hpf.create(%count) : !words
  hpf.forall %words[0:%last] : !words at (%i) {
    %number = arith.index_cast %i : index to i64
    %scaled = arith.muli %number, %factor : i64
    %word = arith.addi %scaled, %offset : i64
    hpf.result %word : i64
  }
  return %words : !words
}

func.func @update(%table: !words, %size: index, %random: !words,
                  %streams: index, %steps: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %top = arith.subi %size, %c1 : index
  %mask = arith.index_cast %top : index to i64
  %last = arith.subi %streams, %c1 : index
  %where = hpf.create(%streams) : !words
  scf.for %step = %c0 to %steps step %c1 {
    // A shift register with the polynomial x^64 + x^2 + x + 1.
    hpf.forall %random[0:%last] : !words with (%x = %random[0:%last] : !words) {
      %c63 = arith.constant 63 : i64
      %polynomial = arith.constant 7 : i64
      %sign = arith.shrsi %x, %c63 : i64
      %feedback = arith.andi %sign, %polynomial : i64
      %shifted = arith.addi %x, %x : i64
      %next = arith.xori %shifted, %feedback : i64
      hpf.result %next : i64
    }
    hpf.forall %where[0:%last] : !words with (%x = %random[0:%last] : !words) {
      %index = arith.andi %x, %mask : i64
      hpf.result %index : i64
    }
    hpf.indirect_write xori %table[0:%top] at (%where[0:%last] : !words)
        = %random[0:%last] : !words, !words
  }
  hpf.free %where : !words
  return
}

func.func @main() {
  %size = arith.constant 65536 : index
  %streams = arith.constant 4096 : index
  %steps = arith.constant 64 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %seed = arith.constant 6364136223846793005 : i64
  %table = call @make_words(%size, %one, %zero) : (index, i64, i64) -> !words
  %random = call @make_words(%streams, %seed, %seed)
      : (index, i64, i64) -> !words
  call @update(%table, %size, %random, %streams, %steps)
      : (!words, index, !words, index, index) -> ()

  %sum = hpf.reduce sum with (%x = %table[0:65535] : !words) -> i64 {
    hpf.result %x : i64
  }
  %c0 = arith.constant 0 : index
  %rank = hpf.rank
  %isFirst = arith.cmpi eq, %rank, %c0 : index
  scf.if %isFirst {
    vector.print %sum : i64
  }
  hpf.free %random : !words
  hpf.free %table : !words
  return
}
