"""Solids in whole scenes, against closed forms. `pytest -s` prints the cantilevers' errors."""

import os
import runpy
from pathlib import Path

import numpy as np
import pytest

import pullback as pb

ROOT = Path(__file__).resolve().parents[2]
MATERIALS = ["linear", "corotated", "neohookean"]
YOUNG, DENSITY, DEPTH = 1e6, 1000.0, 0.1
SHAPES = {
    "tetrahedra": ("", '<shape type="box" size="{} 0.05 0.05" counts="{} {across} {across}"'),
    "triangles": ('plane="xz" thickness="0.1"', '<rectangle size="{} 0.05" counts="{} {across}"'),
}


def bar(shape, attributes, children="", length=1.0, counts=(10, 2), **options):
    """Along x from 0, with a square section."""
    plane, mesh = SHAPES[shape]
    mesh = mesh.format(length / 2, counts[0], across=counts[1])
    text = f"""<pullback version="1">
      <fem name="bar" young="{YOUNG}" density="{DENSITY}" {plane} {attributes}>
        {mesh} pos="{length / 2} 0 0"/> {children}
      </fem></pullback>"""
    return pb.loads(text, **{"gravity": (0, 0, 0), "tolerance": 1e-10, **options})


def tip_weights(model, axis):
    """Those of the mean along an axis, over the vertices at the free end."""
    rest = model["bar.rest"]
    weights = np.zeros_like(rest)
    weights[rest[:, 0] == rest[:, 0].max(), axis] = 1
    return weights / weights.sum()


def tip_moves(model, out, axis):
    return np.sum((out["bar.pos"] - model["bar.rest"]) * tip_weights(model, axis), axis=(1, 2))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("material", MATERIALS)
def test_a_hanging_bar_and_its_gradient(shape, material):
    gravity = 0.01
    attributes = f'material="{material}" poisson="0" integrator="static"'
    model = bar(shape, attributes, '<pin side="-x"/>', gravity=(gravity, 0, 0))
    values = {name: model[name] for name in ("bar.young", "bar.density", "bar.rest")}
    out, back = pb.vjp(model, 1, values, "bar.pos")
    stretch, weights = tip_moves(model, out, 0)[1], tip_weights(model, 0)
    assert stretch == pytest.approx(DENSITY * gravity / (2 * YOUNG), rel=1e-3)
    gradients = back({"bar.pos": np.array([0 * weights, weights])})
    assert gradients["bar.young"] == pytest.approx(-stretch / YOUNG, rel=1e-4)
    assert gradients["bar.density"] == pytest.approx(stretch / DENSITY, rel=1e-4)
    # The stretch goes as the square of the size.
    growth = np.sum((gradients["bar.rest"] - weights) * model["bar.rest"])
    assert growth == pytest.approx(2 * stretch, rel=1e-3)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("material", MATERIALS)
@pytest.mark.parametrize("integrator", ["explicit", "implicit", "static"])
def test_a_muscle_shortens_by_its_activation(shape, material, integrator):
    attributes = f"""material="{material}" poisson="0" integrator="{integrator}" fibre="1 0 0"
        group="all" damping_alpha="400" """
    # A neo-Hookean bar's law is Hooke's only to the first order.
    activation = 1e-5 if material == "neohookean" else 0.2
    children = f'<group name="all" activation="{activation}"/> <pin side="-x"/>'
    model = bar(shape, attributes, children, length=0.2, counts=(2, 1), timestep=0.01)
    out = pb.rollout(model, 30, {}, ["bar.pos", "bar.von_mises"])
    strains = (out["bar.pos"][-1] - model["bar.rest"]) / activation
    np.testing.assert_allclose(strains, -model["bar.rest"] * [1, 0, 0], atol=2e-6)
    np.testing.assert_allclose(out["bar.von_mises"][0], YOUNG * activation, rtol=1e-9)
    assert out["bar.von_mises"][-1].max() < 1e-4 * YOUNG * activation


@pytest.mark.parametrize("material", MATERIALS)
@pytest.mark.parametrize("assume", ["plane_stress", "plane_strain"])
def test_a_pulled_strip(material, assume):
    nu, stress = 0.3, 10.0
    attributes = f'material="{material}" poisson="{nu}" integrator="static" assume="{assume}"'
    children = f"""<pin side="-x" axes="x"/> <pin vertices="0"/>
        <load side="+x" force="{stress * DEPTH**2} 0 0"/>"""
    model = bar("triangles", attributes, children)
    out = pb.rollout(model, 1, {}, ["bar.pos", "bar.stress", "bar.von_mises"])
    held = nu if assume == "plane_strain" else 0  # the stress along the normal, over that along x
    strains = stress / YOUNG * np.array([1 - nu * held, 0, -nu * (1 + held)])
    rest = model["bar.rest"]
    np.testing.assert_allclose(out["bar.pos"][1] - rest, strains * (rest - rest[0]), atol=1e-9)
    np.testing.assert_allclose(out["bar.stress"][1] - np.diag([1, held, 0]) * stress, 0, atol=1e-3)
    wanted = stress * np.sqrt(1 - held + held**2)
    np.testing.assert_allclose(out["bar.von_mises"][1], wanted, rtol=1e-4)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("material", MATERIALS)
