"""Sensors against mechanics, and what loading says of them."""

from pathlib import Path

import numpy as np
import pytest

import pullback as pb

TRIPOD = Path(__file__).resolve().parents[2] / "examples" / "scenes" / "sensors.xml"
G = 9.81
ARM = """<worldbody><camera name="eye"/><geom name="floor" type="plane" size="0 0 1"/>
    <body name="arm" pos="0 0 1"><joint name="hinge"/><geom name="arm" size="0.1"/>
    <site name="tip"/></body></worldbody>"""


def readings(model, steps, **values):
    """Each sensor's rows, by name."""
    data = pb.rollout(model, steps=steps, values=values, observe=["sensordata"])["sensordata"]
    names = np.array([label.split(".")[0] for label in model.fields["sensordata"].labels])
    return {str(name): data[:, names == name].squeeze() for name in set(names)}


@pytest.mark.parametrize("cone", ["pyramidal", "elliptic"])
def test_a_body_at_rest_feels_its_weight(scene, cone):
    model = scene(
        """<worldbody><geom type="plane" size="0 0 1"/>
        <body name="crate" pos="0 0 0.1"><freejoint/><geom type="box" size="0.3 0.3 0.1" mass="3"/>
          <site name="skin" type="box" size="0.4 0.4 0.2"/><site name="imu" euler="90 0 0"/>
          <body pos="0 0 0.2"><geom size="0.05" pos="0.1 0 0" mass="2"/><site name="neck"/></body>
        </body></worldbody>
        <sensor><accelerometer name="imu" site="imu"/><touch name="touch" site="skin"/>
          <force name="force" site="neck"/><torque name="torque" site="neck"/>
          <force name="free" site="skin"/><contact name="count" body1="crate"/>
          <contact name="net" body2="crate" data="force" reduce="netforce"/></sensor>""",
        cone=cone,
    )
    last = {name: rows[-1] for name, rows in readings(model, 1000).items()}
    assert last["touch"] == pytest.approx(5 * G)
    assert last["count"] == 4
    np.testing.assert_allclose(last["net"], [0, 0, 5 * G], atol=1e-6)
    np.testing.assert_allclose(last["free"], 0, atol=1e-6)
    # The soft floor tilts the crate by less than a milliradian.
    np.testing.assert_allclose(last["imu"], [0, G, 0], atol=G * 1e-3)
    np.testing.assert_allclose(last["force"], [0, 0, 2 * G], atol=2 * G * 1e-3)
    np.testing.assert_allclose(last["torque"], [0, -0.1 * 2 * G, 0], atol=1e-5)


def test_a_rotor_feels_the_centripetal_acceleration(scene):
    model = scene(
        """<worldbody><body><joint/><geom size="0.1"/><body pos="0.5 0 0">
          <geom size="0.1" mass="2"/><site name="tip"/></body></body></worldbody>
        <sensor><accelerometer name="a" site="tip"/><gyro name="w" site="tip"/>
          <velocimeter name="v" site="tip"/><force name="f" site="tip"/>
          <clock name="t"/></sensor>"""
    )
    read = readings(model, 50, qvel=[3.0])
    np.testing.assert_allclose(read["t"], 0.002 * np.arange(51))
    wanted = {"w": [0, 0, 3], "v": [0, 1.5, 0], "a": [-4.5, 0, G], "f": [-9, 0, 2 * G]}
    for name, value in wanted.items():
        np.testing.assert_allclose(read[name], np.tile(value, (51, 1)), atol=1e-12)


def test_a_tumbling_chain_keeps_its_momentum_and_energy(scene):
    model = scene(
        """<worldbody><body name="chain"><freejoint/><geom type="box" size="0.1 0.2 0.05"/>
          <body pos="0.3 0 0"><joint type="ball" stiffness="2"/>
          <geom type="box" size="0.1 0.05 0.02" pos="0.1 0 0"/></body></body></worldbody>
        <sensor><subtreeangmom name="spin" body="chain"/><subtreelinvel name="v" body="chain"/>
          <e_potential name="potential"/><e_kinetic name="kinetic"/></sensor>""",
        integrator="RK4",
        timestep=1e-4,
    )
    read = readings(model, 2000, qvel=[1, 0, 2, 1, 2, 3, -4, 2, 1])
    assert np.ptp(read["kinetic"]) > 1
    assert np.ptp(read["kinetic"] + read["potential"]) < 1e-6
    assert np.abs(read["spin"]).min() > 0.01
    assert np.ptp(read["spin"], axis=0).max() < 1e-7
    np.testing.assert_allclose(read["v"][-1] - read["v"][0], [0, 0, -0.2 * G], atol=1e-7)


def test_a_limit_holds_the_weight_and_a_ray_measures_the_height(scene):
    model = scene(
        """<worldbody><geom name="floor" type="plane" size="0 0 1"/><body pos="0 0 1">
          <joint name="lift" type="slide" range="0 1"/><geom name="ball" size="0.1" mass="2"/>
          <site name="eye" euler="120 0 0"/></body></worldbody>
        <sensor><jointlimitfrc name="stop" joint="lift"/><jointlimitpos name="sag" joint="lift"/>
          <rangefinder name="range" site="eye"/>
          <distance name="gap" geom1="ball" geom2="floor" cutoff="2"/></sensor>"""
    )
    read = readings(model, 500)
    assert read["stop"][-1] == pytest.approx(2 * G)
    np.testing.assert_allclose(read["range"], 2 * (1 + read["sag"]))
    np.testing.assert_allclose(read["gap"], 0.9 + read["sag"])


