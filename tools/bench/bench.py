"""Time pullback against its peers, and print the tables of docs/benchmarks.md."""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
import warnings
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from time import perf_counter

import chart
import coupling_tables
import fem_tables
import fitting
import fluid_tables
import growth
import ipc_backward
import ipc_broad
import kernels
import large
import mpm_tables
import numpy as np
import peer
import sap_tables
import sensing
import surface_tables
from fresh import LONG_BUDGET, LONG_STEPS
from report import Paths, medians, print_row, print_table
from workload import STEPS, Workload, load, moving_controls

import pullback as pb

HERE = Path(__file__).resolve().parent
MODELS = {
    "hopper": "gymnasium/hopper.xml",
    "half_cheetah": "gymnasium/half_cheetah.xml",
    "ant": "gymnasium/ant.xml",
    "humanoid": "mujoco/humanoid.xml",
    "shadow_hand": "shadow_hand/scene_right.xml",
}
MORE_MODELS = {
    "22_humanoids": "mujoco/22_humanoids.xml",
    "go2": "example-robot-data/robots/go2_description/urdf/go2.urdf",
}
ENVS = 32


def against_mujoco(paths: Paths, repeats: int) -> None:
    times, ratios, differences = {}, {}, {}
    for name in MODELS:
        path = paths[name]
        model = load(path)
        ours = Workload(model, moving_controls(model))
        theirs = peer.Peer(path, ours.controls)
        differences[name] = [theirs.disagreement(ours)]
        if not differences[name][0] <= peer.AGREEMENT:
            sys.exit(f"{name}: the engines do different work: qpos differs by {differences[name]}")

        controls_only = partial(ours.gradient, controls_only=True)
        seconds = medians(repeats, theirs.forward, ours.forward, ours.gradient, controls_only)
        reference, forward, everything, controls = seconds
        by_differences = reference + median(theirs.seconds_in_differences() for _ in range(3))
        times[name] = [1e6 * time / STEPS for time in (*seconds, by_differences)]
        ratios[name] = [time / reference for time in (forward, everything, controls)]
        ratios[name].append(by_differences / everything)

    for column, title in enumerate(["forward", "value + gradient"]):
        speedups = {name: 1 / row[column] for name, row in ratios.items()}
        speedups["geometric mean"] = geometric_mean(speedups.values())
        chart.add(f"Robots, {title}, against MuJoCo's forward", speedups)
    ours_columns = ["forward", "value + gradient", "same, controls only"]
    print_table(
        f"Microseconds a step, one thread, {STEPS} steps. The gradient is in the controls, the "
        "start and all parameters; MuJoCo's differences give the first two.",
        dict.fromkeys(["MuJoCo forward", *ours_columns, "mjd_transitionFD"], ".1f"),
        times,
    )
    print_table(
        "Time over MuJoCo's forward; last, mjd_transitionFD's time over our value + gradient.",
        dict.fromkeys(ours_columns, ".2f") | {"speed-up on differences": ".0f"},
        ratios,
    )
    print_table(
        "The same work: 20 steps from ten states along MuJoCo's rollout.",
        {"largest difference in qpos": ".0e"},
        differences,
        mean=False,
    )


def thread_speedups(path: Path, repeats: int) -> list[float]:
    model = load(path)
    batch = Workload(model, np.stack([moving_controls(model, seed) for seed in range(ENVS)]))
    jobs = (partial(job, threads) for job in (batch.forward, batch.gradient) for threads in (1, 2))
    forward_one, forward_two, gradient_one, gradient_two = medians(repeats, *jobs)
    return [forward_one / forward_two, gradient_one / gradient_two]


def step_jacobians(paths: Paths, repeats: int) -> None:
    model = load(paths["humanoid"])
    theirs = peer.Peer(paths["humanoid"], moving_controls(model))
    states = theirs.states_in_contact(every=5)
    steps = len(states["qpos"])
    values = {name: states[name] for name in ("qpos", "qvel", "ctrl")}
    ours = partial(pb.jacobians, model, steps, values, observe=())

    exact, differenced = ours(), theirs.jacobians(states)
    error = np.abs(np.concatenate([exact.A, exact.B], axis=2) - np.concatenate(differenced, axis=2))
    relative = error.max(axis=(1, 2)) / np.abs(exact.A).max(axis=(1, 2))
    seconds = medians(repeats, partial(theirs.jacobians, states), ours)
    cells = {
        "mjd_transitionFD [us]": (1e6 * seconds[0] / steps, ".0f"),
        "pullback [us]": (1e6 * seconds[1] / steps, ".1f"),
        "speed-up": (seconds[0] / seconds[1], ".1f"),
        "contacts": (states["ncon"].mean(), ".1f"),
        "median relative difference": (np.median(relative), ".0e"),
    }
    print_row(
        f"One step's A and B, at {steps} states in contact along MuJoCo's rollout. Its differences "
        "are one-sided, and its solves have the rollout's warm starts; ours start cold.",
        "humanoid",
        cells,
    )


def two_threads(paths: Paths, repeats: int) -> None:
    print_table(
        f"Speed-up of two threads over one, on {ENVS} environments with different controls.",
        {"forward": ".2f", "value + gradient": ".2f"},
        {name: thread_speedups(paths[name], repeats) for name in MODELS},
    )


def in_fresh_process(measurement: str, path: Path) -> dict[str, float]:
    command = [sys.executable, "-Wignore", str(HERE / "fresh.py"), measurement, str(path)]
    began = perf_counter()
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    return {"process": perf_counter() - began, **json.loads(output)}


