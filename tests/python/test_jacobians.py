"""Step Jacobians, against closed forms, differences of our own step, and MuJoCo's differences."""

import numpy as np
import pytest
from random_mjcf import random_scene
from rigs import INTEGRATORS, WALKER, noise

import pullback as pb

SIZE = 1e-6  # of the differences' step

# Every kind of joint, in contact with the floor, with each other and with a limit, and actuators
# with activations.
MEDLEY = """
<default><joint damping="0.3" armature="0.02"/></default>
<worldbody>
  <geom type="plane" size="5 5 1"/>
  <body name="trunk" pos="0 0 0.095" euler="3 1 20">
    <freejoint/>
    <geom type="capsule" fromto="-0.2 0 0 0.2 0 0" size="0.1" condim="4"/>
    <body name="arm" pos="0.3 0 0.1">
      <joint name="ball" type="ball" pos="0.01 0 0" stiffness="2" range="0 4"/>
      <geom type="capsule" fromto="0 0 0 0.2 0.1 0" size="0.04"/>
      <body name="hand" pos="0.25 0.1 0">
        <joint name="slide" type="slide" axis="1 0.2 0" frictionloss="40"/>
        <joint name="wrist" axis="0 1 0.3" pos="0 0 0.02" range="2 30"/>
        <geom size="0.06" condim="6"/>
        <site name="palm" pos="0.02 0 0.01"/>
      </body>
    </body>
  </body>
  <body name="ball" pos="0.5 0.33 0.128">
    <freejoint/><geom size="0.13" pos="0.005 0 0"/>
  </body>
</worldbody>
<tendon>
  <fixed name="cord" stiffness="5" damping="0.5">
    <joint joint="slide" coef="1"/><joint joint="wrist" coef="-0.3"/>
  </fixed>
</tendon>
<actuator>
  <position joint="wrist" kp="4" kv="0.2"/>
  <general tendon="cord" dyntype="filter" dynprm="0.05" gainprm="3"/>
  <motor joint="ball" gear="0.3 1 0.2"/>
</actuator>
"""

SENSORS = """
<sensor>
  <accelerometer site="palm"/><gyro site="palm"/><jointpos joint="wrist"/><force site="palm"/>
</sensor>
"""


def stirred(model):
    """A simulation that has moved a little, with every state and input away from zero."""
    sim = pb.Simulation(model)
    for seed, name in enumerate(["qvel", "act", "ctrl", "qfrc_applied", "xfrc_applied"]):
        sim.set(name, 0.2 * noise(*model.fields[name].shape, seed=seed))
    sim.set("qpos", pb.qpos_add(model, model["qpos"], 0.002 * noise(*model["qvel"].shape)))
    sim.step()
    return sim


def differences(sim, by, observe=()):
    """Central differences of the next tangent state, and of outputs, by one block of columns."""
    model, start = sim.model, sim.save()
    nv = len(model["qvel"])
    held = None if by == "state" else sim.get(by)

    def evaluate(change):
        if by == "state":
            sim.set("qpos", pb.qpos_add(model, sim.get("qpos"), change[:nv]))
            sim.set("qvel", sim.get("qvel") + change[nv : 2 * nv])
            sim.set("act", sim.get("act") + change[2 * nv :])
        else:
            sim.set(by, held + change.reshape(held.shape))
        outputs = [sim.get(name).ravel() for name in observe]
        sim.step()
        result = sim.get("qpos"), np.concatenate([sim.get("qvel"), sim.get("act"), *outputs])
        sim.restore(start)
        if held is not None:
            sim.set(by, held)
        return result

    count = 2 * nv + len(model["act"]) if held is None else held.size
    middle = evaluate(np.zeros(count))[0]
    columns = []
    for change in SIZE * np.eye(count):
        ends = [evaluate(change), evaluate(-change)]
        high, low = (np.r_[pb.qpos_subtract(model, qpos, middle), rest] for qpos, rest in ends)
        columns.append((high - low) / (2 * SIZE))
    return np.transpose(columns)


def assert_matrices_close(ours, reference, within=2e-6):
    round_off = 4 * np.finfo(float).eps / SIZE  # of a difference of numbers near 1
    bound = within * np.abs(reference).max() + round_off
    np.testing.assert_allclose(ours, reference, rtol=0, atol=bound)


