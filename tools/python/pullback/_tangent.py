"""Adding to and subtracting positions, whose quaternions make that more than + and -."""

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Array, as_array, as_reals, span
from ._binding import lib
from ._errors import ArgumentError
from ._model import Model, check_model
from ._native import call


def _broadcast_rows(*given: tuple[str, ArrayLike, int]) -> list[Array]:
    """New arrays with the given lengths on their last axes, and the same leading axes."""
    arrays = []
    for name, value, length in given:
        array = as_reals(name, value)
        arrays.append(as_array(name, array, (*array.shape[:-1], length)))
    try:
        leading = np.broadcast_shapes(*(array.shape[:-1] for array in arrays))
    except ValueError:
        shapes = " and ".join(str(array.shape) for array in arrays)
        raise ArgumentError(f"the leading axes of {shapes} do not broadcast") from None
    return [np.broadcast_to(array, leading + array.shape[-1:]).copy() for array in arrays]


def qpos_add(model: Model, qpos: ArrayLike, displacement: ArrayLike) -> Array:
    """`qpos` moved by a displacement, which has qvel's shape. Leading axes broadcast."""
    check_model(model)
    (nq,), (nv,) = model.fields["qpos"].shape, model.fields["qvel"].shape
    moved, steps = _broadcast_rows(("qpos", qpos, nq), ("displacement", displacement, nv))
    for at in np.ndindex(moved.shape[:-1]):
        call(lib.pb_qpos_add, model._handle.pointer, *span(moved[at]), *span(steps[at]))
    return moved


def qpos_subtract(model: Model, qpos: ArrayLike, start: ArrayLike) -> Array:
    """The shortest displacement that moves `start` to `qpos`. Leading axes broadcast."""
    check_model(model)
    (nq,), (nv,) = model.fields["qpos"].shape, model.fields["qvel"].shape
    ends, starts = _broadcast_rows(("qpos", qpos, nq), ("start", start, nq))
    result = np.empty((*ends.shape[:-1], nv))
    for at in np.ndindex(ends.shape[:-1]):
        pair = span(ends[at])[0], *span(starts[at])
        call(lib.pb_qpos_subtract, model._handle.pointer, *pair, *span(result[at]))
    return result
