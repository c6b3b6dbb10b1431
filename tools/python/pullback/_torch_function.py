"""The torch.autograd.Functions behind pullback.torch. See _passes for their arrays."""

import inspect
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, NamedTuple, NoReturn, ParamSpec, TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.autograd import forward_ad

from . import _passes
from ._arguments import as_reals
from ._errors import ArgumentError, GradientError
from ._passes import Call, Names, View

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")

_DTYPES: dict[torch.dtype, np.dtype[Any]] = {
    torch.float32: np.dtype(np.float32),
    torch.float64: np.dtype(np.float64),
}


def _as_tensor(name: str, value: Any) -> Tensor:
    if not isinstance(value, Tensor):
        # A copy: a backward pass may read it, and autograd cannot see a change to an array.
        return torch.from_numpy(as_reals(name, value).copy())
    if not value.is_cpu:
        raise ArgumentError(
            f"{name}: expected a tensor on the CPU, got one on {value.device}; "
            "gradients go back through .cpu()"
        )
    if value.layout != torch.strided or value.is_nested:
        raise ArgumentError(f"{name}: expected a dense tensor, got a sparse or nested one")
    if value.dtype in _DTYPES:
        return value
    if value.is_floating_point() or value.is_complex() or value.is_quantized:
        raise ArgumentError(f"{name}: expected float32 or float64, got {value.dtype}")
    return value.double()


def as_arguments(values: dict[str, Any]) -> tuple[list[Tensor], np.dtype[Any]]:
    tensors = [_as_tensor(name, value) for name, value in values.items()]
    given = {one.dtype for one, value in zip(tensors, values.values(), strict=True) if one is value}
    is_double = torch.float64 in (given or {torch.get_default_dtype()})
    return tensors, _DTYPES[torch.float64 if is_double else torch.float32]


def _view(tensor: Tensor) -> View:
    """With gradients off, only a lazily negated tensor needs the slow way."""
    try:
        view: View = tensor.numpy(force=tensor.is_neg())
    except RuntimeError as error:
        raise ArgumentError(
            f"cannot read a tensor's memory ({error}). For vectorize=True or is_grads_batched, "
            "use torch.func.jacrev or torch.func.vmap"
        ) from None
    return view


def _is_transformed(tensor: Tensor) -> bool:
    """Whether torch.func or forward mode is following it."""
    is_wrapped = torch._C._functorch.is_functorch_wrapped_tensor(tensor)
    return is_wrapped or forward_ad.unpack_dual(tensor).tangent is not None


def _mapped_in_front(axes: Sequence[int | None], tensors: Sequence[Tensor]) -> list[Tensor]:
    return [
        tensor[None] if axis is None else tensor.movedim(axis, 0)
        for axis, tensor in zip(axes, tensors, strict=True)
    ]


def _needing_gradients(call: Call, arguments: Sequence[Tensor]) -> Names:
    if not torch.is_grad_enabled():
        return frozenset()
    values = zip(call.names, arguments[1:], strict=True)
    return frozenset([name for name, value in values if value.requires_grad])


