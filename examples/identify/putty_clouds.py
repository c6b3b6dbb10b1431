"""Recover the modulus and the yield stress of putty from point clouds, from a start 3 times off.

The clouds come from a ball that is filled with other particles than the fitted one. Each frame is
another random choice of points, in another order and count, with noise. With --study the script
shows what each of those choices, and each distance, does to the error.
"""

import argparse
import sys
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any, Literal
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

import pullback as pb

Array = NDArray[np.float64]

SCENE = Path(__file__).with_name("putty.xml")
UNKNOWNS = ("putty.young", "putty.yield")
STEPS = 30
SKIN_POINTS = 1000
CENTRE, RADIUS = np.array([0, 0, 0.06]), 0.05  # [m] as in the scene
CAMERA = np.array([1, 0, 0.3])  # the direction from which one side is seen
CORNERS = tuple(product((1 / 3, 3.0), repeat=2))


@dataclass(frozen=True)
class Scanner:
    seed: int = 1  # of the true ball's particles; the fitted one has 0
    sees: Literal["volume", "surface", "side"] = "surface"
    share: float = 0.5  # of the points that a frame has, on average
    noise: float = 5e-4  # [m] in each coordinate


def true_motion(scanner: Scanner, rng: np.random.Generator) -> Array:
    """Of the particles, or of points on the surface, which weigh nothing and are carried along."""
    scene = ElementTree.parse(SCENE).getroot()
    putty = next(scene.iter("mpm"))
    putty.set("seed", str(scanner.seed))
    ways = rng.normal(size=(SKIN_POINTS, 3))
    skin = CENTRE + RADIUS * ways / np.linalg.norm(ways, axis=1, keepdims=True)
    if scanner.sees != "volume":
        ElementTree.SubElement(putty, "points", pos=" ".join(map(str, skin.flat)), volume="1e-15")
    model = pb.loads(ElementTree.tostring(scene, encoding="unicode"))
    rows = pb.rollout(model, STEPS, observe=["putty.pos"])["putty.pos"]
    return rows if scanner.sees == "volume" else rows[:, model["putty.volume"] < 1e-14]


def scan(scanner: Scanner) -> list[Array]:
    """One cloud for each step."""
    rng = np.random.default_rng(scanner.seed)
    clouds = []
    for points in true_motion(scanner, rng):
        is_seen = rng.random(len(points)) < scanner.share
        if scanner.sees == "side":
            is_seen &= (points - points.mean(axis=0)) @ CAMERA > 0
        seen = rng.permutation(points[is_seen])
        clouds.append(seen + scanner.noise * rng.normal(size=seen.shape))
    return clouds


def errors(clouds: list[Array], distance: str, factors: tuple[float, ...], **options: Any) -> Array:
    """Fits from the true values times the factors, and gives the relative errors."""
    model = pb.load(SCENE)
    start = {name: factor * model[name] for name, factor in zip(UNKNOWNS, factors, strict=True)}
    options |= {"clouds": {"putty.pos": clouds}, "rate": 1 / model.timestep, "distance": distance}
    fit = pb.identify(model, fit=UNKNOWNS, values=start, **options)
    return np.array([fit.values[name][0] / model[name][0] - 1 for name in UNKNOWNS])


def study() -> None:
    exact = Scanner(seed=0, sees="volume", share=1, noise=0)
    volume = Scanner(sees="volume")
    cases = [
        *product([exact, replace(exact, noise=5e-4)], ["chamfer", "density"]),
        *product([replace(exact, share=0.5), replace(exact, seed=1)], ["chamfer", "density"]),
        *product([volume], ["chamfer", "density"]),
        *product([Scanner(), Scanner(sees="side")], ["from_target", "surface"]),
    ]
    for scanner, distance in cases:
        print(
            scanner, distance, np.round(100 * errors(scan(scanner), distance, CORNERS[1]), 2), "%"
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--study", action="store_true")
    parser.add_argument("--seed", type=int, default=1, help="of the true ball, and of the scanner")
    parser.add_argument("--report", help="an HTML file for the last fit")
    arguments = parser.parse_args()
    if arguments.study:
        study()
        return 0
    clouds, worst = scan(Scanner(arguments.seed)), 0.0
    for factors in CORNERS:
        report = arguments.report if factors == CORNERS[-1] else None
        young, stress = errors(clouds, "surface", factors, report=report)
        print(f"from {factors[0]:.2f} and {factors[1]:.2f} times:", end=" ")
        print(f"modulus {young:+.2%}, yield stress {stress:+.2%}")
        worst = max(worst, abs(young), abs(stress))
    return int(worst > 0.02)


if __name__ == "__main__":
    sys.exit(main())
