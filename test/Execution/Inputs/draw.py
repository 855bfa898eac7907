"""Draws arrays and sections at random.

What shows in the text of a function is drawn from `form`, and numbers from
`numbers`. So cases of one form share the function that hides its numbers.
"""

import math
from dataclasses import dataclass, replace
from random import Random

from harness.arrays import (FIXED_CELL, REPLICATED, Array, Axis, Section,
                            Triplet)
from oracle import balance

FAR = 2**63 - 1


@dataclass(frozen=True)
class Size:
    # Elements of a section.
    least: int
    most: int
    # By what factors strides and margins may make its array larger.
    strides: int
    margins: int


SIZES = {"small": Size(1, 1000, 60, 8), "medium": Size(1000, 30_000, 11, 2),
         "large": Size(300_000, 1_500_000, 3, 2)}
# Forms take these ranks of array in turn, so that even a short run meets the
# first four. The number of them is coprime to those of kinds and elements.
ARRAY_RANKS = (1, 2, 3, 4, 2, 1, 5, 2, 3, 1, 4, 2, 6, 1, 2, 3, 4, 1, 2, 7, 1,
               3, 2, 1, 2)


@dataclass
class Outline:
    """A section whose array is yet to be drawn. A scalar subscript has a
    stride of None."""

    counts: list
    strides: list

    @property
    def spans(self):
        return [max(abs(stride or 0) * (count - 1) + 1, 0) if count else 0
                for count, stride in zip(self.counts, self.strides)]


@dataclass
class Drawer:
    form: Random
    # The forms of mappings, which a function need not state.
    layout: Random
    numbers: Random
    ranks: int
    size: Size
    element: str
    # That of the array with the most dimensions.
    rank: int

    def between(self, least, most):
        """Each order of magnitude is as likely as any other."""
        exponent = self.numbers.uniform(math.log(least), math.log(most + 1))
        return max(least, min(int(math.exp(exponent)), most))

    def chance(self, probability):
        return self.numbers.random() < probability

    def counts(self, rank):
        """The shape of a section; a few are empty."""
        elements = self.between(self.size.least, self.size.most)
        shares = [self.numbers.uniform(0.2, 1) for _ in range(rank)]
        counts = [round(elements ** (share / sum(shares))) for share in shares]
        if rank and self.size.least == 1 and self.chance(0.06):
            counts[self.numbers.randrange(rank)] = 0
        return counts

    def outline(self, counts, rank):
        """Adds scalar subscripts to a section until it has this rank."""
        room = self.size.strides
        strides = [1] * len(counts)
        for dimension in self.numbers.sample(range(len(counts)), len(counts)):
            if self.chance(0.5):
                strides[dimension] = self.between(1, room)
                room //= strides[dimension]
            if self.chance(0.25):
                strides[dimension] *= -1
        outline = Outline(list(counts), strides)
        while len(outline.counts) < rank:
            position = self.form.randint(0, len(outline.counts))
            outline.counts.insert(position, 1)
            outline.strides.insert(position, None)
        return outline

    def shape(self, *outlines):
        """Extents that hold each of the outlines."""
        spans = [max(each) for each in zip(*(o.spans for o in outlines))]
        shape, room = [], self.size.margins
        for span in spans:
            spare = min(int(max(span, 1) * (room - 1)), 40)
            extent = span + (self.between(1, spare)
                             if spare and self.chance(0.7) else 0)
            room = max(room * max(span, 1) / max(extent, 1), 1)
            shape.append(extent)
        return shape

    def section(self, array, outline):
        is_empty = 0 in outline.counts
        return Section(array, tuple(
            self.subscript(*each, is_empty) for each in
            zip(array.shape, outline.counts, outline.strides, outline.spans)))

    def subscript(self, extent, count, stride, span, is_empty):
        # The bounds of an empty section may be anything.
        low = (self.wild(FAR // 2) if is_empty and self.chance(0.7)
               else self.numbers.randint(0, extent - span))
        if stride is None:
            return low
        sign = 1 if stride > 0 else -1
        if count == 0:
            return Triplet(low, low - sign * self.between(1, FAR // 2), stride)
        if count == 1 and self.chance(0.3):
            stride = sign * self.between(1, FAR // 4)
        first = low if sign > 0 else low + span - 1
        unreached = sign * self.numbers.randrange(abs(stride))
        return Triplet(first, first + stride * (count - 1) + unreached, stride)

    def wild(self, most):
        return self.numbers.choice([-1, 1]) * self.between(1, most)

    def array(self, shape):
        aligned = self.layout.random() < 0.4
        dimensions = list(range(len(shape)))
        if aligned:
            dimensions = self.layout.sample(
                dimensions, len(shape) - (self.layout.random() < 0.25))
            while len(dimensions) < 7 and (not dimensions
                                           or self.layout.random() < 0.3):
                dimensions.insert(self.layout.randint(0, len(dimensions)),
                                  self.layout.choice([REPLICATED, FIXED_CELL]))
        formats = self.layout.choices(
            ["cyclic(k)", "cyclic", "block", "block(k)", "*"],
            [10, 2, 3, 1, 2], k=len(dimensions))
        distributed = len(formats) - formats.count("*")
        balanced = distributed > 0 and self.layout.random() < 0.15
        grid = iter(balance(self.ranks, distributed) if balanced
                    else self.grid(distributed))
        axes = tuple(
            self.distribute(self.align(shape, dimension) if aligned
                            else Axis(shape[dimension], "*", 1, 1, dimension),
                            each, 1 if each == "*" else next(grid))
            for dimension, each in zip(dimensions, formats))
        return Array(self.element, tuple(shape), axes, aligned, balanced)

    def grid(self, axes):
        """Most grids use nearly all ranks, and some leave many idle."""
        room = (self.ranks if self.chance(0.75)
                else self.numbers.randint(1, self.ranks))
        grid = []
        for remaining in range(axes, 0, -1):
            grid.append(room if remaining == 1 else self.between(1, room))
            room //= grid[-1]
        self.numbers.shuffle(grid)
        return grid

    def align(self, shape, dimension):
        if dimension < 0:
            cells = self.between(1, 30)
            cell = self.numbers.randrange(cells)
            return Axis(cells, "*", 1, 1, dimension,
                        offset=cell if dimension == FIXED_CELL else 0)
        stride = self.wild(40) if self.chance(0.7) else 1
        reach = abs(stride) * max(shape[dimension] - 1, 0)
        before, after = (self.between(1, 100) - 1 for _ in range(2))
        return Axis(before + reach + 1 + after, "*", 1, 1, dimension, stride,
                    before + (reach if stride < 0 else 0))

    def distribute(self, axis, format, processors):
        k = self.numbers.choice([
            self.between(1, 8),
            2 ** self.numbers.randint(0, 7),
            self.between(1, max(axis.cells // processors, 1)),
            self.between(1, max(2 * axis.cells, 1))])
        if format == "block(k)":
            k = max(-(-axis.cells // processors), 1) + self.between(1, 9) - 1
        return replace(axis, format=format, k=k, processors=processors)
