"""Callbacks before steps, subscribers and recorders."""

import gc
import subprocess
import sys

import numpy as np
import pytest
from command import CARTPOLE, SCENES, pullback, read_columns

import pullback as pb

ARMS = """<pullback version="1"><option timestep="0.01" gravity="0 0 0"/><worldbody>
  <body name="arm"><joint name="shoulder" type="ball"/><geom name="arm" size="0.1"/>
    <body name="hand" pos="1 0 0"><joint name="wrist"/><geom name="hand" size="0.1"/></body></body>
  <body name="other" pos="0 2 0"><joint name="other"/><geom size="0.1"/></body>
  <body name="stand" mocap="true" pos="0 4 0"/></worldbody>
  <actuator><motor joint="wrist"/></actuator>
  <tool name="roller" size="0.1" pos="0 6 0"/></pullback>"""


@pytest.fixture
def sim():
    return pb.Simulation(pb.loads(ARMS))


def nudge(sim, name, row):
    value = sim.get(name)
    value[row] += 0.01
    sim.set(name, value)


def run(sim, steps):
    for _ in range(steps):
        sim.step()


# ---- Callbacks


def test_a_callback_is_a_controller_whose_inputs_a_tape_records(sim):
    sim.before_step(lambda sim: sim.set("ctrl", [np.cos(9 * sim.time)]))
    gc.collect()
    with pb.Tape(sim) as tape:
        run(sim, 20)
        tape.grad_add("qvel", np.ones(5))
        for _ in range(20):
            tape.step_back()
        gradient = tape.grad_get("body_inertia")
    values = {
        "ctrl": np.cos(9 * np.r_[0, np.cumsum([0.01] * 19)])[:, None],
        "body_inertia": sim.model["body_inertia"],
    }
    out, back = pb.vjp(sim.model, 20, values, ["qvel"], every=20)
    assert out.state == sim.save()
    assert np.array_equal(back({"qvel": [np.zeros(5), np.ones(5)]})["body_inertia"], gradient)


def test_a_callback_that_raises_stops_the_step_and_one_that_is_closed_is_not_called(sim):
    with sim.before_step(lambda sim: 1 / 0), pytest.raises(ZeroDivisionError):
        sim.step()
    with (
        sim.before_step(lambda sim: sim.step()),
        pytest.raises(pb.OrderError, match="own callback"),
    ):
        sim.step()
    assert sim.time == 0
    calls = []
    once = sim.before_step(lambda sim: (calls.append("once"), once.close()))
    sim.before_step(lambda sim: calls.append("always"))
    run(sim, 2)
    assert calls == ["once", "always", "always"]


def test_a_backward_pass_with_recomputation_adds_no_row_and_fires_no_callback(sim, tmp_path):
    calls, changes = [], []
    sim.set("ctrl", [1])
    sim.before_step(lambda sim: calls.append(sim.time))
    sim.subscribe(["geometry", "velocity", "parameters"], lambda sim, kinds: changes.append(kinds))
    with (
        pb.Recorder(sim, tmp_path / "a.csv", "qpos", rate=20) as recorder,
        pb.Tape(sim, window=7) as tape,
    ):
        run(sim, 100)
        assert recorder.row_count == 20
        tape.grad_add("qpos", np.ones(6))
        for _ in range(100):
            tape.step_back()
        assert tape.stats.recomputed_substeps > 80
    assert (recorder.row_count, len(calls), len(changes)) == (20, 100, 100)
    assert read_columns((tmp_path / "a.csv").read_text())["time"] == [
        5 * k * 0.01 for k in range(20)
    ]


# ---- Subscribers


