"""The command and the Python jobs under mpirun."""

import json
import pickle
import shutil
import signal
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from command import command_line, pullback
from ranks import finish, pullback_in, pullback_on, require_mpi, start

import pullback as pb

ARM = """<mujoco><option timestep="0.01"/><include file="links.xml"/>
  <actuator><motor name="drive" joint="shoulder" ctrlrange="-20 20"/></actuator></mujoco>"""
LINKS = """<mujocoinclude><worldbody>
  <body name="upper"><joint name="shoulder" axis="0 1 0" damping="0.1"/>
    <geom type="capsule" fromto="0 0 0 0 0 -0.4" size="0.03"/>
    <body name="lower" pos="0 0 -0.4"><joint name="elbow" axis="0 1 0" damping="0.05"/>
      <geom type="capsule" fromto="0 0 0 0 0 -0.4" size="0.03"/></body></body>
</worldbody></mujocoinclude>"""

TASK = """<task version="1"><scene file="arm.xml"/><horizon steps="40"/>
  <variable entries="ctrl"/><cost entries="qpos" target="1 0.5" start="0.3"/></task>"""

TRIALS = [f"trial{number}.csv" for number in range(3)]
IDENTIFY = ["identify", "arm.xml", "--data", *TRIALS, "--fit", "dof_damping", "body_mass[lower]"]


def write_trials(rows):
    model, random = pb.load("arm.xml"), np.random.default_rng(0)
    for name in TRIALS:
        values = {"dof_damping": [0.13, 0.04], "qpos": random.normal(size=2)}
        values["ctrl"] = random.normal(size=(rows, 1))
        angles = pb.rollout(model, steps=rows, values=values, observe=["qpos"])["qpos"][:-1]
        table = np.c_[
            0.01 * np.arange(rows), angles + random.normal(0, 1e-3, (rows, 2)), values["ctrl"]
        ]
        header = "time,qpos[shoulder],qpos[elbow],ctrl[drive]"
        np.savetxt(name, table, delimiter=",", header=header, comments="")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    require_mpi()
    (tmp_path / "home").mkdir()
    monkeypatch.chdir(tmp_path / "home")
    Path("arm.xml").write_text(ARM)
    Path("links.xml").write_text(LINKS)
    Path("task.xml").write_text(TASK)
    write_trials(60)
    return tmp_path / "home"


@pytest.fixture
def away(home):
    return shutil.copytree(home, home.with_name("away"))


def timeless(text):
    return {
        key: value for key, value in json.loads(text).items() if key not in ("seconds", "report")
    }


@pytest.mark.parametrize(("count", "method"), [(2, "lm"), (4, "lbfgs")])
def test_identify_gives_the_bits_of_one_process(count, method, home, away):
    words = [*IDENTIFY, "--method", method, "--iterations", 20, "--json", "--output", "fit.xml"]
    alone = pullback(*words)
    scene = Path("fit.xml").read_text()
    Path("fit.xml").unlink()
    before = sorted(away.iterdir())
    output, messages = pullback_in([home] + [away] * (count - 1), *words, "--report", "fit.html")
    assert timeless(output) == timeless(alone.stdout)
    assert messages == alone.stderr.splitlines()
    assert Path("fit.xml").read_text() == scene
    assert Path("fit.html").exists()
    assert sorted(away.iterdir()) == before


@pytest.mark.parametrize(
    ("count", "search"),
    [(2, "lbfgs --starts 3"), (2, "adam --samples 4"), (3, "ilqr --starts 2")],
)
def test_optimize_gives_the_bits_of_one_process(count, search, home, away):
    words = ["optimize", "task.xml", "--iterations", 15, "--json", "--method", *search.split()]
    words += ["--output", "best.csv"]
    alone = pullback(*words)
    Path("best.csv").rename("alone.csv")
    before = sorted(away.iterdir())
    output, messages = pullback_in([home] + [away] * (count - 1), *words, "--report", "best.html")
    assert timeless(output) == timeless(alone.stdout)
    assert messages == alone.stderr.splitlines()
    assert Path("best.csv").read_text() == Path("alone.csv").read_text()
    assert Path("best.html").exists()
    assert sorted(away.iterdir()) == before


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("arm.xml", None, "arm.xml: cannot be read"),
        ("links.xml", LINKS.replace("0.05", "0.06"), "differ in the files of the scene"),
        ("task.xml", TASK.replace("0.5", "0.6"), "differ in the task"),
    ],
    ids=["absent scene", "other scene", "other task"],
)
def test_optimize_ends_all_if_one_rank_has_other_files(name, contents, message, home, away):
    (away / name).write_text(contents) if contents else (away / name).unlink()
    output, messages = pullback_in([home, away], "optimize", "task.xml", "--starts", 2, status=2)
    assert (output, len(messages)) == ("", 1)
    assert message in messages[0]


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("links.xml", None, 'rank 1: arm.xml:1: the included file "links.xml" cannot be read'),
        ("trial2.csv", None, "trial2.csv: cannot"),
        ("trial1.csv", "time,qpos[elbow]\n0,1\n1,2\n", "differ in the logs"),
        ("links.xml", LINKS.replace("0.05", "0.06"), "differ in the files of the scene"),
    ],
    ids=["absent scene", "absent log", "other log", "other scene"],
)
def test_a_fault_on_one_rank_ends_all_with_one_message(name, contents, message, home, away):
    (away / name).write_text(contents) if contents else (away / name).unlink()
    output, messages = pullback_in([home, away], *IDENTIFY, "--output", "fit.xml", status=2)
    assert (output, len(messages)) == ("", 1)
    assert message in messages[0]
    assert not Path("fit.xml").exists()


