"""The material point method against its peers, and at other sizes."""

import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import chart
import numpy as np
from mpm_case import SUBSTEPS, Arrays, Case
from report import Paths, medians, print_row, print_table
from worker import Worker

METHODS = {"forward": "forward", "gradient": "value + gradient"}
MATERIALS = {"neohookean": "neo-Hookean", "plastic": "plastic"}
PRECISIONS = ("double", "single")
SLOW_REPEATS = 3  # the most, where a run takes seconds
AGREEMENT = {"double": 1e-9, "single": 1e-5}  # [m], in positions that move by a centimetre

OURS = {"pullback 1": Case(), "pullback 2": Case(threads=2)}
PEERS = {
    "Taichi 1": Case("taichi"),
    "Taichi 2": Case("taichi", threads=2),
    "Warp 1": Case("warp"),
}
TEXTBOOK = {  # neo-Hookean only: with plasticity the peers' time goes into their SVDs
    "Taichi 2, textbook": Case("taichi", threads=2, textbook=True),
    "Warp 1, textbook": Case("warp", textbook=True),
}

SMALL = Case(lattice=(25, 20, 20))
MIDDLE = Case(lattice=(50, 50, 40))
LARGE = Case(lattice=(100, 100, 100))
SIZES = {
    "10,000": SMALL,
    "100,000": MIDDLE,
    "1,000,000": LARGE,
    "100,000 on 640^3 cells": replace(MIDDLE, cells=640),
}
SHUFFLED = {
    "100,000, shuffled": replace(MIDDLE, shuffled=True),
    "1,000,000, shuffled": replace(LARGE, shuffled=True),
}
LONG = replace(MIDDLE, steps=2000 // SUBSTEPS, memory=2 * 10**9, threads=2)

Rows = dict[str, list[float]]


@dataclass(frozen=True)
class Runner:
    """A worker that has compiled its kernels and run once."""

    worker: Worker[Case]
    version: str
    last: Arrays
    gradients: Arrays
    startup: float  # processor seconds until then


def warm_up(worker: Worker[Case]) -> Runner:
    results = [worker.call(method) for method in ("version", *METHODS)]
    if worker.case.engine == "pullback" and worker.call("tape")["recomputed"]:
        sys.exit(f"the tape did not keep everything in {worker.case}")
    version, last, gradients = results
    return Runner(worker, version, last, gradients, worker.processor_seconds)


@contextmanager
def running(cases: Mapping[str, Case], **changes: Any) -> Iterator[dict[str, Runner]]:
    """The workers start side by side, and are idle once this yields."""
    with ExitStack() as stack, ThreadPoolExecutor(len(cases)) as pool:
        changed = [replace(case, **changes) for case in cases.values()]
        workers = [stack.enter_context(Worker(case)) for case in changed]
        yield dict(zip(cases, pool.map(warm_up, workers), strict=True))


def nanoseconds(runners: Mapping[str, Runner], repeats: int) -> dict[str, dict[str, float]]:
    """For each particle and substep, by method and runner."""
    keys = [(method, name) for method in METHODS for name in runners]
    jobs = [partial(runners[name].worker.call, method, send_result=False) for method, name in keys]
    times: dict[str, dict[str, float]] = {method: {} for method in METHODS}
    for (method, name), seconds in zip(keys, medians(repeats, *jobs, warm=True), strict=True):
        times[method][name] = 1e9 * seconds / (runners[name].worker.case.count * SUBSTEPS)
    return times


def differences(ours: Runner, theirs: Runner) -> list[float]:
    """The largest in a position [m], and in a gradient over the largest entry of its field."""
    relative = [
        np.abs(gradient - ours.gradients[name]).max() / np.abs(ours.gradients[name]).max()
        for name, gradient in theirs.gradients.items()
    ]
    return [np.abs(theirs.last["pos"] - ours.last["pos"]).max(), np.max(relative)]


def check_same_work(runners: Mapping[str, Runner]) -> None:
    one, two = (runners[name] for name in OURS)
    for first, second in ((one.last, two.last), (one.gradients, two.gradients)):
        if any(first[name].tobytes() != second[name].tobytes() for name in first):
            sys.exit(f"two threads give other bits than one in {two.worker.case}")
    for name in runners.keys() - OURS.keys():
        case, (difference, _) = runners[name].worker.case, differences(one, runners[name])
        if not difference <= AGREEMENT[case.precision]:
            sys.exit(f"the engines do different work: positions differ by {difference} in {case}")


def with_speedups(times: dict[str, float], peers: dict[str, Case]) -> list[float]:
    """Ours against the fastest peer that has no more threads."""
    return [times[name] for name in OURS | peers] + [
        min(times[peer] for peer in peers if peers[peer].threads <= case.threads) / times[name]
        for name, case in OURS.items()
    ]


def own_ratios(runners: Mapping[str, Runner], repeats: int) -> list[float]:
    forward, gradient = nanoseconds({name: runners[name] for name in OURS}, repeats).values()
    one, two = OURS
    speedups = [times[one] / times[two] for times in (forward, gradient)]
    tape = runners[one].worker.call("tape")["peak_bytes"] / (OURS[one].count * SUBSTEPS)
    return [*(gradient[name] / forward[name] for name in OURS), *speedups, tape]


def compare(runners: Mapping[str, Runner], repeats: int) -> Rows:
    """One case's row of each table."""
    check_same_work(runners)
    times = nanoseconds(runners, min(repeats, SLOW_REPEATS))
    ours, *peers = (runners[name] for name in ("pullback 1", "Taichi 2", "Warp 1"))
    rows = {method: with_speedups(times[method], PEERS) for method in METHODS}
    if runners.keys() >= TEXTBOOK.keys():
        rows |= {f"textbook {method}": with_speedups(times[method], TEXTBOOK) for method in METHODS}
    return rows | {
        "own": own_ratios(runners, repeats),
        "differences": [entry for peer in peers for entry in differences(ours, peer)],
        "startup": [runner.startup for runner in (ours, *peers)],
    }


def against_kernels(_paths: Paths, repeats: int) -> None:
    """Taichi and Warp, with the same algorithm."""
    results = {}
    for material, title in MATERIALS.items():
        for precision in PRECISIONS:
            cases = OURS | PEERS | (TEXTBOOK if material == "neohookean" else {})
            with running(cases, material=material, precision=precision) as runners:
                results[f"{title}, {precision}"] = compare(runners, repeats)
                versions = dict.fromkeys(runner.version for runner in runners.values())
                yielding = runners["pullback 1"].worker.call("yielding")

    def table(key: str, title: str, columns: dict[str, str]) -> None:
        rows = {name: result[key] for name, result in results.items() if key in result}
        print_table(title, columns, rows, mean=False, heading="case")

    print(f"\n{', '.join(versions)}. {yielding:.0%} of the plastic particles yield at the end.")
    speedups = {"speed-up 1": ".1f", "speed-up 2": ".1f"}
    for method, name in METHODS.items():
        on_one_thread = {case: result[method][-len(OURS)] for case, result in results.items()}
        chart.add(f"Material points, {name}, against the faster of Taichi and Warp", on_one_thread)
        table(
            method,
            f"Nanoseconds for each particle and substep, {name}, by engine and threads; medians of "
            f"{min(repeats, SLOW_REPEATS)}. A speed-up is on the fastest peer that has no more "
            "threads.",
            dict.fromkeys(OURS | PEERS, ".0f") | speedups,
        )
        table(
            f"textbook {method}",
            "The same runs, against the peers with textbook transfers.",
            dict.fromkeys(OURS | TEXTBOOK, ".0f") | speedups,
        )
    table(
        "own",
        "pullback's value + gradient over its forward, on one and two threads, with everything "
        "kept; the gain from a second thread, which changes no bit; the tape's bytes for each "
        "particle and substep.",
        dict.fromkeys(["ratio 1", "ratio 2", "gain, forward", "gain, gradient"], ".2f")
        | {"tape [B]": ".0f"},
    )
    table(
        "differences",
        "The same work: the largest difference from pullback in a last position [m], and in a "
        "gradient, relative to the largest entry of its field.",
        {f"{peer}, {part}": ".0e" for peer in ("Taichi", "Warp") for part in ("pos", "gradient")},
    )
    table(
        "startup",
        "Processor seconds from a new process to a first rollout and gradient, with what the "
        "peers' kernel caches hold. They are in no other figure.",
        dict.fromkeys(["pullback", "Taichi", "Warp"], ".1f"),
    )


def against_genesis(_paths: Paths, repeats: int) -> None:
    rows, repeats = {}, min(repeats, SLOW_REPEATS)
    cases = {
        f"{engine} {precision}": Case(engine, precision=precision, strain=0)
        for precision in PRECISIONS
        for engine in ("genesis", "pullback")
    }
    for material, title in MATERIALS.items():
        with running(cases, material=material) as runners:
            times = nanoseconds(runners, repeats)
        for precision in PRECISIONS:
            theirs, ours = f"genesis {precision}", f"pullback {precision}"
            row = [
                entry for t in times.values() for entry in (t[theirs], t[ours], t[theirs] / t[ours])
            ]
            difference, _ = differences(runners[ours], runners[theirs])
            rows[f"{title}, {precision}"] = [*row, difference, runners[theirs].startup]
    print_table(
        f"{runners[theirs].version} on the nearest scene: nanoseconds for each particle and "
        f"substep, one thread; medians of {repeats}.",
        {"Genesis forward": ".0f", "forward": ".0f", "speed-up": ".1f"}
        | {"Genesis gradient": ".0f", "value + gradient": ".0f", "its speed-up": ".1f"}
        | {"difference in pos [m]": ".0e", "Genesis start-up [s]": ".0f"},
        rows,
        mean=False,
        heading="case",
    )


def time_per_particle(_paths: Paths, repeats: int) -> None:
    repeats = min(repeats, SLOW_REPEATS)
    times: list[dict[str, float]] = [{} for _ in METHODS]
    for cases in (SIZES, SHUFFLED):  # apart, since a million particles take 7 GB
        with running(cases) as runners:
            for column, found in zip(times, nanoseconds(runners, repeats).values(), strict=True):
                column |= found
    print_table(
        "Nanoseconds for each particle and substep, neo-Hookean, double, one thread, and each over "
        f"the least of its column; medians of {repeats}.",
        dict.fromkeys(METHODS.values(), ".0f") | {"forward ratio": ".2f", "gradient ratio": ".2f"},
        {
            name: [t[name] for t in times] + [t[name] / min(t.values()) for t in times]
            for name in SIZES | SHUFFLED
        },
        mean=False,
        heading="particles",
    )


def long_gradient(_paths: Paths, _repeats: int) -> None:
    substeps = LONG.steps * SUBSTEPS
    with Worker(LONG) as worker:
        run = worker.call("first_gradient")
        (forward,) = medians(1, partial(worker.call, "forward", send_result=False), warm=True)
    cells = {
        "peak tape [MB]": (run["peak_bytes"] / 1e6, ".0f"),
        "resident growth [MB]": (run["resident_growth"] / 1e6, ".0f"),
        "extra passes": (run["recomputed"] / substeps, ".2f"),
        "forward [s]": (forward, ".1f"),
        "value + gradient [s]": (run["seconds"], ".1f"),
        "ratio": (run["seconds"] / forward, ".2f"),
        "largest entry": (run["largest"], ".0e"),
    }
    print_row(
        f"One gradient over {substeps:,} substeps of {LONG.count:,} particles, in the start and "
        f"the moduli, on {LONG.threads} threads and a tape of {LONG.memory / 1e9:.0f} GB.",
        MATERIALS[LONG.material],
        cells,
    )
