"""Whether a column is a clock, a counter or a measurement, to judge by what it holds."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from gak.datasets.readers.cells import is_missing
from gak.datasets.readers.date_order import SHORT_DATE
from gak.datasets.readers.names import has_other_unit, speaks_of_time

CLOCK = "clock"
COUNTER = "counter"  # whole numbers that rise by 1
UNSURE = "unsure"
MEASUREMENT = "measurement"

_LEAST_STEPS = 8  # fewer show nothing, unless the name agrees
_MOST_FALLS = 1 / 8  # of the steps, as the clock may start again
_HUGE = 1e9  # whole numbers beyond this are seldom measured
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_STAMP = re.compile(
    r"(?i)(\d{4}([-/.])\d\d?\2\d\d?|\d{4}-\d\d$|\d+:\d\d(:\d\d)?([.,:]\d+)?( ?[ap]m)?$"
    rf"|(\w+,? )?(\d\d?[ -]{_MONTH}[ -]\d\d|{_MONTH}[ -]\d\d?,? \d|{_MONTH}[ -]\d{{4}}$))"
)


def are_dates(cells: Sequence[str]) -> bool:
    """Whether nearly all begin as a date or the time of a clock does."""
    filled = [cell for cell in cells if not is_missing(cell)]
    n_stamps = sum(bool(_STAMP.match(cell) or SHORT_DATE.fullmatch(cell)) for cell in filled)
    return n_stamps > 0.75 * len(filled)


def may_be_clock(values: np.ndarray, owners: np.ndarray, name: str) -> bool:
    """A generous test of a column's first rows, which `rise_of` must then confirm on all."""
    steps = _steps(values, owners)["value"].to_numpy()
    n_rises = np.sum(steps > 0)
    mostly_rises = n_rises > max(3 * np.sum(steps < 0), len(steps) / 30)
    return bool(mostly_rises or speaks_of_time(name) or is_even_once_sorted(values, owners))


def rise_of(
    values: np.ndarray, owners: np.ndarray, name: str, times: np.ndarray | None = None
) -> str:
    """CLOCK, COUNTER, MEASUREMENT or UNSURE. Beside the table's `times`, it is never UNSURE.

    values, owners, times: each row's number, recording and time, of shape (rows,).
    """
    is_named = speaks_of_time(name)
    table = _steps(values, owners, times)
    steps = table["value"]
    if len(steps) < (1 if is_named else _LEAST_STEPS) or np.isnan(values).mean() > 0.2:
        return MEASUREMENT
    if is_named and (steps < 0).mean() > 0.5:  # the newest row is first
        steps = -steps
    if (steps < 0).mean() > _MOST_FALLS or not (steps > 0).any():
        is_shuffled = times is None and is_even_once_sorted(values, owners)
        return CLOCK if is_shuffled else MEASUREMENT

    is_whole = not np.nansum(values % 1)
    if is_whole and (steps[steps >= 0] == 1).all() and not (is_named or has_other_unit(name)):
        return COUNTER
    if is_named:
        return CLOCK if (steps < 0).mean() < (steps > 0).mean() / 4 else MEASUREMENT
    paces = steps.groupby(table["owner"]).median()
    if (paces <= 0).any() or has_other_unit(name):
        return MEASUREMENT

    is_huge = is_whole and np.nanmin(values) > _HUGE
    if times is None:
        return _rise_alone(steps / table["owner"].map(paces), paces, is_huge)
    forwards = table[table["time"] > 0]
    keeps_time = _share_near_usual(forwards["value"] / forwards["time"], 0.02) > 0.9
    is_even = _share_near_usual(steps, 0.01) > 0.9
    is_stamp = is_huge and _share_near_usual(steps, 0.5) > 0.8 and not _is_smooth(steps)
    only_rises = (forwards["value"] < 0).mean() < 0.01
    return CLOCK if only_rises and (keeps_time or is_even or is_stamp) else MEASUREMENT


def _rise_alone(steps: pd.Series, paces: pd.Series, is_huge: bool) -> str:
    """`steps` are in units of their recording's pace."""
    has_one_pace = paces.max() < 1.25 * paces.min()
    if _share_near_usual(steps, 0.01) > 0.8:
        return CLOCK if has_one_pace or is_huge else UNSURE
    if _is_smooth(steps):
        return MEASUREMENT
    if is_huge or (has_one_pace and _share_near_usual(steps, 0.25) > 0.8):
        return CLOCK
    return UNSURE if has_one_pace and _share_near_usual(steps, 0.51) > 0.8 else MEASUREMENT


def is_even_once_sorted(values: np.ndarray, owners: np.ndarray) -> bool:
    """As a clock is, whose rows were shuffled."""
    order = np.lexsort((values, owners))
    steps = np.diff(values[order])[np.diff(owners[order]) == 0]
    is_in_order = (np.diff(values)[np.diff(owners) == 0] < 0).all()  # a falling line is no clock
    if len(steps) < _LEAST_STEPS or not steps[0] > 0 or (is_in_order and len(set(owners)) == 1):
        return False
    return bool(np.allclose(steps, steps[0], rtol=0.01, atol=0))


def wraps_around(values: np.ndarray) -> bool:
    """Whether a counter starts again as it runs out of bits, and not with each recording."""
    limit = np.nanmax(values) + 1
    falls = np.diff(values) < 0
    is_power_of_two = limit >= 8 and np.log2(limit) % 1 == 0
    has_whole_rounds = values[0] == 0 and values[-1] == limit - 1
    runs_over = falls.any() and (np.diff(values)[falls] == 1 - limit).all()
    return bool(is_power_of_two and runs_over and not has_whole_rounds)


def _steps(values: np.ndarray, owners: np.ndarray, times: np.ndarray | None = None) -> pd.DataFrame:
    """The step in the value and in the time, from each row to the next of its recording."""
    order = np.argsort(owners, kind="stable") if times is None else np.lexsort((times, owners))
    steps = np.diff(values[order])
    is_within = (np.diff(owners[order]) == 0) & np.isfinite(steps)
    columns = {"owner": owners[order][1:], "value": steps}
    if times is not None:
        columns["time"] = np.diff(times[order])
    return pd.DataFrame({name: column[is_within] for name, column in columns.items()})


def _share_near_usual(steps: pd.Series, tolerance: float) -> float:
    usual = steps.median()
    return float(((steps - usual).abs() <= tolerance * usual).mean()) if usual > 0 else 0.0


def _is_smooth(steps: pd.Series) -> bool:
    """A sum of what is measured speeds up and slows down by degrees, and a clock only jitters."""
    return bool(steps.diff().abs().mean() < 0.7 * (steps - steps.median()).abs().mean())
