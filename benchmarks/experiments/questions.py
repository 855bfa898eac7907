"""The study's open questions: what run-time parameters and alignment cost."""

from dataclasses import replace
from functools import partial
from typing import Callable, Mapping, Optional

from harness.arrays import Section
from harness.jobs import Statement
from harness.program import CONSTANT, RUN_TIME, RUN_TIME_BLOCKS

from .laboratory import Laboratory, fill, ratio, stride_change
from .plots import Experiment

STRATEGIES = ("ibm", "lsu", "osu", "auto")
BLOCK_SIZES = (1, 3, 8, 20, 50, 128, 500)
STATEMENTS: Mapping[str, Callable[[int], Statement]] = {
    "fill, s = 1": partial(fill, 1),
    "fill, s = 5": partial(fill, 5),
    "s = 6, 3": partial(stride_change, 6, 3),
}


def run_time_parameters(lab: Laboratory) -> Experiment:
    return Experiment("The price of run-time parameters, p = 16", [
        [lab.panel(f"{name}: {hidden} at run time", "time over all constant",
                   STRATEGIES, lambda strategy, k: ratio(
                       lab.job("in-turn", statement(k), strategy, knowledge),
                       lab.job("in-turn", statement(k), strategy, CONSTANT)),
                   BLOCK_SIZES)
         for name, statement in STATEMENTS.items()]
        for hidden, knowledge in (("k", RUN_TIME_BLOCKS), ("all", RUN_TIME))])


def align(statement: Statement, a: int, b: int) -> Statement:
    """Moves element i of each vector to the template's cell a·i + b."""
    def move(section: Section) -> Section:
        [axis] = section.array.axes
        axis = replace(axis, cells=a * axis.cells + b, stride=a, offset=b)
        return replace(section, array=replace(section.array, axes=(axis,),
                                              aligned=True))

    source: Optional[Section] = statement.source and move(statement.source)
    return Statement(move(statement.target), source)


def alignment(lab: Laboratory) -> Experiment:
    return Experiment("The price of alignment, p = 16", [
        [lab.panel(f"{name}: cells {a}i + {b}", "time over unaligned",
                   STRATEGIES, lambda strategy, k: ratio(
                       lab.job("in-turn", align(statement(k), a, b), strategy),
                       lab.job("in-turn", statement(k), strategy)),
                   BLOCK_SIZES)
         for name, statement in STATEMENTS.items()]
        for a, b in ((3, 1), (7, 2))])


EXPERIMENTS = {"run-time": run_time_parameters, "alignment": alignment}
