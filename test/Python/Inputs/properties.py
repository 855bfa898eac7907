"""Does drawn things to distributed arrays and to NumPy's, and compares.

Every rank draws the same examples.
"""

import argparse
import operator
import warnings

import numpy as np
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from mpi4py import MPI

import hpf

RANKS = MPI.COMM_WORLD.size
DTYPES = "? i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8 c8 c16".split()
FORMATS = [hpf.block, None, hpf.cyclic, hpf.cyclic(2), hpf.cyclic(5)]
EXCEPTIONS = (IndexError, ValueError, TypeError, OverflowError)

UNARY = [np.negative, np.absolute, np.square, np.sqrt, np.invert, np.floor,
         np.rint, np.isnan, np.isfinite, np.logical_not, np.conjugate,
         np.sign, np.exp, np.reciprocal]
BINARY = [operator.add, operator.sub, operator.mul, operator.truediv,
          operator.floordiv, operator.mod, operator.lt, operator.ge,
          operator.eq, operator.ne, operator.and_, operator.xor,
          operator.lshift, operator.rshift, np.minimum, np.maximum,
          np.logical_or, np.hypot]
SCALARS = [2, -3, 300, 0.1, True, 1.5j, np.float32(0.3), np.uint8(7)]


class Both:
    """A NumPy value, and the same as computed by the package."""

    def __init__(self, expected, actual):
        self.expected, self.actual = expected, actual

    def check(self, rtol=None):
        expected, actual = self.expected, self.actual
        if isinstance(expected, np.ndarray):
            actual = actual.to_numpy()
        assert type(actual) is type(expected), (actual, expected)
        assert actual.dtype == expected.dtype, (actual.dtype, expected.dtype)
        assert actual.shape == expected.shape, (actual.shape, expected.shape)
        if rtol and expected.dtype.kind in "fc":
            rtol *= np.finfo(expected.dtype).eps
            np.testing.assert_allclose(actual, expected, rtol, rtol)
        else:
            np.testing.assert_array_equal(actual, expected)


def apply(function, *arguments):
    """None if NumPy raises an exception, which the package must raise too."""
    def call(side):
        return function(*(getattr(each, side) if isinstance(each, Both)
                          else each for each in arguments))

    try:
        expected = call("expected")
    except EXCEPTIONS as error:
        try:
            call("actual")
        except tuple(x for x in EXCEPTIONS if isinstance(error, x)):
            return None
        raise AssertionError(f"expected {error!r}")
    return Both(expected, call("actual"))


def assign(target, key, value):
    # NumPy reads a strided vector that overlaps its target as it goes.
    target[key] = value.copy() if isinstance(value, np.ndarray) else value


def draw_shape(data, axes=3, least=1):
    extents = st.sampled_from([5, 2, 3, 8, 13, 21, 1, 40, 7, 0])
    return tuple(data.draw(st.lists(extents, min_size=least, max_size=axes)))


def draw_array(data, shape, dtypes=DTYPES):
    dtype = np.dtype(data.draw(st.sampled_from(dtypes)))
    random = np.random.default_rng(data.draw(st.integers(0, 999)))
    values = random.uniform(0 if dtype.kind in "bu" else -9, 9, shape)
    if dtype.kind == "c":
        values = values + 1j * random.uniform(-9, 9, shape)
    values = np.array(values > 4 if dtype.kind == "b" else values, dtype)
    dist = [data.draw(st.sampled_from(FORMATS)) for _ in shape]
    grid = [1 for form in dist if form]
    if grid:
        grid[data.draw(st.integers(0, len(grid) - 1))] = (
            RANKS - data.draw(st.sampled_from([0, 0, 0, 1])) or 1)
    return Both(values, hpf.from_numpy(values, dist=dist, grid=grid))


def draw_view(data, array):
    key = data.draw(hnp.basic_indices(array.expected.shape,
                                      allow_newaxis=True))
    view = apply(operator.getitem, array, key)
    order = data.draw(st.permutations(range(view.expected.ndim)))
    return apply(np.transpose, view, order) if order else view


