"""Loading, saving and pickling a scene, and what a model tells of its fields."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Array, Named, Shape, as_array, as_mapping, span
from ._binding import ffi, lib
from ._errors import ArgumentError, warn
from ._extension import Libraries, library_paths, open_libraries
from ._labels import Numbers
from ._mesh import Mesh, read_meshes
from ._native import Handle, Pointer, call, create, new_options, new_text, read_text, read_texts

Override = str | bool | float | Iterable[float]
_Path = str | os.PathLike[str]
_Contents = str | bytes | bytearray | memoryview

_ROLE_NAMES = {
    lib.PB_STATE: "state",
    lib.PB_INPUT: "input",
    lib.PB_PARAMETER: "parameter",
    lib.PB_OUTPUT: "output",
}

# In a loop of `out, back = vjp(...)` the old `back` outlives the call, so two tapes take turns.
_IDLE_BATCHES = 2

_MOST_LISTED_ROWS = 64
_SHOWN = (".pos", ".temperature")


class Field:
    """A named array of doubles.

    Attributes:
        name: MuJoCo's, for a rigid field.
        role: "state", "input", "parameter" or "output".
        shape: of one value.
        unit: in SI.
        bounds: (lower, upper) of every entry; infinite where there is no bound.
        labels: one for each entry of the first axis. Those of particles are made as they are read.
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

        # A parameter that is one number may be given as a float.
        is_number = self.role == "parameter" and self.shape == (1,)
        self._value_shapes = (self.shape, ()) if is_number else (self.shape,)

    @cached_property
    def labels(self) -> Sequence[str]:
        count = self.shape[0] if self.shape and self._info.labels else 0
        ends = (0, count - 1) if count > _MOST_LISTED_ROWS and "." in self.name else ()
        if ends and all(read_text(self._info.labels[index]) == str(index) for index in ends):
            return Numbers(count)
        return tuple(read_text(self._info.labels[index]) for index in range(count))

    def _given(self, value: ArrayLike) -> tuple[int, Pointer, int]:
        """The field's number and one value of it, as C takes them."""
        return self._number, *span(as_array(self.name, value, *self._value_shapes))

    def __getstate__(self) -> dict[str, Any]:
        """The description alone, without the model."""
        kept = {
            name: value for name, value in vars(self).items() if name not in ("_model", "_info")
        }
        return kept | {"labels": self.labels}

    def __repr__(self) -> str:
        return f"<Field {self.name}: {self.role} {self.shape} [{self.unit}]>"


