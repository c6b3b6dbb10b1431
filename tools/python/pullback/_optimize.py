"""Optimising inputs, starts and parameters, in one C call."""

import math
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import (
    INT_MAX,
    Array,
    Named,
    as_array,
    as_count,
    as_mapping,
    as_names,
    as_option,
    as_reals,
    span,
    unknown_name,
)
from ._binding import ffi, lib
from ._errors import ArgumentError, warn
from ._job import Communicator, Ending, Job, Watcher, keep_exception
from ._model import Model, check_model
from ._native import Handle, Pointer, new_options, new_text, read_text

__all__ = ["Cost", "Optimum", "Variable", "optimize"]

_Path = str | os.PathLike[str]
_Names = str | Iterable[str]
Loss = Callable[[Mapping[str, Array]], tuple[float, Mapping[str, ArrayLike]]]

_METHODS = {"lbfgs": lib.PB_METHOD_LBFGS, "adam": lib.PB_METHOD_ADAM, "ilqr": lib.PB_METHOD_ILQR}
_SPLINES = {
    "linear": lib.PB_SPLINE_LINEAR,
    "hold": lib.PB_SPLINE_HOLD,
    "cubic": lib.PB_SPLINE_CUBIC,
}


@dataclass(frozen=True)
class Variable:
    """Entries that `optimize` may change, such as "ctrl", "qvel[ball]" or "body_mass[trunk]".

    Attributes:
        knots: of an input's spline; by default it has a value for each step.
        lower, upper: a number, or one for each entry; by default a control's range.
        scale: a large change; by default half of the range.
        guess: the same, or for inputs rows in time; by default the scene's values.
        file: a table that holds the guess.
    """

    entries: _Names
    _: KW_ONLY
    knots: int | None = None
    spline: Literal["linear", "hold", "cubic"] = "linear"
    lower: ArrayLike | None = None
    upper: ArrayLike | None = None
    scale: ArrayLike | None = None
    guess: ArrayLike | None = None
    file: _Path | None = None


@dataclass(frozen=True)
class Cost:
    """The sum of weight * (entry - target)**2. A whole quaternion counts by its angle.

    It runs over the horizon, times the timestep, unless it is `final` or `at` times.

    Attributes:
        relative_to: as many entries, which are taken from `entries`.
        target: a number, one for each entry, or rows in time; by default zero.
        keyframe, file: where the target comes from instead; `columns` names the file's.
        start, end: [s] of the part of the horizon over which it runs.
        lower, upper: only the part of the error that is outside these counts.
        huber: beyond this size an error counts linearly.
        derivative: 1 or 2, for the smoothness of inputs.
    """

    entries: _Names
    _: KW_ONLY
    name: str | None = None
    relative_to: _Names | None = None
    weight: ArrayLike | None = None
    target: ArrayLike | None = None
    keyframe: str | None = None
    file: _Path | None = None
    columns: _Names | None = None
    start: float | None = None
    end: float | None = None
    at: ArrayLike | None = None
    final: bool = False
    lower: ArrayLike | None = None
    upper: ArrayLike | None = None
    huber: float | None = None
    derivative: int = 0


@dataclass(frozen=True, eq=False)
class Optimum:
    """The best that `optimize` found. Its losses are those of the scene itself.

    Attributes:
        values: the start, and the inputs and parameters that the task sets or varies, as `rollout`
            takes them. Give them to `optimize` as `resume` to go on.
        out: (steps + 1, *shape) of those fields, the costs' and the observed.
        costs, initial_costs: by name; costs of one name are summed.
        start_losses: the least that each start reached.
        losses: the initial one, and after each iteration the least in its stage's scene.
        ending: "converged", "capped" by `iterations`, or "interrupted".
        failed_rollouts: the trials that diverged.
    """

    loss: float
    initial_loss: float
    iterations: int
    ending: Ending
    failed_rollouts: int
    seconds: float
    costs: dict[str, float]
    initial_costs: dict[str, float] = field(repr=False)
    model: Model = field(repr=False)
    steps: int = field(repr=False)
    values: dict[str, Array] = field(repr=False)
    out: dict[str, Array] = field(repr=False)
    start_losses: Array = field(repr=False)
    losses: Array = field(repr=False)


