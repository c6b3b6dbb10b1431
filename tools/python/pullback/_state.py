"""Whole states, to go on from."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Array, Shape, span
from ._binding import ffi, lib
from ._errors import ArgumentError
from ._model import Model, check_model
from ._native import Handle, call, new_text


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
        return same_kind and np.array_equal(self._data.view(np.int64), other._data.view(np.int64))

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


def reset(model: Model, state: State, chosen: ArrayLike, keyframe: str | None = None) -> State:
    """A batch's state, with some environments back at the start, hidden parts and time included.

    Args:
        model: from `load`.
        state: of a batch, such as `out.state`. It does not change.
        chosen: a boolean for each environment, or the numbers of those to reset.
        keyframe: where they start; by default as the file does.
    """
    check_model(model)
    is_batch = isinstance(state, State) and state._data.ndim == 2
    data = state_data(model, state, state._data.shape[:1] if is_batch else ()).copy()
    if data.ndim != 2:
        raise ArgumentError("this is the state of one environment, not of a batch")
    mask, index = np.zeros(len(data), np.bool_), np.asarray(chosen)
    try:
        mask[index if index.size else []] = True
    except IndexError as error:
        raise ArgumentError(f"chosen does not fit {len(data)} environments: {error}") from None
    at = ffi.NULL if keyframe is None else new_text(keyframe)
    marks = ffi.from_buffer("bool[]", mask)
    call(lib.pb_states_reset, model._handle.pointer, at, *span(data), marks, len(data))
    return State(data, state._layout)


def times_of(data: Array) -> tuple[float, ...]:
    """[s] of whole states, which have it after the entry that identifies their layout."""
    return tuple(data[..., 1].ravel().tolist())


class Layout(NamedTuple):
    """Where each state field lies in a whole state, as (name, first, stop)."""

    signature: tuple[object, ...]  # the model's `_state_layout`
    places: tuple[tuple[str, int, int], ...]


_layouts: WeakKeyDictionary[Model, Layout] = WeakKeyDictionary()


def layout_of(model: Model) -> Layout:
    """Found by reading the fields of a state whose entries are their own indices."""
    if layout := _layouts.get(model):
        return layout
    owner = model._handle
    sim = Handle(lib.pb_sim_new, lib.pb_sim_free, owner.pointer, ffi.NULL, parent=owner)
    whole = np.empty(model._state_length)
    call(lib.pb_sim_save, sim.pointer, *span(whole))
    whole[1:] = np.arange(1, whole.size)  # entry 0 identifies the layout
    call(lib.pb_sim_restore, sim.pointer, *span(whole))
    places = []
    for name, field in model._states.items():
        indices = np.empty(field.shape).ravel()
        call(lib.pb_get, sim.pointer, field._number, *span(indices))
        first = int(indices[0]) if indices.size else 0
        places.append((name, first, first + indices.size))
    return _layouts.setdefault(model, Layout(model._state_layout, tuple(places)))
