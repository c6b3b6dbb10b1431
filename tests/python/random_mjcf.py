"""Random MJCF files that mix the features of the format, for comparison with MuJoCo."""

import random
import xml.etree.ElementTree as ET

SHAPES = ["sphere", "capsule", "ellipsoid", "cylinder", "box"]
ACTUATORS = ["general", "motor", "position", "velocity", "intvelocity", "damper", "cylinder"]
CLASSES = ["main", "outer", "inner", "other"]


class SceneWriter:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.bodies, self.geoms, self.joints, self.scalar_joints = [], [], [], []
        self.sites, self.tendons = [], []
        self.slides_after_ball = False

    def chance(self, probability):
        return self.random.random() < probability

    def numbers(self, count, low, high):
        return " ".join(f"{self.random.uniform(low, high):.4g}" for _ in range(count))

    def prefix(self, text):
        words = text.split()
        return " ".join(words[: self.random.randint(1, len(words))])

    def some(self, **attributes):
        return {name: value for name, value in attributes.items() if self.chance(0.3)}

    def one_of(self, words):
        return self.random.choice(words.split())

    def interval(self, scale):
        return f"{self.numbers(1, -scale, -scale / 10)} {self.numbers(1, scale / 10, scale)}"

    def softness(self, suffix=""):
        solref = self.prefix(f"{self.numbers(1, 0.01, 0.05)} {self.numbers(1, 0.5, 1.5)}")
        solimp = self.prefix(
            f"{self.numbers(1, 0.7, 0.9)} 0.97 {self.numbers(1, 0.001, 0.02)} .4 3"
        )
        return self.some(**{"solref" + suffix: solref, "solimp" + suffix: solimp})

    def orientation(self):
        return self.random.choice(
            [
                {},
                {"quat": self.numbers(4, -1, 1)},
                {"euler": self.numbers(3, -170, 170)},
                {"axisangle": f"{self.numbers(3, -1, 1)} {self.numbers(1, -300, 300)}"},
                {"xyaxes": self.numbers(6, -1, 1)},
                {"zaxis": self.numbers(3, -1, 1)},
            ]
        )

    def pose(self):
        return {"pos": self.numbers(3, -0.3, 0.3), **self.orientation()}

    def class_of(self, attribute="class"):
        return self.some(**{attribute: self.random.choice(CLASSES)})

    def coordinate(self, scale):
        return {
            **self.some(
                stiffness=self.numbers(1, 0, 3),
                damping=self.numbers(1, 0, 1),
                frictionloss=self.numbers(1, 0, 0.2),
                margin=self.numbers(1, 0, 0.1),
                range=self.interval(scale),
                limited=self.one_of("auto false"),
            ),
            **self.softness("limit"),
            **self.softness("friction"),
        }

    def joint(self):
        return self.coordinate(2) | self.some(
            pos=self.numbers(3, -0.1, 0.1),
            axis=self.numbers(3, -1, 1),
            ref=self.numbers(1, -0.3, 0.3),
            springref=self.numbers(1, -1, 1),
            actuatorfrcrange=self.interval(1),
            actuatorgravcomp=self.one_of("true false"),
        )

    def contact(self, friction_count):
        return self.softness() | self.some(
            condim=self.one_of("1 3 4 6"),
            friction=self.prefix(self.numbers(friction_count, 0.05, 1)),
            margin=self.numbers(1, 0, 0.02),
            gap=self.numbers(1, 0, 0.01),
        )

    def pair(self):
        solref = f"{self.numbers(1, 0.01, 0.05)} {self.numbers(1, 0.5, 1.5)}"
        return self.contact(5) | self.some(solreffriction=solref)

    def equality(self):
        return self.softness() | self.some(active=self.one_of("true true false"))

    def geom(self):
        return self.contact(3) | self.some(
            size=self.prefix(self.numbers(3, 0.05, 0.15)),
            density=self.numbers(1, 200, 2000),
            mass=self.numbers(1, 0.5, 3),
            shellinertia=self.one_of("true false"),
            contype=self.one_of("0 1 2 3"),
            conaffinity=self.one_of("0 1 2"),
            priority=self.one_of("0 1"),
            solmix=self.numbers(1, 0.1, 2),
        )

    def tendon(self):
        lengths = self.prefix(self.interval(0.3))
        return self.coordinate(0.5) | self.some(springlength=lengths)

    def actuator(self, tag):
        gain, ratio = self.numbers(1, 0.5, 5), self.numbers(1, 0.1, 1)
        damping = {self.one_of("kv dampratio"): ratio}
        own = {
            "general": self.some(
                dyntype=self.one_of("none integrator filter filterexact"),
                gaintype=self.one_of("fixed affine"),
                biastype=self.one_of("none affine"),
                dynprm=ratio,
                gainprm=self.prefix(f"{gain} {self.numbers(2, -1, -0.1)}"),
                biasprm=self.prefix(self.numbers(3, -1, 0)),
                actearly=self.one_of("true false"),
            ),
            "motor": {},
            "position": self.some(kp=gain, timeconst=ratio, **damping),
            "velocity": self.some(kv=gain),
            "intvelocity": self.some(kp=gain, **damping),
            "damper": self.some(kv=gain) | {"ctrlrange": "0 " + gain},
            "cylinder": self.some(timeconst=ratio, area=gain, diameter=ratio, bias="0.1 -1 -0.2"),
        }
        common = self.some(
            gear=self.prefix(self.numbers(6, -2, 2)),
            ctrlrange=self.interval(1),
            forcerange=self.interval(2),
            group=self.one_of("0 1 2"),
        )
        return common | own[tag]

    def fill_class(self, element):
        tag = self.random.choice([tag for tag in ACTUATORS if tag != "damper"])
        ET.SubElement(element, "joint", self.joint())
        ET.SubElement(element, "geom", self.geom() | self.orientation())
        ET.SubElement(element, "pair", self.pair())
        ET.SubElement(element, "equality", self.equality())
        ET.SubElement(element, "site", self.orientation())
        ET.SubElement(element, "tendon", self.tendon())
        ET.SubElement(element, tag, self.actuator(tag))

    def add_defaults(self, root):
        main = ET.SubElement(root, "default")
        outer = ET.SubElement(main, "default", {"class": "outer"})
        inner = ET.SubElement(outer, "default", {"class": "inner"})
        other = ET.SubElement(main, "default", {"class": "other"})
        for element in (main, outer, inner, other):
            self.fill_class(element)
        main.find("geom").set("size", "0.08 0.1 0.12")
        main.find("joint").set("armature", self.numbers(1, 0.01, 0.1))

    def maybe_in_frame(self, element):
        while self.chance(0.15):
            element = ET.SubElement(element, "frame", self.pose() | self.class_of("childclass"))
        return element

    def add_geom(self, body):
        shape = self.random.choice(SHAPES)
        is_rod = shape != "sphere" and self.chance(0.4)
        place = {"fromto": self.numbers(6, -0.2, 0.2)} if is_rod else self.pose()
        self.geoms.append(f"geom{len(self.geoms)}")
        attributes = self.geom() | place | self.class_of()
        ET.SubElement(
            self.maybe_in_frame(body), "geom", attributes, type=shape, name=self.geoms[-1]
        )

    def add_site(self, body):
        self.sites.append(f"site{len(self.sites)}")
        attributes = self.pose() | self.class_of()
        ET.SubElement(self.maybe_in_frame(body), "site", attributes, name=self.sites[-1])

    def add_joints(self, body, is_top):
        kinds = [
            "",
            "",
            "hinge",
            "hinge",
            "slide",
            "slide hinge",
            "hinge hinge",
            "ball",
            "ball slide",
        ]
        for kind in self.random.choice(kinds + is_top * 4 * ["free", "freejoint"]).split():
            name = f"joint{len(self.joints)}"
            self.joints.append(name)
            self.slides_after_ball |= (
                kind == "slide" and body.find(".//joint[@type='ball']") is not None
            )
            if kind == "freejoint":
                ET.SubElement(body, kind, self.some(align=self.one_of("true false")), name=name)
                continue
            attributes = self.joint() | self.class_of()
            if self.chance(0.1):
                attributes["springdamper"] = self.numbers(2, 0.2, 1)
            if kind == "ball":
                attributes["range"] = "0 " + self.numbers(1, 0.5, 2)
            elif kind != "free":
                self.scalar_joints.append(name)
            ET.SubElement(self.maybe_in_frame(body), "joint", attributes, type=kind, name=name)

    def add_inertial(self, body):
        diagonal = self.numbers(3, 0.02, 0.03)
        full = {"fullinertia": f"{diagonal} {self.numbers(3, -0.002, 0.002)}"}
        inertia = full if self.chance(0.5) else {"diaginertia": diagonal, **self.orientation()}
        position, mass = self.numbers(3, -0.1, 0.1), self.numbers(1, 1, 3)
        ET.SubElement(body, "inertial", inertia, pos=position, mass=mass)

    def add_body(self, parent, depth):
        self.bodies.append(f"body{len(self.bodies)}")
        attributes = self.pose() | self.class_of("childclass")
        attributes |= self.some(gravcomp=self.numbers(1, 0, 1.5))
        body = ET.SubElement(self.maybe_in_frame(parent), "body", attributes, name=self.bodies[-1])
        if depth > 0 and self.chance(0.1):
            return
        if depth < 3 and self.chance(0.3):
            self.add_body(body, depth + 1)
        self.add_joints(body, depth == 0)
        for _ in range(self.random.randint(1, 3)):
            self.add_geom(body)
        if self.chance(0.3):
            self.add_inertial(body)
        if depth == 0 or self.chance(0.5):
            self.add_site(body)
        if depth < 3 and self.chance(0.5):
            self.add_body(body, depth + 1)

    def add_contacts(self, root):
        contact = ET.SubElement(root, "contact")
        for geom in self.random.sample(self.geoms, 2):
            attributes = self.pair() | self.class_of()
            ET.SubElement(contact, "pair", attributes, geom1=geom, geom2="floor")
        first, second = self.random.sample(self.bodies, 2)
        ET.SubElement(contact, "exclude", body1=first, body2=second)

    def add_mocap(self, world):
        self.bodies.append("handle")
        body = ET.SubElement(world, "body", self.pose(), name="handle", mocap="true")
        self.add_site(body)
        self.add_geom(body)

    def add_tendons(self, root):
        section = ET.SubElement(root, "tendon")
        for kind in self.random.sample(["fixed", "spatial", "spatial"], 2):
            if kind == "fixed" and len(self.joints) < 2:
                continue
            self.tendons.append(f"tendon{len(self.tendons)}")
            attributes = self.tendon() | self.class_of()
            tendon = ET.SubElement(section, kind, attributes, name=self.tendons[-1])
            if kind == "fixed":
                for name in self.random.sample(self.joints, 2):
                    ET.SubElement(tendon, "joint", joint=name, coef=self.numbers(1, -1, 1))
                continue
            for branch in range(self.random.randint(1, 2)):
                if branch > 0:
                    ET.SubElement(tendon, "pulley", divisor=self.numbers(1, 1, 3))
                for name in self.random.sample(self.sites, self.random.randint(2, 3)):
                    ET.SubElement(tendon, "site", site=name)

    def ends(self, kind, names, least):
        count = self.random.randint(least, min(len(names), 2))
        return {f"{kind}{i + 1}": name for i, name in enumerate(self.random.sample(names, count))}

    def add_equalities(self, root):
        anchor, scale = self.numbers(3, -0.2, 0.2), self.some(torquescale=self.numbers(1, 0, 2))
        weld = self.some(anchor=anchor, relpose=self.numbers(7, -0.3, 0.3))
        polynomial = self.some(polycoef=self.prefix(self.numbers(5, -1, 1)))
        choices = [
            ("connect", self.ends("body", self.bodies, 1) | {"anchor": anchor}),
            ("connect", self.ends("site", self.sites, 2)),
            ("weld", self.ends("body", self.bodies, 1) | weld | scale),
            ("weld", self.ends("site", self.sites, 2) | scale),
            ("tendon", self.ends("tendon", self.tendons, 1) | polynomial),
        ]
        if self.slides_after_ball:  # MuJoCo's acceleration of an anchor lacks a Coriolis term there
            choices = choices[-1:]
        if self.scalar_joints:
            choices.append(("joint", self.ends("joint", self.scalar_joints, 1) | polynomial))
        section = ET.SubElement(root, "equality")
        for tag, attributes in self.random.sample(
            choices, self.random.randint(0, len(choices[:2]))
        ):
            ET.SubElement(section, tag, attributes | self.equality() | self.class_of())

    def add_drives(self, root):
        site, reference = self.random.sample(self.sites, 2)
        targets = [{self.one_of("joint jointinparent"): name} for name in self.joints]
        targets += [{"tendon": name} for name in self.tendons]
        targets += [{"site": site}, {"site": site, "refsite": reference}]
        section = ET.SubElement(root, "actuator")
        for target in self.random.sample(targets, min(len(targets), 4)):
            tag = self.random.choice(ACTUATORS)
            attributes = self.actuator(tag) | self.class_of() | target
            if tag == "damper":
                attributes.setdefault("kv", "1")
            if tag == "intvelocity":
                attributes["actrange"] = self.interval(0.5)
            ET.SubElement(section, tag, attributes)

    def compiler(self):
        return self.some(
            angle=self.one_of("degree radian"),
            eulerseq="".join(self.random.choices("xyzXYZ", k=3)),
            inertiafromgeom=self.one_of("true auto"),
            boundmass=self.numbers(1, 0.1, 1),
            boundinertia=self.numbers(1, 0.001, 0.01),
            settotalmass=self.numbers(1, 5, 30),
            alignfree=self.one_of("true false"),
            discardvisual=self.one_of("true false"),
        )

    def scene(self):
        root = ET.Element("mujoco")
        ET.SubElement(root, "compiler", self.compiler())
        options = self.some(
            integrator=self.one_of("Euler implicitfast RK4"),
            impratio=self.numbers(1, 1, 5),
            actuatorgroupdisable="1",
            density=self.numbers(1, 1, 100),
            viscosity=self.numbers(1, 0.01, 1),
            wind=self.numbers(3, -2, 2),
        )
        options["cone"] = self.one_of("pyramidal elliptic")
        ET.SubElement(root, "option", options)
        self.add_defaults(root)
        for _ in range(2):
            world = ET.SubElement(root, "worldbody")
            self.add_body(world, 0)
        ET.SubElement(world, "geom", name="floor", type="plane", pos="0 0 -0.3", zaxis="0 0 1")
        self.add_site(world)
        if self.chance(0.4):
            self.add_mocap(world)
        self.add_contacts(root)
        self.add_tendons(root)
        self.add_equalities(root)
        self.add_drives(root)
        ET.indent(root)
        return ET.tostring(root, encoding="unicode")


def random_scene(seed):
    return SceneWriter(seed).scene()
