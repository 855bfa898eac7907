"""Distributed arrays with NumPy's slicing, for programs that use mpi4py."""

from . import _functions, _indexing, _reductions  # noqa: F401
from ._array import Array
from ._creation import (arange, empty, from_numpy, fromfunction, full, ones,
                        zeros)
from ._files import load, save
from ._layout import Format, block, cyclic
from ._statement import Statement, record, strategy

__all__ = ["Array", "Format", "Statement", "arange", "block", "cyclic",
           "empty", "from_numpy", "fromfunction", "full", "load", "ones",
           "record", "save", "strategy", "zeros"]
