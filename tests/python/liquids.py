"""SPH's cases with known answers. Run this file for the figures of docs/sph_cases.md."""

from itertools import product

import numpy as np

import pullback as pb

METHODS = ("wcsph", "dfsph")
G = 9.81

# Martin and Moyce (1952): the time t sqrt(2 g / a), and the front over the column's width a.
DAM_TIMES = np.array([0.832, 1.219, 1.997, 2.547, 3.345, 4.034, 4.418, 5.091])
DAM_FRONTS = np.array([1.217, 1.474, 2.292, 2.995, 4.134, 4.944, 5.881, 6.980])
DAM_LEAD = 0.2  # of simulations, in that time


def words(numbers):
    return " ".join(f"{number:.12g}" for number in numbers)


def block(upper, lower=(0, 0, 0)):
    half = np.subtract(upper, lower) / 2
    return f'<shape type="box" size="{words(half)}" pos="{words(lower + half)}"/>'


def liquid(method, children, name="water", stiffness=None, **attributes):
    if method == "wcsph" and stiffness:
        attributes["stiffness"] = stiffness
    given = " ".join(f'{key}="{value}"' for key, value in attributes.items())
    return f'<sph name="{name}" method="{method}" {given}>{children}</sph>'


def tank(size, walls="slip"):
    return f'<domain lower="0 0 0" upper="{words(size)}" walls="{walls}"/>'


def load(*parts, **options):
    return pb.loads(f'<pullback version="1">{"".join(parts)}</pullback>', **options)


def run(model, seconds, observe, values=None):
    return pb.rollout(model, round(seconds / model.timestep), values or {}, observe, threads=1)


def hydrostatic(method, layers=10):
    """The worst errors of a layer's pressure, as parts of that at the floor."""
    depth = 0.2
    d = depth / layers
    water = liquid(method, block((8 * d, 8 * d, depth)), stiffness=3e4, spacing=d, viscosity=3)
    model = load(tank((8 * d, 8 * d, 2 * depth)), water, timestep=0.01)
    out = run(model, 1, ["water.pos", "water.pressure", "water.mean_compression"])
    heights = out["water.pos"][-1, :, 2]
    errors = out["water.pressure"][-30:].mean(axis=0) / (1000 * G * depth) - (1 - heights / depth)
    layer = (heights / d).astype(int)
    return {
        "pressure": abs(np.bincount(layer, errors) / np.bincount(layer)).max(),
        "compression": out["water.mean_compression"].max(),
    }


def poiseuille(method, layers=10):
    """In the middle of a slab that creeps between two sticky walls."""
    gap, viscosity, pull = 0.1, 10, 0.1
    size = (2.4 * gap, 1.2 * gap, gap)
    settings = {"spacing": gap / layers, "viscosity": viscosity, "speed": 0.05}
    model = load(
        tank(size, "open open slip slip sticky sticky"),
        liquid(method, block(size), stiffness=100, **settings),
        timestep=0.02,
        gravity=f"{pull} 0 0",
    )
    out = run(model, 0.5, ["water.pos", "water.vel"])
    x, y, z = out["water.pos"][-1].T
    middle = (abs(x - x.mean()) < gap / 4) & (abs(y - y.mean()) < gap / 4)
    speeds = out["water.vel"][-1, middle, 0] / (1000 * pull * gap**2 / (8 * viscosity))
    exact = 4 * z[middle] * (gap - z[middle]) / gap**2
    return {"peak": speeds.max() - 1, "profile": abs(speeds - exact).max()}


def dam_fronts(method, across, thickness):
    """The scaled times and fronts, and the greatest mean compression."""
    a = 0.05715
    d = a / across
    water = liquid(method, block((a, thickness * d, 2 * a)), stiffness=3e4, spacing=d)
    channel = tank((10 * a, thickness * d, 4 * a), "sticky slip slip slip sticky slip")
    model = load(channel, water, timestep=0.004)
    out = run(model, 0.28, ["water.pos", "water.mean_compression"])
    fronts = (out["water.pos"][:, :, 0].max(axis=1) + d / 2) / a
    times = model.timestep * np.arange(len(fronts)) * np.sqrt(2 * G / a)
    return times, fronts, out["water.mean_compression"].max()


def dam_break(method, across=12, thickness=1):
    times, fronts, compression = dam_fronts(method, across, thickness)
    errors = np.interp(DAM_TIMES - DAM_LEAD, times, fronts) / DAM_FRONTS - 1
    return {"front": abs(errors).max(), "mean": errors.mean(), "compression": compression}


