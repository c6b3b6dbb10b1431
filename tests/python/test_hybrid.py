"""Skins on skeletons: physics with known answers, skeletons of meshes, robots, and bad input."""

from pathlib import Path

import numpy as np
import pytest
from command import SCENES
from meshes import words

import pullback as pb

pytestmark = pytest.mark.filterwarnings("error")

GRAVITY = 9.81
SPACE = '<option timestep=".001"/><domain cell=".02" lower="-1 -1 -1"/>'
ROBOTS = Path(__file__).resolve().parents[3] / "shared/models/example-robot-data/robots"


def load(text, **overrides):
    return pb.loads(f'<pullback version="1">{SPACE}{text}</pullback>', **overrides)


def bone(joints="<freejoint/>", geom="", inside="", body='pos="0 0 .032"'):
    return f"""<worldbody><body name="a" {body}>{joints}
        <geom name="a" size=".01" {geom}/>{inside}</body></worldbody>"""


def limb(joint='<joint name="knee" axis="0 1 0"/>', geom=""):
    return f"""<body name="b" pos=".015 0 0">{joint}
        <geom type="box" size=".015 .005 .005" pos=".02 0 0" {geom}/></body>"""


def skin(more="", inside=""):
    return f"""<hybrid name="skin" body="a" thickness=".02" material="neohookean" young="2e4"
        {more}>{inside}</hybrid>"""


def mass_of(model):
    return model["skin.density"][0] * model["skin.volume"][0] * len(model["skin.pos"])


def stretch(out):
    return np.linalg.norm(out["skin.pos"] - out["skin.anchor_pos"], axis=-1)


# ---- The binding


@pytest.mark.parametrize(
    ("integrator", "substeps"), [("Euler", 1), ("Euler", 7), ("implicitfast", 3), ("RK4", 2)]
)
def test_a_free_body_keeps_its_momentum(integrator, substeps):
    model = load(
        bone() + skin('vel=".3 -.1 .2" angvel="5 10 -3"'),
        gravity="0 0 0",
        integrator=integrator,
        substeps=substeps,
    )
    out = pb.rollout(model, 20, {"qvel": [-1, 2, 0, 0, 30, 0]}, ["qvel", "skin.com_vel"])
    momentum = mass_of(model) * out["skin.com_vel"] + model["body_mass"][1] * out["qvel"][:, :3]
    assert np.linalg.norm(out["qvel"][-1, :3] - out["qvel"][0, :3]) > 2
    assert abs(momentum - momentum[0]).max() < 1e-10 * np.linalg.norm(momentum[0])


def test_jointed_bones_take_what_their_skin_gives():
    model = load(bone(inside=limb()) + skin('vel=".3 -.1 .2"'), gravity="0 0 0")
    push = np.tile([0, 0, 0, 0, 0, 0, 0.05], (30, 1))
    out = pb.rollout(model, 30, {"qfrc_applied": push}, ["xfrc_coupling", "skin.com_vel"])
    impulses = model.timestep * out["xfrc_coupling"][1:, :, :3].sum(axis=1)
    gains = mass_of(model) * np.diff(out["skin.com_vel"], axis=0)
    assert abs(gains + impulses).max() < 1e-10 * abs(impulses).max()


@pytest.mark.parametrize("substeps", [1, 4])
def test_a_skin_sags_on_a_fixed_bone_as_on_a_spring(substeps):
    model = load(bone(joints="") + skin('frequency="200"'), substeps=substeps)
    out = pb.rollout(model, 120, {}, ["skin.com", "xfrc_coupling"])
    sag = GRAVITY * (1 / 200**2 + (model.timestep / substeps) ** 2)
    assert out["skin.com"][0, 2] - out["skin.com"][-1, 2] == pytest.approx(sag, rel=1e-6)
    assert out["xfrc_coupling"][-1, 1, 2] == pytest.approx(-GRAVITY * mass_of(model), rel=1e-6)


@pytest.mark.parametrize("binding", ["", 'frequency="1e6"', 'frequency="2000" damping="0"'])
def test_a_bone_may_be_far_lighter_than_its_skin(binding):
    ends = []
    for density in ('density="1"', 'density=".001"'):
        floor = '<worldbody><geom type="plane" size="1 1 1"/></worldbody>'
        model = load(bone(geom=density, inside=limb(geom=density)) + floor + skin(binding))
        push = np.tile([0, 0, 0, 0, 0, 0, 0.01], (60, 1))
        out = pb.rollout(model, 60, {"qfrc_applied": push}, ["qpos", "qvel"])
        assert abs(out["qvel"][30:]).max() < 10
        ends.append(out["qpos"][-1])
    assert ends[0][-1] > 0.005
    assert ends[1] == pytest.approx(ends[0], abs=1e-3)


