"""Windows that follow the calendar: days from midnight, and weeks from Monday."""

from typing import TYPE_CHECKING

import numpy as np

from gak.datasets import limits
from gak.datasets.segments import Cuts
from gak.datasets.timing.spacing import weekdays
from gak.datasets.timing.units import DAY, WEEK, parse_duration, seconds_in

if TYPE_CHECKING:
    from gak.datasets.dataset import Dataset

_FIRST_MONDAY = 4 * DAY  # of 1970


def is_whole_days(duration: str) -> bool:
    """As 1d and 2w are. 24h is not: it is as long on the day when the clocks change."""
    number, unit = parse_duration(duration)
    return unit >= DAY and number % 1 == 0


def calendar_windows(
    data: "Dataset", segments: Cuts, duration: str, step: str
) -> tuple[Cuts, np.ndarray]:
    """The windows that the segments cover, and for each the position of its segment.

    A window has the points that lie in it by the wall clock, so a day may have 23 or 25 hours.
    """
    spacing = 1 / (data.rate or 1)
    found = []
    for at, (owner, start, stop) in enumerate(zip(*segments, strict=True)):
        # The wall clock repeats an hour, but never goes back to an earlier day.
        local = np.maximum.accumulate(data.local_times(owner, slice(start, stop)))
        beginnings = _beginnings(local, spacing, duration, step)
        # A stamp that is a moment early still belongs to its day.
        edges = np.array([beginnings, beginnings + seconds_in(duration)]) - spacing / 100
        starts, stops = start + np.searchsorted(local, edges)
        found.append(np.array([np.full(len(starts), at), starts, stops])[:, starts < stops])
    which, starts, stops = np.concatenate(found, axis=1)
    return Cuts(segments.owners[which], starts, stops), which


def _beginnings(local: np.ndarray, spacing: float, duration: str, step: str) -> np.ndarray:
    """The local times at which those windows begin that lack no point at either end."""
    length, unit = seconds_in(duration), parse_duration(duration)[1]
    earliest = local[0] - 0.99 * spacing
    latest = local[-1] + 1.01 * spacing
    if spacing > DAY / 2 and weekdays(local).max() == weekdays(local[-1]) == 4:
        latest += 2 * DAY  # a week of working days is whole on Friday

    apart = seconds_in(step)
    beat = WEEK if unit == WEEK and apart >= WEEK else min(apart, DAY)
    first = _FIRST_MONDAY + np.ceil((earliest - _FIRST_MONDAY) / beat) * beat
    count = max(0, int((latest - length - first) // apart) + 1)
    limits.check_counts(series=count)
    return first + apart * np.arange(count)
