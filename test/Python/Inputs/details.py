"""What drawn examples do not reach. The argument is a scratch folder."""

import copy
import gc
import pickle
import sys
import weakref
from pathlib import Path
from unittest import TestCase

import numpy as np
from mpi4py import MPI
from numpy.testing import assert_array_equal

import hpf

WORLD = MPI.COMM_WORLD
IS_LAST = WORLD.rank == WORLD.size - 1
X = np.random.default_rng(1).uniform(-1, 1, (13, 22))
raises = TestCase().assertRaisesRegex


def make(x=X):
    return hpf.from_numpy(x, dist=(hpf.cyclic(2), None))


def test_exposed_storage_is_not_read_lazily():
    for exposes in True, IS_LAST:
        a = make()
        before = a + 1
        v = a.local if exposes else np.empty(0)
        for _ in range(2):
            values = a.to_numpy()
            e = a + 1
            v[...] -= 1
            assert_array_equal(e, values + 1)
        assert_array_equal(before, X + 1)


def test_one_rank_may_drop_an_expression():
    a = make()
    kept, others = a + 1, [a[::-1] + 2]
    if IS_LAST:
        others.clear()
    a[...] = a[::-1]
    assert_array_equal(kept, X + 1)
    assert_array_equal(a, X[::-1])


def test_an_expression_outlives_its_assignment():
    a = make()
    e = a + 1
    a[...] = e
    a[...] = 0
    assert_array_equal(e, X + 1)


def test_expressions_fuse_but_do_not_contract():
    a, b, c = make(), make(X[::-1]), make()
    c[...] = a * b
    with hpf.record() as statements:
        c[...] = a * b - c
    assert len(statements) == 1
    assert_array_equal(c, 0)


def test_other_bounds_and_shapes_compile_nothing():
    kernels = hpf._statement.compile_kernel
    for number, (n, step) in enumerate([(9, 1), (1, 1), (0, 2), (31, -3)]):
        a = hpf.ones((n, 5), dist=(hpf.cyclic(n + 1), hpf.block))
        a[::step] = a[::step] + n
        assert_array_equal(a[::step], n + 1)
        if number == 0:
            count = kernels.cache_info().currsize
    assert kernels.cache_info().currsize == count


def test_long_loops_free_their_arrays():
    gc.disable()
    a = make()
    first = weakref.ref(a._view.storage)
    for _ in range(3):
        a = (a + 1).copy()
    assert first() is None
    gc.enable()


def test_views_of_views_do_not_pile_up():
    a = view = make()
    before = len(gc.get_objects())
    for _ in range(2000):
        view = view[::-1]
    gc.collect()
    assert len(gc.get_objects()) < before + 200
    assert_array_equal(view, a)


