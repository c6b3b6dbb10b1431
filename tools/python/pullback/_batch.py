"""The C library's batches: what a rollout is asked for, running it, and going back through it."""

import threading
from collections import deque
from collections.abc import Collection, Iterable
from math import prod
from typing import NamedTuple

from ._arguments import DOUBLES, INT_MAX, Array, Shape, as_count, as_names, as_option, span
from ._binding import ffi, lib
from ._errors import ArgumentError, Error
from ._labels import Numbers
from ._model import Model, check_model
from ._native import Handle, Pointer, call, exception_from, new_options, read_text, when_dropped
from ._tape import TapeOptions, TapeStats, read_stats

# Contiguous doubles by field name. Only their lengths matter, not their shapes.
Arrays = Iterable[tuple[str, Array]]

_MOST_DEFAULT_BYTES = 2**31


class Settings(NamedTuple):
    """A rollout's arguments that are not arrays, checked."""

    model: Model
    steps: int
    every: int
    batch_shape: Shape  # () without `envs`
    threads: int  # 0 is OpenMP's default
    masks_errors: bool

    @property
    def envs(self) -> int:
        return self.batch_shape[0] if self.batch_shape else 1

    @property
    def rows(self) -> int:
        return self.steps // self.every + 1

    def value_shape(self, name: str) -> Shape:
        """Of one environment's value."""
        field = self.model.fields[name]
        if field.role == "output":
            raise ArgumentError(f"{name} is an output: it can be observed, but not given")
        return (self.steps, *field.shape) if field.role == "input" else field.shape

    def shared_or_own(self, name: str, shape: Shape) -> tuple[Shape, ...]:
        """The shapes that a value may have, given that of one environment's."""
        shared = (shape, *self.model.fields[name]._value_shapes[1:])
        own = [self.batch_shape + one for one in shared]
        return tuple(dict.fromkeys([*shared, *own]))

    def observed_names(self, observe: str | Iterable[str] | None) -> tuple[str, ...]:
        """Every state by default, unless particles make that more than anyone would mean."""
        if observe is not None:
            return tuple(dict.fromkeys(as_names(observe)))
        states = self.model._states
        bulk = [name for name in states if "." in name and isinstance(states[name].labels, Numbers)]
        size = 8 * sum(prod(self.observed_shape(name)) for name in bulk)
        if size > _MOST_DEFAULT_BYTES:
            raise ArgumentError(
                f"every state in {self.rows} rows would take {size / 1e9:.1f} GB: name what you "
                f"need, as in observe=[{bulk[0]!r}], or keep fewer rows with `every`"
            )
        return tuple(states)

    def observed_shape(self, name: str) -> Shape:
        return (*self.batch_shape, self.rows, *self.model.fields[name].shape)


def check_settings(
    model: Model, steps: int, every: int, envs: int | None, threads: int | None, on_error: str
) -> Settings:
    check_model(model)
    if on_error not in ("raise", "mask"):
        raise ArgumentError(f"on_error must be 'raise' or 'mask', not {on_error!r}")
    steps = as_count("steps", steps, 0)
    every = as_count("every", every, 1 if steps else 0) or 1
    batch_shape = () if envs is None else (as_count("envs", envs, 1, INT_MAX),)
    threads = as_option("threads", threads, INT_MAX)
    return Settings(model, steps, every, batch_shape, threads, on_error == "mask")


class Buffers(NamedTuple):
    """The arrays that a rollout reads and fills. `start` and `end` are whole states."""

    values: Arrays
    observed: Arrays
    start: Array | None
    end: Array


def field_list(item_type: str, model: Model, arrays: Arrays) -> tuple[Pointer, int]:
    """A C array of pb_values or pb_buffer, and its length. The caller keeps `arrays` alive,
    and has checked their names."""
    numbers, pointer_to = model._field_numbers, ffi.from_buffer
    items = [(numbers[name], pointer_to(DOUBLES, array), array.size) for name, array in arrays]
    return ffi.new(item_type, items), len(items)


