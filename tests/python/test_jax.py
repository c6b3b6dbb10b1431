"""What is JAX's own: check_grads, the transformations, and tapes that compiled code leaves."""

from functools import partial

import numpy as np
import pytest
from frameworks import Jax, assert_close, assert_equal, held_tapes, run_manual, watch_rollouts
from rigs import WALKER, noise

import pullback as pb

jax, pbj = Jax().jax, Jax().module
jnp = jax.numpy

STEPS = 30


def heights(model, values, **options):
    return pbj.rollout(model, STEPS, values, "qpos", **options)["qpos"][..., 2]


def loss_on(model, **options):
    return lambda values: heights(model, values, **options).sum()


def plain_gradient(model, values, **options):
    out, back = pb.vjp(model, STEPS, values, "qpos", **options)
    return back({"qpos": np.ones_like(out["qpos"]) * np.eye(9)[2]})


def test_check_grads_passes_through_contact(scene):
    from jax.test_util import check_grads

    model = scene(WALKER, tolerance=1e-14)
    assert pb.rollout(model, STEPS)["qvel"][-1, 2] > 0.5 * STEPS * model.timestep * -9.81  # landed
    values = {
        "ctrl": noise(STEPS, 2),
        "body_mass": model["body_mass"] + [0.1, 0, 0, 0],  # off the bound, as is the damping
        "geom_friction": model["geom_friction"] * [[0.1], [1], [0.2], [0.3]],  # the feet slide
        "dof_damping": model["dof_damping"] + 0.1,
    }
    for name, value in values.items():

        def run(value, name=name):
            return dict(pbj.rollout(model, STEPS, values | {name: value}, ["qpos", "qvel"]))

        check_grads(run, (value,), order=1, modes=["rev"], eps=1e-7, atol=1e-7, rtol=1e-5)
        assert plain_gradient(model, values)[name].any()


def test_compiled_code_runs_forward_once_and_keeps_no_tape(walker, monkeypatch):
    values = {"ctrl": noise(STEPS, 2), "body_mass": walker["body_mass"]}
    expected, passes = plain_gradient(walker, values), watch_rollouts(monkeypatch)
    compiled = jax.jit(jax.grad(loss_on(walker)))
    assert_equal(compiled(values), expected)
    assert passes == [(1, True)] and held_tapes(walker) == 0
    assert_equal(jax.grad(jax.jit(loss_on(walker)))(values), expected)
    assert passes == [(1, True)] * 2


def test_other_backends_get_the_same_through_the_host(walker, monkeypatch):
    from pullback import _jax_primitives

    def as_elsewhere(callback, types):
        def fill(arrays, results):
            return callback(None, results, *arrays)

        return partial(_jax_primitives._through_host, fill, types)

    monkeypatch.setattr(_jax_primitives, "buffer_callback", as_elsewhere)
    values = {"ctrl": noise(STEPS, 2)}
    assert_equal(jax.jit(jax.grad(loss_on(walker)))(values), plain_gradient(walker, values))


def test_a_discarded_gradient_takes_no_tape(walker, monkeypatch):
    passes, values = watch_rollouts(monkeypatch), {"ctrl": noise(STEPS, 2)}
    jax.jit(lambda given: jax.value_and_grad(loss_on(walker))(given)[0])(values).block_until_ready()
    assert passes == [(1, False)]
    gradient = jax.jit(jax.value_and_grad(jax.checkpoint(loss_on(walker))))(values)[1]
    assert_equal(gradient, plain_gradient(walker, values))
    assert sorted(passes[1:3]) == [(1, False), (1, True)] and held_tapes(walker) == 0


def test_backward_passes_may_come_in_any_order_twice_or_never(walker):
    forward = jax.jit(lambda values: jax.vjp(loss_on(walker), values)[1])
    values = [{"ctrl": noise(STEPS, 2, seed=seed)} for seed in range(12)]
    pulls = jax.block_until_ready([forward(one) for one in values])
    assert held_tapes(walker) == 4
    for index in (10, 0, 11, 10, 3):
        assert_equal(pulls[index](1.0)[0], plain_gradient(walker, values[index]))
    assert held_tapes(walker) == 2