def test_a_heavy_skeleton_does_not_press_its_skin_through_a_floor():
    floor = '<worldbody><geom type="plane" size="1 1 1"/></worldbody><coupling softness="1e-3"/>'
    model = load(bone(geom='mass=".2"') + floor + skin('viscosity="10"'), timestep=0.002)
    out = pb.rollout(model, 300, {}, ["qpos", "xfrc_coupling"])
    assert abs(out["qpos"][-1, 2] - out["qpos"][-50, 2]) < 1e-5
    assert out["xfrc_coupling"][-50:, 1, 2].mean() == pytest.approx(0.2 * GRAVITY, rel=1e-3)


def test_a_skin_passes_through_its_own_skeleton_alone():
    other = '<worldbody><body pos="0 0 -.03"><freejoint/><geom size=".02"/></body></worldbody>'
    jelly = '<mpm young="2e4" vel="0 0 -1"><shape size=".02" pos=".15 0 .07"/></mpm>'
    bare = '<geom size=".02" pos=".15 0 0"/>'
    cut = '<shape size=".06" pos=".15 0 .03" combine="subtract"/>'
    loose = skin('frequency="0" vel="0 0 -1"', cut)
    model = load(bone(joints="", inside=bare) + loose, gravity="0 0 0")
    assert pb.rollout(model, 20, {}, ["skin.com_vel"])["skin.com_vel"][-1, 2] == pytest.approx(-1)
    model = load(bone(joints="", inside=bare) + other + jelly + loose, gravity="0 0 0")
    forces = pb.rollout(model, 20, {}, ["xfrc_coupling"])["xfrc_coupling"][:, 1:, 2]
    assert forces.min(axis=0).max() < -0.1


def test_particles_beyond_the_reach_hang_from_the_others():
    model = load(bone(joints="") + skin('frequency="500" reach=".01"'))
    values = {"skin.anchor": model["skin.anchor"]}
    out, back = pb.vjp(model, 5, values, ["skin.com"])
    is_bound = back({"skin.com": np.ones_like(out["skin.com"])})["skin.anchor"].any(axis=1)
    assert is_bound.any()
    assert np.array_equal(is_bound, np.linalg.norm(model["skin.anchor"], axis=1) <= 0.02)


def test_the_anchors_put_a_skin_on_a_posed_skeleton():
    model = load(bone(inside=limb()) + skin(), gravity="0 0 0")
    fields = ["skin.pos", "skin.anchor_pos"]
    assert stretch(pb.rollout(model, 0, {}, fields)).max() < 1e-15
    values = {"qpos": [0.1, 0.2, 0.3, 0.6, 0, 0.8, 0, 0.3]}
    values["skin.pos"] = pb.rollout(model, 0, values, fields)["skin.anchor_pos"][0]
    assert stretch(pb.rollout(model, 10, values, fields)).max() < 1e-12


def test_gradients_pass_a_mocap_base_a_blade_and_a_second_hybrid():
    second = """<hybrid name="rod" young="1e4" joints="roll yaw" bone_length=".05" pos="0 .05 .03">
        <shape type="capsule" size=".015" fromto="-.05 0 0 .05 0 0"/></hybrid>"""
    knife = '<tool name="knife" type="box" size=".001 .03 .02" pos=".03 0 .06" cuts="true"/>'
    robot = bone("", inside=limb(), body='mocap="true" pos="0 0 .03"')
    model = load(robot + skin('per_particle="density"') + second + knife, tolerance=1e-13)
    draws, steps = np.random.default_rng(0), 4
    names = ("skin.anchor", "skin.density", "skin.pos", "skin.frequency", "rod.damping", "body_pos")
    values = {name: model[name] for name in (*names, "body_ipos", "rod.volume", "qpos")}
    for name in ("ctrl", "mocap_pos", "mocap_quat"):
        values[name] = model[name] + 1e-3 * draws.normal(size=(steps, *model[name].shape))
    observed = ["skin.vel", "skin.anchor_pos", "rod.vel", "rod.anchor_pos", "xfrc_coupling"]
    out, back = pb.vjp(model, steps, values, observed)
    weights = {name: draws.normal(size=out[name].shape) for name in observed}
    for name, gradient in back(weights).items():
        along = 1e-7 * max(abs(values[name]).max(), 1e-6) * draws.normal(size=gradient.shape)
        low, high = (
            pb.rollout(model, steps, values | {name: values[name] + sign * along}, observed)
            for sign in (-1, 1)
        )
        change = sum(np.vdot(weights[field], high[field] - low[field]) for field in observed) / 2
        assert change != 0
        assert np.vdot(gradient, along) == pytest.approx(change, rel=1e-4), name


