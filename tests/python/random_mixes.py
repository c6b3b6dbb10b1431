"""Random scenes of several solvers: a pile of bodies that close on each other, and solids that
press on it. Every surface starts about a millimetre from the one that it will meet."""

import xml.etree.ElementTree as ET
from dataclasses import dataclass

import numpy as np
from random_trees import ForceWriter, add, text_of

HALF_WIDTH, HALF_HEIGHT = 0.02, 0.01  # [m] of a body in the pile
FAMILIES = {"cloth": "fem", "truss": "fem", "hybrid": "mpm"}
MPM_MATERIALS = {
    "corotated": {},
    "neohookean": {},
    "muscle": {},
    "liquid": {"bulk": (2e3, 1e4)},
    "plastic": {"yield": (20, 300)},
    "clamped": {"compression": (0.005, 0.05), "stretch": (0.002, 0.02)},
    "snow": {"hardening": (1, 10)},
    "sand": {"friction_angle": (25, 45)},
}


def words(numbers):
    return " ".join(f"{number:.6g}" for number in numbers)


def to_local(quaternion, vector):
    twice = 2 * np.cross(vector, quaternion[1:])
    return vector + quaternion[0] * twice + np.cross(twice, quaternion[1:])


def extent(shape, size, direction):
    """How far a shape reaches along a unit vector in its own axes."""
    along, across = abs(direction[2]), np.hypot(*direction[:2])
    return {
        "sphere": size[0],
        "capsule": size[0] + along * size[1],
        "cylinder": across * size[0] + along * size[1],
        "ellipsoid": np.linalg.norm(size * direction),
        "box": size @ abs(direction),
        "mesh": max(size * abs(direction)),  # an octahedron
    }[shape]


@dataclass
class Layer:
    element: ET.Element
    centre: np.ndarray
    quaternion: np.ndarray
    size: np.ndarray
    is_mesh: bool = False

    def reach(self, direction):
        return self.centre @ direction + extent(
            "box", self.size, to_local(self.quaternion, direction)
        )


