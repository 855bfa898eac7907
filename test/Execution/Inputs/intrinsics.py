"""Cases of shifts, spreads, products and indirection, as in cases.py."""

import math
from dataclasses import replace

import numpy as np

from cases import Case, draw_overlap, draw_section
from harness.arrays import Triplet
from oracle import select

DTYPES = {
    "i8": np.int8, "f64": np.float64, "i32": np.int32, "f32": np.float32,
    "complex<f64>": np.complex128, "i64": np.int64,
    "complex<f32>": np.complex64, "i16": np.int16,
}


def view(whole, section):
    """The section's elements as numbers, without its scalar subscripts."""
    shape = [len(each.indices) for each in section.subscripts
             if isinstance(each, Triplet)]
    return whole.view(DTYPES[section.array.element])[select(section)].reshape(
        shape)


def draw_operand(draw, counts):
    """A section of this shape, at times with a scalar subscript."""
    rank = len(counts) + (len(counts) < 7 and draw.form.random() < 0.25)
    return draw_section(draw, counts, max(rank, 1))


def make_small(rng, *wholes, element):
    """Whole numbers, whose sums are exact in any order. No sum cancels, since
    the sign of a zero would depend on the order."""
    for whole in wholes:
        numbers = whole.view(DTYPES[element])
        numbers[...] = rng.choice([10, 14, 18], whole.shape)
        if element.startswith("complex"):
            numbers += 1j * rng.choice([2, 6], whole.shape)


class Operands:
    """The arrays of a case, each of which the function takes once."""

    def __init__(self, function):
        self.function = function
        self.arrays = []
        self.values = []

    def _find(self, section):
        for number, array in enumerate(self.arrays):
            if array is section.array:
                return number
        self.arrays.append(section.array)
        self.values.append(self.function.add_argument(section.array))
        return len(self.arrays) - 1

    def write(self, section):
        return self.function.select(self.values[self._find(section)], section)

    def types(self, *sections):
        return ", ".join(self.values[self._find(each)].type
                         for each in sections)

    def view(self, wholes, section):
        return view(wholes[self._find(section)], section)


def draw_shift(draw, function, overlaps, operation):
    if overlaps:
        _, target, source = draw_overlap(draw)
        rank = sum(isinstance(each, Triplet) for each in target.subscripts)
        if rank == 0:
            return draw_shift(draw, function, overlaps, operation)
    else:
        rank = draw.rank
        counts = draw.counts(rank)
        target, source = (draw_operand(draw, counts) for _ in range(2))
    dimension = draw.form.randrange(rank)
    distance = draw.wild(draw.numbers.choice([3, 30, 1000, 2**62]))
    distance *= draw.chance(0.95)
    operands = Operands(function)
    boundary = (f" boundary {function.load_scalar()}"
                if operation == "eoshift" else "")
    function.emit(
        f"hpf.{operation} {operands.write(target)} = {operands.write(source)} "
        f"dim {dimension} by {function.hide(distance)}{boundary} : "
        f"{operands.types(target, source)}")

    def emulate(scalars, *wholes):
        to, origin = (
            np.moveaxis(operands.view(wholes, each), dimension, 0).view(
                scalars.dtype) for each in (target, source))
        count = len(to)
        origin = origin.copy()
        for position in range(count):
            read = position + distance
            to[position] = (origin[read % count]
                            if not boundary or 0 <= read < count
                            else scalars[0])

    return Case(function, operands.arrays, emulate)


def cshift(draw, function):
    return draw_shift(draw, function, False, "cshift")


def cshift_in_place(draw, function):
    return draw_shift(draw, function, True, "cshift")


def eoshift(draw, function):
    return draw_shift(draw, function, draw.form.random() < 0.5, "eoshift")


def spread(draw, function):
    counts = draw.counts(min(draw.rank, 4))
    dimension = draw.form.randrange(len(counts))
    target = draw_operand(draw, counts)
    source = draw_operand(draw, counts[:dimension] + counts[dimension + 1:])
    operands = Operands(function)
    function.emit(
        f"hpf.spread {operands.write(target)} = {operands.write(source)} "
        f"dim {dimension} : {operands.types(target, source)}")

    def emulate(_, *wholes):
        to = operands.view(wholes, target)
        if to.size:
            to[...] = np.expand_dims(operands.view(wholes, source), dimension)

    return Case(function, operands.arrays, emulate,
                prepare=lambda rng, *all: make_small(rng, *all,
                                                     element=draw.element))


def draw_sections_of_one(draw, shapes):
    """Sections of one array, or of arrays that are laid out alike."""
    rank = max(map(len, shapes))
    if draw.chance(0.6):
        draw = replace(draw, size=replace(draw.size, strides=1, margins=1))
    outlines = [draw.outline(counts, rank) for counts in shapes]
    array = draw.array(draw.shape(*outlines))
    return [draw.section(replace(array) if draw.form.random() < 0.6 else array,
                         outline) for outline in outlines]


def draw_product(draw, function, has_rows, has_columns):
    (m, n), k = draw.counts(2), draw.counts(2)[0]
    rows, columns = [m] * has_rows, [n] * has_columns
    shapes = [rows + columns, rows + [k], [k] + columns]
    sections = (draw_sections_of_one(draw, shapes) if draw.form.random() < 0.5
                else [draw_operand(draw, counts) for counts in shapes])
    update = draw.form.choice(["=", "+=", "-="])
    operands = Operands(function)
    function.emit("hpf.matmul {} {update} {}, {} : {types}".format(
        *map(operands.write, sections), update=update,
        types=operands.types(*sections)))

    def emulate(_, *wholes):
        to, left, right = (operands.view(wholes, each) for each in sections)
        product = left @ right
        results = {"=": product, "+=": to + product, "-=": to - product}
        to[...] = results[update]

    return Case(function, operands.arrays, emulate,
                prepare=lambda rng, *all: make_small(rng, *all,
                                                     element=draw.element))


