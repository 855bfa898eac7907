"""Cases of `hpf.forall` and `hpf.reduce`.

Floats hold small integers, so that a sum is exact in any order.
"""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from cases import Case
from draw import Outline
from harness.arrays import Section
from harness.program import Function, Value
from oracle import select

DTYPES = {"f64": np.float64, "f32": np.float32, "i8": np.int8,
          "i16": np.int16, "i32": np.int32, "i64": np.int64,
          "complex<f64>": np.complex128}
INTEGERS = ["i8", "i16", "i32", "i64"]
FLOATS = ["f32", "f64"]
# The elements that each kind of reduction takes.
REDUCTIONS = {
    "sum": [*DTYPES, *FLOATS], "product": INTEGERS + FLOATS,
    "min": INTEGERS + FLOATS, "max": INTEGERS + FLOATS, "umin": INTEGERS,
    "umax": INTEGERS, "minnum": FLOATS, "maxnum": FLOATS, "and": INTEGERS,
    "or": INTEGERS, "xor": INTEGERS}
EXTREMES = [kind for kind in REDUCTIONS if "min" in kind or "max" in kind]
# The room for each result of a reduction, among the scalars.
SLOT_BYTES = 16


@dataclass
class Operand:
    # Which of the function's arguments holds it.
    argument: int
    section: Section
    axes: list


class Statement:
    """The operands of a statement. The first is its home."""

    def __init__(self, draw, knowledge, element):
        self.draw = draw
        self.element = element
        self.function = Function("i8", knowledge)
        self.arrays, self.arguments, self.values = [], [], []
        rank = 0 if draw.form.random() < 0.03 else draw.rank
        self.counts = draw.counts(rank)
        self.is_square = rank == 2 and draw.form.random() < 0.3
        if self.is_square:
            self.counts = [math.isqrt(math.prod(self.counts))] * 2
        self.outline = self.draw_outline(range(rank))
        if self.is_square:
            self.outline = Outline(self.counts, [self.draw.wild(2)] * 2)
        array = self.draw_array(self.outline, element)
        self.home = Operand(self.add(array), draw.section(array, self.outline),
                            list(range(rank)))

    def draw_outline(self, axes):
        scalars = not axes or len(axes) < 7 and self.draw.form.random() < 0.2
        return self.draw.outline([self.counts[axis] for axis in axes],
                                 len(axes) + scalars)

    def draw_array(self, outline, element):
        return replace(self.draw.array(self.draw.shape(outline)),
                       element=element)

    def add(self, array, same_as=None):
        self.arguments.append(len(self.arrays) if same_as is None else same_as)
        if same_as is None:
            self.arrays.append(array)
        self.values.append(self.function.add_argument(array))
        return len(self.values) - 1

    def draw_stranger(self, axes, element):
        """A section of an array that has nothing to do with the home."""
        outline = self.draw_outline(axes)
        array = self.draw_array(outline, element)
        return Operand(self.add(array), self.draw.section(array, outline),
                       axes)

    def draw_relative(self, axes):
        """A section of the home's array, or of one with its mapping."""
        form, array = self.draw.form, self.home.section.array
        argument = form.choice([
            lambda: 0, lambda: self.add(array, same_as=0),
            lambda: self.add(array), lambda: self.add(array)])()
        triplets = [dimension for dimension, stride
                    in enumerate(self.outline.strides) if stride]
        sign = self.draw.numbers.choice([1, 1, -1])
        outline = Outline([1] * len(array.shape), [None] * len(array.shape))
        for kept in (triplets[axis] for axis in axes):
            outline.counts[kept] = self.outline.counts[kept]
            outline.strides[kept] = self.outline.strides[kept] * sign
        section = self.draw.section(array, outline)
        if len(axes) == len(self.counts):
            if self.draw.chance(0.5):
                section = self.home.section
            if self.is_square and form.random() < 0.5:
                axes = axes[::-1]
        return Operand(argument, section, axes)

    def draw_operand(self, axes, element):
        if (0 < len(axes) and axes == sorted(axes) and element == self.element
                and self.draw.form.random() < 0.6
                and (len(axes) == len(self.counts) or 0 not in self.counts)):
            return self.draw_relative(axes)
        return self.draw_stranger(axes, element)

    def draw_axes(self, count):
        axes = self.draw.form.sample(range(len(self.counts)), count)
        return sorted(axes) if self.draw.form.random() < 0.75 else axes

    def draw_input(self):
        form, rank = self.draw.form, len(self.counts)
        element = self.element
        if element in INTEGERS + FLOATS and form.random() < 0.15:
            element = form.choice(INTEGERS)
        return self.draw_operand(self.draw_axes(
            rank if form.random() < 0.7 else form.randint(0, rank)), element)

    def write(self, operand):
        value = self.values[operand.argument]
        along = "" if operand is self.home else f" along {operand.axes}"
        return (f"{self.function.select(value, operand.section)}{along} : "
                f"{value.type}")

    def view(self, wholes, operand):
        """The operand, with the dimensions of the iterations."""
        whole = wholes[self.arguments[operand.argument]]
        part = whole.view(DTYPES[operand.section.array.element])[
            select(operand.section)]
        part = np.squeeze(part, tuple(
            dimension for dimension, subscript
            in enumerate(operand.section.subscripts)
            if isinstance(subscript, int))) if part.size else part.reshape(
                [self.counts[axis] for axis in operand.axes])
        return np.expand_dims(part.transpose(np.argsort(operand.axes)), tuple(
            axis for axis in self.home.axes if axis not in operand.axes))

    def make_case(self, emulate, draw_values, scalars=1):
        def prepare(rng, _, *wholes):
            for array, whole in zip(self.arrays, wholes):
                whole.view(DTYPES[array.element])[...] = draw_values(
                    rng, array.element, array.shape)

        return Case(self.function, self.arrays, emulate, self.arguments,
                    scalars, prepare=prepare)