def test_slider_has_the_closed_form(scene):
    h, mass = 0.01, 2.5
    model = scene(
        f"""<worldbody><body><joint name="x" type="slide" axis="1 0 0"/>
        <geom size="0.1" mass="{mass}"/></body></worldbody>
        <actuator><motor joint="x"/></actuator>""",
        timestep=h,
    )
    jacobians = pb.Simulation(model).jacobians()
    np.testing.assert_allclose(jacobians.A, [[1, h], [0, 1]], rtol=1e-14)
    np.testing.assert_allclose(jacobians.B, [[h * h / mass], [h / mass]], rtol=1e-14)
    assert (jacobians.C.shape, jacobians.D.shape) == ((0, 2), (0, 1))


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_free_body_at_rest_is_six_sliders(scene, integrator):
    model = scene(
        """<worldbody><body euler="10 20 30"><freejoint/>
        <geom type="box" size="0.1 0.2 0.3"/></body></worldbody>""",
        integrator=integrator,
    )
    jacobians = pb.Simulation(model).jacobians()
    expected = np.kron([[1, model.timestep], [0, 1]], np.eye(6))
    np.testing.assert_allclose(jacobians.A, expected, atol=1e-14)
    assert jacobians.B.shape == (12, 0)


@pytest.mark.parametrize(
    "options",
    [
        *({"integrator": name} for name in INTEGRATORS),
        {"solver": "CG"},
        {"cone": "elliptic"},
        {"cone": "elliptic", "solver": "CG", "integrator": "RK4"},
        {"eulerdamp": False},
    ],
    ids=str,
)
def test_matrices_equal_differences(scene, options):
    sim = stirred(scene(MEDLEY + SENSORS, tolerance=1e-14, **options))
    observe = ["sensordata", "site_xpos"]
    jacobians = sim.jacobians(wrt=["qfrc_applied", "gravity", "dof_damping"], observe=observe)
    assert jacobians.A.shape == (35, 35)
    for by in ["state", "ctrl", "qfrc_applied", "gravity"]:
        stacked = np.vstack([jacobians[of][by] for of in ["state", *observe]])
        reference = differences(sim, by, observe)
        for rows in (slice(17), slice(17, 35), slice(35, -3), slice(-3, None)):
            assert_matrices_close(stacked[rows], reference[rows])


def velocity_rows_by_tape(sim):
    """The rows of A and B for qvel, from one backward pass each."""
    model, qpos, start = sim.model, sim.get("qpos"), sim.save()
    nv = len(model["qvel"])
    # For a unit vector r, q exp(r) - q exp(-r) is exactly 4 sin(1/2) times the derivative along r.
    is_turn = np.array(
        [label[-3:] in (".rx", ".ry", ".rz") for label in model.fields["qvel"].labels]
    )
    ends = [pb.qpos_add(model, qpos, sign * np.eye(nv)) for sign in (1, -1)]
    axes = (ends[0] - ends[1]) / np.where(is_turn, 4 * np.sin(0.5), 2)[:, None]
    rows = []
    with pb.Tape(sim) as tape:
        sim.step()
        for weights in np.eye(nv):
            tape.rewind()
            tape.grad_add("qvel", weights)
            tape.step_back()
            rest = [tape.grad_get(name) for name in ("qvel", "act", "ctrl")]
            rows.append(np.concatenate([axes @ tape.grad_get("qpos"), *rest]))
    sim.restore(start)
    return np.array(rows)


def assert_rows_equal_the_tapes(sim):
    jacobians, nv = sim.jacobians(observe=()), len(sim.get("qvel"))
    ours, reference = np.c_[jacobians.A, jacobians.B][nv : 2 * nv], velocity_rows_by_tape(sim)
    np.testing.assert_allclose(ours, reference, rtol=0, atol=1e-10 * np.abs(reference).max())


