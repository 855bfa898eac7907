"""The study's method, and the statements that several experiments share."""

from dataclasses import dataclass
from typing import Callable, Iterable, Optional, Sequence, TypeVar

from harness.arrays import Array, Section, Triplet, distribute, every
from harness.jobs import Bench, Figures, Job, Measure, Statement
from harness.program import RUN_TIME_BLOCKS, Knowledge

from .plots import Panel, Reading

PROCESSORS = 16
BLOCK_SIZES = (1, 2, 3, 5, 8, 13, 20, 32, 50, 75, 128, 200, 333, 500)
PER_ELEMENT = "ns an element"
ROUNDS = 3

T = TypeVar("T")


@dataclass(frozen=True)
class Laboratory:
    bench: Bench
    is_quick: bool

    def sample(self, values: Sequence[T]) -> Sequence[T]:
        """A quick run keeps only two of the values."""
        return [values[1], values[-2]] if self.is_quick else values

    def job(self, measure: Measure, statement: Statement, strategy: str,
            knowledge: Knowledge = RUN_TIME_BLOCKS) -> Job:
        """Only the block size is a run-time value, and packing, exchanging and
        unpacking are separate phases."""
        code = self.bench.compile(statement, knowledge, strategy)
        return Job(measure, statement, code, 0 if self.is_quick else 0.008,
                   "phased")

    def panel(self, title: str, unit: str, strategies: Sequence[str],
              read: Callable[[str, int], Reading],
              block_sizes: Sequence[int] = BLOCK_SIZES) -> Panel:
        return Panel(title, unit, {
            strategy: {k: read(strategy, k) for k in self.sample(block_sizes)}
            for strategy in strategies})

    def measure(self, jobs: Iterable[Job]) -> dict[Job, Figures]:
        """Other work on the machine slows it for seconds at a time, so all
        jobs run in several rounds, and each figure keeps its least value."""
        distinct = dict.fromkeys(jobs)
        rounds = range(1 if self.is_quick else ROUNDS)
        results: dict[Job, Figures] = {}
        for processes in sorted({job.processes for job in distinct}):
            runs = self.bench.run(
                "computation" if processes == 1 else "communication",
                {(turn, job): job for turn in rounds for job in distinct
                 if job.processes == processes})
            for (_, job), figures in runs.items():
                best = results.get(job, figures)
                results[job] = {name: min(value, best[name])
                                for name, value in figures.items()}
        return results


def per_element(job: Job, figure: str = "seconds") -> Reading:
    return Reading((job,), lambda it: it[0][figure] / it[0]["elements"] * 1e9)


def ratio(job: Job, baseline: Job) -> Reading:
    return Reading((job, baseline),
                   lambda it: it[0]["seconds"] / it[1]["seconds"])


def vector(extent: int, k: Optional[int], p: int = PROCESSORS) -> Array:
    return distribute("f32", [extent], [k], [p])


def fill(stride: int, k: Optional[int], upper: int = 100_000) -> Statement:
    return Statement(every(vector(upper + 1, k), stride))


def stride_change(to: int, origin: int, k: int,
                  p: int = PROCESSORS) -> Statement:
    return Statement(every(vector(10_000 * to + 1, k, p), to),
                     every(vector(10_000 * origin + 1, k, p), origin))


def shift(stride: int, k: int, p: int) -> Statement:
    last = 10_000 * stride
    array = vector(last + 1, k, p)
    return Statement(Section(array, (Triplet(0, last - 1, stride),)),
                     Section(array, (Triplet(1, last, stride),)))
