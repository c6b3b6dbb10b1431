"""One box, written in each mesh format. Its centre is CENTER and its half lengths are HALF."""

import base64
import json
import struct
from itertools import product

import numpy as np

CENTER, HALF = np.array([0.5, 0.25, 1.0]), np.array([0.125, 0.25, 0.5])
POINTS = CENTER + HALF * np.array(list(product((-1, 1), repeat=3)))
QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
TRIANGLES = np.array([corners for a, b, c, d in QUADS for corners in ((a, b, c), (a, c, d))])


def words(numbers):
    return " ".join(map(str, np.ravel(numbers)))


def binary_stl(points=POINTS, triangles=TRIANGLES):
    faces = (struct.pack("<12fH", 0, 0, 0, *points[face].ravel(), 0) for face in triangles)
    return b"solid, though binary".ljust(80) + struct.pack("<I", len(triangles)) + b"".join(faces)


def text_stl():
    corners = ("".join(f"vertex {words(p)}\n" for p in POINTS[face]) for face in TRIANGLES)
    facets = "".join(f"facet normal 0 0 0\nouter loop\n{c}endloop\nendfacet\n" for c in corners)
    return f"solid boîte\n{facets}endsolid boîte\n"


def obj():
    lines = [f"v {words(p)}" for p in POINTS] + [f"f {words(np.add(q, 1))}" for q in QUADS]
    return "# boîte\nmtllib absent.mtl\n" + "\n".join(lines) + "\n"


def ply_header(form):
    return (
        f"ply\nformat {form} 1.0\ncomment boîte\nelement vertex 8\n"
        "property float x\nproperty float y\nproperty float z\n"
        "element face 12\nproperty list uchar int vertex_indices\nend_header\n"
    )


def text_ply():
    lines = [words(p) for p in POINTS] + [f"3 {words(face)}" for face in TRIANGLES]
    return ply_header("ascii") + "\n".join(lines) + "\n"


def binary_ply():
    faces = b"".join(struct.pack(">B3i", 3, *face) for face in TRIANGLES)
    return ply_header("binary_big_endian").encode() + POINTS.astype(">f4").tobytes() + faces


def dae(up="Z_UP", to_file=lambda points: points):
    """In quarters of a metre, with the box moved into place by its node."""
    return f"""<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit name="côté" meter="0.25"/><up_axis>{up}</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="s"><float_array id="a" count="24">{words(4 * to_file(POINTS - CENTER))}</float_array>
<technique_common><accessor source="#a" count="8" stride="3"><param name="X" type="float"/>
<param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
<triangles count="12"><input semantic="VERTEX" source="#v" offset="0"/>
<p>{words(TRIANGLES)}</p></triangles></mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="w"><node id="n">
<translate>{words(4 * to_file(CENTER))}</translate><instance_geometry url="#g"/>
</node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#w"/></scene></COLLADA>
"""


BUFFER = ((POINTS - CENTER) / HALF).astype("<f4").tobytes() + TRIANGLES.astype("<u2").tobytes()


def gltf(**source):
    """A cube that an inner node mirrors and scales, and an outer one moves."""
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"translation": list(CENTER), "children": [1]},
            {"scale": list(HALF * (-1, 1, 1)), "mesh": 0},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5123, "count": 36, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 96},
            {"buffer": 0, "byteOffset": 96, "byteLength": 72},
        ],
        "buffers": [{"byteLength": len(BUFFER), **source}],
    }
    return json.dumps(document, indent=1)


def glb():
    document = gltf().encode()
    document += b" " * (-len(document) % 4)
    chunks = struct.pack("<I4s", len(document), b"JSON") + document
    chunks += struct.pack("<I4s", len(BUFFER), b"BIN\0") + BUFFER
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def msh():
    counts = struct.pack("<4i", 8, 0, 0, 12)
    return counts + POINTS.astype("<f4").tobytes() + TRIANGLES.astype("<i4").tobytes()


EMBEDDED = "data:application/octet-stream;base64," + base64.b64encode(BUFFER).decode()
TEXTS = {
    "text.stl": text_stl(),
    "box.obj": obj(),
    "text.ply": text_ply(),
    "box.dae": dae(),
    "box.gltf": gltf(uri=EMBEDDED),
}
FILES = {name: text.encode() for name, text in TEXTS.items()} | {
    "binary.STL": binary_stl(),
    "binary.ply": binary_ply(),
    "box.glb": glb(),
    "box.msh": msh(),
}

SAVINGS = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "latin-1": lambda text: text.encode("latin-1"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
}
