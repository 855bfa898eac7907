"""Times work in Python and checks its results.

The arguments are the name of a function below and its arguments as JSON.
Rank 0 prints the seconds as JSON.
"""

import importlib
import json
import statistics
import sys
import time
from typing import Any, Callable, Optional, Sequence

import numpy as np
from mpi4py import MPI

START = time.perf_counter()
hpf: Any = importlib.import_module("hpf")
IMPORT_SECONDS = time.perf_counter() - START
WORLD = MPI.COMM_WORLD
Work = Callable[[], object]
Times = dict[str, float]
# The block size of each axis, or None for `block`, and the grid.
Layout = tuple[Sequence[Optional[int]], Sequence[int]]


def time_once(work: Work) -> float:
    WORLD.Barrier()
    start = time.perf_counter()
    work()
    return float(WORLD.allreduce(time.perf_counter() - start, MPI.MAX))


def time_median(work: Work, budget: float,
                prepare: Work = lambda: None) -> float:
    """As hpf-bench does it, after two runs that make the plan."""
    samples: list[float] = []
    start = time.perf_counter()
    while len(samples) < (9 if budget else 3) or WORLD.bcast(
            time.perf_counter() - start < budget):
        prepare()
        samples.append(time_once(work))
    return statistics.median(samples[2:])


def require(is_right: object, work: object) -> None:
    if not is_right:
        raise AssertionError(f"wrong result: {work}")


def number_elements(shape: Sequence[int], indices: Sequence[Any]) -> Any:
    return sum(index * stride for index, stride in zip(
        np.ix_(*indices), np.cumprod([1, *shape[:0:-1]])[::-1]))


def time_assignment(target: Any, source: Any, budget: float) -> float:
    """The source is rewritten before each."""
    part = source.local
    part[...] = number_elements(source.shape, source.local_indices)
    rewrites = []

    def rewrite() -> None:
        rewrites.append(np.add(part, 1, out=part))

    def assign() -> None:
        target[...] = source

    seconds = time_median(assign, budget, rewrite)
    require(np.array_equal(target.local - len(rewrites), number_elements(
        target.shape, target.local_indices)), target)
    return seconds


def redistribute(shape: Sequence[int], old: Layout, new: Layout,
                 budget: float) -> float:
    source, target = (
        hpf.zeros(shape, grid=grid,
                  dist=[hpf.cyclic(k) if k else hpf.block for k in blocks])
        for blocks, grid in (old, new))
    return time_assignment(target, source, budget)


def change_axis(n: int, old: int, new: int, budget: float) -> Times:
    """The peer's target exists, and except in `redistribute` its datatypes
    are built once."""
    shape = (n, n, n)
    target, source = (
        hpf.zeros(shape, dist=[hpf.block if x == axis else None
                               for x in range(3)]) for axis in (new, old))
    seconds = time_assignment(target, source, budget)

    fft: Any = importlib.import_module("mpi4py_fft")
    source = fft.DistArray(shape, [int(x != old) for x in range(3)],
                           alignment=new)

    def number(array: Any) -> Any:
        return number_elements(shape, [np.arange(n)[part]
                                       for part in array.local_slice()])

    source[...] = number(source)
    target = source.redistribute(old)
    transfer = source.get_pencil_and_transfer(old)[1]
    part = source.v
    works = {"peer": lambda: transfer.forward(source, target),
             "redistribute": lambda: source.redistribute(out=target),
             "memcpy": lambda: np.copyto(target.v.ravel(), part.ravel())}
    times = {"hpf": seconds}
    for name, work in works.items():
        times[name] = time_median(work, budget,
                                  lambda: np.add(part, 1, out=part))
        if name == "peer":
            rewrites = part.flat[0] - number(source).flat[0]
            require(np.array_equal(target.v - rewrites, number(target)), name)
    transfer.destroy()
    return times


def products(a: Any, b: Any, c: Any, d: Any) -> None:
    a[...] = 2 * b + c * d


def stencil(a: Any, b: Any, *_: Any) -> None:
    a[1:-1, 1:-1] = 0.2 * (b[1:-1, 1:-1] + b[:-2, 1:-1] + b[2:, 1:-1]
                           + b[1:-1, :-2] + b[1:-1, 2:])


def compute(name: str, n: int, budget: float) -> Times:
    work = globals()[name]
    wholes = [*np.random.default_rng(1).random((4, n, n))]
    arrays = [*map(hpf.from_numpy, wholes)]
    times = {"hpf": time_median(lambda: work(*arrays), budget),
             "peer": time_median(lambda: work(*wholes), budget)}
    require(np.array_equal(arrays[0].to_numpy(), wholes[0]), name)
    return times


def use_first(statement: str) -> Times:
    """In a process that has compiled nothing."""
    def run(module: Any, n: int) -> tuple[float, Any]:
        names: dict[str, Any] = {"products": products, "stencil": stencil}
        for number, name in enumerate("abcd"):
            def fill(i: Any, j: Any) -> Any:
                return i + number * j
            names[name] = module.fromfunction(fill, (n, n))
        return time_once(lambda: exec(statement, names)), names["a"]

    (first, _), (second, result) = run(hpf, 8), run(hpf, 13)
    require(np.array_equal(result.to_numpy(), run(np, 13)[1]), statement)
    return {"import": IMPORT_SECONDS, "first": first, "second": second}


if __name__ == "__main__":
    figures = [
        globals()[sys.argv[1]](*case) for case in json.loads(sys.argv[2])
    ]
    if WORLD.rank == 0:
        print(json.dumps(figures))
