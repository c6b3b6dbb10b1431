"""A gradient through pullback.jax against one through MJX: mjx.py REPEATS MODEL..."""

import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from multiprocessing import get_context
from pathlib import Path
from time import process_time
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import peer
from report import keep_to_one_core, medians, print_table
from workload import OBSERVED, STEPS, Array, Workload, load, moving_controls

import pullback as pb
import pullback.jax as pbj

with redirect_stdout(StringIO()):  # it says that its GPU back end is missing
    from mujoco import mjx

Arrays = dict[str, Any]
# From the start and the controls, and how many steps count, to the states after each step.
Rollout = Callable[[Arrays, Any], Arrays]
# From the same to the steps that stay finite, and the gradient in the steps that count.
Gradient = Callable[[Arrays, int], tuple[float, Array]]

# MJX's solver loop has no reverse mode, so one Newton iteration is all that it can differentiate.
# The line search has the cap of MJX's own humanoid scenes.
ITERATIONS, LINE_SEARCH_ITERATIONS = 1, 4
SHORT = 20  # steps, over which gradients are compared
FIRST_STEPS = range(0, STEPS, STEPS // 5)  # from which they are


def in_mjx(work: Workload, path: Path) -> Rollout:
    source = peer.Peer(path, work.controls).model
    source.opt.iterations, source.opt.ls_iterations = ITERATIONS, LINE_SEARCH_ITERATIONS
    model, blank = mjx.put_model(source), mjx.make_data(source)

    # Carrying only what a step reads lets XLA drop the rest of mjx.Data.
    def advance(carried: Arrays, given: Any) -> tuple[Arrays, Arrays]:
        control, counts = given
        # The steps that do not count must not send back a NaN, as zero times infinity would.
        carried = jax.tree.map(partial(jnp.where, counts), carried, jax.lax.stop_gradient(carried))
        data = mjx.step(model, blank.replace(ctrl=control, **carried))
        rows = {name: getattr(data, name) for name in OBSERVED}
        return rows | {"qacc_warmstart": data.qacc_warmstart}, rows

    def rollout(values: Arrays, steps: Any) -> Arrays:
        start = {name: values[name] for name in OBSERVED} | {"qacc_warmstart": blank.qacc_warmstart}
        # Repeating each step on the way back is quicker than storing all that it computed.
        repeated = jax.checkpoint(advance, prevent_cse=False)
        rows: Arrays = jax.lax.scan(repeated, start, (values["ctrl"], jnp.arange(STEPS) < steps))[1]
        return rows

    return rollout


def in_pullback(work: Workload) -> Rollout:
    def rollout(values: Arrays, _steps: Any) -> Arrays:
        out = pbj.rollout(work.model, STEPS, values, OBSERVED, threads=1)
        return {name: rows[1:] for name, rows in out.items()}

    return rollout


def compile_gradient(rollout: Rollout, values: Arrays, weights: Arrays) -> tuple[Gradient, float]:
    """Also gives the processor seconds that tracing and compiling took."""

    def loss(values: Arrays, weights: Arrays, steps: Any) -> Any:
        rows, counts = rollout(values, steps), jnp.arange(STEPS)[:, None] < steps
        total = sum(jnp.where(counts, rows[name] * weights[name], 0).sum() for name in OBSERVED)
        return total, jnp.isfinite(rows["qvel"]).all(axis=1).sum()

    def gradient(values: Arrays, steps: int) -> tuple[float, Array]:
        (_, finite_steps), found = compiled(values, weights, steps)
        parts = np.asarray(found["ctrl"])[:steps].ravel(), found["qpos"], found["qvel"]
        return float(finite_steps), np.concatenate(parts)

    began = process_time()
    traced = jax.jit(jax.value_and_grad(loss, has_aux=True)).lower(values, weights, STEPS)
    compiled = traced.compile()
    return gradient, process_time() - began


def agreement(work: Workload, ours: Gradient, theirs: Gradient) -> list[float]:
    """The relative differences of short gradients from states along the rollout."""
    out, found = work.forward(), []
    for first in FIRST_STEPS:
        values = {name: out[name][first] for name in OBSERVED}
        values["ctrl"] = np.roll(work.controls, -first, axis=0)
        exact, other = ours(values, SHORT)[1], theirs(values, SHORT)[1]
        found.append(float(np.linalg.norm(other - exact) / np.linalg.norm(exact)))
    return found


def measure(path: Path, core: int, repeats: int, compiled: Any, turn: Any) -> list[list[float]]:
    """Models compile side by side, since MJX takes minutes; then they are timed one by one."""
    keep_to_one_core(core)
    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_platforms", "cpu")
    model = load(path)
    work = Workload(model, moving_controls(model))
    values = jax.device_put({"ctrl": work.controls} | {name: model[name] for name in OBSERVED})
    weights = jax.device_put({name: rows[1:] for name, rows in work.weights.items()})
    try:
        ours, our_compiling = compile_gradient(in_pullback(work), values, weights)
        theirs, their_compiling = compile_gradient(in_mjx(work, path), values, weights)
        (finite_steps, other), (_, exact) = theirs(values, STEPS), ours(values, STEPS)
        health = [
            finite_steps,
            100 * np.isfinite(other).mean(),
            np.abs(other).max(),
            np.abs(exact).max(),
        ]
        differences = agreement(work, ours, theirs)
    finally:
        compiled.wait()
    with turn:
        seconds = medians(repeats, *(partial(one, values, STEPS) for one in (theirs, ours)))
    times = [*(1e3 * time for time in seconds), seconds[0] / seconds[1]]
    return [[*times, their_compiling, our_compiling], health, differences]


def main(repeats: int, paths: list[Path]) -> None:
    """The last model, the largest, gets a core to itself."""
    print(f"\nMJX {peer.VERSION}, JAX {jax.__version__}, pullback {pb.__version__}", flush=True)
    context, cores = get_context("spawn"), [0] * (len(paths) - 1) + [-1]
    with context.Manager() as manager, ProcessPoolExecutor(len(paths), context) as pool:
        compiled, turn = manager.Barrier(len(paths)), manager.Lock()
        one = partial(measure, repeats=repeats, compiled=compiled, turn=turn)
        rows = dict(zip([path.stem for path in paths], pool.map(one, paths, cores), strict=True))
    print_table(
        f"A loss and its gradient in the controls and the start, {STEPS} steps, float64, under "
        f"jit, on one core; medians of {repeats}. MJX takes {ITERATIONS} Newton iteration in a "
        "step; pullback converges.",
        {"MJX [ms]": ".0f", "pullback [ms]": ".1f", "speed-up": ".0f"}
        | {"MJX compiling [s]": ".0f", "pullback compiling [s]": ".2f"},
        {name: row[0] for name, row in rows.items()},
        mean=False,
    )
    print_table(
        "The steps of MJX's rollout that stay finite, and the entries of those gradients.",
        {"MJX, finite steps": ".0f", "MJX, finite [%]": ".0f"}
        | dict.fromkeys(["MJX, largest", "pullback, largest"], ".0e"),
        {name: row[1] for name, row in rows.items()},
        mean=False,
    )
    print_table(
        f"The relative difference of the two gradients over {SHORT} steps, by the first step.",
        dict.fromkeys(map(str, FIRST_STEPS), ".0e"),
        {name: row[2] for name, row in rows.items()},
        mean=False,
    )


if __name__ == "__main__":
    main(min(int(sys.argv[1]), 3), [Path(argument) for argument in sys.argv[2:]])
