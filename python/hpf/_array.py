"""The distributed array."""

import html
import math
import operator
from typing import Any, Callable, Iterator, NoReturn, Optional, SupportsIndex

import numpy as np
from mpi4py import MPI
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike, NDArray

from . import _compiler, _expression
from ._context import Context
from ._expression import Body, Load, Node, Scalar, cast
from ._ir import spell_upright
from ._layout import Dist, DistLike, Layout, Shape, ShapeLike
from ._storage import DType, Storage, to_dtype
from ._view import View, expand_key, is_basic, normalize_axes

# What other modules implement: NumPy's functions, the methods of ufuncs by
# name, and `take` and `put` for indices that are arrays.
handlers: dict[object, Callable[..., Any]] = {}

# A longer expression would take too long to compile.
_MAX_COST = 32
# A pending expression may come to need a snapshot of all that it reads from.
_MAX_SNAPSHOT_RATIO = 16
_MAX_SELECTIONS = 64
_MAX_DEPTH = 2
_PLAIN_INDICES = {slice, int, type(None), type(Ellipsis)}
_POWERS: dict[float, np.ufunc] = {2: np.square, .5: np.sqrt, -1: np.reciprocal}


class Array(NDArrayOperatorsMixin):
    """An array whose elements are dealt to the ranks of a communicator. All of
    those ranks use it in the same way, as if it were a NumPy array."""

    # A pending array has a node, and lies like its view once it is evaluated.
    _node: Optional[Node] = None

    def __init__(self, view: View) -> None:
        """Use `hpf.from_numpy`, `hpf.zeros` and the like."""
        self._view, self._shape = view, view.shape
        self._dtype, self._context = view.storage.dtype, view.storage.context

    @property
    def shape(self) -> Shape:
        return self._shape

    @property
    def dtype(self) -> DType:
        return self._dtype

    @property
    def ndim(self) -> int:
        return len(self._shape)

    @property
    def size(self) -> int:
        return math.prod(self._shape)

    @property
    def itemsize(self) -> int:
        return self._dtype.itemsize

    @property
    def nbytes(self) -> int:
        return self.size * self.itemsize

    @property
    def comm(self) -> MPI.Intracomm:
        return self._context.comm

    @property
    def dist(self) -> Dist:
        """The format of each axis; for a view, of its base's axis."""
        return self._get_layout().dist if self._node else self._view.get_dist()

    @property
    def grid(self) -> Shape:
        """The number of ranks along each distributed axis."""
        if self._node:
            return self._get_layout().grid
        counts = dict(
            zip(self._view.axes, self._view.storage.layout.processors))
        return tuple(counts[axis] for axis, form in enumerate(self.dist)
                     if form)

    def _get_layout(self) -> Layout:
        return self._view.inherit_layout(self._shape)

    def _get_node(self) -> Node:
        return self._node or Load(self._view)

    def _evaluate(self) -> View:
        if self._node:
            self._view = self._copy_to(self._get_layout())._view
            self._node = None
        return self._view

    def _copy_to(self, layout: Layout) -> "Array":
        result = allocate(self._context, layout, self._dtype)
        _expression.assign(result._view, self._get_node())
        return result

    def _get_whole_view(self) -> View:
        view = self._evaluate()
        if not view.covers_storage():
            raise ValueError("a section has no local part of its own; use "
                             "that of its base, or of its copy()")
        return view

    @property
    def local(self) -> NDArray[Any]:
        """A view of the elements that this rank holds."""
        view = self._get_whole_view()
        stored = [axis for axis in view.axes if axis is not None]
        added = [axis for axis in range(self.ndim) if axis not in stored]
        return np.expand_dims(
            view.storage.expose().transpose(np.argsort(stored)), added)

    @property
    def local_indices(self) -> tuple[NDArray[np.int64], ...]:
        """For each axis, the global indices of `local`."""
        view = self._get_whole_view()
        indices = dict(zip(view.axes, view.storage.get_indices()))
        return tuple(indices.get(axis, np.zeros(1, np.int64))
                     for axis in range(self.ndim))

    def to_numpy(self, root: Optional[SupportsIndex] = None) -> Any:
        """A copy of the whole array on every rank, or on `root` alone, while
        the others get None."""
        context, rank = self._context, check_root(self._context, root)
        is_wanted = rank in (None, context.rank)
        with context.agree():
            whole = np.empty(self._shape if is_wanted else 0, self._dtype)
        storage = Storage(context, Layout.replicated(self._shape), self._dtype,
                          whole, rank)
        # Each element is computed once, not on every rank.
        _expression.copy(View.whole(storage), self._evaluate())
        return whole if is_wanted else None

    def copy(self) -> "Array":
        return self._copy_to(self._get_layout())

    def redistribute(self, dist: DistLike = None,
                     grid: Optional[ShapeLike] = None) -> "Array":
        """A copy with another distribution."""
        return self._copy_to(
            Layout.create(self._shape, self._context.size, dist, grid))

    def astype(self, dtype: DTypeLike, *, casting: Any = "unsafe",
               copy: bool = True) -> "Array":
        new = to_dtype(
            np.empty(0, self._dtype).astype(dtype, casting=casting).dtype)
        if new == self._dtype and not copy:
            return self
        return defer(cast(self._get_node(), new), self._shape, self._view)

    def fill(self, value: object) -> None:
        self[...] = value

    # Indexing

    def _select(self, key: Any) -> tuple[Optional[View], bool]:
        """The view, unless arrays index, and whether it means one element."""
        view = self._evaluate()
        if key is Ellipsis:
            return view, False
        key = key if isinstance(key, tuple) else (key,)
        # A slice has no hash before Python 3.12.
        text = repr(key) if _PLAIN_INDICES.issuperset(map(type, key)) else ""
        if (part := view.selections.get(text)) is None:
            if not all(map(is_basic, key)):
                return None, False
            used = len(key) - key.count(None) - key.count(Ellipsis)
            part = view.select(expand_key(key, used, len(view.shape)))
            # An object other than a number may print alike, but have changed.
            if text and "<" not in text and view.depth < _MAX_DEPTH:
                part.depth = view.depth + 1
                if len(view.selections) == _MAX_SELECTIONS:
                    view.selections.clear()
                view.selections[text] = part
        return part, not part.shape and Ellipsis not in key

    def __getitem__(self, key: Any) -> Any:
        view, is_element = self._select(key)
        if view is None:
            return handlers["take"](self, key)
        if is_element:
            return view.storage.get_element(view.get_first_indices())
        return Array(view)

    def __setitem__(self, key: Any, value: object) -> None:
        target = self._select(key)[0]
        if target is None:
            handlers["put"](self, key, value)
        elif isinstance(value, np.floating):
            # Unlike a cast, this refuses to make an integer of a NaN.
            element = np.empty(1, self._dtype)
            element[0] = value
            assign(target, element[0])
        elif (isinstance(value, Array) and value._node is None
              and value._shape == target.shape and value._dtype == self._dtype
              and value._context is self._context):
            _expression.copy(target, value._view)
        else:
            assign(target, value)

    def __delitem__(self, key: Any) -> NoReturn:
        raise ValueError("cannot delete array elements")

    def __len__(self) -> int:
        if not self._shape:
            raise TypeError("len() of unsized object")
        return self._shape[0]

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, value: object) -> bool:
        return bool(np.any(self == value))

    # Views

    def transpose(self, *axes: Any) -> "Array":
        given = axes[0] if len(axes) == 1 else axes or None
        order = normalize_axes(given, self.ndim)[::-1 if given is None else 1]
        if len(order) != self.ndim:
            raise ValueError("axes don't match array")
        return Array(self._evaluate().transpose(order))

    @property
    def T(self) -> "Array":
        return self.transpose()

    def swapaxes(self, axis1: SupportsIndex, axis2: SupportsIndex) -> "Array":
        order = [*range(self.ndim)]
        (i,), (j,) = (normalize_axes(x, self.ndim) for x in (axis1, axis2))
        order[i], order[j] = j, i
        return self.transpose(order)

    def squeeze(self, axis: Optional[ShapeLike] = None) -> "Array":
        chosen = normalize_axes(axis, self.ndim)
        if axis is not None and any(self._shape[x] != 1 for x in chosen):
            raise ValueError("cannot select an axis to squeeze out which has "
                             "size not equal to one")
        return Array(self._evaluate().select(tuple(
            0 if number in chosen and extent == 1 else slice(None)
            for number, extent in enumerate(self._shape))))

    def _get_part(self, name: str) -> "Array":
        view = self._evaluate()
        return Array(View(view.storage.get_part(name), view.subscripts,
                          view.axes, view.shape))

    @property
    def real(self) -> "Array":
        return self._get_part("real") if self._dtype.kind == "c" else self

    @real.setter
    def real(self, value: object) -> None:
        self.real[...] = value

    @property
    def imag(self) -> "Array":
        if self._dtype.kind == "c":
            return self._get_part("imag")
        return defer(Scalar(self._dtype.type(0)), self._shape, self._view)

    @imag.setter
    def imag(self, value: object) -> None:
        if self._dtype.kind != "c":
            raise TypeError("array does not have imaginary part to set")
        self.imag[...] = value

    # NumPy's protocols, and the methods that build on them

    def __array__(self, dtype: DTypeLike = None, copy: object = None) -> Any:
        return np.asarray(self.to_numpy(), dtype)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any,
                        **options: Any) -> Any:
        if method not in handlers:
            return NotImplemented
        return handlers[method](ufunc, *inputs, **options)

    def __array_function__(self, function: object, types: object,
                           arguments: Any, options: Any) -> Any:
        if function not in handlers:
            return NotImplemented
        return handlers[function](*arguments, **options)

    def __pow__(self, exponent: Any) -> Any:
        """Takes the shortcuts that NumPy's operator takes."""
        if type(exponent) is int and exponent == 2:
            return np.square(self)
        if type(exponent) in (int, float) and self._dtype.kind in "fc":
            if exponent in _POWERS:
                return _POWERS[exponent](self)
        return super().__pow__(exponent)

    def conj(self) -> Any:
        return np.conjugate(self)

    def sum(self, axis: Any = None, *rest: Any, **options: Any) -> Any:
        return np.add.reduce(self, axis, *rest, **options)

    def prod(self, axis: Any = None, *rest: Any, **options: Any) -> Any:
        return np.multiply.reduce(self, axis, *rest, **options)

    def min(self, axis: Any = None, *rest: Any, **options: Any) -> Any:
        return np.minimum.reduce(self, axis, None, *rest, **options)

    def max(self, axis: Any = None, *rest: Any, **options: Any) -> Any:
        return np.maximum.reduce(self, axis, None, *rest, **options)

    def all(self, axis: Any = None, *rest: Any, **options: Any) -> Any:
        return np.logical_and.reduce(self, axis, bool, *rest, **options)

    def any(self, axis: Any = None, *rest: Any, **options: Any) -> Any:
        return np.logical_or.reduce(self, axis, bool, *rest, **options)

    def argmin(self, *arguments: Any, **options: Any) -> Any:
        return np.argmin(self, *arguments, **options)

    def argmax(self, *arguments: Any, **options: Any) -> Any:
        return np.argmax(self, *arguments, **options)

    def mean(self, *arguments: Any, **options: Any) -> Any:
        return np.mean(self, *arguments, **options)

    def var(self, *arguments: Any, **options: Any) -> Any:
        return np.var(self, *arguments, **options)

    def std(self, *arguments: Any, **options: Any) -> Any:
        return np.std(self, *arguments, **options)

    def clip(self, min: Any = None, max: Any = None, out: Any = None) -> Any:
        return np.clip(self, min, max, out)

    def dot(self, other: Any) -> Any:
        return np.dot(self, other)

    # Python's protocols

    def _get_only_element(self, error: type[Exception]) -> Any:
        if self.size != 1:
            raise error(f"an array of shape {self._shape} has no single value")
        return self[(0,) * self.ndim]

    def item(self) -> Any:
        return self._get_only_element(ValueError).item()

    def __bool__(self) -> bool:
        return bool(self._get_only_element(ValueError))

    def __int__(self) -> int:
        return int(self._get_only_element(TypeError))

    def __float__(self) -> float:
        return float(self._get_only_element(TypeError))

    def __complex__(self) -> complex:
        return complex(self._get_only_element(TypeError))

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "Array":
        return self.copy()

    def __reduce__(self) -> NoReturn:
        raise TypeError("cannot pickle an hpf.Array; use to_numpy or hpf.save")

    def __repr__(self) -> str:
        return (f"hpf.Array(shape={self._shape}, dtype={self._dtype}, "
                f"dist={self.dist}, grid={self.grid})")

    def _repr_html_(self) -> str:
        layout = (self._get_layout() if self._node
                  else self._view.storage.layout)
        is_view = not self._node and not self._view.is_whole()
        return (f"<p><code>{html.escape(repr(self))}</code>"
                f"{', a view of:' if is_view else ''}</p>"
                + _compiler.draw_ownership(spell_upright(layout, self._dtype),
                                           self._context.size))