def test_outside_compiled_code_a_tape_goes_with_its_pullback(walker):
    pull = jax.vjp(loss_on(walker), {"ctrl": noise(STEPS, 2)})[1]
    assert held_tapes(walker) == 1
    del pull
    assert held_tapes(walker) == 0


def test_residuals_may_be_reordered(walker):
    controls = noise(3, STEPS, 2)
    pulls = jax.vmap(lambda u: jax.vjp(loss_on(walker), {"ctrl": u})[1])(controls)
    flipped = jax.tree.map(lambda leaf: leaf[::-1], pulls)
    (found,) = jax.vmap(lambda pull: pull(1.0))(flipped)
    assert_equal(found, plain_gradient(walker, {"ctrl": controls[::-1]}, envs=3))


@pytest.mark.parametrize("wrap", [jax.jit, lambda function: function], ids=["jit", "eager"])
def test_vmap_becomes_one_batch_inside_or_outside_grad(walker, monkeypatch, wrap):
    values = {"ctrl": noise(3, STEPS, 2), "body_mass": walker["body_mass"]}
    own_masses = {"body_mass": np.tile(walker["body_mass"], (3, 1))}
    each, summed = (plain_gradient(walker, one, envs=3) for one in (values | own_masses, values))
    axes, passes = ({"ctrl": 0, "body_mass": None},), watch_rollouts(monkeypatch)
    assert_equal(wrap(jax.vmap(jax.grad(loss_on(walker)), axes))(values), each)
    mapped = jax.vmap(loss_on(walker), axes)
    assert_close(wrap(jax.grad(lambda given: mapped(given).sum()))(values), summed)
    assert passes == [(3, True)] * 2


def test_nested_vmaps_and_envs_make_one_batch(walker, monkeypatch):
    controls, pushes = noise(STEPS, 2, 3), 0.1 * noise(4, 2, 8)  # mapped over axes 2 and 0

    def values(u, push):
        return {"ctrl": u, "qvel": push, "gravity": walker["gravity"]}

    def gradient(u, push):
        return jax.grad(loss_on(walker, envs=2))(values(u, push))

    passes = watch_rollouts(monkeypatch)
    found = jax.jit(jax.vmap(jax.vmap(gradient, (2, None)), (None, 0)))(controls, pushes)
    assert jax.block_until_ready(found) and passes == [(24, True)]
    for outer, inner in np.ndindex(4, 3):
        expected = plain_gradient(walker, values(controls[..., inner], pushes[outer]), envs=2)
        assert_equal({name: found[name][outer, inner] for name in found}, expected)


def test_shard_map_sums_a_shared_values_gradient_once(walker):
    controls, spec = noise(2, STEPS, 2), jax.sharding.PartitionSpec
    mesh = jax.sharding.Mesh(jax.devices("cpu"), "envs")

    @partial(jax.shard_map, mesh=mesh, in_specs=(spec(), spec("envs")), out_specs=spec())
    def loss(masses, own):
        squares = heights(walker, {"ctrl": own, "body_mass": masses}, envs=1) ** 2
        return jax.lax.psum(squares.sum(), "envs")

    def unsharded(masses, every):
        return (heights(walker, {"ctrl": every, "body_mass": masses}, envs=2) ** 2).sum()

    found, expected = (
        {"body_mass": np.asarray(jax.jit(jax.grad(one))(walker["body_mass"], controls))}
        for one in (loss, unsharded)
    )
    assert_close(found, expected)


def test_an_empty_vmap_gives_empty_arrays(walker):
    mapped = jax.vmap(jax.value_and_grad(loss_on(walker)))
    losses, gradients = mapped({"ctrl": np.zeros((0, STEPS, 2))})
    assert losses.shape == (0,) and gradients["ctrl"].shape == (0, STEPS, 2)


def test_jacrev_goes_back_over_one_tape(walker, monkeypatch):
    controls, passes = noise(2, STEPS, 2), watch_rollouts(monkeypatch)
    found = jax.jit(jax.vmap(jax.jacrev(lambda u: heights(walker, {"ctrl": u}))))(controls)
    assert found.block_until_ready().shape == (2, STEPS + 1, STEPS, 2) and passes == [(2, True)]
    out, back = pb.vjp(walker, STEPS, {"ctrl": controls}, "qpos", envs=2)
    for row in (0, 7, STEPS):
        weights = np.zeros_like(out["qpos"])
        weights[:, row, 2] = 1
        assert_equal({"ctrl": found[:, row]}, back({"qpos": weights}))


