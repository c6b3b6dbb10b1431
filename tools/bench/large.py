"""Scenes with many bodies or contacts. A run is long, so each median has half the repeats."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import peer
import scenes
from report import Paths, medians, print_table
from workload import Workload, load, moving_controls

STEPS = {"22_humanoids": 300, "box pile": 400}
BODY_COUNTS, BODY_STEPS = (100, 1000), 100
TIMED = ["MuJoCo forward", "forward", "value + gradient"]


def both_engines(path: Path, steps: int) -> tuple[peer.Peer, Workload]:
    model = load(path)
    ours = Workload(model, moving_controls(model, steps=steps))
    return peer.Peer(path, ours.controls), ours


def step_times(theirs: peer.Peer, ours: Workload, repeats: int) -> list[float]:
    """[us] in the order of TIMED."""
    seconds = medians((repeats + 1) // 2, theirs.forward, ours.forward, ours.gradient)
    return [1e6 * time / ours.steps for time in seconds]


def against_mujoco(paths: Paths, repeats: int) -> None:
    rows = {}
    with TemporaryDirectory() as folder:
        paths = paths | {"box pile": scenes.box_pile(Path(folder))}
        for name, steps in STEPS.items():
            theirs, ours = both_engines(paths[name], steps)
            contacts, difference = theirs.mean_contacts(), theirs.disagreement(ours)
            if name == "22_humanoids" and not difference <= peer.AGREEMENT:
                sys.exit(f"{name}: the engines do different work: qpos differs by {difference}")
            reference, *times = step_times(theirs, ours, repeats)
            ratios = [time / reference for time in times]
            rows[name] = [steps, contacts, reference, *times, *ratios, difference]
    print_table(
        "Microseconds a step, one thread, both engines converged, and ours over MuJoCo's forward. "
        "The gradient is in the controls, the start and all parameters. The contacts are MuJoCo's "
        "mean. The difference in qpos is after 20 steps from ten of its states; between boxes and "
        "meshes each engine chooses its own contact points.",
        dict.fromkeys(["steps", "contacts"], ".0f")
        | dict.fromkeys(TIMED, ".1f")
        | dict.fromkeys(["forward ratio", "gradient ratio"], ".2f")
        | {"difference": ".0e"},
        rows,
        mean=False,
    )


def time_per_body(_paths: Paths, repeats: int) -> None:
    rows = {}
    with TemporaryDirectory() as folder:
        for count in BODY_COUNTS:
            engines = both_engines(scenes.separate_bodies(Path(folder), count), BODY_STEPS)
            rows[f"{count:,} bodies"] = [time / count for time in step_times(*engines, repeats)]
    rows["growth"] = [many / few for few, many in zip(*rows.values(), strict=True)]
    print_table(
        f"Microseconds a step for each of many separate bodies on a floor, one thread, "
        f"{BODY_STEPS} steps.",
        dict.fromkeys(TIMED, ".2f"),
        rows,
        mean=False,
    )
