"""Checking what users pass, before it reaches C."""

import operator
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._binding import ffi
from ._errors import ArgumentError, UnknownNameError
from ._native import Pointer

Array = NDArray[np.float64]
Shape = tuple[int, ...]
Value = TypeVar("Value")

INT_MAX = 2**31 - 1
LONG_MAX = 2 ** (8 * ffi.sizeof("long") - 1) - 1

DOUBLES = ffi.typeof("double[]")


class Named(Mapping[str, Value]):
    """A read-only mapping that answers a wrong name with the names that would do."""

    def __init__(self, kind: str, entries: dict[str, Value]) -> None:
        self._kind = kind
        self._entries = entries

    def __getitem__(self, name: str) -> Value:
        try:
            return self._entries[name]
        except (KeyError, TypeError):
            raise unknown_name(self._kind, name, self._entries) from None

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return f"<{self._kind}{'es' if self._kind == 'mesh' else 's'}: {', '.join(self) or 'none'}>"


def unknown_name(kind: str, name: object, known: Iterable[str]) -> UnknownNameError:
    from difflib import get_close_matches  # here, to keep importing the package quick

    names = list(known)
    near = get_close_matches(str(name), names, n=1)
    hint = f"did you mean {near[0]!r}?" if near else f"there are: {', '.join(names) or 'none'}"
    return UnknownNameError(f"no {kind} named {name!r}; {hint}")


def as_names(names: str | Iterable[str]) -> Iterable[str]:
    return (names,) if isinstance(names, str) else names


def as_mapping(name: str, given: Mapping[str, ArrayLike]) -> Mapping[str, ArrayLike]:
    if not isinstance(given, dict | Mapping):
        raise ArgumentError(f"{name} must map field names to arrays, not be {type(given).__name__}")
    return given


def as_count(name: str, value: int | float, least: int, most: int = LONG_MAX) -> int:
    """A whole number in a range. A float such as 64e6 will do."""
    try:
        whole = isinstance(value, float) and value.is_integer()
        number = int(value) if whole else operator.index(value)  # type: ignore[arg-type]
    except TypeError:
        raise ArgumentError(f"{name} must be a whole number, not {value!r}") from None
    if number < least:
        raise ArgumentError(f"{name} must be at least {least}, not {number}")
    if number > most:
        raise ArgumentError(f"{name} must be at most {most}, not {number}")
    return number


def as_option(name: str, value: int | float | None, most: int = LONG_MAX) -> int:
    """A positive count, or for None the 0 that asks the library for its default."""
    return 0 if value is None else as_count(name, value, 1, most)


def as_doubles(array: NDArray[Any]) -> Array:
    """Aligned and contiguous; copied only if it must be."""
    return array.astype(np.float64, "C", copy=not array.flags.aligned)


def as_reals(name: str, value: ArrayLike) -> Array:
    """Any real numbers, as `as_doubles` gives them."""
    try:
        array = np.asarray(value)
    except (TypeError, ValueError, RuntimeError) as error:  # the last is PyTorch's
        raise ArgumentError(f"{name}: not an array of numbers ({error})") from None
    if array.dtype.kind not in "fiub":
        raise ArgumentError(f"{name}: expected real numbers, got {array.dtype.name}")
    return as_doubles(array)


def check_shape(name: str, shape: Shape, shapes: tuple[Shape, ...]) -> None:
    if shape not in shapes:
        raise ArgumentError(f"{name}: expected shape {' or '.join(map(str, shapes))}, got {shape}")


def as_array(name: str, value: ArrayLike, *shapes: Shape) -> Array:
    """`value` as `as_reals` gives it, in one of `shapes`."""
    array = as_reals(name, value)
    check_shape(name, array.shape, shapes)
    return array


def span(array: Array) -> tuple[Pointer, int]:
    """The pointer and length that C takes. The pointer keeps the array alive."""
    return ffi.from_buffer(DOUBLES, array), array.size
