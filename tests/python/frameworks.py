"""The plain API, PyTorch and JAX behind one face, and a view of what they ask of the library."""

import gc
import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import pullback as pb
from pullback import _batch


def import_torch():
    return pytest.importorskip("torch", reason="no PyTorch here: tools/test-frameworks gets it")


@cache
def import_jax():
    jax = pytest.importorskip("jax", reason="no JAX here: tools/test-frameworks gets it")
    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_num_cpu_devices", 2)
    return jax


class Plain:
    module = pb

    def array(self, value):
        return value

    def vjp_of_rollout(self, model, steps, values, observe, **options):
        out, back = pb.vjp(model, steps, values, observe, **options)
        return dict(out), back


class Framework:
    def vjp_of_rollout(self, model, steps, values, observe, **options):
        return self.vjp(
            lambda given: dict(self.module.rollout(model, steps, given, observe, **options)), values
        )


class Torch(Framework):
    def __init__(self):
        self.torch = import_torch()
        import pullback.torch

        self.module = pullback.torch

    def array(self, value):
        return self.torch.as_tensor(value)

    def vjp(self, function, values):
        """Like pb.vjp, for a function from a dict of arrays to a dict of arrays."""
        leaves = {name: self.array(value).requires_grad_() for name, value in values.items()}
        out = function(leaves)

        def back(cotangents):
            gradients = self.torch.autograd.grad(
                [out[name] for name in cotangents],
                list(leaves.values()),
                [self.array(value) for value in cotangents.values()],
                retain_graph=True,
            )
            return {name: one.numpy() for name, one in zip(leaves, gradients, strict=True)}

        return {name: rows.detach().numpy() for name, rows in out.items()}, back


class Jax(Framework):
    def __init__(self):
        self.jax = import_jax()
        import pullback.jax

        self.module = pullback.jax

    def array(self, value):
        return self.jax.device_put(np.asarray(value))

    def vjp(self, function, values):
        out, pull = self.jax.vjp(function, {name: self.array(values[name]) for name in values})

        def back(cotangents):
            zeros = {name: np.zeros(rows.shape, rows.dtype) for name, rows in out.items()}
            return arrays_of(pull(zeros | cotangents)[0], values)

        return arrays_of(out), back


def arrays_of(arrays, names=None):
    return {name: np.asarray(arrays[name]) for name in names or arrays}


def assert_equal(first, second):
    """The same names, types and bits, in any order."""
    assert set(first) == set(second)
    for name in first:
        np.testing.assert_array_equal(np.asarray(first[name]), second[name], name, strict=True)


def assert_close(first, second, tolerance=1e-11):
    """Relative to each array's largest entry, which must not be zero."""
    assert set(first) == set(second)
    for name in first:
        scale = np.abs(second[name]).max()
        assert np.shape(first[name]) == np.shape(second[name]) and scale > 0, name
        assert np.abs(np.asarray(first[name]) - second[name]).max() <= tolerance * scale, name


def watch_rollouts(monkeypatch):
    """A list that gets (environments, whether it was recorded) for every forward pass."""
    passes, run = [], _batch._run

    def watched(settings, buffers, batch, tape):
        passes.append((settings.envs, bool(tape)))
        return run(settings, buffers, batch, tape)

    monkeypatch.setattr(_batch, "_run", watched)
    return passes


def held_tapes(model):
    """The recordings of this model that anything still holds."""
    gc.collect()
    return sum(
        type(one) is _batch.Recording and one.settings.model is model for one in gc.get_objects()
    )


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096


def run_manual(heading, monkeypatch):
    """Runs the code under one heading of docs/frameworks.md, and returns its names."""
    monkeypatch.chdir(Path(__file__).resolve().parents[2])
    manual = Path("docs/frameworks.md").read_text(encoding="utf-8")
    section, names = manual.split(f"\n## {heading}\n")[1].split("\n## ")[0], {}
    for block in re.findall(r"```python\n(.*?)```", section, re.DOTALL):
        exec(block, names)
    return names
