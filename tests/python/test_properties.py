"""Random scenes have right gradients and the same bits. properties.py runs any number more."""

import numpy as np
import pytest
from properties import WRITERS, Case, check, load
from slopes import judge_slope

import pullback as pb


@pytest.mark.parametrize(("kind", "count"), [("tree", 20), ("mix", 36), ("instruments", 10)])
def test_small_scenes_have_right_gradients_and_the_same_bits(kind, count):
    outcomes = [check(kind, seed) for seed in range(count)]
    verdicts = [outcome.verdict for outcome in outcomes]
    notes = {seed: outcome.notes for seed, outcome in enumerate(outcomes) if outcome.notes}
    assert not {"wrong", "changed"} & set(verdicts), notes
    assert verdicts.count("right") >= 0.9 * count, notes
    assert sum(outcome.has_contact() for outcome in outcomes) >= 0.7 * count


# Under Newton's method, CG and SAP, forces that cancel keep these residuals above the tolerance.
@pytest.mark.parametrize("seed", [1079, 708, 1910])
def test_a_solve_that_idles_at_round_off_has_converged(seed):
    outcome = check("tree", seed)
    assert outcome.verdict == "right", outcome.notes


@pytest.mark.parametrize("kind", ["forest", "fine"])
def test_a_scene_that_threads_share_has_the_same_bits(kind):
    outcome = check(kind, 0)
    assert outcome.verdict == "same", outcome.notes


@pytest.mark.parametrize(("name", "factor"), [("gravity", 1.0001), ("dof_armature", 0)])
def test_a_planted_fault_is_traced_to_its_field(name, factor):
    case = Case(load(WRITERS["tree"](1)), 1)
    case.gradients[name] = factor * case.gradients[name]
    wrong = [field for field, verdict in case.outcome().fields.items() if verdict == "wrong"]
    assert wrong == [name]


def test_a_planted_bit_is_found():
    case = Case(pb.loads(WRITERS["tree"](1)), 1)
    case.gradients["gravity"][0] = np.nextafter(case.gradients["gravity"][0], np.inf)
    changes = list(case.changed_bits())
    assert len(changes) >= 3
    assert all(change.endswith("gravity") for change in changes)


@pytest.mark.parametrize(
    ("excess", "size", "verdict"),
    [
        (lambda x: 30 * x**2 + 1e3 * x**3, 1, "right"),
        (lambda x: max(x - 3e-8, 0), 1, "right"),  # a kink nearby
        (lambda x: max(x, 0), 1, "rough"),
        (lambda x: 1e-3 * (x > 0), 1, "rough"),
        (lambda x: 1e-9 * np.sin(1e9 * x) - x, 1, "rough"),
        (lambda x: np.nan, 1, "rough"),
        (lambda x: 0, 0, "inert"),
        (lambda x: 1e-5 * x + 30 * x**2, 1, "wrong"),
        (lambda x: 1e-3 * x + max(x - 3e-7, 0), 1, "wrong"),
    ],
)
def test_kinks_are_told_from_wrong_slopes(excess, size, verdict):
    assert judge_slope(excess, size, lambda: 1e-14)[0] == verdict
