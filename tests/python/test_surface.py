"""Liquid surfaces, from Python and from `pullback mesh`."""

import dataclasses
import pickle

import numpy as np
import pytest
from command import pullback, pullback_json, write_scene
from grids import read_grid

import pullback as pb

SPACING = 0.02
CENTRES = np.indices((7, 6, 6)).reshape(3, -1).T + 0.5
# Single precision holds them, so every format has the same bits.
BLOCK = SPACING * (CENTRES + np.random.default_rng(0).uniform(-0.2, 0.2, CENTRES.shape))
BLOCK = BLOCK.astype(np.float32).astype(float)
LINES = "".join(f"{x!r} {y!r} {z!r}\n" for x, y, z in BLOCK.tolist())
TEXTS = {
    "xyz": LINES,
    "txt": LINES,
    "csv": "id,x,y,z\n" + "".join(f"7,{line.replace(' ', ',')}\n" for line in LINES.splitlines()),
    "obj": "".join(f"v {line}\n" for line in LINES.splitlines()),
    "ply": f"ply\nformat ascii 1.0\nelement vertex {len(BLOCK)}\nproperty float x\n"
    f"property float y\nproperty float z\nend_header\n{LINES}",
    "vtk": "# vtk DataFile Version 3.0\nfluid\nASCII\nDATASET POLYDATA\n"
    f"POINTS {len(BLOCK)} float\n{LINES}",
    **{
        extension: f'<VTKFile type="{kind}"><{kind}><Piece NumberOfPoints="{len(BLOCK)}"><Points>'
        f'<DataArray type="Float64" NumberOfComponents="3" format="ascii">{LINES}</DataArray>'
        f"</Points></Piece></{kind}></VTKFile>"
        for extension, kind in {"vtu": "UnstructuredGrid", "vtp": "PolyData"}.items()
    },
}
SCENE = """<pullback version="1"><option timestep="0.002"/>
  <mpm name="pool" material="liquid">
    <shape type="box" size="0.02 0.02 0.02" pos="0 0 0.1"/></mpm>
  <mpm name="jet" material="liquid">
    <emitter size="0.015" pos="0.2 0 0.2" direction="0 0 -1" speed="2" duration="0.03"/></mpm>
  <tool name="ball" type="sphere" size="0.01" pos="0.5 0 0.1"/>
</pullback>"""


def volume(surface):
    return np.linalg.det(surface.vertices[surface.triangles]).sum() / 6


def assert_is_of(survey, particles, **keywords):
    wanted = pb.surface(particles, **keywords)
    assert (survey["particle_count"], survey["cell_count"]) == (
        len(particles),
        len(wanted.triangles),
    )
    assert survey["volume"] == pytest.approx(volume(wanted), rel=1e-9)


def refusal(*words):
    return pullback("mesh", *words, status=2).stderr


def test_a_block_has_a_closed_surface_with_outward_normals():
    surface = pb.surface(BLOCK)
    assert surface.spacing == pytest.approx(SPACING, rel=0.1)  # so small a body has no bulk
    assert 0.7 < volume(surface) / (len(BLOCK) * SPACING**3) < 1  # its edges are rounded off
    edges = {
        (a, b)
        for row in surface.triangles.tolist()
        for a, b in zip(row, row[1:] + row[:1], strict=True)
    }
    assert len(edges) == surface.triangles.size and edges == {(b, a) for a, b in edges}
    a, b, c = surface.vertices[surface.triangles].swapaxes(0, 1)
    facing = (np.cross(b - a, c - a) * surface.normals[surface.triangles].sum(axis=1)).sum(axis=1)
    assert (facing > 0).mean() > 0.99
    assert np.array_equal(pickle.loads(pickle.dumps(surface)).vertices, surface.vertices)


@pytest.mark.parametrize(
    ("particles", "keywords", "message"),
    [
        (BLOCK[:, :2], {}, r"expected shape \(count, 3\)"),
        (BLOCK, {"spacing": 0}, "spacing must be above 0"),
        (BLOCK, {"level": 2}, "the level is 2"),
        (BLOCK[:1], {}, "give the spacing"),
        ([[0, 0, 0], [0, np.nan, 0]], {"spacing": 1}, "particle 1 is not finite"),
    ],
)
def test_bad_arguments(particles, keywords, message):
    with pytest.raises(ValueError, match=message):
        pb.surface(particles, **keywords)


