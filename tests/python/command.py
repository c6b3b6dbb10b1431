"""Runs the built command: $PULLBACK_COMMAND, or the `pullback` on PATH."""

import csv
import io
import json
import os
import shutil
import subprocess
from pathlib import Path

SCENES = Path(__file__).resolve().parents[2] / "examples" / "scenes"
BALL, CARTPOLE, QUADRUPED = (SCENES / f"{name}.xml" for name in ("ball", "cartpole", "quadruped"))

ODD_NAME = '=1+1, "é"\n;x'
ODD_SCENE = """<mujoco model="odd"><worldbody><body>
  <joint name="=1+1, &quot;é&quot;&#10;;x" type="slide"/><geom size="0.1"/>
</body></worldbody></mujoco>"""


def command_line(*words):
    path = os.environ.get("PULLBACK_COMMAND") or shutil.which("pullback")
    assert path, "set PULLBACK_COMMAND to the built command, or put `pullback` on PATH"
    return [path, *map(str, words)]


def pullback(*words, status=0, **options):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    result = subprocess.run(
        command_line(*words), encoding="utf-8", timeout=120, **streams | options
    )
    assert result.returncode == status, result.stderr
    return result


def pullback_json(*words, **options):
    return json.loads(pullback(*words, "--json", **options).stdout)


def read_columns(text):
    header, *rows = csv.reader(io.StringIO(text))
    assert len(set(header)) == len(header)
    return {name: [float(row[i]) for row in rows] for i, name in enumerate(header)}


def write_scene(folder, text):
    path = folder / "scene.xml"
    path.write_text(text, encoding="utf-8")
    return path