# ---- Robots


def test_a_skin_fills_what_is_near_the_geoms_and_not_in_them():
    model = load(bone() + skin())
    radii = np.linalg.norm(model["skin.pos"] - [0, 0, 0.032], axis=1)
    assert 0.01 < radii.min() < radii.max() < 0.03
    assert mass_of(model) == pytest.approx(1000 * 4 / 3 * np.pi * (0.03**3 - 0.01**3), rel=3e-3)


def test_a_mirrored_mesh_has_the_skin_of_its_hull():
    corners = words(np.indices((2, 2, 2)).reshape(3, -1).T)
    asset = f'<asset><mesh name="m" vertex="{corners}" scale="-.06 .02 .04"/></asset>'
    model = load(asset + bone(geom='type="mesh" mesh="m"', body="") + skin())
    beyond = abs(model["skin.pos"] - [-0.03, 0.01, 0.02]) - [0.03, 0.01, 0.02]
    distances = np.linalg.norm(np.maximum(beyond, 0), axis=1)
    assert 0 < distances.min() < distances.max() < 0.02
    volume = 0.0088 * 0.02 + np.pi * 0.12 * 0.02**2 + 4 / 3 * np.pi * 0.02**3
    assert mass_of(model) == pytest.approx(1000 * volume, rel=3e-3)


def test_fused_bodies_hold_their_skin_as_before():
    other = '<worldbody><body pos=".5 0 0"><geom size=".01"/></body></worldbody>'
    welded = '<body pos=".03 0 0" euler="0 40 0"><geom size=".01" pos=".01 0 0"/></body>'
    scene = other + bone("", inside=limb('<joint axis="0 1 0"/>' + welded)) + skin()
    models = [load(f'<compiler fusestatic="{fuses}"/>{scene}') for fuses in ("false", "true")]
    assert [len(model["body_mass"]) for model in models] == [5, 3]
    apart, fused = (pb.rollout(model, 30, {}, ["qpos"])["qpos"][-1] for model in models)
    assert apart > 0.02
    assert fused == pytest.approx(apart, rel=0.02)


def test_a_urdf_robot_moves_its_skin():
    robot = f'<include file="{SCENES}/gripper/urdf/gripper.urdf" prefix="arm/"/>'
    model = load(robot + '<hybrid name="skin" body="arm/palm" thickness=".02" young="2e4"/>')
    swing = np.zeros((30, model["qvel"].size))
    swing[:, 0] = 5
    out, back = pb.vjp(model, 30, {"qfrc_applied": swing}, ["skin.pos", "skin.anchor_pos"])
    assert np.linalg.norm(out["skin.pos"][-1] - out["skin.pos"][0], axis=1).min() > 0.005
    assert stretch(out).max() < 0.003
    weights = np.zeros_like(out["skin.pos"])
    weights[-1, :, 1] = 1
    assert (back({"skin.pos": weights})["qfrc_applied"][:, 0] > 0).all()


def test_a_published_urdf_of_meshes_swings_in_its_skin():
    path = ROBOTS / "double_pendulum_description/urdf/double_pendulum_continuous.urdf"
    if not path.exists():
        pytest.skip("the robots are in ../shared/models, which is not here")
    hybrid = '<hybrid name="skin" body="link1" thickness=".02" young="2e4"/>'
    model = load(f'<include file="{path}"/>{hybrid}', contact="disable")
    out = pb.rollout(model, 40, {"qvel": [3, 0]}, ["skin.pos", "skin.anchor_pos"])
    assert np.linalg.norm(out["skin.pos"][-1] - out["skin.pos"][0], axis=1).max() > 0.005
    assert stretch(out).max() < 0.003


# ---- Skeletons of meshes


