"""Fit a double pendulum with a motor at each joint, and compare with its published dynamics.

The data are DFKI's, at github.com/dfki-ric-underactuated-lab/double_pendulum. FOLDER holds the
files *_measured.csv of data/experiment_records/design_A.0/20220812/sys_id, as they are.
"""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import pullback as pb

Array = NDArray[np.float64]

MODEL = pb.load(Path(__file__).with_suffix(".xml"))
LENGTH = -MODEL["body_pos"][2, 2]  # l1 [m]
PUBLISHED = {  # with I about the joint, and r from the joint to the centre of mass
    "I1 + I2 + m2 l1^2 + 37 Ir": 0.1346,
    "m1 r1 + m2 l1": 0.3491,
    "m2 l1 r2": 0.0333,
    "I2 + 36 Ir": 0.0267,
    "m2 r2": 0.1111,
    "cf1": 0.093,
    "cf2": 0.078,
}


def terms(values: dict[str, Array]) -> dict[str, float]:
    """What the data can fix. Their friction is cf atan(100 v), which slides at cf pi / 2."""
    (m1, m2), (r1, r2) = MODEL["body_mass"][1:], -values["body_ipos"][1:, 2]
    i1, i2 = values["body_inertia"][1:, 1] + [m1 * r1**2, m2 * r2**2]
    rotors = MODEL["dof_armature"]
    shoulder = [i1 + i2 + m2 * LENGTH**2 + rotors[0], m1 * r1 + m2 * LENGTH]
    elbow = [m2 * LENGTH * r2, i2 + rotors[1], m2 * r2]
    found = [*shoulder, *elbow, *(values["dof_frictionloss"] * 2 / np.pi)]
    return dict(zip(PUBLISHED, map(float, found), strict=True))


def fit(logs: list[Path], report: Path | None = None) -> pb.Fit:
    """The masses are held, since the centres and moments can make up for any change of them."""
    return pb.identify(
        MODEL,
        logs,
        ["body_ipos[*][2]", "dof_damping", "dof_frictionloss"],
        tie=["body_inertia[upper]", "body_inertia[lower]", "actuator_dynprm[*][0]"],
        log_scale="actuator_dynprm",
        mappings={"qpos": "pos1, pos2", "qvel": "vel1, vel2", "ctrl": "tau1, tau2"},
        report=report,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--report", type=Path, help="write an HTML report")
    arguments = parser.parse_args()
    logs = sorted(arguments.folder.glob("*_measured.csv"))
    if not logs:
        parser.error(f"{arguments.folder} has no file *_measured.csv")
    result = fit(logs, arguments.report)
    print(result, end="\n\n")
    for name, ours in terms(result.values).items():
        theirs = PUBLISHED[name]
        print(f"{name:26} {ours:.4f}, published {theirs:.4f} ({ours / theirs - 1:+.1%})")


if __name__ == "__main__":
    main()
