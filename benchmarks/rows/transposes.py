"""Transpositions of f64 matrices on 2 ranks, against MPI's datatypes and a
blocked local transposition."""

import math
import re
from dataclasses import replace
from typing import Iterator

from harness.arrays import distribute, every
from harness.jobs import Bench, Code, Job, Statement
from harness.targets import Target, each_at_least, print_table

from .redistributions import (ACROSS, DOWN, VARIANTS, get_name,
                              redistribution)

# The side of the squares that the peer transposes at a time.
PEERS = ("squares-8", "squares-16", "squares-32", "squares-64")


def cases() -> Iterator[Statement]:
    for shape in ((128, 128), (1000, 700), (3001, 5003), (4096, 4096)):
        for blocks, grid in (((None, None), ACROSS), ((32, 32), DOWN)):
            target, source = (every(distribute("f64", each, blocks, grid))
                              for each in (shape, shape[::-1]))
            yield Statement(target, source, transposes=True)


def run(bench: Bench, pattern: re.Pattern[str],
        seconds: float) -> Iterator[Target]:
    chosen = {get_name(case): case for case in cases()
              if pattern.search(get_name(case))}
    jobs = {}
    for name, case in chosen.items():
        job = Job("parallel", case, Code("memcpy"), seconds)
        halves = ([None], [2])
        jobs[name, "memcpy"] = replace(job, statement=redistribution(
            [math.prod(case.target.array.shape)], halves, halves))
        for variant, (knowledge, march, transport) in VARIANTS.items():
            jobs[name, variant] = replace(
                job, code=bench.compile(case, knowledge, march=march),
                transport=transport)
        for peer in PEERS:
            jobs[name, peer] = replace(job, code=Code(peer))
    times = {key: figures["seconds"]
             for key, figures in bench.run("transposes", jobs).items()}
    for name in chosen:
        times[name, "peer"] = min(times[name, peer] for peer in PEERS)
    columns = [*VARIANTS, "peer"]
    print_table(
        ["transposes, in multiples of memcpy", *columns],
        ([name, *(times[name, column] / times[name, "memcpy"]
                  for column in columns)] for name in chosen))
    if gains := {name: times[name, "peer"] / times[name, "shared"]
                 for name in chosen if name.startswith("4096x")}:
        yield each_at_least("transpose of 4096x4096, speed over the peer",
                            gains, 2)
