"""The even grid that a set's recordings are brought to, before any step."""

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gak.datasets import limits
from gak.datasets.timing.spacing import is_even, long_gaps, months, spacings, weekdays
from gak.datasets.timing.units import DATES, DAY, HOUR, MONTH, NUMBERS, rate_in_words
from gak.regridding import ROUNDING, nearest, regridded

if TYPE_CHECKING:
    from gak.datasets.dataset import Dataset


class Points(NamedTuple):
    """A recording, or a part of one, on the grid."""

    values: np.ndarray
    times: np.ndarray
    sources: np.ndarray  # for each point, the position of the nearest one before


@dataclass(frozen=True)
class Grid:
    """So many points per unit of time, on one of the `CLOCKS`."""

    rate: float
    clock: str

    def __str__(self) -> str:
        return rate_in_words(self.rate, self.clock)

    @property
    def only_counts(self) -> bool:
        """Whether the times are 0, 1, 2 or the like, which say nothing of a real rate."""
        return self.clock == NUMBERS and self.rate == 1

    def fits(self, rate: float) -> bool:
        """Whether points at this rate are as good as on the grid. Months differ in length."""
        is_in_months = self.clock == DATES and self.rate < 1 / (27 * DAY)
        return abs(rate / self.rate - 1) <= (0.1 if is_in_months else 0.01)

    def changes(self, data: "Dataset") -> dict[str, Any]:
        """The fields of a set with times, once it is on the grid. Long gaps stay open."""
        assert data.times is not None
        own = spacings(data.times, data.clock)
        growth = [max(1, spacing * self.rate) for spacing in own]
        limits.check_counts(values=int(np.dot([x.size for x in data.series], growth)))
        evened = [self._recording(data, at, spacing) for at, spacing in enumerate(own)]
        if all(each is None for each in evened):
            return {"grid": self}

        points = [
            each or Points(x, times, np.arange(len(x)))
            for each, x, times in zip(evened, data.series, data.times, strict=True)
        ]
        return data.points_at(range(len(points)), [each.sources for each in points]) | {
            "series": [each.values for each in points],
            "times": [each.times for each in points],
            "grid": self,
        }

    def _recording(self, data: "Dataset", at: int, spacing: float) -> Points | None:
        """None if it is on the grid already."""
        assert data.times is not None
        times = data.times[at]
        if is_even(times) and (len(times) == 1 or self.fits((len(times) - 1) / np.ptp(times))):
            return None
        local = data.local_times(at)
        edges = [0, *(np.flatnonzero(long_gaps(times, spacing, data.clock)) + 1), len(times)]
        parts = []
        for start, stop in pairwise(edges):
            within = slice(start, stop)
            part = self.evened(data.series[at][within], times[within], local[within], spacing)
            parts.append(part._replace(sources=part.sources + start))
        return Points(*map(np.concatenate, zip(*parts, strict=True)))

    def evened(
        self, values: np.ndarray, times: np.ndarray, local: np.ndarray, spacing: float
    ) -> Points:
        """Points without a long gap, which are usually `spacing` apart."""
        is_at_rate = self.fits(1 / spacing)
        if is_at_rate and is_even(times):
            return Points(values, times, np.arange(len(times)))

        # Hours and less are counted in real time, where the clocks skip none.
        by_calendar = is_at_rate and self.clock == DATES and spacing > 1.5 * HOUR
        positions = _calendar_positions(local, spacing) if by_calendar else None
        if positions is None:
            positions = (times - times[0]) * self.rate
            # The last point stands for a whole step, so a second of points stays a second.
            count = max(1, int(positions[-1] + spacing * self.rate + 0.5 - ROUNDING))
            new_times = times[0] + np.arange(count) / self.rate
        else:
            count = int(positions[-1]) + 1
            new_times = np.interp(np.arange(count), positions, times)
        sources = nearest(positions, np.arange(count))
        return Points(regridded(positions, values, count), new_times, sources)


def _calendar_positions(local: np.ndarray, spacing: float) -> np.ndarray | None:
    """Whole numbers that count months, working days or steps of the wall clock, if any fit."""
    if spacing > 27 * DAY:
        positions = (months(local) - months(local[:1])) / round(spacing / MONTH)
    elif abs(spacing / DAY - 1) < 0.05 and _rest_on_some_weekday(local):
        return np.arange(len(local), dtype=float) if np.diff(local).min() > DAY / 2 else None
    else:
        positions = (local - local[0]) / np.median(np.diff(local)).clip(spacing / 2)
    is_whole = (positions % 1 == 0).all() and (np.diff(positions) > 0).all()
    return positions if is_whole else None


def _rest_on_some_weekday(days: np.ndarray) -> bool:
    seen = set(weekdays(days).tolist())
    span = np.ptp(days) / DAY
    skips_a_weekend = seen.isdisjoint({5, 6}) and weekdays(days[0]) + span > 6
    return bool(skips_a_weekend or (len(seen) < 7 and span >= 28))
