"""SAP's solve, against closed forms and conservation."""

import numpy as np
import pytest

import pullback as pb

G = 9.81
FLOOR = '<geom type="plane" size="1 1 1" friction=".5"/>'
BALL = '<body name="ball" pos="0 0 .05"><freejoint/><geom size=".05" mass="2"/>{}</body>'
BOX = """<body name="block" pos="0 0 .02"><freejoint/>
  <geom type="box" size=".04 .04 .02" friction=".5"/></body>"""

# A solid far from all else sends the rigid dofs through the joint solve.
BYSTANDER = """<fem name="far" integrator="implicit">
  <shape type="box" size=".1 .1 .1" pos="9 0 9" counts="1 1 1"/></fem>"""
BOTH_WAYS = pytest.mark.parametrize("other", ["", BYSTANDER], ids=["alone", "jointly"])


def solid(inside="", name="block", pos="0 0 .02", young=1e5, more=""):
    return f"""<fem name="{name}" material="corotated" young="{young}" integrator="implicit" {more}>
      <shape type="box" size=".04 .04 .02" pos="{pos}" counts="2 2 1"/>{inside}</fem>"""


def load(bodies, *parts, timestep=0.01, **options):
    text = f'<pullback version="1"><worldbody>{bodies}</worldbody>{"".join(parts)}</pullback>'
    return pb.loads(text, coupler="sap", timestep=timestep, **options)


def run(model, steps, *observed, values=None):
    out = pb.rollout(model, steps, values, list(observed))
    return out[observed[0]] if len(observed) == 1 else [out[name] for name in observed]


@BOTH_WAYS
def test_a_ball_rests_as_deep_as_its_weight_over_the_stiffness(other):
    model = load(FLOOR + BALL.format(""), '<sap stiffness="1e4" dissipation_time=".02"/>', other)
    out, back = pb.vjp(model, 100, {"sap.stiffness": 1e4}, ["qpos"])
    assert 0.05 - out["qpos"][-1, 2] == pytest.approx(2 * G / 1e4, rel=1e-6)
    weights = np.zeros_like(out["qpos"])
    weights[-1, 2] = 1
    assert back({"qpos": weights})["sap.stiffness"] == pytest.approx(2 * G / 1e8, rel=1e-6)


def test_a_stiffer_contact_is_near_rigid_and_its_stiffness_has_no_effect():
    model = load(FLOOR + BALL.format(""))
    out, back = pb.vjp(model, 200, {"sap.stiffness": 1e8, "sap.beta": 1.0}, ["qpos"])
    depth = G * 0.01 * 0.11 / (4 * np.pi**2 * np.sqrt(3))
    assert 0.05 - out["qpos"][-1, 2] == pytest.approx(depth, rel=1e-6)
    weights = np.zeros_like(out["qpos"])
    weights[-1, 2] = 1
    gradients = back({"qpos": weights})
    assert gradients["sap.stiffness"] == 0
    assert gradients["sap.beta"] == pytest.approx(-2 * depth, rel=1e-6)


def test_a_fast_ball_falls_freely_until_it_lands_and_does_not_sink_in():
    start = {"qpos": [0, 0, 0.5, 1, 0, 0, 0], "qvel": [0, 0, -10, 0, 0, 0]}
    qpos, qvel = run(load(FLOOR + BALL.format("")), 20, "qpos", "qvel", values=start)
    assert qvel[4, 2] == pytest.approx(-10 - 0.04 * G)
    assert -2e-3 < qpos[:, 2].min() - 0.05 < 0


def speeds_on_a_slope(kind, angle):
    gravity = f"{G * np.sin(angle)} 0 {-G * np.cos(angle)}"
    parts = (FLOOR, solid()) if kind == "solid" else (FLOOR + BOX, BYSTANDER * (kind == "joint"))
    model = load(*parts, gravity=gravity)
    return run(model, 80, "block.com_vel" if kind == "solid" else "qvel")[:, 0]


