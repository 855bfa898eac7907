"""Runs on 2 ranks. Times the jobs that rows/survey.py has left in a folder,
checks each result against NumPy, and prints a line of JSON for each."""

import ctypes
import json
import pickle
import statistics
import sys
from pathlib import Path
from typing import Any

import numpy as np
from mpi4py import MPI

from .cases import DTYPES, Case, list_held
from .interfaces import Interfaces
from .methods import WORLD, Clock, Method, allocate, make_scalar
from .peers import Peers, copy_step, list_addresses

ROUNDS = 4


class Oracle:
    """This rank's parts before and after the statement."""

    def __init__(self, case: Case) -> None:
        self.case = case
        rng = np.random.default_rng(1)
        # Sums of such small numbers are exact in any order.
        reach = 2 if case.kind == "reduce" else 127
        names: dict[str, Any] = {
            name: rng.integers(-reach, reach, array.shape[::-1], np.int8,
                               endpoint=True).astype(DTYPES[case.element])
            for name, array in case.arrays.items()}
        places = {name: np.ix_(*list_held(array, WORLD.rank)[::-1])
                  for name, array in case.arrays.items()}
        self.before = {name: names[name][places[name]] for name in names}
        names |= {"np": np, "total": make_scalar(case)[0]}
        # NumPy 1.24 overlooks an overlap of vectors with different strides.
        exec(case.in_numpy() + ".copy()" * (case.kind == "overlap"), names)
        self.after, self.total = names["a"][places["a"]], names["total"]

    def time(self, method: Method, names: str) -> float:
        """Rewrites some of the arrays first, as a computation would."""
        for name in self.before.keys() & set(names):
            np.copyto(method.parts[name], self.before[name])
        return float(WORLD.allreduce(method.run(), MPI.MAX))

    def check(self, title: str, method: Method) -> None:
        self.time(method, "abc")
        if not (np.array_equal(method.parts["a"], self.after)
                and method.scalar[0] == self.total):
            print(f"error: {title} is wrong on {self.case.name}",
                  file=sys.stderr)
            WORLD.Abort(1)


def time_median(oracle: Oracle, method: Method, seconds: float) -> float:
    rewritten = "a" if oracle.case.kind == "overlap" else "b"
    samples = [oracle.time(method, rewritten)]
    while sum(samples) < seconds and len(samples) < 60:
        samples.append(oracle.time(method, rewritten))
    return statistics.median_low(samples)


def time_memcpy(case: Case, clock: Clock) -> float:
    """Of as many elements as the rank owns of the target."""
    counts = [len(each) for each in list_addresses(case.target)]
    source, target = (allocate(counts, case.element) for _ in range(2))
    run = clock.prepare(copy_step(target, source))
    return min(float(WORLD.allreduce(source.fill(1) or run(), MPI.MAX))
               for _ in range(5))


def measure(case: Case, methods: dict[str, Method],
            seconds: float) -> dict[str, dict[str, float]]:
    """The methods take turns, since the machine's speed drifts."""
    oracle = Oracle(case)
    times = {}
    for title, method in methods.items():
        times[title] = {"first": oracle.time(method, "abc"), "again": np.inf}
        method.run()
    for _ in range(ROUNDS if seconds else 1):
        for title, method in methods.items():
            times[title]["again"] = min(
                times[title]["again"],
                time_median(oracle, method, seconds / ROUNDS))
    for title, method in methods.items():
        oracle.check(title, method)
        for cleanup in method.cleanups:
            cleanup()
    return times


def main(build: Path, scratch: Path, seconds: float) -> None:
    clock = Clock(scratch / "steps.so")
    interfaces = Interfaces(build, scratch, clock)
    loops = [ctypes.CDLL(str(path))
             for path in sorted(scratch.glob("loops-*.so"))]
    for number, case, constant, creations, generic in pickle.loads(
            (scratch / "jobs").read_bytes()):
        methods = {
            "peer": Peers(case, clock).choose(loops),
            "mlir": interfaces.mlir(case, constant, creations),
            "fortran": interfaces.fortran(case, number),
            "c": interfaces.c(case, generic),
            "python": interfaces.python(case),
            "drop-in": interfaces.scalapack(case, is_ours=True),
            "scalapack": interfaces.scalapack(case, is_ours=False)}
        times = measure(case, {title: method for title, method
                               in methods.items() if method}, seconds)
        times["memcpy"] = {"again": time_memcpy(case, clock)}
        if WORLD.rank == 0:
            print(json.dumps(times), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), float(sys.argv[3]))
