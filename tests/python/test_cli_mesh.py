"""`pullback mesh`."""

import math
import re

import numpy as np
import pytest
from command import BALL, SCENES, pullback, pullback_json
from meshes import CENTER, FILES, HALF, SAVINGS

import pullback as pb

SQUARE = ["--outline", "0,0 1,0 1,1 0,1"]
PLATE = """pullback_format 1
# In millimetres.
outline plate
0 0
400, 0
400\t200  # a corner

0 200
hole trou carré
50 50
100 50
100 100
50 100
hole
circle 300 100 40
"""


def surveyed(folder, name, text):
    (folder / name).write_text(text)
    return pullback_json("mesh", folder / name)


@pytest.mark.parametrize("extension", ["msh", "vtu", "obj"])
def test_a_polygon_reads_back_from_each_format(extension, tmp_path):
    path = tmp_path / f"plate.{extension}"
    made = pullback_json("mesh", *SQUARE, "--hole", "0.2 0.2 0.6 0.2 0.2 0.7", "--output", path)
    assert (made["type"], made["piece_count"], made["output"]) == ("triangle", 1, str(path))
    assert made["area"] == pytest.approx(0.9, rel=1e-13)
    assert made["cell_count"] == 2 * made["vertex_count"] - made["boundary_facet_count"]
    assert made["least_angle"] > 30
    assert pullback_json("mesh", path) == made | {"output": None}


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_polygon_file_in_any_encoding(saving, tmp_path):
    path = tmp_path / "plate.txt"
    path.write_bytes(SAVINGS[saving](PLATE))
    made = pullback_json("mesh", path, "--scale", 0.001, "--spacing", 0.02, "--plane", "xz")
    assert made["upper"] == [0.4, 0, 0.2]
    assert made["area"] == pytest.approx(0.08 - 0.05**2 - 3 * 0.04**2)  # the circle has 12 sides
    names = [part["name"] for part in made["parts"]]
    assert (names[:2], names[-2:]) == (["plate", "plate.edge0"], ["trou carré.edge3", "hole1"])


def test_a_table_of_many_points_is_one_part(tmp_path):
    turns = np.linspace(0, 2 * np.pi, 301)
    rows = "".join(f"{math.sin(turn)};{2 * math.cos(turn)}\n" for turn in turns)
    made = surveyed(tmp_path, "disc.csv", "y (mm);x (mm)\n" + rows)
    assert made["upper"] == pytest.approx([0.002, 0.001, 0])
    assert made["parts"] == [{"name": "outline", "vertex_count": 300, "cell_count": 0}]


def test_smoothing_widens_angles():
    words = ["mesh", "--outline", "circle 0 0 1", "--spacing", 0.1]
    rough, smooth = pullback_json(*words, "--smoothing", 0), pullback_json(*words)
    assert smooth["least_angle"] > rough["least_angle"] + 3


def test_a_scene_pins_an_edge_of_the_written_mesh(tmp_path):
    pullback("mesh", *SQUARE, "--spacing", 0.25, "--output", tmp_path / "sheet.msh")
    scene = tmp_path / "sheet.xml"
    scene.write_text(
        '<pullback version="1"><cloth name="sheet"><mesh file="sheet.msh"/>'
        '<pin name="rail" part="outline.edge1"/></cloth></pullback>'
    )
    model = pb.load(scene)
    pinned = model.meshes["sheet"].parts["rail"].vertices
    assert model["sheet.rest"][pinned, 0].tolist() == [1] * 5
    exported = pullback_json("mesh", scene)
    assert exported["area"] == pytest.approx(1)
    assert {"name": "rail", "vertex_count": 5, "cell_count": 0} in exported["parts"]


def test_shapes_are_filled():
    box = pullback_json("mesh", "--shape", "box", "--size", "1,0.5,0.25", "--spacing", 0.25)
    assert (box["type"], box["volume"]) == ("tetrahedron", pytest.approx(1))
    assert box["least_angle"] == pytest.approx(math.degrees(math.acos(3**-0.5)))
    ball = pullback_json("mesh", "--shape", "sphere", "--size", 1, "--spacing", 0.3)
    assert ball["volume"] == pytest.approx(4 / 3 * math.pi, rel=0.05)
    assert ball["flat_or_inverted"] == 0


