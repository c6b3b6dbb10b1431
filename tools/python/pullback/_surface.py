"""The surface of a liquid, from its particles."""

import os
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import INT_MAX, Array, as_array, as_option, span
from ._binding import ffi, lib
from ._distance import as_points
from ._errors import ArgumentError
from ._native import Pointer, call, create, new_options, new_text
from ._options import as_positive


@dataclass(frozen=True, eq=False)
class Surface:
    """A closed mesh of triangles.

    Attributes:
        vertices: (count, 3) [m].
        triangles: (count, 3) rows of `vertices`, anticlockwise from outside.
        normals: one for each vertex, outward and of length 1.
        spacing: of the particles [m], as given or as estimated.
    """

    vertices: Array
    triangles: NDArray[np.intc]
    normals: Array
    spacing: float

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write an .obj, .ply, .vtk or .vtu file, which appears only once it is whole."""
        vertices = as_points("vertices", self.vertices)
        normals = as_array("normals", self.normals, vertices.shape)
        triangles = np.ascontiguousarray(self.triangles, np.intc)
        if triangles.shape[1:] != (3,):
            raise ArgumentError(f"triangles: expected shape (count, 3), got {triangles.shape}")
        pointers = span(vertices)[0], span(normals)[0], ffi.from_buffer("int[]", triangles)
        shown = ffi.new(
            "pb_surface *", (ffi.sizeof("pb_surface"), *pointers, len(vertices), len(triangles))
        )
        call(lib.pb_surface_save, shown, new_text(os.fsencode(path)))

    def __repr__(self) -> str:
        return f"<Surface: {len(self.vertices)} vertices, {len(self.triangles)} triangles>"


def _triples(pointer: Pointer, count: int) -> bytearray:
    return bytearray(ffi.buffer(pointer, 3 * count * ffi.sizeof(ffi.typeof(pointer).item)))


def surface_options(
    spacing: float | None,
    isotropic: bool,
    cell: float | None,
    radius: float | None,
    level: float | None,
    threads: int | None,
) -> Pointer:
    options = new_options("pb_surface_options *")
    options.isotropic = bool(isotropic)
    options.spacing = as_positive("spacing", spacing)
    options.cell = as_positive("cell", cell)
    options.radius = as_positive("radius", radius)
    options.level = as_positive("level", level)
    options.threads = as_option("threads", threads, INT_MAX)
    return options


def surface(
    particles: ArrayLike,
    spacing: float | None = None,
    *,
    isotropic: bool = False,
    cell: float | None = None,
    radius: float | None = None,
    level: float | None = None,
    threads: int | None = None,
) -> Surface:
    """Make the surface of a liquid from its particles. It is for display, and has no gradient.

    Args:
        particles: (count, 3) [m]. There may be none.
        spacing: the cube root of a particle's volume [m]. By default it is estimated.
        isotropic: round kernels, in place of those that follow the particles.
        cell: of the grid [m]; half the spacing by default.
        radius: of a kernel in the bulk [m]; twice the spacing by default.
        level: of the field, which is 1 in the bulk; 0.1 by default, or 0.5 if isotropic.
    """
    points = as_points("particles", particles)
    options = surface_options(spacing, isotropic, cell, radius, level, threads)
    made = create(lib.pb_surface_new, (span(points)[0], len(points)), options)
    try:
        return Surface(
            np.frombuffer(_triples(made.vertices, made.vertex_count)).reshape(-1, 3),
            np.frombuffer(_triples(made.triangles, made.triangle_count), np.intc).reshape(-1, 3),
            np.frombuffer(_triples(made.normals, made.vertex_count)).reshape(-1, 3),
            made.spacing,
        )
    finally:
        lib.pb_surface_free(made)
