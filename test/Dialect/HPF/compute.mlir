// RUN: hpf-opt %s | hpf-opt | FileCheck %s
// RUN: hpf-opt %s --mlir-print-op-generic | hpf-opt | FileCheck %s
// RUN: hpf-opt %s --canonicalize | FileCheck %s --check-prefix=FOLDED

!a = !hpf.array<8x8xf64, [block, cyclic]>
!v = !hpf.array<?xf64>

// CHECK-LABEL: func @forall
//  CHECK-SAME: (%[[A:.*]]: !hpf{{.*}}, %[[V:.*]]: !hpf{{.*}}, %[[N:.*]]: index)
func.func @forall(%a: !a, %v: !v, %n: index) {
  //      CHECK: hpf.forall %[[A]][0:%[[N]], 0:7] : {{.*}} at (%[[I:.*]], %[[J:.*]]) with
  // CHECK-SAME: (%[[X:.*]] = %[[V]][0:%[[N]]] : {{.*}}, %[[Y:.*]] = %[[V]][7:0:-1] along [1] :
  // CHECK-NEXT: %[[PRODUCT:.*]] = arith.mulf %[[X]], %[[Y]]
  // CHECK-NEXT: %[[BELOW:.*]] = arith.cmpi sgt, %[[I]], %[[J]]
  // CHECK-NEXT: hpf.result %[[PRODUCT]] if %[[BELOW]] : f64
  hpf.forall %a[0:%n, 0:7] : !a at (%i, %j)
      with (%x = %v[0:%n] along [0] : !v, %y = %v[7:0:-1] along [1] : !v) {
    %product = arith.mulf %x, %y : f64
    %below = arith.cmpi sgt, %i, %j : index
    hpf.result %product if %below : f64
  }
  // CHECK: hpf.forall %[[A]][1, 0:7] : {{.*}}> attributes {strategy = "lsu"} {
  hpf.forall %a[1, 0:7] : !a attributes {strategy = "lsu"} {
    %zero = arith.constant 0.0 : f64
    hpf.result %zero : f64
  }
  return
}

// CHECK-LABEL: func @reduce
func.func @reduce(%a: !a, %v: !v) {
  // CHECK: hpf.reduce max location with (%{{.*}} = %{{.*}}[0:7, 3] : {{.*}}) -> (f64, index) {
  %most, %row = hpf.reduce max location with (%x = %a[0:7, 3] : !a)
      -> (f64, index) {
    hpf.result %x : f64
  }
  // CHECK: hpf.reduce sum into %{{.*}}[0:7] along [1] : !hpf.array<?xf64> with (
  hpf.reduce sum into %v[0:7] along [1] : !v with (%x = %a[0:7, 0:7] : !a) {
    hpf.result %x : f64
  }
  return
}

// FOLDED-LABEL: func @folds
//  FOLDED-SAME: (%[[A:.*]]: !hpf
//  FOLDED-NEXT: hpf.reduce sum with (%[[X:[^ ]*]] = %[[A]][0:7, 3] : !hpf.array<8x8xf64, [block, cyclic]>)
//  FOLDED-NEXT: arith.mulf %[[X]], %[[X]]
func.func @folds(%a: !a) -> f64 {
  %any = hpf.cast %a : !a to !hpf.array<?x?xf64>
  %c7 = arith.constant 7 : index
  %dot = hpf.reduce sum with (%x = %any[0:%c7, 3] : !hpf.array<?x?xf64>,
                              %y = %a[0:7, 3] : !a) -> f64 {
    %square = arith.mulf %x, %y : f64
    hpf.result %square : f64
  }
  return %dot : f64
}

// FOLDED-LABEL: func @keeps_a_fault_from_the_verifier
//       FOLDED: hpf.forall %{{.*}}[0:%c8, 0]
func.func @keeps_a_fault_from_the_verifier(%a: !a, %x: f64) {
  %c8 = arith.constant 8 : index
  hpf.forall %a[0:%c8, 0] : !a {
    hpf.result %x : f64
  }
  return
}
