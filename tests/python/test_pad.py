"""The elastomer pad, against its formula and its closed forms."""

import numpy as np
import pytest

import pullback as pb

BALL = '<geom size="0.008" pos="0 0 0.008"/>'
SLAB = '<geom type="box" size="0.03 0.03 0.002" pos="0 0 0.002"/>'
SHORT = 'lambda_d="2e5" lambda_s="1e5"'


def pad(
    attributes, tool=BALL, track="", gel='type="box" size="0.012 0.009 0.002" pos="0 0 -0.002"'
):
    """The gel's top is at z = 0, where the tool starts to touch it."""
    return pb.loads(
        f"""<pullback version="1"><worldbody><geom name="gel" {gel}/>
        <body name="tool" mocap="true">{tool}</body></worldbody>
        <sensor><pad name="pad" geom="gel" {attributes}><track body="tool" {track}/></pad></sensor>
        </pullback>"""
    )


def follow(model, path, name="pad.displacement", values=None):
    """The reading at each place of the tool."""
    path = np.array(path, float)[:, None]
    return pb.rollout(model, len(path), {"mocap_pos": path} | (values or {}), [name])[name][:-1]


DRAG = [(0.001, 0, 0.001), (0.001, 0, -0.001), (0.0015, -0.0003, -0.0012)]


@pytest.mark.parametrize("power", [1, 2, 2.7])
def test_uniform_depth_on_a_wide_pad_moves_its_middle_along_the_normal(power):
    model = pad(
        f'markers="49 37" lambda_d="5e5" dilate_scale="1.3" normal_exponent="{power}"', SLAB
    )
    middle = follow(model, [(0, 0, -0.0015)])[0, 24, 18]
    np.testing.assert_allclose(middle, [0, 0, 1.3 * 0.0015 * 1.5 ** (power - 1)], atol=1e-13)


@pytest.mark.parametrize("share", [0, 0.3, 1])
def test_indentation_is_the_manuals_sum(share):
    model = pad(f'markers="12 6" {SHORT} compressibility="{share}"')
    place, markers = np.array([0.002, -0.001, -0.002]), model["pad.markers"].reshape(-1, 3)
    depths = np.maximum(
        0.008 - np.linalg.norm(markers - [0, 0, 0.002] - place - [0, 0, 0.008], axis=1), 0
    )
    np.testing.assert_allclose(follow(model, [place], "pad.depth").ravel(), depths, atol=1e-17)
    r = markers[:, None] - markers
    square, area = (r**2).sum(-1, keepdims=True), 0.002 * 0.003
    bell = np.exp(-2e5 * square)
    kernel = share * np.sqrt(2 * np.e * 2e5) * bell + (1 - share) * 2 * np.sqrt(area) / (
        square + area
    )
    terms = kernel * r + bell * (depths / 1e-3)[:, None] * [0, 0, 1]
    wanted = area * 2e5 / np.pi * np.einsum("j,ijk->ik", depths, terms)
    np.testing.assert_allclose(follow(model, [place]).reshape(-1, 3), wanted, atol=1e-16)


@pytest.mark.parametrize("counts", [(32, 32), (7, 12), (1, 5)])
@pytest.mark.parametrize(
    "material",
    ['compressibility="1"', 'compressibility="0.3" thickness="0.002"', 'compressibility="0"'],
)
def test_the_fft_equals_the_direct_sum_and_so_do_their_gradients(counts, material):
    grid = pad(f'markers="{counts[0]} {counts[1]}" {SHORT} {material}')
    points = " ".join(map(repr, grid["pad.markers"].ravel().tolist()))
    listed = pad(f'points="{points}" area="{0.024 * 0.018 / np.prod(counts)}" {SHORT} {material}')
    results = []
    for model in grid, listed:
        values = {
            name: model[name]
            for name, field in model.fields.items()
            if name.startswith("pad.") and field.role == "parameter"
        }
        values["mocap_pos"] = np.array(DRAG)[:, None]
        out, back = pb.vjp(model, 3, values, ["pad.displacement"])
        rows = out["pad.displacement"]
        weights = np.random.default_rng(0).normal(size=rows.shape)
        results.append([rows.ravel(), *back({"pad.displacement": weights}).values()])
    assert np.abs(results[0][0]).max() > 1e-4
    for first, second in zip(*results, strict=True):
        np.testing.assert_allclose(first, second, rtol=0, atol=1e-11 * np.abs(second).max())


def test_the_reading_depends_on_neither_density():
    readings = [
        follow(pad(f'markers="{n} {n}" {SHORT}', track=f'samples="{samples}"'), DRAG)[-1]
        for n, samples in ((21, 4000), (63, 16000))
    ]
    coarse, fine = readings[0], readings[1][1::3, 1::3]
    assert np.abs(coarse - fine).max() < 0.02 * np.abs(fine).max()


