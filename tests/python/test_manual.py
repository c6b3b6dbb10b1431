"""Every fenced block of the README and docs/ is run, page by page, or is listed in ELSEWHERE.

| block                                | is                                                   |
|--------------------------------------|------------------------------------------------------|
| python, sh                           | run                                                  |
| xml                                  | loaded and stepped, or solved if it is a task        |
| c                                    | compiled, or found in the example that it quotes     |
| text output                          | found in what the block before printed, numbers apart |
| text NAME, or with `<!-- NAME -->`   | also saved as that file                              |

The tables' keys are a page's name and some words of a block, or of one command.
"""

import re
import sys
from pathlib import Path

import numpy as np
import pytest
from manual import PAGES, ROOT, anchors, blocks, links, prose
from ranks import require_mpi
from reader import Reader, outline

import pullback as pb

# What is not run here, and what covers it.
ELSEWHERE = {
    ("README", "tools/demo"): "the stage demo of .ci/run",
    ("README", "tools/test"): "the stage tests",
    ("adding_a_solver", ""): "test_adding_a_solver.py",
    ("benchmarks", "tools/bench/run"): "nothing: it takes an hour, and installs the peers",
    ("bodies", "python -m timeit"): "nothing: it is a timing of a million particles",
    ("extending", "extension/jobs.py"): "test_extensions.py",
    ("frameworks", "pip install"): "the stage frameworks, which installs each by itself",
    ("frameworks", "tools/test-frameworks"): "the stage frameworks",
    ("frameworks", "pbt."): "test_torch.py, in the stage frameworks",
    ("frameworks", "pbj."): "test_jax.py",
    ("identify", "Σ ρ("): "a formula",  # noqa: RUF001
    ("install", "apt-get install"): "tools/setup.sh, which installs the same packages",
    ("install", "pip install"): "tests/install/check; its --quick in CI takes the wheel alone",
    ("install", "meson install"): "the stage install",
    ("install", "sudo ldconfig"): "nothing: it changes the system",
    ("install", "pkg-config --cflags"): "the stage install",
    ("install", "executable("): "the stage install",
    ("install", "tests/install/check"): "the stage install",
    ("jacobians", "dx' = A dx"): "a formula",
    ("machines", "--hostfile"): "test_ranks.py, on one machine",
    ("python", "tools/demo"): "the stage demo",
    ("python", "pip install"): "the stage tests",
    ("solids", "inverted at rest"): "test_solids.py",
    ("sph_cases", "carry_cup.py"): "the stage examples",
    ("testing", "properties.py"): "test_properties.py, on the first few seeds",
    ("testing", "test_memory"): "the C tests, on a sample",
    ("targets", "m = Σ w r"): "a formula",
    ("testing", "tools/fuzz/run"): "nothing: it takes over an hour; CI only compiles the targets",
}

ITERATIONS = "{} --iterations 1"
SCENE = '<pullback version="1">{}</pullback>'
BOX = '<shape type="box" size="0.1 0.1 0.1" pos="0 0 0.2"/>'
SOLID = SCENE.format(
    '<fem name="solid">'
    '<shape type="box" size="0.5 0.5 0.5" pos="0.5 0 0.5" counts="2 2 2"/>{}</fem>'
)
TASK = '<task version="1">{}<search iterations="4"/></task>'


def only_the_log(script):
    """Gives a command's flags to its script of examples/identify, with no starts to fit from."""
    code = f"import {script}; {script}.STARTS = (); exit({script}.main())"
    return f"set -- {{}}; shift 2; PYTHONPATH=examples/identify python -Bc '{code}' $@"


