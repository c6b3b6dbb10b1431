"""Tools and rigid links against particles: physics with known answers, and bad input."""

import numpy as np
import pytest

import pullback as pb

GRAVITY = 9.81
CELL = 1 / 64
INTEGRATORS = ["Euler", "implicitfast", "RK4"]
OPEN_SPACE = '<option timestep="0.001"/><domain lower="-1 -1 -1"/>'


def jelly(pos="0 0 .02", size=".02 .02 .02", more=""):
    return f"""<mpm name="jelly" young="2e4" sampling="regular" {more}>
        <shape type="box" size="{size}" pos="{pos}"/></mpm>"""


def mass_of(model, name="jelly"):
    return model[f"{name}.density"][0] * model[f"{name}.volume"][0] * len(model[f"{name}.pos"])


@pytest.fixture
def load(tmp_path):
    def write_and_load(text, **overrides):
        path = tmp_path / "scene.xml"
        path.write_text(f'<pullback version="1">{text}</pullback>')
        return pb.load(path, **overrides)

    return write_and_load


def run(model, steps, observe, **keywords):
    return pb.rollout(model, steps=steps, observe=observe, threads=1, **keywords)


INCLINES = {
    "tool": '<tool name="slope" type="plane" euler="0 30 0" friction="{}" restitution="{}"/>',
    "geom": """<worldbody><geom type="plane" size="1 1 1" euler="0 30 0"/></worldbody>
        <coupling friction="{}" restitution="{}"/>""",
}


def downhill_speeds(load, kind, friction, restitution=0, substeps=1):
    body = jelly(size=".04 .03 .015", more='euler="0 30 0"')
    model = load(
        OPEN_SPACE + INCLINES[kind].format(friction, restitution) + body, substeps=substeps
    )
    speeds = run(model, 500, ["jelly.com_vel"])["jelly.com_vel"]
    return speeds @ [np.cos(np.pi / 6), 0, -0.5]


@pytest.mark.parametrize(
    ("kind", "restitution", "substeps", "tolerance"),
    [("tool", 0, 1, 5e-3), ("tool", 0, 4, 2e-3), ("geom", 0, 1, 5e-3), ("tool", 0.5, 4, 2e-3)],
)
def test_a_block_slides_down_an_incline(load, kind, restitution, substeps, tolerance):
    speeds = downhill_speeds(load, kind, 0.3, restitution, substeps)
    wanted = GRAVITY * (0.5 - 0.3 * np.cos(np.pi / 6))
    assert (speeds[500] - speeds[200]) / 0.3 == pytest.approx(wanted, rel=tolerance)


def test_a_block_stays_on_a_rough_incline(load):
    """With friction 0.3 it has reached 1 m/s by then."""
    assert abs(downhill_speeds(load, "tool", 0.9)[300:]).max() < 2e-3


def test_a_tool_follows_its_inputs_and_bears_the_weight(load):
    model = load(
        OPEN_SPACE
        + jelly(pos=".02 0 .02")
        + """<tool name="tray" type="cylinder" size=".1 .02" pos="0 0 -.02" vel="0 0 .1"/>
        <tool name="top" size=".01" pos="0 0 .5" euler="90 0 0" angvel="0 0 3"/>"""
    )
    out = run(model, 400, ["tray.pos", "top.quat", "tray.force", "tray.torque", "jelly.com_vel"])
    np.testing.assert_allclose(out["tray.pos"][-1], [0, 0, 0.02], atol=1e-14)
    cosine, sine = np.cos(0.6), np.sin(0.6)
    np.testing.assert_allclose(out["top.quat"][-1] * np.sqrt(2), [cosine, cosine, sine, sine])

    mass, force = mass_of(model), out["tray.force"]
    gain = mass * (np.diff(out["jelly.com_vel"], axis=0) / 0.001 + [0, 0, GRAVITY])
    np.testing.assert_allclose(force[1:], -gain, atol=1e-10)
    assert force[200:, 2].mean() == pytest.approx(-mass * GRAVITY, rel=0.02)
    assert out["tray.torque"][200:, 1].mean() == pytest.approx(0.02 * mass * GRAVITY, rel=0.05)


def test_a_mocap_body_pushes_as_a_tool_does(load):
    shape, times = 'type="box" size=".02 .06 .06"', np.arange(200)[:, None] * 0.001
    tool = load(f'{OPEN_SPACE}{jelly()}<tool name="t" {shape} pos="-.07 0 0" vel=".3 0 0"/>')
    mocap = load(
        f'{OPEN_SPACE}{jelly()}<worldbody><body mocap="true"><geom {shape}/></body></worldbody>'
    )
    values = {"gravity": np.zeros(3)}
    path = {"mocap_pos": ([-0.07, 0, 0] + times * [0.3, 0, 0])[:, None]}
    wanted = run(tool, 200, ["jelly.com"], values=values)["jelly.com"]
    assert wanted[-1, 0] > 0.02
    got = run(mocap, 200, ["jelly.com"], values=values | path)["jelly.com"]
    np.testing.assert_allclose(got, wanted, atol=1e-9)


