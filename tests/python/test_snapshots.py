"""Snapshots go on with the same bits, and bad ones change nothing."""

import os
import pickle
import signal
import struct
import subprocess
import sys
import time
import warnings
import zlib

import numpy as np
import pytest
from command import CARTPOLE, SCENES, command_line, pullback, read_columns

import pullback as pb

EXAMPLES = sorted(SCENES.parent.glob("[si]*/*.xml"))
SETTLING = int(os.environ.get("PULLBACK_SNAPSHOT_STEPS", "3"))  # before the snapshot

GO_ON = """
import pickle, sys, pullback as pb
for scene, snapshot in pickle.load(sys.stdin.buffer):
    sim = pb.Simulation(pb.load(scene), threads=1)
    sim.load_snapshot(snapshot)
    for _ in range(2):
        sim.step()
    sim.save_snapshot(snapshot)
"""


def stirred(model, steps=3):
    """With other inputs and parameters than the file's."""
    sim, rng = pb.Simulation(model, threads=1), np.random.default_rng(0)
    sim.set("gravity", 1.01 * model["gravity"])
    sim.set("ctrl", model["ctrl"] + 1e-4 * rng.normal(size=model["ctrl"].shape))
    for _ in range(steps):
        sim.step()
    return sim


def contents(sim):
    fields = sim.model.fields
    return sim.save(), [sim.get(name).tobytes() for name in fields if fields[name].role != "output"]


def test_every_example_goes_on_in_a_new_process_with_the_same_bits(tmp_path):
    jobs = [(scene, tmp_path / f"{scene.parent.name}_{scene.stem}") for scene in EXAMPLES]
    assert len(jobs) > 80
    for scene, snapshot in jobs:
        with warnings.catch_warnings(action="ignore"):
            sim = stirred(pb.load(scene), SETTLING)
        sim.save_snapshot(snapshot)
        sim.step()
        sim.step()
        sim.save_snapshot(snapshot.with_suffix(".unbroken"))
    subprocess.run([sys.executable, "-Wignore", "-c", GO_ON], input=pickle.dumps(jobs), check=True)
    for scene, snapshot in jobs:
        assert snapshot.read_bytes() == snapshot.with_suffix(".unbroken").read_bytes(), scene.name


@pytest.mark.parametrize(
    "name", ["sensor_touch", "sensor_pad", "sensor_rays", "mpm_cut", "pbd_grains"]
)
def test_a_snapshot_has_all_hidden_state_and_gives_the_same_outputs(name, tmp_path):
    model = pb.load(SCENES / f"{name}.xml")
    sim, other = stirred(model, 25), pb.Simulation(model)
    outputs = [name for name, field in model.fields.items() if field.role == "output"]
    other.get(outputs[-1])
    sim.save_snapshot(tmp_path / "a")
    other.load_snapshot(tmp_path / "a")
    assert contents(other) == contents(sim) and other.time == sim.time
    assert all(np.array_equal(sim.get(name), other.get(name)) for name in outputs)


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "a.snapshot"
    stirred(pb.load(CARTPOLE)).save_snapshot(path)
    return path


def assert_refused(sim, path, message, **options):
    before = contents(sim)
    with pytest.raises(pb.Error, match=message) as caught:
        sim.load_snapshot(path, **options)
    assert str(path) in str(caught.value) and contents(sim) == before


