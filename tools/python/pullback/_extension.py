"""Shared libraries with forces and materials, and the headers to compile them against."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from ._binding import ffi, lib
from ._errors import ArgumentError
from ._native import Pointer, create, new_text

Libraries = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def get_include() -> str:
    """The folder that holds `pullback/extension.h`, for a compiler's -I."""
    return str(Path(__file__).parent / "include")


def library_paths(extensions: Libraries) -> tuple[str, ...]:
    """Absolute, so that they hold in another working directory."""
    try:
        listed = [extensions] if isinstance(extensions, str | os.PathLike) else extensions
        return tuple(str(Path(path).absolute()) for path in listed)
    except TypeError:
        raise ArgumentError(f"extensions takes paths of libraries, not {extensions!r}") from None


def open_libraries(paths: Sequence[str]) -> Pointer:
    """The array that C takes."""
    opened = [create(lib.pb_extension_open, new_text(os.fsencode(path))) for path in paths]
    return ffi.new("const pb_extension *[]", opened)
