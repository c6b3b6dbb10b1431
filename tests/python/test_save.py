"""<set>, <extends>, <override>, and the scenes that Model.save writes with them."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from command import SCENES
from sourced import FILES, LOADERS, MAIN, assert_same_model, write_files

import pullback as pb

pytestmark = pytest.mark.filterwarnings("error")

BALL = """<worldbody><body name="ball"><freejoint name="root"/><geom size="0.1"/></body>
  </worldbody>"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    write_files(tmp_path / "home")
    monkeypatch.chdir(tmp_path / "home")
    return tmp_path / "home"


def own(sections):
    return f'<pullback version="1">\n{sections}</pullback>'


def changed(model, seed=0):
    """Some entries of several fields, with all 53 bits in use."""
    random = np.random.default_rng(seed)
    values = {name: model[name] for name in ("body_mass", "body_ipos", "qpos", "qvel", "ctrl")}
    values["body_mass"][-1] *= 1 + random.random()
    values["body_ipos"][-1, 1:] += random.random(2) / 100
    values["qpos"][-1] += random.random()
    values["qvel"][0] = -0.0
    values["ctrl"] += random.random()
    return values


def listing(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_set_acts_as_the_values_of_a_rollout_do():
    plain = pb.load("mjcf/main.xml")
    model = pb.loads(
        own("""<extends file="mjcf/main.xml"/>
        <set entries="body_mass[*]" value="2"/><set entries="body_mass[trunk]" value="6"/>
        <set entries="qvel[elbow],gravity[z]" value="1.5 -3"/><set entries="ctrl" value="0.25"/>""")
    )
    values = {name: plain[name] for name in ("body_mass", "qvel", "gravity", "ctrl")}
    values["body_mass"][:] = [6 if x == "trunk" else 2 for x in plain.fields["body_mass"].labels]
    values["qvel"][-1], values["gravity"][2], values["ctrl"][0] = 1.5, -3, 0.25
    assert_same_model(model, plain, values)


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ('<set entries="body_mas" value="1"/>', "no field 'body_mas' .did you mean \"body_mass"),
        ('<set entries="body_mass[bal]" value="1"/>', "no entry 'bal' .did you mean \"ball"),
        ('<set entries="body_mass[ball]" value="-1"/>', r"body_mass\[ball\] is -1, outside its"),
        ('<set entries="gravity" value="1 2"/>', "gravity has 3 entries, but value has 2 numbers"),
        ('<set entries="xpos" value="1"/>', "xpos is an output"),
        ('<set entries="gravity" value="nan"/>', "not a finite number"),
        ('<set entries="gravity" value="1,5"/>', "write decimals with a point"),
        ('<set entries="gravity" value=""/>', "value"),
        ('<set value="1"/>', "entries is missing"),
        ('<override timestpe="1"/>', 'did you mean "timestep'),
        ('<override timestep="0"/>', "timestep must be positive"),
        ('<extends file="absent.xml"/>', 'extended file "absent.xml" cannot be read'),
        ('<extends file="bad.xml"/>', "cycle: bad.xml -> bad.xml"),
        ('<extends file="tool.xml" floating="true"/>', "tool.xml is not a URDF"),
        ('<option/><extends file="tool.xml"/>', "only the first element"),
        ('<include file="saved.xml"/>', "start this scene with <extends"),
    ],
)
def test_a_bad_element_is_named_with_its_line(section, message):
    Path("saved.xml").write_text(own('<extends file="tool.xml"/>'))
    Path("bad.xml").write_text(own(section + BALL))
    with pytest.raises((pb.SceneError, pb.FileError), match=f"^bad.xml:2: .*{message}"):
        pb.load("bad.xml")


