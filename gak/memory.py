"""Refuse work that cannot fit in memory, before the system ends the whole process for it."""

from contextlib import suppress
from pathlib import Path

import psutil

_SURELY_FREE = 2**28  # bytes
_LIMIT_OF_CONTAINER = Path("/sys/fs/cgroup/memory.max")


class TooLarge(ValueError, MemoryError):
    """The work needs more memory than is free."""


def free_bytes() -> int:
    free = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # there is no container, or it has no limit
        free = min(free, int(_LIMIT_OF_CONTAINER.read_text()))
    return free


def check_memory(numbers: float, work: str, remedy: str) -> None:
    """`numbers` is how many doubles the work holds at its peak."""
    needed = 8 * numbers
    if needed > _SURELY_FREE and needed > free_bytes():
        raise TooLarge(
            f"{work} needs about {needed / 1e9:,.1f} GB of memory, "
            f"and {free_bytes() / 1e9:,.1f} GB are free. {remedy}"
        )
