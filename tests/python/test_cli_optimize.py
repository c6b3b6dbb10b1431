"""pullback optimize."""

import os
import pty
import signal
import subprocess

import numpy as np
import pytest
from command import BALL, CARTPOLE, SCENES, command_line, pullback, pullback_json, read_columns

import pullback as pb

SWING_UP = SCENES.parent / "tasks" / "cartpole_swingup.xml"
LINES = [
    '<task version="1">',
    f'<scene file="{CARTPOLE}"/>',
    '<horizon duration="1"/>',
    '<variable entries="ctrl"/>',
    '<cost entries="qpos" target="0.5 0"/>',
    '<search iterations="5"/>',
    "</task>",
]


def write_task(folder, **replaced):
    path = folder / "task.xml"
    lines = [replaced.get(f"line{number}", line) for number, line in enumerate(LINES, 1)]
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def test_the_cart_pole_ends_upright_and_still(tmp_path):
    output, report = tmp_path / "best.csv", tmp_path / "best.html"
    result = pullback_json("optimize", SWING_UP, "--output", output, "--report", report)
    columns = read_columns(output.read_text())
    controls = np.array(columns["ctrl[push]"])[:-1, None]
    out = pb.rollout(pb.load(CARTPOLE), 300, {"ctrl": controls})
    assert abs(out["qpos"][-1, 1] - np.pi) < 0.02 and abs(out["qvel"][-1]).max() < 0.05
    assert abs(controls).max() <= 1
    assert columns["qpos[hinge]"] == list(out["qpos"][:, 1])
    assert set(columns["pullback_format"]) == {1}
    assert result["values"]["ctrl"] == controls.tolist()
    assert result["loss"] == min(result["start_losses"]) == result["losses"][-1]
    assert result["loss"] == pytest.approx(sum(cost["after"] for cost in result["costs"]))
    assert "Cart-pole swing-up" in report.read_text(encoding="utf-8")


def test_flags_replace_the_task(tmp_path):
    scene = (
        f'<scene file="{CARTPOLE}"><option timestep="0.02"/><set entries="qvel" value="2"/></scene>'
    )
    task = write_task(tmp_path, line2=scene)
    result = pullback_json("optimize", task)
    assert (result["steps"], result["iterations"], result["values"]["qvel"]) == (50, 5, [2, 2])
    flags = ["--option", "timestep=0.05", "--duration", 2, "--keyframe", "tilted", "--starts", 2]
    result = pullback_json("optimize", task, *flags, "--set", "qvel[hinge]=1", "--method", "adam")
    assert (result["steps"], result["method"], len(result["start_losses"])) == (40, "adam", 2)
    assert (result["values"]["qpos"], result["values"]["qvel"]) == ([0, 0.5], [2, 1])


def test_starts_and_parameters_are_printed_and_resumed(tmp_path):
    task = write_task(
        tmp_path,
        line2=f'<scene file="{BALL}"/>',
        line3='<horizon steps="50"/>',
        line4='<variable entries="qvel[0]"/><variable entries="gravity[y]"/>',
        line5='<cost name="&lt;/script>" entries="qpos[0:2]" target="0.1 0.02" final="true"/>',
    )
    output, report = tmp_path / "best.csv", tmp_path / "best.html"
    text = pullback("optimize", task, "--output", output, "--report", report).stdout
    assert "gravity[y]" in text and "</script>" in text
    page = report.read_text(encoding="utf-8")
    assert page.count("</script>") == page.count("<script")
    resumed = pullback_json("optimize", task, "--resume", output)
    assert (
        resumed["constants"][1]["before"] == read_columns(output.read_text())["gravity[y]"][0] > 0
    )


def test_ctrl_c_writes_the_best_so_far(tmp_path):
    output = tmp_path / "best.npz"
    words = ["optimize", SWING_UP, "--method", "adam", "--iterations", 10**7, "--output", output]
    terminal, stderr = pty.openpty()
    with subprocess.Popen(command_line(*words), stdout=subprocess.PIPE, stderr=stderr) as process:
        os.close(stderr)
        shown = b""
        while b"s left" not in shown:
            shown += os.read(terminal, 200)
        process.send_signal(signal.SIGINT)
        printed = process.communicate(timeout=60)[0].decode()
    os.close(terminal)
    assert process.returncode == -signal.SIGINT
    assert b"loss" in shown and "interrupted" in printed
    resumed = pullback_json("optimize", SWING_UP, "--resume", output, "--iterations", 1)
    assert f"loss    {resumed['initial_loss']:.7g}, from 493" in printed


