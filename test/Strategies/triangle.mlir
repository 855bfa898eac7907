// A loop over owned elements whose range depends on the enclosing one. It adds
// to each element, so a second visit would show.

// RUN: %run_strategies

!a = !hpf.array<40x15xindex, [cyclic(4), cyclic(2)] onto [2, 2]>
!part = memref<?x?xindex, strided<[?, ?]>>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c14 = arith.constant 14 : index
  %c15 = arith.constant 15 : index
  %c39 = arith.constant 39 : index
  %c40 = arith.constant 40 : index
  %a = hpf.create : !a
  hpf.section_assign %a[0:39, 0:14] = %c0 : !a, index
  %part = hpf.local_view %a : !a

  // forall (j = 0:14, i = j:13) a(39 - 3 * i, j) += i + 1
  hpf.sweep %a[39:0:-3, 0:14] : !a {
  ^bb0(%statement: i64, %tile: i64):
    hpf.for_owned dim 1 of %a[39:0:-3, 0:14] : !a {
    ^bb0(%partner1: index, %length1: index):
      hpf.for_run {
      ^bb0(%position1: index, %j: index, %column: index, %unused1: index):
        hpf.for_owned dim 0 of %a[39:0:-3, 0:14] within %j to %c14 : !a {
        ^bb0(%partner0: index, %length0: index):
          hpf.for_run {
          ^bb0(%position0: index, %i: index, %row: index, %unused0: index):
            %old = memref.load %part[%row, %column] : !part
            %term = arith.addi %i, %c1 : index
            %new = arith.addi %old, %term : index
            memref.store %new, %part[%row, %column] : !part
          }
        }
      }
    }
    hpf.yield
  }

  scf.for %j = %c0 to %c15 step %c1 {
    scf.for %row = %c0 to %c40 step %c1 {
      %distance = arith.subi %c39, %row : index
      %i = arith.divui %distance, %c3 : index
      %rest = arith.remui %distance, %c3 : index
      %in_section = arith.cmpi eq, %rest, %c0 : index
      %in_triangle = arith.cmpi uge, %i, %j : index
      %is_written = arith.andi %in_section, %in_triangle : i1
      %term = arith.addi %i, %c1 : index
      %expected = arith.select %is_written, %term, %c0 : index
      %actual = hpf.get %a[%row, %j] : !a
      %is_right = arith.cmpi eq, %actual, %expected : index
      cf.assert %is_right, "wrong element"
    }
  }
  hpf.free %a : !a
  return
}
