"""One environment, stepped call by call."""

import os
import threading
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import INT_MAX, Array, as_option, span
from ._binding import ffi, lib
from ._errors import ArgumentError, warn
from ._jacobian import INEXACT, Jacobians, Matrices
from ._listener import Listener, choose_changes
from ._model import Model, _new_path, check_model
from ._native import Handle, call, new_options, new_text
from ._state import State, state_data


class Simulation:
    """A model's state, inputs and parameters, stepped in time. A `Tape` gives its gradients.

    A call that fails leaves the simulation as it was. Calls from several threads take turns.

    Args:
        model: from `load`.
        threads: for particles, and the islands of a large scene; by default OpenMP's.

    Attributes:
        model: as given.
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
        self._listeners: set[object] = set()  # and recorders, which go on if their owner drops them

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

    def save_snapshot(self, path: str | os.PathLike[str]) -> None:
        """Write the whole state, the inputs and the parameters to a file."""
        self._call(lib.pb_snapshot_save, _new_path(path))

    def load_snapshot(self, path: str | os.PathLike[str], *, lenient: bool = False) -> None:
        """Go on from such a file. One that is damaged, newer or of another model is refused.

        Args:
            lenient: the scene's files and options may have changed, as long as its fields have not.
        """
        options = new_options("pb_snapshot_options *")
        options.lenient = bool(lenient)
        self._call(lib.pb_snapshot_load, _new_path(path), options)

    def before_step(self, callback: Callable[["Simulation"], object]) -> Listener:
        """Have each step first call `callback(sim)`, which may get and set fields.

        If it raises, the step is not taken. A backward pass never calls it.
        """
        if callback is None:
            raise ArgumentError("before_step needs a function")
        options = new_options("pb_listener_options *")
        options.before_step = lib.call_before_step
        return Listener(self, options, callback)

    def subscribe(
        self,
        changes: str | Iterable[str],
        callback: Callable[["Simulation", frozenset[str]], object] | None = None,
        *,
        links: str | Iterable[str] | None = None,
    ) -> Listener:
        """Hear of changes by steps, `set`, resets, restores and snapshots.

        Args:
            changes: some of "geometry", "velocity" and "parameters".
            callback: is called as `callback(sim, changes)` once after each call that made any, and
                may get fields. Without it they gather in the listener's `changes`.
            links: rigid bodies, which change with their ancestors, or other entities; by default
                the whole scene.
        """
        options = new_options("pb_listener_options *")
        _kept = choose_changes(options, changes, links)
        if callback is not None:
            options.on_change = lib.call_on_change
        return Listener(self, options, callback)

    def __repr__(self) -> str:
        return f"<Simulation of {self.model.name!r} at {self.time:g} s>"
