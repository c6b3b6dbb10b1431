"""Small scenes with logs whose parameters are known, for the tests of identify."""

import numpy as np

import pullback as pb

PENDULUM = """<mujoco><option timestep="0.005"/><worldbody><body name="bob" pos="0 0 1">
  <joint name="hinge" axis="0 1 0" damping="0.05"/>
  <inertial pos="0 0 -0.5" mass="1" diaginertia="1e-15 1e-15 1e-15"/>
  <site name="tip" pos="0 0 -0.5"/>
</body></worldbody><actuator><motor name="motor" joint="hinge"/></actuator></mujoco>"""

TOP = """<mujoco><option timestep="0.004"/><worldbody><body name="top" pos="0 0 1">
  <joint name="ball" type="ball" damping="0.01"/><site name="imu" pos="0.1 0 -0.2"/>
  <inertial pos="0.02 0 -0.2" mass="1" diaginertia="0.03 0.025 0.02"/>
  <body name="arm" pos="0 0 -0.4"><joint name="elbow" axis="1 0 0" damping="0.02" stiffness="1"/>
    <inertial pos="0 0.05 -0.1" mass="0.5" diaginertia="0.004 0.004 0.003"/></body>
</body></worldbody>
<actuator><general name="motor" joint="elbow" dyntype="filter" dynprm="0.05"/></actuator>
<sensor><gyro name="gyro" site="imu"/><accelerometer name="force" site="imu"/></sensor></mujoco>"""

BOTH = ["body_mass[bob]", "dof_damping"]
OFF = {"body_mass": [0, 1.4], "dof_damping": [0.02]}


def swing(model, steps=400, torque=0.0, noise=0.0, seed=0, observe=("qpos", "qvel"), **values):
    """A log with a row for each step, from a start that depends on the seed."""
    rng = np.random.default_rng(seed)
    times = np.arange(steps + 1) * model.timestep
    controls = torque * np.sin(times[:-1, None] * rng.uniform(4, 8))
    size = model.fields["qvel"].shape
    start = {"qpos": pb.qpos_add(model, model["qpos"], rng.uniform(0.3, 0.8, size))}
    start["qvel"] = rng.uniform(-2, 2, size)
    out = pb.rollout(model, steps, start | {"ctrl": controls} | values, observe)
    noisy = {name: out[name] + noise * rng.normal(size=out[name].shape) for name in observe}
    return {"time": times, "ctrl": controls, **noisy}


def found(fit):
    return np.array([estimate.value for estimate in fit.estimates.values()])


def errors(fit):
    return np.array([estimate.error for estimate in fit.estimates.values()])
