"""Assignments of a scalar, in which nothing is communicated."""

import math
from statistics import geometric_mean
from typing import Sequence

import numpy as np

from harness.arrays import distribute, every
from harness.jobs import Figures, Job, Statement

from .laboratory import (BLOCK_SIZES, PER_ELEMENT, PROCESSORS, Laboratory,
                         fill, per_element, ratio)
from .plots import Experiment, Panel, Reading

STRIDES = (1, 5, 9)
CUBE_BLOCK_SIZES = (1, 3, 8, 20, 45, 75, 100)


def table_generation(lab: Laboratory) -> Experiment:
    def read(strategy: str, k: int) -> Reading:
        job = lab.job("phases", fill(5, k, upper=10_000), strategy)
        return Reading((job,),
                       lambda it: it[0]["sharable"] / PROCESSORS * 1e6)

    return Experiment("Table generation", [[lab.panel(
        "A(0:10000:5) = c, p = 16", "µs a processor",
        ["riacs", "rice", "lsu", "auto"], read)]])


def local_addresses(lab: Laboratory) -> Experiment:
    return Experiment("Local addresses, p = 16", [[
        lab.panel(f"A(0:100000:{s}) = c", PER_ELEMENT,
                  ["rtr", "ibm", "lsu", "auto"],
                  lambda strategy, k: per_element(
                      lab.job("in-turn", fill(s, k), strategy)))
        for s in STRIDES]])


def crossover(lab: Laboratory) -> Experiment:
    block_sizes = lab.sample(BLOCK_SIZES)

    def find_crossover(figures: list[Figures]) -> float:
        """The block size from which `ibm` wins that the fewest points
        contradict. There is none if `lsu` wins to the end."""
        wins = [ibm["seconds"] < lsu["seconds"]
                for ibm, lsu in zip(figures[::2], figures[1::2])]
        split = min(range(len(wins) + 1), key=lambda at: (
            wins[:at].count(True) + wins[at:].count(False)))
        return [*block_sizes, math.nan][split]

    def average(figures: list[Figures]) -> float:
        return geometric_mean(it["seconds"] / it["elements"] * 1e9
                              for it in figures)

    def get_jobs(s: int, *strategies: str) -> tuple[Job, ...]:
        return tuple(lab.job("in-turn", fill(s, k), strategy)
                     for k in block_sizes for strategy in strategies)

    strides = lab.sample(range(1, 21))
    return Experiment("A(0:100000:s) = c, p = 16", [[
        Panel("Where ibm overtakes lsu", "block size k",
              {"crossover": {s: Reading(get_jobs(s, "ibm", "lsu"),
                                        find_crossover) for s in strides}},
              "stride s", is_x_logarithmic=False),
        Panel("Mean over the block sizes", PER_ELEMENT,
              {strategy: {s: Reading(get_jobs(s, strategy), average)
                          for s in strides}
               for strategy in ("ibm", "lsu", "auto")},
              "stride s", is_x_logarithmic=False)]])


def fill_cube(lab: Laboratory, strides: Sequence[int], k: int) -> Statement:
    """64,000,000 elements on 64 processors, in one dimension a stride."""
    rank = len(strides)
    extent = round((10**6 if lab.is_quick else 64 * 10**6) ** (1 / rank))
    return Statement(every(distribute(
        "f32", [extent] * rank, [k] * rank, [round(64 ** (1 / rank))] * rank),
        *strides))


def time_cube(lab: Laboratory, strides: Sequence[int]) -> Panel:
    return lab.panel(
        f"{len(strides)}-D, s = {', '.join(map(str, strides))}", PER_ELEMENT,
        ["lsu", "auto"], lambda strategy, k: per_element(
            lab.job("in-turn", fill_cube(lab, strides, k), strategy)),
        CUBE_BLOCK_SIZES)


def dimensions(lab: Laboratory) -> Experiment:
    return Experiment(
        "One, two and three dimensions, p = 64",
        [[time_cube(lab, [s, 1, 1][:rank]) for rank in (1, 2, 3)]
         for s in (1, 9)], has_one_scale=True)


def load_imbalance(lab: Laboratory) -> Experiment:
    def count(strides: Sequence[int], k: int) -> Reading:
        """Every strategy gives each processor the same elements."""
        imbalance = 1.0
        for axis, s in zip(fill_cube(lab, strides, k).target.array.axes,
                           strides):
            starts = np.arange(0, axis.cells + k, k).clip(max=axis.cells)
            blocks = np.diff(-(-starts // s))
            loads = [blocks[m::axis.processors].sum()
                     for m in range(axis.processors)]
            imbalance *= max(loads) / np.mean(loads)
        return Reading((), lambda _: imbalance)

    def time(strides: Sequence[int], strategy: str, k: int) -> Reading:
        return Reading(
            (lab.job("in-turn", fill_cube(lab, strides, k), strategy),),
            lambda it: it[0]["most_seconds"] / it[0]["seconds"] * 64)

    def compare(strides: Sequence[int]) -> Panel:
        counted = {k: count(strides, k) for k in lab.sample(range(1, 101))}
        timed = {strategy: {k: time(strides, strategy, k)
                            for k in lab.sample(CUBE_BLOCK_SIZES)}
                 for strategy in ("lsu", "auto")}
        return Panel(f"{len(strides)}-D, s = {', '.join(map(str, strides))}",
                     "greatest load over mean", {"elements": counted} | timed,
                     is_x_logarithmic=False)

    return Experiment("Load imbalance, in elements and in time, p = 64",
                      [[compare([9, 1]), compare([9, 1, 1])]])


def cache_order(lab: Laboratory) -> Experiment:
    return Experiment(
        "Which dimension has the stride, p = 4 x 4 x 4",
        [[time_cube(lab, strides)
          for strides in ([9, 1, 1], [1, 9, 1], [1, 1, 9])]],
        has_one_scale=True)


def against_block(lab: Laboratory) -> Experiment:
    return Experiment("cyclic(k) against block, p = 16", [[
        lab.panel(f"A(0:100000:{s}) = c", "time over that of block",
                  ["ibm", "lsu", "auto"], lambda strategy, k: ratio(
                      lab.job("in-turn", fill(s, k), strategy),
                      lab.job("in-turn", fill(s, None), strategy)),
                  [*BLOCK_SIZES, 1001, 3000])
        for s in STRIDES]])


EXPERIMENTS = {
    "tables": table_generation, "against-block": against_block,
    "local": local_addresses, "crossover": crossover, "dimensions": dimensions,
    "imbalance": load_imbalance, "cache-order": cache_order,
}
