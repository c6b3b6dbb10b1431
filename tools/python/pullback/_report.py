"""A replay in 3D: a page to save, or to show in a notebook."""

import os
from collections.abc import Sequence

from numpy.typing import ArrayLike

from ._binding import ffi, lib
from ._errors import ArgumentError
from ._model import Model, check_model
from ._motions import Rows, motion_members, read_motions
from ._native import Handle, call, new_options, new_text, read_text

__all__ = ["Replay", "replay"]

NOTEBOOK_HEIGHT = 480  # [px]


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
            `qpos`, or with `xpos` and `xquat`, and with the `pos` of particles and the `pos` and
            `quat` of tools. The last is the result, and the others are shown as ghosts or beside
            it. Of a batch, the first eight environments are shown.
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
    has_emitter = any(name.endswith(".released") for name in model.fields)
    for name, trajectory in zip(names, trajectories, strict=True):
        shown = read_motions(model, trajectory, values, every, times, has_emitter)
        for env, motion in enumerate(shown):
            label = f"{name} environment {env}".strip() if len(shown) > 1 else str(name)
            motions.append(motion_members(model, label, motion, kept))
    options = new_options("pb_replay_options *")
    title = model.name if title is None else title
    text, listed = new_text(title), ffi.new("pb_motion[]", motions)
    options.title, options.motions, options.motion_count = text, listed, len(motions)
    handle = Handle(lib.pb_replay_new, lib.pb_replay_free, model._handle.pointer, options)
    return Replay(handle, title)
