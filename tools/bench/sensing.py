"""What the sensors with fields of their own add to a step, and the memory of a long recording."""

import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from report import Paths, medians, print_table

import pullback as pb

SCENES = Path(__file__).resolve().parents[2] / "examples" / "scenes"
STEPS = 200

RECORD = """
import re, sys, time, pullback as pb
def peak(): return int(re.search(r"VmHWM:(.*)kB", open("/proc/self/status").read())[1]) / 1024
sim = pb.Simulation(pb.load(sys.argv[1]))
began, done = time.perf_counter(), 0
with pb.Recorder(sim, sys.argv[2], ["qpos", "qvel", "ctrl", "xpos"]):
    for steps in 10**4, 10**6:
        for _ in range(steps - done): sim.step()
        done = steps
        print(peak())
print(peak(), time.perf_counter() - began)
"""


def with_sensor(scene: str, sensor: str) -> str:
    """An example's text, with one sensor in place of its own."""
    text = re.sub(r"<signal .*?/>", "", (SCENES / f"{scene}.xml").read_text())
    text = re.sub(r"<thermal .*</thermal>", r"\g<0>" if "temp" in sensor else "", text, flags=re.S)
    return re.sub(r"<sensor>.*</sensor>", f"<sensor>{sensor}</sensor>", text, flags=re.S)


def added(text: str, bare: str, reading: str, repeats: int) -> list[float]:
    """[us] for each step, with the reading kept at every one: forward, and with the gradient."""
    jobs = []
    for model, observe in (pb.loads(text), ["qpos", reading]), (pb.loads(bare), ["qpos"]):
        run = {"start": pb.rollout(model, STEPS).state, "threads": 1}
        values = {"ctrl": np.tile(model["ctrl"], (STEPS, 1))}
        rows = pb.rollout(model, STEPS, values, observe, **run)  # type: ignore[arg-type]
        weights = {name: np.ones_like(rows[name]) for name in observe}
        forward = partial(pb.rollout, model, STEPS, values, observe, **run)  # type: ignore[arg-type]
        both = partial(pb.vjp, model, STEPS, values, observe, **run)  # type: ignore[arg-type]
        jobs += [forward, partial(lambda both, weights: both()[1](weights), both, weights)]
    times = 1e6 * np.array(medians(repeats, *jobs)) / STEPS
    return [times[0] - times[2], times[1] - times[3]]


def time_sensors(_paths: Paths, repeats: int) -> None:
    pad = (
        '<pad name="s" geom="gel" markers="32 32" lambda_d="1e5" lambda_s="4e4" '
        'compressibility="0.6" thickness="0.003"><track body="ball"/></pad>'
    )
    block = ('type="sphere" size="0.007"', 'type="box" size="0.014 0.014 0.007"')
    cases = {
        "32 x 32 pad, under a ball": ("sensor_pad", pad, "s.displacement", ("", "")),
        "the same, covered by a block": ("sensor_pad", pad, "s.displacement", block),
        "4 x 4 x 4 temperatures": (
            "sensor_touch",
            '<temperature name="s" body="finger" cells="4 4 4" capacity="2e5" conductivity="5"/>',
            "s.reading",
            ("", ""),
        ),
        "64 x 48 depths": (
            "sensor_rays",
            '<depth name="s" site="eye" resolution="64 48"/>',
            "s.depth",
            ("", ""),
        ),
    }
    rows = {
        name: added(
            with_sensor(scene, sensor).replace(*change),
            with_sensor(scene, "").replace(*change),
            reading,
            repeats,
        )
        for name, (scene, sensor, reading, change) in cases.items()
    }
    columns = {"forward": ".0f", "value + gradient": ".0f"}
    print_table("Microseconds that a sensor adds to a step", columns, rows, False, "sensor")


def long_recording(_paths: Paths, _repeats: int) -> None:
    rows = {}
    with tempfile.TemporaryDirectory() as folder:
        for kind in "npz", "csv":
            path = Path(folder) / f"run.{kind}"
            words = [sys.executable, "-c", RECORD, str(SCENES / "cartpole.xml"), str(path)]
            printed = subprocess.run(words, check=True, capture_output=True).stdout
            rows[kind] = [*map(float, printed.split()), path.stat().st_size / 2**20]
    names = "peak after 10,000", "after a million", "after closing", "seconds", "file"
    print_table("A recording's memory [MiB]", dict.fromkeys(names, ".1f"), rows, False, "format")
