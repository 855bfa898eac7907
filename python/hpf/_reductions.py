"""Reductions, fused with the expressions that they read."""

import math
from functools import lru_cache
from typing import Any, Optional, Sequence

import numpy as np
from numpy.typing import DTypeLike

from ._array import Array, allocate, check_assignable, defer, handlers
from ._expression import Body, Load, Node, Scalar, cast
from ._layout import Shape
from ._storage import DType, to_dtype
from ._ufuncs import BOOL, Operands, stand_in, to_node
from ._view import View, normalize_axes

# The dialect's name of each ufunc's reduction, by the kinds of element.
_KINDS: dict[np.ufunc, dict[str, str]] = {
    np.add: {"b": "or", "iufc": "sum"},
    np.multiply: {"b": "and", "iufc": "product"},
    np.minimum: {"bu": "umin", "if": "min"},
    np.maximum: {"bu": "umax", "if": "max"},
    np.logical_and: {"b": "and"}, np.bitwise_and: {"biu": "and"},
    np.logical_or: {"b": "or"}, np.bitwise_or: {"biu": "or"},
    np.logical_xor: {"b": "xor"}, np.bitwise_xor: {"biu": "xor"},
}
_INDEX = np.dtype(np.int64)


def _name_action(ufunc: np.ufunc, dtype: DType) -> str:
    for kinds, name in _KINDS.get(ufunc, {}).items():
        if dtype.kind in kinds:
            return f"reduce {name}"
    raise TypeError(f"{ufunc.__name__}.reduce of {dtype} is not supported")


def _shrink(shape: Shape, dtype: DType) -> Any:
    """An array on which NumPy gives the same types and exceptions."""
    return np.ones([min(extent, 1) for extent in shape], dtype)


@lru_cache
def _probe(ufunc: np.ufunc, shape: Shape, given: DType, axis: Any,
           wanted: Optional[DType], is_masked: bool,
           **initial: Any) -> tuple[Any, DType, str]:
    """A result of NumPy's, the type to accumulate in, and the action."""
    small = _shrink(shape, given)
    probe = ufunc.reduce(small, axis, wanted, **initial,
                         where=not is_masked or small.astype(bool))
    final = wide = to_dtype(probe.dtype)
    # NumPy's pairwise sums are more accurate than running ones of equal width.
    if ufunc is np.add and final.kind in "fc":
        wide = np.promote_types(final, np.float64)
    elif final == np.float16:
        wide = np.dtype(np.float32)
    return probe, wide, _name_action(ufunc, final)


class _Reduction:
    def __init__(self, array: Array, axis: Any, keepdims: bool) -> None:
        self.array, self.keepdims = array, keepdims
        self.axes = normalize_axes(axis if array.ndim else None, array.ndim)
        self.kept = [x for x in range(array.ndim) if x not in self.axes]
        self.shape: Shape = tuple(array.shape[x] for x in self.kept)

    def get_guide(self) -> View:
        array = self.array
        return array._view.broadcast_to(array.shape).renumber(
            [self.kept.index(x) if x in self.kept else None
             for x in range(array.ndim)], self.shape)

    def find_home(self, in_order: bool = False) -> tuple[Node, Load]:
        """The array's node, and a load of it that runs along every axis."""
        array = self.array
        node = array._get_node()
        if array._view.shape == array.shape and array._view.is_regular():
            for load in node.loads:
                if load.view is array._view:
                    return node, load
        needed = {x for x, extent in enumerate(array.shape) if extent != 1}
        for load in node.loads:
            view = load.view.broadcast_to(array.shape)
            spans = view.is_regular() if in_order else needed <= {*view.axes}
            if spans and view.storage is array._view.storage:
                return node, load
        home = Load(array.copy()._view)
        return home, home

    def fill(self, value: Any) -> Any:
        if not self.shape:
            return value
        return defer(Scalar(value), self.shape, self.get_guide())

    def run_into(self, action: str, home: Load, roots: Sequence[Node],
                 dtype: DType) -> Array:
        result = allocate(self.array._context,
                          self.get_guide().inherit_layout(self.shape), dtype)
        Body(action, self.array.shape, roots,
             result._view.renumber(self.kept, self.array.shape), home).run()
        return result

    def deliver(self, result: Any, out: Any) -> Any:
        if self.keepdims and self.array.ndim:
            if not self.shape:
                result = defer(Scalar(result), (), self.get_guide())
            result = np.expand_dims(result, self.axes)
        if out is None:
            return result
        if out.shape != result.shape:
            raise ValueError(f"out has the shape {out.shape}, but the result "
                             f"has {result.shape}")
        out[...] = result
        return out


