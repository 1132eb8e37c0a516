"""The one error that bad data raises."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gak.datasets.readers.tables.plan import Plan


class DataError(ValueError):
    """Data that cannot be read as it stands. A doubt is one that is returned, and not raised.

    option, choices: the remedy, if there is one. It is to set the option to one of the choices.
    plan: how the table was read, or as much of that as was known.
    """

    def __init__(
        self,
        message: str,
        option: str | None = None,
        choices: Iterable[object] = (),
        plan: "Plan | None" = None,
    ) -> None:
        super().__init__(message)
        self.option = option
        self.choices = list(choices)
        self.plan = plan

    @property
    def cause(self) -> str:
        """The message without its sentence on the remedy."""
        return str(self).removesuffix(_remedy(self.option, self.choices))

    def locate(self, place: str) -> None:
        """Put a file's name or a line's number before the message."""
        self.args = (f"{place}: {self}",)


def ask(
    cause: str, option: str, choices: Iterable[object], plan: "Plan | None" = None
) -> DataError:
    """An error whose message ends with the option that settles it."""
    choices = list(choices)
    return DataError(cause + _remedy(option, choices), option, choices, plan)


def _remedy(option: str | None, choices: list[object]) -> str:
    words = [repr(choice) for choice in choices]
    if len(words) > 7:
        words = [*words[:5], "…", words[-1]]
    return f" Set the option {option} to {' or '.join(words)}."


def quote(text: str) -> str:
    """A piece of a file, cut to fit in a message."""
    return repr(text if len(text) <= 40 else text[:40] + "…")


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put a file's name or a line's number before any DataError raised inside."""
    try:
        yield
    except DataError as error:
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
