"""Meshes and height fields: their files, their mass, and what is said of bad ones."""

import struct
import zlib

import meshes
import numpy as np
import pytest
from meshes import CENTER, FILES, HALF, POINTS, SAVINGS, TEXTS, TRIANGLES, words

import pullback as pb

MASS_FIELDS = ("body_mass", "body_inertia", "body_ipos", "geom_pos", "geom_size")


def body_of(asset, geom='type="mesh"', compiler=""):
    return (
        f'<compiler {compiler}/><asset><mesh name="m" {asset}/></asset>'
        f'<worldbody><body><freejoint/><geom mesh="m" {geom}/></body></worldbody>'
    )


@pytest.fixture
def from_file(scene, tmp_path):
    def load(name, contents, more=""):
        (tmp_path / "mes pièces").mkdir(exist_ok=True)
        (tmp_path / "mes pièces" / name).write_bytes(contents)
        asset = f'file="{name}" inertia="exact" {more}'
        return scene(body_of(asset, compiler='meshdir="mes pièces"'))

    return load


def assert_is_box(model, center=CENTER, half=HALF):
    mass = 8000 * half.prod()
    np.testing.assert_allclose(model["body_mass"][1], mass, rtol=1e-12)
    np.testing.assert_allclose(model["body_inertia"][1], mass / 3 * (half @ half - half**2))
    np.testing.assert_allclose(model["body_ipos"][1], center, rtol=1e-12)
    np.testing.assert_allclose(model["body_iquat"][1], (1, 0, 0, 0), atol=1e-12)
    np.testing.assert_allclose(model["geom_size"][0], half, rtol=1e-12)


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_box(from_file, name):
    assert_is_box(from_file(name, FILES[name]))


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize("saving", SAVINGS)
def test_a_text_format_reads_the_same_however_it_was_saved(from_file, name, saving):
    assert_is_box(from_file(name, SAVINGS[saving](TEXTS[name])))


def test_the_axis_that_a_dae_file_calls_up_becomes_z(from_file):
    y_up = meshes.dae("Y_UP", lambda points: points[..., [0, 2, 1]] * (1, 1, -1))
    x_up = meshes.dae("X_UP", lambda points: points[..., [2, 0, 1]] * (1, -1, -1))
    assert_is_box(from_file("y.dae", y_up.encode()))
    assert_is_box(from_file("x.dae", x_up.encode()))


def test_gltf_finds_its_buffer_beside_it(from_file, tmp_path):
    document = meshes.gltf(uri="box.bin").encode()
    with pytest.raises(pb.Error, match=r"box\.bin"):
        from_file("box.gltf", document)
    (tmp_path / "mes pièces" / "box.bin").write_bytes(meshes.BUFFER)
    assert_is_box(from_file("box.gltf", document))


def test_a_mirrored_mesh_keeps_its_volume(from_file):
    model = from_file("box.obj", FILES["box.obj"], 'scale="2 -2 2"')
    assert_is_box(model, CENTER * (2, -2, 2), 2 * HALF)
    np.testing.assert_array_equal(model["mesh_scale"], [[2, -2, 2]])


def test_bare_vertices_stand_for_their_hull(scene):
    assert_is_box(scene(body_of(f'vertex="{words(POINTS)} {words(CENTER)}"')))


@pytest.mark.parametrize("name", FILES)
def test_an_empty_or_truncated_file_is_named_so(from_file, name):
    whole = FILES[name]
    with pytest.raises(pb.Error, match=rf'xml:1: mesh "m": ".*{name}" is empty'):
        from_file(name, b"")
    lengths = (30, 60, len(whole) - 6) if name == "box.obj" else range(10, len(whole) - 9, 37)
    for length in lengths:
        with pytest.raises(pb.Error, match=rf'{name}" .*truncated'):
            from_file(name, whole[:length])


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("flat.stl", meshes.binary_stl(POINTS @ np.diag([1, 1, 0]) @ np.tri(3).T), "is flat"),
        ("none.stl", meshes.binary_stl(triangles=[]), "is empty"),
        ("nan.stl", meshes.binary_stl(POINTS * (1, np.nan, 1)), "not finite"),
        ("inward.stl", meshes.binary_stl(triangles=TRIANGLES[:, ::-1]), "point inwards"),
        ("wild.ply", TEXTS["text.ply"].replace("3 0 1 3", "4 0 1 3 9999").encode(), "damaged"),
        ("big.stl", b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("box.step", b"ISO-10303-21;", "no known format"),
    ],
)
def test_a_bad_mesh_is_refused_for_its_cause(from_file, name, contents, cause):
    with pytest.raises(pb.Error, match=rf'{name}" .*{cause}'):
        from_file(name, contents)


