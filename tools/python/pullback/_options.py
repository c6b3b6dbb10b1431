"""Keywords of a call, checked and put in the library's option struct."""

from collections.abc import Iterable, Sequence
from typing import get_args

import numpy as np

from ._arguments import as_names
from ._binding import ffi
from ._errors import ArgumentError
from ._native import Pointer, new_options, new_text


class Options:
    """A pb_identify_options, and all that it points to."""

    def __init__(self) -> None:
        self.pointer = new_options("pb_identify_options *")
        self._kept: list[object] = []

    def keep(self, pointer: Pointer) -> Pointer:
        self._kept.append(pointer)
        return pointer

    def text(self, name: str, text: object) -> Pointer:
        if not isinstance(text, str):
            raise ArgumentError(f"{name} takes text, not {text!r}")
        return self.keep(new_text(text))

    def set_list(self, member: str, count: str, kind: str, items: Sequence[object]) -> None:
        setattr(self.pointer, member, self.keep(ffi.new(f"{kind}[]", items)))
        setattr(self.pointer, count, len(items))

    def set_texts(self, member: str, texts: str | Iterable[str]) -> None:
        items = [self.text(member, text) for text in as_names(texts)]
        self.set_list(member, f"{member}_count", "char *", items)


def as_number(name: str, value: object, default: float | None = None) -> float:
    if value is None and default is not None:
        return default
    if not isinstance(value, int | float | np.integer | np.floating):
        raise ArgumentError(f"{name} must be a number, not {value!r}")
    return float(value)


def as_positive(name: str, value: float | None) -> float:
    if value is not None and not as_number(name, value) > 0:
        raise ArgumentError(f"{name} must be above 0, not {value}")
    return as_number(name, value, 0)


def as_pair(name: str, value: object) -> tuple[object, object]:
    if not isinstance(value, tuple | list | np.ndarray) or len(value) != 2:
        raise ArgumentError(f"{name} must be a pair, not {value!r}")
    return value[0], value[1]


def as_choice(name: str, value: str, kinds: object) -> int:
    if value not in get_args(kinds):
        raise ArgumentError(f"{name} is {value!r}, and must be one of {get_args(kinds)}")
    return get_args(kinds).index(value)