def fitted_frequency(signal, periods):
    """Of a damped wave, as a multiple of that which has these times in its periods."""

    def misfit(rates):
        wave = np.exp((2j * np.pi * rates[0] - rates[1]) * periods)
        return np.linalg.lstsq(np.c_[wave.real, wave.imag, periods**0], signal, rcond=None)[1][0]

    return min(product(np.arange(0.7, 1.3, 0.005), np.arange(0, 1.5, 0.25)), key=misfit)[0]


def drop(method, spacings=6.2):
    """Laplace's pressure in a drop at rest, and Rayleigh's frequency once it is stretched."""
    d, tension = 0.001, 0.07
    settings = {"spacing": d, "surface_tension": tension, "viscosity": 0.2, "speed": 0.15}
    water = liquid(method, f'<shape size="{spacings * d}"/>', stiffness=400, **settings)
    model = load(water, timestep=0.002, gravity="0 0 0")
    radius = np.cbrt(3 * len(model["water.pos"]) * d**3 / (4 * np.pi))
    period = 2 * np.pi * np.sqrt(1000 * radius**3 / (8 * tension))
    settled = run(model, 0.7 * period, ["water.pos", "water.pressure"])
    start = settled["water.pos"][-1] - settled["water.pos"][-1].mean(axis=0)
    core = np.linalg.norm(start, axis=1) < radius - 3 * d
    pressure = settled["water.pressure"][-10:, core].mean()

    mode = np.array([-0.5, -0.5, 1])
    velocities = 0.2 * 2 * np.pi / period * mode * start
    values = {"water.pos": start, "water.vel": velocities, "water.viscosity": [0.01]}
    stretch = (run(model, period, ["water.pos"], values)["water.pos"] ** 2 @ mode).mean(axis=1)
    frequency = fitted_frequency(stretch, model.timestep * np.arange(len(stretch)) / period)
    return {"pressure": pressure * radius / (2 * tension) - 1, "frequency": frequency - 1}


def buoyancy(method, spacings=2.5):
    """The mean forces on a sunken ball and on the floor. The ball bobs, so no particles lock."""
    radius, period = 0.05, 0.5
    d = radius / spacings
    settings = {"spacing": d, "viscosity": 0.2, "trim": "true"}
    model = load(
        tank((0.2, 0.2, 0.5), "slip slip slip slip open open"),
        '<tool name="floor" type="plane"/>',
        f'<tool name="ball" size="{radius}" pos="0.103 0.095 0.1"/>',
        liquid(method, block((0.2, 0.2, 0.22)), stiffness=1.5e4, **settings),
        timestep=0.005,
    )
    steps = round(period / model.timestep)
    bobbing = np.outer(np.cos(2 * np.pi * (np.arange(3 * steps) + 0.5) / steps), [0, 0, 0.08])
    out = run(model, 3 * period, ["ball.force", "floor.force"], {"ball.vel": bobbing})
    ball, floor = (out[name][-2 * steps :, 2].mean() for name in ("ball.force", "floor.force"))
    return {
        "ball": ball / (1000 * G * 4 / 3 * np.pi * radius**3) - 1,
        "weight": -(ball + floor) / (1000 * G * len(model["water.pos"]) * d**3) - 1,
    }


def layering(method):
    """Heights of centres of mass over the depth, 4 s after the heavy liquid started on top."""
    settings = {"stiffness": 1e4, "jitter": 0.1}
    model = load(
        tank((0.2, 0.06, 0.4)),
        liquid(method, block((0.2, 0.06, 0.08)), "light", density=600, **settings),
        liquid(method, block((0.2, 0.06, 0.16), (0, 0, 0.08)), "heavy", density=1200, **settings),
        timestep=0.02,
    )
    out = run(model, 4, ["heavy.com", "light.com"])
    return {name: out[f"{name}.com"][-1, 2] / 0.16 for name in ("heavy", "light")}


CASES = [
    *[(hydrostatic, 10), (hydrostatic, 20), (poiseuille, 10), (dam_break, 12), (dam_break, 24)],
    *[(dam_break, 12, 6), (drop, 5), (drop, 6.2), (drop, 8.5), (buoyancy, 2.5), (buoyancy, 4)],
    (layering,),
]

if __name__ == "__main__":
    for (case, *arguments), method in product(CASES, METHODS):
        figures = ", ".join(f"{key} {x:.2%}" for key, x in case(method, *arguments).items())
        print(case.__name__, *arguments, f"{method}: {figures}", flush=True)
