"""URDF robots: how they move, where their files are found, and how they stand in a scene."""

import meshes
import numpy as np
import pytest
from command import SCENES, pullback_json

import pullback as pb

pytestmark = pytest.mark.filterwarnings("error")

GRIPPER = SCENES / "gripper" / "urdf" / "gripper.urdf"


def inertial(moments=(0.1, 0.12, 0.14), origin=""):
    xx, yy, zz = moments
    return (
        f'<inertial><origin {origin}/><mass value="1"/>'
        f'<inertia ixx="{xx}" iyy="{yy}" izz="{zz}" ixy="0" ixz="0" iyz="0"/></inertial>'
    )


MASS = inertial(origin='xyz=".1 .2 .3"')


def link(name, contents=MASS):
    return f'<link name="{name}">{contents}</link>\n'


def joint(kind, parent, child, contents=""):
    return (
        f'<joint name="to_{child}" type="{kind}">'
        f'<parent link="{parent}"/><child link="{child}"/>{contents}</joint>\n'
    )


def shape(geometry, tag="collision", at="0 0 0"):
    return f'<{tag}><origin xyz="{at}"/><geometry><{geometry}/></geometry></{tag}>'


@pytest.fixture
def robot_file(tmp_path):
    def write(*parts, at="robot.urdf"):
        path = tmp_path / at
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'<robot name="r">\n{"".join(parts)}</robot>', encoding="utf-8")
        return path

    return write


@pytest.fixture
def robot(robot_file):
    return lambda *parts, **options: pb.load(robot_file(*parts), **options)


def run(model, steps, name="qpos", **values):
    return pb.rollout(model, steps=steps, values=values, observe=[name])[name]


def test_two_rods_on_a_fixed_joint_move_as_their_sum(robot):
    a, b = 0.01, 0.3
    rod = inertial((a, b, b))
    turned = f'<origin rpy="0 0 {np.pi / 2!r}"/>'
    rods = robot(link("x", rod), link("y", rod), joint("fixed", "x", "y", turned), floating=True)
    whole = robot(link("xy", inertial((a + b, a + b, 2 * b))), floating=True)
    spin = np.array([0, 0, 0, 3.0, -2, 1])
    tumbling = run(rods, 500, qvel=spin)
    np.testing.assert_allclose(tumbling, run(whole, 500, qvel=spin), atol=1e-11)
    assert np.ptp(run(rods, 500, "qvel", qvel=spin)[:, 3]) > 0.1


def test_an_inertia_is_turned_by_its_origin(robot):
    turned = inertial((0.1, 0.2, 0.25), f'rpy="{np.pi / 2!r} 0 {np.pi / 2!r}"')
    model = robot(link("a", turned), floating=True)
    spin = run(model, 1, "qvel", qfrc_applied=[[0, 0, 0, 1, 1, 1]])[1, 3:]
    np.testing.assert_allclose(model.timestep / spin, (0.25, 0.1, 0.2))


def test_every_joint_type_moves_as_in_mujoco(robot_file):
    mujoco = pytest.importorskip("mujoco")
    place = '<origin xyz=".1 -.2 .3" rpy=".4 .5 -.6"/><axis xyz="1 2 3"/><dynamics damping=".3"/>'
    kinds = ["floating", "revolute", "fixed", "prismatic", "planar", "continuous", "spherical"]
    names = ["base", *kinds]
    joints = (joint(kind, parent, kind, place) for parent, kind in zip(names, kinds, strict=False))
    path = robot_file(*map(link, names), *joints)
    peer = mujoco.MjModel.from_xml_path(str(path))
    data = mujoco.MjData(peer)
    data.qvel = np.random.default_rng(0).normal(size=peer.nv)
    ours = run(pb.load(path), 100, qvel=data.qvel.copy())
    mujoco.mj_step(peer, data, 100)
    np.testing.assert_allclose(ours[-1], data.qpos, atol=1e-9)


def test_a_floating_joint_below_a_moving_link_leaves_its_child_free(robot):
    parts = [*map(link, "abc"), joint("continuous", "a", "b"), joint("floating", "b", "c")]
    model = robot(*parts, gravity=(0, 0, 0), integrator="RK4")
    assert model["qvel"].shape == (7,)
    places = run(model, 200, "xpos", qvel=[0, 1, 0, 0, 0, 0, 0])
    np.testing.assert_allclose(places[-1, 3], (0.4, 0, 0), atol=1e-12)