def _take_batch(model: Model, idle: deque[Handle]) -> Handle:
    try:
        return idle.pop()
    except IndexError:
        owner = model._handle
        return Handle(lib.pb_batch_new, lib.pb_batch_free, owner.pointer, parent=owner)


def _masked_errors(settings: Settings, batch: Handle) -> dict[int, Error]:
    if not settings.masks_errors:
        return {}
    failure, pointer = lib.pb_batch_failure, batch.pointer
    envs = range(settings.envs)
    return {env: exception_from(error) for env in envs if (error := failure(pointer, env))}


def _run(settings: Settings, buffers: Buffers, batch: Handle, tape: Pointer) -> dict[int, Error]:
    options = new_options("pb_rollout_options *")
    options.steps, options.every, options.envs = settings.steps, settings.every, settings.envs
    options.threads, options.mask_errors = settings.threads, settings.masks_errors
    options.interrupted, options.tape = lib.run_signal_handlers, tape
    values = field_list("pb_values[]", settings.model, buffers.values)
    observed = field_list("pb_buffer[]", settings.model, buffers.observed)
    options.values, options.value_count = values
    options.observe, options.observe_count = observed
    options.end, options.end_length = span(buffers.end)
    if buffers.start is not None:
        options.start, options.start_length = span(buffers.start)
    call(lib.pb_rollout, batch.pointer, options)
    return _masked_errors(settings, batch)


def run(settings: Settings, buffers: Buffers) -> dict[int, Error]:
    """A rollout with no tape. Returns the errors that were masked, by environment."""
    idle = settings.model._idle_batches
    batch = _take_batch(settings.model, idle)
    try:
        return _run(settings, buffers, batch, ffi.NULL)
    finally:
        idle.append(batch)


class Recording:
    """A rollout with its tapes, whose memory the model reuses once this is gone.

    Attributes:
        errors: those that the rollout masked, by environment.
    """

    def __init__(
        self,
        settings: Settings,
        buffers: Buffers,
        wrt: Collection[str],
        window: int | None,
        memory: float | None,
    ) -> None:
        model = settings.model
        options = TapeOptions(model, wrt, window, memory)
        self.settings = settings
        self._lock = threading.Lock()
        self._batch = _take_batch(model, model._idle_taped_batches)
        when_dropped(self, model._idle_taped_batches.append, self._batch)
        self.errors = _run(settings, buffers, self._batch, options.pointer)

    def back(self, cotangents: Arrays, gradients: Arrays) -> tuple[dict[int, Error], str | None]:
        """Fills `gradients`. Returns the masked errors, and why the gradient is not exact."""
        model = self.settings.model
        with self._lock:
            call(
                lib.pb_rollout_back,
                self._batch.pointer,
                *field_list("pb_values[]", model, cotangents),
                *field_list("pb_buffer[]", model, gradients),
            )
            errors = _masked_errors(self.settings, self._batch)
            return errors, self._warning(errors)

    def _tapes(self) -> list[Pointer]:
        """By environment; NULL for one that has none."""
        tape_of, batch = lib.pb_batch_tape, self._batch.pointer
        return [tape_of(batch, env) for env in range(self.settings.envs)]

    def _warning(self, failed: Collection[int]) -> str | None:
        warning_of = lib.pb_tape_warning
        inexact = [
            (env, warning)
            for env, tape in enumerate(self._tapes())
            if tape and (warning := warning_of(tape)) and env not in failed
        ]
        if not inexact:
            return None
        env, warning = inexact[0]
        return self.about_environments(env, len(inexact), read_text(warning))

    def about_environments(self, first: int, count: int, message: str) -> str:
        """The first one's message, which holds for `count` environments."""
        if not self.settings.batch_shape:
            return message
        others = f" (and {count - 1} more)" if count > 1 else ""
        return f"environment {first}{others}: {message}"

    def stats(self) -> dict[int, TapeStats]:
        with self._lock:
            return {env: read_stats(tape) for env, tape in enumerate(self._tapes()) if tape}
