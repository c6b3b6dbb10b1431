"""Vertices that are attached to rigid bodies."""

import pickle

import numpy as np
import pytest

import pullback as pb

G = 9.81

# Each hangs 0.1 m down from the origin, and has the attributes and children that are filled in.
BAR = '<shape type="box" size=".01 .01 .05" pos="0 0 -.05" counts="1 1 3"/>'
SHEET = '<rectangle size=".02 .05" pos="0 0 -.05" euler="90 0 0" counts="1 3"/>'
LINE = '<line fromto="0 0 0 0 0 -.1" counts="3"/>'
GRAINS = '<shape type="box" size=".01 .01 .05" pos="0 0 -.05"/>'
MATTER = {
    "explicit solid": ("fem", 'young="2e4"', BAR),
    "implicit solid": ("fem", 'young="1e5" integrator="implicit"', BAR),
    "explicit cloth": ("cloth", 'young="1e4"', SHEET),
    "implicit cloth": ("cloth", 'young="1e5" integrator="implicit"', SHEET),
    "explicit truss": ("truss", 'young="1e5" area="1e-4"', LINE),
    "implicit truss": ("truss", 'young="1e6" area="1e-4" integrator="implicit"', LINE),
    "explicit springs": ("spring", 'stiffness="200" mass=".01"', LINE),
    "midpoint springs": ("spring", 'stiffness="200" mass=".01" beta=".5"', LINE),
    "implicit springs": ("spring", 'stiffness="2e3" mass=".01" beta="1"', LINE),
    "pbd solid": ("pbd", 'material="elastic" stretch_compliance="1e-3"', BAR),
    "pbd particles": ("pbd", 'material="particles" spacing=".02"', GRAINS),
}
TOP = '<attachment name="grip" matter="a" body="link" side="+z"/>'


def matter(kind, attributes=""):
    tag, usual, children = MATTER[kind]
    return f'<{tag} name="a" {usual} {attributes}>{children}</{tag}>'


def link(joints="<freejoint/>", mass=0.05, attributes="", pos="0.003 0.002 0.02"):
    return (
        f'<worldbody><body name="link" pos="{pos}" euler="0 0 20" {attributes}>{joints}'
        f'<geom type="box" size=".03 .03 .02" mass="{mass}"/></body></worldbody>'
    )


def load(*parts, **options):
    return pb.loads(
        f'<pullback version="1">{"".join(parts)}</pullback>', **{"timestep": 0.002} | options
    )


def run(model, steps, *observe, **values):
    return pb.rollout(model, steps, values, list(observe), threads=1)


def turned(quats, vectors):
    twice = 2 * np.cross(quats[..., 1:], vectors)
    return vectors + quats[..., :1] * twice + np.cross(quats[..., 1:], twice)


def strays(model, out, offset=0):
    """[m] how far the vertices at the top are from their places on the link, in each row."""
    rest = model["a.rest"]
    top = rest[:, 2] > rest[:, 2].max() - 1e-9
    quats = out["xquat"][:, 1, None]
    places = turned(quats[0] * [1, -1, -1, -1], rest[top] - out["xpos"][0, 1]) + offset
    wanted = out["xpos"][:, 1, None] + turned(quats, places)
    return np.abs(out["a.pos"][:, top] - wanted).max(axis=(1, 2))


PIN = '<pin side="+z"/>'
HANGERS = {  # of 20 kN/m and almost no mass
    "solid": '<fem name="a" material="linear" young="5e6" poisson="0" density="1" '
    f'integrator="implicit">{BAR.replace("1 1 3", "2 2 4")}{PIN}</fem>',
    "truss": '<truss name="a" young="5e6" area="4e-4" density="1" integrator="implicit">'
    f"{LINE}{PIN}</truss>",
    "springs": f'<spring name="a" stiffness="6e4" mass="1e-5" beta="1">{LINE}{PIN}</spring>',
    "pbd": '<pbd name="a" material="rope" stretch_compliance="5e-5" density="10">'
    f'<line fromto="0 0 0 0 0 -.1" counts="1"/>{PIN}</pbd>',
}


