"""Ufuncs on distributed arrays.

NumPy decides types and raises exceptions: each ufunc is first called on empty
arrays.
"""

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
        self.guide: View = max(
            (array._view for array in given),
            key=lambda view: (any(view.get_dist()), view.size))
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


def _call(ufunc: np.ufunc, *inputs: Any, out: Sequence[Any] = (),
          where: Any = True, **options: Any) -> Any:
    if ufunc.signature:
        if ufunc not in handlers:
            return NotImplemented
        return handlers[ufunc](*inputs, *out, **options)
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
        nodes = [Apply(ufunc.__name__, dtypes[0],
                       *(to_node(value, loop) for value in values))]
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
