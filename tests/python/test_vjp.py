"""`vjp`: what `back` gives, how long it lives, and that nothing changes its bits."""

import gc
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from rigs import (
    INTEGRATORS,
    WALKER,
    assert_same_bits,
    central_difference,
    everything,
    noise,
    weights_for,
)

import pullback as pb

STEPS = 60
OBSERVED = ["qpos", "qvel", "site_xpos", "subtree_com"]


def driven(model, steps=STEPS):
    return everything(model, steps) | {"ctrl": noise(steps, 2)}


def value_and_gradient(model, values, steps=STEPS, **keywords):
    out, back = pb.vjp(model, steps, values, OBSERVED, **keywords)
    return out, back(weights_for(out))


@pytest.mark.parametrize("integrator", INTEGRATORS)
@pytest.mark.parametrize("name", ["ctrl", "qvel", "body_mass", "geom_size"])
def test_the_gradient_equals_differences(scene, integrator, name):
    model = scene(WALKER, integrator=integrator, tolerance=1e-14)
    values = driven(model) | {"qvel": 0.1 * noise(8)}
    out, gradients = value_and_gradient(model, values, every=7)
    weights = weights_for(out)

    def loss(value):
        moved = pb.rollout(model, STEPS, values | {name: value}, OBSERVED, every=7)
        return sum(np.sum(weights[key] * moved[key]) for key in moved)

    along = values[name] * noise(*values[name].shape, seed=2)
    expected = central_difference(loss, values[name], along, 1e-7)
    assert np.sum(gradients[name] * along) == pytest.approx(expected, rel=1e-5)


def test_each_value_gets_a_gradient_of_its_shape(walker):
    values = driven(walker)
    _, gradients = value_and_gradient(walker, values)
    assert {name: array.shape for name, array in gradients.items()} == {
        name: array.shape for name, array in values.items()
    }


@pytest.mark.parametrize("wrt", [["body_mass", "ctrl"], ["qpos"], ["geom_friction"], []])
def test_wrt_picks_gradients_and_keeps_their_bits(walker, wrt):
    _, gradients = value_and_gradient(walker, driven(walker))
    _, some = value_and_gradient(walker, driven(walker), wrt=wrt)
    assert_same_bits(some, {name: gradients[name] for name in wrt})


def test_an_observed_input_has_its_gradient_and_the_last_counts_twice(walker):
    out, back = pb.vjp(walker, 3, {"ctrl": noise(3, 2)}, "ctrl")
    assert back({"ctrl": np.ones_like(out["ctrl"])})["ctrl"].tolist() == [[1, 1], [1, 1], [2, 2]]


def test_with_no_steps_the_cotangent_comes_straight_back(walker):
    _, back = pb.vjp(walker, 0, {"qvel": noise(8), "ctrl": np.empty((0, 2))}, "qvel")
    assert_same_bits(back({"qvel": noise(1, 8)}), {"qvel": noise(8), "ctrl": np.empty((0, 2))})


def test_back_takes_any_subset_any_number_of_times(walker):
    out, back = pb.vjp(walker, STEPS, driven(walker), OBSERVED)
    weights = weights_for(out)
    whole = back(weights)
    parts = [back({name: weights[name]}) for name in weights]
    for name, gradient in whole.items():
        slack = 1e-9 * max(1, np.abs(gradient).max(initial=0))
        np.testing.assert_allclose(sum(part[name] for part in parts), gradient, atol=slack)
    assert not any(gradient.any() for gradient in back({}).values())
    assert_same_bits(back(weights), whole)


def test_back_outlives_the_model_and_the_callers_arrays(scene):
    model = scene(WALKER)
    values = driven(model)
    _, expected = value_and_gradient(model, values)
    out, back = pb.vjp(model, STEPS, values, OBSERVED, window=7)
    weights = weights_for(out)
    for array in (*values.values(), *out.values()):
        array[...] = np.nan
    del model, values, out
    gc.collect()
    assert_same_bits(back(weights), expected)


def test_later_calls_leave_an_earlier_back_alone(walker):
    out, back = pb.vjp(walker, STEPS, driven(walker), OBSERVED)
    expected = back(weights_for(out))
    for steps in range(1, 6):
        value_and_gradient(walker, driven(walker, steps), steps)
        pb.rollout(walker, steps)
    assert_same_bits(back(weights_for(out)), expected)


