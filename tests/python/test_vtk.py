"""VTK series, read back by the format's own rules."""

import resource
import subprocess
import sys

import numpy as np
import pytest
from command import BALL, SCENES, pullback, write_scene
from dishes import GOAL, JET, MUSCLE, ROLLER, SNOW, dish, lump
from grids import LINE, TRIANGLE, VERTEX, part, read_series

import pullback as pb


def enclosed_volume(grid, name):
    ends = grid["offsets"][grid["types"] == TRIANGLE]
    corners = grid["connectivity"][ends[:, None] + [-3, -2, -1]]
    own = corners[grid["body"][corners[:, 0]] == grid["body_names"].index(name)]
    return np.linalg.det(grid["points"][own] - part(grid, name).mean(0)).sum() / 6


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_command_and_both_python_ways_write_the_rollout(tmp_path):
    scene = write_scene(tmp_path, dish(lump(), SNOW, MUSCLE, JET, ROLLER, GOAL))
    flags = "--set", "roller.vel=0.5,0,0", "--set", "arm.activation=0.25"
    pullback("run", scene, "--steps", 8, "--every", 4, "--output", tmp_path / "a.pvd", *flags)
    model = pb.load(scene)
    values = {"roller.vel": np.tile([0.5, 0, 0], (4, 1)), "arm.activation": np.full((4, 1), 0.25)}
    with pb.VtkSeries(model, tmp_path / "b.pvd") as series:
        out = None
        for _ in range(2):
            out = pb.rollout(model, 4, values, every=4, start=out and out.state)
            series.add(out, values=values)
    sim = pb.Simulation(model)
    for name, rows in values.items():
        sim.set(name, rows[0])
    with pb.VtkSeries(model, tmp_path / "c.pvd") as series:
        for step in range(9):
            if step % 4 == 0:
                series.add(sim)
                released = int(sim.get("jet.released")[0])
            sim.step()

    grids = read_series(tmp_path / "a.pvd")
    for other in ("b", "c"):
        for grid, same in zip(grids, read_series(tmp_path / f"{other}.pvd"), strict=True):
            assert grid.keys() == same.keys() and grid["body_names"] == same["body_names"]
            for name in grid.keys() - {"body_names"}:
                np.testing.assert_allclose(same[name], grid[name], rtol=1e-6, atol=1e-9)
    last = grids[-1]
    assert last["TimeValue"][0] == pytest.approx(0.032)
    for array, true in {
        "points": out["snow.pos"][-1],
        "velocity": out["snow.vel"][-1],
        "J": np.linalg.det(out["snow.F"][-1]),
        "Jp": out["snow.Jp"][-1],
    }.items():
        np.testing.assert_allclose(part(last, "snow", array), true, rtol=1e-6, atol=1e-9)
    assert (part(last, "snow", "color") == [255, 0, 0]).all()
    assert set(part(last, "arm", "activation")) == {0, 0.25}
    assert (len(part(grids[0], "jet")), len(part(last, "jet"))) == (0, released)
    np.testing.assert_allclose(part(last, "goal"), model["goal.points"], atol=1e-8)
    np.testing.assert_allclose(part(last, "roller", "velocity") - [0.5, 0, 0], 0, atol=1e-6)
    np.testing.assert_allclose(part(last, "roller").max(0), [0.086, -0.08, 0.22], atol=1e-6)
    assert np.count_nonzero(last["types"] == VERTEX) == np.count_nonzero(last["radius"])
    assert np.count_nonzero(last["types"] == LINE) == 12


def test_each_shape_is_closed_and_faces_outward(tmp_path):
    volumes = {
        'type="sphere" size="0.1"': 4 / 3 * np.pi * 1e-3,
        'type="ellipsoid" size="0.1 0.2 0.3"': 8 * np.pi * 1e-3,
        'type="capsule" size="0.1 0.2"': (4 / 3 + 4) * np.pi * 1e-3,
        'type="cylinder" size="0.1 0.2"': 4 * np.pi * 1e-3,
        'type="box" size="0.1 0.2 0.3"': 0.048,
        'type="mesh" mesh="corner"': 8 / 6,
    }
    names = [f"<é{i}>&" for i in range(len(volumes))]
    bodies = "".join(
        f'<body name="&lt;é{i}>&amp;" pos="{i} 0 0" euler="10 20 30"><geom {geom}/></body>'
        for i, geom in enumerate(volumes)
    )
    mesh = '<asset><mesh name="corner" vertex="0 0 0 1 0 0 0 1 0 0 0 1" scale="2 2 2"/></asset>'
    scene = write_scene(tmp_path, f"<mujoco>{mesh}<worldbody>{bodies}</worldbody></mujoco>")
    path = tmp_path / "<é & \"'>.pvd"
    pullback("run", scene, "--steps", 0, "--output", path)
    [grid] = read_series(path)
    found = [enclosed_volume(grid, name) for name in names]
    np.testing.assert_allclose(found, list(volumes.values()), rtol=0.02)


