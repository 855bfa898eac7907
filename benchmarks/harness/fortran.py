"""Builds and runs Fortran programs, with hpfc and with Flang alone."""

import math
import os
import resource
import subprocess
import sys
from pathlib import Path
from typing import Sequence

from .tools import MPI_ENVIRONMENT, run

Command = Sequence[str | Path]
FLANG = ("flang-22", "-O3", "-march=native")


def compile_program(compiler: Command, output: Path,
                    *arguments: str | Path) -> Path:
    run(*compiler, "-J", output.parent, *arguments, "-o", output)
    return output


def on_ranks(ranks: int, *command: str | Path) -> Command:
    return ["mpirun", "-n", str(ranks), "--oversubscribe", "--bind-to",
            "core:overload-allowed", *command]


def start(command: Command) -> subprocess.Popen[str]:
    # Flang keeps automatic arrays on the stack.
    _, most = resource.getrlimit(resource.RLIMIT_STACK)
    resource.setrlimit(resource.RLIMIT_STACK, (most, most))
    return subprocess.Popen(
        command, env=MPI_ENVIRONMENT | os.environ, text=True,
        stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
        stderr=subprocess.PIPE)


def finish(process: subprocess.Popen[str]) -> tuple[str, list[float]]:
    """The results, and the times that follow "seconds" on stderr."""
    results, log = process.communicate()
    if process.returncode != 0:
        sys.exit(f"{log}error: failed: {process.args!r}")
    return results, [float(word) for line in log.splitlines()
                     if line.startswith("seconds")
                     for word in line.split()[1:]]


def check_agreement(name: str, actual: str, expected: str) -> None:
    """Sums in another order may change the last digit that is printed."""
    def agree(left: str, right: str) -> bool:
        try:
            return math.isclose(float(left), float(right), rel_tol=2e-4)
        except ValueError:
            return left == right

    left, right = actual.split(), expected.split()
    if not left or len(left) != len(right) or not all(map(agree, left, right)):
        sys.exit(f"error: {name} printed\n{actual}instead of\n{expected}")
