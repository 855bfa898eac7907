"""Draws statements on 2 ranks, and says what each one means."""

import math
import random
from dataclasses import dataclass, replace
from typing import Any, Iterator, Sequence

import numpy as np

from harness.arrays import ELEMENT_BYTES, Array, Axis, Section, Triplet, every

KINDS = ("fill", "assign", "overlap", "transpose", "cshift", "forall",
         "masked", "reduce", "stencil")
DTYPES = {"i8": "i1", "i16": "i2", "f32": "f4", "f64": "f8",
          "complex<f64>": "c16"}
MOST_ELEMENTS = 1 << 23


@dataclass(frozen=True)
class Case:
    """A statement on `a` and `c`, which lie alike and have the section
    `target`, and on `b`, which has `source`. An overlap has `a` for `b`."""

    kind: str
    target: Section
    source: Section
    transport: str
    # A circular shift's dimension and distance.
    shift: tuple[int, int] = (0, 0)

    @property
    def element(self) -> str:
        return self.target.array.element

    @property
    def rank(self) -> int:
        return len(self.target.subscripts)

    @property
    def arrays(self) -> dict[str, Array]:
        names = {"fill": "a", "overlap": "a", "forall": "abc",
                 "masked": "abc"}.get(self.kind, "ab")
        return {name: (self.source if name == "b" else self.target).array
                for name in names}

    @property
    def is_aligned(self) -> bool:
        return any(array.aligned for array in self.arrays.values())

    @property
    def neighbours(self) -> list[Section]:
        """A stencil's sections of `b`."""
        return [
            Section(self.source.array, tuple(
                Triplet(each.lower + by, each.upper + by) if place == moved
                else each
                for place, each in enumerate(get_triplets(self.source))))
            for moved in range(self.rank) for by in (-1, 1)]

    @property
    def name(self) -> str:
        sections = [self.target, self.source]
        if self.kind == "fill" or self.target == self.source:
            sections.pop()
        return (f"{self.kind} {DTYPES[self.element]} "
                f"{'x'.join(map(str, get_counts(self.target)))} "
                f"{' = '.join(map(describe, sections))}"
                + " messages" * (self.transport == "messages"))

    def in_numpy(self) -> str:
        """The statement, on arrays with their axes in reverse."""
        def select(section: Section) -> str:
            if section == every(section.array):
                return "[...]"
            return "[" + ", ".join(
                f"{each.start}:{each.stop if each.stop >= 0 else ''}:"
                f"{each.step}" for each in get_ranges(section)[::-1]) + "]"

        a, c = (name + select(self.target) for name in "ac")
        b = "ba"[self.kind == "overlap"] + select(self.source)
        dimension, distance = self.shift
        if self.kind == "reduce":
            return f"total = np.sum({a} * {b}, dtype=a.dtype)"
        if self.kind == "masked":
            return f"np.add({b}, {c}, out={a}, where={b} > {c})"
        if self.kind == "stencil":
            return f"{a} = " + " + ".join(
                "b" + select(each) for each in self.neighbours)
        return f"{a} = " + {
            "fill": "7", "transpose": f"{b}.T", "forall": f"{b} + {c} + {c}",
            "cshift": f"np.roll(b, {-distance}, {self.rank - 1 - dimension})",
        }.get(self.kind, b)


def get_triplets(section: Section) -> list[Triplet]:
    return [each for each in section.subscripts if isinstance(each, Triplet)]


def get_ranges(section: Section) -> list[range]:
    return [each.indices for each in get_triplets(section)]


def get_counts(section: Section) -> list[int]:
    return [len(each) for each in get_ranges(section)]


def find_owners(axis: Axis, indices: Any) -> Any:
    return (axis.stride * indices + axis.offset) // axis.block_size \
        % axis.processors


def list_held(array: Array, rank: int) -> list[Any]:
    """For each dimension, the indices that `rank` holds."""
    return [np.flatnonzero(find_owners(axis, np.arange(extent))
                           == rank % axis.processors)
            for extent, axis in zip(array.shape, array.axes)]


def describe(section: Section) -> str:
    """Each dimension's block size or `*`, its alignment and its stride."""
    return ",".join(
        {"*": "*", "block": "b"}.get(axis.format, str(axis.k))
        + f"@{axis.stride}" * (axis.offset != 0)
        + f":{triplet.stride}" * (triplet.stride != 1)
        for axis, triplet in zip(section.array.axes, get_triplets(section)))


