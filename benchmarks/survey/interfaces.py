"""A case through each of the interfaces that users call."""

import ctypes
import importlib
import time
from functools import partial
from pathlib import Path
from typing import Any, Optional, Sequence

import numpy as np

from harness.arrays import ELEMENT_BYTES, Array, every
from harness.program import Call

from .cases import DTYPES, Case
from .methods import (WORLD, Clock, Method, allocate_parts, get_local_shape,
                      make_scalar, to_word, view_part)

hpf: Any = importlib.import_module("hpf")


def call(function: Any, *arguments: Any) -> int:
    function.restype = ctypes.c_ssize_t
    return int(function(*[ctypes.c_ssize_t(to_word(each))
                          for each in arguments]))


def load(path: Path | str) -> ctypes.CDLL:
    return ctypes.CDLL(str(path), ctypes.RTLD_GLOBAL)


class Interfaces:
    """Each method returns None if its interface cannot express the case."""

    def __init__(self, build: Path, scratch: Path, clock: Clock) -> None:
        self.clock = clock
        self.runtime = load(Path(hpf.__file__).with_name("libhpf.so"))
        self.compiled = load(scratch / "compiled.so")
        self.blacs = load(scratch / "scalapack.so")
        self.drop_in = ctypes.CDLL(str(build / "lib/libhpf_scalapack.so"))
        self.context = call(self.runtime.hpfContextCreate, WORLD)
        call(self.runtime.hpfContextMakeCurrent, self.context)
        self.grids = [self._make_grid(*shape) for shape in ((2, 1), (1, 2))]

    def _make_grid(self, rows: int, columns: int) -> int:
        grid = np.zeros(1, np.intc)
        call(self.blacs.Cblacs_get, 0, 0, grid)
        call(self.blacs.Cblacs_gridinit, grid, b"Column", rows, columns)
        return int(grid[0])

    def _bind(self, function: Call, scalar: Any) -> list[Any]:
        """The function, and the two memrefs that it takes first."""
        parameters = np.array(function.parameters, np.int64)
        return [self.compiled[function.name], parameters, parameters, 0, 0, 1,
                scalar, scalar, 0, 0, 1]

    def _on_handles(self, case: Case, statement: Call, parts: dict[str, Any],
                    handles: Sequence[int]) -> Method:
        scalar = make_scalar(case)
        return Method(
            parts, scalar,
            self.clock.prepare([*self._bind(statement, scalar), *handles]),
            [partial(call, self.runtime.hpfArrayDestroy, handle)
             for handle in handles])

    def mlir(self, case: Case, statement: Call,
             creations: Sequence[Call]) -> Method:
        """All parameters are constants."""
        handles = [call(*self._bind(each, 0)) for each in creations]
        parts = {
            name: view_part(call(self.runtime.hpfArrayGetData, handle), array)
            for (name, array), handle in zip(case.arrays.items(), handles)}
        return self._on_handles(case, statement, parts, handles)

    def c(self, case: Case, statement: Call) -> Optional[Method]:
        """The arrays are the caller's, and the function knows no parameter."""
        if case.is_aligned:
            return None
        parts, handles = allocate_parts(case), []
        formats = ["*", "block", "block(k)", "cyclic(k)"]
        for name, array in case.arrays.items():
            handle = np.zeros(1, np.int64)
            call(self.runtime.hpfContextWrapArray, self.context,
                 ELEMENT_BYTES[case.element], case.rank,
                 np.array([[axis.cells, formats.index(axis.format), axis.k,
                            axis.processors] for axis in array.axes]),
                 np.array([to_word(parts[name]), 0, 0]), handle)
            handles.append(int(handle[0]))
        return self._on_handles(case, statement, parts, handles)

    def fortran(self, case: Case, number: int) -> Method:
        places, scalar = np.zeros(3, np.int64), make_scalar(case)
        call(self.compiled[f"create{number}"], places)
        parts = {name: view_part(int(place), array)
                 for (name, array), place in zip(case.arrays.items(), places)}
        return Method(
            parts, scalar,
            self.clock.prepare([self.compiled[f"run{number}"], scalar]),
            [self.compiled[f"destroy{number}"]])

    def python(self, case: Case) -> Optional[Method]:
        if case.is_aligned:
            return None
        dtype = DTYPES[case.element]
        names = {name: hpf.empty(array.shape[::-1], dtype, dist=[
            {"*": None, "block": hpf.block}.get(axis.format,
                                                hpf.cyclic(axis.k))
            for axis in array.axes[::-1]])
            for name, array in case.arrays.items()}
        # `local` would turn fusion off.
        parts = {name: array._view.storage.get_local()
                 for name, array in names.items()}
        scalar = make_scalar(case)
        names |= {"np": np, "total": scalar[0]}
        code = compile(case.in_numpy(), "<case>", "exec")

        def run() -> float:
            WORLD.Barrier()
            start = time.perf_counter()
            exec(code, names)
            seconds = time.perf_counter() - start
            scalar[0] = names["total"]
            return seconds

        return Method(parts, scalar, run, [names.clear])

    def _describe(self, array: Array, joins_blocks: bool) -> Any:
        """A vector is a matrix of one column."""
        blocks = [axis.block_size if axis.processors > 1 or joins_blocks
                  else min(axis.cells, 64) for axis in array.axes]
        grid = self.grids[array.axes[0].processors == 1]
        return np.array([1, grid, *[*array.shape, 1][:2], *[*blocks, 1][:2],
                         0, 0, max(get_local_shape(array)[-1], 1)], np.intc)

    def scalapack(self, case: Case, is_ours: bool) -> Optional[Method]:
        letters = {"f32": "s", "f64": "d", "complex<f64>": "z"}
        letter = letters.get(case.element)
        sections = case.target, case.source
        transposes = case.kind == "transpose" and len(
            {each.array.axes[0].processors for each in sections}) == 1
        if (not letter or not (transposes or case.kind == "assign")
                or case.rank > 2 or case.is_aligned
                or any(each != every(each.array) for each in sections)):
            return None
        parts = allocate_parts(case)
        new, old = (self._describe(each.array, not transposes)
                    for each in sections)
        one = np.ones(1, np.intc)
        source, target = (parts["b"], one, one, old), (parts["a"], one, one,
                                                       new)
        library = self.drop_in if is_ours else self.blacs
        if transposes:
            factors = np.array([1, 0], DTYPES[case.element])
            step = [library[f"p{letter}tran{'u' * (letter == 'z')}_"], new[2:],
                    new[3:], factors, *source, factors[1:], *target]
        else:
            step = [library[f"p{letter}gemr2d_"], new[2:], new[3:], *source,
                    *target, new[1:]]
        return Method(parts, make_scalar(case), self.clock.prepare(step))