def test_reading_sensors_changes_no_bit_of_the_state():
    model = pb.load(TRIPOD)
    watched, unwatched = pb.Simulation(model), pb.Simulation(model)
    for _ in range(30):
        first = watched.get("sensordata")
        watched.set("ctrl", [0, 0])
        np.testing.assert_array_equal(watched.get("sensordata"), first)
        watched.step()
        unwatched.step()
    np.testing.assert_array_equal(watched.get("qvel"), unwatched.get("qvel"))


def test_jacobian_rows_sum_to_the_gradient():
    model = pb.load(TRIPOD, tolerance=1e-14)
    start = {name: model.keyframes["moving"][name] for name in ("qpos", "qvel", "act")}
    values = {**start, "ctrl": [[0.2, -0.5]], "body_mass": model["body_mass"]}
    sim = pb.Simulation(model)
    sim.reset("moving")
    matrices = sim.jacobians(wrt="body_mass")
    out, back = pb.vjp(model, steps=1, values=values, observe=["sensordata"])
    weights = np.zeros_like(out["sensordata"])
    weights[0] = np.random.default_rng(0).normal(size=weights.shape[1])
    grads, count = back({"sensordata": weights}), len(start["qvel"])
    np.testing.assert_allclose(weights[0] @ matrices.C[:, count : 2 * count], grads["qvel"], 1e-8)
    np.testing.assert_allclose(weights[0] @ matrices.D, grads["ctrl"][0], 1e-8)


def test_labels(scene):
    model = scene(f"""{ARM}<sensor><jointpos name="q" joint="hinge"/><gyro site="tip"/>
        <framequat name="r" objtype="site" objname="tip"/>
        <contact name="c" num="2" data="found pos"/></sensor>""")
    assert " ".join(model.fields["sensordata"].labels) == (
        "q sensor#1.x sensor#1.y sensor#1.z r.w r.x r.y r.z c.0.found c.0.pos.x c.0.pos.y "
        "c.0.pos.z c.1.found c.1.pos.x c.1.pos.y c.1.pos.z"
    )
    assert scene(ARM)["sensordata"].shape == (0,)


@pytest.mark.parametrize(
    ("sensor", "length", "warning"),
    [
        ('<user dim="3"/>', 3, "it reads zero"),
        ('<camprojection site="tip" camera="eye"/>', 2, "it reads zero"),
        ('<framepos objtype="camera" objname="eye"/>', 3, "it reads zero"),
        ('<rangefinder camera="eye"/>', 0, "left out of sensordata"),
        ('<plugin plugin="grid"><config key="a" value="1"/></plugin>', 0, "left out of sensordata"),
        ('<jointvel joint="hinge" delay="0.1" nsample="3"/>', 1, "it reads the present"),
    ],
)
def test_what_is_not_computed_is_warned_of(scene, sensor, length, warning):
    height = '<framepos objtype="site" objname="tip"/>'
    with pytest.warns(pb.PullbackWarning, match=rf"xml:3: .*{warning}"):
        model = scene(f"{ARM}<sensor>{sensor}{height}</sensor>")
    np.testing.assert_array_equal(model["sensordata"], [0] * length + [0, 0, 1])


def test_rays_pass_through_meshes_for_looks_with_a_warning(scene):
    with pytest.warns(pb.PullbackWarning, match='pass through meshes .* "lamp"'):
        model = scene(f"""{ARM}<asset><mesh name="m" vertex="-1 -1 0 1 -1 0 0 1 0 0 0 1"/></asset>
            <worldbody><geom name="lamp" type="mesh" mesh="m" pos="0 0 2" mass="0" contype="0"
              conaffinity="0"/></worldbody><sensor><rangefinder site="tip"/></sensor>""")
    assert model["sensordata"] == -1


@pytest.mark.parametrize(
    ("sensor", "message"),
    [
        ('<gyro site="top"/>', 'unknown site "top".*"tip"'),
        ("<gyro/>", "site"),
        ('<giro site="tip"/>', "gyro"),
        ('<ballquat joint="hinge"/>', "not a ball joint"),
        ('<jointlimitfrc joint="hinge"/>', "not limited"),
        ('<framepos objtype="site" objname="tip" refname="tip"/>', "go together"),
        ('<framexaxis objtype="site" objname="tip" cutoff="1"/>', "takes no cutoff"),
        ('<touch site="tip" cutoff="-1"/>', "cutoff"),
        ('<contact geom1="arm" body1="arm"/>', "exclude each other"),
        ('<contact data="force found"/>', "in that order"),
        ('<contact num="0"/>', "num must be"),
        ('<distance geom1="arm"/>', "needs geom2 or body2"),
        ('<distance geom1="arm" geom2="arm"/>', "to itself"),
        ('<clock name="t"/><clock name="t"/>', "same name"),
    ],
)
def test_a_wrong_sensor_is_refused_with_its_line(scene, sensor, message):
    with pytest.raises(pb.Error, match=rf"xml:3: .*{message}"):
        scene(f"{ARM}<sensor>{sensor}</sensor>")
