"""The IPC coupler's solve: against closed forms, with links and obstacles, and backward."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import pullback as pb

SCENES = Path(__file__).resolve().parents[2] / "examples" / "scenes"
G = 9.81
REACH = 0.002
FLOOR = '<worldbody><geom name="floor" type="plane" size="1 1 1"/></worldbody>'
WEIGHTLESS = '<option gravity="0 0 0"/>'
BLOCK_MASS = 1000 * 0.08 * 0.08 * 0.04


def load(*parts, ipc="", **options):
    return pb.loads(
        '<pullback version="1"><option timestep="0.01" coupler="ipc"/>'
        f'<ipc distance="{REACH}"/><ipc {ipc}/>{"".join(parts)}</pullback>',
        **options,
    )


def block(name="a", pos="0 0 .0219", more="", inside="", young=1e5, counts="2 2 1"):
    """It is 8 cm wide and 4 cm high."""
    return (
        f'<fem name="{name}" material="neohookean" young="{young}" integrator="implicit" '
        f'pos="{pos}" {more}><shape type="box" size=".04 .04 .02" counts="{counts}"/>{inside}</fem>'
    )


def sheet(name="c", pos="0 0 .003", more="", inside="", counts="2 2"):
    return (
        f'<cloth name="{name}" integrator="implicit" pos="{pos}" {more}>'
        f'<rectangle size=".05" counts="{counts}"/>{inside}</cloth>'
    )


def world(*bodies):
    return f"<worldbody>{''.join(bodies)}</worldbody>"


def run(model, steps, *observe, **values):
    return pb.rollout(model, steps, values, list(observe))


def barrier_push(s):
    """-b'(s), for b = -(s - 1)^2 ln s."""
    return 2 * (s - 1) * np.log(s) + (s - 1) ** 2 / s


@pytest.mark.parametrize("stiffness", [0.3, 30])
def test_a_sheet_rests_where_the_barrier_bears_its_weight(stiffness):
    model = load(FLOOR, sheet(), ipc=f'stiffness="{stiffness}"')
    gaps = run(model, 60, "c.pos")["c.pos"][-1, :, 2] - model["ipc.margin"][0]
    weight = model["c.density"][0] * model["c.thickness"][0] * G
    np.testing.assert_allclose(stiffness * barrier_push(gaps / REACH), weight, rtol=1e-6)


def on_incline(slope, steps, friction=0.5, passes=1):
    """The speeds of a block on a plane that gravity leans against."""
    model = load(
        FLOOR,
        block(more='damping_beta=".01"'),
        f'<coupling friction="{friction}"/>',
        ipc=f'stiction_speed=".001" friction_passes="{passes}"',
    )
    angle = np.arctan(slope)
    level = pb.rollout(model, 20, observe=["a.com"]).state
    values = {"gravity": G * np.array([np.sin(angle), 0, -np.cos(angle)])}
    return pb.rollout(model, steps, values, ["a.com_vel"], start=level)["a.com_vel"][:, 0]


@pytest.mark.parametrize("share", [0.2, 0.6, 0.98])
def test_below_the_friction_angle_a_block_only_creeps(share):
    creep = 0.001 * (1 - np.sqrt(1 - share))
    assert on_incline(0.5 * share, 100)[-1] == pytest.approx(creep, rel=1e-3)


@pytest.mark.parametrize("share", [1.02, 1.5])
@pytest.mark.parametrize("passes", [1, 3])
def test_above_the_friction_angle_a_block_slides_as_coulomb_says(share, passes):
    speeds = on_incline(0.5 * share, 40, passes=passes)
    angle = np.arctan(0.5 * share)
    wanted = G * (np.sin(angle) - 0.5 * np.cos(angle))
    assert (speeds[-1] - speeds[-11]) / 0.1 == pytest.approx(wanted, rel=1e-4)


