"""The block of tetrahedra in pullback."""

import numpy as np
from fem_case import DENSITY, EDGE, HEIGHT, POISSON, RESIDUAL, YOUNG, Arrays, Case
from mpm_pullback import words
from worker import given_case, serve

import pullback as pb


def mesh(case: Case) -> str:
    """That of the peer, or at another size the like from the scene's own mesher."""
    if case.lattice == Case().lattice:
        return f"""<mesh vertices="{words(case.rest.ravel())}"
                         tetrahedra="{words(case.tetrahedra.ravel())}"/>"""
    half = words(EDGE * side / 2 for side in case.lattice)
    return f'<shape type="box" size="{half}" pos="0 0 {HEIGHT}" counts="{words(case.lattice)}"/>'


def scene(case: Case) -> str:
    return f"""<pullback version="1">
      <option timestep="{case.substep * case.substeps}" substeps="{case.substeps}" gravity="0 0 0"
              tolerance="{RESIDUAL}"/>
      <fem name="block" material="{case.material}" integrator="{case.integrator}"
           density="{DENSITY}" young="{YOUNG}" poisson="{POISSON}">{mesh(case)}</fem>
    </pullback>"""


class Engine:
    def __init__(self, case: Case) -> None:
        self.threads = case.threads
        self.model = pb.loads(scene(case))
        start = case.start(self.model["block.rest"])
        self.values = {f"block.{name}": value for name, value in start.items()}
        self.values |= {name: self.model[name] for name in ("block.young", "block.poisson")}
        self.weights = {
            f"block.{name}": np.stack([np.zeros_like(last), last])
            for name, last in case.weights().items()
        }

    def version(self) -> str:
        return f"pullback {pb.__version__}"

    def forward(self) -> Arrays:
        out = pb.rollout(self.model, 1, self.values, list(self.weights), threads=self.threads)
        return {name.removeprefix("block."): out[name][-1] for name in self.weights}

    def record(self) -> None:
        self.back = None  # so that its tape is free to be used again
        observed = list(self.weights)
        _, self.back = pb.vjp(
            self.model, 1, self.values, observed, threads=self.threads, memory=16 * 10**9
        )

    def backward(self) -> Arrays:
        assert self.back is not None
        return dict(self.back(self.weights))

    def gradient(self) -> Arrays:
        self.record()
        return self.backward()


if __name__ == "__main__":
    serve(Engine(given_case(Case)))
