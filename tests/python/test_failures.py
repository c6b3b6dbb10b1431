"""Bad input, divergence, overflow and Ctrl-C: each says where, and the objects stay usable."""

import os
import pickle
import signal
import sys
import threading
from contextlib import contextmanager

import numpy as np
import pytest
from rigs import assert_finite, assert_same_bits, noise, on_last_row, weights_for

import pullback as pb


@pytest.mark.parametrize(
    ("body", "pattern"),
    [
        ("\n<worldbody>\n<body></worldbody>", r"scene0\.xml:3"),
        ('\n<actuator><motor joint="knee"/></actuator>', r"scene0\.xml:2.*knee"),
        ('\n<include file="scene0.xml"/>', r"scene0\.xml:2.*(cycle|itself)"),
        ('<worldbody>\n<body name="ghost"><joint/></body></worldbody>', r"scene0\.xml:2.*ghost"),
        ('<worldbody>\n<geom size="nan"/></worldbody>', r"scene0\.xml:2.*size"),
    ],
)
def test_a_bad_scene_says_where(scene, body, pattern):
    with pytest.raises(pb.SceneError, match=pattern):
        scene(body)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(OSError, match=r"absent\.xml") as caught:
        pb.load(tmp_path / "absent.xml")
    assert isinstance(caught.value, pb.Error)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def zeros_but(shape, index, value):
    array = np.zeros(shape)
    array[index] = value
    return array


BAD_ARGUMENTS = [
    ({"values": {"control": [1]}}, "'control'"),
    ({"values": {"xpos": np.zeros((4, 3))}}, "xpos is an output"),
    ({"values": {"ctrl": np.zeros((2, 5))}}, r"ctrl: expected shape \(5, 2\), got \(2, 5\)"),
    ({"values": {"ctrl": np.zeros(2)}}, r"ctrl: expected shape \(5, 2\)"),
    ({"values": {"qvel": np.zeros((2, 8))}}, r"qvel: expected shape \(8,\)"),
    ({"values": {"qvel": np.zeros((2, 8))}, "envs": 3}, r"qvel.*\(8,\) or \(3, 8\)"),
    ({"values": {"gravity": [0, [0], 1]}}, "gravity"),
    ({"values": {"gravity": [0, None, 1]}}, "gravity"),
    ({"values": {"gravity": ["0", "0", "1"]}}, "gravity"),
    ({"values": {"gravity": [0, 0, 1j]}}, "gravity.*complex"),
    ({"values": {"ctrl": zeros_but((5, 2), (3, 1), np.nan)}}, "(?=.*step 3)(?=.*ctrl)(?=.*hip)"),
    ({"values": {"qvel": zeros_but(8, 7, np.inf)}}, "qvel.*hip"),
    ({"values": {"body_mass": [0, 1, -1, 1]}}, "body_mass.*front"),
    ({"values": {"qvel": zeros_but((3, 8), (2, 0), np.nan)}, "envs": 3}, "environment 2"),
    ({"values": {"qvel": zeros_but(8, 0, np.nan)}, "on_error": "mask"}, "qvel"),
    ({"values": [1, 2]}, "values"),
    ({"observe": ["position"]}, "'position'"),
    ({"steps": -1}, "steps"),
    ({"steps": 2.5}, "steps"),
    ({"steps": 10**30}, "steps"),
    ({"every": 0}, "every"),
    ({"envs": 0}, "envs"),
    ({"threads": -1}, "threads"),
    ({"on_error": "ignore"}, "on_error"),
    ({"start": np.zeros(17)}, "State"),
]


@pytest.mark.parametrize("run", [pb.rollout, pb.vjp])
@pytest.mark.parametrize(("arguments", "pattern"), BAD_ARGUMENTS)
def test_a_bad_argument_says_where(walker, run, arguments, pattern):
    before = pb.rollout(walker, 5)
    with pytest.raises(ValueError, match=pattern) as caught:
        run(walker, **{"steps": 5} | arguments)
    assert isinstance(caught.value, pb.Error)
    assert_same_bits(pb.rollout(walker, 5), before)
    assert_same_bits(pb.vjp(walker, 5)[0], before)


@pytest.mark.parametrize(
    ("arguments", "pattern"),
    [({"wrt": ["ctrl"]}, "ctrl"), ({"window": 0}, "window"), ({"memory": 10}, "memory|budget")],
)
def test_a_bad_tape_option_is_named(walker, arguments, pattern):
    with pytest.raises(ValueError, match=pattern):
        pb.vjp(walker, 5, {"qvel": np.zeros(8)}, **arguments)


