"""Force fields in whole scenes: closed forms on rigid bodies and particles, replay, bad input."""

import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from rigs import assert_same_bits, central_difference, everything, noise, weights_for

import pullback as pb

ROOT = Path(__file__).resolve().parents[2]
GRAVITY = 9.81
BALL = """<worldbody><body pos="0 0 1">
  <freejoint/><geom size="0.05" pos="0.1 0 0"/>
</body></worldbody>"""
JELLY = """<domain cell="0.05" lower="-2 -2 -4" upper="2 2 2"/>
<mpm name="jelly" young="100"><shape type="box" size="0.03 0.03 0.03" pos="1 0 1"/></mpm>"""
SHAKERS = """<force name="hiss" type="noise" strength="3" frequency="17"/>
<force name="gusts" type="turbulence" length="1" frequency="2" speed="1" rate="2"/>"""


@pytest.fixture
def load(tmp_path):
    """Loads what stands inside <pullback>, from its second line on."""

    def load(body, **overrides):
        path = tmp_path / "fields.xml"
        path.write_text(f'<pullback version="1">\n{body}</pullback>')
        return pb.load(path, **{"timestep": 0.005} | overrides)

    return load


def last_velocities(model, steps, values=None):
    """The ball's and the jelly's."""
    out = pb.rollout(model, steps, values, observe=["qvel", "jelly.com_vel"], every=steps)
    np.testing.assert_allclose(out["qvel"][-1, 3:], 0, atol=1e-12)  # it acts at the centre of mass
    return np.array([out["qvel"][-1, :3], out["jelly.com_vel"][-1]])


@pytest.mark.parametrize(
    ("force", "terminal"),
    [
        ('type="drag" linear="20"', [0, 0, -GRAVITY / 20]),
        ('type="drag" quadratic="49" vel="0.3 0 0"', [0.3, 0, -np.sqrt(GRAVITY / 49)]),
        ('type="wind" direction="0 2 0" strength="5" speed="1" rate="25"', [0, 1.2, -GRAVITY / 25]),
    ],
)
def test_terminal_speeds_are_exact(load, force, terminal):
    model = load(f'{BALL}{JELLY}<force name="air" {force}/>')
    np.testing.assert_allclose(last_velocities(model, 250), [terminal] * 2, atol=1e-9)


@pytest.mark.parametrize("force", ['linear="1e9"', 'quadratic="1e9"'])
@pytest.mark.parametrize("integrator", ["Euler", "implicitfast", "RK4"])
def test_strong_drag_is_stable(load, force, integrator):
    air = f'<force name="air" type="drag" vel="1 0 0" {force}/>'
    model = load(BALL + JELLY + air, gravity="0 0 0", integrator=integrator)
    np.testing.assert_allclose(last_velocities(model, 40), [[1, 0, 0]] * 2, atol=1e-7)


def test_a_constant_field_is_gravity(load):
    chain = """<worldbody><body><joint type="ball"/><geom size="0.05" pos="0.2 0 0"/>
      <body pos="0.4 0 0"><joint axis="0 1 1"/><geom size="0.04" pos="0.1 0.1 0"/></body>
    </body></worldbody>"""
    field = '<force name="g" type="constant" acceleration="1 2 -3"/>'
    observe = ["qpos", "jelly.pos"]
    got = pb.rollout(load(chain + JELLY + field, gravity="0 0 0"), 100, observe=observe)
    wanted = pb.rollout(load(chain + JELLY, gravity="1 2 -3"), 100, observe=observe)
    for name in observe:
        np.testing.assert_allclose(got[name], wanted[name], atol=1e-11)


@pytest.mark.parametrize(
    ("on", "moved"), [("rigid", [1, 0]), ("mpm", [0, 1]), ("mpm rigid", [1, 1])]
)
def test_inputs_drive_a_field_on_its_matter(load, on, moved):
    push = f'<force name="push" type="wind" strength="1" inputs="strength" on="{on}"/>'
    model = load(BALL + JELLY + push)
    gain, strength = noise(10, 1) ** 2, noise(10, 1, seed=1)
    velocities = last_velocities(model, 10, {"push.gain": gain, "push.strength": strength})
    impulse = model.timestep * np.sum(gain * strength)
    np.testing.assert_allclose(velocities[:, 0], impulse * np.array(moved), atol=1e-12)


def test_a_tilted_vortex_keeps_a_body_on_its_circle(load):
    # At r = 0.3 with a core of 0.4, |n| = 0.6: the flow is 1.2 m/s, and the pull is v^2 / r.
    model = load(
        '<worldbody><body><freejoint/><geom size="0.01"/></body></worldbody><force name="whirl" '
        'type="vortex" axis="1 2 2" core="0.4" speed="2" rate="10" pull="8"/>',
        gravity="0 0 0",
        timestep=0.0001,
    )
    first, second = np.array([2, -2, 1]) / 3, np.array([2, 1, -2]) / 3
    start = {"qpos": [*0.3 * first, 1, 0, 0, 0], "qvel": [*1.2 * second, 0, 0, 0]}
    positions = pb.rollout(model, 20000, start, every=500)["qpos"][:, :3]
    angles = 4 * np.linspace(0, 2, 41)[:, None]
    circle = 0.3 * (np.cos(angles) * first + np.sin(angles) * second)
    np.testing.assert_allclose(positions, circle, atol=1e-3)
    np.testing.assert_allclose(positions @ [1, 2, 2], 0, atol=1e-12)


