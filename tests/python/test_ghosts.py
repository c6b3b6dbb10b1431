"""Ghosts: posed as their rigid twins are, with the same gradients, and with no other effect."""

import numpy as np
import pytest
from rigs import WALKER, assert_same_bits, central_difference, noise, weights_for

import pullback as pb

OUTPUTS = ["xpos", "xquat", "site_xpos", "subtree_com"]
PARAMETERS = ["qpos0", "body_pos", "body_quat", "jnt_pos", "jnt_axis", "site_pos"]
PARAMETERS += ["body_mass", "body_ipos"]

ARM = """
<site name="origin" pos="0.1 0 0"/>
<body name="base" pos="0 0.1 0.5" euler="10 0 30">
  <joint name="lift" type="slide" axis="0 0.1 1" ref="0.2"/><geom size="0.1"/>
  <body name="upper" pos="0.2 0 0">
    <joint name="shoulder" type="ball" pos="0 0.02 0"/><geom size="0.05" pos="0.1 0 0"/>
    <body name="fore" pos="0.3 0 0">
      <joint name="elbow" axis="0 1 1" pos="0.01 0 0"/><geom size="0.04" pos="0.1 0 0"/>
      <site name="tip" pos="0.2 0 0.03"/>
    </body>
  </body>
</body>
<body name="cup" pos="1 0 0"><freejoint name="cup"/><geom size="0.04" pos="0 0.01 0"/></body>
"""
PLACE = 'pos="0.3 -0.2 0.1" euler="20 -10 70"'


@pytest.fixture
def haunted(tmp_path):
    """Loads what stands inside <pullback>, beside the file arm.xml."""
    (tmp_path / "arm.xml").write_text(f"<mujoco><worldbody>{ARM}</worldbody></mujoco>")

    def load(body, root='pullback version="1"'):
        path = tmp_path / "haunted.xml"
        path.write_text(f"<{root}>\n{body}</{root.split()[0]}>")
        return pb.load(path)

    return load


@pytest.mark.parametrize("content", ['file="arm.xml">', f">{ARM}"], ids=["file", "bodies"])
def test_ghost_equals_its_rigid_twin(haunted, scene, content):
    model = haunted(
        f'<ghost name="first" file="arm.xml"/><ghost name="g" {PLACE} {content}</ghost>'
    )
    twin = scene(f"<worldbody><frame {PLACE}>{ARM}</frame></worldbody>")
    assert model.fields["g.qpos"].role == "input"
    assert model.fields["g.qpos"].labels == twin.fields["qpos"].labels
    for name in ["qpos", *PARAMETERS, *OUTPUTS]:
        np.testing.assert_allclose(model[f"g.{name}"], twin[name], atol=1e-15, err_msg=name)

    values = {name: twin[name] + 0.1 * noise(*twin[name].shape) ** 2 for name in PARAMETERS}
    values["qpos"] = noise(*twin["qpos"].shape)
    expected, twin_back = pb.vjp(twin, 0, values, OUTPUTS)
    given = {f"g.{name}": value for name, value in values.items()}
    given["g.qpos"] = values["qpos"][None]
    out, back = pb.vjp(model, 1, given, [f"g.{name}" for name in OUTPUTS])
    for name in OUTPUTS:
        np.testing.assert_array_equal(out[f"g.{name}"][0], expected[name][0])

    weights = weights_for(expected)
    gradients = back({f"g.{name}": np.r_[w, 0 * w] for name, w in weights.items()})
    for name, gradient in twin_back(weights).items():
        assert np.abs(gradient).max() > 0
        np.testing.assert_allclose(gradients[f"g.{name}"].ravel(), gradient.ravel(), atol=1e-13)


@pytest.mark.parametrize("name", ["qpos", *PARAMETERS])
def test_gradients_equal_differences(haunted, name):
    model, name = haunted(f'{WALKER}<ghost name="g" file="arm.xml"/>'), f"g.{name}"
    values = {name: model[name] + 0.1, "g.qpos": noise(3, *model["g.qpos"].shape)}
    observed = [f"g.{output}" for output in OUTPUTS]
    out, back = pb.vjp(model, 3, values, observed)
    weights, along = weights_for(out), noise(*values[name].shape, seed=2)

    def loss(value):
        out = pb.rollout(model, 3, values | {name: value}, observed)
        return sum(np.vdot(weights[key], out[key]) for key in out)

    expected = central_difference(loss, values[name], along)
    assert np.vdot(back(weights)[name], along) == pytest.approx(expected, rel=1e-7)


