"""One process with other libraries' OpenMP and BLAS, in any order, before and after a fork."""

import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest


@cache
def run(steps):
    """The hash of each run of pullback, and how many threads the process had after the last."""
    program = Path(__file__).with_name("neighbours.py")
    result = subprocess.run(
        [sys.executable, program, *steps.split()], capture_output=True, text=True, timeout=300
    )
    assert result.returncode == 0, result.stderr
    lines = [line.split() for line in result.stdout.splitlines()]
    return {digest for digest, _ in lines}, int(lines[-1][1])


def check(steps, keeps_threads=True):
    digests, threads = run(steps)
    assert digests == run("pullback")[0]
    assert threads >= 5 or not keeps_threads


@pytest.mark.parametrize(
    "steps",
    [
        "pullback numpy.linalg scipy.linalg fork pullback scipy.linalg fork pullback",
        "scipy.linalg openmp pullback limit pullback fork pullback openmp",
        "import openmp fork pullback",
        "numpy.linalg fork pullback",
    ],
)
def test_threads_work_in_any_order(steps):
    check(steps)


def test_a_child_may_be_the_first_to_import():
    check("openmp fork pullback fork pullback", keeps_threads=False)