def test_a_fault_of_rank_zero_or_of_all_is_told_once():
    for words in (["--output", "absent/fit.xml"], ["--fti"]):
        alone = pullback(*IDENTIFY, *words, status=2)
        assert pullback_on(2, *IDENTIFY, *words, status=2) == ("", alone.stderr.splitlines())


def test_ranks_with_different_arguments_share_nothing():
    groups = [["-n", 1, *command_line(*IDENTIFY, "--output", name)] for name in ("a.xml", "b.xml")]
    _, messages = finish(start(*groups), status=2)
    assert len(messages) == 1
    assert "differ in their arguments (with PULLBACK_MPI=0" in messages[0]
    finish(start(*groups, PULLBACK_MPI="0"))
    assert Path("a.xml").read_text() == Path("b.xml").read_text()


def test_other_commands_run_once():
    output, messages = pullback_on(2, "run", "arm.xml", "--steps", 2)
    assert output == pullback("run", "arm.xml", "--steps", 2).stdout
    assert len(messages) == 1
    assert "rank 0 runs this alone" in messages[0]


def test_a_build_without_mpi_says_so(home):
    lone = shutil.copy(command_line()[0], home)
    assert b"libmpi" not in Path(lone).read_bytes()
    output, messages = finish(start(["-n", 2, lone, *IDENTIFY, "--output", "fit.xml"]), status=2)
    assert (output, len(messages)) == ("", 1)
    assert "built without MPI" in messages[0]
    assert not Path("fit.xml").exists()


def wait_until_at_work(launcher):
    """Until both ranks have computed for a while. They catch SIGUSR1 from the start of the job."""

    def is_at_work(child):
        lines = Path(f"/proc/{child}/status").read_text().splitlines()
        caught = next(int(line.split()[1], 16) for line in lines if line.startswith("SigCgt"))
        ticks = int(Path(f"/proc/{child}/stat").read_text().split()[13])
        return caught >> (signal.SIGUSR1 - 1) & 1 and ticks >= 30

    for _ in range(6000):
        tasks = Path(f"/proc/{launcher.pid}/task").iterdir()
        children = [child for task in tasks for child in (task / "children").read_text().split()]
        if len(children) == 2 and all(map(is_at_work, children)):
            return
        time.sleep(0.01)
    launcher.terminate()
    pytest.fail("the ranks did not start")


@pytest.mark.parametrize("request_to_stop", [signal.SIGINT, signal.SIGUSR1])
def test_a_request_to_stop_keeps_the_best_result(request_to_stop):
    write_trials(3000)
    words = [*IDENTIFY, "--method", "lbfgs", "--iterations", 10**6, "--output", "fit.xml", "--json"]
    words += ["--fit", "body_ipos", "body_pos", "dof_armature", "jnt_stiffness"]  # slow to converge
    launcher = start(["-n", 2, *command_line(*words)], OMPI_MCA_odls_base_sigkill_timeout="2")
    wait_until_at_work(launcher)
    launcher.send_signal(request_to_stop)
    output, _ = finish(launcher, status=0 if request_to_stop == signal.SIGUSR1 else None)
    result = json.loads(output)
    assert result["ending"] == "interrupted"
    best = [estimate["value"] for estimate in result["estimates"]]
    assert list(pb.load("fit.xml")["dof_damping"]) == best[:2]


def test_ctrl_c_keeps_the_best_motion():
    words = ["optimize", "task.xml", "--method", "adam", "--samples", 8, "--iterations", 10**8]
    words += ["--output", "best.csv"]
    launcher = start(["-n", 2, *command_line(*words)], OMPI_MCA_odls_base_sigkill_timeout="1")
    wait_until_at_work(launcher)
    launcher.send_signal(signal.SIGINT)
    finish(launcher, status=None)
    pullback("optimize", "task.xml", "--resume", "best.csv", "--iterations", 1)


PROGRAM = f"""
import pickle
from pathlib import Path
from mpi4py import MPI
import pullback as pb

world = MPI.COMM_WORLD
model = world.bcast(pb.load("arm.xml") if world.rank == 0 else None)

def jobs(comm):
    fit = pb.identify(model, {TRIALS}, ["dof_damping"], iterations=10, comm=comm)
    best = pb.optimize("task.xml", model=model, starts=3, iterations=10, comm=comm)
    arrays = fit.values["dof_damping"], fit.covariance, fit.losses, best.values["ctrl"]
    return [array.tobytes() for array in arrays]

shared = jobs(world)
try:
    logs = {TRIALS} if world.rank == 0 else ["absent.csv"] * 3
    pb.identify(model, logs, ["dof_damping"], comm=world)
except pb.FileError as error:
    Path(f"rank{{world.rank}}.pickle").write_bytes(pickle.dumps((shared, jobs(None), str(error))))
"""


@pytest.mark.skipif(not find_spec("mpi4py"), reason="mpi4py is not installed")
def test_python_shares_its_jobs_through_a_communicator():
    finish(start(["-n", 2, sys.executable, "-m", "mpi4py", "-c", PROGRAM]))
    first, second = (pickle.loads(Path(f"rank{rank}.pickle").read_bytes()) for rank in range(2))
    assert first == second
    shared, alone, message = first
    assert shared == alone
    assert "absent.csv" in message