class Model:
    """A scene, from `load` or `loads`. It never changes, and threads may share it.

    `model[name]` gives the file's values of a field, as a new array. A model pickles with all its
    files, meshes included, so a worker process or another machine needs none of them. It
    needs only the libraries of its extensions, at the same paths.

    Attributes:
        name: the scene's.
        timestep: the length of a step [s].
        substeps: the number of equal substeps in a step.
        stable_substep: the longest substep [s] that keeps deformable bodies stable, with the
            file's values. It is infinite where there are none.
        fields: each `Field`, by name.
        meshes: the `Mesh` of each body that has one, by name.
        keyframes: for each keyframe's name, a new dict of its states. That can be the `values`
            of a rollout.
    """

    def __init__(self, handle: Handle, libraries: tuple[str, ...] = ()) -> None:
        self._handle = handle
        self._libraries = libraries
        pointer = handle.pointer
        fields = [Field(handle, number) for number in range(lib.pb_model_field_count(pointer))]
        self.name = read_text(lib.pb_model_name(pointer))
        self.timestep: float = lib.pb_model_timestep(pointer)
        self.substeps: int = lib.pb_model_substeps(pointer)
        self.stable_substep: float = lib.pb_model_stable_substep(pointer)
        self.fields: Mapping[str, Field] = Named("field", {field.name: field for field in fields})

        self._parameter_shapes = {
            field.name: field.shape for field in fields if field.role == "parameter"
        }
        self._field_numbers = {field.name: field._number for field in fields}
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

    @cached_property
    def meshes(self) -> Mapping[str, Mesh]:
        return Named("mesh", read_meshes(self._handle.pointer))

    def reload(self, **overrides: Override) -> "Model":
        """A new model of the same scene, with more overrides: `model.reload(timestep=0.001)`.

        The files are those that loading read, whatever has happened to them since.
        """
        pairs, _texts = _new_overrides(overrides)
        parent = self._handle.pointer
        handle = Handle(lib.pb_model_reload, lib.pb_model_free, parent, pairs, len(pairs))
        known = set(read_texts(lib.pb_model_warning, parent))
        for message in read_texts(lib.pb_model_warning, handle.pointer):
            if message not in known:
                warn(message)
        return Model(handle, self._libraries)

    def save(self, path: _Path, values: Mapping[str, ArrayLike] | None = None) -> None:
        """Write a scene that loads to this model, bit for bit, with other values for some fields.

        The scene extends the original by a relative path, and sets the entries that differ. If
        the original is not on the disk as it was loaded, copies of its files go in a folder
        beside the scene. No file that the scene needs is ever overwritten.

        Args:
            path: the new scene.
            values: parameters, and the start of states and inputs, each in its field's shape.
        """
        given = [
            self.fields[name]._given(value)
            for name, value in as_mapping("values", {} if values is None else values).items()
        ]
        listed = ffi.new("pb_values[]", given)
        call(lib.pb_model_save, self._handle.pointer, _new_path(path), listed, len(given))

    def __reduce__(self) -> tuple[Any, ...]:
        length = ffi.new("size_t *")
        packed = create(lib.pb_model_pack, self._handle.pointer, length)
        try:
            return _unpack, (ffi.buffer(packed, length[0])[:], *self._libraries)
        finally:
            lib.pb_pack_free(packed)

    def __copy__(self) -> "Model":
        return self

    def __deepcopy__(self, _memo: object) -> "Model":
        return self

    def __getitem__(self, name: str) -> Array:
        return _file_values(self._handle, self.fields[name], None)

    def __iter__(self) -> Iterator[str]:
        return iter(self.fields)

    def __repr__(self) -> str:
        shown = [*self._states.values(), *filter(None, [self.fields.get("ctrl")])]
        shown = [field for field in shown if "." not in field.name or field.name.endswith(_SHOWN)]
        shapes = "".join(f", {field.name} {field.shape}" for field in shown if all(field.shape))
        substeps = f" in {self.substeps} substeps" if self.substeps > 1 else ""
        return f"<Model {self.name!r}: timestep {self.timestep:g} s{substeps}{shapes}>"


def _unpack(packed: bytes, *libraries: str) -> Model:
    """Pickles name this function, so it keeps its name and its module."""
    data = ffi.from_buffer(packed)
    opened = open_libraries(libraries)
    handle = Handle(lib.pb_model_unpack, lib.pb_model_free, data, len(data), opened, len(opened))
    return Model(handle, libraries)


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

    def __reduce__(self) -> tuple[Any, ...]:
        return Named, ("keyframe", dict(self))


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


def _new_overrides(overrides: Mapping[str, Override]) -> tuple[Pointer, object]:
    """The array that C takes, and what must live as long as it."""
    texts = [
        (new_text(name), new_text(_override_text(name, value))) for name, value in overrides.items()
    ]
    return ffi.new("pb_override[]", texts), texts


def _path_bytes(path: _Path) -> bytes:
    try:
        return os.fsencode(path)
    except TypeError:
        raise ArgumentError(f"expected a path, got {type(path).__name__}") from None


def _new_path(path: _Path) -> Pointer:
    return new_text(_path_bytes(path))


def _as_bytes(name: str, contents: _Contents) -> bytes:
    if isinstance(contents, str):
        return contents.encode("utf-8", "surrogateescape")
    if isinstance(contents, bytes | bytearray | memoryview):
        return bytes(contents)
    raise ArgumentError(f"{name}: expected text or bytes, got {type(contents).__name__}")


