"""Writes a statement as a function of the dialect.

A kernel takes the address of these words: 16 bytes for each scalar, and then,
for each operand, its array and a triplet for each dimension. The result of a
reduction replaces the first scalar.
"""

from typing import NamedTuple, Optional, Sequence

import numpy as np

from ._layout import Layout
from ._operations import emit_cast, emit_operation, to_mlir
from ._storage import DType, Storage
from ._view import Axes, Subscript, to_triplet

SCALAR_BYTES = 16


class Step(NamedTuple):
    """`operands` are earlier steps; for `load` and `scalar`, the number of an
    operand or a scalar of the statement."""

    name: str
    dtype: DType
    operands: tuple[int, ...]


class Kind(NamedTuple):
    """All that the code of a statement depends on. The first operand defines
    the iterations."""

    # `assign`, `reduce sum`, `reduce max location`, `matmul` and so on.
    action: str
    operands: tuple[tuple[DType, Axes], ...]
    scalars: tuple[DType, ...] = ()
    steps: tuple[Step, ...] = ()
    # The steps of the value, and of its mask if it has one.
    results: tuple[int, ...] = ()
    # Whether the last operand receives the result of a reduction.
    has_target: bool = False


class Literal(NamedTuple):
    """An operand with all its values, but without its memory."""

    number: int
    type: str
    subscripts: Sequence[Subscript]


def _spell_extents(layout: Layout) -> str:
    return "x".join(map(str, layout.shape or [1]))


def _spell_distribution(layout: Layout) -> str:
    formats = ", ".join(str(form or "*") for form in layout.dist or [None])
    return f"[{formats}]" + (f" onto {[*layout.grid]}" if layout.grid else "")


def _spell_type(layout: Layout, dtype: DType, mapping: str) -> str:
    return f"!hpf.array<{_spell_extents(layout)}x{to_mlir(dtype)}, {mapping}>"


def spell_storage(storage: Storage) -> str:
    layout, ranks = storage.layout.reverse(), storage.context.size
    return _spell_type(
        layout, storage.dtype,
        _spell_distribution(layout) if storage.root is None else
        f"[{storage.root}] in #hpf.template<{ranks}, [block]>")


def spell_upright(layout: Layout, dtype: DType) -> str:
    """A type with the same owners, whose dimensions are in NumPy's order."""
    mapping = _spell_distribution(layout)
    if len(layout.grid) > 1:
        template = layout.reverse()
        entries = ", ".join(f"d{axis}"
                            for axis in range(len(layout.shape))[::-1])
        mapping = (f"[{entries}] in #hpf.template<{_spell_extents(template)}, "
                   f"{_spell_distribution(template)}>")
    return _spell_type(layout, dtype, mapping)


class _Operand(NamedTuple):
    section: str
    type: str
    # For each triplet, the dimension of the iterations that it follows.
    along: list[int]