@pytest.mark.parametrize(
    ("name", "row", "kinds", "links"),
    [
        ("qpos", 2, {"geometry"}, "arm hand"),
        ("qpos", 4, {"geometry"}, "hand"),
        ("qvel", 4, {"velocity"}, "other"),
        ("mocap_pos", 0, {"geometry"}, "stand"),
        ("roller.pos", 0, {"geometry"}, "roller"),
        ("roller.friction", 0, {"parameters"}, "roller"),
        ("body_mass", 1, {"parameters"}, "arm hand"),
        ("dof_damping", 3, {"parameters"}, "hand"),
        ("geom_size", 1, {"parameters", "geometry"}, "hand"),
        ("gravity", 2, {"parameters"}, "arm hand other stand roller"),
        ("ctrl", 0, set(), ""),
    ],
)
def test_a_change_has_its_kind_and_reaches_the_subtree(sim, name, row, kinds, links):
    everything = "geometry", "velocity", "parameters"
    lazy = {
        link: sim.subscribe(everything, links=link)
        for link in ["arm", "hand", "other", "stand", "roller"]
    }
    whole, speeds = sim.subscribe(everything), sim.subscribe("velocity")
    sim.set(name, sim.get(name))
    assert not whole.changes
    nudge(sim, name, row)
    assert whole.changes == kinds and speeds.changes == kinds & {"velocity"}
    assert {link: own.changes for link, own in lazy.items() if own.changes} == dict.fromkeys(
        links.split(), kinds
    )


def test_lazy_changes_gather_until_they_are_cleared(sim):
    moving, resting = (
        sim.subscribe(["geometry", "velocity"], links=link) for link in ("other", "hand")
    )
    nudge(sim, "qvel", 4)
    sim.step()
    assert moving.changes == moving.changes == {"geometry", "velocity"} and not resting.changes
    moving.clear()
    assert not moving.changes


def test_each_call_notifies_once_and_after_the_change(sim, tmp_path):
    heard = []
    sim.save_snapshot(tmp_path / "a")
    start = sim.save()
    sim.subscribe(
        ["geometry", "velocity", "parameters"], lambda sim, kinds: heard.append((sim.time, kinds))
    )
    with sim.before_step(
        lambda sim: [nudge(sim, name, 2) for name in ("qpos", "qvel", "body_mass")]
    ):
        sim.step()
    sim.reset()
    sim.restore(start)
    sim.load_snapshot(tmp_path / "a")
    motion = {"geometry", "velocity"}
    assert heard == [
        (0.01, motion | {"parameters"}),
        (0, motion),
        (0, motion),
        (0, motion | {"parameters"}),
    ]


def test_a_subscriber_only_reads_and_wrong_names_are_refused(sim):
    with (
        sim.subscribe("geometry", lambda sim, _: sim.reset()),
        pytest.raises(pb.OrderError, match="only reads"),
    ):
        nudge(sim, "qpos", 4)
    with pytest.raises(ValueError, match="no body or entity 'foot'"):
        sim.subscribe("geometry", links="foot")
    with pytest.raises(ValueError, match="did you mean 'geometry'"):
        sim.subscribe("geometri")
    with pytest.raises(ValueError, match="no changes"):
        sim.subscribe([])


# ---- Recorders


def test_rows_are_a_rollouts_with_the_input_of_their_own_step(tmp_path):
    model, names = pb.load(CARTPOLE), ["qpos", "ctrl", "xpos"]
    sim, ctrl = pb.Simulation(model), np.linspace(-1, 1, 30)[:, None]
    recorders = [pb.Recorder(sim, tmp_path / f"a.{kind}", names) for kind in ("csv", "npz")]
    inputs = iter(ctrl)
    sim.before_step(lambda sim: sim.set("ctrl", next(inputs)))
    run(sim, 30)
    assert not list(tmp_path.glob("a.*"))
    for recorder in recorders:
        recorder.close()
    out, stored = pb.rollout(model, 30, {"ctrl": ctrl}, names), np.load(tmp_path / "a.npz")
    assert all(np.array_equal(stored[name], out[name][:-1]) for name in names)
    table = np.loadtxt(tmp_path / "a.csv", delimiter=",", skiprows=1)
    assert np.array_equal(
        table[:, 1:-1], np.hstack([out[name][:-1].reshape(30, -1) for name in names])
    )