def test_a_mesh_is_opened_only_if_it_collides_or_gives_mass(scene):
    unseen = 'type="mesh" contype="0" conaffinity="0" name="a" mass="0"/><geom name="b" size="1"'
    with pytest.warns(pb.PullbackWarning, match=r"gone\.stl\" is missing"):
        scene(body_of('file="gone.stl"', unseen))
    pair = '<contact><pair geom1="a" geom2="b"/></contact>'
    for needed in (
        body_of('file="gone.stl"'),
        body_of('file="gone.stl"', 'type="mesh" contype="0" conaffinity="0"'),
        body_of('file="gone.stl"', unseen) + pair,
    ):
        with pytest.raises(pb.Error, match=r"gone\.stl\" cannot be read"):
            scene(needed)


# A lopsided, dented octahedron, for which the four kinds of inertia differ.
DENTED = (
    'vertex="3 0 0  0 2 .5  -1 0 0  0 -1.5 .25  .25 .25 2  .125 .25 1.25" '
    'face="0 1 4  1 2 4  2 3 4  3 0 4  1 0 5  2 1 5  3 2 5  0 3 5" '
    'scale=".1 .2 .3" refpos=".5 .25 1" refquat="1 2 3 4"'
)
POSED = 'pos=".1 .2 .3" euler="10 20 30"'
FITTED = ("sphere", "capsule", "cylinder", "ellipsoid", "box")


@pytest.mark.parametrize(
    "text",
    [body_of(f'{DENTED} inertia="{kind}"', f'type="mesh" {POSED}') for kind in ("exact", "convex")]
    + [body_of(f'{DENTED} inertia="shell"', 'type="mesh"'), body_of(DENTED, 'type="mesh" mass="2"')]
    + [
        body_of(DENTED, f'type="{shape}" fitscale="1.1" {POSED}', f'fitaabb="{aabb}"')
        for shape in FITTED
        for aabb in ("false", "true")
    ],
    ids=range(14),
)
def test_mass_and_frames_are_mujocos(scene_file, text):
    mujoco = pytest.importorskip("mujoco")
    path = scene_file(text)
    model, peer = pb.load(path), mujoco.MjModel.from_xml_path(str(path))
    for name in MASS_FIELDS:
        np.testing.assert_allclose(model[name], getattr(peer, name), rtol=1e-5, atol=1e-7)
    assert abs(model["geom_quat"][0] @ peer.geom_quat[0]) == pytest.approx(1, abs=1e-10)


def png(rows):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">2I5B", len(rows[0]), len(rows), 8, 0, 0, 0, 0)
    pixels = zlib.compress(b"".join(bytes([0, *row]) for row in rows))
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
    )


def terrain(source):
    return (
        f'<asset><hfield name="h" size="1 2 3 4" {source}/></asset>'
        '<worldbody><geom type="hfield" hfield="h"/></worldbody>'
    )


HEIGHT_FILES = {
    "hills.png": png([[10, 20, 30], [40, 50, 90]]),
    "hills.bin": struct.pack("<2i6f", 2, 3, 4, 5, 9, 1, 2, 3),
}


@pytest.mark.parametrize("source", [*HEIGHT_FILES, None])
def test_heights_run_from_the_least_y_and_from_zero_to_one(scene, tmp_path, source):
    if source:
        (tmp_path / source).write_bytes(HEIGHT_FILES[source])
    model = scene(
        terrain(f'file="{source}"' if source else 'nrow="2" ncol="3" elevation="1 2 3 4 5 9"')
    )
    np.testing.assert_array_equal(model["hfield_data"], np.array([3, 4, 8, 0, 1, 2]) / 8)
    np.testing.assert_array_equal(model["hfield_size"], [[1, 2, 3, 4]])


@pytest.mark.parametrize("source", HEIGHT_FILES)
def test_truncated_heights_are_named_so(scene, tmp_path, source):
    (tmp_path / source).write_bytes(HEIGHT_FILES[source][:-20])
    with pytest.raises(pb.Error, match=rf'{source}" .*truncated'):
        scene(terrain(f'file="{source}"'))


def test_a_grid_must_match_its_elevations(scene):
    with pytest.raises(pb.Error, match="elevation has 3 numbers, but nrow times ncol is 4"):
        scene(terrain('nrow="2" ncol="2" elevation="1 2 3"'))
    with pytest.raises(pb.Error, match="2 by 2 is least"):
        scene(terrain('nrow="1" ncol="2"'))
