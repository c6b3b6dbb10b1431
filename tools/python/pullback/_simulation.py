"""One environment, stepped call by call."""

import threading
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import INT_MAX, Array, as_option, span
from ._binding import ffi, lib
from ._errors import warn
from ._jacobian import INEXACT, Jacobians, Matrices
from ._model import Model, check_model
from ._native import Handle, call, new_options, new_text
from ._state import State, state_data


class Simulation:
    """A model's state, inputs and parameters, stepped in time. A `Tape` gives its gradients.

    A call that fails leaves the simulation as it was. Calls from several threads take turns.

    Args:
        model: from `load`.
        threads: for particles, and the islands of a large scene; by default OpenMP's.
    """

    def __init__(self, model: Model, *, threads: int | None = None) -> None:
        check_model(model)
        options = new_options("pb_sim_options *")
        options.threads = as_option("threads", threads, INT_MAX)
        options.interrupted = lib.run_signal_handlers
        self.model = model
        self._handle = Handle(
            lib.pb_sim_new, lib.pb_sim_free, model._handle.pointer, options, parent=model._handle
        )
        # Re-entrant, because the garbage collector may free a tape while this thread holds it.
        self._lock = threading.RLock()

    def _call(self, function: Callable[..., int], *arguments: object) -> None:
        with self._lock:
            call(function, self._handle.pointer, *arguments)

    def set(self, name: str, value: ArrayLike) -> None:
        """Set a state, input or parameter. An input keeps its value until it is set again.

        Once a tape holds steps, only inputs can be set.
        """
        self._call(lib.pb_set, *self.model.fields[name]._given(value))

    def get(self, name: str) -> Array:
        """Any field's present value, as a new array."""
        field = self.model.fields[name]
        values = np.empty(field.shape)
        self._call(lib.pb_get, field._number, *span(values))
        return values

    def step(self) -> None:
        """Advance by one timestep. Ctrl-C stops it between substeps, and undoes it."""
        self._call(lib.pb_step)

    def jacobians(
        self, *, wrt: str | Iterable[str] = (), observe: str | Iterable[str] = "sensordata"
    ) -> Jacobians:
        """The `Jacobians` of the step that `step` would take now. The simulation does not change.

        Args:
            wrt: the inputs and parameters that get columns, besides the state and ctrl.
            observe: the outputs that get rows, besides the next state.
        """
        matrices = Matrices(self.model, wrt, observe, ())
        self._call(lib.pb_step_jacobians, matrices.list, len(matrices.list), matrices.is_exact)
        if not matrices.is_exact[0]:
            warn(INEXACT)
        return Jacobians(matrices.arrays)

    @property
    def time(self) -> float:
        """[s]"""
        with self._lock:
            return float(lib.pb_sim_time(self._handle.pointer))

    def reset(self, keyframe: str | None = None) -> None:
        """Return the state and inputs to a keyframe or the file's start. Parameters stay."""
        self._call(lib.pb_sim_reset, ffi.NULL if keyframe is None else new_text(keyframe))

    def save(self) -> State:
        """The whole state, for `restore` or for the `start` of a rollout."""
        data = np.empty(self.model._state_length)
        self._call(lib.pb_sim_save, *span(data))
        return State(data, self.model._state_layout)

    def restore(self, state: State) -> None:
        """Go on from a whole state. Inputs and parameters are no part of it."""
        self._call(lib.pb_sim_restore, *span(state_data(self.model, state)))

    def __repr__(self) -> str:
        return f"<Simulation of {self.model.name!r} at {self.time:g} s>"
