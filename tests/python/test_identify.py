"""identify finds known parameters, by each of its methods and from each kind of log."""

import pickle
import warnings

import numpy as np
import pytest
from swings import BOTH, OFF, PENDULUM, TOP, errors, found, swing

import pullback as pb

METHODS = ["lm", "lbfgs"]
TOP_FIT = ["body_mass[arm]", "body_ipos[top][0]", "dof_damping[elbow]", "actuator_dynprm[motor][0]"]
TOP_TRUTH = [0.5, 0.02, 0.02, 0.05]


@pytest.fixture(scope="module")
def pendulum():
    return pb.loads(PENDULUM)


@pytest.fixture(scope="module")
def top():
    return pb.loads(TOP)


def top_off(top):
    values = {name: top[name] for name in ("body_mass", "body_ipos", "dof_damping")}
    values["body_mass"][2], values["body_ipos"][1, 0], values["dof_damping"][3] = 0.65, 0, 0.04
    return values | {"actuator_dynprm": 0.7 * top["actuator_dynprm"]}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("damping", [0.02, 0], ids=["inside", "on its bound"])
def test_a_known_torque_gives_mass_and_damping(pendulum, method, damping):
    values = OFF | {"dof_damping": [damping]}
    fit = pb.identify(pendulum, swing(pendulum, torque=1), BOTH, values=values, method=method)
    assert found(fit) == pytest.approx([1, 0.05], rel=1e-6)
    assert (fit.ending, fit.combinations, fit.notes) == ("converged", (), ())
    assert fit.values["body_mass"] == pytest.approx([0, 1])


def test_a_free_swing_gives_only_their_ratio(pendulum):
    fit = pb.identify(pendulum, swing(pendulum, noise=1e-3), BOTH, values=OFF)
    mass, damping = found(fit)
    assert damping / mass == pytest.approx(0.05, rel=0.01)
    assert np.isinf(errors(fit)).all() and np.isnan(fit.correlations).all()
    (combination,) = fit.combinations
    assert combination.scaling and combination.direction == pytest.approx([mass, damping])
    assert fit.notes[0].startswith("Only ratios are known: multiplying body_mass[bob] and dof_")
    assert f"dof_damping[hinge] / body_mass[bob] = {damping / mass:.5g} +-" in fit.notes[1]


def test_a_prior_settles_what_the_data_cannot(pendulum):
    priors = {"body_mass": (2, "5%")}
    fit = pb.identify(pendulum, swing(pendulum, noise=1e-3), BOTH, values=OFF, priors=priors)
    assert found(fit) == pytest.approx([2, 0.1], rel=0.015)
    assert errors(fit) / found(fit) == pytest.approx([0.05, 0.05], rel=0.05)
    assert fit.correlations[0, 1] > 0.99
    assert len(fit.combinations) == 1 and "The priors settle 1 of those 1" in fit.notes[-1]


def test_a_sum_is_a_combination_but_no_scaling(pendulum):
    log = swing(pendulum, torque=1, noise=1e-3, dof_armature=[0.1])
    values = {"dof_armature": [0.02], "body_inertia": [[0] * 3, [0.02] * 3]}
    fit = pb.identify(
        pendulum, log, ["dof_armature", "dof_damping"], tie="body_inertia", values=values
    )
    moment, armature, _ = found(fit)
    assert moment + armature == pytest.approx(0.1, rel=0.01)
    assert np.isinf(errors(fit)).tolist() == [True, True, False]
    (combination,) = fit.combinations
    assert not combination.scaling
    assert combination.direction / combination.direction[0] == pytest.approx([1, -1, 0])


@pytest.mark.parametrize("method", METHODS)
def test_no_effect_and_bounds_are_reported(pendulum, method):
    names, bounds = [*BOTH, "body_ipos[bob][1]"], {"dof_damping": (None, 0.03)}
    log = swing(pendulum, torque=1, noise=1e-3)
    fit = pb.identify(pendulum, log, names, values=OFF, bounds=bounds, method=method)
    mass, damping, offset = fit.estimates.values()
    assert (damping.value, damping.on_bound, mass.on_bound) == (0.03, True, False)
    assert (offset.value, offset.no_effect, offset.error) == (0, True, np.inf)
    assert "No effect on what was measured: body_ipos[bob][1]." in fit.notes
    assert any(note.startswith("On a bound: dof_damping[hinge].") for note in fit.notes)


