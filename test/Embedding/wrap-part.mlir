// RUN: hpfc %s -o %t
// RUN: env HPF_PLAY_RANKS=2 %t | FileCheck %s
// RUN: not %mpirun -n 3 %t 2>&1 | FileCheck %s --check-prefix=THREE

!cyclic = !hpf.array<?xi32, [cyclic]>

// Each rank brings three elements, which is right for two ranks. Of three, the
// last one alone is wrong, and all stop with its message.
// CHECK-COUNT-2: 7
// THREE: wrap-part.mlir:[[@LINE+6]]:{{.*}} the part of rank 2 has the extent 3 in dimension 0, but must have 2
func.func @main() {
  %c2 = arith.constant 2 : index
  %ranks = hpf.num_ranks
  %n = affine.apply affine_map<()[p] -> (2 * p + 2)>()[%ranks]
  %mine = memref.alloca() : memref<3xi32>
  %a = hpf.wrap_part %mine(%n) : memref<3xi32> to !cyclic
  %seven = arith.constant 7 : i32
  hpf.section_assign %a[4:5] = %seven : !cyclic, i32
  %last = memref.load %mine[%c2] : memref<3xi32>
  vector.print %last : i32
  hpf.free %a : !cyclic
  return
}