def _new_assets(assets: Mapping[str, _Contents] | None) -> tuple[Pointer, object]:
    """The array that C takes, and what must live as long as it."""
    if not isinstance(assets, Mapping | None):
        raise ArgumentError(f"assets must map file names to bytes, not be {type(assets).__name__}")
    files = [(name, _as_bytes(name, contents)) for name, contents in (assets or {}).items()]
    items = [(_new_path(name), ffi.from_buffer(data), len(data)) for name, data in files]
    return ffi.new("pb_asset[]", items), items


def _load(
    path: _Path,
    text: Pointer,
    assets: Mapping[str, _Contents] | None,
    lenient: bool,
    floating: bool,
    package_path: _Path | Iterable[_Path],
    libraries: Sequence[str],
    overrides: Mapping[str, Override],
) -> Handle:
    pairs, _texts = _new_overrides(overrides)
    files, _contents = _new_assets(assets)
    folders = [package_path] if isinstance(package_path, str | os.PathLike) else package_path
    search_path = new_text(b":".join(_path_bytes(folder) for folder in folders))
    options = new_options("pb_load_options *")
    options.overrides, options.override_count = pairs, len(pairs)
    options.assets, options.asset_count = files, len(files)
    opened = open_libraries(libraries)
    options.extensions, options.extension_count = opened, len(opened)
    options.lenient, options.floating = bool(lenient), bool(floating)
    options.text, options.package_path = text, search_path
    return Handle(lib.pb_model_load, lib.pb_model_free, _new_path(path), options)


def load(
    path: _Path,
    *,
    assets: Mapping[str, _Contents] | None = None,
    lenient: bool = False,
    floating: bool = False,
    package_path: _Path | Iterable[_Path] = (),
    extensions: Libraries = (),
    **overrides: Override,
) -> Model:
    """Load a scene file. What was repaired or passed over comes as a `PullbackWarning`.

    Args:
        path: the file: MJCF, URDF or a pullback scene.
        assets: files in memory, such as meshes and includes. Each stands for every path that
            ends in its name, as "foot.stl" does for "meshes/foot.stl", and comes before the disk.
        lenient: physics that is not implemented gives a warning, not an `UnsupportedError`.
        floating: the file is a URDF whose base is to be free, not fixed to the world.
        package_path: one or more further folders in which to look for a URDF's packages.
        extensions: shared libraries whose forces and materials the scene may name. Their code runs.
        overrides: attributes of <option> and <flag>, as text, numbers, sequences of numbers,
            or booleans for "enable" and "disable": `timestep=0.002, contact=False`.
            `substeps="auto"` takes the fewest that are stable.
    """
    if isinstance(path, str) and path.strip().startswith("<") and path.strip().endswith(">"):
        raise ArgumentError("load() takes a path: give a scene's text to loads()")
    libraries = library_paths(extensions)
    handle = _load(path, ffi.NULL, assets, lenient, floating, package_path, libraries, overrides)
    for message in read_texts(lib.pb_model_warning, handle.pointer):
        warn(message)
    return Model(handle, libraries)


def loads(
    text: str | bytes,
    *,
    assets: Mapping[str, _Contents] | None = None,
    path: _Path = "<string>",
    lenient: bool = False,
    floating: bool = False,
    package_path: _Path | Iterable[_Path] = (),
    extensions: Libraries = (),
    **overrides: Override,
) -> Model:
    """Load a scene from its text. The other arguments are those of `load`.

    Args:
        text: MJCF, URDF or a pullback scene.
        path: what messages call the text. Files that are not among the assets are looked for
            beside it, so by default in the working directory.
    """
    contents = new_text(_as_bytes("text", text))
    libraries = library_paths(extensions)
    handle = _load(path, contents, assets, lenient, floating, package_path, libraries, overrides)
    for message in read_texts(lib.pb_model_warning, handle.pointer):
        warn(message)
    return Model(handle, libraries)
