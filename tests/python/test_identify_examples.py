"""The examples of identify reach their figures. Those on measured data need ../shared/data."""

import os
import sys
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "examples" / "identify"))

import cube_tosses  # noqa: E402
import driven_pendulum  # noqa: E402
import free_pendulum  # noqa: E402
import legged_robot  # noqa: E402


def measured(folder, pattern):
    files = sorted((ROOT.parent / "shared" / "data" / folder).glob(pattern))
    if not files:
        pytest.skip(f"the measured data are in ../shared/data/{folder}, which is not here")
    return files


def test_a_quadruped_comes_back_with_honest_errors():
    fit, scores = legged_robot.recover(seed=0)
    assert len(scores) == 30 and 0.5 < np.sqrt(np.mean(scores**2)) < 2
    assert all(own.error < 0.03 * abs(own.value) for own in fit.estimates.values())


def test_the_free_pendulum():
    pieces = measured("multiarm-double-pendulum", "id_*.csv")
    held_out, published = pieces[2::3], free_pendulum.published()
    fit = free_pendulum.fit([piece for piece in pieces if piece not in held_out], held_out)
    assert free_pendulum.ratios(fit.values) == pytest.approx(
        [0.491347, 0.556846, 58.9617, 27.9032], rel=0.02
    )
    assert fit.notes[0].startswith("Only ratios are known")
    for piece, printed in zip(held_out, [[0.0178, 0.0195], [0.0065, 0.0094]], strict=True):
        assert free_pendulum.replay_errors(published, piece) == pytest.approx(printed, abs=1e-4)
        assert (free_pendulum.replay_errors(fit.values, piece) <= printed).all()


def test_the_driven_pendulum():
    fit = driven_pendulum.fit(measured("dfki-double-pendulum", "*_measured.csv"))
    shoulder = list(driven_pendulum.terms(fit.values).values())[:3]
    assert shoulder == pytest.approx([0.1346, 0.3491, 0.0333], rel=0.1)


@pytest.mark.skipif(not os.environ.get("PULLBACK_SLOW_TESTS"), reason="set PULLBACK_SLOW_TESTS=1")
def test_the_cube():
    tosses = [cube_tosses.read_toss(path) for path in measured("contactnets-cube", "toss_*.csv")]
    fits = [cube_tosses.fit(tosses[fold::2]) for fold in (0, 1)]
    scores = [cube_tosses.score(fits[fold].values, tosses[1 - fold :: 2]) for fold in (0, 1)]
    loss, position, _ = np.mean(scores, axis=0)
    assert loss <= 0.30 and position <= 0.20
