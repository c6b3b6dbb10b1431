"""Differentiable physics with exact, hand-written adjoints.

import pullback as pb

model = pb.load("hopper.xml")
out, back = pb.vjp(model, steps=200, values={"ctrl": u}, observe=["qpos"])
grads = back({"qpos": w})  # the gradient of sum(w * out["qpos"]) in u
"""

from ._binding import lib as _lib
from ._errors import (
    ArgumentError,
    DivergenceError,
    Error,
    FileError,
    GradientError,
    OrderError,
    PullbackWarning,
    SceneError,
    UnsupportedError,
)
from ._jacobian import Jacobians, jacobians
from ._model import Field, Model, load, loads
from ._native import read_text as _read_text
from ._rollout import Backward, Trajectory, rollout, vjp
from ._simulation import Simulation
from ._state import State
from ._tangent import qpos_add, qpos_subtract
from ._tape import Tape, TapeStats
from ._gradcheck import *
from ._report import *
from ._identify import *
from ._optimize import *

__version__ = _read_text(_lib.pb_version())

__all__ = [
    "ArgumentError",
    "Backward",
    "DivergenceError",
    "Error",
    "Field",
    "FileError",
    "GradientError",
    "Jacobians",
    "Model",
    "OrderError",
    "PullbackWarning",
    "SceneError",
    "Simulation",
    "State",
    "Tape",
    "TapeStats",
    "Trajectory",
    "UnsupportedError",
    "jacobians",
    "load",
    "loads",
    "qpos_add",
    "qpos_subtract",
    "rollout",
    "vjp",
]

# Tracebacks name the package, not its private module.
for _class in (globals()[_name] for _name in __all__):
    if isinstance(_class, type) and issubclass(_class, Exception):
        _class.__module__ = __name__