def allocate(context: Context, layout: Layout, dtype: DType) -> Array:
    return Array(View.whole(Storage(context, layout, dtype)))


def wrap(context: Context, whole: NDArray[Any]) -> Array:
    """Presents what every rank has as a replicated array."""
    memory = np.require(whole, to_dtype(whole.dtype), ["C", "A", "E"])
    return Array(View.whole(Storage(context, Layout.replicated(memory.shape),
                                    memory.dtype, memory)))


def check_root(context: Context,
               root: Optional[SupportsIndex]) -> Optional[int]:
    if root is None:
        return None
    if not 0 <= operator.index(root) < context.size:
        raise ValueError(f"root is {root}, but the communicator has "
                         f"{context.size} ranks")
    return operator.index(root)


def check_context(context: Context, array: Array) -> None:
    if array._context is not context:
        raise ValueError("the arrays belong to different communicators")


def check_assignable(shape: Shape, target: Shape) -> None:
    if shape == target or not shape:
        return
    surplus = max(len(shape) - len(target), 0)
    if any(extent not in (1, wanted) for extent, wanted
           in zip(shape[::-1], (*target[::-1], *[1] * surplus))):
        raise ValueError(f"could not broadcast input array from shape {shape} "
                         f"into shape {target}")


def _hold(node: Node) -> None:
    for load in node.loads:
        if not load.version:
            load.version = load.view.storage.get_version()