def test_every_cut_and_every_changed_byte_is_refused_with_its_reason(saved):
    whole, sim = saved.read_bytes(), stirred(pb.load(CARTPOLE), 1)
    for at in [*range(40), *range(40, len(whole), 97), len(whole) - 1]:
        saved.write_bytes(whole[:at])
        assert_refused(sim, saved, "truncated")
        saved.write_bytes(whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :])
        reasons = ["not a snapshot", "from a newer", "bytes, not", "checksum is wrong"]
        assert_refused(sim, saved, reasons[min(at // 8, 3)])
    saved.write_bytes(whole + b"\n")
    assert_refused(sim, saved, "damaged")
    assert_refused(sim, saved.with_name("none"), "No such file")
    assert_refused(sim, saved.parent, "not a regular file")


def test_wrong_numbers_under_a_right_checksum_are_refused(saved):
    whole, sim = saved.read_bytes(), pb.Simulation(pb.load(CARTPOLE))
    for name, value, message in (b"qvel", np.nan, "qvel"), (b"body_mass", -1, "body_mass"):
        at = whole.index(name + b"\0") + len(name) + 9
        body = whole[32:at] + struct.pack("<d", value) + whole[at + 8 :]
        saved.write_bytes(whole[:24] + struct.pack("<Q", zlib.crc32(body)) + body)
        assert_refused(sim, saved, message)


def test_another_model_is_refused_and_lenience_takes_only_one_whose_fields_fit(saved):
    for lenient in False, True:
        ball = pb.Simulation(pb.load(SCENES / "ball.xml"))
        assert_refused(ball, saved, "another model.*qpos has 2 entries, not 7", lenient=lenient)
    edited = pb.loads(CARTPOLE.read_text().replace("<worldbody>", "<worldbody><!-- new -->"))
    for model, reason in (
        (edited, "another text of cartpole.xml"),
        (pb.load(CARTPOLE, integrator="RK4"), "without integrator=RK4"),
    ):
        sim = pb.Simulation(model)
        assert_refused(sim, saved, f"another model.*{reason}")
        sim.load_snapshot(saved, lenient=True)
        assert sim.time > 0
    sim.save_snapshot(saved)
    assert_refused(pb.Simulation(pb.load(CARTPOLE)), saved, "loaded with integrator=RK4")


def test_the_same_scene_may_move_be_pickled_or_get_other_line_ends(saved, tmp_path):
    copy = tmp_path / "renamed.xml"
    copy.write_bytes(CARTPOLE.read_bytes().replace(b"\n", b"\r\n"))
    for model in (
        pb.load(copy),
        pb.loads(CARTPOLE.read_text()),
        pickle.loads(pickle.dumps(pb.load(copy))),
    ):
        sim = pb.Simulation(model)
        sim.load_snapshot(saved)
        assert sim.time > 0


def test_a_tape_forbids_loading_but_not_saving(saved):
    sim = pb.Simulation(pb.load(CARTPOLE))
    with pb.Tape(sim):
        sim.step()
        sim.save_snapshot(saved)
        with pytest.raises(pb.OrderError):
            sim.load_snapshot(saved)


# A limit on the size of files stands for a full disk, and its signal kills during a write.
LIMITED = """
import resource, signal, sys, pullback as pb
sim = pb.Simulation(pb.load(sys.argv[1]))
signal.signal(signal.SIGXFSZ, getattr(signal, sys.argv[3]))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
sim.save_snapshot(sys.argv[2])
"""


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_write_that_fails_or_is_killed_leaves_the_earlier_file_whole(saved, is_killed):
    whole, action = saved.read_bytes(), "SIG_DFL" if is_killed else "SIG_IGN"
    result = subprocess.run(
        [sys.executable, "-c", LIMITED, CARTPOLE, saved, action], capture_output=True
    )
    assert saved.read_bytes() == whole
    if is_killed:
        assert result.returncode == -signal.SIGXFSZ
    else:
        assert b"a.snapshot: cannot write: File too large" in result.stderr
        assert list(saved.parent.iterdir()) == [saved]


def test_the_command_resumes_to_the_rows_of_one_run(tmp_path):
    start, path = ["--set", "ctrl=0.3", "--set", "body_mass[pole]=0.4"], tmp_path / "a"
    whole = pullback("run", CARTPOLE, *start, "--steps", 70).stdout.splitlines()
    pullback("run", CARTPOLE, *start, "--steps", 33, "--snapshot", path)
    rest = pullback("run", CARTPOLE, "--resume", path, "--steps", 37).stdout.splitlines()
    assert rest[1:] == whole[34:]
    assert (
        "another model" in pullback("run", SCENES / "ball.xml", "--resume", path, status=2).stderr
    )
    assert not pullback("run", CARTPOLE, "--snapshot", tmp_path / "no/a", status=2).stdout


def test_the_command_saves_as_it_goes_and_at_ctrl_c(tmp_path):
    path = tmp_path / "a"
    words = "run", CARTPOLE, "--steps", 10**9, "--every", 10**9, "--snapshot", path
    with subprocess.Popen(
        command_line(*words, "--snapshot-every", 20011), stdout=subprocess.DEVNULL
    ) as job:
        while not path.exists() and job.poll() is None:
            time.sleep(0.01)
        job.send_signal(signal.SIGINT)
    times = read_columns(pullback("run", CARTPOLE, "--resume", path, "--steps", 1).stdout)["time"]
    assert job.returncode == -signal.SIGINT and times[0] >= 20011 * pb.load(CARTPOLE).timestep


def test_chosen_environments_start_anew_and_the_others_go_on():
    model = pb.load(SCENES / "sensor_touch.xml")
    run = {"observe": ["qpos", "thermometer.reading"], "envs": 3}
    whole, first = pb.rollout(model, 40, **run), pb.rollout(model, 20, **run)
    for chosen in [False, True, False], [1], 1:
        second = pb.rollout(model, 20, start=pb.reset(model, first.state, chosen), **run)
        for name in second:
            assert np.array_equal(second[name][1], first[name][1])
            assert np.array_equal(second[name][::2], whole[name][::2, 20:])
    assert pb.reset(model, first.state, []) == first.state
    for chosen in [True], [3], [0.5]:
        with pytest.raises(ValueError, match="does not fit 3"):
            pb.reset(model, first.state, chosen)


def test_environments_reset_to_a_keyframe():
    model = pb.load(CARTPOLE)
    sim = pb.Simulation(model)
    sim.reset("tilted")
    assert pb.reset(model, pb.rollout(model, 5, envs=2).state, [0], "tilted")[0] == sim.save()
