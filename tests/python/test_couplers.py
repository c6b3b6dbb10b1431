"""Every cell of the table in docs/couplers.md, and the settings of pairs."""

import re
from pathlib import Path

import numpy as np
import pytest

import pullback as pb

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "couplers.md"
COUPLERS = ("impulse", "sap", "ipc")
STEPS = 8

# A free ball comes down on each body, whose top is at z = 0.
BALL = """<worldbody><body pos=".003 .002 .0215"><freejoint/><geom size=".02"/></body>{}</worldbody>
  <set entries="qvel" value="0 0 -1 0 0 0"/>"""
BLOCK = '<shape type="box" size=".03 .03 .015" pos="0 0 -.015" {}/>'
CUT_BLOCK = BLOCK.format('counts="2 2 1"')
SHEET = '<rectangle size=".03" counts="2 2"/>'
LINE = '<line fromto="-.03 0 0 .03 0 0" counts="2"/>'
OTHER = '<body pos="0 0 -.02"><freejoint/><geom size=".02"/></body>'

# What is in the scene, a parameter, and a field that it reaches only through contact.
MATTER = {
    "rigid bodies": ("", "body_mass", "qvel"),
    "rigid bodies under RK4": ('<option integrator="RK4"/>', "body_mass", "qvel"),
    "implicit solids": (
        f'<fem name="a" young="1e4" integrator="implicit">{CUT_BLOCK}</fem>',
        "a.density",
        "qvel",
    ),
    "implicit cloth": (
        f'<cloth name="a" integrator="implicit">{SHEET}</cloth>',
        "a.density",
        "qvel",
    ),
    "explicit solids": (f'<fem name="a" young="1e4">{CUT_BLOCK}</fem>', "a.density", "qvel"),
    "explicit cloth": (f'<cloth name="a">{SHEET}</cloth>', "a.density", "qvel"),
    "static solids": (
        f'<fem name="a" young="1e4" integrator="static">{CUT_BLOCK}<pin name="p" side="-z"/></fem>'
        '<tool name="t" size=".02" pos=".003 .002 .021" vel="0 0 -.3"/>'
        '<coupling enabled="false"/>',
        "a.young",
        "t.force",
    ),
    "planar solids": (
        f'<fem name="a" young="1e4" plane="xz" integrator="implicit" pos="0 0 -.03">{SHEET}</fem>',
        "a.density",
        "qvel",
    ),
    "trusses": (f'<truss name="a" young="1e5" area="1e-4">{LINE}</truss>', "a.density", "qvel"),
    "springs": (f'<spring name="a" stiffness="50" mass=".01">{LINE}</spring>', "a.mass", "qvel"),
    "material points": (
        '<domain cell=".015" lower="-.09 -.09 -.09" upper=".09 .09 .09"/>'
        f'<mpm name="a" young="5e3">{BLOCK.format("")}</mpm>',
        "a.density",
        "qvel",
    ),
    "smoothed particles": (
        f'<sph name="a" spacing=".01" stiffness="3e3">{BLOCK.format("")}</sph>',
        "a.density",
        "qvel",
    ),
    "position-based bodies": (
        f'<pbd name="a" material="elastic">{CUT_BLOCK}</pbd>',
        "a.density",
        "qvel",
    ),
    "smoke": (
        '<smoke name="a" lower="-.06 -.06 -.06" upper=".06 .06 .06" cells="8 8 8"/>',
        "geom_size",
        "a.vel_z",
    ),
    "heat": (
        f'<heat name="a" temperature="293">{LINE}'
        '<fixed name="f" side="-x" temperature="353"/></heat>',
        "a.conductivity",
        "a.temperature",
    ),
}


def text_of(*parts, other=""):
    return (
        '<pullback version="1"><option timestep="0.002" gravity="0 0 0"/>'
        f"{BALL.format(other)}{''.join(parts)}</pullback>"
    )


def load(matter, coupler):
    other = OTHER if matter.startswith("rigid") else ""
    text = text_of(MATTER[matter][0], other=other)
    if other:
        text = text.replace("-1 0 0 0", "-1" + " 0" * 9)
    return pb.loads(text, coupler=coupler)


def table():
    pattern = r"^\| (.*?)" + r" \| (yes|refused)" * 3 + r" \|$"
    rows = re.findall(pattern, MANUAL.read_text(encoding="utf-8"), re.MULTILINE)
    return {name: dict(zip(COUPLERS, cells, strict=True)) for name, *cells in rows}


def cells(word):
    return [(name, c) for name, row in table().items() for c in COUPLERS if row[c] == word]


def test_the_table_has_every_kind_of_matter():
    assert list(table()) == list(MATTER)


@pytest.mark.parametrize(("matter", "coupler"), cells("refused"))
def test_a_refusal_names_the_couplers_that_would_work(matter, coupler):
    with pytest.raises(pb.Error, match=rf":\d+: the {coupler} coupler cannot do") as caught:
        load(matter, coupler)
    working = " or ".join(f'"{c}"' for c in COUPLERS if table()[matter][c] == "yes")
    assert f". coupler={working} would work" in str(caught.value)


