// A rank that has finished `b = a` at once overwrites or frees `a`, while a
// delayed rank has yet to read it. Each rank is the late one in turn.

// RUN: hpfc %s -o %t
// RUN: %mpirun -n 2 %t
// RUN: %mpirun -n 3 %t
// RUN: env HPF_TRANSPORT=messages %mpirun -n 3 %t
// RUN: env HPF_RANKS_PER_NODE=2 %mpirun -n 4 %t
// RUN: hpfc %s --strategy=lsu -o %t.lsu
// RUN: %mpirun -n 3 %t.lsu

!source = !hpf.array<100000xi64, [cyclic(3)]>
// Rank 0 receives everything, so the others wait for nothing that they need.
!lopsided = !hpf.array<100000xi64, [block(100000)]>
!even = !hpf.array<100000xi64, [block]>
!any = !hpf.array<100000xi64>
!part = memref<?xi64, strided<[?]>>

func.func private @usleep(i32) -> i32

func.func private @delay(%late: index) {
  %me = hpf.rank
  %is_late = arith.cmpi eq, %me, %late : index
  scf.if %is_late {
    %microseconds = arith.constant 20000 : i32
    func.call @usleep(%microseconds) : (i32) -> i32
  }
  return
}

// Yields 1 if an element of this rank differs from %expected, and otherwise 0.
func.func private @differs(%array: !any, %expected: i64) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %false = arith.constant false
  %part = hpf.local_view %array : !any
  %size = memref.dim %part, %c0 : !part
  %any = scf.for %i = %c0 to %size step %c1 iter_args(%seen = %false) -> i1 {
    %element = memref.load %part[%i] : !part
    %wrong = arith.cmpi ne, %element, %expected : i64
    %either = arith.ori %seen, %wrong : i1
    scf.yield %either : i1
  }
  %status = arith.extui %any : i1 to i32
  return %status : i32
}

func.func private @copy_late(%b: !any, %value: i64, %late: index) -> !source {
  %a = hpf.create : !source
  hpf.section_assign %a[0:99999] = %value : !source, i64
  call @delay(%late) : (index) -> ()
  hpf.section_assign %b[0:99999] = %a[0:99999] : !any, !source
  return %a : !source
}

func.func private @race(%b: !any, %late: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %junk = arith.constant -1 : i64
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  %three = arith.constant 3 : i64

  // A statement overwrites the source.
  %filled = call @copy_late(%b, %one, %late) : (!any, i64, index) -> !source
  hpf.section_assign %filled[0:99999] = %junk : !source, i64
  %first = call @differs(%b, %one) : (!any, i64) -> i32
  hpf.free %filled : !source

  // The program overwrites it through a view.
  %viewed = call @copy_late(%b, %two, %late) : (!any, i64, index) -> !source
  %part = hpf.local_view %viewed : !source
  %size = memref.dim %part, %c0 : !part
  scf.for %i = %c0 to %size step %c1 {
    memref.store %junk, %part[%i] : !part
  }
  %second = call @differs(%b, %two) : (!any, i64) -> i32
  hpf.free %viewed : !source

  // A new array takes over its storage.
  %freed = call @copy_late(%b, %three, %late) : (!any, i64, index) -> !source
  hpf.free %freed : !source
  %heir = hpf.create : !source
  hpf.section_assign %heir[0:99999] = %junk : !source, i64
  %third = call @differs(%b, %three) : (!any, i64) -> i32
  hpf.free %heir : !source

  %either = arith.ori %first, %second : i32
  %status = arith.ori %either, %third : i32
  return %status : i32
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %success = arith.constant 0 : i32
  %ranks = hpf.num_ranks
  %lopsided = hpf.create : !lopsided
  %even = hpf.create : !even
  %b = hpf.cast %lopsided : !lopsided to !any
  %c = hpf.cast %even : !even to !any
  %status = scf.for %late = %c0 to %ranks step %c1
      iter_args(%before = %success) -> i32 {
    %first = func.call @race(%b, %late) : (!any, index) -> i32
    %second = func.call @race(%c, %late) : (!any, index) -> i32
    %either = arith.ori %first, %second : i32
    %after = arith.ori %before, %either : i32
    scf.yield %after : i32
  }
  hpf.free %lopsided : !lopsided
  hpf.free %even : !even
  return %status : i32
}