class _Forward(torch.autograd.Function):
    @staticmethod
    def forward(call: Call, wrt: Names, mapped: int, *arguments: Tensor) -> tuple[Tensor, ...]:
        leading = _passes.leading_shape(arguments, mapped)
        results = [np.empty(shape, dtype) for shape, dtype in call.results(leading)]
        if kept := _passes.forward(call, wrt, mapped, map(_view, arguments), results):
            # The ticket is a saved tensor, so autograd frees the tapes along with its own buffers.
            kept.outlive(results[-1])
        return tuple(map(torch.from_numpy, results))

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: tuple[Tensor, ...]) -> None:
        ctx.call, _, ctx.mapped, *arguments = inputs
        ctx.set_materialize_grads(False)
        ctx.save_for_backward(output[-1], *arguments)

    @staticmethod
    def backward(ctx: Any, *cotangents: Tensor | None) -> tuple[Tensor | None, ...]:
        call, saved, is_needed = ctx.call, ctx.saved_tensors, ctx.needs_input_grad[4:]
        given = {output: one for output, one in enumerate(cotangents) if one is not None}
        wrt = tuple(index for index, needed in enumerate(is_needed) if needed)
        plan = _Plan(call, ctx.mapped, tuple(given), wrt)
        is_followed = torch.is_grad_enabled() or any(
            map(_is_transformed, (saved[0], *given.values()))
        )
        pull = _Backward.apply if is_followed else _Backward.forward
        pulled = pull(plan, *saved, *given.values())
        gradients: list[Tensor | None] = [None] * len(is_needed)
        for index, gradient in zip(wrt, pulled, strict=True):
            gradients[index] = (
                gradient.sum_to_size(saved[2 + index].shape) if ctx.mapped else gradient
            )
        return None, None, None, None, *gradients

    @staticmethod
    def jvp(ctx: Any, *tangents: Any) -> NoReturn:
        raise GradientError(_passes.FORWARD_MODE)

    @staticmethod
    def vmap(_info: Any, axes: Any, call: Call, wrt: Names, mapped: int, *arguments: Tensor) -> Any:
        moved = _mapped_in_front(axes[3:], arguments)
        wrt |= _needing_gradients(call, moved)  # a mapped tensor hides that it requires them
        results = _Forward.apply(call, wrt, mapped + 1, *moved)
        return results, (0,) * len(results)


class _Plan(NamedTuple):
    call: Call
    mapped: int
    outputs: tuple[int, ...]  # those that have cotangents
    wrt: tuple[int, ...]  # among the values


class _Backward(torch.autograd.Function):
    """A Function too, so that its gradients depend on the values and a second derivative fails."""

    @staticmethod
    def forward(plan: _Plan, *tensors: Tensor) -> tuple[Tensor, ...]:
        call, mapped, outputs, wrt = plan
        count = 2 + len(call.names)
        leading = _passes.leading_shape(tensors, mapped)
        values = {call.names[index]: tensors[2 + index] for index in wrt}
        gradients = {
            name: np.empty(
                leading + value.shape[mapped:] if mapped else value.shape, _DTYPES[value.dtype]
            )
            for name, value in values.items()
        }
        own = _passes.leading_shape(tensors[:count], mapped)
        saved = _passes.Saved(own, _view(tensors[0]), map(_view, tensors[1:count]))
        cotangents = dict(zip(outputs, map(_view, tensors[count:]), strict=True))
        _passes.backward(call, saved, cotangents, gradients)
        return tuple(map(torch.from_numpy, gradients.values()))

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        pass

    @staticmethod
    def backward(ctx: Any, *cotangents: Any) -> NoReturn:
        raise GradientError(_passes.SECOND_DERIVATIVE)

    jvp = backward

    @staticmethod
    def vmap(_info: Any, axes: Any, plan: _Plan, *tensors: Tensor) -> Any:
        moved = _mapped_in_front(axes[1:], tensors)
        gradients = _Backward.apply(plan._replace(mapped=plan.mapped + 1), *moved)
        return gradients, (0,) * len(gradients)


# `apply` inspects the signature at every call, which takes as long as a small batch's step.
for _function in (_Forward.forward, _Backward.forward):
    _function.__signature__ = inspect.signature(_function)  # type: ignore[union-attr]


def run(call: Call, arguments: list[Tensor]) -> Sequence[Tensor]:
    """The call's results, without the ticket."""
    results: Sequence[Tensor] = _Forward.apply(
        call, _needing_gradients(call, arguments), 0, *arguments
    )
    return results[:-1]


def not_compiled(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    """As torch.compiler.disable, without the seconds that it takes to import the compiler."""

    @wraps(function)
    def called(*arguments: _Parameters.args, **keywords: _Parameters.kwargs) -> _Result:
        chosen = torch.compiler.disable(function) if torch.compiler.is_compiling() else function
        return chosen(*arguments, **keywords)

    return called
