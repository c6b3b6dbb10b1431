"""Fitting parameters to measured trials."""

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, cast, get_args
from warnings import warn

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import INT_MAX, Array, Named, as_array, as_mapping, as_option, as_reals
from ._arguments import span as _span
from ._binding import ffi, lib
from ._distance import DistanceKind, as_points
from ._errors import ArgumentError, PullbackWarning
from ._job import Communicator, Ending, Job, Watcher
from ._model import Model, check_model
from ._native import Handle, Pointer, new_text, read_text
from ._options import Options, as_choice, as_number, as_pair, as_positive

_Path = str | os.PathLike[str]
_Log = _Path | Mapping[str, ArrayLike]
_Clouds = Mapping[str, _Path | Iterable[_Path | ArrayLike | None]]
_Start = Literal["fitted", "measured", "scene"]
_Loss = Literal["squared", "huber", "cauchy"]
_Method = Literal["lm", "lbfgs"]
_Deviation = float | str


@dataclass(frozen=True)
class Estimate:
    """One unknown. Its standard `error` is inf if the data cannot fix it, and NaN if unknown."""

    name: str
    value: float
    error: float
    initial: float
    unit: str
    lower: float
    upper: float
    on_bound: bool
    no_effect: bool


@dataclass(frozen=True)
class Combination:
    """A change of several unknowns together, by estimate, that changes nothing measured."""

    direction: Array = field(repr=False)
    scaling: bool
    text: str


@dataclass(frozen=True)
class Channel:
    """A measured entry or orientation, with its root mean square errors."""

    name: str
    unit: str
    noise: float
    initial_error: float
    error: float
    open_loop_error: float
    holdout_error: float
    holdout_open_loop_error: float


@dataclass(frozen=True)
class Trial:
    """One log and its fit. The mappings are by channel, and `start` is by state field."""

    name: str
    holdout: bool
    segment_count: int
    times: Array = field(repr=False)
    measured: Mapping[str, Array] = field(repr=False)
    simulated: Mapping[str, Array] = field(repr=False)
    open_loop: Mapping[str, Array] = field(repr=False)
    errors: Mapping[str, float] = field(repr=False)
    open_loop_errors: Mapping[str, float] = field(repr=False)
    start: Mapping[str, Array] = field(repr=False)


@dataclass(frozen=True, repr=False)
class Fit:
    """What `identify` found.

    Attributes:
        values: the fitted fields, whole, for `rollout` or `Model.save`.
        estimates: by name, in the order of the matrices' rows.
        correlations, covariance: None where there are no standard errors.
        combinations: what the data cannot fix.
        trials: the fitted ones, and then those held out.
        losses: at the start, and after each iteration.
        notes: the findings, in plain words.
    """

    values: dict[str, Array]
    estimates: Mapping[str, Estimate]
    correlations: Array | None
    covariance: Array | None
    combinations: tuple[Combination, ...]
    channels: Mapping[str, Channel]
    trials: tuple[Trial, ...]
    losses: Array
    ending: Ending
    notes: tuple[str, ...]

    @property
    def loss(self) -> float:
        return float(self.losses[-1])

    @property
    def iterations(self) -> int:
        return len(self.losses) - 1

    def __repr__(self) -> str:
        return f"<Fit: {len(self.estimates)} unknowns, loss {self.loss:.4g}, {self.ending}>"

    def __str__(self) -> str:
        width = max(map(len, self.estimates))
        rows = [
            f"{e.name:<{width}} {e.value:12.6g} +- {e.error:<8.2g} {e.unit}"
            for e in self.estimates.values()
        ]
        return "\n".join([*rows, *self.notes])


