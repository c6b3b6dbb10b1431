"""Gradients through a simulation, call by call."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Array, as_array, as_names, as_option, span
from ._binding import ffi, lib
from ._errors import OrderError, warn
from ._model import Model
from ._native import Handle, Pointer, call, new_options, read_text
from ._simulation import Simulation


@dataclass(frozen=True)
class TapeStats:
    """A tape's work counters since it was last cleared.

    Attributes:
        steps: recorded.
        position: in steps.
        recomputed_substeps: run forward again on the way back.
        checkpoints: held now.
        peak_bytes: of frames and checkpoints.
        input_bytes: of the log of inputs, which is outside the budget.
    """

    steps: int
    position: int
    recomputed_substeps: int
    checkpoints: int
    peak_bytes: int
    input_bytes: int


def read_stats(tape: Pointer) -> TapeStats:
    stats = lib.pb_tape_get_stats(tape)
    return TapeStats(*(getattr(stats, field.name) for field in fields(TapeStats)))


class TapeOptions:
    """A pb_tape_options, with the list of fields that it points to."""

    def __init__(
        self, model: Model, wrt: Iterable[str] | None, window: int | None, memory: float | None
    ) -> None:
        self.pointer = options = new_options("pb_tape_options *")
        options.window = as_option("window", window)
        options.memory = as_option("memory", memory)
        if wrt is not None:
            known = model._field_numbers
            numbers = [known[name] if name in known else model.fields[name]._number for name in wrt]
            self._wanted = ffi.new("pb_field[]", numbers)
            options.wrt, options.wrt_count = self._wanted, len(self._wanted)


class Tape:
    """Records every later step of a simulation, and carries gradients back through them.

    The tape has a position, which follows the simulation while it records and goes down by one
    with each `step_back`. Stepping back never changes the simulation. From the first `grad_add`
    or `step_back` until `rewind` or `clear`, the simulation cannot step.

    A simulation has at most one tape, until that is dropped, closed or left by `with`.

    Args:
        sim: the simulation.
        wrt: the fields whose gradients will be read; by default all.
        window: the most substeps whose frames are kept; by default the budget decides.
        memory: the budget for frames and checkpoints [bytes]; by default 2 GiB.
        steps: the steps that will be recorded, if known: the tape plans for them.
    """

    def __init__(
        self,
        sim: Simulation,
        *,
        wrt: str | Iterable[str] | None = None,
        window: int | None = None,
        memory: float | None = None,
        steps: int | None = None,
    ) -> None:
        options = TapeOptions(sim.model, None if wrt is None else as_names(wrt), window, memory)
        options.pointer.steps = as_option("steps", steps or None)
        self._fields = sim.model.fields
        self._lock = lock = sim._lock
        self._has_warned = False

        def free(tape: Pointer) -> None:
            with lock:
                lib.pb_tape_free(tape)

        with lock:
            self._handle = Handle(
                lib.pb_tape_new, free, sim._handle.pointer, options.pointer, parent=sim._handle
            )

    @contextmanager
    def _locked(self) -> Iterator[Pointer]:
        with self._lock:
            if not self._handle.release.alive:
                raise OrderError("the tape is closed")
            yield self._handle.pointer

    def _begin_pass(self, function: Callable[[Pointer], None]) -> None:
        with self._locked() as tape:
            function(tape)
            self._has_warned = False

    def grad_add(self, name: str, value: ArrayLike) -> None:
        """Add the loss's derivative in a state or an output, as it was at the tape's position."""
        field = self._fields[name]
        cotangent = as_array(name, value, field.shape)
        with self._locked() as tape:
            call(lib.pb_grad_add, tape, field._number, *span(cotangent))

    def step_back(self) -> None:
        """Carry the gradients back through one step."""
        with self._locked() as tape:
            call(lib.pb_step_back, tape)

    def grad_get(self, name: str) -> Array:
        """A gradient, as a new array. Warns, once in a backward pass, if it is not exact.

        It is in a state at the tape's position, in an input of the step that starts there, or
        in a parameter over the steps from there on.
        """
        field = self._fields[name]
        gradient = np.empty(field.shape)
        with self._locked() as tape:
            call(lib.pb_grad_get, tape, field._number, *span(gradient))
            if not self._has_warned and (warning := lib.pb_tape_warning(tape)):
                self._has_warned = True
                warn(read_text(warning))
        return gradient

    def rewind(self) -> None:
        """Zero all gradients and return to the last step, for another pass or more steps."""
        self._begin_pass(lib.pb_tape_rewind)

    def clear(self) -> None:
        """Forget all steps and gradients, and keep the memory for the next recording."""
        self._begin_pass(lib.pb_tape_clear)

    @property
    def stats(self) -> TapeStats:
        """The position and the work counters."""
        with self._locked() as tape:
            return read_stats(tape)

    def close(self) -> None:
        """Stop recording and free the memory."""
        self._handle.release()

    def __enter__(self) -> "Tape":
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        if not self._handle.release.alive:
            return "<Tape, closed>"
        stats = self.stats
        return f"<Tape at step {stats.position} of {stats.steps}>"
