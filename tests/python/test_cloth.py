"""Cloth and trusses against physics with known answers, in each integrator."""

import numpy as np
import pytest

import pullback as pb

DYNAMIC = ["explicit", "implicit"]
INTEGRATORS = [*DYNAMIC, "static"]


def load(body, gravity="0 0 0", **options):
    return pb.loads(f'<pullback version="1">{body}</pullback>', gravity=gravity, **options)


def settled(model, integrator, steps, *names):
    out = pb.rollout(model, 1 if integrator == "static" else steps, observe=names, threads=1)
    return [out[name][-1] for name in names]


def method(integrator, damping):
    return f'integrator="{integrator}"' + (integrator != "static") * f' damping_alpha="{damping}"'


@pytest.mark.parametrize("integrator", INTEGRATORS)
@pytest.mark.parametrize("fibre", ["1 0 0", "0 1 0"])
def test_a_strip_has_its_tension(integrator, fibre):
    model = load(
        f"""<cloth name="c" {method(integrator, 200)} fibre="{fibre}">
              <rectangle size="0.1 0.05" counts="4 2"/>
              <pin part="all" axes="z"/> <pin side="-x"/>
              <pin name="end" side="+x" offset="0.01 0 0"/>
            </cloth>""",
        timestep=0.005,
    )
    force, piola = settled(model, integrator, 60, "end.force", "c.piola")
    stress = 1e4 * (0.05 + 1.5 * 100 * 0.05**2)
    assert abs(force[0]) == pytest.approx(stress * 1e-3 * 0.1, rel=1e-6)
    assert piola[:, 0, 0] == pytest.approx(stress, rel=1e-6)


def strip_sag(cells, integrator="static"):
    """Over a plate's, for a strip 1 m long whose clamp is one more cell."""
    half = 0.5 + 0.5 / cells
    model = load(
        f"""<cloth name="c" {method(integrator, 25)} young="1e6" strain_limiting="0"
                   bending_stiffness="2.5">
              <rectangle size="{half} 0.125" counts="{cells + 1} {cells // 4}"
                         pos="{1 - half} 0 0"/>
              <pin type="box" size="1 1 1" pos="-0.999 0 0"/>
            </cloth>""",
        gravity="0 0 -0.01",
        timestep=0.02,
    )
    (pos,) = settled(model, integrator, 150, "c.pos")
    return -pos[model["c.rest"][:, 0] > 0.999, 2].mean() / (200 * 1e-3 * 0.01 / (8 * 2.5))


def test_a_clamped_strip_sags_as_a_plate():
    sags = np.array([strip_sag(cells) for cells in (8, 16, 32)])
    assert (sags[:-1] - 1) / (sags[1:] - 1) == pytest.approx(2, rel=0.04)
    assert 8 * sags[2] - 6 * sags[1] + sags[0] == pytest.approx(3, rel=1e-3)
    for integrator in DYNAMIC:
        assert strip_sag(4, integrator) == pytest.approx(strip_sag(4), rel=1e-3)


@pytest.mark.parametrize("integrator", DYNAMIC)
def test_a_curved_shell_keeps_its_shape_and_its_spin(integrator):
    def spin_after(beta):
        model = load(
            f"""<cloth name="c" integrator="{integrator}" young="1e5" bending_stiffness="1e-3"
                       damping_beta="{beta}" angvel="1 2 0.5">
                  <shape type="box" size="0.1 0.07 0.05" counts="2 2 1"/>
                </cloth>""",
            timestep=0.001,
        )
        still = pb.rollout(model, 5, {"c.vel": 0 * model["c.vel"]}, ["c.pos"], threads=1)
        assert np.array_equal(still["c.pos"][-1], model["c.rest"])
        return pb.rollout(model, 100, observe=["c.kinetic_energy"], threads=1)["c.kinetic_energy"]

    assert spin_after(0.002)[-1] == pytest.approx(spin_after(0)[-1], rel=1e-3)


def bracket(integrator):
    """A tie from (0, 3) and a strut from (0, 0) meet at (4, 0), which carries 30 N."""
    return load(
        f"""<truss name="t" plane="xz" {method(integrator, 300)} young="1e11" density="1e5"
                   area="2e-4 5e-4">
              <mesh vertices="0 0 3  0 0 0  4 0 0" segments="0 2  1 2"/>
              <pin vertices="0 1"/> <load vertices="2" force="0 0 -30"/>
            </truss>""",
        timestep=0.002,
    )