def _columns(model: Model, label: str, log: Mapping[str, ArrayLike]) -> dict[str, Array]:
    """Splits arrays into named columns. An input may lack its last row, as a rollout takes it."""
    arrays = {str(key): as_reals(f"{label}: {key}", log[key]) for key in log.keys()}  # noqa: SIM118
    row_count = max((len(array) for array in arrays.values() if array.ndim), default=0)
    columns, fields = {}, dict(model.fields)
    for key, array in arrays.items():
        own = fields.get(key)
        if own and own.role == "input" and array.ndim and len(array) == row_count - 1:
            array = np.concatenate([array, array[-1:]])
        if array.shape[:1] != (row_count,):
            raise ArgumentError(f"{label}: {key} has shape {array.shape}, not {row_count} rows")
        is_whole = own is not None and array.shape[1:] == own.shape
        if own and array.ndim > 1 and not is_whole:
            expected = (row_count, *own.shape)
            raise ArgumentError(f"{label}: {key}: expected shape {expected}, got {array.shape}")
        for index in np.ndindex(array.shape[1:]):
            parts = (own.labels[index[0]], *index[1:]) if own and index else index
            name = key + "".join(f"[{part}]" for part in parts)
            columns[name] = np.ascontiguousarray(array[(slice(None), *index)])
    return columns


def _set_logs(options: Options, model: Model, member: str, logs: _Log | Iterable[_Log]) -> None:
    is_one = isinstance(logs, str | os.PathLike) or hasattr(logs, "keys")
    listed: Any = [logs] if is_one else logs
    items: list[object] = []
    for number, log in enumerate(listed):
        label = f"{member}[{number}]"
        if isinstance(log, str | os.PathLike):
            items.append({"path": options.keep(new_text(os.fsencode(log)))})
            continue
        if not hasattr(log, "keys"):
            raise ArgumentError(f"{label} must be a path or a mapping, not {type(log).__name__}")
        columns = _columns(model, label, log)
        names = ffi.new("char *[]", [options.text(label, name) for name in columns])
        values = ffi.new("double *[]", [options.keep(_span(own)[0]) for own in columns.values()])
        row_count = max(map(len, columns.values()), default=0)
        path = options.text(member, label)
        items.append((path, options.keep(names), options.keep(values), len(columns), row_count))
    options.set_list(member, f"{member}_count", "pb_log", items)


def _cloud(options: Options, name: str, cloud: object) -> dict[str, object]:
    if cloud is None:
        return {}
    if isinstance(cloud, str | os.PathLike):
        return {"path": options.keep(new_text(os.fsencode(cloud)))}
    points = as_points(name, cast(ArrayLike, cloud))
    return {"points": (options.keep(_span(points)[0]), len(points))}


def _set_clouds(options: Options, trials: _Clouds | Iterable[_Clouds]) -> None:
    listed: Any = [trials] if hasattr(trials, "keys") else trials
    items = []
    for trial in listed:
        for name, given in _items("clouds", trial):
            item = {"field": options.text("clouds", name)}
            if isinstance(given, str | os.PathLike):
                item["pattern"] = options.keep(new_text(os.fsencode(given)))
            elif isinstance(given, Iterable):
                clouds = [_cloud(options, f"cloud {k} of {name}", c) for k, c in enumerate(given)]
                item["clouds"] = options.keep(ffi.new("pb_cloud[]", clouds))
                item["cloud_count"] = len(clouds)
            else:
                raise ArgumentError(f"the clouds of {name} must be a pattern or a list")
            items.append(item)
    options.set_list("clouds", "cloud_count", "pb_cloud_series", items)


def _bounds(options: Options, entries: str, given: object) -> tuple[object, ...]:
    name = f"bounds of {entries}"
    lower, upper = as_pair(name, given)
    limits = as_number(name, lower, -math.inf), as_number(name, upper, math.inf)
    return options.text("bounds", entries), *limits


def _prior(options: Options, entries: str, given: object) -> tuple[object, ...]:
    name = f"prior of {entries}"
    mean, deviation = as_pair(name, given) if isinstance(given, tuple | list) else (None, given)
    is_relative = isinstance(deviation, str) and deviation.endswith("%")
    if is_relative:
        try:
            deviation = float(str(deviation)[:-1]) / 100
        except ValueError:
            raise ArgumentError(f"{name}: {deviation!r} is no percentage") from None
    numbers = as_number(name, mean, math.nan), as_number(name, deviation)
    return options.text("priors", entries), *numbers, is_relative


def _items(name: str, given: Mapping[str, Any] | None) -> Iterable[tuple[str, Any]]:
    return () if given is None else as_mapping(name, given).items()


def _array(pointer: Pointer, *shape: int) -> Array:
    return np.frombuffer(ffi.buffer(pointer, 8 * math.prod(shape))).reshape(shape).copy()


