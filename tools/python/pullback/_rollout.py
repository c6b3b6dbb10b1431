"""Whole rollouts of a batch of environments, and their gradients, in one C call each."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import Array, Named, Shape, as_array, as_mapping, as_names
from ._batch import Buffers, Recording, Settings, check_settings, run
from ._errors import Error, warn
from ._model import Model
from ._state import State, state_data, times_of
from ._tape import TapeStats


class _Failures:
    """Which environments failed, and why. A trajectory shares these with its backward pass."""

    def __init__(self, errors: dict[int, Error]) -> None:
        self.errors = errors


class Trajectory(Named[Array]):
    """What a rollout observed: `out[name]` is (steps // every + 1, *shape), after any `envs`.

    Row k belongs to time k * every * timestep. Outputs in a row use the input of the step that
    starts there, and those at the end use the last input. It can be pickled.

    Attributes:
        state: the whole final `State`, to `start` another rollout from.
    """

    _starts: tuple[float, ...] = ()  # [s] of `start`: one, or one for each environment

    def __init__(
        self, observed: dict[str, Array], state: State, every: int, errors: dict[int, Error]
    ) -> None:
        super().__init__("observed field", observed)
        self.state = state
        self._every = every
        self._failures = _Failures(errors)

    @property
    def failed(self) -> NDArray[np.bool_]:
        """Whether each environment failed, in the rollout or in its last backward pass."""
        mask = np.zeros(self.state._data.shape[:-1], dtype=np.bool_)
        mask.flat[list(self.errors)] = True
        return mask

    @property
    def errors(self) -> dict[int, Error]:
        """For each environment that failed, the exception that on_error="mask" held back."""
        return self._failures.errors

    def __repr__(self) -> str:
        shapes = ", ".join(f"{name} {rows.shape}" for name, rows in self.items())
        failed = f"; {len(self.errors)} failed" if self.errors else ""
        return f"<Trajectory: {shapes or 'nothing observed'}{failed}>"


class _Request:
    """A rollout's checked arrays, and those that it fills."""

    def __init__(
        self,
        settings: Settings,
        values: Mapping[str, ArrayLike] | None,
        observe: str | Iterable[str] | None,
        start: State | Sequence[State] | None,
    ) -> None:
        self.settings = settings
        model = settings.model
        self.values = {
            name: as_array(name, value, *settings.shared_or_own(name, settings.value_shape(name)))
            for name, value in ({} if values is None else as_mapping("values", values)).items()
        }
        whole = None if start is None else state_data(model, start, settings.batch_shape)
        self.observed = {
            name: np.empty(settings.observed_shape(name))
            for name in settings.observed_names(observe)
        }
        end = np.empty((*settings.batch_shape, model._state_length))
        self.buffers = Buffers(self.values.items(), self.observed.items(), whole, end)

    def trajectory(self, errors: dict[int, Error]) -> Trajectory:
        state = State(self.buffers.end, self.settings.model._state_layout)
        out = Trajectory(self.observed, state, self.settings.every, errors)
        if self.buffers.start is not None:
            out._starts = times_of(self.buffers.start)
        return out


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
            (steps, *shape). What is left out keeps the file's value. A parameter such as
            `dough.young`, which is one number, may be a float.
        observe: the fields to return; by default every state, unless particles make that more
            than 2 GiB.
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
    settings = check_settings(model, steps, every, envs, threads, on_error)
    request = _Request(settings, values, observe, start)
    return request.trajectory(run(settings, request.buffers))


class Backward:
    """The backward pass of a `vjp`. It holds the tapes, which the model reuses once it is gone."""

    def __init__(self, recording: Recording, out: Trajectory, wrt: dict[str, Shape]) -> None:
        self._recording = recording
        self._observed = Named("observed field", {name: rows.shape for name, rows in out.items()})
        self._failures = out._failures
        self._wrt = wrt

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
        self._failures.errors, warning = self._recording.back(given.items(), gradients.items())
        if warning:
            warn(warning)
        return gradients

    @property
    def stats(self) -> dict[int, TapeStats]:
        """The work counters of each environment's tape: `stats[0]` without `envs`."""
        return self._recording.stats()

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
    settings = check_settings(model, steps, every, envs, threads, on_error)
    request = _Request(settings, values, observe, start)
    given = Named("key of `values`", request.values)
    shapes = {name: given[name].shape for name in (given if wrt is None else as_names(wrt))}
    recording = Recording(settings, request.buffers, shapes, window, memory)
    out = request.trajectory(recording.errors)
    return out, Backward(recording, out, shapes)
