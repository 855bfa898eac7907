"""NumPy's functions on distributed arrays. Any other raises a TypeError."""

from typing import Any, Callable, Optional, Sequence, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from ._array import Array, allocate, assign, check_context, handlers, wrap
from ._layout import ShapeLike, to_shape
from ._statement import run_plain
from ._storage import DType, to_dtype
from ._ufuncs import stand_in
from ._view import View, normalize_axes

Handler = TypeVar("Handler", bound=Callable[..., Any])

# NumPy's own code for these only calls methods.
for _function in (np.sum, np.prod, np.amin, np.amax, np.min, np.max, np.all,
                  np.any, np.transpose, np.swapaxes, np.moveaxis, np.squeeze,
                  np.real, np.imag, np.shape, np.ndim, np.size, np.flip,
                  np.iscomplexobj, np.isrealobj):
    handlers[_function] = getattr(_function, "__wrapped__")


def _implements(function: object) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        handlers[function] = handler
        return handler

    return register


def _adopt_all(values: Sequence[Any]) -> list[Array]:
    context = next(x._context for x in values if isinstance(x, Array))
    arrays = [x if isinstance(x, Array) else wrap(context, np.array(x))
              for x in values]
    for array in arrays:
        check_context(context, array)
    return arrays


def _allocate_like(array: Array, shape: ShapeLike, dtype: DTypeLike) -> Array:
    """With the array's formats, if it has as many axes."""
    layout = array._get_layout().resize(to_shape(shape), array._context.size)
    return allocate(array._context, layout, to_dtype(dtype))


@_implements(np.result_type)
def _result_type(*values: Any) -> DType:
    return np.result_type(*map(stand_in, values))


@_implements(np.empty_like)
def _empty_like(a: Array, dtype: DTypeLike = None, *,
                shape: Optional[ShapeLike] = None) -> Array:
    return _allocate_like(a, a.shape if shape is None else shape,
                          a.dtype if dtype is None else dtype)


@_implements(np.full_like)
def _full_like(a: Array, fill_value: Any, *rest: Any, **options: Any) -> Array:
    result = _empty_like(a, *rest, **options)
    assign(result._view, fill_value)
    return result


@_implements(np.zeros_like)
def _zeros_like(a: Array, *rest: Any, **options: Any) -> Array:
    return _full_like(a, 0, *rest, **options)


@_implements(np.ones_like)
def _ones_like(a: Array, *rest: Any, **options: Any) -> Array:
    return _full_like(a, 1, *rest, **options)


@_implements(np.copy)
def _copy(a: Array) -> Array:
    return a.copy()


@_implements(np.expand_dims)
def _expand_dims(a: Array, axis: ShapeLike) -> Any:
    ndim = a.ndim + len(to_shape(axis))
    added = normalize_axes(axis, ndim)
    return a[(*(None if x in added else slice(None)
                for x in range(ndim)), ...)]


@_implements(np.clip)
def _clip(a: Any, a_min: Any, a_max: Any, out: Any = None) -> Any:
    if a_min is None and a_max is None:
        raise ValueError("One of max or min must be given")
    if a_max is None:
        return np.maximum(a, a_min, out)
    return np.minimum(a if a_min is None else np.maximum(a, a_min), a_max, out)


@_implements(np.array_equal)
def _array_equal(a1: Any, a2: Any, equal_nan: bool = False) -> bool:
    if np.shape(a1) != np.shape(a2):
        return False
    same = np.equal(a1, a2)
    return bool(
        np.all(same | np.isnan(a1) & np.isnan(a2) if equal_nan else same))


@_implements(np.isclose)
def _isclose(a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8,
             equal_nan: bool = False) -> Any:
    b = np.multiply(b, 1.0)
    is_near = np.isfinite(b) & (abs(a - b) <= atol + rtol * abs(b))
    close = np.equal(a, b) | is_near
    return close | np.isnan(a) & np.isnan(b) if equal_nan else close


