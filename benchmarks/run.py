#!/usr/bin/python3
"""Runs the benchmarks, checks every result, and prints each figure beside its
target. A wrong result ends the run; a missed target does not."""

import argparse
import re
import tempfile
from pathlib import Path
from typing import Callable, Iterable, Iterator, Optional

from harness.jobs import Bench, Statement
from harness.targets import Target, print_targets
from harness.tools import add_build_option
from rows import (applications, classical, compute, fills, fortran_kernels,
                  intrinsics, python, redistributions, resources, scalapack,
                  stencils, survey, transposes)

ROWS = ("fixed", "drawn", "transposes", "fills", "classical", "memory",
        "plans", "compiler", "gups", "lu", "compute", "compute-resources",
        "scalapack", "stencils", "python", "applications",
        "fortran-redistributions", "fortran-stencils", "fortran-compiler",
        "survey")


def parse_options() -> argparse.Namespace:
    def pattern(text: str) -> re.Pattern[str]:
        try:
            return re.compile(text)
        except re.error as error:
            raise argparse.ArgumentTypeError(f"{text!r}: {error}")

    parser = argparse.ArgumentParser(description=__doc__)
    add_build_option(parser)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS,
                        help="what to measure (default: all)")
    parser.add_argument("--cases", type=pattern, default="", metavar="REGEX",
                        help="only redistributions and fills whose names "
                        "contain a match")
    parser.add_argument("--skip", nargs="+", default=[],
                        choices=redistributions.METHODS[1:],
                        help="methods to leave out of the redistributions")
    parser.add_argument("--seed", type=int, default=1,
                        help="the seed of the drawn cases (default: 1)")
    parser.add_argument("--seconds", type=float, default=0.1,
                        help="how long to repeat each redistribution; a fill "
                        "gets a tenth (default: 0.1)")
    parser.add_argument("--chart", type=Path, metavar="PNG",
                        help="where to draw the fixed redistributions")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    is_brief = options.seconds == 0

    def redistribute(bench: Bench, title: str,
                     cases: Iterable[Statement],
                     chart: Optional[Path] = None) -> Iterator[Target]:
        chosen = [case for case in cases
                  if options.cases.search(redistributions.get_name(case))]
        return redistributions.run(bench, title, chosen, options.skip,
                                   options.seconds, chart)

    rows: dict[str, Callable[[Bench], Iterator[Target]]] = {
        "fixed": lambda bench: redistribute(
            bench, "fixed", redistributions.fixed_cases(), options.chart),
        "drawn": lambda bench: redistribute(
            bench, f"seed {options.seed}",
            redistributions.drawn_cases(options.seed)),
        "transposes": lambda bench: transposes.run(bench, options.cases,
                                                   options.seconds),
        "scalapack": lambda bench: scalapack.run(
            bench, options.cases, options.seed, options.seconds),
        "python": lambda bench: python.run(bench, options.cases,
                                           options.seconds),
        "fills": lambda bench: fills.run(bench, options.cases,
                                         options.seconds / 10),
        "classical": lambda bench: classical.run(bench, options.cases,
                                                 options.seconds / 20),
        "stencils": lambda bench: stencils.run(bench, options.cases,
                                               options.seconds),
        "memory": resources.measure_memory,
        "plans": resources.measure_plans,
        "compiler": resources.measure_compiler,
        "gups": lambda bench: intrinsics.measure_gups(bench, is_brief),
        "lu": lambda bench: intrinsics.measure_lu(bench, is_brief),
        "compute": lambda bench: compute.measure_speed(bench, options.cases,
                                                       options.seconds),
        "compute-resources": compute.measure_resources,
        "applications": lambda bench: applications.run(bench, options.cases),
        "fortran-redistributions": lambda bench:
            fortran_kernels.run_redistributions(bench, options.cases),
        "fortran-stencils": lambda bench:
            fortran_kernels.run_stencils(bench, options.cases),
        "fortran-compiler": applications.measure_compiler,
        "survey": lambda bench: survey.run(bench, options.cases, options.seed,
                                           options.seconds),
    }
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.build, Path(scratch))
        print_targets([target for row in options.rows
                       for target in rows[row](bench)])


if __name__ == "__main__":
    main()