def test_set_is_refused_where_its_names_would_mean_something_else():
    setting = '<set entries="body_mass[ball]" value="1"/>'
    with pytest.raises(pb.SceneError, match="make the root <pullback"):
        pb.loads(f"<mujoco>{BALL}{setting}</mujoco>")
    Path("part.xml").write_text(own(setting + BALL))
    attach = '<asset><model name="p" file="part.xml"/></asset><worldbody><attach model="p"/>'
    for holder in (attach + "</worldbody>", '<ghost name="g" file="part.xml"/>'):
        with pytest.raises(pb.UnsupportedError, match=r"^part.xml:2: set: setting a field in a"):
            pb.loads(own(holder))
    Path("part.xml").write_text(own('<set entries="geom_size[geom#0]" value="1"/>' + BALL))
    with pytest.warns(pb.PullbackWarning, match="part.xml:2: .*goes by a number"):
        pb.loads(own('<extends file="part.xml"/><worldbody><geom size="1"/></worldbody>'))


@pytest.mark.parametrize("kind", LOADERS)
def test_a_saved_scene_is_the_same_model(kind, home, monkeypatch):
    model = LOADERS[kind]()
    values = changed(model)
    output = home.parent / 'a & "b"' / "deeper" / "fitted.xml"
    output.parent.mkdir(parents=True)
    monkeypatch.chdir("/")
    model.save(output, values)
    assert str(home.parent) not in output.read_text()
    copies = output.with_name("fitted_files")
    assert copies.exists() == (kind not in ("mjcf", "urdf", "own"))

    # The scene and its original may move together. Saving again needs no more copies.
    moved = home.parent.rename(home.parent.with_name(home.parent.name + "-moved"))
    output = moved / output.relative_to(home.parent)
    saved = pb.load(output)
    assert_same_model(saved, model, values)
    before = listing(moved)
    saved.save(output)
    assert listing(moved) == before
    again = changed(model, seed=1)
    saved.reload(timestep=0.003).save(output, again)
    assert_same_model(pb.load(output), model.reload(timestep=0.003), again)


@pytest.mark.parametrize("kind", LOADERS)
@pytest.mark.parametrize("fate", ["removed", "edited"])
def test_an_original_that_has_changed_is_copied(kind, fate, home):
    model = LOADERS[kind]()
    for name in FILES:
        if not name.endswith("look.obj") and fate == "removed":
            Path(name).unlink()
        elif name.endswith("hull.stl"):
            Path(name).write_bytes(FILES[name].replace(b"though", b"THOUGH"))
    output = home.parent / "out" / "fitted.xml"
    output.parent.mkdir()
    model.save(output, changed(model))
    shutil.rmtree(home)
    assert_same_model(pb.load(output), model, changed(model))


def test_the_text_says_only_what_differs():
    model = pb.load("urdf/robot.urdf", floating=True, package_path="ros", timestep=0.001)
    values = {name: model[name] for name in ("body_mass", "body_ipos", "body_inertia", "qpos")}
    values["body_mass"][1] = 6
    values["body_ipos"][1] = 0.1, 0.2, 0.3
    values["body_ipos"][2, 1:] = 0.5
    values["qpos"][2] = 1
    model.save("own/fitted.xml", values)
    assert sorted(Path("own/fitted.xml").read_text().splitlines()) == [
        '  <extends file="../urdf/robot.urdf" floating="true" package_path="../ros"/>',
        '  <override timestep="0.001"/>',
        '  <set entries="body_ipos[arm][1:3]" value="0.5 0.5"/>',
        '  <set entries="body_ipos[trunk]" value="0.1 0.2 0.3"/>',
        '  <set entries="body_mass[trunk]" value="6"/>',
        '  <set entries="qpos[trunk.z]" value="1"/>',
        "</pullback>",
        '<pullback version="1">',
    ]