@_implements(np.allclose)
def _allclose(*arguments: Any, **options: Any) -> bool:
    return bool(np.all(_isclose(*arguments, **options)))


def _along(axis: int, start: Optional[int],
           stop: Optional[int]) -> tuple[slice, ...]:
    return (*[slice(None)] * axis, slice(start, stop))


@_implements(np.roll)
def _roll(a: Array, shift: Any, axis: Any = None) -> Array:
    if axis is None and a.ndim != 1:
        raise TypeError(f"roll needs an axis for the shape {a.shape}")
    for amount, each in np.broadcast(shift, 0 if axis is None else axis):
        number, = normalize_axes(each, a.ndim)
        cut = int(amount) % max(a.shape[number], 1)
        rest = a.shape[number] - cut
        old, a = a, _empty_like(a)
        a[_along(number, cut, None)] = old[_along(number, None, rest)]
        a[_along(number, None, cut)] = old[_along(number, rest, None)]
    return a


@_implements(np.concatenate)
def _concatenate(arrays: Sequence[Any], axis: int = 0) -> Array:
    parts = _adopt_all([*arrays])
    guide = max(parts, key=lambda part: any(part.dist))
    number, = normalize_axes(axis + 0, guide.ndim)
    before, after = guide.shape[:number], guide.shape[number + 1:]
    for part in parts:
        if part.ndim != guide.ndim or part.shape != (
                *before, part.shape[number], *after):
            raise ValueError(f"the shapes {guide.shape} and {part.shape} do "
                             f"not match except along axis {number}")
    extent = sum(part.shape[number] for part in parts)
    result = _allocate_like(guide, (*before, extent, *after),
                            np.result_type(*(part.dtype for part in parts)))
    start = 0
    for part in parts:
        result[_along(number, start, start + part.shape[number])] = part
        start += part.shape[number]
    return result


@_implements(np.stack)
def _stack(arrays: Sequence[Any], axis: int = 0) -> Array:
    return _concatenate([np.expand_dims(x, axis) for x in arrays], axis)


def _as_factor(array: Array, dtype: DType) -> View:
    view = array.astype(dtype, copy=False)._evaluate()
    return view if view.is_regular() else Array(view).copy()._view


@_implements(np.matmul)
def _matmul(first: Any, second: Any, out: Any = None) -> Any:
    left, right = _adopt_all([first, second])
    if (not {left.ndim, right.ndim} <= {1, 2}
            or left.shape[-1] != right.shape[0]):
        raise ValueError("matmul takes matrices and vectors whose inner sizes "
                         f"match, but has {left.shape} and {right.shape}")
    final = np.promote_types(left.dtype, right.dtype)
    shape = left.shape[:-1] + right.shape[1:]
    if out is not None and out.shape != shape:
        raise ValueError(
            f"out has the shape {out.shape}, but the product has {shape}")
    # NumPy adds float16 products as float32.
    dtype = np.dtype(np.float32) if final == np.float16 else final
    if not shape:
        product = np.multiply(left, right, dtype=dtype).sum(dtype=dtype)
    else:
        guide = max(left, right, key=lambda factor: any(factor.dist))
        product = _allocate_like(guide, shape, dtype)
        if left.size and right.size:
            # In reverse, each matrix is its transpose.
            run_plain("matmul", [product._view, _as_factor(right, dtype),
                                 _as_factor(left, dtype)])
        else:
            product[...] = 0
    product = product.astype(final, copy=False)
    return product if out is None else np.positive(product, out)


@_implements(np.dot)
def _dot(a: Any, b: Any) -> Any:
    return a * b if 0 in (np.ndim(a), np.ndim(b)) else _matmul(a, b)


@_implements(np.linalg.norm)
def _norm(x: Array, *, axis: Any = None, keepdims: bool = False) -> Any:
    size = abs(x if x.dtype.kind in "fc" else x.astype(float))
    return np.sqrt(np.square(size).sum(axis, keepdims=keepdims))
