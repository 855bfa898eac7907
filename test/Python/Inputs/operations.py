"""Compares each fused operation and cast with NumPy's, on extreme values.

With a number N, it takes every Nth case.
"""

import itertools
import sys
import warnings

import numpy as np

import hpf
from hpf._operations import _RECIPES

DTYPES = [*map(np.dtype, "? i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8 c8 c16".split())]


def list_values(dtype):
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return np.array([
            0, 1, 3, limits.bits - 1, limits.bits, limits.max, limits.min,
            limits.max // 2 + 1, ~dtype.type(0)
        ], dtype)
    values = np.array([0, -0.0, 0.5, -1.5, 2.5, 0.1, 100.7, 1e-7, 6e4, 1e-310,
                       np.inf, -np.inf, np.nan]).astype(dtype)
    if dtype.kind == "c":
        values.imag = np.roll(values.real, 1)
    return values


def check(function, dtype, arity, is_cast=False):
    values = list_values(dtype)
    inputs = [x.ravel() for x in np.meshgrid(*[values] * arity)]
    try:
        expected = function(*inputs)
    except TypeError:
        return
    actual = function(*map(hpf.from_numpy, inputs)).to_numpy()
    assert actual.dtype == expected.dtype
    # C does not define a conversion that overflows.
    defined = (abs(inputs[0]) < 2**31 if is_cast and dtype.kind in "fc"
               and actual.dtype.kind in "iu" else ...)
    np.testing.assert_array_equal(actual[defined], expected[defined],
                                  f"{function} on {dtype}")


warnings.simplefilter("ignore")
ufuncs = [getattr(np, name) for name in _RECIPES]
cases = [(ufunc, dtype, ufunc.nin) for ufunc in ufuncs for dtype in DTYPES
         if isinstance(ufunc, np.ufunc)]
cases += [(lambda x, new=new: x.astype(new), old, 1, True)
          for old, new in itertools.permutations(DTYPES, 2)]
for case in cases[::int(sys.argv[1]) if sys.argv[1:] else 1]:
    check(*case)
