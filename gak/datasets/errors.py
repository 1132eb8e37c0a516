"""The one error that bad data raises."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from gak.text import printable

if TYPE_CHECKING:
    from gak.datasets.readers.tables.plan import Plan

OWN_FORMAT = (
    "For such data, build a gak.Dataset in a few lines of your own: "
    "see “Other formats” in the manual, docs/data.md."
)


class Answer(NamedTuple):
    """A value for one of the options of `load`."""

    option: str
    value: Any


class DataError(ValueError):
    """Data that cannot be read as it stands. A doubt is one that is returned, and not raised.

    answers: each would settle it, and the likeliest is first. `ask` ends the message with them.
    plan: how the table was read, or as much of that as was known.
    place: what the message begins with, such as a file's name.
    """

    def __init__(
        self, message: str, answers: Iterable[Answer] = (), plan: "Plan | None" = None
    ) -> None:
        super().__init__(printable(message))
        self.answers = list(answers)
        self.plan = plan
        self.place: str | None = None

    @property
    def option(self) -> str | None:
        """That of the likeliest answer."""
        return self.answers[0].option if self.answers else None

    @property
    def choices(self) -> list[Any]:
        """The values that the answers give that option."""
        return [value for option, value in self.answers if option == self.option]

    @property
    def cause(self) -> str:
        """The message without its sentence on the answers."""
        return str(self).removesuffix(_in_words(self.answers))

    def locate(self, place: str) -> None:
        """Put a file's name or a line's number before the message."""
        self.place = place
        self.args = (f"{printable(place)}: {self}",)


def ask(
    cause: str, option: str, choices: Iterable[object], plan: "Plan | None" = None
) -> DataError:
    """An error whose message ends with the option that settles it."""
    return question(cause, setting(option, choices), plan)


def question(cause: str, answers: Iterable[Answer], plan: "Plan | None" = None) -> DataError:
    """The same for answers that may set different options."""
    answers = list(answers)
    return DataError(cause + _in_words(answers), answers, plan)


def setting(option: str, values: Iterable[object]) -> list[Answer]:
    return [Answer(option, value) for value in values]


def _in_words(answers: list[Answer]) -> str:
    values: dict[str, list[str]] = {}
    for option, value in answers:
        values.setdefault(option, []).append(repr(value))
    parts = [f"{option} to {' or '.join(words)}" for option, words in values.items()]
    return f" Set the option {', or '.join(parts)}." if parts else ""


def quote(text: str) -> str:
    """A piece of a file, cut to fit in a message."""
    return repr(text if len(text) <= 40 else text[:40] + "…")


@contextmanager
def located(place: str | None) -> Iterator[None]:
    """Put a file's name or a line's number, if any, before a DataError that is raised inside."""
    try:
        yield
    except DataError as error:
        if place:
            error.locate(place)
        raise


@contextmanager
def under_plan(plan: "Plan | None") -> Iterator[None]:
    """Give the plan to any DataError raised inside that has none."""
    try:
        yield
    except DataError as error:
        error.plan = error.plan or plan
        raise


@contextmanager
def damaged(kind: str) -> Iterator[None]:
    """Report whatever a library raises on a broken file. Never report progress inside."""
    try:
        yield
    except DataError:
        raise
    except Exception as error:
        reason = str(error)[:120] or "it ends early"
        raise DataError(f"This is not a readable {kind} ({reason}).") from error
