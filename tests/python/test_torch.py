"""What is PyTorch's own: gradcheck, the life of a graph, torch.func and torch.compile."""

import numpy as np
import pytest
from frameworks import Torch, assert_close, assert_equal, held_tapes, run_manual, watch_rollouts
from rigs import WALKER, noise

import pullback as pb

torch, pbt = Torch().torch, Torch().module

STEPS = 30


def leaf(array):
    return torch.tensor(array, requires_grad=True)


def heights(model, controls, steps=STEPS, **values):
    return pbt.rollout(model, steps, {"ctrl": controls, **values}, "qpos")["qpos"][:, 2]


def test_gradcheck_passes_through_contact(scene):
    model = scene(WALKER, tolerance=1e-14)
    assert pb.rollout(model, STEPS)["qvel"][-1, 2] > 0.5 * STEPS * model.timestep * -9.81  # landed

    def run(controls, masses, friction, damping):
        values = {"ctrl": controls, "geom_friction": friction, "dof_damping": 0.1 + damping}
        values["body_mass"] = torch.cat([torch.zeros(1), masses])
        out = pbt.rollout(model, STEPS, values, ["qpos", "qvel"], every=STEPS // 2)
        return out["qpos"], out["qvel"]

    friction = model["geom_friction"] * [[0.1], [1], [0.2], [0.3]]  # no ties; the feet slide
    arrays = noise(STEPS, 2), model["body_mass"][1:], friction, model["dof_damping"]
    leaves = [leaf(array) for array in arrays]
    assert torch.autograd.gradcheck(run, leaves, atol=1e-7, rtol=1e-5)
    assert all(one.any() for one in torch.autograd.grad(run(*leaves)[1].sum(), leaves))


def test_gradcheck_passes_through_a_policy_in_the_loop(scene):
    model = scene(WALKER, tolerance=1e-14, timestep=0.01)

    def run(gains):
        state = pbt.initial_state(model, {"qvel": torch.tensor(0.1 * noise(2, 8))}, envs=2)
        for _ in range(8):
            state = pbt.step(model, state, {"ctrl": torch.tanh(state["qvel"][:, 5:] @ gains)})
        return state["qpos"]

    assert torch.autograd.gradcheck(run, [leaf(noise(3, 2))], atol=1e-7, rtol=1e-5)


def test_float64_is_not_copied(walker, monkeypatch):
    seen, run = [], pb._batch._run
    monkeypatch.setattr(pb._batch, "_run", lambda *given: seen.append(given[1]) or run(*given))
    controls = leaf(noise(STEPS, 2))
    out = pbt.rollout(walker, STEPS, {"ctrl": controls}, "qpos")
    assert type(out["qpos"]) is torch.Tensor
    assert dict(seen[0].values)["ctrl"].ctypes.data == controls.data_ptr()
    assert dict(seen[0].observed)["qpos"].ctypes.data == out["qpos"].data_ptr()


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_without_grad_mode_there_is_no_tape(walker, monkeypatch, mode):
    passes, controls = watch_rollouts(monkeypatch), leaf(noise(STEPS, 2))
    with mode():
        assert not heights(walker, controls).requires_grad
    assert passes == [(1, False)]


def test_a_tape_lives_as_long_as_autograds_buffers(walker):
    controls = leaf(noise(STEPS, 2))
    loss = heights(walker, controls).sum()
    loss.backward(retain_graph=True)
    once = controls.grad.clone()
    assert held_tapes(walker) == 1
    loss.backward()
    assert torch.equal(controls.grad, 2 * once) and held_tapes(walker) == 0
    with pytest.raises(RuntimeError, match="second time"):
        loss.backward()


@pytest.mark.parametrize("steps", [2, STEPS])
def test_no_change_in_place_gives_a_wrong_gradient(walker, steps):
    controls, masses = leaf(noise(steps, 2)), walker["body_mass"]
    (expected,) = torch.autograd.grad(heights(walker, controls, steps).sum(), controls)
    out = heights(walker, controls, steps, body_mass=masses)
    masses *= 2
    out += 1
    assert torch.equal(torch.autograd.grad(out.sum(), controls, retain_graph=True)[0], expected)
    controls.detach().add_(1)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        out.sum().backward()


def test_arrays_follow_the_tensors_type(walker):
    constants = {"body_mass": walker["body_mass"]}
    assert heights(walker, torch.zeros(STEPS, 2), **constants).dtype == torch.float32
    assert pbt.initial_state(walker, constants)["qpos"].dtype == torch.get_default_dtype()


@pytest.mark.parametrize(
    ("make", "pattern"),
    [
        (lambda zeros: zeros.to("meta"), "on the CPU, got one on meta"),
        (lambda zeros: zeros.to_sparse(), "dense"),
        (lambda zeros: zeros.bfloat16(), "float32 or float64, got torch.bfloat16"),
        (lambda zeros: list(zeros.requires_grad_()), "not an array of numbers"),
    ],
)
def test_a_wrong_tensor_is_named(walker, make, pattern):
    with pytest.raises(pb.ArgumentError, match=f"ctrl: .*{pattern}"):
        heights(walker, make(torch.zeros(STEPS, 2)))


def test_the_plain_api_names_a_tensor_that_it_cannot_take(walker):
    for tensor in (torch.zeros(3, 2, device="meta"), leaf(noise(3, 2))):
        with pytest.raises(pb.ArgumentError, match="ctrl: not an array of numbers"):
            pb.rollout(walker, 3, {"ctrl": tensor})


def test_an_expanded_tensor_gets_the_sum(walker):
    held, each = leaf(noise(2)), leaf(np.tile(noise(2), (STEPS, 1)))
    heights(walker, held.expand(STEPS, 2)).sum().backward()
    heights(walker, each).sum().backward()
    assert torch.equal(held.grad, each.grad.sum(0))


def test_a_second_derivative_is_an_error_even_of_a_linear_loss(walker):
    controls = leaf(noise(STEPS, 2))
    (first,) = torch.autograd.grad(heights(walker, controls).sum(), controls, create_graph=True)
    with pytest.raises(pb.GradientError, match="no second derivatives"):
        (first.sum() + controls.sum()).backward()
    with pytest.raises(pb.GradientError, match="no second derivatives"):
        torch.autograd.functional.hessian(lambda u: heights(walker, u).sum(), controls)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # PyTorch's own, on importing its rules
def test_forward_mode_is_an_error(walker):
    controls, forward_ad = torch.tensor(noise(STEPS, 2)), torch.autograd.forward_ad
    with forward_ad.dual_level(), pytest.raises(pb.GradientError, match="no forward mode"):
        heights(walker, forward_ad.make_dual(controls, controls))
    with pytest.raises(pb.GradientError, match="no forward mode"):
        torch.func.jvp(lambda u: heights(walker, u), (controls,), (controls,))


def test_detach_cuts_a_chain(walker):
    controls = leaf(noise(2, 2))
    state = pbt.step(walker, pbt.initial_state(walker), {"ctrl": controls[0]})
    pbt.step(walker, state.detach(), {"ctrl": controls[1]})["qvel"].sum().backward()
    assert not controls.grad[0].any() and controls.grad[1].all()


def test_torch_func_maps_to_one_batch(walker, monkeypatch):
    controls, masses = noise(3, STEPS, 2), walker["body_mass"]
    values = {"ctrl": controls, "body_mass": np.tile(masses, (3, 1))}
    out, back = pb.vjp(walker, STEPS, values, "qpos", envs=3)
    expected = back({"qpos": np.ones_like(out["qpos"]) * np.eye(9)[2]})

    def loss(given):
        return heights(walker, given["ctrl"], body_mass=given["body_mass"]).sum()

    given = {"ctrl": torch.tensor(controls), "body_mass": torch.tensor(masses)}
    axes, func, passes = ({"ctrl": 0, "body_mass": None},), torch.func, watch_rollouts(monkeypatch)
    assert_equal(func.vmap(func.grad(loss), axes)(given), expected)
    summed = expected | {"body_mass": expected["body_mass"].sum(0)}
    assert_close(func.grad(lambda given: func.vmap(loss, axes)(given).sum())(given), summed)
    assert passes == [(3, True)] * 2


def test_jacrev_goes_back_over_one_tape(walker, monkeypatch):
    controls = torch.tensor(noise(STEPS, 2))
    expected = torch.autograd.functional.jacobian(lambda u: heights(walker, u), controls)
    passes = watch_rollouts(monkeypatch)
    assert torch.equal(torch.func.jacrev(lambda u: heights(walker, u))(controls), expected)
    assert passes == [(1, True)]
    with pytest.raises(pb.ArgumentError, match=r"use torch\.func\.jacrev"):
        torch.autograd.functional.jacobian(lambda u: heights(walker, u), controls, vectorize=True)


def test_vmap_takes_and_gives_states(walker):
    controls = torch.tensor(noise(3, 2))
    states = pbt.initial_state(walker, {"qvel": torch.tensor(noise(3, 8))}, envs=3)
    mapped = torch.func.vmap(lambda state, u: pbt.step(walker, state, {"ctrl": u}))
    assert mapped(states, controls).numpy() == pbt.step(walker, states, {"ctrl": controls}).numpy()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_checkpointing_and_compiling_keep_the_gradient(walker):
    from torch.utils.checkpoint import checkpoint

    def loss(controls):
        start = pbt.step(walker, pbt.initial_state(walker), {"ctrl": 2 * controls[0]})
        return 2 * pbt.rollout(walker, STEPS, {"ctrl": controls}, start=start)["qpos"][-1, 2]

    controls = leaf(noise(STEPS, 2))
    (expected,) = torch.autograd.grad(loss(controls), controls)
    checkpointed = checkpoint(loss, controls, use_reentrant=False)
    for value in (checkpointed, torch.compile(loss, backend="aot_eager")(controls)):
        assert torch.equal(torch.autograd.grad(value, controls)[0], expected)


def test_the_manual_runs(monkeypatch):
    names = run_manual("PyTorch", monkeypatch)
    assert all(one.grad.any() for one in (names["u"], names["mass"], names["policy"].weight))
