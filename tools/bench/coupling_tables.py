"""What the impulse coupler adds to two bodies that touch, over each in a scene of its own."""

import sys

import numpy as np
from report import Paths, medians, print_table

import pullback as pb

SUBSTEPS = 10
SETTLING_STEPS = 5
SPACING = 0.01
SIDES = (22, 30)  # of a block, in spacings
DRAUGHT = 0.03


def bodies(side: int) -> dict[str, tuple[str, str]]:
    """Each pair's lower and upper body. They start in touch over a whole face, and the upper one
    comes down. The materials are the cheapest of their solvers."""
    half = SPACING * side / 2
    cube = f'type="box" size="{half} {half} {half}"'
    sheet = f'size="{2.2 * half}" counts="{f"{round(side**1.5) - 1} " * 2}"'
    solid = 'material="neohookean" young="1e5" density="500"'

    def at(name: str, height: float) -> str:
        return f'name="{name}" pos="0 0 {height}" vel="0 0 {-0.2 * (name == "upper")}"'

    def mpm(place: str) -> str:
        return f"<mpm {place} {solid}><shape {cube}/></mpm>"

    def fem(place: str, pin: str = "", integrator: str = "explicit") -> str:
        return f"""<fem {place} {solid} integrator="{integrator}">
          <shape {cube} counts="{f"{side - 1} " * 3}"/>{pin}</fem>"""

    def cloth(place: str, pin: str = "") -> str:
        return f"""<pbd {place} material="cloth" stretch_compliance="1e-3" self_collision="false">
          <rectangle {sheet}/>{pin}</pbd>"""

    def net(place: str, pin: str) -> str:
        return f"""<spring {place} stiffness="40" mass="5e-6">
          <rectangle {sheet} cells="quadrilaterals"/>{pin}</spring>"""

    def box(height: float) -> str:
        return f"""<worldbody><body pos="0 0 {height}"><freejoint/><geom {cube} density="200"/>
          </body></worldbody><set entries="qvel" value="0 0 -0.2 0 0 0"/>"""

    width, depth = half + SPACING * round(0.23 * side), SPACING * round(0.53 * side)
    afloat = depth - DRAUGHT + half
    pool = f"""<domain lower="{-width} {-width} 0" upper="{width} {width} 1"/>
      <sph name="lower" spacing="{SPACING}">
        <shape type="box" size="{width} {width} {depth / 2}" pos="0 0 {depth / 2}"/>
        <shape {cube} pos="0 0 {afloat}" combine="subtract"/></sph>"""
    below, base, rim = at("lower", half), '<pin side="-z"/>', '<pin side="-x +x -y +y"/>'
    jelly, block = mpm(below), fem(below, base)
    return {
        "MPM-SPH": (pool, mpm(at("upper", afloat))),
        "MPM-PBD": (jelly, cloth(at("upper", 2 * half + 0.0005))),
        "FEM-MPM": (block, mpm(at("upper", 3 * half))),
        "FEM-SPH": (pool, fem(at("upper", afloat))),
        "rigid-MPM": (jelly, box(3 * half)),
        "rigid-SPH": (pool, box(afloat)),
        "rigid-PBD": (cloth(below, rim), box(2 * half + 0.0005)),
        "rigid-FEM": (block, box(3 * half)),
        "rigid-FEM, implicit": (fem(below, base, "implicit"), box(3 * half)),
        "rigid-spring": (net(below, rim), box(2 * half + 0.0005)),
    }


def settled(elements: str) -> pb.Simulation:
    options = f'<option timestep="0.001" substeps="{SUBSTEPS}"/><domain/>'
    model = pb.loads(f'<pullback version="1">{options}{elements}</pullback>')
    simulation = pb.Simulation(model, threads=1)
    for _ in range(SETTLING_STEPS):
        simulation.step()
    return simulation


def time_pair(name: str, lower: str, upper: str, repeats: int) -> list[float]:
    kinds = name.partition(",")[0].lower().replace("-", " ")
    switch = f'<coupling pair="{kinds}" enabled="false"/>'
    simulations = [settled(text) for text in (lower, upper, lower + upper + switch, lower + upper)]
    *alone, passing, touching = medians(repeats, *(simulation.step for simulation in simulations))
    both = simulations[-1]
    if not np.abs(both.get("lower.pos") - simulations[0].get("lower.pos")).max() > 1e-5:
        sys.exit(f"{name}: the bodies do not touch")
    points = sum(field.shape[0] for key, field in both.model.fields.items() if key.endswith(".pos"))
    times = [1e6 * seconds / SUBSTEPS for seconds in (*alone, touching)]
    return [points, *times, touching / sum(alone) - 1, passing / sum(alone) - 1]


def coupling_costs(_paths: Paths, repeats: int) -> None:
    columns = {"points": ","} | dict.fromkeys(["lower alone", "upper alone", "together"], ".0f")
    for side in SIDES:
        print_table(
            f"One body on another, with blocks {side} points wide, and each in a scene of its own "
            "[us a substep, one thread]. Last, what one scene adds even with their contact off.",
            columns | {"added": ".0%", "without contact": ".0%"},
            {name: time_pair(name, *pair, repeats) for name, pair in bodies(side).items()},
            mean=False,
            heading="pair",
        )
