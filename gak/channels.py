"""Channels' names, and how two sides are matched by them."""

from collections.abc import Sequence
from typing import Any

Names = tuple[str, ...]


def numbered_channels(count: int) -> Names:
    """What channels without names are called in a file."""
    return tuple(f"channel_{number}" for number in range(1, count + 1))


def names_in_frames(X: Any) -> Names | None:
    """The channels' names, if X is a list of DataFrames. Numbered columns have no names."""
    if not isinstance(X, list | tuple) or not X:
        return None
    columns = tuple(getattr(X[0], "columns", ()))
    return columns if columns and all(isinstance(name, str) for name in columns) else None


def positions_by_name(wanted: Sequence[str], found: Sequence[str]) -> list[int] | None:
    """Where each wanted channel is among those found. None unless each is there exactly once.

    Letter case counts only where it alone tells two channels apart, as with x and X.
    """
    if tuple(wanted) == tuple(found):
        return list(range(len(found)))
    for spelt in (str, str.casefold):
        ours = [spelt(name) for name in wanted]
        theirs = [spelt(name) for name in found]
        if len(set(ours)) == len(ours) and all(theirs.count(name) == 1 for name in ours):
            return [theirs.index(name) for name in ours]
    return None
