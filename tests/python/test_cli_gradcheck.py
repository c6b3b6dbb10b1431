"""`pullback gradcheck`: its table, its JSON and its exit status."""

import re

from command import BALL, CARTPOLE, QUADRUPED, pullback, pullback_json


def rows_of(*words):
    return pullback_json("gradcheck", *words)["rows"]


def test_every_field_of_the_quadruped_is_right_but_those_that_cannot_act():
    result = pullback("gradcheck", QUADRUPED)
    assert result.stderr == ""
    for field in pullback_json("info", QUADRUPED)["fields"]:
        name = field["name"]
        if field["role"] != "output" and field["labels"]:
            # It meets no clamp, and has no medium and no sensors.
            idle = r"jnt_actfrcrange|actuator_\w+range|wind|magnetic|site_quat"
            verdict = "no effect" if re.fullmatch(idle, name) else "right"
            assert re.search(rf"\n{name} +\d+ +{verdict}", result.stdout), name
    assert "0 non-smooth, 0 wrong" in result.stdout
    assert "trusted" not in result.stdout
    assert re.search(r"\nrollout and gradient +[\d.]+ ms", result.stdout)


def test_entries_are_named():
    words = ["--wrt", "body_mass,ctrl", "--observe", "qpos", "--duration", 0.2]
    rows = rows_of(CARTPOLE, "--each-entry", *words)
    assert {row["entry"]: row["verdict"] for row in rows} == {
        "body_mass[world]": "no effect",
        "body_mass[cart]": "right",
        "body_mass[pole]": "right",
        "ctrl[push]": "right",
    }
    assert rows[-1]["counts"]["right"] == 20


def test_a_tie_is_non_smooth_and_no_failure():
    words = ["--steps", 20, "--wrt", "geom_friction", "--set", "geom_friction=0.7"]
    table = pullback("gradcheck", QUADRUPED, *words).stdout
    assert re.search(r"non-smooth .* 5 of 57, geom_friction\[\w+\]\[0\]", table)


def test_a_control_that_is_set_is_held():
    rows = rows_of(CARTPOLE, "--wrt", "ctrl", "--set", "ctrl=2", "--steps", 10)
    assert rows[0]["verdict"] == "no effect"


def test_settle_reaches_the_contact():
    words = [BALL, "--wrt", "geom_solimp", "--steps", 10]
    assert rows_of(*words)[0]["verdict"] == "no effect"
    assert rows_of(*words, "--settle", 68)[0]["verdict"] == "right"


def test_the_seed_alone_decides_a_row():
    words = [CARTPOLE, "--steps", 20, "--wrt"]
    first = rows_of(*words, "ctrl")
    assert rows_of(*words, "qvel,ctrl")[1:] == first
    assert rows_of(*words, "ctrl", "--seed", 1) != first


def test_a_capped_solver_warns_and_fails():
    words = ["--wrt", "qvel,body_mass", "--option", "iterations=1"]
    result = pullback("gradcheck", QUADRUPED, "--steps", 10, *words, status=1)
    assert re.search("warning: .*iteration", result.stderr)
    assert "WRONG" in result.stdout


def test_a_rollout_that_diverges_fails_the_job():
    result = pullback("gradcheck", CARTPOLE, "--set", "qfrc_applied=1e300", status=1)
    assert "step 0" in result.stderr
