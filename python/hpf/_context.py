"""The runtime's state for each communicator."""

import atexit
import sys
from contextlib import contextmanager
from types import TracebackType
from typing import Iterator, NoReturn, Optional

import numpy as np
from mpi4py import MPI

from ._capi import library


class Context:
    def __init__(self, comm: MPI.Intracomm) -> None:
        self.comm = comm
        self.rank, self.size = comm.Get_rank(), comm.Get_size()
        # How many arrays this rank has not freed.
        self.arrays = 0
        self.handle: Optional[int] = library.hpfContextCreateFromFortran(
            comm.py2f())
        # The caller's messages never meet ours, and it may free `comm`.
        self.private = comm.Dup()
        _open.append(self)
        try:
            with self.agree():
                if problem := self.take_error():
                    raise ValueError(problem)
        except ValueError:
            self.close()
            raise

    @staticmethod
    def of(comm: Optional[MPI.Intracomm]) -> "Context":
        """Collective the first time."""
        if comm is None:
            comm = MPI.COMM_WORLD
        if not isinstance(comm, MPI.Intracomm):
            raise TypeError(f"comm must be an MPI.Intracomm, not {comm!r}")
        if comm == MPI.COMM_NULL:
            raise ValueError("comm is MPI.COMM_NULL")
        if not MPI.Is_initialized() or MPI.Is_finalized():
            raise RuntimeError("MPI is not running")
        if not _keys:
            _keys.append(MPI.Comm.Create_keyval(delete_fn=_on_free))
            # MPI.Finalize begins by deleting the attributes of COMM_SELF.
            MPI.COMM_SELF.Set_attr(
                MPI.Comm.Create_keyval(delete_fn=_close_all), True)
        context = comm.Get_attr(_keys[0])
        if not isinstance(context, Context):
            context = Context(comm)
            comm.Set_attr(_keys[0], context)
        return context

    def get_handle(self) -> int:
        if self.handle is None:
            raise RuntimeError("an array cannot be used once MPI has ended")
        return self.handle

    def take_error(self) -> str:
        message = library.hpfContextTakeError(self.handle) or b""
        return message.decode().partition("error: ")[2]

    def fail(self) -> NoReturn:
        problem = self.take_error()
        raise (MemoryError if "cannot allocate" in problem
               else ValueError)(problem)

    def find_any(self, flags: list[bool]) -> list[bool]:
        """For each flag, whether some rank has set it; collective."""
        if self.size == 1 or not library.hpfContextAny(self.get_handle(),
                                                       any(flags)):
            return flags
        joined = np.array(flags, np.uint8)
        self.private.Allreduce(MPI.IN_PLACE, joined, MPI.BOR)
        return [*map(bool, joined)]

    @contextmanager
    def agree(self) -> Iterator[None]:
        """Raises on every rank if any fails; collective. The body must not
        communicate."""
        try:
            yield
        except Exception as error:
            self._share(error)
            raise
        if failure := self._share(None):
            raise failure

    def _share(self, own: Optional[Exception]) -> Optional[Exception]:
        if not self.find_any([own is not None])[0] or self.size == 1:
            return None
        return next(filter(None, self.private.allgather(own)))

    def close(self) -> None:
        """Collective."""
        _open.remove(self)
        handle, self.handle = self.handle, None
        library.hpfContextDestroy(handle)
        self.private.Free()


_open: list[Context] = []
_keys: list[int] = []


def _on_free(comm: MPI.Comm, key: int, context: Context) -> None:
    """A context outlives its communicator only if it still has arrays."""
    if context in _open and not context.find_any([context.arrays != 0])[0]:
        context.close()


@atexit.register
def _close_all(*_: object) -> None:
    while _open:
        _open[-1].close()


def _end_job(kind: type[BaseException], error: BaseException,
             traceback: Optional[TracebackType]) -> None:
    """The other ranks would wait for this one forever."""
    _print_exception(kind, error, traceback)
    if (MPI.Is_initialized() and not MPI.Is_finalized()
            and MPI.COMM_WORLD.Get_size() > 1 and not hasattr(sys, "ps1")):
        sys.stdout.flush()
        sys.stderr.flush()
        MPI.COMM_WORLD.Abort(1)


_print_exception, sys.excepthook = sys.excepthook, _end_job
