"""Runs a loop nest sequentially.

A nest is a Python function that reads like Fortran 77. Subscripts start at 1,
`do(first, last, step)` includes `last`, and names from i to n are integers.
All values are whole numbers, so that sums are exact in any order.
"""

import ast
import copy
import math
import random

import numpy

LENGTH = 29
ORDER = 9
SHAPES = {**dict.fromkeys(["a", "b", "c", "r", "map", "next"], (LENGTH,)),
          **dict.fromkeys(["u", "v", "link"], (ORDER, ORDER))}
DISTRIBUTED = [name for name in SHAPES if name != "r"]
# There is also `temp`, a local scalar whose final value nobody reads.
VARIABLES = [*SHAPES, "s", "t", "i", "j", "k", "l", "m", "n"]
HASH_FACTOR = 1000003


def initial_values(name):
    """`map` and `link` hold subscripts, and `next` ascending ones."""
    if name not in SHAPES:
        return numpy.array({"n": LENGTH, "m": ORDER}.get(name, 3))
    bounds = (1, LENGTH) if name in ("map", "next", "link") else (-9, 9)
    generator = random.Random(name)
    values = [generator.randint(*bounds)
              for _ in range(math.prod(SHAPES[name]))]
    return numpy.reshape(sorted(values) if name == "next" else values,
                         SHAPES[name])


class Memory(dict):
    """Raises OverflowError where the compiled program might be inexact."""

    def __setitem__(self, key, value):
        if abs(value) > 1 << 22:
            raise OverflowError(value)
        super().__setitem__(key, value)


class Array(Memory):
    """Raises KeyError for a subscript that is out of bounds."""

    def __init__(self, values):
        super().__init__(
            (place[0] + 1 if len(place) == 1 else (place[0] + 1, place[1] + 1),
             int(value)) for place, value in numpy.ndenumerate(values))

    def __setitem__(self, key, value):
        if key not in self:
            raise KeyError(key)
        super().__setitem__(key, value)


def run(nest):
    """Returns a hash of all variables after `nest`, an ast.FunctionDef."""
    def do(first, last, step=1):
        indices = range(first, last + (1 if step > 0 else -1), step)
        yield from indices
        do.final = first + len(indices) * step

    program = ast.Module(copy.deepcopy(nest.body), [])
    for node in ast.walk(program):
        if isinstance(node, ast.For):
            node.orelse = ast.parse(f"{node.target.id} = do.final").body
    memory = Memory({
        name: (Array if name in SHAPES else int)(initial_values(name))
        for name in VARIABLES})
    functions = {"do": do, "independent": do, "square": lambda x: x * x,
                 "impure": lambda x: x,
                 "mod": lambda x, y: int(math.fmod(x, y))}
    exec(compile(program, nest.name, "exec"), functions, memory)

    digest = 0
    for name in VARIABLES:
        variable = memory[name]
        for value in variable.values() if name in SHAPES else [variable]:
            digest = (digest * HASH_FACTOR + value) % (1 << 64)
    return digest
