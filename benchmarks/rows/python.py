"""The Python package, against compiled programs, mpi4py-fft and NumPy."""

import json
import math
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any, Iterator, Mapping

from harness.arrays import Array
from harness.jobs import Bench
from harness.targets import (Target, each_at_least, each_at_most,
                             mean_at_least, mean_at_most, print_table)
from harness.tools import MPI_ENVIRONMENT
from rows import redistributions

SCRIPT = Path(__file__).resolve().parents[1] / "python/measure.py"
STATEMENTS = ("a[::2] = 1", "a[...] = b", "a[...] = b.T", "a[1:] += 1",
              "a[0] = b.sum(axis=0)", "products(a, b, c, d)", "stencil(a, b)")
ROUNDS = 4
Cases = Mapping[str, tuple[object, ...]]


def launch(bench: Bench, ranks: int, function: str,
           cases: Cases) -> dict[str, Any]:
    if not cases:
        return {}
    process = subprocess.run(
        ["mpirun", "-n", str(ranks), "--oversubscribe", "--bind-to",
         "core:overload-allowed", sys.executable, SCRIPT, function,
         json.dumps([*cases.values()])],
        env=MPI_ENVIRONMENT | os.environ
        | {"PYTHONPATH": str(bench.build / "python")},
        text=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
    if process.returncode != 0:
        sys.exit(f"error: {SCRIPT.name} failed in {function}")
    return dict(zip(cases, json.loads(process.stdout), strict=True))


def choose(pattern: re.Pattern[str], cases: Cases) -> Cases:
    return {name: case for name, case in cases.items() if pattern.search(name)}


def describe(array: Array) -> object:
    """With the axes reversed, NumPy's order has the same memory."""
    axes = array.axes[::-1]
    return ([None if axis.format == "block" else axis.k for axis in axes],
            [axis.processors for axis in axes])


def measure_redistributions(bench: Bench, pattern: re.Pattern[str],
                            seconds: float) -> Iterator[Target]:
    cases = {name: case for case in redistributions.fixed_cases()
             if pattern.search(name := redistributions.get_name(case))}
    if not cases:
        return
    arguments = {
        name: (case.target.array.shape[::-1],
               *map(describe, redistributions.get_arrays(case)), seconds)
        for name, case in cases.items()}
    # Runs differ by more than the bound, so each side has several turns.
    own, compiled = (dict.fromkeys(cases, math.inf) for _ in range(2))
    for _ in range(ROUNDS if seconds else 1):
        programs = redistributions.measure(bench, "python", cases.values(),
                                           ["shared"], seconds)
        for name, time in launch(bench, 2, "redistribute", arguments).items():
            own[name] = min(own[name], time)
            compiled[name] = min(compiled[name], programs[name]["shared"])
    shares = {name: own[name] / (1.1 * compiled[name] + 10e-6) for name in own}
    print_table(["redistribution", "Python us", "compiled us", "of the bound"],
                ([name, own[name] * 1e6, compiled[name] * 1e6, shares[name]]
                 for name in own))
    work = "python: time over compiled + 10% + 10 us"
    yield mean_at_most(work, shares, 1)
    yield each_at_most(work, shares, 1)


def compare(peer: str, times: Mapping[str, Any]) -> dict[str, float]:
    speeds = {name: row["peer"] / row["hpf"] for name, row in times.items()}
    if times:
        columns = [peer if column == "peer" else column
                   for column in next(iter(times.values()))]
        print_table(["work, in ms", *columns, "speed"], (
            [name, *(time * 1e3 for time in row.values()), speeds[name]]
            for name, row in times.items()))
    return speeds


def measure_first_uses(bench: Bench,
                       pattern: re.Pattern[str]) -> Iterator[Target]:
    times: dict[str, Any] = {}
    for name, case in choose(pattern, {f"first {statement}": (statement,)
                                       for statement in STATEMENTS}).items():
        times |= launch(bench, 1, "use_first", {name: case})
    if not times:
        return
    columns = "import", "first", "second"
    print_table(["statement", "import ms", "first ms", "other shape ms"],
                ([name, *(row[column] * 1e3 for column in columns)]
                 for name, row in times.items()))
    for work, column in ("first use", "first"), ("import", "import"):
        yield each_at_most(f"python: {work}", {
            name: row[column] for name, row in times.items()}, 0.3, "s")


def run(bench: Bench, pattern: re.Pattern[str],
        seconds: float) -> Iterator[Target]:
    yield from measure_redistributions(bench, pattern, seconds)
    changes = choose(pattern, {
        f"{n}^3, axis {old} to {new}": (n, old, new, seconds)
        for n in (64, 128, 256, 512) for old, new in ((0, 1), (1, 2), (2, 0))})
    times = launch(bench, 2, "change_axis", changes)
    if speeds := compare("mpi4py-fft", times):
        yield mean_at_least("python: speed over mpi4py-fft", speeds, 2)
    expressions = choose(pattern, {
        f"{name}, {n}^2": (name, n, seconds)
        for n in (2500, 4096) for name in ("products", "stencil")})
    if speeds := compare("NumPy", launch(bench, 1, "compute", expressions)):
        yield each_at_least("python: speed over NumPy", speeds, 2)
    yield from measure_first_uses(bench, pattern)