def test_a_motor_gives_its_effort_and_no_more(robot):
    slide = joint("prismatic", "a", "b", '<limit lower="0" upper="0" effort="3"/>')
    model = robot(link("a"), link("b"), slide)
    speeds = run(model, 500, "qvel", ctrl=np.full((500, 1), 10.0))
    assert speeds[-1, 0] == pytest.approx(3)


def test_a_joint_starts_within_its_limits_and_keeps_its_zero(robot):
    knee = joint("revolute", "a", "b", '<axis xyz="0 0 2"/><limit lower="-2" upper="-1"/>')
    foot = joint("fixed", "b", "c", '<origin xyz="1 0 0"/>')
    model = robot(*map(link, "abc"), knee, foot)
    np.testing.assert_allclose(run(model, 100), -1, atol=1e-12)
    tip = run(model, 1, "xpos", qpos=[-1.5])[0, 3]
    np.testing.assert_allclose(tip, (np.cos(1.5), -np.sin(1.5), 0), atol=1e-14)


def test_a_mimic_follows_its_leader_under_load(robot):
    leader = joint("revolute", "a", "b", '<limit lower=".2" upper="3" effort="5"/>')
    mimic = joint("continuous", "a", "c", '<mimic joint="to_b" multiplier="-2" offset=".3"/>')
    angles = run(robot(*map(link, "abc"), leader, mimic), 300, ctrl=np.full((300, 1), 5.0))
    assert np.ptp(angles[:, 0]) > 0.5
    np.testing.assert_allclose(angles[:, 1], 0.3 - 2 * angles[:, 0], atol=1e-4)


@pytest.mark.parametrize(
    ("home", "filename"),
    [
        ("pkg/urdf", "package://pkg/mes pièces/box.obj"),
        ("other/a/b/urdf", "package://pkg/mes%20pi%C3%A8ces/box.obj"),
        ("pkg/urdf", "package://renamed/mes pièces/box.obj"),
        ("pkg/urdf", "$(find pkg)/mes pièces/box.obj"),
        ("pkg/urdf", r"..\mes pièces\box.obj"),
        ("pkg", "file://mes pièces/box.obj"),
        ("other", "file://{root}/pkg/mes pièces/box.obj"),
    ],
)
def test_a_mesh_is_found_from_the_file(robot_file, tmp_path, home, filename):
    (tmp_path / "pkg/mes pièces").mkdir(parents=True)
    (tmp_path / "pkg/mes pièces/box.obj").write_bytes(meshes.FILES["box.obj"])
    mesh = shape(f'mesh filename="{filename.format(root=tmp_path)}" scale="2"')
    model = pb.load(robot_file(link("a", mesh), at=f"{home}/robot.urdf"))
    np.testing.assert_allclose(model["geom_pos"][0], 2 * meshes.CENTER)


def test_a_package_is_found_on_the_search_paths(robot_file, tmp_path, monkeypatch):
    package = tmp_path / "workspace/src/repository/parts"
    package.mkdir(parents=True)
    (package / "box.obj").write_bytes(meshes.FILES["box.obj"])
    path = robot_file(link("a", shape('mesh filename="package://parts/box.obj"')))
    monkeypatch.delenv("ROS_PACKAGE_PATH", raising=False)
    with pytest.raises(pb.Error, match=r'urdf:2: mesh in link "a": .* missing.*ROS_PACKAGE_PATH'):
        pb.load(path)
    assert pb.load(path, package_path=package)["mesh_scale"].size == 3
    assert pb.load(path, package_path=["absent", package.parent])["mesh_scale"].size == 3
    assert pullback_json("info", path, "--floating", "--package-path", package)
    monkeypatch.setenv("ROS_PACKAGE_PATH", f"/absent::{tmp_path / 'workspace'}")
    assert pb.load(path)["mesh_scale"].size == 3


