"""A scene's targets: their outputs, their gradients, and what is refused."""

import numpy as np
import pytest
from scipy.spatial import cKDTree

import pullback as pb

BALL = '<shape type="sphere" size="0.03" pos="0.01 0 0.05"/>'
OUTPUTS = ["goal.chamfer", "goal.surface", "goal.density"]


def scene(target=f'<target name="goal">{BALL}</target>', more=""):
    return f"""<pullback version="1"><option timestep="0.004"/><domain cell="0.02"/>
      <mpm name="dough" young="1e4" vel="0 0 -1">
        <shape type="box" size="0.03 0.02 0.02" pos="0 0 0.022"/>
      </mpm>{more}
      {target}</pullback>"""


def test_outputs_are_the_distances_of_the_named_body():
    other = '<mpm name="other" young="1e4"><shape size="0.02" pos="0.2 0 0.1"/></mpm>'
    targets = f"""<target name="first" matter="dough">{BALL}</target>
                  <target name="goal" matter="other" pos="0.1 0 0">{BALL}</target>"""
    model = pb.loads(scene(targets, other))
    out = pb.rollout(model, 2, observe=["other.pos", *OUTPUTS])
    body, points = out["other.pos"][-1], model["goal.points"]
    assert points.mean(axis=0) == pytest.approx([0.11, 0, 0.05], abs=0.005)
    nearest = cKDTree(points).query(body)[0], cKDTree(body).query(points)[0]
    assert out["goal.chamfer"][-1] == pytest.approx([np.sqrt(np.mean(d**2)) for d in nearest])
    for kind in "surface", "density":
        found = pb.distance(body, points, kind, spacing=np.cbrt(model["other.volume"][0]))
        assert out[f"goal.{kind}"][-1] == pytest.approx([found.value])


@pytest.mark.parametrize("settings", ['cell="0.02 0.05"', 'moving="true" outlier="0.01"'])
def test_gradients_reach_the_particles_and_the_points(settings):
    model = pb.loads(scene(f'<target name="goal" {settings}>{BALL}</target>'))
    assert model.fields["goal.points"].role == ("input" if "moving" in settings else "parameter")
    fields = ["dough.pos", "dough.vel", "dough.young", "goal.points"]
    check = pb.gradcheck(model, 3, wrt=fields, observe=OUTPUTS, threads=1)
    assert [check.rows[name].verdict for name in fields] == ["right"] * 4


def test_points_come_from_a_file(tmp_path):
    points = np.random.default_rng(0).random((7, 3))
    np.save(tmp_path / "scan.npy", points)
    path = tmp_path / "scene.xml"
    path.write_text(scene('<target name="goal"><points file="scan.npy"/></target>'))
    assert np.array_equal(pb.load(path)["goal.points"], points)


def test_particles_that_wait_in_an_emitter_do_not_count():
    jet = """<mpm name="jet" young="1e4"><emitter size="0.02" pos="0.2 0 0.1" direction="0 0 1"
               speed="2" start="0.005" duration="0.1"/></mpm>"""
    model = pb.loads(scene(f'<target name="goal" matter="jet">{BALL}</target>', jet))
    out = pb.rollout(model, 5, observe=["jet.pos", "jet.released", *OUTPUTS])
    assert [out[name][0].tolist() for name in OUTPUTS] == [[0, 0], [0], [1]]
    released = out["jet.pos"][-1, : int(out["jet.released"][-1, 0])]
    assert 0 < len(released) < len(model["jet.pos"])
    wanted = pb.distance(released, model["goal.points"]).value
    assert np.linalg.norm(out["goal.chamfer"][-1]) == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("target", "message"),
    [
        (f'<target name="goal" matter="dugh">{BALL}</target>', 'is called "dugh".*dough'),
        (f'<target name="dough">{BALL}</target>', "dough"),
        ('<target name="goal"/>', "give it a <shape> or <points>"),
        ('<target name="goal"><geom/></target>', "geom"),
        (f'<target name="goal" cell="0.01 0">{BALL}</target>', "each cell"),
        (f'<target name="goal" outlier="-1">{BALL}</target>', "outlier"),
    ],
)
def test_a_wrong_target_is_refused_with_its_line(target, message):
    with pytest.raises(pb.SceneError, match=f":5: .*{message}"):
        pb.loads(scene(target))


def test_a_target_needs_a_body():
    with pytest.raises(pb.SceneError, match="matter is missing"):
        pb.loads(f'<pullback version="1"><target name="goal">{BALL}</target></pullback>')


@pytest.mark.parametrize("kind", ["chamfer", "to_target", "from_target", "surface", "density"])
def test_a_distance_between_arrays_has_its_gradient(kind):
    rng = np.random.default_rng(1)
    body, body_way, points, points_way = (rng.random((count, 3)) for count in (60, 60, 25, 25))
    ends = [
        pb.distance(body + h * body_way, points + h * points_way, kind, spacing=0.2).value
        for h in (-1e-7, 1e-7)
    ]
    found = pb.distance(body, points, kind, spacing=0.2)
    slope = np.vdot(found.particles_gradient, body_way) + np.vdot(found.target_gradient, points_way)
    assert slope == pytest.approx((ends[1] - ends[0]) / 2e-7, rel=1e-5)


def test_wrong_arrays_are_refused():
    for wrong in np.zeros((3, 2)), np.zeros((0, 3)), [[0, 0, np.inf]]:
        with pytest.raises(ValueError, match="target"):
            pb.distance(np.zeros((1, 3)), wrong)
