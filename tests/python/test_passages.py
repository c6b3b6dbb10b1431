"""What passes through a mesh under the impulse coupler gets a warning at load."""

import pytest

import pullback as pb

pytestmark = pytest.mark.filterwarnings("error")

SHEET = '<rectangle size=".1" counts="2 2"/><pin side="-x +x -y +y"/>'
MESHES = {
    "fem": f'<cloth name="net" integrator="implicit" young="1e6">{SHEET}</cloth>',
    "spring": f'<spring name="net" stiffness="1e3" mass=".1">{SHEET}</spring>',
    "pbd": f'<pbd name="net" material="cloth">{SHEET}</pbd>',
}
PEA = '<geom name="pea" size=".01"/>'


def load(*parts, **options):
    return pb.loads(f'<pullback version="1">{"".join(parts)}</pullback>', **options)


def block(name, attributes="", children=""):
    return (
        f'<fem name="{name}" integrator="implicit" {attributes}>'
        f'<shape type="box" size=".05 .05 .05" counts="1 1 1"/>{children}</fem>'
    )


def thrown(geoms):
    return f'<worldbody><body pos=".04 .05 .1"><freejoint/>{geoms}</body></worldbody>'


@pytest.mark.parametrize("upper", ['pos=".03 0 .2"', 'pos=".3 0 0" vel="-1 0 0"', 'pos=".09 0 0"'])
def test_two_bodies_that_may_meet_get_a_warning_until_it_is_accepted(upper):
    bodies = block("a", children='<pin side="-z"/>'), "\n", block("b", upper)
    with pytest.warns(pb.PullbackWarning, match=":2: 'a' and 'b' may meet.*pass through"):
        load(*bodies)
    load(*bodies, '<coupling pair="fem fem" enabled="false"/>')
    load(*bodies, coupler="sap")


@pytest.mark.parametrize(
    ("other", "options"),
    [
        (block("b", 'pos=".2 0 .2"'), {}),
        (block("b", 'pos=".3 0 0" vel="1 0 0"'), {}),
        (block("b", 'pos=".3 .3 0" vel="-1 0 0"'), {}),
        (block("b", 'pos="0 0 .2"', '<pin side="+z"/>'), {}),
        (block("b", 'pos="0 0 .2"'), {"gravity": "disable"}),
    ],
)
def test_bodies_that_stay_apart_get_none(other, options):
    load(block("a"), other, **options)


@pytest.mark.parametrize("kind", MESHES)
def test_a_narrow_geom_gets_a_warning_and_does_fall_through(kind):
    with pytest.warns(pb.PullbackWarning, match=":2: 'pea' is 0.02 m wide .* of 'net' are about"):
        model = load(MESHES[kind], "\n", thrown(PEA))
    assert pb.rollout(model, 150, observe=["qpos"])["qpos"][-1, 2] < -0.3
    load(MESHES[kind], thrown(PEA), f'<coupling pair="rigid {kind}" enabled="false"/>')
    load(MESHES[kind], thrown(PEA), '<coupling geom="pea" enabled="false"/>')


@pytest.mark.parametrize(
    "solid",
    [
        '<tool name="pea" type="capsule" size=".01 1" pos="0 0 2"/>',
        '<tool name="pea" type="box" size="1 .01 .005" pos="0 0 1"/>',
        f'<worldbody><geom type="plane" size="1 1 1" pos="0 0 -1"/>{PEA}</worldbody>',
    ],
)
def test_so_do_rods_tools_and_static_geoms(solid):
    with pytest.warns(pb.PullbackWarning, match="'pea' is 0.02 m wide"):
        load(MESHES["fem"], solid)
    load(MESHES["fem"], solid, coupler="ipc")


@pytest.mark.parametrize(
    "geoms", ['<geom type="box" size=".1 .1 .001"/>', PEA + '<geom size=".08"/>']
)
def test_a_plate_or_a_body_with_a_wide_geom_gets_none(geoms):
    load(MESHES["fem"], thrown(geoms))
