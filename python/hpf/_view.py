"""Sections of storage, as NumPy's basic indexing selects them."""

import math
import operator
import struct
from functools import cached_property
from typing import Any, Optional, Sequence

import numpy as np

from ._layout import Dist, Layout, Shape, loosen
from ._storage import Storage

Subscript = int | range
# For each axis of a storage, the axis of the view that runs along it.
Axes = tuple[Optional[int], ...]


class View:
    """An axis of the view that `axes` does not name repeats the elements."""

    def __init__(self, storage: Storage, subscripts: Sequence[Subscript],
                 axes: Axes, shape: Shape) -> None:
        self.storage, self.subscripts = storage, tuple(subscripts)
        self.axes, self.shape = axes, shape
        self.size = math.prod(shape)
        words = [word for subscript in self.subscripts[::-1] or [0]
                 for word in to_triplet(subscript)]
        # What a kernel reads.
        self.bounds = struct.pack(f"{len(words)}q", *words)
        # The results of recent keys, by their text.
        self.selections: dict[str, View] = {}
        # How many views lead to this one through their selections.
        self.depth = 0

    @cached_property
    def name(self) -> bytes:
        """Equal only for views that are alike in all, while both exist."""
        return (f"{self.storage.dtype.char}{self.axes}{self.shape}".encode()
                + self.storage.word + self.bounds)

    @cached_property
    def weight(self) -> tuple[bool, int]:
        """A result lies like the operand with the most."""
        return any(self.get_dist()), self.size

    @staticmethod
    def whole(storage: Storage) -> "View":
        shape = storage.layout.shape
        return View(storage, [*map(range, shape)], tuple(range(len(shape))),
                    shape)

    def covers_storage(self) -> bool:
        return (self.subscripts == tuple(map(range, self.storage.layout.shape))
                and self.size == self.storage.size)

    def is_regular(self) -> bool:
        """Whether its axes are the storage's that it keeps, in their order."""
        order = tuple(range(len(self.shape)))
        return self.axes == order or order == tuple(
            axis for axis in self.axes if axis is not None)

    def is_whole(self) -> bool:
        return self.covers_storage() and self.is_regular()

    def coincides_with(self, other: "View") -> bool:
        return (self.storage is other.storage and self.bounds == other.bounds
                and self.axes == other.axes)

    def get_first_indices(self) -> list[int]:
        return [to_triplet(subscript)[0] for subscript in self.subscripts]

    def renumber(self, numbers: Sequence[Optional[int]],
                 shape: Shape) -> "View":
        """Gives each axis a new number. One with None has one element."""
        axes = tuple(None if axis is None else numbers[axis]
                     for axis in self.axes)
        subscripts = [to_triplet(subscript)[0] if axis is None else subscript
                      for subscript, axis in zip(self.subscripts, axes)]
        return View(self.storage, subscripts, axes, shape)

    def transpose(self, order: Sequence[int]) -> "View":
        return self.renumber([*map(order.index, range(len(order)))],
                             tuple(self.shape[axis] for axis in order))

    def broadcast_to(self, shape: Shape) -> "View":
        """The shapes have been checked. Surplus leading axes are dropped."""
        if shape == self.shape:
            return self
        numbers = range(len(shape) - len(self.shape), len(shape))
        return self.renumber(
            [axis if axis >= 0 and extent == shape[axis] else None
             for axis, extent in zip(numbers, self.shape)], shape)

    def select(self, key: tuple[Any, ...]) -> "View":
        """`key` has a slice or an integer for each axis, and any Nones."""
        subscripts, axes = list(self.subscripts), list(self.axes)
        shape: list[int] = []
        old_axes = iter(range(len(self.shape)))
        for index in key:
            if index is None:
                shape.append(1)
                continue
            axis = next(old_axes)
            stored = self.axes.index(axis) if axis in self.axes else None
            old = (range(self.shape[axis]) if stored is None
                   else subscripts[stored])
            assert isinstance(old, range)
            try:
                new: Subscript = old[index]
            except IndexError:
                raise IndexError(f"index {index} is out of bounds for axis "
                                 f"{axis} with size {len(old)}") from None
            if stored is not None:
                subscripts[stored] = new
                axes[stored] = len(shape) if isinstance(new, range) else None
            if isinstance(new, range):
                shape.append(len(new))
        return View(self.storage, subscripts, tuple(axes), tuple(shape))

    def get_dist(self) -> Dist:
        formats = dict(zip(self.axes, self.storage.layout.dist))
        return tuple(map(formats.get, range(len(self.shape))))

    def inherit_layout(self, shape: Shape) -> Layout:
        """For a new array, which the view is broadcast to."""
        old, view = self.storage.layout, self.broadcast_to(shape)
        if shape == old.shape and view.axes == tuple(range(len(shape))):
            return old
        ranks, dist = self.storage.context.size, view.get_dist()
        kept = [
            view.axes.index(axis) for axis, form in enumerate(dist) if form
        ]
        if kept and len(kept) == len(old.grid):
            return Layout.create(shape, ranks, dist,
                                 [old.processors[axis] for axis in kept])
        return Layout.create(shape, ranks, loosen(dist) if kept else None)


def to_triplet(subscript: Subscript) -> tuple[int, int, int]:
    """The dialect's lower bound, upper bound and stride."""
    if isinstance(subscript, int):
        return subscript, subscript, 1
    if len(subscript) < 2:
        return (subscript[0], subscript[0], 1) if subscript else (0, -1, 1)
    return subscript[0], subscript[-1], subscript.step


def is_basic(index: object) -> bool:
    if isinstance(index, slice) or index is None or index is Ellipsis:
        return True
    return isinstance(index, (int, np.integer)) and not isinstance(index, bool)


def expand_key(key: tuple[Any, ...], used: int, ndim: int) -> tuple[Any, ...]:
    """Spells out the `...` of a key whose other entries index `used` axes."""
    places = [place for place, index in enumerate(key) if index is Ellipsis]
    if len(places) > 1:
        raise IndexError("an index can only have a single ellipsis ('...')")
    if used > ndim:
        raise IndexError(f"too many indices for array: array is {ndim}-"
                         f"dimensional, but {used} were indexed")
    place = places[0] if places else len(key)
    return key[:place] + (slice(None),) * (ndim - used) + key[place + 1:]


def normalize_axes(axes: Any, ndim: int) -> tuple[int, ...]:
    """Takes one axis, several, or None for all."""
    if axes is None:
        return tuple(range(ndim))
    numbers = []
    for axis in map(operator.index, axes if np.iterable(axes) else [axes]):
        if not -ndim <= axis < ndim:
            raise getattr(np, "exceptions", np).AxisError(axis, ndim)
        numbers.append(axis % ndim)
    if len(set(numbers)) != len(numbers):
        raise ValueError(f"repeated axis in {axes}")
    return tuple(numbers)