def test_compressibility_has_no_jump_at_its_ends():
    model = pad(f'markers="8 8" {SHORT} thickness="0.002"')
    for end, near in (0, 1e-9), (1, 1 - 1e-9):
        first, second = (
            follow(model, DRAG, values={"pad.compressibility": c}) for c in (end, near)
        )
        np.testing.assert_allclose(first, second, atol=1e-11)


def test_a_flat_slide_shears_by_its_travel_until_it_lets_go():
    model = pad(
        'markers="3 3" lambda_s="5e5" shear_scale="0.8" dilate_scale="0"', SLAB, 'samples="60000"'
    )
    path = [
        (0, 0, -5e-6),  # too shallow to take hold
        (2e-4, 0, -5e-4),
        (5e-4, -1e-4, -5e-4),
        (5e-4, -1e-4, 5e-5),  # out, but not far enough to let go
        (6e-4, 0, -1e-3),
        (6e-4, 0, 2e-4),
        (9e-4, 0, -1e-3),
        (9e-4, 1e-4, -1e-3),
    ]
    travels = [(0, 0), (0, 0), (1.5e-4, -5e-5), (0, 0), (4e-4, 0), (0, 0), (0, 0), (0, 1e-4)]
    middle = follow(model, path)[:, 1, 1]
    np.testing.assert_allclose(middle[:, :2], 0.8 * np.array(travels), rtol=0.002, atol=1e-18)
    assert not middle[:, 2].any()


def test_the_gradient_reaches_the_pose_at_which_samples_took_hold():
    model = pad(f'markers="4 4" {SHORT}')
    out, back = pb.vjp(model, 3, {"mocap_pos": np.array(DRAG)[:, None]}, ["pad.displacement"])
    weights = np.zeros_like(out["pad.displacement"])
    weights[2, ..., 0] = 1
    gradient = back({"pad.displacement": weights})["mocap_pos"][:, 0]
    assert not gradient[0].any() and gradient[1, 0] < -0.1


def test_the_reading_turns_with_the_gel():
    gel = 'type="box" size="0.012 0.009 0.002" pos="0.002 0 0" euler="0 -90 0"'
    turned = pad(
        f'markers="6 5" {SHORT}', '<geom size="0.008" pos="-0.008 0 0" euler="0 -90 0"/>', gel=gel
    )
    path = [(-z, y, x) for x, y, z in DRAG]
    np.testing.assert_allclose(
        follow(turned, path), follow(pad(f'markers="6 5" {SHORT}'), DRAG), atol=1e-15
    )


def test_the_far_side_of_a_round_gel_feels_nothing():
    points = "0 0 1  0.2 0 1  0 0.2 1  0 0 -1"
    model = pad(f'points="{points}" area="4e-6" {SHORT}', gel='size="0.01" pos="0 0 -0.01"')
    np.testing.assert_allclose(np.linalg.norm(model["pad.markers"], axis=1), 0.01)
    sizes = np.linalg.norm(follow(model, DRAG)[-1], axis=1)
    assert sizes[:3].min() > 1e-4 and sizes[3] < 1e-18


def test_overlapping_geoms_of_a_body_count_once():
    once, twice = (
        follow(pad(f'markers="6 5" {SHORT}', BALL * n, f'samples="{500 * n}"'), DRAG)
        for n in (1, 2)
    )
    np.testing.assert_allclose(once, twice, atol=1e-15)


@pytest.mark.parametrize(
    ("attributes", "more", "message"),
    [
        ("", {}, "either markers"),
        ('markers="2 2" points="0 0 0"', {}, "either markers"),
        ('points="0 0 0 1"', {}, "three numbers each"),
        ('points="0 0 0"', {}, "marker 0 has no neighbour"),
        ('markers="2 2" normal_exponent="0.5"', {}, "normal_exponent must be at least 1"),
        ('markers="2 2"', {"gel": 'size="0.01"'}, "a grid of markers needs a box"),
        ('markers="2 2"', {"track": 'samples="-1"'}, "samples must be from 0"),
        (
            'markers="2 2"',
            {"tool": '<geom size="1" contype="0" conaffinity="0"/>'},
            "no geom that can touch",
        ),
    ],
)
def test_a_wrong_pad_is_refused_with_its_line(attributes, more, message):
    with pytest.raises(pb.SceneError, match=f":3: .*{message}"):
        pad(attributes, **more)


def test_a_plane_indents_with_a_warning_that_it_cannot_shear():
    with pytest.warns(pb.PullbackWarning, match="does not shear"):
        model = pad('markers="2 2"', '<geom type="plane" size="1 1 1" zaxis="0 0 -1"/>')
    np.testing.assert_allclose(follow(model, [(0, 0, -0.001)], "pad.depth"), 0.001)
