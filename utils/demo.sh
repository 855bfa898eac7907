#!/bin/bash
# Installs what is missing, builds everything, runs two examples on 3 ranks and
# times a redistribution.

# shellcheck source=utils/common.sh
source "$(dirname "$0")/common.sh"

build
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

printf '\nA(i) = i, then A(0:59:5) = 0, with A cyclic(4) on 3 ranks:\n'
build/bin/hpfc examples/figure1.mlir -o build/figure1
mpirun --oversubscribe -n 3 build/figure1

printf '\nMultigrid in High Performance Fortran, on 3 ranks:\n'
build/bin/hpfc -J build examples/multigrid.f90 -o build/multigrid
mpirun --oversubscribe -n 3 build/multigrid

echo
benchmarks/demo.py
