"""identify and optimize on scenes with particles."""

import numpy as np
import pytest
from command import pullback, pullback_json, write_scene

import pullback as pb

SCENE = """<pullback version="1"><option timestep="0.005" substeps="{substeps}"/>
  <domain cell="0.025"/>
  <mpm name="ball" young="{young}" vel="0 0 -1" {more}><shape size="0.035" pos="0 0 0.04"/></mpm>
  <target name="goal"><shape size="0.035" pos="0.02 0 0.04"/></target>
</pullback>"""
STEPS, RATE = 8, 200


def load(young=2e4, substeps=6, more=""):
    return pb.loads(SCENE.format(young=young, substeps=substeps, more=more))


@pytest.fixture(scope="module")
def rows():
    return pb.rollout(load(), STEPS, observe=["ball.pos"])["ball.pos"]


def shuffled(rows, lost=0):
    rng = np.random.default_rng(0)
    return [rng.permutation(row)[lost * k :] for k, row in enumerate(rows)]


def fitted(model, *data, fit="ball.young", **options):
    return pb.identify(model, *data, fit=fit, **{"threads": 1} | options)


@pytest.mark.parametrize(("distance", "lost"), [("chamfer", 0), ("density", 0), ("from_target", 3)])
def test_a_modulus_comes_back_from_clouds(rows, distance, lost):
    clouds = shuffled(rows, lost)
    clouds[2] = None
    clouds[3] = np.vstack([clouds[3], [np.nan] * 3])
    fit = fitted(load(8e3), clouds={"ball.pos": clouds}, rate=RATE, distance=distance)
    assert fit.values["ball.young"] == pytest.approx(2e4, rel=1e-4)
    assert (
        fit.ending == "converged" and fit.trials[0].segment_count == 1 and not fit.trials[0].start
    )
    assert np.isnan(fit.trials[0].measured["ball.pos"]).tolist() == [k == 2 for k in range(9)]


def test_clouds_between_steps_with_a_shared_start_and_a_held_out_trial(rows):
    log = {"time": np.r_[0, np.arange(STEPS) + 0.75] / RATE}
    clouds = {"ball.pos": shuffled([rows[0], *(0.25 * rows[:-1] + 0.75 * rows[1:])])}
    slow = {"ball.vel": 0.7 * load()["ball.vel"]}
    options = {"holdout": log, "clouds": [clouds] * 3, "tie": "ball.vel[*][2]", "values": slow}
    alone, shared = (fitted(load(1e4), [log] * 2, **options, threads=n) for n in (1, 2))
    assert [own.value for own in alone.estimates.values()] == pytest.approx([-1, 2e4], rel=1e-4)
    assert alone.channels["ball.pos"].holdout_error < 1e-6
    assert np.array_equal(alone.losses, shared.losses)


def test_stray_points_count_for_little_under_a_robust_loss(rows):
    clouds = {"ball.pos": [np.vstack([row, [[0, 0, 0.5]]]) for row in rows]}
    plain, robust = (
        fitted(load(), clouds=clouds, rate=RATE, loss=loss).values["ball.young"][0] / 2e4 - 1
        for loss in ("squared", "cauchy")
    )
    assert abs(robust) < 0.01 < 0.1 < abs(plain)


def test_tracked_particles_fit_a_modulus_for_each(rows, tmp_path):
    model = load(1e4, more='per_particle="young"')
    log = {"ball.pos": rows}
    fit = fitted(model, log, rate=RATE, iterations=20, report=tmp_path / "fit.html")
    assert len(fit.estimates) == rows.shape[1] and fit.loss < 0.01 * fit.losses[0]


def test_a_yield_stress_is_found_from_a_start_that_never_yields():
    model = load(more='material="plastic" yield="2e3"')
    clouds = {"ball.pos": pb.rollout(model, STEPS, observe=["ball.pos"])["ball.pos"]}
    fit = fitted(model, fit="ball.yield", clouds=clouds, rate=RATE, values={"ball.yield": [5e4]})
    assert fit.values["ball.yield"] == pytest.approx(2e3, rel=1e-3)