class _Members:
    """Fills C structs from Python values, and keeps alive what they point to."""

    def __init__(self) -> None:
        self._kept: list[Pointer] = []

    def keep(self, pointer: Pointer) -> Pointer:
        self._kept.append(pointer)
        return pointer

    def _convert(self, name: str, kind: str, value: object) -> object:
        if kind == "pb_numbers":
            array = as_reals(name, value)  # type: ignore[arg-type]
            if array.size == 0:
                raise ArgumentError(f"{name} is empty")
            data, length = span(array)
            return self.keep(data), length, len(array) if array.ndim > 1 else 0
        if kind == "char *":
            if isinstance(value, str | os.PathLike):
                return self.keep(new_text(os.fsencode(value)))
            return self.keep(new_text(",".join(as_names(value))))  # type: ignore[arg-type]
        if kind in ("pb_method", "pb_spline"):
            choices = _METHODS if kind == "pb_method" else _SPLINES
            if value not in choices:
                raise unknown_name(name, value, choices)
            return choices[str(value)]
        if kind == "double":
            return float(as_array(name, value, ()))  # type: ignore[arg-type]
        if kind == "_Bool":
            return bool(value)
        if name in ("seed", "derivative"):
            return as_count(name, value, 0, INT_MAX)  # type: ignore[arg-type]
        return as_option(name, value, INT_MAX)  # type: ignore[arg-type]

    def fill(self, struct: Pointer, members: Mapping[str, object]) -> None:
        kinds = {name: member.type.cname for name, member in ffi.typeof(struct).fields}
        for name, value in members.items():
            try:
                if value is not None:
                    setattr(struct, name, self._convert(name, kinds[name], value))
            except TypeError:
                raise ArgumentError(f"{name} cannot be {value!r}") from None

    def parts(self, kind: type, c_type: str, given: object) -> tuple[Pointer, int]:
        """An array of pb_variable or pb_cost. A name alone stands for all the defaults."""
        items = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        parts = [kind(item) if isinstance(item, str) else item for item in items]
        array = self.keep(ffi.new(f"{c_type}[]", len(parts)))
        for struct, part in zip(array, parts, strict=True):
            if not isinstance(part, kind):
                raise ArgumentError(f"expected a {kind.__name__}, got {type(part).__name__}")
            members = {item.name: getattr(part, item.name) for item in fields(part)}  # type: ignore[arg-type]
            if (end := members.get("end")) is not None and as_array("end", end, ()) <= 0:
                raise ArgumentError(f"end must be after 0 s, not {end!r}")
            struct.size = ffi.sizeof(struct)
            self.fill(struct, members)
        return array, len(array)

    def settings(self, values: Mapping[str, ArrayLike]) -> tuple[Pointer, int]:
        array = self.keep(ffi.new("pb_setting[]", len(values)))
        for struct, (entries, value) in zip(array, values.items(), strict=True):
            self.fill(struct, {"entries": entries, "value": as_reals(str(entries), value)})
        return array, len(array)


def _view(data: Pointer, length: int) -> Array:
    return np.frombuffer(ffi.buffer(data, 8 * length))


def _field_views(model: Pointer, arrays: Pointer, count: int, has_rows: bool) -> dict[str, Array]:
    """Of pb_values or pb_buffers. Inputs always have rows."""
    views = {}
    for array in arrays[0:count]:
        info = lib.pb_model_field_info(model, array.field)
        rows = (-1,) if has_rows or info.role == lib.PB_INPUT else ()
        shape = (*rows, *info.shape[0 : info.rank])
        views[read_text(info.name)] = _view(array.data, array.length).reshape(shape)
    return views


def _copies(views: dict[str, Array]) -> dict[str, Array]:
    return {name: view.copy() for name, view in views.items()}


class _LossJob(Job):
    loss: Loss


@ffi.def_extern(error=False, onerror=keep_exception)  # type: ignore[untyped-decorator]
def evaluate_loss(context: Pointer, candidate: Pointer, value: Pointer) -> bool:
    rows = _copies(_field_views(candidate.model, candidate.rows, candidate.field_count, True))
    answer = ffi.from_handle(context).loss(Named("observed field", rows))
    if not isinstance(answer, tuple) or len(answer) != 2:
        raise ArgumentError("loss must return its value, and a dict of its derivatives by field")
    value[0] = float(as_array("the loss", answer[0], ()))
    room = Named(
        "observed field", _field_views(candidate.model, candidate.cotangents, len(rows), True)
    )
    for name, derivative in as_mapping("the loss's derivatives", answer[1]).items():
        room[name][...] = as_array(f"the derivative in {name}", derivative, room[name].shape)
    return True