def tube(centres, normals, radius=0.015, is_ring=False, has_caps=True):
    """The mesh around a line in the plane z = 0, with 12 vertices at each of its points."""
    turns = np.linspace(0, 2 * np.pi, 12, endpoint=False)[:, None]
    rings = [
        np.array([*centre, 0]) + radius * (np.cos(turns) * [*normal, 0] + np.sin(turns) * [0, 0, 1])
        for centre, normal in zip(centres, normals, strict=True)
    ]
    count, faces = 12 * len(rings), []
    for a in range(count if is_ring else count - 12):
        b = a - a % 12 + (a + 1) % 12
        faces += [(a, b, (b + 12) % count), (a, (b + 12) % count, (a + 12) % count)]
    for k in range(1, 11 if has_caps and not is_ring else 0):
        faces += [(0, k + 1, k), (count - 12, count - 12 + k, count - 11 + k)]
    return f'<asset><mesh name="m" vertex="{words(rings)}" face="{words(faces)}"/></asset>'


ROD = {"centres": [(0.1, 0), (-0.1, 0)], "normals": [(0, 1), (0, 1)]}


def from_mesh(asset, more="", **overrides):
    hybrid = f'<hybrid name="skin" young="2e4" {more}><shape mesh="m"/></hybrid>'
    return load(asset + hybrid, **overrides)


def bone_ends(model):
    """Bones by two by three."""
    out = pb.rollout(model, 0, {}, ["xpos", "xquat"])
    starts, (w, x, y, z) = out["xpos"][0, 1:], out["xquat"][0, 1:].T
    axes = np.stack([1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)], axis=1)
    return np.stack([starts, starts + 2 * model["geom_size"][:, 1:2] * axes], axis=1)


def test_a_rod_is_a_chain_from_its_lower_end():
    model = from_mesh(tube(**ROD))
    ends = bone_ends(model)
    assert ends[:, :, 1:] == pytest.approx(0, abs=1e-3)
    places = np.linspace(-0.085, 0.085, 4)
    assert ends[:, :, 0] == pytest.approx(np.stack([places[:-1], places[1:]], axis=1), abs=3e-3)
    assert model["geom_size"][:, 0] == pytest.approx(0.005, rel=0.1)
    assert model.fields["xpos"].labels == ("world", "skin_0", "skin_1", "skin_2")
    hinges = ("skin_1_yaw", "skin_1_pitch", "skin_2_yaw", "skin_2_pitch")
    assert model.fields["ctrl"].labels == model.fields["qpos"].labels[7:] == hinges


def test_an_l_bends_at_its_corner():
    mesh = tube([(0.15, 0), (0, 0), (0, 0.1)], [(0, 1), (1, 1), (1, 0)])
    ends = bone_ends(from_mesh(mesh, 'bone_length="1"'))
    wanted = [[(0, 0.085, 0), (0, 0, 0)], [(0, 0, 0), (0.135, 0, 0)]]
    assert ends == pytest.approx(np.array(wanted), abs=4e-3)


def test_a_star_has_its_arms_in_order():
    mesh = f'<asset><mesh name="m" file="{SCENES}/meshes/starfish.obj"/></asset>'
    ends = bone_ends(from_mesh(mesh, 'bone_length=".035"'))
    assert ends[0, :, :2] == pytest.approx(0, abs=2e-3)
    tips = ends[2::2, 1, 0] + 1j * ends[2::2, 1, 1]
    assert tips == pytest.approx(0.085 * np.exp(0.4j * np.pi * np.arange(5)), abs=4e-3)


def test_a_torus_is_an_open_ring():
    turns = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    ways = np.stack([np.cos(turns), np.sin(turns)], axis=1)
    ends = bone_ends(from_mesh(tube(0.08 * ways, ways, is_ring=True)))
    assert ends[1:, 0] == pytest.approx(ends[:-1, 1])
    points = ends[:, :, 0] + 1j * ends[:, :, 1]
    assert np.hypot(abs(points) - 0.08, ends[:, :, 2]).max() < 4e-3
    assert 0.85 < abs(np.angle(points[:, 1] / points[:, 0]).sum()) / (2 * np.pi) < 1


def test_a_thin_fin_gets_few_bones():
    mesh = f'<asset><mesh name="m" file="{SCENES}/meshes/fish.obj" scale=".3 .3 .3"/></asset>'
    ends = bone_ends(from_mesh(mesh))
    assert len(ends) < 9
    assert np.ptp(ends[:, :, 0]) > 0.5
    assert np.ptp(ends[:, :, 2]) > 0.14


