"""Writes functions on distributed arrays as MLIR text.

Each function takes its run-time parameters in one memref and its scalars in
another, then its arrays. So host/Kernel.h can call any of them, and one that
knows few constants serves many statements.
"""

from dataclasses import dataclass
from typing import Callable, Literal, Optional, Sequence

from .arrays import FIXED_CELL, REPLICATED, Array, Section, Triplet
from .tools import counted

Parameter = Literal["extent", "block", "grid", "alignment", "subscript"]


@dataclass(frozen=True)
class Knowledge:
    """What the compiler is told."""

    is_constant: Callable[[Parameter], bool]
    # Whether the types of arguments state a mapping.
    has_mapping: bool = True


CONSTANT = Knowledge(lambda parameter: True)
RUN_TIME = Knowledge(lambda parameter: False)
RUN_TIME_BLOCKS = Knowledge(lambda parameter: parameter != "block")


@dataclass(frozen=True)
class Call:
    name: str
    parameters: tuple[int, ...] = ()

    def __str__(self) -> str:
        return f"{self.name} {counted(self.parameters)}"


@dataclass(frozen=True)
class Value:
    name: str
    type: str


class TypeWriter:
    """Writes one type, and collects the numbers for which it writes `?`."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.hidden: list[int] = []

    def number(self, parameter: Parameter, number: int) -> str:
        if self.knowledge.is_constant(parameter):
            return str(number)
        self.hidden.append(number)
        return "?"

    def shape(self, extents: Sequence[int]) -> str:
        return "x".join(self.number("extent", extent) for extent in extents)

    def mapping(self, array: Array) -> str:
        if not array.aligned:
            return self._distribution(array)
        entries = []
        for axis in array.axes:
            if axis.dimension == REPLICATED:
                entries.append("*")
            elif axis.dimension == FIXED_CELL:
                entries.append(self.number("alignment", axis.offset))
            else:
                entries.append(f"{self.number('alignment', axis.stride)} * "
                               f"d{axis.dimension} + "
                               f"{self.number('alignment', axis.offset)}")
        cells = self.shape([axis.cells for axis in array.axes])
        return (f"[{', '.join(entries)}] in "
                f"#hpf.template<{cells}, {self._distribution(array)}>")

    def _distribution(self, array: Array) -> str:
        formats = ", ".join(
            axis.format.replace("(k)", f"({self.number('block', axis.k)})")
            if axis.format.endswith("(k)") else axis.format
            for axis in array.axes)
        grid = ", ".join(
            self.number("grid", axis.processors) for axis in array.axes
            if axis.format != "*" and not array.balanced)
        return f"[{formats}] onto [{grid}]" if grid else f"[{formats}]"


def array_type(shape: str, element: str, mapping: Optional[str]) -> str:
    return f"!hpf.array<{shape}x{element}{f', {mapping}' if mapping else ''}>"


class Function:
    """A function under construction."""

    def __init__(self, element: str, knowledge: Knowledge) -> None:
        self.element = element
        self.knowledge = knowledge
        self.elements = Value("%elements", f"memref<?x{element}>")
        self.arguments = [Value("%parameters", "memref<?xindex>"),
                          self.elements]
        self.parameters: list[int] = []
        self.result: Optional[Value] = None
        self._lines: list[str] = []

    def __str__(self) -> str:
        """All that follows the function's name."""
        arguments = ", ".join(f"{value.name}: {value.type}"
                              for value in self.arguments)
        signature, last = f"({arguments})", "return"
        if self.result:
            signature += f" -> {self.result.type}"
            last += f" {self.result.name} : {self.result.type}"
        return "\n  ".join([f"{signature} {{", *self._lines, last]) + "\n}\n"

    def emit(self, line: str) -> None:
        self._lines.append(line)

    def define(self, operation: str) -> str:
        name = f"%{len(self._lines)}"
        self.emit(f"{name} = {operation}")
        return name

    def constant(self, number: int) -> str:
        return self.define(f"arith.constant {number} : index")

    def hide(self, number: int) -> str:
        """A value that only the run knows."""
        position = self.constant(len(self.parameters))
        self.parameters.append(number)
        return self.define(
            f"memref.load %parameters[{position}] : memref<?xindex>")

    def hide_all(self, numbers: Sequence[int]) -> str:
        """A list of operands in parentheses, or nothing."""
        return f"({', '.join(map(self.hide, numbers))})" if numbers else ""

    def add_argument(self, array: Array) -> Value:
        writer = TypeWriter(self.knowledge)
        shape = writer.shape(array.shape)
        mapping = writer.mapping(array) if self.knowledge.has_mapping else None
        self.arguments.append(Value(f"%array{len(self.arguments) - 2}",
                                    array_type(shape, array.element, mapping)))
        return self.arguments[-1]

    def select(self, array: Value, section: Section) -> str:
        def write(number: int) -> str:
            if self.knowledge.is_constant("subscript"):
                return str(number)
            return self.hide(number)

        subscripts = ", ".join(
            ":".join(map(write, (each.lower, each.upper, each.stride)))
            if isinstance(each, Triplet) else write(each)
            for each in section.subscripts)
        return f"{array.name}[{subscripts}]"

    def load_scalar(self) -> str:
        return self.define(f"memref.load {self.elements.name}"
                           f"[{self.constant(0)}] : {self.elements.type}")

    def fill(self, array: Value, section: Section) -> None:
        self.emit(f"hpf.section_assign {self.select(array, section)} = "
                  f"{self.load_scalar()} : {array.type}, {self.element}")

    def assign(self, to: Value, target: Section, origin: Value,
               source: Section, permutation: Sequence[int] = ()) -> None:
        name = "transpose" if permutation else "section_assign"
        clause = f" permutation {list(permutation)}" if permutation else ""
        self.emit(f"hpf.{name} {self.select(to, target)} = "
                  f"{self.select(origin, source)}{clause} : "
                  f"{to.type}, {origin.type}")


class Program:
    """Functions, of which equal ones are by default written only once."""

    def __init__(self, share_functions: bool = True) -> None:
        self.functions: dict[str, str] = {}
        self._share_functions = share_functions
        self._names: dict[str, str] = {}

    def __str__(self) -> str:
        return "".join(self.functions.values())

    def add(self, function: Function) -> Call:
        text = str(function)
        if text not in self._names or not self._share_functions:
            name = self._names[text] = f"function{len(self.functions)}"
            self.functions[name] = f"func.func @{name}{text}"
        return Call(self._names[text], tuple(function.parameters))

    def create(self, array: Array, knowledge: Knowledge) -> Call:
        """Adds a function that returns a new array."""
        function = Function(array.element, knowledge)
        writer = TypeWriter(knowledge)
        result = array_type(writer.shape(array.shape), array.element,
                            writer.mapping(array))
        function.result = Value(function.define(
            f"hpf.create{function.hide_all(writer.hidden)} : {result}"),
            result)
        return self.add(function)

    def assign(self, target: Section, source: Optional[Section],
               knowledge: Knowledge, permutation: Sequence[int] = ()) -> Call:
        """Adds a function that assigns a section, or else a scalar."""
        function = Function(target.array.element, knowledge)
        to = function.add_argument(target.array)
        if source:
            function.assign(to, target, function.add_argument(source.array),
                            source, permutation)
        else:
            function.fill(to, target)
        return self.add(function)