def _read_result(handle: Handle, model: Model | None) -> Optimum:
    found = handle.pointer
    costs: dict[str, float] = {}
    initial_costs: dict[str, float] = {}
    for change in found.costs[0 : found.cost_count]:
        name = read_text(change.name)
        costs[name] = costs.get(name, 0) + change.after
        initial_costs[name] = initial_costs.get(name, 0) + change.before
    return Optimum(
        loss=found.loss,
        initial_loss=found.initial_loss,
        iterations=found.iterations,
        ending=get_args(Ending)[found.ending],
        failed_rollouts=found.failed_rollouts,
        seconds=found.seconds,
        costs=costs,
        initial_costs=initial_costs,
        model=model or Model(Handle(lambda _: found.model, lambda _: None, parent=handle)),
        steps=found.steps,
        values=_copies(_field_views(found.model, found.values, found.value_count, False)),
        out=_copies(_field_views(found.model, found.rows, found.field_count, True)),
        start_losses=_view(found.start_losses, found.start_count).copy(),
        losses=_view(found.losses, found.iterations + 1).copy(),
    )


def optimize(
    task: _Path | Model,
    steps: int | None = None,
    variables: Variable | str | Iterable[Variable | str] = (),
    costs: Cost | Iterable[Cost] = (),
    *,
    loss: Loss | None = None,
    observe: _Names | None = None,
    model: Model | None = None,
    duration: float | None = None,
    keyframe: str | None = None,
    values: Mapping[str, ArrayLike] | None = None,
    method: Literal["lbfgs", "adam", "ilqr"] | None = None,
    iterations: int | None = None,
    tolerance: float | None = None,
    learning_rate: float | None = None,
    starts: int | None = None,
    spread: float | None = None,
    samples: int | None = None,
    noise: float | None = None,
    seed: int = 0,
    softening: ArrayLike | None = None,
    lookahead: float | None = None,
    clip: float | None = None,
    truncate: int | None = None,
    resume: _Path | Optimum | None = None,
    output: _Path | None = None,
    report: _Path | None = None,
    threads: int | None = None,
    progress: Watcher | None = None,
    comm: Communicator | None = None,
) -> Optimum:
    """Find the variables that make a loss least. Ctrl-C returns the best so far.

    Variables and costs are added to a file's, and the other arguments replace its values. Those
    from `method` to `truncate` are the attributes of <search> in docs/optimize.md.

    Args:
        task: a task's file, or a model.
        steps, duration: the horizon, in steps or in seconds.
        loss: is added to the costs. It gets a mapping like the result's `out`, and returns its
            value and a dict of its derivatives in any of those arrays.
        observe: more fields for `out`.
        model: in place of the file's scene.
        values: by field or entry name, a start, a parameter or an input. For a variable that is
            its starting guess.
        resume: an earlier result or `output` to go on from; without the file's softening and
            lookahead.
        output: a .csv or .npz file for `out`.
        report: an HTML file with a replay and plots.
        progress: is called often with a `Progress`; if it returns true, the search ends.
        comm: an mpi4py communicator, whose ranks share the starts and samples.

    Raises:
        ArgumentError: the task is wrong; the message names the place.
        DivergenceError, GradientError: no start has a loss, or a gradient.
    """
    if isinstance(task, Model) and model is None:
        model = task
    elif not isinstance(task, str | os.PathLike):
        raise ArgumentError(f"task must be a file, or the only model, not {type(task).__name__}")
    if loss is not None and not callable(loss):
        raise ArgumentError(f"loss must be a function, not {type(loss).__name__}")
    given = dict(as_mapping("values", {} if values is None else values))
    if isinstance(resume, Optimum):
        given, resume = resume.values | given, None
        softening = 0 if softening is None else softening
        lookahead = lookahead or math.inf

    options, members = new_options("pb_optimize_options *"), _Members()
    problem = {
        "steps": steps,
        "duration": duration,
        "keyframe": keyframe,
        "observe": observe or None,
    }
    search = {"method": method, "iterations": iterations, "tolerance": tolerance}
    search["learning_rate"] = learning_rate
    draws = {"starts": starts, "spread": spread, "samples": samples, "noise": noise, "seed": seed}
    contact = {"softening": softening, "lookahead": lookahead, "clip": clip, "truncate": truncate}
    rest = {"resume": resume, "output": output, "report": report, "threads": threads}
    members.fill(options[0], {**problem, **search, **draws, **contact, **rest})
    options.settings, options.setting_count = members.settings(given)
    options.variables, options.variable_count = members.parts(Variable, "pb_variable", variables)
    options.costs, options.cost_count = members.parts(Cost, "pb_cost", costs)
    if model is not None:
        check_model(model)
        options.model = model._handle.pointer

    path = ffi.NULL if isinstance(task, Model) else new_text(os.fsencode(task))
    job = _LossJob(progress, comm)
    if loss is not None:
        job.loss, options.loss = loss, lib.evaluate_loss
    options.progress, options.context, options.team = job.watcher, job.context, job.team
    with job:
        handle = Handle(lib.pb_optimize, lib.pb_optimize_free, path, options)
    for message in handle.pointer.warnings[0 : handle.pointer.warning_count]:
        warn(read_text(message))
    return _read_result(handle, model)
