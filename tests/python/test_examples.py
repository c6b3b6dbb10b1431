"""The Python example, and the code in docs/python.md, run as they are written."""

import re
import runpy
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]


def test_the_throw_hits_its_target():
    names = runpy.run_path(ROOT / "examples" / "python" / "throw.py")
    assert np.linalg.norm(names["miss"]) < 1e-6


def test_the_manuals_two_ways_give_one_gradient(monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    manual = Path("docs/python.md").read_text(encoding="utf-8")
    for block in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(block, names)
    assert names["u_bar"].any()
    np.testing.assert_array_equal(names["u_bar"], names["grads"]["ctrl"])
