"""The custom_vjp behind pullback.jax, and its two primitives. See _passes for their arrays."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NoReturn

import jax
import jax.numpy as jnp
import numpy as np
from jax.custom_derivatives import SymbolicZero
from jax.experimental.buffer_callback import buffer_callback
from jax.extend.core import Primitive
from jax.interpreters import ad, batching, mlir, partial_eval

from . import _passes
from ._errors import GradientError
from ._passes import Call, Kept, Names, View

# Compiled code cannot say that a backward pass will never come. So each rollout in it holds the
# tapes of only its latest runs, and an earlier run is repeated if its backward pass does come.
_WAITING_TAPES = 4

# Fills NumPy results from anything that NumPy can view.
_Fill = Callable[[Sequence[Any], Sequence[View]], Kept | None]


def _forward_types(*arguments: Any, call: Call, wrt: Names, mapped: int) -> list[Any]:
    leading = _passes.leading_shape(arguments, mapped)
    return [jax.core.ShapedArray(shape, dtype) for shape, dtype in call.results(leading)]


def _fill_forward(
    arguments: Sequence[Any], results: Sequence[View], *, call: Call, wrt: Names, mapped: int
) -> Kept | None:
    return _passes.forward(call, wrt, mapped, map(np.asarray, arguments), results)


def _backward_types(
    *arrays: Any, call: Call, wrt: Names, outputs: tuple[int, ...], mapped: int
) -> list[Any]:
    leading = _passes.leading_shape(arrays, mapped)
    return [
        jax.core.ShapedArray(leading + value.shape[mapped:], value.dtype)
        for name, value in zip(call.names, arrays[2:], strict=False)
        if name in wrt
    ]


def _fill_backward(
    arrays: Sequence[Any],
    results: Sequence[View],
    *,
    call: Call,
    wrt: Names,
    outputs: tuple[int, ...],
    mapped: int,
) -> None:
    count = 2 + len(call.names)
    cotangents = dict(zip(outputs, map(np.asarray, arrays[count:]), strict=True))
    gradients = dict(zip([name for name in call.names if name in wrt], results, strict=True))
    leading = _passes.leading_shape(arrays[:count], mapped)
    saved = _passes.Saved(leading, np.asarray(arrays[0]), map(np.asarray, arrays[1:count]))
    _passes.backward(call, saved, cotangents, gradients)


def _fill_new(fill: _Fill, types: list[Any], arrays: Any) -> tuple[list[View], Kept | None]:
    results = [np.empty(kind.shape, kind.dtype) for kind in types]
    return results, fill(arrays, results)


def _in_place(fill: _Fill, types: list[Any], *arrays: Any) -> Any:
    """On the CPU the library works in XLA's own buffers."""

    def callback(_context: object, results: Any, *given: Any) -> None:
        fill(given, [np.asarray(result) for result in results])

    return buffer_callback(callback, types)(*arrays)


def _through_host(fill: _Fill, types: list[Any], *arrays: Any) -> Any:
    return jax.pure_callback(lambda *given: _fill_new(fill, types, given)[0], types, *arrays)


def _holding_tapes(fill: _Fill) -> _Fill:
    waiting: deque[Kept] = deque(maxlen=_WAITING_TAPES)

    def fill_and_hold(arrays: Sequence[Any], results: Sequence[View]) -> None:
        if kept := fill(arrays, results):
            kept.serves_once = True
            waiting.append(kept)

    return fill_and_hold


