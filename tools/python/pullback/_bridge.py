"""What pullback.torch and pullback.jax share: their results, and the checks of their arguments."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic, Protocol, TypeVar, overload

import numpy as np

from ._arguments import Named, Shape, as_mapping, as_names, as_option, check_shape
from ._batch import Settings, check_settings
from ._errors import ArgumentError, Error
from ._model import Model
from ._passes import WORD, Call, View, with_all_digits
from ._rollout import Trajectory as PlainTrajectory
from ._state import Layout, check_state, layout_of, state_data
from ._state import State as PlainState


class _Shaped(Protocol):
    @property
    def shape(self) -> Shape: ...

    def __getitem__(self, index: Any, /) -> Any: ...


Tensor = TypeVar("Tensor", bound=_Shaped)
_State = TypeVar("_State", bound="State[Any]")
_Trajectory = TypeVar("_Trajectory", bound="Trajectory[Any, Any]")

# A pytree's leaves, and what it takes to put them together again.
_Parts = tuple[list[Any], Any]


def _described(arrays: Mapping[str, Any]) -> str:
    """A transformation may have put anything in an array's place."""
    return ", ".join(f"{name} {tuple(getattr(arrays[name], 'shape', ()))}" for name in arrays)


class State(Named[Tensor], ABC):
    """A whole state: the state fields by name, any observed outputs, and the hidden rest."""

    def __init__(
        self, fields: dict[str, Tensor], hidden: Tensor, failed: Tensor, layout: Layout
    ) -> None:
        super().__init__("field of the state", fields)
        self._hidden = hidden
        self._layout = layout
        self.failed = failed

    @overload
    def __getitem__(self, key: str) -> Tensor: ...

    @overload
    def __getitem__(self: _State, key: int | slice) -> _State: ...

    def __getitem__(self, key: str | int | slice) -> Any:
        if not isinstance(key, int | np.integer | slice):
            return super().__getitem__(key)
        if not self.failed.shape:
            raise TypeError("this is the state of one environment, not of a batch")
        leaves, context = self._flatten()
        return self._unflatten(context, [leaf[key] for leaf in leaves])

    def reset(self: _State, chosen: Tensor, start: _State) -> _State:
        """A batch's state, in which the environments that are `chosen` have all of `start`'s.

        Args:
            chosen: a boolean for each environment.
            start: from `initial_state`, with the same outputs: one for all, or one for each.
        """
        (leaves, context), batch = self._flatten(), tuple(self.failed.shape)
        if not batch or tuple(chosen.shape) != batch:
            raise ArgumentError(f"chosen has shape {tuple(chosen.shape)}, but the batch {batch}")
        if not isinstance(start, type(self)) or start._flatten()[1] != context:
            raise ArgumentError("start must be a state of the same scene, with the same outputs")
        if tuple(start.failed.shape) not in ((), batch):
            raise ArgumentError(f"start has {len(start.failed)} environments, not {batch[0]}")
        mixed = [
            self._where(chosen[(..., *[None] * (own.ndim - 1))], other, own)
            for own, other in zip(leaves, start._flatten()[0], strict=True)
        ]
        return self._unflatten(context, mixed)

    def numpy(self) -> PlainState:
        """The same as a `pullback.State`, for `pullback.rollout` or `Simulation.restore`."""
        whole = self._to_numpy(self._hidden).copy().view(np.float64)
        for name, first, stop in self._layout.places:
            exact = whole[..., first:stop]
            exact[...] = with_all_digits(self._to_numpy(self[name]).reshape(exact.shape), exact)
        return PlainState(whole, self._layout.signature)

    @staticmethod
    @abstractmethod
    def _to_numpy(array: Tensor) -> View: ...

    @staticmethod
    @abstractmethod
    def _where(chosen: Tensor, first: Tensor, second: Tensor) -> Tensor: ...

    def _flatten(self) -> _Parts:
        return [self._hidden, self.failed, *self.values()], (tuple(self), self._layout)

    @classmethod
    def _unflatten(cls: type[_State], context: Any, leaves: Iterable[Any]) -> _State:
        (names, layout), (hidden, failed, *fields) = context, leaves
        return cls(dict(zip(names, fields, strict=True)), hidden, failed, layout)

    def __repr__(self) -> str:
        return f"<State: {_described(self)}>"


class Trajectory(Named[Tensor], Generic[Tensor, _State]):
    """What a rollout observed, by name, and its end."""

    def __init__(self, observed: dict[str, Tensor], state: _State, every: int) -> None:
        super().__init__("observed field", observed)
        self.state = state
        self._every = every

    @property
    def failed(self) -> Tensor:
        """Whether each environment failed in the rollout, with on_error="mask"."""
        failed: Tensor = self.state.failed
        return failed

    def numpy(self) -> PlainTrajectory:
        """A copy as a `pullback.Trajectory`, with no gradients: for a replay, say."""
        to_numpy = self.state._to_numpy
        observed = {name: to_numpy(rows).astype(np.float64) for name, rows in self.items()}
        failed = np.flatnonzero(to_numpy(self.failed)).tolist()
        errors = {env: Error('it failed; on_error="raise" tells why') for env in failed}
        return PlainTrajectory(observed, self.state.numpy(), self._every, errors)

    def _flatten(self) -> _Parts:
        return [self.state, *self.values()], (tuple(self), self._every)

    @classmethod
    def _unflatten(cls: type[_Trajectory], context: Any, leaves: Iterable[Any]) -> _Trajectory:
        (names, every), (state, *observed) = context, leaves
        return cls(dict(zip(names, observed, strict=True)), state, every)

    def __repr__(self) -> str:
        return f"<Trajectory: {_described(self) or 'nothing observed'}>"


