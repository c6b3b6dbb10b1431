"""Loading a scene, and what a model tells of its fields."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from numbers import Integral, Real

import numpy as np

from ._arguments import Array, Named, Shape, span
from ._binding import ffi, lib
from ._errors import ArgumentError, warn
from ._native import Handle, call, new_options, new_text, read_text, read_texts

Override = str | bool | float | Iterable[float]
_Path = str | os.PathLike[str]

_ROLE_NAMES = {
    lib.PB_STATE: "state",
    lib.PB_INPUT: "input",
    lib.PB_PARAMETER: "parameter",
    lib.PB_OUTPUT: "output",
}

# In a loop of `out, back = vjp(...)` the old `back` outlives the call, so two tapes take turns.
_IDLE_BATCHES = 2


class Field:
    """A named array of doubles.

    Attributes:
        name: MuJoCo's, for a rigid field.
        role: "state", "input", "parameter" or "output".
        shape: of one value.
        unit: in SI.
        bounds: (lower, upper) of every entry; infinite where there is no bound.
        labels: one for each entry of the first axis.
    """

    def __init__(self, model: Handle, number: int) -> None:
        self._model = model  # owns _info
        self._number = number
        self._info = info = lib.pb_model_field_info(model.pointer, number)
        self.name = read_text(info.name)
        self.role = _ROLE_NAMES[info.role]
        self.shape: Shape = tuple(info.shape[0 : info.rank])
        self.unit = read_text(info.unit)
        self.bounds: tuple[float, float] = (info.lower, info.upper)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        count = self.shape[0] if self.shape and self._info.labels else 0
        return tuple(read_text(self._info.labels[index]) for index in range(count))

    def __repr__(self) -> str:
        return f"<Field {self.name}: {self.role} {self.shape} [{self.unit}]>"


class Model:
    """A scene, from `load`. It never changes, and threads may share it.

    `model[name]` gives the file's values of a field, as a new array.

    Attributes:
        name: the scene's.
        timestep: the length of a step [s].
        substeps: the number of equal substeps in a step.
        fields: each `Field`, by name.
        keyframes: for each keyframe's name, a new dict of its states. That can be the `values`
            of a rollout.
    """

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        pointer = handle.pointer
        fields = [Field(handle, number) for number in range(lib.pb_model_field_count(pointer))]
        self.name = read_text(lib.pb_model_name(pointer))
        self.timestep: float = lib.pb_model_timestep(pointer)
        self.substeps: int = lib.pb_model_substeps(pointer)
        self.fields: Mapping[str, Field] = Named("field", {field.name: field for field in fields})

        self._states = {field.name: field for field in fields if field.role == "state"}
        self.keyframes: Mapping[str, dict[str, Array]] = _Keyframes(handle, self._states)
        self._state_length: int = lib.pb_model_state_length(pointer)
        self._state_layout = (
            read_text(lib.pb_version()),
            self._state_length,
            *((field.name, field.shape) for field in self._states.values()),
        )
        # Batches whose memory the next call reuses. Those with tapes are kept for `vjp`.
        self._idle_batches: deque[Handle] = deque(maxlen=_IDLE_BATCHES)
        self._idle_taped_batches: deque[Handle] = deque(maxlen=_IDLE_BATCHES)

    def __getitem__(self, name: str) -> Array:
        return _file_values(self._handle, self.fields[name], None)

    def __iter__(self) -> Iterator[str]:
        return iter(self.fields)

    def __repr__(self) -> str:
        states = "".join(f", {name} {field.shape}" for name, field in self._states.items())
        return f"<Model {self.name!r}: timestep {self.timestep:g} s{states}>"


def check_model(model: object) -> None:
    if not isinstance(model, Model):
        raise ArgumentError(f"expected a Model from load(), got {type(model).__name__}")


class _Keyframes(Named[dict[str, Array]]):
    def __init__(self, model: Handle, states: dict[str, Field]) -> None:
        names = read_texts(lib.pb_model_keyframe, model.pointer)
        super().__init__("keyframe", {name: {} for name in names})
        self._model = model
        self._states = states

    def __getitem__(self, name: str) -> dict[str, Array]:
        super().__getitem__(name)
        return {key: _file_values(self._model, field, name) for key, field in self._states.items()}


def _file_values(model: Handle, field: Field, keyframe: str | None) -> Array:
    values = np.empty(field.shape)
    at = ffi.NULL if keyframe is None else new_text(keyframe)
    call(lib.pb_model_get, model.pointer, at, field._number, *span(values))
    return values


def _number_text(name: str, value: object) -> str:
    if isinstance(value, Integral):
        return str(int(value))
    if isinstance(value, Real):
        return repr(float(value)).removesuffix(".0")
    raise ArgumentError(f"{name}: expected text, a boolean or numbers, got {value!r}")


def _override_text(name: str, value: object) -> str:
    """The value as the scene file would write it."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "enable" if value else "disable"
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return " ".join(_number_text(name, entry) for entry in value)
    return _number_text(name, value)


def load(
    path: _Path,
    *,
    lenient: bool = False,
    floating: bool = False,
    package_path: _Path | Iterable[_Path] = (),
    **overrides: Override,
) -> Model:
    """Load a scene file. What was repaired or passed over comes as a `PullbackWarning`.

    Args:
        path: the file.
        lenient: physics that is not implemented gives a warning, not an `UnsupportedError`.
        floating: the file is a URDF whose base is to be free, not fixed to the world.
        package_path: one or more further folders in which to look for a URDF's packages.
        overrides: attributes of <option> and <flag>, as text, numbers, sequences of numbers,
            or booleans for "enable" and "disable": `timestep=0.002, contact=False`.
    """
    texts = [
        (new_text(name), new_text(_override_text(name, value))) for name, value in overrides.items()
    ]
    pairs = ffi.new("pb_override[]", texts)
    options = new_options("pb_load_options *")
    options.overrides, options.override_count = pairs, len(pairs)
    options.lenient, options.floating = bool(lenient), bool(floating)
    folders = [package_path] if isinstance(package_path, str | os.PathLike) else package_path
    search_path = new_text(b":".join(os.fsencode(folder) for folder in folders))
    options.package_path = search_path
    handle = Handle(lib.pb_model_load, lib.pb_model_free, new_text(os.fsencode(path)), options)
    for message in read_texts(lib.pb_model_warning, handle.pointer):
        warn(message)
    return Model(handle)
