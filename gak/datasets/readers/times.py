"""The order of time stamps. The kernels see the order of a series' points, not their spacing."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from gak.datasets.errors import DataError, quote
from gak.datasets.readers.cells import Numbers, as_number, is_missing

_SHORT_DATE = re.compile(r"(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)\b(.*)")
# The groups of a short date that are its year, month and day, in each way to read it.
_DATE_ORDERS = ((4, 3, 1), (4, 1, 3), (1, 3, 4))
_CLOCK = re.compile(r"\d+(:\d\d){1,2}([.,]\d+)?")
_ADVICE = "Write times as numbers, or as dates like 2024-01-31 14:05."


def row_times(rows: pd.DataFrame, usual_mark: str) -> np.ndarray:
    """Numbers of shape (rows,) that sort as the rows' times do, or else as their lines do."""
    if "time" not in rows:
        return rows["line"].to_numpy()
    stamps = rows["time"]
    if stamps.dtype != "category":
        return stamps.to_numpy()
    if "date" in rows:
        dates = rows["date"].astype(str).str.removesuffix(" 00:00:00")  # as a workbook has them
        stamps = (dates + " " + stamps.astype(str)).astype("category")
    return time_ranks(stamps.cat.categories.tolist(), usual_mark)[stamps.cat.codes]


def time_ranks(stamps: Sequence[str], usual_mark: str = ".") -> np.ndarray:
    """Whole numbers of shape (stamps,) that sort as the stamps do, and are equal for one time."""
    if "_" not in "".join(stamps):
        with suppress(ValueError, OverflowError):
            return _ranks(np.array(stamps, np.int64))  # floats blur nanoseconds
    if any(map(is_missing, stamps)):
        raise DataError("A row has no time.")
    is_number = [as_number(stamp) is not None for stamp in stamps]
    if all(is_number):
        numbers = Numbers(usual_mark)
        times = numbers.convert(stamps, "the times")
        numbers.check_marks()
        return _ranks(times)
    if any(is_number):
        number = quote(stamps[is_number.index(True)])
        other = quote(stamps[is_number.index(False)])
        raise DataError(f"The time {number} is a number, but {other} is not. {_ADVICE}")
    if all(map(_CLOCK.fullmatch, stamps)):
        return _ranks(np.array([_seconds(stamp) for stamp in stamps]))
    if any(map(_SHORT_DATE.fullmatch, stamps)):
        return _short_date_ranks(stamps)
    dates = _as_dates(stamps)
    if dates.hasnans:
        raise DataError(f"{quote(stamps[dates.isna().argmax()])} is not a time. {_ADVICE}")
    return _ranks(dates.asi8)


def recurs(stamp: str) -> bool:
    """Whether it lacks a date or a year, as 23:59 and Dec 31 do."""
    has_year = _SHORT_DATE.fullmatch(stamp) or re.search(r"\d{4}", stamp)
    return as_number(stamp) is None and not has_year


def wraps_around(rows: pd.DataFrame, order: np.ndarray, starts: np.ndarray) -> bool:
    """Whether a file is in order of time but for a jump from the end to the start, as at midnight.

    `order`, of shape (rows,), sorts the rows into series, which begin at `starts`. The file may
    run forwards or backwards.
    """
    if "time" not in rows or "date" in rows:
        return False
    if not all(recurs(str(stamp)) for stamp in rows["time"].unique()):
        return False
    series = np.split(order, starts[1:])
    # Once round the circle, the rows' positions fall just once if the file runs forwards.
    falls = [(np.diff(positions, append=positions[0]) < 0).sum() for positions in series]
    if all(count <= 1 for count in falls):
        return any(positions[0] > positions[-1] for positions in series)
    if falls == [len(positions) - 1 for positions in series]:
        return any(positions[0] < positions[-1] for positions in series)
    return False


def _ranks(times: np.ndarray) -> np.ndarray:
    return np.unique(times, return_inverse=True)[1]


def _seconds(clock: str) -> float:
    parts = clock.replace(",", ".").split(":")
    return sum(float(part) * 60**power for power, part in enumerate(reversed(parts)))


def _as_dates(stamps: Sequence[str]) -> pd.DatetimeIndex:
    return pd.to_datetime(stamps, format="mixed", errors="coerce", utc=True)


def _short_date_ranks(stamps: Sequence[str]) -> np.ndarray:
    """01/02/24 has three readings. All that fit every stamp must give one order."""
    readings = [_as_dates([_year_first(each, order) for each in stamps]) for order in _DATE_ORDERS]
    rankings = [_ranks(dates.asi8) for dates in readings if not dates.hasnans]
    example = quote(next(filter(_SHORT_DATE.fullmatch, stamps)))
    if not rankings:
        raise DataError(
            f"No one order of day and month fits all dates, such as {example}. {_ADVICE}"
        )
    if any((ranks != rankings[0]).any() for ranks in rankings):
        raise DataError(f"Dates such as {example} could have the day or the month first. {_ADVICE}")
    return rankings[0]


def _year_first(stamp: str, order: tuple[int, int, int]) -> str:
    """A short date as 2024-01-31, or "" if it cannot be read in this order."""
    date = _SHORT_DATE.fullmatch(stamp)
    if not date:
        return stamp
    year, month, day = (int(date[group]) for group in order)
    if year < 100:
        year += 1900 if year > 68 else 2000  # as strptime does
    # Left to itself, pandas would swap an impossible month with the day.
    return f"{year}-{month:02}-{day:02}{date[5]}" if month <= 12 and day <= 31 else ""
