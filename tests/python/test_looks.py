"""Colours, materials, groups and visuals, from a scene's files to the shapes of its replay."""

import json
import pickle

import numpy as np
import pytest
from meshes import CENTER, FILES, HALF
from pages import records

import pullback as pb

RED, GREEN, BLUE = [1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1]
MASS = """<inertial><mass value="1"/>
  <inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>"""
BALL = '<geometry><sphere radius="0.1"/></geometry>'


def page_of(model, **values):
    return pb.replay(model, {"qpos": model["qpos"][None]}, values=values).html


def drawn(page):
    return [prop for prop in records(page, "prop") if not prop.get("isHidden")]


def colors(page):
    return [prop["color"].tolist() if "color" in prop else None for prop in drawn(page)]


def bounds(page, prop):
    """Of a mesh's points in its frame."""
    surface = records(page, "surface")[prop["surface"]]
    points = surface["box"][:3] + surface["box"][3:] * surface["points"].reshape(-1, 3) / 65535
    points, w, axis = points * prop["size"], prop["orientation"][0], prop["orientation"][1:]
    points = points + 2 * np.cross(axis, np.cross(axis, points) + w * points) + prop["position"]
    return np.array([points.min(axis=0), points.max(axis=0)])


def write_robot(folder, links):
    (folder / "robot.urdf").write_text(f'<robot name="r">{links}</robot>')
    return folder / "robot.urdf"


def test_colours_come_from_geoms_classes_materials_and_textures(scene):
    model = scene("""
      <default><geom size="0.1"/>
        <default class="red"><geom rgba="1 0 0 1"/><material rgba="0 0 1 1"/></default>
        <default class="grassy"><geom material="green"/></default>
      </default>
      <asset>
        <material name="green" rgba="0 1 0 1"/><material name="blue" class="red"/>
        <material name="tiled" texture="tiles"/><material name="broken" rgba="red"/>
        <texture name="tiles" builtin="checker" rgb1="1 0 0" rgb2="0 0 1"/>
      </asset>
      <worldbody>
        <geom/><geom class="red"/><geom class="grassy"/><geom material="blue"/>
        <geom material="green" rgba="7 -1 0 1"/><geom material="tiled"/>
        <geom material="broken"/><geom material="unknown"/>
        <geom group="3"/><geom rgba="1 1 1 0"/><site rgba="0 1 0 1"/><site group="4"/>
      </worldbody>""")
    page = page_of(model)
    assert colors(page) == [None, RED, GREEN, BLUE, RED, [0.5, 0, 0.5, 1], None, None, GREEN]
    assert sum(prop.get("collides", False) for prop in records(page, "prop")) == 10


@pytest.mark.parametrize("compiler", ["", 'discardvisual="true"', 'fusestatic="true"'])
@pytest.mark.parametrize("contact", ["", 'contype="0" conaffinity="0"'])
def test_a_mesh_is_drawn_where_its_file_puts_it(scene, tmp_path, compiler, contact):
    (tmp_path / "box.stl").write_bytes(FILES["binary.STL"])
    model = scene(f"""<compiler {compiler}/><asset><mesh file="box.stl" scale="2 1 -1"/></asset>
      <worldbody><body><geom type="mesh" mesh="box" pos="0 0 3" {contact}/></body></worldbody>""")
    page = page_of(model)
    middle, half = CENTER * [2, 1, -1] + [0, 0, 3], HALF * [2, 1, 1]
    assert len(drawn(page)) == 1 and len(records(page, "prop")) == (1 if contact else 2)
    for prop in records(page, "prop"):
        np.testing.assert_allclose(bounds(page, prop), [middle - half, middle + half], atol=1e-4)


def test_a_body_whose_mesh_is_missing_shows_its_collision_shapes(scene):
    with pytest.warns(match="is only for looks"):
        model = scene("""<asset><mesh file="absent.obj"/></asset>
          <worldbody><geom size="1" group="3"/><body><geom size="2" group="3"/>
            <geom type="mesh" mesh="absent" contype="0" conaffinity="0" mass="0"/>
          </body></worldbody>""")
    page = page_of(model)
    assert [prop["size"][0] for prop in drawn(page)] == [2]
    assert "absent.obj" in records(page, "cast")[0]["warnings"][0]


