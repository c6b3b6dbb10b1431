"""Bodies on meshes as users see them: their cells, replays, VTK series and the command."""

import numpy as np
import pytest
from command import SCENES, pullback, pullback_json, read_columns, write_scene
from grids import LINE, QUADRILATERAL, TETRAHEDRON, TRIANGLE, read_series
from pages import clouds, records

import pullback as pb

BEAM = """<fem name="beam" young="1e5" per_element="young" pos="0 0 0.3">
  <shape type="box" size="0.08 0.02 0.02" counts="8 2 2"/>
  <paint type="box" size="0.02 1 1" young="3e5"/><pin name="wall" side="-x"/>{}
</fem>"""
SKIN = '<skin vertices="0 0 0  0.05 0 0  0.05 0.01 0" triangles="0 1 2"/>'
ROPE = """<spring name="rope" stiffness="50" damping="0.1" mass="0.01" pos="0 0.2 0.3">
  <line fromto="0 0 0  0.1 0 0" counts="4"/><pin name="hook" vertices="0"/>
</spring>"""
PLATE = """<heat name="plate" basis="quadratic" conductivity="50" capacity="1e3" temperature="300"
      per_element="conductivity" pos="0 -0.2 0">
  <rectangle name="all_of_it" size="0.1 0.05" counts="6 3" cells="quadrilaterals"/>
  <fixed name="hot" side="-x" temperature="350"/><probe name="middle" pos="0 0 0"/>
</heat>"""


def scene(*bodies):
    return f'<pullback version="1"><option timestep="0.004"/>{"".join(bodies)}</pullback>'


ALL = scene(BEAM.format(SKIN), ROPE, PLATE)


@pytest.fixture(scope="module")
def model():
    return pb.loads(ALL)


@pytest.fixture(scope="module")
def out(model):
    shown = ("pos", "vel", "temperature", "von_mises", "stress", "tension", "skin", "flux")
    return pb.rollout(model, 12, observe=[name for name in model if name.endswith(shown)], every=3)


def bodies(html):
    """Each with its mesh's record, and its `points` at every moment."""
    meshes, found = records(html, "mesh"), []
    for body in clouds(html):
        body = meshes[body["mesh"]] | body
        body["rest"] = body["origin"] + body["rest"].reshape(-1, 3)
        body["cells"] = body["cells"].reshape(-1, body["width"])
        moves = np.stack([body[axis] for axis in "xyz"], axis=-1) if "x" in body else 0
        found.append(body | {"points": body["rest"] + moves})
    return found


def test_a_model_tells_its_cells_and_parts(model):
    assert list(model.meshes) == ["beam", "beam.skin", "rope", "plate"]
    beam, rest = model.meshes["beam"], model["beam.rest"]
    assert (beam.type, beam.cells.shape) == ("tetrahedron", (160, 4))
    assert np.linalg.det(rest[beam.boundary]).sum() / 6 == pytest.approx(0.16 * 0.04**2)
    assert 2 * len(beam.neighbours) + len(beam.boundary) == 4 * 160
    assert all(len({*beam.cells[a], *beam.cells[b]}) == 5 for a, b in beam.neighbours)
    is_hard = np.abs(rest[beam.cells, 0].mean(axis=1)) < 0.02
    np.testing.assert_array_equal(model["beam.young"] == 3e5, is_hard)
    assert beam.parts["wall"].vertices.tolist() == np.flatnonzero(rest[:, 0] < -0.07).tolist()

    rope, plate = model.meshes["rope"], model.meshes["plate"]
    assert rope.boundary.tolist() == [[0], [4]]
    assert rope.neighbours.tolist() == [[0, 1], [1, 2], [2, 3]]
    nodes = model["plate.rest"][plate.cells]
    np.testing.assert_allclose(nodes[:, 8], nodes[:, :4].mean(axis=1), atol=1e-15)
    assert plate.parts["all_of_it"].cells.tolist() == list(range(18))
    assert len(plate.parts["hot"].vertices) == 7 and len(plate.boundary) == 18
    with pytest.raises(ValueError, match="did you mean 'beam'"):
        model.meshes["bean"]
    with pytest.raises(ValueError, match="read-only"):
        beam.cells[0] = 0


def test_a_page_holds_the_meshes_and_their_colours(model, out):
    states = {name: out[name] for name in out if model.fields[name].role == "state"}
    beam, skin, rope, plate = bodies(pb.replay(model, states, every=3).html)
    outside = np.unique(model.meshes["beam"].boundary)
    np.testing.assert_allclose(beam["points"], out["beam.pos"][:, outside], atol=2e-5)
    np.testing.assert_allclose(skin["points"], out["beam.skin"], atol=2e-5)
    assert outside[beam["pins"]].tolist() == model.meshes["beam"].parts["wall"].vertices.tolist()
    cells = model.meshes["beam"].cells
    owners = [np.isin(cells, face).sum(axis=1).argmax() for face in outside[beam["cells"]]]
    around = (beam["cells"][:, :, None] == np.arange(len(outside))).any(axis=1)
    stress = out["beam.von_mises"][:, owners] @ around / around.sum(axis=0)
    np.testing.assert_allclose(beam["von_mises"], stress, atol=stress.max() / 400)
    assert beam["young"].shape[0] == 1 and np.ptp(beam["young"]) == pytest.approx(2e5)
    tension = out["rope.tension"]
    np.testing.assert_allclose(rope["tension"], tension, atol=tension.max() / 400)
    np.testing.assert_allclose(plate["temperature"], out["plate.temperature"], atol=0.12)
    assert plate["cells"].shape == (4 * 18, 4) and "x" not in plate


