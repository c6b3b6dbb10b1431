"""Temperature grids and lumped links, against closed forms."""

import numpy as np
import pytest
from rigs import central_difference, noise

import pullback as pb

SIGMA, KELVIN = 5.670374e-8, 273.15
INSULATED = 'emissivity="0" convection="0"'


def scene(bodies, rest, timestep=0.01):
    return pb.loads(
        f"""<pullback version="1"><option gravity="0 0 0" timestep="{timestep}"/>
        <worldbody>{bodies}</worldbody>{rest}</pullback>"""
    )


def block(attributes, timestep=0.01, thermal=""):
    """2 x 4 x 6 cm, alone."""
    return scene(
        '<body name="a"><geom type="box" size="0.01 0.02 0.03"/></body>',
        f'{thermal}<sensor><temperature name="a" body="a" {attributes}/></sensor>',
        timestep,
    )


def pressed(first, second, rest, timestep=0.01):
    """Two bodies that stay where they are, overlapping, since their contact has no way to push."""
    return scene(
        f'<body name="a"><joint type="slide" axis="1 0 0"/>{first}</body>'
        f'<body name="b" mocap="true">{second}</body>',
        rest + '<contact><pair geom1="a" geom2="b" condim="1"/></contact>',
        timestep,
    )


VOLUME, AREA = 48e-6, 88e-4
SLAB = '<geom name="a" type="box" size="0.02 0.02 0.005"/>'


def last(model, steps, name, values=None):
    return pb.rollout(model, steps, values, [name], every=steps)[name][-1]


def test_the_defaults_are_those_of_the_manual():
    model = block("")
    wanted = {"conductivity": 50, "capacity": 1000, "emissivity": 0.9, "convection": 1, "lag": 0.01}
    assert {name: model[f"a.{name}"][0] for name in wanted} == wanted
    assert model["a.temperature"].tolist() == [[[21]]] and model["thermal.ambient"] == [21]
    assert last(model, 5, "a.reading") == 21


def test_it_cools_in_the_time_of_capacity_over_convection_to_first_order():
    time, errors = 2e6 * VOLUME / (25 * AREA), []
    for steps in (200, 400):
        model = block(
            'temperature="81" capacity="2e6" convection="25" emissivity="0"', time / steps
        )
        errors.append(last(model, steps, "a.temperature").item() - (21 + 60 / np.e))
    assert errors[1] == pytest.approx(60 / np.e / 800, rel=0.01)
    assert errors[0] / errors[1] == pytest.approx(2, rel=0.01)


def test_it_radiates_in_kelvin_far_beyond_a_thousand_degrees():
    space = f'<thermal ambient="{-KELVIN}"/>'
    model = block('temperature="2500" capacity="3e6" convection="0" emissivity="0.6"', 0.005, space)
    wanted = ((2500 + KELVIN) ** -3 + 3 * 0.6 * SIGMA * AREA * 10 / (3e6 * VOLUME)) ** (-1 / 3)
    assert last(model, 2000, "a.temperature").item() + KELVIN == pytest.approx(wanted, rel=1e-4)


def test_a_cosine_decays_at_the_rate_of_the_diffusivity_to_second_order():
    errors = []
    for cells in (8, 16):
        model = block(f'cells="1 1 {cells}" conductivity="20" capacity="4e6" {INSULATED}', 0.5)
        mode = np.cos(np.pi * (np.arange(cells) + 0.5) / cells).reshape(1, 1, -1)
        kept = last(model, 1, "a.temperature", {"a.temperature": mode}) / mode
        np.testing.assert_allclose(kept, kept[0, 0, 0], rtol=1e-10)
        errors.append((1 / kept[0, 0, 0] - 1) / 0.5 / (20 / 4e6 * (np.pi / 0.06) ** 2) - 1)
    assert abs(errors[1]) < 0.004 and errors[0] / errors[1] == pytest.approx(4, rel=0.01)


def test_sources_add_their_flux_times_each_cells_floor():
    model = block(f'cells="2 2 3" capacity="1e6" heat_generation="500" {INSULATED}')
    rise = last(model, 100, "a.temperature").mean() - 21
    assert rise * 1e6 * VOLUME == pytest.approx(500 * 3 * 0.02 * 0.04, rel=1e-10)


@pytest.mark.parametrize("timestep", [1e3, 1e9])
def test_any_step_leads_straight_to_the_balance_with_radiation(timestep):
    model = block('temperature="3000" heat_generation="1e5" convection="5"', timestep)
    rows = pb.rollout(model, 4, observe="a.temperature")["a.temperature"].ravel()
    assert (np.diff(rows) <= 1e-9).all()
    loss = 5 * (rows[-1] - 21) + 0.9 * SIGMA * ((rows[-1] + KELVIN) ** 4 - (21 + KELVIN) ** 4)
    assert loss * AREA == pytest.approx(1e5 * 0.02 * 0.04, rel=1e-9)


