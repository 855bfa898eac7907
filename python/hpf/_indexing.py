"""Indices that are arrays of integers or booleans."""

import operator
from typing import Any, Iterator

import numpy as np

from ._array import (Array, allocate, assign, check_assignable, check_context,
                     handlers, wrap)
from ._layout import Layout, Shape
from ._statement import run_plain
from ._view import View, expand_key, is_basic

_INDEX = np.dtype(np.int64)


def _read_key(array: Array, key: Any) -> tuple[Any, ...]:
    """Each entry becomes a basic index, or an array with axes."""
    def read(index: Any) -> Any:
        if is_basic(index):
            return index
        if isinstance(index, Array):
            check_context(array._context, index)
        elif isinstance(index, (list, tuple, range)) and np.size(index) == 0:
            index = np.asarray(index, _INDEX)
        elif (hasattr(index, "__index__")
              and not isinstance(index, (bool, np.ndarray))):
            return operator.index(index)
        else:
            index = np.asarray(index)
        if index.dtype.kind not in ("biu" if index.ndim else "iu"):
            raise IndexError(
                "only integers, slices (`:`), ellipsis (`...`), None and "
                "integer or boolean arrays are valid indices")
        return index if index.ndim else int(index)

    return tuple(map(read, key if isinstance(key, tuple) else [key]))


def _is_mask(index: Any) -> bool:
    return not is_basic(index) and index.dtype == bool


def _count_axes(index: Any) -> int:
    if index is None or index is Ellipsis:
        return 0
    return int(index.ndim) if _is_mask(index) else 1


def _check_mask(mask: Any, extents: Shape) -> None:
    if mask.shape != extents:
        raise IndexError(f"boolean index of shape {mask.shape} did not match "
                         f"the indexed axes of shape {extents}")


def _replace_masks(key: tuple[Any, ...], shape: Shape) -> Iterator[Any]:
    axis = 0
    for index in key:
        if _is_mask(index):
            _check_mask(index, shape[axis:axis + index.ndim])
            yield from np.nonzero(np.asarray(index))
        else:
            yield index
        axis += _count_axes(index)


class _Selection:
    """A view, and for each of its axes an index into it that broadcasts to the
    shape of what the key selects."""

    def __init__(self, array: Array, key: tuple[Any, ...]) -> None:
        # Beside an array an integer counts as one, for the order of the axes.
        places = [place for place, index in enumerate(key) if not (
            index is None or index is Ellipsis or isinstance(index, slice))]
        are_adjacent = places[-1] - places[0] < len(places)
        key = expand_key(key, sum(map(_count_axes, key)), array.ndim)
        key = tuple(_replace_masks(key, array.shape))
        self.view = array._evaluate().select(tuple(
            index if is_basic(index) else slice(None) for index in key))

        entries = [x for x in key if not isinstance(x, (int, np.integer))]
        arrays = {axis: x for axis, x in enumerate(entries) if not is_basic(x)}
        try:
            common = np.broadcast_shapes(*(x.shape for x in arrays.values()))
        except ValueError:
            raise IndexError(
                "shape mismatch: indexing arrays could not be broadcast "
                f"together with shapes {[x.shape for x in arrays.values()]}"
            ) from None
        first = min(arrays) if are_adjacent else 0
        others = [axis for axis in range(len(entries)) if axis not in arrays]
        extents = [self.view.shape[axis] for axis in others]
        self.shape = (*extents[:first], *common, *extents[first:])

        self.indices: dict[int, Any] = {}
        for axis, index in arrays.items():
            if 0 not in common:
                self._check_bounds(axis, index)
            index = index.astype(_INDEX)
            index = np.where(index < 0, index + self.view.shape[axis], index)
            self._add(axis, index, len(others) - first)
        for place, axis in enumerate(others):
            later = len(others) - 1 - place + (len(common)
                                               if place < first else 0)
            self._add(axis, np.arange(extents[place]), later)

    def _check_bounds(self, axis: int, index: Any) -> None:
        extent = self.view.shape[axis]
        for value in int(index.min()), int(index.max()):
            if not -extent <= value < extent:
                raise IndexError(f"index {value} is out of bounds for an axis "
                                 f"with size {extent}")

    def _add(self, axis: int, index: Any, later_axes: int) -> None:
        self.indices[axis] = index[(..., *[None] * later_axes)]

    def spread(self, layout: Layout) -> list[View]:
        """An index array for each triplet of the view."""
        views = []
        for axis in reversed(self.view.axes):
            if axis is not None:
                views.append(
                    allocate(self.view.storage.context, layout, _INDEX)._view)
                assign(views[-1], self.indices[axis])
        return views


def _allocate(array: Array, shape: Shape) -> Array:
    context = array._context
    return allocate(context, Layout.create(shape, context.size), array.dtype)


def _take(array: Array, key: Any) -> Any:
    has_array = any(isinstance(index, (np.ndarray, Array))
                    for index in (key if isinstance(key, tuple) else [key]))
    key = _read_key(array, key)
    if all(map(is_basic, key)):
        # Even an array without axes selects a copy.
        return array[key].copy() if has_array else array[key]
    selection = _Selection(array, key)
    result = _allocate(array, selection.shape)
    if result.size == 0:
        return result
    if indices := selection.spread(result._view.storage.layout):
        run_plain("take", [result._view, selection.view, *indices])
    else:
        result[...] = Array(selection.view).item()
    return result


def _put(array: Array, key: Any, value: Any) -> None:
    key = _read_key(array, key)
    if all(map(is_basic, key)):
        array[key] = value
        return
    if len(key) == 1 and _is_mask(key[0]) and np.ndim(value) == 0:
        mask = key[0]
        _check_mask(mask, array.shape[:mask.ndim])
        if not isinstance(mask, Array):
            mask = wrap(array._context, mask.copy())
        if mask.ndim < array.ndim:
            mask = mask[(..., *[None] * (array.ndim - mask.ndim))]
        return assign(array._evaluate(), value, mask._get_node())

    selection = _Selection(array, key)
    check_assignable(np.shape(value), selection.shape)
    values = _allocate(array, selection.shape)
    assign(values._view, value)
    if values.size == 0:
        return
    if indices := selection.spread(values._view.storage.layout):
        run_plain("put", [selection.view, values._view, *indices])
    else:
        assign(selection.view, values[(-1,) * values.ndim])


handlers.update(take=_take, put=_put)