class MixWriter(ForceWriter):
    def __init__(self, seed, fineness):
        super().__init__(seed)
        self.fineness, self.spacing = fineness, 0.01 / fineness
        self.coupler = self.one_of("impulse impulse impulse impulse sap ipc")
        self.root = ET.Element("pullback", version="1")
        self.assets, self.world = add(self.root, "asset"), add(self.root, "worldbody")
        self.layers, self.velocities, self.top = [], [], 0.0

    def decades(self, low, high):
        return f"{low * (high / low) ** self.random.random():.4g}"

    def vector(self, count, low, high):
        return np.array([self.random.uniform(low, high) for _ in range(count)])

    def rotation(self, tilt):
        quaternion = np.array([1, *self.vector(3, -tilt, tilt)])
        return quaternion / np.linalg.norm(quaternion)

    def counts(self, *most):
        return words(self.fineness * self.random.randint(max(n - 1, 1), n) for n in most)

    def gap(self):
        return self.random.uniform(0.0006, 0.0012) / ((self.coupler == "impulse" and 2) or 1)

    def add_layer(self, tag, height, attributes):
        """A body on top of the pile, which comes down faster than the one below."""
        size, quaternion = np.array([HALF_WIDTH, HALF_WIDTH, height]), self.rotation(0.015)
        if "plane" in attributes:
            quaternion = np.array([1.0, 0, 0, 0])
        layer = Layer(add(self.root, tag, attributes), np.zeros(3), quaternion, size)
        half = layer.reach(np.array([0, 0, 1]))
        layer.centre = np.array([*self.vector(2, -0.002, 0.002), self.top + self.gap() + half])
        self.top = layer.centre[2] + half
        velocity, spin = self.vector(3, -0.1, 0.1), self.vector(3, -2, 2)
        velocity[2] -= 0.25 * (len(self.layers) + 1)
        if "plane" in attributes:
            velocity[1] = spin[0] = spin[2] = 0
        layer.element.attrib |= {
            "name": f"{tag}{len(self.layers)}",
            "pos": words(layer.centre),
            "quat": words(quaternion),
            "vel": words(velocity),
            "angvel": words(spin),
        }
        self.layers.append(layer)
        return layer.element

    def fill(self, body, **attributes):
        body.attrib |= {"spacing": str(self.spacing), "density": self.decades(500, 2000)}
        body.attrib |= self.some(per_particle="density") | attributes
        add(body, "shape", type="box", size=words(self.layers[-1].size))
        if body.tag != "hybrid" and "damping_alpha" not in body.attrib and self.chance(0.15):
            nozzle = {"size": 0.008, "pos": "0.034 0 0.004", "direction": "-1 0.1 0"}
            add(body, "emitter", nozzle, speed=1, duration=0.02, start=self.numbers(1, 0, 0.006))

    def add_mpm(self):
        material = self.random.choice(list(MPM_MATERIALS))
        attributes = {name: self.decades(*span) for name, span in MPM_MATERIALS[material].items()}
        if material != "liquid":
            attributes |= {"young": self.decades(2e3, 1e4), "poisson": self.numbers(1, 0, 0.4)}
        if material == "muscle":
            attributes["fibre"] = self.numbers(3, -1, 1)
        attributes |= self.some(viscosity=self.decades(0.1, 3))
        body = self.add_layer("mpm", HALF_HEIGHT, attributes | {"material": material})
        self.fill(body)
        if self.chance(0.1):
            add(body, "pin", particles="0")

    def add_hybrid(self):
        name = f"bone{len(self.layers)}"
        skin = self.add_layer("hybrid", 0.0135, {"body": name, "thickness": 0.0105, "young": 4e3})
        place = {name: skin.attrib.pop(name) for name in ("pos", "quat")}
        bone = add(self.world, "body", place, name=name)
        add(bone, "freejoint")
        add(bone, "geom", type="capsule", size=0.003, fromto="-0.008 0 0 0 0 0")
        limb = add(bone, "body")
        add(limb, "joint", name=name, axis="0 1 0.2", armature=1e-5)
        add(limb, "geom", type="capsule", size=0.003, fromto="0.001 0 0 0.008 0 0")
        add(add(self.root, "actuator"), "motor", joint=name, gear=0.01)
        self.velocities += [skin.get("vel"), "0 0 0 2"]

    def add_sph(self):
        if self.root.find("sph") is None:
            self.method = self.one_of("wcsph dfsph")
        attributes = {"method": self.method, "viscosity": self.decades(0.01, 3)}
        attributes |= self.some(surface_tension=self.decades(0.01, 0.5))
        if self.method == "wcsph":
            attributes |= {"stiffness": self.decades(500, 3e3), "damping": self.numbers(1, 0.1, 1)}
        self.fill(self.add_layer("sph", HALF_HEIGHT, attributes), jitter=self.numbers(1, 0, 0.1))

    def add_pbd(self):
        material = self.one_of("cloth elastic rope liquid particles")
        attributes = {"material": material} | self.some(
            friction=self.numbers(1, 0.05, 1),
            stiction=self.numbers(1, 1, 2),
            damping_alpha=self.decades(0.5, 20),
        )
        if material in ("liquid", "particles"):
            if material == "liquid":
                attributes |= self.some(
                    viscosity=self.decades(0.01, 3), density_compliance=self.decades(1e-6, 1e-4)
                )
            body = self.add_layer("pbd", HALF_HEIGHT, attributes)
            self.fill(body, jitter=self.numbers(1, 0, 0.1))
            if body.find("emitter") is None and self.chance(0.3):
                add(body, "pin", self.holding(), near="1 -1 1  -1 1 -1")
            return
        attributes |= self.some(sweeps=self.one_of("1 2 7"), per_element="density")
        if self.chance(0.7):
            attributes["stretch_compliance"] = self.decades(1e-4, 1e-1)
        if material == "elastic":
            self.add_block(
                "pbd", attributes | self.some(volume_compliance=self.decades(1e-6, 1e-3))
            )
        elif material == "rope":
            self.add_line("pbd", attributes)
        else:
            bending = self.some(bending_compliance=self.decades(1e1, 1e4), drag=0.7)
            self.add_sheet("pbd", attributes | bending | {"density": 2000})

    def holding(self):
        axes = self.random.choice(["x y z", "x z", "z", "x"])
        return self.some(stiffness=self.decades(5, 200), per_vertex="true") | {"axes": axes}

    def add_mesh(self, tag, height, attributes, child, **shape):
        body = self.add_layer(tag, height, attributes)
        self.layers[-1].is_mesh = True
        add(body, child, shape)
        is_planar = "plane" in attributes
        if attributes.get("integrator") == "static":
            del body.attrib["vel"], body.attrib["angvel"]
            add(body, "pin", side="-z")
        elif self.chance(0.3):
            add(body, "pin", self.holding(), near="-1 -1 1")
        if self.chance(0.3):
            force = self.vector(3, -0.05, 0.05) * [1, not is_planar, 1]
            add(body, "load", self.some(per_vertex="true"), side="+x", force=words(force))
        return body

    def add_block(self, tag, attributes):
        size, counts = words([HALF_WIDTH, HALF_WIDTH, HALF_HEIGHT]), self.counts(2, 2, 1)
        return self.add_mesh(
            tag, HALF_HEIGHT, attributes, "shape", type="box", size=size, counts=counts
        )

    def add_sheet(self, tag, attributes, **more):
        counts = self.counts(3, 3)
        self.add_mesh(tag, 0.0005, attributes, "rectangle", size=HALF_WIDTH, counts=counts, **more)

    def add_line(self, tag, attributes):
        points = "-0.02 -0.015 0  0.02 -0.005 0  0 0.02 0"
        counts = self.counts(3)
        self.add_mesh(tag, 0.0005, attributes, "line", points=points, closed="true", counts=counts)

    def elastic(self, integrators):
        return self.some(
            damping_alpha=self.decades(0.5, 20),
            damping_beta=self.decades(1e-5, 3e-4),
            per_element=self.one_of("density damping_beta"),
            solver="pcg",
        ) | {"integrator": self.one_of(integrators) if self.coupler == "impulse" else "implicit"}

    def moduli(self):
        first, second = self.decades(2e3, 1e4), self.decades(1e3, 4e3)
        return self.random.choice(
            [
                {"young": first, "poisson": self.numbers(1, 0, 0.4)},
                {"lambda": first, "mu": second},
                {"bulk": f"{float(first) + 2e3:g}", "shear": second},
            ]
        )

    def add_fem(self):
        attributes = self.elastic("explicit explicit implicit implicit static") | self.moduli()
        attributes["material"] = self.one_of("linear corotated neohookean muscle")
        if self.coupler == "impulse" and self.chance(0.15):
            attributes |= {"plane": "xz", "thickness": 0.02} | self.some(assume="plane_stress")
            size, counts = words([HALF_WIDTH, HALF_HEIGHT]), self.counts(3, 2)
            self.add_mesh("fem", HALF_HEIGHT, attributes, "rectangle", size=size, counts=counts)
        else:
            self.add_block("fem", attributes)

    def add_cloth(self):
        attributes = self.elastic("explicit implicit") | self.moduli() | {"density": 2000}
        attributes |= self.some(
            bending_stiffness=self.decades(1e-7, 1e-5), strain_limiting=self.decades(1, 50)
        )
        self.add_sheet("cloth", attributes)

    def add_truss(self):
        self.add_line(
            "truss", self.elastic("explicit implicit") | {"young": self.decades(3e3, 3e4)}
        )

    def add_spring(self):
        attributes = {
            "stiffness": self.decades(20, 300),
            "total_mass": self.decades(0.01, 0.05),
            "integrator": self.one_of("explicit midpoint implicit"),
        } | self.some(
            damping=self.decades(0.005, 0.1),
            damping_alpha=self.decades(0.5, 20),
            rest_scale=self.numbers(1, 0.9, 1.1),
            per_element="stiffness",
            per_vertex="mass",
            solver=self.one_of("gauss_seidel jacobi"),
        )
        if self.chance(0.5):
            self.add_block("spring", attributes)
        else:
            links = self.some(links="shear bend")
            self.add_sheet("spring", attributes | links, cells="quadrilaterals")

    def surface(self):
        attributes = {"friction": self.numbers(1, 0.05, 0.9)}
        if self.coupler != "impulse":
            return attributes
        attributes |= self.some(restitution=self.numbers(1, 0, 0.8))
        attributes |= self.some(softness=self.numbers(1, 0.002, 0.01))
        return attributes | ({"cuts": "true"} if self.chance(0.1) else {})

    def solid(self, name, direction):
        """The attributes and the pose of a shape that nearly touches the pile on one side."""
        shape = self.one_of("sphere capsule ellipsoid cylinder box mesh")
        size, quaternion = self.vector(3, 0.012, 0.022), self.rotation(2)
        layer = self.layers[-1] if direction[2] else self.random.choice(self.layers)
        distance = max(other.reach(direction) for other in self.layers) + self.gap()
        distance += extent(shape, size, to_local(quaternion, direction))
        centre = layer.centre + self.vector(3, -0.004, 0.004)
        centre += (distance - centre @ direction) * direction
        pose = {"pos": words(centre), "quat": words(quaternion)}
        if shape == "mesh":
            corners = words(np.vstack([np.diag(size), -np.diag(size)]).ravel())
            faces = "0 1 2  1 3 2  3 4 2  4 0 2  1 0 5  3 1 5  4 3 5  0 4 5"
            add(self.assets, "mesh", name=name, vertex=corners, face=faces)
            return {"type": shape, "mesh": name}, pose
        count = {"sphere": 1, "capsule": 2, "cylinder": 2}.get(shape, 3)
        return {"type": shape, "size": words(size[:count])}, pose

    def add_solid(self, name, direction):
        shape, pose = self.solid(name, direction)
        speed = 0.25 * len(self.layers) * direction[2] + self.random.uniform(0.3, 0.6)
        velocity, spin = (
            words(self.vector(3, -0.1, 0.1) - speed * direction),
            self.numbers(3, -3, 3),
        )
        kind = self.one_of("tool tool free free jointed mocap")
        if kind == "tool":
            add(
                self.root,
                "tool",
                shape | pose | self.surface(),
                name=name,
                vel=velocity,
                angvel=spin,
            )
            return
        body = add(self.world, "body", name=name, pos=pose.pop("pos"))
        add(body, "geom", shape | pose, name=name, mass=self.decades(0.003, 0.5))
        add(self.root, "coupling", self.surface(), geom=name)
        self.bodies.append(name)
        if kind == "mocap":
            body.set("mocap", "true")
        elif kind == "free":
            add(body, "freejoint")
            self.velocities += [velocity, spin]
        else:
            limit = self.some(range="-0.01 0.001", damping=0.5, frictionloss=0.05)
            add(body, "joint", limit, name=name, type="slide", axis=words(-direction))
            add(body, "joint", axis=self.numbers(3, -1, 1), pos=self.numbers(3, -0.01, 0.01))
            add(add(self.root, "actuator"), self.one_of("motor position"), joint=name)
            self.velocities += [f"{speed:.4g}", self.numbers(1, -3, 3)]
        if self.chance(0.3):
            add(body, "site", name=name)
            add(add(self.root, "sensor"), self.one_of("accelerometer force torque"), site=name)

    def add_floor(self):
        kind = self.one_of("walls walls plane tool hfield")
        walls = "slip friction friction" + " sticky" * (self.coupler == "impulse")
        corners = {"lower": f"-0.07 -0.07 {0 if kind == 'walls' else -0.04}", "upper": ".07 .07 .2"}
        add(self.root, "domain", corners, cell=0.0104 / self.fineness, walls=self.one_of(walls))
        if kind == "tool":
            velocity = self.numbers(3, -0.1, 0.1)
            add(self.root, "tool", self.surface(), name="floor", type="plane", vel=velocity)
        elif kind == "plane":
            add(self.world, "geom", name="floor", type="plane", size="1 1 1")
        elif kind == "hfield":
            grid = {"nrow": 3, "ncol": 3, "elevation": self.numbers(9, 0, 1)}
            add(self.assets, "hfield", grid, name="hills", size="0.06 0.06 0.002 0.02")
            add(self.world, "geom", name="floor", type="hfield", hfield="hills", pos="0 0 -0.002")

    def add_smoke(self):
        cells = [self.fineness * self.random.randint(4, 6) for _ in range(3)]
        if self.chance(0.3):
            cells[1] = 1
        walls = [self.one_of("closed closed open inlet") for _ in range(5)] + ["open"]
        attributes = {"lower": "-0.05 -0.05 0", "upper": "0.05 0.05 0.08", "cells": words(cells)}
        if cells[1] > 1 and self.chance(0.7):
            attributes |= {"walls": " ".join(walls), "wind": self.numbers(3, -0.5, 0.5)}
        attributes |= self.some(control=2, interpolation="linear", pressure="true")
        air = add(self.root, "smoke", attributes, name="air", vel=self.numbers(3, -0.5, 0.5))
        dye = add(air, "dye", name="soot", buoyancy=self.numbers(1, -0.3, 0.3), decay=2)
        add(dye, "shape", size=0.03, pos="0.004 0.002 0.03")
        jet = {"pos": "-0.01 0.003 0.035", "direction": self.numbers(3, -1, 1), "radius": 0.035}
        add(air, "jet", jet, name="jet", dye="soot", strength=9, speed=0.5, rate=30, emission=20)
        for family in self.families():
            add(self.root, "coupling", pair=f"{family} smoke", enabled="false")

    def add_heat(self):
        child, shape = self.random.choice(
            [
                ("line", {"fromto": "0 0 0 0.1 0.02 0", "counts": self.counts(5)}),
                ("rectangle", {"size": 0.05, "counts": self.counts(3, 3)}),
                (
                    "rectangle",
                    {"size": 0.05, "counts": self.counts(3, 3), "cells": "quadrilaterals"},
                ),
                ("shape", {"type": "box", "size": ".05 .05 .05", "counts": self.counts(2, 2, 2)}),
            ]
        )
        attributes = self.some(
            vel=self.numbers(3, -9, 9),
            per_element="conductivity",
            upwind="false",
            solver="pcg",
        )
        if child == "line" or "cells" in shape:
            attributes |= self.some(basis="quadratic")
        if "basis" not in attributes:
            attributes |= self.some(lumped="true")
        attributes["integrator"] = self.one_of("implicit midpoint steady")
        body = add(self.root, "heat", attributes, name="plate", capacity=self.decades(0.3, 9))
        add(body, child, shape)
        add(body, "fixed", side="-x", temperature=self.numbers(1, 1, 9))
        children = {
            "flux": {"side": "+x", "flux": 30},
            "convection": {"side": "+x", "coefficient": 8, "ambient": 3},
            "source": {"power_density": 500},
            "spot": {"power": 5, "centre": "0.02 0.005 0.001", "width": 0.03},
            "probe": {"name": "probe", "pos": "0.02 0.004 0"},
        }
        for tag in self.random.sample(list(children), 3):
            add(body, tag, children[tag])

    def families(self):
        return sorted({FAMILIES.get(layer.element.tag, layer.element.tag) for layer in self.layers})

    def add_links(self):
        """Attachments, a target, and the settings of pairs."""
        for layer in self.layers:
            name, is_static = layer.element.get("name"), "vel" not in layer.element.attrib
            can_attach = self.coupler == "impulse" and layer.is_mesh and not is_static
            if can_attach and self.chance(0.3):
                body = self.random.choice([*self.bodies, "world"] + 3 * self.bodies)
                add(self.root, "attachment", matter=name, body=body, near="1 1 1")
        if self.chance(0.15):
            layer = self.random.choice(self.layers)
            place = {"matter": layer.element.get("name"), "pos": words(layer.centre)}
            target = add(self.root, "target", place | self.some(outlier=0.01), name="goal")
            add(target, "points", pos=self.numbers(18, -0.02, 0.02))
        families = self.families()
        if len(families) > 1 and self.chance(0.5):
            setting = {"friction": self.numbers(1, 0, 1), "restitution": self.numbers(1, 0, 0.8)}
            add(self.root, "coupling", setting, pair=" ".join(self.random.sample(families, 2)))

    def mix(self):
        tags = {
            "impulse": 3 * "mpm "
            + 2 * "fem "
            + "cloth truss spring spring sph sph "
            + 4 * "pbd "
            + "hybrid",
            "sap": "fem",
            "ipc": "fem cloth",
        }[self.coupler]
        for _ in range(self.random.choice([1, 2, 2, 3 if self.coupler == "impulse" else 1])):
            getattr(self, "add_" + self.one_of(tags))()
        self.add_floor()
        sides = np.array([[0, 0, 1], [0, 0, 1], [1, 0, 0], [-1, 0, 0], [0, 1, 0]])
        for side in sorted({self.random.randrange(1, 5) for _ in range(self.random.randint(0, 2))}):
            self.add_solid(f"solid{side}", sides[side])
        self.add_links()
        for number in range(self.random.choice([0, 0, 1, 2])):
            self.add_force(self.root, f"field{number}", 0.03)
        if self.coupler == "impulse" and self.chance(0.15):
            self.add_smoke()
        if self.chance(0.1):
            self.add_heat()
        if self.coupler == "sap":
            add(
                self.root,
                "sap",
                self.some(surface_stiffness=3e6, beta=0.5, sigma=0.01, fem_modulus=1e5),
                contact=self.one_of("point hydroelastic"),
                resolution=2,
            )
        if self.coupler == "ipc":
            passes = self.one_of("1 2")
            add(self.root, "ipc", distance=0.001, friction_passes=passes, stiction_speed=0.01)
        if self.velocities:
            add(self.root, "set", entries="qvel", value=" ".join(self.velocities))
        integrator = self.one_of("Euler implicitfast" + " RK4" * (self.coupler == "impulse"))
        options = {"timestep": 0.002 / self.fineness, "cone": self.one_of("pyramidal elliptic")}
        add(self.root, "option", options, coupler=self.coupler, integrator=integrator)
        return text_of(self.root)


def random_mix(seed, fineness=1):
    return MixWriter(seed, fineness).mix()
