"""Distributed arrays and their sections, with every parameter known."""

import math
from dataclasses import dataclass
from typing import Literal, Optional, Sequence

ELEMENT_BYTES = {
    "i8": 1, "i16": 2, "f16": 2, "bf16": 2, "i32": 4, "f32": 4, "i64": 8,
    "f64": 8, "complex<f32>": 8, "i128": 16, "complex<f64>": 16,
}

REPLICATED = -1
FIXED_CELL = -2

Format = Literal["*", "block", "block(k)", "cyclic", "cyclic(k)"]


@dataclass(frozen=True)
class Axis:
    """An axis of a template. Element i lies in cell `stride * i + offset`."""

    cells: int
    format: Format
    k: int
    processors: int
    # A dimension of the array, REPLICATED or FIXED_CELL.
    dimension: int
    stride: int = 1
    offset: int = 0

    @property
    def block_size(self) -> int:
        if self.format.endswith("(k)"):
            return self.k
        if self.format == "cyclic":
            return 1
        return max(1, -(-self.cells // self.processors))


@dataclass(frozen=True)
class Array:
    element: str
    shape: tuple[int, ...]
    axes: tuple[Axis, ...]
    # Whether the type names a template, and whether it leaves out the grid.
    aligned: bool = False
    balanced: bool = False

    @property
    def num_ranks(self) -> int:
        return math.prod(axis.processors for axis in self.axes)

    @property
    def bytes(self) -> int:
        return math.prod(self.shape) * ELEMENT_BYTES[self.element]


def distribute(element: str, shape: Sequence[int],
               blocks: Sequence[Optional[int]], grid: Sequence[int]) -> Array:
    """An array that is `cyclic(k)`, or `block` where k is None."""
    return Array(element, tuple(shape), tuple(
        Axis(extent, "block" if k is None else "cyclic(k)", k or 1, p, number)
        for number, (extent, k, p) in enumerate(zip(shape, blocks, grid))))


@dataclass(frozen=True)
class Triplet:
    lower: int
    upper: int
    stride: int = 1

    @property
    def indices(self) -> range:
        beyond = self.upper + (1 if self.stride > 0 else -1)
        return range(self.lower, beyond, self.stride)


@dataclass(frozen=True)
class Section:
    array: Array
    subscripts: tuple[Triplet | int, ...]


def every(array: Array, *strides: int) -> Section:
    """The section from 0 to the end with these strides, by default 1."""
    return Section(array, tuple(
        Triplet(0, extent - 1, stride) for extent, stride
        in zip(array.shape, strides or [1] * len(array.shape))))
