"""Find the throw that bounces a ball to a target, by Newton's method on exact derivatives."""

from pathlib import Path

import numpy as np

import pullback as pb

model = pb.load(Path(__file__).parents[1] / "scenes" / "ball.xml")
steps = round(0.4 / model.timestep)
target = np.array([0.5, 0.2])  # x and y [m], after the bounce
qvel = model.keyframes["thrown"]["qvel"]

for attempt in range(10):
    out, back = pb.vjp(model, steps, values={"qvel": qvel}, observe=["qpos"], every=steps)
    miss = out["qpos"][-1, :2] - target
    print(f"throw {attempt}: velocity {qvel[:2].round(4)} misses by {np.linalg.norm(miss):.1e} m")
    if np.linalg.norm(miss) < 1e-6:
        break

    # One backward pass over the same tape for each row of the Jacobian.
    jacobian = np.empty((2, 2))
    for axis in range(2):
        weights = np.zeros_like(out["qpos"])
        weights[-1, axis] = 1
        jacobian[axis] = back({"qpos": weights})["qvel"][:2]
    qvel[:2] -= np.linalg.solve(jacobian, miss)
