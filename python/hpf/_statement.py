"""Compiles each kind of statement once, and runs it."""

import itertools
from contextlib import contextmanager
from functools import cache
from typing import Any, Iterator, Sequence

from . import _compiler
from ._capi import library
from ._ir import Kind, Literal, spell_storage, write_function
from ._view import View

_strategy = "auto"
_records: list[list["Statement"]] = []
_numbers = itertools.count()


class Statement:
    """A statement that has run. Nothing here communicates."""

    def __init__(self, kind: Kind, operands: Sequence[View]) -> None:
        storages = [view.storage for view in operands]
        self.strategy = _strategy
        self._ranks = storages[0].context.size
        self._kind = kind
        self._literals = [
            Literal(storages.index(view.storage), spell_storage(view.storage),
                    view.subscripts) for view in operands]

    @property
    def ir(self) -> str:
        """A function of the dialect, which lists the axes in reverse."""
        return write_function("statement", self._kind, self._literals)

    def lower(self) -> str:
        """The loops that the strategy makes of `ir`."""
        return _compiler.lower(self.ir, self.strategy)

    def explain(self) -> str:
        """HTML that shows who owns, sends and computes what."""
        return _compiler.explain(self.ir, self._ranks, self.strategy)

    def __repr__(self) -> str:
        return self.ir

    _repr_html_ = explain


@contextmanager
def strategy(name: str) -> Iterator[None]:
    """Lowers the statements that run in the block by a strategy."""
    global _strategy
    _compiler.check_strategy(name)
    previous, _strategy = _strategy, name
    try:
        yield
    finally:
        _strategy = previous


@contextmanager
def record() -> Iterator[list[Statement]]:
    """Lists the statements that run in the block."""
    _records.append([])
    try:
        yield _records[-1]
    finally:
        _records.pop()


@cache
def compile_kernel(kind: Kind, strategy: str) -> int:
    name = f"statement{next(_numbers)}"
    return _compiler.compile_function(write_function(name, kind), name,
                                      strategy)


def is_recording() -> bool:
    return bool(_records)


class Kernel:
    """Remembers the code of a kind, which takes long to hash."""

    def __init__(self, kind: Kind) -> None:
        self._kind = kind
        self._code: dict[str, int] = {}

    def run(self, operands: Sequence[View], words: Any) -> None:
        context = operands[0].storage.context
        if _strategy not in self._code:
            self._code[_strategy] = compile_kernel(self._kind, _strategy)
        if library.hpfContextCall(context.get_handle(), self._code[_strategy],
                                  words):
            context.fail()
        for statements in _records:
            statements.append(Statement(self._kind, operands))


def pack(operands: Sequence[View]) -> bytes:
    return b"".join([view.storage.word + view.bounds for view in operands])


def run_plain(action: str, operands: Sequence[View]) -> None:
    """Runs a statement without a region, whose target comes first."""
    operands[0].storage.prepare_write()
    Kernel(Kind(action, list_forms(operands))).run(operands, pack(operands))


def list_forms(operands: Sequence[View]) -> Any:
    return tuple([(view.storage.dtype, view.axes) for view in operands])
