"""A gradient through pullback.jax against one through MJX: mjx.py REPEATS MODEL..."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from time import process_time
from typing import Any

import jax
import numpy as np
import peer
from report import keep_to_one_core, medians, print_table
from workload import OBSERVED, STEPS, Array, Workload, load, moving_controls

import pullback as pb
import pullback.jax as pbj

with redirect_stdout(StringIO()):  # it says that its GPU back end is missing
    from mujoco import mjx

Arrays = dict[str, Any]
Rollout = Callable[[Arrays], Arrays]  # from the start and controls to the states after each step

# MJX's solver loop has no reverse mode, so one Newton iteration is all that it can differentiate.
# Its line search always runs to the cap, and this is the cap that MuJoCo's own MJX scenes use.
ITERATIONS, LINE_SEARCH_ITERATIONS = 1, 4
SHORT = 20  # steps, over which gradients are compared


def in_mjx(work: Workload, path: Path) -> Rollout:
    source = peer.Peer(path, work.controls).model
    source.opt.iterations, source.opt.ls_iterations = ITERATIONS, LINE_SEARCH_ITERATIONS
    model, blank = mjx.put_model(source), mjx.make_data(source)

    # Carrying only what a step reads lets XLA drop the rest of mjx.Data.
    def advance(carried: Arrays, control: Any) -> tuple[Arrays, Arrays]:
        data = mjx.step(model, blank.replace(ctrl=control, **carried))
        rows = {name: getattr(data, name) for name in OBSERVED}
        return rows | {"qacc_warmstart": data.qacc_warmstart}, rows

    def rollout(values: Arrays) -> Arrays:
        start = {name: values[name] for name in OBSERVED} | {"qacc_warmstart": blank.qacc_warmstart}
        # Repeating each step on the way back is quicker than storing all that it computed.
        repeated = jax.checkpoint(advance, prevent_cse=False)
        rows: Arrays = jax.lax.scan(repeated, start, values["ctrl"])[1]
        return rows

    return rollout


def in_pullback(work: Workload) -> Rollout:
    def rollout(values: Arrays) -> Arrays:
        out = pbj.rollout(work.model, STEPS, values, OBSERVED, threads=1)
        return {name: rows[1:] for name, rows in out.items()}

    return rollout


def compile_gradient(rollout: Rollout, values: Arrays, weights: Arrays) -> tuple[Any, float]:
    """The compiled function, and the seconds that tracing and compiling took."""

    def loss(values: Arrays, weights: Arrays) -> Any:
        rows = rollout(values)
        return sum((rows[name] * weights[name]).sum() for name in OBSERVED)

    began = process_time()
    compiled = jax.jit(jax.value_and_grad(loss)).lower(values, weights).compile()
    return lambda *given: jax.block_until_ready(compiled(*given))[1], process_time() - began


def flat(gradient: Arrays) -> Array:
    return np.concatenate([np.ravel(gradient[name]) for name in sorted(gradient)])


def differences(work: Workload, ours: Any, theirs: Any, weights: Arrays) -> list[float]:
    """Relative, in the gradient of the first steps' loss, from ten states along the rollout."""
    early = {name: rows * (np.arange(STEPS) < SHORT)[:, None] for name, rows in weights.items()}
    out, found = work.forward(), []
    for first in range(0, STEPS, STEPS // 10):
        values = {name: out[name][first] for name in OBSERVED}
        values["ctrl"] = np.roll(work.controls, -first, axis=0)
        exact, other = flat(ours(values, early)), flat(theirs(values, early))
        found.append(float(np.linalg.norm(other - exact) / np.linalg.norm(exact)))
    return found


def measure(path: Path, repeats: int) -> tuple[list[float], list[float]]:
    model = load(path)
    work = Workload(model, moving_controls(model))
    values = jax.device_put({"ctrl": work.controls} | {name: model[name] for name in OBSERVED})
    weights = jax.device_put({name: rows[1:] for name, rows in work.weights.items()})
    ours, our_compiling = compile_gradient(in_pullback(work), values, weights)
    theirs, their_compiling = compile_gradient(in_mjx(work, path), values, weights)
    seconds = medians(repeats, partial(theirs, values, weights), partial(ours, values, weights))
    largest = [float(np.abs(flat(one(values, weights))).max()) for one in (theirs, ours)]
    relative = differences(work, ours, theirs, weights)
    times = [*(1e3 * time for time in seconds), seconds[0] / seconds[1]]
    spread = [np.min(relative), np.median(relative), np.max(relative)]
    return [*times, their_compiling, our_compiling], [*largest, *map(float, spread)]


def main(repeats: int, paths: list[Path]) -> None:
    keep_to_one_core()
    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_platforms", "cpu")
    print(f"\nMJX {peer.VERSION}, JAX {jax.__version__}, pullback {pb.__version__}", flush=True)
    rows = {path.stem: measure(path, repeats) for path in paths}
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
        "The largest entry of that gradient; and the relative difference between the engines' "
        f"gradients over {SHORT} steps, from ten states along the rollout.",
        dict.fromkeys(["MJX largest", "pullback largest", "least", "median", "most"], ".0e"),
        {name: row[1] for name, row in rows.items()},
        mean=False,
    )


if __name__ == "__main__":
    main(min(int(sys.argv[1]), 3), [Path(argument) for argument in sys.argv[2:]])
