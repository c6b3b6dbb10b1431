"""Find a hard lump in a soft block: a modulus for each of 2,000 elements, from displacements.

The block is pressed, and sheared both ways. The measurements have noise, and come from another
mesh, whose edges are a third as long. Each trial is one step of a static body.
"""

import argparse
import sys

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import LinearNDInterpolator
from scipy.optimize import minimize

import pullback as pb

Array = NDArray[np.float64]

SOFT, CONTRAST = 1e4, 5.0  # [Pa], and how many times harder the lump is
CENTRE, RADIUS = np.array([0.012, 0.004]), 0.01  # [m]
NOISE = 0.01  # of the displacements' root mean square
SMOOTHING = 5.0  # the price of a step of 1 in log(modulus) between neighbours, in variances

BLOCK = """
<pullback version="1">
  <option gravity="0 0 0"/>
  <fem name="block" plane="xy" thickness="0.05" integrator="static" young="{}" poisson="0.4"
       per_element="young">
    {}
    <pin side="-y"/>
    <load name="plate" side="+y"/>
  </fem>
</pullback>"""
COARSE = '<rectangle size="0.04 0.025" counts="40 25"/>'
FINE = '<polygon points="-.04 -.025  .04 -.025  .04 .025  -.04 .025" spacing="0.00067"/>'
FORCES = np.array([[0, -1.0, 0], [0.2, -0.5, 0], [-0.2, -0.5, 0]])  # [N]


def is_in_lump(model: pb.Model) -> NDArray[np.bool_]:
    centres = model["block.rest"][model.meshes["block"].cells, :2].mean(axis=1)
    return np.asarray(np.linalg.norm(centres - CENTRE, axis=1) < RADIUS)


def measure(points: Array, seed: int) -> tuple[Array, float]:
    """The points' positions in each trial, and the size of their noise [m]."""
    truth = pb.loads(BLOCK.format(SOFT, FINE))
    young = np.where(is_in_lump(truth), CONTRAST * SOFT, SOFT)
    out = pb.rollout(truth, len(FORCES), {"block.young": young, "plate.force": FORCES}, "block.pos")
    rest = truth["block.rest"][:, :2]
    fields = [LinearNDInterpolator(rest, moved[:, :2]) for moved in out["block.pos"][1:]]
    positions = np.array([field(points * (1 - 1e-9)) for field in fields])
    noise = NOISE * float(np.sqrt(np.mean((positions - points) ** 2)))
    return np.random.default_rng(seed).normal(positions, noise), noise


def fit(model: pb.Model, measured: Array, noise: float) -> Array:
    """Least squares, plus the total variation, which allows sharp edges. It starts uniform."""
    first, second = model.meshes["block"].neighbours.T

    def loss_and_gradient(logarithms: Array) -> tuple[float, Array]:
        young = SOFT * np.exp(logarithms)
        values = {"block.young": young, "plate.force": FORCES}
        out, back = pb.vjp(model, len(FORCES), values, "block.pos", wrt=["block.young"])
        errors = np.zeros_like(out["block.pos"])
        errors[1:, :, :2] = (out["block.pos"][1:, :, :2] - measured) / noise
        gradient = back({"block.pos": 2 * errors / noise})["block.young"] * young
        steps = logarithms[first] - logarithms[second]
        sizes = np.hypot(steps, 0.02)
        np.add.at(gradient, first, SMOOTHING * steps / sizes)
        np.add.at(gradient, second, -SMOOTHING * steps / sizes)
        return float(np.sum(errors**2) + SMOOTHING * sizes.sum()), gradient

    start = np.full(model["block.young"].shape, np.log(2))  # the soft modulus is not known either
    options = {"maxiter": 120, "maxcor": 30}
    result = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options)
    print(f"{result.nfev} evaluations; the loss is {result.fun / measured.size:.2f} variances each")
    return np.asarray(SOFT * np.exp(result.x))


def draw(model: pb.Model, measured: Array, young: Array, path: str) -> None:
    import matplotlib.pyplot as plt

    rest, cells = 1e3 * model["block.rest"][:, :2], model.meshes["block"].cells
    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 2.8), layout="constrained")
    sinking = left.tripcolor(*rest.T, cells, rest[:, 1] - 1e3 * measured[0, :, 1], cmap="cividis")
    figure.colorbar(sinking, label="sinking [mm]")
    figure.colorbar(right.tripcolor(*rest.T, cells, young / 1e3, vmin=0), label="modulus [kPa]")
    right.add_patch(plt.Circle(1e3 * CENTRE, 1e3 * RADIUS, fill=False, color="red", ls="--"))
    for axes, title in (left, "Measured under pressure"), (right, "Fitted, and the true outline"):
        axes.set(title=title, aspect="equal", xlabel="x [mm]", ylabel="y [mm]")
        axes.margins(0)
    figure.savefig(path, dpi=90)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the noise")
    parser.add_argument("--picture", help="a file for it, such as inclusion.png; needs Matplotlib")
    arguments = parser.parse_args()
    model = pb.loads(BLOCK.format(SOFT, COARSE))
    measured, noise = measure(model["block.rest"][:, :2], arguments.seed)
    young = fit(model, measured, noise)

    # What is found is judged without the truth: all that is twice as hard as most of the block.
    soft = np.median(young)
    found, true = young > 2 * soft, is_in_lump(model)
    contrast = np.median(young[found]) / soft if found.any() else 1.0
    overlap = np.sum(found & true) / np.sum(found | true)
    print(f"the block has {soft:.0f} Pa (truly {SOFT:.0f})")
    print(f"{found.sum()} elements are {contrast:.2f} times as hard (truly {CONTRAST:.0f})")
    print(f"they overlap the lump by {overlap:.0%}, as intersection over union")
    if arguments.picture:
        draw(model, measured, young, arguments.picture)
    return int(abs(contrast / CONTRAST - 1) > 0.2 or overlap < 0.85)


if __name__ == "__main__":
    sys.exit(main())
