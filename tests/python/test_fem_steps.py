"""The integrators of finite elements with pins, loads and contact: known answers, and bad input."""

import numpy as np
import pytest

import pullback as pb

GRAVITY = 9.81
DYNAMIC = ["explicit", "implicit"]
INTEGRATORS = [*DYNAMIC, "static"]
MASS = 1000 * 0.1 * 0.1 * 0.05


def block(integrator, attributes="", children="", young=1e5):
    return f"""<fem name="block" young="{young}" poisson="0" integrator="{integrator}" {attributes}>
        <shape type="box" size=".05 .05 .025" pos="0 0 .025" counts="2 2 2"/>{children}</fem>"""


def load(text, **overrides):
    return pb.loads(f'<pullback version="1">{text}</pullback>', **{"timestep": 0.01} | overrides)


def last(model, steps, *names, **values):
    values = {name.replace("_", ".", 1): value for name, value in values.items()}
    out = pb.rollout(model, steps, values, names, threads=1)
    return [out[name][-1] for name in names]


def settling(integrator):
    return "" if integrator == "static" else 'damping_alpha="200"'


@pytest.mark.parametrize("integrator", DYNAMIC)
@pytest.mark.parametrize("material", ["linear", "corotated", "neohookean"])
def test_a_thrown_body_follows_its_parabola(integrator, material):
    body = block(
        integrator, f'material="{material}" vel="1 2 3" angvel="1 0 2" damping_beta="1e-4"'
    )
    model = load(body, tolerance=1e-13)
    out, back = pb.vjp(model, 10, {"block.vel": model["block.vel"]}, ["block.com"])
    h = 0.01 / model.substeps
    travel = np.multiply(0.1, [1, 2, 3]) - [0, 0, GRAVITY * 0.1 * (0.1 + h) / 2]
    assert out["block.com"][-1] - out["block.com"][0] == pytest.approx(travel, abs=1e-12)
    weights = np.zeros((11, 3))
    weights[-1] = [1, -2, 3]
    gradient = back({"block.com": weights})["block.vel"].sum(axis=0)
    assert gradient == pytest.approx(0.1 * weights[-1], abs=1e-11)


@pytest.mark.parametrize("integrator", INTEGRATORS)
@pytest.mark.parametrize("stiffness", ["", 'stiffness="2000"'])
def test_a_pin_bears_the_weight_and_the_load(integrator, stiffness):
    children = f'<pin name="top" side="+z" {stiffness}/><load side="-z" force="0.1 0 -2"/>'
    model = load(block(integrator, settling(integrator), children))
    force, reaction, pos = last(model, 100, "top.force", "block.reaction", "block.pos")
    weight = MASS * GRAVITY + 2
    assert force == pytest.approx([-0.1, 0, weight], abs=1e-6)
    assert reaction.sum(axis=0) == pytest.approx(force)
    top = model["block.rest"][:, 2] > 0.049
    sag = (model["block.rest"] - pos)[top, 2].mean()
    assert sag == pytest.approx(weight / (9 * 2000) if stiffness else 0, abs=1e-9)


@pytest.mark.parametrize("integrator", DYNAMIC)
@pytest.mark.parametrize("stiffness", ["", 'stiffness="50"'])
def test_a_body_that_moves_with_its_pin_feels_nothing(integrator, stiffness):
    pin = f'<pin name="hand" side="+z" {stiffness}/>'
    model = load(block(integrator, 'vel=".3 0 .1"', pin), gravity="0 0 0", substeps=12)
    path = 0.01 * np.arange(1, 6)[:, None] * [0.3, 0, 0.1]
    force, vel, pos = last(model, 5, "hand.force", "block.vel", "block.pos", hand_offset=path)
    assert np.abs(force).max() < 1e-9
    assert vel == pytest.approx(model["block.vel"], abs=1e-10)
    assert pos == pytest.approx(model["block.rest"] + path[-1], abs=1e-12)


@pytest.mark.parametrize("integrator", DYNAMIC)
def test_damping_by_mass_gives_the_terminal_speed(integrator):
    (velocity,) = last(load(block(integrator, 'damping_alpha="50"')), 60, "block.com_vel")
    assert velocity == pytest.approx([0, 0, -GRAVITY / 50], abs=1e-8)


def test_pins_stretch_a_static_block_far_in_one_step():
    pins = '<pin side="-x"/><pin name="end" side="+x" offset=".15 0 0"/>'
    model = load(block("static", 'material="corotated"', pins), gravity="0 0 0")
    force, energy = last(model, 1, "end.force", "block.energy")
    assert force == pytest.approx([1e5 * 0.005 * 1.5, 0, 0], abs=1e-4)
    assert energy == pytest.approx(force[0] * 0.15 / 2)