def matrix_times_matrix(draw, function):
    return draw_product(draw, function, True, True)


def matrix_times_vector(draw, function):
    return draw_product(draw, function, True, False)


def vector_times_matrix(draw, function):
    return draw_product(draw, function, False, True)


class Indirection:
    """A section, and index arrays that select from it."""

    def __init__(self, draw, function):
        self.element = draw.element
        self.operands = Operands(function)
        types = draw.form.choices(["i8", "i16", "i32", "i64"], [1, 2, 4, 4],
                                  k=draw.form.choice([1, 1, 2, 3]))
        self.extents = [min(max(count, 1), np.iinfo(DTYPES[each]).max - 20)
                        for count, each in zip(draw.counts(len(types)), types)]
        self.indexed = draw_operand(draw, self.extents)
        counts = draw.counts(min(draw.rank, 3))
        self.values = draw_operand(draw, counts)
        # Sections that lie together are used in place.
        together = draw.form.random() < 0.5
        self.indices = []
        for each in types:
            like = self.values if together else draw_operand(draw, counts)
            self.indices.append(
                replace(like, array=replace(like.array, element=each)))
        self.origins = [0] * len(types)
        self.clause = "at ({})".format(", ".join(
            f"{self.operands.write(each)} : {self.operands.types(each)}"
            for each in self.indices))
        if draw.form.random() < 0.5:
            self.origins = [draw.numbers.randint(-20, 20) for _ in types]
            self.clause += f" origins{function.hide_all(self.origins)}"

    def prepare(self, rng, scalars, *wholes):
        make_small(rng, scalars, *(
            whole for whole, array in zip(wholes, self.operands.arrays)
            if all(array is not each.array for each in self.indices)),
            element=self.element)
        # At times all indices aim at a few elements.
        share = rng.choice([1, 1, 0.01])
        for each, origin, extent in zip(self.indices, self.origins,
                                        self.extents):
            indices = self.operands.view(wholes, each)
            indices[...] = origin + rng.integers(
                math.ceil(extent * share), size=indices.shape)

    def distinguish(self, rng, wholes, section):
        numbers = self.operands.view(wholes, section)
        numbers[...] = rng.integers(1, 120, numbers.shape)

    def get_positions(self, wholes):
        return tuple(self.operands.view(wholes, each).astype(int) - origin
                     for each, origin in zip(self.indices, self.origins))


def indirect_read(draw, function):
    case = Indirection(draw, function)
    operands = case.operands
    function.emit(
        f"hpf.indirect_read {operands.write(case.values)} = "
        f"{operands.write(case.indexed)} {case.clause} : "
        f"{operands.types(case.values, case.indexed)}")

    def prepare(rng, scalars, *wholes):
        case.prepare(rng, scalars, *wholes)
        case.distinguish(rng, wholes, case.indexed)

    def emulate(_, *wholes):
        operands.view(wholes, case.values)[...] = operands.view(
            wholes, case.indexed)[case.get_positions(wholes)]

    return Case(function, operands.arrays, emulate, prepare=prepare)


def draw_write(draw, function, kind, combine):
    case = Indirection(draw, function)
    operands = case.operands
    is_scalar = draw.form.random() < 0.25
    source, source_type = (
        (function.load_scalar(), draw.element) if is_scalar
        else (operands.write(case.values), operands.types(case.values)))
    function.emit(
        f"hpf.indirect_write {kind} {operands.write(case.indexed)} "
        f"{case.clause} = {source} : {operands.types(case.indexed)}, "
        f"{source_type}")

    def prepare(rng, scalars, *wholes):
        case.prepare(rng, scalars, *wholes)
        if not is_scalar and kind != "addf":
            case.distinguish(rng, wholes, case.values)

    def emulate(scalars, *wholes):
        positions = [each.ravel("F") for each in case.get_positions(wholes)]
        values = (scalars.view(DTYPES[draw.element]).repeat(len(positions[0]))
                  if is_scalar
                  else operands.view(wholes, case.values).ravel("F"))
        to = operands.view(wholes, case.indexed)
        if combine:
            combine.at(to, tuple(positions), values)
        else:
            for *position, value in zip(*positions, values):
                to[tuple(position)] = value

    return Case(function, operands.arrays, emulate, prepare=prepare)


def combining_write(draw, function):
    kinds = {"addf": np.add}
    if draw.element.startswith("i"):
        kinds = {"addi": np.add, "muli": np.multiply, "xori": np.bitwise_xor,
                 "maxs": np.maximum, "minu": np.minimum, "ori": np.bitwise_or}
    elif draw.element.startswith("f"):
        kinds |= {"maximumf": np.maximum, "minnumf": np.minimum}
    return draw_write(draw, function, *draw.form.choice(list(kinds.items())))


def ordered_write(draw, function):
    return draw_write(draw, function, "assign ordered", None)


KINDS = (cshift, matrix_times_matrix, indirect_read, combining_write, eoshift,
         matrix_times_vector, cshift_in_place, ordered_write, spread,
         vector_times_matrix, matrix_times_matrix, indirect_read,
         combining_write)
