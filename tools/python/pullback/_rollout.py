"""Whole rollouts of a batch of environments, and their gradients, in one C call each."""

import threading
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import (
    INT_MAX,
    Array,
    Named,
    Shape,
    as_array,
    as_count,
    as_mapping,
    as_names,
    as_option,
    span,
)
from ._binding import ffi, lib
from ._errors import ArgumentError, Error, warn
from ._model import Field, Model, check_model
from ._native import Handle, Pointer, call, exception_from, new_options, read_text, when_dropped
from ._state import State, state_data
from ._tape import TapeOptions, TapeStats, read_stats


class _Failures:
    """Which environments failed, and why. A trajectory shares these with its backward pass."""

    def __init__(self, batch_shape: Shape) -> None:
        self.mask = np.zeros(batch_shape, dtype=np.bool_)
        self.errors: dict[int, Error] = {}

    def read(self, batch: Handle) -> None:
        failures = [lib.pb_batch_failure(batch.pointer, env) for env in range(self.mask.size)]
        self.errors = {env: exception_from(error) for env, error in enumerate(failures) if error}
        self.mask = np.reshape([bool(error) for error in failures], self.mask.shape)


class Trajectory(Named[Array]):
    """What a rollout observed: `out[name]` is (steps // every + 1, *shape), after any `envs`.

    Row k belongs to time k * every * timestep. Outputs in a row use the input of the step that
    starts there, and those at the end use the last input.

    Attributes:
        state: the whole final `State`, to `start` another rollout from.
    """

    def __init__(self, observed: dict[str, Array], state: State, failures: _Failures) -> None:
        super().__init__("observed field", observed)
        self.state = state
        self._failures = failures

    @property
    def failed(self) -> NDArray[np.bool_]:
        """Whether each environment failed, in the rollout or in its last backward pass."""
        return self._failures.mask

    @property
    def errors(self) -> dict[int, Error]:
        """For each environment that failed, the exception that on_error="mask" held back."""
        return self._failures.errors

    def __repr__(self) -> str:
        shapes = ", ".join(f"{name} {rows.shape}" for name, rows in self.items())
        failed = f"; {len(self.errors)} failed" if self.errors else ""
        return f"<Trajectory: {shapes or 'nothing observed'}{failed}>"


def _field_list(
    item_type: str, fields: Mapping[str, Field], arrays: dict[str, Array]
) -> tuple[Pointer, int]:
    """A C array of pb_values or pb_buffer, and its length. The caller keeps `arrays` alive."""
    items = [(fields[name]._number, *span(array)) for name, array in arrays.items()]
    return ffi.new(item_type, items), len(items)


