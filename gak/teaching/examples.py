"""Examples in named classes. Every change gives a new value, so that it can be undone."""

import unicodedata
from dataclasses import dataclass, replace
from typing import ClassVar, Generic, Self, TypeVar

from gak.datasets.errors import DataError

MAX_CLASSES = 12
MAX_EXAMPLES = 200
MAX_NAME = 30

Example = TypeVar("Example")


def tidy_name(typed: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(typed.replace("\0", " ").split()))
    if not 1 <= len(name) <= MAX_NAME:
        raise DataError(f"A class needs a name of 1 to {MAX_NAME} characters.")
    return name


@dataclass(frozen=True, eq=False)
class Examples(Generic[Example]):
    """classes: the examples of each, by its name. A class may be empty."""

    classes: dict[str, tuple[Example, ...]]

    noun: ClassVar[str]  # what messages call them
    file_name: ClassVar[str]

    def __post_init__(self) -> None:
        self.check_room(len(self.classes), self.count)

    @classmethod
    def check_room(cls, classes: int, examples: int) -> None:
        if classes > MAX_CLASSES:
            raise DataError(f"There is room for {MAX_CLASSES} classes, not {classes:,}.")
        if examples > MAX_EXAMPLES:
            raise DataError(f"There is room for {MAX_EXAMPLES} {cls.noun}, not {examples:,}.")

    @classmethod
    def opened(cls, file_name: str, content: bytes) -> Self:
        """Those in a file, such as one that `saved` has made."""
        raise NotImplementedError

    def saved(self) -> bytes:
        """The content of a file that `gak.load` reads."""
        raise NotImplementedError

    @property
    def count(self) -> int:
        return sum(map(len, self.classes.values()))

    @property
    def taught_classes(self) -> list[str]:
        return [name for name, known in self.classes.items() if known]

    def class_of(self, example: Example) -> str | None:
        """The class that has this very example, if any."""
        for name, known in self.classes.items():
            if any(each is example for each in known):
                return name
        return None

    def taught(self, name: str, example: Example) -> Self:
        """With the example in this class, and in no other."""
        rest = {
            other: tuple(each for each in known if each is not example)
            for other, known in self.classes.items()
        }
        return replace(self, classes=rest | {name: (*rest.get(name, ()), example)})

    def with_empty(self, name: str) -> Self:
        """With this class cleared or, if it is new, added."""
        return replace(self, classes=self.classes | {name: ()})

    def without(self, name: str) -> Self:
        rest = {other: known for other, known in self.classes.items() if other != name}
        return replace(self, classes=rest)

    def renamed(self, old: str, new: str) -> Self:
        classes = {new if name == old else name: known for name, known in self.classes.items()}
        return replace(self, classes=classes)

    def free_name(self, typed: str) -> str:
        """What was typed, tidied, if it can name another class."""
        name = tidy_name(typed)
        if name in self.classes:
            raise DataError(f"There is already a class called {name}.")
        return name
