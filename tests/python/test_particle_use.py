"""The command and Python on scenes of particles."""

import math
import pickle
import signal
import subprocess
import tracemalloc

import numpy as np
import pytest
from command import BALL, command_line, pullback, pullback_json, read_columns, write_scene
from dishes import JET, dish, lump, slab
from test_failures import ctrl_c_soon

import pullback as pb

# One step takes minutes.
ENDLESS = dish(lump(), option='timestep="10" substeps="1000000"')


@pytest.fixture(scope="module")
def dough():
    return pb.loads(dish(lump()))


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return write_scene(tmp_path_factory.mktemp("large"), dish(slab(0.004)))


def test_the_stable_substep_is_shown_and_auto_takes_it(tmp_path):
    scene = write_scene(tmp_path, dish(lump(), option='timestep="0.02" substeps="99"'))
    model = pb.load(scene, substeps="auto")
    assert 1 < model.substeps == math.ceil(0.02 / model.stable_substep) < 99
    assert pullback_json("info", scene)["stable_substep"] == model.stable_substep
    printed = pullback("info", scene, "--option", "substeps=auto").stdout
    assert f"in {model.substeps} substeps" in printed
    assert f"stable up to {model.stable_substep:.3g} s" in printed
    assert pb.load(BALL).stable_substep == math.inf
    assert pullback_json("info", BALL)["stable_substep"] is None


def test_info_does_not_list_particles(large):
    assert len(pullback("info", large, "--fields", "water.*").stdout) < 6000
    printed = pullback("info", large).stdout
    assert "particles  62500" in printed and "0 to 62499" in printed and "qpos" not in printed
    fields = {field["name"]: field for field in pullback_json("info", large)["fields"]}
    assert fields["water.pos"]["labels"] is None and fields["water.com"]["labels"] == list("xyz")


def test_python_makes_no_object_for_a_particle(large):
    tracemalloc.start()
    try:
        model = pb.load(large)
        labels = pickle.loads(pickle.dumps(model.fields))["water.pos"].labels
        assert (len(labels), labels[-1], labels[1:3]) == (62500, "62499", ("1", "2"))
        assert labels.index("777") == 777 and "62500" not in labels and "07" not in labels
        assert "water.pos (62500, 3)" in repr(model)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * 62500
    assert labels == tuple(map(str, range(62500))) == tuple(labels)
    with pytest.raises(ValueError, match=r"8\.0 GB.*observe=\['water\.pos'\].*every"):
        pb.rollout(model, 1000)


def test_run_writes_centres_as_text_and_every_state_as_npz(tmp_path):
    scene = write_scene(tmp_path, dish(lump(), JET))
    model = pb.load(scene)
    values = {"dough.young": 4e3, "dough.vel": model["dough.vel"]}
    values["dough.vel"][5, 0] = 0.3
    out = pb.rollout(model, 4, values, list(model.fields))
    flags = "--steps", 4, "--set", "dough.young=4e3", "--set", "dough.vel[5][0]=0.3"
    columns = read_columns(pullback("run", scene, *flags).stdout)
    assert len(columns) == 2 + 2 * 7 + 1
    assert columns["dough.com[z]"] == out["dough.com"][:, 2].tolist()
    columns = read_columns(pullback("run", scene, *flags, "--observe", "dough.pos").stdout)
    assert columns["dough.pos[5][0]"] == out["dough.pos"][:, 5, 0].tolist()
    pullback("run", scene, *flags, "--output", tmp_path / "run.npz")
    with np.load(tmp_path / "run.npz") as stored:
        for name in ("dough.pos", "dough.F", "jet.J"):
            np.testing.assert_array_equal(stored[name], out[name])
        assert "labels/dough.pos" not in stored and stored["units/dough.pos"] == "m"


def test_a_float_can_be_set_saved_and_replayed(dough, tmp_path):
    sim = pb.Simulation(dough)
    sim.set("dough.young", 3e3)
    dough.save(tmp_path / "saved.xml", {"dough.young": 3e3})
    assert sim.get("dough.young") == pb.load(tmp_path / "saved.xml")["dough.young"] == [3e3]
    for young in (3e3, [3e3, 4e3]):
        values = {"dough.young": young}
        html = pb.replay(dough, pb.rollout(dough, 1, values, envs=2), values=values).html
        assert html.count('"kind":"cloud"') == 2 and '"refusal"' not in html
    with pytest.raises(ValueError, match=r"shape \(1,\) or \(\), got \(2,\)"):
        sim.set("dough.young", [3e3, 4e3])


def test_jobs_take_a_float(dough):
    def checked(young):
        report = pb.gradcheck(dough, steps=3, values={"dough.young": young}, wrt="dough.young")
        return report.rows["dough.young"].gradient

    assert checked(3e3) == checked([3e3]) != checked(4e3)
    clouds = pb.rollout(dough, 5)["dough.pos"]
    data = {"clouds": {"dough.pos": list(clouds)}, "rate": 1 / dough.timestep}
    fit = pb.identify(dough, fit="dough.young", values={"dough.young": 4e3}, **data)
    assert fit.values["dough.young"] == pytest.approx(dough["dough.young"], rel=0.01)


def test_a_pickled_model_and_state_go_on_with_the_same_bits():
    model = pb.loads(dish(lump(), JET))
    twin, half = pickle.loads(pickle.dumps((model, pb.rollout(model, 6))))
    assert twin.stable_substep == model.stable_substep
    assert pb.rollout(twin, 6, start=half.state).state == pb.rollout(model, 12).state != half.state


def test_ctrl_c_stops_python_within_a_step():
    model = pb.loads(ENDLESS)
    sim = pb.Simulation(model, threads=1)
    before = sim.save()
    for call in (
        sim.step,
        lambda: pb.rollout(model, 1, threads=1),
        lambda: pb.vjp(model, 1, envs=2, threads=2, on_error="mask", memory=2**24),
    ):
        with ctrl_c_soon():
            call()
    assert sim.save() == before


def test_ctrl_c_stops_the_command_within_a_step_and_size_is_warned_of(tmp_path):
    words = "run", write_scene(tmp_path, ENDLESS), "--steps", 10**6, "--output", tmp_path / "a.pvd"
    with subprocess.Popen(command_line(*words), stderr=subprocess.PIPE, text=True) as process:
        try:
            assert "GB: --every" in process.stderr.readline()
            while not list(tmp_path.glob(".pullback-*/*.vtu")):
                assert process.poll() is None
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == -signal.SIGINT
        finally:
            process.kill()
    assert (tmp_path / "a.pvd").read_text().count("<DataSet") == 1
    assert not list(tmp_path.glob(".*"))
