"""Holds a claimed slope against differences, and tells a kink from a wrong claim."""

from dataclasses import dataclass

TOLERANCE = 1e-6
MOST_NOISE = 1e-6  # of a loss whose terms are about 1; beyond it the motion is blowing up
STEPS = (1e-6, 1e-7, 1e-5, 1e-8, 1e-4, 1e-9)


@dataclass
class Sample:
    miss: float  # the differences less the claim
    bend: float  # the later slope less the earlier: it falls with the step, but not at a kink


def sample(excess, step, is_one_sided):
    if is_one_sided:
        near, far = excess(step), excess(2 * step)
        return Sample((4 * near - far) / (2 * step), (far - 2 * near) / step)
    ahead, behind = excess(step), excess(-step)
    return Sample((ahead - behind) / (2 * step), (ahead + behind) / step)


def judge_slope(excess, size, noise, is_one_sided=False):
    """Returns "right", "inert", "rough" or "wrong", and the miss at each step that was tried.

    `excess(step)` is the change of the loss less the claimed change, or NaN if the loss fails.
    `size` is that of the claim's terms, and `noise()` the loss's round-off.
    """
    samples = {}

    def verdict(word):
        return word, {step: samples[step].miss for step in sorted(samples)}

    for step in STEPS:
        samples[step] = sample(excess, step, is_one_sided)
        if size > 0 and abs(samples[step].miss) <= TOLERANCE * size:
            return verdict("right")
        if size == 0 and samples[step].miss == 0:
            return verdict("inert")

    if noise() > MOST_NOISE:
        return verdict("rough")

    def blur(step):
        return 4 * noise() / step

    # A coarse step may straddle a kink, so the finest pair that sees above the noise decides.
    for fine, coarse in zip(sorted(STEPS), sorted(STEPS)[1:], strict=False):
        near, far = samples[fine], samples[coarse]
        if abs(far.miss) <= blur(fine):
            continue
        kink = abs(near.bend - far.bend * fine / coarse)
        leeway = 0.1 * abs(far.miss)
        # In chaos coarse steps agree with each other, since the loss is bounded.
        is_denied = any(
            abs(samples[s].miss - far.miss) > leeway + blur(s) for s in STEPS if s < fine
        )
        if max(abs(near.miss - far.miss), kink) <= leeway and not is_denied:
            return verdict("wrong")
        if not abs(near.miss) > 0.5 * abs(far.miss) or not abs(far.miss) > 10 * blur(fine):
            break
    for step in sorted(STEPS, reverse=True):
        if abs(samples[step].miss) <= blur(step) <= 1e-4 * size:
            return verdict("right")
    if all(abs(samples[step].miss) <= blur(step) for step in STEPS):
        return verdict("inert")
    return verdict("rough")