def test_both_linear_solvers_agree():
    pins = '<pin side="-x"/><load side="+x" force="0 30 -40"/>'
    ends = [
        last(
            load(block("static", f'material="neohookean" solver="{solver}"', pins)), 1, "block.pos"
        )
        for solver in ("pcg", "auto")
    ]
    assert ends[0][0] == pytest.approx(ends[1][0], abs=1e-9)


def test_the_implicit_integrator_meets_the_explicit_one_at_first_order():
    def tip(integrator, substeps):
        body = block(integrator, 'material="neohookean"', '<pin side="-x"/>', young=1e4)
        return last(load(body, substeps=substeps), 4, "block.pos")[0]

    exact = tip("explicit", 1000)
    errors = [np.abs(tip("implicit", substeps) - exact).max() for substeps in (32, 64)]
    assert errors[0] / errors[1] == pytest.approx(2, rel=0.1)


@pytest.mark.parametrize("integrator", DYNAMIC)
def test_the_ground_bears_a_body_at_rest(integrator):
    ground = '<tool name="ground" type="plane"/>'
    model = load(ground + block(integrator, settling(integrator)))
    force, pos = last(model, 100, "ground.force", "block.pos")
    assert force == pytest.approx([0, 0, -MASS * GRAVITY], abs=1e-5)
    assert abs(pos[:, 2].min()) < 2e-4


def incline(integrator, friction):
    slope = f'<tool name="slope" type="plane" friction="{friction}"/>'
    gravity = f"{GRAVITY / 2} 0 {-GRAVITY * np.cos(np.pi / 6)}"
    model = load(
        slope + block(integrator, 'material="corotated" damping_beta="1e-3"'), gravity=gravity
    )
    return pb.rollout(model, 60, observe=["block.com_vel"])["block.com_vel"][:, 0]


@pytest.mark.parametrize("integrator", DYNAMIC)
def test_a_block_slides_down_an_incline(integrator):
    speeds = incline(integrator, 0.3)
    wanted = GRAVITY * (0.5 - 0.3 * np.cos(np.pi / 6))
    assert (speeds[60] - speeds[40]) / 0.2 == pytest.approx(wanted, rel=2e-3)


@pytest.mark.parametrize("integrator", DYNAMIC)
def test_a_block_sticks_within_the_angle_of_friction(integrator):
    assert abs(incline(integrator, 0.9)[-1]) < 1e-3


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_a_plate_compresses_a_block(integrator):
    plate = """<tool name="plate" type="box" size=".2 .2 .01" pos="0 0 .06" friction="0"
        softness="1e-6"/>"""
    body = block(integrator, settling(integrator), '<pin name="base" side="-z"/>')
    speeds = np.zeros((40, 3))
    speeds[:10, 2] = -0.025
    model = load(plate + body, gravity="0 0 0")
    force, base = last(model, 40, "plate.force", "base.force", plate_vel=speeds)
    assert force == pytest.approx([0, 0, 1e5 * 0.01 * 0.05], rel=0.015, abs=1e-6)
    assert base == pytest.approx(force, abs=1e-4)


@pytest.mark.parametrize("integrator", DYNAMIC)
def test_a_rigid_ball_shares_its_momentum(integrator):
    ball = """<worldbody><body pos="0 0 .095"><freejoint/><geom size=".04" mass="0.3"/></body>
        </worldbody>"""
    model = load(ball + block(integrator, 'vel="0 0 .5"'), gravity="0 0 0", tolerance=1e-13)
    qvel, velocity = last(model, 10, "qvel", "block.com_vel")
    assert qvel[2] > 0.1
    assert 0.3 * qvel[:3] + MASS * velocity == pytest.approx([0, 0, MASS * 0.5], abs=1e-10)


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_a_force_field_acts_as_gravity_does(integrator):
    body = block(integrator, children='<pin side="-x"/>')
    field = '<force name="pull" type="constant" acceleration="0 0 -9.81" on="fem"/>'
    ends = [
        last(model, 3, "block.pos")[0]
        for model in (load(body), load(body + field, gravity="0 0 0"))
    ]
    assert ends[0] == pytest.approx(ends[1], abs=1e-10)


@pytest.mark.parametrize(
    ("children", "message"),
    [
        ("", "nothing holds the piece with element 0 along x"),
        ('<pin side="-z" axes="x y"/>', "along z"),
        ('<pin vertices="0 1 2"/>', "free to turn"),
        (
            '<pin side="-z"/><shape type="box" size=".1 .1 .1" pos="1 0 1" counts="1 1 1"/>',
            "element 40",
        ),
    ],
)
def test_a_static_body_must_be_held(children, message):
    with pytest.raises(pb.Error, match=rf":\d+: 'block' is static.*{message}"):
        load(block("static", children=children))


def test_three_planes_of_symmetry_hold_a_static_body():
    pins = "".join(f'<pin side="-{axis}" axes="{axis}"/>' for axis in "xyz")
    (stress,) = last(
        load(block("static", children=pins + '<load side="+x" force="5 0 0"/>'), gravity="0 0 0"),
        1,
        "block.stress",
    )
    assert stress == pytest.approx(np.broadcast_to(np.diag([1000, 0, 0]), stress.shape), abs=1e-4)


