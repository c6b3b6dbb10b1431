"""Forces and materials from shared libraries, compiled against the package's own headers."""

import pickle
import runpy
from pathlib import Path

import numpy as np
import pytest
from command import pullback, pullback_json, write_scene

import pullback as pb

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = ROOT / "examples" / "extension"
JOBS = runpy.run_path(EXAMPLE / "jobs.py")

BALL = """<option timestep="0.002" substeps="4"/>
<domain cell="0.02" lower="-.3 -.3 0" upper=".3 .3 .6"/>
<mpm name="b" young="8e3" poisson=".3" viscosity=".5" vel=".2 0 -1" angvel="3 1 0" {}>
  <shape type="sphere" size="{size}" pos="0 0 {height}"/></mpm>"""
BEAM = """<option timestep="0.002" substeps="{substeps}" tolerance="1e-13"/>
<fem name="b" young="4e4" poisson=".3" damping_beta="1e-4" pos="0 0 .5" euler="0 10 0" {}>
  {mesh}<pin side="-x"/><load name="tip" side="+x" force="2 1 0"/></fem>"""
BRICK = '<shape type="box" size=".04 .02 .02" counts="2 1 1"/>'
TASK = f"""<task version="1"><scene file="{EXAMPLE / "trap.xml"}"/><horizon steps="50"/>
<variable entries="trap.axial"/><cost entries="qpos[2]" target=".04" final="true"/></task>"""
BEAD = """<worldbody><body pos=".1 .1 .3"><freejoint/><geom size=".01"/></body></worldbody>"""


def ball(attributes, size=0.02):
    return BALL.format(attributes, size=size, height=size + 0.01)


def beam(attributes, mesh=BRICK):
    return BEAM.format(attributes, mesh=mesh, substeps=1 if "integrator" in attributes else 4)


def sheet(attributes):
    flat = f'plane="xy" thickness=".02" integrator="implicit" {attributes}'
    return beam(flat, '<rectangle size=".04 .02" counts="2 1"/>').replace("0 10 0", "0 0 10")


BODIES = {
    "particles": ball,
    "explicit": beam,
    "implicit": lambda own: beam(f'integrator="implicit" {own}'),
    "static": lambda own: beam(f'integrator="static" {own}'),
    "planar": sheet,
}


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    folder, build = tmp_path_factory.mktemp("libraries"), JOBS["compile_library"]
    return [
        build(EXAMPLE.glob("*.c"), folder / "libexample.so"),
        build([ROOT / "tests" / "extension" / "laws.c"], folder / "liblaws.so"),
    ]


@pytest.fixture
def load(libraries):
    return lambda body, **options: pb.loads(
        f'<pullback version="1">{body}</pullback>', extensions=libraries, **options
    )


def run(model, observed, steps=6, fields=None, **options):
    """Rows and gradients, by name."""
    kept = [name for name in fields or model if model.fields[name].role in ("state", "parameter")]
    out, back = pb.vjp(model, steps, {name: model[name] for name in kept}, observed, **options)
    draws = np.random.default_rng(0)
    gradients = back({name: draws.normal(size=rows.shape) for name, rows in out.items()})
    return {f"rows of {name}": rows for name, rows in out.items()} | gradients


def assert_alike(got, wanted):
    assert wanted["b.young"].any()
    for name, values in wanted.items():
        assert np.abs(got[name] - values).max() <= 1e-8 * np.abs(values).max() + 1e-14, name


def assert_right(model, fields, observed, steps=4):
    rows = pb.gradcheck(model, steps, observe=observed, wrt=fields).rows
    assert {name: row.verdict for name, row in rows.items()} == dict.fromkeys(fields, "right")


@pytest.mark.parametrize("kind", BODIES)
def test_a_copy_of_a_material_gives_its_motion_and_gradients(load, kind):
    built_in = load(BODIES[kind]('material="neohookean"'))
    copy = 'material="yeoh" upturn="0"' if kind == "particles" else 'material="corded"'
    observed = ["b.pos"] if kind == "particles" else ["b.pos", "b.stress", "b.energy"]
    # A lone body's motion does not depend on its particles' volume: that gradient is round-off.
    fields = [name for name in built_in if name.startswith("b.") and name != "b.volume"]
    assert_alike(
        run(load(BODIES[kind](copy)), observed, fields=fields),
        run(built_in, observed, fields=fields),
    )


