"""A case by hand: MPI's datatypes, committed once, and loops in C."""

import ctypes
import math
from typing import Any, Iterator, Sequence

import numpy as np
from mpi4py import MPI

from harness.arrays import Section

from .cases import DTYPES, Case, find_owners, get_ranges, list_held
from .methods import (WORLD, Clock, Method, Step, allocate, allocate_parts,
                      make_scalar, to_word)

# A datatype that lists more runs takes too long to build.
MOST_LISTED = 200_000


def find_runs(addresses: Any, step: int) -> tuple[Any, Any]:
    """Their starts and lengths."""
    firsts = np.flatnonzero(np.diff(addresses, prepend=addresses[:1]) != step)
    return addresses[firsts], np.diff(firsts, append=len(addresses))


def find_period(starts: Any, lengths: Any) -> int:
    """After how many runs all but the first and the last repeat, or 0."""
    shapes = (np.diff(starts) << 32 | lengths[:-1])[1:]
    for period in np.flatnonzero(shapes[1:len(shapes) // 2] == shapes[:1]) + 1:
        if all(np.array_equal(part[period:], part[:-period])
               for part in (shapes[:3 * period], shapes)):
            return int(period)
    return 0


class Exchange:
    """Moves a section of one array to a section of another."""

    def __init__(self, case: Case, is_periodic: bool) -> None:
        self.case, self.is_periodic = case, is_periodic
        self.types: list[Any] = []

    def keep(self, type: Any) -> Any:
        self.types.append(type)
        return type

    def describe_runs(self, addresses: Any, element: Any) -> list[Any]:
        """Datatypes with the addresses at which they start."""
        starts, lengths = find_runs(addresses, 1)

        def list_runs(begin: int, end: int) -> Any:
            return self.keep(element.Create_indexed(
                lengths[begin:end].tolist(), starts[begin:end].tolist()))

        period = (find_period(starts, lengths)
                  if self.is_periodic or len(starts) > MOST_LISTED else 0)
        if period == 0:
            return [(list_runs(0, len(starts)), 0)]
        distance = int(starts[1 + period] - starts[1])
        laps = (len(starts) - 2) // period
        middle = (
            (element.Create_vector(laps, int(lengths[1]), distance), starts[1])
            if period == 1 else (list_runs(1, 1 + period).Create_hvector(
                laps, 1, distance * element.extent), 0))
        self.keep(middle[0])
        return [(list_runs(0, 1), 0), middle,
                (list_runs(1 + laps * period, len(starts)), 0)]

    def describe(self, pieces: Sequence[Sequence[Any]],
                 extents: Sequence[int]) -> Any:
        """`pieces` has lists of local addresses for each dimension."""
        type = self.keep(MPI.BYTE.Create_contiguous(
            np.dtype(DTYPES[self.case.element]).itemsize))
        for lists, extent in zip(pieces, extents):
            parts = [part for addresses in lists
                     for part in self.describe_runs(addresses, type)]
            whole = parts[0][0] if len(parts) == 1 else self.keep(
                MPI.Datatype.Create_struct(
                    [1] * len(parts),
                    [int(start) * type.extent for _, start in parts],
                    [part for part, _ in parts]))
            type = self.keep(whole.Create_resized(0, extent * type.extent))
        return type.Commit()

    def describe_side(self, sends: bool, partner: int) -> Any:
        """A transposition arrives dense, in the order of its source."""
        case = self.case
        order = -1 if case.kind == "transpose" else 1
        sender, receiver = (WORLD.rank, partner)[::1 if sends else -1]
        held = list_held(case.source.array, sender) if sends else list_held(
            case.target.array, receiver)[::order]
        pieces, extents = [], []
        for place, (old, new, old_axis, new_axis) in enumerate(zip(
                get_ranges(case.source), get_ranges(case.target)[::order],
                case.source.array.axes, case.target.array.axes[::order])):
            distance = case.shift[1] if place == case.shift[0] else 0
            read = np.roll(np.arange(old.start, old.stop, old.step), -distance)
            written = np.arange(new.start, new.stop, new.step)
            is_received = (find_owners(new_axis, written)
                           == receiver % new_axis.processors)
            meets = is_received & (find_owners(old_axis, read)
                                   == sender % old_axis.processors)
            addresses = np.searchsorted(held[place],
                                        (read if sends else written)[meets])
            extents.append(len(held[place]))
            if order < 0 and not sends:
                addresses = np.flatnonzero(meets[is_received])
                extents[-1] = int(is_received.sum())
            wrap = [np.count_nonzero(meets[:-distance])] if distance else []
            pieces.append(np.split(addresses, wrap))
        return self.describe(pieces, extents)

    def prepare(self, clock: Clock, source: Any, target: Any) -> Step:
        ones, zeros = np.ones(2, np.intc), np.zeros(2, np.intc)
        sent, received = (
            np.array([to_word(self.describe_side(sends, partner))
                      for partner in range(2)],
                     f"i{MPI._sizeof(MPI.Datatype)}")
            for sends in (True, False))
        return (clock.library.MPI_Alltoallw, source, ones, zeros, sent, target,
                ones, zeros, received, WORLD)

    def free(self) -> None:
        for type in self.types:
            type.Free()


def list_addresses(section: Section) -> list[Any]:
    """For each dimension, what this rank's elements add to an address."""
    stride, terms = 1, []
    for held, indices in zip(list_held(section.array, WORLD.rank),
                             get_ranges(section)):
        selected = np.arange(indices.start, indices.stop, indices.step)
        is_selected = np.zeros(max(held.max(initial=0),
                                   selected.max(initial=0)) + 1, bool)
        is_selected[selected] = True
        terms.append(np.flatnonzero(is_selected[held])[
            ::1 if indices.step > 0 else -1] * stride)
        stride *= len(held)
    return terms


def make_walks(case: Case, strides: Sequence[int]) -> Iterator[Any]:
    """The `Walk`s of loops.c, each with the arrays that it points to. They
    have runs or a table, with short lines joined or not."""
    terms = list_addresses(case.target)
    if case.kind != "transpose":
        terms = [np.sort(each) for each in terms]
    seen = set()
    for inner in range(1, 2 if case.kind == "transpose" else case.rank + 1):
        addresses, lines = (
            np.ravel(sum(np.ix_(*part[::-1]), np.zeros(1, np.int64)))
            for part in (terms[:inner], terms[inner:]))
        step = int(np.diff(addresses[:64]).min(initial=1 << 30))
        steps = {"transpose": [0], "stencil": [1]}.get(case.kind, [step, 0])
        for step in steps:
            runs = np.stack(find_runs(addresses, step) if step else (
                addresses, addresses * 0), axis=1).astype(np.int32)
            is_needless = (step == 0 and case.kind != "transpose"
                           or inner > 1) and len(runs) > 100_000
            if not is_needless and (step, len(lines), len(runs)) not in seen:
                seen.add((step, len(lines), len(runs)))
                yield np.array([len(lines), to_word(lines), len(runs),
                                to_word(runs), step, case.rank, *strides,
                                0, 0, 0]), (lines, runs)


def copy_step(target: Any, source: Any) -> Step:
    return ctypes.memmove, target, source, source.nbytes


def list_halo_steps(clock: Clock, padded: Any) -> list[Step]:
    near, ghost = ((-2, -1), (1, 0))[WORLD.rank]
    sent, received = padded[near:][:1], padded[ghost:][:1]
    partner = 1 - WORLD.rank
    return [(clock.library.MPI_Sendrecv, sent, sent.nbytes, MPI.BYTE, partner,
             0, received, sent.nbytes, MPI.BYTE, partner, 0, WORLD,
             np.zeros(16, np.int64))]


class Peers:
    """The ways to write a case by hand, which all work on the same arrays."""

    def __init__(self, case: Case, clock: Clock) -> None:
        self.case, self.clock = case, clock
        self.parts, self.scalar = allocate_parts(case), make_scalar(case)
        self.exchanges = [Exchange(case, False), Exchange(case, True)]
        # What the loops read for `b`.
        self.input = self.parts.get("b")
        self.openings = self._list_openings()

    def _list_openings(self) -> list[list[Step]]:
        """The ways to communicate before the loops."""
        case, a = self.case, self.parts["a"]
        source, target, before = self.input, a, []
        if case.kind == "stencil":
            padded = allocate([len(a) + 2, *a.shape[1:]], case.element)
            self.input = self.parts["b"] = padded[1:-1]
            return [list_halo_steps(self.clock, padded)]
        if case.kind == "overlap":
            source = allocate(a.shape, case.element)
            before = [copy_step(source, a)]
        elif case.kind not in ("assign", "cshift"):
            if case.source == case.target and case.kind != "transpose":
                return [[]]
            target = self.input = allocate(a.shape, case.element)
        return [[*before, exchange.prepare(self.clock, source, target)]
                for exchange in self.exchanges]

    def _list_endings(self, loops: Sequence[ctypes.CDLL]) -> list[list[Step]]:
        case, a = self.case, self.parts["a"]
        if case.kind in ("assign", "overlap", "cshift"):
            return [[]]
        partial, after = self.scalar, []
        if case.kind == "reduce":
            partial = make_scalar(case)
            type = MPI._typedict[a.dtype.char]
            after = [(self.clock.library.MPI_Allreduce, partial, self.scalar,
                      1, type, MPI.SUM, WORLD)]
        names = (["transpose8", "transpose32"] if case.kind == "transpose"
                 else [case.kind])
        strides = [math.prod(a.shape[a.ndim - place:])
                   for place in range(a.ndim)]
        self.walks = [*make_walks(case, strides)]
        return [[(library[f"{name}_{DTYPES[case.element]}"], walk, a,
                  a if self.input is None else self.input,
                  self.parts.get("c", a), partial), *after]
                for walk, _ in self.walks for name in names
                for library in loops]

    def choose(self, loops: Sequence[ctypes.CDLL]) -> Method:
        """The fastest. Each rank may have loops of its own."""
        def time(steps: list[Step]) -> float:
            run = self.clock.prepare(*steps)
            return min(run() for _ in range(3))

        opening = min(self.openings, key=lambda steps: float(
            WORLD.allreduce(time(steps), MPI.MAX)))
        endings = self._list_endings(loops)
        count = WORLD.allreduce(len(endings), MPI.MAX)
        ending = min((endings * count)[:count], key=time)
        return Method(self.parts, self.scalar,
                      self.clock.prepare(*opening, *ending),
                      [*(exchange.free for exchange in self.exchanges),
                       self.__dict__.clear])