@pytest.mark.parametrize("name", ["terrain", "mechanisms", "ghost"])
def test_rigid_scenes_are_written(tmp_path, name):
    pullback("run", SCENES / f"{name}.xml", "--steps", 1, "--output", tmp_path / "a.pvd")
    first, second = read_series(tmp_path / "a.pvd")
    moved = second["points"] - first["points"]
    assert len(moved) > 8 and np.isfinite(moved).all()
    np.testing.assert_allclose(second["velocity"] * second["TimeValue"], moved, atol=1e-4)


def test_a_failure_leaves_the_earlier_series_and_a_success_leaves_none_of_it(tmp_path):
    path, model = tmp_path / "a.pvd", pb.load(BALL)
    pullback("run", BALL, "--steps", 3, "--output", path)
    (tmp_path / "a_steps" / "notes.txt").write_text("mine")
    before = files_in(tmp_path)

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    failed = pullback("run", BALL, "--output", path, status=1, preexec_fn=limit_files)
    assert "a.pvd" in failed.stderr and "cannot write" in failed.stderr
    with pytest.raises(ValueError, match="cannot go to 0 s"), pb.VtkSeries(model, path) as series:
        series.add(pb.rollout(model, 2))
        series.add(pb.rollout(model, 2))
    script = f"import pullback as pb; s = pb.VtkSeries(pb.load({str(BALL)!r}), {str(path)!r})"
    subprocess.run([sys.executable, "-c", script], check=True)
    assert files_in(tmp_path) == before and len(list(tmp_path.iterdir())) == 2

    with pb.VtkSeries(model, path) as series:
        series.add(pb.rollout(model, 1))
    kept = sorted(path.name for path in (tmp_path / "a_steps").iterdir())
    assert kept == ["000000.vtu", "000001.vtu", "notes.txt"]
    with pytest.raises(pb.OrderError, match="closed"):
        series.add(pb.Simulation(model))


def test_a_run_that_diverges_keeps_its_steps(tmp_path):
    text = dish(lump()).replace('upper="0.2 0.2 0.3"', 'upper="0.2 0.2 0.3" walls="open"')
    failed = pullback("run", write_scene(tmp_path, text), "--output", tmp_path / "a.pvd", status=1)
    assert f"step {len(read_series(tmp_path / 'a.pvd')) - 1}: " in failed.stderr


def test_a_long_trajectory_is_written_whole(tmp_path):
    model = pb.loads(dish(lump()))
    out = pb.rollout(model, 34, observe="dough.pos")
    with pb.VtkSeries(model, tmp_path / "a.pvd") as series:
        series.add(out)
    speeds = [part(grid, "dough", "velocity") for grid in read_series(tmp_path / "a.pvd")]
    np.testing.assert_allclose(speeds[1:], np.diff(out["dough.pos"], axis=0) / 0.004, atol=1e-6)


def test_what_cannot_be_written_is_refused(tmp_path):
    model = pb.loads(dish(lump(), ROLLER))
    (tmp_path / "taken_steps").touch()
    for name, cause in {
        "a.vtu": "ends in .pvd",
        "none/a.pvd": "No such file",
        "taken.pvd": "Not a directory",
        "a\n.pvd": "control character",
    }.items():
        with pytest.raises(pb.Error, match=cause):
            pb.VtkSeries(model, tmp_path / name)
        assert str(tmp_path) in pullback("run", BALL, "--output", tmp_path / name, status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["taken_steps"]
    with pb.VtkSeries(model, tmp_path / "a.pvd") as series:
        for source, cause in (
            (pb.Simulation(pb.load(BALL)), "another model"),
            (pb.rollout(model, 1, envs=2), "one environment"),
            (pb.rollout(model, 1, observe="dough.pos"), r"needs roller\.pos"),
        ):
            with pytest.raises(ValueError, match=cause):
                series.add(source)
