"""What the interfaces and their peers have in common."""

import ctypes
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, Sequence

import numpy as np
from mpi4py import MPI

from harness.arrays import Array

from .cases import DTYPES, Case, list_held

WORLD: Any = MPI.COMM_WORLD
# A function of C, and its arguments.
Step = Sequence[Any]


@dataclass
class Method:
    """Code that is ready to run a case, and this rank's parts of its arrays,
    with the axes in reverse."""

    parts: dict[str, Any]
    # Holds a fill's value, or receives a reduction's result.
    scalar: Any
    # Runs the statement, and returns this rank's seconds.
    run: Callable[[], float]
    # What to call at the end.
    cleanups: list[Callable[[], object]] = field(default_factory=list)


def get_local_shape(array: Array) -> list[int]:
    return [len(each) for each in list_held(array, WORLD.rank)][::-1]


def allocate(shape: Sequence[int], element: str) -> Any:
    """NumPy puts large arrays on huge pages. This one starts a cache line."""
    dtype = np.dtype(DTYPES[element])
    size = int(np.prod(shape)) * dtype.itemsize
    memory = np.zeros(size + 64, np.uint8)
    return memory[-memory.ctypes.data % 64:][:size].view(dtype).reshape(shape)


def allocate_parts(case: Case) -> dict[str, Any]:
    return {name: allocate(get_local_shape(array), case.element)
            for name, array in case.arrays.items()}


def view_part(address: int, array: Array) -> Any:
    shape = get_local_shape(array)
    dtype = np.dtype(DTYPES[array.element])
    memory: Any = ctypes.c_char * (int(np.prod(shape)) * dtype.itemsize)
    return np.frombuffer(memory.from_address(address or 1),
                         dtype).reshape(shape)


def make_scalar(case: Case) -> Any:
    return np.full(1, 7, DTYPES[case.element])


def to_word(value: Any) -> int:
    """An array, a structure or a function stands for its address."""
    if isinstance(value, (int, np.integer)):
        return int(value)
    if isinstance(value, np.ndarray):
        return int(value.ctypes.data)
    if isinstance(value, (MPI.Comm, MPI.Datatype, MPI.Op)):
        return int(MPI._handleof(value))
    return ctypes.cast(value, ctypes.c_void_p).value or 0


class Clock:
    def __init__(self, library: Path) -> None:
        self.library = ctypes.CDLL(str(library))
        self.library.timeSteps.restype = ctypes.c_double

    def prepare(self, *steps: Step) -> Callable[[], float]:
        words = np.zeros((len(steps), 14), np.int64)
        for row, step in zip(words, steps):
            row[:len(step)] = [*map(to_word, step)]
        address = ctypes.c_void_p(words.ctypes.data)

        def run(kept: object = (steps, words)) -> float:
            return float(self.library.timeSteps(address, len(steps)))

        return run