def deflection(rest, area):
    """By unit loads: the sum of T^2 L / (E A) over the load."""
    spans = (rest[:2] - rest[2])[:, [0, 2]]
    lengths = np.linalg.norm(spans, axis=1)
    tensions = np.linalg.solve((spans / lengths[:, None]).T, [0, 30])
    return np.sum(tensions**2 * lengths / (1e11 * area)) / 30


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_a_determinate_truss_has_its_tensions_and_gradients(integrator):
    model = bracket(integrator)
    rest, area = model["t.rest"], model["t.area"]
    steps = 1 if integrator == "static" else 400
    values = {"t.rest": rest, "t.area": area}
    out, back = pb.vjp(model, steps, values, ["t.pos", "t.tension"], threads=1)
    assert out["t.tension"][-1] == pytest.approx([50, -40], rel=1e-4)
    assert -out["t.pos"][-1, 2, 2] == pytest.approx(deflection(rest, area), rel=1e-4)

    weights = np.zeros_like(out["t.pos"])
    weights[-1, 2, 2] = -1
    grads = back({"t.pos": weights})
    shares = np.array([50**2 * 5, 40**2 * 4]) / (30 * 1e11 * area)
    assert grads["t.area"] == pytest.approx(-shares / area, rel=1e-4)
    grads["t.rest"][2, 2] += 1  # the joint rises with its rest position
    for index in np.ndindex(3, 3):
        nudge = np.zeros((3, 3))
        nudge[index] = 1e-5
        slope = (deflection(rest + nudge, area) - deflection(rest - nudge, area)) / 2e-5
        assert grads["t.rest"][index] == pytest.approx(slope, rel=1e-3, abs=1e-8)


@pytest.mark.parametrize("integrator", DYNAMIC)
def test_a_rod_rings_at_its_frequency(integrator):
    model = load(
        f"""<truss name="t" integrator="{integrator}" young="1e5" damping_beta="0.004">
              <line fromto="0 0 0 1 0 0" counts="16"/> <pin side="-x"/>
            </truss>""",
        timestep=0.0005,
    )
    vel = 1e-4 * np.sin(model["t.rest"] * np.pi / 2)
    tip = pb.rollout(model, 400, {"t.vel": vel}, ["t.pos"], threads=1)["t.pos"][::20, -1, 0] - 1
    recurrence = np.linalg.lstsq(np.c_[tip[1:-1], tip[:-2]], tip[2:], rcond=None)[0]
    rate = np.log(np.roots([1, *-recurrence])[0]) / 0.01
    frequency = np.pi / 2 * 10
    numerical = 0.0005 * (integrator == "implicit")  # backward Euler damps as a beta of h does
    assert abs(rate) == pytest.approx(frequency, rel=1e-3)
    assert -rate.real == pytest.approx((0.004 + numerical) * frequency**2 / 2, rel=5e-3)


@pytest.mark.parametrize("integrator", DYNAMIC)
@pytest.mark.parametrize("tag", ["cloth", "truss"])
def test_a_thrown_body_flies_with_its_momentum(integrator, tag):
    more = 'bending_stiffness="1e-4"' if tag == "cloth" else ""
    model = load(
        f"""<{tag} name="b" integrator="{integrator}" young="1e4" damping_beta="1e-3" {more}>
              <rectangle size="0.1" counts="3 3"/>
            </{tag}>""",
        gravity="0 0 -9.81",
        timestep=0.005,
        tolerance=1e-12,
    )
    vel = np.random.default_rng(0).normal(0, 0.1, (16, 3))
    out, back = pb.vjp(model, 20, {"b.vel": vel}, ["b.com"], threads=1)
    weights = np.zeros_like(out["b.com"])
    weights[-1] = [1, -2, 3]
    assert back({"b.com": weights})["b.vel"].sum(axis=0) == pytest.approx([0.1, -0.2, 0.3])


def test_an_implicit_cloth_folds_through_itself():
    """Folds that lie flat on the floor are where angles wrap, and each solve must converge."""
    model = load(
        """<tool name="floor" type="plane" friction="0.3"/>
        <tool name="roller" type="cylinder" size="0.05856 0.05199" pos="-0.0387 0.01188 0"
              euler="62.85 65.55 38" vel="0 0 0.00335" angvel="0 2 0" friction="1.2"/>
        <cloth name="c" young="5.49e4" integrator="implicit" bending_stiffness="1e-6" solver="pcg"
               pos="0 0 .2" vel="0.3488 -0.5829 -0.1111" euler="50.94 45.14 12.03">
          <rectangle size=".12" counts="7 7"/></cloth>""",
        gravity="0 0 -9.81",
        timestep=0.01,
    )
    corners = pb.rollout(model, 40, observe=["c.pos"])["c.pos"][:, model.meshes["c"].cells]
    normals = np.cross(corners[:, :, 1] - corners[:, :, 0], corners[:, :, 2] - corners[:, :, 0])
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    angles = np.degrees(
        np.arccos(normals[:, model.meshes["c"].neighbours].prod(axis=2).sum(-1).clip(-1, 1))
    )
    assert angles.max() > 179
