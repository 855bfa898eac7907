"""The kinds of case. Each writes a function and does the same in NumPy."""

import math
from dataclasses import dataclass, field
from typing import Callable, Optional

from harness.arrays import Array, Section
from harness.program import Function, TypeWriter, Value, array_type
from oracle import assign, select


@dataclass
class Case:
    function: Function
    arrays: list
    # Changes the whole arrays and the scalars, which are its arguments.
    emulate: Callable
    # Which of the arrays the function takes, if not each of them once.
    arguments: list = field(default_factory=list)
    scalars: int = 1
    # The only rank whose scalars are read or written, if there is one.
    root: Optional[int] = None
    # What takes the place of the first array.
    result: Optional[Array] = None
    # Takes a generator and then what `emulate` takes, and replaces the random
    # bytes by values that the statement can use.
    prepare: Callable = lambda *_: None


def draw_section(draw, counts, rank):
    outline = draw.outline(counts, rank)
    return draw.section(draw.array(draw.shape(outline)), outline)


def draw_whole(draw):
    return draw.array(draw.counts(draw.rank))


def draw_ranks(draw):
    """The ranks of a section and of two arrays that it is part of."""
    most = draw.rank
    least = most
    while least > 0 and draw.form.random() < 0.2 / (1 + (least == 1)):
        least -= 1
    ranks = [most, draw.form.randint(max(least, 1), most)]
    draw.form.shuffle(ranks)
    return least, *ranks


def fill(draw, function):
    rank, array_rank, _ = draw_ranks(draw)
    target = draw_section(draw, draw.counts(rank), array_rank)
    function.fill(function.add_argument(target.array), target)

    def emulate(scalars, to):
        to[select(target)] = scalars[0]

    return Case(function, [target.array], emulate)


def copy(draw, function):
    rank, *array_ranks = draw_ranks(draw)
    counts = draw.counts(rank)
    target, source = (draw_section(draw, counts, each) for each in array_ranks)
    function.assign(function.add_argument(target.array), target,
                    function.add_argument(source.array), source)
    return Case(function, [target.array, source.array],
                lambda _, to, origin: assign(to, target, origin, source))


