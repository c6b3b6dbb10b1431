"""Rigid cases with known answers. Differences show that an adjoint matches its forward kernel;
these show that both match physics. Where contact is soft, they test convergence to the ideal."""

from itertools import pairwise

import numpy as np
import pytest
from rigs import (
    INTEGRATORS,
    PENDULUMS,
    assert_finite,
    central_difference,
    everything,
    noise,
    on_last_row,
    weights_for,
)

import pullback as pb

G = 9.81
FLOOR = '<geom type="plane" size="1 1 1"/>'


def world(bodies):
    return f"<worldbody>{bodies}</worldbody>"


def gradient_at_end(model, steps, values, name, weights):
    """The last row of a field, and the gradient of its product with `weights`."""
    out, back = pb.vjp(model, steps, values, name, every=steps)
    return out[name][-1], back(on_last_row(out, name, weights))


def assert_converges(results, ideal, within):
    errors = [abs(result - ideal) for result in results]
    assert all(fine < coarse / 2 for coarse, fine in pairwise(errors)), errors
    assert errors[-1] < within


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_a_free_body_with_a_massless_child_at_rest(scene, integrator):
    body = '<body><freejoint/><geom type="box" size=".1 .2 .3"/><body pos=".3 0 .1"/></body>'
    model = scene(world(body), gravity=(0, 0, 0), timestep=0.01, integrator=integrator)
    pose = np.diag([1, 1, 1, 0, 2, 2, 2])[[0, 1, 2, 4, 5, 6]]  # a small rotation is 2 (qx, qy, qz)
    rows = [gradient_at_end(model, 70, everything(model, 70), "qpos", row)[1] for row in pose]
    np.testing.assert_allclose([row["qvel"] for row in rows], 0.7 * np.eye(6), atol=1e-12)
    for row in rows:
        assert_finite(row)


def test_a_box_lifted_off_a_plane_by_a_ramped_force(scene):
    box = '<body pos="0 0 .1"><freejoint/><geom type="box" size=".1 .1 .1" mass="2"/></body>'
    model, steps = scene(world(FLOOR + box)), 400
    values = everything(model, steps)
    values["xfrc_applied"][:, 1, 2] = np.linspace(0, 3 * 2 * G, steps)
    _, gradients = gradient_at_end(model, steps, values, "qvel", np.eye(6)[2])
    assert_finite(gradients)
    airborne = pb.rollout(model, steps, values)["qpos"][:-1, 2] > 0.1 + 1e-6
    assert 100 < airborne.sum() < 300
    lift = gradients["xfrc_applied"][:, 1, 2]
    np.testing.assert_allclose(lift[airborne], model.timestep / 2, rtol=1e-9)
    assert abs(lift[10]) < 1e-2 * model.timestep / 2  # the floor takes up an early push


SPHERE_AND_BOX = world(
    '<geom type="box" size=".1 .1 .1"/><body><freejoint/><geom size=".05" mass="1"/></body>'
)


@pytest.mark.parametrize(
    ("start", "is_smooth"),
    [
        pytest.param((0.2, 0, 0), True, id="face"),
        pytest.param((0.18, 0.18, 0), True, id="edge"),
        pytest.param((0.17, 0.17, 0.17), True, id="corner"),
        pytest.param((0.06, 0.01, 0.02), True, id="inside"),
        pytest.param((0, 0, 0), False, id="centre"),
        pytest.param((0.1, 0, 0), False, id="on the face"),
        pytest.param((0.1, 0.1, 0.1), False, id="on the corner"),
    ],
)
def test_a_sphere_aimed_exactly_at_a_box(scene, start, is_smooth):
    model, steps = scene(SPHERE_AND_BOX, gravity=(0, 0, 0), tolerance=1e-14), 60
    values = everything(model, steps)
    values["qpos"][:3] = start
    values["qvel"][:3] = -4.3 * np.array(start)
    weights = noise(7)
    end, gradients = gradient_at_end(model, steps, values, "qpos", weights)
    assert_finite(gradients)
    assert np.linalg.norm(end[:3] - np.maximum(np.minimum(end[:3], 0.1), -0.1)) > 0.04
    if not is_smooth:
        return
    for name in ("qpos", "qvel", "geom_size", "geom_pos", "geom_quat"):

        def loss(value, name=name):
            return weights @ pb.rollout(model, steps, values | {name: value})["qpos"][-1]

        along = noise(*values[name].shape, seed=3)
        if name == "geom_size":
            along *= values[name]
        expected = central_difference(loss, values[name], along, 1e-8)
        assert np.sum(gradients[name] * along) == pytest.approx(expected, rel=1e-4), name


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_dry_friction_stops_a_hinge(scene, integrator):
    rotor = (
        '<joint frictionloss=".1"/><inertial pos="0 0 0" mass="1" diaginertia="1e-4 1e-4 1e-4"/>'
    )
    model = scene(world(f"<body>{rotor}</body>"), timestep=0.002, integrator=integrator)
    values = everything(model, 3000) | {"qvel": [51]}
    speed, gradients = gradient_at_end(model, 3000, values, "qvel", 1)
    assert_finite(gradients)
    assert abs(speed[0]) < 1e-6
    assert abs(gradients["qvel"][0]) < 1e-9


