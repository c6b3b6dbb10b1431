"""The XML of the examples, the manual and the tests, as seeds and as donors for the mutator."""

import ast
import contextlib
import copy
import functools
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, SubElement, fromstring, tostring

ROOT = Path(__file__).resolve().parents[2]
ROOT_TAGS = ("pullback", "mujoco", "robot", "task")
C_STRING = r'"(?:[^"\\\n]|\\.)*"'

# What a piece of a document needs around it, by its tag. The rest lie in <pullback>.
PARENTS = {
    "body geom frame replicate site": "mujoco worldbody",
    "worldbody asset default compiler contact equality tendon actuator sensor keyframe": "mujoco",
    "link transmission": "robot",
    "scene horizon variable cost search": "task",
}


def c_strings(path: Path) -> Iterator[bytes]:
    """The strings of a C file, with neighbours joined."""
    for run in re.findall(rf"(?:{C_STRING}[\s\\]*)+", path.read_text()):
        with contextlib.suppress(UnicodeError):
            joined = "".join(piece[1:-1] for piece in re.findall(C_STRING, run))
            yield joined.encode().decode("unicode_escape").encode("latin-1")


@functools.cache
def texts() -> list[str]:
    found = [path.read_text() for path in sorted(ROOT.glob("examples/**/*.[xu][mr][ld]*"))]
    for page in sorted(ROOT.glob("docs/*.md")):
        found += re.findall(r"```xml\n(.*?)```", page.read_text(), re.DOTALL)
    for test in sorted(ROOT.glob("tests/**/*.c")):
        found += [text.decode(errors="replace") for text in c_strings(test)]
    for test in sorted(ROOT.glob("tests/**/*.py")):
        for node in ast.walk(ast.parse(test.read_text())):
            if isinstance(node, ast.JoinedStr):
                pieces = (getattr(piece, "value", "") for piece in node.values)
                text = "".join(piece if isinstance(piece, str) else "\0" for piece in pieces)
                found.append(re.sub(r"(?<=[\"'])\0", "0.1", text).replace("\0", ""))
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                found.append(node.value)
    return [text.replace("%s", "") for text in dict.fromkeys(found) if "<" in text]


def as_document(pieces: Element) -> Element:
    if pieces[0].tag in ROOT_TAGS:
        return pieces[0]
    around = next((p for tags, p in PARENTS.items() if pieces[0].tag in tags.split()), "pullback")
    root_tag, *inner = around.split()
    root = Element(root_tag, {"version": "1"} if root_tag in ("pullback", "task") else {})
    (SubElement(root, inner[0]) if inner else root).extend(pieces)
    return root


@functools.cache
def documents() -> list[Element]:
    found = []
    for text in texts():
        with contextlib.suppress(ParseError, IndexError):
            found.append(as_document(fromstring(f"<all>{re.sub(r'<[?].*?>', '', text)}</all>")))
    return found


def donors() -> bytes:
    """All documents, and the start tags of texts that are none."""
    everything = Element("donors")
    everything.extend(documents())
    for tag in sorted(
        {tag for text in texts() for tag in re.findall(r"<\w+ [^<>]*?(?=/?>)", text)}
    ):
        with contextlib.suppress(ParseError):
            everything.append(fromstring(tag + "/>"))
    return bytes(tostring(everything))


def scale(root: Element, names: str, factor: float) -> None:
    for element in root.iter():
        for name in set(names.split()) & set(element.attrib):
            with contextlib.suppress(ValueError):
                numbers = (float(word) * factor for word in element.attrib[name].split())
                element.set(name, " ".join(f"{number:.6g}" for number in numbers))


def lightened(document: Element) -> Element:
    """With fewer particles, cells and substeps, so that it runs in milliseconds."""
    root = copy.deepcopy(document)
    if root.tag == "pullback":
        scale(root, "cell spacing", 2.5)
        scale(root, "timestep", 0.05)
    elif root.tag == "task":
        scale(root, "duration from to at lookahead", 0.02)
        for variable in root.findall("variable[@knots]"):
            variable.set("knots", "3")
    return root


def seeds(root_tag: str) -> Iterator[bytes]:
    for document in documents():
        if document.tag == root_tag:
            yield tostring(lightened(document))