def test_a_visual_mesh_is_never_opened(robot, tmp_path):
    parts = link("a", shape('mesh filename="look.stl"', "visual"))
    with pytest.warns(pb.PullbackWarning, match='urdf:2: .*visual mesh "look.stl" is missing'):
        robot(parts)
    (tmp_path / "look.stl").write_text("not a mesh")
    assert robot(parts)["geom_size"].size == 0


@pytest.mark.parametrize("saving", meshes.SAVINGS)
def test_a_robot_reads_the_same_however_it_was_saved(robot_file, saving):
    parts = link("socle"), link("épaule"), joint("continuous", "socle", "épaule")
    path = robot_file(*parts, at="mes modèles/bras été.urdf")
    wanted = run(pb.load(path), 20)
    path.write_bytes(meshes.SAVINGS[saving](path.read_text(encoding="utf-8")))
    model = pb.load(path)
    assert list(model.fields["qpos"].labels) == ["to_épaule"]
    np.testing.assert_array_equal(run(model, 20), wanted)


def test_a_zero_after_the_document_is_passed_over(robot_file):
    path = robot_file(link("a"))
    path.write_bytes(path.read_bytes() + b"\n\0")
    assert pb.load(path)["body_mass"][1] == 1


def slider(name, start):
    ball = inertial() + shape('sphere radius="0.1"')
    return link(name, ball) + joint("prismatic", "base", name, f'<origin xyz="{start} 0 0"/>')


def test_links_collide_unless_they_are_jointed_or_start_in_overlap(robot):
    base = link("base", shape('box size="4 1 1"'))
    with pytest.warns(pb.PullbackWarning, match='1 pair of bodies .* "a" and "b"$'):
        model = robot(base, slider("a", 0), slider("b", 0.05), slider("c", -0.5))
    assert not run(model, 50).any()
    speeds = run(model, 300, "qvel", qvel=[0, 0, 1])[-1]
    assert speeds[0] > 0.3
    assert speeds.sum() == pytest.approx(1)


def test_a_scene_places_robots_whatever_its_own_units_and_defaults(robot_file, scene):
    hinge = joint("revolute", "a", "b", '<limit lower="-1" upper="2" effort="3"/>')
    robot_file(link("a"), link("b"), hinge)
    model = scene(
        '<compiler angle="degree"/><default><joint damping="7"/><motor gear="9"/></default>'
        '<include file="robot.urdf" prefix="left/" pos="1 2 3" euler="0 0 180"/>'
        '<include file="robot.urdf" prefix="right/" pos="0 0 5" floating="true"/>'
    )
    assert list(model.fields["ctrl"].labels) == ["left/to_b", "right/to_b"]
    np.testing.assert_allclose(model["qpos"], [0, 0, 0, 5, 1, 0, 0, 0, 0])
    np.testing.assert_array_equal(model["jnt_range"][0], (-1, 2))
    np.testing.assert_array_equal(model["actuator_gear"][:, 0], 1)
    assert not model["dof_damping"].any()
    base = model.fields["xpos"].labels.index("left/a")
    np.testing.assert_allclose(run(model, 1, "xpos")[0, base], (1, 2, 3))
    np.testing.assert_allclose(run(model, 1, "xquat")[0, base], (0, 0, 0, 1), atol=1e-15)


def test_a_robot_is_a_model_asset_and_a_ghost(tmp_path):
    path = tmp_path / "scene.xml"
    path.write_text(
        f'<pullback version="1"><asset><model name="g" file="{GRIPPER}"/></asset>'
        '<worldbody><body pos="0 0 1"><freejoint/><attach model="g" body="post" prefix="g/"/>'
        f'</body></worldbody><ghost name="plan" file="{GRIPPER}"/></pullback>'
    )
    model = pb.load(path)
    assert model["qpos"].shape == (11,)
    assert model["plan.qpos"].shape == (4,)


def test_the_example_picks_up_its_block():
    model = pb.load(SCENES / "pick.xml")
    ctrl = np.repeat([[0, -3, 0], [0, -3, 6], [0, 9, 6]], 300, axis=0)
    block = model.fields["xpos"].labels.index("block")
    heights = run(model, 900, "xpos", ctrl=ctrl)[:, block, 2]
    assert heights[600] == pytest.approx(0.025, abs=2e-3)
    assert heights[900] > 0.1