def test_a_frictionless_bounce_is_the_same_ten_metres_away(scene):
    contact = '<default><geom condim="1" solref="-1e5 0"/></default>'
    model = scene(contact + world(FLOOR + '<body><freejoint/><geom size=".1" mass="1"/></body>'))
    results = []
    for x in (0, 10):
        values = {
            "qpos": [x, -x, 0.2, 1, 0, 0, 0],
            "qvel": [1, 0, -2, 0, 0, 0],
            "geom_size": model["geom_size"],
            "geom_solref": model["geom_solref"],
            "body_ipos": model["body_ipos"],
        }
        out, back = pb.vjp(model, 100, values)
        assert out["qvel"][-1, 2] > 0
        assert np.abs(out["qvel"][:, 3:]).max() < 1e-10
        results.append(back(weights_for(out)))
    for name, near in results[0].items():
        np.testing.assert_allclose(results[1][name], near, atol=1e-8 * np.abs(near).max())


def test_a_sliding_block_converges_to_coulombs_law(scene):
    """It slides v^2 / (2 mu g). Impedance that rises from zero keeps it from chattering."""
    block = '<body pos="0 0 .01"><freejoint/><geom type="box" size=".1 .1 .01" mass="1"/></body>'
    distances, slopes = [], []
    for stiffening in (1, 4, 16, 64):
        contact = f'solref="{0.04 / stiffening} 10" solimp=".0001 .95 {0.02 / stiffening}"'
        default = f'<default><geom friction=".5" {contact}/></default>'
        model = scene(default + world(FLOOR + block), timestep=0.004 / stiffening, tolerance=1e-12)
        values = {name: model[name] for name in ("geom_friction", "body_mass", "body_inertia")}
        values["qvel"] = [2, 0, 0, 0, 0, 0]
        end, gradients = gradient_at_end(model, 175 * stiffening, values, "qpos", np.eye(7)[0])
        distances.append(end[0])
        slopes.append(gradients["geom_friction"][:, 0].sum())
        heavier = sum(np.sum(gradients[name] * values[name]) for name in values if "body" in name)
        assert abs(heavier) < 1e-7
    assert_converges(distances, 2**2 / (2 * 0.5 * G), within=1e-3)
    assert_converges(slopes, -(2**2) / (2 * 0.5**2 * G), within=1e-3)


def test_a_mass_is_the_same_through_the_api_and_in_the_file(scene):
    def load(mass):
        leg = (
            f'<inertial pos="0 0 -.1" mass="{mass!r}" diaginertia=".02 .02 .01"/>'
            '<joint axis="0 1 0" range="-10 10" frictionloss=".05"/>'
            '<geom pos=".1 0 -.2" size=".05"/>'
        )
        body = f'<body pos="0 0 .27"><freejoint/><geom size=".1"/><body>{leg}</body></body>'
        return scene(world(FLOOR + body), tolerance=1e-14)

    model, weights = load(1.0), noise(8)
    values = {"body_mass": model["body_mass"]}
    values["body_mass"][2] = 2.5
    end, gradients = gradient_at_end(model, 150, values, "qpos", weights)
    np.testing.assert_array_equal(end, pb.rollout(load(2.5), 150)["qpos"][-1])
    reloaded = central_difference(
        lambda mass: weights @ pb.rollout(load(mass), 150)["qpos"][-1], 2.5
    )
    assert gradients["body_mass"][2] == pytest.approx(reloaded, rel=1e-5)


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_a_rotor_under_torque(scene, integrator):
    rotor = '<body><joint/><inertial pos="0 0 0" mass="1" diaginertia=".2 .2 .3"/></body>'
    model = scene(world(rotor), timestep=0.01, integrator=integrator)
    values = everything(model, 200) | {"qfrc_applied": np.full((200, 1), 0.7)}
    _, gradients = gradient_at_end(model, 200, values, "qvel", 1)
    expected = -0.7 * 2 / 0.3**2
    np.testing.assert_allclose(gradients["body_inertia"][1], [0, 0, expected], atol=1e-10)
    assert gradients["dof_armature"][0] == pytest.approx(expected, rel=1e-12)


def test_a_pendulum_in_a_small_swing(scene):
    model = scene(PENDULUMS, timestep=0.005, integrator="RK4")
    start, horizon, rate = 1e-4, 1.5, np.sqrt(G)
    values = everything(model, 300) | {"qpos": [start, 0]}
    _, gradients = gradient_at_end(model, 300, values, "qpos", [1, 0])
    expected = start * horizon * rate * np.sin(rate * horizon) / 2
    assert -gradients["body_ipos"][1, 2] == pytest.approx(expected, rel=1e-6)
    assert abs(gradients["body_mass"][1]) < 1e-7 * start  # its own inertia of 1e-9 is all there is


