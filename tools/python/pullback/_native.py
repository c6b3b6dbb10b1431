"""Calling the C library: statuses, signals, text and the lifetime of handles."""

import threading
import weakref
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, NoReturn

from ._binding import ffi, lib
from ._errors import EXCEPTION_OF_STATUS, ArgumentError, Error

Pointer = Any


class _ThreadState(threading.local):
    """What a signal handler raised while this thread was in a C call."""

    raised: BaseException | None = None


_thread = _ThreadState()


def keep_exception(_kind: object, exception: BaseException, _traceback: object) -> None:
    _thread.raised = exception


@ffi.def_extern(error=True, onerror=keep_exception)  # type: ignore[untyped-decorator]
def run_signal_handlers(_context: Pointer) -> bool:
    """The library's `interrupted` callback.

    Entering any Python function runs the pending signal handlers. If one raises, cffi hands
    the exception to keep_exception and returns True, and `call` raises it.
    """
    return False


def read_text(pointer: Pointer) -> str:
    return str(ffi.string(pointer), "utf-8", "replace")


def read_texts(getter: Callable[[Pointer, int], Pointer], owner: Pointer) -> Iterator[str]:
    """The strings that `getter` gives from index 0 until it returns NULL."""
    for index in count():
        pointer = getter(owner, index)
        if not pointer:
            return
        yield read_text(pointer)


def new_text(text: str | bytes) -> Pointer:
    encoded = text.encode("utf-8", "surrogateescape") if isinstance(text, str) else text
    if b"\0" in encoded:
        raise ArgumentError(f"{text[:200]!r} holds a null character")
    return ffi.new("char[]", encoded)


def new_options(pointer_type: str) -> Pointer:
    """An option struct with its size filled in, and all else at its default."""
    options = ffi.new(pointer_type)
    options.size = ffi.sizeof(options[0])
    return options


def exception_from(error: Pointer) -> Error:
    return EXCEPTION_OF_STATUS.get(error.status, Error)(read_text(error.message))


def call(function: Callable[..., int], *arguments: object) -> None:
    """Call a function that returns a status and takes a pb_error last, without the GIL."""
    error = ffi.new("pb_error *")
    status = function(*arguments, error)
    if _thread.raised is not None:
        raised, _thread.raised = _thread.raised, None
        raise raised
    if status != lib.PB_OK:
        raise exception_from(error)


def create(function: Callable[..., Pointer], *arguments: object) -> Pointer:
    """The same for a function that returns a pointer, or NULL if it fails."""
    error = ffi.new("pb_error *")
    pointer = function(*arguments, error)
    if not pointer:
        raise exception_from(error)
    return pointer


def _release(free: Callable[[Pointer], None], pointer: Pointer, _parent: object) -> None:
    free(pointer)


class Handle:
    """Owns a C object, and keeps its parent alive until that object has been freed.

    The finaliser holds the parent, so the order is safe also in a reference cycle. Nothing is
    freed at exit, when a daemon thread may still be inside a call.
    """

    def __init__(
        self,
        new: Callable[..., Pointer],
        free: Callable[[Pointer], None],
        *arguments: object,
        parent: "Handle | None" = None,
    ) -> None:
        self.pointer = create(new, *arguments)
        self.release = when_dropped(self, _release, free, self.pointer, parent)

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a simulation, tape or backward pass cannot be pickled: send its model, and its state"
        )


def when_dropped(owner: object, action: Callable[..., None], *arguments: object) -> Any:
    """Run `action` once `owner` is gone, or when the result is called, but never at exit."""
    finaliser = weakref.finalize(owner, action, *arguments)
    finaliser.atexit = False
    return finaliser