def read_obj(path):
    rows = [line.split() for line in path.read_text().splitlines()]
    vertices, normals = ([row[1:] for row in rows if row[0] == key] for key in ("v", "vn"))
    faces = np.array([[c.split("//") for c in row[1:]] for row in rows if row[0] == "f"], int)
    assert np.array_equal(faces[..., 0], faces[..., 1])
    return np.array(vertices, float), np.array(normals, float), faces[..., 0] - 1


def read_ply(path):
    head, data = path.read_bytes().split(b"end_header\n", 1)
    count = int(head.split(b"element vertex")[1].split()[0])
    points = np.frombuffer(data, [("at", "<f8", 3), ("normal", "<f4", 3)], count)
    faces = np.frombuffer(data[points.nbytes :], [("count", "u1"), ("corners", "<i4", 3)])
    assert (faces["count"] == 3).all() and b"element face %d\n" % len(faces) in head
    return points["at"], points["normal"], faces["corners"]


def read_vtk(path):
    def section(name, kind, width):
        head, data = path.read_bytes().split(name, 1)[1].split(b"\n", 1)
        rows = int(head.split()[0]) if width else len(points)
        return np.frombuffer(data, kind, rows * (width or 3)).reshape(rows, -1)

    points = section(b"\nPOINTS", ">f8", 3)
    return points, section(b"\nVECTORS Normals", ">f4", 0), section(b"\nCELLS", ">i4", 4)[:, 1:]


def read_vtu(path):
    grid = read_grid(path)
    return grid["points"], grid["Normals"], grid["connectivity"].reshape(-1, 3)


@pytest.mark.parametrize("read", [read_obj, read_ply, read_vtk, read_vtu])
def test_each_format_holds_the_surface(read, tmp_path):
    path = tmp_path / f"water.{read.__name__[-3:]}"
    surface = pb.surface([[0, 0, 0], [0.02, 0, 0], [1e7, 0, 0]], SPACING)
    surface.save(path)
    vertices, normals, triangles = read(path)
    np.testing.assert_allclose(vertices, surface.vertices, rtol=0, atol=2e-8)
    np.testing.assert_allclose(normals, surface.normals, atol=1e-6)
    assert np.array_equal(triangles, surface.triangles)
    pb.surface(np.empty((0, 3))).save(path)
    assert 0 < path.stat().st_size < 1500


def test_a_failed_save_leaves_the_earlier_file(tmp_path):
    surface, path = pb.surface(BLOCK), tmp_path / "water.obj"
    path.write_text("earlier")
    with pytest.raises(ValueError, match="triangle 0 has vertex -"):
        dataclasses.replace(surface, triangles=-1 - surface.triangles).save(path)
    with pytest.raises(ValueError, match=r"ends in \.obj, \.ply"):
        surface.save(tmp_path / "water.stl")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize("extension", TEXTS)
def test_the_command_reads_each_format(extension, tmp_path):
    path = tmp_path / f"water.{extension}"
    path.write_text(TEXTS[extension])
    assert_is_of(pullback_json("mesh", path, "--particles"), BLOCK)


def test_the_commands_flags_are_the_functions(tmp_path):
    np.save(path := tmp_path / "water.npy", 1024 * BLOCK)
    keywords = {"spacing": 0.021, "cell": 0.013, "radius": 0.05, "level": 0.4, "threads": 2}
    words = [word for name, value in keywords.items() for word in (f"--{name}", value)]
    words += ["--scale", 1 / 1024, "--isotropic", "--output", tmp_path / "water.ply"]
    assert "volume" in pullback("mesh", path, *words).stdout
    wanted = pb.surface(BLOCK, isotropic=True, **keywords)
    assert np.array_equal(read_ply(tmp_path / "water.ply")[0], wanted.vertices)