@pytest.mark.parametrize("kind", HANGERS)
@pytest.mark.parametrize("joint", ["<freejoint/>", '<joint type="slide" damping="300"/>'])
def test_a_weight_on_a_stiff_body_has_its_static_stretch_at_a_long_substep(kind, joint):
    hook = TOP.replace("+z", "-z")
    model = load(link(joint, 2, pos="0 0 -.12"), HANGERS[kind], hook, timestep=0.01, substeps=1)
    masses = model["body_mass"]
    out, back = pb.vjp(model, 60, {"body_mass": masses}, ["xpos", "grip.force", "xfrc_coupling"])
    error = 0.02 if kind == "pbd" and "free" in joint else 0.005
    assert -0.12 - out["xpos"][-1, 1, 2] == pytest.approx(2 * G / 2e4, rel=error)
    np.testing.assert_allclose(out["grip.force"][-1], [0, 0, -2 * G], atol=2e-3)
    np.testing.assert_allclose(out["xfrc_coupling"][:, 1, :3], -out["grip.force"], atol=1e-9)
    weights = np.zeros_like(out["xpos"])
    weights[-1, 1, 2] = -1
    assert back({"xpos": weights})["body_mass"][1] == pytest.approx(G / 2e4, rel=0.05)


@pytest.mark.parametrize("kind", MATTER)
@pytest.mark.parametrize("mass", [1e-7, 0.05, 5])
def test_a_free_pair_keeps_its_momentum_and_gains_no_energy(kind, mass):
    parts = link(mass=mass), matter(kind, 'vel=".3 -.1 .2"'), TOP
    model = load(*parts, gravity="0 0 0", tolerance=1e-13, substeps=4)
    out = run(model, 40, "qvel", "a.com_vel", "a.kinetic_energy", "a.pos", "xpos", "xquat")
    own_mass = 2 * out["a.kinetic_energy"][0, 0] / 0.14
    momenta = own_mass * out["a.com_vel"] + mass * out["qvel"][:, :3]
    assert np.abs(momenta - momenta[0]).max() < 1e-10 * np.linalg.norm(momenta[0])
    assert np.abs(out["qvel"][-1, :3]).max() > 0
    energies = out["a.kinetic_energy"][:, 0] + mass / 2 * np.sum(out["qvel"][:, :3] ** 2, axis=1)
    assert energies.max() <= energies[0] * (1 + 1e-9)
    assert strays(model, out).max() < 1e-5


@pytest.mark.parametrize("kind", ["explicit solid", "implicit solid", "pbd solid"])
@pytest.mark.parametrize("integrator", ["Euler", "RK4"])
def test_vertices_do_not_drift_from_a_link_that_spins(kind, integrator):
    wheel = link('<joint axis="0 .2 1" armature="1"/>')
    model = load(wheel, matter(kind), TOP, integrator=integrator)
    out = run(model, 350, "a.pos", "xpos", "xquat", "qpos", qvel=[10])
    assert out["qpos"][-1, 0] > 2 * np.pi
    assert strays(model, out).max() < 1.1 * (10 * 0.002) ** 2 / 2 * 0.02


@pytest.mark.parametrize(
    "kind", ["explicit solid", "implicit solid", "implicit springs", "pbd solid"]
)
def test_a_mocap_body_and_an_offset_act_as_a_pin_does(kind):
    tag, usual, children = MATTER[kind]
    path = np.linspace(0, 0.02, 21)[1:, None] * [1, -0.5, 0.3]
    pinned = load(
        f'<{tag} name="a" {usual}>{children}<pin name="grip" side="+z"/></{tag}>', substeps=3
    )
    wanted = pb.rollout(pinned, 20, {"grip.offset": path}, ["a.pos", "grip.force"])
    moved = load(link("", attributes='mocap="true"', pos="0 0 .03"), matter(kind), TOP, substeps=3)
    shifted = load(matter(kind), TOP.replace("link", "world"), substeps=3)
    for model, values in (
        (moved, {"mocap_pos": path[:, None] + [0, 0, 0.03]}),
        (shifted, {"grip.offset": path}),
    ):
        out = pb.rollout(model, 20, values, ["a.pos", "grip.force"])
        np.testing.assert_allclose(out["a.pos"], wanted["a.pos"], atol=1e-5)
        np.testing.assert_allclose(out["grip.force"], wanted["grip.force"], atol=2e-3, rtol=5e-3)


def test_the_offset_is_in_the_links_frame_and_a_fused_scene_keeps_the_link():
    bodies = link('<joint axis="1 0 0"/>').replace("<worldbody>", '<worldbody><body pos="0 0 0"/>')
    grip = TOP.replace("/>", ' offset=".002 0 -.001"/>')
    model = load('<compiler fusestatic="true"/>', bodies, matter("implicit solid"), grip)
    out = run(pickle.loads(pickle.dumps(model)), 10, "a.pos", "xpos", "xquat")
    assert strays(model, out, [0.002, 0, -0.001])[2:].max() < 2e-5


