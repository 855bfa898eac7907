"""What an experiment asks for, and its results as a CSV file and a plot."""

import csv
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterator, Mapping

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from harness.jobs import Figures, Job

# A family shares a line style, and a strategy keeps its colour in every plot.
STYLES = {
    "auto": ("black", "-", "o"),
    "rtr": ("#999999", ":", "x"),
    "ibm": ("#0072b2", "--", "s"), "mines": ("#56b4e9", "--", "D"),
    "riacs": ("#e6c700", "-", "<"), "rice": ("#e69f00", "-", ">"),
    "lsu": ("#d52e00", "-", "^"),
    "cmu": ("#cc79a7", "-.", "v"), "osu": ("#009e73", "-.", "P"),
}
OTHER_STYLE = ("#7b3294", "-", "")
# The ticks of a decade, for an axis whose ends differ by more than a factor.
TICKS = ((100, (1,)), (6, (1, 2, 5)), (0, (1, 1.2, 1.5, 2, 3, 4, 5, 6, 8)))


@dataclass(frozen=True)
class Reading:
    """A point of a curve, as a function of the figures of some jobs."""

    jobs: tuple[Job, ...]
    compute: Callable[[list[Figures]], float]


@dataclass(frozen=True)
class Panel:
    title: str
    unit: str
    curves: Mapping[str, Mapping[int, Reading]]
    x_label: str = "block size k"
    is_x_logarithmic: bool = True

    def evaluate(self, results: Mapping[Job, Figures]
                 ) -> dict[str, dict[int, float]]:
        return {name: {x: point.compute([results[job] for job in point.jobs])
                       for x, point in curve.items()}
                for name, curve in self.curves.items()}


@dataclass(frozen=True)
class Experiment:
    title: str
    rows: list[list[Panel]]
    # Whether the panels are to be compared with each other.
    has_one_scale: bool = False

    @property
    def panels(self) -> list[Panel]:
        return [panel for row in self.rows for panel in row]

    def get_jobs(self) -> Iterator[Job]:
        """Those that a plot compares run close together in time."""
        for panel in self.panels:
            points = [point for curve in panel.curves.values()
                      for point in curve.items()]
            for _, reading in sorted(points, key=lambda point: point[0]):
                yield from reading.jobs


def write_csv(experiment: Experiment, results: Mapping[Job, Figures],
              path: Path) -> None:
    with open(path, "w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["panel", "curve", "variable", "x", "unit", "y"])
        writer.writerows(
            [panel.title, name, panel.x_label, x, panel.unit, f"{y:.5g}"]
            for panel in experiment.panels
            for name, curve in panel.evaluate(results).items()
            for x, y in curve.items())


def write_plot(experiment: Experiment, results: Mapping[Job, Figures],
               path: Path) -> None:
    shape = len(experiment.rows), len(experiment.rows[0])
    figure = Figure((3.5 * shape[1] + 1.5, 2.9 * shape[0] + 0.4),
                    layout="tight")
    legend = {}
    plain = FuncFormatter(lambda value, _: f"{value:g}")
    grid = figure.subplots(*shape, squeeze=False,
                           sharey=experiment.has_one_scale)
    for axes, panel in zip(grid.flat, experiment.panels):
        for name, curve in panel.evaluate(results).items():
            color, line, marker = STYLES.get(name, OTHER_STYLE)
            [legend[name]] = axes.plot(
                curve.keys(), curve.values(), color=color, linestyle=line,
                marker=marker, markersize=3, linewidth=1.2)
        axes.set(xlabel=panel.x_label, ylabel=panel.unit, yscale="log",
                 xscale="log" if panel.is_x_logarithmic else "linear")
        axes.set_title(panel.title, fontsize="medium")
        low, high = axes.get_ylim()
        axes.yaxis.set_major_locator(LogLocator(subs=next(
            ticks for span, ticks in TICKS if high > span * low)))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(plain)
            axis.set_minor_formatter(NullFormatter())
        axes.grid(alpha=0.3)
    figure.suptitle(experiment.title)
    figure.legend(legend.values(), legend.keys(), loc="center right")
    figure.set_layout_engine(
        "tight", rect=(0, 0, 1 - 1.2 / figure.get_figwidth(), 1))
    figure.savefig(path, dpi=72)