def test_noise_converges_as_the_substep_shrinks(load):
    runs = [last_velocities(load(BALL + JELLY + SHAKERS, substeps=n), 40) for n in (1, 4, 16)]
    coarse, fine = (np.abs(run - runs[-1]).max() for run in runs[:2])
    assert np.abs(runs[-1][:, :2]).max() > 20 * coarse and coarse > 3 * fine


def test_noise_replays(load):
    model = load(BALL + JELLY + SHAKERS)
    whole = pb.rollout(model, 20)
    rest = pb.rollout(pickle.loads(pickle.dumps(model)), 12, start=pb.rollout(model, 8).state)
    assert_same_bits(rest, {name: rows[8:] for name, rows in whole.items()})
    batch = pb.rollout(model, 20, {"hiss.phase": [[0], [1000]]}, envs=2)
    assert_same_bits({name: rows[0] for name, rows in batch.items()}, whole)
    assert np.abs(batch["qvel"][1] - whole["qvel"]).max() > 0.01


@pytest.mark.parametrize("name", ["fields.xml", "mpm_fields.xml"])
def test_the_examples_have_right_gradients_with_the_same_bits(name):
    model = pb.load(ROOT / "examples" / "scenes" / name)
    forces = re.findall(r'<force name="(\w+)"', (ROOT / "examples" / "scenes" / name).read_text())
    values = {k: v for k, v in everything(model, 6).items() if k.split(".")[0] in forces}
    out, back = pb.vjp(model, 6, values, threads=1)
    weights = weights_for(out)
    gradients = back(weights)
    assert_same_bits(pb.vjp(model, 6, values, threads=3, window=2)[1](weights), gradients)
    for field, value in values.items():

        def loss(moved, field=field):
            rows = pb.rollout(model, 6, values | {field: moved})
            return sum(np.sum(weights[key] * (rows[key] - out[key])) for key in weights)

        along = noise(*value.shape)
        got = np.sum(gradients[field] * along)
        differences = (central_difference(loss, value, along, size) for size in (1e-4, 1e-3, 1e-5))
        assert any(abs(got - wanted) < 1e-5 * abs(got) for wanted in differences), field


def test_fields_have_roles_units_and_bounds(load):
    model = load(f'{BALL}<force name="f" type="wind" strength="2" radius="0.4" inputs="pos"/>')
    own = {name[2:]: field for name, field in model.fields.items() if name.startswith("f.")}
    assert {name: field.unit for name, field in own.items()} == {
        "gain": "1", "direction": "1", "strength": "m/s^2", "speed": "m/s", "rate": "1/s",
        "pos": "m", "radius": "m", "edge": "m",
    }  # fmt: skip
    assert [name for name, field in own.items() if field.role == "input"] == ["gain", "pos"]
    assert model["f.edge"] == 0.1
    for name, value in ("f.rate", [-1]), ("f.edge", [0]), ("f.gain", [[-1]]):
        with pytest.raises(ValueError, match=name):
            pb.rollout(model, 1, {name: value})
    with pytest.raises((pb.Error, ValueError), match=r"step 0: f\.direction is zero"):
        pb.rollout(model, 1, {"f.direction": [0, 0, 0]})


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ('strength="1"', "type is missing"),
        ('type="vortx"', 'did you mean "vortex"'),
        ('type="constant"', "acceleration is missing"),
        ('type="constant" acceleration="1"', "acceleration"),
        ('type="wind"', "does nothing without one of: strength rate"),
        ('type="wind" strenght="1"', 'did you mean "strength"'),
        ('type="wind" strength="nan"', "not a finite number"),
        ('type="wind" speed="1"', "speed needs a rate"),
        ('type="wind" strength="1" direction="0 0 0"', "direction is zero"),
        ('type="wind" strength="1" pos="1 0 0"', "pos means nothing without a radius"),
        ('type="wind" strength="1" edge="1"', "edge means nothing without a radius"),
        ('type="wind" strength="1" radius="0"', "needs an edge"),
        ('type="wind" strength="1" radius="-1"', "radius is negative"),
        ('type="wind" strength="1" radius="1" edge="0"', "edge must be at least 1e-9 m"),
        ('type="wind" strength="1" seed="1"', 'unknown attribute "seed"'),
        ('type="wind" strength="1" inputs="sped"', 'did you mean "speed"'),
        ('type="wind" strength="1" on="jelly"', "kinds of matter: rigid mpm"),
        ('type="point" strength="1"', "core is missing"),
        ('type="drag" linear="-1"', "linear is negative"),
        ('type="noise" strength="1"', "frequency is missing"),
        ('type="noise" strength="1" frequency="1" seed="0.5"', "not a whole number"),
        ('type="turbulence" strength="1" length="0"', "length must be at least"),
    ],
)
def test_mistakes_name_their_place(load, attributes, message):
    with pytest.raises(pb.Error, match=rf"fields\.xml:2: .*fan.*{re.escape(message)}"):
        load(f'<force name="fan" {attributes}/>')


def test_a_field_needs_a_name_of_its_own_and_our_root(load, scene):
    with pytest.raises(pb.Error, match="name is missing"):
        load('<force type="drag" linear="1"/>')
    with pytest.raises(pb.Error, match="jelly"):
        load(f'{JELLY}<force name="jelly" type="drag" linear="1"/>')
    with pytest.raises(pb.Error, match="<pullback"):
        scene('<force name="air" type="drag" linear="1"/>')