@pytest.mark.parametrize("path", sorted(SCENES.glob("*.xml")), ids=lambda path: path.stem)
def test_every_field_of_the_examples_is_saved(path):
    model, random = pb.load(path), np.random.default_rng(0)
    values = {}
    for name, field in model.fields.items():
        if field.role != "output":
            chosen = random.random(field.shape) < 0.5
            values[name] = np.clip(model[name] + chosen * random.random(field.shape), *field.bounds)
    model.save("all.xml", values)
    saved = pb.load("all.xml")
    assert all(saved[name].tobytes() == value.tobytes() for name, value in values.items())


def test_odd_and_repeated_labels_keep_their_own_entries():
    names = ["*", "1", "0", "a],qpos[b", "&lt;&amp;&quot;&#10;é", "body#7", ""]
    bodies = "".join(f'<body name="{name}"><geom size="1"/></body>' for name in names)
    model = pb.loads(f"<mujoco><worldbody>{bodies}</worldbody></mujoco>")
    for row in range(1, len(names) + 1):
        mass = model["body_mass"]
        mass[row] = 0.5
        model.save("odd.xml", {"body_mass": mass})
        assert np.array_equal(pb.load("odd.xml")["body_mass"], mass)


def test_a_lenient_load_is_saved_as_one():
    Path("soft.xml").write_text(f'<mujoco><option integrator="implicit"/>{BALL}</mujoco>')
    with pytest.warns(pb.PullbackWarning):
        model = pb.load("soft.xml", lenient=True)
    model.save("saved.xml")
    with pytest.warns(pb.PullbackWarning, match="soft.xml:1"):
        assert_same_model(pb.load("saved.xml"), model)


def test_copies_never_replace_those_of_another_scene():
    first, second = pb.loads(f"<mujoco>{BALL}</mujoco>"), pb.loads(MAIN, path="mjcf/text")
    other = pb.loads(f"<mujoco>{BALL.replace('0.1', '0.2')}</mujoco>")
    first.save("a.xml")
    Path("a.xml").rename("kept.xml")
    for model in (other, second):
        model.save("a.xml")
        assert_same_model(pb.load("a.xml"), model)
    assert_same_model(pb.load("kept.xml"), first)


def test_a_failed_save_changes_nothing(home):
    model = pb.load("mjcf/main.xml")
    Path("link.xml").symlink_to("mjcf/main.xml")
    model.save("saved.xml")
    Path("edited.xml").write_text(own('<extends file="saved.xml"/><option timestep="0.1"/>'))
    before = listing(home)
    for needed in ("mjcf/main.xml", "link.xml", "own/../tool.xml", "mjcf/meshes/look.obj"):
        for source in (model, pb.load("saved.xml")):
            with pytest.raises(pb.ArgumentError, match="the saved scene needs it"):
                source.save(needed)
    with pytest.raises(pb.ArgumentError, match="the saved scene needs it"):
        pb.load("edited.xml").save("edited.xml")
    for values, message in [
        ({"body_mass": -model["body_mass"]}, "outside its bounds"),
        ({"qpos": model["qpos"] * np.nan}, "NaN"),
        ({"xpos": model["xpos"]}, "is an output"),
        ({"qpos": [1]}, "expected shape"),
        ({"qpso": [1]}, "did you mean"),
    ]:
        with pytest.raises(pb.ArgumentError, match=message):
            model.save("saved.xml", values)
    with pytest.raises(pb.FileError, match=r"absent/a\.xml: cannot write"):
        model.save("absent/a.xml")
    assert listing(home) == before


def test_a_file_that_no_copy_can_replace_is_named(home):
    mesh = home / "mjcf/meshes/hull.stl"
    model = pb.loads(
        f'<mujoco><asset><mesh file="{mesh}"/></asset>'
        '<worldbody><geom type="mesh" mesh="hull"/></worldbody></mujoco>'
    )
    mesh.unlink()
    before = sorted(home.rglob("*"))
    with pytest.raises(pb.FileError, match=r"copies cannot replace it: .*hull\.stl"):
        model.save("a.xml")
    assert sorted(home.rglob("*")) == before
