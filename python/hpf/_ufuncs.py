"""Ufuncs on distributed arrays.

NumPy decides types and raises exceptions: each ufunc is first called on empty
arrays.
"""

from operator import attrgetter
from typing import Any, Optional, Sequence

import numpy as np

from . import _expression
from ._array import (Array, allocate, check_context, defer, handlers, wrap)
from ._context import Context
from ._expression import Apply, Load, Node, Scalar, cast
from ._layout import Layout, Shape
from ._operations import find_recipe
from ._storage import DType, to_dtype
from ._view import View

_PREDICATES = {np.equal, np.not_equal, np.less, np.less_equal, np.greater,
               np.greater_equal, np.isnan, np.isinf, np.isfinite}
BOOL = np.dtype(bool)
# The types of the operands and of the result, for recent calls that fused.
_fused_types: dict[tuple[Any, ...], tuple[DType, DType]] = {}
_MAX_FUSED_TYPES = 1024


class Operands:
    """The inputs of an elementwise operation, broadcast together. Each is an
    `Array` with axes, or else stays the scalar that NumPy would see."""

    def __init__(self, inputs: Sequence[Any],
                 outputs: Sequence[Array] = ()) -> None:
        given = [x for x in (*outputs, *inputs) if isinstance(x, Array)]
        self.context: Context = given[0]._context
        for array in given:
            check_context(self.context, array)
        # Results lie like the largest distributed operand.
        self.guide: View = max([array._view for array in given],
                               key=attrgetter("weight"))
        self.values = [*map(self._adopt, inputs)]
        shapes = {x._shape for x in (*self.values, *outputs)
                  if isinstance(x, Array)}
        self.shape: Shape = (shapes.pop() if len(shapes) == 1
                             else np.broadcast_shapes(*shapes))
        for output in outputs:
            if output._shape != self.shape:
                raise ValueError(
                    f"non-broadcastable output operand with shape "
                    f"{output._shape} doesn't match the broadcast shape "
                    f"{self.shape}")

    def _adopt(self, value: Any) -> Any:
        if isinstance(value, Array):
            return value if value._shape else value[()]
        if np.isscalar(value) or np.ndim(value) == 0:
            return value
        # The caller may change its array before the expression is evaluated.
        return wrap(self.context, np.array(value, order="C"))


def stand_in(value: Any) -> Any:
    return np.empty(0, value._dtype) if isinstance(value, Array) else value


def to_node(value: Any, dtype: DType) -> Node:
    if isinstance(value, Array):
        return cast(value._get_node(), dtype)
    return Scalar(np.asarray(value).astype(dtype).flat[0])


def _find_loop(ufunc: np.ufunc, probes: Sequence[Any],
               result: DType) -> Optional[DType]:
    """The type that the operands are cast to, if the ufunc fuses."""
    if getattr(np, ufunc.__name__, None) is not ufunc:
        return None
    kinds = {np.asarray(probe).dtype.kind for probe in probes}
    loop = np.result_type(*probes) if ufunc in _PREDICATES else result
    # Casts would lose part of a complex number, or a large integer's order.
    is_exact = not ("c" in kinds and loop.kind not in "bc" or
                    kinds == {"i", "u"} and loop.kind == "f" or "O" in kinds)
    fuses = loop.char not in "gG" and find_recipe(ufunc.__name__, loop)
    return loop if is_exact and fuses else None


def _get_part(value: Any, layout: Layout) -> Any:
    """What this rank would hold of `value` in `layout`."""
    if not isinstance(value, Array):
        return value
    if not value._node:
        view = value._view
        if view.storage.layout == layout and view.is_whole():
            return view.storage.get_local()
    return value._copy_to(layout)._view.storage.get_local()


def _call_on_parts(ufunc: np.ufunc, operands: Operands,
                   dtypes: Sequence[DType], options: Any) -> list[Array]:
    layout = operands.guide.inherit_layout(operands.shape)
    *parts, where = (_get_part(value, layout) for value in operands.values)
    results = [allocate(operands.context, layout, dtype) for dtype in dtypes]
    parts += [result._view.storage.get_local() for result in results]
    with operands.context.agree():
        ufunc(*parts, where=where, **options)
    return results