@pytest.mark.parametrize("kind", ["rigid", "joint", "solid"])
def test_a_block_sticks_below_the_friction_angle_and_slides_above_it(kind):
    limit = np.arctan(0.5)
    stuck = speeds_on_a_slope(kind, limit - np.radians(1))
    assert 0 < stuck[-1] < 1e-4
    for angle in (limit + np.radians(1), np.radians(40)):
        speeds = speeds_on_a_slope(kind, angle)
        wanted = G * (np.sin(angle) - 0.5 * np.cos(angle))
        assert (speeds[-1] - speeds[-21]) / 0.2 == pytest.approx(wanted, rel=1e-9)


@pytest.mark.parametrize("second", ["rigid", "solid"])
def test_a_free_pair_keeps_its_momentum(second):
    ball = '<body pos=".011 .006 .075"><freejoint/><geom size=".03" mass=".1"/></body>'
    if second == "rigid":
        model = load(ball, solid(), '<set entries="qvel" value=".3 0 -1 0 5 0"/>', gravity="0 0 0")
    else:
        other = solid(name="other", pos=".011 .006 .065", more='vel=".3 0 -1"')
        model = load("", solid(), other, gravity="0 0 0")
    own, theirs = run(model, 20, "block.com_vel", "qvel" if second == "rigid" else "other.com_vel")
    momenta = 0.256 * own + (0.1 if second == "rigid" else 0.256) * theirs[:, :3]
    assert own[-1, 2] < -0.2
    assert np.abs(momenta - momenta[0]).max() < 1e-10 * np.abs(momenta[0]).max()


PRESS = """<body name="pad" pos="0 0 .04999"><joint name="z" type="slide" {}/>
  <geom type="box" size=".05 .05 .01" mass="{}"/></body>"""
PUSH = '<set entries="qfrc_applied" value="-20"/>'


def test_a_light_link_sinks_no_deeper_than_a_heavy_one_and_reports_its_load():
    depths = []
    for mass in (1, 1e-6):
        model = load(
            PRESS.format("", mass), solid('<pin name="base" side="-z"/>'), PUSH, gravity="0 0 0"
        )
        qpos, loads, pins = run(model, 100, "qpos", "xfrc_coupling", "base.force")
        assert loads[-1, 1, 2] == pytest.approx(20, rel=1e-4)
        assert pins[-1, 2] == pytest.approx(20, rel=1e-4)
        depths.append(-qpos[-1, 0])
    assert depths == pytest.approx([20 / 0.08**2 / 1e5 * 0.04] * 2, rel=0.05)


def test_a_joint_limit_shares_the_load_with_a_solid():
    press = PRESS.format('range="-.0005 1" solreflimit=".02 1" solimplimit=".99 .99"', 1)
    sensor = '<sensor><jointlimitfrc joint="z"/></sensor>'
    model = load(FLOOR + press, solid(), PUSH, sensor, gravity="0 0 0")
    qpos, loads, limit = run(model, 100, "qpos", "xfrc_coupling", "sensordata")
    assert -qpos[-1, 0] == pytest.approx(5e-4, rel=0.15)
    assert 4 < loads[-1, 1, 2] < 10
    assert loads[-1, 1, 2] + limit[-1, 0] == pytest.approx(20, rel=1e-4)


def test_an_equality_passes_a_drive_on_to_a_solid():
    driver = '<body pos="1 0 1"><joint name="y" type="slide"/><geom size=".01" mass="1"/></body>'
    gears = '<equality><joint joint1="y" joint2="z" polycoef="0 2" solimp=".99 .99"/></equality>'
    model = load(FLOOR + driver + PRESS.format("", 1), solid(), gears, gravity="0 0 0")
    values = {"qfrc_applied": np.tile([-10.0, 0], (100, 1))}
    qpos, loads = run(model, 100, "qpos", "xfrc_coupling", values=values)
    assert loads[-1, 2, 2] == pytest.approx(20, rel=1e-4)
    assert qpos[-1, 0] == pytest.approx(2 * qpos[-1, 1], rel=0.05)