@pytest.mark.parametrize("length", [1, 10], ids=["steps", "rollouts"])
def test_a_mapped_scan_is_one_rollout(walker, length):
    steps = 60  # more rollouts than keep their tapes

    def last_height(controls, masses):
        def advance(state, part):
            if length == 1:
                return pbj.step(walker, state, {"ctrl": part[0], "body_mass": masses}), None
            values = {"ctrl": part, "body_mass": masses}
            return pbj.rollout(walker, length, values, (), start=state).state, None

        end, _ = jax.lax.scan(advance, pbj.initial_state(walker), controls.reshape(-1, length, 2))
        return end["qpos"][2], end

    values = {"ctrl": noise(2, steps, 2), "body_mass": walker["body_mass"] * [[1], [2]]}
    compiled = jax.jit(jax.vmap(jax.grad(last_height, (0, 1), has_aux=True)))
    gradients, end = jax.block_until_ready(compiled(*values.values()))
    assert held_tapes(walker) == 0
    out, back = pb.vjp(walker, steps, values, "qpos", envs=2, every=steps)
    assert end.numpy() == out.state
    expected = back({"qpos": np.tile(np.outer([0, 1], np.eye(9)[2]), (2, 1, 1))})
    assert_close(dict(zip(values, gradients, strict=True)), expected)


def test_without_x64_steps_still_carry_doubles(walker):
    controls = noise(STEPS, 2).astype(np.float32)

    def last_height(controls):
        def advance(state, u):
            return pbj.step(walker, state, {"ctrl": u}), None

        end, _ = jax.lax.scan(advance, pbj.initial_state(walker), controls)
        return end["qpos"][2], end

    jax.config.update("jax_enable_x64", False)
    try:
        gradient, end = jax.jit(jax.grad(last_height, has_aux=True))(controls)
        whole = jax.jit(jax.grad(lambda u: heights(walker, {"ctrl": u})[-1]))(controls)
    finally:
        jax.config.update("jax_enable_x64", True)
    assert end["qpos"].dtype == gradient.dtype == whole.dtype == np.float32
    assert end.numpy() == pb.rollout(walker, STEPS, {"ctrl": controls}).state
    assert_close({"ctrl": gradient}, {"ctrl": np.asarray(whole)}, 1e-5)


def test_a_tree_map_resets_some_environments(walker):
    fresh, is_done = pbj.initial_state(walker, envs=2), np.array([True, False])
    later = pbj.rollout(walker, STEPS, envs=2).state
    mixed = jax.vmap(partial(jax.tree.map, jnp.where))(
        jax.tree.map(lambda _: is_done, fresh), fresh, later
    )
    after = pbj.step(walker, mixed).numpy()
    assert [after[0], after[1]] == [pb.rollout(walker, steps).state for steps in (1, STEPS + 1)]


def test_second_derivatives_and_forward_mode_are_errors(walker):
    def loss(controls):
        return loss_on(walker)({"ctrl": controls})

    controls = noise(STEPS, 2)
    for second in (jax.hessian(loss), jax.grad(lambda u: jax.grad(loss)(u).sum())):
        with pytest.raises(pb.GradientError, match="no second derivatives"):
            second(controls)
    with pytest.raises(TypeError, match="forward-mode"):
        jax.jvp(loss, (controls,), (controls,))


def test_compiled_code_reports_a_failure_with_its_message(walker):
    compiled = jax.jit(loss_on(walker))
    with pytest.raises(pb.ArgumentError, match="ctrl: expected shape"):
        compiled({"ctrl": np.zeros(2)})
    with pytest.raises(jax.errors.JaxRuntimeError, match="DivergenceError: step 0"):
        compiled({"ctrl": np.full((STEPS, 2), 1e300)}).block_until_ready()
    assert np.isfinite(compiled({"ctrl": np.zeros((STEPS, 2))}))


def test_the_manual_runs(monkeypatch):
    names = run_manual("JAX", monkeypatch)
    assert names["gradients"].any() and names["gradient"].any()
