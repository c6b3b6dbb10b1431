"""Bodies of particles through the public interface: their files, and what they are saved to."""

import io
import pickle

import numpy as np
import pytest
from command import SCENES
from sourced import assert_same_model

import pullback as pb

pytestmark = pytest.mark.filterwarnings("error")


def scene(body):
    return f'<pullback version="1"><mpm name="m">{body}</mpm></pullback>'


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


POINTS = np.random.default_rng(0).uniform(0.25, 0.5, (12, 3)).astype(np.float32)
PLY = (
    b"ply\nformat binary_little_endian 1.0\nelement vertex 12\nproperty double x\n"
    b"property double y\nproperty double z\nend_header\n" + POINTS.astype("<f8").tobytes()
)


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("p.npy", npy(POINTS)),
        ("p.npy", npy(np.asfortranarray(POINTS, ">f8"))),
        ("p.npy", npy(POINTS.reshape(3, 4, 3))),
        ("p.npy", npy(np.asfortranarray(POINTS.reshape(3, 4, 3)))),
        ("p.PLY", PLY),
    ],
    ids=["plain", "by columns", "image", "image by columns", "ply"],
)
def test_binary_points_keep_their_order(name, contents):
    model = pb.loads(scene(f'<points file="{name}"/>'), assets={name: contents})
    np.testing.assert_array_equal(model["m.pos"], POINTS)


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("p.npy", npy(POINTS.T), r"save one of shape \(N, 3\)"),
        ("p.npy", npy(POINTS)[:-8], "is cut short"),
        ("p.ply", PLY[:-8], "is truncated"),
        ("p.obj", (SCENES / "meshes/star.obj").read_bytes(), "has faces: give it as a <shape>"),
    ],
    ids=["transposed", "short array", "short ply", "mesh"],
)
def test_a_wrong_point_file_is_named(name, contents, message):
    with pytest.raises(pb.Error, match=f'points in mpm "m": "{name}" .*{message}'):
        pb.loads(scene(f'<points file="{name}"/>'), assets={name: contents})


def test_parts_of_a_mesh_that_overlap_count_once():
    corners = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]])
    text = "".join(f"v {x} {y} {z}\n" for x, y, z in [*corners, *(corners + 0.1)])
    text += "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\nf 5 7 6\nf 5 6 8\nf 5 8 7\nf 6 7 8\n"
    model = pb.loads(scene('<shape file="two.obj" scale="0.1"/>'), assets={"two.obj": text})
    volume = model["m.volume"] * len(model["m.pos"])
    np.testing.assert_allclose(volume, 1e-3 * (2 - 0.7**3) / 6, rtol=3e-3)


def test_a_mesh_with_a_hole_is_filled_with_a_warning():
    text = (SCENES / "meshes/star.obj").read_text()
    shape = scene('<shape file="s.obj" scale="0.1" pos="0 0 0.1"/><shape size=".02" pos="0 0 .5"/>')
    whole = pb.loads(shape, assets={"s.obj": text})
    with pytest.warns(UserWarning, match="has 3 open edges"):
        holed = pb.loads(shape, assets={"s.obj": text.replace("f 1 2 21\n", "")})
    assert len(holed["m.pos"]) == pytest.approx(len(whole["m.pos"]), rel=0.03)


@pytest.mark.parametrize("name", ["jelly", "beam", "pour", "muscle"])
def test_bodies_survive_saving_pickling_and_reloading(name, tmp_path):
    model = pb.load(SCENES / f"mpm_{name}.xml")
    assert_same_model(model.reload(), model)
    rng = np.random.default_rng(0)
    values = {
        field: model[field] * rng.uniform(0.9, 1, model[field].shape)
        for field in model.fields
        if field.endswith((".young", ".fibre", ".activation", ".vel"))
    }
    pickle.loads(pickle.dumps(model)).save(tmp_path / "saved.xml", values)
    observe = [field for field in model.fields if field.endswith(".pos")]
    wanted = pb.rollout(model, steps=3, values=values | stepped(values), observe=observe)
    got = pb.rollout(pb.load(tmp_path / "saved.xml"), steps=3, observe=observe)
    for field in observe:
        np.testing.assert_array_equal(got[field], wanted[field])


def stepped(values):
    return {name: np.tile(value, (3, 1)) for name, value in values.items() if "activation" in name}


def test_no_vertex_of_an_obj_file_is_dropped():
    text = "v .5 -.25 .5\r\n  v 0 0 0.5 # 2 of 4\nv 0 0.25 0.5 1 0 0 1\nv\t0.25 0 1 2\n"
    points = scene('<points file="p.obj"/>')
    model = pb.loads(points, assets={"p.obj": text})
    (positions,) = (model[name] for name in model.fields if name.endswith(".pos"))
    assert positions.tolist() == [[0.5, -0.25, 0.5], [0, 0, 0.5], [0, 0.25, 0.5], [0.125, 0, 0.5]]
    with pytest.raises(pb.Error, match='a vertex that is not three numbers: "v 1 x 2"'):
        pb.loads(points, assets={"p.obj": "v 1 x 2\n" + text})
