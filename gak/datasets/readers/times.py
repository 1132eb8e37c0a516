"""The order of time stamps. The kernels see only the order of a series' points, not their spacing."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from gak.datasets.errors import DataError, quote
from gak.datasets.readers.cells import Numbers, as_number, is_missing

_SHORT_DATE = re.compile(r"(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)\b(.*)")
_CLOCK = re.compile(r"\d+(:\d\d){1,2}([.,]\d+)?")
_ADVICE = "Write times as numbers, or as dates like 2024-01-31 14:05."


def row_times(rows: pd.DataFrame, usual_mark: str) -> np.ndarray:
    """Numbers that sort as the rows' times do. Without times, the rows are in order."""
    if "time" not in rows or rows["time"].dtype != "category":
        return rows.get("time", rows["line"]).to_numpy()
    stamps = rows["time"]
    if "date" in rows:  # a workbook's dates have a time
        stamps = (
            rows["date"].astype(str).str.removesuffix(" 00:00:00") + " " + stamps.astype(str)
        ).astype("category")
    return time_ranks(stamps.cat.categories.tolist(), usual_mark)[stamps.cat.codes]


def time_ranks(stamps: Sequence[str], usual_mark: str = ".") -> np.ndarray:
    """Whole numbers that sort as the stamps do, and are equal where two stamps mean the same time."""
    with suppress(ValueError, OverflowError):
        if "_" not in "".join(stamps):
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
        number, other = (quote(stamps[is_number.index(kind)]) for kind in (True, False))
        raise DataError(f"The time {number} is a number, but {other} is not. {_ADVICE}")
    if all(map(_CLOCK.fullmatch, stamps)):
        return _ranks(np.array([_seconds(stamp) for stamp in stamps]))
    return _date_ranks(stamps)


def recurs(stamp: str) -> bool:
    """Whether it lacks a date or a year, as 23:59 and Dec 31 do."""
    return (
        as_number(stamp) is None
        and not _SHORT_DATE.fullmatch(stamp)
        and not re.search(r"\d{4}", stamp)
    )


def wraps_around(rows: pd.DataFrame, order: np.ndarray, starts: np.ndarray) -> bool:
    """Whether a file is in order of time but for a jump from the end to the start, as at midnight.

    `order` sorts the rows into series, which begin at `starts`. Rows may run forwards or backwards.
    """
    if (
        "time" not in rows
        or "date" in rows
        or not all(recurs(str(stamp)) for stamp in rows["time"].unique())
    ):
        return False
    rows_of = np.split(order, starts[1:])
    falls = [(np.diff(rows, append=rows[0]) < 0).sum() for rows in rows_of]  # once round the circle
    if all(count <= 1 for count in falls):
        return any(rows[0] > rows[-1] for rows in rows_of)
    backwards = all(count == len(rows) - 1 for count, rows in zip(falls, rows_of, strict=True))
    return backwards and any(rows[0] < rows[-1] for rows in rows_of)


def _ranks(times: np.ndarray) -> np.ndarray:
    return np.unique(times, return_inverse=True)[1]


def _seconds(clock: str) -> float:
    return sum(
        float(part) * 60**i for i, part in enumerate(reversed(clock.replace(",", ".").split(":")))
    )


def _date_ranks(stamps: Sequence[str]) -> np.ndarray:
    """01/02/24 has three readings. All that fit every stamp must give one order."""
    matches = [_SHORT_DATE.fullmatch(stamp) for stamp in stamps]
    short = [stamp for stamp, match in zip(stamps, matches, strict=True) if match]
    orders = []
    for groups in [(4, 3, 1), (4, 1, 3), (1, 3, 4)] if short else [()]:
        spelt = [
            _year_first(m, groups) if m else stamp for stamp, m in zip(stamps, matches, strict=True)
        ]
        dates = pd.to_datetime(spelt, format="mixed", errors="coerce", utc=True)
        if not dates.hasnans:
            orders.append(_ranks(dates.asi8))
        elif not short:
            raise DataError(f"{quote(stamps[dates.isna().argmax()])} is not a time. {_ADVICE}")
    if not orders:
        raise DataError(
            f"No one order of day and month fits all dates, such as {quote(short[0])}. {_ADVICE}"
        )
    if any((order != orders[0]).any() for order in orders):
        raise DataError(
            f"Dates such as {quote(short[0])} could have the day or the month first. {_ADVICE}"
        )
    return orders[0]


def _year_first(date: re.Match[str], groups: tuple[int, ...]) -> str:
    year, month, day = (int(date[group]) for group in groups)
    if year < 100:
        year += 1900 if year > 68 else 2000  # as strptime does
    # Left to itself, pandas would swap an impossible month with the day.
    return f"{year}-{month:02}-{day:02}{date[5]}" if month <= 12 and day <= 31 else ""
