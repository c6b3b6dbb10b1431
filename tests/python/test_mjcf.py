"""MJCF means here what it means to MuJoCo: the same parameters, and the same steps."""

import numpy as np
import pytest
from assemblies import ASSEMBLIES, MODELS
from command import SCENES as EXAMPLE_SCENES
from random_mjcf import random_scene

import pullback as pb

mujoco = pytest.importorskip("mujoco", reason="the comparison with MuJoCo needs `mujoco`")

pytestmark = pytest.mark.filterwarnings("ignore::pullback.PullbackWarning")

# MuJoCo's principal axes are off by up to 1e-6 rad, and with them all that is placed by them.
AXES_TOLERANCE = 2e-6
PLACED_BY_AXES = {"body_quat", "body_iquat", "geom_pos", "geom_quat", "site_pos"}
PLACED_BY_AXES |= {"qpos0", "qpos_spring", "site_quat", "eq_data"}
SCALED_BY_AXES = {"actuator_biasprm", "jnt_stiffness", "dof_damping"}  # dampratio, springdamper
STEP_TOLERANCE = 1e-6
CONVERGED = {"iterations": 200, "ls_iterations": 100, "tolerance": 1e-14}
CLOSED_FORM_PAIRS = {
    *(("plane", other) for other in ("sphere", "capsule", "ellipsoid", "cylinder", "box")),
    *(("sphere", other) for other in ("sphere", "capsule", "cylinder", "box")),
    ("capsule", "capsule"),
}

ARM = """
<worldbody>
  <geom name="floor" type="plane" size="1 1 1" gap="0.002"/>
  <body name="upper" pos="0 0 0.12">
    <joint name="shoulder" axis="0 1 0" range="-5 5" stiffness="2" damping="0.3" springref="20"/>
    <geom name="upper" type="capsule" size="0.04" fromto="0 0 0 0.3 0 -0.05"/>
    <body name="lower" pos="0.3 0 -0.05">
      <joint name="elbow" axis="0 1 1" frictionloss="0.05" range="-20 20" ref="5"/>
      <geom name="lower" type="capsule" size="0.04" fromto="0 0 0 0.2 0 -0.04" margin="0.004"/>
    </body>
  </body>
  <body name="ball" pos="0 0.3 0.045">
    <freejoint name="free"/><geom name="ball" size="0.05" condim="6"/>
  </body>
</worldbody>
"""
DRIVE = '<actuator><position joint="elbow" kp="3" dampratio="1" ctrlrange="-.1 .1"/></actuator>'
TIE = '<equality><connect body1="ball" body2="lower" anchor="0 0 0.1"/></equality>'
FLUID = '<option density="30" viscosity="0.2" wind="1 0 0"/>'
FLAGS = "constraint frictionloss limit contact spring damper gravity clampctrl warmstart"
FLAGS += " filterparent actuation refsafe eulerdamp equality"

CORNERS = {
    **{
        f"no {flag}": f'<option><flag {flag}="disable"/></option>{ARM}{DRIVE}{TIE}{FLUID}'
        for flag in FLAGS.split()
    },
    **{
        f"gravity compensation with no {flags}": f"""
            <option><flag {" ".join(f'{flag}="disable"' for flag in flags.split())}/></option>
            <default><joint actuatorgravcomp="true" actuatorfrcrange="-1 1"/></default>
            {ARM.replace("<body ", '<body gravcomp="0.7" ')}{DRIVE}{FLUID}"""
        for flags in ("gravity", "actuation", "spring damper", "contact")
    },
    "inherited ranges": f"""{ARM}
        <default><position inheritrange="0.5" kp="4"/></default>
        <actuator>
          <position joint="elbow"/><general joint="shoulder"/><motor joint="elbow"/>
          <intvelocity joint="elbow" inheritrange="0.01"/>
        </actuator>""",
    "pairs out of order": f"""{ARM}
        <contact>
          <pair geom1="ball" geom2="floor" friction="0.2 0.9 0.01 0.002 0.004" condim="6"/>
          <pair geom1="lower" geom2="floor" solref="-2000 -30" margin="0.01" gap="0.003"/>
          <pair geom1="lower" geom2="upper" condim="1"/>
          <exclude body1="upper" body2="world"/>
        </contact>""",
    "a tendon with a dead band": f"""{ARM}
        <tendon>
          <fixed name="t" stiffness="30" springlength="-0.01 0.02" range="-0.1 0.05">
            <joint joint="shoulder" coef="1"/><joint joint="elbow" coef="0.5"/>
          </fixed>
          <fixed stiffness="3"><joint joint="shoulder" coef="-2"/></fixed>
        </tendon>
        <actuator><position tendon="t" inheritrange="1" dampratio="0.5"/></actuator>""",
    "a massless body with bounds": """
        <compiler boundmass="0.5" boundinertia="0.01"/>
        <worldbody><frame pos="0 1 0" euler="0 30 0">
          <body pos="0.2 0 0.1" euler="10 20 30"><joint type="ball"/></body>
        </frame></worldbody>""",
    "inertia from some groups": """
        <compiler inertiagrouprange="1 2" inertiafromgeom="true"/>
        <worldbody><body>
          <freejoint/><inertial pos="0 0 0" mass="9" diaginertia="1 1 1"/>
          <geom size="0.1"/><geom type="box" size="0.1 0.2 0.3" pos="0 0.1 0" group="1"/>
          <geom type="ellipsoid" size="0.1 0.2 0.05" shellinertia="true" group="2"/>
        </body></worldbody>""",
    "equal moments": """
        <worldbody><body>
          <freejoint align="true"/>
          <inertial pos="0.1 0 0" mass="1" fullinertia="2 2 2 0.1 -0.1 0.1"/>
        </body></worldbody>""",
    "fused bodies": """
        <compiler fusestatic="true" settotalmass="5"/>
        <worldbody><body pos="0 0 1" euler="0 40 0">
          <joint/><geom size="0.1"/>
          <body pos="0.3 0 0" euler="90 0 0">
            <geom type="box" size="0.1 0.05 0.02"/><site pos="0 0.1 0"/>
            <body pos="0 0.3 0"><joint type="ball"/><geom size="0.05" pos="0.1 0 0"/></body>
          </body>
        </body></worldbody>""",
}
CORNERS |= ASSEMBLIES
SCENES = {name: f"<mujoco>{sections}</mujoco>" for name, sections in CORNERS.items()}
SCENES |= {f"random {seed}": random_scene(seed) for seed in range(40)}
SCENES["mechanisms"] = (EXAMPLE_SCENES / "mechanisms.xml").read_text()


