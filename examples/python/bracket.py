"""Shape the underside of a shelf bracket, so that the same metal sags least under its load.

The design is the rest positions. Beam theory's best depth goes as the root of the distance from the
tip, and is 27/16 = 1.69 times as stiff as an even one.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

import pullback as pb

Array = NDArray[np.float64]

model = pb.loads("""
<pullback version="1">
  <option gravity="0 0 0"/>
  <fem name="bracket" plane="xz" assume="plane_stress" thickness="0.004" integrator="static"
       young="7e10" poisson="0.33" density="2700">
    <rectangle size="0.15 0.01" pos="0.15 0 -0.01" counts="240 12"/>
    <pin side="-x"/>
    <load side="+x" force="0 0 -50"/>
  </fem>
</pullback>""")
even = model["bracket.rest"]
tip = even[:, 0] == even[:, 0].max()

# The depth, as a multiple of the even one, is linear between knots. The top stays at z = 0.
knots = np.linspace(0, 0.3, 13)
blend = np.transpose([np.interp(even[:, 0], knots, unit) for unit in np.eye(len(knots))])
shares = np.r_[0.5, np.ones(len(knots) - 2), 0.5] / (len(knots) - 1)  # of the volume


def sag_and_gradient(depths: Array) -> tuple[float, Array]:
    """Of the tip [mm]."""
    rest = even.copy()
    rest[:, 2] *= blend @ depths
    values = {"bracket.rest": rest, "bracket.pos": rest}
    out, back = pb.vjp(model, 1, values, "bracket.pos", wrt=["bracket.rest"])
    weights = np.zeros_like(out["bracket.pos"])
    weights[1, tip, 2] = -1e3 / tip.sum()
    sag = np.sum(weights[1] * (out["bracket.pos"][1] - rest))
    rest_bar = back({"bracket.pos": weights})["bracket.rest"] - weights[1]
    return float(sag), blend.T @ (rest_bar[:, 2] * even[:, 2])


start = np.ones(len(knots))
volume = {"type": "eq", "fun": lambda depths: shares @ depths - 1, "jac": lambda _: shares}
bounds = [(0.1, 3)] * len(knots)
result = minimize(sag_and_gradient, start, jac=True, bounds=bounds, constraints=volume)
before = sag_and_gradient(start)[0]

print(f"the sag falls from {before:.3f} to {result.fun:.3f} mm in {result.nfev} evaluations")
print(f"that is {before / result.fun:.2f} times as stiff, at {shares @ result.x:.4f} of the volume")
print("depths from the wall [mm]:", np.round(20 * result.x, 1))
print("by beam theory:           ", np.round(30 * np.sqrt(1 - knots / 0.3), 1))
