"""Holding a scene's gradients against finite differences."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import INT_MAX, Array, as_array, as_count, as_mapping, as_names, as_option, span
from ._binding import ffi, lib
from ._errors import ArgumentError, warn
from ._job import Job, Watcher, known
from ._model import Field, Model, check_model
from ._native import Handle, Pointer, new_options, new_text, read_text

__all__ = ["Gradcheck", "GradcheckRow", "gradcheck"]

_VERDICTS = {
    lib.PB_VERDICT_RIGHT: "right",
    lib.PB_VERDICT_NO_EFFECT: "no effect",
    lib.PB_VERDICT_NON_SMOOTH: "non-smooth",
    lib.PB_VERDICT_WRONG: "wrong",
}


@dataclass(frozen=True)
class GradcheckRow:
    """The verdict on a field or on one of its entries, and the comparison behind it.

    Attributes:
        field: its name.
        entry: such as "body_ipos[trunk][2]"; None for a direction through several values.
        step: of an input's value, or None.
        verdict: "right", "no effect", "non-smooth" or "wrong".
        counts: how many of the row's values got each verdict, or were left "unchecked".
        gradient: the loss's derivative in that value, or along that direction.
        difference: the same by finite differences; None if every trial rollout failed.
        error: their relative distance, or None.
        step_size: of the differences, relative to the values, or None.
        one_sided: the values lie on a bound.
        substep_change: how far this row's gradient moves when the substep is halved, or None.
    """

    field: str
    entry: str | None
    step: int | None
    verdict: str
    counts: Mapping[str, int]
    gradient: float
    difference: float | None
    error: float | None
    step_size: float | None
    one_sided: bool
    substep_change: float | None


@dataclass(frozen=True, eq=False)
class Gradcheck:
    """What `gradcheck` found. It prints as a table, and is true if no row is wrong.

    Attributes:
        rows: by the name of the field, or with `each_entry` by that of the entry.
        cautions: why the gradient, even if exact, is not to be trusted, and what helps.
        substep_change: how far the gradient moves when the substep is halved, relative to the
            larger of the two; None if there is nothing to compare.
        adjoint_norms: for each of steps + 1 times, how strongly the final state depends on the
            state then, relative to the last.
        adjoint_growth: how many times those grow on the way back.
    """

    rows: Mapping[str, GradcheckRow]
    cautions: tuple[str, ...]
    substep_change: float | None
    adjoint_norms: Array = field(repr=False)
    adjoint_growth: float

    def __bool__(self) -> bool:
        return all(row.verdict != "wrong" for row in self.rows.values())

    def __repr__(self) -> str:
        verdicts = [row.verdict for row in self.rows.values()]
        counts = ", ".join(f"{verdicts.count(name)} {name}" for name in _VERDICTS.values())
        return f"<Gradcheck: {counts}{'; not to be trusted' if self.cautions else ''}>"

    def __str__(self) -> str:
        width = max(map(len, self.rows))
        lines = [f"{'':{width}}  verdict     error  half substep"]
        for name, row in self.rows.items():
            error = "" if row.error is None or row.verdict == "no effect" else f"{row.error:.0e}"
            change = "" if row.substep_change is None else f"{row.substep_change:.1%}"
            lines.append(f"{name:{width}}  {row.verdict:10}  {error:5}  {change:>12}".rstrip())
        return "\n\n".join(["\n".join(lines), *self.cautions])


def _entry_name(checked: Field, index: int) -> str:
    if not checked.shape:
        return checked.name
    first, *rest = np.unravel_index(index, checked.shape)
    return checked.name + "".join(f"[{part}]" for part in (checked.labels[int(first)], *rest))


def _read_row(checked: Field, row: Pointer) -> GradcheckRow:
    is_measured = row.step_size > 0
    counts = {name: row.counts[verdict] for verdict, name in _VERDICTS.items()}
    return GradcheckRow(
        field=checked.name,
        entry=None if row.entry < 0 else _entry_name(checked, row.entry),
        step=None if row.step < 0 else row.step,
        verdict=_VERDICTS[row.verdict],
        counts=counts | {"unchecked": row.unchecked},
        gradient=row.gradient,
        difference=row.difference if is_measured else None,
        error=row.error if is_measured else None,
        step_size=row.step_size if is_measured else None,
        one_sided=row.one_sided,
        substep_change=known(row.substep_change),
    )


def _read_report(model: Model, report: Pointer, by_entry: bool) -> Gradcheck:
    fields = list(model.fields.values())
    rows: dict[str, GradcheckRow] = {}
    for given in report.rows[0 : report.row_count]:
        row = _read_row(fields[given.field], given)
        name = row.entry if by_entry and row.entry else row.field
        rows[f"{name}#{given.entry}" if name in rows else name] = row  # labels may repeat
    return Gradcheck(
        rows,
        tuple(map(read_text, report.cautions[0 : report.caution_count])),
        known(report.substep_change),
        np.array(ffi.unpack(report.adjoint_norms, report.steps + 1)),
        report.adjoint_growth,
    )


def _field_numbers(model: Model, names: str | Iterable[str] | None) -> tuple[Pointer, int]:
    if names is None:
        return ffi.NULL, 0
    numbers = [model.fields[name]._number for name in as_names(names)]
    return ffi.new("pb_field[]", [*numbers, 0]), len(numbers)


def _value(given: Field, value: ArrayLike, steps: int) -> tuple[int, Pointer, int]:
    shapes = [given.shape, (steps, *given.shape)] if given.role == "input" else given._value_shapes
    return given._number, *span(as_array(given.name, value, *shapes))


def _with_tolerance(model: Model, tolerance: float | None) -> Handle:
    if tolerance is None:
        return model._handle
    if not isinstance(tolerance, int | float):
        raise ArgumentError(f"tolerance must be a number or None, not {tolerance!r}")
    texts = (new_text("tolerance"), new_text(repr(float(tolerance))))
    overrides = ffi.new("pb_override[]", [texts])
    return Handle(lib.pb_model_reload, lib.pb_model_free, model._handle.pointer, overrides, 1)


def gradcheck(
    model: Model,
    steps: int | None = None,
    values: Mapping[str, ArrayLike] | None = None,
    observe: str | Iterable[str] | None = None,
    *,
    wrt: str | Iterable[str] | None = None,
    each_entry: bool = False,
    keyframe: str | None = None,
    settle: int = 0,
    seed: int = 0,
    tolerance: float | None = 1e-14,
    threads: int | None = None,
    report: str | os.PathLike[str] | None = None,
    progress: Watcher | None = None,
) -> Gradcheck:
    """Check the gradient of a random loss over a rollout against finite differences.

    A wrong gradient is a result, not an exception: `assert pb.gradcheck(model)`. What keeps the
    gradient from being exact, or differences from judging it, comes as a `PullbackWarning`.

    Args:
        model: from `load`.
        steps: the rollout's length: by default 100, or fewer with many particles.
        values: a state's start, a parameter, or an input, held or as (steps, *shape). Inputs that
            are not given move a little around the file's values.
        observe: the fields in the loss; by default every state and output but `von_mises`.
        wrt: the fields to check; by default every state, input and parameter.
        each_entry: a row for each entry of each field, in place of one for each field.
        keyframe: the start.
        settle: steps that run first, and are not differentiated.
        seed: of the loss, the directions and the inputs' motion.
        tolerance: the solver's, since differences magnify its error; None keeps the model's.
        threads: by default OpenMP's.
        report: the path of an HTML page to write.
        progress: is called often with a `Progress`; if it returns true, `Error` is raised.
    """
    check_model(model)
    options = new_options("pb_gradcheck_options *")
    options.steps, options.settle = as_option("steps", steps), as_count("settle", settle, 0)
    options.seed, options.each_entry = as_count("seed", seed, 0, 2**32 - 1), bool(each_entry)
    options.threads = as_option("threads", threads, INT_MAX)
    given = as_mapping("values", {} if values is None else values)
    if any(np.ndim(value) > len(model.fields[name].shape) for name, value in given.items()):
        options.steps = options.steps or 100
    spans = [_value(model.fields[name], value, options.steps) for name, value in given.items()]
    options.values = _values = ffi.new("pb_values[]", spans)
    options.value_count = len(spans)
    options.wrt, options.wrt_count = _checked = _field_numbers(model, wrt)
    options.observe, options.observe_count = _observed = _field_numbers(model, observe)
    options.report = _path = ffi.NULL if report is None else new_text(os.fsencode(report))
    options.keyframe = _keyframe = ffi.NULL if keyframe is None else new_text(keyframe)

    scene = _with_tolerance(model, tolerance)
    with Job(progress, None) as job:
        options.progress, options.context = job.watcher, job.context
        found = Handle(lib.pb_gradcheck, lib.pb_gradcheck_free, scene.pointer, options)
    for message in found.pointer.warnings[0 : found.pointer.warning_count]:
        warn(read_text(message))
    return _read_report(model, found.pointer, options.each_entry)
