"""Lidars and depth cameras, against closed forms and rangefinders."""

import numpy as np
import pytest
from command import SCENES

import pullback as pb

FLOOR = '<geom type="plane" size="0 0 1"/>'
TETRAHEDRON = '<asset><mesh name="m" vertex="-1 -1 0  2 -1 0  -1 2 0  0 0 0.5"/></asset>'


def scene(sensors, world=FLOOR, site="", rest=""):
    return pb.loads(
        f"""<pullback version="1">{rest}<worldbody>{world}
        <body pos="0 0 2"><freejoint/><geom size="0.1"/><site name="eye" {site}/></body></worldbody>
        <sensor>{sensors}</sensor></pullback>"""
    )


def test_a_camera_over_a_floor_has_one_depth_and_a_pinholes_points():
    model = scene('<depth name="c" site="eye" resolution="4 2" fovy="90"/>')
    np.testing.assert_allclose(model["c.depth"], np.full((2, 4), 2.0))
    wanted = [[[x, y, 0] for x in (-3, -1, 1, 3)] for y in (1, -1)]
    np.testing.assert_allclose(model["c.points"], wanted, atol=1e-14)


def test_a_lidar_goes_once_round_and_from_the_first_elevation_to_the_last():
    model = scene('<lidar name="l" site="eye" rays="4 3" elevation="-60 0" range="0 9"/>')
    np.testing.assert_allclose(model["l.distance"].T, [[2 / np.sin(np.pi / 3), 4, 9]] * 4)
    wanted = np.sqrt(12) * np.array([[-1, 0, 0], [0, -1, 0], [1, 0, 0], [0, 1, 0]])
    np.testing.assert_allclose(model["l.points"][1], wanted, atol=1e-14)
    fan = scene('<lidar name="l" site="eye" rays="3 1" azimuth="0 90" range="0 1"/>')["l.points"]
    np.testing.assert_allclose(np.arctan2(fan[0, :, 1], fan[0, :, 0]), [0, np.pi / 4, np.pi / 2])


def test_parallel_rays_map_heights():
    step = '<geom type="box" size="1 5 0.5" pos="1 0 0"/>'
    model = scene('<lidar name="l" site="eye" rays="2 2" size="1 1"/>', FLOOR + step)
    np.testing.assert_allclose(model["l.distance"], [[2, 1.5], [2, 1.5]])


def test_the_near_end_of_the_range_is_passed_through():
    lid = '<geom type="box" size="1 1 0.01" pos="0 0 1.8"/>'
    sensors = "".join(
        f'<lidar name="{name}" site="eye" directions="0 0 -5" range="{near} 3"/>'
        for name, near in (("all", 0), ("far", 0.3))
    )
    model = scene(sensors, FLOOR + lid)
    np.testing.assert_allclose([model["all.distance"], model["far.distance"]], [[0.19], [2]])


def test_every_ray_reads_as_a_rangefinder_does_among_many_geoms():
    rng = np.random.default_rng(0)

    def numbers(values):
        return " ".join(map(str, values))

    world = FLOOR + "".join(
        f'<geom type="{kind}" size="{numbers(rng.uniform(0.1, 0.5, 3))}" '
        f'pos="{numbers(rng.uniform(-3, 3, 3) + np.array([0, 0, 2]))}" '
        f'euler="{numbers(rng.uniform(0, 90, 3))}"/>'
        for kind in ["sphere", "capsule", "ellipsoid", "cylinder", "box"] * 12
    )
    patterns = {
        "a": 'lidar rays="40 5" elevation="-50 80"',
        "b": 'lidar rays="7 2" elevation="-20 20"',
        "c": 'lidar rays="9 9" size="2 2"',
        "d": 'depth resolution="20 10" fovy="100"',
    }
    sensors = "".join(
        f'<{text} name="{name}" site="eye" range="0 50"/>' for name, text in patterns.items()
    )
    model, empty = (scene(sensors, geoms, 'euler="20 10 5"') for geoms in (world, ""))
    short = scene(sensors.replace("0 50", "0 1e-3"), "", 'euler="20 10 5"')
    far, near, found = (
        np.vstack([m[f"{name}.points"].reshape(-1, 3) for name in patterns])
        for m in (empty, short, model)
    )
    origins = near - (far - near) * 1e-3 / (50 - 1e-3)
    sites = "".join(
        f'<site name="{i}" pos="{numbers(origin)}" zaxis="{numbers(end - origin)}"/>'
        for i, (origin, end) in enumerate(zip(origins, far, strict=True))
    )
    finders = "".join(f'<rangefinder site="{i}"/>' for i in range(len(far)))
    ranges = pb.loads(
        f"<mujoco><worldbody>{world}<body>{sites}</body></worldbody><sensor>{finders}</sensor></mujoco>"
    )["sensordata"]
    reaches = np.linalg.norm(far - origins, axis=1)
    wanted = np.where(ranges < 0, reaches, np.minimum(ranges, reaches))
    np.testing.assert_allclose(np.linalg.norm(found - origins, axis=1), wanted, atol=1e-7)
    assert (wanted < 4).sum() > 150 and (ranges < 0).sum() > 30


