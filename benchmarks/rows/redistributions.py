"""Redistributions of f64 arrays on 2 ranks, against MPI and ScaLAPACK."""

import math
import random
from pathlib import Path
from typing import Iterable, Iterator, Optional, Sequence

from harness.arrays import Array, distribute, every
from harness.chart import draw_chart
from harness.jobs import Bench, Code, Job, Statement
from harness.program import CONSTANT, RUN_TIME
from harness.targets import (Target, each_at_least, each_at_most,
                             mean_at_least, mean_at_most, print_table)

# How each of our variants is compiled and run.
VARIANTS = {
    "shared": (CONSTANT, "native", "default"),
    "messages": (CONSTANT, "native", "messages"),
    "v3": (CONSTANT, "x86-64-v3", "default"),
    "run-time": (RUN_TIME, "native", "default"),
}
# `listed` and `periodic` are two ways to build MPI's datatypes.
PEERS = ("listed", "periodic", "pdgemr2d")
METHODS = ("memcpy", *VARIANTS, *PEERS)

DOWN, ACROSS = (2, 1), (1, 2)
Layout = tuple[Sequence[Optional[int]], Sequence[int]]
Times = dict[str, dict[str, float]]


def redistribution(shape: Sequence[int], source: Layout,
                   target: Layout) -> Statement:
    return Statement(every(distribute("f64", shape, *target)),
                     every(distribute("f64", shape, *source)))


def get_arrays(statement: Statement) -> list[Array]:
    assert statement.source
    return [statement.source.array, statement.target.array]


def get_name(statement: Statement) -> str:
    """For example 128x128:32x32@2x1-64x64@1x2, where b stands for block."""
    def join(numbers: Iterable[object]) -> str:
        return "x".join(map(str, numbers))

    layouts = (
        join("b" if axis.format == "block" else axis.k for axis in array.axes)
        + "@" + join(axis.processors for axis in array.axes)
        for array in get_arrays(statement))
    return f"{join(statement.target.array.shape)}:{'-'.join(layouts)}"


def fixed_cases() -> Iterator[Statement]:
    block = (None, None)
    for n in (128, 1024, 4096):
        for source, target in (
                (((32, 32), DOWN), ((64, 64), ACROSS)),
                (((36, 36), DOWN), ((64 if n == 128 else 128, 64), DOWN)),
                (((4, 4), DOWN), ((7, 7), ACROSS)),
                (((1, 1), DOWN), (block, DOWN)),
                ((block, DOWN), (block, ACROSS))):
            yield redistribution((n, n), source, target)
    for n in (10**5, 8 * 10**6):
        for old, new in ((4, None), (64, 1), (64, 1000)):
            yield redistribution([n], ([old], [2]), ([new], [2]))


def drawn_cases(seed: int) -> Iterator[Statement]:
    """30 cases in the range of the fixed ones, in which elements move."""
    rng = random.Random(seed)

    def draw_between(least: float, most: float) -> int:
        return round(math.exp(rng.uniform(math.log(least), math.log(most))))

    def draw_layout(shape: Sequence[int]) -> Layout:
        largest = 1000 if len(shape) == 1 else 128
        blocks = [None if rng.random() < 0.2
                  else draw_between(1, min(largest, n // 2)) for n in shape]
        grid = rng.choice([DOWN, ACROSS])
        return blocks, [2] if len(shape) == 1 else grid

    remaining = 30
    while remaining:
        if rng.random() < 6 / 21:
            shape = [draw_between(10**5, 8 * 10**6)]
        else:
            n = draw_between(128, 4096)
            shape = [draw_between(n / 1.4, n * 1.4) for _ in range(2)]
        case = redistribution(shape, draw_layout(shape), draw_layout(shape))
        source, target = (
            [(axis.dimension, axis.block_size) for axis in array.axes
             if axis.processors > 1] for array in get_arrays(case))
        if source != target:
            remaining -= 1
            yield case


def measure(bench: Bench, title: str, cases: Iterable[Statement],
            methods: Sequence[str], seconds: float) -> Times:
    """The seconds that each method takes on each case."""
    jobs = {}
    for case in cases:
        for method in methods:
            statement, code, transport = case, Code(method), "default"
            if method in VARIANTS:
                knowledge, march, transport = VARIANTS[method]
                code = bench.compile(case, knowledge, march=march)
            elif method == "memcpy":
                halves = ([None], [2])
                statement = redistribution(
                    [math.prod(case.target.array.shape)], halves, halves)
            jobs[get_name(case), method] = Job("parallel", statement, code,
                                               seconds, transport)
    times: Times = {}
    for (name, method), figures in bench.run(title, jobs).items():
        times.setdefault(name, {})[method] = figures["seconds"]
    return times


def should_match_memcpy(case: Statement) -> bool:
    """Whether it lies beyond the last cache and has blocks of 32 or more."""
    caches = Path("/sys/devices/system/cpu/cpu0/cache").glob("index*/size")
    kibibytes = max(int(path.read_text().strip("K\n")) for path in caches)
    return case.target.array.bytes > kibibytes * 1024 and all(
        axis.block_size >= 32 for array in get_arrays(case)
        for axis in array.axes if axis.processors > 1)


def run(bench: Bench, title: str, cases: Sequence[Statement],
        skipped: Sequence[str], seconds: float,
        chart: Optional[Path] = None) -> Iterator[Target]:
    methods = [method for method in METHODS
               if method == "memcpy" or method not in skipped]
    times = measure(bench, title, cases, methods, seconds)
    if not times:
        return
    print_table(
        [f"{title}, in multiples of memcpy", "memcpy us", *methods[1:]],
        ([name, row["memcpy"] * 1e6,
          *(row[method] / row["memcpy"] for method in methods[1:])]
         for name, row in times.items()))

    def compare(slow: Sequence[str], fast: str) -> dict[str, float]:
        """Empty if a side was skipped."""
        present = [method for method in slow if method in methods]
        return {name: min(row[method] for method in present) / row[fast]
                for name, row in times.items() if present and fast in row}

    if chart:
        lines = {"hpf": ["shared"], "MPI datatypes": ["listed", "periodic"],
                 "pdgemr2d": ["pdgemr2d"]}
        draw_chart(chart, "Redistribution of f64 arrays on 2 ranks", {
            label: compare(each, "memcpy") for label, each in lines.items()})
    for variant, bound in (("shared", 2.5), ("messages", 1.5), ("v3", 2)):
        if gains := compare(PEERS, variant):
            work = f"{title}: {variant}, speed over the faster peer"
            yield mean_at_least(work, gains, bound)
            if variant == "shared":
                yield each_at_least(work, gains, 1)
    large = {get_name(case) for case in cases if should_match_memcpy(case)}
    if costs := {name: cost for name, cost
                 in compare(["shared"], "memcpy").items() if name in large}:
        yield each_at_most(f"{title}: beyond the cache, time over memcpy",
                           costs, 1.25)
    if costs := compare(["run-time"], "shared"):
        yield mean_at_most(f"{title}: run-time, time over constant", costs,
                           1.2)
