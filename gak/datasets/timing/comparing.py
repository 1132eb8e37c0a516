"""Whether new recordings' times can be compared with those of a training set."""

from gak.datasets.errors import DataError, ask
from gak.datasets.timing.grid import Grid
from gak.datasets.timing.units import NUMBERS

_OTHER_UNIT = 20  # times the rate. Days are 24 hours, and other units lie further apart.


def check_comparable(new: Grid, training: Grid) -> None:
    """Ask, unless both are in seconds, or both seem to be in one unit."""
    ratio = max(new.rate / training.rate, training.rate / new.rate)
    n_bare = [new.clock, training.clock].count(NUMBERS)
    if n_bare == 0 or training.fits(new.rate) or (n_bare == 2 and ratio < _OTHER_UNIT):
        return
    cause = (
        f"The new series have {new}, and the training set had {training}. "
        "These units cannot be compared."
    )
    if training.clock != NUMBERS:
        raise question_of_rate(cause, training)
    raise ask(
        f"{cause} Load both with the option rate, which gives the points a second. "
        "Or, if both were recorded at one rate, do without the new times.",
        "time",
        [False],
    )


def question_of_rate(cause: str, training: Grid) -> DataError:
    return ask(
        f"{cause} How many points a second has this file? Give that as the option rate, "
        "or the training set's if it is the same.",
        "rate",
        [float(f"{training.rate:.6g}")],
    )
