"""Find the stiffness and yield stress of dough from how it looks after a fall, by Gauss-Newton."""

import numpy as np
from numpy.typing import NDArray

import pullback as pb

model = pb.loads("""
<pullback version="1">
  <option timestep="0.004" substeps="5"/>
  <domain cell="0.02" lower="-0.2 -0.2 0" upper="0.2 0.2 0.3" walls="friction"/>
  <mpm name="dough" material="plastic" young="8e3" yield="600" vel="0 0 -1">
    <shape type="sphere" size="0.05" pos="0 0 0.06"/>
  </mpm>
</pullback>""")
STEPS, EVERY = 30, 10
NAMES = ["dough.young", "dough.yield"]
truth = np.array([model[name].item() for name in NAMES])


def moments(positions: NDArray[np.float64]) -> NDArray[np.float64]:
    """The mean square height [m^2] in each picture. No particle needs to be told from another."""
    return np.asarray(np.mean(positions[..., 2] ** 2, axis=-1))


seen = moments(pb.rollout(model, STEPS, observe="dough.pos", every=EVERY)["dough.pos"])
fitted = truth * [2, 0.5]

for attempt in range(12):
    values = dict(zip(NAMES, fitted, strict=True))  # plain floats
    out, back = pb.vjp(model, STEPS, values, observe="dough.pos", every=EVERY)
    positions = out["dough.pos"]  # (pictures, particles, 3)
    misses = moments(positions) - seen
    print(f"attempt {attempt}: modulus {fitted[0]:7.1f} Pa, yield stress {fitted[1]:5.1f} Pa")
    if abs(misses).max() < 1e-9:
        break

    # One backward pass over the same tape for each picture.
    jacobian = np.zeros((len(seen), len(NAMES)))
    for row in range(1, len(seen)):
        weights = np.zeros_like(positions)
        weights[row, :, 2] = 2 * positions[row, :, 2] / positions.shape[1]
        gradients = back({"dough.pos": weights})
        jacobian[row] = [gradients[name] for name in NAMES]
    step = np.linalg.lstsq(jacobian * fitted, -misses, rcond=None)[0]  # in the logarithms
    fitted = fitted * np.exp(step.clip(-0.5, 0.5))
