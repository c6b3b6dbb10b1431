"""The grammar of bodies on meshes: what is refused, and how such scenes are kept."""

import io
import pickle
import re

import numpy as np
import pytest
from command import SCENES
from meshes import binary_stl
from sourced import assert_same_model

import pullback as pb

pytestmark = pytest.mark.filterwarnings("error")

BAR = '<shape type="box" size="2 1 1" counts="2 1 1"/>'  # 12 vertices and 10 tetrahedra
STRIP = '<rectangle size="2 1" counts="2 1"/>'  # 6 vertices and 4 triangles
ROD = '<line fromto="0 0 0 1 0 0"/>'
CORNERS = 'vertices="0 0 0  1 0 0  0 1 0  0 0 1  1 1 1"'
SQUARE = 'points="0 0  4 0  4 4  0 4"'
FLAT = 'fem plane="xy"'


def scene(opening, *children):
    """The body is on line 2, and its children on one line each from line 3 on."""
    lines = [f'<{opening} name="b">', *children, f"</{opening.split()[0]}>"]
    return "\n".join(['<pullback version="1">', *lines, "</pullback>"])


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def assert_refused(text, line, message, **assets):
    with pytest.raises(pb.Error, match=f"^<string>:{line}: .*{re.escape(message)}"):
        pb.loads(text, assets={name.replace("_", "."): data for name, data in assets.items()})


