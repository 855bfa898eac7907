// Small arrays whose blocks, alignments and strides are near the limits. No
// loop or table may grow with those, and no product may overflow.

// RUN: %run_strategies

!any = !hpf.array<50xindex>
!plain = !hpf.array<50xindex, [cyclic(3)] onto [4]>
!one_block = !hpf.array<50xindex, [cyclic(18014398509481984)] onto [4]>
!sparse = !hpf.array<50xindex, [2199023255553 * d0]
    in #hpf.template<281474976710656, [cyclic] onto [4]>>
!wide = !hpf.array<50xindex, [-1099511627777 * d0 + 281474976710655]
    in #hpf.template<281474976710656, [cyclic(733007751851)] onto [3]>>

func.func private @expect(%a: !any, %i: index, %expected: index) {
  %actual = hpf.get %a[%i] : !any
  %is_right = arith.cmpi eq, %actual, %expected : index
  cf.assert %is_right, "wrong element"
  return
}

// Checks that `a(i) = i` for even i, and `a(i) = odd` for the others.
func.func private @check(%a: !any, %odd: index) {
  affine.for %i = 0 to 50 step 2 {
    %next = affine.apply affine_map<(i) -> (i + 1)>(%i)
    func.call @expect(%a, %i, %i) : (!any, index, index) -> ()
    func.call @expect(%a, %next, %odd) : (!any, index, index) -> ()
  }
  return
}

// Nothing is known here but the extents.
func.func private @copy_and_check(%to: !any, %from: !any, %odd: index,
                                  %largest: index) {
  %c0 = arith.constant 0 : index
  %least = arith.constant -9223372036854775808 : index
  hpf.section_assign %to[0:49] = %largest : !any, index
  hpf.section_assign %to[48:1:-2] = %from[48:1:-2] : !any, !any
  hpf.section_assign %to[49:0:-2] = %odd : !any, index
  // Both sections are the single element 0.
  hpf.section_assign %to[0:77:%largest] = %from[%c0:-77:%least] : !any, !any
  func.call @check(%to, %odd) : (!any, index) -> ()
  return
}

func.func @main() {
  %c7 = arith.constant 7 : index
  %c9 = arith.constant 9 : index
  %largest = arith.constant 9223372036854775807 : index
  %plain = hpf.create : !plain
  %one_block = hpf.create : !one_block
  %sparse = hpf.create : !sparse
  %wide = hpf.create : !wide
  affine.for %i = 0 to 50 {
    hpf.set %plain[%i] = %i : !plain
  }

  hpf.section_assign %sparse[49:0:-1] = %plain[0:49] : !sparse, !plain
  hpf.section_assign %wide[0:49] = %sparse[49:0:-1] : !wide, !sparse
  hpf.section_assign %wide[1:49:2] = %c7 : !wide, index
  hpf.section_assign %one_block[49:0:-1] = %wide[49:0:-1] : !one_block, !wide
  hpf.section_assign %one_block[1:99:4611686018427387904] = %c7 : !one_block, index

  %a = hpf.cast %one_block : !one_block to !any
  %b = hpf.cast %sparse : !sparse to !any
  %c = hpf.cast %wide : !wide to !any
  call @check(%a, %c7) : (!any, index) -> ()
  call @copy_and_check(%b, %a, %c9, %largest) : (!any, !any, index, index) -> ()
  call @copy_and_check(%c, %b, %c7, %largest) : (!any, !any, index, index) -> ()
  call @copy_and_check(%a, %c, %c9, %largest) : (!any, !any, index, index) -> ()

  hpf.free %plain : !plain
  hpf.free %one_block : !one_block
  hpf.free %sparse : !sparse
  hpf.free %wide : !wide
  return
}
