// RUN: hpf-opt %s --convert-hpf-to-llvm --hpf-wrap-main --reconcile-unrealized-casts \
// RUN:   | mlir-translate --mlir-to-llvmir | FileCheck %s

!a = !hpf.array<?xcomplex<f64>, [-2 * d0 + ?] in #hpf.template<90, [cyclic(?)]>>

// CHECK: @[[SITE:hpf.site.[0-9A-F]+]] = private constant {{.*}} c"solver.f90:12:3\00"

// CHECK-LABEL: define ptr @create(i64 %0, i64 %1, i64 %2)
// CHECK: store i64 %0, ptr %[[EXTENTS:[0-9]+]]
// CHECK: store i64 90, ptr %[[AXES:[0-9]+]]
// CHECK: store i64 3,
// CHECK: store i64 %2,
// CHECK: store i64 -9223372036854775808,
// CHECK: store i64 0,
// CHECK: store i64 -2,
// CHECK: store i64 %1,
// CHECK: call ptr @hpfArrayCreate(ptr @[[SITE]], i64 16, i64 1, ptr %[[EXTENTS]], i64 1, ptr %[[AXES]], i64 1)
func.func @create(%n: index, %offset: index, %k: index) -> !a {
  %a = hpf.create(%n, %offset, %k) : !a loc("solver.f90":12:3)
  return %a : !a
}

// CHECK-LABEL: define internal ptr @only_new_claims_are_checked(ptr %0)
// CHECK: %[[CHECKED:.*]] = call ptr @hpfArrayCast(ptr @{{.*}}, ptr %0, ptr %{{.*}}, i64 0,
// CHECK-NEXT: ret ptr %[[CHECKED]]
func.func private @only_new_claims_are_checked(%a: !a) -> !hpf.array<7xcomplex<f64>> {
  %any = hpf.cast %a : !a to !hpf.array<?xcomplex<f64>>
  %seven = hpf.cast %any : !hpf.array<?xcomplex<f64>> to !hpf.array<7xcomplex<f64>>
  return %seven : !hpf.array<7xcomplex<f64>>
}

// CHECK-LABEL: define void @loops_do_not_grow_the_stack
// CHECK: alloca i24
// CHECK: br label
// CHECK-NOT: alloca
// CHECK: call void @hpfArraySet
func.func @loops_do_not_grow_the_stack(%a: !hpf.array<8xi24>, %x: i24) {
  cf.br ^loop
^loop:
  hpf.set %a[3] = %x : !hpf.array<8xi24>
  cf.br ^loop
}

// CHECK-LABEL: define internal void @main_0()
// CHECK-LABEL: define internal i32 @hpf.program()
// CHECK-NEXT: call void @main_0()
// CHECK-NEXT: ret i32 0
// CHECK-LABEL: define i32 @main(i32 %0, ptr %1)
// CHECK-NEXT: call i32 @hpfRunMain(i32 %0, ptr %1, ptr @hpf.program)
func.func @main() {
  return
}