@pytest.mark.parametrize(("matter", "coupler"), cells("yes"))
def test_a_cell_works_in_batches_from_resets_and_through_checkpoints(matter, coupler):
    model = load(matter, coupler)
    _, parameter, observed = MATTER[matter]
    values = np.stack([model[parameter], 1.1 * model[parameter]])

    def run(value, **options):
        out, back = pb.vjp(model, STEPS, {parameter: value}, [observed], **options)
        return out, back({observed: np.cos(out[observed])})[parameter]

    batch, gradients = run(values, envs=2, window=3, threads=2)
    for env, value in enumerate(values):
        solo, gradient = run(value)
        assert gradient.any()
        np.testing.assert_array_equal(batch[observed][env], solo[observed])
        np.testing.assert_array_equal(gradients[env], gradient)

    fresh = pb.rollout(model, 0, observe=[observed]).state
    again, _ = run(values, envs=2, start=[batch.state[0], fresh])
    whole = pb.rollout(model, 2 * STEPS, {parameter: values[0]}, [observed])
    np.testing.assert_array_equal(again[observed][0], whole[observed][STEPS:])
    np.testing.assert_array_equal(again[observed][1], batch[observed][1])


DEFORMABLE = {
    "mpm": "material points",
    "fem": "explicit solids",
    "spring": "springs",
    "sph": "smoothed particles",
    "pbd": "position-based bodies",
}


def last_qvel(*parts, values=None):
    return pb.rollout(pb.loads(text_of(*parts)), STEPS, values, ["qvel"])["qvel"][-1]


@pytest.mark.parametrize("kind", DEFORMABLE)
def test_a_pair_with_rigid_bodies_has_a_switch_a_friction_and_a_restitution(kind):
    body = MATTER[DEFORMABLE[kind]][0]
    passing = last_qvel(body, f'<coupling pair="{kind} rigid" enabled="false"/>')
    np.testing.assert_array_equal(passing, [0, 0, -1, 0, 0, 0])

    setting = 'friction=".05" restitution=".3"'
    by_pair = f'<coupling pair="rigid {kind}" {setting}/>'
    np.testing.assert_array_equal(
        last_qvel(body, by_pair), last_qvel(body, f"<coupling {setting}/>")
    )
    assert (last_qvel(body, by_pair) != last_qvel(body)).any()

    gradients = []
    for element, prefix in (
        (by_pair, f"rigid_{kind}."),
        (f"<coupling {setting}/>", "geom_coupling_"),
    ):
        model = pb.loads(text_of(body, element))
        values = {prefix + name: model[prefix + name] for name in ("friction", "restitution")}
        out, back = pb.vjp(model, STEPS, values, ["qvel"])
        gradients.append(np.ravel(list(back({"qvel": np.ones_like(out["qvel"])}).values())))
    assert gradients[0].any()
    np.testing.assert_array_equal(*gradients)


def test_one_pairs_setting_leaves_the_other_kinds_alone():
    far = MATTER["springs"][0].replace('name="a"', 'name="b" pos="1 0 0"')
    body = MATTER["position-based bodies"][0]
    for setting in ('enabled="false"', 'friction="0"'):
        np.testing.assert_array_equal(
            last_qvel(body, far, f'<coupling pair="rigid spring" {setting}/>'), last_qvel(body, far)
        )


SMOKE_AND_SPRINGS = MATTER["smoke"][0] + MATTER["springs"][0].replace('name="a"', 'name="b"')


@pytest.mark.parametrize(
    ("text", "coupler", "message"),
    [
        (SMOKE_AND_SPRINGS, "impulse", 'between spring and smoke: switch it off with .*"false"'),
        (MATTER["smoke"][0] + '<coupling pair="rigid smoke" friction="1"/>', "impulse", "friction"),
        (MATTER["implicit solids"][0] + '<coupling pair="fem fem"/>', "impulse", '"sap" or "ipc"'),
        (MATTER["implicit solids"][0] + '<coupling restitution=".5"/>', "ipc", "restitution of"),
        ('<coupling pair="rigid"/>', "impulse", "takes two of: rigid mpm"),
        ('<coupling pair="rigid mpm fem"/>', "impulse", "takes two of"),
        ('<coupling pair="sph sph"/>', "impulse", "that solver's own"),
        ('<coupling pair="mpm sph" restitution="2"/>', "impulse", "from 0 to 1"),
        ('<coupling pair="mpm sph" softness="2"/>', "impulse", "softness"),
        ('<tool name="mpm_sph" size="1"/>', "impulse", "choose another"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_line(text, coupler, message):
    with pytest.raises(pb.Error, match=rf":\d+: .*{message}"):
        pb.loads(text_of(text), coupler=coupler)


def test_a_pair_that_is_switched_off_is_not_refused():
    model = pb.loads(text_of(SMOKE_AND_SPRINGS, '<coupling pair="smoke spring" enabled="false"/>'))
    assert not any(name.startswith("spring_smoke") for name in model.fields)
