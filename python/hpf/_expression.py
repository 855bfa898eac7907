"""Elementwise expressions, and the statements that evaluate them.

A pending expression holds a version of each storage that it reads. A rank that
is about to change one copies its own part first, if the version is still
alive. That takes no communication, so ranks may drop expressions as they like.
"""

import ctypes
from typing import Any, Optional, Sequence

import numpy as np

from ._ir import SCALAR_BYTES, Kind, Step
from ._layout import Shape
from ._statement import Kernel, is_recording, list_forms, pack
from ._storage import DType, Version
from ._view import View


class Load:
    """Each kind of node has the number of its operations, its loads, the bytes
    of its scalars, and a name that tells all else about it."""

    cost = 1
    scalars = b""
    # Set if the expression is left for later.
    version: Optional[Version] = None

    def __init__(self, view: View) -> None:
        self.view, self.dtype, self.name = view, view.storage.dtype, view.name

    @property
    def loads(self) -> tuple["Load", ...]:
        return self,


class Scalar:
    cost = 0
    loads: tuple[Load, ...] = ()

    def __init__(self, value: np.generic) -> None:
        self.value, self.dtype = value, value.dtype
        self.scalars = value.tobytes().ljust(SCALAR_BYTES)
        self.name = f"{value.dtype.char};".encode()


class Apply:
    def __init__(self, operation: str, dtype: DType,
                 *operands: "Node") -> None:
        self.operation, self.dtype, self.operands = operation, dtype, operands
        cost, scalars = 1, b""
        loads: tuple[Load, ...] = ()
        name = f"{dtype.char}:{operation}:".encode()
        for operand in operands:
            cost += operand.cost
            loads += operand.loads
            scalars += operand.scalars
            name += operand.name
        self.cost: int = cost
        self.loads: tuple[Load, ...] = loads
        self.scalars: bytes = scalars
        self.name: bytes = name


Node = Load | Scalar | Apply


def cast(node: Node, dtype: DType) -> Node:
    if node.dtype == dtype:
        return node
    if isinstance(node, Scalar):
        return Scalar(node.value.astype(dtype))
    return Apply("cast", dtype, node)


def _find_snapshots(loads: Sequence[Load]) -> dict[Load, View]:
    """Where the values lie now of those loads whose storage has changed."""
    # A rank may have exposed its part on its own, but all ranks must read
    # either the array or a snapshot.
    held = []
    flags: list[bool] = []
    for load in loads:
        if load.version:
            storage = load.view.storage
            held.append((load, load.version.storage))
            flags += storage.is_exposed, load.version.storage is not storage
    if not held or not any(flags := storage.context.find_any(flags)):
        return {}
    snapshots = {}
    for (load, storage), is_exposed, has_changed in zip(held, flags[::2],
                                                        flags[1::2]):
        view = load.view
        view.storage.is_known_exposed |= is_exposed
        if has_changed and load not in snapshots:
            if storage is view.storage:
                storage = storage.take_snapshot()
            snapshots[load] = View(storage, view.subscripts, view.axes,
                                   view.shape)
    return snapshots


class _Listing:
    """Lists the operands, scalars and steps of expressions."""

    def __init__(self, shape: Shape, target: Optional[View],
                 reserved: Sequence[DType],
                 snapshots: dict[Load, View]) -> None:
        self.operands = [target] if target else []
        self.scalars = list(reserved)
        self.steps: list[Step] = []
        self._shape, self._first_input = shape, len(self.operands)
        self._snapshots = snapshots
        self._numbers: dict[Load, int] = {}

    def _add_operand(self, load: Load) -> int:
        view = self._snapshots.get(load, load.view).broadcast_to(self._shape)
        # Ranks differ in which loads share a snapshot.
        if load not in self._snapshots:
            for number in range(self._first_input, len(self.operands)):
                if self.operands[number].coincides_with(view):
                    return number
        self.operands.append(view)
        return len(self.operands) - 1

    def add(self, node: Node) -> int:
        if isinstance(node, Apply):
            name, inputs = node.operation, tuple(map(self.add, node.operands))
        elif isinstance(node, Load):
            if node not in self._numbers:
                self._numbers[node] = self._add_operand(node)
            name, inputs = "load", (self._numbers[node],)
        else:
            name, inputs = "scalar", (len(self.scalars),)
            self.scalars.append(node.dtype)
        self.steps.append(Step(name, node.dtype, inputs))
        return len(self.steps) - 1


class Body:
    """A statement that is ready to run. It refers to no version, so it does
    not keep one from ending."""

    def __init__(self, action: str, shape: Shape, roots: Sequence[Node],
                 target: Optional[View] = None, home: Optional[Load] = None,
                 reserved: tuple[DType, ...] = ()) -> None:
        """A reduction has a `home`. Its results go to `target`, or else to
        scalars of the `reserved` types."""
        loads: tuple[Load, ...] = ()
        scalars = bytes(SCALAR_BYTES * len(reserved))
        names = [action, shape, reserved, target and target.name,
                 home and home.name]
        for root in roots:
            loads += root.loads
            scalars += root.scalars
            names.append(root.name)
        snapshots = _find_snapshots(loads)
        self._target, self._reserved = target, reserved
        self._operands = [load.view for load in loads]
        if target:
            self._operands.append(target)

        key = None if snapshots or is_recording() else tuple(names)
        if (known := _bodies.get(key)) is None:
            listing = _Listing(shape, None if home else target, reserved,
                               snapshots)
            if home:
                listing.add(home)
            results = tuple(map(listing.add, roots))
            self._operands = listing.operands
            if home and target:
                self._operands.append(target)
            known = Kernel(Kind(
                action, list_forms(self._operands), tuple(listing.scalars),
                tuple(listing.steps), results, bool(home and target))
            ), pack(self._operands)
            if len(_bodies) == _MAX_BODIES:
                _bodies.clear()
            if key:
                _bodies[key] = known
        self._kernel, self._words = known[0], scalars + known[1]

    def run(self) -> list[Any]:
        """Returns the reserved scalars."""
        if self._target:
            self._target.storage.prepare_write()
            self._kernel.run(self._operands, self._words)
            return []
        memory = bytearray(self._words)
        self._kernel.run(self._operands,
                         ctypes.byref(ctypes.c_char.from_buffer(memory)))
        return [np.frombuffer(memory, dtype, 1, number * SCALAR_BYTES)[0]
                for number, dtype in enumerate(self._reserved)]


# The kernels and operands of recent statements. They keep no array alive.
_bodies: dict[object, tuple[Kernel, bytes]] = {}
_MAX_BODIES = 256


def assign(target: View, value: Node, mask: Optional[Node] = None) -> None:
    """The shapes have been checked."""
    if target.size:
        value = cast(value, target.storage.dtype)
        Body("assign", target.shape, [value, mask] if mask else [value],
             target).run()


def copy(target: View, source: View) -> None:
    """`assign` for equal shapes and types, by a shorter path."""
    if target.size == 0 or target.coincides_with(source):
        return
    storage = target.storage
    storage.prepare_write()
    dtype = storage.dtype
    key = dtype, target.axes, source.axes
    if (kernel := _copies.get(key)) is None:
        kernel = _copies[key] = Kernel(Kind(
            "assign", list_forms([target, source]), (),
            (Step("load", dtype, (1,)),), (0,)))
    kernel.run((target, source), storage.word + target.bounds
               + source.storage.word + source.bounds)


_copies: dict[object, Kernel] = {}
