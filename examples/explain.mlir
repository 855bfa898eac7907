// Statements whose sizes are arguments, to be explained at any scale.
//
//   hpfc --explain examples/explain.mlir --arg=n=24 --arg=k=2 --ranks=4 -o report.html

!rows = !hpf.array<?x?xf64, [block, *]>
!tiles = !hpf.array<?x?xf64, [cyclic(?), cyclic(?)]>
!blocks = !hpf.array<?xf64, [block]>
!cyclic = !hpf.array<?xf64, [cyclic(?)]>

func.func @vectors(%n: index, %k: index) -> f64 {
  %c1 = arith.constant 1 : index
  %size = arith.muli %n, %n : index
  %last = arith.subi %size, %c1 : index
  %u = hpf.create(%size) : !blocks
  %v = hpf.create(%size, %k) : !cyclic
  hpf.section_assign %v[0:%last:3] = %u[%last:0:-3] : !cyclic, !blocks
  hpf.cshift %u[0:%last] = %u[0:%last] dim 0 by %n : !blocks, !blocks
  %dot = hpf.reduce sum
      with (%x = %u[0:%last] : !blocks, %y = %v[0:%last] : !cyclic) -> f64 {
    %product = arith.mulf %x, %y : f64
    hpf.result %product : f64
  }
  hpf.free %u : !blocks
  hpf.free %v : !cyclic
  return %dot : f64
}

func.func @matrices(%n: index, %k: index) {
  %c1 = arith.constant 1 : index
  %last = arith.subi %n, %c1 : index
  %a = hpf.create(%n, %n) : !rows
  %b = hpf.create(%n, %n, %k, %k) : !tiles
  hpf.section_assign %b[0:%last, 0:%last] = %a[0:%last, 0:%last] : !tiles, !rows
  hpf.matmul %b[0:%last, 0:%last] = %b[0:%last, 0:%last], %b[0:%last, 0:%last]
      : !tiles, !tiles, !tiles
  hpf.free %a : !rows
  hpf.free %b : !tiles
  return
}
