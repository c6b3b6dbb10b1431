"""The distance from particles to a cloud of points."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import INT_MAX, Array, as_option, as_reals, span
from ._binding import ffi, lib
from ._errors import ArgumentError
from ._native import call, new_options
from ._options import as_choice, as_positive

DistanceKind = Literal["chamfer", "to_target", "from_target", "surface", "density"]


@dataclass(frozen=True)
class Distance:
    """A distance, and its gradient in the particles and in the target."""

    value: float
    particles_gradient: Array = field(repr=False)
    target_gradient: Array = field(repr=False)


def as_points(name: str, value: ArrayLike) -> Array:
    points = as_reals(name, value)
    if points.ndim != 2 or points.shape[1] != 3:
        raise ArgumentError(f"{name}: expected shape (count, 3), got {points.shape}")
    return points


def distance(
    particles: ArrayLike,
    target: ArrayLike,
    kind: DistanceKind = "chamfer",
    *,
    spacing: float | None = None,
    outlier: float | None = None,
    threads: int | None = None,
) -> Distance:
    """Compare a body's particles with a cloud of any count and order, as a <target> does.

    Args:
        particles, target: (count, 3) each [m].
        kind: "to_target" is the RMS distance from each particle to the nearest point, and
            "from_target" the other way; "chamfer" is the root of the sum of their squares.
            "surface" is the RMS distance from each point to the body's surface. "density"
            compares the two on a grid, and has no unit.
        spacing: between particles [m], for "surface", and for "density", whose cell is twice this.
        outlier: a point that is farther than this [m] counts for little.
    """
    clouds = as_points("particles", particles), as_points("target", target)
    gradients = [np.empty_like(own) for own in clouds]
    pointers = [span(own)[0] for own in (*clouds, *gradients)]
    options, value = new_options("pb_distance_options *"), ffi.new("double *")
    options.kind = as_choice("kind", kind, DistanceKind)
    options.spacing = as_positive("spacing", spacing)
    options.outlier = as_positive("outlier", outlier)
    options.threads = as_option("threads", threads, INT_MAX)
    options.particles_gradient, options.target_gradient = pointers[2:]
    given = [(pointers[k], len(clouds[k])) for k in range(2)]
    call(lib.pb_distance, *given, options, value)
    return Distance(value[0], *gradients)
