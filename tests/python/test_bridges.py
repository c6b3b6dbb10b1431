"""What pullback.torch and pullback.jax both promise, against the plain API."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from dishes import dish, lump
from frameworks import Jax, Plain, Torch, arrays_of, assert_close, assert_equal, watch_rollouts
from rigs import WALKER, everything, noise, weights_for

import pullback as pb

STEPS = 30
SENSED = WALKER + '<sensor><framepos objtype="site" objname="toe"/></sensor>'


@pytest.fixture(params=[Torch, Jax], ids=["torch", "jax"])
def bridge(request):
    return request.param()


def some_values(model, *batch, steps=STEPS):
    return {
        "ctrl": noise(*batch, steps, 2),
        "qvel": 0.1 * noise(*batch, 8),
        "body_mass": model["body_mass"],
    }


def test_importing_pullback_imports_no_framework():
    script = "import sys, pullback; sys.exit(bool({'torch', 'jax', 'scipy'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", script], check=True, env=os.environ)


def test_numpy_is_loaded_before_the_library():
    """Where NumPy has an OpenBLAS of the same name, as in conda, it crashes on ours."""
    script = "import sys, pullback; print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
    modules = printed.stdout.split()
    assert modules.index(b"numpy") < modules.index(b"pullback._binding")


@pytest.mark.parametrize("steps", [0, 3, STEPS])
def test_every_field_has_the_plain_bits(bridge, walker, steps):
    values, observe = everything(walker, steps), ["qpos", "xpos", "act", "ctrl"]
    expected, back = pb.vjp(walker, steps, values, observe)
    out, pull = bridge.vjp_of_rollout(walker, steps, values, observe)
    assert_equal(out, expected)
    assert_equal(pull(weights_for(expected)), back(weights_for(expected)))


@pytest.mark.parametrize(
    "options",
    [{"every": 7}, {"threads": 2}, {"window": 4}, {"memory": 3e5}, {"on_error": "mask"}],
    ids=str,
)
def test_a_batch_takes_every_option(bridge, walker, options):
    values = some_values(walker, 3)
    options = options | {"envs": 3, "start": pb.rollout(walker, 5).state}
    expected, back = pb.vjp(walker, STEPS, values, None, **options)
    out, pull = bridge.vjp_of_rollout(walker, STEPS, values, None, **options)
    assert_equal(out, expected)
    for cotangents in (weights_for(expected), {"qvel": np.ones_like(expected["qvel"])}):
        assert_equal(pull(cotangents), back(cotangents))


def test_the_budget_reaches_the_tape(bridge, walker):
    with pytest.raises(pb.ArgumentError, match="memory of 100 bytes is too little"):
        bridge.vjp_of_rollout(walker, STEPS, some_values(walker), None, memory=100)


def test_float32_is_float64_rounded(bridge, walker):
    values = {name: value.astype(np.float32) for name, value in some_values(walker).items()}
    expected, back = pb.vjp(walker, STEPS, values, "qpos")
    weights = {"qpos": weights_for(expected)["qpos"].astype(np.float32)}
    out, pull = bridge.vjp_of_rollout(walker, STEPS, values, "qpos")
    assert_equal(out, {"qpos": expected["qpos"].astype(np.float32)})
    assert_equal(pull(weights), {k: v.astype(np.float32) for k, v in back(weights).items()})


def test_mixed_types_give_float64_and_gradients_of_their_own_type(bridge, walker):
    values = some_values(walker) | {"ctrl": noise(STEPS, 2).astype(np.float32)}
    out, pull = bridge.vjp_of_rollout(walker, STEPS, values, "qpos")
    gradients = pull(weights_for(out))
    assert out["qpos"].dtype == gradients["qvel"].dtype == np.float64
    assert gradients["ctrl"].dtype == np.float32


def test_a_gradient_beyond_float32_is_an_error(bridge, walker):
    values = {"qvel": np.zeros(8, np.float32)}
    out, pull = bridge.vjp_of_rollout(walker, STEPS, values, "qvel")
    with pytest.raises(pb.GradientError, match="gradient in qvel overflows float32"):
        pull({"qvel": np.full_like(out["qvel"], 3e38)})


def test_only_a_gradient_takes_a_tape_and_one_forward_pass(bridge, walker, monkeypatch):
    passes, values = watch_rollouts(monkeypatch), some_values(walker)
    bridge.module.rollout(walker, STEPS, {name: bridge.array(values[name]) for name in values})
    out, pull = bridge.vjp_of_rollout(walker, STEPS, values, "qpos")
    assert_equal(pull(weights_for(out)), pull(weights_for(out)))
    assert passes == [(1, False), (1, True)]


@pytest.mark.parametrize("every", [1, 7, 12, 40])
def test_gradients_go_back_through_a_start(bridge, walker, every):
    def in_two_parts(given):
        first = given | {"ctrl": given["ctrl"][:, :12]}
        middle = bridge.module.rollout(walker, 12, first, "xpos", every=every, envs=2).state
        second = {"ctrl": given["ctrl"][:, 12:], "body_mass": given["body_mass"]}
        end = bridge.module.rollout(walker, STEPS - 12, second, (), start=middle, envs=2).state
        return {"qpos": end["qpos"]}

    values, weights = some_values(walker, 2), noise(2, 9)
    expected, back = pb.vjp(walker, STEPS, values, "qpos", every=STEPS, envs=2)
    out, pull = bridge.vjp(in_two_parts, values)
    assert_equal(out, {"qpos": expected["qpos"][:, -1]})
    gradients = back({"qpos": np.stack([0 * weights, weights], axis=1)})
    assert_close(pull({"qpos": weights}), gradients)


@pytest.mark.parametrize("batch", [(), (3,)], ids=["one", "batch"])
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-11), (np.float32, 1e-5)])
def test_a_chain_of_steps_is_one_rollout(bridge, scene, batch, dtype, tolerance):
    model, envs, steps = scene(SENSED, timestep=0.005), (*batch, None)[0], 16
    values = {k: v.astype(dtype) for k, v in some_values(model, *batch, steps=steps).items()}
    leaves = {name: values[name] for name in ("qvel", "body_mass")}
    leaves |= {f"ctrl {step}": values["ctrl"][..., step, :] for step in range(steps)}
    ends = []

    def chain(given):
        mass = {"body_mass": given["body_mass"]}
        start = {"qvel": given["qvel"], **mass}
        state = bridge.module.initial_state(model, start, "sensordata", envs=envs)
        for step in range(steps):
            state = bridge.module.step(model, state, {"ctrl": given[f"ctrl {step}"], **mass})
        ends.append(state)
        return {name: state[name] for name in ("qvel", "sensordata")}

    expected, back = pb.vjp(model, steps, values, ["qvel", "sensordata"], envs=envs)
    out, pull = bridge.vjp(chain, leaves)
    assert_equal(out, {name: rows[..., -1, :].astype(dtype) for name, rows in expected.items()})
    weights = {name: value.astype(dtype) for name, value in weights_for(out).items()}
    cotangents = {name: np.zeros_like(rows) for name, rows in expected.items()}
    for name, rows in cotangents.items():
        rows[..., -1, :] = weights[name]
    found = pull(weights)
    found["ctrl"] = np.stack([found.pop(f"ctrl {step}") for step in range(steps)], axis=-2)
    assert_close(found, back(cotangents), tolerance)
    chain({name: bridge.array(value) for name, value in leaves.items()})
    assert ends[-1].numpy() == expected.state


def test_a_step_can_replace_a_state_field(bridge, walker):
    start = pb.rollout(walker, STEPS, envs=2).state
    state = bridge.module.initial_state(walker, start=start, envs=2)
    pushed = bridge.module.step(walker, state, {"qvel": bridge.array(noise(8))})
    assert pushed.numpy() == pb.rollout(walker, 1, {"qvel": noise(8)}, start=start, envs=2).state


def test_states_are_picked_listed_and_pickled(bridge, walker):
    values = {"qvel": bridge.array(noise(3, 8))}
    out = pickle.loads(pickle.dumps(bridge.module.rollout(walker, 5, values, "qpos", envs=3)))
    plain = pb.rollout(walker, 5, {"qvel": noise(3, 8)}, "qpos", envs=3)
    assert_equal(out, plain)
    assert_equal(out.numpy(), plain)
    assert out.numpy().state == plain.state
    assert repr(out) == repr(plain) == "<Trajectory: qpos (3, 6, 9)>"
    assert repr(out.state[1:]) == "<State: qpos (2, 9), qvel (2, 8), act (2, 0)>"
    later = bridge.module.rollout(walker, 5, start=[out.state[2], out.state[0]], envs=2)
    assert_equal(later, pb.rollout(walker, 5, start=[plain.state[2], plain.state[0]], envs=2))


def test_a_masked_environment_is_marked_and_gives_no_gradient(bridge, pendulums):
    values = {"qfrc_applied": np.ones((3, STEPS, 2))}
    values["qfrc_applied"][1, 4] = 1e300
    options = {"envs": 3, "on_error": "mask"}
    expected, back = pb.vjp(pendulums, STEPS, values, "qpos", **options)
    out, pull = bridge.vjp_of_rollout(pendulums, STEPS, values, "qpos", **options)
    assert_equal(out, expected)
    assert_equal(pull(weights_for(out)), back(weights_for(out)))
    masked = bridge.module.rollout(pendulums, STEPS, values, **options)
    assert masked.failed.tolist() == masked.numpy().failed.tolist() == [False, True, False]

    state = bridge.module.initial_state(pendulums, {"qvel": bridge.array(noise(2))}, envs=3)
    push = {"qfrc_applied": values["qfrc_applied"][:, 4]}
    after = bridge.module.step(pendulums, state, push, on_error="mask")
    assert after.failed.tolist() == [False, True, False]
    assert after[1].numpy() == state[1].numpy()
    with pytest.raises(pb.DivergenceError, match="environment 1: step 0"):
        bridge.module.step(pendulums, state, push)


def test_a_masked_overflow_warns(bridge, pendulums):
    values = {"qpos": np.zeros((2, 2))}
    out, pull = bridge.vjp_of_rollout(pendulums, 300, values, "qpos", envs=2, on_error="mask")
    weights = np.ones_like(out["qpos"])
    weights[1] = 1e307
    with pytest.warns(pb.PullbackWarning, match="environment 1: .*masked to zero"):
        gradient = pull({"qpos": weights})["qpos"]
    assert gradient[0].all() and not gradient[1].any()


def test_an_inexact_gradient_warns(bridge, scene):
    model = scene(WALKER, iterations=1, cone="elliptic")
    out, pull = bridge.vjp_of_rollout(model, 80, some_values(model, steps=80), "qpos")
    with pytest.warns(pb.PullbackWarning, match="not exact"):
        pull(weights_for(out))


@pytest.mark.parametrize(
    ("arguments", "pattern"),
    [
        ({"values": {"ctlr": np.zeros((3, 2))}}, "did you mean 'ctrl'"),
        ({"values": {"ctrl": np.zeros((4, 2))}}, r"ctrl: expected shape \(3, 2\), got \(4, 2\)"),
        ({"values": {"xpos": np.zeros((4, 3))}}, "xpos is an output"),
        ({"values": {"ctrl": "strong"}}, "ctrl: "),
        ({"values": {"ctrl": np.full((3, 2), np.nan)}}, "step 0: ctrl"),
        ({"values": [1]}, "must map field names"),
        ({"observe": "qpso"}, "did you mean 'qpos'"),
        ({"start": {"qpos": 0}}, "expected a State"),
        ({"window": 0}, "window must be at least 1"),
        ({"on_error": "ignore"}, "on_error"),
    ],
)
def test_a_bad_argument_says_where(bridge, walker, arguments, pattern):
    with pytest.raises(pb.ArgumentError, match=pattern):
        bridge.module.rollout(walker, 3, **arguments)


def test_a_state_fits_only_its_own_scene_batch_and_calls(bridge, walker, pendulums):
    module = bridge.module
    state = module.initial_state(walker, envs=2)
    for call, pattern in [
        (lambda: module.step(pendulums, state), "another scene"),
        (
            lambda: module.rollout(walker, 1, start=state, envs=3),
            "of 2 environments, but envs is 3",
        ),
        (lambda: module.step(walker, state.numpy()), "initial_state, got pullback.State"),
        (lambda: module.step(walker, state, {"ctrl": np.zeros((1, 2))}), r"\(2,\) or \(2, 2\)"),
        (lambda: module.initial_state(walker, {"ctrl": np.zeros(2)}), "it goes to step"),
        (lambda: pb.rollout(walker, 1, start=state, envs=2), r"call its numpy\(\)"),
    ]:
        with pytest.raises(pb.ArgumentError, match=pattern):
            call()


def test_lists_and_whole_numbers_are_constants(bridge, walker):
    values = {"ctrl": [[1, 0]] * 3, "qvel": bridge.array(np.arange(8))}
    out = bridge.module.rollout(walker, 3, values | {"qpos": bridge.array(walker["qpos"])})
    assert_equal(arrays_of(out), pb.rollout(walker, 3, {**values, "qvel": np.arange(8)}))


@pytest.mark.parametrize("kind", [Plain, Torch, Jax])
def test_one_number_may_be_a_float(kind):
    bridge, dough = kind(), pb.loads(dish(lump()))

    def gradient(young, envs=None):
        values = {"dough.young": young}
        out, back = bridge.vjp_of_rollout(dough, 10, values, ["dough.com"], envs=envs)
        return np.asarray(back({"dough.com": np.ones(out["dough.com"].shape)})["dough.young"])

    [low], [high] = gradient(np.array([3e3])), gradient(np.array([4e3]))
    assert low != high and low != 0
    assert gradient(np.array(3e3)).shape == () and gradient(np.array(3e3)) == low
    assert gradient(np.array(3e3), envs=2).tolist() == 2 * low
    assert gradient(np.array([3e3, 4e3]), envs=2).tolist() == [low, high]
    assert gradient(np.array([[3e3], [4e3]]), envs=2).tolist() == [[low], [high]]
    plain = bridge.module.rollout(dough, 3, {"dough.young": 3e3})["dough.pos"]
    true = pb.rollout(dough, 3, {"dough.young": [3e3]})["dough.pos"]
    np.testing.assert_allclose(plain, true, rtol=1e-6)
    if kind is not Plain:
        state = bridge.module.initial_state(dough, envs=2)
        for _ in range(3):
            state = bridge.module.step(dough, state, {"dough.young": np.array([3e3, 4e3])})
        np.testing.assert_allclose(state["dough.pos"][0], true[-1], rtol=1e-6)


def test_a_reset_takes_all_of_the_start_and_its_gradient(bridge, walker):
    chosen, ctrl = np.array([False, True, False]), noise(3, 2)

    def run(given):
        start = bridge.module.initial_state(walker, {"qvel": given["qvel"]})
        state = bridge.module.initial_state(walker, envs=3)
        for _ in range(2):
            state = bridge.module.step(walker, state, {"ctrl": given["ctrl"]})
        states.append(state.reset(bridge.array(chosen), start))
        return {"qvel": states[-1]["qvel"]}

    states = []
    run({"qvel": bridge.array(np.zeros(8)), "ctrl": bridge.array(ctrl)})
    plain = pb.rollout(walker, 2, {"ctrl": np.stack([ctrl, ctrl], 1)}, envs=3).state
    assert states[0].numpy() == pb.reset(walker, plain, chosen)
    gradients = bridge.vjp(run, {"qvel": np.zeros(8), "ctrl": ctrl})[1]({"qvel": np.ones((3, 8))})
    assert (gradients["qvel"] == 1).all() and (gradients["ctrl"].any(axis=1) != chosen).all()
    with pytest.raises(ValueError, match="chosen has shape"):
        states[0].reset(bridge.array(chosen[:2]), states[0])
