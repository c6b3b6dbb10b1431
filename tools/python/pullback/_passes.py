"""The forward and backward passes that PyTorch and JAX run, on NumPy views of their arrays.

A call's *arguments* are the hidden state and then its values. Its *results* are its outputs, and
then the hidden state, `failed` and a ticket. Every array may have `mapped` leading axes, one for
each vmap around the call, which are of length 1 where the array does not vary. They join `envs`
in one batch.

The backward pass is a function of the arguments alone. The ticket only tells where the forward
pass left its tape; if that is gone or is another's, the rollout runs again, with the same bits.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from math import prod
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from ._arguments import INT_MAX, Array, Shape, as_count, as_doubles
from ._batch import Buffers, Recording, Settings, run
from ._errors import DivergenceError, Error, GradientError, warn
from ._native import when_dropped
from ._state import Layout

View = NDArray[Any]
Names = frozenset[str]

# The hidden state and the ticket travel as 32-bit words, since JAX may have no wider numbers.
WORD = np.dtype(np.int32)
_BOOLEAN = np.dtype(np.bool_)
_DOUBLE = np.dtype(np.float64)

# A tape takes some 100 kB for each environment however short it is, and a loop holds many. So a
# rollout of no more steps than this keeps none.
_MOST_REPEATED_STEPS = 8

SECOND_DERIVATIVE = (
    "pullback has no second derivatives. Take differences of gradients, or use Gauss-Newton"
)
FORWARD_MODE = "pullback has no forward mode. Use reverse mode, such as jacrev, or pb.jacobians"


@dataclass(frozen=True, repr=False)
class Call:
    """All of a rollout or a step that is not an array."""

    settings: Settings
    layout: Layout
    names: tuple[str, ...]  # of the values
    observed: tuple[str, ...]
    is_step: bool  # then inputs have no axis of steps, and only the last row is observed
    dtype: np.dtype[Any]  # of the outputs
    window: int | None = None
    memory: int | None = None

    def outputs(self) -> tuple[str, ...]:
        """The observed fields, and then every state field at the end."""
        return (*self.observed, *self.settings.model._states)

    def results(self, leading: Shape) -> list[tuple[Shape, np.dtype[Any]]]:
        """Their shapes and types, after the mapped axes `leading`."""
        settings, model = self.settings, self.settings.model
        batch = leading + settings.batch_shape
        rows = batch if self.is_step else (*batch, settings.rows)
        return [
            *[(rows + model.fields[name].shape, self.dtype) for name in self.observed],
            *[(batch + field.shape, self.dtype) for field in model._states.values()],
            ((*batch, 2 * model._state_length), WORD),
            (batch, _BOOLEAN),
            ((*leading, 4), WORD),
        ]

    def __repr__(self) -> str:
        return f"<{self.settings.steps} steps of {self.settings.model.name!r}>"


@dataclass
class Kept:
    """A forward pass's tapes. A ticket finds them for as long as something holds this."""

    recording: Recording | None
    wrt: Names
    serves_once: bool = False

    def outlive(self, owner: object) -> None:
        """Last as long as `owner` does."""
        when_dropped(owner, lambda _kept: None, self)


_kept: WeakValueDictionary[int, Kept] = WeakValueDictionary()
# From a random start, so that a ticket from another process finds nothing.
_numbers = count(1 + int.from_bytes(os.urandom(7), "little"))


def leading_shape(arrays: Iterable[Any], mapped: int) -> Shape:
    return np.broadcast_shapes(*{tuple(one.shape[:mapped]) for one in arrays}) if mapped else ()


def with_all_digits(given: View, exact: Array) -> View:
    """A state field's entries, with those that are `exact` but for rounding restored."""
    if given.dtype == np.float64:
        return given
    return np.where(exact.astype(given.dtype) == given, exact, given)


def _room(target: View) -> Array:
    """Doubles for the library to fill: `target` itself if it can be."""
    fits = target.dtype == _DOUBLE and target.flags.c_contiguous
    return target if fits else np.empty(target.shape)