@pytest.mark.parametrize("lag", [0, 1e-4, 0.03])
def test_the_reading_lags_exactly_at_any_step(lag):
    model = block(f'lag="{lag}" {INSULATED}')
    reading = last(model, 3, "a.reading", {"a.reading": [[[1.0]]]}).item()
    assert reading == pytest.approx(21 - 20 * (np.exp(-0.03 / lag) if lag else 0), rel=1e-13)


@pytest.mark.parametrize("timestep", [0.05, 1e6])
@pytest.mark.parametrize("is_grid", [False, True])
def test_insulated_bodies_keep_their_energy_and_reach_its_mean(is_grid, timestep):
    other = 'body="b" temperature="-10" capacity="3e4" conductivity="200"'
    grid = '<temperature name="a" body="a" cells="4 3 2" temperature="90" capacity="1e4"/>'
    model = pressed(
        SLAB,
        '<geom name="b" type="box" size="0.01 0.015 0.01" pos="0.012 0.003 0.0149" '
        'euler="0 0 30"/>',
        f"<thermal {INSULATED}/><sensor>{grid}"
        f'<temperature name="b" cells="2 3 3" {other}/></sensor>'
        if is_grid
        else f'<thermal {INSULATED}><link lumped="true" {other}/></thermal><sensor>{grid}</sensor>',
        timestep,
    )
    names = ["a.temperature", "b.temperature" if is_grid else "thermal.temperature"]
    out = pb.rollout(model, 300, observe=names)
    a, b = (out[name].reshape(301, -1) for name in names)
    cosine, sine = np.cos(np.pi / 6), 0.5  # the box is about the turned geom
    box = 8 * (0.01 * cosine + 0.015 * sine) * (0.01 * sine + 0.015 * cosine) * 0.01
    capacities = 1e4 * 16e-6, 3e4 * box
    mean = np.average([90, -10], weights=capacities)
    np.testing.assert_allclose(np.average([a.mean(1), b.mean(1)], 0, capacities), mean, rtol=1e-11)
    np.testing.assert_allclose(np.r_[a[-1], b[-1]], mean, atol=1e-8)
    assert min(a.min(), b.min()) >= -10 - 1e-9 and max(a.max(), b.max()) <= 90 + 1e-9


def conductance(second, first=SLAB, cells="1 1 1", thermal=""):
    """[W/K] from each cell to a link that is held at 121 degrees, in a step too short to matter."""
    model = pressed(
        first,
        second,
        f"""<thermal {INSULATED} {thermal}>
        <link body="b" temperature="121" conductivity="4"/></thermal>
        <sensor><temperature name="a" body="a" cells="{cells}" conductivity="0.5" capacity="1e6"/>
        </sensor>""",
        1e-4,
    )
    out = pb.rollout(model, 1, observe=["a.temperature", "thermal.temperature"])
    assert (out["thermal.temperature"] == 121).all()
    rise = out["a.temperature"][1] - 21
    return rise * 1e6 * 16e-6 / rise.size / 1e-4 / 100


def test_a_flat_contact_has_the_area_of_its_hull_and_both_half_thicknesses():
    found = conductance('<geom name="b" type="box" size="0.01 0.015 0.008" pos="0 0 0.01299"/>')
    assert found.item() == pytest.approx(0.02 * 0.03 / (0.005 / 0.5 + 0.008 / 4), rel=1e-5)


def test_a_ball_touches_with_its_cap():
    ball = '<geom name="b" size="0.01" pos="0 0 0.0148"/>'
    wanted = 3 * 2 * np.pi * 0.01 * 2e-4 / (0.005 / 0.5 + 0.01 / 4)
    assert conductance(ball, thermal='contact_depth_weight="3"').item() == pytest.approx(
        wanted, 1e-5
    )


def test_a_covered_face_warms_all_its_cells_alike_and_no_others():
    lid = '<geom name="b" type="box" size="0.03 0.03 0.008" pos="0 0 0.01299"/>'
    found = conductance(lid, cells="6 6 2")
    np.testing.assert_allclose(found[..., 1], 16e-4 / 36 / (0.0025 / 0.5 + 0.008 / 4), rtol=0.012)
    assert found[..., 0].max() < 1e-5 * found.max()


