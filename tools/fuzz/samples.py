"""Seeds that are not XML: what the command writes, and the dialects that it only reads."""

import base64
import contextlib
import shutil
import struct
import subprocess
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import parse, tostring

from documents import ROOT, c_strings, lightened

LONGEST_SEED = 65536
SCENES = ROOT / "examples/scenes"
CART_TABLE = "time,ctrl,qpos[0],qpos[1]\n0,0.1,0,0\n0.03,0.2,0.1,0.1\n0.06,0,0.2,0.3\n"
WATER = """<pullback version="1"><option timestep="0.001"/>
<sph name="water" spacing="0.02"><shape type="box" size="0.02 0.02 0.01"/></sph></pullback>"""

# Two tetrahedra.
POINTS = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1)]
COORDINATES = [x for point in POINTS for x in point]
CORNERS = [0, 1, 2, 3, 1, 2, 3, 4]


class Writer:
    """Runs the command in a folder."""

    def __init__(self, command: str, folder: Path) -> None:
        self.command, self.folder = command, folder
        folder.mkdir()
        (folder / "water.xml").write_text(WATER)

    def write(self, name: str, *arguments: str | Path, flag: str = "--output") -> Path:
        line = [self.command, *arguments, flag, name]
        subprocess.run(line, cwd=self.folder, check=True, capture_output=True)
        return self.folder / name

    def runs(self, extension: str) -> Iterator[Path]:
        for scene, fields in (SCENES / "cartpole.xml", "qpos,xpos"), ("water.xml", "water.pos"):
            yield self.write(f"run.{extension}", "run", scene, "--steps=2", "--observe", fields)


def bundle(files: dict[str, bytes]) -> bytes:
    return b"".join(b"\n#file %s\n%s" % (name.encode(), data) for name, data in files.items())


def tables(writer: Writer) -> Iterator[bytes]:
    yield from (path.read_bytes() for path in writer.runs("csv"))
    yield b"x (mm),y (mm),z (mm)\n0,0,0\n1,2,3\n"
    yield CART_TABLE.encode("utf-16")
    for test in sorted(ROOT.glob("tests/io/log/*.c")):
        yield from (text for text in c_strings(test) if b"\n" in text)


def array(kind: str, shape: tuple[int, ...], is_fortran: bool = False) -> bytes:
    header = f"{{'descr': '{kind}', 'fortran_order': {is_fortran}, 'shape': {shape}}}"
    return b"\x93NUMPY\1\0\x76\0" + header.encode().ljust(117) + b"\n" + bytes(range(192))


def archives(writer: Writer) -> Iterator[bytes]:
    for path in writer.runs("npz"):
        yield path.read_bytes()
        with zipfile.ZipFile(path) as archive:
            yield bundle({name: archive.read(name) for name in archive.namelist()})
    for kind in "<f8", ">f4", "<f2", "<i8", ">u2", "|b1", "<M8[ms]", "<m8[ns]", "<U2", "|S3":
        yield array(kind, (4, 3))
        yield bundle(
            {
                "time.npy": array(kind, (2,)),
                "water.pos.npy": array(kind, (2, 2, 3), is_fortran=True),
                "water.released.npy": array("|u1", (2,)),
                "labels/water.pos.npy": array(kind, (2,)),
            }
        )


def binary_gmsh() -> Iterator[bytes]:
    def section(name: bytes, contents: bytes) -> bytes:
        return b"$%s\n%s\n$End%s\n" % (name, contents, name)

    def whole(version: bytes, nodes: bytes, elements: bytes) -> bytes:
        start = section(b"MeshFormat", version + b" 1 8\n\1\0\0\0")
        return start + section(b"Nodes", nodes) + section(b"Elements", elements)

    nodes = b"".join(struct.pack("<i3d", i + 1, *point) for i, point in enumerate(POINTS))
    yield whole(b"2.2", b"5\n" + nodes, b"1\n" + struct.pack("<9i", 4, 1, 1, 1, 7, 1, 2, 3, 4))
    nodes = struct.pack("<4Q3i6Q15d", 1, 5, 1, 5, 3, 1, 0, 5, 1, 2, 3, 4, 5, *COORDINATES)
    yield whole(b"4.1", nodes, struct.pack("<4Q3i6Q", 1, 1, 1, 1, 3, 1, 4, 1, 1, 1, 2, 3, 4))


