"""Finite elements against Genesis, at other sizes, and backward; and the planar mesher."""

import sys
from dataclasses import replace

import numpy as np
from fem_case import RESIDUAL, Case, linear_end, linear_residual
from report import Paths, medians, print_row, print_table
from timing import nanoseconds
from worker import Worker, running

import pullback as pb

IMPLICIT = Case(material="linear", integrator="implicit")
CASES = {
    "explicit, linear": Case(material="linear"),
    "explicit, neo-Hookean": Case(),
    "implicit, linear": IMPLICIT,
    "implicit, corotated": replace(IMPLICIT, material="corotated"),
}
SIZES = {"10,140": (13, 13, 12), "102,060": (27, 27, 28), "1,009,490": (59, 59, 58)}
AGREEMENT = 1e-8  # [m] of the linear material, in positions that move by millimetres
FARTHEST = 0.05  # [m]


def check_work(name: str, worker: Worker[Case]) -> None:
    """The linear material is held to sums of NumPy's own, and the others must stay stable."""
    case, end = worker.case, worker.call("forward")
    if case.material != "linear":
        what, error, most = "it moves by", np.abs(end["pos"] - case.rest).max(), FARTHEST
    elif case.integrator == "implicit":
        what, error, most = "the residual is", linear_residual(case, end), RESIDUAL
    else:
        what, error, most = "it is off by", np.abs(end["pos"] - linear_end(case)).max(), AGREEMENT
    print(f"{name}, in {case.engine}: {what} {error:.1e}")
    if not error <= most:
        sys.exit(f"that is above {most}")


def against_genesis(_paths: Paths, repeats: int) -> None:
    rows = {}
    for name, case in CASES.items():
        cases = {
            f"{engine} {threads}": replace(case, engine=engine, threads=threads)
            for engine in ("pullback", "genesis")
            for threads in (1, 2)
        }
        with running(cases) as workers:
            ours, theirs = workers["pullback 1"], workers["genesis 1"]
            check_work(name, ours)
            check_work(name, theirs)
            jobs = [(worker, "forward") for worker in workers.values()] + [(ours, "gradient")]
            one, two, peer_one, peer_two, gradient = nanoseconds(jobs, repeats)
            version, fault = theirs.call("version"), theirs.call("gradient_fault")
        print(f"{name}: {version} " + (f"has no gradient: {fault}" if fault else "has a gradient"))
        speedups = [peer_one / one, min(peer_one, peer_two) / two]
        rows[name] = [one, two, peer_one, peer_two, *speedups, gradient, gradient / one]
    columns = dict.fromkeys(["pullback 1", "pullback 2", "Genesis 1", "Genesis 2"], ".1f")
    columns |= dict.fromkeys(
        ["speed-up 1", "speed-up 2", "value + gradient", "over forward"], ".1f"
    )
    title = f"{Case().count:,} tetrahedra on one and two threads [ns for each element and substep]."
    print_table(title, columns, rows, mean=False, heading="case")


def time_per_element(_paths: Paths, repeats: int) -> None:
    methods = ("forward", "gradient")
    with running({name: Case(lattice=lattice) for name, lattice in SIZES.items()}) as workers:
        jobs = [(worker, method) for worker in workers.values() for method in methods]
        times = np.reshape(nanoseconds(jobs, repeats), (-1, len(methods)))
    rows = {name: [*row, *row / times[0]] for name, row in zip(SIZES, times, strict=True)}
    columns = {"forward": ".1f", "value + gradient": ".1f", "ratio": ".2f", "with gradient": ".2f"}
    title = "Explicit and neo-Hookean, on one thread [ns for each element and substep]."
    print_table(title, columns, rows, mean=False, heading="tetrahedra")


def implicit_backward(_paths: Paths, repeats: int) -> None:
    cases = {"linear": IMPLICIT} | {
        f"neo-Hookean, twisted {twist} rad": replace(IMPLICIT, material="neohookean", twist=twist)
        for twist in (0.03, 0.3, 3.0)
    }
    with running(cases) as workers:
        jobs = [
            (worker, method) for worker in workers.values() for method in ("record", "backward")
        ]
        times = np.reshape(nanoseconds(jobs, repeats), (-1, 2)) * IMPLICIT.count / 1e6
    rows = {name: [*row, row[1] / row[0]] for name, row in zip(cases, times, strict=True)}
    columns = {"forward [ms]": ".1f", "backward [ms]": ".1f", "ratio": ".2f"}
    print_table("One implicit substep, on one thread.", columns, rows, mean=False, heading="case")


PLATE = """<pullback version="1"><fem name="plate" plane="xy" spacing="0.0043">
  <polygon points="0 0  1 0  1 1  0.6 1  0.55 0.4  0.45 0.4  0.4 1  0 1">
    <hole radius="0.1" centre="0.2 0.3"/><hole points="0.7 0.2  0.9 0.2  0.8 0.6"/>
  </polygon></fem></pullback>"""


def meshing(_paths: Paths, repeats: int) -> None:
    count = pb.loads(PLATE).fields["plate.von_mises"].shape[0]
    (seconds,) = medians(repeats, lambda: pb.loads(PLATE))
    cells = {"triangles": (count, ",.0f"), "seconds": (seconds, ".2f")}
    print_row("Loading a scene that meshes a polygon with a pocket and two holes.", "plate", cells)
