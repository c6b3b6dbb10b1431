"""Scenes that the benchmark writes for itself."""

from collections.abc import Iterable
from math import ceil, sqrt
from pathlib import Path

from numpy.random import default_rng

PILE_LAYERS, PILE_SIDE = 5, 3
SHAPES = ['size="0.1"', 'type="capsule" size="0.1 0.1"', 'type="box" size="0.1 0.1 0.1"']


def write_on_floor(path: Path, bodies: list[str]) -> Path:
    path.write_text(
        '<mujoco><option timestep="0.002"/><size memory="200M"/><worldbody>'
        f'<geom type="plane" size="0 0 1"/>{"".join(bodies)}</worldbody></mujoco>'
    )
    return path


def free_body(position: Iterable[float], angles: Iterable[float], geom: str) -> str:
    pos, euler = (" ".join(map(str, numbers)) for numbers in (position, angles))
    return f'<body pos="{pos}" euler="{euler}"><freejoint/><geom {geom}/></body>'


def box_pile(folder: Path) -> Path:
    """Layers of uneven boxes, each a little turned and out of line, that fall onto each other."""
    rng = default_rng(0)
    bodies = []
    for layer in range(PILE_LAYERS):
        for place in range(PILE_SIDE**2):
            x, y = (0.24 * cell + 0.08 * (layer % 2) for cell in divmod(place, PILE_SIDE))
            size = " ".join(map(str, rng.uniform((0.07, 0.07, 0.04), (0.095, 0.095, 0.05))))
            angles = rng.uniform(-1, 1, 3) * (4, 4, 15)
            bodies.append(
                free_body((x, y, 0.07 + 0.13 * layer), angles, f'type="box" size="{size}"')
            )
    return write_on_floor(folder / "box_pile.xml", bodies)


def separate_bodies(folder: Path, count: int) -> Path:
    """Spheres, capsules and boxes that settle on the floor, a metre apart."""
    side = ceil(sqrt(count))
    bodies = [
        free_body((*divmod(index, side), 0.105), (88, 37 * index, 1), SHAPES[index % len(SHAPES)])
        for index in range(count)
    ]
    return write_on_floor(folder / f"separate_{count}.xml", bodies)
