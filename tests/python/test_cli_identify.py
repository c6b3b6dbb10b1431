"""`pullback identify`, as a user runs it."""

import signal
import subprocess
import time

import pytest
from command import CARTPOLE, QUADRUPED, command_line, pullback, pullback_json, write_scene

import pullback as pb

TRUTH = ["--set", "body_mass[pole]=0.3", "--set", "dof_damping[slide]=0.5"]
FIT = ["--fit", "body_mass[pole]", "dof_damping[slide]"]


def record(path, push=0.2, observe="qpos,qvel,ctrl"):
    motion = ["--keyframe", "tilted", "--steps", 80, "--set", f"ctrl={push}", "--observe", observe]
    pullback("run", CARTPOLE, *motion, *TRUTH, "--output", path)
    return path


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return record(tmp_path_factory.mktemp("logs") / "run.csv")


@pytest.mark.parametrize("name", ["log.csv", "log.npz"])
def test_it_reads_what_run_writes_and_writes_a_scene_that_loads(tmp_path, name):
    path = record(tmp_path / name, observe="qpos,qvel,ctrl,xpos,xquat,body_mass")
    other, fitted = record(tmp_path / f"other-{name}", -0.1), tmp_path / "fitted.xml"
    words = ["--data", path, "--holdout", other, *FIT, "--output", fitted]
    result = pullback_json("identify", CARTPOLE, *words)
    values = [estimate["value"] for estimate in result["estimates"]]
    assert values == pytest.approx([0.3, 0.5], rel=1e-8) and result["ending"] == "converged"
    assert [trial["holdout"] for trial in result["trials"]] == [False, True]
    assert result["trials"][0]["start"]["qpos"] == pytest.approx([0, 0.5], abs=1e-8)
    model = pb.load(fitted)
    assert [model["body_mass"][2], model["dof_damping"][0]] == values


def test_the_table_and_every_kind_of_flag(log):
    words = ["--tie", "dof_damping", "--bounds", "dof_damping=0.01:", "--log-scale", "dof_damping"]
    words += ["--prior", "body_mass=0.3:1%", "--prior", "dof_damping=10", "--weight", "qvel=100"]
    words += ["--mapping", "time=2*time/2", "--ignore", "qpos[slide]", "--loss", "huber"]
    words += ["--segment", "whole", "--start", "measured", "--continuity", 2, "--method", "lm"]
    result = pullback("identify", CARTPOLE, "--data", log, "--fit", "body_mass[pole]", *words)
    rows = [line.split() for line in result.stdout.splitlines()]
    assert rows[0] == ["parameter", "value", "error", "start", "unit"]
    assert [row[0] for row in rows[1:3]] == ["dof_damping", "body_mass[pole]"]
    assert "qpos[hinge]" in result.stdout and "qpos[slide]" not in result.stdout
    assert "starts at its bound" not in result.stderr


def edited(log, tmp_path, line, change):
    lines = log.read_text().splitlines()
    lines[line - 1] = change(lines[line - 1])
    path = tmp_path / "bad.csv"
    path.write_text("\n".join(lines))
    return path


def with_cell(index, text):
    return lambda line: ",".join(
        text if i == index else own for i, own in enumerate(line.split(","))
    )


@pytest.mark.parametrize(
    ("line", "change", "cause"),
    [
        (1, with_cell(2, "qpos[hnige]"), "unknown column 'qpos[hnige]': qpos has no entry"),
        (1, with_cell(2, "angle"), "unknown column 'angle'"),
        (9, with_cell(0, "0.01"), "backwards"),
        (30, with_cell(3, "broken"), "broken"),
    ],
)
def test_a_bad_log_names_file_line_and_cause(log, tmp_path, line, change, cause):
    path, fitted = edited(log, tmp_path, line, change), tmp_path / "fitted.xml"
    result = pullback("identify", CARTPOLE, "--data", path, *FIT, "--output", fitted, status=2)
    assert f"{path}:{line}: " in result.stderr and cause in result.stderr
    assert not fitted.exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--bounds", "body_mass=2:1"], "crossed"),
        (["--bounds", "body_mass=2"], "--bounds needs ENTRIES=LOW:HIGH"),
        (["--prior", "body_mass=x"], "--prior needs"),
        (["--mapping", "qpos"], "--mapping needs"),
        (["--loss", "l1"], "squared huber cauchy"),
        (["--holdout", "missing.csv"], "missing.csv"),
        (["--output", "missing/fitted.xml"], "missing/fitted.xml"),
        (["--output", CARTPOLE], "cartpole.xml"),
        (["--report", "missing/fit.html"], "missing/fit.html"),
    ],
)
def test_bad_usage_is_named(log, tmp_path, words, message):
    result = pullback("identify", CARTPOLE, "--data", log, *FIT, *words, status=2, cwd=tmp_path)
    assert message in result.stderr and not list(tmp_path.iterdir())


def test_odd_names_stay_text(tmp_path):
    odd = CARTPOLE.read_text().replace('"pole"', '"&lt;/script>"').replace('"hinge"', '"=1+1"')
    scene, path, page = write_scene(tmp_path, odd), tmp_path / "log.csv", tmp_path / "fit.html"
    pullback(
        "run", scene, "--keyframe", "tilted", "--set", "dof_damping[=1+1]=0.01", "--output", path
    )
    words = [
        "--fit",
        "dof_damping[=1+1]",
        "body_mass[</script>]",
        "--bounds",
        "dof_damping[=1+1]=0:1",
    ]
    result = pullback_json("identify", scene, "--data", path, *words, "--report", page)
    assert result["estimates"][0]["value"] == pytest.approx(0.01)
    assert "[</script>]" not in page.read_text()


def test_ctrl_c_keeps_the_best_and_a_run_goes_on_from_it(tmp_path):
    path, fitted = tmp_path / "log.csv", tmp_path / "fitted.xml"
    motion = ["--set", "ctrl=0.3", "--steps", 150, "--observe", "qpos,qvel,act,ctrl"]
    pullback("run", QUADRUPED, *motion, "--set", "body_mass[trunk]=7", "--output", path)
    words = [
        "--data",
        path,
        "--fit",
        "body_mass",
        "body_ipos",
        "dof_damping",
        "--output",
        fitted,
        "--method",
        "lbfgs",
    ]
    line = command_line("identify", QUADRUPED, *words, "--iterations", 10**6, "--threads", 1)
    for wait in (0.5, 2, 8):  # until the signal comes after the first step that helps
        process = subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        time.sleep(wait)
        process.send_signal(signal.SIGINT)
        printed, _ = process.communicate(timeout=60)
        if fitted.exists() and pb.load(fitted)["body_mass"][1] > 5.7:
            break
    assert process.returncode == -signal.SIGINT and "The fit was interrupted" in printed
    best = pb.load(fitted)["body_mass"][1]
    result = pullback_json("identify", fitted, *words, "--iterations", 2)
    assert result["estimates"][0]["initial"] == best > 5.7
    assert pb.load(fitted)["body_mass"][1] == result["estimates"][0]["value"]