@pytest.fixture
def load_both(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # MuJoCo writes its warnings to a file in the current folder
    for name, text in MODELS.items():
        (tmp_path / name).write_text(text)

    def load(text):
        path = tmp_path / "scene.xml"
        path.write_text(text)
        peer = mujoco.MjModel.from_xml_path(str(path))
        peer.opt.iterations, peer.opt.ls_iterations = 200, 100
        peer.opt.tolerance, peer.opt.ls_tolerance = 0, 1e-10
        # With islands, a pair of geoms that cannot move is fatal to MuJoCo.
        peer.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_ISLAND)
        return pb.load(path, **CONVERGED), peer

    return load


def has_only_closed_form_contacts(peer, data):
    def shape(geom):
        return mujoco.mjtGeom(peer.geom_type[geom]).name.removeprefix("mjGEOM_").lower()

    return all((shape(a), shape(b)) in CLOSED_FORM_PAIRS for a, b in data.contact.geom)


def step_errors(model, peer, borrowed=()):
    """The relative error of one step, from each state of a short run that both can agree on."""
    rng = np.random.default_rng(0)
    data = mujoco.MjData(peer)
    data.qvel[:] = 0.3 * rng.normal(size=peer.nv)
    placed = {name: getattr(peer, name) for name in borrowed}
    for _ in range(25):
        data.ctrl[:] = rng.uniform(-1, 1, peer.nu)
        given = {"qpos": data.qpos, "qvel": data.qvel, "act": data.act, "ctrl": data.ctrl[None]}
        given = {name: value.copy() for name, value in given.items() if value.size}
        mujoco.mj_forward(peer, data)
        is_comparable = has_only_closed_form_contacts(peer, data)
        mujoco.mj_step(peer, data)
        if is_comparable and has_only_closed_form_contacts(peer, data):
            states = [name for name in given if name != "ctrl"]
            out = pb.rollout(model, steps=1, values=given | placed, observe=states)
            error = max(np.abs(out[name][1] - getattr(data, name)).max() for name in states)
            yield error / max(np.abs(data.qvel - given["qvel"]).max(), 1e-3)


@pytest.mark.parametrize("name", SCENES)
def test_parameters_are_those_of_mujoco(load_both, name):
    model, peer = load_both(SCENES[name])
    parameters = [field for field in model.fields.values() if field.role == "parameter"]
    assert {"body_inertia", "geom_solref", "actuator_biasprm"} <= {p.name for p in parameters}
    for field in parameters:
        wanted = getattr(peer.opt if hasattr(peer.opt, field.name) else peer, field.name)
        tolerance = AXES_TOLERANCE if field.name in PLACED_BY_AXES else 1e-12
        relative = AXES_TOLERANCE if field.name in SCALED_BY_AXES else 1e-8
        np.testing.assert_allclose(
            model[field.name], wanted, relative, tolerance, err_msg=field.name
        )
    np.testing.assert_allclose(model["qpos"], peer.qpos0, 0, AXES_TOLERANCE)


@pytest.mark.parametrize("name", SCENES)
def test_steps_are_those_of_mujoco(load_both, name):
    model, peer = load_both(SCENES[name])
    # A stiff tie magnifies the error of MuJoCo's principal axes, so both engines step with those.
    errors = list(step_errors(model, peer, PLACED_BY_AXES))
    if not errors:  # every state has a contact whose points are an engine's own choice
        apart = '<option><flag contact="disable"/></option></mujoco>'
        both = load_both(SCENES[name].replace("</mujoco>", apart))
        errors = list(step_errors(*both, PLACED_BY_AXES))
    assert max(errors) < STEP_TOLERANCE


