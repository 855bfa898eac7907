"""Extra memory, the plan of a huge job, and the compiler's own time."""

import statistics
import time
from itertools import islice, product
from typing import Iterator

from harness.arrays import distribute, every
from harness.jobs import Bench, Job, Statement
from harness.program import CONSTANT, RUN_TIME, Program
from harness.targets import Target, each_at_most, print_table
from harness.tools import run

from .redistributions import (ACROSS, DOWN, Layout, fixed_cases, get_name,
                              redistribution)


def measure_memory(bench: Bench) -> Iterator[Target]:
    cases = [
        *(redistribution((n, n), ((4, 4), DOWN), ((7, 7), ACROSS))
          for n in (2048, 8192)),
        redistribution([64 * 10**6], ([4], [2]), ([None], [2])),
        redistribution([64 * 10**6], ([4001], [2]), ([4003], [2])),
    ]
    megabytes = {}
    for case, transport in product(cases, ("default", "messages")):
        name = f"{get_name(case)}, {transport}"
        job = Job("memory", case, bench.compile(case, CONSTANT),
                  transport=transport)
        # In a process of its own, whose heap no earlier job has grown.
        megabytes[name] = bench.run(name, {0: job})[0]["bytes"] / 1e6
    print_table(["extra memory", "MB a rank"], megabytes.items())
    yield each_at_most("extra memory of a statement", megabytes, 32, "MB")


def measure_plans(bench: Bench) -> Iterator[Target]:
    vector, matrix = [10**12], [10**6, 10**6]
    cases: tuple[tuple[list[int], Layout, Layout], ...] = (
        (vector, ([1], [4096]), ([None], [4096])),
        (vector, ([None], [4096]), ([7], [4096])),
        (vector, ([63], [4096]), ([64], [4096])),
        (matrix, ([36, 36], [64, 64]), ([128, 128], [32, 128])),
        (matrix, ([1, 1], [64, 64]), ([None, None], [64, 64])))
    jobs = {}
    for shape, source, target in cases:
        case = Statement(every(distribute("f32", shape, *target)),
                         every(distribute("f32", shape, *source)))
        jobs[get_name(case)] = Job("plan", case, bench.compile(case, RUN_TIME))
    results = bench.run("plans", jobs)
    times = {name: plan["seconds"] * 1e3 for name, plan in results.items()}
    sizes = {name: plan["bytes"] / 1e6 for name, plan in results.items()}
    print_table(["one rank's plan", "ms", "MB"],
                ([name, times[name], sizes[name]] for name in jobs))
    yield each_at_most("plan for 4,096 ranks, time", times, 10, "ms")
    yield each_at_most("plan for 4,096 ranks, size", sizes, 10, "MB")


def measure_compiler(bench: Bench) -> Iterator[Target]:
    seconds = {}
    for name, knowledge in (("constant", CONSTANT), ("run-time", RUN_TIME)):
        program = Program(share_functions=False)
        for case in islice(fixed_cases(), 20):
            program.assign(case.target, case.source, knowledge)
        source = bench.scratch / "twenty.mlir"
        source.write_text(f"{program}func.func @main() {{ return }}\n")
        samples = []
        for _ in range(3):
            start = time.perf_counter()
            run(bench.build / "bin/hpfc", source, "-o", source.with_suffix(""))
            samples.append(time.perf_counter() - start)
        seconds[name] = statistics.median(samples)
    yield each_at_most("hpfc on 20 statements", seconds, 2, "s")
