"""The examples of GUPS and LU factorisation, against their peers."""

import os
import subprocess
import sys
from itertools import product
from pathlib import Path
from typing import Iterator

from harness.jobs import Bench
from harness.targets import Target, each_at_least, print_table
from harness.tools import MPI_ENVIRONMENT, compile_library

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


class Example:
    def __init__(self, bench: Bench, name: str) -> None:
        source = bench.scratch / f"{name}.mlir"
        text = (EXAMPLES / source.name).read_text()
        source.write_text(text.partition("func.func @main")[0])
        self.command = [str(bench.build / "bin/hpf-bench-intrinsics"), name,
                        str(compile_library(bench.build, source))]

    def time(self, ranks: int, *numbers: int) -> list[float]:
        """The example's seconds, and then those of its peers."""
        command = ["mpirun", "-n", str(ranks), "--oversubscribe", "--bind-to",
                   "core:overload-allowed", *self.command, *map(str, numbers)]
        process = subprocess.run(
            command, env=MPI_ENVIRONMENT | os.environ, text=True,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
        if process.returncode != 0:
            sys.exit(f"error: failed: {' '.join(command)}")
        return list(map(float, process.stdout.split()))


def measure_gups(bench: Bench, is_brief: bool) -> Iterator[Target]:
    """Each side gets the number of streams that suits it best."""
    example = Example(bench, "gups")
    updates = 2**16 if is_brief else 2**23
    rates = {}
    for ranks, bits in product((1, 2), (12,) if is_brief else (16, 22, 26)):
        times = [example.time(ranks, 5, 2**bits, streams, updates // streams)
                 for streams in ([2**13] if is_brief else [2**13, 2**16])]
        rates[f"2^{bits} words on {ranks}"] = [updates / min(each) / 1e9
                                               for each in zip(*times)]
    print_table(["GUPS", "hpfc", "C", "C with huge pages"],
                ([name, *each] for name, each in rates.items()))
    yield each_at_least(
        "GUPS, speed over buckets and MPI_Alltoallv",
        {name: own / max(peers) for name, (own, *peers) in rates.items()}, 1)


def measure_lu(bench: Bench, is_brief: bool) -> Iterator[Target]:
    """Both sides use the same BLAS. There is no target."""
    example = Example(bench, "lu")
    rows: list[list[str | float]] = []
    for n, (height, width) in product((150,) if is_brief else (1000, 4000),
                                      ((1, 1), (1, 2), (2, 1))):
        own, peer = example.time(height * width, 3, n, 64, height)
        operations = 2 / 3 * n**3 / 1e9
        rows.append([f"{n} on {height}x{width}", operations / own,
                     operations / peer, peer / own])
    print_table(["LU, Gflop/s", "hpfc", "pdgetrf", "ratio"], rows)
    return iter(())
