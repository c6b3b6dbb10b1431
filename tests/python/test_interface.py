"""Every public name is in tests/interface, so that none can vanish or appear unseen.

Run this file to add new ones there. It never takes one out: programs depend on them.
"""

import dataclasses
import inspect
import re
import subprocess
import warnings
from pathlib import Path

import pytest
from command import SCENES, command_line, pullback

import pullback as pb
from pullback._binding import ffi, lib

ROOT = Path(__file__).resolve().parents[2]
LISTS = ROOT / "tests" / "interface"


def headers():
    text = "".join(header.read_text() for header in (ROOT / "include" / "pullback").iterdir())
    return re.sub(r"//.*", "", text)


def c_functions():
    return set(re.findall(r"PB_API [^;(=#]*?(pb_\w+)\(", headers()))


def c_names():
    """With each function's type, each constant's value and each member's place in its struct."""
    for name in c_functions():
        yield f"{name}: {ffi.typeof(getattr(lib, name)).cname}"
    for name in dir(lib):
        if name.startswith("PB_"):
            yield f"{name} = {getattr(lib, name)}"
    for name in re.findall(r"typedef struct \{[^}]*\} (pb_\w+);", headers()):
        ffi.new(f"{name} *")  # cffi completes a struct when it is first used
        for place, (member, field) in enumerate(ffi.typeof(name).fields):
            yield f"{name}.{member}: {place} {field.type.cname}"


def callable_names(name, function):
    """A keyword has a line of its own, so that adding one keeps the others."""
    yield name
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        is_placed = parameter.kind is parameter.POSITIONAL_OR_KEYWORD
        if parameter.name != "self" and not parameter.name.startswith("_"):
            yield f"{name}({parameter.name})" + (f": {place}" if is_placed else "")


def class_names(name, kind):
    yield name
    documented = re.search(r"Attributes:\n(.*?)(\n\n|$)", inspect.getdoc(kind) or "", re.S)
    lines = re.findall(r"^    (\w[\w, ]*):", documented[1], re.M) if documented else []
    members = {member for line in lines for member in line.split(", ")}
    if dataclasses.is_dataclass(kind):
        members |= {field.name for field in dataclasses.fields(kind)}
    for base in kind.__mro__:
        if base.__module__.startswith("pullback"):
            members |= set(vars(base))
    if "Args:" in (kind.__doc__ or "") or kind in (pb.Cost, pb.Variable):
        yield from callable_names(name, kind)
    for member in members:
        if not member.startswith("_"):
            own = getattr(kind, member, None)
            is_method = inspect.isfunction(own)
            yield from (
                callable_names(f"{name}.{member}", own) if is_method else [f"{name}.{member}"]
            )


def module_names(module):
    for name in module.__all__:
        own = getattr(module, name)
        yield from (class_names if inspect.isclass(own) else callable_names)(name, own)


def flags():
    for command in re.findall(r"^  (?!pullback)([a-z]+) ", pullback("--help").stdout, re.M):
        for flag in re.findall(r"^  (--[a-z-]+)", pullback(command, "--help").stdout, re.M):
            yield f"{command} {flag}"


def fields():
    """Those of the examples, without their entities' names."""
    for scene in SCENES.glob("*.xml"):
        with warnings.catch_warnings(action="ignore"):
            for name, field in pb.load(scene).fields.items():
                yield f"{re.sub(r'.*[.]', '*.', name)}: {field.role}"


def bridge_names(framework):
    pytest.importorskip(framework, reason="tools/test-frameworks gets it")
    return module_names(pytest.importorskip(f"pullback.{framework}"))


SOURCES = {
    "c": c_names,
    "python": lambda: module_names(pb),
    "flags": flags,
    "fields": fields,
    "jax": lambda: bridge_names("jax"),
    "torch": lambda: bridge_names("torch"),
}


def path_of(kind):
    return LISTS / f"{'bridges' if kind in ('jax', 'torch') else kind}.txt"


@pytest.mark.parametrize("kind", SOURCES)
def test_the_public_names_are_those_that_are_listed(kind):
    found, listed = set(SOURCES[kind]()), set(path_of(kind).read_text().splitlines())
    if kind == "torch":
        found.remove("State.detach")  # JAX has stop_gradient
    assert not listed - found, "programs depend on these"
    assert not found - listed, "if these are to be kept for good, run this file to list them"


def test_the_shared_library_exports_the_headers_functions_and_no_more():
    library = Path(command_line()[0]).parents[1] / "library" / "libpullback.so"
    if not library.exists():
        pytest.skip("the command is not in a build folder")
    table = subprocess.run(["nm", "-D", "--defined-only", library], capture_output=True, text=True)
    assert {line.split()[-1] for line in table.stdout.splitlines()} == c_functions()


if __name__ == "__main__":
    for kind in "c", "python", "flags", "fields", "jax":
        names = {*SOURCES[kind](), *path_of(kind).read_text().splitlines()}
        path_of(kind).write_text("".join(f"{name}\n" for name in sorted(names)))
