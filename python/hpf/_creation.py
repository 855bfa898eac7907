"""New arrays. Each function is collective over its communicator."""

from typing import Any, Callable, Optional, SupportsIndex

import numpy as np
from mpi4py import MPI
from numpy.typing import ArrayLike, DTypeLike

from . import _expression
from ._array import Array, allocate, assign, check_root
from ._context import Context
from ._layout import DistLike, Layout, ShapeLike, to_shape
from ._storage import Storage, to_dtype
from ._view import View

Grid = Optional[ShapeLike]
Comm = Optional[MPI.Intracomm]


def empty(shape: ShapeLike, dtype: DTypeLike = float, *, dist: DistLike = None,
          grid: Grid = None, comm: Comm = None) -> Array:
    """An array with undefined elements.

    `dist` has `block`, `cyclic(k)` or None for each axis; by default the first
    is `block`. `grid` has the number of ranks along each distributed axis; by
    default those share all ranks evenly. `comm` is `MPI.COMM_WORLD` by
    default.
    """
    context = Context.of(comm)
    return allocate(context,
                    Layout.create(to_shape(shape), context.size, dist, grid),
                    to_dtype(dtype))


def full(shape: ShapeLike, fill_value: Any, dtype: DTypeLike = None, *,
         dist: DistLike = None, grid: Grid = None, comm: Comm = None) -> Array:
    if dtype is None:
        dtype = np.result_type(fill_value if isinstance(fill_value, Array)
                               else np.asarray(fill_value).dtype)
    result = empty(shape, dtype, dist=dist, grid=grid, comm=comm)
    assign(result._view, fill_value)
    return result


def zeros(shape: ShapeLike, dtype: DTypeLike = float, *, dist: DistLike = None,
          grid: Grid = None, comm: Comm = None) -> Array:
    return full(shape, 0, np.dtype(dtype), dist=dist, grid=grid, comm=comm)


def ones(shape: ShapeLike, dtype: DTypeLike = float, *, dist: DistLike = None,
         grid: Grid = None, comm: Comm = None) -> Array:
    return full(shape, 1, np.dtype(dtype), dist=dist, grid=grid, comm=comm)


def from_numpy(x: Optional[ArrayLike], *, dist: DistLike = None,
               grid: Grid = None, comm: Comm = None,
               root: Optional[SupportsIndex] = None) -> Array:
    """A copy of `x`, which is the same on all ranks, or that of `root`."""
    context = Context.of(comm)
    rank = check_root(context, root)
    whole, form = np.empty(0), None
    with context.agree():
        if rank in (None, context.rank):
            whole = np.asarray(x)
            whole = np.require(whole, to_dtype(whole.dtype), ["C", "A"])
            form = whole.shape, whole.dtype.str
    forms = context.private.allgather(form)
    shape, dtype = forms[rank or 0]
    for other, form in enumerate(forms):
        if form not in (None, (shape, dtype)):
            raise ValueError(
                f"the shape and type are {(shape, dtype)} on rank "
                f"0, but {form} on rank {other}")
    result = empty(shape, dtype, dist=dist, grid=grid, comm=comm)
    source = Storage(context, Layout.replicated(shape), result.dtype, whole,
                     rank)
    _expression.copy(result._view, View.whole(source))
    return result


def fromfunction(function: Callable[..., Any], shape: ShapeLike,
                 dtype: DTypeLike = float, *, dist: DistLike = None,
                 grid: Grid = None, comm: Comm = None) -> Array:
    """An array of `dtype` whose element `[i, j]` is `function(i, j)`. Each
    rank calls it once, with its own indices as arrays that broadcast."""
    result = empty(shape, dtype, dist=dist, grid=grid, comm=comm)
    storage = result._view.storage
    with result._context.agree():
        storage.get_local()[...] = function(*np.ix_(*storage.get_indices()))
    return result


def arange(start: float, stop: Optional[float] = None, step: float = 1,
           dtype: DTypeLike = None, *, dist: DistLike = None,
           grid: Grid = None, comm: Comm = None) -> Array:
    if stop is None:
        start, stop = 0, start
    if dtype is None:
        dtype = np.result_type(
            int, *(np.asarray(x).dtype for x in (start, stop, step)))
    count = max(int(np.ceil((stop - start) / step)), 0)
    # NumPy steps by the difference of the first two elements.
    ends = np.array([start, start + step]).astype(dtype)
    first, delta = ends[:1], np.diff(ends)
    return fromfunction(lambda i: first + i.astype(dtype) * delta, count,
                        dtype, dist=dist, grid=grid, comm=comm)
