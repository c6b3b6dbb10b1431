"""Whole states, to go on from."""

from collections.abc import Sequence

import numpy as np

from ._arguments import Array, Shape
from ._errors import ArgumentError
from ._model import Model


class State:
    """A whole state, hidden parts included, from `out.state` or `Simulation.save`.

    It never changes, and can be pickled for the same scene and version of pullback. The state
    of a batch holds one for each environment: `state[env]`.
    """

    def __init__(self, data: Array, layout: tuple[object, ...]) -> None:
        self._data = data  # (length,) or (envs, length)
        self._layout = layout

    def __getitem__(self, env: int) -> "State":
        if self._data.ndim == 1:
            raise TypeError("this is the state of one environment, not of a batch")
        return State(self._data[env, :].copy(), self._layout)

    def __eq__(self, other: object) -> bool:
        """Whether the two hold the same bits."""
        if not isinstance(other, State):
            return NotImplemented
        same_kind = (self._layout, self._data.shape) == (other._layout, other._data.shape)
        return same_kind and self._data.tobytes() == other._data.tobytes()

    def __repr__(self) -> str:
        return "<State>" if self._data.ndim == 1 else f"<State of {len(self._data)} environments>"


def check_state(model: Model, layout: tuple[object, ...], leading: Shape, batch: Shape) -> None:
    """Check that a state is the model's, and either one for all environments or one for each."""
    if layout != model._state_layout:
        raise ArgumentError("the state is from another scene or another version of pullback")
    if leading and leading != batch:
        count, envs = " by ".join(map(str, leading)), batch[0] if batch else None
        raise ArgumentError(f"the state is of {count} environments, but envs is {envs}")


def state_data(model: Model, state: State | Sequence[State], batch_shape: Shape = ()) -> Array:
    """The doubles of one state, or of one for each environment, checked against the model."""
    if isinstance(state, list | tuple) and state:
        state = State(np.stack([state_data(model, one) for one in state]), model._state_layout)
    if not isinstance(state, State):
        kind = type(state)
        hint = "call its numpy()" if kind.__name__ == "State" else "state fields go in `values`"
        given = f"{kind.__module__}.{kind.__name__}".removeprefix("builtins.")
        raise ArgumentError(f"expected a State, such as out.state, got {given}; {hint}")
    check_state(model, state._layout, state._data.shape[:-1], batch_shape)
    return state._data
