"""The hot functions of a value + gradient, against the machine's limits.

perf samples their time. Valgrind counts how often each instruction runs and how often it misses a
model of the last cache, and objdump tells which instructions are arithmetic.
"""

import json
import os
import platform
import re
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from report import Paths, print_table

from pullback import _binding

LIBRARY = Path(_binding.__file__)
ROUNDS = {"humanoid": 100, "neohookean": 15, "plastic": 15, "FEM": 30, "SPH": 60}  # for perf
SHOWN = 8
CACHE_LINE = 64  # [B]
REGISTER_BYTES = {"xmm": 16, "ymm": 32}
ARITHMETIC = re.compile(
    r"v?(?:(fn?m(?:add|sub)+\d+)|h?(?:add|sub)+|mul|div|sqrt|min|max)([sp])([sd]) .*([xy]mm)"
)


def output(*command: object) -> str:
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    words = list(map(str, command))
    run = subprocess.run(words, capture_output=True, text=True, env=one_thread)
    if run.returncode:
        sys.exit(f"{' '.join(words)} failed:\n{run.stderr[-2000:]}")
    return run.stdout


def work(*words: object) -> list[object]:
    return [sys.executable, "-Wignore", Path(__file__).with_name("kernel_work.py"), *words]


def operations_in(instruction: str) -> int:
    """Every lane counts, used or not, and a fused multiply and add counts twice."""
    match = ARITHMETIC.match(instruction)
    if not match:
        return 0
    fused, packing, precision, register = match.groups()
    lanes = REGISTER_BYTES[register] // (8 if precision == "d" else 4) if packing == "p" else 1
    return lanes * (2 if fused else 1)


def disassemble() -> dict[int, tuple[str, int]]:
    """Each address's function and operations."""
    listing, function = {}, ""
    for line in output("objdump", "-d", "--no-show-raw-insn", LIBRARY).splitlines():
        if heading := re.match(r"[0-9a-f]+ <([^.>]*).*>:$", line):
            function = heading[1]
        elif row := re.match(r" +([0-9a-f]+):\t(.*)", line):
            listing[int(row[1], 16)] = function, operations_in(row[2])
    return listing


def nanoseconds(command: list[object], folder: Path) -> Counter[str]:
    """In each of the library's functions."""
    samples = folder / "perf.data"
    output("perf", "record", "-e", "cpu-clock:u", "-o", samples, *command)
    spent: Counter[str] = Counter()
    for line in output("perf", "script", "-i", samples, "-F", "period,ip,sym,dso").splitlines():
        period, _, function, *_ = line.split()
        if LIBRARY.name in line:
            spent[function.split(".")[0]] += int(period)
    return spent


def counts(
    command: list[object], folder: Path, listing: dict[int, tuple[str, int]]
) -> dict[str, Counter[str]]:
    """In the last round: each function's instructions, operations, and bytes from memory."""
    dump = folder / "callgrind.out"
    flags = ["--dump-instr=yes", "--dump-line=no", "--compress-strings=no", "--compress-pos=no"]
    flags += ["--cache-sim=yes", "--zero-before=pb_version", f"--callgrind-out-file={dump}"]
    output("valgrind", "--tool=callgrind", *flags, *command)
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    is_ours, events = False, []
    lines = iter(dump.read_text().splitlines())
    for line in lines:
        if line.startswith("events:"):
            events = line.split()[1:]
        elif line.startswith("ob="):
            is_ours = LIBRARY.name in line
        elif line.startswith("calls="):
            next(lines)  # the callee's cost
        elif is_ours and line.startswith("0x"):
            address, *numbers = line.split()
            seen = Counter(dict(zip(events, map(int, numbers), strict=False)))
            function, operations = listing[int(address, 16)]
            totals[function].update(
                instructions=seen["Ir"],
                operations=operations * seen["Ir"],
                bytes=CACHE_LINE * (seen["DLmr"] + seen["DLmw"]),
            )
    return totals


def against_limits(paths: Paths, _repeats: int) -> None:
    if platform.machine() != "x86_64":
        print("\nThe kernels are not profiled: their instructions are read as x86-64's.")
        return
    listing = disassemble()
    if "%zmm" in output("objdump", "-d", LIBRARY):
        print("\nThe kernels are not profiled: Valgrind cannot run this build's AVX-512.")
        return
    for case, rounds in ROUNDS.items():
        with TemporaryDirectory() as folder:
            done = counts(work(case, 2, paths["humanoid"]), Path(folder), listing)
            limits = json.loads(output(*work("limits")))
            spent = nanoseconds(work(case, rounds, paths["humanoid"]), Path(folder))
        hot = {name: (time, done[name]) for name, time in spent.most_common(SHOWN)}
        hot["all"] = spent.total(), sum((done[name] for name in spent), Counter())
        print_table(
            f"Value + gradient, {case}: shares [%] of the library's time, of "
            f"{limits['operations']:.0f} operations a nanosecond, and of {limits['bytes']:.0f} "
            "bytes a nanosecond.",
            dict.fromkeys(["time", "arithmetic", "memory"], ".0f") | {"instructions / ns": ".1f"},
            {
                name: [
                    100 * time / spent.total(),
                    *(100 * count[kind] * rounds / time / limits[kind] for kind in limits),
                    count["instructions"] * rounds / time,
                ]
                for name, (time, count) in hot.items()
            },
            mean=False,
            heading="function",
        )
