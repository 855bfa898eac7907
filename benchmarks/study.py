#!/usr/bin/python3
"""Repeats the study of Wang, Stichnoth and Chatterjee, checks every result,
and writes a CSV file and a plot for each experiment."""

import argparse
import tempfile
from pathlib import Path
from typing import Callable, Iterable, Iterator, Mapping

from experiments import communication, local, questions
from experiments.laboratory import Laboratory
from experiments.plots import Experiment, Panel, write_csv, write_plot
from harness.jobs import Bench, Figures, Job
from harness.targets import (Target, each_at_least, each_at_most,
                             mean_at_least, mean_at_most, print_targets)
from harness.tools import add_build_option

EXPERIMENTS: Mapping[str, Callable[[Laboratory], Experiment]] = {
    **local.EXPERIMENTS, **communication.EXPERIMENTS, **questions.EXPERIMENTS}


def get_targets(experiments: Mapping[str, Experiment],
                results: Mapping[Job, Figures]) -> Iterator[Target]:
    def get_points(names: Iterable[str], column: slice = slice(None)
                   ) -> Iterator[tuple[str, dict[str, float]]]:
        """The name of each point, and the value of each strategy there."""
        panels: list[tuple[str, Panel]] = [
            (name, panel) for name in names if name in experiments
            for row in experiments[name].rows for panel in row[column]]
        for name, panel in panels:
            curves = panel.evaluate(results)
            for k in curves["auto"]:
                yield (f"{name}, {panel.title}, k = {k}",
                       {each: curve[k] for each, curve in curves.items()})

    def get_gains(column: int) -> dict[str, float]:
        return {name: min(time for each, time in times.items()
                          if each != "auto") / times["auto"]
                for name, times
                in get_points(communication.EXPERIMENTS,
                              slice(column, column + 1))}

    def get_costs(experiment: str) -> dict[str, float]:
        return {name: costs["auto"]
                for name, costs in get_points([experiment])}

    if gains := get_gains(communication.NON_SHARABLE):
        work = "pack and unpack, speed over the best of eight"
        yield mean_at_least(work, gains, 2)
        yield each_at_least(work, gains, 1 / 1.1)
        yield mean_at_least("first execution, speed over the best of eight",
                            get_gains(communication.FIRST_EXECUTION), 1)
    if costs := get_costs("against-block"):
        yield each_at_most("cyclic(k), time over block", costs, 1.25)
    if costs := get_costs("alignment"):
        yield mean_at_most("aligned, time over unaligned", costs, 1.5)
        yield each_at_most("aligned, time over unaligned", costs, 1.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_build_option(parser)
    parser.add_argument("--output", type=Path, metavar="FOLDER",
                        help="where to write (default: study in the build)")
    parser.add_argument("--only", nargs="+", choices=EXPERIMENTS,
                        default=EXPERIMENTS,
                        help="the experiments to run (default: all)")
    parser.add_argument("--quick", action="store_true",
                        help="two points a curve and few repeats, as a test")
    options = parser.parse_args()
    output = options.output or options.build / "study"
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        parser.error(str(error))

    with tempfile.TemporaryDirectory() as scratch:
        lab = Laboratory(Bench(options.build, Path(scratch)), options.quick)
        experiments = {name: EXPERIMENTS[name](lab) for name in options.only}
        results = lab.measure(job for experiment in experiments.values()
                              for job in experiment.get_jobs())

    for name, experiment in experiments.items():
        write_csv(experiment, results, output / f"{name}.csv")
        write_plot(experiment, results, output / f"{name}.png")
    print(f"All {len(results)} results are right. The plots and CSV files of "
          f"{len(experiments)} experiments are in {output}.\n")
    if targets := list(get_targets(experiments, results)):
        print_targets(targets)


if __name__ == "__main__":
    main()
