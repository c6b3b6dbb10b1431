"""The labels of a long axis that is only numbered, as that of particles is."""

from collections.abc import Sequence
from typing import overload


class Numbers(Sequence[str]):
    """The labels "0", "1", "2", ..., made as they are read. It equals the tuple of them."""

    def __init__(self, count: int) -> None:
        self._range = range(count)

    def __len__(self) -> int:
        return len(self._range)

    @overload
    def __getitem__(self, index: int) -> str: ...

    @overload
    def __getitem__(self, index: slice) -> tuple[str, ...]: ...

    def __getitem__(self, index: int | slice) -> str | tuple[str, ...]:
        if isinstance(index, slice):
            return tuple(map(str, self._range[index]))
        return str(self._range[index])

    def __contains__(self, label: object) -> bool:
        is_number = isinstance(label, str) and len(label) < 20 and label.isdecimal()
        return is_number and str(number := int(str(label))) == label and number in self._range

    def index(self, value: object, start: int = 0, stop: int | None = None) -> int:
        if value in self and int(str(value)) in self._range[start:stop]:
            return int(str(value))
        raise ValueError(f"{value!r} is not among the labels")

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Numbers):
            return self._range == other._range
        return isinstance(other, tuple) and len(other) == len(self) and other == self[:]

    def __hash__(self) -> int:
        return hash(self[:])

    def __repr__(self) -> str:
        return f"('0', '1', ..., '{len(self) - 1}')"
