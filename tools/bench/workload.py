"""The work that is timed, as pullback does it."""

from pathlib import Path

import numpy as np
from numpy.random import default_rng
from numpy.typing import NDArray

import pullback as pb

Array = NDArray[np.float64]

STEPS = 1000
OBSERVED = ("qpos", "qvel")

# The caps are out of reach, so each engine stops at the file's tolerance.
ITERATIONS, LINE_SEARCH_ITERATIONS = 200, 100


def load(path: Path) -> pb.Model:
    return pb.load(
        path,
        integrator="Euler",
        solver="Newton",
        iterations=ITERATIONS,
        ls_iterations=LINE_SEARCH_ITERATIONS,
    )


def start_and_parameters(model: pb.Model) -> dict[str, Array]:
    return {
        name: model[name]
        for name, field in model.fields.items()
        if field.role in ("state", "parameter")
    }


def moving_controls(model: pb.Model, seed: int = 0, steps: int = STEPS) -> Array:
    """A sine of 0.5 to 2 Hz for each actuator, over the middle half of its range."""
    rng = default_rng(seed)
    shape = model.fields["ctrl"].shape
    times = model.timestep * np.arange(steps)[:, None]
    sines = np.sin(2 * np.pi * (rng.uniform(0.5, 2, shape) * times + rng.uniform(size=shape)))
    low, high = model["actuator_ctrlrange"].T
    controls: Array = (low + high) / 2 + (high - low) / 4 * sines
    return controls


class Workload:
    """A rollout that writes out every state, and the gradient of a loss on all those states."""

    def __init__(self, model: pb.Model, controls: Array) -> None:
        self.model = model
        self.controls = controls
        self.steps = controls.shape[-2]
        self.envs = len(controls) if controls.ndim == 3 else None
        self.everything = {"ctrl": controls} | start_and_parameters(model)
        rng = default_rng(0)
        rows = (*controls.shape[:-2], self.steps + 1)
        self.weights = {name: rng.normal(size=rows + model.fields[name].shape) for name in OBSERVED}

    def forward(self, threads: int = 1) -> pb.Trajectory:
        values = {"ctrl": self.controls}
        return pb.rollout(self.model, self.steps, values, OBSERVED, envs=self.envs, threads=threads)

    def gradient(self, threads: int = 1, controls_only: bool = False) -> dict[str, Array]:
        values = {"ctrl": self.controls} if controls_only else self.everything
        _, back = pb.vjp(self.model, self.steps, values, OBSERVED, envs=self.envs, threads=threads)
        return back(self.weights)
