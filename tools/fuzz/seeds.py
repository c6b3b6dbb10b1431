"""Makes the fuzzers' working folder: seeds.py COMMAND FOLDER TARGET...

FOLDER gets `files`, which inputs may name; the seeds and the dictionary of each target; and the
donors of the XML mutator.
"""

import re
import shutil
import sys
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

import documents
import samples

READERS = {
    "scene": ["mjcf"],
    "mjcf": ["mjcf"],
    "urdf": ["urdf"],
    "task": ["task"],
    "csv": ["log"],
    "npz": ["log"],
    "mesh": ["meshes", "asset"],
    "snapshot": ["snapshot", "mjcf"],
}


def dictionary(folders: list[str]) -> str:
    """The words in the readers' short strings."""
    words: set[str] = set()
    for folder in folders:
        for source in (documents.ROOT / "src/io" / folder).glob("*.[ch]"):
            for text in re.findall(r'(?<!include )"((?:[^"\\\n]|\\.)*)"', source.read_text()):
                if not re.search("%[-.*a-z]| (is|has|the|a) ", text):
                    words.update(re.findall(r"[!#-\[\]-~]{2,32}", text))
    return "".join(f'"{word}"\n' for word in sorted(words))


def main() -> None:
    command, folder, targets = sys.argv[1], Path(sys.argv[2]), sys.argv[3:]
    shutil.copytree(documents.ROOT / "examples", folder / "files/examples")
    (folder / "files/examples/tasks/table.csv").write_text(samples.CART_TABLE)
    (folder / "donors.xml").write_bytes(documents.donors())
    writer = samples.Writer(command, folder / "written")
    makers: dict[str, Callable[[], Iterator[bytes]]] = {
        "scene": lambda: documents.seeds("pullback"),
        "mjcf": lambda: documents.seeds("mujoco"),
        "urdf": lambda: documents.seeds("robot"),
        "task": lambda: documents.seeds("task"),
        "csv": lambda: samples.tables(writer),
        "npz": lambda: samples.archives(writer),
        "mesh": lambda: samples.meshes(writer),
        "snapshot": lambda: chain(
            samples.packed_models(), samples.snapshots(writer, folder / "files/snapshots")
        ),
    }
    for target in targets:
        (folder / f"{target}.dict").write_text(dictionary(READERS[target]))
        (folder / "seeds" / target).mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(makers[target]()):
            (folder / "seeds" / target / str(number)).write_bytes(seed)


if __name__ == "__main__":
    main()
