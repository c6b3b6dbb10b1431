"""The Python examples run as they are written.

The two policies check themselves, and tools/test-frameworks runs them.
"""

import runpy
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]


def test_the_throw_hits_its_target():
    names = runpy.run_path(ROOT / "examples" / "python" / "throw.py")
    assert np.linalg.norm(names["miss"]) < 1e-6


def test_the_fit_finds_the_masses_and_the_damping():
    pytest.importorskip("scipy")
    names = runpy.run_path(ROOT / "examples" / "python" / "fit.py")
    assert np.abs(names["guess"] / names["truth"] - 1).min() > 0.2
    np.testing.assert_allclose(names["fitted"], names["truth"], rtol=0.01)
    assert names["result"].fun == pytest.approx(1, abs=0.05)  # only the noise is left


def test_mpc_swings_up_and_recovers_from_the_knock():
    names = runpy.run_path(ROOT / "examples" / "python" / "mpc.py")
    offsets, knock = np.abs(names["history"] - names["GOAL"]), names["KNOCK_AT"]
    assert offsets[0, 1] > 3 and offsets[knock:, 1].max() > 0.05
    assert offsets[knock - 1].max() < 0.02 and offsets[-1].max() < 0.02
    assert offsets[:, 0].max() < 1.8  # the cart never meets the end of the rail


def test_the_squash_gives_the_modulus_and_the_yield_stress():
    names = runpy.run_path(ROOT / "examples" / "python" / "squash.py")
    assert names["attempt"] > 2
    np.testing.assert_allclose(names["fitted"], names["truth"], rtol=1e-4)
