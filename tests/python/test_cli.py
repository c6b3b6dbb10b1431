"""What the subcommands share, and `pullback info`."""

import re
from pathlib import Path

import pytest
from command import (
    BALL,
    CARTPOLE,
    ODD_NAME,
    ODD_SCENE,
    QUADRUPED,
    pullback,
    pullback_json,
    write_scene,
)

COMMANDS = ["info", "run", "gradcheck"]


def values_of(field, *words, scene=CARTPOLE):
    return pullback_json("info", scene, "--fields", field, *words)["fields"][0]["values"]


def test_version_and_overview():
    assert re.fullmatch(r"pullback \d+\.\d+\.\d+\n", pullback("--version").stdout)
    overview = pullback("--help").stdout
    assert all(name in overview for name in COMMANDS)
    assert pullback(status=2).stderr == overview


@pytest.mark.parametrize("name", [*COMMANDS, "optimize", "identify", "mesh"])
def test_the_manual_has_every_flag(name):
    own = ["meshes", "surfaces"] if name == "mesh" else [name]
    pages = [Path(__file__).parents[2] / "docs" / f"{page}.md" for page in ("cli", *own)]
    manual = "".join(page.read_text() for page in pages if page.exists())
    flags = re.findall(r"^  (--\w+)", pullback(name, "--help").stdout, re.MULTILINE)
    assert "--json" in flags
    mark = "`(--)?" if name == "optimize" else "`--"  # the search's attributes are flags too
    assert [flag for flag in flags if not re.search(mark + flag[2:], manual)] == []


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["walk"], "unknown command 'walk'"),
        (["run"], "a scene file is needed"),
        (["run", BALL, BALL], "second scene"),
        (["run", "missing.xml"], "missing.xml"),
        (["info", BALL, "--steps", 1], "unknown flag '--steps'"),
        (["run", BALL, "--step", 1], "unknown flag '--step'"),
        (["run", BALL, "--steps", "--json"], "--steps needs a value"),
        (["run", BALL, "--json=1"], "--json takes no value"),
        (["run", BALL, "--steps", "1.5"], "whole number"),
        (["run", BALL, "--steps", "9" * 30], "at most"),
        (["run", BALL, "--every", 0], "from 1 up"),
        (["run", BALL, "--duration", "nan"], "--duration"),
        (["run", BALL, "--steps", 1, "--duration", 1], "not both"),
        (["run", BALL, "--observe", "qpos,nope"], "nope"),
        (["run", BALL, "--observe", "nope*"], "matches 'nope*'"),
        (["run", BALL, "--keyframe", "nope"], "nope"),
        (["run", BALL, "--option", "nope=1"], "nope"),
        (["run", BALL, "--option", "timestep"], "NAME=VALUE"),
        (["run", BALL, "--set", "timestep=1"], "--option"),
        (["run", BALL, "--set", "qvel=1,2"], "2 numbers for 6 entries"),
        (["run", BALL, "--set", "qvel=1x"], "'1x' is not a number"),
        (["run", BALL, "--set", "qvel=nan"], "NaN"),
        (["run", BALL, "--set", "body_mass[ball]=-1"], "bounds"),
        (["run", BALL, "--set", "body_mass[bal]=1"], "no entry 'bal'"),
        (["run", BALL, "--set", "xpos=1"], "output"),
        (["run", BALL, "--output", "out.txt"], ".csv, .npz or .pvd"),
        (["run", BALL, "--output", "missing/out.csv"], "missing/out.csv"),
        (["gradcheck", BALL, "--steps", 0], "from 1 up"),
        (["gradcheck", BALL, "--wrt", "xpos"], "xpos cannot be checked"),
        (["gradcheck", BALL, "--observe", "gravity"], "gravity cannot be observed"),
        (["gradcheck", BALL, "--wrt", "ctrl"], "no field with any entries"),
    ],
)
def test_bad_usage_is_named(words, message, tmp_path):
    result = pullback(*words, status=2, cwd=tmp_path)
    assert message in result.stderr
    assert result.stdout == ""
    assert list(tmp_path.iterdir()) == []


def test_a_bad_scene_is_named_by_file_and_line(tmp_path):
    scene = write_scene(tmp_path, "<mujoco>\n<worldbody>\n<geom size='x'/></worldbody></mujoco>")
    assert f"{scene}:3" in pullback("info", scene, status=2).stderr


def test_lenient_turns_missing_physics_into_a_warning(tmp_path):
    scene = write_scene(tmp_path, ODD_SCENE.replace("<joint ", '<joint stiffness="1 1" '))
    assert "not supported" in pullback("info", scene, status=2).stderr
    assert "pullback: warning: " in pullback("info", scene, "--lenient").stderr
    assert "not supported" in pullback_json("info", scene, "--lenient")["warnings"][0]


def test_info_describes_every_field():
    info = pullback_json("info", QUADRUPED)
    assert (info["pullback_format"], info["timestep"], info["keyframes"]) == (1, 0.002, ["stand"])
    assert (info["sizes"]["state"], info["warnings"]) == (19 + 18 + 4, [])
    mass = next(field for field in info["fields"] if field["name"] == "body_mass")
    assert (mass["role"], mass["shape"], mass["unit"]) == ("parameter", [14], "kg")
    assert (mass["bounds"], mass["labels"][1]) == ([0, None], "trunk")

    table = pullback("info", QUADRUPED).stdout
    assert all(f"\n{field['name']} " in table for field in info["fields"])
    assert re.search(r"body_mass +parameter +14 +kg +>= 0 +world, trunk", table)


def test_info_shows_values():
    assert values_of("body_mass") == [0, 1, 0.2]
    assert values_of("qpos", "--keyframe", "tilted") == [0, 0.5]
    assert values_of("site_xpos") == [pytest.approx([0, 0, 0.4])]
    table = pullback("info", CARTPOLE, "--fields", "body_*s").stdout
    assert re.search(r"body_mass\[pole\] +0.2\n", table)
    assert re.search(r"body_pos\[cart\] +0 +0 +1\n", table)


def test_set_takes_a_field_a_label_or_an_entry():
    assert values_of("qpos", "--set", "qpos=1,2") == [1, 2]
    assert values_of("qpos", "--set=qpos=-3") == [-3, -3]
    assert values_of("qpos", "--set", "qpos[slide]=1", "--keyframe", "tilted") == [1, 0.5]
    changes = ["--set", "body_pos[cart]=1 2 3", "--set", "body_pos[cart][1]=5"]
    assert values_of("body_pos", *changes)[1] == [1, 5, 3]


def test_any_label_stays_text(tmp_path):
    scene = write_scene(tmp_path, ODD_SCENE)
    words = ["info", scene, "--fields", "qpos", "--set", f"qpos[{ODD_NAME}]=2"]
    field = pullback_json(*words)["fields"][0]
    assert (field["labels"], field["values"]) == ([ODD_NAME], [2])
    assert 'qpos[=1+1, "é"?;x]  2\n' in pullback(*words).stdout


@pytest.mark.parametrize("words", [["--version"], *([name, BALL] for name in COMMANDS)])
def test_a_full_disk_fails_the_job(words):
    with Path("/dev/full").open("w") as full:
        assert "No space left" in pullback(*words, stdout=full, status=1).stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_takes_threads(command):
    line = [command, CARTPOLE, *([] if command == "info" else ["--steps", 2])]
    assert pullback(*line, "--threads", 1).returncode == 0
    refused = pullback(*line, "--threads", 0, status=2)
    assert "--threads" in refused.stderr
