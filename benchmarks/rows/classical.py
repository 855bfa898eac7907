"""Each classical strategy's local loop, against the same loop in C.

The work is that of fills.py, with a run-time block size. The C loops check
nothing and look nothing up, so what a statement costs without its loop is
measured with one element on each processor, printed, and subtracted.
"""

import re
from itertools import product
from typing import Iterator

from harness.arrays import Section, Triplet
from harness.jobs import Bench, Code, Job, Statement
from harness.program import RUN_TIME_BLOCKS, Call
from harness.targets import Target, mean_at_most, print_table

from .fills import (COMPILERS, PROCESSORS, UPPER_BOUND, compile_loops,
                    make_fill, select_cases)

# Without a constant block size mines emits ibm's loop. The table-driven
# strategies differ only in how they build the table.
LOOP_OF = {"rtr": "rtr", "ibm": "ibm", "mines": "ibm", "riacs": "lsu",
           "rice": "lsu", "lsu": "lsu", "cmu": "cmu", "osu": "osu"}


def run(bench: Bench, pattern: re.Pattern[str],
        seconds: float) -> Iterator[Target]:
    cases = select_cases(pattern)
    if not cases:
        return
    jobs = {}
    for (name, (s, k)), (strategy, loop) in product(cases.items(),
                                                    LOOP_OF.items()):
        fill = make_fill(s, k)
        jobs[name, strategy, "hpfc"] = Job(
            "in-turn", fill, bench.compile(fill, RUN_TIME_BLOCKS, strategy),
            seconds)
        for compiler in COMPILERS:
            code = Code("loop", bench.scratch / f"{compiler}.so",
                        (Call(f"{loop}_{s}"),))
            jobs[name, loop, compiler] = Job("in-turn", fill, code, seconds)
    single = Statement(Section(make_fill(1, 1).target.array,
                               (Triplet(0, PROCESSORS - 1),)))
    for strategy in LOOP_OF:
        jobs["fixed", strategy, "hpfc"] = Job(
            "in-turn", single,
            bench.compile(single, RUN_TIME_BLOCKS, strategy), seconds)
    compile_loops(bench, "ClassicalLoops.h",
                  {f"DEFINE_LOOPS({UPPER_BOUND}, {s}, {PROCESSORS})\n"
                   for s, _ in cases.values()})
    results = bench.run("classical", jobs)

    def get_time(name: str, method: str, compiler: str = "hpfc") -> float:
        """Nanoseconds a processor."""
        return results[name, method, compiler]["seconds"] / PROCESSORS * 1e9

    def get_ratio(name: str, strategy: str) -> float:
        """Against the better compiler."""
        loop = get_time(name, strategy) - get_time("fixed", strategy)
        return max(loop, 1) / min(get_time(name, LOOP_OF[strategy], compiler)
                                  for compiler in COMPILERS)

    rows: list[list[str | float]] = [
        [name, *(get_ratio(name, strategy) for strategy in LOOP_OF)]
        for name in cases]
    rows.append(["fixed cost, in ns",
                 *(get_time("fixed", strategy) for strategy in LOOP_OF)])
    print_table(["time over the loop in C", *LOOP_OF], rows)
    for strategy in LOOP_OF:
        yield mean_at_most(
            f"classical: {strategy}, time over the same loop in C",
            {name: get_ratio(name, strategy) for name in cases}, 1.15)
