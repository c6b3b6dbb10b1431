"""Gain, bias, noise and delay on any sensor, and fitting them."""

import numpy as np
import pytest
from command import SCENES
from rigs import assert_same_bits, central_difference, noise

import pullback as pb


def pendulum(signal, **options):
    return pb.loads(
        f"""<pullback version="1"><option timestep="0.005"/><worldbody>
        <body><joint name="swing" axis="0 1 0" damping="0.05"/><geom size="0.05" pos="0.3 0 0"/>
        <site name="imu" pos="0.3 0 0"/></body></worldbody>
        <actuator><motor joint="swing"/></actuator>
        <sensor><clock/><gyro name="gyro" site="imu"/>
        <accelerometer name="feel" site="imu"/></sensor>
        <signal name="s" {signal}/></pullback>""",
        **options,
    )


@pytest.mark.parametrize("substeps", [1, 3])
@pytest.mark.parametrize("delay", [0, 0.002, 0.015, 0.0285, 0.03])
def test_the_reading_is_the_source_a_delay_ago_and_stands_still_before_the_start(delay, substeps):
    signal = f'sensor="feel" gain="2 3 4" bias="0.5" delay="{delay}" max_delay="0.03"'
    model = pendulum(signal, substeps=substeps)
    out = pb.rollout(model, 30, {"ctrl": noise(30, 1)}, ["s.reading", "sensordata"])
    times = 0.005 * np.arange(31)
    late = np.array(
        [np.interp(times - delay, times, source) for source in out["sensordata"][:, 4:].T]
    )
    np.testing.assert_allclose(out["s.reading"], late.T * [2, 3, 4] + 0.5, atol=1e-12)
    assert model.fields["s.reading"].labels == ("feel.x", "feel.y", "feel.z")


def test_noise_is_normal_and_white_with_each_entrys_deviation():
    rows = pb.rollout(pendulum('sensor="gyro" gain="0" noise="1 2 0"'), 20000, observe="s.reading")[
        "s.reading"
    ]
    assert not rows[:, 2].any()
    draws = np.c_[rows[1:, :2], rows[:-1, :2]] / [1, 2, 1, 2]
    np.testing.assert_allclose(np.cov(draws.T), np.eye(4), atol=0.03)
    assert np.abs(draws.mean(0)).max() < 0.03 and (draws**4).mean() == pytest.approx(3, abs=0.1)


def test_a_seed_gives_the_same_noise_however_the_run_is_cut_and_another_seed_other_noise():
    model = pendulum('sensor="gyro" noise="1" delay="0.012" seed="4"')
    whole = pb.rollout(model, 20, observe="s.reading")["s.reading"]
    rest = pb.rollout(model, 13, observe="s.reading", start=pb.rollout(model, 7).state)
    assert np.array_equal(rest["s.reading"], whole[7:])
    batch = pb.rollout(model, 20, {"s.seed": [[4], [5]]}, ["s.reading"], envs=2)["s.reading"]
    assert np.array_equal(batch[0], whole) and (batch[1] != whole).all()
    sim = pb.Simulation(model)
    assert np.array_equal(sim.get("s.reading"), sim.get("s.reading"))


def test_a_backward_pass_leaves_the_present_readings_alone():
    model = pendulum('sensor="feel" noise="1" delay="0.012"')
    sim = pb.Simulation(model)
    with pb.Tape(sim, window=2) as tape:
        for _ in range(9):
            sim.step()
        before = {name: sim.get(name) for name in ("s.reading", "sensordata")}
        for _ in range(9):
            tape.grad_add("s.reading", [1, 1, 1])
            tape.step_back()
            assert_same_bits({name: sim.get(name) for name in before}, before)
        assert tape.stats.recomputed_substeps > 0


def test_a_signal_may_watch_particles_and_images():
    text = (SCENES / "mpm_jelly.xml").read_text()
    body = next(
        name for name in pb.loads(text, path=SCENES / "a") if name.endswith(".com")
    ).removesuffix(".com")
    signal = f'<signal name="s" entries="{body}.com_vel,{body}.pos[3]" delay="0.003"/>'
    model = pb.loads(text.replace("</pullback>", signal + "</pullback>"), path=SCENES / "a")
    start, along = model[f"{body}.vel"], noise(*model[f"{body}.vel"].shape)
    out, back = pb.vjp(model, 4, {f"{body}.vel": start}, ["s.reading"], window=3)
    weights = noise(*out["s.reading"].shape)

    def loss(velocities):
        return np.sum(
            weights * pb.rollout(model, 4, {f"{body}.vel": velocities}, ["s.reading"])["s.reading"]
        )

    adjoint = np.sum(back({"s.reading": weights})[f"{body}.vel"] * along)
    assert adjoint == pytest.approx(central_difference(loss, start, along), rel=1e-5)
    rays = pb.load(SCENES / "sensor_rays.xml")
    assert rays.fields["scan.reading"].shape == rays.fields["lidar.distance"].shape == (3, 60)


def test_a_signal_with_no_delay_has_step_jacobians():
    jacobians = pb.Simulation(pendulum('sensor="feel" gain="2"')).jacobians(
        observe=["sensordata", "s.reading"]
    )
    np.testing.assert_allclose(
        jacobians["s.reading"]["ctrl"], 2 * jacobians["sensordata"]["ctrl"][4:]
    )
    assert jacobians["s.reading"]["ctrl"].any()


def logged(model, truth):
    ctrl = np.sin(np.arange(400) / 15)[:, None]
    out = pb.rollout(model, 400, {"ctrl": ctrl, "s.noise": [0.01]} | truth, ["ctrl", "s.reading"])
    return {"time": 0.005 * np.arange(401), **out}


def test_identify_fits_a_bias_a_gain_and_a_delay():
    model = pendulum('entries="sensordata[gyro.y]" max_delay="0.05"')
    truth = {"s.gain": [1.08], "s.bias": [-0.2], "s.delay": [0.0173]}
    fit = pb.identify(model, logged(model, truth), list(truth), start="scene")
    for name, value in truth.items():
        assert fit.values[name] == pytest.approx(value, rel=0.01)


def test_without_a_delay_the_fit_has_standard_errors():
    model = pendulum('entries="sensordata[gyro.y]"')
    truth = {"s.gain": [1.08], "s.bias": [-0.2]}
    fit = pb.identify(model, logged(model, truth), list(truth), start="scene", segment=np.inf)
    for estimate, (value,) in zip(fit.estimates.values(), truth.values(), strict=True):
        assert abs(estimate.value - value) < 3 * estimate.error < 0.003


@pytest.mark.parametrize(
    ("signal", "message"),
    [
        ("", "either a sensor or entries"),
        ('sensor="giro"', 'did you mean "gyro"'),
        ('entries="qpos[knee]"', "knee"),
        ('sensor="gyro" bias="1 2"', "each of its 3 entries, not 2"),
        ('sensor="gyro" noise="-1"', "noise is negative"),
        ('sensor="gyro" delay="0.1" max_delay="0.05"', "less than the delay"),
        ('sensor="gyro" delay="1e9"', "at most 1000000 steps"),
    ],
)
def test_a_wrong_signal_is_refused_with_its_line(signal, message):
    with pytest.raises(pb.SceneError, match=f":7: .*{message}"):
        pendulum(signal)


def test_a_delay_beyond_the_history_is_refused():
    with pytest.raises(ValueError, match=r"s\.delay"):
        pb.rollout(pendulum('sensor="gyro" delay="0.01"'), 1, {"s.delay": 0.03})
