"""`identify` against SciPy's least squares with finite differences on MuJoCo rollouts.

Both minimise one residual: the quadruped's noisy logs less whole rollouts from the known start,
each channel over its noise. Both start 30% off, move the same coordinates within the same bounds,
and run on one thread. Each first runs to its own end. They are then timed until they first come
within 0.1% of the larger of the two residuals that they ended with.
"""

import sys
from contextlib import suppress
from pathlib import Path
from statistics import median
from time import perf_counter

import mujoco
import mujoco.rollout
import numpy as np
from report import Paths, print_table
from scipy.optimize import least_squares
from workload import Array

import pullback as pb

sys.path.append(str(Path(__file__).resolve().parents[2] / "examples" / "identify"))
import legged_robot as legged

MOST_REPEATS = 3  # SciPy takes minutes for 200
SLACK = 1.001
RANGE = 4  # each value stays within this factor of its start
DIFFERENCE = 1e-6  # in the logarithm of a value
TOLERANCE = 1e-10  # of both solvers, well below what those differences resolve


History = list[tuple[float, float]]  # seconds, and the least mean square by then


def two_hundred(model: pb.Model) -> list[legged.Entry]:
    joints, bodies = ("abduction", "hip", "knee"), ("trunk", "hip", "thigh", "shank")
    candidates = [
        *legged.thirty(model),
        *legged.entries(model, "body_mass", bodies),
        *legged.entries(model, "body_inertia", bodies, 0, 1, 2),
        *legged.entries(model, "body_ipos", bodies, 0, 1, 2),
        *legged.entries(model, "dof_armature", joints),
        *legged.entries(model, "dof_frictionloss", joints),
        *legged.entries(model, "jnt_stiffness", joints),
        *legged.entries(model, "actuator_gainprm", joints, 0),
        *legged.entries(model, "actuator_biasprm", joints, 1, 2),
        *legged.entries(model, "tendon_stiffness", "strap"),
        *legged.entries(model, "tendon_damping", "strap"),
        *legged.entries(model, "tendon_frictionloss", "strap"),
        *legged.entries(model, "geom_solref", "foot", 0, 1),
        *legged.entries(model, "geom_solimp", "foot", 0, 2),
        *legged.entries(model, "qpos_spring", "knee"),
        *legged.entries(model, "actuator_gear", joints, 0),
    ]
    chosen = [entry for entry in dict.fromkeys(candidates) if abs(model[entry[0]][entry[1]]) > 1e-9]
    return chosen[:200]


class Problem:
    def __init__(self, count: int) -> None:
        self.model = model = pb.load(legged.SCENE, tolerance=TOLERANCE)
        rng = np.random.default_rng(0)
        self.logs, self.sigma = legged.record(model, rng)
        self.chosen = legged.thirty(model) if count == 30 else two_hundred(model)
        if len(self.chosen) != count:
            sys.exit(f"the quadruped has {len(self.chosen)} such parameters, not {count}")
        self.start = legged.wrong_start(model, self.chosen, rng)
        self.first = np.array([self.start[field][index] for field, index in self.chosen])

    def identify(self, target: float = 0) -> History:
        """Ends once the mean square of the residual is at most `target`."""
        model, sigma = self.model, self.sigma
        names = [legged.name_of(model, entry) for entry in self.chosen]
        sigmas = [*sigma[:4], *sigma[3:]]  # an orientation has four entries
        channels = [f"{f}[{label}]" for f in ("qpos", "qvel") for label in model.fields[f].labels]
        limits = np.sort([self.first / RANGE, self.first * RANGE], axis=0).T
        began, history = perf_counter(), History()

        def watch(now: pb.Progress) -> bool:
            if now.loss is not None:
                history.append((perf_counter() - began, now.loss))
            return now.loss is not None and now.loss <= target

        fit = pb.identify(
            model,
            self.logs,
            names,
            values=self.start,
            keyframe="stand",
            start="scene",
            segment=np.inf,
            weights={name: 1 / own for name, own in zip(channels, sigmas, strict=True)},
            bounds={name: (own[0], own[1]) for name, own in zip(names, limits, strict=True)},
            log_scale=[name for name, own in zip(names, self.first, strict=True) if own > 0],
            threads=1,
            progress=watch,
        )
        return [*history, (perf_counter() - began, fit.loss)]


