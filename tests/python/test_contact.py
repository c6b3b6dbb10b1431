"""Contact between shapes that have no closed form, judged by how bodies come to rest."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
from rigs import central_difference, noise, on_last_row

import pullback as pb

SCENES = Path(__file__).resolve().parents[2] / "examples" / "scenes"

CORNERS = " ".join(f"{x} {y} {z}" for x, y, z in product((-1, 1), repeat=3))
ASSETS = f"""
<asset>
  <mesh name="cube" vertex="{CORNERS}" scale="0.1 0.1 0.1"/>
  <hfield name="level" nrow="6" ncol="6" size="1 1 0.1 0.2"/>
</asset>
"""
BOX = 'type="box" size="0.1 0.1 0.1"'
CUBE = 'type="mesh" mesh="cube"'

# The top of each ground is at z = 0, and each shape reaches 0.1 below its centre.
GROUNDS = {
    "plane": 'type="plane" size="1 1 1"',
    "box": 'type="box" size="1 1 0.1" pos="0 0 -0.1"',
    "cylinder": 'type="cylinder" size="0.5 0.1" pos="0 0 -0.1"',
    "mesh": f'{CUBE} pos="0 0 -0.1"',
    "field": 'type="hfield" hfield="level"',
}
SHAPES = {
    "sphere": 'size="0.1"',
    "capsule": 'type="capsule" size="0.1 0.05" euler="90 0 0"',
    "ellipsoid": 'type="ellipsoid" size="0.2 0.15 0.1"',
    "can": 'type="cylinder" size="0.08 0.1"',
    "roller": 'type="cylinder" size="0.1 0.05" euler="90 0 0"',
    "box": BOX,
    "cube": CUBE,
}


def body(geom, pos="0.01 0.02 0.1", euler="0 0 20"):
    return f'<body pos="{pos}" euler="{euler}"><freejoint/><geom {geom}/></body>'


def world(ground, *bodies):
    return f"{ASSETS}<worldbody><geom {GROUNDS[ground]}/>{''.join(bodies)}</worldbody>"


def peer_heights(path, steps):
    mujoco = pytest.importorskip("mujoco")
    model = mujoco.MjModel.from_xml_path(str(path))
    data = mujoco.MjData(model)
    mujoco.mj_step(model, data, steps)
    return data.qpos[2::7]


def test_ten_boxes_rest_and_stay():
    model = pb.load(SCENES / "stack.xml")
    out = pb.rollout(model, steps=3000, every=1000, observe=["qpos", "qvel"])
    assert np.abs(out["qvel"][1:]).max() < 1e-9
    np.testing.assert_allclose(out["qpos"][-1], out["qpos"][1], atol=1e-9)
    assert out["qpos"][-1][2::7] == pytest.approx(
        peer_heights(SCENES / "stack.xml", 3000), abs=1e-9
    )


def test_ten_shifted_and_twisted_boxes_rest_and_stay(scene_file):
    shifts = noise(10, 3) * [0.005, 0.005, 20]
    boxes = [
        body('type="box" size="0.1 0.1 0.05"', f"{x} {y} {0.05 + 0.1 * k}", f"0 0 {yaw}")
        for k, (x, y, yaw) in enumerate(shifts)
    ]
    path = scene_file(world("plane", *boxes))
    out = pb.rollout(pb.load(path), steps=4000, every=1000, observe=["qpos", "qvel"])
    assert np.abs(out["qvel"][-1]).max() < 1e-3
    np.testing.assert_allclose(out["qpos"][-1], out["qpos"][-2], atol=1e-3)
    assert out["qpos"][-1][2::7] == pytest.approx(peer_heights(path, 4000), abs=1e-3)


def test_drums_with_rough_ends_stack(scene):
    angles = np.linspace(0, 2 * np.pi, 64, endpoint=False)
    points = np.array([[np.cos(a), np.sin(a), z] for a in angles for z in (-0.5, 0.5)]) / 10
    points += 1e-5 * noise(*points.shape)
    asset = f'<asset><mesh name="drum" vertex="{" ".join(map(str, points.flat))}"/></asset>'
    drums = [
        body('type="mesh" mesh="drum"', f"{0.004 * k} 0 {0.05 + 0.101 * k}", f"0 0 {17 * k}")
        for k in range(4)
    ]
    out = pb.rollout(scene(asset + world("plane", *drums)), steps=1500, observe=["xpos", "qvel"])
    assert np.abs(out["qvel"][-300:]).max() < 1e-2
    assert out["xpos"][-1, -1] == pytest.approx([0.012, 0, 0.349], abs=1e-3)


def test_fifty_mixed_shapes_rest_and_stay():
    model = pb.load(SCENES / "heap.xml")
    out = pb.rollout(model, steps=1200, every=100, observe=["xpos", "qvel"])
    speeds = np.linalg.norm(out["qvel"].reshape(13, 50, 6)[..., :3], axis=-1)
    assert speeds[1].max() > 0.1
    assert speeds[7:].max() < 1e-3
    assert np.abs(out["xpos"][-1] - out["xpos"][7]).max() < 1e-3
    places = out["xpos"][-1, 1:]
    assert np.abs(places[:, :2]).max() < 0.25
    assert places[:, 2].min() > 0.015


@pytest.mark.parametrize("ground", GROUNDS)
def test_resting_heights_are_the_peers(scene_file, ground):
    for name, geom in SHAPES.items():
        path = scene_file(world(ground, body(geom)))
        out = pb.rollout(pb.load(path), steps=500, every=500, observe=["qpos", "qvel"])
        assert np.abs(out["qvel"][-1]).max() < 1e-3, name
        if ground == "field":  # MuJoCo's can sinks 1.5 mm further into a level field than a plane
            path = scene_file(world("plane", body(geom)))
        assert out["qpos"][-1, 2] == pytest.approx(peer_heights(path, 500)[0], abs=1e-3), name


@pytest.mark.parametrize("ground", ["plane", "box", "cylinder", "field"])
def test_a_mesh_cube_tumbles_as_the_box_does(scene, ground):
    box, cube = (
        pb.rollout(
            scene(world(ground, body(geom, "0 0 0.3", "20 30 10"))), steps=700, observe=["xpos"]
        )["xpos"]
        for geom in (BOX, CUBE)
    )
    assert box[-1, 1, 2] == pytest.approx(0.1, abs=1e-3)
    np.testing.assert_allclose(cube, box, atol=1e-6)


@pytest.mark.parametrize("shape", ["sphere", "capsule", "box"])
def test_a_level_field_is_a_plane_to_slide_on(scene, shape):
    values = {"qvel": [0.9, 0.6, 0, 0, 0, 0], "geom_friction": np.full((2, 3), 0.02)}
    # A pyramid would differ: only on a plane do its edges follow a capsule's axis.
    models = (scene(world(g, body(SHAPES[shape])), cone="elliptic") for g in ("plane", "field"))
    plane, field = (pb.rollout(m, steps=400, values=values, observe=["xpos"]) for m in models)
    assert plane["xpos"][-1, 1, 0] > 0.5
    np.testing.assert_allclose(field["xpos"], plane["xpos"], atol=1e-3)


@pytest.mark.parametrize("ground", GROUNDS)
def test_a_margin_holds_a_shape_off_by_its_width(scene, ground):
    for name, geom in SHAPES.items():
        model = scene(world(ground, body(f'{geom} margin="0.02"', "0.01 0.02 0.12")))
        height = pb.rollout(model, steps=200, observe=["qpos"])["qpos"][-1, 2]
        assert height == pytest.approx(0.12, abs=1e-3), name


@pytest.mark.parametrize("name", ["geom_size", "mesh_scale", "hfield_size", "hfield_data"])
def test_a_landing_has_the_gradient_of_differences(name):
    model = pb.load(SCENES / "terrain.xml", tolerance=1e-14)
    weights, along = noise(*model["qpos"].shape), model[name] * noise(*model[name].shape)

    def loss(value):
        out = pb.rollout(model, steps=80, values={name: value}, observe=["qpos"])
        return out["qpos"][-1] @ weights

    out, back = pb.vjp(model, steps=80, values={name: model[name]}, observe=["qpos"])
    gradient = np.sum(back(on_last_row(out, "qpos", weights))[name] * along)
    assert abs(gradient) > 1e-4
    assert gradient == pytest.approx(central_difference(loss, model[name], along, 1e-7), rel=1e-5)


def test_three_settled_boxes_weigh_on_the_floor(scene):
    boxes = [body(BOX, f"0 0 {0.1 + 0.2 * k}", f"0 0 {20 * k}") for k in range(3)]
    sensor = '<sensor><contact body1="world" reduce="netforce" data="force"/></sensor>'
    model = scene(world("plane", *boxes) + sensor)
    values = {"body_mass": model["body_mass"]}
    out, back = pb.vjp(model, steps=1000, values=values, observe=["sensordata"])
    assert out["sensordata"][-1, 2] == pytest.approx(24 * 9.81)
    gradient = back(on_last_row(out, "sensordata", [0, 0, 1]))["body_mass"]
    assert gradient[1:] == pytest.approx([9.81] * 3)


def test_a_spheres_distance_from_a_mesh_cube(scene):
    model = scene(
        f"""{ASSETS}
        <worldbody>
          <geom name="cube" {CUBE}/>{body('name="ball" size="0.1"', "0.6 0.03 -0.02")}
        </worldbody>
        <sensor><distance geom1="cube" geom2="ball" cutoff="1"/></sensor>"""
    )
    values = {name: model[name] for name in ("qpos", "geom_size")}
    out, back = pb.vjp(model, steps=1, values=values, observe=["sensordata"])
    gradients = back({"sensordata": np.array([[1.0], [0.0]])})
    assert out["sensordata"][0, 0] == pytest.approx(0.4, abs=1e-8)
    assert gradients["qpos"] == pytest.approx([1, 0, 0, 0, 0, 0, 0], abs=1e-12)
    assert gradients["geom_size"][1] == pytest.approx([-1, 0, 0], abs=1e-12)


def test_a_scale_or_size_that_leaves_no_solid_is_named(scene):
    model = scene(world("field", body(CUBE)))
    with pytest.raises(ValueError, match=r"mesh_scale\[cube\] makes the mesh flat"):
        pb.rollout(model, steps=1, values={"mesh_scale": [[0.1, 0, 0.1]]}, observe=["qpos"])
    with pytest.raises(ValueError, match=r"hfield_size\[level\].*no base"):
        pb.rollout(model, steps=1, values={"hfield_size": [[1, 1, 0.1, 0]]}, observe=["qpos"])
