"""Measurements that need a process of their own: fresh.py first|long MODEL. Prints JSON."""

import json
import re
import sys
from pathlib import Path
from time import perf_counter

import numpy as np
from workload import Workload, load, moving_controls, start_and_parameters

import pullback as pb

LONG_STEPS = 100_000
LONG_BUDGET = 64_000_000


def first_gradient(path: Path) -> dict[str, float]:
    """From the file to the gradient of a whole rollout in everything."""
    began = perf_counter()
    model = load(path)
    loaded = perf_counter()
    Workload(model, moving_controls(model)).gradient()
    return {"load": loaded - began, "seconds": perf_counter() - began}


def memory_bytes(entry: str) -> int:
    status = Path("/proc/self/status").read_text()
    return 1024 * int(re.findall(rf"^{entry}:\s*(\d+) kB", status, re.MULTILINE)[0])


def long_gradient(path: Path) -> dict[str, float]:
    """With no controls the robot falls and lies. The loss is on where it ends."""
    model = load(path)
    values = start_and_parameters(model)
    began = perf_counter()
    pb.rollout(model, LONG_STEPS, values, "qpos", every=LONG_STEPS, threads=1)
    forward = perf_counter() - began

    resident = memory_bytes("VmRSS")
    began = perf_counter()
    out, back = pb.vjp(
        model, LONG_STEPS, values, "qpos", every=LONG_STEPS, threads=1, memory=LONG_BUDGET
    )
    weights = np.zeros_like(out["qpos"])
    weights[-1] = 1
    gradients = back({"qpos": weights})
    return {
        "forward": forward,
        "seconds": perf_counter() - began,
        "resident_growth": memory_bytes("VmHWM") - resident,
        "peak_bytes": back.stats[0].peak_bytes,
        "recomputed": back.stats[0].recomputed_substeps,
        "substeps": LONG_STEPS * model.substeps,
        "largest": max(np.abs(gradient).max(initial=0) for gradient in gradients.values()),
    }


if __name__ == "__main__":
    measure = {"first": first_gradient, "long": long_gradient}[sys.argv[1]]
    print(json.dumps(measure(Path(sys.argv[2]))))
