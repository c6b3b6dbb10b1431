"""Taking medians, and printing them."""

import os
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean, median
from time import perf_counter

Paths = dict[str, Path]


def keep_to_one_core(index: int = -1) -> None:
    """Call this before JAX starts: XLA has no setting for its threads, but counts the cores."""
    os.sched_setaffinity(0, {sorted(os.sched_getaffinity(0))[index]})


def medians(repeats: int, *jobs: Callable[[], object], warm: bool = False) -> list[float]:
    """Each job's median time [s]. The jobs take turns, so that the machine's drift hits all.
    Unless they are `warm`, a first round is not counted."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(repeats if warm else 1 + repeats):
        for job, job_times in zip(jobs, times, strict=True):
            began = perf_counter()
            job()
            job_times.append(perf_counter() - began)
    return [median(job_times[-repeats:]) for job_times in times]


def print_table(
    title: str,
    columns: dict[str, str],
    rows: dict[str, list[float]],
    mean: bool = True,
    heading: str = "model",
) -> None:
    """A Markdown table. `columns` gives each heading's number format."""
    if mean:
        means = [geometric_mean(column) for column in zip(*rows.values(), strict=True)]
        rows = rows | {"geometric mean": means}
    cells = [[heading, *columns]]
    cells += [[name, *map(format, row, columns.values())] for name, row in rows.items()]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    print(f"\n{title}\n")
    for name, *numbers in cells:
        padded = [name.ljust(widths[0]), *map(str.rjust, numbers, widths[1:])]
        print(f"| {' | '.join(padded)} |", flush=True)


def print_row(title: str, name: str, cells: dict[str, tuple[float, str]]) -> None:
    """A table of one row. `cells` gives each heading's number and its format."""
    columns = {heading: style for heading, (_, style) in cells.items()}
    print_table(title, columns, {name: [value for value, _ in cells.values()]}, mean=False)
