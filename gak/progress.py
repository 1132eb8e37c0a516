"""How long work reports its progress, and is cancelled."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Progress = Callable[[float], None]  # takes the fraction done, and cancels by raising
Item = TypeVar("Item")


def part_of(progress: Progress | None, start: float, stop: float) -> Progress | None:
    """The progress of a step that takes the whole from `start` to `stop`."""
    return progress and (lambda done: progress(start + done * (stop - start)))


def in_turn(
    items: Sequence[Item], progress: Progress | None
) -> Iterator[tuple[Item, Progress | None]]:
    """Each item with an equal part of the progress."""
    for done, item in enumerate(items):
        yield item, part_of(progress, done / len(items), (done + 1) / len(items))