class Region:
    """Writes ops, and pairs each result with a function that computes it from
    the iterations and the inputs."""

    def __init__(self, statement, inputs):
        self.statement = statement
        self.inputs = inputs
        self.form = statement.draw.form
        self.element = statement.element
        self.lines = []

    def define(self, operation, compute):
        self.lines.append(f"%v{len(self.lines)} = {operation}")
        return f"%v{len(self.lines) - 1}", compute

    def apply(self, name, type, function, left, right):
        return self.define(
            f"{name} {left[0]}, {right[0]} : {type}",
            lambda *given: function(left[1](*given), right[1](*given)))

    def arithmetic(self, name, left, right):
        function = {"add": np.add, "sub": np.subtract, "mul": np.multiply}
        op = (f"arith.{name}{self.element[0]}" if self.element[0] in "if"
              else f"complex.{name}")
        return self.apply(op, self.element, function[name], left, right)

    def convert(self, value, type):
        """From an integer to the element."""
        name, dtype = value[0], DTYPES[self.element]
        if type == "index":
            name, type = self.define(
                f"arith.index_cast {name} : index to i64", None)[0], "i64"
        if type == self.element:
            return name, value[1]
        if self.element[0] == "c":
            part = self.define(f"arith.sitofp {name} : i64 to f64", None)[0]
            return self.define(
                f"complex.create {part}, {part} : {self.element}",
                lambda *given: value[1](*given) * (1 + 1j))
        op = ("sitofp" if self.element in FLOATS
              else "extsi" if int(type[1:]) < int(self.element[1:])
              else "trunci")
        return self.define(
            f"arith.{op} {name} : {type} to {self.element}",
            lambda *given: np.asarray(value[1](*given)).astype(dtype))

    def number(self, number):
        """An index from outside the region."""
        function = self.statement.function
        is_known = function.knowledge.is_constant("subscript")
        return ((function.constant if is_known else function.hide)(number),
                lambda *_: np.int64(number))

    def iteration(self, axis):
        return f"%i{axis}", lambda iterations, _: iterations[axis]

    def input(self, number):
        return self.convert((f"%x{number}", lambda _, inputs: inputs[number]),
                            self.inputs[number].section.array.element)

    def residue(self, modulus):
        """A hash of some of the iterations."""
        total = self.number(0)
        for axis in self.statement.home.axes:
            if self.form.random() < 0.7:
                term = self.apply("arith.muli", "index", np.multiply,
                                  self.iteration(axis),
                                  self.number(7 + 4 * axis))
                total = self.apply("arith.addi", "index", np.add, total, term)
        divisor = self.define(f"arith.constant {modulus} : index",
                              lambda *_: modulus)
        return self.apply("arith.remui", "index", np.mod, total, divisor)

    def draw_value(self, operations, modulus=None):
        value = None
        for number, name in zip(range(len(self.inputs)), [None, *operations]):
            value = (self.arithmetic(name, value, self.input(number))
                     if name else self.input(number))
        if not modulus:
            return value
        # The last term also turns a negative zero into a positive one.
        last = self.convert(self.residue(modulus) if self.form.random() < 0.4
                            else self.number(1), "index")
        value = self.arithmetic("add", value, last) if value else last
        if self.form.random() < 0.1:
            # No vector loop takes this.
            type = self.element
            value = self.define(
                f"scf.if {self.draw_condition()[0]} -> {type} {{ "
                f"%kept = scf.execute_region -> {type} no_inline "
                f"{{ scf.yield {value[0]} : {type} }} "
                f"scf.yield %kept : {type} }} else "
                f"{{ scf.yield {value[0]} : {type} }}", value[1])
        return value

    def draw_condition(self):
        axes, counts = self.statement.home.axes, self.statement.counts
        predicate, function = self.form.choice([
            ("slt", np.less), ("sle", np.less_equal), ("sgt", np.greater),
            ("sge", np.greater_equal), ("ne", np.not_equal)])
        kind = self.form.choice(["data", "bound", "bound", "residue"])
        if kind == "data" and self.inputs and self.element[0] in "if":
            op = (f"arith.cmpi {predicate}," if self.element in INTEGERS
                  else "arith.cmpf " + ("une," if predicate == "ne"
                                        else f"o{predicate[1:]},"))
            return self.apply(op, self.element, function, self.input(0),
                              self.convert(self.number(1), "index"))
        if kind == "bound" and axes:
            axis, outer = self.form.choice(axes), self.form.choice(axes)
            left = self.iteration(axis)
            right = self.number(
                self.statement.draw.numbers.randint(-1, counts[axis]))
            if outer != axis:
                right = self.apply("arith.subi", "index", np.subtract,
                                   self.iteration(outer), right)
        else:
            left, right = self.residue(3), self.number(1)
        return self.apply(f"arith.cmpi {predicate},", "index", function, left,
                          right)

    def finish(self, head, results, value):
        """Emits the statement. Returns a function from the whole arrays to the
        value and the mask of each iteration."""
        mask = None
        for _ in range(self.form.choice([0, 0, 0, 1, 1, 2])):
            condition = self.draw_condition()
            mask = self.apply("arith.andi", "i1", np.logical_and, mask,
                              condition) if mask else condition
        statement = self.statement
        names = ", ".join(f"%i{axis}" for axis in statement.home.axes)
        inputs = ", ".join(f"%x{number} = {statement.write(each)}"
                           for number, each in enumerate(self.inputs))
        statement.function.emit("\n    ".join([
            f"{head}{f' at ({names})' if names else ''}"
            f"{f' with ({inputs})' if inputs else ''}{results} {{",
            *self.lines,
            f"hpf.result {value[0]}{f' if {mask[0]}' if mask else ''} : "
            f"{self.element} }}"]))

        def evaluate(wholes):
            shape = statement.counts
            if 0 in shape:
                return (np.zeros(shape, DTYPES[self.element]),
                        np.zeros(shape, bool))
            given = (np.indices(shape, sparse=True),
                     [statement.view(wholes, each) for each in self.inputs])
            with np.errstate(over="ignore"):
                return (np.broadcast_to(value[1](*given), shape).copy(),
                        np.broadcast_to(not mask or mask[1](*given), shape))

        return evaluate