def _define(name: str, types_of: Callable[..., list[Any]], fill: Callable[..., Any]) -> Primitive:
    primitive = Primitive(name)
    primitive.multiple_results = True

    def run_now(*arrays: Any, **options: Any) -> list[jax.Array]:
        filled, kept = _fill_new(partial(fill, **options), types_of(*arrays, **options), arrays)
        results: list[jax.Array] = jax.device_put(filled)
        if kept:
            kept.outlive(results[-1])
        return results

    def run_later(callback: Callable[..., Any], *arrays: Any, **options: Any) -> Any:
        types = types_of(*arrays, **options)
        return callback(_holding_tapes(partial(fill, **options)), types, *arrays)

    def map_over(arrays: Any, axes: Any, *, mapped: int, **options: Any) -> Any:
        moved = [
            jnp.expand_dims(array, 0) if axis is None else jnp.moveaxis(array, axis, 0)
            for array, axis in zip(arrays, axes, strict=True)
        ]
        results = primitive.bind(*moved, mapped=mapped + 1, **options)
        return results, [0] * len(results)

    def differentiate(*_arrays: Any, **_options: Any) -> NoReturn:
        raise GradientError(_passes.SECOND_DERIVATIVE)

    primitive.def_impl(run_now)
    primitive.def_abstract_eval(types_of)
    mlir.register_lowering(primitive, mlir.lower_fun(partial(run_later, _through_host)))
    mlir.register_lowering(primitive, mlir.lower_fun(partial(run_later, _in_place)), "cpu")
    batching.primitive_batchers[primitive] = map_over
    ad.primitive_jvps[primitive] = differentiate
    return primitive


_forward = _define("pullback_forward", _forward_types, _fill_forward)
_backward = _define("pullback_backward", _backward_types, _fill_backward)


def _drop_unused_tape(is_used: list[bool], equation: Any) -> tuple[list[bool], Any]:
    """Nothing reads the ticket where a gradient is discarded, or in jax.checkpoint's first pass."""
    if not is_used[-1]:
        equation = equation.replace(params=equation.params | {"wrt": frozenset()})
    return [any(is_used)] * len(equation.invars), equation if any(is_used) else None


partial_eval.dce_rules[_forward] = _drop_unused_tape


@jax.tree_util.register_static
@dataclass(frozen=True)
class _Wanted:
    """Takes the names that need gradients from the forward rule to the backward rule."""

    names: Names


def _varying_with(arrays: Sequence[jax.Array], others: Sequence[jax.Array]) -> list[jax.Array]:
    """Under shard_map, marks the arrays as differing between devices wherever the others do.

    Its transposition sums over the devices by those marks, and JAX's own operations pass them on.
    """
    if not jax.sharding.get_abstract_mesh().manual_axes:
        return list(arrays)
    mark = jnp.stack([jnp.any(other) for other in others]).any()
    return [jnp.where(mark, array, array) for array in arrays]


def _bind(primitive: Primitive, arrays: Sequence[jax.Array], **options: Any) -> list[jax.Array]:
    return _varying_with(primitive.bind(*arrays, mapped=0, **options), arrays)


def _results(call: Call, *arguments: jax.Array) -> list[jax.Array]:
    return _bind(_forward, arguments, call=call, wrt=frozenset())[:-1]


def _results_and_residuals(call: Call, *primals: Any) -> tuple[list[jax.Array], Any]:
    arguments = [primal.value for primal in primals]
    values = zip(call.names, primals[1:], strict=True)
    wrt = frozenset(name for name, value in values if value.perturbed)
    *results, ticket = _bind(_forward, arguments, call=call, wrt=wrt)
    return results, (_Wanted(wrt), [ticket, *arguments])


def _gradients(call: Call, residuals: Any, cotangents: list[Any]) -> tuple[jax.Array | None, ...]:
    wanted, saved = residuals
    given = {
        output: cotangent
        for output, cotangent in enumerate(cotangents[:-2])
        if not isinstance(cotangent, SymbolicZero)
    }
    arrays = [*saved, *given.values()]
    pulled = iter(_bind(_backward, arrays, call=call, wrt=wanted.names, outputs=tuple(given)))
    return None, *(next(pulled) if name in wanted.names else None for name in call.names)


_differentiable = jax.custom_vjp(_results, nondiff_argnums=(0,))
_differentiable.defvjp(_results_and_residuals, _gradients, symbolic_zeros=True)


def run(call: Call, arguments: list[jax.Array]) -> Sequence[jax.Array]:
    """The call's results, without the ticket."""
    results: Sequence[jax.Array] = _differentiable(call, *_varying_with(arguments, arguments))
    return results
