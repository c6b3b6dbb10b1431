"""The block of material points in pullback."""

from collections.abc import Iterable
from time import perf_counter

import numpy as np
from fresh import memory_bytes
from mpm_case import (
    CELL,
    DENSITY,
    GRAVITY,
    OBSERVED,
    POISSON,
    SPACING,
    SUBSTEP,
    SUBSTEPS,
    YIELD,
    YOUNG,
    Arrays,
    Case,
    yielding_share,
)
from worker import given_case, serve

import pullback as pb


def words(numbers: Iterable[float]) -> str:
    return " ".join(map(str, numbers))


def scene(case: Case) -> str:
    half = SPACING * np.array(case.lattice) / 2
    yields = f'yield="{YIELD}"' if case.is_plastic else ""
    return f"""<pullback version="1">
      <option timestep="{SUBSTEP * SUBSTEPS}" substeps="{SUBSTEPS}" gravity="0 0 {-GRAVITY}"/>
      <domain cell="{CELL}" lower="0 0 0" upper="{words([CELL * case.cells] * 3)}" walls="slip"/>
      <mpm name="block" material="{case.material}" density="{DENSITY}" young="{YOUNG}"
           poisson="{POISSON}" {yields} spacing="{SPACING}" sampling="regular">
        <shape type="box" size="{words(half)}" pos="{words(case.corner + half)}"/>
      </mpm>
    </pullback>"""


class Engine:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.model = pb.loads(scene(case))
        moduli = ["young", "poisson"] + ["yield"] * case.is_plastic
        self.values = {f"block.{name}": value for name, value in case.start().items()}
        self.values |= {f"block.{name}": self.model[f"block.{name}"] for name in moduli}
        self.weights = {
            f"block.{name}": np.stack([np.zeros_like(last), last])
            for name, last in case.weights().items()
        }
        self.counters: dict[str, float] = {}

    def version(self) -> str:
        return f"pullback {pb.__version__}"

    def last(self, names: Iterable[str]) -> Arrays:
        steps, observed = self.case.steps, [f"block.{name}" for name in names]
        out = pb.rollout(
            self.model, steps, self.values, observed, every=steps, threads=self.case.threads
        )
        return {name.removeprefix("block."): out[name][-1] for name in observed}

    def forward(self) -> Arrays:
        return self.last(OBSERVED)

    def gradient(self) -> Arrays:
        case = self.case
        _, back = pb.vjp(
            self.model,
            case.steps,
            self.values,
            list(self.weights),
            every=case.steps,
            threads=case.threads,
            memory=case.memory,
        )
        gradients = back(self.weights)
        stats = back.stats[0]
        self.counters = {"peak_bytes": stats.peak_bytes, "recomputed": stats.recomputed_substeps}
        return {name.removeprefix("block."): value for name, value in gradients.items()}

    def tape(self) -> dict[str, float]:
        """The counters of the latest gradient."""
        return self.counters

    def yielding(self) -> float:
        return yielding_share(self.last(["F"])["F"])

    def first_gradient(self) -> dict[str, float]:
        """Its time and memory, where no tape has been made before."""
        resident, began = memory_bytes("VmRSS"), perf_counter()
        gradients = self.gradient()
        return self.counters | {
            "seconds": perf_counter() - began,
            "resident_growth": memory_bytes("VmHWM") - resident,
            "largest": max(np.abs(gradient).max() for gradient in gradients.values()),
        }


if __name__ == "__main__":
    serve(Engine(given_case(Case)))
