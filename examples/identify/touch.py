"""Tell a tile's conductivity by touching it with a warm fingertip for eight seconds.

One thermistor in the fingertip is read. Its readings have noise, and come from grids with twice as
many cells each way. Every fit starts from 1 W/(m K), and knows the tile's capacity.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import pullback as pb

SCENE = Path(__file__).with_name("touch.xml")
STEPS = 200
NOISE = 0.03  # [K]
TILES = {  # conductivity [W/(m K)] and capacity [J/(m^3 K)]
    "acrylic": (0.19, 1.7e6),
    "granite": (2.8, 2.1e6),
    "steel": (15.0, 3.9e6),
}


def measure(conductivity: float, capacity: float, seed: int) -> dict[str, NDArray[np.float64]]:
    finer = SCENE.read_text().replace('"2 2 4"', '"4 4 8"').replace('"2 2 16"', '"4 4 32"')
    truth, force = pb.loads(finer), np.full(STEPS + 1, 0.2)
    values: dict[str, np.ndarray | float] = {
        "ctrl": force[:-1, None],
        "tile.conductivity": conductivity,
        "tile.capacity": capacity,
    }
    cells = pb.rollout(truth, STEPS, values, ["skin.reading"])["skin.reading"]
    readings = np.random.default_rng(seed).normal(cells[:, :2, :2, :2].mean(axis=(1, 2, 3)), NOISE)
    times = truth.timestep * np.arange(STEPS + 1)
    return {"time": times, "ctrl[press]": force, "skin.reading[0][0][0]": readings}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the noise")
    parser.add_argument("--report", help="an HTML file for the last fit")
    arguments = parser.parse_args()
    model, worst = pb.load(SCENE), 0.0
    for name, (conductivity, capacity) in TILES.items():
        fit = pb.identify(
            model,
            measure(conductivity, capacity, arguments.seed),
            ["tile.conductivity"],
            values={"tile.capacity": capacity},
            start="scene",
            report=arguments.report,
        )
        found = fit.values["tile.conductivity"][0]
        print(f"{name}: {found:.3g} W/(m K), which is {found / conductivity - 1:+.1%} off")
        worst = max(worst, abs(found / conductivity - 1))
    return int(worst > 0.05)


if __name__ == "__main__":
    sys.exit(main())
