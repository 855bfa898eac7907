// Intel's tuning would otherwise keep this loop to 256-bit vectors.
// RUN: hpfc %s --emit=asm -march=skylake-avx512 | FileCheck %s --check-prefix=WIDE
// RUN: hpfc %s --emit=asm -march=x86-64-v3 | FileCheck %s --check-prefix=AVX2 --implicit-check-not=zmm
// RUN: hpfc %s --emit=asm -march=x86-64 | FileCheck %s --check-prefix=SSE --implicit-check-not=ymm
// WIDE: vmulps {{.*}}%zmm
// AVX2: vmulps {{.*}}%ymm
// SSE: mulps {{.*}}%xmm

// So would it keep the kernels of `auto`.
// RUN: hpfc %{source}/examples/align.mlir --emit=asm -march=skylake-avx512 | FileCheck %s --check-prefix=KERNEL
// KERNEL: vperm{{.*}}%zmm

// The tunable makes glibc report an older processor.
// RUN: hpfc %s -march=x86-64-v2 -o %t && %t
// RUN: not env GLIBC_TUNABLES=glibc.cpu.hwcaps=-SSE4_2 %t 2>&1 | FileCheck %s --check-prefix=OLD
// OLD: error: this program was compiled for x86-64-v2 and needs sse4.2, which this processor lacks

func.func @square(%m: memref<1024xf32>) {
  affine.for %i = 0 to 1024 {
    %x = affine.load %m[%i] : memref<1024xf32>
    %square = arith.mulf %x, %x : f32
    affine.store %square, %m[%i] : memref<1024xf32>
  }
  return
}

func.func @main() {
  return
}
