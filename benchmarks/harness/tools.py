"""Runs hpfc and mpirun."""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from typing import Iterable

# Open MPI refuses root otherwise, and picks its shared-memory path slowly.
MPI_ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
}

STRATEGIES = ("auto", "rtr", "ibm", "mines", "riacs", "rice", "lsu", "cmu",
              "osu")


def add_build_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--build", type=lambda path: Path(path).resolve(), metavar="FOLDER",
        default=Path(__file__).resolve().parents[2] / "build",
        help="the project's build folder (default: build)")


def run(*command: str | Path) -> None:
    """Shows diagnostics only on failure, since remarks are expected."""
    process = subprocess.run(command, stderr=subprocess.PIPE, text=True)
    if process.returncode != 0:
        sys.exit(f"{process.stderr}error: failed: "
                 f"{' '.join(map(str, command))}")


def compile_library(build: Path, source: Path, strategy: str = "auto",
                    march: str = "native", *flags: str) -> Path:
    """Compiles the functions of `source` to a shared library beside it."""
    stem = source.parent / f"{source.stem}-{strategy}-{march}"
    run(build / "bin/hpfc", source, "-c", "-o", f"{stem}.o",
        f"--strategy={strategy}", f"-march={march}", *flags)
    run("cc", "-shared", f"{stem}.o", "-o", f"{stem}.so")
    return Path(f"{stem}.so")


def count_cores() -> int:
    return len(os.sched_getaffinity(0))


def counted(items: Iterable[object]) -> str:
    """A list in the form that the C++ hosts read: its length comes first."""
    words = [str(item) for item in items]
    return " ".join([str(len(words)), *words])


def quoted(path: Path) -> str:
    """A path in the form that `std::quoted` reads."""
    return '"' + str(path).replace("\\", "\\\\").replace('"', '\\"') + '"'
