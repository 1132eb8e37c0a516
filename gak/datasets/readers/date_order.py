"""Whether a date such as 01/02/24 has its day, its month or its year first."""

import re

import numpy as np

from gak.datasets.errors import ask
from gak.datasets.timing.spacing import months, weekdays
from gak.datasets.timing.units import DAY

SHORT_DATE = re.compile(r"(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)\b(.*)")
DATE_ORDERS = ("dmy", "mdy", "ymd")


def year_first(stamp: str, order: str) -> str:
    """A short date as 2024-01-31, or "" if it cannot be read in this order."""
    date = SHORT_DATE.fullmatch(stamp)
    if not date:
        return stamp
    parts = dict(zip(order, map(int, date.group(1, 3, 4)), strict=True))
    year, month, day = parts["y"], parts["m"], parts["d"]
    if year < 100:
        year += 1900 if year > 68 else 2000  # as strptime does
    # Left to itself, pandas would swap an impossible month with the day.
    return f"{year}-{month:02}-{day:02}{date[5]}" if month <= 12 and day <= 31 else ""


def settle_order(
    readings: dict[str, np.ndarray], owners: np.ndarray, usual: str | None, example: str
) -> str | None:
    """The order that is meant, or None where all give each recording the same steps.

    readings: for each order that fits, the rows' times, of shape (rows,) as `owners` is.
    usual: the training file's order, which holds unless it is less even.
    """
    (first, times), *others = readings.items()
    if all(np.array_equal(times, each) for _, each in others):
        return first
    faults = {order: _count_uneven(each, owners) for order, each in readings.items()}
    best, second = sorted(faults, key=faults.__getitem__)[:2]
    if faults[second] > 2 * faults[best]:
        return best
    if usual in readings:
        return usual
    if all(_differ_by_a_shift(times, each, owners) for _, each in others):
        return None
    cause = f"Dates such as {example} could have the day or the month first."
    raise ask(cause, "date_order", sorted(faults, key=faults.__getitem__))


def _differ_by_a_shift(first: np.ndarray, second: np.ndarray, owners: np.ndarray) -> bool:
    shifts = (first - second).round()[np.argsort(owners, kind="stable")]
    return not np.diff(shifts)[np.diff(np.sort(owners)) == 0].any()


def _count_uneven(times: np.ndarray, owners: np.ndarray) -> float:
    """How many steps from one day to the next, within a recording, are not the usual one."""
    pairs = np.unique(np.column_stack([owners, times // DAY * DAY]), axis=0)
    is_within = np.diff(pairs[:, 0]) == 0
    days = pairs[:, 1]
    steps = (np.diff(days) / DAY)[is_within]
    if not len(steps):
        return 0
    is_over_weekend = (steps == 3) & (weekdays(days[:-1]) == 4)[is_within]
    has_many_a_day = len(times) > 2 * len(days)
    usual = 1 if has_many_a_day else np.quantile(steps, 0.5, method="lower")
    if usual < 28:
        return float(np.sum((steps != usual) & ~is_over_weekend))

    # Any run of days can be misread as one of months, but true months mostly fall on the 1st.
    month_steps = np.diff(months(days))[is_within]
    are_firsts = (months(days - DAY) < months(days)).all()
    return np.sum(month_steps != np.median(month_steps)) + (0 if are_firsts else 0.4)
