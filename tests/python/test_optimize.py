"""pb.optimize against problems whose answers are known."""

import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from command import CARTPOLE

import pullback as pb
from pullback import Cost, Variable

ROOT = Path(__file__).resolve().parents[2]
TASKS = ROOT / "examples" / "tasks"
SWING_UP = TASKS / "cartpole_swingup.xml"

SLIDER = """<worldbody><body name="slider"><joint name="x" type="slide" axis="1 0 0"/>
  <geom size="0.1" mass="2"/></body></worldbody>
  <actuator><motor name="push" joint="x" ctrlrange="-50 50"/></actuator>"""
SATELLITES = """<worldbody>
  <body name="a" euler="20 -30 50"><freejoint name="a"/>
    <geom type="box" size="0.1 0.2 0.3" mass="9"/>
    <site name="corner" pos="0.1 0.2 0.3"/></body>
  <body name="b" pos="2 0 0" euler="70 10 0"><freejoint name="b"/><geom size="0.2" mass="9"/></body>
  </worldbody><sensor><accelerometer name="felt" site="corner"/></sensor>"""


@pytest.fixture
def slider(scene):
    return scene(SLIDER, timestep=0.05)


def basis(kind, knots, steps):
    """The splines, as the manual defines them."""
    step, knot = np.ogrid[:steps, :knots]
    if kind == "hold":
        return 1.0 * (step * knots // steps == knot)
    if kind == "linear":
        return np.maximum(1 - abs(step * (knots - 1) / (steps - 1) - knot), 0)
    apart = abs(step * (knots - 3) / (steps - 1) + 1 - knot)
    return (np.maximum(2 - apart, 0) ** 3 - 4 * np.maximum(1 - apart, 0) ** 3) / 6


@pytest.mark.parametrize("method", ["lbfgs", "ilqr"])
@pytest.mark.parametrize(
    ("kind", "knots"), [("hold", 20), ("hold", 6), ("linear", 7), ("cubic", 8)]
)
@pytest.mark.parametrize("bound", [50, 4])
def test_a_linear_problem_has_its_least_squares_answer(slider, method, kind, knots, bound):
    from scipy.optimize import lsq_linear

    steps, h = 20, 0.05
    speed = np.tril(np.ones((steps, steps))) * h / 2
    place = np.cumsum(speed, axis=0) * h
    same = np.eye(steps)
    parts = [
        (10 * place[[9, 19]], 10 * np.array([0.1, 0.6])),
        (3 * speed[-1:], [0]),
        (np.sqrt(2 * h) * speed[4:12], np.full(8, np.sqrt(2 * h) * 0.5)),
        (np.sqrt(0.01 * h) * same, np.zeros(steps)),
        (np.sqrt(1e-4 * h) * np.diff(same, axis=0) / h, np.zeros(steps - 1)),
        (np.sqrt(1e-7 * h) * np.diff(same, 2, axis=0) / h**2, np.zeros(steps - 2)),
    ]
    curve = basis(kind, knots, steps)
    matrix, target = np.vstack([a for a, _ in parts]), np.concatenate([b for _, b in parts])
    wanted = lsq_linear(matrix @ curve, target, (-bound, bound), method="bvls", tol=1e-14)
    costs = [
        Cost("qpos", at=[0.5, 1], target=[0.1, 0.6], weight=100),
        Cost("qvel", final=True, weight=9),
        Cost("qvel", start=0.2, end=0.6, target=0.5, weight=2),
        Cost("ctrl", weight=0.01),
        Cost("ctrl", derivative=1, weight=1e-4),
        Cost("ctrl", derivative=2, weight=1e-7),
    ]
    force = Variable("ctrl", knots=knots, spline=kind, lower=-bound, upper=bound)
    best = pb.optimize(slider, steps, force, costs, method=method, tolerance=1e-13, iterations=900)
    assert best.ending == "converged"
    assert wanted.active_mask.any() == (bound == 4)
    assert best.loss == pytest.approx(2 * wanted.cost, rel=1e-9)
    assert sum(best.costs.values()) == pytest.approx(best.loss)
    np.testing.assert_allclose(best.values["ctrl"][:, 0], curve @ wanted.x, atol=2e-3)


def test_ilqr_and_lbfgs_agree_on_turns_outputs_and_bands(scene):
    """The two take their derivatives by different ways: step Jacobians, and the tape."""
    model = scene(SATELLITES, timestep=0.05, gravity=[0, 0, 0])
    pushes = [Variable(f"xfrc_applied[{body}]", knots=3, scale=5) for body in "ab"]
    costs = [
        Cost("qpos[a]", target=[0.1, 0, 0, 1, 2, 0, 1], final=True, weight=[1, 1, 1, 0, 1, 2, 3]),
        Cost("xquat[b]", relative_to="xquat[a]", target=[3, 0, 1, 0], at=0.4, huber=0.3),
        Cost("site_xpos", relative_to="xpos[b]", lower=-1.5, upper=0.1),
        Cost("sensordata", weight=0.01, target=0.3),
        Cost("xfrc_applied", weight=1e-3),
    ]
    by_tape, by_jacobians = (
        pb.optimize(model, 12, pushes, costs, method=method, tolerance=1e-13, iterations=2000)
        for method in ("lbfgs", "ilqr")
    )
    assert by_tape.loss < 0.2 * by_tape.initial_loss
    assert by_jacobians.loss == pytest.approx(by_tape.loss, rel=1e-8)


@pytest.mark.parametrize("sign", [1, -1])
def test_an_orientation_costs_its_angle_squared(scene, sign):
    model = scene('<worldbody><body><freejoint/><geom size="1"/></body></worldbody>', timestep=0.1)
    turned = sign * 3 * np.array([np.cos(1.2), 0, np.sin(1.2), 0])
    best = pb.optimize(model, 10, "qvel[3:]", Cost("qpos[3:]", target=turned, final=True))
    assert best.initial_loss == pytest.approx(2.4**2)
    np.testing.assert_allclose(best.values["qvel"], [0, 0, 0, 0, 2.4, 0], atol=1e-6)


@pytest.mark.parametrize("method", ["lbfgs", "adam"])
def test_starts_and_parameters_are_found(slider, method):
    given = {"ctrl": np.ones((20, 1))}
    true = pb.rollout(slider, 20, {**given, "qvel": [-0.3], "body_mass": [0, 0.8]})
    variables = [Variable("qvel"), Variable("body_mass[slider]", lower=0.1, upper=3)]
    track = Cost("qpos", target=true["qpos"])
    best = pb.optimize(slider, 20, variables, track, values=given, method=method, iterations=900)
    assert best.values["qvel"][0] == pytest.approx(-0.3, abs=1e-3)
    assert best.values["body_mass"][1] == pytest.approx(0.8, abs=1e-3)
    again = pb.rollout(best.model, best.steps, best.values)
    np.testing.assert_array_equal(again["qpos"], best.out["qpos"])


def test_targets_come_from_files_and_keyframes(scene, tmp_path):
    model = scene(SLIDER + '<keyframe><key name="far" qpos="3"/></keyframe>', timestep=0.05)
    log = tmp_path / "log.csv"
    log.write_text("time (ms);where (cm)\n0;0\n130;26,0\n420;\n1000;200\n")
    best = pb.optimize(model, 20, "qvel", Cost("qpos", file=log, columns="where"))
    assert best.values["qvel"][0] == pytest.approx(2)
    best = pb.optimize(model, 20, "qvel", Cost("xpos", keyframe="far", final=True))
    assert best.values["qvel"][0] == pytest.approx(3)
    with pytest.raises(ValueError, match=r"log.csv goes from 0 to 1 s, but the cost from 0 to 2 s"):
        pb.optimize(model, 40, "qvel", Cost("qpos", file=log, columns="where"))


def miss(out):
    slope = np.zeros_like(out["xpos"])
    slope[-1, 1, 0] = out["xpos"][-1, 1, 0] - 1
    return np.sum(slope**2), {"xpos": 2 * slope}


@pytest.mark.parametrize("method", ["lbfgs", "adam", "ilqr"])
def test_a_loss_function_adds_to_the_costs(slider, method):
    effort, callers = Cost("ctrl", weight=0.1, name="effort"), set()

    def loss(out):
        callers.add(threading.get_ident())
        return miss(out)

    wanted = pb.optimize(slider, 20, "ctrl", [effort, Cost("qpos", target=1, final=True)])
    options = {"observe": "xpos", "method": method, "starts": 3, "threads": 2}
    best = pb.optimize(slider, 20, "ctrl", effort, loss=loss, **options)
    assert best.loss == pytest.approx(wanted.loss, rel=1e-4)
    assert list(best.costs) == ["effort", "loss"]
    assert callers == {threading.get_ident()}


@pytest.mark.parametrize("method", ["lbfgs", "adam", "ilqr"])
def test_an_exception_in_the_loss_is_raised(slider, method):
    calls = iter(range(4))

    def loss(out):
        return miss(out) if next(calls, None) is not None else {}["mine"]

    with pytest.raises(KeyError, match="mine"):
        pb.optimize(slider, 20, "ctrl", loss=loss, observe="xpos", method=method)


@pytest.mark.parametrize("method", ["lbfgs", "adam", "ilqr"])
def test_the_search_backs_off_where_the_loss_has_no_value(slider, method):
    def loss(out):
        value, slopes = miss(out)
        return np.nan if out["qpos"].max() > 1.02 else value, slopes

    force = Variable("ctrl", knots=1, scale=1000)
    best = pb.optimize(slider, 20, force, loss=loss, observe="xpos", method=method, starts=2)
    assert best.failed_rollouts > 0
    assert best.start_losses.max() < 1e-4


def test_the_search_backs_off_from_rollouts_that_diverge(slider):
    """The spring is unstable under Euler's method above 3200 N/m."""
    start = {"qpos": [1.0]}
    true = pb.rollout(slider, 60, {**start, "jnt_stiffness": [0.6]})["qpos"]
    spring = Variable("jnt_stiffness", guess=0.5, lower=0, scale=1e6)
    track = Cost("qpos", target=true)
    best = pb.optimize(slider, 60, spring, track, values=start)
    assert best.failed_rollouts > 0
    assert best.values["jnt_stiffness"][0] == pytest.approx(0.6)
    with pytest.raises(pb.DivergenceError, match=r"the starting guess: step \d+"):
        pb.optimize(slider, 60, spring, track, values={**start, "jnt_stiffness": 1e7})


def test_samples_find_a_slope_where_the_gradient_is_zero(scene):
    """The ball misses the other, which a slightly faster one would hit."""
    bodies = "".join(
        f'<body pos="{x} 0 1"><joint name="{name}" type="slide" axis="1 0 0"/>'
        '<geom size="0.1" condim="1"/></body>'
        for name, x in (("cue", 0), ("ball", 1))
    )
    model = scene(f"<worldbody>{bodies}</worldbody>", timestep=0.01, softening=0.05)
    task = (
        model,
        100,
        Variable("qvel[cue]", guess=0.7),
        Cost("qpos[ball]", target=0.3, final=True),
    )
    with pytest.warns(pb.PullbackWarning, match="nothing was better"):
        assert pb.optimize(*task).loss == pytest.approx(0.09)
    for method in ("lbfgs", "adam"):
        best = pb.optimize(*task, method=method, samples=8, noise=0.15, iterations=50)
        assert best.loss < 0.002
        assert best.loss == (pb.rollout(model, 100, best.values)["qpos"][-1, 1] - 0.3) ** 2


def test_softened_stages_end_in_the_scene_itself():
    model = pb.load(ROOT / "examples/scenes/ball.xml")
    land = Cost("qpos[0:3]", target=[1, 0, 0.3], final=True)
    best = pb.optimize(model, 300, "qvel[0:3]", land, softening=[0.1, 0.02], iterations=8)
    plain = pb.optimize(model, 300, "qvel[0:3]", land, iterations=8)
    assert best.iterations == 3 * plain.iterations
    assert (
        best.initial_loss
        == plain.initial_loss
        == best.losses[0]
        == plain.losses[1]
        != best.losses[1]
    )
    end = pb.rollout(model, 300, best.values)["qpos"][-1, :3]
    assert best.loss == pytest.approx(np.sum((end - [1, 0, 0.3]) ** 2), rel=1e-12)
    assert best.loss < 0.1 * best.initial_loss


def test_gradients_are_cut_only_on_request(slider):
    task = (slider, 20, "ctrl", Cost("qpos", target=1, final=True))
    assert pb.optimize(*task, method="adam", iterations=3).values["ctrl"].all()
    cut = pb.optimize(*task, method="adam", iterations=3, truncate=8).values["ctrl"]
    assert not cut[:16].any() and cut[16:].all()

    # Adam's second step shrinks with the gradient, unless all gradients have one length.
    task = (slider, 20, Variable("qvel"), Cost("qpos", target=1, final=True))
    options = {"method": "adam", "iterations": 3, "learning_rate": 0.4}
    clipped = pb.optimize(*task, **options, clip=1e-3).values["qvel"][0]
    assert clipped == pytest.approx(0.4 + 0.4 * 0.75)
    assert pb.optimize(*task, **options).values["qvel"][0] < clipped - 0.01


def test_a_lookahead_keeps_what_would_fall_from_falling():
    model = pb.load(CARTPOLE)
    costs = [Cost("qpos", keyframe="upright"), Cost("qvel", weight=0.05), Cost("ctrl", weight=0.05)]
    task = (model, 600, Variable("ctrl", knots=120), costs)
    options = {"method": "ilqr", "iterations": 2, "values": {"qpos": [0, 2.9]}}
    assert abs(pb.optimize(*task, **options, lookahead=1.5).out["qpos"][:, 1] - np.pi).max() < 0.3
    assert abs(pb.optimize(*task, **options).out["qpos"][:, 1] - np.pi).max() > 1


def test_the_two_balls_have_their_known_gradient_and_optimum():
    model = pb.load(ROOT / "examples/scenes/two_balls.xml")
    values = {"qpos": model["qpos"], "qvel": model["qvel"], "ctrl": np.full((480, 2), 3.0)}
    out, back = pb.vjp(model, 480, values, ["qpos"])
    weights = np.zeros_like(out["qpos"])
    weights[-1, 2:] = 2 * out["qpos"][-1, 2:]
    grads = back({"qpos": weights})
    np.testing.assert_allclose(grads["qpos"], np.repeat([-0.398669, -0.321253], 2), rtol=0.05)
    np.testing.assert_allclose(grads["qvel"], np.repeat([-0.497791, -0.222131], 2), rtol=0.05)
    best = pb.optimize(TASKS / "two_balls.xml", iterations=25)
    assert best.initial_loss == pytest.approx(2.05914, rel=0.01)
    assert best.loss == pytest.approx(1.396542, rel=0.01)


class Ranks:
    """A communicator whose ranks are threads."""

    def __init__(self, rank, slots, barrier):
        self.rank, self.slots, self.barrier = rank, slots, barrier

    def Get_rank(self):
        return self.rank

    def Get_size(self):
        return len(self.slots)

    def allgather(self, own):
        self.slots[self.rank] = own
        self.barrier.wait()
        gathered = list(self.slots)
        self.barrier.wait()
        return gathered


def on_ranks(count, work):
    slots, barrier = [None] * count, threading.Barrier(count, timeout=60)
    with ThreadPoolExecutor(count) as pool:
        return [pool.submit(work, Ranks(rank, slots, barrier)) for rank in range(count)]


@pytest.mark.parametrize(
    "search",
    [
        {"method": "lbfgs", "starts": 2, "samples": 3},
        {"method": "adam", "starts": 1, "samples": 4},
        {"method": "ilqr", "starts": 1},
        {"method": "ilqr", "starts": 4, "softening": 0.01},
    ],
    ids=str,
)
def test_threads_and_ranks_change_no_bit(search, tmp_path):
    def work(comm=None, **more):
        output = tmp_path / f"{comm.rank if comm else 'alone'}.csv"
        return pb.optimize(SWING_UP, iterations=6, output=output, comm=comm, **search, **more)

    alone = work(threads=1)
    others = [work(threads=3), *(rank.result() for rank in on_ranks(3, work))]
    for other in others:
        np.testing.assert_array_equal(other.values["ctrl"], alone.values["ctrl"])
        np.testing.assert_array_equal(other.losses, alone.losses)
        np.testing.assert_array_equal(other.start_losses, alone.start_losses)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["0.csv", "alone.csv"]
    assert (tmp_path / "0.csv").read_bytes() == (tmp_path / "alone.csv").read_bytes()
    if search["starts"] > 1 or "samples" in search:
        assert not np.array_equal(work(seed=1).start_losses, alone.start_losses)


def test_one_ranks_stop_or_failure_ends_all(tmp_path):
    def stop(comm):
        return pb.optimize(SWING_UP, comm=comm, progress=lambda p: comm.rank and p.iteration == 2)

    first, second = (rank.result() for rank in on_ranks(2, stop))
    assert first.ending == second.ending == "interrupted" and first.loss == second.loss
    for rank in on_ranks(
        2, lambda comm: pb.optimize(SWING_UP, comm=comm, output=tmp_path / "a/b.csv")
    ):
        assert isinstance(rank.exception(), pb.FileError)


def test_ranks_with_different_tasks_are_told():
    def work(comm):
        return pb.optimize(SWING_UP, costs=Cost("qpos", target=comm.rank), comm=comm)

    for rank in on_ranks(2, work):
        assert "differ in the task" in str(rank.exception())


@pytest.mark.parametrize("method", ["lbfgs", "adam", "ilqr"])
def test_ctrl_c_keeps_the_best_and_a_run_goes_on(method, tmp_path):
    seen = []

    def watch(progress):
        if progress.iteration == 4 and seen[-1].iteration < 4:
            os.kill(os.getpid(), signal.SIGINT)
        seen.append(progress)

    output = tmp_path / "best.npz"
    first = pb.optimize(SWING_UP, method=method, progress=watch, output=output)
    assert first.ending == "interrupted" and first.iterations < 7
    assert first.loss <= seen[-1].loss < first.initial_loss
    assert 0 < seen[-1].done < 1 and seen[-1].seconds_left > 0
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    for earlier in (first, pickle.loads(pickle.dumps(first)), output):
        second = pb.optimize(SWING_UP, method=method, resume=earlier, iterations=5)
        assert second.initial_loss == first.loss > second.loss


@pytest.mark.parametrize("kind", ["hold", "linear", "cubic"])
def test_a_spline_is_found_again_from_its_steps(slider, kind, tmp_path):
    knots = np.array([3.0, -1, 4, 1, -5, 9, 2])
    steps = basis(kind, 7, 23) @ knots
    for guess in (knots, steps):
        force = Variable("ctrl", knots=7, spline=kind, guess=guess)
        best = pb.optimize(slider, 23, force, Cost("ctrl", target=steps), progress=lambda _: True)
        assert best.initial_loss < 1e-18


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"variables": "xpos"}, r"variables\[0\]: xpos is an output"),
        ({"variables": ["ctrl", "ctrl[push]"]}, r"variables\[1\]: ctrl\[push\] is varied twice"),
        ({"variables": Cost("ctrl")}, "expected a Variable"),
        ({"variables": Variable("ctrl", lower=np.nan)}, "lower: number 0 is not finite"),
        ({"variables": Variable("ctrl", spline="bent")}, "no spline named 'bent'"),
        ({"variables": "qvel", "method": "ilqr"}, "ilqr varies only inputs"),
        ({"costs": Cost("qpos", start=1, end=0)}, "end must be after"),
        ({"costs": Cost("xpos", target=np.zeros((6, 20)))}, "rows of 20 numbers, for 6 entries"),
        ({"costs": ()}, "there is no cost"),
        ({"steps": None}, "needs either steps or a duration"),
        ({"values": {"body_mass": -1}}, r"body_mass\[world\] is -1, outside its bounds"),
        ({"method": "ilqr", "samples": 4}, "ilqr takes no samples"),
        ({"noise": -1}, "noise is -1"),
        ({"keyframe": 3}, "keyframe cannot be 3"),
        ({"loss": lambda out: 1.0}, "loss must return its value, and a dict"),
        (
            {"loss": lambda out: (1.0, {"qpos": [1]})},
            r"derivative in qpos: expected shape \(21, 1\)",
        ),
        ({"loss": lambda out: out["xpos"]}, "no observed field named 'xpos'"),
        ({"output": "best.txt"}, "ends in .csv or .npz"),
    ],
)
def test_wrong_arguments_are_named(slider, arguments, message):
    with pytest.raises(ValueError, match=message):
        pb.optimize(slider, **{"steps": 20, "variables": "ctrl", "costs": Cost("qpos")} | arguments)