# What goes around a fragment, and what shortens a long job.
AROUND = {
    ("README", "quadruped_jump.xml"): ITERATIONS + " --method lbfgs",
    ("README", "dough_roll.xml"): ITERATIONS + " --steps 11",
    ("README", "pullback identify"): ITERATIONS + " --method lbfgs",
    ("bodies", 'particles="0 1 2"'): SCENE.format(f'<mpm name="jelly">{BOX}{{}}</mpm>'),
    ("cli", "--set ctrl=0.1"): "pullback info examples/scenes/quadruped.xml {}",
    ("coupling", 'geom="blade"'): SCENE.format(
        '<worldbody><body name="base"><geom size="0.1" pos="1 0 1"/></body>'
        '<geom name="blade" type="box" size="0.1 0.001 0.1" pos="0 0 0.5"/></worldbody>'
        f'<mpm name="dough">{BOX}</mpm>{{}}'
    ),
    ("fem_scenes", '<pin name="roller"'): SOLID,
    ("fem_scenes", '<load vertices="3 5"'): SOLID,
    ("fem_scenes", "<skin"): SOLID,
    ("gradcheck", "quadruped.xml"): "{} --steps 5",
    ("heat", "warm_plate.py"): only_the_log("warm_plate"),
    ("heat", "pullback identify"): ITERATIONS,
    ("identify", "--mapping"): "pullback identify examples/identify/driven_pendulum.xml "
    "--data rig.csv --fit dof_damping --iterations 1 {}",
    ("identify", "--clouds"): ITERATIONS,
    ("meshes", "time pullback"): "{} --spacing 0.3",
    ("optimize", "hopper_run.xml"): ITERATIONS + " --method lbfgs",
    ("optimize", '<scene file="examples/scenes/quadruped.xml"'): TASK.format(
        '{}<variable entries="ctrl" knots="1"/><cost entries="ctrl" target="0.1"/>'
    ),
    ("reports", "pullback optimize"): ITERATIONS + " --method lbfgs",
    ("smoke", "<dye"): SCENE.format('<smoke name="air" upper="1 1 1" cell="0.1">{}</smoke>'),
    ("sph_cases", "slosh.py"): only_the_log("slosh"),
    ("sph_cases", "pullback identify"): ITERATIONS,
    ("targets", "<cost"): TASK.format(
        '<scene file="scene.xml"/><horizon steps="5"/>'
        '<variable entries="gravity[z]" lower="-20" upper="0"/>{}'
    ),
}

# The declarations that statements in C take for granted.
STEPS = "int steps, size_t nu, size_t nq, "
MODEL = "pb_error error, pb_model *model, "
DECLARED = {
    ("c-api", "pb_step_back"): STEPS + "size_t nbody, pb_field qpos, pb_field body_mass, "
    "double **u, double **u_bar, double *qpos_bar, double *mass_bar",
    ("c-api", "pb_batch_new"): MODEL + STEPS + "int envs, pb_field ctrl, pb_field qpos, "
    "double *u, double *q, double *u_bar, double *q_bar",
    ("c-api", "pb_model_mesh"): "pb_model *model",
    ("jacobians", "pb_step_jacobians"): "pb_error error, pb_sim *sim, "
    "size_t n, size_t nu, size_t ns, size_t nbody, pb_field ctrl, pb_field sensordata, "
    "pb_field body_mass, double *a, double *b, double *c, double *by_mass",
    ("optimize", "pb_optimize("): "pb_error error, pb_model *model",
    ("reports", "pb_replay_new"): MODEL + "double *qpos, size_t row_count, size_t nq",
}

QUOTED = {
    ("extending", "PB_EXTENSION"): "examples/extension/example.c",
    ("extending", "static void accelerate"): "examples/extension/penning.c",
}

# A file that gives the error which a block shows.
FAULTY = {
    ("bodies", "ball.xml:4"): SCENE.format(
        '<mpm name="dough"><shape size="0.05" pos="0 0 0.04"/></mpm>'
    ),
    ("fem_scenes", "beam.xml:5"): SOLID.format('<pin name="wall" vertices="99"/>'),
    ("optimize", "task.xml:5"): TASK.format(
        '<scene file="examples/scenes/cartpole.xml"/><horizon steps="2"/>'
        '<variable entries="ctrl" lower="1" upper="-1"/><cost entries="qpos"/>'
    ),
    ("scenes", "arm.xml:14"): SCENE.format('<worldbody><geom name="hand" siez="1"/></worldbody>'),
}


def write_points(path, points):
    header = ["ply", "format ascii 1.0", f"element vertex {len(points)}"]
    header += [*(f"property double {axis}" for axis in "xyz"), "end_header"]
    np.savetxt(path, points, header="\n".join(header), comments="")


def cube_of_points():
    """[mm]"""
    return 4.0 * np.indices((4, 4, 4)).reshape(3, -1).T + [0, 0, 20]


def scan_the_putty(reader):
    Path("scans").mkdir()
    out = pb.rollout(pb.load("examples/identify/putty.xml"), 2, observe="putty.pos")
    for number, points in enumerate(out["putty.pos"]):
        write_points(f"scans/frame_{number}.ply", points)


def log_a_rig(reader):
    rows = [[10 * row, 0.01 * row, 0.03 * row, 1] for row in range(20)]
    np.savetxt("rig.csv", rows, header="stamp theta1 theta2 current")


def log_two_trials(reader):
    run = "pullback run examples/scenes/cartpole.xml --keyframe tilted --set dof_damping=0.05"
    reader.shell(
        [f"{run} --set ctrl=0.{n} --observe qpos,ctrl --output trial{n}.csv" for n in (1, 2)]
    )


