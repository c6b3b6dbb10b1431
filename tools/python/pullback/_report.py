"""A replay in 3D: a page to save, or to show in a notebook."""

import os
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Array, as_array, as_count, as_mapping, as_reals, span
from ._binding import ffi, lib
from ._errors import ArgumentError
from ._model import Model, check_model
from ._native import Handle, call, new_options, new_text, read_text

__all__ = ["Replay", "replay"]

MOST_ENVIRONMENTS = 8
NOTEBOOK_HEIGHT = 480  # [px]

Rows = Mapping[str, ArrayLike]


class Replay:
    """One HTML page that needs no network. A notebook shows it as the value of a cell."""

    def __init__(self, handle: Handle, title: str) -> None:
        self._handle = handle
        self._title = title

    @property
    def html(self) -> str:
        """The whole page."""
        return read_text(lib.pb_replay_html(self._handle.pointer))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page. A failure leaves no half file."""
        call(lib.pb_replay_save, self._handle.pointer, new_text(os.fsencode(path)))

    def _repr_html_(self) -> str:
        # The sandbox keeps the page and the notebook out of each other's reach.
        page = self.html.replace("&", "&amp;").replace('"', "&quot;")
        return (
            '<iframe title="replay" sandbox="allow-scripts" allow="fullscreen *" '
            f'style="width: 100%; height: {NOTEBOOK_HEIGHT}px; border: 0" srcdoc="{page}"></iframe>'
        )

    def __repr__(self) -> str:
        return f"<Replay of {self._title!r}: save it, or show it in a notebook>"


def _environments(model: Model, trajectory: Rows) -> list[dict[str, Array]]:
    """A trajectory's arrays as (rows, *shape), for each environment that is shown."""
    arrays = {
        name: as_reals(name, rows) for name, rows in as_mapping("a trajectory", trajectory).items()
    }
    leading = set()
    for name, array in arrays.items():
        shape = model.fields[name].shape
        depth = array.ndim - len(shape)
        if depth not in (1, 2) or array.shape[depth:] != shape:
            raise ArgumentError(f"{name}: expected rows of shape {shape}, got {array.shape}")
        leading.add(array.shape[:depth])
    moving = any(name.endswith(("qpos", "mocap_pos", "mocap_quat")) for name in arrays)
    if not moving and not {"xpos", "xquat"} <= arrays.keys():
        raise ArgumentError("a replay needs qpos, or xpos and xquat: observe them in the rollout")
    if len(leading) > 1:
        raise ArgumentError(f"a trajectory's fields differ in their rows: {sorted(leading)}")
    *batch, _ = leading.pop()
    if not batch:
        return [arrays]
    shown = range(min(batch[0], MOST_ENVIRONMENTS))
    return [{name: array[env] for name, array in arrays.items()} for env in shown]


def _given(model: Model, name: str, value: ArrayLike, env: int, every: int) -> Array:
    """A value of the rollout, for one environment and the rows that were kept."""
    field, array = model.fields[name], as_reals(name, value)
    rank = len(field.shape) + (field.role == "input")
    if array.ndim == rank + 1 and env < len(array):
        array = array[env]
    if field.role == "input" and array.ndim == rank:
        rows = np.concatenate([array, array[-1:]])[::every]  # the last row has the last input
        return as_array(name, rows, rows.shape[:1] + field.shape)
    return as_array(name, array, field.shape)


def _motion(
    model: Model, name: str, arrays: dict[str, Array], kept: list[object]
) -> dict[str, object]:
    """The members of a pb_motion but for its rows' times. `kept` holds what they point to."""
    spans = [(model.fields[field]._number, *span(array)) for field, array in arrays.items()]
    members = {
        "size": ffi.sizeof("pb_motion"),
        "name": new_text(name) if name else ffi.NULL,
        "values": ffi.new("pb_values[]", spans),
        "value_count": len(spans),
    }
    kept += [spans, members]
    return members


def replay(
    model: Model,
    *trajectories: Rows,
    names: Sequence[str] | None = None,
    values: Rows | None = None,
    every: int | None = None,
    times: ArrayLike | None = None,
    title: str | None = None,
) -> Replay:
    """A 3D replay of one trajectory, or of several for comparison.

    Args:
        trajectories: results of `rollout`, or mappings from field names to (rows, *shape), with
            `qpos`, or with `xpos` and `xquat`. The last is the result, and the others are shown as
            ghosts or beside it. Of a batch, the first eight environments are shown.
        names: one for each trajectory. Two are "before" and "after" by default.
        values: those of the rollout, where they change shapes or poses: `geom_size`, `mocap_pos`.
        every: the steps from one row to the next; by default those of the rollout, or 1.
        times: of the rows [s], in place of `every`.
        title: of the page; by default the model's name.
    """
    check_model(model)
    if names is None:
        names = ["before", "after"] if len(trajectories) == 2 else [""] * len(trajectories)
    if isinstance(names, str) or len(names) != len(trajectories):
        raise ArgumentError(f"names must be a list of {len(trajectories)}, not {names!r}")
    kept: list[object] = []
    motions = []
    for name, trajectory in zip(names, trajectories, strict=True):
        stride = getattr(trajectory, "_every", 1) if every is None else as_count("every", every, 1)
        environments = _environments(model, trajectory)
        for env, arrays in enumerate(environments):
            rows = len(next(iter(arrays.values())))
            for field, value in as_mapping("values", {} if values is None else values).items():
                if field not in arrays:
                    arrays[field] = _given(model, field, value, env, stride)
            label = f"{name} environment {env}".strip() if len(environments) > 1 else str(name)
            motion = _motion(model, label, arrays, kept)
            own_times = np.arange(rows) * stride * model.timestep if times is None else times
            motion["times"], motion["row_count"] = span(as_array("times", own_times, (rows,)))
            motions.append(motion)
    options = new_options("pb_replay_options *")
    title = model.name if title is None else title
    text, listed = new_text(title), ffi.new("pb_motion[]", motions)
    options.title, options.motions, options.motion_count = text, listed, len(motions)
    handle = Handle(lib.pb_replay_new, lib.pb_replay_free, model._handle.pointer, options)
    return Replay(handle, title)