@pytest.mark.parametrize(
    ("opening", "children", "message"),
    [
        ("fem", [f'<mesh {CORNERS} tetrahedra="0 1 2 3  1 2 3 5"/>'], "element 1 has the vertex 5"),
        ("fem", [f'<mesh {CORNERS} tetrahedra="0 1 2 -1"/>'], "vertex -1, which is out of range"),
        ("fem", [f'<mesh {CORNERS} tetrahedra="0 1 2 2.5"/>'], "element 0 has the vertex 2.5"),
        ("fem", [f'<mesh {CORNERS} tetrahedra="0 1 2"/>'], "takes 4 numbers for each element"),
        ("fem", [f'<mesh {CORNERS} tetrahedra="0 1 2 3"/>'], "vertex 4 is in no element"),
        ("fem", [f'<mesh {CORNERS} tetrahedra="0 1 2 3  1 4 3 4"/>'], "element 1 is flat"),
        ("fem", [f"<mesh {CORNERS}/>"], "give it a file, or vertices and one of"),
        ("fem", ['<mesh vertices="0 0" segments="0 1"/>'], "three numbers for each, but has 2"),
        ("fem", ['<mesh file="none.msh"/>'], 'mesh in fem "b": "none.msh" cannot be read'),
        ("fem", [f'<shape file="{SCENES}/meshes/bracket.msh"/>'], "give it to a <mesh>"),
        ("fem", [STRIP], "it makes a surface, but its body is a solid"),
        ("cloth", [ROD], "it makes segments, which a <cloth> cannot have"),
        (FLAT, [BAR], "it makes tetrahedra, but its body has a plane"),
        (FLAT, ['<rectangle size="1" euler="10 0 0"/>'], "it leaves its body's plane"),
        (FLAT, ['<rectangle size="1 0"/>'], "give its positive half widths"),
        (FLAT, ['<rectangle size="1" counts="2 0"/>'], "counts has 0"),
        (FLAT, ['<rectangle size="1" counts="2 2" spacing="1"/>'], "either counts or a spacing"),
        (FLAT, ['<rectangle size="1" spacing="1e-5"/>'], "it has about 8e+10 elements"),
        (FLAT, ['<circle radius="1" spacing="1e-5"/>'], "a body may have 33554432"),
        (FLAT, ['<circle radius="1" smoothing="-1"/>'], "smoothing is -1"),
        (FLAT, ['<circle radius="-1"/>'], "radius is -1"),
        (FLAT, ['<polygon points="0 0  1 1  1 0  0 1"/>'], "cross"),
        (FLAT, ['<polygon points="0 0  1 1"/>'], "2 numbers for each of 3 or more points"),
        (FLAT, [f'<polygon {SQUARE}><hole name="h" radius="1"/></polygon>'], "of 'h' touches"),
        (FLAT, [f'<polygon {SQUARE}><hole radius="1" centre="9 9"/></polygon>'], "hole0"),
        (FLAT, [f"<polygon {SQUARE}><hole/></polygon>"], "either points, or a radius"),
        ("fem", ['<shape size="1" spacing="1e-4"/>'], "make the mesh coarser"),
        ("fem", ['<shape size="1" counts="2 2 2"/>'], "only a box that adds material has counts"),
        ("fem", [BAR, '<shape size="1" combine="subtract"/>'], "it cuts the shapes before it"),
        (
            "fem",
            ['<shape size="2"/>', '<shape size="1" combine="subtract" young="1"/>'],
            "only cuts",
        ),
        ("truss", ['<line points="0 0 0  1 0 0  1 0 0"/>'], "points 1 and 2 are at one place"),
        ("truss", ['<line fromto="0 0 0  1 0 0" closed="true"/>'], "needs 3 or more points"),
        ("truss", ["<line/>"], "give it either points, or"),
        ("fem", [BAR, "<pins/>"], 'unknown element <pins> in <fem> (did you mean "pin"?)'),
        ("fem", [BAR, '<pin name="p" vertices="0 12"/>'], 'pin "p": vertex 12 is out of range'),
        ("fem", [BAR, '<pin elements="10"/>'], "element 10 is out of range: the body has 10"),
        ("fem", [BAR, "<pin/>"], "say where it acts"),
        ("fem", [BAR, '<pin sied="-x"/>'], '(did you mean "side"?)'),
        ("fem", [BAR, '<pin size=".5"/>'], 'pin in fem "b": it selects no vertex'),
        ("fem", [BAR, '<pin side="-x" part="xhigh" near="0 0 0"/>'], "it selects no vertex"),
        ("fem", [BAR, '<pin side="left"/>'], 'side has "left"'),
        ("fem", [BAR, '<pin part="xlwo"/>'], '(did you mean "xlow"?): the mesh has all, boundary'),
        ("fem", [BAR, '<pin near="0 0"/>'], "near takes three numbers"),
        ("fem", [BAR, '<pin side="-x" axes="w"/>'], 'axes is "w"'),
        ("fem", [BAR, '<pin side="-x" stiffness="0"/>'], "none for a hard pin"),
        ("fem", [BAR, '<pin side="-x" offset="0 0 0  0 0 1"/>'], "for each of the 4, not 6"),
        ("fem", [BAR, '<pin name="b" side="-x"/>'], "the fem at <string>:2 has the same name"),
        (FLAT, [STRIP, '<pin side="-x" axes="z"/>'], "the body's plane does so already"),
        (FLAT, [STRIP, '<load side="-x" force="0 0 1"/>'], "force has 1 along z"),
        ("fem", [BAR, '<load vertices="0" spread="boundary"/>'], "selects no whole facet"),
        ("fem", [BAR, '<paint side="-x"/>'], "it paints nothing"),
        ("fem", [BAR, '<paint size=".01" pos="9 0 0" young="1"/>'], "it selects no element"),
        ("fem", [BAR, '<paint elements="0 1" young="1 -2"/>'], "young is -2 in entry 1"),
        ("fem", [BAR, '<paint side="-x" area="1"/>'], "only a <truss> has area"),
        ('fem young="1"', [BAR, '<paint side="-x" mu="1"/>'], "young and mu are of different"),
        ("fem", [BAR, '<values of="yuong" file="a.csv"/>'], '(did you mean "young"?)'),
        ("truss", [ROD, '<paint part="all" group="g"/>'], "only a <fem> has muscle groups"),
        ("fem", [BAR, "<skin/>"], "give it a file"),
    ],
)
def test_a_wrong_child_is_named_with_its_line(opening, children, message):
    assert_refused(scene(opening, *children), 2 + len(children), message)