# With mass below it the ball has no gyroscopic term, which would leave every row to the adjoint.
LOADED = MEDLEY.replace('pos="0.005 0 0"/>', '/><body><geom size="0.02" pos="0.05 0 0"/></body>')
POST = '<worldbody><site name="post" pos="0.4 0 0.6"/></worldbody>'
VARIANTS = {
    "plain": LOADED,
    "lone body": MEDLEY,
    "elliptic": LOADED + '<option cone="elliptic" impratio="3"/>',
    "fluid": LOADED + '<option density="100" viscosity="0.5"/>',
    "gravcomp": LOADED.replace('name="hand"', 'name="hand" gravcomp="2"'),
    "mocap": LOADED
    + '<worldbody><body mocap="true" pos="0 -0.19 0.1"><geom size="0.1"/></body></worldbody>',
    "coupling": LOADED.replace('<joint joint="wrist" coef="-0.3"/>', "")
    + '<equality><joint joint1="wrist" joint2="slide" polycoef="0.1 1 3 0 0"/></equality>',
    "tendon coupling": LOADED + '<equality><tendon tendon1="cord" polycoef="0.01"/></equality>',
    "connect": LOADED + '<equality><connect body1="hand" body2="ball" anchor="0 0 0"/></equality>',
    "weld": LOADED + '<equality><weld body1="hand"/></equality>',
    "spatial tendon": LOADED
    + POST
    + '<tendon><spatial damping="3"><site site="post"/><site site="palm"/></spatial></tendon>',
    "site": LOADED + '<actuator><motor site="palm" gear="9 3 1 0 1 0"/></actuator>',
    "in parent": LOADED
    + '<actuator><velocity jointinparent="ball" gear="1 2 3" kv="2"/></actuator>',
    "damper": LOADED + '<actuator><damper joint="slide" kv="9" ctrlrange="0 9"/></actuator>',
}