def test_more_passes_give_an_impact_its_friction():
    """A sliding block that lands loses mu times its normal impulse, in the same substep."""
    errors = []
    for passes in (1, 2, 12, 24):
        body = block(pos="0 0 .023", more='vel="3 0 -1"')
        model = load(WEIGHTLESS, FLOOR, body, ipc=f'friction_passes="{passes}"')
        out = run(model, 1, "a.com_vel", "a.vel")
        change = np.diff(out["a.com_vel"], axis=0)[0]
        errors.append(abs(change[0] / change[2] + 0.5))
    assert errors[0] == pytest.approx(0.5)
    assert errors[2] < errors[1] < 1e-3
    assert errors[3] == pytest.approx(errors[2], abs=1e-8)
    # The block spreads, so its vertices slide a little askew.
    along, across, _ = out["a.vel"][-1].T
    assert errors[3] < 0.5 * (1 - np.cos(np.arctan2(across, along)).min())


def free_body(geom, mass=0.1):
    body = f'<body pos=".005 .003 .05" euler="10 20 30"><freejoint/><geom {geom} mass="{mass}"/>'
    return world(body, "</body>") + '<set entries="qvel" value=".3 .1 -1.5 2 -3 1"/>'


def masses_of(model):
    """Of each body of elements, from its kinetic energy at a unit speed."""
    names = list(model.meshes)
    values = {f"{n}.vel": np.ones_like(model[f"{n}.vel"]) for n in names}
    out = pb.rollout(model, 0, values, [f"{n}.kinetic_energy" for n in names])
    return {n: out[f"{n}.kinetic_energy"][0, 0] / 1.5 for n in names}


PAIRS = {
    "ball and solid": free_body('size=".02"') + block(pos="0 0 0"),
    "box and solid": free_body('type="box" size=".01 .015 .01"') + block(pos="0 0 0"),
    "speck and solid": free_body('size=".02"', 1e-6) + block(pos="0 0 0", counts="4 4 2"),
    "capsule and cloth": free_body('type="capsule" size=".01 .02"', 0.005) + sheet(),
    "two solids": block(pos="0 0 0") + block("b", ".01 .02 .06", 'euler="5 10 30" vel=".3 0 -1"'),
    "cloth and solid": block(pos="0 0 0") + sheet(pos="0 0 .04", more='euler="9 0 9" vel="0 1 -1"'),
}


@pytest.mark.parametrize("pair", PAIRS)
def test_a_free_pair_keeps_its_momentum(pair):
    model = load(WEIGHTLESS, PAIRS[pair], ipc='friction_passes="2"')
    masses = masses_of(model)
    out = run(model, 8, "qvel", *(f"{name}.com_vel" for name in masses))
    momenta = [mass * out[f"{name}.com_vel"] for name, mass in masses.items()]
    if model["qvel"].size:
        momenta.append(model["body_mass"][1] * out["qvel"][:, :3])
    total = sum(momenta)
    size = np.linalg.norm(total[0])
    assert np.linalg.norm(momenta[0][-1] - momenta[0][0]) > 0.01 * size
    assert np.abs(total - total[0]).max() < 1e-10 * size


def pressed_pad(mass):
    pad = (
        '<body name="pad" pos="0 0 .0485"><joint name="z" type="slide" axis="0 0 -1"/>'
        '<joint axis="1 0 0"/><joint axis="0 1 0"/>'
        f'<geom type="box" size=".05 .05 .005" mass="{mass}"/><site name="s"/></body>'
    )
    more = '<actuator><motor joint="z"/></actuator><sensor><accelerometer site="s"/></sensor>'
    body = block(more='damping_beta=".01"', young=2e4)
    model = load(FLOOR, world(pad), body, more)
    ctrl = np.full((50, 1), 5 - mass * G)
    return run(model, 50, "qpos", "qvel", "xfrc_coupling", "sensordata", ctrl=ctrl)


