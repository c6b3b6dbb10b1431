"""A free block of tetrahedra that starts twisted and spinning: the same mesh for every engine."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Arrays = dict[str, Array]

YOUNG, POISSON, DENSITY = 1e5, 0.3, 1000.0
EDGE = 0.01  # [m] of a cube, which is five tetrahedra
HEIGHT = 1.0  # [m] far above any floor
OBSERVED = ("pos", "vel")
RESIDUAL = 1e-6  # of an implicit step, over the elastic forces

# Corners by their bits x, y, z. Every other cube is mirrored, so that faces match.
CUBE = np.array([[0, 3, 5, 6], [1, 0, 3, 5], [2, 0, 3, 6], [4, 0, 5, 6], [7, 3, 5, 6]])


@dataclass(frozen=True)
class Case:
    engine: str = "pullback"
    material: str = "neohookean"
    integrator: str = "explicit"
    threads: int = 1
    precision: str = "double"
    lattice: tuple[int, int, int] = (16, 16, 16)
    twist: float = 0.3  # [rad] from end to end

    family = "fem"

    @property
    def substep(self) -> float:
        """[s] The explicit one is stable in both engines."""
        return 1e-4 if self.integrator == "explicit" else 5e-3

    @property
    def substeps(self) -> int:
        return 50 if self.integrator == "explicit" else 1

    @property
    def count(self) -> int:
        return len(CUBE) * int(np.prod(self.lattice))

    @cached_property
    def rest(self) -> Array:
        nodes = np.indices([side + 1 for side in self.lattice]).reshape(3, -1).T
        return np.asarray(EDGE * (nodes - np.divide(self.lattice, 2)) + [0, 0, HEIGHT])

    @cached_property
    def tetrahedra(self) -> NDArray[np.int64]:
        cubes = np.indices(self.lattice).reshape(3, -1).T
        corners = cubes[:, None] + np.array(list(product((0, 1), repeat=3)))
        numbers = np.ravel_multi_index(tuple(corners.transpose(2, 0, 1)), np.add(self.lattice, 1))
        chosen = CUBE.ravel() ^ (cubes.sum(axis=1) % 2)[:, None]
        cells = np.take_along_axis(numbers, chosen, axis=1).reshape(-1, 4)
        is_inverted = np.linalg.det(edges(self.rest, cells)) < 0
        cells[is_inverted] = cells[is_inverted][:, [1, 0, 2, 3]]
        return np.asarray(cells)

    def start(self, rest: Array) -> Arrays:
        """Strains reach about 10%."""
        x, y, z = (rest - [0, 0, HEIGHT]).T
        side = EDGE * max(self.lattice)
        twist = self.twist * z / side
        shift = np.stack([-y * twist, x * twist, 0.05 * z], axis=1)
        velocity = np.stack([y, -x, 0.2 * side * np.sin(6 * x / side)], axis=1)
        return {"pos": rest + shift, "vel": velocity}

    def weights(self) -> Arrays:
        random = np.random.default_rng(0)
        return {name: random.normal(size=self.rest.shape) for name in OBSERVED}


def edges(positions: Array, cells: NDArray[np.int64]) -> Array:
    """Of each tetrahedron, from its first corner, as rows."""
    return np.asarray(positions[cells[:, 1:]] - positions[cells[:, :1]])


def corner_forces(case: Case, positions: Array) -> tuple[Array, Array]:
    """Of the linear material on each corner of each tetrahedron, and the tetrahedra's masses."""
    rest = edges(case.rest, case.tetrahedra)
    volumes, inverses = np.linalg.det(rest)[:, None, None] / 6, np.linalg.inv(rest)
    slopes = inverses @ edges(positions - case.rest, case.tetrahedra)
    mu = YOUNG / (2 + 2 * POISSON)
    dilation = np.trace(slopes, axis1=1, axis2=2)[:, None, None] * np.eye(3)
    stresses = mu * (slopes + slopes.swapaxes(1, 2) + 2 * POISSON / (1 - 2 * POISSON) * dilation)
    pulls = volumes * inverses.swapaxes(1, 2) @ stresses
    return np.concatenate([pulls.sum(axis=1, keepdims=True), -pulls], axis=1), DENSITY * volumes


def at_vertices(case: Case, corner_values: Array) -> Array:
    sums = np.zeros_like(case.rest)
    np.add.at(sums, case.tetrahedra, corner_values)
    return sums


def linear_residual(case: Case, after: Arrays) -> float:
    """How far the first implicit substep of the linear material is from balance."""
    before = case.start(case.rest)
    pulls, masses = corner_forces(case, after["pos"])
    forces = at_vertices(case, pulls)
    drift = after["pos"] - before["pos"] - case.substep * before["vel"]
    inertia = at_vertices(case, masses / 4) * drift / case.substep**2
    return float(np.linalg.norm(inertia - forces) / np.linalg.norm(forces))


def linear_end(case: Case) -> Array:
    """The positions after the explicit substeps of the linear material. Genesis divides a force by
    its element's mass, and not by its vertex's."""
    positions, velocities = case.start(case.rest).values()
    for _ in range(case.substeps):
        pulls, masses = corner_forces(case, positions)
        if case.engine == "genesis":
            velocities += case.substep * at_vertices(case, pulls / masses)
        else:
            velocities += case.substep * at_vertices(case, pulls) / at_vertices(case, masses / 4)
        positions += case.substep * velocities
    return positions