@pytest.mark.parametrize("integrator", ["implicit", "static"])
def test_an_unconverged_solve_names_the_step_and_keeps_the_state(integrator):
    children = '<pin side="-x"/><load name="tip" side="+x"/>'
    model = load(
        block(integrator, 'material="neohookean"', children), iterations=2, gravity="0 0 0"
    )
    simulation = pb.Simulation(model)
    simulation.step()
    simulation.set("tip.force", [0, 300, -500])
    with pytest.raises(
        pb.Error, match=r"step 1: Newton's method did not converge for 'block'.*vertex \d"
    ):
        simulation.step()
    assert simulation.get("block.pos") == pytest.approx(model["block.pos"], abs=1e-12)


def test_too_long_a_substep_names_the_stable_one():
    model = load(block("explicit", children='<pin side="-x"/>'), substeps=1)
    with pytest.raises(
        pb.Error, match=r"step \d+: .*diverged at vertex \d+ of 'block'.* s is stable"
    ):
        last(model, 100, "block.pos")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("block.young", "block.young is 0"),
        ("block.density", "density is 0"),
        ("block.rest", "element 0"),
        ("soft.stiffness", "soft.stiffness must be positive"),
    ],
)
def test_a_value_of_zero_is_refused(name, message):
    model = load(block("implicit", children='<pin name="soft" side="-x" stiffness="5"/>'))
    with pytest.raises((pb.Error, ValueError), match=message):
        pb.rollout(model, 1, {name: 0 * model[name]}, ["block.pos"])


@pytest.mark.parametrize("solver", ["pcg", "auto"])
def test_a_slack_static_body_has_no_gradient(solver):
    rope = f"""<truss name="rope" integrator="static" solver="{solver}">
        <line fromto="0 0 0 1 0 0" counts="3"/><pin vertices="0 3"/>
        <load name="pull" vertices="1"/></truss>"""
    model = load(rope, gravity="0 0 0")
    out, back = pb.vjp(model, 1, {"pull.force": np.zeros((1, 3))}, ["rope.pos"])
    with pytest.raises(pb.Error, match="'rope' has no gradient here"):
        back({"rope.pos": np.ones_like(out["rope.pos"])})


def test_a_static_body_warns_that_moving_bodies_pass_through_it():
    ball = '<worldbody><body><freejoint/><geom name="ball" size=".04"/></body></worldbody>'
    with pytest.warns(UserWarning, match="'block' is static.*'ball'"):
        load(ball + block("static", children='<pin side="-x"/>'))


@pytest.mark.parametrize("integrator", DYNAMIC)
def test_a_body_rests_at_its_margin(integrator):
    ground = '<tool name="ground" type="plane" softness="1e-4" pos="0 0 -.01"/>'
    model = load(ground + block(integrator, settling(integrator) + ' margin=".005"'))
    (pos,) = last(model, 100, "block.pos")
    assert pos[:, 2].min() == pytest.approx(-0.005, abs=1e-4)


@pytest.mark.parametrize(
    ("body", "center"),
    [
        # A chain and a cloth that are far stiffer than heavy fall through a right angle.
        ('<truss {}><line fromto="0 0 0 1 0 0" counts="30"/><pin vertices="0"/></truss>', -0.5),
        ('<cloth {}><rectangle size=".3" counts="6 6"/><pin side="-x"/></cloth>', -0.3),
    ],
)
def test_slack_static_bodies_hang(body, center):
    (com,) = last(load(body.format('name="it" integrator="static" young="1e8"')), 1, "it.com")
    assert com[2] == pytest.approx(center, abs=1e-4)


def test_a_stiff_cube_tumbles_to_rest_in_few_iterations():
    body = block(
        "implicit", 'material="neohookean" vel="1 0 -2" euler="20 30 0" pos="0 0 .1"', young=1e9
    )
    model = load('<tool name="ground" type="plane"/>' + body, iterations=40)
    (force,) = last(model, 80, "ground.force")
    assert force == pytest.approx([0, 0, -MASS * GRAVITY], abs=1e-4)


@pytest.mark.parametrize("solver", ["pcg", "auto"])
@pytest.mark.parametrize("young", [1e4, 2e11])
def test_a_static_part_on_a_hinge_is_named(solver, young):
    body = f"""<fem name="pair" integrator="static" plane="xz" solver="{solver}" young="{young}">
        <mesh vertices="0 0 0  1 0 0  1 0 1  2 0 1  2 0 2" triangles="0 1 2  2 3 4"/>
        <pin vertices="0 1"/></fem>"""
    with pytest.raises(pb.Error, match="step 0: 'pair' is static, but nothing holds element 1"):
        last(load(body), 1, "pair.pos")