def defer(node: Node, shape: Shape, guide: View) -> Array:
    """The array of an expression, which will lie like `guide`. Whether it is
    evaluated now depends only on what all ranks know."""
    result = Array(guide)
    result._node, result._shape, result._dtype = node, shape, node.dtype
    room = _MAX_SNAPSHOT_RATIO * math.prod(shape)
    can_wait = node.cost <= _MAX_COST
    for load in node.loads:
        storage = load.view.storage
        if not load.version and (storage.is_known_exposed
                                 or storage.size > room):
            can_wait = False
    if can_wait:
        _hold(node)
    else:
        result._evaluate()
    return result


def assign(target: View, value: object, mask: Optional[Node] = None) -> None:
    storage = target.storage
    if not isinstance(value, Array):
        values = np.asarray(value, storage.dtype)
        is_nested = isinstance(value, (list, tuple))
        if is_nested and values.ndim > len(target.shape):
            raise ValueError("setting an array element with a sequence")
        check_assignable(values.shape, target.shape)
        if values.size != 1:
            value = wrap(storage.context, values)
        elif target.shape or mask:
            return _expression.assign(target, Scalar(values.flat[0]), mask)
        else:
            return storage.set_element(target.get_first_indices(),
                                       values.flat[0])
    assert isinstance(value, Array)
    check_context(storage.context, value)
    check_assignable(value._shape, target.shape)
    if value._dtype.kind == "c" and storage.dtype.kind not in "bc":
        np.empty(0, value._dtype).astype(storage.dtype)  # Warns.

    if (value._node and not mask and value._shape == target.shape
            and value._dtype == storage.dtype and target.size
            and storage in [load.view.storage for load in value._node.loads]):
        # The value could be kept by a snapshot of the target, but the target
        # is about to hold it anyway.
        body = Body("assign", target.shape, [value._node], target)
        value._node = Load(target)
        body.run()
        _hold(value._node)
    else:
        _expression.assign(target, value._get_node(), mask)
