"""A simulation's fields, streamed to a file."""

import os
import weakref
from collections.abc import Iterable
from contextlib import AbstractContextManager
from numbers import Real

from ._arguments import as_names
from ._binding import ffi, lib
from ._errors import ArgumentError
from ._model import _new_path
from ._native import Handle, call, new_options
from ._simulation import Simulation


def _finish(handle: Handle, lock: AbstractContextManager[bool], rows: list[int]) -> None:
    with lock:
        try:
            rows.append(lib.pb_recorder_row_count(handle.pointer))
            call(lib.pb_recorder_close, handle.pointer)
        finally:
            handle.release()


class Recorder:
    """Writes a row of some fields at the start of a simulation's steps. Memory does not grow.

    The file takes its place at `close`, when `with` is left, or when the simulation is gone. It
    has the rows so far even if a step failed. Until then an earlier file is as it was.

    Args:
        sim: the simulation.
        path: a name that ends in .csv, .npz, or .pvd for ParaView, which holds the whole scene too.
        observe: of any role; by default the states, and in a .pvd series none.
        rate: [Hz] the first step in each period has a row; by default every step.
    """

    def __init__(
        self,
        sim: Simulation,
        path: str | os.PathLike[str],
        observe: str | Iterable[str] | None = None,
        *,
        rate: float | None = None,
    ) -> None:
        if not isinstance(sim, Simulation):
            raise ArgumentError(f"expected a Simulation, got {type(sim).__name__}")
        if rate is not None and not (isinstance(rate, Real) and rate > 0):
            raise ArgumentError(f"rate must be a number above 0, not {rate!r}")
        text = _new_path(path)
        if observe is None:
            observe = () if os.fsdecode(path).lower().endswith(".pvd") else sim.model._states
        numbers = [sim.model.fields[name]._number for name in dict.fromkeys(as_names(observe))]
        options = new_options("pb_recorder_options *")
        options.observe = listed = ffi.new("pb_field[]", numbers)
        options.observe_count, options.rate = len(listed), rate or 0
        self._path, self._lock = path, sim._lock
        self._final_rows: list[int] = []
        with self._lock:
            owner = sim._handle
            self._handle = Handle(
                lib.pb_recorder_new,
                lib.pb_recorder_free,
                owner.pointer,
                text,
                options,
                parent=owner,
            )
            self._finish = weakref.finalize(
                self, _finish, self._handle, self._lock, self._final_rows
            )
            self._others = sim._listeners
            self._others.add(self)

    @property
    def row_count(self) -> int:
        """How many have been written."""
        with self._lock:
            if self._final_rows:
                return self._final_rows[0]
            return int(lib.pb_recorder_row_count(self._handle.pointer))

    def close(self) -> None:
        """Stop, and put the file in its place."""
        self._others.discard(self)
        self._finish()

    def __enter__(self) -> "Recorder":
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Recorder {os.fspath(self._path)!r}: {self.row_count} rows>"
