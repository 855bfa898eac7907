"""Compares what hpfc's build of a program prints with flang-22's."""

import argparse
import difflib
import shlex
import subprocess
import sys
from pathlib import Path


def run(command, directory):
    result = subprocess.run(command, cwd=directory, text=True,
                            stdout=subprocess.PIPE, timeout=550)
    if result.returncode != 0:
        sys.exit(f"{shlex.join(command)} ended with {result.returncode}")
    return result.stdout


def compare(sources, directory, mpirun, ranks, flags):
    directory.mkdir(parents=True, exist_ok=True)
    sources = [str(source.resolve()) for source in sources]
    run(["flang-22", "-w", *sources, "-o", "sequential"], directory)
    expected = run(["./sequential"], directory).splitlines()
    if not expected:
        sys.exit(f"{sources[-1]} prints nothing")
    run(["hpfc", *flags, *sources, "-o", "parallel"], directory)
    for count in ranks:
        actual = run([*mpirun, "-n", str(count), "./parallel"], directory)
        difference = list(difflib.unified_diff(
            expected, actual.splitlines(), "flang-22", f"{count} ranks", n=0,
            lineterm=""))
        if difference:
            sys.exit("\n".join([sources[-1], *difference[:40]]))


def make_parser():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--directory", type=Path, required=True)
    parser.add_argument("--mpirun", type=shlex.split, default=["mpirun"])
    parser.add_argument("--ranks", type=int, nargs="+", default=[1, 2, 3, 4])
    parser.add_argument("--flags", type=shlex.split, default=[])
    return parser


if __name__ == "__main__":
    parser = make_parser()
    parser.add_argument("sources", type=Path, nargs="+")
    args = parser.parse_args()
    compare(args.sources, args.directory, args.mpirun, args.ranks, args.flags)