def test_a_replay_follows_the_values_and_names_what_it_lacks(model, out):
    rows = {"beam.pos": out["beam.pos"]}
    html = pb.replay(model, rows).html
    assert [lack["title"] for lack in records(html, "lack")] == ["rope.pos", "plate.temperature"]
    stiffer = pb.replay(model, rows, values={"beam.young": 2 * model["beam.young"]}).html
    np.testing.assert_allclose(
        bodies(stiffer)[0]["von_mises"], 2 * bodies(html)[0]["von_mises"], rtol=1e-3, atol=1e-6
    )
    broken = out["beam.pos"].copy()
    broken[2, 5] = np.nan
    html = pb.replay(model, {"beam.pos": broken}).html
    assert len(bodies(html)[0]["times"]) == 4 and records(html, "motion")[0]["refusal"]


def test_a_large_mesh_is_coarsened():
    sheet = '<heat name="h"><rectangle size="0.2 0.1" counts="330 165"/></heat>'
    model = pb.loads(scene(sheet))
    html = pb.replay(model, {"h.temperature": 300 + model["h.rest"][None, :, 0]}).html
    [body] = bodies(html)
    assert 40_000 < len(body["cells"]) <= 100_000 < body["wholeCount"] and len(html) < 2e6
    sides = body["rest"][body["cells"][:, 1:]] - body["rest"][body["cells"][:, :1]]
    assert np.abs(np.cross(sides[:, 0], sides[:, 1])).sum() / 2 == pytest.approx(0.08, rel=0.01)
    np.testing.assert_allclose(body["temperature"][0], 300 + body["rest"][:, 0], atol=1e-3)


def test_a_series_has_every_cell_and_its_values(model, out, tmp_path):
    with pb.VtkSeries(model, tmp_path / "a.pvd") as series:
        series.add({name: out[name] for name in model._states if name in out}, every=3)
    flags = "--steps", 12, "--every", 3, "--output", tmp_path / "b.pvd"
    pullback("run", write_scene(tmp_path, ALL), *flags)
    recomputed, grid = (read_series(tmp_path / name)[-1] for name in ("a.pvd", "b.pvd"))
    assert grid.keys() - recomputed.keys() == {"reaction"} and "density" not in grid
    for name in recomputed:
        np.testing.assert_array_equal(recomputed[name], grid[name])

    runs = [TETRAHEDRON] * 160 + [TRIANGLE] + [LINE] * 4 + [QUADRILATERAL] * 72
    assert grid["types"].tolist() == runs
    assert grid["body_names"][:4] == list(model.meshes)
    np.testing.assert_array_equal(grid["connectivity"][:640], model.meshes["beam"].cells.ravel())
    beam, plate = grid["body"] == 0, grid["body"] == 3
    for got, wanted in [
        (grid["points"][beam], out["beam.pos"][-1]),
        (grid["displacement"][beam], out["beam.pos"][-1] - model["beam.rest"]),
        (grid["velocity"][beam], out["beam.vel"][-1]),
        (grid["stress"][:160], out["beam.stress"][-1].reshape(-1, 9)),
        (grid["young"][:160], model["beam.young"]),
        (grid["tension"][161:165], out["rope.tension"][-1]),
        (grid["temperature"][plate], out["plate.temperature"][-1]),
        (grid["flux"][165:], out["plate.flux"][-1].repeat(4, axis=0)),
    ]:
        np.testing.assert_array_equal(got, np.float32(wanted))
    assert np.isnan(grid["temperature"][beam]).all() and grid["pinned"].sum() == 9 + 1
    assert grid["velocity"][grid["body"] == 1][1, 2] < -0.1


def test_the_command_lists_meshes_and_sums_them_up(model, tmp_path):
    path = write_scene(tmp_path, ALL)
    text = pullback("info", path).stdout
    assert "quadratic quadrilateral" in text and "particles" not in text and "qpos" not in text
    [beam, *_] = pullback_json("info", path)["meshes"]
    assert (beam["vertex_count"], beam["cell_count"], beam["type"]) == (81, 160, "tetrahedron")
    assert {"name": "wall", "vertex_count": 9, "cell_count": 0} in beam["parts"]

    columns = read_columns(pullback("run", path, "--steps", 1).stdout)
    fields = {name.split("[")[0] for name in columns}
    assert {"beam.com", "beam.energy", "wall.force", "rope.pos", "plate.probes"} <= fields
    assert not {"beam.pos", "plate.temperature"} & fields

    flags = "--observe", "beam.von_mises", "--set", "beam.rest[0][0]=-0.081"
    pullback("run", path, "--steps", 1, *flags, "--output", tmp_path / "a.npz")
    with np.load(tmp_path / "a.npz") as arrays:
        np.testing.assert_array_equal(arrays["cells/beam"], model.meshes["beam"].cells)
        assert arrays["rest/beam"][0, 0] == -0.081 and "cells/rope" not in arrays


def test_a_job_s_report_shows_temperatures(tmp_path):
    flags = "--steps", 2, "--report", tmp_path / "a.html"
    pullback("gradcheck", SCENES / "heat_fin.xml", *flags)
    fin = bodies((tmp_path / "a.html").read_text())[-1]
    assert np.ptp(fin["temperature"][-1]) > 20 > np.ptp(fin["temperature"][0, 1:])