def _fields(model: Model, values: Pointer, count: int) -> dict[str, Array]:
    by_number = {own._number: own for own in model.fields.values()}
    return {
        by_number[own.field].name: _array(own.data, *by_number[own.field].shape)
        for own in values[0:count]
    }


def _read_trial(model: Model, result: Pointer, trial: Pointer) -> Trial:
    channels = {read_text(own.name): own for own in result.channels[0 : result.channel_count]}

    def by_channel(pointer: Pointer) -> Mapping[str, Array]:
        rows = _array(pointer, trial.row_count, result.row_width)
        parts = {
            name: rows[:, own.column] if own.width == 1 else rows[:, own.column :][:, : own.width]
            for name, own in channels.items()
        }
        return Named("channel", parts)

    return Trial(
        name=read_text(trial.name),
        holdout=trial.holdout,
        segment_count=trial.segment_count,
        times=_array(trial.times, trial.row_count),
        measured=by_channel(trial.measured),
        simulated=by_channel(trial.simulated),
        open_loop=by_channel(trial.open_loop),
        errors={name: trial.errors[k] for k, name in enumerate(channels)},
        open_loop_errors={name: trial.open_loop_errors[k] for k, name in enumerate(channels)},
        start=_fields(model, trial.start, trial.start_count),
    )


def _read_estimate(own: Pointer) -> Estimate:
    numbers = own.value, own.error, own.initial
    marks = own.lower, own.upper, own.on_bound, own.no_effect
    return Estimate(read_text(own.name), *numbers, read_text(own.unit), *marks)


def _read_channel(own: Pointer) -> Channel:
    fitted = own.noise, own.initial_error, own.error, own.open_loop_error
    held_out = own.holdout_error, own.holdout_open_loop_error
    return Channel(read_text(own.name), read_text(own.unit), *fitted, *held_out)


def _listed(pointers: Pointer, count: int) -> list[Pointer]:
    return [pointers[index] for index in range(count)]


def _read_fit(model: Model, result: Pointer) -> Fit:
    count = result.estimate_count
    estimates = map(_read_estimate, _listed(result.estimates, count))
    channels = map(_read_channel, _listed(result.channels, result.channel_count))
    return Fit(
        values=_fields(model, result.values, result.value_count),
        estimates=Named("estimate", {own.name: own for own in estimates}),
        correlations=_array(result.correlations, count, count) if result.correlations else None,
        covariance=_array(result.covariance, count, count) if result.covariance else None,
        combinations=tuple(
            Combination(_array(own.direction, count), own.scaling, read_text(own.text))
            for own in _listed(result.combinations, result.combination_count)
        ),
        channels=Named("channel", {own.name: own for own in channels}),
        trials=tuple(
            _read_trial(model, result, own) for own in _listed(result.trials, result.trial_count)
        ),
        losses=_array(result.losses, result.iterations + 1),
        ending=get_args(Ending)[result.ending],
        notes=tuple(map(read_text, _listed(result.notes, result.note_count))),
    )


