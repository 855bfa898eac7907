"""Repeated stencils on 1 rank and on 2, against plain C and Fortran."""

import math
import os
import re
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Iterator, Sequence

from harness.jobs import Bench
from harness.targets import (Target, each_at_least, each_at_most,
                             mean_at_least, print_table)
from harness.tools import MPI_ENVIRONMENT, compile_library, counted
from harness.tools import run as run_command

ROOT = Path(__file__).parents[2]
PEERS = {"gcc": "peers.c", "clang-22": "peers.c", "gfortran": "peers.f90"}


@dataclass(frozen=True)
class Stencil:
    source: str
    function: str
    arrays: int
    radius: int = 1


@dataclass(frozen=True)
class Case:
    stencil: Stencil
    shape: tuple[int, ...]
    sweeps: int

    @property
    def name(self) -> str:
        return f"{self.stencil.function}:{'x'.join(map(str, self.shape))}"


HEAT = Stencil("examples/heat.mlir", "heat", 2)
RED_BLACK = Stencil("examples/red-black.mlir", "relax", 1)
OTHERS = "benchmarks/stencils/others.mlir"

IN_CACHE = [Case(HEAT, (2000,), 20000), Case(HEAT, (50_000,), 1000),
            Case(HEAT, (1_000_000,), 100), Case(RED_BLACK, (64, 64), 5000),
            Case(RED_BLACK, (256, 256), 400),
            Case(RED_BLACK, (1000, 1000), 50)]
BEYOND_CACHE = [Case(HEAT, (20_000_000,), 40),
                Case(RED_BLACK, (4096, 4096), 40),
                Case(Stencil(OTHERS, "blur", 2), (5000, 3000), 40),
                Case(Stencil(OTHERS, "diffuse", 2), (250, 250, 250), 40),
                Case(Stencil(OTHERS, "wave", 3, 2), (3500, 3500), 40)]


def measure(bench: Bench, case: Case, ranks: int, repeats: int,
            libraries: Sequence[Path]) -> tuple[list[float], float]:
    """Nanoseconds for each point and sweep in each library, and the megabytes
    that the first takes beyond its arrays."""
    stencil = case.stencil
    process = subprocess.run(
        ["mpirun", "-n", str(ranks), "--oversubscribe", "--bind-to",
         "core:overload-allowed", bench.build / "bin/hpf-bench-stencil",
         f"{stencil.function} {repeats} {case.sweeps} {stencil.arrays} "
         f"{stencil.radius} {counted(case.shape)}", *libraries],
        env=MPI_ENVIRONMENT | os.environ, text=True, stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE)
    if process.returncode != 0:
        sys.exit(f"error: hpf-bench-stencil failed on {case.name}")
    ours, extra_bytes, *theirs = map(float, process.stdout.split())
    return ([seconds * 1e9 / case.sweeps / math.prod(case.shape)
             for seconds in (ours, *theirs)], extra_bytes / 1e6)


def run(bench: Bench, pattern: re.Pattern[str],
        seconds: float) -> Iterator[Target]:
    """With no seconds to spend, each case runs a few sweeps, once."""
    cases = [case for case in IN_CACHE + BEYOND_CACHE
             if pattern.search(case.name)]
    if not cases:
        return
    peers = [bench.scratch / f"stencils-{compiler}.so" for compiler in PEERS]
    for library, (compiler, source) in zip(peers, PEERS.items()):
        run_command(compiler, "-O3", "-march=native", "-shared", "-fPIC",
                    ROOT / "benchmarks/stencils" / source, "-o", library)
    compiled = {}
    for source in {case.stencil.source for case in cases}:
        functions = bench.scratch / Path(source).name
        functions.write_text(
            (ROOT / source).read_text().partition("func.func @main")[0])
        compiled[source] = compile_library(bench.build, functions)

    for ranks, title in (1, "1 rank"), (2, "2 ranks"):
        times: dict[Case, list[float]] = {}
        megabytes: dict[str, float] = {}
        for case in cases:
            # Short timings take turns, since a core's speed drifts.
            turns, repeats = (4, 3) if case in IN_CACHE else (1, 2)
            timed = case
            if seconds == 0:
                turns, repeats, timed = 1, 1, replace(case, sweeps=10)
            rounds, sizes = zip(*(
                measure(bench, timed, ranks, repeats,
                        [compiled[case.stencil.source], *peers])
                for _ in range(turns)))
            times[case] = [min(each) for each in zip(*rounds)]
            megabytes[case.name] = max(sizes)
        speeds = {case: min(theirs) / ours
                  for case, (ours, *theirs) in times.items()}
        print_table([f"stencils on {title}, ps a point and sweep", "hpfc",
                     *PEERS, "speed", "extra MB"],
                    ([case.name, *(f"{time * 1e3:.0f}" for time in each),
                      speeds[case], megabytes[case.name]]
                     for case, each in times.items()))
        yield each_at_most(f"stencils, {title}: memory beyond the arrays, "
                           "with halos", megabytes, 32, "MB")
        for group, place, judge, bound in (
                (IN_CACHE, "in", each_at_least, 0.95),
                (BEYOND_CACHE, "beyond the", mean_at_least, 2.5)):
            if chosen := {case.name: speeds[case] for case in cases
                          if case in group}:
                yield judge(f"stencils {place} cache, {title}: speed over the "
                            "fastest peer", chosen, bound)
