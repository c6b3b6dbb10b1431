"""Models from text and assets, and their way to other processes."""

import copy
import multiprocessing
import pickle
import shutil
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from meshes import POINTS, binary_stl
from sourced import LOADERS, MAIN, assert_same_model, write_files

import pullback as pb

pytestmark = pytest.mark.filterwarnings("error::pullback.PullbackWarning")

SOLID = """<mujoco><compiler meshdir="parts"/><asset><mesh file="left/foot.stl"/></asset>
  <worldbody><body><freejoint/><geom type="mesh" mesh="foot"/></body></worldbody></mujoco>"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    write_files(tmp_path / "home")
    monkeypatch.chdir(tmp_path / "home")
    return tmp_path / "home"


def test_text_loads_as_its_file_does():
    wanted = pb.load("mjcf/main.xml")
    assert_same_model(pb.loads(MAIN, path="mjcf/main.xml"), wanted)
    assert_same_model(pb.loads(MAIN.encode(), path=Path("mjcf/main.xml")), wanted)
    with pytest.raises(pb.SceneError, match=r"^<string>:2: .*bodi"):
        pb.loads("<mujoco>\n<worldbody><bodi/></worldbody></mujoco>")
    with pytest.raises(pb.ArgumentError, match="give a scene's text to loads"):
        pb.load(MAIN)


def test_an_asset_stands_for_the_paths_that_end_in_its_name():
    def mass(assets):
        return pb.loads(SOLID, assets=assets)["body_mass"][1]

    small, large = binary_stl(), binary_stl(2 * POINTS)
    for name in (
        "foot.stl",
        "left/foot.stl",
        "./parts\\left/foot.stl",
        Path("parts/left/foot.stl"),
    ):
        assert mass({name: memoryview(small)}) == pytest.approx(125)
    assert mass({"foot.stl": small, "left/foot.stl": large}) == pytest.approx(1000)
    for name in ("right/foot.stl", "oot.stl"):
        with pytest.raises(pb.FileError, match=r"parts/left/foot\.stl"):
            mass({name: small})
    Path("parts/left").mkdir(parents=True)
    Path("parts/left/foot.stl").write_bytes(large)
    assert (mass({}), mass({"foot.stl": small})) == pytest.approx((1000, 125))
    with pytest.raises(pb.SceneError, match="truncated"):
        mass({"foot.stl": small[:-9]})
    for wrong in ([small], {"foot.stl": 1}, {1: small}, {"": small}):
        with pytest.raises(pb.ArgumentError):
            mass(wrong)


@pytest.mark.parametrize("kind", LOADERS)
def test_a_pickle_needs_no_files(kind, home, monkeypatch):
    model = LOADERS[kind]()
    packed = pickle.dumps(model)
    assert packed.count(b"mtllib") == 1  # the visual mesh travels too, and once
    monkeypatch.chdir(home.parent)
    shutil.rmtree(home)
    unpacked = pickle.loads(packed)
    assert_same_model(unpacked, model)
    assert pickle.dumps(unpacked) == packed
    assert_same_model(unpacked.reload(substeps=3), model.reload(substeps=3))
    unpacked.save("saved.xml")
    assert_same_model(pb.load("saved.xml"), model)


def test_copies_and_descriptions(walker):
    assert copy.copy(walker) is walker
    assert copy.deepcopy({"model": walker})["model"] is walker
    fields = pickle.loads(pickle.dumps(walker.fields))
    for name, field in walker.fields.items():
        assert (repr(fields[name]), fields[name].bounds) == (repr(field), field.bounds)
        assert fields[name].labels == field.labels
    model = pb.loads(
        SOLID.replace(
            "</mujoco>", '<keyframe><key name="k" qvel="1 2 3 4 5 6"/></keyframe></mujoco>'
        ),
        assets={"foot.stl": binary_stl()},
    )
    assert list(pickle.loads(pickle.dumps(model.keyframes))["k"]["qvel"]) == [1, 2, 3, 4, 5, 6]


def test_results_travel_without_their_model():
    model = LOADERS["mjcf"]()
    out = pb.rollout(model, steps=10, observe=["qpos"])
    packed = pickle.dumps(out)
    assert b"mujoco" not in packed
    for other in (pickle.loads(packed), copy.deepcopy(out)):
        assert np.array_equal(other["qpos"], out["qpos"])
        resumed = pb.rollout(pickle.loads(pickle.dumps(model)), steps=10, start=other.state)
        assert resumed.state == pb.rollout(model, steps=20).state
    with pytest.raises(TypeError, match="send its model, and its state"):
        pickle.dumps(pb.Simulation(model))
    with pytest.raises(pb.ArgumentError) as caught:
        model["qpso"]
    error = pickle.loads(pickle.dumps(caught.value))
    assert (type(error), str(error)) == (type(caught.value), str(caught.value))


def test_warnings_are_given_once():
    with pytest.warns(pb.PullbackWarning, match="PGS"):
        model = pb.loads('<mujoco><option solver="PGS"/></mujoco>')
    pickle.loads(pickle.dumps(model)).reload(timestep=0.1)
    with pytest.warns(pb.PullbackWarning, match="noslip") as caught:
        model.reload(noslip_iterations=3)
    assert len(caught) == 1


def test_damaged_bytes_are_refused():
    unpack, (packed,) = pb.loads(SOLID, assets={"foot.stl": binary_stl()}).__reduce__()
    for length in range(len(packed)):
        with pytest.raises(pb.ArgumentError, match="the packed model is truncated"):
            unpack(packed[:length])
        damaged = bytearray(packed)
        damaged[length] ^= 0x10
        with pytest.raises(pb.ArgumentError, match="packed model"):
            unpack(damaged)
    with pytest.raises(pb.ArgumentError, match="has version 2, but this pullback reads version 1"):
        unpack(packed[:8] + b"\2" + packed[9:])
    for body in (packed[32:-1], packed[32:] + struct.pack("<2Q", 0, 2**64 - 1), packed[33:]):
        with pytest.raises(pb.ArgumentError, match="damaged"):
            unpack(packed[:16] + struct.pack("<2Q", 32 + len(body), zlib.crc32(body)) + body)


def test_the_first_version_of_the_packed_form_still_loads():
    def item(kind, name, value):
        return struct.pack(
            f"<2Q{len(name) + 1}sQ{len(value) + 1}s", kind, len(name), name, len(value), value
        )

    body = b"".join(
        [
            item(100, b"", b"old.xml"),
            item(101, b"", b"/absent"),
            item(106, b"timestep", b"0.5"),
            item(0, b"old.xml", SOLID.encode()),
            item(3, b"parts/left/foot.stl", b"1:2"),
            item(0, b"parts/left/foot.stl", binary_stl()),
        ]
    )
    packed = b"pullback" + struct.pack("<3Q", 1, 32 + len(body), zlib.crc32(body)) + body
    model = pickle.loads(
        b"cpullback._model\n_unpack\n(B" + struct.pack("<I", len(packed)) + packed + b"tR."
    )
    assert (model.name, model.timestep) == ("old.xml", 0.5)
    assert model["body_mass"][1] == pytest.approx(125)


def gradient(model):
    values = {"qvel": np.outer([1, 2, 3, 4], np.ones_like(model["qvel"]))}
    out, back = pb.vjp(model, steps=20, values=values, observe=["qpos"], envs=4, threads=2)
    return back({"qpos": out["qpos"]})["qvel"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_a_worker_gives_the_same_bits(method, home):
    model = LOADERS["mjcf"]()
    shutil.rmtree(home / "mjcf")
    wanted = gradient(model)
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert np.array_equal(pool.apply_async(gradient, [model]).get(timeout=60), wanted)
    assert np.array_equal(gradient(model), wanted)