def test_a_copy_of_a_force_gives_its_motion_and_gradients(load):
    shared = 'name="f" strength="-30" core=".05" gain=".7" pos="0 0 .1" radius=".05" edge=".4"'
    built_in = load(f'{ball("")}{BEAD}<force type="point" {shared}/>')
    copy = load(f'{ball("")}{BEAD}<force type="source" centre="0 0 .1" {shared}/>')
    fields = ["b.young", "b.pos", "qpos", "f.strength", "f.core", "f.radius", "f.pos"]
    got = run(copy, ["b.pos", "qpos"], fields=[*fields, "f.centre"])
    got["f.pos"] += got["f.centre"]
    assert_alike(got, run(built_in, ["b.pos", "qpos"], fields=fields))


@pytest.mark.parametrize("kind", BODIES)
def test_a_materials_own_parameters_match_differences(load, kind):
    each = "per_particle" if kind == "particles" else "per_element"
    model = load(BODIES[kind](f'material="corded" cord="3e4" along="1 .2 .4" {each}="cord"'))
    assert model["b.cord"].size > 1 and model.fields["b.cord"].unit == "Pa"
    fields, observed = ["b.cord", "b.along", "b.young", "b.poisson"], ["b.pos"]
    if kind != "particles":
        fields, observed = [*fields, "b.rest"], [*observed, "b.energy", "b.stress"]
    assert_right(model, fields + ["b.thickness"] * (kind == "planar"), observed)


def test_a_forces_parameters_and_inputs_match_differences(load):
    model = load(
        f"""{ball("")}{BEAD}<force name="f" type="source" strength="9" swelling="20" core=".1"
        inputs="centre"/><force name="g" type="penning" cyclotron="9 3 1" on="mpm"/>"""
    )
    assert model.fields["f.centre"].role == "input" and model.fields["f.core"].bounds == (1e-3, 10)
    fields = ["f.strength", "f.swelling", "f.centre", "f.gain", "g.cyclotron", "b.vel"]
    assert_right(model, fields, ["b.pos", "qpos"])


@pytest.mark.parametrize("coupler", ["sap", "ipc"])
def test_a_material_meets_links_under_the_other_couplers(load, coupler):
    model = load(
        """<option timestep=".004"/><worldbody><body pos=".002 .001 .0402">
        <joint type="slide" axis="0 0 1"/><geom size=".02" mass="1"/></body></worldbody>
        <fem name="b" material="yeoh" young="3e4" upturn="20" integrator="implicit">
        <shape type="box" size=".02 .02 .01" pos="0 0 .01" counts="2 2 1"/><pin side="-z"/>
        </fem>""",
        coupler=coupler,
    )
    assert_right(model, ["b.upturn", "b.young"], ["qvel"], steps=6)


@pytest.mark.parametrize(
    ("scene", "wrong", "right"),
    [
        (
            ball("") + '<force name="f" type="source" strength="9" sloppiness=".01"/>',
            "f.strength",
            "f.core",
        ),
        (ball('material="corded" cord="3e4" sloppiness=".01"'), "b.cord", "b.young"),
        (beam('material="corded" cord="3e4" sloppiness=".01"'), "b.cord", "b.young"),
    ],
    ids=["force", "particles", "elements"],
)
def test_gradcheck_catches_a_wrong_adjoint(load, scene, wrong, right):
    check = pb.gradcheck(load(scene), 5, observe="b.vel", wrt=[wrong, right])
    assert not check
    assert (check.rows[wrong].verdict, check.rows[right].verdict) == ("wrong", "right")


def test_the_trap_has_pennings_frequencies(libraries):
    model = pb.load(EXAMPLE / "trap.xml", extensions=libraries, substeps=20)
    magnetron = (10 - np.sqrt(10**2 - 2 * 4**2)) / 2
    rows = pb.rollout(model, 500, {"qvel": [0, -0.1 * magnetron, 0, 0, 0, 0]}, "qpos")["qpos"]
    t = model.timestep * np.arange(501)
    wanted = [0.1 * np.cos(magnetron * t), -0.1 * np.sin(magnetron * t), 0.05 * np.cos(4 * t)]
    np.testing.assert_allclose(rows[:, :3].T, wanted, atol=2e-5)


