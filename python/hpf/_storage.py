"""The runtime's arrays.

The runtime's first dimension is the fastest, and NumPy's last axis is, so all
that goes to the runtime or the compiler lists the axes in reverse.
"""

import ctypes
import math
import weakref
from contextlib import nullcontext
from functools import cache
from typing import Any, Optional, Sequence

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._capi import Buffer, Dimension, integers, library
from ._context import Context
from ._layout import Format, Layout

DType = np.dtype[Any]


def to_dtype(dtype: DTypeLike) -> DType:
    """The native form of a type that arrays may have."""
    given = np.dtype(dtype)
    if given.char not in "?bBhHiIlLqQefdFD":
        raise TypeError(f"the dtype {given} is not supported; elements are "
                        "booleans, integers, floats up to float64, or complex")
    return _make_native(given)


@cache
def _make_native(dtype: DType) -> DType:
    return np.dtype(dtype.str[1:])


def _describe(extent: int, form: Optional[Format], ranks: int) -> Dimension:
    undistributed, block, sized_block, cyclic = range(4)
    if form is None:
        return Dimension(extent, undistributed, 1, 1)
    if form.name == "cyclic":
        return Dimension(extent, cyclic, form.block_size or 1, ranks)
    return Dimension(extent, sized_block if form.block_size else block,
                     form.block_size or 1, ranks)


def _describe_memory(memory: NDArray[Any]) -> Buffer:
    if memory.flags.c_contiguous:
        return Buffer(memory.ctypes.data)
    return Buffer(memory.ctypes.data, integers(
        [stride // memory.itemsize for stride in reversed(memory.strides)]))


class Storage:
    """Creation is collective, unless it wraps memory. Freeing is local."""

    handle = 0
    # Whether this rank has handed out its part, and whether all ranks know
    # that one of them has.
    is_exposed = False
    is_known_exposed = False
    # The complex storage whose real or imaginary parts these are.
    _base: Optional["Storage"] = None
    _version: Optional["weakref.ref[Version]"] = None

    def __init__(self, context: Context, layout: Layout, dtype: DType,
                 memory: Optional[NDArray[Any]] = None,
                 root: Optional[int] = None) -> None:
        """`memory` is this rank's part, with descending strides. With `root`,
        it is that rank's whole array."""
        self.context, self.layout, self.dtype = context, layout, dtype
        self.root = root
        self.size = math.prod(layout.shape)
        self._memory = memory
        # The runtime has no arrays without dimensions.
        axes = [*zip(*layout.reverse())] or [(1, None, 1)]
        dimensions = (Dimension * len(axes))(*[_describe(*x) for x in axes])
        common = (context.get_handle(), dtype.itemsize, len(axes))
        handle = ctypes.c_void_p()
        # Only a large array can be too much for some of the ranks.
        is_large = memory is None and self.size * dtype.itemsize > 1 << 20
        with context.agree() if is_large else nullcontext():
            if memory is None:
                failed = library.hpfContextCreateArray(*common, dimensions,
                                                       handle)
            elif root is None:
                failed = library.hpfContextWrapArray(
                    *common, dimensions, _describe_memory(memory), handle)
            else:
                failed = library.hpfContextWrapOnRoot(
                    *common, integers([axis[0] for axis in axes]), root,
                    _describe_memory(memory), handle)
            if failed:
                context.fail()
            self.handle = handle.value or 0
            context.arrays += 1
        self.word = bytes(handle)

    def __del__(self, destroy: Any = library.hpfArrayDestroy) -> None:
        if self.handle and self.context.handle:
            self.context.arrays -= 1
            destroy(self.handle)

    @property
    def __array_interface__(self) -> dict[str, object]:
        """Lets the local part keep its storage alive."""
        self.context.get_handle()
        shape = [library.hpfArrayGetLocalExtent(self.handle, dimension)
                 for dimension in reversed(range(len(self.layout.shape)))]
        # An empty part may have no address, which NumPy does not accept.
        address = library.hpfArrayGetData(self.handle) or self.handle
        return {"version": 3, "shape": tuple(shape), "typestr": self.dtype.str,
                "data": (address, False)}

    def get_local(self) -> NDArray[Any]:
        return np.asarray(self) if self._memory is None else self._memory

    def get_part(self, name: str) -> "Storage":
        """The `real` or `imag` parts, in the same memory."""
        memory = getattr(self.get_local(), name)
        part = Storage(self.context, self.layout, memory.dtype, memory)
        part._base = self
        # It does not learn of changes to the base.
        part.is_exposed = part.is_known_exposed = True
        return part

    def get_indices(self) -> list[NDArray[np.int64]]:
        """For each axis, the global indices that this rank holds."""
        indices = [np.empty(n, np.int64) for n in self.get_local().shape]
        for dimension, values in enumerate(reversed(indices)):
            library.hpfArrayGetGlobalIndices(self.handle, dimension,
                                             values.ctypes.data)
        return indices

    def get_element(self, indices: Sequence[int]) -> Any:
        self.context.get_handle()
        value = np.empty((), self.dtype)
        if library.hpfArrayGetElement(self.handle,
                                      integers(indices[::-1] or [0]),
                                      value.ctypes.data):
            self.context.fail()
        return value[()]

    def set_element(self, indices: Sequence[int], value: np.generic) -> None:
        self.context.get_handle()
        self.prepare_write()
        if library.hpfArraySetElement(self.handle,
                                      integers(indices[::-1] or [0]),
                                      value.tobytes()):
            self.context.fail()

    def take_snapshot(self) -> "Storage":
        """A copy that this rank makes on its own."""
        return Storage(self.context, self.layout, self.dtype,
                       self.get_local().copy())

    def get_version(self) -> "Version":
        version = self._version() if self._version else None
        if version is None:
            version = Version(self)
            self._version = weakref.ref(version)
        if self.is_exposed:
            self.prepare_write()
        return version

    def prepare_write(self) -> None:
        """Local, so it may depend on who still needs the old values."""
        if self._base:
            self._base.prepare_write()
        if self._version is not None:
            if version := self._version():
                version.storage = self.take_snapshot()
            self._version = None

    def expose(self) -> NDArray[Any]:
        if self._base:
            self._base.expose()
        self.prepare_write()
        self.is_exposed = True
        self.is_known_exposed |= self.context.size == 1
        return self.get_local()


class Version:
    """The values that a storage had at some time: itself, or a snapshot."""

    def __init__(self, storage: Storage) -> None:
        self.storage = storage
