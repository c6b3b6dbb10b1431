"""What earlier versions stored still opens. Never write these samples again: add new ones."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from command import pullback_json

import pullback as pb

FIRST = Path(__file__).resolve().parents[1] / "formats" / "1"


@pytest.mark.parametrize("name", ["robot", "matter", "smoke", "sap", "ipc"])
def test_snapshots_open_whole_and_go_on(name, tmp_path):
    sim = pb.Simulation(pb.load(FIRST / f"{name}.xml"))
    sim.load_snapshot(FIRST / f"{name}.snapshot")
    assert sim.time == pytest.approx(3 * sim.model.timestep)
    sim.save_snapshot(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == (FIRST / f"{name}.snapshot").read_bytes()
    sim.step()


def test_a_snapshot_has_the_values_of_its_trajectorys_end():
    sim, stored = pb.Simulation(pb.load(FIRST / "robot.xml")), np.load(FIRST / "robot.npz")
    sim.load_snapshot(FIRST / "robot.snapshot")
    assert sim.get("ctrl") == [-0.5] and sim.get("body_mass")[1] == 0.7
    for name in "qpos", "skin.reading", "pad.anchor", "late.history":
        assert stored[name][-1].any() and np.array_equal(sim.get(name), stored[name][-1])
    for name in "late.reading", "pad.displacement":  # the noise too
        np.testing.assert_allclose(sim.get(name), stored[name][-1], rtol=1e-9, atol=1e-18)


@pytest.mark.parametrize("kind", ["csv", "npz"])
def test_trajectories_open_as_logs(kind):
    fit = pb.identify(pb.load(FIRST / "cart.xml"), FIRST / f"cart.{kind}", ["body_mass[cart]"])
    assert fit.values["body_mass"][1] == pytest.approx(3)


def test_a_saved_scene_and_a_pickled_model_open():
    assert pb.load(FIRST / "fitted.xml")["body_mass"][1] == 3
    model = pickle.loads((FIRST / "cart.pickle").read_bytes())
    assert (model.name, model.timestep, model["body_mass"][1]) == ("cart", 0.025, 2)


def test_a_task_opens_and_resumes_from_its_output():
    best = pb.optimize(FIRST / "task.xml", resume=FIRST / "best.npz", iterations=1)
    assert best.initial_loss == pytest.approx(best.loss, rel=1e-6)
    assert best.out["qpos"][-1] == pytest.approx(0.2, abs=0.01)


def test_a_polygon_and_a_mesh_open():
    assert pullback_json("mesh", FIRST / "polygon.txt", "--spacing", 0.1)["area"] == pytest.approx(
        0.075
    )
    assert pullback_json("mesh", FIRST / "plate.vtu")["area"] == pytest.approx(0.075)