def test_simple_shear_gives_yeohs_stress_and_energy(load):
    model = load(f'<fem name="b" material="yeoh" mu="2e3" lambda="5e3" upturn="3">{BRICK}</fem>')
    sheared = model["b.pos"] + 0.5 * model["b.pos"][:, [2]] * [1, 0, 0]
    out = pb.rollout(model, 1, {"b.pos": sheared}, ["b.stress", "b.energy"])
    np.testing.assert_allclose(out["b.stress"][0, :, 0, 2], 2e3 * (1 + 3 * 0.5**2) * 0.5)
    np.testing.assert_allclose(out["b.energy"][0], 1e3 * (0.5**2 + 1.5 * 0.5**4) * 0.08 * 0.04**2)


def test_newtons_method_recovers_from_an_inverted_guess(load):
    model = load(beam('material="yeoh" integrator="implicit"'))
    speeds = -800 * (model["b.pos"] - model["b.pos"].min(0)) * [1, 0, 0]
    out = pb.rollout(model, 1, {"b.vel": speeds}, ["b.energy", "b.kinetic_energy"])
    assert 0 < out["b.energy"][1] < out["b.kinetic_energy"][0]  # ln J is finite everywhere


@pytest.mark.parametrize("tag", ["mpm", "fem"])
def test_stiffening_shortens_the_stable_substep(load, tag):
    shape = '<shape type="box" size=".02 .02 .02" pos="0 0 .1"/>'
    soft, stiff = (
        load(f'<{tag} material="yeoh" upturn="{upturn}">{shape}</{tag}>').stable_substep
        for upturn in (0, 3)
    )
    assert soft / stiff == pytest.approx(2)


@pytest.mark.parametrize(
    "body",
    [
        ball('material="corded" cord="1e4"', size=0.1),
        beam(
            'material="corded" cord="1e4"', '<shape type="box" size=".2 .2 .2" counts="10 10 10"/>'
        ),
    ],
    ids=["particles", "elements"],
)
def test_threads_and_windows_change_no_bit(load, body):
    model = load(body + '<force name="f" type="source" strength="9"/>')
    fields = ["b.cord", "b.along", "b.young", "b.vel", "f.centre"]
    wanted = run(model, ["b.pos"], 2, fields, threads=1)
    for options in ({"threads": 3}, {"threads": 2, "window": 3}):
        for name, values in run(model, ["b.pos"], 2, fields, **options).items():
            assert values.any() and values.tobytes() == wanted[name].tobytes(), name


def test_a_hybrids_skin_and_painted_parts_take_a_material(load):
    model = load(
        """<domain cell=".02"/><hybrid name="h" material="yeoh" upturn="2" young="1e4">
        <shape type="capsule" size=".03 .06" pos="0 0 .2"/></hybrid>"""
        + beam(
            'material="yeoh"', BRICK + '<paint type="box" size=".04 1 1" pos=".04 0 0" upturn="7"/>'
        )
    )
    assert model["h.upturn"] == 2 and set(model["b.upturn"]) == {1, 7}


def test_reloading_saving_and_pickling_keep_the_extensions(libraries, tmp_path, monkeypatch):
    monkeypatch.chdir(libraries[0].parent)
    model = pb.load(EXAMPLE / "ball.xml", extensions="libexample.so")
    monkeypatch.chdir(tmp_path)
    model.save("saved.xml", {"ball.upturn": 5})
    saved = pb.load("saved.xml", extensions=libraries)
    assert saved["ball.upturn"] == 5
    wanted = pb.rollout(model, 5, observe="ball.pos")["ball.pos"]
    for copy in (model.reload(), pickle.loads(pickle.dumps(model.reload()))):
        np.testing.assert_array_equal(pb.rollout(copy, 5, observe="ball.pos")["ball.pos"], wanted)


