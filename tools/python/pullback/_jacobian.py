"""The Jacobians of a step, at one state or along a trajectory."""

from collections.abc import Iterable, Mapping
from math import prod

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Array, Named, Shape, as_array, as_count, as_mapping, as_names, span
from ._binding import ffi, lib
from ._errors import ArgumentError, warn
from ._model import Model, check_model
from ._native import Handle, Pointer, call, exception_from

INEXACT = "the Jacobians are not exact: a constraint solve stopped on the iteration cap"

_STATE = "state"


class Jacobians(Named[Mapping[str, Array]]):
    """`jacobians[of][by]` has a row for each entry of `of` and a column for each entry of `by`.

    `of` is "state", after the step, or an observed output, before it. `by` is "state", "ctrl" or
    a field in `wrt`. The state is in tangent space: a displacement of qpos, then qvel, then act.
    """

    def __init__(self, matrices: dict[str, dict[str, Array]]) -> None:
        super().__init__("row block", {of: Named("column block", matrices[of]) for of in matrices})

    @property
    def A(self) -> Array:
        """The next state by the state."""
        return self[_STATE][_STATE]

    @property
    def B(self) -> Array:
        """The next state by ctrl."""
        return self[_STATE]["ctrl"]

    @property
    def C(self) -> Array:
        """sensordata by the state."""
        return self["sensordata"][_STATE]

    @property
    def D(self) -> Array:
        """sensordata by ctrl."""
        return self["sensordata"]["ctrl"]

    def __repr__(self) -> str:
        return f"<Jacobians of {', '.join(self)} by {', '.join(self[_STATE])}>"


def _side(model: Model, name: str) -> tuple[int, int]:
    """The number by which C knows a matrix's rows or columns, and how many they are."""
    if name == _STATE:
        return lib.PB_TANGENT, 2 * model.fields["qvel"].shape[0] + model.fields["act"].shape[0]
    return model.fields[name]._number, prod(model.fields[name].shape)


class Matrices:
    """Room for the matrices, with `leading` axes, and the C list that points to the first."""

    def __init__(
        self, model: Model, wrt: str | Iterable[str], observe: str | Iterable[str], leading: Shape
    ) -> None:
        rows = {name: _side(model, name) for name in (_STATE, *as_names(observe))}
        columns = {name: _side(model, name) for name in (_STATE, "ctrl", *as_names(wrt))}
        self.arrays = {
            of: {by: np.empty((*leading, height, width)) for by, (_, width) in columns.items()}
            for of, (_, height) in rows.items()
        }
        items = [
            (rows[of][0], columns[by][0], span(array)[0], rows[of][1] * columns[by][1])
            for of, arrays in self.arrays.items()
            for by, array in arrays.items()
        ]
        self.list = ffi.new("pb_jacobian[]", items)
        self.is_exact = ffi.new("bool *", True)


def _split_values(
    model: Model, steps: int, values: Mapping[str, ArrayLike]
) -> tuple[dict[str, Array], dict[str, Array]]:
    """The parameters, and the states and inputs that have a row for each step."""
    parameters, varying = {}, {}
    for name, value in as_mapping("values", values).items():
        field = model.fields[name]
        if field.role == "output":
            raise ArgumentError(f"{name} is an output: it can be observed, but not given")
        if field.role == "parameter":
            parameters[name] = as_array(name, value, *field._value_shapes)
        else:
            rows = (steps, steps + 1) if field.role == "state" else (steps,)
            varying[name] = as_array(name, value, *((count, *field.shape) for count in rows))
    return parameters, varying


def jacobians(
    model: Model,
    steps: int,
    values: Mapping[str, ArrayLike],
    *,
    wrt: str | Iterable[str] = (),
    observe: str | Iterable[str] = "sensordata",
) -> Jacobians:
    """The `Jacobians` of every step of a trajectory, each with a leading axis of `steps`.

    Args:
        model: from `load`.
        steps: how many.
        values: by field name, a state or an input as (steps, *shape), or a parameter's value.
            A state may have one more row, as a rollout gives it. What is left out keeps the
            file's value at every step.
        wrt: the inputs and parameters that get columns, besides the state and ctrl.
        observe: the outputs that get rows, besides the next state.
    """
    check_model(model)
    steps = as_count("steps", steps, 0)
    parameters, varying = _split_values(model, steps, values)
    matrices = Matrices(model, wrt, observe, (steps,))
    handle = Handle(
        lib.pb_sim_new, lib.pb_sim_free, model._handle.pointer, ffi.NULL, parent=model._handle
    )
    for name, value in parameters.items():
        call(lib.pb_set, handle.pointer, model.fields[name]._number, *span(value))
    sources = [
        (model.fields[name]._number, span(rows)[0], prod(rows.shape[1:]))
        for name, rows in varying.items()
    ]
    if not _fill_steps(handle.pointer, steps, sources, matrices):
        warn(INEXACT)
    return Jacobians(matrices.arrays)


def _fill_steps(
    sim: Pointer, steps: int, sources: list[tuple[int, Pointer, int]], matrices: Matrices
) -> bool:
    """Returns whether all were exact. A step takes microseconds, so this calls C directly."""
    error = ffi.new("pb_error *")
    count = len(matrices.list)
    items = [(item, item.length) for item in matrices.list if item.length]
    is_exact = True
    for step in range(steps):
        failed = any(
            lib.pb_set(sim, field, rows + step * length, length, error)
            for field, rows, length in sources
        ) or lib.pb_step_jacobians(sim, matrices.list, count, matrices.is_exact, error)
        if failed:
            exception = exception_from(error)
            raise type(exception)(f"step {step}: {str(exception).removeprefix('step 0: ')}")
        is_exact &= matrices.is_exact[0]
        for item, length in items:
            item.data += length
    return is_exact
