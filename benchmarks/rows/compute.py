"""STREAM, other elementwise statements and reductions, against the same loops
in C and Fortran."""

import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from typing import Iterator, Optional, Sequence

from harness.arrays import Array, Section, Triplet, distribute
from harness.jobs import Bench
from harness.program import RUN_TIME, Function, Knowledge, Program
from harness.targets import (Target, each_at_least, each_at_most,
                             mean_at_least, print_table)
from harness.tools import MPI_ENVIRONMENT, compile_library, counted, run

SOURCES = Path(__file__).resolve().parents[1] / "compute"
PEERS = {"gcc": "peers.c", "clang-22": "peers.c", "gfortran": "peers.F90"}
# Elements a rank: next to none, in each of three caches, and beyond them.
SIZES = (16, 1024, 32_768, 524_288, 8_388_608)
TRIAD = """%p = arith.mulf %q, %c fastmath<contract> : f64
    %v = arith.addf %b, %p fastmath<contract> : f64
    """
GREATER = "%m = arith.cmpf ogt, %b, %c : f64\n    "


@dataclass(frozen=True)
class Kernel:
    group: str
    region: str
    inputs: str = "bc"
    # The kind of a reduction, and the type of its values.
    kind: str = "none"
    type: str = "f64"


KERNELS = {
    "copy": Kernel("STREAM", "hpf.result %b", "b"),
    "scale": Kernel("STREAM", "%v = arith.mulf %q, %b : f64 hpf.result %v",
                    "b"),
    "add": Kernel("STREAM", "%v = arith.addf %b, %c : f64 hpf.result %v"),
    "triad": Kernel("STREAM", f"{TRIAD}hpf.result %v"),
    "strided": Kernel("sections", f"{TRIAD}hpf.result %v"),
    "reversed": Kernel("sections", f"{TRIAD}hpf.result %v"),
    "shifted": Kernel("sections", f"{TRIAD}hpf.result %v"),
    "masked": Kernel("sections", f"{TRIAD}{GREATER}hpf.result %v if %m"),
    "total": Kernel("reductions", "hpf.result %b", "b", "sum"),
    "dot": Kernel("reductions", "%v = arith.mulf %b, %c fastmath<contract> : "
                  "f64 hpf.result %v", kind="sum"),
    "maximum": Kernel("reductions", "hpf.result %b", "b", "maxnum"),
    "counted": Kernel("reductions", f"{GREATER}%v = arith.extui %m : i1 to "
                      "i64 hpf.result %v", kind="sum", type="i64"),
}


def get_triplet(name: str, array: str, last: int) -> Triplet:
    if name == "strided":
        return Triplet(0, last, 2)
    if name == "reversed" and array == "b":
        return Triplet(last, 0, -1)
    if name == "shifted":
        first = {"a": 1, "b": 0, "c": 3}[array]
        return Triplet(first, first + last - 3)
    return Triplet(0, last)


def write(name: str, arrays: Sequence[Array],
          knowledge: Knowledge = RUN_TIME) -> Function:
    kernel = KERNELS[name]
    function = Function("f64", knowledge)
    sections = {}
    for letter, array in zip("abc", arrays):
        value = function.add_argument(array)
        triplet = get_triplet(name, letter, array.shape[0] - 1)
        sections[letter] = (
            f"{function.select(value, Section(array, (triplet,)))} : "
            f"{value.type}")
    inputs = ", ".join(f"%{each} = {sections[each]}" for each in kernel.inputs)
    region = (f"{{ {kernel.region.replace('%q', function.load_scalar())} : "
              f"{kernel.type} }}")
    if kernel.kind == "none":
        function.emit(f"hpf.forall {sections['a']} with ({inputs}) {region}")
        return function
    result = function.define(
        f"hpf.reduce {kernel.kind} with ({inputs}) -> {kernel.type} {region}")
    if kernel.type != "f64":
        result = function.define(
            f"arith.sitofp {result} : {kernel.type} to f64")
    function.emit(f"memref.store {result}, %elements[{function.constant(1)}] "
                  f": {function.elements.type}")
    return function


@cache
def compile_peers(scratch: Path) -> list[Path]:
    """Without -ffast-math, no compiler vectorises a reduction of floats."""
    for compiler, source in PEERS.items():
        run(compiler, "-O3", "-march=native", "-ffast-math", "-fPIC", "-c",
            *["-ffree-line-length-none"] * (compiler == "gfortran"),
            SOURCES / source, "-o", scratch / "peers.o")
        run("gfortran", "-shared", scratch / "peers.o", "-o",
            scratch / f"{compiler}.so")
    return [scratch / f"{compiler}.so" for compiler in PEERS]


