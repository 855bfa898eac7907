"""The Fortran programs in examples/, against Flang's sequential builds."""

import re
import statistics
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

import psutil

from harness.fortran import (FLANG, Command, check_agreement, compile_program,
                             finish, on_ranks, start)
from harness.jobs import Bench
from harness.targets import Target, each_at_least, each_at_most, print_table

EXAMPLES = Path(__file__).parents[2] / "examples"
REPEATS = 3


@dataclass(frozen=True)
class Application:
    source: str
    # Arguments, or macros if they start with -D.
    size: str
    half_size: str
    # Of the distributed arrays that exist at once, at the full size.
    megabytes: float

    @property
    def name(self) -> str:
        return Path(self.source).stem

    def build(self, compiler: Command, size: str, output: Path) -> Command:
        macros = size.split() if size.startswith("-D") else []
        if macros:
            output = output.with_name(output.name + "".join(macros))
        if not output.exists():
            compile_program(compiler, output, EXAMPLES / self.source, *macros)
        return [output, *([] if macros else size.split())]


APPLICATIONS = (
    # Each level adds a residual and two coarse grids.
    Application("multigrid.f90", "2048 2048 5", "2048 1024 5",
                2049**2 * 8e-6 * (3 + 1.5 * 4 / 3)),
    Application("cg.f90", "2000000 20", "1000000 20", 2 * (7 * 12 + 4 * 8)),
    Application("fft.f90", "128 128 128 5", "128 128 64 5", 128**3 * 48e-6),
    # A redistribution holds the old array and the new.
    Application("adi.f90", "2000 2000 12", "2000 1000 12", 2000**2 * 16e-6),
    Application("lu.f90", "1512", "1200", 1512**2 * 8e-6),
    Application("shallow.F", "-DNX=1000 -DNY=1000 -DNSTEPS=60",
                "-DNX=1000 -DNY=500 -DNSTEPS=60", 1001**2 * 56e-6))


def measure_peak(command: Command, ranks: int) -> float:
    """The largest mean PSS of the ranks, in megabytes."""
    process = start(on_ranks(ranks, *command))
    launcher = psutil.Process(process.pid)
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(rank.memory_full_info().pss
                                 for rank in launcher.children()))
        time.sleep(0.005)
    finish(process)
    return peak / ranks / 1e6


def measure(bench: Bench, application: Application) -> dict[str, float]:
    name = application.name
    hpfc: Command = [bench.build / "bin/hpfc", "-Werror"]
    ours = application.build(hpfc, application.size, bench.scratch / name)
    whole, half = (
        application.build(FLANG, size, bench.scratch / f"{name}-flang")
        for size in (application.size, application.half_size))
    samples: dict[str, list[float]] = {}
    for _ in range(REPEATS):
        expected, (seconds,) = finish(start(whole))
        samples.setdefault("flang", []).append(seconds)
        pair = [start(half), start(half)]
        samples.setdefault("halves", []).append(
            max(finish(process)[1][0] for process in pair))
        for ranks in 1, 2:
            results, (seconds,) = finish(start(on_ranks(ranks, *ours)))
            check_agreement(name, results, expected)
            samples.setdefault(str(ranks), []).append(seconds)
    figures = {method: min(times) for method, times in samples.items()}
    figures["extra"] = measure_peak(ours, 2) - application.megabytes / 2
    return figures


def run(bench: Bench, pattern: re.Pattern[str]) -> Iterator[Target]:
    figures = {application.name: measure(bench, application)
               for application in APPLICATIONS
               if pattern.search(application.name)}
    if not figures:
        return
    alone = {name: row["flang"] / row["1"] for name, row in figures.items()}
    paired = {name: row["halves"] / row["2"] for name, row in figures.items()}
    extra = {name: row["extra"] for name, row in figures.items()}
    print_table(["applications, in ms", "flang", "1 rank", "speed",
                 "two halves", "2 ranks", "speed", "MB beyond the share"],
                ([name, row["flang"] * 1e3, row["1"] * 1e3, alone[name],
                  row["halves"] * 1e3, row["2"] * 1e3, paired[name],
                  extra[name]] for name, row in figures.items()))
    yield each_at_least("applications, 1 rank: speed over flang", alone, 0.9)
    yield each_at_least("applications, 2 ranks: speed over two half-size runs",
                        paired, 0.85)
    yield each_at_most("applications: memory beyond a rank's share", extra, 64,
                       "MB")


def write_long_program(path: Path, lines: int) -> None:
    """Copies of the free-form examples, as subroutines of one program."""
    text, calls = "", ""
    while text.count("\n") < lines:
        application = APPLICATIONS[calls.count("\n") % 5]
        name = f"{application.name}{calls.count('call')}"
        source = (EXAMPLES / application.source).read_text()
        source = re.sub(r"(?m)^(module|  use) (?!iso_)(\w+)",
                        rf"\1 \2_{name}", source)
        source = re.sub(r"(?m)^program \w+", f"subroutine {name}", source)
        text += source.replace("end program", "end subroutine")
        calls += f"call {name}\n"
    path.write_text(f"{text}{calls}end\n")


def measure_compiler(bench: Bench) -> Iterator[Target]:
    source = bench.scratch / "long.f90"
    write_long_program(source, 2000)
    seconds = []
    compilers: list[Command] = [[bench.build / "bin/hpfc"], FLANG]
    for compiler in compilers:
        samples = []
        for _ in range(REPEATS):
            begin = time.perf_counter()
            compile_program(compiler, source.with_suffix(""), source)
            samples.append(time.perf_counter() - begin)
        seconds.append(statistics.median(samples))
    print_table(["compile time, in s", "hpfc", "flang"],
                [["2,000 lines", *seconds]])
    yield each_at_most("hpfc on 2,000 lines of Fortran, time over flang",
                       {"": seconds[0] / seconds[1]}, 3)