@pytest.mark.parametrize(
    ("cotangents", "pattern"),
    [
        ({"qvel": np.zeros((6, 8))}, "'qvel'"),
        ({"qpos": np.zeros(9)}, r"qpos: expected shape \(6, 9\)"),
        ({"qpos": zeros_but((6, 9), (2, 8), np.nan)}, "qpos"),
        (np.zeros((6, 9)), "cotangents"),
    ],
)
def test_a_bad_cotangent_says_where(walker, cotangents, pattern):
    out, back = pb.vjp(walker, 5, {"qvel": np.zeros(8)}, "qpos")
    before = back(weights_for(out))
    with pytest.raises(ValueError, match=pattern):
        back(cotangents)
    assert_same_bits(back(weights_for(out)), before)


def test_a_state_fits_only_its_own_scene_and_batch(walker, pendulums):
    with pytest.raises(ValueError, match="another scene"):
        pb.rollout(walker, 1, start=pb.rollout(pendulums, 1).state)
    for envs in (None, 3):
        with pytest.raises(ValueError, match="2 environments"):
            pb.rollout(walker, 1, start=pb.rollout(walker, 1, envs=2).state, envs=envs)


def test_a_moving_body_cannot_be_given_no_mass(pendulums):
    inertia = zeros_but((3, 3), 1, 1)
    with pytest.raises(ValueError, match="wild"):
        pb.rollout(pendulums, 1, {"body_mass": [0, 1, 0], "body_inertia": inertia})


def blast(*envs, env=()):
    """Forces on the light pendulums; at step 7 the upright one gets more than it can take."""
    forces = noise(*envs, 20, 2)
    forces[env][7, 1] = 1e308
    return {"qfrc_applied": forces, "body_mass": np.array([0, 0.01, 0.01])}


@pytest.mark.parametrize("run", [pb.rollout, pb.vjp])
def test_divergence_names_the_step_and_the_body(pendulums, run):
    before = pb.rollout(pendulums, 20, {"qvel": [1, 1]})
    with pytest.raises(pb.DivergenceError, match=r"step 7\b.*wild"):
        run(pendulums, 20, blast())
    assert_same_bits(pb.rollout(pendulums, 20, {"qvel": [1, 1]}), before)
    assert_same_bits(pb.vjp(pendulums, 20, {"qvel": [1, 1]})[0], before)


def test_an_unstable_step_size_is_divergence_not_nan(scene):
    spring = '<worldbody><body name="bob"><joint stiffness="1e9"/><geom size=".1"/></body>'
    with pytest.raises(pb.DivergenceError, match=r"step \d+.*bob"):
        pb.rollout(scene(spring + "</worldbody>"), 1000, {"qpos": [0.1]})


def test_a_failed_step_leaves_the_simulation_and_its_tape_as_they_were(pendulums):
    sim = pb.Simulation(pendulums)
    sim.set("body_mass", [0, 0.01, 0.01])
    tape = pb.Tape(sim)
    sim.step()
    before = sim.save()
    sim.set("qfrc_applied", [0, 1e308])
    with pytest.raises(pb.DivergenceError, match=r"step 1\b.*wild"):
        sim.step()
    assert (sim.save(), tape.stats.steps) == (before, 1)
    sim.set("qfrc_applied", [0, 0])
    sim.step()
    tape.grad_add("qvel", [0, 1])
    tape.step_back()
    assert tape.grad_get("qfrc_applied")[1] == pytest.approx(0.01 / 0.01, rel=1e-6)


@pytest.mark.parametrize("threads", [1, 3])
def test_divergence_in_a_batch_names_the_environment(pendulums, threads):
    with pytest.raises(pb.DivergenceError, match=r"environment 5\b.*step 7\b.*wild"):
        pb.rollout(pendulums, 20, blast(8, env=5), envs=8, threads=threads)