def _store(target: View, doubles: Array, what: str, kind: type[Error]) -> None:
    if doubles is target:
        return
    try:
        with np.errstate(over="raise", under="ignore"):
            target[...] = doubles.reshape(target.shape)
    except FloatingPointError:
        raise kind(f"{what} overflows {target.dtype}; it fits in float64") from None


class _Batch:
    """A call's environments, over all its mapped axes."""

    def __init__(self, call: Call, leading: Shape) -> None:
        self.call = call
        self.grid = (*leading, call.settings.envs)
        self.envs = prod(self.grid)
        self.settings = call.settings
        self.is_mapped = bool(leading)
        if leading:
            envs = as_count("the size of the batch", self.envs, 1, INT_MAX)
            self.settings = call.settings._replace(batch_shape=(envs,))

    def length(self, name: str) -> int:
        return prod(self.settings.value_shape(name))

    def spread(self, array: View, length: int) -> View:
        """One row of `length` that all environments share, or one for each."""
        if array.size not in (length, length * self.envs):
            array = array.reshape(*array.shape[: len(self.grid) - 1], -1, length)
            array = np.broadcast_to(array, (*self.grid, length))
        return array.reshape(-1, length)

    def read(self, arguments: Iterable[View]) -> tuple[list[tuple[str, Array]], Array | None]:
        """The values that are not empty, and the whole start."""
        hidden, *given = arguments
        values = {name: one for name, one in zip(self.call.names, given, strict=True) if one.size}
        if self.is_mapped:
            values = {name: self.spread(one, self.length(name)) for name, one in values.items()}
        start = None
        if hidden.size:
            words = self.spread(hidden, 2 * self.settings.model._state_length)
            start = np.ascontiguousarray(words).view(np.float64)
            for name, first, stop in self.call.layout.places:
                if name in values:
                    rows = values[name].reshape(-1, stop - first)
                    values[name] = with_all_digits(rows, start[:, first:stop])
        return [(name, as_doubles(value)) for name, value in values.items()], start

    def record(self, buffers: Buffers, wrt: Names) -> Recording:
        return Recording(self.settings, buffers, wrt, self.call.window, self.call.memory)

    def zero_rows(self, name: str, rows: int) -> Array:
        return np.zeros((self.envs, rows, *self.settings.model.fields[name].shape))


def forward(
    call: Call, wrt: Names, mapped: int, arguments: Iterable[View], results: Sequence[View]
) -> Kept | None:
    """Fill `results`, which are contiguous. The caller decides how long the tapes are kept."""
    *outputs, hidden, failed, ticket = results
    if not failed.size:
        return None
    batch = _Batch(call, failed.shape[:mapped])
    values, start = batch.read(arguments)
    observed = [
        (name, batch.zero_rows(name, batch.settings.rows) if call.is_step else _room(output))
        for name, output in zip(call.observed, outputs, strict=False)
    ]
    end = hidden.view(np.float64)
    buffers = Buffers(values, observed, start, end)

    kept = None
    ticket[...] = 0
    if wrt and call.settings.steps > _MOST_REPEATED_STEPS:
        recording = batch.record(buffers, wrt)
        errors, number = recording.errors, next(_numbers)
        kept = _kept[number] = Kept(recording, wrt)
        pairs = ticket.view(np.int64).reshape(-1, 2)
        pairs[:, 0], pairs[:, 1] = number, np.arange(len(pairs))
    else:
        errors = run(batch.settings, buffers)

    failed[...] = False
    if errors:
        failed.flat[list(errors)] = True
    for (name, rows), output in zip(observed, outputs, strict=False):
        _store(output, rows[:, -1] if call.is_step else rows, name, DivergenceError)
    for (_, first, stop), output in zip(call.layout.places, outputs[len(observed) :], strict=True):
        output[...] = end[..., first:stop].reshape(output.shape)
    return kept


