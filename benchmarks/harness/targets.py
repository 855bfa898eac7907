"""Prints figures beside their targets."""

from dataclasses import dataclass
from statistics import geometric_mean
from typing import Iterable, Mapping, Sequence


@dataclass(frozen=True)
class Target:
    work: str
    figure: float
    bound: float
    is_upper_bound: bool
    unit: str = "x"
    # The case that gave the figure, if one did.
    case: str = ""

    @property
    def is_met(self) -> bool:
        if self.is_upper_bound:
            return self.figure <= self.bound
        return self.figure >= self.bound


def mean_at_least(work: str, ratios: Mapping[str, float],
                  bound: float) -> Target:
    return Target(f"{work}, mean", geometric_mean(ratios.values()), bound,
                  is_upper_bound=False)


def mean_at_most(work: str, ratios: Mapping[str, float],
                 bound: float) -> Target:
    return Target(f"{work}, mean", geometric_mean(ratios.values()), bound,
                  is_upper_bound=True)


def each_at_least(work: str, figures: Mapping[str, float],
                  bound: float) -> Target:
    case = min(figures, key=figures.__getitem__)
    return Target(f"{work}, worst", figures[case], bound,
                  is_upper_bound=False, case=case)


def each_at_most(work: str, figures: Mapping[str, float], bound: float,
                 unit: str = "x") -> Target:
    case = max(figures, key=figures.__getitem__)
    return Target(f"{work}, worst", figures[case], bound, is_upper_bound=True,
                  unit=unit, case=case)


def print_table(header: Sequence[str],
                rows: Iterable[Sequence[str | float]]) -> None:
    """Aligns the first column to the left and the others to the right."""
    lines = [list(header)] + [
        [cell if isinstance(cell, str) else f"{cell:.2f}" for cell in row]
        for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines)]
    for first, *rest in lines:
        print(first.ljust(widths[0]), *map(str.rjust, rest, widths[1:]),
              sep="  ")
    print(flush=True)


def print_targets(targets: Iterable[Target]) -> None:
    print_table(["Work", "Measured", "Target", "", "Worst case"], (
        [target.work, f"{target.figure:.2f} {target.unit}",
         f"{'<=' if target.is_upper_bound else '>='} {target.bound:.3g} "
         f"{target.unit}", "met" if target.is_met else "MISSED", target.case]
        for target in targets))