@pytest.mark.parametrize("integrator", ["Euler", "RK4"])
def test_a_servo_bends_a_rod_whatever_the_scene_s_defaults(integrator):
    defaults = '<default><joint type="slide" range="0 1e-9"/><position gear="0"/></default>'
    frame = 'joints="yaw" floating="false" pos=".1 .2 .3" euler="0 0 90"'
    model = from_mesh(defaults + tube(**ROD), frame, integrator=integrator)
    values = {"ctrl": np.tile([0.3, 0], (150, 1)), "gravity": [0, 0, 0]}
    out = pb.rollout(model, 150, values, ["qpos", "skin.pos"])
    first, second = np.cumsum(out["qpos"][-1])
    tip = model["skin.pos"][:, 1].argmax()
    beyond = model["skin.pos"][tip, 1] - 0.2 - 0.085 / 3  # the second hinge
    swing = 0.17 / 3 * np.sin(first) + beyond * np.sin(second)
    assert first > 0.25
    assert (out["skin.pos"][-1] - out["skin.pos"][0])[tip, 0] == pytest.approx(-swing, rel=0.05)


def test_a_mesh_with_holes_has_one_warning_and_its_skeleton():
    with pytest.warns(match="24 open edges") as caught:
        ends = bone_ends(from_mesh(tube(**ROD, has_caps=False)))
    assert len(caught) == 1
    assert ends[:, :, 1:] == pytest.approx(0, abs=2e-3)


@pytest.mark.parametrize(
    ("shapes", "warning"),
    [
        ('<shape type="box" size=".03 .03 .03"/>', "no limb, so its skeleton is one ball"),
        (
            '<shape type="capsule" size=".015 .06"/><shape size=".013" pos=".1 0 0"/>',
            "several pieces",
        ),
        (
            '<shape size=".03"/><shape type="capsule" size=".004" fromto="0 0 0 .15 0 0"/>',
            "no particle is bound to bone",
        ),
    ],
)
def test_shapes_that_make_a_poor_skeleton_still_run(shapes, warning):
    with pytest.warns(match=warning):
        model = load(f'<hybrid name="skin" young="2e4">{shapes}</hybrid>')
    assert pb.rollout(model, 2, {}, ["qvel"])["qvel"][-1, 2] == pytest.approx(-0.002 * GRAVITY)


CAPSULE = '<shape type="capsule" size=".02 .1"/>'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<hybrid body="a"/>', "name is missing"),
        ('<hybrid name="s" body="aa"/>', 'unknown body "aa" .did you mean "a"'),
        ('<hybrid name="s" body="world"/>', "body is the world"),
        ('<hybrid name="s" body="a" thickness=".01"/>', "too thin for the grid.* at least 0.02"),
        ('<hybrid name="s" body="a" thickness="2"/>', "outside the domain"),
        ('<hybrid name="s" body="a" kp="1"/>', "kp is for a <hybrid> without the body"),
        ('<hybrid name="s" body="a" reach="1e-9"/>', "no particle is within"),
        ('<hybrid name="s" body="a" frequency="-1"/>', "frequency"),
        ('<hybrid name="s" body="a"><emitter/></hybrid>', "a skin has none"),
        ('<hybrid name="s" body="a"/><coupling geom="a" cuts="true"/>', "cut its own skin"),
        ('<worldbody><body name="e"/></worldbody><hybrid name="s" body="e"/>', "a solid geom"),
        ('<hybrid name="s"/>', "it has no skeleton"),
        (f'<hybrid name="s" thickness="1">{CAPSULE}</hybrid>', "thickness is for a <hybrid> with"),
        (f'<hybrid name="s" joints="twist">{CAPSULE}</hybrid>', 'joints has "twist"'),
        (f'<hybrid name="s" bone_length="1e-9">{CAPSULE}</hybrid>', "more than 256 bones"),
        (f'<hybrid name="s">{CAPSULE}<shape size="1" combine="subtract"/></hybrid>', "cut away"),
        (
            '<asset><mesh name="m" vertex="0 0 0 1 0 0 0 1 0 1 1 0" face="0 1 2 1 3 2"/></asset>'
            '<hybrid name="s"><shape mesh="m"/></hybrid>',
            "encloses nothing",
        ),
    ],
)
def test_bad_input_is_named(text, message):
    with pytest.raises(pb.SceneError, match=rf":\d+: .*({message})"):
        load(bone() + text)
