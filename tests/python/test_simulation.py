"""`Simulation` and `Tape`, the step-by-step calls."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from rigs import WALKER, assert_same_bits, central_difference, noise

import pullback as pb


def drive(sim, controls):
    for control in controls:
        sim.set("ctrl", control)
        sim.step()


def test_steps_equal_a_rollout(walker):
    values = {"ctrl": noise(40, 2), "body_mass": 2 * walker["body_mass"]}
    out = pb.rollout(walker, 40, values, ["qpos", "site_xpos"])
    sim = pb.Simulation(walker, threads=1)
    sim.set("body_mass", values["body_mass"])
    drive(sim, values["ctrl"])
    assert_same_bits({name: sim.get(name) for name in out}, {name: out[name][-1] for name in out})
    assert sim.save() == out.state
    assert sim.time == pytest.approx(40 * walker.timestep)


def test_a_restored_simulation_replays(walker):
    sim = pb.Simulation(walker)
    drive(sim, noise(30, 2))
    saved = sim.save()
    drive(sim, noise(20, 2))
    end = sim.save()
    sim.restore(saved)
    drive(sim, noise(20, 2))
    assert sim.save() == end != saved


def test_reset_keeps_parameters(walker):
    sim = pb.Simulation(walker)
    sim.set("gravity", [0, 0, -1])
    drive(sim, noise(3, 2))
    sim.reset("high")
    assert (sim.get("qpos")[2], sim.get("gravity")[2], sim.time) == (1, -1, 0)
    sim.reset()
    np.testing.assert_array_equal(sim.get("qpos"), walker["qpos"])
    with pytest.raises(ValueError, match="low"):
        sim.reset("low")


@pytest.mark.parametrize("limit", [{}, {"window": 4}, {"memory": 50e3}, {"steps": 40}])
def test_a_tape_equals_vjp_on_every_pass(walker, limit):
    values = {"ctrl": noise(40, 2), "qvel": np.zeros(8), "body_mass": walker["body_mass"]}
    weights = noise(41, 4, 3)
    expected = pb.vjp(walker, 40, values, "xpos")[1]({"xpos": weights})

    sim = pb.Simulation(walker)
    tape = pb.Tape(sim, **limit)
    drive(sim, values["ctrl"])
    end = sim.save()
    for _ in range(2):
        controls = np.empty((40, 2))
        tape.grad_add("xpos", weights[40])
        for step in reversed(range(40)):
            tape.step_back()
            tape.grad_add("xpos", weights[step])
            controls[step] = tape.grad_get("ctrl")
        rest = {name: tape.grad_get(name) for name in ("qvel", "body_mass")}
        assert_same_bits({"ctrl": controls} | rest, expected)
        assert (tape.stats.steps, tape.stats.position) == (40, 0)
        assert sim.save() == end
        tape.rewind()


def test_cotangents_between_steps_differentiate_a_feedback_law(pendulums):
    def run(gain, sim):
        angles = []
        for _ in range(50):
            angles.append(sim.get("qpos"))
            sim.set("qfrc_applied", -gain * (angles[-1] - 0.1))
            sim.step()
        return angles

    def loss(gain):
        sim = pb.Simulation(pendulums)
        run(gain, sim)
        return sim.get("qpos").sum()

    sim, gain, gain_bar = pb.Simulation(pendulums), 30, 0
    with pb.Tape(sim, wrt="qfrc_applied") as tape:
        angles = run(gain, sim)
        tape.grad_add("qpos", [1, 1])
        for angle in reversed(angles):
            tape.step_back()
            torque_bar = tape.grad_get("qfrc_applied")
            gain_bar -= torque_bar @ (angle - 0.1)
            tape.grad_add("qpos", -gain * torque_bar)
    assert gain_bar == pytest.approx(central_difference(loss, gain, size=1e-4), rel=1e-6)


def test_a_gradient_that_was_not_wanted_is_an_error_not_a_zero(walker):
    sim = pb.Simulation(walker)
    tape = pb.Tape(sim, wrt=["ctrl"])
    sim.step()
    tape.grad_add("qvel", np.ones(8))
    tape.step_back()
    with pytest.raises(pb.GradientError, match="body_mass"):
        tape.grad_get("body_mass")


def test_calls_out_of_order_are_refused(walker):
    sim = pb.Simulation(walker)
    tape = pb.Tape(sim)
    for refused in (tape.step_back, lambda: pb.Tape(sim)):
        with pytest.raises(pb.OrderError):
            refused()
    tape.clear()
    sim.step()
    with pytest.raises(pb.OrderError, match="gravity"):
        sim.set("gravity", [0, 0, 0])
    tape.step_back()
    with pytest.raises(pb.OrderError):
        sim.step()
    tape.clear()
    sim.set("gravity", [0, 0, 0])
    sim.step()
    assert tape.stats.steps == 1


def test_a_closed_or_dropped_tape_makes_room_for_another(walker):
    sim = pb.Simulation(walker)
    with pb.Tape(sim) as tape:
        sim.step()
        tape.step_back()
    with pytest.raises(pb.OrderError, match="closed"):
        tape.step_back()
    tape.close()
    pb.Tape(sim)
    tape = pb.Tape(sim)
    sim.step()
    del sim
    tape.step_back()
    assert tape.stats.position == 0


def test_a_tape_warns_once_of_an_inexact_pass(scene):
    sim = pb.Simulation(scene(WALKER, iterations=1))
    tape = pb.Tape(sim)
    drive(sim, noise(60, 2))
    tape.grad_add("qvel", np.ones(8))
    with pytest.warns(pb.PullbackWarning) as caught:
        for _ in range(60):
            tape.step_back()
            tape.grad_get("ctrl")
    assert len(caught) == 1


def test_threads_take_turns_at_a_simulation(walker):
    sim = pb.Simulation(walker)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: sim.step(), range(200)))
    assert sim.save() == pb.rollout(walker, 200).state