def record_the_cup(reader):
    model = pb.load("examples/scenes/sph_cup.xml")
    sim = pb.Simulation(model)
    tape = pb.Tape(sim)
    sim.step()
    tape.grad_add("drink.vel", np.eye(*model.fields["drink.vel"].shape))
    reader.names |= {"model": model, "sim": sim, "tape": tape}


# What the reader is supposed to have before a block.
BEFORE = {
    ("bodies", "scan.ply"): lambda _: write_points("scan.ply", cube_of_points()),
    ("extending", "<force"): lambda reader: reader.extensions.append("./libexample.so"),
    ("identify", "--clouds"): scan_the_putty,
    ("identify", "--mapping"): log_a_rig,
    ("machines", "trial*.csv"): log_two_trials,
    ("sph_cases", "tape.grad_get"): record_the_cup,
    ("surfaces", "scan.csv"): lambda _: np.savetxt("scan.csv", cube_of_points(), delimiter=","),
    ("targets", "<cost"): lambda _: Path("scene.xml").write_text(
        next(blocks("docs/targets.md")).text
    ),
}


def name_of(page):
    return page.removeprefix("docs/").removesuffix(".md")


def look_up(table, page, text, default=None):
    entries = (entry for (name, words), entry in table.items() if name == page and words in text)
    return next(entries, default)


def pieces(block):
    return block.commands if block.language == "sh" else [block.text]


def follow(reader, block):
    page, text = name_of(block.page), block.text
    left = [piece for piece in pieces(block) if not look_up(ELSEWHERE, page, piece)]
    if not left:
        return
    if "mpirun" in text or "mpi4py" in text:
        require_mpi()
    if prepare := look_up(BEFORE, page, text):
        prepare(reader)
    if block.file:
        Path(block.file).write_text(text, encoding="utf-8")

    if block.language == "sh":
        reader.shell([look_up(AROUND, page, command, "{}").format(command) for command in left])
    elif block.language == "python" and ("__main__" in text or "mpi4py" in text):
        Path("script.py").write_text(text, encoding="utf-8")
        ranks = "mpirun -n 2 python -m mpi4py" if "mpi4py" in text else "python"
        reader.shell([f"{ranks} script.py"])
    elif block.language == "python":
        reader.python(text, block.place)
    elif block.language == "xml":
        is_whole = re.search(r"<(pullback|mujoco|task)\b", text)
        reader.xml(look_up(AROUND, page, text, "{}" if is_whole else SCENE).format(text))
    elif example := look_up(QUOTED, page, text):
        source = " ".join((ROOT / example).read_text(encoding="utf-8").split())
        for paragraph in text.split("\n\n"):
            assert " ".join(paragraph.split()) in source
    elif block.language == "c":
        reader.c(text, look_up(DECLARED, page, text, "void"))
    elif block.note == "output":
        reader.sees(text)
    elif faulty := look_up(FAULTY, page, text):
        with pytest.raises(pb.Error) as caught:
            reader.xml(faulty)
        assert outline(re.sub(r"^\S+:\d+: ", "", text)) in outline(str(caught.value))
    else:
        assert block.file, "this block is neither run nor listed in ELSEWHERE"


# What a page promises of its results. Each is named after its page.


def check_README(names, reader):
    assert names["gradients"]["ctrl"].any() and names["gradients"]["body_mass"].any()


def check_attachments(names, reader):
    assert names["slope"] == pytest.approx(9.81 * 0.1 / (5e6 * 4e-4), rel=0.01)


def check_forces(names, reader):
    assert names["gradients"]["jet.speed"] > 0 and names["gradients"]["magnet.pos"].any()


def check_hybrid(names, reader):
    assert names["model"].fields["ctrl"].labels == ("worm_1_pitch", "worm_2_pitch")
    assert names["out"]["worm.com"][-1, 2] > names["out"]["worm.com"][0, 2] + 0.002
    assert names["start"]["worm.pos"][:, 2].min() > 0.4


def check_identify(names, reader):
    assert names["fit"].values["body_mass"][2] == pytest.approx(0.3, rel=1e-4)


def check_logs(names, reader):
    model = pb.load("examples/scenes/cartpole.xml")
    mapping = {"qpos[hinge]": "Winkel * pi / 180"}
    with pytest.warns(pb.PullbackWarning, match="Bemerkung"):
        fit = pb.identify(model, "swing.csv", "dof_damping[hinge]", mappings=mapping)
    trial = fit.trials[0]
    np.testing.assert_allclose(trial.times, [0, 0.01, 0.021])
    np.testing.assert_allclose(np.degrees(trial.measured["qpos[hinge]"]), [12.5, np.nan, 11.75])