class ReachedError(Exception):
    """Ends SciPy's search."""


class Peer:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.model = model = mujoco.MjModel.from_xml_path(str(legged.SCENE))
        model.opt.tolerance = TOLERANCE
        # These shortcuts rest on the centres of mass that the file had.
        model.body_sameframe[:] = model.geom_sameframe[:] = 0
        model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_MIDPHASE)
        self.data = mujoco.MjData(model)
        mujoco.mj_resetDataKeyframe(model, self.data, 0)
        kind = mujoco.mjtState.mjSTATE_FULLPHYSICS
        self.start = np.empty(mujoco.mj_stateSize(model, kind))
        mujoco.mj_getState(model, self.data, self.start, kind)
        held = np.repeat([log["ctrl"] for log in problem.logs], legged.EVERY, axis=1)
        self.controls = np.ascontiguousarray(held[:, : legged.STEPS])
        self.qpos, self.qvel = (
            np.array([log[f] for log in problem.logs]) for f in ("qpos", "qvel")
        )
        self.pool = mujoco.rollout.Rollout(nthread=0)

    def residual(self, logarithms: Array) -> Array:
        problem, model = self.problem, self.model
        values = problem.first * np.exp(logarithms)
        for (field, index), value in zip(problem.chosen, values, strict=True):
            getattr(model, field)[index] = value
        mujoco.mj_setConst(model, self.data)
        states, _ = self.pool.rollout(model, self.data, self.start, self.controls)
        rows = np.insert(states[:, legged.EVERY - 1 :: legged.EVERY], 0, self.start, axis=1)
        qpos, qvel = rows[..., 1 : 1 + model.nq], rows[..., 1 + model.nq :][..., : model.nv]
        errors = [pb.qpos_subtract(problem.model, qpos, self.qpos), qvel - self.qvel]
        residual: Array = (np.concatenate(errors, axis=-1) / problem.sigma).ravel()
        return residual

    def mean_square(self, logarithms: Array) -> float:
        return float(np.mean(self.residual(logarithms) ** 2))

    def fit(self, target: float = 0) -> History:
        """The variables start at 1, since SciPy's differences and first step are relative."""
        began, history = perf_counter(), History([(0, np.inf)])

        def watched(x: Array) -> Array:
            residual = self.residual(x - 1)
            least = min(history[-1][1], float(np.mean(residual**2)))
            history.append((perf_counter() - began, least))
            if least <= target:
                raise ReachedError
            return residual

        start, reach = np.ones(len(self.problem.chosen)), np.log(RANGE)
        with suppress(ReachedError):
            least_squares(
                watched, start, bounds=(1 - reach, 1 + reach), diff_step=DIFFERENCE, ftol=1e-5
            )
        return history


def seconds_to(target: float, history: History) -> float:
    return next(seconds for seconds, loss in history if loss <= target)


def against_scipy(_paths: Paths, repeats: int) -> None:
    rows = {}
    for count in (30, 200):
        problem = Problem(count)
        peer = Peer(problem)
        truth = np.array([problem.model[field][index] for field, index in problem.chosen])
        if not abs(peer.mean_square(np.log(truth / problem.first)) - 1) < 0.05:
            sys.exit("with the true values, MuJoCo's residual is not the noise")
        ours, theirs = [problem.identify()], [peer.fit()]
        ends = [history[0][-1] for history in (theirs, ours)]
        target = SLACK * max(loss for _, loss in ends)
        for _ in range(min(repeats, MOST_REPEATS) - 1):
            ours.append(problem.identify(target))
            theirs.append(peer.fit(target))
        times = [median(seconds_to(target, run) for run in runs) for runs in (theirs, ours)]
        rows[f"{count} parameters"] = [target, *times, times[0] / times[1], *ends[0], *ends[1]]
    columns = {"residual": ".4f", "SciPy [s]": ".1f", "identify [s]": ".2f", "times faster": ".1f"}
    columns |= {"SciPy to its end [s]": ".1f", "its residual": ".4f"}
    columns |= {"identify to its end [s]": ".2f", "our residual": ".4f"}
    print_table("Fitting a quadruped to the same residual", columns, rows, mean=False)
