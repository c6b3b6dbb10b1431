"""The ball on the block in pullback."""

import numpy as np
from fem_case import DENSITY, POISSON, YOUNG, Arrays
from mpm_pullback import words
from sap_case import (
    BALL_DENSITY,
    DAMPING_ALPHA,
    DAMPING_BETA,
    FRICTION,
    GRAVITY,
    RADIUS,
    RESIDUAL,
    Case,
)
from worker import given_case, serve

import pullback as pb

# Genesis's ball has 1,280 facets, and ours at this resolution 1,200.
HYDROELASTIC = '<sap contact="hydroelastic" resolution="10"/>'


def scene(
    case: Case,
    coupler: str = "sap",
    settings: str = HYDROELASTIC,
    clearance: float = 0,
    speed: float = 0,
) -> str:
    return f"""<pullback version="1">
      <option timestep="{case.substep}" gravity="0 0 {-GRAVITY}" coupler="{coupler}"
              tolerance="{RESIDUAL}"/>
      {settings}
      <worldbody>
        <geom type="plane" size="1 1 1" pos="0 0 {-clearance}"/>
        <body pos="{words(np.add(case.ball, [0, 0, clearance]))}">
          <freejoint/> <geom size="{RADIUS}" density="{BALL_DENSITY}"/>
        </body>
      </worldbody>
      <coupling friction="{FRICTION}"/>
      <set entries="qvel" value="0 0 {-speed} 0 0 0"/>
      <fem name="block" material="{case.material}" integrator="implicit" density="{DENSITY}"
           young="{YOUNG}" poisson="{POISSON}" damping_alpha="{DAMPING_ALPHA}"
           damping_beta="{DAMPING_BETA}">
        <mesh vertices="{words(case.rest.ravel())}" tetrahedra="{words(case.tetrahedra.ravel())}"/>
      </fem>
    </pullback>"""


class Engine:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.model = pb.loads(scene(case))

    def forward(self) -> Arrays:
        observed = ["qpos", "block.pos"]
        out = pb.rollout(self.model, self.case.steps, observe=observed, threads=self.case.threads)
        return {"ball": out["qpos"][1:, :3], "block": out["block.pos"][-1]}

    def gradient(self) -> Arrays:
        values = {name: self.model[name] for name in ("block.young", "block.pos", "qpos")}
        out, back = pb.vjp(self.model, self.case.steps, values, ["qpos"], threads=self.case.threads)
        return dict(back({"qpos": np.ones_like(out["qpos"])}))


if __name__ == "__main__":
    serve(Engine(given_case(Case)))
