"""`pullback run --report` and `pb.replay`: what their pages hold."""

import csv
import html
import json
import os
import re

import numpy as np
import pytest
from command import BALL, CARTPOLE, SCENES, pullback, read_columns, write_scene
from pages import ODD_NAMES, odd_scene, positions, records

import pullback as pb


def run_report(folder, *words, **options):
    result = pullback("run", *words, "--report", folder / "out.html", **options)
    return result, (folder / "out.html").read_text(encoding="ascii")


def test_the_report_of_a_run_holds_its_rows(tmp_path):
    words = CARTPOLE, "--keyframe", "tilted", "--observe", "qpos,xpos"
    result, page = run_report(tmp_path, *words, "--output", tmp_path / "out.csv")
    columns = read_columns((tmp_path / "out.csv").read_text())
    traces = records(page, "trace")
    assert [plot["title"] for plot in records(page, "plot")][:3] == ["slide", "hinge", "world"]
    np.testing.assert_allclose(traces[1]["x"], columns["time"], rtol=1e-6)
    np.testing.assert_allclose(traces[1]["y"], columns["qpos[hinge]"], rtol=1e-6)
    (track,) = records(page, "track")
    cart = np.interp(columns["time"], track["times"], positions(track, 1)[:, 0])
    np.testing.assert_allclose(cart, columns["xpos[cart][0]"], atol=1e-7)
    assert result.stdout == ""


def test_a_report_takes_the_place_of_the_rows_on_the_screen(tmp_path):
    assert run_report(tmp_path, BALL)[0].stdout == ""
    assert "rows" not in json.loads(run_report(tmp_path, BALL, "--json")[0].stdout)


def test_a_long_run_makes_a_small_file_with_its_extremes(tmp_path):
    slider = '<body><joint type="slide" stiffness="4000"/><geom size="0.1" mass="1"/></body>'
    scene = write_scene(tmp_path, f"<mujoco><worldbody>{slider}</worldbody></mujoco>")
    _, page = run_report(tmp_path, scene, "--steps", 300_001)
    heights = pb.rollout(pb.load(scene), steps=300_001)["qpos"]
    trace, (track,) = records(page, "trace")[0], records(page, "track")
    assert len(page) < 600_000
    assert (trace["y"].min(), trace["y"].max()) == pytest.approx((heights.min(), heights.max()))
    assert track["times"][-1] == pytest.approx(trace["x"][-1]) == pytest.approx(600.002)


def test_a_run_that_diverges_is_shown_as_far_as_it_got(tmp_path):
    slider = '<body><joint type="slide" stiffness="4e6"/><geom size="0.1" mass="1"/></body>'
    scene = write_scene(tmp_path, f"<mujoco><worldbody>{slider}</worldbody></mujoco>")
    result, page = run_report(tmp_path, scene, status=1)
    (note,) = records(page, "note")
    assert note["tone"] == "bad" and result.stderr.split("error: ")[1].strip() in note["text"]
    assert 2 < len(records(page, "trace")[0]["x"]) < 50


def test_a_bad_path_is_refused_before_the_run(tmp_path):
    words = "--steps", 10**9, "--output", tmp_path / "out.csv", "--report", tmp_path / "no/out.html"
    assert "no/out.html: cannot write" in pullback("run", BALL, *words, status=2).stderr
    assert not list(tmp_path.iterdir())
    scene = write_scene(tmp_path, "<mujoco/>")
    assert "ends in .html" in pullback("run", scene, "--report", scene, status=2).stderr
    assert scene.read_text() == "<mujoco/>"


def test_odd_names_stay_text_in_the_page_and_the_csv(tmp_path):
    scene = write_scene(tmp_path, odd_scene()).rename(tmp_path / os.fsdecode(b"\xff<b>.xml"))
    words = scene, "--observe", "qpos,xpos", "--output", tmp_path / "out.csv"
    _, page = run_report(tmp_path, *words)
    assert [frame["name"] for frame in records(page, "frame")] == ["world", *ODD_NAMES]
    assert records(page, "page")[0]["subtitle"].endswith("\ufffd<b>.xml")
    assert (page.count("</script"), page.count("</title"), page.count("<!--")) == (2, 1, 0)
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    for name in ODD_NAMES:
        assert {f"qpos[{name}]", f"xpos[{name}][0]"} <= set(header)
    assert all(cell[0].isalpha() for cell in header) and {len(row) for row in rows} == {len(header)}


