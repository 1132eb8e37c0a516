"""One clock for all of a set's series, with what the option `rate` says."""

from collections.abc import Callable

import numpy as np

from gak.datasets.dataset import Dataset
from gak.datasets.errors import DataError, ask
from gak.datasets.readers.options import Options
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.stamps import Stamps
from gak.datasets.timing.comparing import check_comparable, question_of_rate
from gak.datasets.timing.grid import Grid
from gak.datasets.timing.spacing import usual_rate, usual_spacing
from gak.datasets.timing.units import NUMBERS, SECONDS, rate_in_words

_SAME_RATE = 0.1  # A sensor's true rate is seldom just the one that it was set to.


def seconds_per_unit(raw: RawSet, options: Options) -> float | None:
    """What a rate makes of the file's bare numbers. A new file counts as the training file did."""
    if options.rate is None:
        return options.like.seconds_per_unit if options.like else None
    spacing = _of_kind(raw, usual_spacing, are_bare=True)
    return spacing and 1 / (spacing * options.rate)


def with_rate(raw: RawSet, options: Options, unit: float | None) -> list[Stamps | None]:
    """Each series' stamps, with seconds for bare numbers, and for none, where a rate is known."""
    _check_given_rate(raw, options)
    rate = options.given_or_remembered("rate")

    def in_seconds(x: np.ndarray, stamps: Stamps | None) -> Stamps | None:
        if stamps is None:
            return rate and Stamps(np.arange(len(x)) / rate, SECONDS)
        return Stamps(stamps.times * unit, SECONDS) if unit and stamps.clock == NUMBERS else stamps

    stamps = list(map(in_seconds, raw.series, raw.stamps))
    _check_one_kind(stamps, raw.places)
    return stamps


def check_against_training(data: Dataset, options: Options) -> None:
    """Ask, where a model could not tell how the new file's rate compares with its own."""
    training = options.training_grid
    if training is None or data.preparation:
        return
    if data.rate:
        check_comparable(Grid(data.rate, data.clock), training)
    elif data.times is None and options.time is not False and not training.only_counts:
        raise question_of_rate(f"It has no times, and the training set had {training}.", training)


def _of_kind(raw: RawSet, measure: Callable[..., float | None], are_bare: bool) -> float | None:
    times = [each.times for each in raw.stamps if each and (each.clock == NUMBERS) == are_bare]
    clock = NUMBERS if are_bare else SECONDS
    return measure([np.sort(each) for each in times], clock) if times else None


def _check_given_rate(raw: RawSet, options: Options) -> None:
    own = options.rate and _of_kind(raw, usual_rate, are_bare=False)
    if own and options.rate and abs(own / options.rate - 1) > _SAME_RATE:
        raise DataError(
            f"The option rate is {options.rate:g}, but the file's own times give "
            f"{rate_in_words(own, SECONDS)}. Leave it out, or set the option time to False if "
            "those times are wrong. To thin a set, call its at_rate."
        )


def _check_one_kind(stamps: list[Stamps | None], places: list[str]) -> None:
    def kind(each: Stamps | None) -> str:
        if each is None:
            return "no times"
        return "times without a unit" if each.clock == NUMBERS else "times in seconds"

    kinds = list(map(kind, stamps))
    odd = next((at for at, each in enumerate(kinds) if each != kinds[0]), None)
    if odd is not None:
        cause = (
            f"There are {kinds[0]} in {places[0]}, but {kinds[odd]} in {places[odd]}. "
            "Give the points a second as the option rate, or do without times."
        )
        raise ask(cause, "time", [False])
