"""Each limit of docs/sizes.md is refused, by a command that has little address space."""

import os
import resource
import struct
import zipfile
from collections.abc import Callable
from pathlib import Path

import pytest
from command import pullback

ADDRESS_SPACE = 600_000_000
ULIMIT = "the limit on address space (ulimit -v) leaves"
BALL = "<body><freejoint/><geom size='.1'/></body>"
CUBE = "<shape type='box' size='.4 .4 .4' pos='0 0 .5' {}/>"


def refusal(folder: Path, *words: str, status: int = 2) -> str:
    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))

    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return str(pullback(*words, status=status, cwd=folder, preexec_fn=limit, env=one_thread).stderr)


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


REFUSED_SCENES = {
    "included file": (scene("<include file='large'/>"), "larger than the limit of 256 MiB"),
    "file of points": (scene("<mpm><points file='large'/></mpm>"), "limit of 256 MiB"),
    "nesting": (scene(world="<frame>" * 2000 + "</frame>" * 2000), "more than 2000 deep"),
    "links": (urdf_chain(1999), 'link "1998": links are nested more than 1998 deep'),
    "attributes": (
        "<mujoco " + " ".join(f"a{i}='1'" for i in range(1001)) + "/>",
        "an element has more than 1000 attributes",
    ),
    "copies": (copies(500_001, "<site/>"), "more than 1000000 elements"),
    "long separator": (copies(10_000, "<site name='a'/>", f"sep='{'x' * 10**5}'"), "1000 letters"),
    "long name": (copies(20_000, f"<site name='{'x' * 10**5}'/>"), "1000 letters"),
    "substeps": (scene("<option substeps='1000001'/>"), "may be at most 1000000"),
    "heights": (heights(16385), "nrow and ncol may be at most 16384"),
    "grid": (scene("<domain cell='1e-5'/>" + f"<mpm>{CUBE.format('')}</mpm>"), "131072 cells"),
    "material points": (particles("mpm", 0.004), ULIMIT),
    "liquid": (particles("sph", 0.004), ULIMIT),
    "elements": (solid(200), "a body may have 33554432"),
    "elements' memory": (solid(100), ULIMIT),
    "smoke": (scene("<smoke name='s' cells='800 800 800'/>"), "a scene may have 5e+08"),
    "smoke's memory": (scene("<smoke name='s' cells='300 300 300'/>"), ULIMIT),
}


@pytest.mark.parametrize("case", REFUSED_SCENES)
def test_a_scene_past_a_limit_is_refused_with_its_place(tmp_path: Path, case: str) -> None:
    text, reason = REFUSED_SCENES[case]
    (tmp_path / "main.xml").write_text(text)
    write_hollow_file(tmp_path / "large", 2**28 + 1)
    message = refusal(tmp_path, "info", "main.xml")
    assert "main.xml:1: " in message
    assert reason in message


def test_the_longest_chain_of_links_loads(tmp_path: Path) -> None:
    (tmp_path / "chain.urdf").write_text(urdf_chain(1998))
    assert "error" not in refusal(tmp_path, "info", "chain.urdf", status=0)


def test_includes_are_nested_100_deep_at_most(tmp_path: Path) -> None:
    for i in range(101):
        (tmp_path / f"{i}.xml").write_text(f"<mujoco><include file='{i + 1}.xml'/></mujoco>")
    (tmp_path / "101.xml").write_text("<mujoco/>")
    refusal(tmp_path, "info", "1.xml", status=0)
    assert "100.xml:1: includes are nested more than 100 deep" in refusal(tmp_path, "info", "0.xml")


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


@pytest.mark.parametrize(("steps", "reason"), [(10**8 + 1, "from 1 to 100000000"), (10**7, ULIMIT)])
def test_a_long_horizon_is_refused(tmp_path: Path, steps: int, reason: str) -> None:
    (tmp_path / "ball.xml").write_text(scene(world=BALL))
    (tmp_path / "task.xml").write_text(task(steps))
    message = refusal(tmp_path, "optimize", "task.xml")
    assert "task.xml:1: horizon: " in message
    assert reason in message


def test_a_run_has_a_limit_on_its_steps(tmp_path: Path) -> None:
    (tmp_path / "ball.xml").write_text(scene(world=BALL))
    assert str(10**12) in refusal(tmp_path, "run", "ball.xml", "--steps", str(10**12 + 1))


def test_a_snapshot_is_read_past_the_limit_on_files(tmp_path: Path) -> None:
    (tmp_path / "ball.xml").write_text(scene(world=BALL))
    write_hollow_file(tmp_path / "large", 2**28 + 1)
    message = refusal(tmp_path, "run", "ball.xml", "--resume", "large")
    assert "large: these bytes are not a snapshot" in message