class _Writer:
    def __init__(self, kind: Kind,
                 literals: Optional[Sequence[Literal]]) -> None:
        self.kind, self.literals = kind, literals
        self.lines: list[str] = []
        self.indent = "  "
        self.values = 0
        self.offset = 0
        self.loops = [axis for axis in reversed(kind.operands[0][1])
                      if axis is not None]
        self.scalars = [f"%scalar{number}" if literals else self.read(dtype)
                        for number, dtype in enumerate(kind.scalars)]
        self.operands = [*map(self.describe, range(len(kind.operands)))]

    def write(self, line: str) -> None:
        self.lines.append(self.indent + line)

    def emit(self, op: str) -> str:
        self.values += 1
        self.write(f"%{self.values} = {op}")
        return f"%{self.values}"

    def locate(self, offset: int) -> str:
        return self.emit(f"llvm.getelementptr %words[{offset}] : (!llvm.ptr) "
                         "-> !llvm.ptr, i8")

    def load(self, offset: int, dtype: DType) -> str:
        if dtype.kind != "c":
            return self.emit(f"llvm.load {self.locate(offset)} : !llvm.ptr -> "
                             f"{to_mlir(dtype)}")
        part = np.empty(0, dtype).real.dtype
        return self.emit(f"complex.create {self.load(offset, part)}, "
                         f"{self.load(offset + part.itemsize, part)} : "
                         f"{to_mlir(dtype)}")

    def store(self, offset: int, value: str, dtype: DType) -> None:
        if dtype.kind != "c":
            return self.write(f"llvm.store {value}, {self.locate(offset)} : "
                              f"{to_mlir(dtype)}, !llvm.ptr")
        part = np.empty(0, dtype).real.dtype
        for name, shift in ("real", 0), ("imag", part.itemsize):
            self.store(offset + shift,
                       emit_operation(self.emit, name, dtype, [value]), part)

    def read(self, dtype: DType, size: int = SCALAR_BYTES) -> str:
        self.offset += size
        return self.load(self.offset - size, dtype)

    def read_word(self) -> str:
        return self.read(np.dtype(np.int64), 8)

    def to_index(self, word: str) -> str:
        return self.emit(f"arith.index_cast {word} : i64 to index")

    def describe(self, number: int) -> _Operand:
        dtype, axes = self.kind.operands[number]
        axes = axes[::-1] or (None,)
        if self.literals:
            first, array_type, subscripts = self.literals[number]
            array = f"%array{first}"
            if first == number:
                self.write(f"{array} = hpf.create : {array_type} "
                           f'loc("{array[1:]}")')
            triplets = [[*map(str, to_triplet(subscript))]
                        for subscript in subscripts[::-1] or [0]]
        else:
            array_type = f"!hpf.array<{'?x' * len(axes)}{to_mlir(dtype)}>"
            array = self.emit(
                f"hpf.array_at {self.read_word()} : {array_type}")
            triplets = [[self.to_index(self.read_word()) for _ in range(3)]
                        for _ in axes]
        # An axis that the first operand does not store has one element.
        follows = self.kind.action.startswith(("assign", "reduce"))
        runs = [axis in self.loops if follows else axis is not None
                for axis in axes]
        section = ", ".join(":".join(triplet) if is_run else triplet[0]
                            for triplet, is_run in zip(triplets, runs))
        return _Operand(f"{array}[{section}]", array_type, [
            self.loops.index(axis) for axis in axes if axis in self.loops])

    def write_region(self, head: str, first: int, last: int,
                     signature: str = "") -> None:
        """The operands from `first` up to `last` are the inputs."""
        inputs = ", ".join(
            f"%x{number} = {section} along {along} : {array_type}"
            for number, (section, array_type, along)
            in enumerate(self.operands[first:last], first))
        self.write(head + (f" with ({inputs})" if inputs else "")
                   + f"{signature} {{")
        self.indent += "  "
        steps = self.kind.steps
        values: list[str] = []
        for name, dtype, operands in steps:
            if name == "load":
                values.append(f"%x{operands[0]}")
            elif name == "scalar":
                values.append(self.scalars[operands[0]])
            elif name == "cast":
                values.append(emit_cast(self.emit, values[operands[0]],
                                        steps[operands[0]].dtype, dtype))
            else:
                values.append(emit_operation(
                    self.emit, name, steps[operands[0]].dtype,
                    [values[operand] for operand in operands]))
        results = " if ".join(values[result] for result in self.kind.results)
        self.write(f"hpf.result {results} : "
                   f"{to_mlir(steps[self.kind.results[0]].dtype)}")
        self.indent = self.indent[2:]
        self.write("}")

    def write_assign(self) -> None:
        target, source = self.operands[0], self.operands[-1]
        names = [step.name for step in self.kind.steps]
        is_plain = len(self.kind.results) == 1
        copy = f"{target.section} = {source.section}"
        types = f"{target.type}, {source.type}"
        if is_plain and names == ["scalar"]:
            self.write(f"hpf.section_assign {target.section} = "
                       f"{self.scalars[0]} : {target.type}, "
                       f"{to_mlir(self.kind.scalars[0])}")
        elif (not is_plain or names != ["load"]
              or sorted(source.along) != target.along):
            self.write_region(f"hpf.forall {target.section} : {target.type}",
                              1, len(self.operands))
        elif source.along == target.along:
            self.write(f"hpf.section_assign {copy} : {types}")
        else:
            self.write(f"hpf.transpose {copy} permutation "
                       f"{[*map(source.along.index, target.along)]} : {types}")

    def write_reduce(self) -> None:
        head, count = f"hpf.{self.kind.action}", len(self.operands)
        if self.kind.has_target:
            section, array_type, along = self.operands[-1]
            return self.write_region(
                f"{head} into {section} along {along} : {array_type}", 0,
                count - 1)
        dtype = self.kind.steps[self.kind.results[0]].dtype
        places = [f"%at{loop}" for loop in range(len(self.loops))
                  if head.endswith("location")]
        self.write_region(
            f"{', '.join(['%result', *places])} = {head}", 0, count,
            f" -> ({to_mlir(dtype)}{', index' * len(places)})")
        if self.literals:
            return
        self.store(0, "%result", dtype)
        for number, place in enumerate(places, 1):
            word = self.emit(f"arith.index_cast {place} : index to i64")
            self.store(number * SCALAR_BYTES, word, np.dtype(np.int64))

    def write_matmul(self) -> None:
        target, left, right = self.operands
        self.write(f"hpf.matmul {target.section} = {left.section}, "
                   f"{right.section} : {target.type}, {left.type}, "
                   f"{right.type}")

    def spell_indices(self) -> str:
        return "at ({})".format(", ".join(
            f"{index.section} : {index.type}" for index in self.operands[2:]))

    def write_take(self) -> None:
        target, source = self.operands[:2]
        self.write(f"hpf.indirect_read {target.section} = {source.section} "
                   f"{self.spell_indices()} : {target.type}, {source.type}")

    def write_put(self) -> None:
        target, source = self.operands[:2]
        self.write(f"hpf.indirect_write assign ordered {target.section} "
                   f"{self.spell_indices()} = {source.section} : "
                   f"{target.type}, {source.type}")


def write_function(name: str, kind: Kind,
                   literals: Optional[Sequence[Literal]] = None) -> str:
    """A kernel, or with `literals` a function for people to read."""
    writer = _Writer(kind, literals)
    getattr(writer, f"write_{kind.action.split()[0]}")()
    arguments = ", ".join(
        f"{scalar}: {to_mlir(dtype)}"
        for scalar, dtype in zip(writer.scalars, kind.scalars)
    ) if literals else "%words: !llvm.ptr"
    return "\n".join([f"func.func @{name}({arguments}) {{", *writer.lines,
                      "  return", "}", ""])