def test_seven_environments_equal_their_solo_runs_when_the_eighth_diverges(pendulums):
    values = blast(8, env=5)
    out, back = pb.vjp(pendulums, 20, values, envs=8, on_error="mask")
    weights = weights_for(out)
    gradients = back(weights)
    assert out.failed.tolist() == [env == 5 for env in range(8)]
    assert list(out.errors) == [5]
    assert isinstance(out.errors[5], pb.DivergenceError)
    assert "wild" in str(out.errors[5])
    assert_same_bits(out, pb.rollout(pendulums, 20, values, envs=8, on_error="mask"))
    assert (out["qpos"][5, 7:] == out["qpos"][5, 7]).all()
    assert not gradients["qfrc_applied"][5].any()

    mass_bar = 0
    for env in np.flatnonzero(~out.failed):
        own = {"qfrc_applied": values["qfrc_applied"][env]}
        solo_out, solo_back = pb.vjp(pendulums, 20, values | own)
        solo = solo_back({name: weight[env] for name, weight in weights.items()})
        assert_same_bits(solo_out, {name: rows[env] for name, rows in out.items()})
        np.testing.assert_array_equal(solo["qfrc_applied"], gradients["qfrc_applied"][env])
        mass_bar += solo["body_mass"]
    np.testing.assert_array_equal(gradients["body_mass"], mass_bar)


def test_a_single_run_can_be_masked(pendulums):
    assert pb.rollout(pendulums, 20, blast(), on_error="mask").failed
    assert not pb.rollout(pendulums, 20, on_error="mask").failed


# Balanced upright, the pendulum stays put, and its gradient grows by 1e41 every 3,000 steps.
OVERFLOW_STEPS = 30_000


def test_overflow_names_the_step_and_the_body(pendulums):
    out, back = pb.vjp(pendulums, OVERFLOW_STEPS, {"qpos": [0, 0]}, every=OVERFLOW_STEPS)
    with pytest.raises(pb.GradientError, match=r"step \d+.*wild"):
        back(on_last_row(out, "qpos", [0, 1]))
    gradient = back(on_last_row(out, "qpos", [1, 0]))["qpos"]
    assert 0 < abs(gradient[0]) < 1.1
    assert gradient[1] == 0


def test_overflow_in_a_batch_is_named_or_masked(pendulums):
    values = {"qpos": np.zeros((2, 2)), "gravity": [[0, 0, -0.01], [0, 0, -9.81]]}
    run = {"steps": OVERFLOW_STEPS, "every": OVERFLOW_STEPS, "values": values, "envs": 2}
    weights = {"qpos": np.ones((2, 2, 2))}
    with pytest.raises(pb.GradientError, match=r"environment 1\b.*step \d+.*wild"):
        pb.vjp(pendulums, **run)[1](weights)

    out, back = pb.vjp(pendulums, on_error="mask", **run)
    assert not out.failed.any()
    gradients = back(weights)
    assert_finite(gradients)
    assert out.failed.tolist() == [False, True]
    assert isinstance(out.errors[1], pb.GradientError)
    assert gradients["qpos"].any(axis=1).tolist() == [True, False]
    back({})
    assert not out.failed.any()


def press_ctrl_c(thread, is_over):
    """Soon after the thread has entered pullback, however long that takes on a busy machine."""
    while not is_over.wait(0.001):
        if sys._current_frames()[thread].f_globals["__name__"].startswith("pullback"):
            break
    if not is_over.wait(0.02):
        os.kill(os.getpid(), signal.SIGINT)


@contextmanager
def ctrl_c_soon():
    """A Python thread presses it, and so does during a call only if that has released the GIL."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    is_over = threading.Event()
    threading.Thread(target=press_ctrl_c, args=(threading.get_ident(), is_over)).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        is_over.set()
        signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize("batch", [{}, {"envs": 3, "threads": 2, "on_error": "mask"}])
@pytest.mark.parametrize("run", [pb.rollout, pb.vjp])
def test_ctrl_c_stops_a_rollout(walker, run, batch):
    before, endless = pb.rollout(walker, 30), 10**8
    with ctrl_c_soon():
        run(walker, endless, every=endless, **batch)
    assert_same_bits(pb.rollout(walker, 30), before)
    assert_same_bits(pb.vjp(walker, 30)[0], before)


def test_ctrl_c_stops_a_backward_pass(pendulums):
    steps = 200_000
    values = {"qpos": [0.1, 0]}
    out, back = pb.vjp(pendulums, steps, values, every=steps, memory=100e3)
    weights = on_last_row(out, "qpos", [1, 0])
    with ctrl_c_soon():
        back(weights)
    assert back.stats[0].position > 0
    assert_same_bits(back(weights), pb.vjp(pendulums, steps, values, every=steps)[1](weights))
