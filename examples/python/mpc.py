"""Swing the cart-pole up and hold it, by model-predictive control on the step Jacobians.

Each control step improves the plan by one iteration of iLQR and applies its first control. The
plant is heavier than the controller's model, and gets a knock once it stands.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import pullback as pb

Array = NDArray[np.float64]

HORIZON, STEPS, KNOCK_AT = 50, 240, 160  # in steps of 40 ms
GOAL = np.array([0, np.pi, 0, 0])  # qpos and qvel: upright and still, in the middle
STATE_WEIGHTS = np.tile([3, 1, 0.1, 0.05], (HORIZON + 1, 1))
STATE_WEIGHTS[-1] *= 100
CONTROL_WEIGHT = 1.0

model = pb.load(Path(__file__).parents[1] / "scenes" / "cartpole.xml", timestep=0.04)
LOWEST, HIGHEST = model["actuator_ctrlrange"][0]


def state_of(sim: pb.Simulation) -> Array:
    """With only slides and hinges, the tangent state is qpos and qvel. See pb.qpos_subtract."""
    return np.concatenate([sim.get("qpos"), sim.get("qvel")])


def cost(states: Array, plan: Array) -> float:
    return float(np.sum(STATE_WEIGHTS * (states - GOAL) ** 2) + CONTROL_WEIGHT * np.sum(plan**2))


def corrections(states: Array, plan: Array) -> tuple[Array, Array]:
    """The Riccati recursion: the change of each control, and its gains on the state's change."""
    values = {"qpos": states[:, :2], "qvel": states[:, 2:], "ctrl": plan}
    jacobians = pb.jacobians(model, HORIZON, values, observe=())
    slopes = STATE_WEIGHTS * (states - GOAL)
    slope, curvature = slopes[-1], np.diag(STATE_WEIGHTS[-1])
    changes, gains = np.zeros((HORIZON, 1)), np.zeros((HORIZON, 4))
    for t in reversed(range(HORIZON)):
        a, b, control = jacobians.A[t], jacobians.B[t, :, 0], plan[t, 0]
        by_control = CONTROL_WEIGHT * control + b @ slope
        by_control_twice = CONTROL_WEIGHT + b @ curvature @ b
        by_both = b @ curvature @ a
        wanted = control - by_control / by_control_twice
        changes[t] = min(max(wanted, LOWEST), HIGHEST) - control
        if LOWEST < wanted < HIGHEST:  # a control on its limit gives no feedback
            gains[t] = -by_both / by_control_twice
        slope = slopes[t] + a.T @ slope + by_both * changes[t]
        curvature = np.diag(STATE_WEIGHTS[t]) + a.T @ curvature @ a + np.outer(by_both, gains[t])
    return changes, gains


def follow(start: pb.State, states: Array, plan: Array, gains: Array) -> tuple[Array, Array]:
    """The states and controls of the plan, with feedback on the departure from `states`."""
    sim = pb.Simulation(model)
    sim.restore(start)
    reached, controls = [state_of(sim)], np.empty_like(plan)
    for t in range(HORIZON):
        wanted = plan[t, 0] + gains[t] @ (reached[t] - states[t])
        controls[t] = min(max(wanted, LOWEST), HIGHEST)
        sim.set("ctrl", controls[t])
        sim.step()
        reached.append(state_of(sim))
    return np.array(reached), controls


def improve(start: pb.State, states: Array, plan: Array) -> tuple[Array, Array]:
    """One iteration of iLQR about the last plan, which need not begin exactly at `start`."""
    changes, gains = corrections(states, plan)
    unchanged = follow(start, states, plan, gains)
    for fraction in (1, 0.5, 0.2, 0.05):
        tried = follow(start, states, plan + fraction * changes, gains)
        if cost(*tried) <= cost(*unchanged):
            return tried
    return unchanged


plant = pb.Simulation(model)
plant.set("body_mass", 1.1 * model["body_mass"])
states, plan = np.zeros((HORIZON + 1, 4)), np.zeros((HORIZON, 1))
for _ in range(20):
    states, plan = improve(plant.save(), states, plan)

history = np.empty((STEPS, 4))
for step in range(STEPS):
    states, plan = improve(plant.save(), states, plan)
    plant.set("ctrl", plan[0])
    plant.set("qfrc_applied", [0, 0.8 if step == KNOCK_AT else 0])
    plant.step()
    history[step] = state_of(plant)
    states, plan = np.r_[states[1:], states[-1:]], np.r_[plan[1:], [[0]]]
    if (step + 1) % 20 == 0:
        cart, pole = plant.get("qpos")
        print(f"{plant.time:.1f} s: cart at {cart:+.3f} m, pole at {pole:.3f} rad")