def legacy_vtk() -> Iterator[bytes]:
    start = b"# vtk DataFile Version 5.1\ntitle\n%s\nDATASET %s\nPOINTS 5 double\n"
    numbers = " ".join(map(str, COORDINATES)).encode()
    yield (
        start % (b"ASCII", b"UNSTRUCTURED_GRID")
        + numbers
        + b"\nCELLS 2 10\n4 0 1 2 3\n4 1 2 3 4\nCELL_TYPES 2\n10 10\nCELL_DATA 2\n"
        + b"FIELD f 1\nhard 1 2 int\n0 1\nPOINT_DATA 5\nSCALARS wall unsigned_char\n"
        + b"LOOKUP_TABLE default\n1 1 1 0 0\nVECTORS u float\n"
        + numbers
    )
    yield start % (b"ASCII", b"POLYDATA") + numbers + b"\nPOLYGONS 1 6\n5 0 1 4 2 3\n"
    yield (
        start % (b"BINARY", b"UNSTRUCTURED_GRID")
        + struct.pack(">15d", *COORDINATES)
        + b"\nMETADATA\nINFORMATION 0\n\nCELLS 3 8\nOFFSETS vtktypeint64\n"
        + struct.pack(">3q", 0, 4, 8)
        + b"\nCONNECTIVITY vtktypeint32\n"
        + struct.pack(">8i", *CORNERS)
        + b"\nCELL_TYPES 2\n"
        + struct.pack(">2i", 10, 10)
    )


def vtu() -> Iterator[bytes]:
    """With its points as text, in base 64, appended and deflated."""
    plain = struct.pack("<15d", *COORDINATES)
    packed = zlib.compress(plain)
    blocks = {
        b"": struct.pack("<I", len(plain)) + plain,
        b"compressor='vtkZLibDataCompressor'": struct.pack("<4I", 1, 120, 0, len(packed)) + packed,
    }
    whole = (
        b"<VTKFile type='UnstructuredGrid' %s><UnstructuredGrid>"
        b"<Piece NumberOfPoints='5' NumberOfCells='2'><Points>"
        b"<DataArray type='Float64' format='%s' offset='0'>%s</DataArray></Points><Cells>"
        b"<DataArray type='Int64' Name='connectivity' format='ascii'>0 1 2 3 1 2 3 4</DataArray>"
        b"<DataArray type='Int32' Name='offsets' format='ascii'>4 8</DataArray>"
        b"<DataArray type='UInt8' Name='types' format='ascii'>10 10</DataArray></Cells><CellData>"
        b"<DataArray type='Int32' Name='part' format='ascii'>3 1</DataArray></CellData>"
        b"</Piece></UnstructuredGrid>%s</VTKFile>"
    )
    yield whole % (b"", b"ascii", " ".join(map(str, COORDINATES)).encode(), b"")
    for attribute, block in blocks.items():
        yield whole % (attribute, b"binary", base64.b64encode(block), b"")
        for encoding, data in (b"raw", block), (b"base64", base64.b64encode(block)):
            appended = b"<AppendedData encoding='%s'>_%s</AppendedData>" % (encoding, data)
            yield whole % (attribute, b"appended", b"", appended)


