"""Elementwise expressions, and the statements that evaluate them.

A pending expression holds a version of each storage that it reads. A rank that
is about to change one copies its own part first, if the version is still
alive. That takes no communication, so ranks may drop expressions as they like.
"""

import ctypes
from typing import Any, Iterator, Optional, Sequence

import numpy as np

from ._ir import SCALAR_BYTES, Kind, Step
from ._layout import Shape
from ._statement import list_forms, pack, run
from ._storage import DType, Version
from ._view import View


class Load:
    cost = 1

    def __init__(self, view: View) -> None:
        self.view, self.dtype = view, view.storage.dtype
        # Set if the expression is left for later.
        self.version: Optional[Version] = None


class Scalar:
    cost = 0

    def __init__(self, value: np.generic) -> None:
        self.value, self.dtype = value, value.dtype


class Apply:
    def __init__(self, name: str, dtype: DType, *operands: "Node") -> None:
        self.name, self.dtype, self.operands = name, dtype, operands
        self.cost: int = 1 + sum(operand.cost for operand in operands)


Node = Load | Scalar | Apply


def cast(node: Node, dtype: DType) -> Node:
    if node.dtype == dtype:
        return node
    if isinstance(node, Scalar):
        return Scalar(node.value.astype(dtype))
    return Apply("cast", dtype, node)


def find_loads(*nodes: Node) -> Iterator[Load]:
    for node in nodes:
        if isinstance(node, Load):
            yield node
        elif isinstance(node, Apply):
            yield from find_loads(*node.operands)


def _resolve(loads: Sequence[Load]) -> dict[Load, View]:
    """Where the values of each load lie now."""
    views = {load: load.view for load in loads}
    held = [(load, load.version.storage) for load in views if load.version]
    if not held:
        return views
    # A rank may have exposed its part on its own, but all ranks must read
    # either the array or a snapshot.
    flags = loads[0].view.storage.context.find_any([
        flag for load, storage in held for flag in
        (load.view.storage.is_exposed, storage is not load.view.storage)])
    for (load, storage), is_exposed, has_changed in zip(held, flags[::2],
                                                        flags[1::2]):
        view = load.view
        view.storage.is_known_exposed |= is_exposed
        if has_changed:
            if storage is view.storage:
                storage = storage.take_snapshot()
            views[load] = View(storage, view.subscripts, view.axes, view.shape)
    return views


class Body:
    """The operands, scalars and steps of expressions. It refers to no version,
    so it does not keep one from ending."""

    def __init__(self, shape: Shape, operands: list[View],
                 roots: Sequence[Node], home: Optional[Load] = None,
                 reserved: Sequence[np.generic] = ()) -> None:
        """`home` becomes the first operand after those given."""
        self.operands, self.scalars = operands, list(reserved)
        self.steps: list[Step] = []
        self._shape, self._first_input = shape, len(operands)
        self._views = _resolve([*find_loads(*roots)])
        self._numbers: dict[Node, int] = {}
        if home:
            self._add(home)
        self.results = tuple(map(self._add, roots))
        del self._views, self._numbers

    def _add_operand(self, load: Load) -> int:
        view = self._views[load].broadcast_to(self._shape)
        # Ranks differ in which loads share a snapshot.
        if self._views[load] is load.view:
            for number in range(self._first_input, len(self.operands)):
                if self.operands[number].coincides_with(view):
                    return number
        self.operands.append(view)
        return len(self.operands) - 1

    def _add(self, node: Node) -> int:
        if node not in self._numbers:
            if isinstance(node, Apply):
                name, inputs = node.name, tuple(map(self._add, node.operands))
            elif isinstance(node, Load):
                name, inputs = "load", (self._add_operand(node),)
            else:
                name, inputs = "scalar", (len(self.scalars),)
                self.scalars.append(node.value)
            self._numbers[node] = len(self.steps)
            self.steps.append(Step(name, node.dtype, inputs))
        return self._numbers[node]

    def _describe(self, action: str, has_target: bool) -> tuple[Kind, bytes]:
        kind = Kind(action, list_forms(self.operands),
                    tuple([scalar.dtype for scalar in self.scalars]),
                    tuple(self.steps), self.results, has_target)
        return kind, b"".join([
            scalar.tobytes().ljust(SCALAR_BYTES) for scalar in self.scalars
        ]) + pack(self.operands)

    def assign(self) -> None:
        """To the first operand."""
        self.operands[0].storage.prepare_write()
        kind, words = self._describe("assign", False)
        run(kind, self.operands, words)

    def reduce_into(self, action: str, target: View) -> None:
        self.operands.append(target)
        kind, words = self._describe(action, True)
        run(kind, self.operands, words)

    def reduce(self, action: str, count: int) -> list[Any]:
        """The results replace the first `count` scalars."""
        kind, words = self._describe(action, False)
        buffer = ctypes.create_string_buffer(words)
        run(kind, self.operands, buffer)
        return [np.frombuffer(buffer.raw, dtype, 1, number * SCALAR_BYTES)[0]
                for number, dtype in enumerate(kind.scalars[:count])]


def assign(target: View, value: Node, mask: Optional[Node] = None) -> None:
    """The shapes have been checked."""
    if target.size:
        value = cast(value, target.storage.dtype)
        Body(target.shape, [target],
             [value, mask] if mask else [value]).assign()


def copy(target: View, source: View) -> None:
    """`assign` for equal shapes and types, by a shorter path."""
    if target.size == 0 or target.coincides_with(source):
        return
    storage = target.storage
    storage.prepare_write()
    dtype = storage.dtype
    key = dtype, target.axes, source.axes
    if (kind := _copies.get(key)) is None:
        kind = _copies[key] = Kind("assign", list_forms([target, source]), (),
                                   (Step("load", dtype, (1,)),), (0,))
    run(kind, (target, source),
        storage.word + target.bounds + source.storage.word + source.bounds)


_copies: dict[object, Kind] = {}
