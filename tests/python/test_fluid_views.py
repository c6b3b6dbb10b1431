"""Liquids, position-based bodies and smoke in replays, in series of files, and in `info`."""

import math
from xml.etree import ElementTree

import numpy as np
import pytest
from command import BALL, SCENES, pullback, pullback_json, read_columns, write_scene
from dishes import JET, dish, drop, lump, room
from grids import part, read_grid, read_series
from pages import clouds, records, shell_at

import pullback as pb

FLAG = """<pbd name="flag" material="cloth">
  <rectangle size="0.05 0.05" counts="3 3" pos="0 0.12 0.2"/><pin name="pole" side="-x"/>
</pbd>"""


def assert_closed_about(points, normals, triangles, particles):
    edges = {(a, b) for a, b in triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2).tolist()}
    assert len(edges) == triangles.size and edges == {(b, a) for a, b in edges}
    middle = particles.mean(0)
    volume = np.linalg.det(points[triangles] - middle).sum() / 6
    assert volume == pytest.approx(len(particles) * 0.01**3, rel=0.25)
    np.testing.assert_allclose((points.min(0) + points.max(0)) / 2, middle, atol=0.003)
    np.testing.assert_allclose(np.linalg.norm(normals, axis=1), 1, atol=0.03)
    assert (np.sum(normals * (points - middle), axis=1) > 0).all()


def read_obj(path):
    lines = [line.split() for line in path.read_text().splitlines()]
    points, normals, faces = (
        [words[1:] for words in lines if words[:1] == [kind]] for kind in ("v", "vn", "f")
    )
    corners = [[int(corner.split("/")[0]) - 1 for corner in face] for face in faces]
    return np.array(points, float), np.array(normals, float), np.array(corners)


@pytest.mark.parametrize("kind", ["sph", "pbd", "mpm"])
def test_a_page_holds_each_liquids_surface(kind):
    model = pb.loads(dish(drop(kind), lump(x=0.12)))
    rows = model["water.pos"] + [[[0, 0, 0]], [[0.03, 0, 0.1]]]
    html = pb.replay(model, {"water.pos": rows}, times=[0, 1]).html
    [shell] = records(html, "shell")
    assert shell["times"].tolist() == [0, 1] and len(records(html, "domain")) == 1
    assert_closed_about(*shell_at(shell, 1), rows[1])


def test_a_surface_waits_for_its_emitter_and_survives_a_particle_far_away():
    model = pb.loads(dish(JET))
    rows = pb.rollout(model, 10, every=5)["jet.pos"]
    rows[2, 0] = 1e6
    [shell] = records(pb.replay(model, {"jet.pos": rows}, every=5).html, "shell")
    first, second, third = shell["vertexCounts"]
    assert first == 0 < second < third < 9999


def test_surfaces_change_no_result_and_are_the_same_from_python(tmp_path):
    scene = write_scene(tmp_path, dish(drop("sph"), drop("sph", "o/l", 0.12)))
    run = "run", scene, "--steps", 4, "--every", 2
    flags = "--surface", tmp_path / "a.obj", "--report", tmp_path / "a.html"
    pullback(*run, *flags, "--output", tmp_path / "a.npz")
    model = pb.load(scene)
    out = pb.rollout(model, 4, every=2)
    with np.load(tmp_path / "a.npz") as written:
        assert all((written[name] == out[name]).all() for name in ("water.pos", "o/l.vel"))
    with pb.SurfaceSeries(model, tmp_path / "b.obj") as series:
        series.add({name: out[name] for name in ("water.pos", "o/l.pos")})
    names = [f"{body}_00000{row}.obj" for body in ("body.1", "water") for row in range(3)]
    assert sorted(path.name for path in (tmp_path / "a_steps").iterdir()) == names
    for name in names:
        assert len({(tmp_path / own / name).read_bytes() for own in ("a_steps", "b_steps")}) == 1
    assert_closed_about(*read_obj(tmp_path / "a_steps" / names[2]), out["o/l.pos"][2])

    assert not pullback(*run[:3], 0, *flags[:2], "--cell", 0.01, "--isotropic").stdout
    assert len(list((tmp_path / "a_steps").iterdir())) == 2
    coarse = pb.surface(model["water.pos"], 0.01, isotropic=True, cell=0.01).vertices
    np.testing.assert_allclose(read_obj(tmp_path / "a_steps" / names[3])[0], coarse, atol=1e-7)


