"""Random kinematic trees: those of random_mjcf, with meshes, terrain, sensors, forces, options."""

import xml.etree.ElementTree as ET

from random_mjcf import SceneWriter

FLAGS = "limit frictionloss equality spring damper gravity clampctrl warmstart filterparent refsafe"
SITE_SENSORS = "accelerometer gyro velocimeter magnetometer force torque touch rangefinder"
FRAME_SENSORS = "pos quat xaxis yaxis zaxis linvel angvel linacc angacc"


def add(parent, tag, attributes=None, **more):
    texts = {name: str(value) for name, value in ((attributes or {}) | more).items()}
    return ET.SubElement(parent, tag, texts)


def text_of(root):
    ET.indent(root)
    return ET.tostring(root, encoding="unicode")


class ForceWriter(SceneWriter):
    def add_force(self, root, name, reach):
        """A field of any kind, whose features are `reach` [m] in size."""
        place, length = self.numbers(3, -reach, reach), self.numbers(1, reach / 2, 2 * reach)
        strength, axis = self.numbers(1, -9, 9), self.numbers(3, -1, 1)
        stream = {"strength": strength, "speed": self.numbers(1, -1, 1)}
        stream["rate"] = self.numbers(1, 0.5, 9)
        centred = stream | {"pos": place, "core": length, "falloff": self.numbers(1, 0.1, 3)}
        waves = {"frequency": self.numbers(1, 1, 50), "phase": self.numbers(1, 0, 1)}
        kinds = {
            "constant": {"acceleration": self.numbers(3, -5, 5)},
            "drag": {"linear": stream["rate"], "quadratic": self.numbers(1, 1, 9), "vel": axis},
            "wind": stream | {"direction": axis},
            "point": centred,
            "vortex": centred | {"axis": axis, "pull": self.numbers(1, -3, 3)},
            "noise": waves | {"strength": strength},
            "turbulence": stream | waves | {"length": length},
        }
        kind = self.random.choice(list(kinds))
        attributes = kinds[kind] | self.some(inputs=self.random.choice(list(kinds[kind])))
        if self.chance(0.4):
            attributes |= {"pos": place, "radius": reach / 2, "edge": 3 * reach}
        add(root, "force", attributes, name=name, type=kind)


class TreeWriter(ForceWriter):
    def add_hulls(self, root):
        assets = add(root, "asset")
        for name in ("first", "second"):
            vertices = self.numbers(3 * self.random.randint(6, 14), -0.15, 0.15)
            add(assets, "mesh", name=name, vertex=vertices)
        for geom in root.iterfind("worldbody//body/geom"):
            if "fromto" not in geom.attrib and self.chance(0.2):
                geom.attrib |= {"type": "mesh", "mesh": self.one_of("first second")}
                geom.set("shellinertia", "false")
        if self.chance(0.25):
            heights = self.numbers(16, 0, 1)
            add(assets, "hfield", name="hills", nrow=4, ncol=4, size="1 1 .2 .1", elevation=heights)
            root.find(".//geom[@name='floor']").attrib |= {"type": "hfield", "hfield": "hills"}

    def frame(self, prefix):
        kinds = {"site": self.sites, "xbody": self.bodies, "body": self.bodies}
        kind = self.random.choice(list(kinds))
        return {f"{prefix}type": kind, f"{prefix}name": self.random.choice(kinds[kind])}

    def add_sensors(self, root):
        pick, section = self.random.choice, add(root, "sensor")
        for _ in range(self.random.randint(1, 6)):
            frame, geoms = "frame" + self.one_of(FRAME_SENSORS), self.random.sample(self.geoms, 2)
            reference = self.frame("ref") if "acc" not in frame and self.chance(0.5) else {}
            tendon = "tendon" + self.one_of("pos vel limitpos limitvel limitfrc actuatorfrc")
            choices = [
                (self.one_of(SITE_SENSORS), {"site": pick(self.sites)}),
                (frame, self.frame("obj") | reference),
                ("subtree" + self.one_of("com linvel angmom"), {"body": pick(self.bodies)}),
                (self.one_of("e_potential e_kinetic"), {}),
                (tendon, {"tendon": pick(self.tendons)}),
                (
                    self.one_of("distance normal fromto"),
                    {"geom1": geoms[0], "geom2": geoms[1], "cutoff": 2},
                ),
                ("contact", {"geom1": "floor", "data": "force torque pos", "reduce": "netforce"}),
            ]
            tag, attributes = pick(choices)
            if "limit" in tag:
                limited = root.find(f"tendon/*[@name='{attributes['tendon']}']")
                limited.attrib |= {"limited": "true", "range": self.interval(0.5)}
            add(section, tag, attributes)

    def add_options(self, root):
        option = root.find("option")
        option.attrib |= self.some(
            timestep=self.numbers(1, 0.0005, 0.005),
            substeps=self.one_of("2 3"),
            gravity=self.numbers(3, -9, 9),
        )
        option.set("integrator", self.one_of("Euler implicitfast RK4"))
        if self.chance(0.15):
            option.set("softening", self.numbers(1, 0.005, 0.1))
        if self.chance(0.15):
            option.set("solver", "CG")
        if option.get("integrator") != "RK4" and self.chance(0.2):
            option.set("coupler", "sap")
            add(root, "sap", self.some(contact="hydroelastic"), resolution=2, rigid_modulus=1e5)
        add(option, "flag", {flag: "disable" for flag in FLAGS.split() if self.chance(0.05)})

    def tree(self, more_trees):
        root = ET.fromstring(self.scene())
        root.tag, root.attrib = "pullback", {"version": "1"}
        root.find("compiler").attrib.pop("discardvisual", None)  # sensors name the geoms
        self.add_sensors(root)
        for number in range(more_trees):
            self.add_body(add(root.find("worldbody"), "frame", pos=f"{3 * number + 3} 0 0"), 0)
        self.add_hulls(root)
        self.add_options(root)
        if self.chance(0.2):
            self.add_force(root, "field", 0.3)
        return text_of(root)


def random_tree(seed, more_trees=0):
    return TreeWriter(seed).tree(more_trees)