def _call_on_wholes(ufunc: np.ufunc, inputs: Sequence[Any], where: Any,
                    options: Any) -> Any:
    *wholes, where = (x.to_numpy() if isinstance(x, Array) else x
                      for x in (*inputs, where))
    return ufunc(*wholes, where=where, **options)


def _name_types(ufunc: np.ufunc, inputs: Sequence[Any], out: Sequence[Any],
                where: Any) -> Optional[tuple[tuple[Any, ...], Array]]:
    """All that the types of a call depend on, and the array that its result
    would lie like. None unless its arrays have one shape and communicator, and
    its scalars are Python's."""
    key: list[Any] = [ufunc]
    guide: Any = None
    for value in *out, *inputs, where:
        if type(value) is Array:
            if guide is None:
                guide = value
            elif (value._shape != guide._shape
                  or value._context is not guide._context):
                return None
            elif value._view.weight > guide._view.weight:
                guide = value
            key.append(value._dtype.char)
        elif type(value) in (bool, int, float, complex):
            key.append(repr(value))
        else:
            return None
    return (tuple(key), guide) if guide._shape else None


def _fuse(ufunc: np.ufunc, values: Sequence[Any], loop: DType,
          result: DType) -> Node:
    return Apply(ufunc.__name__, result,
                 *[to_node(value, loop) for value in values])


def _call(ufunc: np.ufunc, *inputs: Any, out: Sequence[Any] = (),
          where: Any = True, **options: Any) -> Any:
    if ufunc.signature:
        if ufunc not in handlers:
            return NotImplemented
        return handlers[ufunc](*inputs, *out, **options)
    named = None if options else _name_types(ufunc, inputs, out, where)
    if named and (types := _fused_types.get(named[0])):
        node = _fuse(ufunc, inputs, *types)
        if not out:
            return defer(node, named[1]._shape, named[1]._view)
        _expression.assign(out[0]._evaluate(), node,
                           None if where is True else to_node(where, BOOL))
        return out[0]

    outputs = [each for each in out if isinstance(each, Array)]
    if out and not outputs:
        return _call_on_wholes(ufunc, inputs, where, {"out": out, **options})
    if any(isinstance(each, np.ndarray) for each in out):
        return NotImplemented
    operands = Operands([*inputs, where], outputs)
    *values, mask = operands.values
    if not operands.shape and not outputs:
        return ufunc(*values, where=mask, **options)

    probes = [*map(stand_in, values)]
    if out or where is not True:
        ufunc(*probes, *map(stand_in, out), where=stand_in(mask), **options)
    found = ufunc(*probes, **options)
    dtypes = [to_dtype(np.asarray(each).dtype)
              for each in (found if ufunc.nout > 1 else [found])]
    loop = None if "signature" in options else _find_loop(
        ufunc, probes, dtypes[0])

    if loop is None:
        results = _call_on_parts(ufunc, operands, dtypes, options)
        nodes: list[Node] = [Load(result._view) for result in results]
    else:
        if len(_fused_types) == _MAX_FUSED_TYPES:
            _fused_types.clear()
        if named:
            _fused_types[named[0]] = loop, dtypes[0]
        nodes = [_fuse(ufunc, values, loop, dtypes[0])]
        results = [*out] or [defer(nodes[0], operands.shape, operands.guide)]
    for number, output in enumerate(out):
        if output is not None:
            _expression.assign(output._evaluate(), nodes[number],
                               None if where is True else to_node(mask, BOOL))
            results[number] = output
    return tuple(results) if ufunc.nout > 1 else results[0]


def _outer(ufunc: np.ufunc, left: Any, right: Any, **options: Any) -> Any:
    left = left if isinstance(left, Array) else np.asarray(left)
    return ufunc(left[(..., *[None] * np.ndim(right))], right, **options)


def _where(condition: Any, *choices: Any) -> Any:
    if not choices:
        return np.nonzero(condition.to_numpy())
    operands = Operands([condition, *choices])
    probe: Any = np.where(*map(stand_in, operands.values))
    if not operands.shape:
        return probe
    dtype = to_dtype(probe.dtype)
    test, first, second = operands.values
    return defer(Apply("where", dtype, to_node(first, dtype),
                       to_node(second, dtype), to_node(test, BOOL)),
                 operands.shape, operands.guide)


handlers.update({"__call__": _call, "outer": _outer, np.where: _where})