def test_a_replay_has_the_poses_and_times_of_a_rollout(tmp_path):
    model = pb.load(CARTPOLE)
    values = {"qpos": [0, 1], "geom_size": 2 * model["geom_size"]}
    out = pb.rollout(model, steps=30, every=3, values=values, observe=["qpos", "xpos", "xquat"])
    replay = pb.replay(model, {"qpos": out["qpos"]}, values=values, every=3)
    del model
    (track,) = records(replay.html, "track")
    np.testing.assert_allclose(positions(track, 2), out["xpos"][:, 2], atol=1e-7)
    model = pb.load(CARTPOLE)
    np.testing.assert_allclose(track["times"], 3 * model.timestep * np.arange(11))
    np.testing.assert_allclose(records(replay.html, "prop")[1]["size"], values["geom_size"][1])
    for same in (out, {name: out[name] for name in ("xpos", "xquat")}):
        assert pb.replay(model, same, values=values, times=track["times"]).html == replay.html
    assert pb.replay(model, out, values=values).html == replay.html
    replay.save(tmp_path / "replay.html")
    assert (tmp_path / "replay.html").read_text() == replay.html
    assert html.unescape(re.search('srcdoc="([^"]*)"', replay._repr_html_())[1]) == replay.html


def test_a_replay_names_its_motions():
    model = pb.load(CARTPOLE)
    out, batch = pb.rollout(model, steps=2), pb.rollout(model, steps=2, envs=20)

    def names(*trajectories, **options):
        page = pb.replay(model, *trajectories, **options).html
        return [motion.get("title") for motion in records(page, "motion")]

    assert names(out) == [None] and names(out, out) == ["before", "after"]
    assert names(out, out, names=["a", "b"]) == ["a", "b"]
    assert names(batch) == [f"environment {env}" for env in range(8)]


def test_inputs_pose_ghosts():
    model = pb.load(SCENES / "ghost.xml")
    field = next(name for name in model.fields if name.endswith(".qpos"))
    poses = np.linspace(0, 1, 6)[:, None] * np.ones(model.fields[field].shape)
    seen = field.replace("qpos", "xpos")
    out = pb.rollout(model, steps=6, every=2, values={field: poses}, observe=["qpos", seen])
    only_states = {"qpos": out["qpos"]}
    page = pb.replay(model, only_states, values={field: poses}, every=2).html
    frame = [frame["name"] for frame in records(page, "frame")].index(
        f"{field[:-4]}{model.fields[seen].labels[-1]}"
    )
    np.testing.assert_allclose(positions(records(page, "track")[0], frame), out[seen][:, -1], 1e-6)


@pytest.mark.parametrize(
    "trajectories, options, message",
    [
        ([], {}, "needs a motion"),
        ([{"qvel": np.zeros((3, 2))}], {}, "needs qpos, or xpos and xquat"),
        ([{"qpos": np.zeros((3, 5))}], {}, r"qpos: expected rows of shape \(2,\)"),
        ([{"qpos": np.zeros((0, 2))}], {}, "no rows"),
        ([{"qpos": np.zeros((3, 2)), "qvel": np.zeros((4, 2))}], {}, "differ in their rows"),
        ([{"qpso": np.zeros((3, 2))}], {}, "did you mean 'qpos'"),
        ([np.zeros((3, 2))], {}, "must map field names"),
        ([{"qpos": np.zeros((3, 2))}], {"times": [0, 2, 1]}, "time of row 2"),
        ([{"qpos": np.zeros((3, 2))}], {"names": "a"}, "names must be a list of 1"),
        ([{"qpos": np.zeros((3, 2))}], {"values": {"ctrl": np.zeros((9, 1))}}, "ctrl has 10"),
    ],
)
def test_a_replay_refuses_what_does_not_fit(trajectories, options, message):
    with pytest.raises(ValueError, match=message):
        pb.replay(pb.load(CARTPOLE), *trajectories, **options)
