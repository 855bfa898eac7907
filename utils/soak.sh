#!/bin/bash
# usage: utils/soak.sh [SEED]
#
# Checks more than 100,000 random statements, each under one strategy and one
# transport, on 1 to 7 ranks, and then the faults at full size. It needs the
# build of utils/test.sh, an idle machine and 18 GB.

# shellcheck source=utils/common.sh
source "$(dirname "$0")/common.sh"

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
  OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1 \
  OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_pml=ob1 \
  PYTHONPATH=benchmarks
seed=$((${1:-1} * 100))
transports=(shared messages mixed phased tiny streaming)

check() {
  /usr/bin/python3 test/Execution/Inputs/fuzz.py --scratch build/soak \
    --seed $((++seed)) --transports "${transports[seed % 6]}" --sizes small \
    --ranks 1 2 3 $((4 + seed % 4)) "$@"
}

for strategy in rtr ibm mines riacs rice lsu cmu osu; do
  check --strategies $strategy --run-time 17 --draws 85
done
for _ in "${transports[@]}"; do
  check --run-time 34 --draws 60
  check --kinds computations --run-time 8 --draws 25
  check --kinds intrinsics --run-time 7 --draws 12
done

/usr/lib/llvm-22/bin/lit -sv -j1 -Dlarge=1 -Dpatience=5 build/test/Faults