def test_pins_that_move_press_a_solid_on_a_tool_with_the_force_that_it_reports():
    tool = '<tool name="plate" type="box" size=".1 .1 .01" pos="0 0 -.01"/>'
    model = load("", solid('<pin name="hand" side="+z"/>'), tool, gravity="0 0 0")
    values = {"hand.offset": np.tile([0, 0, -0.005], (100, 1))}
    hand, plate = run(model, 100, "hand.force", "plate.force", values=values)
    assert plate[-1, 2] == pytest.approx(-1e5 * 0.08**2 * 0.005 / 0.04, rel=0.2)
    np.testing.assert_allclose(hand[-1], plate[-1], atol=1e-2)


@BOTH_WAYS
def test_a_damper_far_stronger_than_its_link_is_within_the_solve(other):
    press = """<body pos="0 0 .0505"><joint type="slide" damping="100"/>
      <geom size=".05" mass="1e-4"/></body>"""
    push = '<set entries="qfrc_applied" value="-2"/><sap beta=".001"/>'
    qpos, qvel = run(load(FLOOR + press, push, other, gravity="0 0 0"), 10, "qpos", "qvel")
    assert qvel[1:3, 0] == pytest.approx(-0.02, rel=1e-3)
    assert qpos[3:, 0] == pytest.approx(-5e-4, abs=1e-6)


@pytest.mark.parametrize("integrator", ["Euler", "implicitfast"])
def test_the_joint_solve_moves_links_as_the_rigid_solver_does(integrator):
    arm = """<body pos="-.1 0 .06">
      <joint axis="0 1 0" range="-5 20" damping=".01" frictionloss=".002"/>
      <geom type="capsule" fromto="0 0 0 .08 0 0" size=".01" condim="6"/></body>"""
    spin = '<set entries="qvel" value=".3 0 0 1 2 9 0"/>'
    paths = [
        run(
            load(FLOOR + BOX + arm, spin, other, integrator=integrator, tolerance=1e-13), 20, "qpos"
        )
        for other in ("", BYSTANDER)
    ]
    np.testing.assert_allclose(*paths, atol=1e-9)


def test_sensors_read_saps_own_forces_and_no_contact_that_is_only_ahead():
    sensors = """<sensor><touch site="s"/><accelerometer site="s"/>
      <contact body1="ball" data="found"/></sensor>"""
    model = load(FLOOR + BALL.format('<site name="s" size=".06"/>'), sensors)
    start = {"qpos": [0, 0, 0.065, 1, 0, 0, 0], "qvel": [0, 0, -1, 0, 0, 0]}
    qvel, read = run(model, 60, "qvel", "sensordata", values=start)
    np.testing.assert_allclose(read[:-1, 3], np.diff(qvel[:, 2]) / 0.01 + G, atol=1e-6)
    np.testing.assert_allclose(read[:, 0], 2 * read[:, 3], atol=1e-6)
    assert list(read[:3, 4]) == [0, 1, 1]


@pytest.mark.parametrize("kind", ["rigid", "solid"])
def test_a_solve_that_does_not_converge_names_the_bodies_and_the_step(kind):
    throw = '<set entries="qvel" value="1 .5 -1 3 0 9"/>'
    parts = (FLOOR, solid(more='vel="1 0 -1"')) if kind == "solid" else (FLOOR + BOX, throw)
    with pytest.raises(pb.Error, match=r"step 0: .*converge for 'block' against 'world' in 1 "):
        run(load(*parts, iterations=1), 2, "qpos")


@pytest.mark.parametrize("setting", ['stiffness="0"', 'sigma="0"', 'beta="-1"', 'taud="1"'])
def test_a_wrong_setting_is_refused_with_its_line(setting):
    with pytest.raises(pb.Error, match=rf":\d+: .*{setting.split('=')[0]}"):
        load(FLOOR, f"<sap {setting}/>")


def test_a_field_that_leaves_no_law_is_refused():
    with pytest.raises(pb.Error, match=r"sap\.sigma must be positive"):
        run(load(FLOOR + BOX), 1, "qpos", values={"sap.sigma": 0.0})