def test_a_covered_face_with_a_middle_cell_has_no_kink():
    lid = '<geom name="b" type="box" size="0.03 0.03 0.008" pos="0 0 0.01299"/>'
    grid = '<temperature name="a" body="a" cells="3 3 1" temperature="90" capacity="1e5"/>'
    model = pressed(SLAB, lid, f"<sensor>{grid}</sensor>")
    start, along = model["geom_pos"], np.array([[1, 0.3, 0], [0, 0, 0]])
    out, back = pb.vjp(model, 1, {"geom_pos": start}, ["a.temperature"])
    weights = noise(*out["a.temperature"].shape)
    difference = central_difference(
        lambda place: np.sum(weights[1] * last(model, 1, "a.temperature", {"geom_pos": place})),
        start,
        along,
    )
    assert np.sum(back({"a.temperature": weights})["geom_pos"] * along) == pytest.approx(
        difference, 1e-5
    )


def test_heat_enters_at_the_surface_however_deep_the_overlap():
    found = conductance('<geom name="b" size="0.01" pos="0 0 0.012"/>', cells="1 1 10").ravel()
    assert found[:-1].sum() < 1e-3 * found[-1]


def test_the_warmth_follows_a_ball_between_cells():
    for x in (-0.011, 0.001, 0.0093):
        found = conductance(
            f'<geom name="b" size="0.01" pos="{x} 0 0.0148"/>', cells="4 1 1"
        ).ravel()
        assert np.average([-0.015, -0.005, 0.005, 0.015], weights=found) == pytest.approx(x, 1e-5)


def test_the_world_is_a_half_space():
    model = scene(
        '<geom type="plane" size="1 1 1"/>'
        '<body name="a" pos="0 0 0.00499"><joint type="slide"/>' + SLAB + "</body>",
        f"""<thermal {INSULATED} lumped="true" conductivity="4" temperature="121"/><sensor>
        <temperature name="a" body="a" conductivity="0.5" capacity="1e6" temperature="21"/>
        </sensor>""",
        1e-4,
    )
    found = (last(model, 1, "a.temperature").item() - 21) * 16 / 1e-4 / 100
    resistance = 0.005 / 0.5 / 16e-4 + 1 / (4 * 4 * np.sqrt(16e-4 / np.pi))
    assert found == pytest.approx(1 / resistance, rel=1e-5)
    assert last(model, 5, "thermal.temperature") == [121]


def test_a_link_keeps_its_grid_when_static_bodies_are_fused():
    model = scene(
        f'<body><geom size="1"/><body name="a" pos="3 0 0">{SLAB}</body></body>',
        f"""<compiler fusestatic="true"/><sensor><temperature name="a" body="a"
        heat_generation="1000" {INSULATED}/></sensor>""",
    )
    assert last(model, 1, "a.temperature").item() == pytest.approx(21 + 1000 * 0.01 / 1000 / 0.01)


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ('cells="2 0 1"', "cells takes whole numbers from 1 up"),
        ('cells="2000 2000 2000"', "product is at most"),
        ('temperature="-300"', "degrees Celsius"),
        ('conductivity="0"', "conductivity must be above 0"),
        ('emissivity="1.5"', "emissivity must be at most 1"),
        ('cells="2 1 1" heat_generation="1 2 3"', "for each of the 2, not 3"),
        ('pos="0 0 1"', "without a size"),
        ('lags="1"', 'did you mean "lag"'),
    ],
)
def test_a_wrong_grid_is_refused_with_its_line(attributes, message):
    with pytest.raises(pb.SceneError, match=f":2: .*{message}"):
        block(attributes)


def test_what_has_no_box_or_two_temperatures_is_refused():
    with pytest.raises(pb.SceneError, match="'world' is the world"):
        scene("", '<sensor><temperature name="a" body="world"/></sensor>')
    with pytest.raises(pb.SceneError, match="'a' has no geom"):
        scene('<body name="a"/>', '<sensor><temperature name="a" body="a"/></sensor>')
    with pytest.raises(pb.SceneError, match="'a' has a temperature already"):
        block("", thermal='<thermal><link body="a"/></thermal>')


def test_impossible_values_name_the_link():
    model = block(INSULATED)
    with pytest.raises(pb.DivergenceError, match=r"step 0: .*'a' falls below absolute zero"):
        pb.rollout(model, 1, {"a.heat_generation": np.full((1, 1, 1, 1), -1e9)})
    with pytest.raises(pb.DivergenceError, match="'a' overflows"):
        pb.rollout(model, 1, {"a.heat_generation": np.full((1, 1, 1, 1), 1e308)})
    with pytest.raises(pb.ArgumentError, match="capacity of 'a' must be above 0"):
        pb.rollout(model, 1, {"a.capacity": 0.0})
