"""Compile the extension in this folder, and check, optimise and identify its parameters."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np

import pullback as pb

FOLDER = Path(__file__).parent
STEPS = 20


def compile_library(sources: Iterable[Path], library: Path) -> Path:
    flags = ["-O2", "-shared", "-fPIC", f"-I{pb.get_include()}"]
    subprocess.run([os.environ.get("CC", "cc"), *flags, *sources, "-o", library, "-lm"], check=True)
    return library


def run_jobs(model: pb.Model, parameter: str, observed: str) -> tuple[bool, float, float]:
    """Whether the gradient is right, and the relative errors of two searches from twice the truth.

    One knows the end of the motion, and the other a log of its third entry.
    """
    truth = model[parameter]
    rows = pb.rollout(model, STEPS, observe=[observed])[observed]
    check = pb.gradcheck(model, STEPS, observe=observed, wrt=parameter)

    variable = pb.Variable(parameter, guess=2 * truth, scale=truth)
    end = pb.Cost(observed, target=rows[-1], final=True)
    best = pb.optimize(model, STEPS, variable, end).values[parameter]

    log = {"time": model.timestep * np.arange(STEPS + 1), f"{observed}[2]": rows[:, 2]}
    fit = pb.identify(model, log, parameter, values={parameter: 2 * truth}, start="scene")
    is_right = check.rows[parameter].verdict == "right"
    return is_right, abs(best[0] / truth[0] - 1), abs(fit.values[parameter][0] / truth[0] - 1)


def main(library: Path) -> int:
    failures = 0
    for scene, parameter, observed in [
        ("trap.xml", "trap.axial", "qvel"),
        ("ball.xml", "ball.upturn", "ball.com"),
        ("strap.xml", "strap.upturn", "strap.com"),
    ]:
        model = pb.load(FOLDER / scene, extensions=[library])
        is_right, optimised, identified = run_jobs(model, parameter, observed)
        print(f"{parameter}: the gradient is {'right' if is_right else 'WRONG'};", end=" ")
        print(f"optimize is off by {optimised:.0e}, and identify by {identified:.0e}")
        failures += not (is_right and max(optimised, identified) < 1e-4)
    return failures


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as place:
        sys.exit(main(compile_library(FOLDER.glob("*.c"), Path(place) / "libexample.so")))
