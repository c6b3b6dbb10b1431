"""Random trees with temperature grids, tactile pads, scanners and signals."""

import xml.etree.ElementTree as ET

from random_mjcf import SHAPES
from random_trees import TreeWriter, add, text_of


class InstrumentWriter(TreeWriter):
    def counts(self, length, least, most):
        return " ".join(str(self.random.randint(least, most)) for _ in range(length))

    def warmth(self):
        return {
            "temperature": self.numbers(1, 0, 90),
            "conductivity": self.numbers(1, 5, 500),
            "capacity": self.numbers(1, 3, 300),
            "emissivity": self.numbers(1, 0.1, 0.9),
        }

    def add_grid(self, root, section, body, other):
        thermal = add(root, "thermal", self.warmth(), lumped=self.one_of("true false"))
        add(thermal, "link", self.warmth(), body=other.get("name"), lumped="true")
        attributes = self.warmth() | self.some(heat_generation=self.numbers(1, 0, 500))
        cells = self.counts(3, 1, 3)
        add(section, "temperature", attributes, name="skin", body=body.get("name"), cells=cells)

    def add_phantom(self, body, name, shape):
        """It is large, so that two of them often overlap."""
        attributes = {"type": shape, "size": self.numbers(3, 0.3, 0.7), "density": 0}
        add(body, "geom", attributes | self.pose(), name=name, contype=0, conaffinity=0)

    def add_pad(self, section, body, other):
        on_grid = self.chance(0.5)
        self.add_phantom(body, "gel", "box" if on_grid else self.random.choice(SHAPES))
        self.add_phantom(other, "press", self.random.choice(SHAPES))
        markers = (
            {"markers": self.counts(2, 2, 9)} if on_grid else {"points": self.numbers(18, -1, 1)}
        )
        law = self.some(
            compressibility=self.numbers(1, 0.1, 0.9),
            thickness=self.numbers(1, 0.05, 0.2),
            normal_exponent=self.numbers(1, 1.2, 3),
        )
        law |= {"lambda_d": self.numbers(1, 5, 50), "lambda_s": self.numbers(1, 5, 50)}
        pad = add(section, "pad", markers | law, name="pad", geom="gel")
        add(pad, "track", geom="press", samples=40)

    def add_scanner(self, section):
        tag, pattern = self.random.choice(
            [
                ("depth", {"resolution": self.counts(2, 1, 7), "fovy": 120}),
                ("lidar", {"rays": self.counts(2, 1, 7), "size": self.numbers(2, 0.1, 1)}),
                ("lidar", {"directions": self.numbers(36, -1, 1)}),
            ]
        )
        add(section, tag, pattern, name="eye", site=self.random.choice(self.sites), range="0.01 3")

    def instruments(self):
        root = ET.fromstring(self.tree(0))
        section = root.find("sensor")
        links = [body for body in root.iter("body") if body.find("geom") is not None]
        self.add_scanner(section)
        sources = ["eye"]
        if len(links) > 1:
            self.add_grid(root, section, *self.random.sample(links, 2))
            self.add_pad(section, *self.random.sample(links, 2))
            sources += ["skin", "pad"]
        flaws = self.some(noise=0.01, bias=0.1, gain=0.9, delay=self.numbers(1, 0.0002, 0.006))
        add(root, "signal", flaws, name="wire", sensor=self.random.choice(sources))
        return text_of(root)


def random_instruments(seed):
    return InstrumentWriter(seed).instruments()
