"""Fit the contact of a tossed cube on half of the tosses, score the other half, and swap.

The data are those of Pfrommer, Halm and Posa (CoRL 2020), at github.com/DAIRLab/dair_pll. FOLDER
holds their assets/contactnets_cube/N.pt as toss_N.csv, each with the columns qw, qx, qy, qz, px,
py, pz, wx, wy, wz, vx, vy, vz. The score is that of Acosta, Yang and Posa (RA-L 2022).
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import pullback as pb

Array = NDArray[np.float64]
Values = dict[str, Array]

MODEL = pb.load(Path(__file__).with_name("cube.xml"))
HALF_EDGE = 0.0524  # [m]
GRAVITY = 9.81  # [m/s^2]


def read_toss(path: Path) -> Values:
    """From just before the first impact, with the velocity there taken from the flight."""
    rows = np.loadtxt(path, delimiter=",", skiprows=1)
    qpos, qvel = rows[:, [4, 5, 6, 0, 1, 2, 3]], rows[:, [10, 11, 12, 7, 8, 9]]
    first = max(0, int(np.argmax(qpos[:, 2] <= HALF_EDGE * np.sqrt(3))) - 3)
    times: Array = np.arange(len(rows), dtype=np.float64) * MODEL.timestep
    if first >= 4:
        flight, last = times[:first], times[first - 1]
        slope = np.polyfit(flight, qpos[:first, 2] + GRAVITY * flight**2 / 2, 1)[0]
        qvel[first, :2] = (qpos[first - 1, :2] - qpos[0, :2]) / last
        qvel[first, 2] = slope - GRAVITY * last
        qvel[first, 3:] = pb.qpos_subtract(MODEL, qpos[first], qpos[0])[3:] / times[first]
    return {"time": times[first:], "qpos": qpos[first:], "qvel": qvel[first:]}


def score(values: Values, tosses: list[Values]) -> Array:
    """The loss, the position error over the edge, and the rotation error [deg], in open loop."""
    scores = []
    for toss in tosses:
        start = {"qpos": toss["qpos"][0], "qvel": toss["qvel"][0]}
        out = pb.rollout(MODEL, len(toss["time"]) - 1, values | start, ["qpos"])
        errors = pb.qpos_subtract(MODEL, out["qpos"], toss["qpos"])
        distance, angle = np.linalg.norm(errors.reshape(-1, 2, 3), axis=2).T
        parts = distance**2 / HALF_EDGE + angle**2, distance / (2 * HALF_EDGE), np.degrees(angle)
        scores.append(np.mean(parts, axis=1))
    means: Array = np.mean(scores, axis=0)
    return means


def fit(tosses: list[Values], report: Path | None = None) -> pb.Fit:
    """Whole tosses, on the poses alone, since the logged velocities lag.

    A cube that tips over another edge ends far away whatever the contact, and the Cauchy loss keeps
    such tosses from pulling the fit. The first stage also fits each toss's start, which makes the
    cost smoother. The second starts as the score does, and lets more of the contact vary.
    """
    contact = ["geom_friction[cube][0]", "geom_solref[cube]"]
    identify = partial(
        pb.identify, MODEL, tosses, segment=np.inf, loss="cauchy", weights={"qvel": 0}
    )
    rough = identify(contact, tie="geom_size[cube]", iterations=15)
    return identify(
        [*contact, "geom_solimp[cube][2]", "impratio"],
        tie=["geom_size[cube]", "body_inertia[cube]"],
        log_scale=["geom_solimp", "impratio"],
        values=rough.values,
        start="measured",
        iterations=30,
        report=report,
    )


def print_score(title: str, scores: Array) -> None:
    print(f"{title}: loss {scores[0]:.3f}, position {scores[1]:.1%}, rotation {scores[2]:.1f} deg")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--report", type=Path, help="write an HTML report of the second fit")
    arguments = parser.parse_args()
    tosses = [read_toss(path) for path in sorted(arguments.folder.glob("toss_*.csv"))]
    if len(tosses) < 2:
        parser.error(f"{arguments.folder} needs two files toss_*.csv or more")
    scores = []
    for fold in (0, 1):
        result = fit(tosses[fold::2], arguments.report if fold else None)
        scores.append(score(result.values, tosses[1 - fold :: 2]))
        print(result)
        print_score("On the other fold", scores[-1])
        print()
    print_score("Both ways", np.mean(scores, axis=0))
    print_score("The best published, on all 550 tosses", np.array([0.270, 0.135, 16.5]))


if __name__ == "__main__":
    main()
