"""A user's first jobs, with the package and the command of the environment that runs this.

It reads nothing of the checkout, and writes to the working directory.
"""

import json
import os
import pickle
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import numpy as np

import pullback as pb

SCENE = """<mujoco><option timestep="0.01"/>
  <asset><mesh name="wedge" vertex="0 0 0 .1 0 0 0 .1 0 0 0 .1"/></asset>
  <worldbody><body name="cart"><joint name="rail" type="slide" axis="1 0 0" damping="0.5"/>
    <geom type="mesh" mesh="wedge" mass="2"/></body></worldbody>
  <actuator><motor name="push" joint="rail" ctrlrange="-50 50"/></actuator></mujoco>"""
TASK = """<task version="1"><scene file="cart.xml"/><horizon steps="50"/>
  <variable entries="ctrl"/><cost entries="qpos" target="0.3" start="0.45"/></task>"""

COMMAND = Path(sys.prefix) / "bin" / "pullback"
IDENTIFY = "identify cart.xml --data log.csv --fit body_mass[cart] --json"


def pullback(words, launcher=()):
    return subprocess.check_output([*launcher, COMMAND, *words.split()], text=True)


def check_package():
    package = Path(pb.__file__).parent
    assert package.is_relative_to(sys.prefix), package
    assert (package / "py.typed").exists()
    if list(Path("/usr/lib").glob("*/openblas-openmp")):
        assert "/openblas-openmp/" in Path("/proc/self/maps").read_text()
    assert pullback("--version").split() == ["pullback", version("pullback")]


def check_gradient():
    """One step from rest, with implicit damping: v = h u / (m + h d)."""
    model = pickle.loads(pickle.dumps(pb.loads(SCENE)))
    _, back = pb.vjp(model, steps=1, values={"ctrl": [[1.0]]}, observe=["qvel"])
    assert np.isclose(back({"qvel": [[0], [1]]})["ctrl"].item(), 0.01 / 2.005, rtol=1e-12, atol=0)


def check_jobs():
    Path("cart.xml").write_text(SCENE)
    Path("task.xml").write_text(TASK)
    pullback("gradcheck cart.xml --wrt ctrl,qvel,body_mass --report gradcheck.html")
    pullback("optimize task.xml --output best.csv --report optimize.html")
    assert abs(np.genfromtxt("best.csv", delimiter=",", names=True)["qposrail"][-1] - 0.3) < 1e-2
    pullback(
        "run cart.xml --set body_mass[cart]=3 --set ctrl=1 --observe qpos,qvel,ctrl "
        "--output log.csv --report run.html"
    )
    pullback(f"{IDENTIFY} --output fitted.xml --report identify.html")
    assert np.isclose(pb.load("fitted.xml")["body_mass"][1], 3)
    for job in ("run", "gradcheck", "optimize", "identify"):
        assert "<script" in Path(f"{job}.html").read_text(), job


def check_ranks():
    if not shutil.which("mpirun") or not shutil.which("mpicc"):
        print("Open MPI is not installed, so the command is not tried under mpirun")
        return
    launcher = "mpirun -n 2 --oversubscribe --bind-to none --mca plm isolated --mca pml ob1"
    launcher += " --mca btl self,vader --mca oob_tcp_if_include lo"
    launcher += " --allow-run-as-root" if os.getuid() == 0 else ""
    shared, alone = (json.loads(pullback(IDENTIFY, words)) for words in (launcher.split(), ()))
    assert shared["estimates"] == alone["estimates"]


check_package()
check_gradient()
check_jobs()
check_ranks()