@pytest.mark.parametrize("start", ["fitted", "scene"])
def test_a_rigid_body_is_fitted_beside_the_particles(start):
    weight = """<worldbody><body name="weight" pos="0 0 0.1"><joint name="z" type="slide"/>
                <geom size="0.03" mass="0.2"/></body></worldbody><set entries="qvel" value="-2"/>"""
    model = pb.loads(SCENE.format(young=2e4, substeps=6, more="").replace("<mpm", weight + "<mpm"))
    out = pb.rollout(model, STEPS, observe=["ball.pos", "qpos"])
    options = {"clouds": {"ball.pos": out["ball.pos"]}, "rate": RATE, "start": start}
    fit = fitted(
        model, {"qpos": out["qpos"]}, **options, values={"ball.young": [1e4]}, iterations=60
    )
    assert list(fit.channels) == ["qpos[z]", "ball.pos"]
    assert fit.values["ball.young"] == pytest.approx(2e4, rel=1e-3)


def test_a_fit_that_needs_more_substeps_says_so():
    rows = pb.rollout(load(1e6, 60), STEPS, observe=["ball.pos"])["ball.pos"]
    fit = fitted(load(1e4, "auto"), clouds={"ball.pos": rows}, rate=RATE)
    assert fit.ending == "stalled" and fit.loss < fit.losses[0]
    assert "substeps" in fit.notes[0]


def test_the_command_takes_numbered_files(rows, tmp_path):
    scene = write_scene(tmp_path, SCENE.format(young=1e4, substeps=6, more=""))
    for number, cloud in enumerate(shuffled(rows), start=6):
        np.savetxt(tmp_path / f"frame={number}.xyz", cloud)
    words = "identify", scene, "--fit", "ball.young", "--threads", 1, "--clouds"
    files = f"ball.pos={tmp_path}/frame=*.xyz"
    found = pullback_json(*words, files, "--rate", RATE, "--report", tmp_path / "fit.html")
    assert found["estimates"][0]["value"] == pytest.approx(2e4, rel=1e-4)
    assert "sample rate" in pullback(*words, files, status=2).stderr
    assert "no file has such a name" in pullback(*words, files + "x", status=2).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"data": {"time": [0, 0.01]}}, "9 clouds for the 2 rows"),
        ({"segment": 0.01}, "segments need a scene of rigid bodies"),
        ({"method": "lm"}, "needs a scene of rigid bodies"),
        ({"clouds": {"ball.vel": []}}, "name the positions"),
        ({"clouds": {"ball.pos": []}}, "two rows or more"),
        ({"clouds": {"ball.pos": [None, None]}}, "no column measures"),
        ({"clouds": {"ball.pos": [np.zeros(3)]}}, "cloud 0 of ball.pos: expected shape"),
        ({"clouds": [{"ball.pos": []}] * 2, "data": {"time": [0, 1]}}, "more series than"),
    ],
)
def test_wrong_clouds_are_refused(rows, options, message):
    with pytest.raises(ValueError, match=message):
        fitted(load(), **{"clouds": {"ball.pos": rows}, "rate": RATE} | options)


def test_optimize_keeps_only_the_particles_that_are_mentioned(tmp_path):
    model, final = load(), pb.Cost("goal.density", final=True)
    options = {"task": model, "steps": 4, "costs": final, "iterations": 10, "threads": 1}
    best = pb.optimize(variables=pb.Variable("gravity", scale=50), truncate=2, **options)
    assert best.loss < best.initial_loss and not any("ball" in name for name in best.out)

    options |= {"variables": pb.Variable("ball.vel"), "observe": "ball.pos"}
    best = pb.optimize(**options, output=tmp_path / "best.npz", report=tmp_path / "best.html")
    assert best.loss < 0.05 * best.initial_loss and "ball.F" not in best.out
    again = pb.rollout(model, 4, best.values, ["ball.pos"])
    assert np.array_equal(again["ball.pos"], best.out["ball.pos"])
    assert pb.optimize(**options, resume=tmp_path / "best.npz").initial_loss == best.loss
    with pytest.raises(ValueError, match=r"ilqr is for rigid scenes"):
        pb.optimize(**options | {"variables": pb.Variable("xfrc_applied")}, method="ilqr")


def test_optimize_steps_back_from_an_unstable_modulus():
    high = pb.Cost("ball.com[z]", target=1, final=True)
    options = {"steps": STEPS, "variables": pb.Variable("ball.young", scale=1e6), "costs": high}
    with pytest.warns(pb.PullbackWarning, match="more than its .* substeps"):
        best = pb.optimize(load(1e4, "auto"), **options, iterations=10, threads=1)
    assert best.failed_rollouts and best.loss < best.initial_loss
