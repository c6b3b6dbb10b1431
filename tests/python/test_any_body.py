"""What works on fields works on every kind of body: targets, clouds, saving and pickling."""

import pickle

import numpy as np
import pytest

import pullback as pb

CUBE = '<shape type="box" size=".03 .02 .02" pos="0 0 .2"/>'
JET = '<emitter size=".01" pos=".1 0 .3" speed="4" start=".003" duration=".02"/>'
SHEET = '<rectangle size=".06 .06" counts="2 2" pos="0 0 .2"/>'
BLOCK = '<shape type="box" size=".03 .02 .02" pos="0 0 .2" counts="1 1 1"/>'
BODIES = {
    "sph": f'<sph name="b" stiffness="1e3">{CUBE}{JET}</sph>',
    "liquid": f'<pbd name="b" material="liquid" spacing=".02">{CUBE}{JET}</pbd>',
    "grains": f'<pbd name="b" material="particles" radius=".008" spacing=".02">{CUBE}</pbd>',
    "sheet": f'<pbd name="b" material="cloth">{SHEET}</pbd>',
    "fem": f'<fem name="b" young="1e4">{BLOCK}</fem>',
    "spring": f'<spring name="b" stiffness="10" mass=".1">{SHEET}</spring>',
}
OTHER = '<mpm name="a" young="1e3"><points pos=".5 .5 .5"/></mpm>'
TARGET = """<target name="goal" matter="b">
              <points pos=".013 .004 .21  -.02 .017 .18  .031 -.012 .193"/></target>"""
OUTPUTS = ["goal.chamfer", "goal.surface", "goal.density"]

each_body = pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)


def scene(*sections):
    return f'<pullback version="1">{"".join(sections)}</pullback>'


@each_body
def test_a_target_measures_the_points_that_are_out(body):
    model = pb.loads(scene(OTHER, body, TARGET))
    emits = "b.released" in model.fields
    out = pb.rollout(model, 3, observe=["b.pos", *OUTPUTS] + ["b.released"] * emits, threads=1)
    points = out["b.pos"][-1, : int(out["b.released"][-1, 0]) if emits else None]
    assert emits == (len(points) < len(model["b.pos"]))
    wanted = pb.distance(points, model["goal.points"]).value
    assert np.linalg.norm(out["goal.chamfer"][-1]) == pytest.approx(wanted)


@each_body
def test_a_targets_gradient_reaches_the_body(body):
    model = pb.loads(scene(OTHER, body, TARGET))
    way = np.array([0.3, -0.5, 0.8])

    def loss(step):
        values = {"b.vel": model["b.vel"] + (1 + step) * way}
        out, back = pb.vjp(model, 3, values, OUTPUTS, threads=1)
        slopes = back({name: np.ones_like(out[name]) for name in OUTPUTS})
        return sum(out[name].sum() for name in OUTPUTS), (slopes["b.vel"] @ way).sum()

    slope = loss(0)[1]
    assert abs(slope) > 1e-3
    assert slope == pytest.approx((loss(1e-4)[0] - loss(-1e-4)[0]) / 2e-4, rel=1e-5)


@each_body
def test_gravity_comes_back_from_clouds(body):
    model = pb.loads(scene(body.replace(JET, "")))
    clouds = pb.rollout(model, 6, {"gravity": [0, 0, -6]}, ["b.pos"], threads=1)["b.pos"]
    options = {"rate": 500, "distance": "density", "threads": 1}
    fit = pb.identify(model, clouds={"b.pos": clouds[:, ::-1]}, fit="gravity[z]", **options)
    assert fit.values["gravity"][2] == pytest.approx(-6, rel=1e-3)


def test_liquids_cloth_and_smoke_are_saved_and_pickled_with_their_files(tmp_path):
    np.save(tmp_path / "drops.npy", [[0, 0, 0.5], [0.021, 0, 0.5]])
    drops = '<sph name="c" viscosity=".1"><points file="drops.npy"/></sph>'
    (tmp_path / "part.xml").write_text(scene(drops, BODIES["sheet"].replace('"b"', '"d"')))
    air = """<smoke name="air" lower="0 0 0" upper=".4 .1 .4" cells="4 1 4">
               <jet name="stack" pos=".2 .05 .1" radius=".15" strength=".3"/></smoke>
             <coupling pair="smoke sph" enabled="false"/>
             <coupling pair="smoke pbd" enabled="false"/>"""
    path = tmp_path / "scene.xml"
    path.write_text(scene('<include file="part.xml"/>', BODIES["liquid"], TARGET, air))
    model = pb.load(path)
    values = {"c.viscosity": [0.3], "d.stretch_compliance": [1e-3], "b.vel": 0.9 * model["b.vel"]}
    grids = [name for name in model.fields if name.startswith(("air.", "stack."))]
    rng = np.random.default_rng(0)
    for name in grids:
        if model.fields[name].role == "state":
            values[name] = 0.01 * rng.integers(3, size=model[name].shape)
    wanted = pb.rollout(model, 4, values, threads=1)

    packed = pickle.dumps(model)
    for name in "drops.npy", "part.xml":
        (tmp_path / name).unlink()
    model.save(tmp_path / "fitted.xml", values)
    for copy, given in (pickle.loads(packed), values), (pb.load(tmp_path / "fitted.xml"), {}):
        out = pb.rollout(copy, 4, given, threads=1)
        assert all(np.array_equal(out[name], wanted[name]) for name in wanted)


@pytest.mark.parametrize("substeps", ["auto", 77])
@pytest.mark.parametrize("tag", ["sph", 'pbd material="liquid"'])
def test_a_fast_jet_leaves_its_nozzle_at_rest_density(tag, substeps):
    jet = '<emitter type="rectangle" size=".02" speed="3.3" duration=".06"/>'
    body = f'<{tag} name="b" spacing=".02">{jet}</{tag[:3]}>'
    options = {"timestep": 0.04, "substeps": substeps, "gravity": "0 0 0"}
    out = pb.rollout(pb.loads(scene(body), **options), 2, observe=["b.pos", "b.vel"], threads=1)
    assert np.diff(out["b.pos"][-1, ::4, 2]) == pytest.approx([0.02] * 9)
    assert np.abs(out["b.vel"][-1] - [0, 0, -3.3]).max() < 1e-6
