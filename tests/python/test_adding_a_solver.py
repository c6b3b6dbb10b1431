"""Follows docs/adding_a_solver.md in a copy of the source tree.

Building that copy takes minutes, so it is left to PULLBACK_SLOW_TESTS=1.
"""

import os
import re
import shutil
from pathlib import Path

import pytest
from manual import ROOT, blocks, prose
from reader import COMPILER, Reader

PAGE = "docs/adding_a_solver.md"


@pytest.fixture
def changed(tmp_path, monkeypatch):
    """Saves the listings and makes the table's edits. Gives the names of those files."""
    monkeypatch.chdir(tmp_path)
    for folder in ("src", "adjoint", "include", "tests", "tools", "examples"):
        shutil.copytree(ROOT / folder, folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("meson.build", "meson_options.txt"):
        shutil.copy(ROOT / name, name)
    listings = [block for block in blocks(PAGE) if block.language != "sh"]
    for block in listings:
        Path(block.file).parent.mkdir(exist_ok=True)
        Path(block.file).write_text(block.text, encoding="utf-8")
    edits = re.findall(r"(?m)^\| `(.*)` \| `(.*)` \| `(.*)` \|$", prose(PAGE))
    for name, added, after in edits:
        text = Path(name).read_text(encoding="utf-8")
        assert text.count(after) == 1, (name, after)
        space = "\n" if added.startswith("#") else " "
        Path(name).write_text(text.replace(after, after + space + added), encoding="utf-8")
    return {block.file for block in listings} | {name for name, _, _ in edits}


def test_the_listings_and_the_edited_files_compile(changed):
    sources = sorted(name for name in changed if name.endswith(".c"))
    assert {"src/reactor/solver.c", "src/engine/create.c"} <= set(sources)
    flags = "-fopenmp -Wno-psabi -D_GNU_SOURCE -I. -Iinclude"
    libraries = "$(pkg-config --cflags libxml-2.0 cmocka)"
    Reader().shell([" ".join([*COMPILER, flags, libraries, *sources])])


@pytest.mark.skipif(not os.environ.get("PULLBACK_SLOW_TESTS"), reason="set PULLBACK_SLOW_TESTS=1")
def test_the_solver_builds_and_its_constant_is_found(changed):
    (last,) = (block for block in blocks(PAGE) if block.language == "sh")
    first = next(i for i, command in enumerate(last.commands) if command.startswith("meson"))
    setup = "meson setup build -Dtests=enabled -Dbuildtype=plain"  # the reader has one already
    reader = Reader()
    reader.shell([*last.commands[:first], setup, *last.commands[first:]])
    assert "3 fields: 3 right" in reader.output
    found = re.search(r"(?m)^vat\.constant\S* +(\S+) .*\n\nRMS", reader.output)
    assert float(found[1]) == pytest.approx(5, rel=1e-4)
