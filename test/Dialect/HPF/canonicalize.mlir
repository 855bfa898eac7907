// RUN: hpf-opt %s --canonicalize --cse | FileCheck %s

!a = !hpf.array<60xf32, [cyclic(4)] onto [3]>
!any = !hpf.array<?xf32>

// CHECK-LABEL: @constant_subscripts
// CHECK-NEXT: %[[X:.*]] = hpf.get %arg0[5]
// CHECK-NEXT: hpf.set %arg0[5] = %[[X]]
// CHECK-NEXT: hpf.section_assign %arg0[5:%arg1:5] = %arg0[%arg1:5:-1]
func.func @constant_subscripts(%a: !a, %n: index) {
  %five = arith.constant 5 : index
  %back = arith.constant -1 : index
  %x = hpf.get %a[%five] : !a
  hpf.set %a[%five] = %x : !a
  hpf.section_assign %a[%five:%n:%five] = %a[%n:%five:%back] : !a, !a
  return
}

// CHECK-LABEL: @faults_stay_hidden_from_the_verifier
// CHECK: hpf.section_assign %arg0[0:%c60] = %arg1
// CHECK: hpf.section_assign %arg0[%c-9223372036854775808:0] = %arg1
// CHECK: %[[ANY:.*]] = hpf.cast
// CHECK: hpf.set %[[ANY]][60]
// CHECK: hpf.create(%c60) : !hpf.array<?xf32, [block(4)] onto [2]>
func.func @faults_stay_hidden_from_the_verifier(%a: !a, %x: f32) {
  %sixty = arith.constant 60 : index
  %least = arith.constant -9223372036854775808 : index
  hpf.section_assign %a[0:%sixty] = %x : !a, f32
  hpf.section_assign %a[%least:0] = %x : !a, f32
  %any = hpf.cast %a : !a to !any
  hpf.set %any[60] = %x : !any
  %b = hpf.create(%sixty) : !hpf.array<?xf32, [block(4)] onto [2]>
  return
}

!aligned = !hpf.array<?xf32, [? * d0 + ?, ?] in
                      #hpf.template<?x?, [cyclic(?), block] onto [?, ?]>>

// CHECK-LABEL: @parameters_in_textual_order
// CHECK-NEXT: %[[A:.*]] = hpf.create(%arg0) : !hpf.array<10xf32, [2 * d0 + 3, 4] in #hpf.template<50x6, [cyclic(?), block] onto [7, 8]>>
// CHECK-NEXT: hpf.cast %[[A]]
func.func @parameters_in_textual_order(%k: index) -> !aligned {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  %c10 = arith.constant 10 : index
  %c50 = arith.constant 50 : index
  %a = hpf.create(%c10, %c2, %c3, %c4, %c50, %c6, %k, %c7, %c8) : !aligned
  return %a : !aligned
}

// CHECK-LABEL: @forgetful_casts_vanish
// CHECK-NEXT: %[[N:.*]] = arith.constant 60 : index
// CHECK-NEXT: hpf.section_assign %arg0[0:9] = %arg0[1:10]
// CHECK-NEXT: return %arg0, %[[N]]
func.func @forgetful_casts_vanish(%a: !a) -> (!a, index) {
  %any = hpf.cast %a : !a to !any
  hpf.section_assign %any[0:9] = %any[1:10] : !any, !any
  %n = hpf.extent %any, 0 : !any
  %back = hpf.cast %any : !any to !a
  return %back, %n : !a, index
}

// CHECK-LABEL: @checking_casts_stay
// CHECK-NEXT: hpf.cast %arg0
// CHECK-NEXT: %[[ANY:.*]] = hpf.cast %arg1
// CHECK-NEXT: hpf.cast %[[ANY]]
func.func @checking_casts_stay(%any: !any, %a: !a) {
  %unused = hpf.cast %any : !any to !a
  %forgotten = hpf.cast %a : !a to !any
  %wrong = hpf.cast %forgotten : !any to !hpf.array<61xf32>
  return
}

// CHECK-LABEL: @assignments_without_effect
// CHECK-NEXT: return
func.func @assignments_without_effect(%a: !a, %any: !any, %x: f32) {
  hpf.section_assign %any[9:0] = %x : !any, f32
  hpf.section_assign %a[0:9:-1] = %any[1:0] : !a, !any
  hpf.section_assign %a[0:59:5] = %a[0:59:5] : !a, !a
  return
}

// CHECK-LABEL: @assignments_that_may_fail_stay
// CHECK-COUNT-3: hpf.section_assign
func.func @assignments_that_may_fail_stay(%a: !a, %any: !any, %n: index) {
  hpf.section_assign %a[9:0] = %a[0:%n] : !a, !a
  hpf.section_assign %a[0:%n] = %a[0:%n] : !a, !a
  hpf.section_assign %any[0:9] = %any[0:9] : !any, !any
  return
}

// CHECK-LABEL: @collectives_are_neither_dead_nor_merged
// CHECK-COUNT-2: hpf.create
// CHECK-COUNT-3: hpf.get
// CHECK: hpf.redistribute
func.func @collectives_are_neither_dead_nor_merged(%a: !a) -> (f32, f32) {
  %b = hpf.create : !a
  %c = hpf.create : !a
  %x = hpf.get %a[0] : !a
  %y = hpf.get %a[0] : !a
  %unused = hpf.get %a[1] : !a
  %d = hpf.redistribute %a : !a to !hpf.array<60xf32, [block]>
  return %x, %y : f32, f32
}

// CHECK-LABEL: @assignment_changes_a_view
// CHECK: memref.load
// CHECK: hpf.section_assign
// CHECK: memref.load
func.func @assignment_changes_a_view(%a: !a, %x: f32, %i: index) -> (f32, f32) {
  %mine = hpf.local_view %a : !a
  %before = memref.load %mine[%i] : memref<?xf32, strided<[?]>>
  hpf.section_assign %a[0:59] = %x : !a, f32
  %after = memref.load %mine[%i] : memref<?xf32, strided<[?]>>
  return %before, %after : f32, f32
}

// CHECK-LABEL: @inquiries_are_pure
// CHECK-NEXT: %[[ME:.*]] = hpf.rank
// CHECK-NEXT: return %[[ME]], %[[ME]]
func.func @inquiries_are_pure(%any: !any) -> (index, index) {
  %p = hpf.num_ranks
  %n = hpf.extent %any, 0 : !any
  %me = hpf.rank
  %again = hpf.rank
  return %me, %again : index, index
}