# Links with every kind of row, a turning tool, a mocap body, a field, and both kinds of pin.
EVERYTHING = """
  <body name="arm" pos="-.05 0 .062"><joint name="a" axis="0 1 0" damping=".003" range="-9 1"/>
    <geom type="capsule" fromto="0 0 0 .03 0 0" size=".005"/>
    <body name="tip" pos=".04 .003 0"><joint name="b" type="slide" frictionloss=".02"/>
      <geom size=".0225"/></body></body>
  <body name="ball" pos=".059 .004 .0198"><freejoint/><geom size=".02" condim="6"/></body>
  <body mocap="true" pos=".006 -.0595 .023"><geom size=".02" contype="2" conaffinity="0"/></body>"""
AROUND = """
  <equality><joint joint1="b" joint2="a" polycoef="0 -.01"/></equality>
  <actuator><position joint="a" kp=".3" kv=".01"/></actuator><set entries="ctrl" value=".2"/>
  <set entries="qvel" value="0 0 -.1 .02 0 1 2 3"/><force name="air" type="drag" linear="2"/>
  <tool name="roller" size=".02" pos=".003 .0595 .021" vel="0 -.02 0" angvel="1 2 3"/>"""
PINS = """<pin name="hard" side="-x" axes="x" offset=".001 0 0"/>
  <pin name="soft" side="+y" axes="z" stiffness="20"/>"""


@pytest.mark.parametrize("integrator", ["Euler", "implicitfast"])
def test_gradients_equal_differences(integrator):
    block = solid(PINS, more='damping_alpha=".5" damping_beta=".001"', pos="0 0 .0199")
    model = load(FLOOR + EVERYTHING, AROUND, block, integrator=integrator, tolerance=1e-14)
    names = """qvel ctrl gravity mocap_pos body_mass body_ipos geom_size geom_friction dof_damping
      dof_frictionloss body_pos geom_coupling_friction roller.vel roller.angvel roller.pos
      block.vel block.rest block.young block.poisson block.density block.damping_alpha
      block.damping_beta hard.offset soft.stiffness sap.beta sap.sigma sap.dissipation_time"""
    observed = ["qvel", "block.vel", "xfrc_coupling", "roller.torque", "hard.force"]
    random = np.random.default_rng(0)
    values = {name: model[name] for name in names.split()}
    for name in values:
        if model.fields[name].role == "input":
            values[name] = np.stack([values[name]] * 3)
    values["hard.offset"] *= [[1], [2], [3]]  # on the floor a pin that stops is at a kink
    out, back = pb.vjp(model, 3, values, observed)
    weights = {name: random.normal(size=out[name].shape) for name in observed}
    gradients = back(weights)

    def loss(name, value):
        moved = pb.rollout(model, 3, values | {name: value}, observed)
        return sum(np.vdot(moved[key], weights[key]) for key in observed)

    for name, value in values.items():
        is_scaled = model.fields[name].role == "parameter"
        way = random.normal(size=value.shape) * (value if is_scaled else 0.01)
        slope = np.vdot(gradients[name], way)
        differences = (
            (loss(name, value + size * way) - loss(name, value - size * way)) / (2 * size)
            for size in (1e-6, 1e-7, 1e-5, 1e-4, 1e-3)
        )
        assert slope != 0, name
        assert any(abs(difference / slope - 1) < 1e-5 for difference in differences), name


def test_a_step_jacobian_is_that_of_saps_step():
    model = load(FLOOR + BOX, tolerance=1e-14)
    qvel = np.array([0.1, 0.02, -0.2, 0.5, 0.1, 1])
    sim = pb.Simulation(model)
    sim.set("qvel", qvel)
    high, low = (run(model, 1, "qvel", values={"qvel": qvel + s * 1e-6})[1] for s in (1, -1))
    slopes = sim.jacobians().A[6:, 6:].sum(axis=1)
    np.testing.assert_allclose(slopes, (high - low) / 2e-6, atol=1e-6)
