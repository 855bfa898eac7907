"""Stride changes, shifts and redistributions, under all nine strategies."""

from dataclasses import replace
from functools import partial
from typing import Callable, Mapping

from harness.arrays import every
from harness.jobs import Statement
from harness.tools import STRATEGIES, count_cores

from .laboratory import (PER_ELEMENT, PROCESSORS, Laboratory, per_element,
                         shift, stride_change, vector)
from .plots import Experiment, Panel

# The columns of each experiment.
NON_SHARABLE, FIRST_EXECUTION = 0, 1

# Gives the statement for a block size and a number of processors.
Family = Callable[[int, int], Statement]


def to_block(n: int, k: int, p: int) -> Statement:
    return Statement(every(vector(n, None, p)), every(vector(n, k, p)))


def to_cyclic(n: int, k: int, p: int) -> Statement:
    source = vector(n, k, p)
    target = replace(source,
                     axes=(replace(source.axes[0], format="cyclic", k=1),))
    return Statement(every(target), every(source))


def compare(lab: Laboratory, case: str, family: Family) -> list[Panel]:
    def compute(title: str, figure: str) -> Panel:
        return lab.panel(
            f"{case}: {title}", PER_ELEMENT, STRATEGIES,
            lambda strategy, k: per_element(
                lab.job("phases", family(k, PROCESSORS), strategy), figure))

    # Ranks that share a core would time each other's computation.
    ranks = max(2, min(count_cores(), PROCESSORS))
    return [compute("pack and unpack", "nonsharable"),
            compute("with tables", "first"),
            lab.panel(f"{case}: messages, p = {ranks}", PER_ELEMENT,
                      ["lsu", "cmu", "osu", "auto"],
                      lambda strategy, k: per_element(lab.job(
                          "communication", family(k, ranks), strategy)))]


def define(title: str, families: Mapping[str, Family]
           ) -> Callable[[Laboratory], Experiment]:
    return lambda lab: Experiment(f"{title}, p = {PROCESSORS}", [
        compare(lab, *each) for each in families.items()])


EXPERIMENTS = {
    "stride-change": define(
        "A(0:n·s1:s1) = B(0:n·s2:s2), n = 10000",
        {f"s = {to}, {origin}": partial(stride_change, to, origin)
         for to, origin in ((6, 3), (11, 8))}),
    "shift": define("A(0:n·s−1:s) = B(1:n·s:s), n = 10000",
                    {f"s = {s}": partial(shift, s) for s in (3, 8)}),
    "to-block": define(
        "From cyclic(k) to block",
        {f"n = {n}": partial(to_block, n) for n in (1000, 100_000)}),
    "to-cyclic": define(
        "From cyclic(k) to cyclic",
        {f"n = {n}": partial(to_cyclic, n) for n in (1000, 100_000)}),
}
