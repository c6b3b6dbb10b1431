"""A program that shares its process with other libraries: neighbours.py STEP...

A library's name imports it and runs its threads. At "fork" the child does the remaining steps. It
prints what each run of pullback gave, and fails if one changed another library's thread count.
"""

import hashlib
import importlib
import os
import signal
import sys
from pathlib import Path

from threadpoolctl import threadpool_info, threadpool_limits

SCENE = Path(__file__).resolve().parents[2] / "examples" / "scenes" / "quadruped.xml"
SKEWED = """<mujoco><worldbody><body><freejoint/>
  <inertial pos="0 0 0" mass="1" fullinertia="2 3 4 0.3 0.2 0.1"/></body></worldbody></mujoco>"""


def thread_counts():
    counts = {pool["filepath"]: pool["num_threads"] for pool in threadpool_info()}
    return counts | (
        {"torch": sys.modules["torch"].get_num_threads()} if "torch" in sys.modules else {}
    )


def run_jobs(pb, np):
    """Rounded, since LAPACK may be another library's."""
    model = pb.load(SCENE.with_name("cartpole.xml"))
    knots, cost = pb.Variable("ctrl", knots=5), pb.Cost("qpos", target=[0.1, 0])
    best = pb.optimize(model, 20, knots, cost, starts=5, iterations=2, threads=5)
    log = {"time": 0.01 * np.arange(20), "qpos[hinge]": 0.1 * np.cos(0.05 * np.arange(20))}
    fit = pb.identify(model, [log] * 5, ["body_mass[pole]"], iterations=2, threads=5)
    return best.values["ctrl"].round(8), fit.values["body_mass"].round(8)


def run_pullback():
    before = thread_counts()
    import numpy as np

    import pullback as pb

    model = pb.load(SCENE)
    values = {"qvel": np.outer(np.arange(6), np.ones_like(model["qvel"])) / 10}
    out, back = pb.vjp(model, steps=10, values=values, observe=["qpos"], envs=6, threads=5)
    results = back({"qpos": out["qpos"]})["qvel"], pb.loads(SKEWED)["body_iquat"].round(12)
    results += run_jobs(pb, np)
    assert thread_counts().items() >= before.items(), (before, thread_counts())
    threads = len(list(Path("/proc/self/task").iterdir()))
    print(hashlib.sha256(b"".join(map(bytes, results))).hexdigest(), threads, flush=True)


def run_library(name):
    library = importlib.import_module(name)
    if name == "torch":
        library.set_num_threads(3)
        assert library.ones(1 << 20).exp().sum() > 0
    else:
        import numpy as np

        assert np.allclose(library.inv(2 * np.eye(200)), np.eye(200) / 2)


def run_openmp():
    """What any library does with the system's OpenMP: a parallel region on three threads."""
    import ctypes

    runtime, body = ctypes.CDLL("libgomp.so.1"), ctypes.CDLL(None).getpid
    runtime.omp_set_num_threads(3)
    runtime.GOMP_parallel(body, None, 0, 0)


def fork():
    before = thread_counts()
    child = os.fork()
    signal.alarm(0 if child else 60)
    if child:
        assert thread_counts() == before
        os._exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


STEPS = {
    "pullback": run_pullback,
    "import": lambda: importlib.import_module("pullback"),
    "openmp": run_openmp,
    "fork": fork,
    "limit": lambda: threadpool_limits(1),
}

if __name__ == "__main__":
    signal.alarm(60)
    for step in sys.argv[1:]:
        STEPS[step]() if step in STEPS else run_library(step)
    os._exit(
        0
    )  # as multiprocessing's children do; LLVM's OpenMP can crash in a child's exit handlers
