// A temporary that depends on the rank is computed by its own owners, and not by
// those of its reader.

// RUN: hpfc %s -o %t
// RUN: env HPF_PLAY_RANKS=2 %t | FileCheck %s
// CHECK-COUNT-2: {{^}}0{{$}}

!blocks = !hpf.array<40xindex, [block]>
!cyclic = !hpf.array<40xindex, [cyclic]>

func.func @main() {
  %rank = hpf.rank
  %a = hpf.create : !cyclic
  %t = hpf.create : !blocks
  hpf.forall %t[0:39] : !blocks { hpf.result %rank : index }
  hpf.forall %a[0:39] : !cyclic with (%x = %t[0:39] : !blocks) {
    %twice = arith.addi %x, %x : index
    hpf.result %twice : index
  }
  hpf.free %t : !blocks
  // Rank 0 owns this element of %t, and rank 1 that of %a.
  %found = hpf.get %a[1] : !cyclic
  vector.print %found : index
  hpf.free %a : !cyclic
  return
}
