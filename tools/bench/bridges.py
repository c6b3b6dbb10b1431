"""What PyTorch and JAX add to a gradient and to a step: bridges.py MODEL REPEATS."""

import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import jax
import numpy as np
import torch
from report import keep_to_one_core, medians, print_table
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
    tape.wrt, tape.wrt_count = wanted, len(wanted)
    options.steps, options.threads, options.tape = STEPS, 1, tape
    options.values, options.value_count = values
    options.observe, options.observe_count = observed

    def gradient(_alive: object = (rows, values, observed, wanted, tape)) -> dict[str, Array]:
        call(lib.pb_rollout, batch.pointer, options)
        call(lib.pb_rollout_back, batch.pointer, *cotangents, *buffers)
        return gradients

    return gradient


def through_torch(work: Workload) -> Gradient:
    leaves = {
        name: torch.tensor(value, requires_grad=True) for name, value in work.everything.items()
    }
    weights = [torch.tensor(work.weights[name]) for name in OBSERVED]

    def gradient() -> dict[str, Any]:
        out = pbt.rollout(work.model, STEPS, leaves, OBSERVED, threads=1)
        gradients = torch.autograd.grad(list(out.values()), list(leaves.values()), weights)
        return dict(zip(leaves, gradients, strict=True))

    return gradient


def through_jax(work: Workload) -> Gradient:
    def rows_of(values: dict[str, Any]) -> dict[str, Any]:
        return dict(pbj.rollout(work.model, STEPS, values, OBSERVED, threads=1))

    def rows_and_gradient(values: dict[str, Any], weights: dict[str, Any]) -> Any:
        rows, back = jax.vjp(rows_of, values)
        return rows, *back(weights)

    compiled = jax.jit(rows_and_gradient)
    arguments = jax.device_put((work.everything, work.weights))
    return lambda: jax.block_until_ready(compiled(*arguments))[1]


def gradient_times(work: Workload, repeats: int) -> list[float]:
    """C's time [ms], and each other way's over it."""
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
    in_c, *others = medians(repeats, *ways.values())
    return [1e3 * in_c, *(time / in_c for time in others)]


def whole_gradient(path: Path, repeats: int) -> None:
    model = load(path)
    every_field, few = (Workload(model, moving_controls(model)) for _ in range(2))
    few.everything = {name: few.everything[name] for name in ("ctrl", *OBSERVED, "body_mass")}
    repeats *= 5  # a few per cent are to be told apart, and a repeat is short
    print_table(
        f"A rollout of {STEPS} steps and its gradient on one core: C's time, and the others' over "
        f"it; medians of {repeats}. The gradient is in the controls, the start and the masses, "
        "or in those and all other parameters. All ways give the same bits.",
        {"C [ms]": ".1f"} | dict.fromkeys(["pb.vjp", "PyTorch", "JAX, jit"], ".3f"),
        {
            f"{path.stem}, {len(work.everything)} arrays": gradient_times(work, repeats)
            for work in (few, every_field)
        },
        mean=False,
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
        f"Microseconds for a step of the whole batch, forward and back, in a chain of {CHAIN}.",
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
