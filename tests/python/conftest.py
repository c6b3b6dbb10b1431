"""Fixtures that write scenes to files and load them."""

import signal
from itertools import count

import pytest
from rigs import PENDULUMS, WALKER

import pullback as pb

# A shell starts a background job with SIGINT ignored, and every process of the tests of Ctrl-C
# would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def scene_file(tmp_path):
    numbers = count()

    def write(body, option=""):
        path = tmp_path / f"scene{next(numbers)}.xml"
        path.write_text(f'<mujoco model="test"><option {option}/>{body}</mujoco>')
        return path

    return write


@pytest.fixture
def scene(scene_file):
    """Loads what stands inside <mujoco>, with `load`'s keywords."""
    return lambda body, **overrides: pb.load(scene_file(body), **overrides)


@pytest.fixture
def walker(scene):
    return scene(WALKER)


@pytest.fixture
def pendulums(scene):
    return scene(PENDULUMS, timestep=0.01)