def draw_section(data, array, shape):
    """A strided section of `shape`, which fits the array."""
    key = []
    for extent, count in zip(array.expected.shape, shape):
        step = data.draw(st.integers(1, max(extent // max(count, 1), 1)))
        start = data.draw(st.integers(0, extent - max(count - 1, 0) * step
                                      - min(count, 1)))
        chosen = range(start, extent, step)[:count]
        if count and data.draw(st.booleans()):
            key.append(slice(chosen[-1], start - 1 if start else None, -step))
        else:
            key.append(slice(chosen.start, chosen.stop, step))
    return apply(operator.getitem, array, tuple(key))


def views_are_numpys(data):
    array = draw_array(data, draw_shape(data, least=0), ["f8"])
    view = draw_view(data, array)
    if isinstance(view.expected, np.ndarray):
        view = draw_view(data, view)
    view.check()
    if isinstance(view.expected, np.ndarray):
        apply(assign, view, ..., -1)
        array.check()


def any_key_does_what_it_does_in_numpy(data):
    array = draw_array(data, draw_shape(data, axes=2), ["f8"])
    bound = st.none() | st.integers(-9, 9) | st.just(2**70)
    index = st.one_of(st.integers(-9, 9), st.builds(slice, bound, bound,
                                                    bound),
                      st.sampled_from([None, ..., 1.5, "x",
                                       slice(0.5)]))
    key = tuple(data.draw(st.lists(index, max_size=3)))
    if view := apply(operator.getitem, array, key):
        view.check()
    value = data.draw(st.sampled_from([4, [1, 2], [[3]], "x", 1j]))
    if not view or view.expected.ndim or value == 4:
        apply(assign, array, key, value)
    array.check()


def sections_may_overlap(data):
    shape = draw_shape(data)
    target = draw_array(data, shape, ["f8"])
    source = target if data.draw(st.booleans()) else draw_array(
        data, shape, ["f8"])
    source = apply(np.transpose, source,
                   data.draw(st.permutations(range(len(shape)))))
    common = [min(pair) - data.draw(st.integers(0, min(pair) * 2 // 3))
              for pair in zip(shape, source.expected.shape)]
    apply(assign, draw_section(data, target, common), ...,
          draw_section(data, source, common))
    target.check()


def draw_operand(data, shape, target):
    kind = data.draw(st.sampled_from(["array", "broadcast", "target", "host"]))
    if kind == "target":
        return draw_section(data, target, shape)
    if kind == "broadcast":
        shape = [data.draw(st.sampled_from([extent, 1])) for extent in shape]
        shape = shape[data.draw(st.integers(0, len(shape) - 1)):]
    array = draw_array(data, tuple(shape)[::-1])
    if kind == "host":
        return array.expected.T
    return apply(np.transpose, array)


def draw_expression(data, shape, target):
    value = draw_array(data, shape)
    for _ in range(data.draw(st.integers(1, 4))):
        function = data.draw(st.sampled_from(BINARY * 2 + UNARY))
        operands = [value]
        if function in BINARY:
            operands.insert(data.draw(st.integers(0, 1)), (
                data.draw(st.sampled_from(SCALARS)) if data.draw(st.booleans())
                else draw_operand(data, shape, target)))
        # NumPy's complex products depend on the strides of its operands.
        result = apply(function, *operands)
        if result and not (result.expected.dtype.kind == "c" and function in (
                operator.mul, np.square)):
            value = result
    return value


def expressions_give_numpys_values(data):
    whole = draw_shape(data, axes=2)
    target = draw_array(data, whole, ["f8", "f4", "c16", "?"])
    shape = tuple(n - data.draw(st.integers(0, n // 2)) for n in whole)
    value = draw_expression(data, shape, target)
    section = draw_section(data, target, shape)
    action = data.draw(st.sampled_from(["assign", "add", "clear", "expose"]))
    if action == "assign":
        apply(assign, section, ..., value)
    elif action == "add":
        apply(operator.iadd, section, value)
    elif action == "clear":
        apply(assign, target, ..., 0)
    else:
        target.expected[...] = 1
        target.actual.local[...] = 1
    target.check()
    value.check()


def reductions_give_numpys_values(data):
    array = draw_array(data, draw_shape(data))
    view = draw_view(data, array) if data.draw(st.booleans()) else array
    function = data.draw(st.sampled_from(
        [np.sum, np.max, np.argmin, np.any, np.min, np.argmax, np.all,
         np.mean, np.std, np.bitwise_xor.reduce, np.count_nonzero]))
    ndim = view.expected.ndim
    axis = data.draw(st.none() | st.integers(-ndim, ndim)
                     | hnp.valid_tuple_axes(ndim))
    keepdims = data.draw(st.booleans())
    is_ordered = function in (np.min, np.max, np.argmin, np.argmax)
    if ndim == 0 or (is_ordered and view.expected.dtype.kind == "c"):
        return
    if result := apply(lambda x: function(x, axis=axis, keepdims=keepdims),
                       view):
        if function is np.count_nonzero:
            np.testing.assert_array_equal(result.actual, result.expected)
        else:
            result.check(rtol=8 * view.expected.size + 8)


def arrays_index_as_in_numpy(data):
    shape = draw_shape(data)
    array = draw_array(data, shape, ["f8"])
    random = np.random.default_rng(data.draw(st.integers(0, 999)))
    key = [data.draw(st.sampled_from([
        random.integers(-n, max(n, 1), 4), slice(None, None, -2), 1,
        random.integers(0, n + 1, (2, 1)), random.random(n) < 0.5]))
        for n in shape]
    key.insert(data.draw(st.integers(0, len(key))),
               data.draw(st.sampled_from([..., None])))
    key = Both(tuple(key), tuple(
        hpf.from_numpy(x) if np.ndim(x) and data.draw(st.booleans()) else x
        for x in key))
    if chosen := apply(operator.getitem, array, key):
        chosen.check()
        apply(assign, array, key, random.random(chosen.expected.shape))
        array.check()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=RANKS)
    parser.add_argument("--scale", type=float, default=1,
                        help="multiplies the number of examples")
    parser.add_argument("--only", default="", help="part of a name")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    for test, count in (
            (views_are_numpys, 20), (any_key_does_what_it_does_in_numpy, 40),
            (sections_may_overlap, 40), (expressions_give_numpys_values, 10),
            (reductions_give_numpys_values, 10),
            (arrays_index_as_in_numpy, 10)):
        if options.only not in test.__name__:
            continue
        # Ranks would stop shrinking at different times.
        seed(options.seed)(settings(
            max_examples=round(count * options.scale), deadline=None,
            database=None, suppress_health_check=list(HealthCheck),
            report_multiple_bugs=False,
            phases=[Phase.generate])(given(st.data())(test)))()


if __name__ == "__main__":
    main()