def check_machines(names, reader):
    np.testing.assert_allclose(pb.load("fitted.xml")["dof_damping"], 0.05, rtol=1e-3)


def check_mpm(names, reader):
    low, high = (
        pb.rollout(names["model"], 100, {"dough.yield": value}, ["dough.com"])["dough.com"]
        for value in (199.99, 200.01)
    )
    assert float(reader.output) == pytest.approx((high - low)[-1, 2] / 0.02, rel=1e-4)


def check_optimize(names, reader):
    assert names["best"].out["site_xpos"][-1, 0, 2] > 1.59
    assert reader.results[0].out["qpos"][-1, 1] == pytest.approx(np.pi, abs=0.02)


def check_pairs(names, reader):
    assert float(reader.output) > 0


def check_pbd(names, reader):
    assert float(reader.output) == pytest.approx(19.62, abs=0.005)


def check_python(names, reader):
    assert names["u_bar"].any()
    np.testing.assert_array_equal(names["u_bar"], names["grads"]["ctrl"])


def check_solids(names, reader):
    young, peak = names["values"]["beam.young"], names["stress"][1].argmax()
    nudge = 100.0 * (np.arange(young.size) == peak)
    low, high = (
        pb.rollout(names["model"], 1, {"beam.young": value}, "beam.von_mises")["beam.von_mises"]
        for value in (young - nudge, young + nudge)
    )
    slope = (high - low)[1, peak] / 200
    assert names["gradients"]["beam.young"][peak] == pytest.approx(slope, rel=1e-4)


def check_springs(names, reader):
    assert float(reader.output) == pytest.approx(2.45e-4, abs=5e-7)


def check_targets(names, reader):
    assert "goal.density" in reader.scenes[0].fields and names["found"].value > 0


def check_tutorials_gradcheck(names, reader):
    assert names["slopes"][0.02] == pytest.approx(-1, abs=0.005)
    assert names["slopes"][0] == pytest.approx(10.25, abs=0.005)


def check_tutorials_identify(names, reader):
    fitted = pb.load("fitted.xml")
    assert fitted["body_mass"][2] == pytest.approx(0.3, abs=0.0026)
    assert np.all(abs(fitted["dof_damping"] - names["truth"]["dof_damping"]) < [0.05, 0.00057])


def check_tutorials_optimize(names, reader):
    angles = np.degrees(names["out"]["qpos"][:, 0])
    assert angles[-1] == pytest.approx(180, abs=0.05) and angles.min() < -20
    assert abs(names["torques"]).max() <= 1.5


CHECKS = {name: check for name, check in globals().items() if name.startswith("check_")}


def check_name(page):
    return "check_" + name_of(page).replace("/", "_")


@pytest.mark.parametrize("page", [page for page in PAGES if any(blocks(page))], ids=name_of)
def test_a_page_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("examples", "include"):
        Path(folder).symlink_to(ROOT / folder)
    reader = Reader()
    for block in blocks(page):
        print(block.place, file=sys.stderr)  # the last of these is the one that failed
        follow(reader, block)
    if check := CHECKS.get(check_name(page)):
        check(reader.names, reader)


def test_every_entry_of_the_tables_has_its_block():
    texts = [(name_of(p), piece) for p in PAGES for block in blocks(p) for piece in pieces(block)]
    for table in (ELSEWHERE, AROUND, DECLARED, QUOTED, FAULTY, BEFORE):
        for name, words in table:
            assert any(name == page and words in text for page, text in texts), (name, words)
    assert set(CHECKS) <= {check_name(page) for page in PAGES if any(blocks(page))}


def test_every_fence_is_found():
    assert [page for page in PAGES if re.search("```|~~~", prose(page))] == []


def test_every_link_resolves():
    headings = {ROOT / page: anchors(page) for page in PAGES}
    broken = [
        (page, str(path), anchor)
        for page in PAGES
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in headings.get(path, ()))
    ]
    assert broken == []


def test_the_readme_links_every_page():
    assert {ROOT / page for page in PAGES[1:]} - {path for path, _ in links("README.md")} == set()


def test_the_gallery_links_every_example():
    kinds = {".xml", ".urdf", ".py", ".c"}
    examples = {path for path in ROOT.glob("examples/**/*") if path.suffix in kinds}
    assert examples - {path for path, _ in links("docs/gallery.md")} == set()
