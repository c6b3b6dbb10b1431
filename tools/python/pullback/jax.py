"""Rollouts and steps as functions that JAX can transform.

import pullback.jax as pbj

height = lambda u: pbj.rollout(model, 200, {"ctrl": u}, observe=["qpos"])["qpos"][-1, 2]
gradient = jax.jit(jax.grad(height))(u)
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from . import _bridge
from ._batch import check_settings
from ._errors import ArgumentError
from ._jax_primitives import run
from ._model import Model
from ._passes import View
from ._state import State as PlainState

__all__ = ["State", "Trajectory", "initial_state", "rollout", "step"]

_Values = Mapping[str, Any] | None


class State(_bridge.State[Array]):
    """A whole state that gradients go through, from `initial_state`, `step` or `out.state`.

    `state[name]` is a state field or an observed output, and `state[env]` one state of a batch.
    It also carries what no field shows: the time, warm starts, and the digits that float32 lacks.
    It is a pytree, so it can be the carry of a `scan`.

    Attributes:
        failed: whether each environment failed in the call that gave this, with on_error="mask".
    """

    @staticmethod
    def _to_numpy(array: Array) -> View:
        return np.asarray(array)

    @staticmethod
    def _where(chosen: Array, first: Array, second: Array) -> Array:
        return jnp.where(chosen, first, second)


class Trajectory(_bridge.Trajectory[Array, State]):
    """What a rollout observed: `out[name]` is an array, shaped as `pullback.rollout` shapes it.

    It is a pytree.

    Attributes:
        state: the final `State`. Gradients go back through it from a later rollout or step.
    """


jax.tree_util.register_pytree_node(State, State._flatten, State._unflatten)
jax.tree_util.register_pytree_node(Trajectory, Trajectory._flatten, Trajectory._unflatten)


def _as_array(name: str, value: Any) -> Array:
    try:
        array = value if isinstance(value, Array) else jnp.asarray(value)
    except (TypeError, ValueError, RuntimeError) as error:
        raise ArgumentError(f"{name}: not an array of numbers ({error})") from None
    is_whole = jnp.issubdtype(array.dtype, np.integer) or array.dtype == np.bool_
    if not is_whole and array.dtype not in (np.float32, np.float64):
        raise ArgumentError(f"{name}: expected float32 or float64, got {array.dtype}")
    return array.astype(float) if is_whole else array


class _Jax(_bridge.Bridge[Array, State]):
    state_type = State
    apply = staticmethod(run)

    def convert(self, values: dict[str, Any]) -> tuple[list[Array], np.dtype[Any]]:
        arrays = [_as_array(name, value) for name, value in values.items()]
        return arrays, jnp.result_type(float, *{array.dtype for array in arrays})

    def constant(self, array: View) -> Array:
        return jnp.asarray(array)

    def stack(self, arrays: Sequence[Array]) -> Array:
        return jnp.stack(arrays)


_BRIDGE = _Jax()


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
    """`pullback.rollout` on JAX arrays, under `grad`, `jit`, `vmap` and `scan`.

    The physics runs in float64 on the CPU. The result is float64 if any value is, or else
    float32. A `vmap` becomes one batch over the threads. Only `values` and `start` may be traced.

    Args:
        start: an earlier `out.state`, through which gradients go back, or a `pullback.State`.
        window: the most substeps whose frames are kept; by default the budget decides.
        memory: the budget of all environments' tapes together [bytes]; by default 2 GiB.

    Raises:
        ArgumentError: a wrong name, shape, value or dtype.
        DivergenceError: a step gave no finite state, unless on_error="mask". Compiled code raises
            what it meets while running as a JaxRuntimeError with the same message.
        GradientError: a gradient overflowed, or a second derivative was asked for.
    """
    settings = check_settings(model, steps, every, envs, threads, on_error)
    observed, state = _BRIDGE.rollout(settings, start, values, observe, window, memory)
    return Trajectory(observed, state, settings.every)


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
