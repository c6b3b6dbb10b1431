"""How loading and stepping grow with the count of each kind of thing."""

import os
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from math import nan
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from growth_scenes import KINDS, Kind
from report import Paths, print_table

import pullback as pb

FACTORS = (1, 10, 100)
PATIENCE = 0.5  # [s] after which a job is not repeated


def least_time(job: Callable[[], object], repeats: int) -> float:
    """[ms] of the processor, which other work on the machine disturbs less than it does a clock."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < PATIENCE:
        began = process_time()
        job()
        times.append(process_time() - began)
    return 1e3 * min(times)


def times_at(kind: Kind, factor: int, repeats: int) -> tuple[float, float]:
    with TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore", pb.PullbackWarning)
        os.chdir(folder)
        text = kind.make(factor * kind.usual)
        Path("main.xml").write_text(text)
        if text.startswith("<task"):
            return least_time(partial(pb.optimize, "main.xml", threads=1), repeats), nan
        loading = least_time(partial(pb.load, "main.xml"), repeats)
        model = pb.load("main.xml")
        simulation = pb.Simulation(model, threads=1)

        def step() -> object:
            simulation.step()
            return kind.reading and simulation.get(kind.reading)

        step()
        return loading, least_time(step, repeats) / model.substeps


def growth(_paths: Paths, repeats: int, names: Sequence[str] = tuple(KINDS)) -> None:
    rows, start = {}, Path.cwd()
    for name in names:
        loads, steps = zip(*(times_at(KINDS[name], f, repeats) for f in FACTORS), strict=True)
        rows[name] = [KINDS[name].usual, *loads, *steps]
    os.chdir(start)
    columns = {f"{job} x{factor}": ".4g" for job in ("load", "substep") for factor in FACTORS}
    title = "Milliseconds of one processor, at a usual count and at multiples of it."
    print_table(title, {"usual": ",.0f"} | columns, rows, mean=False, heading="count of")
