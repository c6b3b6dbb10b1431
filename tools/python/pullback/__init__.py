"""Differentiable physics with exact, hand-written adjoints.

import pullback as pb

model = pb.load("hopper.xml")
out, back = pb.vjp(model, steps=200, values={"ctrl": u}, observe=["qpos"])
grads = back({"qpos": w})  # the gradient of sum(w * out["qpos"]) in u
"""

# NumPy goes first. Its BLAS may have the same library name as ours, and it cannot run on another.
import numpy as _numpy  # noqa: F401

from ._binding import lib as _lib
from ._distance import Distance, distance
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
from ._extension import get_include
from ._gradcheck import Gradcheck, GradcheckRow, gradcheck
from ._identify import Channel, Combination, Estimate, Fit, Trial, identify
from ._jacobian import Jacobians, jacobians
from ._job import Progress
from ._listener import Listener
from ._mesh import Mesh, MeshPart
from ._model import Field, Model, load, loads
from ._native import read_text as _read_text
from ._optimize import Cost, Optimum, Variable, optimize
from ._recorder import Recorder
from ._report import Replay, replay
from ._rollout import Backward, Trajectory, rollout, vjp
from ._simulation import Simulation
from ._state import State, reset
from ._surface import Surface, surface
from ._tangent import qpos_add, qpos_subtract
from ._tape import Tape, TapeStats
from ._vtk import SurfaceSeries, VtkSeries

__version__ = _read_text(_lib.pb_version())

__all__ = [
    "ArgumentError",
    "Backward",
    "Channel",
    "Combination",
    "Cost",
    "Distance",
    "DivergenceError",
    "Error",
    "Estimate",
    "Field",
    "FileError",
    "Fit",
    "Gradcheck",
    "GradcheckRow",
    "GradientError",
    "Jacobians",
    "Listener",
    "Mesh",
    "MeshPart",
    "Model",
    "Optimum",
    "OrderError",
    "Progress",
    "PullbackWarning",
    "Recorder",
    "Replay",
    "SceneError",
    "Simulation",
    "State",
    "Surface",
    "SurfaceSeries",
    "Tape",
    "TapeStats",
    "Trajectory",
    "Trial",
    "UnsupportedError",
    "Variable",
    "VtkSeries",
    "distance",
    "get_include",
    "gradcheck",
    "identify",
    "jacobians",
    "load",
    "loads",
    "optimize",
    "qpos_add",
    "qpos_subtract",
    "replay",
    "reset",
    "rollout",
    "surface",
    "vjp",
]

# Tracebacks name the package, not its private module.
for _class in (globals()[_name] for _name in __all__):
    if isinstance(_class, type) and issubclass(_class, Exception):
        _class.__module__ = __name__
