"""Train the cart-pole policy of policy.py in JAX: one environment's scan, under vmap and jit."""

import sys
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

import pullback as pb
import pullback.jax as pbj

UPDATES, ENVS, HORIZON = 200, 48, 60  # the horizon is in steps: 1.2 s
# Half the width of the starts: cart [m], pole from upright [rad], and their speeds.
SPREAD = np.array([0.5, 0.4, 0.4, 0.4])
UPRIGHT = np.array([0, np.pi, 0, 0])
WEIGHTS = np.array([1, 2, 0.3, 0.05])

model = pb.load(Path(__file__).parents[1] / "scenes" / "cartpole.xml", timestep=0.02)
random = np.random.default_rng(int(sys.argv[1]) if len(sys.argv) > 1 else 0)


def random_starts(envs: int, spread: float) -> Array:
    return jnp.asarray(UPRIGHT + spread * SPREAD * random.uniform(-1, 1, (envs, 4)))


def offset(state: pbj.State) -> Array:
    return jnp.concatenate([state["qpos"], state["qvel"]]) - UPRIGHT


@partial(jax.vmap, in_axes=(None, 0, None))
def run(layers: list[Array], start: Array, steps: int) -> Array:
    def advance(state: pbj.State, _: None) -> tuple[pbj.State, Array]:
        push = jnp.tanh(jnp.tanh(offset(state) @ layers[0]) @ layers[1])
        state = pbj.step(model, state, {"ctrl": push}, threads=1)
        return state, offset(state)

    first = pbj.initial_state(model, {"qpos": start[:2], "qvel": start[2:]})
    offsets: Array = jax.lax.scan(advance, first, length=steps)[1]
    return offsets


def loss(layers: list[Array], starts: Array, horizon: Array) -> Array:
    costs = jnp.log1p(run(layers, starts, HORIZON) ** 2 @ WEIGHTS).mean(axis=0)
    return costs.mean(where=jnp.arange(HORIZON) < horizon) + costs[horizon - 1]


@jax.jit
def improve(layers: list[Array], moments: Any, starts: Array, update: int) -> Any:
    """One step of Adam on a clipped gradient, with a growing horizon and a falling rate."""
    value, gradient = jax.value_and_grad(loss)(layers, starts, jnp.minimum(10 + update, HORIZON))
    norm = jnp.maximum(1, jnp.sqrt(sum(jnp.sum(part**2) for part in gradient)))
    means = jax.tree.map(lambda old, new: 0.9 * old + 0.1 * new / norm, moments[0], gradient)
    squares = jax.tree.map(
        lambda old, new: 0.99 * old + (0.1 * new / norm) ** 2, moments[1], gradient
    )
    rate = 0.015 * (1 + jnp.cos(np.pi * update / UPDATES))
    moves = jax.tree.map(lambda mean, square: rate * mean / (square**0.5 + 1e-8), means, squares)
    return value, jax.tree.map(jnp.subtract, layers, moves), (means, squares)


layers = [
    jnp.asarray(random.uniform(-1, 1, shape) / shape[0] ** 0.5) for shape in [(4, 32), (32, 1)]
]
moments = (jax.tree.map(jnp.zeros_like, layers),) * 2
began = perf_counter()
for update in range(UPDATES):
    value, layers, moments = improve(layers, moments, random_starts(ENVS, 1.25), update)
    if update % 25 == 0:
        print(f"update {update}: loss {value:.3f}")
jax.block_until_ready(layers)
print(f"trained in {perf_counter() - began:.1f} s")

# Fresh starts must never fall in 10 s, and end within 10 cm and 0.02 rad, at rest.
offsets = np.abs(run(layers, random_starts(1000, 1), round(10 / model.timestep)))
stands = offsets[:, :, 1].max(axis=1) < 0.8
rests = (offsets[:, -1] < [0.1, 0.02, 0.05, 0.05]).all(axis=1)
balanced = int(np.sum(stands & rests))
print(f"balanced {balanced} of 1000 fresh starts")
sys.exit(balanced < 990)
