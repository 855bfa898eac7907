"""Has hpf-bench measure statements, and check their results."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Literal, Mapping, Optional, Sequence, TypeVar

from tqdm import tqdm

from .arrays import ELEMENT_BYTES, Section, Triplet
from .program import Call, Knowledge, Program
from .tools import (MPI_ENVIRONMENT, compile_library, count_cores, counted,
                    quoted)

Figures = dict[str, float]
Key = TypeVar("Key")
# host/Measure.cpp describes each of these.
Measure = Literal["parallel", "communication", "memory", "in-turn", "phases",
                  "plan"]


@dataclass(frozen=True)
class Statement:
    target: Section
    # None for a fill.
    source: Optional[Section] = None
    # Whether it swaps the two dimensions of a matrix.
    transposes: bool = False


@dataclass(frozen=True)
class Code:
    """A peer that hpf-bench contains, or functions of a library."""

    method: str
    library: Path = Path()
    calls: tuple[Call, ...] = ()


def describe(section: Optional[Section]) -> str:
    if section is None:
        return counted([])
    axes = []
    for extent, axis, triplet in zip(section.array.shape, section.array.axes,
                                     section.subscripts):
        assert isinstance(triplet, Triplet)
        axes.append(f"{extent} {axis.block_size} {axis.processors} "
                    f"{axis.stride} {axis.offset} {triplet.lower} "
                    f"{triplet.stride} {len(triplet.indices)}")
    return counted(axes)


@dataclass(frozen=True)
class Job:
    measure: Measure
    statement: Statement
    code: Code
    # How long to go on repeating.
    seconds: float = 0
    transport: str = "default"

    @property
    def processes(self) -> int:
        if self.measure in ("in-turn", "phases", "plan"):
            return 1
        return self.statement.target.array.num_ranks

    def __str__(self) -> str:
        target, source = self.statement.target, self.statement.source
        return (f"{self.measure} {self.code.method} {self.transport} "
                f"{self.seconds} {ELEMENT_BYTES[target.array.element]} "
                f"{describe(target)} {describe(source)} "
                f"{int(self.statement.transposes)} "
                f"{quoted(self.code.library)} {counted(self.code.calls)}")


class Bench:
    """Collects statements to compile, then runs jobs on them."""

    def __init__(self, build: Path, scratch: Path) -> None:
        self.build = build
        self.scratch = scratch
        self._programs: dict[tuple[str, str], Program] = {}
        self._libraries = 0

    def compile(self, statement: Statement, knowledge: Knowledge,
                strategy: str = "auto", march: str = "native") -> Code:
        """The code is built when jobs next run."""
        program = self._programs.setdefault((strategy, march), Program())
        target, source = statement.target, statement.source
        permutation = (1, 0) if statement.transposes else ()
        calls = (program.assign(target, source, knowledge, permutation),
                 *(program.create(section.array, knowledge)
                   for section in (target, source) if section))
        return Code("compiled", self._get_library(strategy, march), calls)

    def run(self, title: str, jobs: Mapping[Key, Job]) -> dict[Key, Figures]:
        """Runs jobs that need one number of processes, in their order."""
        self._build_libraries()
        lines = tqdm(self._launch(list(jobs.values())), title, len(jobs),
                     leave=False, disable=None)
        return dict(zip(jobs, [json.loads(line) for line in lines]))

    def _get_library(self, strategy: str, march: str) -> Path:
        return self.scratch / f"{self._libraries}-{strategy}-{march}.so"

    def _build_libraries(self) -> None:
        def build(options: tuple[str, str]) -> None:
            library = self._get_library(*options)
            source = library.with_suffix(".mlir")
            source.write_text(str(self._programs[options]))
            compile_library(self.build, source, *options).rename(library)

        with ThreadPoolExecutor(count_cores()) as pool:
            list(pool.map(build, self._programs))
        self._programs.clear()
        self._libraries += 1

    def _launch(self, jobs: Sequence[Job]) -> Iterator[str]:
        if not jobs:
            return
        path = self.scratch / "jobs"
        path.write_text(counted(f"\n{job}" for job in jobs))
        done = 0
        with subprocess.Popen(
                ["mpirun", "-n", str(jobs[0].processes), "--oversubscribe",
                 "--bind-to", "core:overload-allowed",
                 self.build / "bin/hpf-bench", path],
                env=MPI_ENVIRONMENT | os.environ, text=True,
                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
            for done, line in enumerate(process.stdout or (), 1):
                yield line
        if process.returncode != 0:
            failed = jobs[min(done, len(jobs) - 1)]
            sys.exit(f"error: hpf-bench failed on the job: {failed}")