@pytest.mark.parametrize("method", METHODS)
def test_inertias_stay_possible(top, method):
    impossible = top["body_inertia"]
    impossible[1] = 0.03, 0.012, 0.012
    logs = [swing(top, 60, torque=1, seed=seed, body_inertia=impossible) for seed in range(2)]
    fit = pb.identify(top, logs, "body_inertia[top]", method=method, weights={"qpos,qvel": 100})
    a, b, c = found(fit)
    assert a <= (b + c) * (1 + 1e-11) and a == pytest.approx(b + c, rel=1e-4)
    assert any("limit of possible inertias" in note for note in fit.notes)


def test_an_orientation_is_fitted_on_the_sphere(top):
    truth = top["body_quat"]
    truth[2] = np.array([1, 0.1, -0.15, 0.2]) / np.linalg.norm([1, 0.1, -0.15, 0.2])
    log = swing(top, 300, torque=1, noise=1e-4, body_quat=truth)
    fit = pb.identify(top, log, "body_quat[arm]")
    assert np.linalg.norm(found(fit)) == pytest.approx(1, abs=1e-12)
    assert found(fit) == pytest.approx(truth[2], abs=1e-3)
    assert np.isfinite(errors(fit)).all() and not fit.combinations


def test_a_quaternion_may_change_its_sign(top):
    log = swing(top, 200, torque=1)
    log["qpos"][::3, :4] *= -1
    fit = pb.identify(top, log, TOP_FIT, values=top_off(top))
    assert found(fit) == pytest.approx(TOP_TRUTH, rel=1e-6)
    assert fit.trials[0].measured["qpos[ball.qw..qz]"].shape == (201, 4)


def test_sensors_alone_will_do(top):
    """No state is measured, so the starts come from the scene and from the fit."""
    start = {"qpos": top["qpos"], "qvel": top["qvel"]}
    log = swing(top, 300, torque=1, observe=["sensordata"], **start)
    fit = pb.identify(top, log, TOP_FIT, values=top_off(top), start="scene")
    assert found(fit) == pytest.approx(TOP_TRUTH, rel=1e-5)


@pytest.mark.parametrize("start", ["fitted", "measured"])
def test_positions_alone_will_do(pendulum, start):
    """A start that is not fitted has the scene's velocity, so that swing begins at rest."""
    log = swing(pendulum, torque=1, observe=["qpos"], qvel=[start == "fitted"])
    fit = pb.identify(pendulum, log, BOTH, values=OFF, start=start)
    assert found(fit) == pytest.approx([1, 0.05], rel=1e-6)


def test_uneven_times_and_empty_cells(pendulum):
    """The truth has ten times finer steps, so that rows fall between the model's."""
    fine, coarse = (
        pendulum.reload(timestep=0.0005, integrator="RK4"),
        pendulum.reload(integrator="RK4"),
    )
    log = swing(fine, 4000, torque=1)
    rng = np.random.default_rng(1)
    for name in ("qpos", "qvel"):
        log[name][rng.uniform(size=4001) > 0.04] = np.nan
    fit = pb.identify(coarse, log, BOTH, values=OFF)
    assert found(fit) == pytest.approx([1, 0.05], rel=1e-3)


def test_multiple_shooting_fits_what_single_shooting_cannot(pendulum):
    log = swing(pendulum, 4000, dof_damping=[0.001])
    options = {"values": {"body_ipos": [[0] * 3, [0, 0, -0.2]], "dof_damping": [0.001]}}
    pieces = pb.identify(pendulum, log, "body_ipos[bob][2]", **options)
    whole = pb.identify(
        pendulum, log, "body_ipos[bob][2]", segment=np.inf, iterations=20, **options
    )
    assert found(pieces) == pytest.approx([-0.5]) and pieces.trials[0].segment_count == 80
    assert whole.loss > 0.1 and whole.trials[0].segment_count == 1


@pytest.mark.parametrize("loss", ["huber", "cauchy"])
def test_robust_losses_resist_outliers(pendulum, loss):
    log = swing(pendulum, torque=1, noise=1e-3)
    log["qpos"][::10] += 1
    plain = pb.identify(pendulum, log, BOTH, values=OFF, weights={"qvel": 0})
    fit = pb.identify(pendulum, log, BOTH, values=OFF, weights={"qvel": 0}, loss=loss)
    assert (errors(fit) < errors(plain) / 50).all()
    assert (abs(found(fit) - [1, 0.05]) < 4 * errors(fit)).all()
    assert fit.channels["qpos[hinge]"].noise < 2e-3