class Jobs:
    """Statements that hpf-bench-compute measures and checks."""

    def __init__(self, bench: Bench, ranks: int) -> None:
        self.bench = bench
        self.ranks = ranks
        self.program = Program()
        self.lines: dict[str, str] = {}

    def add(self, title: str, measure: str, name: str, size: int,
            blocks: Sequence[Optional[int]]) -> None:
        arrays = [distribute("f64", [size * self.ranks], [k], [self.ranks])
                  for k in blocks]
        knowledge = Knowledge(RUN_TIME.is_constant, has_mapping=False)
        self.lines[title] = (
            f"{measure} {name} {KERNELS[name].kind.removesuffix('num')} "
            f"{self.program.add(write(name, arrays, knowledge))} "
            + counted(self.program.create(each, RUN_TIME) for each in arrays))

    def run(self, transport: str = "shared") -> dict[str, list[float]]:
        if not self.lines:
            return {}
        build, scratch = self.bench.build, self.bench.scratch
        (scratch / "compute.mlir").write_text(str(self.program))
        (scratch / "jobs").write_text(counted(self.lines.values()))
        library = compile_library(build, scratch / "compute.mlir")
        process = subprocess.run(
            ["mpirun", "-n", str(self.ranks), "--oversubscribe", "--bind-to",
             "core:overload-allowed", build / "bin/hpf-bench-compute",
             scratch / "jobs", library, *compile_peers(scratch)],
            env=MPI_ENVIRONMENT | os.environ | {"HPF_TRANSPORT": transport},
            text=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
        if process.returncode != 0:
            sys.exit("error: hpf-bench-compute failed")
        return {title: [float(word) for word in line.split()] for title, line
                in zip(self.lines, process.stdout.splitlines(), strict=True)}


def measure_speed(bench: Bench, cases: re.Pattern[str],
                  seconds: float) -> Iterator[Target]:
    """Every parameter is known only at run time."""
    times: dict[str, list[float]] = {}
    for ranks in (1, 2):
        jobs = Jobs(bench, ranks)
        for name, k, size in product(KERNELS, (None, 8)[:ranks], SIZES):
            title = (f"{name}, {size} x {ranks}, "
                     f"{f'cyclic({k})' if k else 'block'}")
            # The peers have no messages for a section that is out of place.
            if cases.search(title) and (
                    ranks == 1 or name not in ("reversed", "shifted")):
                jobs.add(title, f"time {seconds}", name, size, [k] * 3)
        times |= jobs.run()
    speeds = {title: min(peers) / own
              for title, (own, *peers) in times.items()}
    print_table(["statement, elements x ranks", "hpf us", *PEERS, "speed"], (
        [title, *(f"{each * 1e6:.3f}" for each in figures), speeds[title]]
        for title, figures in times.items()))

    overheads = {title: (own - min(peers)) * 1e6 for title, (own, *peers)
                 in times.items() if f" {SIZES[0]} x" in title}
    if overheads:
        yield each_at_most("overhead of a small statement", overheads, 0.5,
                           "us")
    for group in dict.fromkeys(kernel.group for kernel in KERNELS.values()):
        chosen = {title: speed for title, speed in speeds.items()
                  if KERNELS[title.split(",")[0]].group == group
                  and title not in overheads}
        if chosen:
            work = f"{group}: speed over the fastest peer"
            yield mean_at_least(work, chosen, 1)
            yield each_at_least(work, chosen, 1)


def measure_resources(bench: Bench) -> Iterator[Target]:
    megabytes = {}
    for name, transport in product(("triad", "dot"), ("shared", "messages")):
        # In a process of its own, whose heap no earlier job has grown.
        jobs = Jobs(bench, ranks=2)
        title = f"{name} on block, cyclic(4) and cyclic(7), {transport}"
        jobs.add(title, "memory 0", name, 2 * SIZES[-1], [None, 4, 7])
        megabytes[title] = jobs.run(transport)[title][0] / 1e6
    print_table(["extra memory", "MB a rank"], megabytes.items())
    yield each_at_most("extra memory of a computation", megabytes, 32, "MB")

    seconds = {}
    for name in KERNELS:
        program = Program()
        program.add(write(name, [distribute("f64", [8], [1], [1])] * 3))
        source = bench.scratch / "one.mlir"
        source.write_text(str(program))
        start = time.perf_counter()
        run(bench.build / "bin/hpfc", source, "-c", "-o",
            source.with_suffix(".o"))
        seconds[name] = time.perf_counter() - start
    print_table(["hpfc -c", "s"], seconds.items())
    yield each_at_most("hpfc -c on one computation", seconds, 0.3, "s")
