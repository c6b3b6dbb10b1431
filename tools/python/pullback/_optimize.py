from ._job import Progress

__all__ = ["Progress"]
