"""One log gives one fit, however a spreadsheet, Windows or NumPy saves it."""

import io

import numpy as np
import pytest
from command import CARTPOLE, pullback, pullback_json, read_columns

MOTION = ["--keyframe", "tilted", "--steps", 40, "--set", "ctrl=0.1", "--observe", "qpos,qvel,ctrl"]
TRUTH = ["--set", "body_mass[pole]=0.3"]


def fit(path):
    words = ["--data", path, "--fit", "body_mass[pole]", "--threads", 1]
    return pullback_json("identify", CARTPOLE, *words)["estimates"]


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    """The text that `run` writes, and its fit."""
    path = tmp_path_factory.mktemp("logs") / "run.csv"
    pullback("run", CARTPOLE, *MOTION, *TRUTH, "--output", path)
    estimates = fit(path)
    assert estimates[0]["value"] == pytest.approx(0.3, rel=1e-9)
    return path.read_text(encoding="utf-8"), estimates


def german(text):
    return text.replace(",", ";").replace(".", ",").replace("\n", "\r\n")


def quoted(text):
    return "".join('"' + line.replace(",", '","') + '"\n' for line in text.splitlines())


def by_numpy(save):
    def write(text):
        stream = io.BytesIO()
        save(stream, {name: np.array(values) for name, values in read_columns(text).items()})
        return stream.getvalue()

    return write


def save_text(stream, columns):
    np.savetxt(stream, np.column_stack(list(columns.values())), header=" ".join(columns))


def save_arrays(stream, columns):
    arrays = {"time": columns["time"], "ctrl": columns["ctrl[push]"][:, None]}
    for name in ("qpos", "qvel"):
        arrays[name] = np.array([columns[f"{name}[{j}]"] for j in ("slide", "hinge")], ">f8").T
    np.savez_compressed(stream, **arrays)


FORMS = {
    "Excel's UTF-8": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "Excel's Unicode text": lambda text: german(text).replace(";", "\t").encode("utf-16"),
    "German Excel": lambda text: f"Schwung 3 für die Übung;;\r\n;;\r\n{german(text)}".encode(
        "cp1252"
    ),
    "declared separator": lambda text: ("sep=|\n" + text.replace(",", "|")).encode(),
    "quotes and empty rows": lambda text: quoted(text).replace("\n", ",\r,,,\r").encode(),
    "savetxt": by_numpy(save_text),
    "savez_compressed": by_numpy(save_arrays),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_fit_has_the_same_bits(log, form, tmp_path):
    text, estimates = log
    path = tmp_path / "log"
    path.write_bytes(FORMS[form](text))
    assert fit(path) == estimates


def test_runs_two_formats_give_one_fit(log, tmp_path):
    pullback("run", CARTPOLE, *MOTION, *TRUTH, "--output", tmp_path / "run.npz")
    assert fit(tmp_path / "run.npz") == log[1]
