"""Recover 30 parameters of a quadruped from synthetic logs with 1% noise, from a start 30% off.

The truth is known here, so the error bars can be judged: the root mean square of each estimate's
error over its standard error should be near 1.
"""

import argparse
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import pullback as pb

Array = NDArray[np.float64]
Entry = tuple[str, tuple[int, ...]]  # a field, and an index into it

SCENE = Path(__file__).resolve().parents[1] / "scenes" / "quadruped.xml"
TRIALS = 4
STEPS = 500
EVERY = 5  # steps in a row of the log, and in a period of the controller
NOISE = 0.01  # of each channel's standard deviation
OFFSET = 0.3


def entries(model: pb.Model, field: str, ending: str | tuple[str, ...], *axes: int) -> list[Entry]:
    """Those of a field's rows whose labels end so, and in them these columns."""
    rows = [row for row, label in enumerate(model.fields[field].labels) if label.endswith(ending)]
    return [(field, index) for index in (product(rows, axes) if axes else product(rows))]


def thirty(model: pb.Model) -> list[Entry]:
    return [
        *entries(model, "body_mass", ("trunk", "thigh", "shank")),
        *entries(model, "body_inertia", "trunk", 0, 1, 2),
        *entries(model, "body_ipos", "trunk", 0, 2),
        *entries(model, "dof_damping", ("abduction", "hip", "knee")),
        *entries(model, "actuator_dynprm", "knee", 0),
    ]


def name_of(model: pb.Model, entry: Entry) -> str:
    field, (row, *rest) = entry
    return field + "".join(f"[{part}]" for part in (model.fields[field].labels[row], *rest))


def wrong_start(model: pb.Model, chosen: list[Entry], rng: np.random.Generator) -> dict[str, Array]:
    """Each entry 30% too large or too small. A body's moments err alike, and so stay possible."""
    values = {field: model[field] for field, _ in chosen}
    signs: dict[Entry, float] = {}
    for field, index in chosen:
        group = (field, index[:1] if field == "body_inertia" else index)
        values[field][index] *= 1 + OFFSET * signs.setdefault(group, rng.choice([-1, 1]))
    return values


def shake(model: pb.Model, rng: np.random.Generator) -> Array:
    """For each trial, row and servo, a sum of sines that rocks the robot on its feet."""
    times = np.arange(STEPS // EVERY + 1)[:, None] * EVERY * model.timestep
    shape = (3, TRIALS, 1, *model.fields["ctrl"].shape)
    phases = 2 * np.pi * (rng.uniform(1, 6, shape) * times + rng.uniform(0, 1, shape))
    controls: Array = 0.07 * np.sin(phases).sum(axis=0)
    return controls


def record(model: pb.Model, rng: np.random.Generator) -> tuple[list[dict[str, Array]], Array]:
    """The logs, and the noise's standard deviation for each of qpos's and qvel's coordinates."""
    controls = shake(model, rng)
    start = model.keyframes["stand"]
    values = {**start, "ctrl": np.repeat(controls, EVERY, axis=1)[:, :STEPS]}
    out = pb.rollout(model, STEPS, values, ["qpos", "qvel"], envs=TRIALS, every=EVERY)
    moves = pb.qpos_subtract(model, out["qpos"], start["qpos"])
    sigma = NOISE * np.concatenate([moves, out["qvel"]], axis=-1).std(axis=(0, 1))
    sigma[3:6] = sigma[3:6].mean()  # an orientation is one channel
    errors = np.split(sigma * rng.normal(size=(*moves.shape[:2], len(sigma))), 2, axis=-1)
    qpos, qvel = pb.qpos_add(model, out["qpos"], errors[0]), out["qvel"] + errors[1]
    times = np.arange(qpos.shape[1]) * EVERY * model.timestep
    logs = [
        {"time": times, "qpos": qpos[i], "qvel": qvel[i], "ctrl": controls[i]}
        for i in range(TRIALS)
    ]
    return logs, sigma


def recover(seed: int, report: Path | None = None) -> tuple[pb.Fit, Array]:
    """The fit, and each estimate's error over its standard error."""
    model, rng = pb.load(SCENE), np.random.default_rng(seed)
    logs, _ = record(model, rng)
    chosen = thirty(model)
    names = [name_of(model, entry) for entry in chosen]
    start = wrong_start(model, chosen, rng)
    fit = pb.identify(model, logs, names, values=start, keyframe="stand", report=report)
    truth = np.array([model[field][index] for field, index in chosen])
    found = np.array([(fit.estimates[name].value, fit.estimates[name].error) for name in names])
    return fit, (found[:, 0] - truth) / found[:, 1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--report", type=Path, help="write an HTML report")
    arguments = parser.parse_args()
    fit, scores = recover(arguments.seed, arguments.report)
    print(fit)
    print(f"{fit.ending} after {fit.iterations} iterations")
    print(f"RMS of error over standard error: {np.sqrt(np.mean(scores**2)):.2f}")


if __name__ == "__main__":
    main()
