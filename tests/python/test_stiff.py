"""Contacts that are far harder than the bodies are heavy."""

import numpy as np
import pytest

import pullback as pb

# The ball turns about its own centre, so its inverse weight at the contact is zero.
TRACKBALL = """
<worldbody>
  <geom type="plane" size="1 1 1"/>
  <body pos="0 0 0.09"><joint type="ball"/><geom size="0.1"/></body>
</worldbody>
"""


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("cone", ["pyramidal", "elliptic"])
def test_a_body_with_no_inverse_weight_has_a_right_gradient(scene, cone):
    model = scene(TRACKBALL, cone=cone, timestep=0.002)
    out, back = pb.vjp(model, steps=5, values={"qvel": [0.1, 0.2, 3.0]}, observe="qvel")
    weights = np.zeros_like(out["qvel"])
    weights[-1] = 1

    # Sliding decays at the reference's damping 2 / (0.95 * 0.02), and spin does not.
    decay = (1 - 0.002 * 2 / (0.95 * 0.02)) ** 5
    assert np.linalg.norm(out["qvel"][-1, :2]) == pytest.approx(decay * np.hypot(0.1, 0.2), 0.1)
    along = np.array([0.3, -0.5, 0.8])
    ends = [
        pb.rollout(model, steps=5, values={"qvel": out["qvel"][0] + step * along})["qvel"][-1].sum()
        for step in (1e-3, -1e-3)
    ]
    slope = (ends[0] - ends[1]) / 2e-3
    assert back({"qvel": weights})["qvel"] @ along == pytest.approx(slope, rel=1e-5)