@pytest.mark.parametrize("integrator", ["explicit", "implicit"])
def test_rayleighs_damping_ratio(shape, material, integrator):
    """A bar rings in its first axial mode. Backward Euler damps it by a further w h / 2."""
    alpha, beta, step = 2.0, 1e-3, 1e-3
    attributes = f"""material="{material}" poisson="0" integrator="{integrator}"
        damping_alpha="{alpha}" damping_beta="{beta}" """
    model = bar(shape, attributes, '<pin side="-x"/>', counts=(8, 1), timestep=step)
    speeds = 1e-3 * np.sin(np.pi / 2 * model["bar.rest"][:, :1]) * [1, 0, 0]
    moves = tip_moves(model, pb.rollout(model, 130, {"bar.vel": speeds}, "bar.pos"), 0)
    # A damped sine is a sum of the powers of two conjugate roots.
    recurrence = np.linalg.lstsq(np.c_[moves[1:-1], moves[:-2]], moves[2:], rcond=None)[0]
    root = np.log(np.roots(np.r_[1, -recurrence])[0]) / step
    frequency = np.pi / 2 * np.sqrt(YOUNG / DENSITY)
    ratio = alpha / (2 * frequency) + (beta + step * (integrator == "implicit")) * frequency / 2
    assert abs(root) == pytest.approx(frequency, rel=0.01)
    assert -root.real / abs(root) == pytest.approx(ratio, rel=0.02)


def cantilever_errors(shape, across, poisson=0.3):
    """Of the tip's deflection and the first frequency, against Euler and Bernoulli's."""
    attributes = f'poisson="{poisson}"' + (' assume="plane_stress"' if shape == "triangles" else "")
    length, stiffness = 2.0, YOUNG * DEPTH**4 / 12
    size = {"length": length, "counts": (20 * across, across)}
    children = '<pin side="-x"/> <load side="+x" force="0 0 1e-3"/>'
    model = bar(shape, attributes + ' integrator="static"', children, **size)
    bent = pb.rollout(model, 1, {}, "bar.pos")
    deflection = tip_moves(model, bent, 2)[1] / (1e-3 * length**3 / (3 * stiffness))

    # Let go, it soon has only its first mode, in which (1 + w^2 h^2) x2 = 2 x1 - x0.
    wanted = 1.875104**2 * np.sqrt(stiffness / (DENSITY * DEPTH**2)) / length**2
    attributes += ' integrator="implicit"'
    model = bar(shape, attributes, '<pin side="-x"/>', **size, timestep=1 / wanted)
    x = tip_moves(model, pb.rollout(model, 8, {"bar.pos": bent["bar.pos"][1]}, "bar.pos"), 2)[-4:]
    frequency = np.sqrt((2 * x[1:-1] - x[:-2]) @ x[2:] / (x[2:] @ x[2:]) - 1)
    return deflection - 1, frequency - 1


@pytest.mark.parametrize(("shape", "counts"), [("tetrahedra", [2, 4]), ("triangles", [2, 4, 8])])
def test_a_cantilever_converges_to_beam_theory(shape, counts):
    if os.environ.get("PULLBACK_SLOW_TESTS"):
        counts = [*counts, 2 * counts[-1]] + [32] * (shape == "triangles")
    errors = np.array([cantilever_errors(shape, across) for across in counts])
    for across, (deflection, frequency) in zip(counts, errors, strict=True):
        print(f"\n{shape}, {across} across: {deflection:+.2%} and {frequency:+.2%}", end="")
    assert (errors[:, 0] < 0.01).all() and (errors[:, 1] > -0.01).all()  # the mesh is too stiff
    # Each halving cuts an error by nearly 4, until shear, which the theory lacks, is as large.
    coarse, fine = np.abs(errors[:-1]), np.abs(errors[1:])
    assert (fine < np.maximum(coarse / 2.8, 0.003)).all()
    assert (fine[-1] < 2.4 / counts[-1] ** 2 + 0.003).all()


def test_a_rest_shape_that_flips_an_element_is_named():
    model = bar("triangles", "", counts=(2, 1))
    rest = model["bar.rest"]
    rest[2, 0] = 0.25
    with pytest.raises(ValueError, match="element 2 of 'bar' is inverted at rest"):
        pb.rollout(model, 1, {"bar.rest": rest})


def test_the_bracket_comes_near_beam_theorys_best():
    pytest.importorskip("scipy")
    names = runpy.run_path(ROOT / "examples" / "python" / "bracket.py")
    assert names["shares"] @ names["result"].x == pytest.approx(1)
    assert names["before"] / names["result"].fun == pytest.approx(27 / 16, rel=0.03)


def test_tetrahedra_lock_as_poissons_ratio_nears_a_half():
    """A round cantilever on an irregular mesh. Beam theory's deflection has no Poisson's ratio."""
    model = pb.loads("""<pullback version="1"> <option gravity="0 0 0"/>
      <fem name="bar" integrator="static" spacing="0.03">
        <shape type="cylinder" size="0.05" fromto="0 0 0  0.5 0 0"/>
        <pin side="-x"/> <load side="+x" force="0 0 1e-3"/>
      </fem></pullback>""")
    tip = model["bar.rest"][:, 0] > 0.5 - 1e-9
    moves = []
    for poisson in 0.3, 0.45, 0.49, 0.499:
        out = pb.rollout(model, 1, {"bar.poisson": poisson}, "bar.pos")["bar.pos"]
        moves.append(np.mean(out[1, tip, 2] - out[0, tip, 2]))
    shares = np.array(moves[1:]) / moves[0]
    print("\nof the deflection at 0.3:", shares.round(2))
    assert shares[0] > 0.8 and shares[2] < shares[1] < shares[0]