class Drawer:
    def __init__(self, seed: int, most_bytes: int) -> None:
        self.rng = random.Random(seed)
        self.most_bytes = most_bytes

    def draw_between(self, least: float, most: float) -> int:
        return round(math.exp(self.rng.uniform(math.log(least),
                                               math.log(most))))

    def draw_counts(self, elements: int, rank: int) -> list[int]:
        weights = [self.rng.uniform(1, 4) for _ in range(rank)]
        return [max(2, round(elements ** (weight / sum(weights))))
                for weight in weights]

    def draw_array(self, element: str, shape: Sequence[int],
                   may_align: bool) -> Array:
        dimension = self.rng.randrange(len(shape))
        extent = shape[dimension]
        axis = Axis(extent, "block", 1, 2, dimension)
        if self.rng.random() < 0.7:
            axis = replace(axis, format="cyclic(k)", k=self.draw_between(
                1, max(1, min(1000, extent // 2))))
        if may_align and self.rng.random() < 0.15:
            stride, offset = self.rng.randint(1, 3), self.rng.randint(1, 9)
            axis = replace(axis, cells=stride * extent + offset, stride=stride,
                           offset=offset)
        return lay_out(element, shape, axis)

    def draw_triplets(self, counts: Sequence[int],
                      is_plain: bool) -> list[Triplet]:
        """At most one dimension is strided, and one reversed."""
        strides = [1] * len(counts)
        for chance, factor in (0.5, self.rng.randint(2, 5)), (0.3, -1):
            if not is_plain and self.rng.random() < chance:
                strides[self.rng.randrange(len(counts))] *= factor
        triplets = []
        for count, stride in zip(counts, strides):
            low = 0 if is_plain else self.rng.randrange(min(4, count // 2))
            high = low + (count - 1) * abs(stride)
            triplets.append(Triplet(low, high, stride) if stride > 0
                            else Triplet(high, low, stride))
        return triplets

    def draw_section(self, element: str, counts: Sequence[int],
                     is_plain: bool) -> Section:
        triplets = self.draw_triplets(counts, is_plain)
        shape = [max(each.lower, each.upper) + 1 for each in triplets]
        return Section(self.draw_array(element, shape, not is_plain),
                       tuple(triplets))

    def draw(self, kind: str) -> Case:
        rng = self.rng
        element = rng.choice([*DTYPES][:-1 if kind == "masked" else None])
        size = ELEMENT_BYTES[element]
        rank = 2 if kind == "transpose" else rng.choice([1, 1, 2, 2, 3, 4])
        counts = self.draw_counts(
            self.draw_between(256, self.most_bytes) // size, rank)
        is_plain = kind == "cshift" or rng.random() < 0.35
        target = self.draw_section(element, counts, is_plain)
        source = self.draw_section(
            element, counts[::-1 if kind == "transpose" else 1], is_plain)
        shift = 0, 0
        if kind == "overlap":
            other = self.draw_triplets(counts, is_plain=False)
            shape = [max(each.lower, each.upper, extent - 1) + 1
                     for each, extent in zip(other, target.array.shape)]
            array = self.draw_array(element, shape, may_align=True)
            target = Section(array, target.subscripts)
            source = Section(array, tuple(other))
        elif kind == "stencil":
            shape = [count + 2 for count in counts]
            target = source = Section(
                lay_out(element, shape,
                        Axis(shape[-1], "block", 1, 2, rank - 1)),
                tuple(Triplet(1, count) for count in counts))
        elif kind == "cshift":
            dimension = rng.randrange(rank)
            shift = dimension, self.draw_between(1, counts[dimension] - 1)
        if kind in ("fill", "cshift") or (
                kind in ("forall", "masked", "reduce") and rng.random() < 0.7):
            source = target
        return Case(kind, target, source,
                    rng.choice(["shared", "shared", "messages"]), shift)


def lay_out(element: str, shape: Sequence[int], distributed: Axis) -> Array:
    return Array(element, tuple(shape), tuple(
        distributed if place == distributed.dimension
        else Axis(extent, "*", 1, 1, place)
        for place, extent in enumerate(shape)), aligned=distributed.offset > 0)


def draw_cases(seed: int, rounds: int, most_bytes: int) -> Iterator[Case]:
    """`rounds` of each kind, with arrays of up to `most_bytes`."""
    drawer = Drawer(seed, most_bytes)
    for kind in KINDS * rounds:
        while True:
            case = drawer.draw(kind)
            if (kind != "overlap" or case.target != case.source) and all(
                    array.bytes <= most_bytes
                    and math.prod(array.shape) <= MOST_ELEMENTS
                    for array in case.arrays.values()):
                yield case
                break