def draw_integers(most, rng, element, shape):
    values = rng.integers(-most, most + 1, shape)
    if element[0] == "c":
        return values + 1j * rng.integers(-most, most + 1, shape)
    return values


def forall(draw, function):
    statement = Statement(draw, function.knowledge,
                          draw.form.choice([*DTYPES, *FLOATS]))
    region = Region(statement, [statement.draw_input() for _ in range(
        draw.form.choice([0, 1, 1, 2, 2, 3]))])
    value = region.draw_value(["mul", "sub"], modulus=101)
    evaluate = region.finish(
        f"hpf.forall {statement.write(statement.home)}", "", value)

    def emulate(_, *wholes):
        values, mask = evaluate(wholes)
        if values.size:
            np.copyto(statement.view(wholes, statement.home), values,
                      where=mask)

    return statement.make_case(emulate, partial(draw_integers, 100))


def draw_reduced(kind, rng, element, shape):
    """Values that leave each element a say in the result."""
    if kind == "product":
        values = rng.choice([-1, 1], shape)
        return values if element in FLOATS else values * rng.choice(
            [1, 3, 5], shape)
    if kind in ("and", "or"):
        rare = rng.random(shape) * math.prod(shape) < 4
        bits = rare << rng.integers(0, 7, shape)
        return ~bits if kind == "and" else bits
    if kind == "sum":
        return draw_integers(2, rng, element, shape)
    values = draw_integers(rng.choice([1, 100]), rng, element, shape)
    if element in FLOATS:
        chance = rng.choice([0, 0, 0.01, 0.9, 1])
        return np.where(rng.random(shape) < chance, np.nan, values)
    return values


