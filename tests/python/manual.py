"""Finds the manual's pages, and their fenced blocks, links and anchors."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["README.md", *sorted(str(path.relative_to(ROOT)) for path in ROOT.glob("docs/**/*.md"))]

FENCE = re.compile(r"^( *)(```+|~~~+)(.*)\n((?:.*\n)*?)\1\2 *$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    page: str
    line: int
    language: str
    note: str  # what follows the language: `output`, or a file's name
    text: str

    @property
    def place(self):
        return f"{self.page}:{self.line}"

    @property
    def file(self):
        """The name under which the reader is to save it, from its note or its first line."""
        comment = re.match(r"(?:<!--|//) (\S+\.\w+)(?: -->)?\n", self.text)
        return comment[1] if comment else self.note if "." in self.note else None

    @property
    def commands(self):
        """Those of a shell block, each on one line and with no comment."""
        lines = re.sub(r"\\\n *", "", self.text).splitlines()
        return [command for line in lines if (command := re.sub(r"(^| +)# .*", "", line))]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page):
    text = read(page)
    for fence in FENCE.finditer(text):
        language, _, note = fence[3].partition(" ")
        body = re.sub(f"(?m)^{fence[1]}", "", fence[4])
        yield Block(page, text.count("\n", 0, fence.start()) + 1, language, note, body)


def prose(page):
    return FENCE.sub("", read(page))


def links(page):
    """The path and the anchor of each relative link and picture."""
    for target in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        if not re.match(r"\w+:", target):
            path, _, anchor = target.partition("#")
            yield ((ROOT / page).parent / path).resolve() if path else ROOT / page, anchor


def anchors(page):
    """As GitHub makes them from the headings."""
    found = set()
    for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE):
        words = re.sub(r"\]\(.*?\)|[^\w\- ]", "", heading.lower()).replace(" ", "-")
        names = [words, *(f"{words}-{count}" for count in range(1, len(found) + 1))]
        found.add(next(name for name in names if name not in found))
    return found
