"""What the long jobs share: progress, Ctrl-C, and a team of processes."""

import math
import signal
import threading
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType, TracebackType
from typing import Any, Literal, Protocol

from ._binding import ffi, lib
from ._errors import ArgumentError
from ._native import Pointer, new_options

Ending = Literal["converged", "stalled", "capped", "interrupted"]  # as pb_ending


@dataclass(frozen=True)
class Progress:
    """How far a job has come.

    Attributes:
        iteration: how many are done.
        loss: the best so far; None before the first.
        done: the fraction of the job, if it runs to its cap on iterations.
        seconds_left: by that fraction; None until it is known.
    """

    iteration: int
    loss: float | None
    done: float
    seconds_left: float | None


class Communicator(Protocol):
    """The part of an mpi4py communicator that a job uses."""

    def Get_rank(self) -> int: ...
    def Get_size(self) -> int: ...
    def allgather(self, sendobj: Any) -> list[Any]: ...


Watcher = Callable[[Progress], bool | None]


class Job:
    """The Python side of one C call. Make that call within `with job:`.

    Give C `watcher` with `context`, and `team`. Ctrl-C ends the job with its best result so far.
    Any other exception from a callback ends it too, and is raised when the block is left.
    """

    def __init__(self, progress: Watcher | None, comm: Communicator | None) -> None:
        if progress is not None and not callable(progress):
            raise ArgumentError(f"progress must be a function, not {type(progress).__name__}")
        self.progress, self.comm = progress, comm
        self.watcher = lib.watch_job
        self.context = ffi.new_handle(self)
        self.team = ffi.NULL if comm is None else self._new_team(comm)
        self.raised: BaseException | None = None
        self.is_interrupted = False
        self._catches_signal = False

    def _new_team(self, comm: Communicator) -> Pointer:
        if not all(hasattr(comm, name) for name in ("Get_rank", "Get_size", "allgather")):
            raise ArgumentError(f"comm must be an MPI communicator, not {type(comm).__name__}")
        team = new_options("pb_team *")
        team.rank, team.count = comm.Get_rank(), comm.Get_size()
        team.gather, team.context = lib.gather_for_job, self.context
        return team

    def _note_signal(self, number: int, frame: FrameType | None) -> None:
        """The first Ctrl-C raises nothing, so that it cuts no loss or exchange short."""
        if self.is_interrupted:
            signal.default_int_handler(number, frame)
        self.is_interrupted = True

    def __enter__(self) -> "Job":
        self._catches_signal = (
            threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        )
        if self._catches_signal:
            signal.signal(signal.SIGINT, self._note_signal)
        return self

    def __exit__(self, _kind: object, failure: BaseException | None, _traceback: object) -> None:
        if self._catches_signal:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        raised, self.raised = self.raised, None
        if raised is not None and (failure or not isinstance(raised, KeyboardInterrupt)):
            raise raised from None
        if failure and self.is_interrupted:
            raise KeyboardInterrupt from None


def keep_exception(_kind: object, exception: BaseException, trace: TracebackType | None) -> None:
    """The `onerror` of a callback whose argument `context` is a job's.

    A signal's handler may raise on entering the callback, before any `try` in it could begin.
    """
    if trace is not None:
        job = ffi.from_handle(trace.tb_frame.f_locals["context"])
        if job.raised is None or isinstance(job.raised, KeyboardInterrupt):
            job.raised = exception


def known(number: float) -> float | None:
    return None if math.isnan(number) else number


@ffi.def_extern(error=True, onerror=keep_exception)  # type: ignore[untyped-decorator]
def watch_job(context: Pointer, progress: Pointer) -> bool:
    job = ffi.from_handle(context)
    if job.raised is not None or job.is_interrupted:
        return True
    if job.progress is None:
        return False
    loss, seconds_left = known(progress.loss), known(progress.seconds_left)
    return bool(job.progress(Progress(progress.iteration, loss, progress.done, seconds_left)))


@ffi.def_extern(error=False, onerror=keep_exception)  # type: ignore[untyped-decorator]
def gather_for_job(context: Pointer, data: Pointer, lengths: Pointer) -> bool:
    job = ffi.from_handle(context)
    sizes, rank = list(lengths[0 : job.team.count]), job.team.rank
    whole, start = ffi.buffer(data, sum(sizes)), sum(sizes[:rank])
    whole[:] = b"".join(job.comm.allgather(whole[start : start + sizes[rank]]))
    return True