def test_a_constant_channel_is_harmless(pendulum):
    log = swing(pendulum, torque=1, noise=1e-3)
    dead = log | {"site_xpos[tip][0]": np.zeros(401), "site_xpos[tip][1]": np.zeros(401)}
    with pytest.warns(pb.PullbackWarning, match="and 1 more channels are constant"):
        fit = pb.identify(pendulum, dead, BOTH, values=OFF)
    assert (found(fit) == found(pb.identify(pendulum, log, BOTH, values=OFF))).all()


def test_a_wrapped_angle_is_unwrapped(pendulum):
    log = swing(pendulum, torque=1, qvel=[20])
    log["qpos"] = (log["qpos"] + np.pi) % (2 * np.pi) - np.pi
    with pytest.warns(pb.PullbackWarning, match="unwrapped"):
        assert found(pb.identify(pendulum, log, BOTH, values=OFF)) == pytest.approx([1, 0.05])


def test_mappings_rate_and_declared_units(pendulum):
    log = swing(pendulum, torque=1)
    angle, torque = np.degrees(log["qpos"][:, 0]), np.append(log["ctrl"], 0)
    lab = {"enc-1 (deg)": angle + 90, "2": torque * 1000, "temperature": angle}
    mapping = {"qpos[hinge], ctrl": "(enc-1 - 90) * pi / 180, '2' * 1e-3"}
    with pytest.warns(pb.PullbackWarning, match="'temperature' is not used"):
        fit = pb.identify(pendulum, lab, BOTH, values=OFF, mappings=mapping, rate=200)
    assert found(fit) == pytest.approx([1, 0.05])
    named = {"Time (ms)": 1000 * log["time"], "QPOS[hinge] (deg)": angle, "ctrl[motor]": torque}
    with pytest.warns(pb.PullbackWarning, match="is in deg, and was converted"):
        assert found(pb.identify(pendulum, named, BOTH, values=OFF)) == pytest.approx([1, 0.05])


def test_held_out_trials_score_the_fit_and_do_not_move_it(pendulum):
    log = swing(pendulum, torque=1, noise=1e-3)
    alike = swing(pendulum, torque=1, noise=1e-3, seed=1)
    other = swing(pendulum, torque=1, noise=1e-3, seed=1, body_mass=[0, 2])
    good, bad = (
        pb.identify(pendulum, log, BOTH, values=OFF, holdout=own) for own in (alike, other)
    )
    assert (found(good) == found(bad)).all() and [t.holdout for t in good.trials] == [False, True]
    assert good.channels["qpos[hinge]"].holdout_error == pytest.approx(1e-3, rel=0.15)
    assert bad.channels["qpos[hinge]"].holdout_open_loop_error > 0.05
    assert not good.notes and "held-out trials fit worse" in bad.notes[-1]
    trial = good.trials[1]
    out = pb.rollout(pendulum, 400, {**good.values, **trial.start, "ctrl": alike["ctrl"]}, ["qpos"])
    assert trial.open_loop["qpos[hinge]"] == pytest.approx(out["qpos"][:, 0], abs=1e-12)


@pytest.mark.parametrize("method", METHODS)
def test_the_same_bits_on_any_threads(top, method):
    logs = [swing(top, 200, torque=1, noise=1e-3, seed=seed) for seed in range(3)]
    options = {"values": top_off(top), "method": method, "iterations": 6}
    one, three = (pb.identify(top, logs, TOP_FIT, threads=count, **options) for count in (1, 3))
    assert (found(one) == found(three)).all() and (one.covariance == three.covariance).all()


@pytest.mark.parametrize("method", METHODS)
def test_an_interrupted_fit_keeps_its_best_and_goes_on(top, method):
    log = swing(top, 200, torque=1)
    options = {"method": method, "progress": lambda now: now.iteration >= 3}
    part = pb.identify(top, log, TOP_FIT, values=top_off(top), holdout=log, **options)
    assert part.ending == "interrupted" and part.loss < part.losses[0] and part.covariance is None
    rest = pb.identify(top, log, TOP_FIT, values=pickle.loads(pickle.dumps(part)).values)
    assert [estimate.initial for estimate in rest.estimates.values()] == found(part).tolist()
    assert found(rest) == pytest.approx(TOP_TRUTH, rel=1e-6)


