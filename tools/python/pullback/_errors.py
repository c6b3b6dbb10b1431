"""The exceptions, one for each status of the C library, and the warning."""

import warnings

from ._binding import lib


class Error(Exception):
    """The base of the engine's exceptions. The objects that raised one stay usable."""


class ArgumentError(Error, ValueError):
    """A wrong name, shape or value."""


class UnknownNameError(ArgumentError, KeyError):
    """A wrong name that was looked up, so a KeyError too."""

    __str__ = Exception.__str__  # KeyError's would quote the message


class FileError(Error, OSError):
    """A file cannot be read."""


class SceneError(Error, ValueError):
    """A scene is malformed or physically impossible."""


class UnsupportedError(SceneError):
    """A scene needs physics that is not implemented. See `lenient` in `load`."""


class DivergenceError(Error, ArithmeticError):
    """A step gave no finite state."""


class GradientError(Error, ArithmeticError):
    """A gradient overflowed, or was not recorded."""


class OrderError(Error, RuntimeError):
    """The call does not fit what the object did before."""


class OutOfMemoryError(Error, MemoryError):
    """The system has no more memory."""


class PullbackWarning(UserWarning):
    """Loading repaired or passed over something, or a gradient is not exact."""


EXCEPTION_OF_STATUS: dict[int, type[Error]] = {
    lib.PB_ERROR_ARGUMENT: ArgumentError,
    lib.PB_ERROR_FILE: FileError,
    lib.PB_ERROR_SCENE: SceneError,
    lib.PB_ERROR_UNSUPPORTED: UnsupportedError,
    lib.PB_ERROR_DIVERGED: DivergenceError,
    lib.PB_ERROR_GRADIENT: GradientError,
    lib.PB_ERROR_ORDER: OrderError,
    lib.PB_ERROR_MEMORY: OutOfMemoryError,
}


def warn(message: str) -> None:
    """Warn at the line that called the public function which calls this."""
    warnings.warn(message, PullbackWarning, stacklevel=3)