@pytest.mark.parametrize("integrator", INTEGRATORS)
@pytest.mark.parametrize("iterations", [1, 100])
def test_a_free_coupled_system_keeps_its_momentum(load, integrator, iterations):
    model = load(
        OPEN_SPACE
        + jelly(pos="0 0 0", more='vel="0.1 0.2 0"')
        + """<worldbody>
        <body pos="-.05 .01 0"><freejoint/>
            <geom type="box" size=".02 .03 .01" euler="10 20 0"/></body>
        <body pos=".04 .02 .01"><freejoint/><geom size=".015" density="1"/></body>
        <body pos="0 .02 .045"><freejoint/>
            <geom name="blade" type="box" size=".001 .04 .02"/></body>
        </worldbody><coupling geom="blade" cuts="true"/>""",
        integrator=integrator,
        iterations=iterations,
        contact="disable",
        gravity="0 0 0",
    )
    start = [1, 0, 0, 0, 3, 0, -0.5, 0, 0, 0, 0, 9, 0, 0, -1, 0, 0, 0]
    out = run(model, 100, ["qvel", "jelly.com_vel"], values={"qvel": np.array(start, float)})
    speeds = out["qvel"].reshape(-1, 3, 6)[..., :3]
    momentum = mass_of(model) * out["jelly.com_vel"] + model["body_mass"][1:] @ speeds
    assert np.linalg.norm(speeds[-1] - speeds[0], axis=1).min() > 0.2
    assert abs(momentum - momentum[0]).max() < 1e-10 * np.linalg.norm(momentum[0])


PLATE = """<worldbody><geom name="floor" type="plane" size="1 1 1"/><body pos="0 0 .02">
    <freejoint/><geom type="box" size=".05 .05 .02" mass=".03"/><site name="s"/></body></worldbody>
    <sensor><accelerometer site="s"/><contact geom1="floor" data="force" reduce="netforce"/>
    </sensor>"""


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_the_floor_bears_a_plate_and_what_lies_on_it(load, integrator):
    with pytest.warns(match="none with particles"):
        model = load(
            OPEN_SPACE + PLATE + jelly("0 0 .06", more='viscosity="5"'), integrator=integrator
        )
    out = run(model, 800, ["qpos", "sensordata", "jelly.com", "xfrc_coupling"])
    weight = mass_of(model) * GRAVITY
    assert out["xfrc_coupling"][-1, 1, 2] == pytest.approx(-weight, rel=0.01)
    assert abs(out["sensordata"][-1, 5]) == pytest.approx(weight + 0.03 * GRAVITY, rel=0.01)
    np.testing.assert_allclose(out["sensordata"][-1, :3], [0, 0, GRAVITY], atol=0.05)
    assert abs(out["qpos"][-1] - out["qpos"][600]).max() < 1e-6
    assert abs(out["jelly.com"][-1] - out["jelly.com"][600]).max() < 2e-5

    alone = load(OPEN_SPACE + PLATE, integrator=integrator)
    pushed = run(alone, 800, ["qpos"], values={"xfrc_applied": out["xfrc_coupling"][1:]})
    np.testing.assert_allclose(pushed["qpos"], out["qpos"], atol=1e-10)


def finger(load, mass, **overrides):
    """It presses on jelly with 0.5 N."""
    return load(
        '<option timestep="0.001"/>'
        + jelly(size=".03 .03 .02", more='viscosity="5"')
        + f"""<worldbody><body pos="0 0 .06"><joint name="j" type="slide" axis="0 0 1"/>
        <geom name="tip" type="cylinder" size=".06 .02" mass="{mass}"/><site name="s"/></body>
        </worldbody><actuator><motor joint="j"/></actuator><set entries="ctrl" value="-0.5"/>
        <sensor><force site="s"/></sensor>""",
        **overrides,
    )


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_a_light_finger_neither_shakes_nor_leaks(load, integrator):
    depths = []
    for mass in 1e-3, 1e-6:
        model = finger(load, mass, integrator=integrator)
        out = run(model, 500, ["qpos", "qvel", "xfrc_coupling", "sensordata"])
        assert abs(out["qvel"][450:]).max() < 1e-3
        assert out["sensordata"][-1, 2] == pytest.approx(-0.5, rel=1e-6)
        assert out["xfrc_coupling"][-1, 1, 2] == pytest.approx(0.5 + mass * GRAVITY, rel=1e-3)
        depths.append(-out["qpos"][-1, 0])
    assert 0 < depths[1] < CELL / 4
    assert depths[1] == pytest.approx(depths[0], rel=0.05)


