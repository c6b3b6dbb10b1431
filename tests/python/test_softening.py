"""The option that softens the onset of contact."""

import numpy as np
import pytest
from command import SCENES

import pullback as pb

BOUNCE = SCENES / "bounce.xml"
TIMINGS, STEPS = 100, 480
GOLDEN_RATIO = (1 + 5**0.5) / 2  # so that no two impacts fall alike in a substep


def bounces(**overrides):
    """Start heights, final heights and their gradients, with impacts spread over one step."""
    model = pb.load(BOUNCE, **overrides)
    heights = 1 + 2 * model.timestep * (np.arange(TIMINGS)[:, None] * GOLDEN_RATIO % 1)
    values = {"qpos": heights, "qvel": np.full_like(heights, -2)}
    out, back = pb.vjp(model, STEPS, values, "qpos", every=STEPS, envs=TIMINGS)
    return heights, out["qpos"][:, -1], back({"qpos": np.tile([[0], [1]], (TIMINGS, 1, 1))})


def test_a_softened_bounce_has_its_ideal_derivatives_at_every_impact_timing():
    heights, final, gradients = bounces()
    np.testing.assert_allclose(final, 2.2 - heights, atol=0.025)  # softness costs 2 cm
    np.testing.assert_allclose(gradients["qpos"], -1, rtol=0.01)
    np.testing.assert_allclose(gradients["qvel"], -1, rtol=0.01)


def test_without_softening_the_exact_derivative_has_the_wrong_sign():
    _, _, gradients = bounces(softening=0)
    assert np.median(gradients["qpos"]) > 1


def resting(solimp, pair=""):
    return f"""<default><geom solimp="{solimp}"/></default><worldbody>
        <geom name="floor" type="plane" size="1 1 1"/>
        <body pos="0 0 .12"><freejoint/><geom name="box" type="box" size=".1 .1 .1"/></body>
        </worldbody>{pair.format(solimp)}"""


@pytest.mark.parametrize(
    "pair", ["", '<contact><pair geom1="floor" geom2="box" solimp="{}"/></contact>']
)
@pytest.mark.parametrize(
    ("softening", "solimp"), [(0, ".9 .95 .005"), (0.001, "1e-4 .95 .005"), (0.02, "1e-4 .95 .02")]
)
def test_it_equals_the_impedance_written_out(scene, pair, softening, solimp):
    softened = scene(resting(".9 .95 .005", pair), softening=softening)
    values = {"qvel": [1, 0, -1, 0, 2, 0]}
    np.testing.assert_array_equal(
        pb.rollout(softened, 200, values)["qpos"],
        pb.rollout(scene(resting(solimp, pair)), 200, values)["qpos"],
    )


def test_the_force_starts_from_nothing():
    """At a depth r it is m k d^2 r, and the impedance d rises as r^2 from 1e-4."""
    depth, end, width = 1e-3, 0.95, 0.02
    impedance = 1e-4 + (end - 1e-4) * 2 * (depth / width) ** 2
    model = pb.load(BOUNCE, substeps=1)
    speed = pb.rollout(model, 1, {"qpos": [0.1 - depth], "qvel": [0]}, "qvel")["qvel"][1, 0]
    assert speed / model.timestep == pytest.approx(1e6 / end**2 * impedance**2 * depth, rel=1e-9)


def test_it_is_an_option_of_our_own_scenes(scene_file):
    assert "softening" not in pb.load(BOUNCE).fields
    with pytest.raises(ValueError, match=r"softening.*negative"):
        pb.load(BOUNCE, softening=-0.01)
    with pytest.raises(pb.Error, match=r"xml:1: .*softening is not MJCF"):
        pb.load(scene_file("", option='softening="0.01"'))
