"""How the axes of an array are dealt to ranks."""

import math
import operator
from dataclasses import dataclass
from typing import Any, NamedTuple, Optional, Sequence, SupportsIndex

import numpy as np
from mpi4py import MPI

Shape = tuple[int, ...]
ShapeLike = SupportsIndex | Sequence[SupportsIndex]
MAX_AXES = 7


@dataclass(frozen=True)
class Format:
    """`block`, `block(k)`, `cyclic` or `cyclic(k)`."""

    name: str
    block_size: Optional[int] = None

    def __call__(self, block_size: SupportsIndex) -> "Format":
        size = operator.index(block_size)
        if not 1 <= size <= 2**56:
            raise ValueError(f"the block size is {size}, but must be from 1 "
                             "to 2**56")
        return Format(self.name, size)

    def __repr__(self) -> str:
        if self.block_size is None:
            return self.name
        return f"{self.name}({self.block_size})"


block = Format("block")
cyclic = Format("cyclic")

Dist = tuple[Optional[Format], ...]
DistLike = Format | Sequence[Optional[Format]] | None


def loosen(dist: Dist) -> Dist:
    """Drops the sizes of blocks that might not cover another axis."""
    return tuple(block if form and form.name == "block" else form
                 for form in dist)


def to_shape(shape: ShapeLike) -> Shape:
    extents: Any = shape if np.iterable(shape) else [shape]
    return tuple(map(operator.index, extents))


class Layout(NamedTuple):
    shape: Shape
    dist: Dist
    # The number of ranks along each axis.
    processors: Shape

    @property
    def grid(self) -> Shape:
        return tuple(count for count, form in zip(self.processors, self.dist)
                     if form)

    def reverse(self) -> "Layout":
        return Layout(self.shape[::-1], self.dist[::-1], self.processors[::-1])

    def resize(self, shape: Shape, ranks: int) -> "Layout":
        """Keeps the formats and the grid, if the axes are as many."""
        if shape == self.shape:
            return self
        if len(shape) != len(self.shape):
            return Layout.create(shape, ranks)
        return Layout.create(shape, ranks, loosen(self.dist), self.grid)

    @staticmethod
    def replicated(shape: Shape) -> "Layout":
        return Layout(shape, (None,) * len(shape), (1,) * len(shape))

    @staticmethod
    def create(shape: Shape, ranks: int, dist: DistLike = None,
               grid: Optional[ShapeLike] = None) -> "Layout":
        """By default the first axis is dealt to all ranks in blocks."""
        if min(shape, default=0) < 0:
            raise ValueError("negative dimensions are not allowed")
        if len(shape) > MAX_AXES:
            raise ValueError(f"the shape {shape} has {len(shape)} axes, but "
                             f"an array has at most {MAX_AXES}")
        if max(shape, default=0) > 2**48:
            raise ValueError(f"the shape {shape} has an extent beyond 2**48")
        formats = _read_dist(shape, dist)
        counts = iter(_read_grid(formats, ranks, grid))
        processors = tuple(next(counts) if form else 1 for form in formats)
        for axis, form in enumerate(formats):
            if (form and form.name == "block" and form.block_size
                    and form.block_size * processors[axis] < shape[axis]):
                raise ValueError(
                    f"{form} on {processors[axis]} ranks does not cover axis "
                    f"{axis} with size {shape[axis]}")
        return Layout(shape, formats, processors)


def _read_dist(shape: Shape, dist: DistLike) -> Dist:
    if dist is None:
        return (block, *[None] * len(shape))[:len(shape)]
    formats = tuple(dist) if isinstance(dist, (tuple, list)) else (dist,)
    if not all(form is None or isinstance(form, Format) for form in formats):
        raise TypeError("dist must have hpf.block, hpf.cyclic or None for "
                        f"each axis, but is {dist!r}")
    if len(formats) != len(shape):
        raise ValueError(f"dist is {formats}, but must have an entry for each "
                         f"axis of the shape {shape}")
    return formats


def _read_grid(dist: Dist, ranks: int, grid: Optional[ShapeLike]) -> Shape:
    axes = sum(form is not None for form in dist)
    if grid is None:
        return tuple(MPI.Compute_dims(ranks, axes)) if axes else ()
    counts = to_shape(grid)
    if len(counts) != axes or min(counts, default=1) < 1:
        raise ValueError(f"grid is {counts}, but must have a positive number "
                         f"for each distributed axis of {dist}")
    if math.prod(counts) > ranks:
        raise ValueError(f"the grid {counts} needs {math.prod(counts)} ranks, "
                         f"but the communicator has {ranks}")
    return counts