def first_gradient(paths: Paths, repeats: int) -> None:
    rows = {}
    for name in ("humanoid", "go2"):
        runs = [in_fresh_process("first", paths[name]) for _ in range(repeats)]
        rows[name] = [median(run[key] for run in runs) for key in ("load", "seconds", "process")]
    print_table(
        f"Seconds from the file to a first gradient ({STEPS} steps, in everything), in a new "
        "process. The whole process includes starting Python and importing NumPy and pullback.",
        dict.fromkeys(["load", "load + gradient", "whole process"], ".3f"),
        rows,
        mean=False,
    )


def long_gradient(paths: Paths, _repeats: int) -> None:
    run = in_fresh_process("long", paths["humanoid"])
    cells = {
        "peak tape [MB]": (run["peak_bytes"] / 1e6, ".1f"),
        "resident growth [MB]": (run["resident_growth"] / 1e6, ".1f"),
        "recomputed substeps": (run["recomputed"], ".0f"),
        "extra passes": (run["recomputed"] / run["substeps"], ".2f"),
        "forward [s]": (run["forward"], ".2f"),
        "value + gradient [s]": (run["seconds"], ".2f"),
        "ratio": (run["seconds"] / run["forward"], ".2f"),
        "largest entry": (run["largest"], ".0e"),
    }
    print_row(
        f"One gradient of {LONG_STEPS:,} steps, left to fall and lie, in the start and all "
        f"parameters, on a tape of {LONG_BUDGET / 1e6:.0f} MB.",
        "humanoid",
        cells,
    )


def through_bridges(paths: Paths, repeats: int) -> None:
    python = os.environ.get("PULLBACK_FRAMEWORKS_PYTHON", sys.executable)
    script = HERE / "bridges.py"
    subprocess.run([python, script, paths["humanoid"], str(repeats)], check=True)


def against_mjx(paths: Paths, repeats: int) -> None:
    files = [paths[name] for name in ("hopper", "ant", "humanoid")]
    subprocess.run([sys.executable, HERE / "mjx.py", str(repeats), *files], check=True)


def processor_name() -> str:
    names = re.findall(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return names[0] if names else platform.machine()


def main() -> None:
    parts = {
        "mujoco": against_mujoco,
        "large": large.against_mujoco,
        "bodies": large.time_per_body,
        "jacobians": step_jacobians,
        "threads": two_threads,
        "first": first_gradient,
        "long": long_gradient,
        "identify": fitting.against_scipy,
        "bridges": through_bridges,
        "mjx": against_mjx,
        "kernels": kernels.against_limits,
    }
    without_files = {
        "mpm": mpm_tables.against_kernels,
        "genesis": mpm_tables.against_genesis,
        "particles": mpm_tables.time_per_particle,
        "mpm-long": mpm_tables.long_gradient,
        "fem": fem_tables.against_genesis,
        "elements": fem_tables.time_per_element,
        "backward": fem_tables.implicit_backward,
        "meshing": fem_tables.meshing,
        "ipc-backward": ipc_backward.time_both_ways,
        "ipc-broad": ipc_broad.time_per_triangle,
        "sap": sap_tables.couplers,
        "splishsplash": fluid_tables.against_splishsplash,
        "sph": fluid_tables.sph_against_genesis,
        "pbd": fluid_tables.cloth_against_genesis,
        "fluid-sizes": fluid_tables.time_per_particle,
        "surface": surface_tables.against_splashsurf,
        "surface-shapes": surface_tables.accuracy,
        "coupling": coupling_tables.coupling_costs,
        "sensors": sensing.time_sensors,
        "recording": sensing.long_recording,
        "growth": growth.growth,
    }
    parts |= without_files
    files = MODELS | MORE_MODELS
    parser = argparse.ArgumentParser(prog="tools/bench/run", description=__doc__)
    parser.add_argument(
        "models",
        nargs="?",
        type=Path,
        default=HERE.parents[1].parent / "shared" / "models",
        help=f"the folder that holds {', '.join(files.values())} (default: ../shared/models)",
    )
    parser.add_argument("--repeats", type=int, default=11, help="for each median (default: 11)")
    parser.add_argument("--only", choices=parts, action="append", help="run just this part")
    parser.add_argument(
        "--chart",
        type=Path,
        default=Path("benchmarks.png"),
        help="where to draw the results of the parts mujoco and mpm (default: benchmarks.png)",
    )
    arguments = parser.parse_args()
    if not arguments.chart.parent.is_dir():
        parser.error(f"--chart: there is no folder {arguments.chart.parent}")
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")
    paths = {name: arguments.models / file for name, file in files.items()}
    chosen = arguments.only or list(parts)
    missing = [str(path) for path in paths.values() if not path.is_file()]
    if missing and not without_files.keys() >= set(chosen):
        parser.error(
            f"cannot find {', '.join(missing)}. Give a folder with Gymnasium's MuJoCo assets in "
            "gymnasium/, MuJoCo's model/humanoid/ in mujoco/, the Shadow Hand in shadow_hand/, and "
            "Gepetto's example-robot-data/."
        )

    warnings.filterwarnings("error", ".*not exact", pb.PullbackWarning)  # both must converge
    print(f"{processor_name()}, {len(os.sched_getaffinity(0))} cores")
    print(
        f"pullback {pb.__version__}, MuJoCo {peer.VERSION}, NumPy {np.__version__}, "
        f"Python {platform.python_version()}; Euler, Newton; medians of {arguments.repeats}",
        flush=True,
    )
    for name in chosen:
        parts[name](paths, arguments.repeats)
    if chart.save(arguments.chart, f"one thread, {processor_name()}, MuJoCo {peer.VERSION}"):
        print(f"\nThe chart is in {arguments.chart}")


if __name__ == "__main__":
    main()