@pytest.mark.parametrize("integrator", ["Euler", "implicitfast", "RK4"])
@pytest.mark.parametrize("cone", ["pyramidal", "elliptic"])
def test_mechanisms_step_alike_under_each_integrator_and_cone(load_both, integrator, cone):
    option = f'<option integrator="{integrator}" cone="{cone}"/></mujoco>'
    errors = step_errors(*load_both(SCENES["mechanisms"].replace("</mujoco>", option)))
    assert max(errors) < STEP_TOLERANCE


@pytest.mark.parametrize("name", ASSEMBLIES)
def test_copies_have_the_names_of_mujoco(load_both, name):
    model, peer = load_both(SCENES[name])
    fields = {"body": "body_mass", "joint": "jnt_pos", "geom": "geom_size", "site": "site_pos"}
    fields |= {"tendon": "tendon_range", "actuator": "actuator_gear", "equality": "eq_data"}
    for kind, field in fields.items():
        labels = ["" if "#" in label else label for label in model.fields[field].labels]
        assert labels == [getattr(peer, kind)(i).name for i in range(len(getattr(peer, field)))]
    data = mujoco.MjData(peer)
    mujoco.mj_forward(peer, data)
    np.testing.assert_allclose(model["sensordata"], data.sensordata, atol=1e-9)
    assert len(model.keyframes) == peer.nkey
    for index, (key, states) in enumerate(model.keyframes.items()):
        assert key.endswith(peer.key(index).name)  # MuJoCo loses the outer of two prefixes
        for state in ("qpos", "qvel"):
            np.testing.assert_allclose(states[state], getattr(peer.key(index), state), atol=1e-12)
        assert list(states["act"]) == [0.5 * (i == index) for i in range(peer.na)]


@pytest.mark.parametrize("cone", ["pyramidal", "elliptic"])
def test_the_override_flag_gives_the_same_steps(load_both, cone):
    option = '<option o_margin="0.02" o_solref="0.05 0.7" o_solimp="0.5" o_friction="0.3 0.3 0.1">'
    pair = '<contact><pair geom1="lower" geom2="floor" margin="0.1" friction="2 2"/></contact>'
    pair = pair.replace("/>", ' solreffriction="0.1 2"/>') + f'<option cone="{cone}"/>'
    model, peer = load_both(
        f'<mujoco>{option}<flag override="enable"/></option>{ARM}{pair}</mujoco>'
    )
    assert max(step_errors(model, peer)) < STEP_TOLERANCE


def test_fusing_keeps_what_refers_to_sites_and_bodies(load_both):
    # MuJoCo's own fusing mixes these sites up, so it steps the scene as written.
    sections = """
        <worldbody>
          <body pos="0 0 1"><site name="post" euler="0 20 0"/></body>
          <body name="arm" pos="0.1 0 0.5" gravcomp="0.5">
            <joint type="ball"/><geom size="0.1"/>
            <body pos="0.3 0 0"><joint/><geom size="0.05"/><site name="tip"/></body>
            <body pos="0 0.2 0"><site name="side" pos="0.1 0 0" euler="0 0 40"/></body>
          </body>
          <body mocap="true" pos="0.4 0 0.5"><site name="grip"/></body>
        </worldbody>
        <tendon>
          <spatial stiffness="9" springlength="0.2"><site site="post"/><site site="side"/></spatial>
        </tendon>
        <equality>
          <connect site1="grip" site2="tip"/><connect body1="arm" anchor="0 0 1"/>
        </equality>
        <actuator><position site="side" refsite="post" gear="1 0 0 0 1 0"/></actuator>"""
    model, _ = load_both(f'<mujoco><compiler fusestatic="true"/>{sections}</mujoco>')
    _, peer = load_both(f"<mujoco>{sections}</mujoco>")
    assert model.fields["body_mass"].labels == ("world", "arm", "body#2", "body#3")
    assert max(step_errors(model, peer)) < STEP_TOLERANCE


def test_keyframes_are_those_of_mujoco(load_both):
    model, peer = load_both(
        f"""<mujoco>{ARM}
        <actuator><cylinder joint="elbow"/></actuator>
        <keyframe>
          <key name="whole" qpos="0.1 0.2 1 2 3 0 2 0 0" qvel="1 2 3 4 5 6 7 8" act="0.5"/>
          <key name="short" qvel="1"/>
          <key name="empty"/>
        </keyframe></mujoco>"""
    )
    assert list(model.keyframes) == ["whole", "short", "empty"]
    for name, states in model.keyframes.items():
        for state in ("qpos", "qvel", "act"):
            np.testing.assert_allclose(states[state], getattr(peer.key(name), state), atol=1e-15)
