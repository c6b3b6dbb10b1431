"""Files with any count of one kind of thing. Each maker writes them in the working directory."""

from collections.abc import Callable
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np


class Kind(NamedTuple):
    usual: int
    make: Callable[[int], str]  # gives the text of the main file
    reading: str = ""  # an output that is read after each step


def each(count: int, text: str) -> str:
    """Copies of a text, in which {i} is the copy's number, {j} the next, and {at} its own place."""
    side = ceil(count**0.5)
    return "\n".join(
        text.format(i=i, j=(i + 1) % count, at=f"{i % side} {i // side} 1") for i in range(count)
    )


def scene(rest: str = "", world: str = "", timestep: float = 1e-4) -> str:
    start = f"<pullback version='1'><option timestep='{timestep}'/>"
    return f"{start}<worldbody>{world}</worldbody>{rest}</pullback>"


PENDULUM = (
    "<body name='b{i}' pos='{at}'><joint name='j{i}'/><geom name='g{i}' size='.1' pos='.1 0 0'/>"
    "<site name='s{i}'/></body>"
)
BALL = "<body name='ball'><freejoint/><geom size='.1'/>{}</body>"
CUBE = "<shape type='box' size='.02 .02 .02' {}/>"
SOLID = "<fem name='solid' young='1e4'>" + CUBE + "{}</fem>"
TETRAHEDRON = "vertex='0 0 0 .1 0 0 0 .1 0 0 0 .1'"


def in_world(text: str, rest: str = "") -> Callable[[int], str]:
    return lambda count: scene(each(count, rest), each(count, text))


def on_pendulums(section: str, text: str) -> Callable[[int], str]:
    return lambda count: scene(f"<{section}>{each(count, text)}</{section}>", each(count, PENDULUM))


def entities(text: str, beside: str = "") -> Callable[[int], str]:
    def make(count: int) -> str:
        side = ceil(count**0.5)
        domain = f"<domain cell='.04' lower='-1 -1 0' upper='{side} {side} 2'/>"
        return scene(domain + beside + each(count, text))

    return make


def chain(count: int) -> str:
    link = "<body pos='0 0 -.1'><joint axis='0 1 0' armature='.1'/><geom size='.02'/>"
    return scene(world=link * count + "</body>" * count)


def includes(count: int) -> str:
    for i, body in enumerate(each(count, PENDULUM).splitlines()):
        Path(f"{i}.xml").write_text(f"<mujoco>{body}</mujoco>")
    return scene(world=each(count, "<include file='{i}.xml'/>"))


def replicas(count: int) -> str:
    copies = f"<replicate count='{count}' offset='1 0 0'>{each(1, PENDULUM)}</replicate>"
    return scene("<actuator><motor joint='j0'/></actuator>", copies)


def attachments(count: int) -> str:
    part = scene("<actuator><motor joint='j0'/></actuator>", each(1, PENDULUM))
    Path("part.xml").write_text(part)
    frames = each(count, "<frame pos='{at}'><attach model='part' prefix='{i}/'/></frame>")
    return scene("<asset><model name='part' file='part.xml'/></asset>", frames)


def robot(count: int) -> str:
    link = (
        "<link name='l{i}'><collision><geometry><sphere radius='.1'/></geometry></collision>"
        "<inertial><mass value='1'/><inertia ixx='1' iyy='1' izz='1' ixy='0' ixz='0' iyz='0'/>"
        "</inertial></link><joint name='j{i}' type='revolute'><origin xyz='{at}'/>"
        "<parent link='base'/><child link='l{i}'/><limit lower='-1' upper='1' effort='1'/></joint>"
    )
    return f"<robot name='r'><link name='base'/>{each(count, link)}</robot>"


def table(rows: int, columns: int) -> str:
    """Read as the places of particles, of which ten are kept."""
    numbers = np.random.default_rng(0).uniform(0.1, 0.9, (rows, columns))
    numbers[10:, 0] = np.nan
    names = ",".join(["x", "y", "z", *(f"c{k}" for k in range(columns - 3))])
    np.savetxt("table.csv", numbers, "%.6f", ",", header=names, comments="")
    return scene("<mpm name='m'><points file='table.csv'/></mpm>")


def arrays(count: int) -> str:
    np.savez("log.npz", *np.zeros((count, 2)), time=[0, 1], qpos=[0, 0])
    Path("pendulum.xml").write_text(scene(world=each(1, PENDULUM)))
    return (
        "<task version='1'><scene file='pendulum.xml'/><horizon steps='2'/><search iterations='1'/>"
        "<variable entries='qvel'/><cost entries='qpos' file='log.npz' columns='qpos'/></task>"
    )