@pytest.mark.parametrize("order", "CF")
def test_a_frame_of_an_array(order, tmp_path):
    frames = np.array([BLOCK * (1 + k / 8) for k in range(9)], order=order)
    np.save(tmp_path / "water.npy", frames)
    np.savez_compressed(tmp_path / "water.npz", x=frames, v=frames + 1, time=np.arange(9))
    assert_is_of(pullback_json("mesh", tmp_path / "water.npy"), frames[-1])
    assert_is_of(
        pullback_json("mesh", tmp_path / "water.npz", "--field=x", "--frame=-4"), frames[5]
    )
    assert "choose a field from x, v" in refusal(tmp_path / "water.npz")
    assert "no frame 9: it has 9" in refusal(tmp_path / "water.npy", "--frame", 9)


@pytest.mark.parametrize("extension", ["npz", "csv", "pvd"])
def test_the_files_of_a_run(extension, tmp_path):
    scene, path = write_scene(tmp_path, SCENE), tmp_path / f"run.{extension}"
    fields = ["pool.pos", "jet.pos", "jet.vel", "jet.released"]
    observed = [] if extension == "pvd" else ["--observe", ",".join(fields)]
    pullback("run", scene, "--steps", 8, "--every", 4, "--output", path, *observed)
    out = pb.rollout(pb.load(scene), 8, observe=fields, every=4)
    released = int(out["jet.released"][1].item())
    assert 0 < released < out["jet.pos"].shape[1]
    wanted = pb.surface(out["jet.pos"][1, :released], 0.01)
    given = [] if extension == "pvd" else ["--spacing", 0.01]
    survey = pullback_json("mesh", path, "--particles", "--field", "jet", "--frame", 1, *given)
    assert (survey["particle_count"], survey["frame"], survey["frame_count"]) == (released, 1, 3)
    assert survey["spacing"] == pytest.approx(0.01)
    assert survey["volume"] == pytest.approx(volume(wanted), rel=1e-3)
    assert 'no particles named "ink", but pool' in refusal(path, "--particles", "--field", "ink")


@pytest.mark.parametrize(
    ("name", "text", "words", "message"),
    [
        ("a.xyz", "0 0 0\n1 0 0\n0 oops 1\n0 0 1\n", [], "a.xyz:3"),
        ("a.csv", "x,y\n0,0\n1,0\n", ["--particles"], '"z"'),
        ("a.csv", TEXTS["csv"], [], "add --particles"),
        ("a.ply", TEXTS["ply"], [], "add --particles"),
        ("a.vtk", TEXTS["vtk"], ["--isotropic"], "add --particles"),
        ("a.vtk", TEXTS["vtk"][:900], ["--particles"], "truncated"),
        ("a.xyz", "0 0 0\n", [], "give the spacing"),
        ("a.xyz", LINES, ["--field", "water"], "names no fields"),
        ("a.xyz", LINES, ["--output", "a.msh"], "ends in .obj, .ply, .vtk or .vtu"),
        ("a.xyz", LINES, ["--hole", "0,0"], "does not apply to particles"),
        ("a.npz", LINES, [], "cannot be read as an NPZ file"),
        ("a.pvd", "<VTKFile><Collection/></VTKFile>", [], "lists no <DataSet>"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_the_command_refuses(name, text, words, message, tmp_path):
    (tmp_path / name).write_text(text)
    assert message in refusal(tmp_path / name, *words)


def test_a_damaged_archive_is_refused(tmp_path):
    np.savez(path := tmp_path / "water.npz", np.array([BLOCK] * 9))
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)
    assert "CRC" in refusal(path, "--frame", 0)


def test_missing_particles_are_reported(tmp_path):
    np.save(path := tmp_path / "water.npy", np.vstack([BLOCK, [0, np.nan, 0]]))
    survey = pullback_json("mesh", path)
    assert_is_of(survey, BLOCK)
    assert "left out: 1 of them" in survey["warnings"][0]
    np.save(path, np.empty((0, 3)))
    assert "the surface is empty" in pullback_json("mesh", path)["warnings"][0]