@pytest.mark.parametrize(
    "kind", ["explicit solid", "implicit solid", "implicit springs", "pbd solid"]
)
@pytest.mark.parametrize("joint", ["", '<joint axis="1 0 0"/>'])
def test_attached_vertices_do_not_collide_with_their_link(kind, joint):
    parts = link(joint, pos="0 .002 .015"), matter(kind), TOP
    near, apart = (
        run(load(*parts, switch, substeps=4), 10, "a.pos")["a.pos"]
        for switch in ("", '<coupling enabled="false"/>')
    )
    np.testing.assert_array_equal(near, apart)


def test_a_planar_body_pulls_within_its_plane_alone():
    sheet = '<rectangle size=".02 .05" counts="1 3"/>'
    planar = f'<fem name="a" young="1e4" plane="xy" integrator="implicit">{sheet}</fem>'
    model = load(link(), planar, TOP.replace("+z", "+y"), gravity="0 0 0")
    out = run(model, 10, "qvel", "grip.force", qvel=[0.1, 0, 0.1, 0, 0, 0])
    assert out["qvel"][-1, 0] < 0.09 and out["qvel"][-1, 2] == pytest.approx(0.1, abs=1e-12)
    assert np.abs(out["grip.force"][:, 2]).max() < 1e-12


SOLID = matter("implicit solid")
EMITTER = '<pbd name="a" material="particles"><emitter size=".01" speed="1" duration=".1"/></pbd>'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SOLID + TOP.replace('"a"', '"aa"'), 'unknown matter "aa"'),
        (SOLID + TOP.replace('matter="a"', ""), "its matter must name a <fem>"),
        ('<tool name="a" size="1"/>' + TOP, "its matter must name a <fem>"),
        (SOLID + TOP.replace('"link"', '"lnik"'), 'unknown body "lnik"'),
        (SOLID + TOP.replace('body="link"', ""), "it needs a body"),
        (SOLID + TOP.replace('side="+z"', ""), "say where it acts"),
        (SOLID + TOP.replace("/>", ' stiffness="1"/>'), "stiffness"),
        (SOLID + TOP.replace("grip", "a"), "has the same name"),
        (SOLID + TOP + TOP.replace("grip", "other"), "is held by 'grip' already"),
        (SOLID.replace("</fem>", '<pin name="p" side="+x"/></fem>') + TOP, "held by 'p' already"),
        (
            SOLID.replace("implicit", "static").replace("</fem>", '<pin side="-z"/></fem>') + TOP,
            "is static",
        ),
        (EMITTER + TOP, "no attachments"),
        (SOLID + TOP + '<option coupler="sap"/>', "cannot do the attachment 'grip'"),
    ],
)
def test_a_faulty_attachment_is_refused_with_its_line(text, message):
    with pytest.raises(pb.Error, match=rf":\d+: .*{message}"):
        load(link(), text)


def hung(i, joints):
    """A link with a child, each holding a bar. The attachments of all links come in turns."""
    box = '<geom type="box" size=".03 .03 .02" pos="0 0 .03" mass=".05"/>'
    child = f'<body name="child{i}" pos="0 .2 0"><joint name="elbow{i}" axis="1 0 0"/>{box}</body>'
    body = f'<worldbody><body name="link{i}" pos="{i} 0 0">{joints}{box}{child}</body></worldbody>'
    return body, *(
        f'<fem name="{name}{i}" young="1e5" integrator="implicit" pos="{i} {y} 0" '
        f'vel=".1 {i} 0">{BAR}</fem>'
        f'<attachment matter="{name}{i}" body="{name}{i}" side="+z"/>'
        for name, y in (("link", 0), ("child", 0.2))
    )


def test_trees_that_are_solved_together_move_and_pull_back_as_each_does_alone():
    """The first and the last are tied by an equality, and the second has one link that is held."""
    trees = [hung(0, '<joint axis="0 1 0"/>'), hung(1, "<freejoint/>")[:2], hung(2, "<joint/>")]
    tie = '<equality><joint joint1="elbow0" joint2="elbow2"/></equality>'

    def results(chosen, more=""):
        parts = [trees[i][k] for k in range(3) for i in chosen if k < len(trees[i])]
        model = load(*parts, more, tolerance=1e-13)
        values = {f"link{i}.vel": model[f"link{i}.vel"] for i in chosen}
        out, back = pb.vjp(model, 10, values, list(values), threads=1)
        slopes = back({name: out[name] for name in values})
        return {name: np.stack([out[name][-1], slopes[name]]) for name in values}

    together, apart = results([0, 1, 2], tie), results([0, 2], tie) | results([1])
    for name, expected in apart.items():
        np.testing.assert_allclose(together[name], expected, rtol=0, atol=1e-8)
        assert np.abs(expected[1]).max() > 0.01