def test_the_gradient_goes_from_the_particles_to_the_robot(load):
    model = finger(load, 0.01, tolerance=1e-14)
    names = ["qpos", "body_mass", "geom_size", "geom_pos", "geom_coupling_friction"]
    values = {name: model[name] for name in names} | {"ctrl": np.full((40, 1), -0.5)}
    out, back = pb.vjp(model, steps=40, values=values, observe=["jelly.pos"], every=40, threads=1)
    rng = np.random.default_rng(0)
    weights = rng.normal(size=out["jelly.pos"].shape)
    for name, gradient in back({"jelly.pos": weights}).items():
        along = rng.normal(size=gradient.shape) * (values[name] if values[name].any() else 1e-2)
        ends = [
            run(model, 40, ["jelly.pos"], values={name: values[name] + size * along}, every=40)
            for size in (1e-6, -1e-6)
        ]
        difference = np.sum(weights * (ends[0]["jelly.pos"] - ends[1]["jelly.pos"])) / 2e-6
        assert abs(difference) > 1e-8
        assert np.sum(gradient * along) == pytest.approx(difference, rel=1e-5, abs=2e-10), name


@pytest.mark.parametrize("density", [300, 600])
def test_a_log_floats_as_deep_as_it_is_dense(load, density):
    """In a slice one cell thick. The log is seven cells across."""
    mass = density * np.pi * 0.07**2 * 0.02
    model = load(
        f"""<option timestep="0.002"/><domain cell=".02" lower="-.14 0 0" upper=".14 .02 .3"/>
        <mpm name="water" material="liquid" bulk="4e4" viscosity="2" sampling="regular"
            spacing=".01"><shape type="box" size=".14 .01 .06" pos="0 .01 .06"/></mpm>
        <worldbody><body pos="0 .01 .19"><joint type="slide" axis="0 0 1" damping="1"/>
        <geom type="cylinder" size=".07 .1" zaxis="0 1 0" mass="{mass}"/>
        </body></worldbody><coupling friction="0"/>"""
    )
    out = run(model, 500, ["qpos", "water.pos"], every=500)
    x, _, z = out["water.pos"][-1].T
    level = 2 * z[abs(x) > 0.09].mean()
    angles = np.linspace(0, np.pi, 1000)
    angle = np.interp(density / 1000, (angles - np.sin(angles) * np.cos(angles)) / np.pi, angles)
    height = 0.19 + out["qpos"][-1, 0] - level
    assert height == pytest.approx(0.07 * np.cos(angle), abs=0.02 * 2 / 3)


@pytest.mark.parametrize("cuts", ["true", "false"])
def test_only_a_blade_holds_when_thinner_than_a_cell(load, cuts):
    """A sheet between two planes of nodes, with jelly thrown at it."""
    model = load(
        OPEN_SPACE
        + jelly(pos="-.025 0 0", more='vel=".5 0 0"')
        + f"""<tool name="sheet" type="box" size=".0005 .2 .2" pos=".008 0 0" softness=".001"
        cuts="{cuts}"/>""",
        gravity="0 0 0",
    )
    farthest = run(model, 200, ["jelly.pos"])["jelly.pos"][..., 0].max()
    assert (farthest < 0.008) == (cuts == "true")


@pytest.mark.parametrize("cuts", ["true", "false"])
def test_a_knife_cuts_and_pushes_one_half_away(load, cuts):
    model = load(
        f"""<option timestep=".002"/><domain cell=".01" lower="-.2 0 0" upper=".2 .01 .3"/>
        <mpm name="dough" material="plastic" young="2e4" yield="1500" sampling="regular"
            spacing=".005"><shape type="box" size=".04 .005 .02" pos="0 .005 .02"/></mpm>
        <tool name="knife" type="box" size=".001 .1 .06" pos=".005 0 .105" cuts="{cuts}"/>"""
    )
    path = np.repeat([[0, 0, -0.2], [0.1, 0, 0]], 150, axis=0)
    out = run(model, 300, ["dough.pos"], values={"knife.vel": path}, every=300)
    gap = np.diff(np.sort(out["dough.pos"][-1, :, 0])).max()
    assert gap > 0.03 if cuts == "true" else gap < 0.01


def test_force_fields_act_on_rigid_bodies_alone_too(load):
    model = load(
        """<worldbody><body><freejoint/><geom size=".1"/><site name="s"/></body></worldbody>
        <force name="air" type="drag" linear="5" quadratic=".1"/>
        <sensor><accelerometer site="s"/></sensor>"""
    )
    out = run(model, 2000, ["qvel", "sensordata"], every=2000)
    assert out["qvel"][-1, 2] == pytest.approx(-max(np.roots([0.1, 5, -GRAVITY])), rel=1e-6)
    assert out["sensordata"][-1, 2] == pytest.approx(GRAVITY, rel=1e-6)