def test_thousands_of_unknowns_go_by_the_adjoint():
    count = 550
    bodies = (
        '<body><joint type="slide" stiffness="100" damping="1"/><inertial pos="0 0 0" mass="1" '
    )
    bodies += 'diaginertia="1 1 1"/></body>'
    model = pb.loads(
        f'<mujoco><option timestep="0.02"/><worldbody>{bodies * count}</worldbody></mujoco>'
    )
    rng = np.random.default_rng(0)
    truth = {
        name: model[name] * rng.uniform(0.8, 1.2, count)
        for name in ("jnt_stiffness", "dof_damping")
    }
    log = {"time": np.arange(21) * 0.02, **pb.rollout(model, 20, truth, ["qpos"])}
    fit = pb.identify(model, log, truth, start="scene", weights={"qpos": 1}, iterations=100)
    assert len(fit.estimates) == 1100 and "There are no standard errors" in " ".join(fit.notes)
    for name, values in truth.items():
        assert fit.values[name] == pytest.approx(values, rel=1e-3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fit": "body_mas"}, "fit 'body_mas': there is no field.*did you mean \"body_mass\""),
        ({"fit": "qvel"}, "qvel cannot be fitted"),
        ({"fit": ()}, "nothing to fit"),
        ({"tie": ["dof_damping", "dof_damping"]}, "tied twice"),
        ({"bounds": {"dof_damping": (2, 1)}}, "crossed: the lower, 2, is not below the upper, 1"),
        ({"bounds": {"dof_damping": (-2, -1)}}, "leaves no room"),
        ({"bounds": {"gravity": (0, 1)}}, "none of those entries is fitted"),
        ({"bounds": {"dof_damping": 1}}, "must be a pair"),
        ({"priors": {"dof_damping": 0}}, "deviation above 0"),
        ({"fit": "dof_armature", "log_scale": "dof_armature"}, "needs a start above 0"),
        ({"weights": {"xpos": 1}}, "none of those entries is measured"),
        ({"weights": {"qpos": -1}}, "must be 0 or more"),
        ({"weights": {"qpos,qvel": 0}}, "no column measures"),
        ({"mappings": {"act": "time"}}, "act has no entries"),
        ({"mappings": {"qpos": "angle"}}, "mapping 'qpos=angle': data.0.*angle"),
        ({"mappings": {"qpos": "2 *"}}, "a number or a column is missing at the end"),
        ({"mappings": {"qpos": "(time"}}, "'\\)' is missing"),
        ({"mappings": {"qpos": "1, 2"}}, "one formula for each entry"),
        ({"mappings": {"qpos": "1 / time"}}, "row 0: qpos.hinge. is inf"),
        ({"mappings": {"time": "time * 1e9"}}, "not in seconds"),
        (
            {"data": {"t": [0, 1], "qpos": [0, 1]}, "mappings": {"ctrl": "2 * t"}},
            "a mapping reads the column 't', so it is not taken for the time",
        ),
        ({"data": {"qpos": np.zeros((5, 1))}}, "no column is called time"),
        ({"data": {"t": [0, 1], "qpos": np.zeros((2, 3))}}, r"expected shape \(2, 1\)"),
        ({"data": {"t": [0, 1], "qpos": [0, 1], "ctrl": [np.nan] * 2}}, "empty in every row"),
        ({"data": {"t": [0], "qpos": [0]}}, "two rows or more"),
        ({"data": []}, "no data"),
        ({"segment": 0}, "above 0"),
        ({"loss": "l1"}, "must be one of"),
        ({"keyframe": "nope"}, "no keyframe"),
    ],
)
def test_bad_input_is_named(pendulum, options, message):
    arguments = {"data": swing(pendulum, 20), "fit": BOTH} | options
    with pytest.raises(pb.ArgumentError, match=message), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        pb.identify(pendulum, **arguments)


def test_start_values_that_diverge_name_the_trial(pendulum):
    with pytest.raises(pb.DivergenceError, match=r"with the start values, data\[0\], at .* s: "):
        pb.identify(pendulum, swing(pendulum), BOTH, values={"jnt_stiffness": [1e9]})