@pytest.mark.parametrize(
    ("opening", "children", "message"),
    [
        ("fem", "", "it is empty"),
        ('fem spacing="0"', BAR, "spacing is 0"),
        ('fem poisson="0.5"', BAR, "poisson is 0.5, which is above 0.499"),
        ('fem density="0"', BAR, "density is 0: give a positive density"),
        ('fem young="1 2"', BAR, "young takes 1 number for all elements, or as many for each of"),
        ('fem poisson="0.3" bulk="1" shear="1"', BAR, "poisson and bulk are of different pairs"),
        ('fem mu="1"', BAR, "lambda is missing: lambda and mu go together"),
        ('fem bulk="1"', BAR + '<paint elements="0" shear="1"/>', "element 1 has no shear"),
        ('fem thickness="1"', BAR, "only a solid with a plane has thickness"),
        ('fem assume="plane_stress"', BAR, "only a solid with a plane has assume"),
        ('fem fibre="1 0 0"', BAR, "only a solid with muscle groups has fibre"),
        ('fem material="muscle" fibre="0 0 0"', BAR, "fibre is zero"),
        ('fem material="rubber"', BAR, "must be one of: linear corotated neohookean muscle"),
        ('fem per_element="yong"', BAR, 'no property (did you mean "young"?)'),
        ('fem per_vertex="young"', BAR, "move it to per_element"),
        ('fem stiction_speed="0"', BAR, "stiction_speed is 0"),
        ('fem integrater="static"', BAR, '(did you mean "integrator"?)'),
        (f'{FLAT} vel="0 0 1"', STRIP, "leaves the body's plane"),
        (f'{FLAT} angvel="1 0 0"', STRIP, "give one about z alone"),
        ('cloth plane="xy"', STRIP, "a cloth moves in space"),
        ('truss poisson="0.3"', ROD, "a <truss> has no poisson"),
    ],
)
def test_a_wrong_body_is_named_with_its_line(opening, children, message):
    assert_refused(scene(opening, children), 2, message)


@pytest.mark.parametrize(
    ("corners", "message"),
    [
        ('tetrahedra="0 1 2 3  1 3 2 4"', "element 1 of 'b' is inverted"),
        ('tetrahedra="0 1 2 3  1 2 3 4  0 1 4 2"', "element 2 of 'b' is inverted"),
    ],
)
def test_one_inverted_element_is_never_repaired(corners, message):
    assert_refused(scene("fem", f"<mesh {CORNERS} {corners}/>"), 2, message)


FIBRES = np.array([[1.0, 0, 0], [0, 1, 0], [0.6, 0.8, 0], [0, -1, 0]])
TABLE = "id,fibre,b,c\n" + "".join(f"{i},{x},{y},{z}\n" for i, (x, y, z) in enumerate(FIBRES))


@pytest.mark.parametrize("contents", [npy(FIBRES), npy(np.asfortranarray(FIBRES)), TABLE])
def test_values_come_from_arrays_and_tables(contents):
    text = scene("cloth", STRIP, '<values of="fibre" file="f"/>')
    np.testing.assert_allclose(pb.loads(text, assets={"f": contents})["b.fibre"], FIBRES)


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (npy(np.ones(3)), '"f" has 3 values, but the body has 4 elements'),
        (npy(np.array([1, 1, np.nan, 1])), "lacks a finite number in entry 2"),
        ("young (MPa)\n1\n2\n3\n4\n", "in MPa: convert it to Pa"),
        ("a,b\n" + "1,1\n" * 4, "young"),
        ("1\n2\n0\n4\n", "young is 0 in entry 2"),
    ],
    ids=["short", "nan", "unit", "column", "zero"],
)
def test_a_wrong_file_of_values_is_named(contents, message):
    assert_refused(scene("cloth", STRIP, '<values of="young" file="f"/>'), 4, message, f=contents)


def test_the_corners_that_a_surface_file_repeats_are_joined():
    mesh = pb.loads(scene("cloth", '<mesh file="a.stl"/>'), assets={"a.stl": binary_stl()}).meshes
    assert len(mesh["b"].cells) == 2 * (mesh["b"].cells.max() + 1) - 4  # closed, by Euler's formula


def test_a_named_hole_is_a_part():
    hole = '<hole name="bore" radius="1" centre="2 2"/>'
    model = pb.loads(scene('fem plane="xz" spacing=".5"', f"<polygon {SQUARE}>{hole}</polygon>"))
    rim = model["b.rest"][model.meshes["b"].parts["bore"].vertices]
    np.testing.assert_allclose(np.linalg.norm(rim - [2, 0, 2], axis=1), np.ones(12))


