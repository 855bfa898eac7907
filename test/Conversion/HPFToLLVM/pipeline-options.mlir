// RUN: hpf-opt %s --hpf-to-llvm --dump-pass-pipeline 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ALL
// RUN: hpf-opt %s --dump-pass-pipeline \
// RUN:   --hpf-to-llvm='lsu parallelize-loops=false optimize-stencils=false vector-bytes=64' 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=hpf-parallelize-loops --implicit-check-not=hpf-fuse
// RUN: not hpf-opt %s --hpf-to-llvm=mit 2>&1 | FileCheck %s --check-prefix=NAME
// RUN: not hpf-opt %s --hpf-to-llvm=loops=0 2>&1 | FileCheck %s --check-prefix=OPTION

// ALL: hpf-parallelize-loops
// ALL: hpf-fuse
// ALL: lower-blockcyclic{strategy=auto vector-bytes=32}
// CHECK: lower-blockcyclic{strategy=lsu vector-bytes=64}
// NAME: unknown strategy 'mit'; the strategies are auto,
// OPTION: no such option loops
