"""Callbacks before a simulation's steps, and subscriptions to its changes."""

import weakref
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from ._arguments import Named, as_names
from ._binding import ffi, lib
from ._errors import ArgumentError, OrderError
from ._native import Handle, Pointer, keep_exception, new_text

if TYPE_CHECKING:
    from ._simulation import Simulation

_CHANGES = Named(
    "change",
    {
        "geometry": lib.PB_CHANGE_GEOMETRY,
        "velocity": lib.PB_CHANGE_VELOCITY,
        "parameters": lib.PB_CHANGE_PARAMETERS,
    },
)


def _names_of(bits: int) -> frozenset[str]:
    return frozenset(name for name, bit in _CHANGES.items() if bits & bit)


@ffi.def_extern(error=lib.PB_ERROR_INTERRUPTED, onerror=keep_exception)  # type: ignore[untyped-decorator]
def call_before_step(context: Pointer, _sim: Pointer, _error: Pointer) -> int:
    listener = ffi.from_handle(context)
    listener._callback(listener._sim())
    return int(lib.PB_OK)


@ffi.def_extern(onerror=keep_exception)  # type: ignore[untyped-decorator]
def call_on_change(context: Pointer, _sim: Pointer, changes: int) -> None:
    listener = ffi.from_handle(context)
    listener._callback(listener._sim(), _names_of(changes))


def choose_changes(
    options: Pointer, changes: str | Iterable[str], links: str | Iterable[str] | None
) -> object:
    """Fill in a pb_listener_options. Returns what must live as long as it."""
    options.changes = sum({_CHANGES[name] for name in as_names(changes)})
    texts = [] if links is None else [new_text(str(link)) for link in as_names(links)]
    if links is not None and not texts:
        raise ArgumentError("links is empty: None stands for the whole scene")
    options.links = listed = ffi.new("char *[]", texts)
    options.link_count = len(texts)
    return texts, listed


class Listener:
    """From `Simulation.before_step` or `subscribe`. It listens until `close`, or `with` ends."""

    def __init__(
        self, sim: "Simulation", options: Pointer, callback: Callable[..., Any] | None
    ) -> None:
        if not (callback is None or callable(callback)):
            raise ArgumentError(f"the callback is a {type(callback).__name__}, not a function")
        self._sim, self._callback = weakref.ref(sim), callback
        self._lock = lock = sim._lock
        options.context = self._context = ffi.new_handle(self)

        def free(listener: Pointer) -> None:
            with lock:
                lib.pb_listener_free(listener)

        with lock:
            owner = sim._handle
            self._handle = Handle(lib.pb_listener_new, free, owner.pointer, options, parent=owner)
            self._others = sim._listeners
            self._others.add(self)

    def _call(self, function: Callable[[Pointer], Any]) -> Any:
        with self._lock:
            if not self._handle.release.alive:
                raise OrderError("the listener is closed")
            return function(self._handle.pointer)

    @property
    def changes(self) -> frozenset[str]:
        """What has changed since `clear`, for a subscription with no callback."""
        return _names_of(self._call(lib.pb_listener_changes))

    def clear(self) -> None:
        """Forget the changes so far."""
        self._call(lib.pb_listener_clear)

    def close(self) -> None:
        """Stop listening."""
        self._handle.release()
        self._others.discard(self)

    def __enter__(self) -> "Listener":
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()