@pytest.mark.parametrize(("name", "more"), [("binary.STL", []), ("box.obj", ["--fill"])])
def test_surfaces_are_filled(name, more, tmp_path):
    (tmp_path / name).write_bytes(FILES[name])
    made = pullback_json("mesh", tmp_path / name, *more, "--scale", 2, "--spacing", 0.25)
    assert made["type"] == "tetrahedron"
    assert made["volume"] == pytest.approx(np.prod(4 * HALF), rel=0.05)
    assert made["upper"] == pytest.approx(2 * (CENTER + HALF), abs=0.02)


def test_the_survey_of_known_cells(tmp_path):
    points = "v 0 0 0\nv 4 0 0\nv 0 3 0\nv 4 3 0\nv 5 1 0\nv 1 1 0\n"
    one = surveyed(tmp_path, "one.obj", points + "f 1 2 3\n")
    assert (one["area"], one["mean_edge"], one["least_height"]) == pytest.approx((6, 4, 2.4))
    assert (one["least_angle"], one["greatest_angle"]) == pytest.approx((36.8699, 90), rel=1e-5)
    assert "left out" in one["warnings"][0]
    dart = surveyed(tmp_path, "dart.obj", points + "f 1 2 6 3\n")
    assert (dart["type"], dart["flat_or_inverted"]) == ("quadrilateral", 1)
    assert dart["greatest_angle"] == pytest.approx(225)
    line = surveyed(tmp_path, "line.obj", points + "l 1 2\nl 3 4\n")
    assert (line["length"], line["piece_count"], line["least_angle"]) == (8, 2, None)
    (tmp_path / "fold.obj").write_text(points + "f 1 2 3\nf 2 4 3\nf 2 4 5\n")
    text = pullback("mesh", tmp_path / "fold.obj").stdout
    assert re.search(r"cells +3 triangles\n.*1 flat or inverted, .* is cell 2 ", text, re.DOTALL)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "give a file, an --outline or a --shape"),
        (["a.png"], "must be a polygon"),
        (["a.txt", "b.txt"], "second file"),
        (["missing.stl"], "missing.stl"),
        (["missing.xml"], "missing.xml"),
        (["a.obj", "--spacing", 1], "--fill makes a new one"),
        ([BALL], "no body with a mesh"),
        ([SCENES / "fem_beam.xml", "--body", "nope"], "--body must name one"),
        (["--outline", "0,0 1,1 1,0 0,1"], "crosses itself: its edges 0 and 2"),
        (["--outline", "0,0 1,0 1"], "each point has 2 numbers"),
        (["--outline", "0,0 1,0 1,nan"], "point 2 of 'outline'"),
        (["--outline", "circle 0 0 -1"], "radius is -1"),
        ([*SQUARE, "--hole", "circle 5 5 1"], "'hole0' is outside"),
        ([*SQUARE, "--spacing", 0], "above 0"),
        ([*SQUARE, "--spacing", 1e-9], "triangles, and the most is"),
        ([*SQUARE, "--size", 1], "--size does not apply to a polygon"),
        ([*SQUARE, "--output", "out.stl"], ".msh, .vtu or .obj"),
        ([*SQUARE, "--output", "missing/out.msh"], "missing/out.msh"),
        (["--shape", "cone"], "must be one of"),
        (["--shape", "box", "--size", "1,1"], "three half widths"),
        (["--shape", "sphere", "--size", 1, "--spacing", 1e-9], "spacing"),
    ],
)
def test_bad_usage_is_named(words, message, tmp_path):
    result = pullback("mesh", "--output", "out.msh", *words, status=2, cwd=tmp_path)
    assert message in result.stderr
    assert (result.stdout, list(tmp_path.iterdir())) == ("", [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 0\r\n1 0 0\r\n", "a.txt:2: each point has 2 numbers, and there are 3"),
        ("0 0\n\n1 x\n", "a.txt:3: 'x' is not a number"),
        ("0 0\ncircle 0 0 1\n", "a.txt:2: a circle is a whole loop"),
        ("pullback_format 2\n", "a.txt:1: the format is '2'"),
        ("# nothing\n", "a.txt: the polygon has no outline"),
        ("0 0\n1 0\n0 1\nhole\n", "a.txt: 'hole0' needs at least 3"),
    ],
)
def test_a_bad_polygon_file_is_named(text, message, tmp_path):
    (tmp_path / "a.txt").write_text(text)
    assert message in pullback("mesh", tmp_path / "a.txt", status=2).stderr


def test_the_input_is_never_replaced(tmp_path):
    path = tmp_path / "box.obj"
    path.write_bytes(FILES["box.obj"])
    assert "replace the input" in pullback("mesh", path, "--output", path, status=2).stderr
    assert path.read_bytes() == FILES["box.obj"]