def _redeem(ticket: View, batch: _Batch, wrt: Names) -> Recording | None:
    """The tapes, if the ticket is whole: a transformation may have cut or mixed tickets."""
    pairs = np.ascontiguousarray(ticket).view(np.int64).reshape(-1, 2)
    kept = _kept.get(int(pairs[0, 0]))
    if kept is None or (recording := kept.recording) is None:
        return None
    if kept.serves_once:
        kept.recording = None
    is_whole = (
        len(pairs) * batch.call.settings.envs == recording.settings.envs == batch.envs
        and (pairs[:, 0] == pairs[0, 0]).all()
        and (pairs[:, 1] == np.arange(len(pairs))).all()
    )
    return recording if is_whole and wrt <= kept.wrt else None


def _cotangent_rows(batch: _Batch, output: int, cotangent: View) -> tuple[str, Array]:
    call, settings = batch.call, batch.settings
    name = call.outputs()[output]
    if batch.is_mapped:
        leading = batch.grid[:-1]
        cotangent = np.broadcast_to(cotangent, leading + cotangent.shape[len(leading) :])
    if output < len(call.observed) and not call.is_step:
        return name, as_doubles(cotangent)
    # An end that falls between the observed rows gets one more.
    rows = batch.zero_rows(name, settings.rows + bool(settings.steps % settings.every))
    rows[:, -1] = cotangent.reshape(rows[:, -1].shape)
    return name, rows


def _go_back(
    batch: _Batch, recording: Recording, cotangents: dict[int, View], gradients: dict[str, View]
) -> None:
    rooms = {name: _room(gradient) for name, gradient in gradients.items()}
    for name in gradients if batch.is_mapped else ():
        # The library sums over all environments or over none, and vmap's must stay apart.
        length = batch.length(name)
        if gradients[name].size not in (length, length * batch.envs):
            rooms[name] = np.empty((*batch.grid, length))
    rows = [_cotangent_rows(batch, *given) for given in cotangents.items() if given[1].size]
    errors, warning = recording.back(rows, rooms.items())
    for (name, gradient), room in zip(gradients.items(), rooms.values(), strict=True):
        if room is not gradient:
            total = room if room.size == gradient.size else room.cumsum(-2)[..., -1, :]
            _store(gradient, total, f"the gradient in {name}", GradientError)
    if warning:
        warn(warning)
    if lost := [env for env in errors if env not in recording.errors]:
        message = f"{errors[lost[0]]}; its gradients are masked to zero"
        warn(recording.about_environments(lost[0], len(lost), message))


def _passes(leading: Shape, wanted: Shape) -> Iterator[tuple[int | None, ...]]:
    """An index along each axis that maps the cotangents alone, as jacrev's does; else None."""
    counts = [size if own == 1 else 1 for own, size in zip(leading, wanted, strict=True)]
    for at in np.ndindex(*counts):
        yield tuple(index if size > 1 else None for index, size in zip(at, counts, strict=True))


def _part(array: View, at: tuple[int | None, ...]) -> View:
    slices = [
        slice(None) if index is None or size == 1 else slice(index, index + 1)
        for index, size in zip(at, array.shape, strict=False)
    ]
    return array[(*slices, ...)]


class Saved(NamedTuple):
    """What a backward pass gets from the forward one."""

    leading: Shape  # the mapped axes of the ticket and the arguments together
    ticket: View
    arguments: Iterable[View]  # read only if the rollout must run again


def backward(
    call: Call, saved: Saved, cotangents: dict[int, View], gradients: dict[str, View]
) -> None:
    """Fill `gradients`. The cotangents are by the index of their output."""
    gradients = {name: gradient for name, gradient in gradients.items() if gradient.size}
    if not gradients:
        return
    leading, ticket, arguments = saved
    batch = _Batch(call, leading)
    wrt = frozenset(gradients)
    recording = _redeem(ticket, batch, wrt)
    if recording is None:
        values, start = batch.read(arguments)
        end = np.empty((batch.envs, call.settings.model._state_length))
        recording = batch.record(Buffers(values, (), start, end), wrt)
    if not leading:
        _go_back(batch, recording, cotangents, gradients)
        return
    for at in _passes(leading, next(iter(gradients.values())).shape[: len(leading)]):
        _go_back(
            batch,
            recording,
            {output: _part(cotangent, at) for output, cotangent in cotangents.items()},
            {name: _part(gradient, at) for name, gradient in gradients.items()},
        )
