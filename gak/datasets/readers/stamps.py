"""From a file's time stamps to times, in seconds where the unit is known."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gak.datasets.errors import DataError, quote
from gak.datasets.readers.cells import Numbers, as_number, is_missing
from gak.datasets.readers.date_order import DATE_ORDERS, SHORT_DATE, settle_order, year_first
from gak.datasets.timing.units import DATES, DAY, HOUR, NUMBERS, SECONDS

ADVICE = "Write times as numbers, or as dates like 2024-01-31 14:05."
_CLOCK = re.compile(r"\d+(:\d\d){1,2}([.,]\d+)?")
_COLON_BEFORE_MILLIS = re.compile(r"(?<=\d:\d\d:\d\d):(?=\d{3}$)")
_ZONE = re.compile(r"(.*:\d\d(?:[.,]\d+)?(?: ?[AP]M)?) ?(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?")
_MAY_HAVE_ZONE = re.compile(r":[^\n]*[+-]\d[\d:]*\n")
_UNIX_SECONDS = (7.9e8, 2.5e9)  # 1995 to 2049. Any other number is no date.
_COMPACT_DATES = {6: "%Y%m", 8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
_FINEST_AS_DATES = 5e-5  # seconds. Floats that count from 1970 would blur finer steps.


class Stamps(NamedTuple):
    """Times (points,) on one of the `CLOCKS`, as a Dataset has them.

    date_order: how dates such as 01/02/2024 were read, where that was settled.
    """

    times: np.ndarray
    clock: str
    utc_offsets: np.ndarray | None = None
    date_order: str | None = None

    def at(self, index: Any) -> "Stamps":
        offsets = None if self.utc_offsets is None else self.utc_offsets[index]
        return self._replace(times=self.times[index], utc_offsets=offsets)


class Hints(NamedTuple):
    """What is known of some stamps from outside them.

    unit: in seconds, as the header gives it. 0 says that numbers are in a unit of their own.
    date_order: as the option gives it. usual_order: that of the training file.
    """

    usual_mark: str = "."
    unit: float | None = None
    date_order: str | None = None
    usual_order: str | None = None


def read_stamps(column: pd.Series, owners: np.ndarray, hints: Hints) -> Stamps:
    """A column of texts, numbers, dates or durations. `owners` numbers each row's recording."""
    if column.dtype.kind == "M":
        return _of_dates(pd.DatetimeIndex(column))
    if column.dtype.kind == "m":
        return Stamps(_in_seconds(pd.TimedeltaIndex(column)), SECONDS)
    if column.dtype.kind in "iuf":
        return _of_numbers(column.to_numpy(), hints.unit)
    texts = pd.Categorical(column)
    return _of_texts(texts.categories.tolist(), texts.codes, owners, hints)


def recurs(stamp: str) -> bool:
    """Whether it lacks a date or a year, as 23:59 and Dec 31 do."""
    without_clock = re.sub(r":\d\d[\d:.,+-]*", "", stamp)
    has_year = SHORT_DATE.fullmatch(stamp) or re.search(r"\d{4}", without_clock)
    return as_number(stamp) is None and not has_year


def _of_texts(texts: list[str], codes: np.ndarray, owners: np.ndarray, hints: Hints) -> Stamps:
    """Each distinct text is read once. `codes` says which one each row has."""
    numbers = _as_numbers(texts, hints.usual_mark)
    if numbers is not None:
        return _of_numbers(numbers, hints.unit).at(codes)
    if _COLON_BEFORE_MILLIS.search(texts[0]):
        texts = [_COLON_BEFORE_MILLIS.sub(".", text) for text in texts]
    if all(map(_CLOCK.fullmatch, texts)):
        return Stamps(_clock_seconds(texts)[codes], SECONDS)
    if any(map(SHORT_DATE.fullmatch, texts)):
        return _of_short_dates(texts, codes, owners, hints)

    stamps = _parsed(texts)
    if np.isnan(stamps.times).any():
        raise DataError(f"{quote(texts[np.isnan(stamps.times).argmax()])} is not a time. {ADVICE}")
    return (_undated(stamps) if recurs(texts[0]) else stamps).at(codes)


def _as_numbers(texts: list[str], usual_mark: str) -> np.ndarray | None:
    if "_" not in "".join(texts):
        with suppress(ValueError, OverflowError):
            return np.array(texts, np.int64)  # floats blur nanoseconds
    if any(map(is_missing, texts)):
        raise DataError("A row has no time.")
    is_number = [as_number(text) is not None for text in texts]
    if not any(is_number):
        return None
    if not all(is_number):
        number = quote(texts[is_number.index(True)])
        other = quote(texts[is_number.index(False)])
        raise DataError(f"The time {number} is a number, but {other} is not. {ADVICE}")
    numbers = Numbers(usual_mark)
    times = numbers.convert(texts, "the times")
    numbers.check_marks()
    return times