def test_ghosts_are_seen_only_by_choice_with_their_meshes_and_a_gradient():
    ghosts = "".join(
        f'<ghost name="{name}"><body pos="0 0 {z}"><joint type="slide"/>'
        '<geom type="mesh" mesh="m"/></body></ghost>'
        for name, z in (("low", 0.25), ("high", 1))
    )
    sensors = '<lidar name="a" site="eye" directions="0 0 -1"/>'
    sensors += '<lidar name="b" site="eye" directions="0 0 -1" ghosts="low"/>'
    model = scene(sensors, rest=TETRAHEDRON + ghosts)
    np.testing.assert_allclose([model["a.distance"], model["b.distance"]], [[2], [1.25]])
    values = {"low.qpos": [[0.1]], "high.qpos": [[0.0]]}
    out, back = pb.vjp(model, 1, values, ["b.distance"])
    gradients = back({"b.distance": np.array([[1.0], [0.0]])})
    assert out["b.distance"][0] == pytest.approx(1.15)
    assert gradients["low.qpos"] == pytest.approx(-1) and gradients["high.qpos"] == 0


def test_a_site_of_the_world_sees_the_worlds_geoms():
    model = scene(
        '<depth name="c" site="mast" resolution="1 1"/>', FLOOR + '<site name="mast" pos="3 0 1"/>'
    )
    assert model["c.depth"] == [[1]]


def test_threads_change_no_pixel():
    model = pb.loads((SCENES / "sensor_rays.xml").read_text().replace("32 24", "96 64"))
    one, three = (
        pb.rollout(model, 2, observe="camera.depth", threads=n)["camera.depth"] for n in (1, 3)
    )
    assert np.array_equal(one, three) and len(np.unique(one)) > 1000


@pytest.mark.parametrize(
    ("sensor", "message"),
    [
        ('<depth name="c" site="eye"/>', "needs resolution"),
        ('<depth name="c" site="eye" resolution="9999 9999"/>', "product is at most"),
        ('<depth name="c" site="eye" resolution="2 2" fovy="180"/>', "fovy must be"),
        ('<depth site="eye" resolution="2 2"/>', "needs a name"),
        ('<depth name="c" site="eyes" resolution="2 2"/>', 'did you mean "eye"'),
        ('<lidar name="l" site="eye" rays="4 2"/>', "need an elevation"),
        ('<lidar name="l" site="eye" directions="0 0 0"/>', "directions is zero"),
        ('<lidar name="l" site="eye" rays="4 1" range="2 1"/>', "greater far distance"),
        ('<lidar name="l" site="eye" rays="4 1" ghosts="goal"/>', 'unknown ghost "goal"'),
    ],
)
def test_a_wrong_scanner_is_refused_with_its_line(sensor, message):
    with pytest.raises(pb.SceneError, match=f":3: .*{message}"):
        scene(sensor)


def test_mjcf_has_none_of_these_sensors():
    with pytest.raises(pb.SceneError, match="make the root <pullback"):
        pb.loads('<mujoco><sensor><lidar name="l"/></sensor></mujoco>')
