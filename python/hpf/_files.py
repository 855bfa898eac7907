"""Reads and writes .npy files, each rank a range of whole rows."""

import math
import os
import secrets
import shutil
from pathlib import Path
from tokenize import TokenError
from typing import Any, BinaryIO

import numpy as np

from ._array import Array, allocate
from ._context import Context
from ._creation import Comm, Grid
from ._layout import DistLike, Layout, Shape, block
from ._storage import DType, Storage, to_dtype

PathLike = str | os.PathLike[str]
npy: Any = np.lib.format


def _lay_out_slabs(shape: Shape, ranks: int) -> Layout:
    """Each rank's part is contiguous in the file."""
    split = next((axis for axis, n in enumerate(shape) if n > 1), 0)
    return Layout.create(shape, ranks, [block if axis == split else None
                                        for axis in range(len(shape))])


def _seek_part(stream: BinaryIO, start: int, storage: Storage) -> Any:
    """Goes to this rank's slab, and returns that as bytes."""
    part = storage.get_local()
    if part.size and part.ndim:
        first = np.ravel_multi_index(
            [indices[0] for indices in storage.get_indices()],
            storage.layout.shape)
        start += int(first) * part.itemsize
    stream.seek(start)
    return np.ascontiguousarray(part).reshape(-1).view(np.uint8)


def _write_header(path: Path, array: Array) -> int:
    with open(path, "xb") as stream:
        npy.write_array_header_1_0(stream, {
            "descr": array.dtype.str, "fortran_order": False,
            "shape": array.shape})
        return stream.tell()


def save(file: PathLike, array: Array) -> None:
    """Writes what `numpy.save` would. All ranks must see the same folder.
    After a failure an older file is unchanged."""
    if not isinstance(array, Array):
        raise TypeError(f"expected an hpf.Array, not {type(array).__name__}")
    name = os.fspath(file)
    path = Path(name if name.endswith(".npy") else f"{name}.npy").resolve()
    context, view = array._context, array._evaluate()
    layout = _lay_out_slabs(array.shape, context.size)
    if view.storage.layout != layout or not view.is_whole():
        view = array._copy_to(layout)._view

    is_first = context.rank == 0
    draft = context.private.bcast(
        path.with_name(f".{secrets.token_hex(8)}.npy"))
    try:
        with context.agree():
            start = _write_header(draft, array) if is_first else 0
            if is_first and path.is_file():
                shutil.copymode(path, draft)
        start = context.private.bcast(start)
        with context.agree(), open(draft, "r+b") as stream:
            stream.write(_seek_part(stream, start, view.storage))
        with context.agree():
            if is_first:
                os.replace(draft, path)
    except OSError as error:
        error.filename, error.filename2 = os.fspath(path), None
        raise
    finally:
        if is_first and draft.exists():
            draft.unlink()


def _read_header(path: PathLike) -> tuple[Shape, bool, DType, int]:
    with open(path, "rb") as stream:
        try:
            version = npy.read_magic(stream)
            if version not in ((1, 0), (2, 0), (3, 0)):
                raise ValueError(f"the version {version} is unknown")
            read = (npy.read_array_header_1_0 if version == (1, 0)
                    else npy.read_array_header_2_0)
            shape, is_fortran, dtype = read(stream)
        except (ValueError, TokenError) as error:
            raise ValueError(f"{path} is no .npy file: {error}") from None
        start = stream.tell()
        found = os.fstat(stream.fileno()).st_size - start
    needed = math.prod(shape) * to_dtype(dtype).itemsize
    if found < needed:
        raise ValueError(f"{path} has {found} bytes of data, but the shape "
                         f"{shape} needs {needed}")
    return shape, is_fortran, dtype, start


def load(file: PathLike, *, dist: DistLike = None, grid: Grid = None,
         comm: Comm = None) -> Array:
    """Reads a .npy file, which all ranks must see."""
    context = Context.of(comm)
    with context.agree():
        shape, is_fortran, dtype, start = _read_header(os.fspath(file))
    layout = Layout.create(shape, context.size, dist, grid)
    slabs = allocate(
        context, _lay_out_slabs(shape[::-1 if is_fortran else 1],
                                context.size), to_dtype(dtype))
    storage = slabs._view.storage
    with context.agree(), open(file, "rb") as stream:
        part = _seek_part(stream, start, storage)
        if stream.readinto(part) != part.size:
            raise ValueError(f"{file} changed while it was read")
        if not dtype.isnative:
            storage.get_local().byteswap(inplace=True)
    if is_fortran:
        return slabs.T._copy_to(layout)
    return slabs if storage.layout == layout else slabs._copy_to(layout)