def test_step_jacobians_know_the_force_fields(load):
    model = load(
        """<worldbody><body><joint axis="0 1 0"/><geom size=".1" pos=".3 0 0"/>
        <site name="s" pos=".3 0 0"/></body></worldbody><sensor><accelerometer site="s"/></sensor>
        <force name="air" type="drag" linear="5" quadratic="1"/>"""
    )

    def ends(state):
        out = run(
            model, 1, ["qpos", "qvel", "sensordata"], values={"qpos": state[:1], "qvel": state[1:]}
        )
        return np.concatenate([out["qpos"][1], out["qvel"][1], out["sensordata"][0]])

    state = np.array([0.3, 2.0])
    wanted = np.transpose([(ends(state + d) - ends(state - d)) / 2e-6 for d in 1e-6 * np.eye(2)])
    got = pb.jacobians(model, 1, {"qpos": [state[:1]], "qvel": [state[1:]]})
    np.testing.assert_allclose(np.vstack([got.A[0], got.C[0]]), wanted, atol=1e-7)


@pytest.mark.parametrize("text", [jelly(), '<tool name="t" size="1"/>'])
def test_step_jacobians_refuse_other_states(load, text):
    with pytest.raises(ValueError, match=r"also has \w+\.pos: take gradients with a tape"):
        pb.jacobians(load(text), 1, {})


def test_coupling_chooses_geoms_and_later_elements_win(load):
    bodies = """<worldbody><geom size="1"/><body name="arm"><geom size="1"/><body>
        <geom name="tip" size="1"/><geom name="look" size="1" contype="0" conaffinity="0"/>
        </body></body></worldbody><coupling friction=".1"/><coupling body="arm" friction=".2"/>
        <coupling geom="tip" softness=".003" restitution="1"/>"""
    model = load(bodies + jelly())
    np.testing.assert_array_equal(model["geom_coupling_friction"], [0.1, 0.2, 0.2, 0.2])
    np.testing.assert_array_equal(model["geom_coupling_softness"][1:3], [CELL, 0.003])
    np.testing.assert_array_equal(model["geom_coupling_restitution"], [0, 0, 1, 0])
    for text in bodies, bodies + jelly() + '<coupling enabled="false"/>':
        assert not [name for name in load(text).fields if "coupling" in name]
    chosen = '<coupling enabled="false"/><coupling geom="look" enabled="true"/>'
    assert (
        run(load(bodies + jelly(pos="0 0 .5") + chosen), 1, ["xfrc_coupling"])["xfrc_coupling"][
            1, 2, 2
        ]
        < 0
    )


SHEET = '<asset><mesh name="m" vertex="0 0 0 1 0 0 0 1 0 1 1 0" face="0 1 2 1 3 2"/></asset>'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<tool size="1"/>', "name is missing"),
        ('<tool name="t" type="capsule" size="1"/>', "2 positive numbers"),
        ('<tool name="t" size="1" friction="-1"/>', "friction"),
        ('<tool name="t" size="1" restitution="2"/>', "from 0 to 1"),
        ('<tool name="t" size="1" frction="1"/>', "friction"),
        ('<tool name="t" type="hfield"/>', "hfield"),
        ('<tool name="t" type="mesh"/>', "a mesh from <asset> or a file"),
        ('<tool name="t" type="box" size="1 1 1" mesh="m"/>', "takes no mesh"),
        (SHEET + '<tool name="t" mesh="m" size="1"/>', "scale, not size"),
        (SHEET + '<tool name="t" mesh="m"/>', "encloses nothing"),
        (jelly() + '<tool name="jelly" size="1"/>', "jelly"),
        ('<coupling geom="nothing"/>', 'unknown geom "nothing"'),
        (
            '<worldbody><geom name="g" size="1"/></worldbody><coupling geom="g" body="world"/>',
            "not both",
        ),
    ],
)
def test_a_bad_element_is_refused_with_its_line(load, text, message):
    with pytest.raises(pb.Error, match=rf"scene\.xml:\d+: .*{message}"):
        load(text)


@pytest.mark.parametrize(
    ("values", "error", "message"),
    [
        ({"t.quat": np.zeros(4)}, ValueError, "t.quat has length 0"),
        ({"t.size": [1, 0, 1]}, ValueError, "t.size makes the ellipsoid flat"),
        ({"t.softness": [-1]}, ValueError, "outside its bounds"),
        ({"t.vel": [[1e300, 0, 0]]}, pb.Error, "diverged at tool 't'"),
    ],
)
def test_a_bad_value_names_the_tool(load, values, error, message):
    model = load(jelly() + '<tool name="t" type="ellipsoid" size="1 1 1" pos="0 0 5"/>')
    with pytest.raises(error, match=message):
        run(model, 1, ["t.pos"], values=values)