def test_a_series_of_surfaces_refuses_what_it_cannot_write(tmp_path):
    scene = write_scene(tmp_path, dish(drop("sph")))
    for words, message in {
        (BALL, "--surface", "a.obj"): "has no liquid",
        (scene, "--surface", "a.stl"): ".obj, .ply",
        (scene, "--isotropic"): "go with --surface",
        (scene, "--surface", "none/a.ply"): "none/a.ply",
        (scene, "--surface", "a.pvd", "--output", "./a.pvd"): "both name",
        (scene, "--surface", "a.ply", "--output", "a.txt"): "--output needs",
    }.items():
        assert message in pullback("run", *words, status=2, cwd=tmp_path).stderr
    with pytest.raises(ValueError, match="cell must be above 0"):
        pb.SurfaceSeries(pb.load(scene), tmp_path / "a.obj", cell=-1)
    assert list(tmp_path.iterdir()) == [scene]


def test_a_series_has_the_fields_of_particles_behind_a_mesh(tmp_path):
    model = pb.loads(dish(drop("sph", more='per_particle="density"'), FLAG))
    values = {"water.density": np.linspace(900, 1100, 512)}
    names = ["water.pos", "water.pressure", "flag.pos"]
    out = pb.rollout(model, 1, values | {"water.pos": 0.9 * model["water.pos"]}, observe=names)
    with pb.VtkSeries(model, tmp_path / "a.pvd") as series:
        series.add(out, values=values)
    grid = read_series(tmp_path / "a.pvd")[1]
    assert out["water.pressure"][1].max() > 0 and "local_density" not in grid
    np.testing.assert_allclose(part(grid, "water", "pressure"), out["water.pressure"][1], 1e-6)
    np.testing.assert_allclose(part(grid, "water", "density"), values["water.density"], 1e-6)
    np.testing.assert_allclose(part(grid, "flag"), out["flag.pos"][1], 1e-6)
    assert part(grid, "flag", "pinned").sum() == 4
    html = pb.replay(model, out).html
    assert clouds(html)[0]["pressure"].max() > 0 and len(records(html, "mesh")[0]["pins"]) == 4


def test_a_ropes_tension_shows_only_where_it_was_observed():
    model = pb.load(SCENES / "pbd_rope.xml")
    out = pb.rollout(model, 20, observe=["rope.pos", "rope.tension"], every=20)
    true = out["rope.tension"]
    shown = clouds(pb.replay(model, out).html)[0]["tension"]
    np.testing.assert_allclose(shown, true, atol=true.max() / 200)
    assert true.max() > 0.1
    assert "tension" not in clouds(pb.replay(model, {"rope.pos": out["rope.pos"]}).html)[0]


def test_grains_are_drawn_at_their_radius():
    model = pb.loads(dish(drop("pbd").replace("liquid", "particles")))
    rows = {"water.pos": model["water.pos"][None]}
    html = pb.replay(model, rows, values={"water.radius": 0.003}).html
    assert clouds(html)[0]["radius"] == pytest.approx(0.003) and not records(html, "shell")