@pytest.mark.parametrize(
    ("line", "text", "cause"),
    [
        (1, "<task>", "the version is missing"),
        (1, '<task version="2">', "the version is 2"),
        (2, '<scene file="none.xml"/>', "none.xml: cannot be read"),
        (2, f'<scene file="{CARTPOLE}" keyframe="up"/>', "up"),
        (2, f'<scene file="{CARTPOLE}"><option timstep="1"/></scene>', "timstep"),
        (2, f'<scene file="{CARTPOLE}"><set entries="qpos" value="1 2 3"/></scene>', "3 numbers"),
        (3, '<horizon duration="0.001"/>', "the horizon is 0 steps"),
        (3, '<horizon duration="1" steps="5"/>', "either steps or a duration"),
        (4, '<variable entries="ctrl" lower="1" upper="-1"/>', "ctrl[push] has crossed bounds"),
        (4, '<variable entries="ctrl" lower="2"/>', "lower is 2, and upper 1"),
        (4, '<variable entries="ctrl" guess="3"/>', "the guess 3, outside its bounds -1 to 1"),
        (4, '<variable entries="ctrl" knots="500"/>', "100 steps"),
        (4, '<variable entries="ctrl" knots="3" spline="cubic"/>', "at least 4 knots"),
        (4, '<variable entries="qvel" knots="3"/>', "is no input"),
        (4, '<variable entries="ctrl,qvel"/>', "needs a variable of its own"),
        (4, '<varaible entries="ctrl"/>', 'did you mean "variable"'),
        (5, '<cost entries="qpso"/>', "there is no field 'qpso'"),
        (5, '<cost entries="qpos[hing]"/>', 'did you mean "hinge"'),
        (5, '<cost entries="qpos" target="1 2 3"/>', "target has 3 numbers for 2 entries"),
        (5, '<cost entries="qpos" wieght="2"/>', 'did you mean "weight"'),
        (5, '<cost entries="qpos" weight="0,5"/>', "write decimals with a point"),
        (5, '<cost entries="qpos" weight="-1"/>', "a weight is negative"),
        (5, '<cost entries="qpos" at="2"/>', "outside the horizon of 1 s"),
        (5, '<cost entries="qpos" at="0.5 0.2"/>', "must rise"),
        (5, '<cost entries="qpos" start="0.5" end="0.2"/>', "no step lies between"),
        (5, '<cost entries="qpos" start="0.5" final="true"/>', "only one of"),
        (5, '<cost entries="qpos" lower="1" upper="0"/>', "the bounds are crossed"),
        (5, '<cost entries="qpos" derivative="1"/>', "derivative is for inputs"),
        (5, '<cost entries="xquat[pole]" target="0"/>', "a quaternion of zero"),
        (5, '<cost entries="qpos" file="log.csv" columns="a,c"/>', "log.csv:1"),
        (5, '<cost entries="qpos" file="log.csv" columns="a,b"/>', "log.csv:3"),
        (6, '<search method="ilqr" clip="1"/>', "ilqr takes no samples, clip or truncate"),
        (6, '<horizon steps="1"/>', "line 3 has one already"),
    ],
)
def test_a_wrong_task_names_its_line_and_cause(tmp_path, line, text, cause):
    (tmp_path / "log.csv").write_text("time,a,b\n0,1,2\n1,1,high\n")
    task = write_task(tmp_path, **{f"line{line}": text})
    message = pullback("optimize", task, "--output", tmp_path / "best.csv", status=2).stderr
    assert f"{task}:{line}: " in message and cause in message
    assert not (tmp_path / "best.csv").exists()


def test_bad_files_are_refused_before_the_work(tmp_path):
    assert "this is a scene" in pullback("optimize", CARTPOLE, status=2).stderr
    endless = ["optimize", SWING_UP, "--method", "adam", "--iterations", 10**9]
    for flag, name in (("--output", "a.csv"), ("--report", "a.html"), ("--resume", "a.csv")):
        assert name in pullback(*endless, flag, tmp_path / "none" / name, status=2).stderr