def sheet(count: int) -> str:
    side = ceil((count / 2) ** 0.5) + 1
    corners = (1 + row * side + column for row in range(side - 1) for column in range(side - 1))
    lines = [f"v {i % side / 10} {i // side / 10} 1" for i in range(side * side)]
    lines += [f"f {a} {a + 1} {a + side}\nf {a + 1} {a + side + 1} {a + side}" for a in corners]
    Path("sheet.obj").write_text("\n".join(lines) + "\n")
    return scene("<cloth name='c' integrator='explicit'><mesh file='sheet.obj'/></cloth>")


def cube(count: float) -> str:
    return " ".join([str(round(count ** (1 / 3)))] * 3)


def particles(tag: str, more: str = "") -> Callable[[int], str]:
    def make(count: int) -> str:
        half = count ** (1 / 3) / 200
        shape = f"<shape type='box' size='{half} {half} {half}' pos='0 0 .7'/>"
        body = f"<{tag} name='p' spacing='.01' {more}>{shape}</{tag}>"
        return scene(f"<domain cell='.02' upper='1 1 2'/>{body}")

    return make


def in_solid(text: str) -> Callable[[int], str]:
    return lambda count: scene(SOLID.format("counts='2 2 2'", each(count, text)))


def pressed(sensor: Callable[[int], str]) -> Callable[[int], str]:
    """A warm ball of 1 cm lies a millimetre deep in a block of gel."""
    world = (
        "<body name='finger'><geom name='gel' type='box' size='.01 .01 .002'/></body>"
        "<body name='ball' pos='0 0 .011'><joint type='slide' damping='1e3'/>"
        "<geom size='.01'/></body>"
    )
    warmth = "<thermal><link body='ball' lumped='true' temperature='60'/></thermal>"

    def make(count: int) -> str:
        text = sensor(count)
        return scene(f"<sensor>{text}</sensor>" + warmth * ("temperature" in text), world, 1e-3)

    return make


def pad(markers: str, samples: int = 500) -> str:
    return f"<pad name='s' geom='gel' {markers}><track body='ball' samples='{samples}'/></pad>"


def square(count: int) -> str:
    return " ".join([str(round(count**0.5))] * 2)


def listed_markers(count: int) -> str:
    places = np.random.default_rng(0).uniform(-0.01, 0.01, (count, 2))
    return pad("points='" + " ".join(f"{x} {y} .002" for x, y in places) + "'")


def camera(rays: int, balls: int) -> str:
    """It looks down on a floor with balls, and has all in view."""
    middle = balls**0.5 / 2
    eye = f"<site name='eye' pos='{middle} {middle} {3 * middle}'/>"
    world = f"<geom type='plane' size='1 1 1'/>{eye}" + each(balls, "<geom size='.3' pos='{at}'/>")
    depth = f"<depth name='s' site='eye' resolution='{square(rays)}' range='0 1000'/>"
    return scene(f"<sensor>{depth}</sensor>", world)