def test_a_light_link_rests_as_a_heavy_one_does_and_reports_its_load():
    heavy, light = pressed_pad(0.1), pressed_pad(1e-6)
    assert light["qpos"][-1, 0] == pytest.approx(heavy["qpos"][-1, 0], rel=1e-3)
    for out in heavy, light:
        assert np.abs(out["qvel"][-1]).max() < 1e-4
        floor, pad = out["xfrc_coupling"][-1]
        np.testing.assert_allclose(pad, [0, 0, 5, 0, 0, 0], atol=1e-3)
        assert floor[2] == pytest.approx(-5 - BLOCK_MASS * G, rel=1e-4)
        np.testing.assert_allclose(out["sensordata"][-1], [0, 0, G], atol=0.05)


def test_a_floor_bears_what_lies_on_a_body():
    tray = '<body pos="0 0 .01"><freejoint/><geom type="box" size=".06 .06 .01" mass=".05"/>'
    touch = '<site name="s" type="box" size=".07 .07 .02"/></body>'
    model = load(
        FLOOR,
        world(tray, touch),
        block(pos="0 0 .0419", more='damping_beta=".01"'),
        '<sensor><force site="s"/></sensor>',
    )
    out = run(model, 40, "qpos", "xfrc_coupling")
    assert out["xfrc_coupling"][-1, 1, 2] == pytest.approx(-BLOCK_MASS * G, rel=1e-4)
    alone = pb.loads(f"<mujoco><option timestep='.01'/>{FLOOR}{world(tray, touch)}</mujoco>")
    loaded = run(alone, 40, "qpos", xfrc_applied=out["xfrc_coupling"][1:])
    np.testing.assert_allclose(out["qpos"], loaded["qpos"], atol=1e-9)


@pytest.mark.parametrize(("grip", "holds"), [(1, True), (0.1, False)])
def test_a_gripper_lifts_a_block_if_it_squeezes_enough(grip, holds):
    model = pb.load(SCENES / "ipc_gripper.xml")
    ctrl = np.tile([0.15, grip], (80, 1))
    out = run(model, 80, "qpos", "jelly.com", "xfrc_coupling", ctrl=ctrl)
    lift, left, right = out["qpos"][-1]
    assert left == pytest.approx(right, abs=0.02)
    risen = out["jelly.com"][-1, 2] - out["jelly.com"][0, 2]
    assert risen > 0.8 * lift > 0.02 if holds else risen < 0.002
    if holds:
        weight = G * masses_of(model)["jelly"]
        assert out["xfrc_coupling"][-1, :, 2].sum() == pytest.approx(-weight, rel=0.01)


@pytest.mark.parametrize("integrator", ["Euler", "implicitfast"])
def test_bodies_that_touch_nothing_move_as_under_the_impulse_coupler(integrator):
    muscle = '<group name="m" activation=".3"/><paint side="-z" group="m"/><pin side="-x"/>'
    parts = (
        free_body('type="box" size=".01 .02 .03"'),
        block(pos="1 0 0", more='fibre="1 0 0"', inside=muscle),
        '<force name="air" type="drag" linear="2"/>',
    )
    ipc, impulse = (
        run(load(*parts, coupler=c, integrator=integrator, tolerance=1e-13), 5, "a.pos", "qvel")
        for c in ("ipc", "impulse")
    )
    np.testing.assert_allclose(ipc["a.pos"], impulse["a.pos"], atol=1e-12)
    np.testing.assert_allclose(ipc["qvel"], impulse["qvel"], atol=1e-4)


def test_a_muscle_presses_on_what_is_in_its_way():
    """A bar with no Poisson's ratio, between a pin and a wall, pushes with -E a - E strain."""
    muscle = '<group name="m"/><paint part="all" group="m"/><pin name="p" side="-z" axes="z"/>'
    bar = block(pos="0 0 0", more='poisson="0" damping_alpha="50"', inside=muscle)
    wall = '<tool name="t" type="plane" pos="0 0 .0215" euler="180 0 0" friction="0"/>'
    model = load(WEIGHTLESS, bar.replace("neohookean", "corotated"), wall)
    values = {"a.activation": np.full((30, 1), -0.2)}
    out = pb.rollout(model, 30, values, ["a.pos", "t.force", "p.force"])
    strain = np.ptp(out["a.pos"][-1, :, 2]) / 0.04 - 1
    push = 1e5 * (0.2 - strain) * 0.08**2
    assert out["t.force"][-1, 2] == pytest.approx(push, rel=0.02)
    assert out["p.force"][-1, 2] == pytest.approx(out["t.force"][-1, 2], rel=1e-4)


