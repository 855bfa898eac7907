"""`A(0:100000:s) = c` on 16 played processors, against loops in C."""

import re
from itertools import product
from pathlib import Path
from typing import Iterator

from harness.arrays import distribute, every
from harness.jobs import Bench, Code, Job, Statement
from harness.program import CONSTANT, RUN_TIME_BLOCKS, Call
from harness.targets import Target, mean_at_least, print_table
from harness.tools import run as run_command

UPPER_BOUND = 100_000
PROCESSORS = 16
STRIDES = (1, 5, 9)
BLOCK_SIZES = (1, 2, 3, 4, 7, 10, 16, 25, 32, 50, 64, 100, 150, 200, 256, 333,
               400, 500)
# Both sides know the same: the block size, or everything else.
KNOWLEDGE = {"constant": CONSTANT, "run-time": RUN_TIME_BLOCKS}
LOOPS = ("ibm", "lsu")
COMPILERS = ("gcc", "clang-22")


def select_cases(pattern: re.Pattern[str]) -> dict[str, tuple[int, int]]:
    return {f"s={s},k={k}": (s, k) for s, k in product(STRIDES, BLOCK_SIZES)
            if pattern.search(f"s={s},k={k}")}


def make_fill(s: int, k: int) -> Statement:
    return Statement(every(
        distribute("f32", [UPPER_BOUND + 1], [k], [PROCESSORS]), s))


def compile_loops(bench: Bench, header: str, definitions: set[str]) -> None:
    """Builds a library for each compiler, which is named after it."""
    source = bench.scratch / "loops.c"
    source.write_text("".join(sorted(definitions)))
    for compiler in COMPILERS:
        run_command(compiler, "-O3", "-march=native", "-shared", "-fPIC",
                    "-include", Path(__file__).parents[1] / header, source,
                    "-o", bench.scratch / f"{compiler}.so")


def run(bench: Bench, pattern: re.Pattern[str],
        seconds: float) -> Iterator[Target]:
    cases = select_cases(pattern)
    if not cases:
        return
    jobs = {}
    definitions = set()
    for (name, (s, k)), kind in product(cases.items(), KNOWLEDGE):
        fill = make_fill(s, k)
        jobs[name, kind, "auto", "hpfc"] = Job(
            "in-turn", fill, bench.compile(fill, KNOWLEDGE[kind]), seconds)
        block = str(k) if kind == "constant" else "plan.blockSize"
        for loop, compiler in product(LOOPS, COMPILERS):
            symbol = f"{loop}_{s}_{block}".replace(".", "_")
            definitions.add(f"DEFINE_FILL({symbol}, {loop}, {UPPER_BOUND}, "
                            f"{s}, {PROCESSORS}, {block})\n")
            code = Code("loop", bench.scratch / f"{compiler}.so",
                        (Call(symbol),))
            jobs[name, kind, loop, compiler] = Job("in-turn", fill, code,
                                                   seconds)

    compile_loops(bench, "Loops.h", definitions)
    results = bench.run("fills", jobs)

    def get_time(*key: str) -> float:
        """Nanoseconds a processor, with the better compiler."""
        return min(figures["seconds"] for job, figures in results.items()
                   if job[:3] == key) / PROCESSORS * 1e9

    columns = list(product(KNOWLEDGE, ("auto", *LOOPS)))
    print_table(["fills, in ns a processor", *map(" ".join, columns)],
                ([name, *(get_time(name, *column) for column in columns)]
                 for name in cases))
    for kind in KNOWLEDGE:
        yield mean_at_least(
            f"fills: {kind} k, speed over the better C loop",
            {name: min(get_time(name, kind, loop) for loop in LOOPS)
             / get_time(name, kind, "auto") for name in cases}, 3)