def _of_numbers(numbers: np.ndarray, unit: float | None) -> Stamps:
    """Unix stamps are known by their size, and so are dates such as 20240131."""
    if not (np.abs(numbers.astype(float)) < 1e150).all():
        raise DataError(f"A time is infinite, or far too large. {ADVICE}")
    low, high = _UNIX_SECONDS
    for each in (1, 1e-3, 1e-6, 1e-9):
        if unit in (None, each) and low <= numbers.min() * each and numbers.max() * each <= high:
            return _since_1970(numbers, round(1 / each))
    dates = _compact_dates(numbers) if unit is None else None
    if dates is not None:
        return _of_dates(dates)
    if numbers.dtype.kind != "f" and numbers.max() > 2**53:
        numbers = numbers - numbers.min()
    if not unit:
        return Stamps(numbers.astype(float), NUMBERS)
    return Stamps(numbers / round(1 / unit) if unit < 1 else numbers * float(unit), SECONDS)


def _compact_dates(numbers: np.ndarray) -> pd.DatetimeIndex | None:
    first = f"{numbers.min():.0f}"
    if len(first) not in _COMPACT_DATES or first[:2] not in ("19", "20") or (numbers % 1).any():
        return None
    texts = numbers.astype(np.int64).astype(str)
    dates = pd.to_datetime(texts, format=_COMPACT_DATES[len(first)], errors="coerce")
    return None if dates.hasnans else dates


def _since_1970(ticks: np.ndarray, per_second: int) -> Stamps:
    steps = np.diff(np.sort(ticks[:1000]))
    if steps.any() and np.median(steps[steps > 0]) < _FINEST_AS_DATES * per_second:
        return Stamps((ticks - ticks.min()) / per_second, SECONDS)
    return Stamps(ticks // per_second + ticks % per_second / per_second, DATES)


def _ticks_per_second(times: pd.DatetimeIndex | pd.TimedeltaIndex) -> int:
    return int(np.timedelta64(1, "s") // np.timedelta64(1, times.unit))


def _in_seconds(durations: pd.TimedeltaIndex) -> np.ndarray:
    return durations.asi8 / _ticks_per_second(durations)


def _of_dates(dates: pd.DatetimeIndex) -> Stamps:
    stamps = _since_1970(dates.asi8, _ticks_per_second(dates))
    if dates.tz is None:
        return stamps
    return _with_offsets(stamps, _in_seconds(dates.tz_localize(None) - dates.tz_convert(None)))


def _with_offsets(stamps: Stamps, offsets: np.ndarray) -> Stamps:
    has_zone = stamps.clock == DATES and offsets.any()
    return stamps._replace(utc_offsets=offsets) if has_zone else stamps


def _parsed(texts: Sequence[str]) -> Stamps:
    """Dates in any spelling that pandas knows, with NaN for the rest."""
    offsets = np.zeros(len(texts))
    if _MAY_HAVE_ZONE.search("\n".join(texts) + "\n"):  # pandas forgets zones that differ
        texts, zones = zip(*map(_without_zone, texts), strict=True)
        offsets = np.array(zones, float)
    dates = pd.to_datetime(list(texts), format="mixed", errors="coerce", utc=True)
    if dates.hasnans:
        return Stamps(np.where(dates.isna(), np.nan, 0), DATES)
    stamps = _of_dates(dates - pd.to_timedelta(offsets.astype(int), unit="s"))
    return _with_offsets(stamps, offsets)


def _without_zone(text: str) -> tuple[str, int]:
    """The wall clock's time, and the seconds that it is ahead of UTC."""
    match = _ZONE.fullmatch(text)
    if not match:
        return text, 0
    local, sign, hours, minutes = match.groups()
    return local, int(f"{sign}1") * (int(hours) * HOUR + int(minutes or 0) * 60)


def _undated(stamps: Stamps) -> Stamps:
    """Seconds from the first midnight, where the day itself is not known."""
    local = stamps.times + (0 if stamps.utc_offsets is None else stamps.utc_offsets)
    first = stamps.times.argmin()
    return Stamps(stamps.times - stamps.times[first] + local[first] % DAY, SECONDS)


def _clock_seconds(texts: list[str]) -> np.ndarray:
    """14:05 is hours and minutes, unless some stamp has a fraction or goes past 24."""
    parts = [[float(part) for part in text.replace(",", ".").split(":")] for text in texts]
    is_of_a_day = all(each[0] <= 24 and each[1] % 1 == 0 for each in parts)
    if is_of_a_day:
        parts = [[*each, 0][:3] for each in parts]
    return np.array([np.polyval(each, 60) for each in parts])


def _of_short_dates(
    texts: list[str], codes: np.ndarray, owners: np.ndarray, hints: Hints
) -> Stamps:
    """01/02/24 has three readings, of which the evenly spaced one is meant."""
    example = quote(next(filter(SHORT_DATE.fullmatch, texts)))
    readings = {}
    for order in [hints.date_order] if hints.date_order else DATE_ORDERS:
        stamps = _parsed([year_first(text, order) for text in texts])
        if not np.isnan(stamps.times).any():
            readings[order] = stamps.at(codes)
    if not readings:
        given = hints.date_order
        cause = f"The order {given} does not fit" if given else "No one order of day and month fits"
        raise DataError(f"{cause} all dates, such as {example}. {ADVICE}")

    times = {order: stamps.times for order, stamps in readings.items()}
    meant = settle_order(times, owners, hints.usual_order, example)
    if meant is None:
        return _undated(next(iter(readings.values())))
    return readings[meant]._replace(date_order=meant)
