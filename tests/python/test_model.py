"""`load`, and what a model tells."""

import os
from importlib.metadata import version

import numpy as np
import pytest
from rigs import WALKER

import pullback as pb


def test_version_is_the_distributions():
    assert pb.__version__ == version("pullback")


@pytest.mark.parametrize("kind", [str, os.fsencode, lambda path: path])
def test_load_takes_any_path(scene_file, tmp_path, kind):
    path = scene_file(WALKER).rename(tmp_path / "a wälker.xml")
    assert pb.load(kind(path)).name == "test"


@pytest.mark.parametrize("value", [0.25, "0.25", np.float32(0.25), np.array(0.25)])
def test_an_override_is_a_number_or_text(scene_file, value):
    assert pb.load(scene_file(WALKER, 'timestep="0.1"'), timestep=value).timestep == 0.25


def test_an_override_keeps_every_digit(scene):
    assert scene(WALKER, timestep=1 / 480, iterations=50.0).timestep == 1 / 480


@pytest.mark.parametrize("value", [(1, 0, -2.5), np.array([1, 0, -2.5]), "1 0 -2.5"])
def test_an_override_is_a_sequence(scene, value):
    assert scene(WALKER, gravity=value)["gravity"].tolist() == [1, 0, -2.5]


@pytest.mark.parametrize(
    ("value", "falls"), [(False, True), ("disable", True), (np.False_, True), (True, False)]
)
def test_an_override_is_a_flag(scene, value, falls):
    assert (pb.rollout(scene(WALKER, contact=value), 300)["qpos"][-1, 2] < -1) == falls


@pytest.mark.parametrize(
    "override",
    [
        {"time_step": 0.1},
        {"timestep": "soon"},
        {"timestep": None},
        {"timestep": -1},
        {"timestep": float("nan")},
        {"gravity": (1, 2)},
        {"integrator": "leapfrog"},
    ],
)
def test_a_bad_override_is_named(scene, override):
    with pytest.raises(ValueError, match=next(iter(override))):
        scene(WALKER, **override)


def test_a_null_character_does_not_cut_a_path_short(scene_file):
    with pytest.raises(ValueError, match="null"):
        pb.load(f"{scene_file(WALKER)}\0.bak")


def test_load_warns_at_the_callers_line(scene_file):
    with pytest.warns(pb.PullbackWarning, match="PGS") as caught:
        pb.load(scene_file(WALKER, 'solver="PGS"'))
    assert caught[0].filename == __file__


def test_lenient_turns_a_refusal_into_a_warning(scene):
    muscle = WALKER + '<actuator><muscle joint="hip" lengthrange="0 1"/></actuator>'
    with pytest.raises(pb.UnsupportedError, match="muscle"):
        scene(muscle)
    with pytest.warns(pb.PullbackWarning, match="muscle"):
        assert scene(muscle, lenient=True).fields["qpos"].shape == (9,)


def test_a_field_describes_itself(walker):
    mass = walker.fields["body_mass"]
    assert (mass.name, mass.role, mass.shape, mass.unit) == ("body_mass", "parameter", (4,), "kg")
    assert mass.bounds == (0, np.inf)
    assert mass.labels == ("world", "trunk", "front", "rear")
    assert walker.fields["qpos"].labels[-2:] == ("shoulder", "hip")
    roles = [walker.fields[name].role for name in ("qpos", "ctrl", "xpos")]
    assert roles == ["state", "input", "output"]


def test_every_field_has_values_within_bounds_and_labels(walker):
    for name, field in walker.fields.items():
        values = walker[name]
        assert values.shape == field.shape
        assert len(field.labels) == field.shape[0]
        assert np.all((field.bounds[0] <= values) & (values <= field.bounds[1])), name


def test_values_are_a_new_array(walker):
    walker["gravity"][2] = 0
    assert walker["gravity"].tolist() == [0, 0, -9.81]


def test_a_wrong_name_is_a_value_error_and_a_key_error(walker):
    for look_up in (walker, walker.fields):
        with pytest.raises(ValueError, match="'body_mas'; did you mean 'body_mass'") as caught:
            look_up["body_mas"]
        assert isinstance(caught.value, KeyError)
        assert "body_mas" not in look_up
        assert "body_mass" in look_up
    assert walker.fields.get("body_mas") is None


def test_a_keyframe_starts_a_rollout(walker):
    assert list(walker.keyframes) == ["high"]
    walker.keyframes["high"]["qpos"][2] = 5
    out = pb.rollout(walker, 1, walker.keyframes["high"])
    assert (out["qpos"][0, 2], out["qvel"][0, 0]) == (1, 1)
    with pytest.raises(ValueError, match="low"):
        walker.keyframes["low"]


def test_reprs_tell_what_is_inside(walker):
    out, back = pb.vjp(walker, 3, {"gravity": [0, 0, -1]}, "qpos", envs=2)
    sim = pb.Simulation(walker)
    assert "qpos (9,)" in repr(walker)
    assert "parameter (4,) [kg]" in repr(walker.fields["body_mass"])
    assert "qpos (2, 4, 9)" in repr(out)
    assert "2 environments" in repr(out.state)
    assert "gravity" in repr(back)
    assert "0 s" in repr(sim)
    assert "step 0 of 0" in repr(pb.Tape(sim))
