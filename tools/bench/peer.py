"""The same work, as MuJoCo does it."""

import sys
from pathlib import Path
from time import perf_counter

import mujoco
import mujoco.rollout
import numpy as np
from workload import ITERATIONS, LINE_SEARCH_ITERATIONS, STEPS, Array, Workload

import pullback as pb

VERSION: str = mujoco.__version__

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
        self.states = np.empty((1, STEPS, self.start.size))
        self.pool = mujoco.rollout.Rollout(nthread=0)  # runs on the calling thread

    def forward(self) -> None:
        """One call into MuJoCo's own C++ loop, with its checks skipped and the output in place."""
        self.pool.rollout(
            [self.model],
            [self.data],
            self.start,
            self.controls[None],
            nstep=STEPS,
            state=self.states,
            skip_checks=True,
        )

    def seconds_in_differences(self) -> float:
        """The time in mjd_transitionFD, one-sided, for the A and B of every step.

        The rollout itself and the products of the chain rule are not counted.
        """
        model, data = self.model, self.data
        size = 2 * model.nv + model.na
        a, b = np.empty((size, size)), np.empty((size, model.nu))
        mujoco.mj_resetData(model, data)
        seconds = 0.0
        for control in self.controls:
            data.ctrl[:] = control
            began = perf_counter()
            mujoco.mjd_transitionFD(model, data, 1e-6, False, a, b, None, None)
            seconds += perf_counter() - began
            mujoco.mj_step(model, data)
            if data.solver_niter.max() >= ITERATIONS:
                raise SystemExit("MuJoCo stopped on its iteration cap")
        return seconds

    def disagreement(self, ours: Workload, steps: int = 20, stride: int = 100) -> float:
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
        for first in range(0, STEPS, stride):
            controls = self.controls[first : first + steps]
            values = {"qpos": qpos[first], "qvel": qvel[first], "ctrl": controls}
            out = pb.rollout(ours.model, steps, values, "qpos")
            worst = max(worst, np.abs(out["qpos"] - qpos[first : first + steps + 1]).max())
        return worst