@pytest.mark.parametrize("cells", [(12, 10, 8), (12, 1, 10)])
def test_smoke_keeps_its_cells_in_a_page_and_in_an_image(tmp_path, cells):
    scene = write_scene(tmp_path, room(" ".join(map(str, cells))))
    pullback("run", scene, "--steps", 3, "--every", 3, "--output", tmp_path / "a.pvd")
    model = pb.load(scene)
    out = pb.rollout(model, 3, every=3)
    velocity = pb.rollout(model, 3, observe="air.vel")["air.vel"][3].reshape(*cells, 3)
    velocity = velocity.transpose(2, 1, 0, 3).reshape(-1, 3)
    red = out["red.concentration"][1].T.ravel()
    assert red.max() > 0.01 and velocity.max() > 0.01

    last = ElementTree.parse(tmp_path / "a.pvd").findall("Collection/DataSet")[-1]
    assert (last.get("timestep"), last.get("part"), last.get("name")) == ("0.06", "1", "air")
    image = read_grid(tmp_path / last.get("file"))
    np.testing.assert_allclose(image["red.concentration"], red, 1e-6, 1e-30)
    np.testing.assert_allclose(image["velocity"], velocity, 1e-6, 1e-30)
    ends = image["Origin"] + image["Spacing"] * image["WholeExtent"][1::2]
    np.testing.assert_allclose(ends, [1.2, 1 if cells[1] > 1 else 0.5, 0.8])

    [plume] = clouds(pb.replay(model, out).html)
    np.testing.assert_allclose(plume["red"][1] ** 2, red.clip(0), atol=red.max() / 90)
    speed = np.linalg.norm(velocity, axis=1)
    np.testing.assert_allclose(plume["speed"][1], speed, atol=speed.max() / 120)
    columns = read_columns(pullback("run", scene, "--steps", 1).stdout)
    assert len(columns) < 15 and any(name.startswith("red.amount") for name in columns)


def test_a_starting_velocity_is_not_taken_for_that_of_every_row():
    apart = '<coupling pair="sph smoke" enabled="false"/>'
    model = pb.loads(room().replace("<smoke", drop("sph") + apart + "<smoke"))
    start = {name: model[name] for name in ("water.vel", "air.vel_x", "air.vel_y", "air.vel_z")}
    rows = {name: np.stack([model[name]] * 2) for name in ("water.pos", "red.concentration")}
    rows["water.pos"][1, :, 2] += 0.5
    water, air = clouds(pb.replay(model, rows, values=start, times=[0, 1]).html)
    np.testing.assert_allclose(water["speed"], 0.5, 1e-6)
    assert "speed" not in air


def test_large_smoke_is_averaged_and_what_is_not_observed_is_named():
    model = pb.loads(room("2048 1 8"))
    red = np.tile([[0.2], [0.6]], (2, 1024, 8))
    red[1, 5, 5] = np.nan
    html = pb.replay(model, {"red.concentration": red}).html
    [plume] = clouds(html)
    assert plume["cells"].tolist() == [1024, 1, 4] and "speed" not in plume
    np.testing.assert_allclose(plume["red"] ** 2, np.full((1, 4096), 0.4), 1e-6)
    assert records(html, "lack")[0]["title"] == "green.concentration"
    assert "red.concentration is not finite" in records(html, "motion")[0]["refusal"]


def test_info_lists_bodies_and_names_the_one_that_sets_the_substep(tmp_path):
    stiff = drop("sph", "stiff", 0.12, 'stiffness="1e7"')
    scene = write_scene(tmp_path, dish(drop("sph"), stiff, FLAG))
    told = pullback_json("info", scene, "--option", "substeps=2")
    water, stiff, flag = told["bodies"]
    assert (water["particle_count"], water["method"], water["spacing"]) == (512, "wcsph", 0.01)
    assert (flag["solver"], flag["material"], flag["vertex_count"]) == ("pbd", "cloth", 16)
    assert told["limiting_body"] == "stiff"
    assert told["stable_substep"] == stiff["stable_substep"] < water["stable_substep"]
    assert told["auto_substeps"] == math.ceil(0.004 / told["stable_substep"]) > told["substeps"]
    printed = pullback("info", scene, "--option", "substeps=2").stdout
    assert f"set by stiff; substeps=auto takes {told['auto_substeps']}" in printed
    printed = pullback("info", write_scene(tmp_path, room()), "--fields", "red.*").stdout
    assert "960 cells" in printed and len(printed) < 2000