class Bridge(ABC, Generic[Tensor, _State]):
    """The three public calls, on what a framework supplies."""

    state_type: type[_State]

    @abstractmethod
    def convert(self, values: dict[str, Any]) -> tuple[list[Tensor], np.dtype[Any]]:
        """The values as arrays of float32 or float64, and the type that they give the outputs."""

    @abstractmethod
    def constant(self, array: View) -> Tensor: ...

    @abstractmethod
    def stack(self, arrays: Sequence[Tensor]) -> Tensor: ...

    @abstractmethod
    def apply(self, call: Call, arguments: list[Tensor]) -> Sequence[Tensor]:
        """The call's results, without the ticket."""

    def _stacked(self, model: Model, states: Sequence[_State]) -> _State:
        for state in states:
            check_state(model, state._layout.signature, tuple(state.failed.shape), ())
        fields = {name: self.stack([state[name] for state in states]) for name in model._states}
        hidden = self.stack([state._hidden for state in states])
        failed = self.stack([state.failed for state in states])
        return self.state_type(fields, hidden, failed, states[0]._layout)

    def _start(self, settings: Settings, start: Any) -> tuple[Tensor, dict[str, Any]]:
        """The hidden state, and the state fields that gradients go back through."""
        model = settings.model
        if start is None:
            return self.constant(np.empty(0, WORD)), {}
        if isinstance(start, list | tuple) and {type(one) for one in start} == {self.state_type}:
            start = self._stacked(model, start)
        if not isinstance(start, self.state_type):
            return self.constant(state_data(model, start, settings.batch_shape).view(WORD)), {}
        leading = tuple(start._hidden.shape[:-1])
        check_state(model, start._layout.signature, leading, settings.batch_shape)
        places = start._layout.places
        return start._hidden, {name: start[name] for name, first, stop in places if first < stop}

    def _run(
        self,
        settings: Settings,
        start: object,
        values: Mapping[str, Any] | None,
        observed: tuple[str, ...],
        is_step: bool,
        *tape: int | None,
    ) -> tuple[dict[str, Tensor], _State]:
        model = settings.model
        hidden, given = self._start(settings, start)
        given.update({} if values is None else as_mapping("values", values))
        arrays, dtype = self.convert(given)
        for name, array in zip(given, arrays, strict=True):
            if array.shape == model._parameter_shapes.get(name):
                continue  # the quick way, as there may be dozens
            shape = settings.value_shape(name)
            if is_step and model.fields[name].role == "input":
                if not settings.steps:
                    raise ArgumentError(f"{name} is an input: it goes to step, not in a state")
                shape = shape[1:]
            check_shape(name, tuple(array.shape), settings.shared_or_own(name, shape))
        for name in observed:
            model.fields[name]  # raises for a wrong name

        layout = layout_of(model)
        call = Call(settings, layout, tuple(given), observed, is_step, dtype, *tape)
        *outputs, hidden, failed = self.apply(call, [hidden, *arrays])
        rows = dict(zip(observed, outputs, strict=False))
        fields = dict(zip(model._states, outputs[len(observed) :], strict=True))
        return rows, self.state_type(fields | rows if is_step else fields, hidden, failed, layout)

    def rollout(
        self,
        settings: Settings,
        start: object,
        values: Mapping[str, Any] | None,
        observe: str | Iterable[str] | None,
        window: int | None,
        memory: float | None,
    ) -> tuple[dict[str, Tensor], _State]:
        names = settings.observed_names(observe)
        tape = as_option("window", window) or None, as_option("memory", memory) or None
        return self._run(settings, start, values, names, False, *tape)

    def _advance(
        self, settings: Settings, start: object, values: Any, observe: str | Iterable[str]
    ) -> _State:
        states = settings.model._states
        observed = tuple(name for name in dict.fromkeys(as_names(observe)) if name not in states)
        return self._run(settings, start, values, observed, True)[1]

    def initial_state(
        self,
        model: Model,
        values: Mapping[str, Any] | None,
        observe: str | Iterable[str],
        start: object,
        envs: int | None,
        threads: int | None,
    ) -> _State:
        settings = check_settings(model, 0, 1, envs, threads, "raise")
        return self._advance(settings, start, values, observe)

    def step(
        self,
        model: Model,
        state: _State,
        values: Mapping[str, Any] | None,
        threads: int | None,
        on_error: str,
    ) -> _State:
        if not isinstance(state, self.state_type):
            kind = type(state)
            raise ArgumentError(
                f"expected a State from {self.state_type.__module__}.initial_state, "
                f"got {kind.__module__.removesuffix('._state')}.{kind.__name__}"
            )
        leading = state._hidden.shape[:-1]
        settings = check_settings(model, 1, 1, leading[-1] if leading else None, threads, on_error)
        return self._advance(settings, state, values, state)