def test_reused_memory_keeps_nothing_of_the_last_call(scene, walker):
    values = {"ctrl": noise(STEPS, 2)}
    other = driven(walker, 90) | {"gravity": [1, 0, -3], "qfrc_applied": noise(90, 8)}
    value_and_gradient(walker, other, 90, envs=3, window=4, wrt="gravity")
    reused, fresh = value_and_gradient(walker, values), value_and_gradient(scene(WALKER), values)
    assert_same_bits(reused[0], fresh[0])
    assert_same_bits(reused[1], fresh[1])


def test_objects_in_a_cycle_are_freed_in_a_safe_order(scene, walker):
    for _ in range(20):
        model = scene(WALKER)
        sim = pb.Simulation(model)
        cycle = [model, sim, pb.Tape(sim), pb.vjp(model, 2), pb.vjp(walker, 2)]
        cycle.append(cycle)
        del model, sim, cycle
        gc.collect(0)
    gc.collect()
    assert_same_bits(pb.vjp(walker, 5)[0], pb.rollout(walker, 5))


def test_threads_share_a_model_and_a_back(walker):
    values = driven(walker)
    out, back = pb.vjp(walker, STEPS, values, OBSERVED, window=9)
    weights = weights_for(out)
    expected = back(weights)

    def work(index):
        return back(weights) if index % 3 else value_and_gradient(walker, values)[1]

    with ThreadPoolExecutor(4) as pool:
        for gradients in pool.map(work, range(48)):
            assert_same_bits(gradients, expected)


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_no_window_or_budget_changes_a_bit(scene, integrator):
    model, steps = scene(WALKER, integrator=integrator), 300
    values = driven(model, steps)
    out, back = pb.vjp(model, steps, values, OBSERVED)
    weights = weights_for(out)
    expected, whole = back(weights), back.stats[0]
    assert whole.recomputed_substeps == 0
    assert_same_bits(out, pb.rollout(model, steps, values, OBSERVED))

    windows = [{"window": window} for window in (1, 2, 7, 299, 300, 1000)]
    budgets = [{"memory": whole.peak_bytes // share} for share in (2, 5, 20, 50)]
    for limit in windows + budgets:
        other_out, other_back = pb.vjp(model, steps, values, OBSERVED, **limit)
        assert_same_bits(other_out, out)
        assert_same_bits(other_back(weights), expected)
        if "memory" in limit:
            assert other_back.stats[0].peak_bytes <= limit["memory"]
            assert other_back.stats[0].recomputed_substeps > 0
        assert_same_bits(other_back(weights), expected)


@pytest.mark.parametrize(("envs", "threads"), [(1, 2), (2, 1), (5, 1), (5, 2), (5, 3), (5, 8)])
def test_no_batch_size_or_thread_count_changes_a_bit(walker, envs, threads):
    own = {"ctrl": noise(envs, STEPS, 2), "dof_damping": np.abs(noise(envs, 8))}
    shared = {"body_mass": walker["body_mass"], "qfrc_applied": noise(STEPS, 8)}
    out, back = pb.vjp(walker, STEPS, own | shared, "qpos", envs=envs, threads=threads)
    weights = noise(*out["qpos"].shape)

    solo = []
    for env in range(envs):
        values = {name: value[env] for name, value in own.items()} | shared
        solo_out, solo_back = pb.vjp(walker, STEPS, values, "qpos", threads=1)
        np.testing.assert_array_equal(solo_out["qpos"], out["qpos"][env])
        solo.append(solo_back({"qpos": weights[env]}))
    expected = {name: np.stack([one[name] for one in solo]) for name in own}
    expected |= {name: sum(one[name] for one in solo) for name in shared}
    assert_same_bits(back({"qpos": weights}), expected)


def test_a_converged_gradient_comes_without_a_warning(walker):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        value_and_gradient(walker, driven(walker))
    assert not caught


@pytest.mark.parametrize(("envs", "pattern"), [(None, r"step \d+"), (2, r"environment 0.*step")])
def test_a_solve_that_stops_on_its_cap_makes_back_warn(scene, envs, pattern):
    model = scene(WALKER, iterations=1)
    with pytest.warns(pb.PullbackWarning, match=pattern):
        value_and_gradient(model, driven(model), envs=envs)
