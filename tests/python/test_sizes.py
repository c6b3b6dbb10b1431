"""Each limit of docs/sizes.md is refused, by a command that has little address space."""

import os
import re
import resource
import struct
import subprocess
import sys
import zipfile
from collections.abc import Callable
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from command import pullback

ADDRESS_SPACE = 600_000_000
ULIMIT = "the limit on address space (ulimit -v) leaves"
BALL = "<body><freejoint/><geom size='.1'/></body>"
CUBE = "<shape type='box' size='.4 .4 .4' pos='0 0 .5' {}/>"


def refusal(folder: Path, *words: str, status: int = 2, space: int = ADDRESS_SPACE) -> str:
    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (space, space))

    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return str(pullback(*words, status=status, cwd=folder, preexec_fn=limit, env=one_thread).stderr)


def stated_limits() -> dict[str, list[int]]:
    """The numbers in each row of the manual's table."""
    manual = (Path(__file__).resolve().parents[2] / "docs" / "sizes.md").read_text()
    table = manual.split("## ")[1].replace("10¹²", str(10**12))
    return {
        what: [int(n.replace(",", "")) for n in re.findall(r"\d[\d,]*", most)]
        for what, most in re.findall(r"^\| (.*) \| (.*) \|$", table, re.M)[1:]
    }


LIMITS = stated_limits()


def row_of(words: str) -> str:
    (row,) = (what for what in LIMITS if words in what)
    return row


def most(words: str, which: int = 0) -> int:
    return LIMITS[row_of(words)][which]


def scene(rest: str = "", world: str = "") -> str:
    return f"<pullback version='1'><worldbody>{world}</worldbody>{rest}</pullback>"


def task(horizon: int, cost: str = "") -> str:
    return (
        f"<task version='1'><scene file='ball.xml'/><horizon steps='{horizon}'/>"
        f"<variable entries='qvel'/><cost entries='qpos' {cost}/></task>"
    )


def urdf_chain(count: int) -> str:
    links = "".join(f"<link name='{i}'/>" for i in range(count))
    joints = "".join(
        f"<joint name='{i}' type='fixed'><parent link='{i - 1}'/><child link='{i}'/></joint>"
        for i in range(1, count)
    )
    return f"<robot name='chain'>{links}{joints}</robot>"


def heights(side: int) -> str:
    asset = f"<asset><hfield name='h' nrow='{side}' ncol='{side}' size='1 1 1 1'/></asset>"
    return scene(asset, "<geom type='hfield' hfield='h'/>")


def solid(side: int) -> str:
    return scene("<fem name='f'>" + CUBE.format(f"counts='{side} {side} {side}'") + "</fem>")


def particles(tag: str, spacing: float) -> str:
    return scene(f"<{tag} name='p' spacing='{spacing}'>{CUBE.format('')}</{tag}>")


def copies(count: int, contents: str, more: str = "") -> str:
    return scene(world=f"<replicate count='{count}' {more}>{contents}</replicate>")


def write_hollow_file(path: Path, size: int) -> None:
    with path.open("wb") as file:
        file.truncate(size)


def each(count: int, text: str) -> str:
    return "".join(text.format(i=i) for i in range(count))


def sensing(sensors: str, rest: str = "") -> str:
    world = each(17, "<body name='b{i}'><geom name='g{i}' type='box' size='1 1 1'/></body>")
    return scene(f"<sensor>{sensors}</sensor>{rest}", world + "<site name='s'/>")


def pad(markers: str, samples: int = 1) -> str:
    return sensing(
        f"<pad name='p' geom='g0' {markers}><track body='b1' samples='{samples}'/></pad>"
    )


def signal(length: int, steps: float) -> str:
    delayed = f"<option timestep='1'/><signal name='w' entries='sensordata' max_delay='{steps}'/>"
    return sensing(f"<user dim='{length}'/>", delayed)


