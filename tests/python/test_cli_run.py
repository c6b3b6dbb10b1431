"""`pullback run`: its numbers, its files, and what it leaves when it is stopped."""

import os
import pty
import resource
import select
import signal
import subprocess
import time
from contextlib import contextmanager

import numpy as np
import pytest
from command import (
    BALL,
    CARTPOLE,
    ODD_NAME,
    ODD_SCENE,
    QUADRUPED,
    command_line,
    pullback,
    pullback_json,
    read_columns,
    write_scene,
)

ENDLESS = ["run", QUADRUPED, "--steps", 10**9]
DIVERGING = ["run", CARTPOLE, "--set", "qfrc_applied=1e300"]


def run_columns(*words):
    return read_columns(pullback("run", *words).stdout)


@contextmanager
def running(*words, **streams):
    with subprocess.Popen(command_line(*words), **streams) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(params=["csv", "npz"])
def earlier_file(request, tmp_path):
    """A file that must be whole, and alone in its folder, when the test ends."""
    path = tmp_path / f"out.{request.param}"
    path.write_text("earlier")
    yield path
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "earlier"


def test_free_fall_follows_semi_implicit_euler():
    words = ["--steps", 10, "--every", 5, "--option", "timestep=0.01", "--set", "gravity=0,0,-2"]
    result = pullback("run", BALL, *words, "--observe", "xpos")
    columns, steps = read_columns(result.stdout), np.array([0, 5, 10])
    assert result.stderr == ""
    assert columns["time"] == list(0.01 * steps)
    assert columns["xpos[ball][2]"] == pytest.approx(0.2 - 1e-4 * steps * (steps + 1), abs=1e-14)
    assert columns["pullback_format"] == [1, 1, 1]


def test_the_length_of_a_run():
    assert len(run_columns(CARTPOLE)["time"]) == 101
    assert len(run_columns(CARTPOLE, "--duration", 0.29)["time"]) == 30
    assert run_columns(CARTPOLE, "--steps", 0, "--keyframe", "tilted")["qpos[hinge]"] == [0.5]


def test_the_quadruped_settles_in_its_keyframe():
    words = ["run", QUADRUPED, "--observe", "qpos", "--every", 2000]
    settled = pullback_json(*words, "--steps", 2000)["rows"][-1]["qpos"]
    stand = pullback_json(*words, "--steps", 0, "--keyframe", "stand")["rows"][0]["qpos"]
    assert settled == pytest.approx(stand, abs=1e-4)


def test_every_format_holds_the_same_bits(tmp_path):
    words = ["run", BALL, "--keyframe", "thrown", "--steps", 80, "--observe", "xpos,act,qvel"]
    text = pullback(*words).stdout
    assert pullback(*words, "--output", tmp_path / "out.csv").stdout == ""
    assert (tmp_path / "out.csv").read_text() == text
    summary = pullback_json(*words, "--output", tmp_path / "out.npz")
    assert (summary["row_count"], summary["output"]) == (81, str(tmp_path / "out.npz"))

    arrays = dict(np.load(tmp_path / "out.npz"))
    assert (arrays["pullback_format"], arrays["units/xpos"]) == (1, "m")
    assert (arrays["xpos"].shape, arrays["act"].shape) == ((81, 2, 3), (81, 0))
    assert list(arrays["labels/xpos"]) == ["world", "ball"]
    stored = np.column_stack([arrays[name].reshape(81, -1) for name in ("time", "xpos", "qvel")])
    assert np.array(list(read_columns(text).values())[:-1]).T.tobytes() == stored.tobytes()
    rows = pullback_json(*words)["rows"]
    for name in ("time", "xpos", "qvel"):
        assert np.array([row[name] for row in rows], float).tobytes() == arrays[name].tobytes()


def test_every_column_has_its_own_name():
    columns = run_columns(QUADRUPED, "--steps", 0, "--observe", "*")
    assert len(columns) == sum(pullback_json("info", QUADRUPED)["sizes"].values()) + 2


def test_any_label_stays_text(tmp_path):
    scene = write_scene(tmp_path, ODD_SCENE)
    assert f"qpos[{ODD_NAME}]" in run_columns(scene, "--steps", 1)
    pullback("run", scene, "--steps", 1, "--output", tmp_path / "out.npz")
    with np.load(tmp_path / "out.npz") as arrays:
        assert list(arrays["labels/qpos"]) == [ODD_NAME]


def test_a_run_that_diverges_leaves_the_earlier_file(earlier_file):
    assert "step 0" in pullback(*DIVERGING, "--output", earlier_file, status=1).stderr


def test_json_is_whole_after_a_failure():
    document = pullback_json(*DIVERGING, status=1)
    assert len(document["rows"]) == 1
    assert "step 0" in document["error"]


# The smaller limit stops the rows; the larger lets an NPZ's parts through, but not their archive.
@pytest.mark.parametrize("limit", [1000, 40000])
def test_a_file_that_cannot_grow_leaves_the_earlier_file(earlier_file, limit):
    def set_limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    words = ["run", QUADRUPED, "--steps", 200, "--output", earlier_file]
    result = pullback(*words, status=1, preexec_fn=set_limit)
    assert f"{earlier_file}: cannot write" in result.stderr


@pytest.mark.parametrize("request_to_stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_leaves_the_earlier_file(earlier_file, request_to_stop):
    def heed_signal():  # a shell's background job starts with Ctrl-C ignored
        signal.signal(request_to_stop, signal.SIG_DFL)

    with running(*ENDLESS, "--output", earlier_file, preexec_fn=heed_signal) as process:
        while process.poll() is None and len(list(earlier_file.parent.iterdir())) < 2:
            time.sleep(0.01)
        process.send_signal(request_to_stop)
        assert process.wait(60) == -request_to_stop


@pytest.mark.parametrize("words", [[], ["--json"]])
def test_a_closed_pipe_ends_the_run_quietly(words):
    with running(*ENDLESS, *words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (1, b"")


def test_a_terminal_gets_progress():
    screen, terminal = pty.openpty()
    with running(*ENDLESS, stdout=subprocess.DEVNULL, stderr=terminal):
        assert select.select([screen], [], [], 60)[0]
        assert b"0% after" in os.read(screen, 100)
    os.close(screen)
    os.close(terminal)