def test_parameters_shape_meshes_and_height_fields(scene):
    model = scene("""<asset><mesh name="m" vertex="0 0 0 1 0 0 0 1 0 0 0 1"/>
      <hfield name="h" nrow="2" ncol="3" size="1 1 1 1"/></asset>
      <worldbody><geom type="mesh" mesh="m"/><geom type="hfield" hfield="h"/></worldbody>""")
    page = page_of(model, mesh_scale=[[1, 2, 3]], hfield_data=np.arange(6) / 8)
    mesh, terrain = drawn(page)
    np.testing.assert_allclose(bounds(page, mesh), [[0, 0, 0], [1, 2, 3]], atol=1e-4)
    assert terrain["columns"] == 3 and (8 * terrain["elevations"]).tolist() == [0, 1, 2, 3, 4, 5]


def test_a_mechanism_with_no_shapes_is_drawn_as_rods(scene):
    link = '<joint/><inertial pos="0 0 -0.5" mass="1" diaginertia="1 1 1"/>'
    page = page_of(
        scene(f'<worldbody><body>{link}<body pos="0 0 -1">{link}</body></body></worldbody>')
    )
    assert {(rod["frame"], rod["endFrame"]) for rod in drawn(page)} == {(1, 1), (1, 2), (2, 2)}


def test_visuals_take_the_place_of_collision_shapes(tmp_path):
    path = write_robot(
        tmp_path,
        f"""<material name="green"><color rgba="0 1 0 1"/></material>
        <link name="a">{MASS}<collision>{BALL}</collision>
          <visual>{BALL}<material name="green"/></visual>
          <visual><origin xyz="1 2 3"/><geometry><box size="2 4 6"/></geometry>
            <material name="red"><color rgba="1 0 0 1"/></material></visual></link>
        <link name="b">{MASS}<collision>{BALL}</collision>
          <visual><geometry><box size="wide"/></geometry></visual></link>
        <joint name="j" type="continuous"><parent link="a"/><child link="b"/></joint>""",
    )
    model = pb.load(path)
    ball, box, stand_in = drawn(page_of(model))
    assert colors(page_of(model)) == [GREEN, RED, None]
    assert box["size"].tolist() == box["position"].tolist() == [1, 2, 3]
    assert "collides" not in ball and stand_in["collides"] and stand_in["frame"] == 2
    assert model.fields["geom_size"].labels == ("a", "b")


def test_a_visual_mesh_is_read_only_when_it_is_drawn(tmp_path):
    visual = '<visual><geometry><mesh filename="box.stl" scale="2 2 2"/></geometry></visual>'
    path = write_robot(tmp_path, f'<link name="a">{visual}<collision>{BALL}</collision></link>')
    with pytest.warns(match='the visual mesh "box.stl" is missing'):
        assert [prop["shape"] for prop in drawn(page_of(pb.load(path)))] == ["sphere"]

    (tmp_path / "box.stl").write_bytes(FILES["binary.STL"][:-9])
    model = pb.load(path)
    page = page_of(model)
    assert [prop["shape"] for prop in drawn(page)] == ["sphere"]
    assert "robot.urdf:1" in records(page, "cast")[0]["warnings"][0]

    (tmp_path / "box.stl").write_bytes(FILES["binary.STL"])
    packed = pickle.dumps(model)
    (tmp_path / "box.stl").unlink()
    page = page_of(pickle.loads(packed))
    (mesh,) = drawn(page)
    np.testing.assert_allclose(bounds(page, mesh), [2 * (CENTER - HALF), 2 * (CENTER + HALF)], 1e-4)


def test_a_mesh_file_brings_its_own_colours(tmp_path):
    document = json.loads(FILES["box.gltf"])
    document["materials"] = [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5**2.2, 0, 1]}}]
    document["meshes"][0]["primitives"][0]["material"] = 0
    (tmp_path / "box.gltf").write_text(json.dumps(document))
    (tmp_path / "plain.gltf").write_bytes(FILES["box.gltf"])
    mesh = '<visual><geometry><mesh filename="{}.gltf"/></geometry></visual>'
    links = f'<link name="a">{mesh.format("box")}{mesh.format("plain")}</link>'
    colored, plain = records(page_of(pb.load(write_robot(tmp_path, links))), "surface")
    assert colored["colorRuns"].tolist() in ([12, 0xFFFF7F00], [12, 0xFFFF8000])
    assert plain["colorRuns"].tolist() == [12, 0]


def test_an_attached_model_keeps_its_looks(scene, scene_file):
    part = scene_file("""<asset><material name="m" texture="t"/>
      <texture name="t" builtin="flat" rgb1="0 0 1"/></asset>
      <worldbody><body name="b"><geom size="1" material="m"/></body></worldbody>""")
    model = scene(f"""<asset><model name="part" file="{part}"/><material name="m" rgba="1 0 0 1"/>
      </asset><worldbody><geom size="1" material="m"/><attach model="part" body="b" prefix="p"/>
      </worldbody>""")
    assert colors(page_of(model)) == [RED, BLUE]
