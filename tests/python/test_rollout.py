"""`rollout`: values, rows, states and batches."""

import pickle
from collections.abc import Mapping

import numpy as np
import pytest
from rigs import assert_same_bits, everything, noise

import pullback as pb


def test_row_k_belongs_to_k_timesteps(scene):
    model = scene('<worldbody><body><joint type="slide"/><geom size="1"/></body></worldbody>')
    out = pb.rollout(model, steps=5, values={"qvel": [2]}, observe=["qvel"])
    assert isinstance(out, Mapping)
    assert list(out) == ["qvel"]
    np.testing.assert_allclose(out["qvel"][:, 0], 2 - 9.81 * model.timestep * np.arange(6))


def test_by_default_the_states_are_observed(walker):
    shapes = {name: rows.shape for name, rows in pb.rollout(walker, 3).items()}
    assert shapes == {"qpos": (4, 9), "qvel": (4, 8), "act": (4, 0)}


def test_what_is_left_out_keeps_the_files_value(walker):
    plain = pb.rollout(walker, 40)
    changed = {"body_mass": 2 * walker["body_mass"], "ctrl": noise(40, 2), "qvel": noise(8)}
    assert not np.array_equal(pb.rollout(walker, 40, changed)["qpos"], plain["qpos"])
    assert_same_bits(pb.rollout(walker, 40), plain)
    assert_same_bits(pb.rollout(walker, 40, everything(walker, 40)), plain)


def test_row_k_has_input_k_and_the_last_row_the_last(walker):
    controls = noise(4, 2)
    rows = pb.rollout(walker, 4, {"ctrl": controls}, "ctrl")["ctrl"]
    np.testing.assert_array_equal(rows, controls[[0, 1, 2, 3, 3]])


def test_an_output_belongs_to_its_rows_state(walker):
    out = pb.rollout(walker, 30, observe=["qpos", "xpos"])
    np.testing.assert_array_equal(out["xpos"][:, 1], out["qpos"][:, :3])


@pytest.mark.parametrize("every", [1, 4, 7, 20, 21])
def test_every_keeps_some_rows_and_the_same_end(walker, every):
    run = {"steps": 20, "values": {"ctrl": noise(20, 2)}, "observe": ["qvel", "site_xpos"]}
    whole, sparse = pb.rollout(walker, **run), pb.rollout(walker, every=every, **run)
    assert_same_bits(sparse, {name: rows[::every] for name, rows in whole.items()})
    assert sparse.state == whole.state


def test_no_steps_give_the_start(walker):
    values = {"qvel": noise(8), "ctrl": np.empty((0, 2))}
    for every in (0, 1):  # every=steps asks for the two ends
        out = pb.rollout(walker, 0, values, ["qvel", "xpos"], every=every)
        assert_same_bits(out, {"qvel": values["qvel"][None], "xpos": walker["xpos"][None]})


def test_empty_fields_can_be_given_and_observed(pendulums):
    values = {"act": [], "ctrl": np.empty((3, 0)), "geom_size": np.empty((0, 3))}
    out, back = pb.vjp(pendulums, 3, values, ["act", "site_xpos"], envs=2)
    assert (out["act"].shape, out["site_xpos"].shape) == ((2, 4, 0), (2, 4, 0, 3))
    assert [gradient.shape for gradient in back(out).values()] == [(0,), (3, 0), (0, 3)]


def unaligned(array):
    return np.frombuffer(b" " + array.tobytes(), offset=1).reshape(array.shape)


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        unaligned,
        lambda array: array.astype(np.int16),
        lambda array: array.astype(np.float32),
        lambda array: array.astype(">f8"),
        lambda array: np.repeat(array, 2, axis=0)[::2],
    ],
)
def test_any_array_of_numbers_will_do(walker, convert):
    controls = np.round(2 * noise(6, 2))
    expected = pb.rollout(walker, 6, {"ctrl": controls})
    assert_same_bits(pb.rollout(walker, np.int64(6), {"ctrl": convert(controls)}), expected)


def test_a_pickled_state_goes_on_with_the_same_bits(walker):
    controls = noise(90, 2)
    whole = pb.rollout(walker, 90, {"ctrl": controls})
    state = pickle.loads(pickle.dumps(pb.rollout(walker, 50, {"ctrl": controls[:50]}).state))
    rest = pb.rollout(walker, 40, {"ctrl": controls[50:]}, start=state)
    assert_same_bits(rest, {name: rows[50:] for name, rows in whole.items()})
    assert rest.state == whole.state != state


def test_values_override_the_start(walker):
    first = pb.rollout(walker, 10)
    second = pb.rollout(walker, 1, {"qvel": np.ones(8)}, start=first.state)
    np.testing.assert_array_equal(second["qpos"][0], first["qpos"][-1])
    np.testing.assert_array_equal(second["qvel"][0], np.ones(8))


def test_parameters_and_inputs_are_no_part_of_a_state(walker):
    state = pb.rollout(walker, 2, {"gravity": [0, 0, 0], "ctrl": np.ones((2, 2))}).state
    out = pb.rollout(walker, 1, observe=["ctrl", "qvel"], start=state)
    assert not out["ctrl"].any()
    assert out["qvel"][1, 2] - out["qvel"][0, 2] == pytest.approx(-9.81 * walker.timestep, rel=0.1)


@pytest.mark.parametrize("envs", [1, 2, 3, 8])  # 2, 3 and 8 are also lengths of the fields
def test_a_batch_equals_its_solo_runs(walker, envs):
    own = {"ctrl": noise(envs, 40, 2), "qvel": 0.1 * noise(envs, 8)}
    shared = {"gravity": [0.5, 0, -9], "qfrc_applied": noise(40, 8)}
    batch = pb.rollout(walker, 40, own | shared, envs=envs)
    assert batch.failed.tolist() == [False] * envs
    for env in range(envs):
        solo = pb.rollout(walker, 40, {name: value[env] for name, value in own.items()} | shared)
        assert_same_bits(solo, {name: rows[env] for name, rows in batch.items()})
        assert solo.state == batch.state[env]


def test_a_batch_starts_from_one_state_or_from_one_each(walker):
    states = pb.rollout(walker, 30, {"ctrl": noise(3, 30, 2)}, envs=3).state
    solo = [pb.rollout(walker, 10, start=states[env])["qpos"] for env in range(3)]
    for start, order in [
        (states, [0, 1, 2]),
        (states[1], [1] * 3),
        (list(states)[::-1], [2, 1, 0]),
    ]:
        rows = pb.rollout(walker, 10, start=start, envs=3)["qpos"]
        np.testing.assert_array_equal(rows, [solo[env] for env in order])
