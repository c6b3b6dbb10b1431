"""Careless use of the plain API and of both bridges works, or raises a clear exception."""

import gc
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from frameworks import Jax, Plain, Torch, assert_equal, resident_bytes
from rigs import WALKER, noise, weights_for

import pullback as pb


@pytest.fixture(params=[Plain, Torch, Jax], ids=["plain", "torch", "jax"])
def api(request):
    return request.param()


def gradient(api, model, values, steps):
    out, back = api.vjp_of_rollout(model, steps, values, "qpos")
    return back(weights_for(out))


@pytest.mark.parametrize("steps", [2, 30], ids=["repeated", "taped"])
def test_backward_outlives_the_model(api, scene, walker, steps):
    model, values = scene(WALKER), {"ctrl": noise(steps, 2)}
    handle = weakref.ref(model._handle)
    out, back = api.vjp_of_rollout(model, steps, values, "qpos")
    del model
    gc.collect()
    assert_equal(back(weights_for(out)), gradient(Plain(), walker, values, steps))
    del out, back
    gc.collect()
    assert handle() is None


def test_complex_numbers_are_refused(api, walker):
    with pytest.raises(pb.ArgumentError, match=r"ctrl: expected .*complex64"):
        api.module.rollout(walker, 3, {"ctrl": api.array(np.zeros((3, 2), np.complex64))})


def test_half_precision_works_or_is_named(api, walker):
    values = {"ctrl": api.array(np.ones((3, 2), np.float16))}
    if api.module is pb:
        assert_equal(pb.rollout(walker, 3, values), pb.rollout(walker, 3, {"ctrl": [[1, 1]] * 3}))
    else:
        with pytest.raises(pb.ArgumentError, match=r"ctrl: expected float32 or float64.*float16"):
            api.module.rollout(walker, 3, values)


@pytest.mark.parametrize(
    "layout", [np.asfortranarray, lambda array: np.repeat(array, 2, axis=1)[:, ::2]]
)
def test_arrays_need_not_be_contiguous(api, walker, layout):
    controls, weights = noise(30, 2), noise(31, 9)
    assert not layout(controls).flags.c_contiguous
    expected, back = pb.vjp(walker, 30, {"ctrl": controls}, "qpos")
    out, pull = api.vjp_of_rollout(walker, 30, {"ctrl": layout(controls)}, "qpos")
    assert_equal(out, expected)
    assert_equal(pull({"qpos": layout(weights)}), back({"qpos": weights}))


def test_two_threads_share_a_model(api, walker):
    jobs = [({"ctrl": noise(steps, 2, seed=steps)}, steps) for steps in (3, 150, 4, 200) * 6]
    with ThreadPoolExecutor(2) as pool:
        gradients = list(pool.map(lambda job: gradient(api, walker, *job), jobs))
    for job, found in zip(jobs, gradients, strict=True):
        assert_equal(found, gradient(Plain(), walker, *job))


def test_memory_stays_flat_over_ten_thousand_rollouts(api, pendulums):
    """Every other backward pass never comes."""
    values, weights = {"qpos": noise(2)}, {"qpos": noise(11, 2)}

    def record():
        return api.vjp_of_rollout(pendulums, 10, values, "qpos")[1]

    if isinstance(api, Jax):  # compiled, since that cannot tell when a tape is dropped
        out = lambda qpos: api.module.rollout(pendulums, 10, {"qpos": qpos})["qpos"]  # noqa: E731
        forward = api.jax.jit(lambda: api.jax.vjp(out, values["qpos"])[1])
        backward = api.jax.jit(lambda pull: pull(weights["qpos"]))

        def record():
            pull = api.jax.block_until_ready(forward())
            return lambda _weights: api.jax.block_until_ready(backward(pull))

    def run(count):
        for _ in range(count // 2):
            record()
            record()(weights)
        return resident_bytes()

    before = run(200)
    assert run(10_000) - before < 1e6  # one tape that leaked in each would be 1 GB


def test_a_trajectory_pickles_with_its_state_and_failures(pendulums):
    pushes = {"qfrc_applied": np.array([0, 1e300])[:, None, None] * np.ones((2, 5, 2))}
    out = pb.rollout(pendulums, 5, pushes, envs=2, on_error="mask")
    copy = pickle.loads(pickle.dumps(out))
    assert_equal(copy, out)
    assert copy.state == out.state and copy.failed.tolist() == [False, True]
    assert type(copy.errors[1]) is pb.DivergenceError and str(copy.errors[1]) == str(out.errors[1])


def test_jacobians_and_counters_pickle(walker):
    jacobians = pb.Simulation(walker).jacobians()
    stats = pb.vjp(walker, 3, {"ctrl": noise(3, 2)})[1].stats
    jacobians_copy, stats_copy = pickle.loads(pickle.dumps((jacobians, stats)))
    assert_equal(jacobians_copy["state"], jacobians["state"])
    assert stats_copy == stats
