#!/usr/bin/python3
"""Redistributes a large matrix on 2 ranks, checks every element, and prints
the time beside pdgemr2d and memcpy."""

import argparse
import tempfile
from pathlib import Path

from harness.jobs import Bench
from harness.targets import print_table
from harness.tools import add_build_option
from rows.redistributions import ACROSS, DOWN, measure, redistribution

EXTENT = 4096
LABELS = {"shared": "hpf", "pdgemr2d": "ScaLAPACK's pdgemr2d",
          "memcpy": "memcpy of the local part"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_build_option(parser)
    options = parser.parse_args()

    print(f"Redistributing {EXTENT} x {EXTENT} f64 from 32 x 32 blocks on a "
          "2 x 1 grid to 64 x 64 blocks on 1 x 2.", flush=True)
    case = redistribution((EXTENT, EXTENT), ((32, 32), DOWN),
                          ((64, 64), ACROSS))
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.build, Path(scratch))
        [times] = measure(bench, "demo", [case], list(LABELS), 0.3).values()
    print("Every element arrived in its place.\n")
    print_table(["", "ms", "times memcpy"],
                ([LABELS[method], seconds * 1e3, seconds / times["memcpy"]]
                 for method, seconds in times.items()))


if __name__ == "__main__":
    main()
