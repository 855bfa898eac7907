"""libhpf_scalapack.so against ScaLAPACK, and COSTA if the build has it."""

import os
import re
import subprocess
from typing import Iterable, Iterator, Mapping

from harness.jobs import Bench, Statement
from harness.targets import (Target, each_at_least, mean_at_least,
                             print_table)
from harness.tools import MPI_ENVIRONMENT

from .redistributions import (ACROSS, DOWN, drawn_cases, fixed_cases,
                              get_arrays, get_name, redistribution)

Times = dict[str, dict[str, float]]


def describe(routine: str, case: Statement) -> str:
    """A vector is a matrix of one column. On one process ScaLAPACK's
    `pdgemr2d` is fastest with one block."""
    numbers = [*case.target.array.shape, 1][:2]
    for array in get_arrays(case):
        blocks = [axis.cells if axis.processors == 1 and routine == "pdgemr2d"
                  else axis.block_size for axis in array.axes]
        grid = [axis.processors for axis in array.axes]
        numbers += [*blocks, 1][:2] + [*grid, 1][:2]
    return " ".join(map(str, [routine, *numbers]))


def measure(bench: Bench, title: str, cases: Mapping[str, str],
            seconds: float) -> Times:
    path = bench.scratch / "scalapack-cases"
    path.write_text("\n".join(cases.values()))
    output = subprocess.run(
        ["mpirun", "-n", "2", "--bind-to", "core",
         bench.build / "bin/hpf-bench-scalapack",
         bench.build / "lib/libhpf_scalapack.so", str(seconds), path],
        env=MPI_ENVIRONMENT | {"OMP_NUM_THREADS": "1"} | os.environ, text=True,
        stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=True).stdout
    times = {name: {method: float(figure) for method, figure
                    in re.findall(r"(\w+)=(\S+)", line)}
             for name, line in zip(cases, output.splitlines())}
    others = [method for method in next(iter(times.values()))
              if method != "ours"]
    print_table([f"{title}, in multiples of ours", "ours us", *others],
                ([name, row["ours"] * 1e6,
                  *(row[method] / row["ours"] for method in others)]
                 for name, row in times.items()))
    return times


def gains(times: Times, peers: Iterable[str],
          ours: str = "ours") -> dict[str, float]:
    """Empty if the build has none of the peers."""
    return {name: min(present) / row[ours] for name, row in times.items()
            if (present := [row[peer] for peer in peers if peer in row])}


def additions() -> Iterator[tuple[str, Statement]]:
    for routine in ("pdtran", "pztranc", "pdgeadd"):
        for n in (128, 500, 1024, 4096):
            for old, new, grid in ((32, 32, DOWN), (36, 128, ACROSS)):
                new = min(new, n // 2)
                yield routine, redistribution((n, n), ((old, old), grid),
                                              ((new, new), grid))


def run(bench: Bench, pattern: re.Pattern[str], seed: int,
        seconds: float) -> Iterator[Target]:
    groups = {
        "pdgemr2d, fixed": [("pdgemr2d", case) for case in fixed_cases()],
        f"pdgemr2d, seed {seed}": [("pdgemr2d", case)
                                   for case in drawn_cases(seed)],
        "additions": list(additions())}
    for title, calls in groups.items():
        cases = {name: describe(routine, case) for routine, case in calls
                 if pattern.search(name := f"{routine} {get_name(case)}")}
        if not cases:
            continue
        times = measure(bench, title, cases, seconds)
        if title == "additions":
            yield mean_at_least(f"{title}: speed over the faster peer",
                                gains(times, ["scalapack", "costa"]), 2)
            continue
        work = f"{title}: speed over ScaLAPACK"
        yield mean_at_least(work, gains(times, ["scalapack"]), 6)
        yield each_at_least(work, gains(times, ["scalapack"]), 2)
        yield each_at_least(f"{work} on a first call",
                            gains(times, ["scalapack"], "first"), 1)
        if over_costa := gains(times, ["costa"]):
            yield mean_at_least(f"{title}: speed over COSTA", over_costa, 2)