def test_a_later_shape_has_the_elements_where_shapes_overlap():
    shapes = '<shape size="1"/>', '<shape size="1" pos="1 0 0" young="5"/>'
    model = pb.loads(scene('fem spacing=".5" young="3"', *shapes))
    centres = model["b.rest"][model.meshes["b"].cells].mean(axis=1)
    is_inside = np.linalg.norm(centres - [1, 0, 0], axis=1) <= 1
    assert 0.5 < is_inside.mean() < 0.7
    np.testing.assert_array_equal(model["b.young"], np.where(is_inside, 5, 3))


def test_bodies_take_includes_settings_and_keyframes():
    text = """<pullback version="1"><include file="body.xml"/>
      <worldbody><body pos="0 0 9"><joint/><geom size="1"/></body></worldbody>
      <keyframe><key name="turned" qpos="1"/></keyframe>
      <set entries="b.young[3]" value="7"/>
      <set entries="b.pin0.offset[z]" value="0.01"/></pullback>"""
    body = scene('fem per_element="young"', BAR, '<include file="pin.xml"/>')
    pin = '<mujocoinclude><pin side="-x"/></mujocoinclude>'
    model = pb.loads(text, assets={"body.xml": body, "pin.xml": pin})
    assert model["b.young"][2:5].tolist() == [1e6, 7, 1e6]
    simulation = pb.Simulation(model)
    simulation.reset("turned")
    simulation.step()
    assert simulation.get("qpos")[0] == pytest.approx(1)
    np.testing.assert_allclose(simulation.get("b.pos")[0], [-2, -1, -0.99])


@pytest.mark.parametrize("name", ["bracket", "muscle", "truss"])
def test_bodies_survive_saving_pickling_and_reloading(name, tmp_path):
    model = pb.load(SCENES / f"fem_{name}.xml")
    assert_same_model(model.reload(), model)
    rng = np.random.default_rng(0)
    values = {
        field: model[field] * rng.uniform(0.999, 1, model[field].shape)
        for field in model.fields
        if field.endswith((".young", ".mu", ".area", ".fibre", ".rest"))
    }
    pickle.loads(pickle.dumps(model)).save(tmp_path / "saved.xml", values)
    observe = [field for field in model.fields if field.endswith((".pos", ".skin"))]
    wanted = pb.rollout(model, steps=2, values=values, observe=observe)
    got = pb.rollout(pb.load(tmp_path / "saved.xml"), steps=2, observe=observe)
    for field in observe:
        np.testing.assert_array_equal(got[field], wanted[field])


def test_a_saved_scene_keeps_the_files_of_its_meshes_and_values(tmp_path):
    assets = {
        "a.node": "4 3 0 0\n1 0 0 0\n2 1 0 0\n3 0 1 0\n4 0 0 1\n",
        "a.ele": "1 4 0\n1 1 2 3 4\n",
        "young.npy": npy([7.0]),
    }
    children = '<mesh file="a.ele"/>', '<values of="young" file="young.npy"/>'
    model = pb.loads(scene("fem", *children), assets=assets)
    pickle.loads(pickle.dumps(model)).save(tmp_path / "saved.xml")
    saved = pb.load(tmp_path / "saved.xml")
    assert saved["b.young"] == 7
    np.testing.assert_array_equal(saved["b.rest"], np.vstack([np.zeros(3), np.eye(3)]))


def test_gradcheck_passes_a_body_that_starts_with_no_stress():
    model = pb.loads(scene("fem", BAR, '<pin side="-x"/>'))
    check = pb.gradcheck(model, steps=3, wrt=["b.pos", "b.rest"])
    assert [row.verdict for row in check.rows.values()] == ["right", "right"]


def test_identify_finds_a_stiffness_that_is_a_hundred_times_off():
    model = pb.loads(scene('truss young="1e8"', ROD, '<pin side="-x" stiffness="2000"/>'))
    out = pb.rollout(model, steps=10, values={"b.pin0.stiffness": 20}, observe=["b.pos"])
    log = {"time": model.timestep * np.arange(11), "b.pos[0][2]": out["b.pos"][:, 0, 2]}
    fit = pb.identify(model, log, ["b.pin0.stiffness"])
    assert fit.values["b.pin0.stiffness"] == pytest.approx(20, rel=1e-4)
