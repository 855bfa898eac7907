"""The functions of libhpf.so, as include/hpf-c declares them."""

import ctypes
from ctypes import (POINTER, c_bool, c_char_p, c_int, c_int8, c_int64,
                    c_size_t, c_void_p)
from pathlib import Path
from typing import Any, Optional, Sequence

# Calls keep the interpreter's lock, so that no other thread can free an array
# in the middle of a statement.
library = ctypes.PyDLL(str(Path(__file__).with_name("libhpf.so")))


class Dimension(ctypes.Structure):
    _fields_ = [("extent", c_int64), ("format", c_int64),
                ("block_size", c_int64), ("processors", c_int64)]


class Buffer(ctypes.Structure):
    _fields_ = [("data", c_void_p), ("strides", POINTER(c_int64)),
                ("order", c_int64)]


class StringRef(ctypes.Structure):
    _fields_ = [("data", c_void_p), ("length", c_size_t)]

    @classmethod
    def from_param(cls, text: str) -> "StringRef":
        encoded = c_char_p(text.encode())
        return cls(ctypes.cast(encoded, c_void_p), len(encoded.value or b""))


StringCallback = ctypes.CFUNCTYPE(None, StringRef, c_void_p)


def integers(values: Sequence[int]) -> "ctypes.Array[c_int64]":
    return (c_int64 * len(values))(*values)


def call_for_text(function: Any, *arguments: object) -> tuple[Any, str]:
    """The result of a function that ends in a callback, and what that got."""
    parts = []

    def append(part: StringRef, _: None) -> None:
        parts.append(ctypes.string_at(part.data or 0, part.length))

    result = function(*arguments, StringCallback(append), None)
    return result, b"".join(parts).decode()


def _declare(result: Optional[type], name: str, *parameters: type) -> None:
    function = getattr(library, name)
    function.restype, function.argtypes = result, parameters


# Handles are pointers, or structures of one, which are passed alike.
_handle = c_void_p
_status, _logical = c_int, c_int8
_callback = (StringCallback, c_void_p)
_array_shape = (_handle, c_int64, c_int64, c_void_p)

_declare(_handle, "hpfContextCreateFromFortran", c_int)
_declare(None, "hpfContextDestroy", _handle)
_declare(c_char_p, "hpfContextTakeError", _handle)
_declare(_status, "hpfContextCall", _handle, c_void_p, c_void_p)
_declare(c_int, "hpfContextAny", _handle, c_int)
_declare(_status, "hpfContextCreateArray", *_array_shape, POINTER(_handle))
_declare(_status, "hpfContextWrapArray", *_array_shape, POINTER(Buffer),
         POINTER(_handle))
_declare(_status, "hpfContextWrapOnRoot", *_array_shape, c_int64,
         POINTER(Buffer), POINTER(_handle))
_declare(None, "hpfArrayDestroy", _handle)
_declare(c_void_p, "hpfArrayGetData", _handle)
_declare(c_int64, "hpfArrayGetLocalExtent", _handle, c_int64)
_declare(None, "hpfArrayGetGlobalIndices", _handle, c_int64, c_void_p)
_declare(_status, "hpfArrayGetElement", _handle, c_void_p, c_void_p)
_declare(_status, "hpfArraySetElement", _handle, c_void_p, c_void_p)

_declare(None, "hpfRegisterAllDialects", _handle)
_declare(_logical, "hpfCheckStrategy", StringRef, *_callback)
_declare(_handle, "hpfCreateLowerBlockCyclicPass", StringRef)
_declare(_handle, "hpfJitCreate", *_callback)
_declare(_logical, "hpfJitAddModule", _handle, _handle, StringRef, *_callback)
_declare(c_void_p, "hpfJitLookup", _handle, StringRef, *_callback)
_declare(_logical, "hpfExplainModule", _handle, c_int64, StringRef, *_callback)
_declare(_logical, "hpfExplainOwnership", _handle, c_int64, StringRef,
         *_callback)

_declare(_handle, "mlirDialectRegistryCreate")
_declare(None, "mlirDialectRegistryDestroy", _handle)
_declare(_handle, "mlirContextCreateWithRegistry", _handle, c_bool)
_declare(_handle, "mlirTypeParseGet", _handle, StringRef)
_declare(_handle, "mlirModuleCreateParse", _handle, StringRef)
_declare(_handle, "mlirModuleGetOperation", _handle)
_declare(None, "mlirModuleDestroy", _handle)
_declare(None, "mlirOperationPrint", _handle, *_callback)
_declare(_handle, "mlirPassManagerCreate", _handle)
_declare(None, "mlirPassManagerAddOwnedPass", _handle, _handle)
_declare(_logical, "mlirPassManagerRunOnOp", _handle, _handle)
_declare(None, "mlirPassManagerDestroy", _handle)
