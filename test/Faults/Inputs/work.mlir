// Each round makes a new array with new parameters, reverses part of another
// into it, and overlaps it with itself. Exits with 0 if a marked element has
// arrived every time.

!source = !hpf.array<?xi8, [block]>
!target = !hpf.array<?xi8, [cyclic(?)]>

func.func private @getExtent() -> index
func.func private @getRounds() -> index
func.func private @beforeRound(index, index)

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c97 = arith.constant 97 : index
  %c101 = arith.constant 101 : index
  %c103 = arith.constant 103 : index
  %zero = arith.constant 0 : i8
  %mark = arith.constant 7 : i8
  %success = arith.constant 0 : i32
  %extent = call @getExtent() : () -> index
  %rounds = call @getRounds() : () -> index
  %end = arith.addi %rounds, %c1 : index
  %last = arith.subi %extent, %c1 : index
  %rank = hpf.rank

  %a = hpf.create(%extent) : !source
  hpf.section_assign %a[0:%last] = %zero : !source, i8
  hpf.set %a[%last] = %mark : !source
  %status = scf.for %round = %c1 to %end step %c1
      iter_args(%failed = %success) -> i32 {
    func.call @beforeRound(%rank, %round) : (index, index) -> ()
    // The three remainders repeat together only after a million rounds.
    %narrow = arith.remui %round, %c97 : index
    %first = arith.remui %round, %c101 : index
    %spare = arith.remui %round, %c103 : index
    %k = arith.addi %narrow, %c1 : index
    %n = arith.addi %extent, %spare : index
    %b = hpf.create(%n, %k) : !target
    hpf.section_assign %b[%first:%last] = %a[%last:%first:-1] : !target, !source
    hpf.section_assign %b[%last:%first:-1] = %b[%first:%last] : !target, !target
    %found = hpf.get %b[%last] : !target
    hpf.free %b : !target
    %isWrong = arith.cmpi ne, %found, %mark : i8
    %wrong = arith.extui %isWrong : i1 to i32
    %any = arith.ori %failed, %wrong : i32
    scf.yield %any : i32
  }
  hpf.free %a : !source
  return %status : i32
}
