"""SPH against physics, and at its solids."""

import os
from pathlib import Path

import liquids
import numpy as np
import pytest
from liquids import G, block, liquid, load, run, tank

import pullback as pb

slow = pytest.mark.skipif(
    not os.environ.get("PULLBACK_SLOW_TESTS"), reason="set PULLBACK_SLOW_TESTS=1"
)
both = pytest.mark.parametrize("method", liquids.METHODS)
mostly_dfsph = pytest.mark.parametrize("method", ["dfsph", pytest.param("wcsph", marks=slow)])
CUP = Path(__file__).resolve().parents[2] / "examples/scenes/meshes/cup.obj"


@pytest.mark.parametrize("layers", [10, pytest.param(20, marks=slow)])
@both
def test_pressure_is_hydrostatic(method, layers):
    errors = liquids.hydrostatic(method, layers)
    assert errors["pressure"] < 0.05
    assert method == "wcsph" or errors["compression"] < 0.001


@both
def test_flow_between_sticky_walls_is_poiseuilles(method):
    errors = liquids.poiseuille(method)
    assert abs(errors["peak"]) < 0.05 and errors["profile"] < 0.05


@pytest.mark.parametrize("across", [12, pytest.param(24, marks=slow)])
@both
def test_a_dam_breaks_as_measured(method, across):
    errors = liquids.dam_break(method, across)
    assert errors["front"] < 0.1
    assert method == "wcsph" or errors["compression"] < 0.001


@pytest.mark.parametrize("spacings", [6.2, pytest.param(8.5, marks=slow)])
@mostly_dfsph
def test_a_drop_has_laplaces_pressure_and_rayleighs_frequency(method, spacings):
    errors = liquids.drop(method, spacings)
    assert abs(errors["pressure"]) < 0.1 and abs(errors["frequency"]) < 0.1


@mostly_dfsph
def test_tools_feel_buoyancy_and_weight(method):
    errors = liquids.buoyancy(method)
    assert abs(errors["ball"]) < 0.15 and abs(errors["weight"]) < 0.01


@both
def test_a_heavy_liquid_sinks_through_a_light_one(method):
    heights = liquids.layering(method)
    assert heights["heavy"] < 0.4 and heights["light"] > 0.6


@both
def test_liquids_that_collide_fall_at_g_and_keep_their_momentum(method):
    settings = {"viscosity": 0.5, "surface_tension": 2}
    model = load(
        liquid(method, block((0.08, 0.06, 0.06)), "a", vel="1 0 0.5", **settings),
        liquid(method, block((0.16, 0.1, 0.06), (0.1, 0.04, 0)), "b", density=700, **settings),
        timestep=0.005,
    )
    out = run(model, 0.1, ["a.com_vel", "b.com_vel"])
    a, b = (len(model[f"{name}.pos"]) * model[f"{name}.density"][0] for name in "ab")
    velocity = (a * out["a.com_vel"] + b * out["b.com_vel"]) / (a + b)
    assert out["b.com_vel"][-1, 0] > 0.1
    assert velocity[-1] - velocity[0] == pytest.approx([0, 0, -0.1 * G], abs=1e-5)


@both
def test_a_tool_takes_the_momentum_that_the_liquid_loses(method):
    model = load(
        '<tool name="bat" size="0.04" pos="0.14 0.01 0.02" vel="-0.5 0 0" angvel="0 0 9"/>',
        liquid(method, block((0.08, 0.06, 0.06)), vel="2 0 0", viscosity=2),
        timestep=0.0004,
        substeps=1,
        gravity="0 0 0",
    )
    out = run(model, 0.06, ["bat.force", "water.com_vel"])
    lost = 36 * 0.008 * (out["water.com_vel"][0] - out["water.com_vel"][-1])
    assert lost[0] > 0.1
    assert model.timestep * out["bat.force"].sum(axis=0) == pytest.approx(lost, abs=1e-5)


@both
def test_nothing_leaks_from_a_thin_cup_that_is_shaken(method):
    model = load(
        f'<tool name="cup" type="mesh" file="{CUP}" scale="2 2 12"/>',
        liquid(method, block((0.04, 0.04, -0.2), (-0.04, -0.04, -0.28)), stiffness=1e4, speed=3),
        timestep=0.005,
    )
    times = model.timestep * np.arange(100)[:, None]
    values = {"cup.vel": [0.9, 0.6, 0.2] * np.sin([40, 31, 23] * times)}
    out = run(model, 0.5, ["water.pos", "cup.pos"], values)
    inside = out["water.pos"] - out["cup.pos"][:, None]
    radii = np.linalg.norm(inside[..., :2], axis=2)
    assert 0.07 < radii.max() < 0.08 and inside[..., 2].min() > -0.3


@pytest.mark.parametrize("start", np.linspace(0, 0.02, 4))
@both
def test_a_fast_drop_stops_at_a_foil(method, start):
    model = load(
        '<tool name="foil" type="box" size="0.00001 1 1" pos="0.1 0 0"/>',
        liquid(method, f'<points pos="{start} 0 0"/>', vel="15 0 0", stiffness=100, speed=1),
        timestep=0.001,
        substeps=1,
    )
    assert 0.08 < run(model, 0.02, ["water.pos"])["water.pos"][..., 0].max() < 0.1


@both
def test_walls_hold_but_for_an_open_one(method):
    model = load(
        tank((0.1, 0.1, 0.1), "slip open slip slip slip slip"),
        liquid(method, '<points pos="0.05 0.05 0.05"/>', vel="2 5 0"),
        timestep=0.01,
    )
    x, y, z = run(model, 0.5, ["water.pos"])["water.pos"][:, 0].T
    assert x[-1] == pytest.approx(1.05) and y.max() < 0.1 and z.min() > 0


@both
def test_gradients_reach_mocap_bodies_and_height_fields(method):
    model = load(
        '<asset><hfield name="bed" nrow="2" ncol="2" size=".1 .1 .02 .1" elevation="0 .3 1 .6"/>',
        '</asset><worldbody><geom type="hfield" hfield="bed" pos="0 0 -0.02"/>',
        '<body mocap="true" pos="0.075 0.03 0.03" euler="5 10 15">',
        '<geom type="box" size="0.01 0.05 0.05"/></body></worldbody>',
        liquid(method, block((0.06, 0.06, 0.06)), viscosity=3, jitter=0.1, trim="false"),
        timestep=0.002,
    )
    steps, rng = 25, np.random.default_rng(0)
    values = {
        "mocap_pos": model["mocap_pos"] - 4e-4 * np.arange(steps)[:, None, None] * [1, 0.2, 0],
        "mocap_quat": np.tile(model["mocap_quat"], (steps, 1, 1)),
        **{name: model[name] for name in ("geom_size", "hfield_data")},
    }
    out, back = pb.vjp(model, steps, values, ["water.pos", "xfrc_coupling"])
    weights = {name: rng.normal(size=rows.shape) for name, rows in out.items()}
    for name, gradient in back(weights).items():
        nudge = 1e-8 * rng.normal(size=gradient.shape) * (values[name] % 1 != 0)
        ahead, behind = (
            pb.rollout(model, steps, values | {name: values[name] + sign * nudge}, list(out))
            for sign in (1, -1)
        )
        change = sum(np.sum(weights[key] * (ahead[key] - behind[key])) for key in out) / 2
        assert change != 0 and np.sum(gradient * nudge) == pytest.approx(change, rel=1e-4), name
