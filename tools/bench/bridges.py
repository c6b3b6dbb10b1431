"""What PyTorch and JAX add to a gradient and to a step: bridges.py MODEL REPEATS."""

import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import jax
import numpy as np
import torch
from report import keep_to_one_core, medians, print_row, print_table
from workload import OBSERVED, STEPS, Array, Workload, load, moving_controls

import pullback as pb
import pullback.jax as pbj
import pullback.torch as pbt
from pullback._batch import field_list
from pullback._binding import ffi, lib
from pullback._native import Handle, call, new_options

Gradient = Callable[[], Mapping[str, Any]]

CARTPOLE = Path(__file__).resolve().parents[2] / "examples" / "scenes" / "cartpole.xml"
CHAIN = 200  # steps


def through_c(work: Workload) -> Gradient:
    """The library's two calls, with every array and struct made beforehand."""
    model = work.model
    batch = Handle(lib.pb_batch_new, lib.pb_batch_free, model._handle.pointer, parent=model._handle)
    rows = {name: np.empty_like(weights) for name, weights in work.weights.items()}
    gradients = {name: np.empty_like(value) for name, value in work.everything.items()}
    values = field_list("pb_values[]", model, work.everything.items())
    observed = field_list("pb_buffer[]", model, rows.items())
    cotangents = field_list("pb_values[]", model, work.weights.items())
    buffers = field_list("pb_buffer[]", model, gradients.items())
    wanted = ffi.new("pb_field[]", [model.fields[name]._number for name in gradients])
    options, tape = new_options("pb_rollout_options *"), new_options("pb_tape_options *")
    tape.wanted, tape.wanted_count = wanted, len(wanted)
    options.steps, options.threads, options.tape = STEPS, 1, tape
    options.values, options.value_count = values
    options.observed, options.observed_count = observed

    def gradient(_alive: object = (rows, values, observed, wanted, tape)) -> dict[str, Array]:
        call(lib.pb_rollout, batch.pointer, options)
        call(lib.pb_rollout_back, batch.pointer, *cotangents, *buffers)
        return gradients

    return gradient


def through_torch(work: Workload) -> Gradient:
    leaves = {
        name: torch.tensor(value, requires_grad=True) for name, value in work.everything.items()
    }
    weights = {name: torch.tensor(value) for name, value in work.weights.items()}

    def gradient() -> dict[str, Any]:
        out = pbt.rollout(work.model, STEPS, leaves, OBSERVED, threads=1)
        loss = torch.stack([(out[name] * weights[name]).sum() for name in OBSERVED]).sum()
        return dict(zip(leaves, torch.autograd.grad(loss, list(leaves.values())), strict=True))

    return gradient


def through_jax(work: Workload) -> Gradient:
    def loss(values: dict[str, Any], weights: dict[str, Any]) -> Any:
        out = pbj.rollout(work.model, STEPS, values, OBSERVED, threads=1)
        return sum((out[name] * weights[name]).sum() for name in OBSERVED)

    compiled = jax.jit(jax.value_and_grad(loss))
    arguments = jax.device_put((work.everything, work.weights))
    return lambda: jax.tree.map(np.asarray, compiled(*arguments))[1]


def whole_gradient(path: Path, repeats: int) -> None:
    model = load(path)
    work = Workload(model, moving_controls(model))
    ways = {
        "C": through_c(work),
        "pb.vjp": work.gradient,
        "PyTorch": through_torch(work),
        "JAX, jit": through_jax(work),
    }
    expected = ways["C"]()
    for way, gradient in ways.items():
        found = gradient()
        if not all(np.array_equal(found[name], expected[name]) for name in expected):
            sys.exit(f"the gradient through {way} differs from that through C")
    # A few per cent are to be told apart, and a repeat is short.
    seconds = dict(zip(ways, medians(5 * repeats, *ways.values()), strict=True))
    cells = {f"{way} [ms]": (1e3 * time, ".1f") for way, time in seconds.items()}
    cells |= {f"{way} / C": (seconds[way] / seconds["C"], ".3f") for way in list(ways)[1:]}
    print_row(
        f"A loss and its gradient in {len(expected)} arrays (the controls, the start and all "
        f"parameters), {STEPS} steps, one core; medians of {5 * repeats}. All have the same bits.",
        path.stem,
        cells,
    )


def chain_times(model: pb.Model, envs: int, repeats: int) -> list[float]:
    controls = np.zeros((CHAIN, envs, 1))
    leaves = [torch.tensor(control, requires_grad=True) for control in controls]
    whole = {"ctrl": controls.swapaxes(0, 1).copy()}

    def in_one_call() -> None:
        out, back = pb.vjp(model, CHAIN, whole, "qpos", every=CHAIN, envs=envs, threads=1)
        back({"qpos": np.ones_like(out["qpos"])})

    def in_torch() -> None:
        state = pbt.initial_state(model, envs=envs)
        for control in leaves:
            state = pbt.step(model, state, {"ctrl": control}, threads=1)
        torch.autograd.grad(state["qpos"].sum(), leaves)

    def advance(state: pbj.State, control: Any) -> tuple[pbj.State, None]:
        return pbj.step(model, state, {"ctrl": control}, threads=1), None

    def loss(controls: Any) -> Any:
        return jax.lax.scan(advance, pbj.initial_state(model, envs=envs), controls)[0]["qpos"].sum()

    compiled = jax.jit(jax.grad(loss))
    seconds = medians(repeats, in_one_call, in_torch, lambda: np.asarray(compiled(controls)))
    return [1e6 * time / CHAIN for time in seconds]


def single_steps(repeats: int) -> None:
    model = pb.load(CARTPOLE)
    print_table(
        f"Microseconds for one step of the whole batch and its backward pass, in a chain of {CHAIN}.",
        dict.fromkeys(["within pb.vjp", "PyTorch step", "JAX step, in scan"], ".0f"),
        {f"cartpole x {envs}": chain_times(model, envs, repeats) for envs in (1, 64, 512)},
        mean=False,
    )


if __name__ == "__main__":
    keep_to_one_core()
    torch.set_num_threads(1)
    jax.config.update("jax_enable_x64", True)
    print(f"\nPyTorch {torch.__version__}, JAX {jax.__version__}")
    whole_gradient(Path(sys.argv[1]), int(sys.argv[2]))
    single_steps(int(sys.argv[2]))
