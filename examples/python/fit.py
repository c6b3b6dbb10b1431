"""Fit a cart-pole's masses and damping to noisy measurements, with SciPy and exact gradients."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

import pullback as pb

Array = NDArray[np.float64]

TRIALS, STEPS, NOISE = 8, 200, 0.002  # the noise is in [m] and [rad]
UNKNOWNS = ["cart mass", "pole mass", "slide damping", "hinge damping"]

model = pb.load(Path(__file__).parents[1] / "scenes" / "cartpole.xml")
random = np.random.default_rng(0)

# Each trial pushes the cart with a cosine of its own.
times = model.timestep * np.arange(STEPS)[:, None]
pushes = 0.3 * np.cos(2 * np.pi * random.uniform(0.4, 2, (TRIALS, 1, 1)) * times)


def values_for(unknowns: Array) -> dict[str, Array]:
    return {"ctrl": pushes, "body_mass": np.r_[0, unknowns[:2]], "dof_damping": unknowns[2:]}


truth = np.array([1.3, 0.27, 0.6, 0.005])
measured = pb.rollout(model, STEPS, values_for(truth), "qpos", envs=TRIALS)["qpos"]
measured += NOISE * random.normal(size=measured.shape)


def loss_and_gradient(logarithms: Array) -> tuple[float, Array]:
    """In logarithms the unknowns stay positive, and have one scale."""
    unknowns = np.exp(logarithms)
    wrt = ["body_mass", "dof_damping"]
    out, back = pb.vjp(model, STEPS, values_for(unknowns), "qpos", envs=TRIALS, wrt=wrt)
    errors = (out["qpos"] - measured) / NOISE
    gradients = back({"qpos": 2 * errors / (NOISE * errors.size)})
    gradient = np.r_[gradients["body_mass"][1:], gradients["dof_damping"]]
    return float(np.mean(errors**2)), gradient * unknowns


guess = np.r_[model["body_mass"][1:], model["dof_damping"]]
result = minimize(loss_and_gradient, np.log(guess), jac=True, method="L-BFGS-B")
fitted = np.exp(result.x)

print(f"{result.nfev} evaluations; the mean squared error is {result.fun:.3f} times the noise's")
for name, before, after, true in zip(UNKNOWNS, guess, fitted, truth, strict=True):
    print(f"{name:>13}: {before:.4g} -> {after:.4g} (truly {true:.4g})")
