"""One process with PyTorch's threads, in any order, before and after a fork."""

from importlib.util import find_spec

import pytest
from test_neighbours import check

pytestmark = pytest.mark.skipif(not find_spec("torch"), reason="PyTorch is not installed")


@pytest.mark.parametrize(
    "steps",
    [
        "torch scipy.linalg pullback torch fork pullback torch",
        "pullback torch scipy.linalg pullback fork torch pullback",
    ],
)
def test_threads_work_in_any_order(steps):
    check(steps)


def test_a_child_may_be_the_first_to_import():
    check("torch fork pullback", keeps_threads=False)