class _Request:
    """A rollout's checked arguments, and the arrays that it fills."""

    def __init__(
        self,
        model: Model,
        steps: int,
        values: Mapping[str, ArrayLike] | None,
        observe: str | Iterable[str] | None,
        every: int,
        start: State | Sequence[State] | None,
        envs: int | None,
        threads: int | None,
        on_error: str,
    ) -> None:
        check_model(model)
        if on_error not in ("raise", "mask"):
            raise ArgumentError(f"on_error must be 'raise' or 'mask', not {on_error!r}")
        self.model = model
        self.options = options = new_options("pb_rollout_options *")
        options.steps = steps = as_count("steps", steps, 0)
        options.every = as_count("every", every, 1 if steps else 0)
        options.envs = as_option("envs", envs, INT_MAX)
        options.threads = as_option("threads", threads, INT_MAX)
        options.mask_errors = on_error == "mask"
        options.interrupted = lib.run_signal_handlers
        self.batch_shape: Shape = () if envs is None else (options.envs,)

        given = {} if values is None else as_mapping("values", values)
        self.values = {name: self._value(name, value) for name, value in given.items()}
        self.start = None if start is None else state_data(model, start, envs)
        leading = (*self.batch_shape, steps // (options.every or 1) + 1)
        self.observed = {
            name: np.empty(leading + model.fields[name].shape)
            for name in (model._states if observe is None else as_names(observe))
        }

    def _value(self, name: str, value: ArrayLike) -> Array:
        field = self.model.fields[name]
        if field.role == "output":
            raise ArgumentError(f"{name} is an output: it can be observed, but not given")
        shape = (self.options.steps, *field.shape) if field.role == "input" else field.shape
        if self.batch_shape:
            return as_array(name, value, shape, self.batch_shape + shape)
        return as_array(name, value, shape)

    def run(self, batch: Handle) -> Trajectory:
        model, options = self.model, self.options
        values = _field_list("pb_values[]", model.fields, self.values)
        observed = _field_list("pb_buffer[]", model.fields, self.observed)
        end = np.empty((*self.batch_shape, model._state_length))
        options.values, options.value_count = values
        options.observed, options.observed_count = observed
        options.end, options.end_length = span(end)
        if self.start is not None:
            options.start, options.start_length = span(self.start)
        call(lib.pb_rollout, batch.pointer, options)
        failures = _Failures(self.batch_shape)
        if options.mask_errors:
            failures.read(batch)
        return Trajectory(self.observed, State(end, model._state_layout), failures)


def _take_batch(model: Model, idle: deque[Handle]) -> Handle:
    try:
        return idle.pop()
    except IndexError:
        owner = model._handle
        return Handle(lib.pb_batch_new, lib.pb_batch_free, owner.pointer, parent=owner)


def rollout(
    model: Model,
    steps: int,
    values: Mapping[str, ArrayLike] | None = None,
    observe: str | Iterable[str] | None = None,
    *,
    every: int = 1,
    start: State | Sequence[State] | None = None,
    envs: int | None = None,
    threads: int | None = None,
    on_error: Literal["raise", "mask"] = "raise",
) -> Trajectory:
    """Run a model, without the GIL. Ctrl-C stops it.

    Args:
        model: from `load`.
        steps: how many.
        values: by field name, a state's start, a parameter's value, or an input as
            (steps, *shape). What is left out keeps the file's value.
        observe: the fields to return; by default every state.
        every: keep only rows 0, every, 2 every, ...
        start: an earlier `out.state`, or a list of one for each environment. State fields in
            `values` override the start's; parameters and inputs are no part of it.
        envs: run this many environments. That puts a leading axis on the result, and on any
            value that differs between them.
        threads: by default OpenMP's. The result has the same bits for any number.
        on_error: with "mask", an environment that fails repeats its last row and is marked in
            `out.failed`, and nothing is raised.

    Raises:
        ArgumentError: a wrong name, shape or value; it is a ValueError.
        DivergenceError: a step gave no finite state.
    """
    request = _Request(model, steps, values, observe, every, start, envs, threads, on_error)
    batch = _take_batch(model, model._idle_batches)
    try:
        return request.run(batch)
    finally:
        model._idle_batches.append(batch)


class Backward:
    """The backward pass of a `vjp`. It holds the tapes, which the model reuses once it is gone."""

    def __init__(self, request: _Request, wrt: dict[str, Shape]) -> None:
        model = request.model
        self._fields = model.fields
        self._wrt = wrt
        shapes = {name: rows.shape for name, rows in request.observed.items()}
        self._observed = Named("observed field", shapes)
        self._batch_shape = request.batch_shape
        self._masks_errors = request.options.mask_errors
        self._failures = _Failures(request.batch_shape)
        self._lock = threading.Lock()
        self._batch = _take_batch(model, model._idle_taped_batches)
        when_dropped(self, model._idle_taped_batches.append, self._batch)

    def __call__(self, cotangents: Mapping[str, ArrayLike]) -> dict[str, Array]:
        """The gradient of the sum of cotangents[name] * out[name], for each name in `wrt`.

        Any observed field may be left out. Each gradient has its value's shape, so that of a
        value which environments share is their sum. Warns if the gradient is not exact.

        Raises:
            GradientError: a gradient overflowed, unless on_error="mask".
        """
        given = {
            name: as_array(f"the cotangent of {name}", value, self._observed[name])
            for name, value in as_mapping("the cotangents", cotangents).items()
        }
        gradients = {name: np.empty(shape) for name, shape in self._wrt.items()}
        with self._lock:
            call(
                lib.pb_rollout_back,
                self._batch.pointer,
                *_field_list("pb_values[]", self._fields, given),
                *_field_list("pb_buffer[]", self._fields, gradients),
            )
            if self._masks_errors:
                self._failures.read(self._batch)
            warning = self._warning()
        if warning:
            warn(warning)
        return gradients

    def _tapes(self) -> dict[int, Pointer]:
        envs = range(self._failures.mask.size)
        return {env: tape for env in envs if (tape := lib.pb_batch_tape(self._batch.pointer, env))}

    def _warning(self) -> str | None:
        inexact = [
            (env, warning)
            for env, tape in self._tapes().items()
            if env not in self._failures.errors and (warning := lib.pb_tape_warning(tape))
        ]
        if not inexact:
            return None
        env, warning = inexact[0]
        if not self._batch_shape:
            return read_text(warning)
        others = f" (and {len(inexact) - 1} more)" if len(inexact) > 1 else ""
        return f"environment {env}{others}: {read_text(warning)}"

    @property
    def stats(self) -> dict[int, TapeStats]:
        """The work counters of each environment's tape: `stats[0]` without `envs`."""
        with self._lock:
            return {env: read_stats(tape) for env, tape in self._tapes().items()}

    def __reduce__(self) -> str:
        raise TypeError("a backward pass cannot be copied or pickled")

    def __repr__(self) -> str:
        return f"<Backward from ({', '.join(self._observed)}) to ({', '.join(self._wrt)})>"


def vjp(
    model: Model,
    steps: int,
    values: Mapping[str, ArrayLike] | None = None,
    observe: str | Iterable[str] | None = None,
    *,
    every: int = 1,
    start: State | Sequence[State] | None = None,
    envs: int | None = None,
    threads: int | None = None,
    on_error: Literal["raise", "mask"] = "raise",
    wrt: str | Iterable[str] | None = None,
    window: int | None = None,
    memory: float | None = None,
) -> tuple[Trajectory, Backward]:
    """Run a model as `rollout` does, with the same bits, and record it for gradients.

    Returns `out, back`. `back({name: cotangent})` gives a gradient for each key of `values`; it
    may be called any number of times, and reads none of the arrays that were given here. With
    on_error="mask" an environment that failed gives zero gradients.

    Args:
        wrt: the keys of `values` that need gradients; by default all.
        window: the most substeps whose frames are kept; by default the budget decides.
        memory: the budget of all environments' tapes together [bytes]; by default 2 GiB.
    """
    request = _Request(model, steps, values, observe, every, start, envs, threads, on_error)
    given = Named("key of `values`", request.values)
    shapes = {name: given[name].shape for name in (given if wrt is None else as_names(wrt))}
    tape_options = TapeOptions(model, shapes, window, memory)
    request.options.tape = tape_options.pointer
    back = Backward(request, shapes)
    out = request.run(back._batch)
    back._failures = out._failures
    return out, back