BLOCK = CUBE.format("counts='1 1 1'")
KINDS = {
    "bodies": Kind(100, in_world(PENDULUM)),
    "free bodies": Kind(100, in_world("<body pos='{at}'><freejoint/><geom size='.1'/></body>")),
    "links of one chain": Kind(10, chain),
    "geoms of one body": Kind(
        100, lambda n: scene(world=BALL.format(each(n, "<geom size='.1' pos='{at}'/>")))
    ),
    "sites": Kind(100, lambda n: scene(world=BALL.format(each(n, "<site pos='{at}'/>")))),
    "sensors": Kind(100, on_pendulums("sensor", "<framepos objtype='site' objname='s{i}'/>")),
    "actuators": Kind(100, on_pendulums("actuator", "<position joint='j{i}' dampratio='1'/>")),
    "tendons": Kind(
        100, on_pendulums("tendon", "<spatial><site site='s{i}'/><site site='s{j}'/></spatial>")
    ),
    "equalities": Kind(100, on_pendulums("equality", "<joint joint1='j{i}'/>")),
    "pairs": Kind(100, on_pendulums("contact", "<pair geom1='g{i}' geom2='g{j}'/>")),
    "excludes": Kind(100, on_pendulums("contact", "<exclude body1='b{i}' body2='b{j}'/>")),
    "keyframes": Kind(
        100, lambda n: scene(each(n, "<keyframe><key qpos='{i}'/></keyframe>"), each(1, PENDULUM))
    ),
    "defaults": Kind(
        100,
        lambda n: scene(
            "<default>"
            + each(n, "<default class='c{i}'><geom size='.1'/></default>")
            + "</default>",
            each(n, "<geom class='c{i}' pos='{at}'/>"),
        ),
    ),
    "convex meshes": Kind(
        100,
        in_world(
            "<geom type='mesh' mesh='m{i}' pos='{at}'/>",
            f"<asset><mesh name='m{{i}}' {TETRAHEDRON}/></asset>",
        ),
    ),
    "settings": Kind(100, in_world(PENDULUM, "<set entries='body_mass[b{i}]' value='2'/>")),
    "includes": Kind(100, includes),
    "replicas": Kind(100, replicas),
    "replicates": Kind(
        100,
        in_world(
            f"<replicate count='2' sep='-' offset='0 0 1'>{PENDULUM}</replicate>",
            "<actuator><motor joint='j{i}'/></actuator>",
        ),
    ),
    "attached models": Kind(100, attachments),
    "URDF links": Kind(100, robot),
    "rows of a CSV log": Kind(2000, lambda n: table(n, 10)),
    "columns of a CSV log": Kind(100, lambda n: table(100, n)),
    "arrays of an NPZ log": Kind(100, arrays),
    "triangles in a file": Kind(2000, sheet),
    "tetrahedra": Kind(
        3000, lambda n: scene(SOLID.format(f"counts='{cube(n / 6)}'", ""), timestep=1e-6)
    ),
    "material points": Kind(10000, particles("mpm")),
    "SPH particles": Kind(5000, particles("sph")),
    "PBD grains": Kind(5000, particles("pbd", "material='particles'")),
    "cells of smoke": Kind(
        10000,
        lambda n: scene(
            f"<smoke name='s' cells='{cube(n)}'><jet name='j' pos='0 0 .5' radius='.1'/></smoke>"
        ),
    ),
    "a pad's markers on a grid": Kind(
        1000, pressed(lambda n: pad(f"markers='{square(n)}'")), "s.displacement"
    ),
    "a pad's listed markers": Kind(100, pressed(listed_markers), "s.displacement"),
    "a pad's samples": Kind(500, pressed(lambda n: pad("markers='32 32'", n)), "s.displacement"),
    "cells of temperature": Kind(
        64,
        pressed(lambda n: f"<temperature name='s' body='finger' cells='{cube(n)}'/>"),
        "s.reading",
    ),
    "a camera's rays, with 25 geoms": Kind(3000, lambda n: camera(n, 25), "s.depth"),
    "geoms that its 3,000 rays see": Kind(100, lambda n: camera(3000, n), "s.depth"),
    "`<mpm>`": Kind(
        10, entities("<mpm name='e{i}' pos='{at}' sampling='regular'>" + CUBE.format("") + "</mpm>")
    ),
    "`<sph>`": Kind(10, entities("<sph name='e{i}' pos='{at}'>" + CUBE.format("") + "</sph>")),
    "`<pbd>`": Kind(
        10, entities(f"<pbd name='e{{i}}' material='elastic' pos='{{at}}'>{BLOCK}</pbd>")
    ),
    "`<fem>`": Kind(10, entities(f"<fem name='e{{i}}' pos='{{at}}'>{BLOCK}</fem>")),
    "`<spring>`": Kind(
        10,
        entities(f"<spring name='e{{i}}' stiffness='10' mass='.01' pos='{{at}}'>{BLOCK}</spring>"),
    ),
    "`<heat>`": Kind(10, entities(f"<heat name='e{{i}}' pos='{{at}}'>{BLOCK}</heat>")),
    "`<smoke>`": Kind(10, entities("<smoke name='e{i}' cells='4 4 4'/>")),
    "`<tool>`": Kind(
        10, entities("<tool name='e{i}' size='.1' pos='{at}'/>", SOLID.format("", ""))
    ),
    "`<force>`": Kind(
        10, entities("<force name='e{i}' type='drag' linear='1'/>", SOLID.format("", ""))
    ),
    "`<ghost>`": Kind(10, entities(f"<ghost name='e{{i}}'>{PENDULUM}</ghost>")),
    "`<target>`": Kind(
        10,
        entities(
            "<target name='e{i}' matter='solid'><points pos='{at}'/></target>", SOLID.format("", "")
        ),
    ),
    "`<attachment>`": Kind(
        3,
        in_world(
            PENDULUM,
            f"<fem name='e{{i}}' integrator='implicit' pos='{{at}}'>{BLOCK}</fem>"
            "<attachment name='a{i}' matter='e{i}' side='+z' body='b{i}'/>",
        ),
    ),
    "`<load>`": Kind(10, in_solid("<load name='l{i}' vertices='0' force='0 0 .001'/>")),
}
