"""Checks random scenes for right gradients and the same bits. See docs/testing.md."""

import argparse
import re
import sys
import warnings
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
from random_instruments import random_instruments
from random_mixes import random_mix
from random_trees import random_tree
from slopes import judge_slope

import pullback as pb

# The last two are large enough for threads to share one environment. Only their bits are checked.
WRITERS = {
    "tree": random_tree,
    "mix": random_mix,
    "instruments": random_instruments,
    "forest": partial(random_tree, more_trees=40),
    "fine": partial(random_mix, fineness=5),
}
FAULTS = ("wrong", "changed")
OF_CONTACT = r"[._](friction|softness|restitution)\b|^(geom|pair)_(sol|margin)|^(sap|ipc)\."
STEPS, NUDGE, MOST_HALVINGS = 3, 1e-3, 24


def spread(array):
    return float(np.sqrt(np.mean(np.square(array))))


@dataclass
class Outcome:
    """The verdict on a case, and those on its fields with what stands behind them."""

    verdict: str = ""
    fields: dict = field(default_factory=dict)
    notes: list = field(default_factory=list)

    def has_contact(self):
        """Whether a parameter that only contact reads was shown to matter."""
        return any(re.search(OF_CONTACT, n) for n, v in self.fields.items() if v == "right")


class Case:
    """A model at a random point of a short run, and a random linear loss on all that it has."""

    def __init__(self, model, seed):
        self.model, self.random = model, np.random.default_rng(seed)
        self.values = {name: self.nudged(name) for name in self.names("parameter")}
        self.observed = self.names("state", "output")
        start = {name: self.nudged(name) for name in self.names("state")}
        if "qvel" in start and not start["qvel"].any():
            start["qvel"] = self.random.normal(size=start["qvel"].shape)
        settle = int(self.random.integers(5))
        before = pb.rollout(model, settle, self.values | start, list(start), threads=1)
        self.start = before.state
        self.values |= {name: before[name][-1] for name in start}
        for name in self.names("input"):
            self.values[name] = np.stack([self.nudged(name) for _ in range(STEPS)])
        self.out, back = self.run(pb.vjp)
        self.weights = {
            name: self.random.normal(size=rows.shape) / max(spread(rows), 1e-3)
            for name, rows in self.out.items()
        }
        self.gradients = back(self.weights)

    def names(self, *roles):
        fields = self.model.fields
        return [name for name in fields if fields[name].role in roles and all(fields[name].shape)]

    def scale(self, name, value):
        """How far each entry moves in a step of 1: in proportion where it cannot be negative."""
        lower, _ = self.model.fields[name].bounds
        if name.endswith(("solreffriction", "body_mass")):  # zero switches these off
            return abs(value)
        if name == "body_inertia" and (self.model["density"] or self.model["viscosity"]):
            return abs(value)  # a box's sides are roots of its moments, with no slope at zero
        if lower >= 0 or "solref" in name:
            return np.where(value == 0, 1e-2, abs(value))
        return np.full(value.shape, max(spread(value), 1e-2))

    def is_bound(self, name, value):
        lower, upper = self.model.fields[name].bounds
        return (value == lower) | (value == upper)

    def nudged(self, name):
        """The file's value, off its ties. What is on a bound stays there."""
        value, (lower, upper) = self.model[name], self.model.fields[name].bounds
        size = 300 * NUDGE if name in ("ctrl", "act") or name.endswith(".activation") else 0
        shift = (NUDGE * self.scale(name, value) + size) * self.random.uniform(-1, 1, value.shape)
        is_kept = self.is_bound(name, value) | (value + shift <= lower) | (value + shift >= upper)
        return np.where(is_kept, value, value + shift)

    def run(self, call, changes=None, threads=1, **options):
        values = self.values | (changes or {})
        options |= {"start": self.start, "threads": threads}
        return call(self.model, STEPS, values, self.observed, **options)

    def changed_bits(self):
        """Yields each way of running that changes a value or a gradient, with the field."""
        window, threads = int(self.random.integers(1, 5)), int(self.random.integers(2, 5))
        wanted = [name for name in self.values if self.random.random() < 0.3]
        runs = {"no tape": (self.run(pb.rollout), {})}
        for options in {"threads": threads}, {"window": window}, {"wrt": wanted or None}:
            out, back = self.run(pb.vjp, **options)
            runs[str(options)] = out, back(self.weights)
        for label, (out, gradients) in runs.items():
            if out.state != self.out.state:
                yield f"{label} changes the last state"
            for results, references in (out, self.out), (gradients, self.gradients):
                for name in results:
                    if results[name].tobytes() != references[name].tobytes():
                        yield f"{label} changes {name}"
        pair, back = self.run(pb.vjp, threads=2, envs=2)
        gradients = back({name: np.stack([rows, 0 * rows]) for name, rows in self.weights.items()})
        for name, rows in self.out.items():
            if pair[name][1].tobytes() != rows.tobytes():
                yield f"a batch changes {name}"
        for name, gradient in self.gradients.items():
            if not np.array_equal(gradients[name], gradient):
                yield f"a batch changes the gradient in {name}"

    def excess(self, direction, step):
        """The loss's change less the claimed one, for the step as it is after rounding."""
        moved = {name: self.values[name] + step * along for name, along in direction.items()}
        try:
            out = self.run(pb.rollout, moved)
        except pb.Error:
            return np.nan
        change = sum(
            np.vdot(rows, out[name] - self.out[name]) for name, rows in self.weights.items()
        )
        return change - sum(np.vdot(self.gradients[n], moved[n] - self.values[n]) for n in moved)

    def direction(self, on_bounds):
        """A random direction of the entries that are on bounds, or of the rest. Each field claims
        about the same share, so that a weak field cannot hide behind a strong one."""
        direction = {}
        for name, value in self.values.items():
            along = self.scale(name, value) * self.random.normal(size=value.shape)
            if on_bounds:
                along = np.where(value == self.model.fields[name].bounds[0], 1, -1) * abs(along)
            along *= self.is_bound(name, value) == on_bounds
            if along.any():
                direction[name] = along
        sizes = {name: self.size({name: along}) for name, along in direction.items()}
        usual = max(np.median([size for size in sizes.values() if size] or [0]), 1)
        return {
            name: along * (min(usual / sizes[name], 30) if sizes[name] else 1)
            for name, along in direction.items()
        }

    def size(self, direction):
        return np.sqrt(sum(np.sum((self.gradients[n] * a) ** 2) for n, a in direction.items()))

    @cached_property
    def noise(self):
        """Of the loss, from round-off: what steps too short to bend it leave unexplained."""
        direction = {n: v * self.random.normal(size=v.shape) for n, v in self.values.items()}
        direction = {n: a * ~self.is_bound(n, self.values[n]) for n, a in direction.items()}
        steps = (1e-14, -1e-14, 1e-13, -1e-13, 1e-12, -1e-12)
        return np.nanmax([1e-15, *(abs(self.excess(direction, step)) for step in steps)])

    def judge(self, on_bounds, outcome):
        """One direction through all fields, which is halved wherever it misses."""
        direction = self.direction(on_bounds)
        groups, halvings = [list(direction)] if direction else [], 0
        while groups:
            names = groups.pop()
            part = {name: direction[name] for name in names}
            size = self.size(part)
            verdict, misses = judge_slope(
                partial(self.excess, part), size, lambda: self.noise, on_bounds
            )
            may_halve = verdict == "wrong" or (verdict == "rough" and halvings < MOST_HALVINGS)
            if may_halve and len(names) > 1:
                groups += [names[: len(names) // 2], names[len(names) // 2 :]]
                halvings += verdict == "rough"
                continue
            for name in names:
                is_idle = verdict == "right" and self.size({name: part[name]}) <= 1e-3 * size
                outcome.fields[name + " on its bound" * on_bounds] = "inert" if is_idle else verdict
            if verdict in ("wrong", "rough"):
                figures = " ".join(f"{step:g}: {miss:.3g}" for step, miss in misses.items())
                label = f"{' '.join(names)}{' on its bound' * on_bounds}"
                outcome.notes.append(f"{verdict} {label}: size {size:.3g}, misses {figures}")

    def outcome(self):
        outcome = Outcome()
        for on_bounds in False, True:
            self.judge(on_bounds, outcome)
        verdicts = set(outcome.fields.values())
        outcome.verdict = next((v for v in ("wrong", "rough", "right") if v in verdicts), "inert")
        return outcome


def load(text):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pb.PullbackWarning)
        return pb.loads(text, tolerance=1e-14, iterations=1000)


def check_scene(text, seed, bits_only=False):
    try:
        model = load(text)
    except pb.SceneError as error:
        return Outcome("refused", notes=[str(error)])
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", pb.PullbackWarning)
        try:
            case = Case(model, seed)
        except (pb.DivergenceError, pb.GradientError) as error:
            return Outcome("diverged", notes=[str(error)])
        except pb.Error as error:
            return Outcome("refused", notes=[str(error)])
        if changes := list(case.changed_bits()):
            return Outcome("changed", notes=changes)
    if bits_only:
        return Outcome("same")
    if caught:
        return Outcome("inexact", notes=[str(caught[0].message)])
    return case.outcome()


def check(kind, seed):
    return check_scene(WRITERS[kind](seed), seed, bits_only=kind in ("forest", "fine"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=WRITERS)
    parser.add_argument("--count", type=int, default=1)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--scene", action="store_true", help="print the first scene, and stop")
    parser.add_argument("--fields", action="store_true", help="count the verdicts by field too")
    arguments = parser.parse_args()
    if arguments.scene:
        print(WRITERS[arguments.kind](arguments.first))
        return 0
    cases, fields, touching = Counter(), {}, 0
    for seed in range(arguments.first, arguments.first + arguments.count):
        outcome = check(arguments.kind, seed)
        cases[outcome.verdict] += 1
        touching += outcome.has_contact()
        for name, verdict in outcome.fields.items():
            unnumbered = "".join(letter for letter in name if not letter.isdigit())
            fields.setdefault(unnumbered, Counter())[verdict] += 1
        for note in outcome.notes:
            print(f"{arguments.kind} {seed} is {outcome.verdict}: {note}", flush=True)
    if arguments.fields:
        for name in sorted(fields):
            print(f"field {name}: {dict(fields[name])}")
    print(f"fields: {dict(sum(fields.values(), Counter()))}\ncases: {dict(cases)}")
    print(f"cases in which contact was shown to matter: {touching}")
    return int(any(cases[fault] for fault in FAULTS))


if __name__ == "__main__":
    sys.exit(main())
