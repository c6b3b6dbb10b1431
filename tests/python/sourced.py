"""Scenes that are spread over many files, and how to tell that two models are one."""

import struct

import numpy as np
from meshes import binary_stl, obj

import pullback as pb


def shape(kind, filename):
    return f'<{kind}><geometry><mesh filename="{filename}"/></geometry></{kind}>'


INERTIAL = """<inertial><mass value="2"/>
  <inertia ixx="0.1" iyy="0.2" izz="0.25" ixy="0" ixz="0" iyz="0"/></inertial>"""
ROBOT = f"""<robot name="rover"><mujoco><option timestep="0.004"/></mujoco>
  <link name="trunk">{INERTIAL}{shape("collision", "package://kit/meshes/hull.stl")}
    {shape("visual", "package://kit/meshes/look.obj")}</link>
  <link name="arm">{INERTIAL}</link>
  <joint name="elbow" type="continuous"><parent link="trunk"/><child link="arm"/></joint>
</robot>"""

# Its include lies beside it, and names a file beside the main one.
MAIN = """<mujoco><compiler meshdir="meshes"/><include file="parts/assets.xml"/>
  <worldbody><geom type="hfield" hfield="ground"/><attach model="tool" prefix="t/"/>
    <body name="trunk" pos="0 0 1"><freejoint name="root"/><geom type="mesh" mesh="hull"/>
      <geom type="mesh" mesh="look" contype="0" conaffinity="0" mass="0"/>
      <body name="arm"><joint name="elbow"/><geom size="0.1"/></body></body>
  </worldbody><actuator><motor name="drive" joint="elbow"/></actuator></mujoco>"""

FILES = {
    "mjcf/main.xml": MAIN,
    "mjcf/parts/assets.xml": """<mujocoinclude><include file="shared/meshes.xml"/><asset>
      <model name="tool" file="../tool.xml"/>
      <hfield name="ground" file="ground.bin" size="2 2 0.1 0.1"/></asset></mujocoinclude>""",
    "mjcf/shared/meshes.xml": """<mujocoinclude><asset>
      <mesh file="hull.stl"/><mesh file="look.obj"/></asset></mujocoinclude>""",
    "mjcf/meshes/hull.stl": binary_stl(),
    "mjcf/meshes/look.obj": "# for looks\n" + obj(),
    "mjcf/meshes/ground.bin": struct.pack("<2i4f", 2, 2, 0, 1, 3, 2),
    "tool.xml": """<mujoco><worldbody><body name="tip" pos="1 1 1"><joint type="ball"/>
      <geom size="0.05"/></body></worldbody></mujoco>""",
    "urdf/robot.urdf": ROBOT,
    "ros/src/kit/meshes/hull.stl": binary_stl(),
    "ros/src/kit/meshes/look.obj": "# for looks\n" + obj(),
    "own/scene.xml": """<pullback version="1" model="yard">
      <option timestep="0.004" substeps="2"/>
      <include file="../urdf/robot.urdf" floating="true" pos="0 0 1"/>
      <set entries="body_mass[arm]" value="3"/></pullback>""",
}

OVERRIDES = {"iterations": 30, "cone": "ELLIPTIC", "gravity": (0, 0.5, -9)}
LOADERS = {
    "mjcf": lambda: pb.load("mjcf/main.xml", **OVERRIDES),
    "urdf": lambda: pb.load("urdf/robot.urdf", floating=True, package_path="ros"),
    "own": lambda: pb.load("own/scene.xml", package_path=["absent", "ros"], timestep=0.001),
    "text": lambda: pb.loads(MAIN, path="mjcf/<text>", **OVERRIDES),
    "mjcf assets": lambda: pb.loads(
        MAIN,
        assets={name.removeprefix("mjcf/"): FILES[name] for name in FILES if "kit" not in name},
    ),
    "urdf assets": lambda: pb.loads(
        ROBOT, floating=True, assets={"hull.stl": binary_stl(), "kit/meshes/look.obj": obj()}
    ),
}


def write_files(folder):
    for name, contents in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)


def assert_same_model(got, wanted, values=None):
    """`got` is `wanted` with those values: in every field, and in every bit of a rollout."""
    values = values or {}
    assert (got.name, got.timestep, got.substeps) == (wanted.name, wanted.timestep, wanted.substeps)
    assert list(got.fields) == list(wanted.fields)
    for name, field in wanted.fields.items():
        assert got.fields[name].labels == field.labels
        if field.role != "output":
            assert got[name].tobytes() == np.asarray(values.get(name, wanted[name])).tobytes(), name
    inputs = {name for name in values if wanted.fields[name].role == "input"}
    held = values | {name: np.stack([values[name]] * 20) for name in inputs}
    ours = pb.rollout(got, steps=20, observe=["qpos", "xpos"])
    theirs = pb.rollout(wanted, steps=20, values=held, observe=["qpos", "xpos"])
    assert all(ours[name].tobytes() == theirs[name].tobytes() for name in theirs)