def _reduce(ufunc: np.ufunc, array: Any, axis: Any = 0,
            dtype: DTypeLike = None, out: Sequence[Any] = (None,),
            keepdims: bool = False, where: Any = True, **initial: Any) -> Any:
    if not isinstance(array, Array):
        return NotImplemented
    if dtype is None and out[0] is not None:
        dtype = out[0].dtype
    mask = None
    if where is not True:
        check_assignable(np.shape(where), array.shape)
        mask = Operands([array, where]).values[1]
        np.asarray(stand_in(mask)).astype(bool, casting="safe")  # May raise.
    is_plain = not initial and (axis is None or type(axis) is int)
    find_probe: Any = _probe if is_plain else _probe.__wrapped__
    probe, wide, action = find_probe(
        ufunc, array.shape, array.dtype, axis,
        None if dtype is None else np.dtype(dtype), mask is not None,
        **initial)
    final = to_dtype(probe.dtype)

    reduction = _Reduction(array, axis, keepdims)
    if array.size == 0:
        value = probe.flat[0] if probe.size else final.type(0)
        return reduction.deliver(reduction.fill(value), out[0])
    node, home = reduction.find_home()
    roots = [cast(cast(node, final), wide)]
    if mask is not None:
        roots.append(to_node(mask, BOOL))
    if reduction.shape:
        result = reduction.run_into(action, home, roots, wide)
    else:
        result, = Body(action, array.shape, roots, None, home, (wide,)).run()
    del node, home, roots
    if initial.get("initial") is not None:
        result = ufunc(result,
                       np.asarray(initial["initial"], final)[()], dtype=wide)
    return reduction.deliver(result.astype(final, copy=False), out[0])


def _locate(ufunc: np.ufunc, array: Array, axis: Optional[int], out: Any,
            keepdims: bool) -> Any:
    (np.argmin if ufunc is np.minimum else np.argmax)(
        _shrink(array.shape, array.dtype), axis)
    action = _name_action(ufunc, array.dtype) + " location"
    reduction = _Reduction(array, axis, keepdims)
    if array.size == math.prod(reduction.shape):
        return reduction.deliver(reduction.fill(_INDEX.type(0)), out)
    # Of equal values the first in the order of the storage counts.
    node, home = reduction.find_home(in_order=not reduction.shape)
    if reduction.shape:
        result = reduction.run_into(action, home, [node], _INDEX)
    else:
        _, *place = Body(action, array.shape, [node], None, home,
                         (array.dtype, *[_INDEX] * array.ndim)).run()
        result = np.ravel_multi_index(place[::-1], array.shape)
    return reduction.deliver(result, out)


def _argmin(a: Array, axis: Optional[int] = None, out: Any = None, *,
            keepdims: bool = False) -> Any:
    return _locate(np.minimum, a, axis, out, keepdims)


def _argmax(a: Array, axis: Optional[int] = None, out: Any = None, *,
            keepdims: bool = False) -> Any:
    return _locate(np.maximum, a, axis, out, keepdims)


def _average(a: Array, axis: Any, dtype: DTypeLike, out: Any, keepdims: bool,
             ddof: float = 0) -> Any:
    final = np.mean(np.ones(1, a.dtype), dtype=dtype).dtype
    reduction = _Reduction(a, axis, keepdims)
    count = math.prod(a.shape[x] for x in reduction.axes)
    total = a.sum(axis,
                  np.promote_types(final, float) if dtype is None else dtype)
    return reduction.deliver((total / max(count - ddof, 0)).astype(final), out)


def _mean(a: Array, axis: Any = None, dtype: DTypeLike = None, out: Any = None,
          keepdims: bool = False) -> Any:
    return _average(a, axis, dtype, out, keepdims)


def _var(a: Array, axis: Any = None, dtype: DTypeLike = None, out: Any = None,
         ddof: float = 0, keepdims: bool = False) -> Any:
    deviation = a - a.mean(axis, dtype, keepdims=axis is not None)
    if deviation.dtype.kind == "c":
        deviation = abs(deviation)
    return _average(np.square(deviation), axis, dtype, out, keepdims, ddof)


def _std(a: Array, axis: Any = None, dtype: DTypeLike = None, out: Any = None,
         ddof: float = 0, keepdims: bool = False) -> Any:
    return np.sqrt(_var(a, axis, dtype, out, ddof, keepdims), out)


def _count_nonzero(a: Array, axis: Any = None, *,
                   keepdims: bool = False) -> Any:
    return a.astype(bool).sum(axis, keepdims=keepdims)


handlers.update({"reduce": _reduce, np.argmin: _argmin, np.argmax: _argmax,
                 np.mean: _mean, np.var: _var, np.std: _std,
                 np.count_nonzero: _count_nonzero})
