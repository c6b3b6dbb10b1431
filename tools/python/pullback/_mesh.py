"""How the vertices of a body are joined."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ._arguments import Named
from ._binding import ffi, lib
from ._native import Pointer, read_text

Indices = NDArray[np.intp]

# The corners of each facet, so that it faces out of its cell.
_FACETS = {
    "segment": [[0], [1]],
    "triangle": [[0, 1], [1, 2], [2, 0]],
    "quadrilateral": [[0, 1], [1, 2], [2, 3], [3, 0]],
    "tetrahedron": [[1, 2, 3], [0, 3, 2], [0, 1, 3], [0, 2, 1]],
}


@dataclass(frozen=True, eq=False)
class MeshPart:
    """Some vertices or cells of a mesh, in rising order."""

    vertices: Indices
    cells: Indices


def _frozen(array: Indices) -> Indices:
    array.flags.writeable = False
    return array


def _indices(pointer: Pointer, length: int) -> Indices:
    data = ffi.buffer(pointer, length * ffi.sizeof("int")) if length else b""
    return _frozen(np.frombuffer(data, np.intc).astype(np.intp))


class Mesh:
    """A body's cells. Its vertices are the rows of `NAME.rest`, and of a skin those of `NAME`.

    Attributes:
        name: the body's, or `BODY.skin`.
        type: "segment", "triangle", "quadrilateral" or "tetrahedron".
        cells: (cells, vertices of each), in the order of the body's fields for each element. A
            quadratic cell has its corners, the middles of its edges, and its centre.
        parts: each `MeshPart` by name: those of the mesh's file or scene, pins, loads, groups of
            muscles, and the boundaries and sources of heat.
    """

    def __init__(self, mesh: Pointer) -> None:
        self.name = read_text(mesh.name)
        self.type = read_text(mesh.type)
        self.cells = _indices(mesh.cells, mesh.cell_count * mesh.cell_width)
        self.cells = self.cells.reshape(-1, mesh.cell_width)
        self._vertex_count: int = mesh.vertex_count
        parts = {
            read_text(part.name): MeshPart(
                _indices(part.vertices, part.vertex_count), _indices(part.cells, part.cell_count)
            )
            for part in (mesh.parts[index] for index in range(mesh.part_count))
        }
        self.parts: Mapping[str, MeshPart] = Named("part", parts)

    def _match_facets(self) -> tuple[Indices, Indices, NDArray[np.bool_]]:
        """All facets, an order that brings equal ones together, and which there equal the next."""
        corners = _FACETS[self.type]
        facets = self.cells[:, corners].reshape(-1, len(corners[0]))
        keys = np.sort(facets, axis=1)
        order = np.lexsort(keys.T[::-1])
        return facets, order, (keys[order[:-1]] == keys[order[1:]]).all(axis=1)

    @cached_property
    def boundary(self) -> Indices:
        """The corners of the facets that one cell alone has: outward triangles, edges or ends."""
        facets, order, repeats = self._match_facets()
        is_alone = ~(np.append(repeats, False) | np.append(False, repeats))
        return _frozen(facets[np.sort(order[is_alone])])

    @cached_property
    def neighbours(self) -> Indices:
        """(pairs, 2): cells that share a facet. Where more share one, each pairs with the next."""
        _, order, repeats = self._match_facets()
        owners = order // len(_FACETS[self.type])
        return _frozen(np.column_stack([owners[:-1][repeats], owners[1:][repeats]]))

    def __repr__(self) -> str:
        sizes = f"{self._vertex_count} vertices, cells {self.cells.shape}"
        return f"<Mesh {self.name}: {self.type}, {sizes}>"


def read_meshes(model: Pointer) -> dict[str, Mesh]:
    meshes: list[Mesh] = []
    while found := lib.pb_model_mesh(model, len(meshes)):
        meshes.append(Mesh(found))
    return {mesh.name: mesh for mesh in meshes}