def test_ghost_changes_no_other_bit(haunted):
    results = []
    for ghost in ("", '<ghost name="g" file="arm.xml" pos="0 0 -0.2"/>'):
        model = haunted(WALKER + ghost)
        out, back = pb.vjp(model, 40, {"ctrl": noise(40, 2)}, ["qpos", "qvel", "xpos"])
        results.append({**out, **back(weights_for(out))})
    assert_same_bits(*results)


def test_massless_ghost_loads_and_has_jacobians(haunted):
    model = haunted(
        """<compiler angle="radian"/><default><joint axis="0 1 0"/></default>
        <ghost name="g"><body euler="0 1 0"><joint/><site pos="0 0 2"/></body></ghost>"""
    )
    sim = pb.Simulation(model)
    sim.set("g.qpos", [0.2])
    sine, cosine = np.sin(1.2), np.cos(1.2)
    np.testing.assert_allclose(sim.get("g.site_xpos"), [[2 * sine, 0, 2 * cosine]])
    np.testing.assert_array_equal(sim.get("g.subtree_com"), np.zeros((2, 3)))
    jacobians = sim.jacobians(wrt="g.qpos", observe="g.site_xpos")
    np.testing.assert_allclose(jacobians["g.site_xpos"]["g.qpos"], [[2 * cosine], [0], [-2 * sine]])


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('<ghost file="arm.xml"/>', "name is missing"),
        ('<ghost name="g"/>', "either a file or bodies"),
        ('<ghost name="g" file="arm.xml"><body/></ghost>', "either a file or bodies"),
        ('<ghost name="g" file="arm.xml"/>' * 2, "has the same name"),
        ('<ghost name="g" file="leg.xml"/>', "leg.xml: cannot be read"),
        ('<ghost name="g" file="arm.xml" floating="true"/>', "is not a URDF"),
        ('<ghost name="g"><joint/></ghost>', "belongs in a body"),
    ],
)
def test_mistakes_name_the_line(haunted, body, message):
    with pytest.raises(pb.Error, match=f"haunted.xml:2: .*{message}"):
        haunted(body)


@pytest.mark.filterwarnings("ignore:.*has no mass")
def test_urdf_ghost_is_posed_as_the_robot_is(haunted, tmp_path):
    (tmp_path / "pointer.urdf").write_text(
        """<robot name="pointer"><link name="base"/><link name="rod"/><link name="tip"/>
        <joint name="swing" type="continuous">
          <parent link="base"/><child link="rod"/><axis xyz="0 0 1"/>
        </joint>
        <joint name="mount" type="fixed">
          <parent link="rod"/><child link="tip"/><origin xyz="2 0 0"/>
        </joint></robot>"""
    )
    model = haunted('<ghost name="g" file="pointer.urdf" pos="0 0 1"/>')
    out = pb.rollout(model, 1, {"g.qpos": [[np.pi / 2]]}, "g.xpos")
    tip = model.fields["g.xpos"].labels.index("tip")
    np.testing.assert_allclose(out["g.xpos"][0, tip], [0, 2, 1], atol=1e-15)
    floating = haunted('<ghost name="g" file="pointer.urdf" pos="0 0 1" floating="true"/>')
    np.testing.assert_array_equal(floating["g.qpos"], [0, 0, 1, 1, 0, 0, 0, 0])


def test_plain_mjcf_has_no_ghosts(haunted):
    with pytest.raises(pb.SceneError, match="make the root <pullback"):
        haunted('<ghost name="g" file="arm.xml"/>', root="mujoco")


def test_scene_may_be_its_own_ghost(haunted):
    model = haunted(f'{WALKER}<ghost name="g" file="haunted.xml"/>')
    np.testing.assert_array_equal(model["g.xpos"], model["xpos"])


def test_bad_values_name_the_ghost(haunted):
    sim = pb.Simulation(haunted('<ghost name="g" file="arm.xml"/>'))
    sim.set("g.qpos", np.zeros(13))
    with pytest.raises(ValueError, match=r"g\.qpos: the quaternion of joint 'shoulder'"):
        sim.get("g.xpos")
    sim.set("g.jnt_axis", np.zeros((4, 3)))
    with pytest.raises(ValueError, match=r"g\.jnt_axis\[lift\] has length 0"):
        sim.get("g.xpos")