def combine(kind, values, mask):
    """Reduces the last axis. Returns the results, and their locations if they
    are extremes."""
    if kind not in EXTREMES:
        function = {"sum": np.add, "product": np.multiply,
                    "and": np.bitwise_and, "or": np.bitwise_or,
                    "xor": np.bitwise_xor}[kind]
        return function.reduce(values, -1, values.dtype, where=mask), None
    if kind[0] == "u":
        values = values.view(f"u{values.itemsize}")
    least, most = ((-np.inf, np.inf) if values.dtype.kind == "f" else
                   (np.iinfo(values.dtype).min, np.iinfo(values.dtype).max))
    function = {"min": np.minimum, "max": np.maximum, "minnum": np.fmin,
                "maxnum": np.fmax}[kind.removeprefix("u")]
    results = function.reduce(values, -1, where=mask,
                              initial=most if "min" in kind else least)
    best = results[..., None]
    hits = mask & ((values == best) | (values != values) & (best != best))
    hits = np.where(hits.any(-1, keepdims=True), hits, mask)
    positions = np.broadcast_to(np.arange(hits.shape[-1]), hits.shape)
    return results, np.where(hits.any(-1), positions.min(
        -1, where=hits, initial=hits.shape[-1]), -1)


def start_reduction(draw, function):
    kind = draw.form.choice(["sum"] * 4 + [*REDUCTIONS])
    statement = Statement(draw, function.knowledge,
                          draw.form.choice(REDUCTIONS[kind]))
    region = Region(statement, [statement.home] + [
        statement.draw_input() for _ in range(draw.form.choice([0, 0, 1, 2]))])
    if kind == "product":
        value = region.draw_value(["mul", "mul"])
    elif kind in ("and", "or"):
        value = region.draw_value(["mul", "mul"] if kind == "and"
                                  else ["add", "add"])
    else:
        value = region.draw_value(["mul", "add"], modulus=3)
    return kind, statement, region, value


def reduce(draw, function):
    kind, statement, region, value = start_reduction(draw, function)
    locates = kind in EXTREMES and draw.form.random() < 0.6
    types = [statement.element] + ["index"] * len(statement.counts) * locates
    evaluate = region.finish(
        f"%result:{len(types)} = hpf.reduce {kind}{' location' * locates}",
        f" -> ({', '.join(types)})", value)
    function = statement.function
    for number, type in enumerate(types):
        slot = Value(function.define(
            f"memref.view %elements[{function.constant(number * SLOT_BYTES)}]"
            f"[] : memref<?xi8> to memref<{type}>"), f"memref<{type}>")
        function.emit(
            f"memref.store %result#{number}, {slot.name}[] : {slot.type}")

    def emulate(scalars, *wholes):
        result, location = combine(
            kind, *(np.ravel(each, "F") for each in evaluate(wholes)))
        results = [result]
        if locates and statement.counts:
            results += ([np.int64(-1)] * len(statement.counts) if location < 0
                        else np.unravel_index(location, statement.counts, "F"))
        for slot, each in zip(scalars.reshape(-1, SLOT_BYTES), results):
            slot[:each.nbytes] = np.frombuffer(each.tobytes(), "V1")

    return statement.make_case(emulate, partial(draw_reduced, kind),
                               len(types) * SLOT_BYTES)


def reduce_into(draw, function):
    kind, statement, region, value = start_reduction(draw, function)
    rank = len(statement.counts)
    locates = kind in EXTREMES and rank > 0 and draw.form.random() < 0.6
    axes = statement.draw_axes(
        rank - 1 if locates or rank > 0 and draw.form.random() < 0.7
        else draw.form.randint(0, rank))
    target = statement.draw_operand(
        axes, draw.form.choice(["i32", "i64"]) if locates
        else statement.element)
    evaluate = region.finish(
        f"hpf.reduce {kind}{' location' * locates} into "
        f"{statement.write(target)}", "", value)

    def emulate(_, *wholes):
        kept = sorted(axes)
        shape = [statement.counts[axis] for axis in kept]
        if 0 in shape:
            return
        reduced = math.prod(statement.counts) // math.prod(shape)
        results = combine(kind, *(
            np.moveaxis(each, kept, range(len(kept))).reshape(*shape, reduced)
            for each in evaluate(wholes)))[locates]
        view = statement.view(wholes, target)
        view[...] = results.reshape(view.shape).astype(view.dtype)

    return statement.make_case(emulate, partial(draw_reduced, kind))


KINDS = (forall, reduce, forall, reduce_into)
