"""Fit a freely swinging double pendulum to four pieces of a recording, and replay the other two.

The data are those of Kaheman, Fasel, Bramburger, Strom, Kutz and Brunton (arXiv 2205.06231), at
github.com/dynamicslab/MultiArm-Pendulum. FOLDER holds cells of `Y_id` in their
DoublePendulumDataForParameterEstimation.mat as id_01.csv and so on, each with the columns
t, theta1, theta2, dtheta1, dtheta2. Their angles are absolute, from the upward vertical.
"""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import pullback as pb

Array = NDArray[np.float64]
Values = dict[str, Array]

MODEL = pb.load(Path(__file__).with_suffix(".xml"))
LENGTH, GRAVITY = MODEL["body_pos"][2, 2], -MODEL["gravity"][2]
RATIOS = ("m2 L1 a2 / A", "(I2 + m2 a2^2) / A", "(m1 a1 + m2 L1) g / A", "m2 a2 g / A")


def published() -> Values:
    values = {name: MODEL[name] for name in ("body_mass", "body_ipos", "body_inertia")}
    values["body_mass"][1:] = 0.093844, 0.137596
    values["body_ipos"][1:, 2] = 0.108565, 0.116779
    values["body_inertia"][1:] = [[0.00043753], [0.00126883]]
    return values | {"dof_damping": np.array([0.00023714, 0.00001])}


def ratios(values: Values) -> Array:
    """What a free swing fixes of the masses, with A = I1 + m1 a1^2 + m2 L1^2."""
    (m1, m2), (a1, a2) = values["body_mass"][1:], values["body_ipos"][1:, 2]
    i1, i2 = values["body_inertia"][1:, 1]
    inertial = [m2 * LENGTH * a2, i2 + m2 * a2**2]
    gravity = [(m1 * a1 + m2 * LENGTH) * GRAVITY, m2 * a2 * GRAVITY]
    return np.array([term / (i1 + m1 * a1**2 + m2 * LENGTH**2) for term in inertial + gravity])


def replay_errors(values: Values, piece: Path) -> Array:
    """The RMS error of theta1 and theta2 [rad] in one rollout from the piece's first row."""
    rows = np.loadtxt(piece, delimiter=",", skiprows=1)
    start = {"qpos": np.diff(rows[0, 1:3], prepend=0), "qvel": np.diff(rows[0, 3:5], prepend=0)}
    out = pb.rollout(MODEL, len(rows) - 1, values | start, ["qpos"])
    errors: Array = np.sqrt(np.mean((out["qpos"].cumsum(axis=1) - rows[:, 1:3]) ** 2, axis=0))
    return errors


def fit(pieces: list[Path], held_out: list[Path], report: Path | None = None) -> pb.Fit:
    """Besides the published model's values, it finds dry friction and the encoders' zeros."""
    return pb.identify(
        MODEL,
        pieces,
        ["body_mass", "body_ipos[*][2]", "dof_damping", "dof_frictionloss", "qpos0"],
        tie=["body_inertia[upper]", "body_inertia[lower]"],
        holdout=held_out,
        mappings={"qpos": "theta1, theta2 - theta1", "qvel": "dtheta1, dtheta2 - dtheta1"},
        report=report,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--report", type=Path, help="write an HTML report")
    arguments = parser.parse_args()
    pieces = sorted(arguments.folder.glob("id_*.csv"))
    if len(pieces) < 3:
        parser.error(f"{arguments.folder} needs three files id_*.csv or more")
    held_out = pieces[2::3]
    result = fit([piece for piece in pieces if piece not in held_out], held_out, arguments.report)
    print(result, end="\n\n")
    for name, ours, theirs in zip(RATIOS, ratios(result.values), ratios(published()), strict=True):
        print(f"{name:22} {ours:9.5f}, published {theirs:9.5f} ({ours / theirs - 1:+.2%})")
    for piece in held_out:
        ours, theirs = (replay_errors(own, piece).round(4) for own in (result.values, published()))
        print(f"{piece.name}: RMS of theta1, theta2 {ours} rad, published {theirs}")


if __name__ == "__main__":
    main()
