"""Drawn statements through every interface, by their distance from a peer."""

import json
import os
import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator, Sequence

from harness.jobs import Bench
from harness.program import CONSTANT, RUN_TIME, Knowledge, Program
from harness.targets import Target, each_at_most, mean_at_least, print_table
from harness.tools import MPI_ENVIRONMENT
from harness.tools import run as run_command
from survey.cases import Case, draw_cases
from survey.sources import write_function, write_module

SOURCES = Path(__file__).resolve().parents[1] / "survey"
# For each interface, its peer and the seconds that it may lag beyond 10%.
INTERFACES = {"mlir": ("peer", 2e-6), "fortran": ("peer", 2e-6),
              "c": ("peer", 2e-6), "python": ("peer", 10e-6),
              "drop-in": ("scalapack", 2e-6)}
Job = tuple[Any, ...]


@dataclass(frozen=True)
class Result:
    case: Case
    interface: str
    seconds: float
    first: float
    peer: float
    memcpy: float

    @property
    def share(self) -> float:
        """Of the time that it may take."""
        return self.seconds / (1.1 * self.peer + INTERFACES[self.interface][1])


def compile_cases(bench: Bench, cases: Sequence[Case]) -> list[Job]:
    scratch, program = bench.scratch, Program()
    nothing = Knowledge(RUN_TIME.is_constant, has_mapping=False)
    jobs: list[Job] = [
        (number, case, program.add(write_function(case, CONSTANT)),
         [program.create(array, CONSTANT) for array in case.arrays.values()],
         program.add(write_function(case, nothing)))
        for number, case in enumerate(cases)]
    (scratch / "cases.mlir").write_text(str(program))
    (scratch / "cases.f90").write_text(
        "".join(write_module(*each) for each in enumerate(cases)))
    objects = [scratch / f"{suffix}.o" for suffix in ("mlir", "f90")]
    library = ("-shared", "-fPIC", "-std=c23", "-O3", "-march=native")
    commands = [
        *((bench.build / "bin/hpfc", "-Werror", "-J", scratch, "-c",
           scratch / f"cases.{each.stem}", "-o", each) for each in objects),
        *((compiler, *library, "-ffast-math", "-c", SOURCES / "loops.c", "-o",
           scratch / f"loops-{compiler}.o")
          for compiler in ("gcc", "clang-22")),
        ("mpicc", *library, SOURCES / "steps.c", "-o", scratch / "steps.so"),
        ("mpicc", "-shared", "-Wl,--no-as-needed", "-lscalapack-openmpi", "-o",
         scratch / "scalapack.so")]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda command: run_command(*command), commands))
    for each in scratch.glob("loops-*.o"):
        run_command("cc", "-shared", each, "-o", each.with_suffix(".so"))
    run_command("flang-22", "-shared", *objects,
                bench.build / "lib/libHPFFortranRuntime.a", "-o",
                scratch / "compiled.so")
    return jobs


def measure(bench: Bench, jobs: Sequence[Job], transport: str,
            seconds: float) -> Iterator[Result]:
    (bench.scratch / "jobs").write_bytes(pickle.dumps(jobs))
    process = subprocess.run(
        ["mpirun", "-n", "2", "--oversubscribe", "--bind-to",
         "core:overload-allowed", sys.executable, "-m", "mpi4py", "-m",
         "survey.measure", bench.build, bench.scratch, str(seconds)],
        env=MPI_ENVIRONMENT | os.environ | {
            "HPF_TRANSPORT": transport, "OPENBLAS_NUM_THREADS": "1",
            "PYTHONPATH": f"{bench.build / 'python'}:{SOURCES.parent}"},
        text=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
    lines = process.stdout.splitlines()
    if process.returncode != 0:
        sys.exit("error: the survey failed on "
                 + jobs[min(len(lines), len(jobs) - 1)][1].name)
    for (_, case, *_), times in zip(jobs, map(json.loads, lines), strict=True):
        for interface in INTERFACES.keys() & times.keys():
            yield Result(case, interface, times[interface]["again"],
                         times[interface]["first"],
                         times[INTERFACES[interface][0]]["again"],
                         times["memcpy"]["again"])


def run(bench: Bench, pattern: re.Pattern[str], seed: int,
        seconds: float) -> Iterator[Target]:
    """With no seconds to spend, there are few cases, and only small ones."""
    drawn = (draw_cases(seed, 7, 128 << 20) if seconds
             else draw_cases(seed, 1, 1 << 16))
    cases = [case for case in drawn if pattern.search(case.name)]
    if not cases:
        return
    jobs = compile_cases(bench, cases)
    results = sorted(
        (result for transport in ("shared", "messages") for result in measure(
            bench, [job for job in jobs if job[1].transport == transport],
            transport, seconds / 5)), key=lambda result: -result.share)
    print_table(
        [f"survey of seed {seed}", "interface", "us", "peer us",
         "of the bound", "over memcpy", "first us"],
        ([each.case.name, each.interface, each.seconds * 1e6, each.peer * 1e6,
          each.share, each.seconds / each.memcpy, each.first * 1e6]
         for each in results))
    for interface, (_, allowance) in INTERFACES.items():
        if chosen := [each for each in results if each.interface == interface]:
            work = f"survey, {interface}"
            yield mean_at_least(f"{work}: speed over the peer", {
                each.case.name: each.peer / each.seconds
                for each in chosen}, 1)
            yield each_at_most(
                f"{work}: time over peer + 10% + {allowance * 1e6:.0f} us",
                {each.case.name: each.share for each in chosen}, 1)
            yield Target(f"{work}: beyond that, of {len(chosen)}",
                         sum(each.share > 1 for each in chosen), 0,
                         is_upper_bound=True, unit="cases")