@pytest.mark.parametrize(
    ("scene", "message"),
    [
        (BEAD + '<force name="f" type="source" last_time=".0045"/>', "step 2: the force 'f'"),
        (ball("") + '<force name="f" type="source" last_time=".0045"/>', "step 2: the force 'f'"),
        (ball('material="corded" most_volume=".5"'), r"step 0: .*corded.* particle 0 of 'b'"),
        (beam('material="corded" most_volume="1.001"'), r"step \d: .*corded.* vertex \d+ of 'b'"),
        (
            beam('material="corded" most_volume=".5" integrator="implicit"'),
            r"step 0: .*corded.* vertex \d+ of 'b'",
        ),
    ],
    ids=["link", "node", "particle", "explicit", "implicit"],
)
def test_a_result_that_is_not_finite_names_the_entity_and_the_step(load, scene, message):
    with pytest.raises(pb.DivergenceError, match=message):
        pb.rollout(load(scene), 9)


@pytest.mark.parametrize("output", ["b.stress", "b.energy"])
def test_an_output_that_is_not_finite_is_an_error(load, output):
    model = load(beam('material="corded" most_volume=".5"'))
    with pytest.raises(pb.DivergenceError, match=r"corded.*'b'"):
        pb.rollout(model, 1, observe=output)


def test_a_gradient_that_is_not_finite_is_an_error(load):
    model = load(ball('material="corded" cord="1"'))
    values = {"b.cord": 1, "b.sloppiness": 1e308}
    out, back = pb.vjp(model, 3, values, "b.vel")
    with pytest.raises(pb.GradientError, match=r"b\.cord"):
        back({"b.vel": 1e20 * out["b.vel"]})


@pytest.mark.parametrize(
    ("scene", "message"),
    [
        (ball('material="yeho"'), r':3: .*did you mean "yeoh".*come from extensions'),
        (beam('material="gent"'), "come from extensions"),
        ('<force name="f" type="lorentz"/>', "penning source.*come from extensions"),
        ('<force type="penning"/>', "name"),
        ('<force name="f" type="source" core="11"/>', "core is 11, which is not within"),
        (ball('material="yeoh" upturn="-1"'), "upturn is -1, which is below 0"),
        (ball('material="yeoh" yield="1"'), '"yeoh" has no yield'),
        (ball('upturn="1"'), 'unknown attribute "upturn"'),
        (beam('material="no_energy"'), "has no `energy`"),
    ],
)
def test_a_scenes_mistakes_are_named(load, scene, message):
    with pytest.raises(pb.SceneError, match=message):
        load(scene)


def test_a_librarys_faults_are_named(libraries, tmp_path):
    (tmp_path / "empty.c").write_text("int nothing;")
    empty = JOBS["compile_library"]([tmp_path / "empty.c"], tmp_path / "libempty.so")
    for given, error, message in [
        ("libm.so.6", pb.FileError, "libm.so.6: No such file"),
        (tmp_path / "empty.c", pb.FileError, "cannot open the extension .*empty.c"),
        (empty, pb.FileError, "libempty.so has no symbol pullback_extension"),
        (libraries * 2, pb.ArgumentError, 'extension 2: force "penning": that name is taken'),
        (3, pb.ArgumentError, "takes paths"),
    ]:
        with pytest.raises(error, match=message):
            pb.load(EXAMPLE / "trap.xml", extensions=given)


def test_the_examples_jobs_find_the_parameters(libraries):
    assert JOBS["main"](libraries[0]) == 0


def test_every_command_takes_extensions(libraries, tmp_path):
    scene, flag = EXAMPLE / "trap.xml", ("--extension", libraries[0])
    log, fitted = tmp_path / "log.csv", tmp_path / "fitted.xml"
    assert "--extension FILE" in pullback("info", scene, status=2).stderr
    assert "yeoh" in pullback("info", EXAMPLE / "strap.xml", *flag).stdout
    pullback("gradcheck", scene, *flag, "--steps", 5, "--wrt", "trap.*")
    pullback("run", scene, *flag, "--steps", 50, "--set", "trap.axial=5", "--output", log)
    pullback("identify", scene, *flag, "--data", log, "--fit", "trap.axial", "--output", fitted)
    assert pb.load(fitted, extensions=libraries)["trap.axial"] == pytest.approx(5)
    task = write_scene(tmp_path, TASK)
    assert pullback_json("optimize", task, *flag)["loss"] < 1e-12
    assert "gone.so" in pullback("optimize", task, "--extension", "gone.so", status=2).stderr