@pytest.mark.parametrize(("rate", "rows"), [(30, 30), (7, 7), (100, 100), (1e4, 100), (0.1, 1)])
def test_any_rate_holds_on_average(sim, tmp_path, rate, rows):
    with pb.Recorder(sim, tmp_path / "a.npz", rate=rate):
        run(sim, 100)
    assert len(np.load(tmp_path / "a.npz")["qvel"]) == rows


def test_a_series_has_the_scene_and_the_chosen_fields(tmp_path):
    sim = pb.Simulation(pb.load(SCENES / "sensor_pad.xml"))
    with pb.Recorder(sim, tmp_path / "a.pvd", "pad.depth", rate=25):
        run(sim, 40)
        depths = sim.get("pad.depth")
        sim.step()
    assert (tmp_path / "a.pvd").read_text().count("<DataSet") == 3 and depths.any()
    grid = (tmp_path / "a_steps" / "000002.vtu").read_bytes()
    assert b'Name="pad.depth"' in grid and depths.tobytes() in grid


def test_the_commands_series_has_only_the_fields_that_it_is_asked_for(tmp_path):
    for more in [], ["--observe", "qvel"]:
        pullback("run", CARTPOLE, "--steps", 1, "--output", tmp_path / "a.pvd", *more)
        assert (b'Name="qvel"' in (tmp_path / "a_steps" / "000001.vtu").read_bytes()) == bool(more)


def test_a_failed_step_keeps_its_row_once_and_a_reset_starts_a_new_run(sim, tmp_path):
    with pb.Recorder(sim, tmp_path / "a.npz", "ctrl"):
        sim.step()
        sim.reset()
        sim.step()
        sim.set("ctrl", [1e300])
        for _ in range(2):
            with pytest.raises(pb.DivergenceError):
                sim.step()
        sim.reset()
        sim.step()
    assert np.load(tmp_path / "a.npz")["time"].tolist() == [0, 0, 0.01, 0]


def test_a_recorder_that_is_never_closed_still_gives_its_file(tmp_path):
    sim = pb.Simulation(pb.loads(ARMS))
    pb.Recorder(sim, tmp_path / "a.npz")
    gc.collect()
    run(sim, 3)
    del sim
    gc.collect()
    assert len(np.load(tmp_path / "a.npz")["time"]) == 3


def test_wrong_recorders_are_refused_and_leave_nothing(sim, tmp_path):
    for path, options, message in (
        ("a.txt", {}, r"\.csv, \.npz or \.pvd"),
        ("no/a.csv", {}, "cannot write"),
        ("a.csv", {"observe": "qpoz"}, "did you mean"),
        ("a.csv", {"rate": 0}, "above 0"),
    ):
        with pytest.raises(pb.Error, match=message):
            pb.Recorder(sim, tmp_path / path, **options)
    assert not list(tmp_path.iterdir())


def in_a_new_process(code, *arguments):
    head = "import resource, sys, pullback as pb\nsim = pb.Simulation(pb.load(sys.argv[1]))\n"
    return subprocess.run(
        [sys.executable, "-c", head + code, CARTPOLE, *arguments], capture_output=True, text=True
    )


@pytest.mark.parametrize("kind", ["csv", "npz"])
def test_a_full_disk_stops_the_steps_and_leaves_the_earlier_file(tmp_path, kind):
    path = tmp_path / f"a.{kind}"
    path.write_text("earlier")
    code = """
resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))
with pb.Recorder(sim, sys.argv[2]):
    while True: sim.step()"""
    assert "cannot write: File too large" in in_a_new_process(code, path).stderr
    assert path.read_text() == "earlier" and list(tmp_path.iterdir()) == [path]


def test_memory_stays_flat(tmp_path):
    """The rows have 22 MB. A million of them are in the benchmark."""
    code = """
with pb.Recorder(sim, sys.argv[2], ["xpos", "xquat", "geom_solimp", "body_pos"]) as recorder:
    for steps in 1000, 50000:
        for _ in range(steps): sim.step()
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"""
    early, late, closed = map(int, in_a_new_process(code, tmp_path / "a.npz").stdout.split())
    assert (tmp_path / "a.npz").stat().st_size > 15e6 and max(late, closed) - early < 2000  # [KiB]
