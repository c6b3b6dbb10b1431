"""Steer a ball so that its press on a tactile pad gives a wanted image.

The image is from a press off the centre that then drags and twists. The search starts from a light
press in the middle, and sees nothing but the image. With a file name as its argument it also saves
the three images there, as NPZ.
"""

import sys
from pathlib import Path

import numpy as np

import pullback as pb

STEPS = 120
LIMITS = np.array([0.007, 0.007, 0.002, 1.0])  # of x, y, z [m] and the twist [rad]

model = pb.load(Path(__file__).resolve().parents[1] / "scenes" / "sensor_pad.xml")


def image_of(ctrl: np.ndarray) -> np.ndarray:
    out = pb.rollout(model, STEPS, {"ctrl": ctrl}, ["pad.displacement"], every=STEPS)
    return np.asarray(out["pad.displacement"][-1])


hidden = np.repeat([[0.004, -0.003, 0, 0], [0.003, -0.001, -0.0014, 0.5]], STEPS // 2, axis=0)
wanted = image_of(hidden)
guess = np.tile([0, 0, -0.0005, 0], (STEPS, 1))

best = pb.optimize(
    model,
    STEPS,
    pb.Variable("ctrl", knots=6, lower=-LIMITS, upper=LIMITS, guess=guess[0]),
    pb.Cost("pad.displacement", target=wanted.ravel(), final=True, weight=1 / np.sum(wanted**2)),
    method="adam",  # it steps over the small jumps that samples make as they take hold
    learning_rate=0.02,
    iterations=300,
)
before, after = image_of(guess), image_of(best.values["ctrl"])
first, last = (np.linalg.norm(image - wanted) / np.linalg.norm(wanted) for image in (before, after))
print(f"the image is {first:.0%} off at first, and {last:.1%} off at the end", end=", ")
print(f"after {best.iterations} iterations and {best.seconds:.1f} s")
if len(sys.argv) > 1:
    np.savez(sys.argv[1], markers=model["pad.markers"], wanted=wanted, before=before, after=after)
assert last < 0.05
