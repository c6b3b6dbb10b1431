"""identify's minimum and standard errors, against finite differences and against repetition."""

import numpy as np
import pytest
from swings import BOTH, OFF, PENDULUM, TOP, errors, found, swing

import pullback as pb

FIELDS = ["qpos", "qvel", "sensordata", "xquat"]


def turns(a, b):
    """The rotation vectors from quaternions b to a, which lie close."""
    a, b = (q / np.linalg.norm(q, axis=1, keepdims=True) for q in (a, b))
    vector = b[:, :1] * a[:, 1:] - a[:, :1] * b[:, 1:] - np.cross(b[:, 1:], a[:, 1:])
    size = np.linalg.norm(vector, axis=1, keepdims=True)
    return 2 * vector / np.sinc(np.arcsin(size) / np.pi)


@pytest.mark.parametrize("method", ["lm", "lbfgs"])
@pytest.mark.parametrize("segments", [1, 3])
def test_against_a_dense_fit_by_differences(method, segments):
    """The whole problem is written out here: interpolation, sensors, orientations and gaps."""
    model, steps, noise = pb.loads(TOP), 60, 0.01
    exact = swing(model, steps, observe=[*FIELDS, "act"], act=[1])
    rng = np.random.default_rng(0)
    places = np.arange(steps + 1) + np.where(
        np.arange(steps + 1) % 20, rng.uniform(0, 0.4, steps + 1), 0
    )

    def sample(out, at):
        rows = np.hstack(
            [out["qpos"], out["qvel"], out["act"], out["sensordata"], out["xquat"][:, 2]]
        )
        return np.column_stack([np.interp(at, np.arange(len(rows)), own) for own in rows.T])

    measured = sample(exact, places) + noise * rng.normal(size=(steps + 1, 20))
    parts = np.split(measured, [5, 9, 10, 16], axis=1)
    log = dict(zip(["qpos", "qvel", "act", "sensordata", "xquat[arm]"], parts, strict=True))
    fit = pb.identify(
        model,
        log | {"time": places * model.timestep},
        ["body_mass[arm]", "dof_damping[elbow]"],
        weights={"qpos, qvel, act, sensordata, xquat": 1 / noise},
        segment=steps * model.timestep / segments,
        continuity=4,
        method=method,
    )
    length = steps // segments

    def residual(x):
        values = {"body_mass": [0, 1, x[0]], "dof_damping": [0.01, 0.01, 0.01, x[1]]}
        rows, gaps, end = [], [], None
        for j, own in enumerate(x[2:].reshape(segments, 9)):
            base = measured[j * length]
            start = {"qpos": pb.qpos_add(model, base[:5], own[:4])}
            start |= {"qvel": base[5:9] + own[4:8], "act": base[9:10] + own[8:]}
            if end is not None:
                gaps += [pb.qpos_subtract(model, end["qpos"][-1], start["qpos"])]
                gaps += [end[name][-1] - start[name] for name in ("qvel", "act")]
            end = pb.rollout(model, length, values | start, [*FIELDS, "act"])
            rows += [sample(end, places[j * length :][: length + (j == segments - 1)] - j * length)]
        rows = np.vstack(rows)
        angles = [turns(rows[:, own], measured[:, own]) for own in (slice(4), slice(16, 20))]
        data = np.hstack([*angles, (rows - measured)[:, 4:16]]).ravel()
        return np.concatenate([data, *(2 * gap for gap in gaps)]) / noise, len(data)

    x = np.concatenate([found(fit), np.zeros(9 * segments)])
    for _ in range(4):
        columns = [(residual(x + h)[0] - residual(x - h)[0]) / 2e-6 for h in 1e-6 * np.eye(len(x))]
        jacobian = np.column_stack(columns)
        x -= np.linalg.lstsq(jacobian, residual(x)[0])[0]
    least, count = residual(x)
    variance = least[:count] @ least[:count] / (count - len(x))
    covariance = variance * np.linalg.inv(jacobian.T @ jacobian)[:2, :2]
    assert (
        abs(found(fit) - x[:2]).max() < 1e-3 and (abs(found(fit) - x[:2]) < 0.1 * errors(fit)).all()
    )
    widening = fit.covariance / covariance  # for any correlation that the noise has by chance
    assert 0.99 < widening.min() < widening.max() < 1.2
    assert widening == pytest.approx(widening[0, 0], rel=0.005)


@pytest.mark.parametrize(
    ("options", "smoothing"),
    [
        ({}, 1),
        ({"segment": np.inf}, 1),
        ({"loss": "huber"}, 1),
        ({"loss": "cauchy"}, 1),
        ({"segment": np.inf}, 8),
    ],
)
def test_the_errors_are_those_of_repeated_experiments(options, smoothing):
    """Taken as white, noise that is smoothed over 8 rows would make errors 2.8 times too small."""
    model, scores = pb.loads(PENDULUM), []
    for seed in range(30):
        log, rng = swing(model, 300, torque=1, seed=seed), np.random.default_rng(seed)
        for name in ("qpos", "qvel"):
            white = 0.01 * rng.normal(size=300 + smoothing)
            log[name] = log[name][:, 0] + np.convolve(
                white, np.ones(smoothing) / smoothing, "valid"
            )
        fit = pb.identify(model, log, BOTH, values=OFF, threads=1, **options)
        scores.append((found(fit) - [1, 0.05]) / errors(fit))
    assert 0.7 < np.sqrt(np.mean(np.square(scores))) < (1.3 if smoothing == 1 else 1.6)
