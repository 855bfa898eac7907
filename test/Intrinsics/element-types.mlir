// Elements and indices that the random tests do not draw.

// RUN: hpfc %s -o %t
// RUN: env HPF_PLAY_RANKS=3 %t | FileCheck %s --match-full-lines

!flags = !hpf.array<4x4xi1, [cyclic, block]>
!halves = !hpf.array<4x4xf16, [block, cyclic]>
!counts = !hpf.array<256xindex, [cyclic(7)]>
!bytes = !hpf.array<4xui8, [block]>
!numbers = !hpf.array<4xcomplex<f32>, [cyclic]>
!far = !hpf.array<256xindex, [d0 + 281474976710000] in
    #hpf.template<281474976710656, [cyclic(49)]>>

func.func @print(%x: f32) {
  %c0 = arith.constant 0 : index
  %rank = hpf.rank
  %isFirst = arith.cmpi eq, %rank, %c0 : index
  scf.if %isFirst {
    vector.print %x : f32
  }
  return
}

func.func @main() {
  // An even number of true terms is still true.
  // CHECK: 1
  %true = arith.constant true
  %f = hpf.create : !flags
  hpf.section_assign %f[0:3, 0:3] = %true : !flags, i1
  hpf.matmul %f[0:3, 0:3] = %f[0:3, 0:3], %f[0:3, 0:3] : !flags, !flags, !flags
  %flag = hpf.get %f[2, 1] : !flags
  %flagShown = arith.uitofp %flag : i1 to f32
  call @print(%flagShown) : (f32) -> ()

  // CHECK-NEXT: -7.5
  %half = arith.constant 1.5 : f16
  %h = hpf.create : !halves
  hpf.section_assign %h[0:3, 0:3] = %half : !halves, f16
  hpf.matmul %h[0:3, 0] -= %h[0:3, 0:3], %h[1, 0:3] : !halves, !halves, !halves
  %product = hpf.get %h[3, 0] : !halves
  %productShown = arith.extf %product : f16 to f32
  call @print(%productShown) : (f32) -> ()

  // An unsigned index above 127, and an array that indexes itself.
  // CHECK-NEXT: 254
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %bits = arith.constant 200 : i8
  %byte = builtin.unrealized_conversion_cast %bits : i8 to ui8
  %b = hpf.create : !bytes
  %c = hpf.create : !counts
  hpf.section_assign %b[0:3] = %byte : !bytes, ui8
  hpf.section_assign %c[0:255] = %c0 : !counts, index
  hpf.indirect_write addi %c[0:255] at (%b[0:3] : !bytes) = %c1 : !counts, index
  hpf.indirect_write addi %c[0:255] at (%c[1:255] : !counts) = %c1
      : !counts, index
  %count = hpf.get %c[0] : !counts
  %countBits = arith.index_cast %count : index to i32
  %countShown = arith.sitofp %countBits : i32 to f32
  call @print(%countShown) : (f32) -> ()

  // Owners are right in the last cells of the largest template.
  // CHECK-NEXT: 0
  %far = hpf.create : !far
  hpf.forall %far[0:255] : !far at (%i) {
    hpf.result %i : index
  }
  %read = hpf.create : !far
  hpf.indirect_read %read[0:255] = %far[0:255] at (%far[255:0:-1] : !far)
      : !far, !far
  %wrong = hpf.reduce sum
      with (%x = %read[0:255] : !far, %y = %far[255:0:-1] : !far) -> f32 {
    %differs = arith.cmpi ne, %x, %y : index
    %one = arith.uitofp %differs : i1 to f32
    hpf.result %one : f32
  }
  call @print(%wrong) : (f32) -> ()

  // (1 + i)^4
  // CHECK-NEXT: -4
  %z = complex.constant [1.0 : f32, 1.0 : f32] : complex<f32>
  %n = hpf.create : !numbers
  hpf.section_assign %n[0:3] = %z : !numbers, complex<f32>
  hpf.indirect_write mulf %n[0:3] at (%c[10:12] : !counts) = %n[1:3]
      : !numbers, !numbers
  %power = hpf.get %n[0] : !numbers
  %real = complex.re %power : complex<f32>
  call @print(%real) : (f32) -> ()
  return
}
