"""What a visitor has taught a page, its earlier states, and what they last showed it."""

from collections import deque
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from gak.teaching.examples import Example, Examples

_MAX_UNDOS = 20

Known = TypeVar("Known", bound=Examples[Any])


@dataclass(eq=False)
class Board(Generic[Known, Example]):
    """is_sample: whether `latest` is the page's own, and so nothing to teach."""

    examples: Known
    latest: Example
    is_sample: bool = True
    earlier: deque[Known] = field(default_factory=lambda: deque(maxlen=_MAX_UNDOS))

    @property
    def known_as(self) -> str | None:
        """The class of `latest`, if it is one of the examples."""
        return self.examples.class_of(self.latest)

    def take(self, latest: Example, *, is_sample: bool = False) -> None:
        self.latest = latest
        self.is_sample = is_sample

    def change(self, examples: Known) -> None:
        self.earlier.append(self.examples)
        self.examples = examples

    def undo(self) -> None:
        if self.earlier:
            self.examples = self.earlier.pop()