@pytest.mark.parametrize("integrator", ["Euler", "implicitfast"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_rows_found_at_once_equal_the_adjoints(scene, variant, integrator):
    sim = stirred(scene(VARIANTS[variant], integrator=integrator))
    for seed in range(3):
        sim.set("qvel", noise(17, seed=seed))
        sim.set("ctrl", noise(*sim.get("ctrl").shape, seed=seed))
        assert_rows_equal_the_tapes(sim)
        sim.step()


def test_rows_equal_the_adjoints_under_softening(scene):
    assert_rows_equal_the_tapes(stirred(scene(LOADED, softening=0.01)))


@pytest.mark.filterwarnings("ignore::pullback.PullbackWarning")
@pytest.mark.parametrize("seed", range(30))
def test_rows_equal_the_adjoints_in_random_scenes(tmp_path, seed):
    path = tmp_path / "random.xml"
    path.write_text(random_scene(seed))
    integrator = ["Euler", "implicitfast"][seed % 2]
    assert_rows_equal_the_tapes(stirred(pb.load(path, integrator=integrator, lenient=True)))


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_substeps_are_chained(tmp_path, integrator):
    path = tmp_path / "substeps.xml"
    path.write_text(f'<pullback version="1"><option substeps="3"/>{MEDLEY}</pullback>')
    sim = stirred(pb.load(path, tolerance=1e-14, integrator=integrator))
    jacobians = sim.jacobians()
    assert_matrices_close(jacobians.A, differences(sim, "state"))
    assert_matrices_close(jacobians.B, differences(sim, "ctrl"))


@pytest.mark.parametrize("name", ["body_ipos", "geom_pos", "actuator_gear", "jnt_axis"])
def test_parameter_columns_equal_differences(scene, name):
    sim = stirred(scene(MEDLEY, tolerance=1e-14))
    jacobians = sim.jacobians(wrt=name, observe="xpos")
    stacked = np.vstack([jacobians["state"][name], jacobians["xpos"][name]])
    assert_matrices_close(stacked, differences(sim, name, ["xpos"]))
    np.testing.assert_array_equal(jacobians.A, sim.jacobians().A)


@pytest.mark.parametrize("integrator", ["Euler", "implicitfast"])
def test_matrices_equal_mujocos(scene_file, integrator):
    mujoco = pytest.importorskip("mujoco")
    path = scene_file(MEDLEY + SENSORS, f'integrator="{integrator}" tolerance="1e-15"')
    sim = stirred(pb.load(path))
    model = mujoco.MjModel.from_xml_path(str(path))
    data = mujoco.MjData(model)
    for name in ["qpos", "qvel", "act", "ctrl", "qfrc_applied", "xfrc_applied"]:
        getattr(data, name)[:] = sim.get(name)
    mujoco.mj_forward(model, data)
    assert data.ncon >= 3

    jacobians = sim.jacobians()
    ours = [jacobians.A, jacobians.B, jacobians.C, jacobians.D]
    theirs = [np.zeros_like(matrix) for matrix in ours]
    mujoco.mjd_transitionFD(model, data, SIZE, True, *theirs[:3], None)
    # MuJoCo 3.12's centred differences give D the wrong sign; its one-sided ones do not.
    mujoco.mjd_transitionFD(model, data, SIZE, False, None, None, None, theirs[3])
    for matrix, reference in zip(ours, theirs, strict=True):
        assert_matrices_close(matrix, reference, 1e-5)


def test_trajectory_equals_single_steps_and_chains_to_the_gradient(walker):
    steps = 40
    values = {"ctrl": noise(steps, 2), "body_mass": 1.1 * walker["body_mass"]}
    out, back = pb.vjp(walker, steps, values)
    along = pb.jacobians(walker, steps, {**out, **values}, wrt="body_mass")
    assert along.A.shape == (steps, 16, 16)

    weights = np.zeros_like(out["qvel"])
    weights[-1] = noise(8)
    expected = back({"qvel": weights})
    costate, mass_bar = np.r_[np.zeros(8), weights[-1]], 0
    for step in reversed(range(steps)):
        np.testing.assert_allclose(costate @ along.B[step], expected["ctrl"][step], atol=1e-7)
        mass_bar += costate @ along["state"]["body_mass"][step]
        costate = costate @ along.A[step]
    np.testing.assert_allclose(mass_bar, expected["body_mass"], atol=1e-7)


def test_simulation_and_tape_are_left_alone(walker):
    sim, twin = stirred(walker), stirred(walker)
    with pb.Tape(sim) as tape, pb.Tape(twin) as twin_tape:
        for _ in range(25):
            sim.jacobians(wrt="body_mass", observe="xpos")
            sim.step()
            twin.step()
        assert sim.save() == twin.save()
        for one in (tape, twin_tape):
            one.grad_add("qvel", noise(8))
            one.step_back()
        sim.jacobians(wrt="body_mass")
        np.testing.assert_array_equal(tape.grad_get("body_mass"), twin_tape.grad_get("body_mass"))


def test_capped_solve_warns(scene):
    sim = stirred(scene(MEDLEY, iterations=1, warmstart=False))
    with pytest.warns(pb.PullbackWarning, match="not exact"):
        sim.jacobians()


def test_mistakes_are_named(walker):
    sim = pb.Simulation(walker)
    with pytest.raises(ValueError, match=r"columns .* qpos is none"):
        sim.jacobians(wrt="qpos")
    with pytest.raises(ValueError, match=r"rows .* ctrl is neither"):
        sim.jacobians(observe="ctrl")
    with pytest.raises(KeyError, match="body_mass"):
        sim.jacobians()["state"]["body_mass"]
    with pytest.raises(ValueError, match=r"qvel: expected shape \(3, 8\) or \(4, 8\)"):
        pb.jacobians(walker, 3, {"qvel": np.zeros(8)})
    qvel = np.zeros((3, 8))
    qvel[2, 7] = np.nan
    with pytest.raises(ValueError, match=r"^step 2: qvel\[hip\] is NaN"):
        pb.jacobians(walker, 3, {"qvel": qvel})
    qvel[2, 7] = 1e30
    with pytest.raises(
        pb.DivergenceError, match=r"^step 2: the simulation diverged at body 'rear'"
    ):
        pb.jacobians(walker, 3, {"qvel": qvel})


def test_subtracting_undoes_adding(scene):
    model = scene(MEDLEY)
    start = pb.qpos_add(model, model["qpos"], noise(17))
    displacements = 0.7 * noise(2, 5, 17, seed=1)
    moved = pb.qpos_add(model, start, displacements)
    np.testing.assert_allclose(np.linalg.norm(moved[..., 3:7], axis=-1), 1, rtol=1e-15)
    np.testing.assert_allclose(pb.qpos_subtract(model, moved, start), displacements, atol=1e-14)
    moved[..., 3:7] *= -3  # the same rotations
    np.testing.assert_allclose(pb.qpos_subtract(model, moved, start), displacements, atol=1e-14)


def test_displacements_turn_in_the_bodys_axes(scene):
    model = scene(WALKER)
    half = np.sqrt(0.5)
    facing_left = [0, 0, 0, half, 0, 0, half, 0.1, 0.2]
    moved = pb.qpos_add(model, facing_left, [1, 2, 3, np.pi / 2, 0, 0, 0.5, -0.5])
    np.testing.assert_allclose(moved, [1, 2, 3, 0.5, 0.5, 0.5, 0.5, 0.6, -0.3], atol=1e-15)
    with pytest.raises(ValueError, match="joint 'root' has length 0"):
        pb.qpos_add(model, np.zeros(9), np.zeros(8))
    with pytest.raises(ValueError, match=r"displacement\[hip\] is inf"):
        pb.qpos_add(model, facing_left, [0] * 7 + [np.inf])
    with pytest.raises(ValueError, match="do not broadcast"):
        pb.qpos_subtract(model, [facing_left] * 2, [facing_left] * 3)