def test_local_is_a_view():
    a = hpf.from_numpy(X, dist=(hpf.block, hpf.cyclic(3)))
    for array, expected in (a, X), (a.T[None], X.T[None]):
        assert_array_equal(array.local, expected[np.ix_(*array.local_indices)])
    a.local[...] *= 2
    assert_array_equal(a, 2 * X)
    rows = make().local_indices[0]
    assert_array_equal(rows, [i for i in range(13)
                              if i // 2 % WORLD.size == WORLD.rank])
    # The view keeps the storage alive.
    v = make().local
    make(-X)
    assert_array_equal(v, X[rows])


def test_complex_parts_are_views():
    z = make(X + 2j * X)
    twice = z + z
    z.real = z.imag[::-1]
    assert_array_equal(z, 2 * X[::-1] + 2j * X)
    assert_array_equal(twice, 2 * X + 4j * X)


def test_one_rank_may_have_the_whole():
    root = WORLD.size - 1
    a = hpf.from_numpy(X if IS_LAST else None, root=root)
    whole = a.to_numpy(root)
    assert np.array_equal(whole, X) if IS_LAST else whole is None


def test_communicators_are_apart():
    half = WORLD.Split(int(IS_LAST))
    a = hpf.from_numpy(X * IS_LAST, comm=half)
    if IS_LAST:
        a[...] = a[::-1]
    with raises(ValueError, "different communicators"):
        make()[...] = a
    half.Free()
    assert_array_equal(a, X[::-1] * IS_LAST)


def test_printing_does_not_communicate():
    e = hpf.zeros((4, 6), dist=(hpf.block, hpf.cyclic(2))) + 1
    if IS_LAST:
        assert "(4, 6), dtype=float64, dist=(block, cyclic(2))" in repr(e)
        assert f">{WORLD.rank}<td" in e._repr_html_()


def test_a_strategy_shows_in_the_statement():
    a, b = hpf.zeros(60), hpf.arange(60.0, dist=hpf.cyclic(4))
    with hpf.strategy("lsu"), hpf.record() as statements:
        a[0:60:5] = b[1:13]
    assert_array_equal(a[::5], np.arange(1, 13))
    statement, = statements
    assert "%array0[0:55:5] = %array1[1:12:1]" in statement.ir
    assert "hpf.exchange" in statement.lower()
    assert "lsu" in statement.explain()


def test_functions():
    a = make()
    for function in (
            lambda x: np.where(x > 0, x, 0), lambda x: np.roll(x, -3, 1),
            lambda x: np.concatenate([x, X[:2]]), lambda x: np.modf(x)[1],
            lambda x: np.flip(x, 0), lambda x: x[x > 0.5], copy.deepcopy):
        assert_array_equal(function(a), function(X))
    np.testing.assert_allclose(a @ a[:5].T, X @ X[:5].T)
    a[a < 0] = 0
    assert_array_equal(a, np.maximum(X, 0))


def test_files():
    path = Path(sys.argv[1]) / "a.npy"
    hpf.save(path.with_suffix(""), make()[::-1])
    assert_array_equal(np.load(path), X[::-1])
    for x in np.asfortranarray(X), X.astype(">f8")[:1], X[:0], X[1, 1]:
        WORLD.Barrier()
        if IS_LAST:
            np.save(path, x)
        WORLD.Barrier()
        a = hpf.load(path, dist=[hpf.cyclic(3)] * x.ndim)
        assert_array_equal(a.to_numpy(), x)
        hpf.save(path, a)
        assert_array_equal(np.load(path), x)

    WORLD.Barrier()
    if IS_LAST:
        path.write_bytes(path.read_bytes()[:-1])
    WORLD.Barrier()
    with raises(ValueError, "has 7 bytes of data, but the shape .* needs 8"):
        hpf.load(path)
    with raises(ValueError, "is no .npy file"):
        hpf.load(__file__)
    with raises(FileNotFoundError, "missing"):
        hpf.load(
            path.with_name("missing") if IS_LAST else __file__ + "missing")
    with raises(FileNotFoundError, "missing/a.npy"):
        hpf.save(path.parent / "missing/a.npy", a)
    assert [*path.parent.iterdir()] == [path]


def test_saving_keeps_permissions_and_damaged_headers_are_refused():
    path = Path(sys.argv[1]) / "private.npy"
    WORLD.Barrier()
    if IS_LAST:
        path.touch(0o600)
    WORLD.Barrier()
    hpf.save(path, make())
    assert path.stat().st_mode & 0o777 == 0o600
    good = path.read_bytes()
    for old, new in (b"NUMPY\1", b"NUMPY\7"), (b"}", b" "):
        WORLD.Barrier()
        if IS_LAST:
            path.write_bytes(good.replace(old, new, 1))
        WORLD.Barrier()
        with raises(ValueError, "private.npy is no .npy file"):
            hpf.load(path)
    if IS_LAST:
        path.unlink()


def test_an_index_array_without_axes_gives_a_copy():
    a = make()
    row = a[np.array(1)]
    assert_array_equal(row, X[1])
    row[...] = 0
    assert_array_equal(a, X)


def test_a_nan_is_not_assigned_to_integers():
    a = hpf.arange(4)
    for key in 0, slice(None):
        with raises(ValueError, "NaN to integer"):
            a[key] = np.float64("nan")
    a[3] = np.float32(7.5)
    assert_array_equal(a, [0, 1, 2, 7])


def test_bad_input_changes_nothing():
    a, powers = make(), make(np.arange(13 * 22).reshape(13, 22)[::-1] - 1)
    for error, message, action in (
            (ValueError, "could not broadcast", lambda: a[1:].fill(a)),
            (IndexError, "13 is out of bounds for axis 0", lambda: a[13]),
            (IndexError, "-23 is out of bounds", lambda: a[:, [0, -23]]),
            (TypeError, "Cannot cast", lambda: np.add(a, 1j, out=a)),
            (TypeError, "no implementation", lambda: np.sort(a)),
            (TypeError, "cannot pickle", lambda: pickle.dumps(a)),
            (ValueError, "negative integer powers",
             lambda: np.power(powers, powers, out=a)),
            (ValueError, "no local part", lambda: a[1:].local),
            (ValueError, "root is 9", lambda: a.to_numpy(9)),
            (TypeError, "dtype object", lambda: hpf.zeros(3, object)),
            (TypeError, "dtype <U1",
             lambda: hpf.from_numpy("x" if IS_LAST else 1)),
            (ValueError, "negative dim", lambda: hpf.zeros(-1)),
            (ValueError, "at most 7", lambda: hpf.zeros([1] * 8)),
            (MemoryError, "cannot allocate", lambda: hpf.zeros(2**47)),
            (ValueError, "block size is 0", lambda: hpf.cyclic(0)),
            (ValueError, "does not cover",
             lambda: hpf.zeros(99, dist=hpf.block(2))),
            (ValueError, "entry for each axis",
             lambda: a.redistribute(hpf.block)),
            (TypeError, "dist must have", lambda: hpf.zeros(3, dist="block")),
            (ValueError, "needs 9 ranks", lambda: hpf.zeros(3, grid=9)),
            (TypeError, "Intracomm", lambda: hpf.zeros(3, comm=0)),
            (ValueError, "unknown strategy 'x'",
             lambda: hpf.strategy("x").__enter__())):
        with raises(error, message):
            action()
    if WORLD.size > 1:
        with raises(ValueError, "shape and type"):
            hpf.from_numpy(X[:WORLD.rank])
    assert_array_equal(a, X)


for name, test in [*globals().items()]:
    if name.startswith("test_"):
        test()

a = make()
MPI.Finalize()
with raises(RuntimeError, "once MPI has ended"):
    a[...] = 0