@pytest.mark.parametrize("substeps", [1, 3])
@pytest.mark.parametrize("pusher", ["tool", "mocap", "pin"])
def test_what_is_moved_gets_to_its_target_and_pushes_what_is_in_its_way(pusher, substeps):
    """In each step it goes farther than the cloth and itself are thick."""
    path = np.outer(np.arange(4) * 0.1, [0, 0, 1])
    plate = 'type="box" size=".06 .06 .002"'
    part, values = {
        "tool": (f'<tool name="t" {plate} vel="0 0 10"/>', {}),
        "mocap": (
            world(f'<body mocap="true"><geom {plate}/></body>'),
            {"mocap_pos": path[:, None]},
        ),
        "pin": (
            block(pos="0 0 -.018", inside='<pin name="p" part="all"/>'),
            {"p.offset": path + path[1]},
        ),
    }[pusher]
    model = load(WEIGHTLESS, part, sheet(pos=".004 .002 .02"), substeps=substeps)
    lowest = pb.rollout(model, 4, values, ["c.pos"])["c.pos"][:, 4, 2]
    tops = 0.002 + 0.1 * (np.arange(1, 5) - (pusher == "mocap"))
    assert (lowest[1:] > tops).all()
    assert lowest[-1] < 2 * tops[-1]


def test_a_turning_tool_carries_a_block_round():
    table = '<tool name="t" type="cylinder" size=".2 .01" pos="0 0 -.01" angvel="0 0 1"/>'
    body = block(pos=".1 0 .0219", more='damping_beta=".01" vel="0 .1 0" angvel="0 0 1"')
    out = run(load(table, body, ipc='friction_passes="2"'), 50, "a.com", "t.force", "t.torque")
    x, y, _ = out["a.com"][-1]
    assert np.arctan2(y, x) == pytest.approx(0.5, abs=0.005)
    force = BLOCK_MASS * np.array([x, y, -G])
    np.testing.assert_allclose(out["t.force"][-1], force, atol=1e-3)
    np.testing.assert_allclose(
        out["t.torque"][-1], np.cross(out["a.com"][-1] + [0, 0, 0.01], force), atol=1e-3
    )


RICH = (
    FLOOR,
    world(
        '<body pos=".012 .007 .0585" euler="5 9 0"><freejoint/><geom size=".015" mass=".03"/>',
        '<inertial pos=".002 0 0" mass=".03" diaginertia="2e-6 3e-6 4e-6"/></body>',
        '<body mocap="true" pos="-.09 .003 .027"><geom size=".005"/><body pos=".01 0 0">',
        '<joint name="j" type="ball" damping=".001"/>',
        '<geom type="capsule" fromto="0 0 0 .0315 .002 -.003" size=".007"/></body></body>',
    ),
    '<set entries="qvel" value=".1 0 -.3 1 2 3 1 0 1"/>',
    block(young=3e4, inside='<pin name="p" vertices="2"/>', more='vel="-.05 .02 0"'),
    '<tool name="t" size=".02" pos=".011 .0612 .023" vel="0 -.03 .01" angvel="1 0 3"/>',
)


