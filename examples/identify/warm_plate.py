"""Recover a plate's conductivity from four thermocouples, from a start 3 times off.

The plate's capacity and the air's coefficient are unknown too. The readings have noise, and come
from a mesh with edges a third as long as the fit's, and from steps a fifth as long.
"""

import argparse
import sys
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import pullback as pb

Log = dict[str, NDArray[np.float64]]

SCENE = Path(__file__).with_name("warm_plate.xml")
UNKNOWNS = ("plate.conductivity", "plate.capacity", "air.coefficient")
STEPS = 120
NOISE = 0.1  # [K]
STARTS = tuple((factor, 1 / factor, other) for factor, other in product((1 / 3, 3.0), repeat=2))


def measure(seed: int) -> Log:
    """Ten minutes, in which the heater is on twice."""
    finer = SCENE.read_text().replace('spacing="0.004"', 'spacing="0.00133"')
    truth = pb.loads(finer, substeps=5)
    times = truth.timestep * np.arange(STEPS + 1)
    power = np.where(times % 300 < 120, 15.0, 0.0)
    out = pb.rollout(truth, STEPS, {"heater.power": power[:-1, None]}, ["plate.probes"])
    readings = np.random.default_rng(seed).normal(out["plate.probes"], NOISE)
    names = [f"plate.probes[{label}]" for label in truth.fields["plate.probes"].labels]
    return {"time": times, "heater.power": power, **dict(zip(names, readings.T, strict=True))}


def errors(log: Log, factors: tuple[float, ...], report: str | None = None) -> NDArray[np.float64]:
    """Fits from the true values times the factors, and gives the relative errors."""
    model = pb.load(SCENE)
    start = {name: factor * model[name] for name, factor in zip(UNKNOWNS, factors, strict=True)}
    fit = pb.identify(model, log, UNKNOWNS, values=start, report=report)
    return np.array([fit.values[name][0] / model[name][0] - 1 for name in UNKNOWNS])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the noise")
    parser.add_argument(
        "--log", help="a CSV file for the readings, which `pullback identify` takes"
    )
    parser.add_argument("--report", help="an HTML file for the last fit")
    arguments = parser.parse_args()
    log, worst = measure(arguments.seed), 0.0
    if arguments.log:
        rows = np.column_stack(list(log.values()))
        np.savetxt(arguments.log, rows, "%.6g", ",", header=",".join(log), comments="")
    for factors in STARTS:
        found = errors(log, factors, arguments.report if factors == STARTS[-1] else None)
        print("from {:.2f}, {:.2f} and {:.2f} times:".format(*factors), end=" ")
        print("conductivity {:+.2%}, capacity {:+.2%}, coefficient {:+.2%}".format(*found))
        worst = max(worst, np.abs(found).max())
    return int(worst > 0.01)


if __name__ == "__main__":
    sys.exit(main())