def meshes(writer: Writer) -> Iterator[bytes]:
    files = [SCENES / "meshes/star.obj", SCENES / "gripper/meshes/finger.obj"]
    for extension in "msh", "vtu", "obj":
        box = ["--shape=box", "--size=1,1,1", "--spacing=2"]
        files.append(writer.write(f"box.{extension}", "mesh", *box))
        plate = ["--outline=0,0 2,0 2,1 0,1", "--spacing=1"]
        files.append(writer.write(f"plate.{extension}", "mesh", *plate))
    yield from (bundle({path.name: path.read_bytes()}) for path in files)
    series = writer.write("water.pvd", "run", "water.xml", "--steps=1")
    frames = {path.name: path.read_bytes() for path in sorted(writer.folder.glob("water*/*"))}
    yield bundle({series.name: series.read_bytes().replace(b'"water_steps/', b'"'), **frames})
    yield from (bundle({name: frame}) for name, frame in frames.items())
    for name, dialects in ("a.msh", binary_gmsh()), ("a.vtk", legacy_vtk()), ("a.vtu", vtu()):
        yield from (bundle({name: contents}) for contents in dialects)

    rows = [b"%d %d %d\n" % point for point in POINTS]
    numbered = b"".join(b"%d %s" % (i + 1, row) for i, row in enumerate(rows))
    texts = {
        "a.msh": b'$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames\n1\n2 1 "wall"\n'
        b"$EndPhysicalNames\n$Nodes\n5\n%s$EndNodes\n$Elements\n2\n1 2 2 1 1 1 2 3\n"
        b"2 4 2 2 1 1 2 3 4\n$EndElements\n" % numbered,
        "a.obj": b"v " + b"v ".join(rows) + b"o a\ng b c\nusemtl d\nf 1/1 2//2 -1 3\nl 1 2 3\n",
        "b.obj": b"v " + b"v ".join(rows),
        "a.ply": b"ply\nformat ascii 1.0\nelement vertex 5\nproperty float x\nproperty float y\n"
        b"property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
        b"%s3 0 1 2\n" % b"".join(rows),
        "a.stl": bytes(80) + struct.pack("<I12fH", 1, *COORDINATES[:12], 0),
        "b.msh": struct.pack("<4I15f3I", 5, 0, 0, 1, *COORDINATES, 0, 1, 2),
        "a.bin": struct.pack("<2I15f", 3, 5, *COORDINATES),
    }
    yield from (bundle({name: contents}) for name, contents in texts.items())
    tetgen = {"a.ele": b"2 4 1\n1 1 2 3 4 7\n2 2 3 4 5 8\n", "a.face": b"1 1\n1 1 2 3 5\n"}
    yield bundle({"a.node": b"5 3 0 0\n" + numbered, **tetgen})
    triangle = {"a.node": b"3 2 0 1\n0 0 0 1\n1 1 0 1\n2 0 1 0\n", "a.edge": b"1 1\n0 0 1 2\n"}
    yield bundle({"a.ele": b"1 3 0\n0 0 1 2\n", **triangle})


def packed_model(items: list[tuple[int, bytes, bytes]]) -> bytes:
    """The target fills in the length and the checksum."""
    packed = b"pullback" + struct.pack("<3Q", 1, 0, 0)
    for kind, *texts in items:
        packed += struct.pack("<Q", kind)
        packed += b"".join(struct.pack("<Q", len(text)) + text + b"\0" for text in texts)
    return packed


def snapshots(writer: Writer, scenes: Path) -> Iterator[bytes]:
    """Writes their scenes too: the examples that still run once they are coarser."""
    shutil.copytree(SCENES, scenes)
    for number, example in enumerate(sorted(SCENES.glob("*.xml"))):
        scene = scenes / f"{number}.xml"
        scene.write_bytes(tostring(lightened(parse(example).getroot())))
        with contextlib.suppress(subprocess.CalledProcessError):
            saved = writer.write("snapshot", "run", scene, "--steps=1", flag="--snapshot")
            if len(seed := saved.read_bytes()) <= LONGEST_SEED:
                yield seed[:16] + bytes([number]) + seed[17:]


def packed_models() -> Iterator[bytes]:
    scene = b"<mujoco><include file='b.xml'/></mujoco>"
    yield packed_model([(100, b"", b"a.xml"), (102, b"", WATER.encode()), (104, b"", b"")])
    for kind in 0, 1, 2:
        included = (kind, b"b.xml", (SCENES / "ball.xml").read_bytes())
        more = [(3, b"b.xml", b"1:2"), (4, b"a.xml\nb", b"c"), (106, b"timestep", b"0.001")]
        yield packed_model([(100, b"", b"a.xml"), (0, b"a.xml", scene), included, *more])