def readings(count: int) -> str:
    return sensing("<user dim='10000'/>" * (count // 10_000) + f"<user dim='{count % 10_000}'/>")


def temperatures(count: int) -> str:
    grid = "<temperature name='t{i}' body='b{i}' cells='1024 1024 1'/>"
    return sensing(each(-(-count // 2**20), grid))


def attached(count: int, depth: int) -> str:
    """Each file attaches the next, and the first does so many times."""

    def holding(i: int, times: int) -> str:
        asset = f"<asset><model name='m' file='{i}.xml'/></asset>"
        return scene(asset, each(times, "<attach model='m' prefix='{i}'/>"))

    for i in range(1, depth + 1):
        Path(f"{i}.xml").write_text(holding(i + 1, 1) if i < depth else scene())
    return holding(1, count)


def included(depth: int) -> str:
    for i in range(1, depth + 1):
        inner = f"<include file='{i + 1}.xml'/>" if i < depth else ""
        Path(f"{i}.xml").write_text(f"<mujoco>{inner}</mujoco>")
    return scene("<include file='1.xml'/>")


def naming_large_file(text: str) -> Callable[[int], str]:
    def make(mebibytes: int) -> str:
        write_hollow_file(Path("large"), (mebibytes - 1 << 20) + 1)
        return scene(text)

    return make


def hull(count: int) -> str:
    """A spiral on a sphere, so that each point is a corner."""
    z, turn = np.linspace(-0.99, 0.99, count), np.pi * (3 - 5**0.5) * np.arange(count)
    points = np.stack([np.cos(turn) * (1 - z * z) ** 0.5, np.sin(turn) * (1 - z * z) ** 0.5, z], 1)
    mesh = f"<mesh name='m' vertex='{' '.join(map(str, points.round(9).ravel().tolist()))}'/>"
    return scene(f"<asset>{mesh}</asset>", "<geom type='mesh' mesh='m'/>")


def lattice(tag: str) -> Callable[[int], str]:
    return lambda count: particles(tag, 0.799 / count ** (1 / 3))


class Limit(NamedTuple):
    row: str  # words of it
    make: Callable[[int], str]  # a scene with that many
    reason: str  # with {} for the limit
    which: int = 0  # of the row's numbers


HYBRID = "<hybrid name='h{i}' body='b0'/>"
SCENE_LIMITS = {
    "included file": Limit(
        "other file",
        naming_large_file("<include file='large'/>"),
        "larger than the limit of {} MiB",
    ),
    "file of points": Limit(
        "other file", naming_large_file("<mpm><points file='large'/></mpm>"), "limit of {} MiB"
    ),
    "nesting": Limit(
        "depth of elements",
        lambda n: scene(world="<frame>" * (n - 2) + "</frame>" * (n - 2)),
        "more than {} deep",
    ),
    "links": Limit("URDF", urdf_chain, 'link "{0}": links are nested more than {0} deep'),
    "attributes": Limit(
        "attributes",
        lambda n: "<mujoco" + each(n, " a{i}='1'") + "/>",
        "an element has more than {} attributes",
    ),
    "includes": Limit("`<include>`", included, "includes are nested more than {} deep"),
    "attachments' depth": Limit(
        "depth of `<attach>`", lambda n: attached(1, n), "attached more than {} deep"
    ),
    "attachments": Limit(
        "models that", lambda n: attached(n, 1), "more than {} models are attached"
    ),
    "copies": Limit(
        "`<replicate>`", lambda n: copies(n // 2 + 1, "<site/>"), "more than {} elements"
    ),
    "sensordata": Limit("`sensordata`", readings, "sensordata would have more than {} entries"),
    "contact sensor": Limit(
        "`num`", lambda n: sensing(f"<contact num='{n}'/>"), "num must be from 1 to {}"
    ),
    "user sensor": Limit(
        "`num`", lambda n: sensing(f"<user dim='{n}'/>"), "dim must be from 0 to {}"
    ),
    "lidar": Limit(
        "rays",
        lambda n: sensing(f"<lidar name='l' site='s' rays='{n} 1'/>"),
        "rays takes whole numbers from 1 up, whose product is at most {}",
    ),
    "camera": Limit(
        "rays",
        lambda n: sensing(f"<depth name='d' site='s' resolution='1 {n}'/>"),
        "resolution takes whole numbers from 1 up, whose product is at most {}",
    ),
    "samples": Limit(
        "samples", lambda n: pad("markers='2 2'", n), "samples must be from 0 to {} in all"
    ),
    "grid of markers": Limit(
        "samples", lambda n: pad(f"markers='{n} 1'"), "whose product is at most {}"
    ),
    "listed markers": Limit(
        "listed", lambda n: pad(f"points='{'0 0 1 ' * n}'"), "at most {} points"
    ),
    "temperatures": Limit(
        "temperatures",
        lambda n: sensing(f"<temperature name='t' body='b0' cells='1 {n} 1'/>"),
        "whose product is at most {}",
    ),
    "all temperatures": Limit(
        "temperatures", temperatures, "all grids together may have {} cells", 1
    ),
    "delay": Limit("signal's delay", lambda n: signal(1, n), "may be at most {} steps"),
    "history": Limit(
        "signal's history", lambda n: signal(10_000, n / 10_000), "more than {:g} numbers"
    ),
    "hull": Limit("hull", hull, "has 65536 vertices; the most is {}"),
    "heights": Limit("height field", heights, "nrow and ncol may be at most {}"),
    "material points": Limit("particles", lattice("mpm"), "a solver may have {} in all"),
    "smoothed particles": Limit("particles", lattice("sph"), "a solver may have {} in all"),
    "grid": Limit(
        "points' grid",
        lambda n: scene(
            f"<domain cell='1' lower='-1 -1 0' upper='{n - 1} 9 9'/><mpm>{CUBE.format('')}</mpm>"
        ),
        "{} cells",
    ),
    "elements": Limit(
        "a body or a mesh", lambda n: solid(ceil((n / 5) ** (1 / 3))), "a body may have {}"
    ),
    "smoke": Limit(
        "smoke",
        lambda n: scene("<smoke name='s' cells='{0} {0} {0}'/>".format(ceil(n ** (1 / 3)))),
        "a scene may have {:g}",
    ),
    "hybrids": Limit(
        "`<hybrid>`", lambda n: sensing("", each(n, HYBRID)), "a scene may have {} of them"
    ),
    "substeps": Limit(
        "substeps", lambda n: scene(f"<option substeps='{n}'/>"), "may be at most {}"
    ),
}


def test_each_stated_limit_has_a_test() -> None:
    others = "a log in a file", "steps of a task", "`pullback run`"
    tested = {row_of(words) for words in (*(limit.row for limit in SCENE_LIMITS.values()), *others)}
    assert tested == set(LIMITS)


@pytest.mark.parametrize("case", SCENE_LIMITS)
def test_a_scene_past_a_limit_is_refused_with_its_place(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, case: str
) -> None:
    row, make, reason, which = SCENE_LIMITS[case]
    is_slow = case in ("hull", "attachments")  # the C tests have these two refusals as well
    if is_slow and not os.environ.get("PULLBACK_SLOW_TESTS"):
        pytest.skip("it takes seconds to reach the limit")
    monkeypatch.chdir(tmp_path)
    Path("main.xml").write_text(make(most(row, which) + 1))
    message = refusal(tmp_path, "info", "main.xml", space=(1 + is_slow) * ADDRESS_SPACE)
    assert ".xml:1: " in message
    assert reason.format(most(row, which)) in message


@pytest.mark.parametrize("case", ["nesting", "links", "includes", "attachments' depth"])
def test_the_deepest_scene_loads(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, case: str
) -> None:
    monkeypatch.chdir(tmp_path)
    Path("main.xml").write_text(SCENE_LIMITS[case].make(most(SCENE_LIMITS[case].row)))
    assert "error" not in refusal(tmp_path, "info", "main.xml", status=0)


LARGE_SCENES = {
    "long separator": (copies(10_000, "<site name='a'/>", f"sep='{'x' * 10**5}'"), "1000 letters"),
    "long name": (copies(20_000, f"<site name='{'x' * 10**5}'/>"), "1000 letters"),
    "material points": (particles("mpm", 0.004), ULIMIT),
    "liquid": (particles("sph", 0.004), ULIMIT),
    "elements": (solid(100), ULIMIT),
    "smoke": (scene("<smoke name='s' cells='300 300 300'/>"), ULIMIT),
}


@pytest.mark.parametrize("case", LARGE_SCENES)
def test_a_scene_that_would_fill_the_memory_is_refused_with_its_place(
    tmp_path: Path, case: str
) -> None:
    text, reason = LARGE_SCENES[case]
    (tmp_path / "main.xml").write_text(text)
    message = refusal(tmp_path, "info", "main.xml")
    assert "main.xml:1: " in message
    assert reason in message


def test_a_step_that_runs_out_of_memory_says_for_what(tmp_path: Path) -> None:
    """The matrix of 1,500 links of one tree is dense, and would take 650 MB."""
    links = each(
        1500, "<body name='b{i}'><inertial pos='0 0 0' mass='1' diaginertia='1 1 1'/></body>"
    )
    cloth = "<cloth name='c' integrator='implicit'><rectangle size='1' counts='40 40'/></cloth>"
    ties = each(1500, "<attachment matter='c' vertices='{i}' body='b{i}'/>")
    (tmp_path / "main.xml").write_text(scene(cloth + ties, f"<body><freejoint/>{links}</body>"))
    message = refusal(tmp_path, "run", "main.xml", "--output", "rows.csv", status=1)
    assert "step 0: out of memory for the ties between vertices and links: let fewer" in message
    assert ULIMIT in message
    assert [path.name for path in tmp_path.iterdir()] == ["main.xml"]


LONG_RECORDING = """
import re, resource, sys, pullback as pb
model = pb.loads(sys.argv[1])
size = int(re.search(r"VmSize:(.*)kB", open("/proc/self/status").read())[1]) << 10
resource.setrlimit(resource.RLIMIT_AS, (size + 20_000_000,) * 2)
def record(**budget):
    pb.vjp(model, 1000, {"qvel": model["qvel"]}, ["qpos"], every=1000, threads=1, **budget)
record(memory=5e6)
print("fits")
record()
"""


def test_a_tape_that_runs_out_of_memory_asks_for_a_smaller_budget() -> None:
    balls = copies(50, BALL, "offset='1 0 0'")
    ended = subprocess.run(
        [sys.executable, "-c", LONG_RECORDING, balls], capture_output=True, text=True
    )
    assert ended.stdout == "fits\n"
    assert re.search(r"step \d+: out of memory for the tape, which holds 0.0\d+ GB", ended.stderr)
    assert f"give it less `memory`, and it will recompute more; {ULIMIT}" in ended.stderr


def test_a_load_that_runs_out_of_memory_names_the_file_and_the_limit(tmp_path: Path) -> None:
    (tmp_path / "main.xml").write_text(heights(16384))
    assert f"main.xml: out of memory: {ULIMIT}" in refusal(tmp_path, "info", "main.xml", status=1)


def write_boastful_archive(path: Path) -> None:
    """Its directory says that the one member unpacks to 4 GB."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("time.npy", bytes(1000))
    size = struct.pack("<I", 1000)
    path.write_bytes(path.read_bytes().replace(size, struct.pack("<I", 4 * 10**9)))


@pytest.mark.parametrize("write", [lambda p: write_hollow_file(p, 10**9), write_boastful_archive])
def test_a_log_may_be_as_large_as_the_memory(tmp_path: Path, write: Callable[[Path], None]) -> None:
    (tmp_path / "ball.xml").write_text(scene(world=BALL))
    (tmp_path / "task.xml").write_text(task(10, "file='log'"))
    write(tmp_path / "log")
    assert f"log: out of memory: {ULIMIT}" in refusal(tmp_path, "optimize", "task.xml", status=1)


LONGEST_TASK = most("steps of a task")


@pytest.mark.parametrize(
    ("steps", "reason"), [(LONGEST_TASK + 1, f"from 1 to {LONGEST_TASK}"), (10**7, ULIMIT)]
)
def test_a_long_horizon_is_refused(tmp_path: Path, steps: int, reason: str) -> None:
    (tmp_path / "ball.xml").write_text(scene(world=BALL))
    (tmp_path / "task.xml").write_text(task(steps))
    message = refusal(tmp_path, "optimize", "task.xml")
    assert "task.xml:1: horizon: " in message
    assert reason in message


def test_a_run_has_a_limit_on_its_steps(tmp_path: Path) -> None:
    (tmp_path / "ball.xml").write_text(scene(world=BALL))
    steps = most("`pullback run`")
    assert str(steps) in refusal(tmp_path, "run", "ball.xml", "--steps", str(steps + 1))


def test_a_snapshot_is_read_past_the_limit_on_files(tmp_path: Path) -> None:
    (tmp_path / "ball.xml").write_text(scene(world=BALL))
    write_hollow_file(tmp_path / "large", 2**28 + 1)
    message = refusal(tmp_path, "run", "ball.xml", "--resume", "large")
    assert "large: these bytes are not a snapshot" in message
