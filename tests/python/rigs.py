"""Scenes and comparisons that the tests of the Python package share."""

import numpy as np

INTEGRATORS = ["Euler", "implicitfast", "RK4"]

# A trunk on two legs, which lands on the floor within 20 steps. nq = 9, nv = 8, nu = 2, na = 0.
WALKER = """
<default><joint damping="0.2" armature="0.01"/></default>
<worldbody>
  <geom name="floor" type="plane" size="5 5 1"/>
  <body name="trunk" pos="0 0 0.335">
    <freejoint name="root"/>
    <geom type="capsule" fromto="-0.2 0 0 0.2 0 0" size="0.05"/>
    <body name="front" pos="0.2 0.05 0">
      <joint name="shoulder" axis="0 1 0" range="-40 40"/>
      <geom type="capsule" fromto="0 0 0 0.02 0.1 -0.3" size="0.03"/>
      <site name="toe" pos="0.02 0.1 -0.3"/>
    </body>
    <body name="rear" pos="-0.2 -0.05 0">
      <joint name="hip" axis="0 1 0" range="-40 40"/>
      <geom type="capsule" fromto="0 0 0 -0.02 -0.1 -0.3" size="0.03"/>
    </body>
  </body>
</worldbody>
<actuator>
  <motor name="shoulder" joint="shoulder" gear="3"/>
  <motor name="hip" joint="hip" gear="3"/>
</actuator>
<keyframe><key name="high" qpos="0 0 1 1 0 0 0 0.1 -0.1" qvel="1 0 0 0 0 0 0 0"/></keyframe>
"""

# Two separate pendulums of 1 m with no actuators: one hangs, the other stands upright.
PENDULUMS = """
<worldbody>
  <body name="calm">
    <joint name="a" axis="0 1 0"/><inertial pos="0 0 -1" mass="1" diaginertia="1e-9 1e-9 1e-9"/>
  </body>
  <body name="wild" pos="3 0 0">
    <joint name="b" axis="0 1 0"/><inertial pos="0 0 1" mass="1" diaginertia="1e-9 1e-9 1e-9"/>
  </body>
</worldbody>
"""


def noise(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def everything(model, steps):
    """The file's value of every state, input and parameter."""
    values = {name: model[name] for name, field in model.fields.items() if field.role != "output"}
    for name, value in values.items():
        if model.fields[name].role == "input":
            values[name] = np.broadcast_to(value, (steps, *value.shape)).copy()
    return values


def weights_for(out):
    return {name: noise(*rows.shape, seed=1) for name, rows in out.items()}


def on_last_row(out, name, weights):
    """The cotangents of a loss on one field's last row."""
    cotangent = np.zeros_like(out[name])
    cotangent[-1] = weights
    return {name: cotangent}


def central_difference(function, value, along=1.0, size=1e-6):
    return (function(value + size * along) - function(value - size * along)) / (2 * size)


def assert_same_bits(first, second):
    assert list(first) == list(second)
    for name in first:
        np.testing.assert_array_equal(first[name], second[name], err_msg=name, strict=True)
        assert np.isfinite(first[name]).all(), name


def assert_finite(arrays):
    for name, array in arrays.items():
        assert np.isfinite(array).all(), name
