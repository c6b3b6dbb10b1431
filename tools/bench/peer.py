"""The same work, as MuJoCo does it."""

import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from time import perf_counter

import mujoco
import mujoco.rollout
import numpy as np
from workload import ITERATIONS, LINE_SEARCH_ITERATIONS, Array, Workload

import pullback as pb

VERSION: str = mujoco.__version__
AGREEMENT = 1e-4  # in qpos [m, rad] after 20 steps, with both solvers at the file's tolerance
RESUMED = ("qpos", "qvel", "ctrl", "qacc_warmstart")

# By default MuJoCo prints its warnings among the tables, and leaves a log file behind.
mujoco.set_mju_user_warning(lambda message: print(f"MuJoCo: {message}", file=sys.stderr))


class Peer:
    def __init__(self, path: Path, controls: Array) -> None:
        self.model = model = mujoco.MjModel.from_xml_path(str(path))
        model.opt.integrator = mujoco.mjtIntegrator.mjINT_EULER
        model.opt.solver = mujoco.mjtSolver.mjSOL_NEWTON
        model.opt.iterations, model.opt.ls_iterations = ITERATIONS, LINE_SEARCH_ITERATIONS
        model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_SENSOR)  # pullback computes none
        self.data = mujoco.MjData(model)
        self.controls = controls

        kind = mujoco.mjtState.mjSTATE_FULLPHYSICS  # time, qpos, qvel, act
        self.start = np.empty((1, mujoco.mj_stateSize(model, kind)))
        mujoco.mj_getState(model, self.data, self.start[0], kind)
        self.states = np.empty((1, len(controls), self.start.size))
        self.pool = mujoco.rollout.Rollout(nthread=0)  # runs on the calling thread

    def forward(self) -> None:
        """One call into MuJoCo's own C++ loop, with its checks skipped and the output in place."""
        self.pool.rollout(
            [self.model],
            [self.data],
            self.start,
            self.controls[None],
            nstep=len(self.controls),
            state=self.states,
            skip_checks=True,
        )

    def steps(self) -> Iterator[int]:
        """The rollout, with a pause before each step. Exits unless every solve converges."""
        mujoco.mj_resetData(self.model, self.data)
        for step, control in enumerate(self.controls):
            self.data.ctrl[:] = control
            yield step
            mujoco.mj_step(self.model, self.data)
            if self.data.solver_niter.max() >= ITERATIONS:
                raise SystemExit("MuJoCo stopped on its iteration cap")

    def mean_contacts(self) -> float:
        return fmean(self.data.ncon for _ in self.steps())

    def seconds_in_differences(self) -> float:
        """The time in mjd_transitionFD, one-sided, for the A and B of every step.

        The rollout itself and the products of the chain rule are not counted.
        """
        model, data = self.model, self.data
        size = 2 * model.nv + model.na
        a, b = np.empty((size, size)), np.empty((size, model.nu))
        seconds = 0.0
        for _ in self.steps():
            began = perf_counter()
            mujoco.mjd_transitionFD(model, data, 1e-6, False, a, b, None, None)
            seconds += perf_counter() - began
        return seconds

    def states_in_contact(self, every: int) -> dict[str, Array]:
        """Members of mjData before some steps of the rollout. `ncon` is the step's before."""
        rows = [
            {name: np.array(getattr(self.data, name)) for name in (*RESUMED, "ncon")}
            for step in self.steps()
            if step % every == 0 and self.data.ncon > 0
        ]
        return {name: np.array([row[name] for row in rows]) for name in rows[0]}

    def jacobians(self, states: dict[str, Array]) -> tuple[Array, Array]:
        """A and B at each of the states, by one-sided differences."""
        model, data = self.model, self.data
        count, size = len(states["qpos"]), 2 * model.nv + model.na
        a, b = np.empty((count, size, size)), np.empty((count, size, model.nu))
        members = [(getattr(data, name), states[name]) for name in RESUMED]
        for index in range(count):
            for member, rows in members:
                member[:] = rows[index]
            mujoco.mjd_transitionFD(model, data, 1e-6, False, a[index], b[index], None, None)
        return a, b

    def disagreement(self, ours: Workload, steps: int = 20) -> float:
        """The largest difference in qpos over short runs from states all along MuJoCo's rollout.

        Whole rollouts cannot be compared: they are chaotic.
        """
        self.forward()
        if self.data.warning.number.any():
            raise SystemExit("MuJoCo's rollout ended early")
        nq, nv = self.model.nq, self.model.nv
        states = np.concatenate([self.start, self.states[0]])
        qpos, qvel = states[:, 1 : 1 + nq], states[:, 1 + nq : 1 + nq + nv]
        worst = 0.0
        for first in range(0, len(self.controls), len(self.controls) // 10):
            controls = self.controls[first : first + steps]
            values = {"qpos": qpos[first], "qvel": qvel[first], "ctrl": controls}
            out = pb.rollout(ours.model, steps, values, "qpos")
            worst = max(worst, np.abs(out["qpos"] - qpos[first : first + steps + 1]).max())
        return worst