@pytest.mark.parametrize(("passes", "integrator"), [(1, "Euler"), (3, "implicitfast")])
def test_every_gradient_matches_differences(passes, integrator):
    model = load(
        *RICH,
        ipc=f'friction_passes="{passes}" stiction_speed=".01"',
        integrator=integrator,
        substeps=2,
        tolerance=1e-14,
    )
    rng, steps = np.random.default_rng(0), 2
    names = (
        "qpos qvel a.pos a.vel t.pos gravity body_mass body_pos body_ipos geom_size dof_damping "
        "geom_coupling_friction a.young a.rest t.size ipc.distance ipc.stiffness"
    )
    values = {name: model[name] for name in names.split()}
    for name in ("mocap_pos", "mocap_quat", "p.offset", "t.vel", "t.angvel", "xfrc_applied"):
        values[name] = model[name] + 3e-4 * rng.normal(size=(steps, *model[name].shape))
    observe = ["qpos", "qvel", "a.vel", "xfrc_coupling", "t.force", "t.torque", "p.force"]
    out, back = pb.vjp(model, steps, values, observe)
    assert out["xfrc_coupling"][-1, [0, 1, 3]].all() and out["t.force"][-1].all()
    weights = {name: rng.normal(size=out[name].shape) / np.abs(out[name]).max() for name in observe}
    gradients = back(weights)
    for name, value in values.items():
        along = rng.normal(size=value.shape)
        along *= value if model.fields[name].bounds[0] >= 0 else 0.01
        low, high = (
            pb.rollout(model, steps, values | {name: value + size * along}, observe)
            for size in (-1e-6, 1e-6)
        )
        slope = sum(np.vdot(weights[n], high[n] - low[n]) for n in observe) / 2e-6
        assert slope != 0
        assert np.vdot(gradients[name], along) == pytest.approx(slope, rel=1e-4, abs=1e-6), name


def test_a_solve_that_does_not_converge_names_the_bodies_and_the_step():
    model = load(FLOOR, block(pos="0 0 .045", more='vel="1 0 -1"'), iterations=2)
    with pytest.raises(
        pb.Error,
        match=r"step 2: .*not converge in 2 iterations.*vertex \d+ of 'a'.*'a' and 'floor'",
    ):
        run(model, 5, "a.pos")


def test_an_obstacle_that_would_crush_a_body_names_the_two_and_the_step():
    press = '<tool name="press" type="box" size=".2 .2 .01" pos="0 0 .035" vel="0 0 -1"/>'
    simulation = pb.Simulation(load(FLOOR, sheet(), press))
    with pytest.raises(pb.Error, match=r"step 2: .* of their way.*between 'c' and 'press'"):
        for _ in range(5):
            simulation.step()
    assert simulation.get("press.pos")[2] == pytest.approx(0.015)


def test_a_tool_that_turns_fast_hits_a_block_away_through_a_soft_barrier():
    """What it hits must make room between two drags, or the gap closes a little with each."""
    paddle = '<tool name="t" type="box" size=".1 .01 .05" pos="0 0 .03" angvel="0 0 15"/>'
    model = load(FLOOR, paddle, block(pos=".06 .07 .0219"), ipc='stiffness="3e3"')
    speeds = np.linalg.norm(run(model, 6, "a.com_vel")["a.com_vel"], axis=1)
    assert 0.5 < speeds[-1] / (15 * np.hypot(0.06, 0.07)) < 2


def test_the_folds_of_the_draped_cloth_rest_on_each_other():
    path = SCENES / "ipc_drape.xml"
    model = pb.load(path)
    apart = '<coupling pair="fem fem" enabled="false"/></pullback>'
    passing = pb.loads(path.read_text(encoding="utf-8").replace("</pullback>", apart))
    held, free = (run(m, 100, "sheet.pos")["sheet.pos"] for m in (model, passing))
    np.testing.assert_allclose(held[:20], free[:20], atol=1e-9)
    assert np.abs(held[-1] - free[-1]).max() > 0.005


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ('distance="0"', "distance must be positive"),
        ('stiffness="-1"', "stiffness must be positive"),
        ('stiction_speed="0"', "stiction_speed must be positive"),
        ('friction_passes="0"', "from 1 to 100"),
        ('passes="2"', "passes"),
    ],
)
def test_bad_settings_are_refused_with_their_line(setting, message):
    with pytest.raises(pb.Error, match=rf":1: .*{message}"):
        load(block(), ipc=setting)


def test_a_pickled_model_gives_the_same_bits():
    model = load(*RICH, ipc='friction_passes="2"')
    first, second = (
        run(m, 2, "a.pos")["a.pos"] for m in (model, pickle.loads(pickle.dumps(model)))
    )
    np.testing.assert_array_equal(first, second)
