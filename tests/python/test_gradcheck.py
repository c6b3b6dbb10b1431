"""`pb.gradcheck`, and when a check says that an exact gradient is not to be trusted."""

import os
import re
import signal
import threading

import numpy as np
import pytest
from command import CARTPOLE, QUADRUPED, SCENES, pullback, pullback_json

import pullback as pb

BOUNCE = SCENES / "bounce.xml"
STATES = ["qpos", "qvel"]

DOUBLE_PENDULUM = """<default><geom type="capsule" size=".02" contype="0"/></default><worldbody>
  <body euler="0 {} 0"><joint axis="0 1 0"/><geom fromto="0 0 0 0 0 .1"/>
    <body pos="0 0 .1"><joint axis="0 1 0"/><geom fromto="0 0 0 .01 0 .1"/></body>
  </body></worldbody>"""


def check(model, steps, values=None, **options):
    return pb.gradcheck(model, steps, values, **{"wrt": STATES, "threads": 1} | options)


def verdicts(result):
    return {row.verdict for row in result.rows.values()}


def test_python_gives_the_commands_numbers():
    model = pb.load(CARTPOLE)
    fields = ["ctrl", "body_ipos"]
    result = check(model, 20, keyframe="tilted", wrt=fields, each_entry=True, seed=3)
    words = ["--steps", 20, "--keyframe", "tilted", "--each-entry", "--seed", 3]
    given = pullback_json("gradcheck", CARTPOLE, "--wrt", ",".join(fields), *words)
    assert [vars(row) for row in result.rows.values()] == given["rows"]
    assert list(result.rows) == [row["entry"] for row in given["rows"]]
    assert result.adjoint_norms.tolist() == given["adjoint_norms"]
    assert result.adjoint_growth == given["adjoint_growth"]
    assert result.substep_change == given["substep_change"]
    assert result
    assert re.search(r"ctrl\[push\] +right", str(result))


def test_a_capped_solver_warns_and_is_false():
    with pytest.warns(pb.PullbackWarning, match="iteration"):
        result = check(pb.load(QUADRUPED, iterations=1), 10, wrt="qvel")
    assert not result


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"wrt": "qpso"}, "did you mean 'qpos'"),
        ({"wrt": []}, "no field"),
        ({"wrt": "xpos"}, "cannot be checked"),
        ({"values": {"ctrl": np.zeros((3, 1))}}, "shape"),
        ({"tolerance": "tight"}, "tolerance"),
        ({"steps": 0}, "at least 1"),
    ],
)
def test_bad_arguments_are_named(arguments, words):
    with pytest.raises(ValueError, match=words):
        pb.gradcheck(pb.load(CARTPOLE), **arguments)


def test_ctrl_c_stops_it():
    model = pb.load(QUADRUPED)
    timer = threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        pb.gradcheck(model, 2000, each_entry=True)


def test_progress_rises_and_can_stop_it():
    shares = []

    def stop_halfway(progress):
        shares.append(progress.done)
        return progress.done >= 0.5

    with pytest.raises(pb.Error, match="interrupted"):
        pb.gradcheck(pb.load(CARTPOLE), 2, threads=1, progress=stop_halfway)
    assert shares[0] == 0 and shares == sorted(shares) and 0.5 <= shares[-1] < 1


def test_smooth_scenes_get_no_caution(scene):
    cartpole, bounce = pb.load(CARTPOLE), pb.load(BOUNCE)
    hanging = scene(DOUBLE_PENDULUM.format(170), integrator="RK4")
    for result in (
        check(cartpole, 300, cartpole.keyframes["tilted"], wrt=None),
        check(hanging, 2000),
        check(bounce, 480, bounce.keyframes["thrown"]),
    ):
        assert not result.cautions
        assert result.substep_change < 0.05
        assert result.adjoint_growth < 10


def test_the_change_with_half_the_substep_has_the_integrators_order(scene):
    changes = [
        check(scene(DOUBLE_PENDULUM.format(150), substeps=count), 100).substep_change
        for count in (1, 2)
    ]
    assert changes[0] / changes[1] == pytest.approx(2, rel=0.1)


@pytest.mark.parametrize("substeps", [2, 4, 5, 15])  # halving alone misses the last two
def test_a_hard_bounce_is_exact_but_not_to_be_trusted(substeps):
    model = pb.load(BOUNCE, softening=0, substeps=substeps)
    result = check(model, 480, model.keyframes["thrown"])
    assert verdicts(result) == {"right"}
    (caution,) = result.cautions
    assert re.search("exact, but not to be trusted.*substep.*softening.*averaging", caution)


@pytest.mark.filterwarnings("ignore:the loss is")
def test_chaos_is_not_to_be_trusted(scene):
    result = check(scene(DOUBLE_PENDULUM.format(10), integrator="RK4", timestep=0.005), 2000)
    assert result
    assert re.search("not to be trusted.*chaotic.*shorter horizons.*average", result.cautions[0])


def test_the_adjoint_of_an_upright_pendulum_grows_at_its_rate(scene):
    """A mass 1 m above its hinge leaves the top as exp(sqrt(g) t)."""
    body = '<body><joint axis="0 1 0"/><geom pos="0 0 1" size=".001" mass="1"/></body>'
    model = scene(f"<worldbody>{body}</worldbody>", timestep=0.01, integrator="RK4")
    still = {name: model[name] for name in ("qfrc_applied", "xfrc_applied")}
    result = check(model, 300, still)
    norms = result.adjoint_norms
    assert norms[-1] == 1
    assert np.log(norms[0] / norms[100]) == pytest.approx(9.81**0.5, rel=1e-3)
    assert result.adjoint_growth > 1e3


def test_half_the_substep_keeps_the_time_constants_that_refsafe_raised(scene):
    def change(time_constant):
        ball = '<body pos="0 0 .09"><joint type="slide"/><geom size=".1"/></body>'
        contact = f'<default><geom condim="1" solref="{time_constant} 1"/></default>'
        world = f'<worldbody><geom type="plane" size="1 1 1"/>{ball}</worldbody>'
        return check(scene(contact + world, timestep=0.01), 20).substep_change

    assert change(0.001) == change(0.02)


def test_the_command_prints_the_caution_and_succeeds():
    words = ["--keyframe", "thrown", "--duration", 1, "--wrt", "qpos"]
    soft = pullback("gradcheck", BOUNCE, *words).stdout
    hard = pullback("gradcheck", BOUNCE, *words, "--option", "softening=0").stdout
    assert re.search(r"half the substep +changes the gradient by 0\.0%", soft)
    assert re.search(r"its norm is( +[\d.]+){6}", soft)
    assert "trusted" not in soft
    assert "The gradient is exact, but not to be trusted" in hard


def test_a_report_has_the_findings_and_changes_no_number(tmp_path):
    words = ["gradcheck", BOUNCE, "--keyframe", "thrown", "--duration", 1, "--wrt", "qpos,qvel"]
    words += ["--option", "softening=0"]
    plain, paged = pullback_json(*words), pullback_json(*words, "--report", tmp_path / "a.html")
    assert all(paged[key] == plain[key] for key in plain if "seconds" not in key)
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    for part in ("not to be trusted", "Error against step size", "over time"):
        assert part in page


def test_a_report_that_cannot_be_written_is_refused_before_the_work(tmp_path):
    path = tmp_path / "absent" / "a.html"
    assert "absent" in pullback("gradcheck", CARTPOLE, "--report", path, status=2).stderr
    with pytest.raises(pb.FileError, match="absent"):
        pb.gradcheck(pb.load(QUADRUPED), 10**6, report=path)
