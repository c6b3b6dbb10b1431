"""Rollouts and steps as operations of PyTorch's autograd.

import pullback.torch as pbt

out = pbt.rollout(model, 200, {"ctrl": u}, observe=["qpos"])
out["qpos"][-1, 2].backward()  # fills u.grad
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import torch
from torch import Tensor

from . import _bridge
from ._batch import check_settings
from ._model import Model
from ._passes import View
from ._state import State as PlainState
from ._torch_function import as_arguments, not_compiled, run

__all__ = ["State", "Trajectory", "initial_state", "rollout", "step"]

_Values = Mapping[str, Any] | None


class State(_bridge.State[Tensor]):
    """A whole state that gradients go through, from `initial_state`, `step` or `out.state`.

    `state[name]` is a state field or an observed output, and `state[env]` one state of a batch.
    It also carries what no field shows: the time, warm starts, and the digits that float32 lacks.

    Attributes:
        failed: whether each environment failed in the call that gave this, with on_error="mask".
    """

    def detach(self) -> "State":
        """The same state, from which gradients go back no further."""
        leaves, context = self._flatten()
        return self._unflatten(context, [leaf.detach() for leaf in leaves])

    @staticmethod
    def _to_numpy(array: Tensor) -> View:
        view: View = array.numpy(force=True)
        return view

    @staticmethod
    def _where(chosen: Tensor, first: Tensor, second: Tensor) -> Tensor:
        return torch.where(chosen, first, second)


class Trajectory(_bridge.Trajectory[Tensor, State]):
    """What a rollout observed: `out[name]` is a tensor, shaped as `pullback.rollout` shapes it.

    Attributes:
        state: the final `State`. Gradients go back through it from a later rollout or step.
    """


def _register(kind: Any) -> None:
    """As a pytree, so that torch.func can take and return it."""
    register = torch.utils._pytree.register_pytree_node
    register(kind, kind._flatten, lambda leaves, context: kind._unflatten(context, leaves))


_register(State)
_register(Trajectory)


class _Torch(_bridge.Bridge[Tensor, State]):
    state_type = State
    convert = staticmethod(as_arguments)
    apply = staticmethod(run)

    def constant(self, array: View) -> Tensor:
        return torch.from_numpy(array)

    def stack(self, arrays: Sequence[Tensor]) -> Tensor:
        return torch.stack(tuple(arrays))


_BRIDGE = _Torch()


@not_compiled
def rollout(
    model: Model,
    steps: int,
    values: _Values = None,
    observe: str | Iterable[str] | None = None,
    *,
    every: int = 1,
    start: State | PlainState | Sequence[State] | Sequence[PlainState] | None = None,
    envs: int | None = None,
    threads: int | None = None,
    on_error: Literal["raise", "mask"] = "raise",
    window: int | None = None,
    memory: float | None = None,
) -> Trajectory:
    """`pullback.rollout` on CPU tensors, with gradients in every value that requires them.

    The physics runs in float64. The result is float64 if any tensor given is, or else float32.
    Other arrays and lists are constants. Nothing is recorded unless a gradient is needed.

    Args:
        start: an earlier `out.state`, through which gradients go back, or a `pullback.State`.
        window: the most substeps whose frames are kept; by default the budget decides.
        memory: the budget of all environments' tapes together [bytes]; by default 2 GiB.

    Raises:
        ArgumentError: a wrong name, shape, value, dtype or device.
        DivergenceError: a step gave no finite state, unless on_error="mask".
        GradientError: from `backward`, an overflow; or a second derivative, or forward mode.
    """
    settings = check_settings(model, steps, every, envs, threads, on_error)
    observed, state = _BRIDGE.rollout(settings, start, values, observe, window, memory)
    return Trajectory(observed, state, settings.every)


@not_compiled
def initial_state(
    model: Model,
    values: _Values = None,
    observe: str | Iterable[str] = (),
    *,
    start: State | PlainState | Sequence[State] | Sequence[PlainState] | None = None,
    envs: int | None = None,
    threads: int | None = None,
) -> State:
    """The state for a first `step`: the file's or `start`, with the state fields in `values`.

    Args:
        values: state fields, and any parameters that the observed outputs depend on.
        observe: the outputs that this state and all that follow it hold, such as "sensordata".
        envs: the number of environments, which puts a leading axis on every field.
    """
    return _BRIDGE.initial_state(model, values, observe, start, envs, threads)


@not_compiled
def step(
    model: Model,
    state: State,
    values: _Values = None,
    *,
    threads: int | None = None,
    on_error: Literal["raise", "mask"] = "raise",
) -> State:
    """The state one timestep later. A chain of steps has the bits and gradient of one rollout.

    Args:
        state: of one environment or of a batch.
        values: this step's inputs, with no axis of steps; parameters, which are no part of a
            state; and state fields that replace the state's. Each is shared by the environments
            or has their leading axis.
        on_error: with "mask", an environment that fails stays where it was, gives zero gradients
            and is marked in the result's `failed`.
    """
    return _BRIDGE.step(model, state, values, threads, on_error)
