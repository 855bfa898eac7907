"""Compiles, lowers and explains the text of modules."""

from contextlib import contextmanager
from functools import cache
from typing import Any, Iterator

from ._capi import call_for_text, library


def _checked(function: Any, *arguments: object) -> tuple[int, str]:
    result, text = call_for_text(function, *arguments)
    if not result:
        raise RuntimeError(text)
    return result, text


@cache
def _get_context() -> int:
    registry = library.mlirDialectRegistryCreate()
    library.hpfRegisterAllDialects(registry)
    context: int = library.mlirContextCreateWithRegistry(registry, False)
    library.mlirDialectRegistryDestroy(registry)
    return context


@cache
def _get_jit() -> int:
    return _checked(library.hpfJitCreate)[0]


@contextmanager
def _parse(text: str) -> Iterator[int]:
    module = library.mlirModuleCreateParse(_get_context(), text)
    if not module:
        raise RuntimeError(f"cannot parse this module:\n{text}")
    try:
        yield module
    finally:
        library.mlirModuleDestroy(module)


def check_strategy(name: str) -> None:
    if not isinstance(name, str):
        raise TypeError(f"a strategy is a string, not {name!r}")
    is_known, problem = call_for_text(library.hpfCheckStrategy, name)
    if not is_known:
        raise ValueError(problem)


def compile_function(text: str, name: str, strategy: str) -> int:
    """The address of the code of a module's function."""
    with _parse(text) as module:
        _checked(library.hpfJitAddModule, _get_jit(), module, strategy)
    return _checked(library.hpfJitLookup, _get_jit(), name)[0]


def lower(text: str, strategy: str) -> str:
    with _parse(text) as module:
        operation = library.mlirModuleGetOperation(module)
        manager = library.mlirPassManagerCreate(_get_context())
        library.mlirPassManagerAddOwnedPass(
            manager, library.hpfCreateLowerBlockCyclicPass(strategy))
        has_run = library.mlirPassManagerRunOnOp(manager, operation)
        library.mlirPassManagerDestroy(manager)
        if not has_run:
            raise RuntimeError(f"cannot lower this module:\n{text}")
        return call_for_text(library.mlirOperationPrint, operation)[1]


def explain(text: str, ranks: int, strategy: str) -> str:
    with _parse(text) as module:
        return _checked(library.hpfExplainModule, module, ranks, strategy)[1]


def draw_ownership(array_type: str, ranks: int) -> str:
    parsed = library.mlirTypeParseGet(_get_context(), array_type)
    return _checked(library.hpfExplainOwnership, parsed, ranks, "array")[1]
