"""Draws times in multiples of memcpy, a row for each case."""

from pathlib import Path
from typing import Mapping

from matplotlib.figure import Figure
from matplotlib.ticker import ScalarFormatter


def draw_chart(path: Path, title: str,
               series: Mapping[str, Mapping[str, float]]) -> None:
    figure = Figure(figsize=(8, 5.5), layout="constrained")
    axes = figure.subplots()
    for (label, multiples), marker in zip(series.items(), "osD"):
        axes.plot(list(multiples.values()), list(multiples), marker,
                  label=label)
    axes.axvline(1, color="black", linewidth=1)
    axes.set(xscale="log", title=title,
             xlabel="time, in multiples of memcpy (less is better)")
    axes.xaxis.set_major_formatter(ScalarFormatter())
    axes.tick_params(axis="y", labelsize=8)
    axes.invert_yaxis()
    axes.grid(alpha=0.3)
    figure.legend(loc="lower left", fontsize=8, ncols=3, frameon=False)
    figure.savefig(path, dpi=100)
