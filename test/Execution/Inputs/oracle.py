"""What each rank must store, by NumPy and the definition of each format."""

import itertools
import math

import numpy as np

from harness.arrays import ELEMENT_BYTES, FIXED_CELL, Triplet


def random_elements(rng, element, shape):
    """Elements are bytes without meaning, so every bit must survive."""
    size = ELEMENT_BYTES[element]
    data = bytearray(rng.bytes(size * math.prod(shape)))
    if element == "bf16":
        # LLVM holds such a scalar in an f32, and a NaN loses its payload. Half
        # of these values are subnormal instead.
        np.frombuffer(data, np.uint16)[:] &= 0x80FF
    return np.frombuffer(data, f"V{size}").reshape(shape, order="F")


def select(section):
    """An index that selects the section and keeps every dimension."""
    ranges = [each.indices if isinstance(each, Triplet)
              else range(each, each + 1) for each in section.subscripts]
    if not all(ranges):
        return (slice(0),) * len(ranges)
    return tuple(slice(each[0], None if each[-1] == 0 and each.step < 0
                       else each[-1] + (1 if each.step > 0 else -1), each.step)
                 for each in ranges)


def assign(to, target, origin, source, permutation=None):
    selected = to[select(target)]
    if not selected.size:
        return
    values = origin[select(source)].copy()
    if permutation:
        shape = [len(each.indices) for each in source.subscripts
                 if isinstance(each, Triplet)]
        values = values.reshape(shape).transpose(permutation)
    selected[...] = values.reshape(selected.shape)


def balance(ranks, axes):
    """The most even grid of all ranks, with its longest axis first."""
    divisors = [n for n in range(ranks, 0, -1) if ranks % n == 0]
    return min(grid for grid
               in itertools.combinations_with_replacement(divisors, axes)
               if math.prod(grid) == ranks)


def find_held(array, axis):
    """For each processor of the axis, the indices that it holds: None for no
    part of the array, and an Ellipsis if the axis has no dimension."""
    def owner(cell):
        return cell // axis.block_size % axis.processors

    processors = range(axis.processors)
    if axis.dimension >= 0:
        indices = np.arange(array.shape[axis.dimension])
        owners = owner(axis.stride * indices + axis.offset)
        return [np.flatnonzero(owners == each) for each in processors]
    cells = [axis.offset] if axis.dimension == FIXED_CELL else range(
        0, axis.cells, axis.block_size)
    holders = {owner(cell) for cell in cells}
    return [... if each in holders else None for each in processors]


def split(array, contents, ranks):
    """Each rank's part of `contents`; None where a rank holds none."""
    if all(axis.format == "*" for axis in array.axes):
        return [contents] * ranks
    parts = []
    # The first axis varies fastest.
    axes = array.axes[::-1]
    for held in itertools.product(*(find_held(array, axis) for axis in axes)):
        part = None if any(each is None for each in held) else contents
        for axis, indices in zip(axes, held):
            if part is not None and axis.dimension >= 0:
                part = part.take(indices, axis.dimension)
        parts.append(part)
    return parts + [None] * (ranks - len(parts))