def draw_overlap(draw):
    """Two sections of one array. Many are shifts of each other."""
    rank, array_rank, _ = draw_ranks(draw)
    counts = draw.counts(rank)
    outlines = [draw.outline(counts, array_rank) for _ in range(2)]
    if rank == array_rank and draw.chance(0.4):
        outlines[1] = outlines[0]
    shape = draw.shape(*outlines)
    # Sections that cross need an array of the square of their size.
    while math.prod(shape) > draw.size.most * draw.size.strides:
        for outline in outlines:
            outline.counts = [(count + 1) // 2 for count in outline.counts]
        shape = draw.shape(*outlines)
    array = draw.array(shape)
    return array, *(draw.section(array, outline) for outline in outlines)


def overlap(draw, function):
    array, target, source = draw_overlap(draw)
    value = function.add_argument(array)
    function.assign(value, target, value, source)
    return Case(function, [array],
                lambda _, both: assign(both, target, both, source))


def overlap_of_arguments(draw, function):
    array, target, source = draw_overlap(draw)
    function.assign(function.add_argument(array), target,
                    function.add_argument(array), source)
    return Case(function, [array],
                lambda _, both: assign(both, target, both, source),
                arguments=[0, 0])


def transpose(draw, function):
    rank, *array_ranks = draw_ranks(draw)
    counts = draw.counts(rank)
    order = draw.form.sample(range(rank), rank)
    if order == sorted(order):
        order.reverse()
    source = draw_section(draw, counts, array_ranks[0])
    target = draw_section(draw, [counts[each] for each in order],
                          array_ranks[1])
    function.assign(function.add_argument(target.array), target,
                    function.add_argument(source.array), source, order)
    return Case(
        function, [target.array, source.array],
        lambda _, to, origin: assign(to, target, origin, source, order))


def transpose_in_place(draw, function):
    side = draw.counts(2)[0] // 2 + 1
    outlines = [draw.outline([side, side], 2)] * 2
    array = draw.array([max(draw.shape(*outlines))] * 2)
    target, source = (draw.section(array, outline) for outline in outlines)
    value = function.add_argument(array)
    function.assign(value, target, value, source, [1, 0])
    return Case(function, [array],
                lambda _, both: assign(both, target, both, source, [1, 0]))


def overlap_through_regions(draw, function):
    """A loop whose source is another array at first, and then the target."""
    array, target, source = draw_overlap(draw)
    to = function.add_argument(array)
    function.arguments.append(Value("%other", to.type))
    zero, one, trips = (function.constant(0), function.constant(1),
                        function.hide(2))
    function.emit(f"%last = scf.for %trip = {zero} to {trips} step {one} "
                  f"iter_args(%source = %other) -> {to.type} {{")
    function.assign(to, target, Value("%source", to.type), source)
    is_first = function.define(f"arith.cmpi eq, %trip, {zero} : index")
    following = function.define(
        f"scf.if {is_first} -> {to.type} {{ scf.yield {to.name} : {to.type} }}"
        f" else {{ scf.yield %other : {to.type} }}")
    function.emit(f"scf.yield {following} : {to.type} }}")

    def emulate(_, first, other):
        assign(first, target, other, source)
        assign(first, target, first, source)

    return Case(function, [array, array], emulate)


def redistribute(draw, function):
    old = draw_whole(draw)
    new = draw.array(old.shape)
    source = function.add_argument(old)
    shape = source.type.removeprefix("!hpf.array<").split(
        f"x{old.element}")[0]
    writer = TypeWriter(function.knowledge)
    result = array_type(shape, new.element, writer.mapping(new))
    function.result = Value(function.define(
        f"hpf.redistribute {source.name}{function.hide_all(writer.hidden)} : "
        f"{source.type} to {result}"), result)
    return Case(function, [old], lambda *_: None, result=new)


def view_scalars(draw, function, array):
    """The scalars as a memref of the array's shape, in row-major or in
    column-major order, with or without a root."""
    order = draw.form.choice("CF")
    strides = [math.prod(array.shape[:dimension] if order == "F"
                         else array.shape[dimension + 1:])
               for dimension in range(len(array.shape))]
    unknown = ["?"] * len(strides)
    stated, operands = list(unknown), list(map(function.hide, strides))
    if draw.form.random() < 0.7:
        fastest = 0 if order == "F" else -1
        stated[fastest] = operands[fastest] = "1"
    memref = (f"memref<{'x'.join(unknown)}x{array.element}, "
              f"strided<[{', '.join(stated)}]>>")
    name = function.define(
        f"memref.reinterpret_cast {function.elements.name} to offset: [0], "
        f"sizes: [{', '.join(map(function.hide, array.shape))}], "
        f"strides: [{', '.join(operands)}] : "
        f"{function.elements.type} to {memref}")
    if draw.form.random() < 0.5:
        return Value(name, memref), order, None, ""
    root = draw.numbers.randrange(draw.ranks)
    return Value(name, memref), order, root, f" root {function.hide(root)}"


def gather(draw, function):
    array = draw_whole(draw)
    value = function.add_argument(array)
    memref, order, root, clause = view_scalars(draw, function, array)
    function.emit(f"hpf.gather {value.name} into {memref.name}{clause} : "
                  f"{value.type}, {memref.type}")

    def emulate(scalars, whole):
        scalars[...] = whole.ravel(order)

    return Case(function, [array], emulate, scalars=math.prod(array.shape),
                root=root)


def scatter(draw, function):
    array = draw_whole(draw)
    value = function.add_argument(array)
    memref, order, root, clause = view_scalars(draw, function, array)
    function.emit(f"hpf.scatter {memref.name} into {value.name}{clause} : "
                  f"{memref.type}, {value.type}")

    def emulate(scalars, whole):
        whole[...] = scalars.reshape(array.shape, order=order)

    return Case(function, [array], emulate, scalars=math.prod(array.shape),
                root=root)


def set_and_get(draw, function):
    array = draw.array([max(count, 1) for count in draw.counts(draw.rank)])
    written, read = (tuple(map(draw.numbers.randrange, array.shape))
                     for _ in range(2))
    if draw.chance(0.3):
        read = written
    value = function.add_argument(array)
    function.emit(f"hpf.set {function.select(value, Section(array, written))} "
                  f"= {function.load_scalar()} : {value.type}")
    element = function.define(
        f"hpf.get {function.select(value, Section(array, read))} : "
        f"{value.type}")
    function.emit(f"memref.store {element}, {function.elements.name}"
                  f"[{function.constant(0)}] : {function.elements.type}")

    def emulate(scalars, whole):
        whole[written] = scalars[0]
        scalars[0] = whole[read]

    return Case(function, [array], emulate)


# Forms take these kinds in turn, so that even a short run meets each.
KINDS = (copy, fill, overlap, redistribute, copy, overlap_of_arguments, gather,
         transpose, fill, scatter, overlap_through_regions, copy, set_and_get,
         transpose, transpose_in_place, copy, transpose)
