"""What kernels.py runs under its tools: kernel_work.py CASE ROUNDS [FILE], or `limits`."""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import fem_case
import fem_pullback
import mpm_case
import mpm_pullback
import numpy as np
import sph_case
import sph_pullback
from report import medians
from workload import Workload, load, moving_controls

from pullback._binding import lib


def robot(path: str) -> Callable[[], object]:
    model = load(Path(path))
    return Workload(model, moving_controls(model)).gradient


def gradient_of(case: str, path: str) -> Callable[[], object]:
    if case == "humanoid":
        return robot(path)
    if case == "FEM":
        return fem_pullback.Engine(fem_case.Case()).gradient
    if case == "SPH":
        return sph_pullback.Engine(
            sph_case.Case(lattice=(20, 25, 25), precision="double", step=0.0016)
        ).gradient
    return mpm_pullback.Engine(mpm_case.Case(material=case)).gradient


def limits() -> dict[str, float]:
    """Operations and bytes in a nanosecond: of a large matrix product, and of a large copy."""
    side, length = 2000, 2**25
    matrix, source, target = np.ones((side, side)), np.ones(length), np.ones(length)
    product, copy = medians(5, lambda: matrix @ matrix, lambda: np.copyto(target, source))
    return {"operations": 2e-9 * side**3 / product, "bytes": 2e-9 * source.nbytes / copy}


if __name__ == "__main__":
    if sys.argv[1] == "limits":
        print(json.dumps(limits()))
    else:
        gradient = gradient_of(sys.argv[1], sys.argv[3])
        gradient()
        lib.pb_version()  # here Valgrind starts its counts again, with memory and caches warm
        for _ in range(int(sys.argv[2]) - 1):
            gradient()
