"""`--set` with patterns, ranges and lists of entries."""

import pytest
from command import BALL, CARTPOLE, pullback, pullback_json


@pytest.mark.parametrize(
    ("scene", "assignment", "wanted"),
    [
        (CARTPOLE, "body_mass[?o?e]=3", {"body_mass": [0, 1, 3]}),
        (CARTPOLE, "body_mass[1:]=3,4", {"body_mass": [0, 3, 4]}),
        (CARTPOLE, "qpos[hinge],qpos[slide]=1 2", {"qpos": [2, 1]}),
        (CARTPOLE, "qpos[0], qvel[hinge], qpos[1]=1,2,3", {"qpos": [1, 3], "qvel": [0, 2]}),
        (CARTPOLE, "body_pos[1:][0]=5,6", {"body_pos": [[0, 0, 0], [5, 0, 1], [6, 0, 0]]}),
        (BALL, "qvel[ball]=2", {"qvel": [2] * 6}),
        (BALL, "qvel[ball.r*]=1,2,3", {"qvel": [0, 0, 0, 1, 2, 3]}),
    ],
)
def test_numbers_go_to_the_entries_in_the_order_named(scene, assignment, wanted):
    info = pullback_json("info", scene, "--fields", ",".join(wanted), "--set", assignment)
    assert {field["name"]: field["values"] for field in info["fields"]} == wanted


@pytest.mark.parametrize(
    ("assignment", "words"),
    [
        ("qpos[1:]=1,2", "2 numbers for 1 entry"),
        ("qpos=", "0 numbers for 2 entries"),
        ("qpos[1:5]=1", "no entry '1:5'"),
        ("body_pos[cart][3]=1", "indices from 0 to 2"),
        ("qpos[slide]", "FIELD=VALUES"),
    ],
)
def test_a_bad_assignment_is_named(assignment, words):
    message = pullback("info", CARTPOLE, "--set", assignment, status=2).stderr
    assert f"--set {assignment}: " in message
    assert words in message