def identify(
    model: Model,
    data: _Log | Iterable[_Log] = (),
    fit: str | Iterable[str] = (),
    *,
    holdout: _Log | Iterable[_Log] = (),
    clouds: _Clouds | Iterable[_Clouds] = (),
    distance: DistanceKind = "chamfer",
    tie: str | Iterable[str] = (),
    bounds: Mapping[str, tuple[float | None, float | None]] | None = None,
    log_scale: str | Iterable[str] = (),
    priors: Mapping[str, _Deviation | tuple[float, _Deviation]] | None = None,
    mappings: Mapping[str, str] | None = None,
    ignore: str | Iterable[str] = (),
    weights: Mapping[str, float] | None = None,
    rate: float | None = None,
    values: Mapping[str, ArrayLike] | None = None,
    keyframe: str | None = None,
    segment: float | None = None,
    continuity: float | None = None,
    start: _Start = "fitted",
    loss: _Loss = "squared",
    method: _Method | None = None,
    iterations: int | None = None,
    threads: int | None = None,
    report: _Path | None = None,
    progress: Watcher | None = None,
    comm: Communicator | None = None,
) -> Fit:
    """Fit parameters so that the model moves as the logs do.

    Entries are named as in "body_mass", "dof_damping[*_knee]" or "geom_friction[floor][0]".
    Ctrl-C gives the best fit so far; pass its `values` to go on from there.

    Args:
        data: one trial or several. Each is a CSV or NPZ file, or maps names to columns, or to
            whole fields as (rows, *shape). Inputs drive the model; states and outputs are compared.
        fit: entries of parameters, each an unknown of its own.
        holdout: trials that only score the fit.
        clouds: for one trial or each, a point cloud for each row by field: {"dough.pos": [...]}.
            A cloud is (count, 3), a file or None; "scan_*.ply" stands for a list of files. With
            no data they come at the `rate`.
        distance: how particles are compared with a cloud; see `pullback.distance`.
        tie: each text's entries share one unknown.
        bounds: (lower, upper) by entries; None is no bound.
        log_scale: unknowns that move by factors, besides masses, moments and moduli.
        priors: by entries, a standard deviation around the start value, or (mean, deviation).
            A deviation such as "10%" is a fraction of the mean.
        mappings: a formula of columns for entries or "time": {"qpos[elbow]": "(b - a) * pi / 180"}.
        ignore: columns to pass over; `*` matches several.
        weights: 1 / the noise, by entries; 0 leaves a channel out. The rest are estimated.
        rate: of the rows [Hz], in logs with no time.
        values: in place of the file's: parameters, a state's start, held inputs.
        keyframe: the scene's start.
        segment: how often the rollout restarts from a fitted state [s]; inf is whole trials.
        continuity: how many measurements a gap between segments counts as.
        start: whether a trial's first state is fitted, its first row, or the scene's.
        loss: "huber" and "cauchy" resist outliers.
        method: by default "lm" for rigid scenes with up to 1000 unknowns.
        report: an HTML file to write.
        progress: gets a `Progress` often; returning True ends the fit.
        comm: an mpi4py communicator, over whose ranks the trials are spread.
    """
    check_model(model)
    options = Options()
    _set_logs(options, model, "data", data)
    _set_logs(options, model, "holdout", holdout)
    _set_clouds(options, clouds)
    options.set_texts("fit", fit)
    options.set_texts("tie", tie)
    options.set_texts("log_scale", log_scale)
    options.set_texts("ignore", ignore)
    items = [_bounds(options, *item) for item in _items("bounds", bounds)]
    options.set_list("bounds", "bounds_count", "pb_bounds", items)
    items = [_prior(options, *item) for item in _items("priors", priors)]
    options.set_list("priors", "prior_count", "pb_prior", items)
    items = [
        (options.text("mappings", entries), options.text("mappings", formula))
        for entries, formula in _items("mappings", mappings)
    ]
    options.set_list("mappings", "mapping_count", "pb_mapping", items)
    items = [
        (options.text("weights", entries), as_number(f"weight of {entries}", weight))
        for entries, weight in _items("weights", weights)
    ]
    options.set_list("weights", "weight_count", "pb_weight", items)
    items = []
    for name, value in _items("values", values):
        numbers, length = _span(as_array(name, value, *model.fields[name]._value_shapes))
        items.append((model.fields[name]._number, options.keep(numbers), length))
    options.set_list("values", "value_count", "pb_values", items)

    own = options.pointer
    own.rate = as_positive("rate", rate)
    own.segment = as_positive("segment", segment)
    own.continuity = as_positive("continuity", continuity)
    own.start = as_choice("start", start, _Start)
    own.loss = as_choice("loss", loss, _Loss)
    own.distance = as_choice("distance", distance, DistanceKind)
    if method is not None:
        own.method = (lib.PB_METHOD_LM, lib.PB_METHOD_LBFGS)[as_choice("method", method, _Method)]
    own.iterations = as_option("iterations", iterations)
    own.threads = as_option("threads", threads, INT_MAX)
    own.keyframe = ffi.NULL if keyframe is None else options.text("keyframe", keyframe)
    own.report = ffi.NULL if report is None else options.keep(new_text(os.fsencode(report)))
    with Job(progress, comm) as job:
        own.progress, own.context, own.team = job.watcher, job.context, job.team
        handle = Handle(lib.pb_identify, lib.pb_identify_free, model._handle.pointer, own)
    for text in _listed(handle.pointer.warnings, handle.pointer.warning_count):
        warn(read_text(text), PullbackWarning, stacklevel=2)
    return _read_fit(model, handle.pointer)