@pytest.mark.parametrize("integrator", INTEGRATORS)
@pytest.mark.parametrize("clamp", ['ctrlrange="-1 1"', 'forcerange="-1 1"'])
def test_a_saturated_actuator_has_no_gradient(scene, clamp, integrator):
    slider = world('<body><joint name="x" type="slide"/><geom size=".1" mass="1"/></body>')
    model = scene(f'{slider}<actuator><motor joint="x" {clamp}/></actuator>', integrator=integrator)
    _, gradients = gradient_at_end(model, 4, {"ctrl": [[2], [0.5], [-3], [-0.5]]}, "qvel", 1)
    assert gradients["ctrl"][::2, 0].tolist() == [0, 0]
    np.testing.assert_allclose(gradients["ctrl"][1::2], model.timestep)


def test_a_reordered_file_merely_reorders_the_gradients(scene):
    def gradients_by_label(order):
        legs = [
            f'<body name="{name}" pos="{x} 0 0"><joint name="{name}" axis="0 1 0" damping=".1"/>'
            f'<geom type="capsule" fromto="0 0 0 {x / 4} 0 -.2" size="{size}"/></body>'
            for name, x, size in [("a", -0.2, 0.03), ("b", 0.3, 0.04)]
        ]
        motors = ['<motor name="a" joint="a"/>', '<position name="b" joint="b" kp="3"/>']
        trunk = '<body name="trunk" pos="0 0 .24"><joint name="z" type="slide"/><geom size=".1"/>'
        model = scene(
            world(f"{FLOOR}{trunk}{''.join(legs[::order])}</body>")
            + f"<actuator>{''.join(motors[::order])}</actuator>",
            tolerance=1e-14,
        )
        values = everything(model, 80) | {"ctrl": noise(80, 2)[:, ::order]}
        _, gradients = gradient_at_end(model, 80, values, "subtree_com", [1, 2, 3])
        gradients["ctrl"] = gradients["ctrl"].T
        return {
            (name, label): row
            for name in ("ctrl", "qpos", "qvel", "body_mass", "body_pos", "actuator_gainprm")
            for label, row in zip(model.fields[name].labels, gradients[name], strict=True)
        }, model.fields["qpos"].labels

    (first, first_joints), (second, second_joints) = gradients_by_label(1), gradients_by_label(-1)
    assert (first_joints, second_joints) == (("z", "a", "b"), ("z", "b", "a"))
    for key, gradient in first.items():
        np.testing.assert_allclose(second[key], gradient, rtol=1e-8, atol=1e-13, err_msg=str(key))


def test_an_upright_pendulums_gradient_is_not_clipped(scene):
    model = scene(PENDULUMS, timestep=0.005, integrator="RK4")
    _, gradients = gradient_at_end(model, 1000, {"qpos": [0, 0]}, "qpos", [0, 1])
    assert gradients["qpos"][1] == pytest.approx(np.cosh(5 * np.sqrt(G)), rel=1e-6)  # 3.2e6


@pytest.mark.parametrize("integrator", ["Euler", "RK4"])
def test_two_crossed_rods_move_as_one_body(scene, integrator):
    def rod(mass, *inertia):
        return f'<inertial pos="0 0 0" mass="{mass}" diaginertia="{" ".join(map(str, inertia))}"/>'

    a, b = 0.01, 0.3
    crossed = f'{rod(1, a, b, b)}<body euler="0 0 90">{rod(1, a, b, b)}</body>'
    results = []
    for inside in (crossed, rod(2, a + b, a + b, 2 * b)):
        model = scene(world(f"<body><freejoint/>{inside}</body>"), integrator=integrator)
        values = {"qvel": [1, 0, 0, 3, -2, 4], "qfrc_applied": noise(300, 6)}
        end, gradients = gradient_at_end(model, 300, values, "qpos", noise(7))
        results.append(np.concatenate([end, *map(np.ravel, gradients.values())]))
    np.testing.assert_allclose(*results, atol=1e-11)


def test_a_sliders_step_under_semi_implicit_euler(scene):
    h, mass = 0.01, 4
    slider = f'<body><joint type="slide" axis="1 0 0"/><geom size=".1" mass="{mass}"/></body>'
    values = {"qpos": [0.3], "qvel": [-2], "qfrc_applied": [[5]]}
    _, back = pb.vjp(scene(world(slider), timestep=h, integrator="Euler"), 1, values)
    rows = [back({name: [[0], [1]]}) for name in ("qpos", "qvel")]
    a_and_b = [[gradient.item() for gradient in row.values()] for row in rows]
    np.testing.assert_allclose(a_and_b, [[1, h, h * h / mass], [0, 1, h / mass]], rtol=1e-14)
