"""sensordata equals that of MuJoCo's mj_forward, at the same state and inputs."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest

import pullback as pb

mujoco = pytest.importorskip("mujoco", "3.12", "MuJoCo 3.12 is not installed to compare with")

TRIPOD = Path(__file__).resolve().parents[2] / "examples" / "scenes" / "sensors.xml"
GIVEN = ["qpos", "qvel", "act", "ctrl", "qfrc_applied", "xfrc_applied", "mocap_pos", "mocap_quat"]


def shake(peer, data, rng, size):
    mujoco.mj_integratePos(peer, data.qpos, rng.normal(size=peer.nv), size)
    for name in GIVEN[1:]:
        getattr(data, name)[:] += 30 * size * rng.normal(size=getattr(data, name).shape)


def compare(path, rounds, steps=0, size=0.01, tolerance=1e-7):
    """Shakes MuJoCo's start, steps it, and compares. Returns the readings of every round."""
    peer = mujoco.MjModel.from_xml_path(str(path))
    peer.opt.tolerance, peer.opt.ls_iterations = 0, 100
    data = mujoco.MjData(peer)
    model = pb.load(path, tolerance=1e-14)
    sim, rng, readings = pb.Simulation(model), np.random.default_rng(0), []
    labels = np.array(model.fields["sensordata"].labels)
    for index in range(rounds):
        mujoco.mj_resetDataKeyframe(peer, data, 0)
        shake(peer, data, rng, size)
        for _ in range(steps * index):
            mujoco.mj_step(peer, data)
        data.time = 0
        mujoco.mj_forward(peer, data)
        for name in GIVEN:
            sim.set(name, getattr(data, name))
        ours, theirs = sim.get("sensordata"), data.sensordata.copy()
        wrong = ~np.isclose(ours, theirs, rtol=tolerance, atol=tolerance)
        assert not wrong.any(), np.array([labels, ours, theirs]).T[wrong]
        readings.append(theirs)
    return np.array(readings)


def tripod(tmp_path, flags="", cone="pyramidal", sensors=None):
    text = TRIPOD.read_text(encoding="utf-8")
    if sensors:
        text = f"{text[: text.index('<sensor>')]}<sensor>{sensors}{text[text.index('</sensor>') :]}"
    option = f'<option cone="{cone}"><flag {flags}/></option></mujoco>'
    path = tmp_path / "tripod.xml"
    path.write_text(text.replace("</mujoco>", option), encoding="utf-8")
    return path


@pytest.mark.parametrize("cone", ["pyramidal", "elliptic"])
def test_every_kind(tmp_path, cone):
    path = tripod(tmp_path, cone=cone)
    is_read = compare(path, rounds=30, steps=3).any(axis=0)
    names = np.array([label.split(".")[0] for label in pb.load(path).fields["sensordata"].labels])
    assert set(names) - set(names[is_read]) == {"time"}


@pytest.mark.parametrize(
    "flag", ["sensor", "actuation", "gravity", "spring", "limit", "contact", "constraint"]
)
def test_with_a_flag_off(tmp_path, flag):
    readings = compare(tripod(tmp_path, f'{flag}="disable"'), rounds=3)
    assert readings.any() == (flag != "sensor")


def test_frames_of_every_type_in_every_other(tmp_path):
    frames = [("body", "arm"), ("xbody", "left"), ("geom", "tail"), ("site", "imu")]
    frames += [("xbody", "target"), ("geom", "boulder"), ("body", "world")]
    kinds = ["pos", "quat", "xaxis", "yaxis", "zaxis", "linvel", "angvel"]
    own = [f'objtype="{kind}" objname="{name}"' for kind, name in frames]
    others = [f'reftype="{kind}" refname="{name}"' for kind, name in frames]
    sensors = [f"<frame{k} {a} {b}/>" for k, a, b in product(kinds, own, ["", *others])]
    sensors += [f"<frame{k} {a}/>" for k, a in product(["linacc", "angacc"], own)]
    compare(tripod(tmp_path, sensors="".join(sensors)), rounds=5, size=0.05)


def test_cutoffs(tmp_path):
    sensors = """<accelerometer site="imu" cutoff="2"/><touch site="left_foot" cutoff="0.5"/>
        <rangefinder site="eye" data="dist point" cutoff="0.3"/>
        <jointvel joint="left" cutoff="0.1"/>
        <contact geom1="tail" data="force" cutoff="0.1"/><distance geom1="tail" geom2="floor"/>"""
    for kind, cutoff in product(["distance", "normal", "fromto"], [0.001, 0.575]):
        sensors += f'<{kind} geom1="post" body2="left" cutoff="{cutoff}"/>'
        sensors += f'<{kind} geom1="tail" geom2="floor" cutoff="{cutoff}"/>'
    compare(tripod(tmp_path, sensors=sensors), rounds=10)


