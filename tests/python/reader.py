"""Follows a page of the manual as its reader would, in the working directory."""

import contextlib
import io
import os
import re
import subprocess
import sys
import warnings
from pathlib import Path

import ranks
from command import command_line

import pullback as pb

COMPILER = [os.environ.get("CC", "cc"), "-std=c11", "-fsyntax-only", "-Wall", "-Werror"]


def outline(text):
    """Without the numbers and the spacing, which vary with the machine."""
    return " ".join(re.sub(r"-?\d[\d.]*(e[-+]\d+)?", "#", text).split())


class Reader:
    """`names` are those that the page's Python has set, and `output` is the last block's."""

    def __init__(self):
        self.names, self.output, self.scenes, self.results = {}, "", [], []
        self.extensions = []
        folders = [Path(command_line()[0]).parent, Path(sys.executable).parent, os.environ["PATH"]]
        self.environment = os.environ | ranks.SETTINGS | {"PATH": ":".join(map(str, folders))}

    def shell(self, commands):
        result = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", "\n".join(commands)],
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=1800,
        )
        assert result.returncode == 0, f"{commands}\n{result.stdout}\n{result.stderr}"
        self.output = result.stdout

    def python(self, text, place):
        with contextlib.redirect_stdout(io.StringIO()) as output:
            exec(compile(text, place, "exec"), self.names)
        self.output = output.getvalue()

    def xml(self, text):
        """Solves a task, or loads a scene and steps it once. Neither may give a warning."""
        with warnings.catch_warnings():
            warnings.simplefilter("error", pb.PullbackWarning)
            if "<task" in text:
                Path("task.xml").write_text(text, encoding="utf-8")
                self.results.append(pb.optimize("task.xml"))
            else:
                self.scenes.append(pb.loads(text, extensions=self.extensions))
                pb.Simulation(self.scenes[-1]).step()

    def c(self, text, given):
        """Compiles statements, in a function that has the `given` declarations."""
        includes = re.findall(r"(?m)^#include.*", text) or ["#include <pullback/pullback.h>"]
        body = re.sub(r"(?m)^#include.*", "", text)
        lines = ["#include <stdio.h>", *includes, f"void snippet({given}) {{", body, "}"]
        Path("snippet.c").write_text("\n".join(lines), encoding="utf-8")
        self.shell([" ".join([*COMPILER, "-Wno-unused-variable", "-Iinclude", "snippet.c"])])

    def sees(self, text):
        """Each line must be one of the output, in order; or begin one, if it ends in `...`."""
        printed = map(outline, self.output.splitlines())
        for line in filter(None, map(outline, text.splitlines())):
            pattern = re.escape(line.removesuffix(" ...")) + (".*" if line.endswith("...") else "")
            assert any(re.fullmatch(pattern, one) for one in printed), f"{line}\n{self.output}"
