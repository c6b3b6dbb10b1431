"""The block of material points that every engine runs, as plain numbers."""

from dataclasses import dataclass
from math import prod

import numpy as np
from numpy.random import default_rng
from numpy.typing import NDArray

Array = NDArray[np.float64]
Arrays = dict[str, Array]

CELL = 1 / 64  # [m]
SPACING = CELL / 2  # eight particles in a cell
MARGIN = 3  # nodes past each wall
SUBSTEP, SUBSTEPS = 2e-4, 20  # [s], and how many make a step
GRAVITY = 9.81
DENSITY, YOUNG, POISSON, YIELD = 1000.0, 3e5, 0.2, 1e4
MU = YOUNG / (2 + 2 * POISSON)
LAMBDA = YOUNG * POISSON / ((1 + POISSON) * (1 - 2 * POISSON))
LEAST_VOLUME, LEAST_STRETCH = 1e-4, 0.05  # floors of det F, and of its singular values

STATES = ("pos", "vel", "C", "F")
OBSERVED = ("pos", "vel")


@dataclass(frozen=True)
class Case:
    engine: str = "pullback"
    material: str = "neohookean"  # or plastic
    precision: str = "double"  # or single
    threads: int = 1
    textbook: bool = False  # a peer's transfers: one loop over 27 nodes, with atomic sums
    lattice: tuple[int, int, int] = (40, 40, 40)  # particles along each axis
    cells: int = 64  # of the domain, along each axis
    shuffled: bool = False
    strain: float = 0.01  # the spread of F's entries at the start
    steps: int = 1
    memory: int = 16 * 10**9  # [bytes] of pullback's tape; by default enough to keep everything

    family = "mpm"

    @property
    def count(self) -> int:
        return prod(self.lattice)

    @property
    def is_plastic(self) -> bool:
        return self.material == "plastic"

    @property
    def corner(self) -> Array:
        """The block's lowest. It stands on the floor, in the middle of the first cubic metre."""
        return np.array([*(0.5 - SPACING * side / 2 for side in self.lattice[:2]), 0])

    def start(self) -> Arrays:
        """Jittered particles that swirl and hit the floor. Each starts with a small strain of its
        own, since the usual derivative of an SVD does not exist at F = I."""
        rng = default_rng(0)
        places = np.indices(self.lattice).reshape(3, -1).T
        blocks = places // round(4 * CELL / SPACING)
        order = rng.permutation(self.count) if self.shuffled else np.lexsort(blocks.T[::-1])
        pos = self.corner + SPACING * (places[order] + rng.uniform(0.2, 0.8, places.shape))
        sine, cosine = np.sin(20 * pos.T), np.cos(20 * pos.T)
        swirl = np.stack([sine[2] + cosine[1], sine[0] + cosine[2], sine[1] + cosine[0]], axis=1)
        return {
            "pos": pos,
            "vel": swirl - (0, 0, 1),
            "C": np.zeros((self.count, 3, 3)),
            "F": np.eye(3) + rng.normal(0, self.strain, (self.count, 3, 3)),
        }

    def weights(self) -> Arrays:
        """The loss is the sum of these times the last positions and velocities."""
        rng = default_rng(1)
        return {name: rng.uniform(0, 1, (self.count, 3)) for name in OBSERVED}


def moduli_gradient(case: Case, mu_bar: float, lambda_bar: float, yield_bar: float) -> Arrays:
    """From the gradient in Lamé's constants to that in the scene's parameters."""
    lambda_slope = YOUNG * (1 + 2 * POISSON**2) / ((1 + POISSON) * (1 - 2 * POISSON)) ** 2
    found = {
        "young": (mu_bar * MU + lambda_bar * LAMBDA) / YOUNG,
        "poisson": lambda_bar * lambda_slope - mu_bar * MU / (1 + POISSON),
    } | ({"yield": yield_bar} if case.is_plastic else {})
    return {name: np.array([value], np.float64) for name, value in found.items()}


def yielding_share(deformations: Array) -> float:
    """Of the particles, those whose strain lies on the yield surface."""
    strain = np.log(np.linalg.svd(deformations, compute_uv=False))
    shear = np.linalg.norm(strain - strain.mean(axis=1, keepdims=True), axis=1)
    return float(np.mean(2 * MU * shear > (1 - 1e-4) * np.sqrt(2 / 3) * YIELD))