@pytest.mark.parametrize("cone", ["pyramidal", "elliptic"])
def test_contact_matching_and_reduction(tmp_path, cone):
    firsts = ["", 'geom1="floor"', 'body1="right"', 'subtree1="torso"', 'subtree1="world"']
    seconds = ["", 'geom2="tail"', 'body2="world"', 'subtree2="left"']
    sensors = [
        f'<contact {a} {b} reduce="{reduce}" num="{num}"'
        ' data="found force torque dist pos normal tangent"/>'
        for a, b in product([*firsts, 'site="left_foot"'], seconds)
        for reduce, num in [("mindist", 2), ("mindist", 4), ("maxforce", 1), ("netforce", 2)]
    ]
    sensors.append('<contact subtree1="left" num="2" data="pos"/>')
    compare(tripod(tmp_path, cone=cone, sensors="".join(sensors)), rounds=12, steps=8, size=0.002)


@pytest.mark.parametrize(
    "tie",
    [
        '<weld body1="hand" body2="load" anchor="0.1 0 0.05" torquescale="0.3"/>',
        '<weld site1="load" site2="wrist"/>',
        '<connect site1="wrist" site2="load"/>',
        '<connect body1="hand" anchor="0.1 0.2 0"/>',
    ],
)
def test_loads_through_equalities(scene_file, tie):
    path = scene_file(f"""<worldbody>
        <body name="base" pos="0 0 1"><geom size="0.1"/><site name="base" euler="10 0 20"/>
          <body pos="0.3 0 0"><joint type="ball"/><geom size="0.05" pos="0.1 0 0"/>
            <body name="hand" pos="0.3 0 0"><joint axis="0 1 0"/><geom size="0.04"/>
              <site name="wrist" pos="0.1 0 0" euler="0 30 0"/></body></body></body>
        <body name="load" pos="0.8 0 1"><freejoint/><geom size="0.05"/>
          <site name="load" pos="-0.1 0 0" euler="0 30 0"/></body></worldbody>
        <equality>{tie}</equality>
        <sensor><force site="wrist"/><torque site="wrist"/><force site="base"/>
          <accelerometer site="base"/></sensor>""")
    assert compare(path, rounds=5)[:, :9].all()


CORNERS = "0 0 0  1 0 0  0 1 0  0 0 1  0.8 0.7 0.6"
SHAPES = {
    "plane": 'size="0.4 0.6 1"',
    "sphere": 'size="0.4"',
    "capsule": 'size="0.2 0.3"',
    "ellipsoid": 'size="0.2 0.4 0.5"',
    "cylinder": 'size="0.3 0.2"',
    "box": 'size="0.2 0.3 0.4"',
    "mesh": 'mesh="rock"',
    "hfield": 'hfield="hills"',
}


@pytest.mark.parametrize("kind", SHAPES)
def test_rays_from_all_around(scene_file, kind):
    rng = np.random.default_rng(1)
    eyes = rng.normal(size=(300, 3)) * 0.4
    if kind == "hfield":  # from inside, MuJoCo's rays also stop at the top of the base
        eyes *= 0.9 / np.linalg.norm(eyes, axis=1, keepdims=True)
    aims = rng.normal(size=(300, 3)) * 0.2 - eyes
    words = lambda numbers: " ".join(map(str, numbers))  # noqa: E731
    sites = "".join(
        f'<site name="s{k}" pos="{words(eye)}" zaxis="{words(aim)}"/>'
        for k, (eye, aim) in enumerate(zip(eyes, aims, strict=True))
    )
    path = scene_file(f"""<asset><material name="glass" rgba="1 1 1 0"/>
          <mesh name="rock" vertex="{CORNERS}" scale="0.7 -0.5 0.6"/>
          <hfield name="hills" nrow="4" ncol="5" size="0.5 0.4 0.3 0.1"
                  elevation="{words(rng.permutation(20) % 17)}"/></asset>
        <worldbody><geom type="{kind}" {SHAPES[kind]} pos="-0.1 0.05 0" euler="20 30 40"/>
          <geom size="0.3" rgba="1 0 0 0"/><geom size="0.35" material="glass"/>
          <body>{sites}<geom size="0.1"/></body></worldbody>
        <sensor>{"".join(f'<rangefinder site="s{k}" data="dist normal"/>' for k in range(300))}
        </sensor>""")
    # MuJoCo keeps vertices and elevations in single precision.
    distances = compare(path, rounds=1, tolerance=1e-5 if kind in ("mesh", "hfield") else 1e-9)[
        0, ::4
    ]
    assert (distances > 0).sum() > 30
    assert (distances == -1).any()


def test_fused_and_discarded_parts_leave_sensors_on_their_objects(scene_file):
    path = scene_file("""<compiler fusestatic="true" discardvisual="true"/><worldbody>
        <body pos="0 0 1"><geom size="0.1" contype="0" conaffinity="0"/>
          <body name="arm" pos="0.5 0 0"><joint type="ball"/><geom size="0.1"/>
            <body pos="0.2 0 0"><site name="tip" euler="0 20 0"/>
              <geom name="mark" size="0.02" contype="0" conaffinity="0"/></body></body></body>
        </worldbody><sensor><gyro site="tip"/><framepos objtype="geom" objname="mark"/>
          <subtreecom body="arm"/></sensor>""")
    assert compare(path, rounds=2).all()
