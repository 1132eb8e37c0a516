"""The one error that bad data raises."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class DataError(ValueError):
    """Data that cannot be read as it stands. Where `option` is set, one of `choices` for it settles that."""

    def __init__(
        self, message: str, option: str | None = None, choices: Iterable[object] = ()
    ) -> None:
        super().__init__(message)
        self.option = option
        self.choices = list(choices)


def ask(cause: str, option: str, choices: Iterable[object]) -> DataError:
    """An error whose message ends with the option that settles it."""
    choices = list(choices)
    words = [repr(choice) for choice in choices]
    shown = " or ".join(words if len(words) <= 7 else [*words[:5], "…", words[-1]])
    return DataError(f"{cause} Set the option {option} to {shown}.", option, choices)


def quote(text: str) -> str:
    """A piece of a file, cut to fit in a message."""
    return repr(text if len(text) <= 40 else text[:40] + "…")


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put a file's name or a line's number before any DataError raised inside."""
    try:
        yield
    except DataError as error:
        error.args = (f"{place}: {error}",)
        raise


@contextmanager
def damaged(kind: str) -> Iterator[None]:
    """Report whatever a library raises on a broken file. Never call a progress callback inside."""
    try:
        yield
    except DataError:
        raise
    except Exception as error:
        raise DataError(
            f"This is not a readable {kind} ({str(error)[:120] or 'it ends early'})."
        ) from error
