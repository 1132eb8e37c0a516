"""A series as it is drawn: against its times where it has some, and else against its points."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from gak.datasets import Dataset
from gak.datasets.timing.grid import Grid
from gak.datasets.timing.spacing import long_gaps, usual_spacing
from gak.datasets.timing.units import DATES, DAY, HOUR, NUMBERS
from gak.figures.style import MAX_DRAWN_POINTS, axis, joined

# Each unit, and the seconds that a series must last to be drawn in it.
_UNITS = (("days", DAY, 2 * DAY), ("h", HOUR, 2 * HOUR), ("min", 60, 120), ("s", 1, 0.5))


@dataclass(frozen=True)
class TimeAxis:
    """What a set's series are drawn against.

    unit: so much of the set's times is 1 on the axis. None counts the points.
    is_shared: whether all series begin at one time. If not, each is drawn from its own start.
    """

    title: str = "point"
    unit: float | None = None
    is_shared: bool = False
    shows_dates: bool = False

    @classmethod
    def of(cls, data: Dataset) -> "TimeAxis":
        if data.times is None or data.rate is None or Grid(data.rate, data.clock).only_counts:
            return cls()
        is_shared = len({times[0] for times in data.times}) == 1
        if data.clock == NUMBERS:
            return cls("time" if is_shared else "time passed", 1, is_shared)
        if data.clock == DATES and is_shared:
            return cls("date", 1, is_shared, shows_dates=True)
        longest = max(times[-1] - times[0] for times in data.times)
        fitting = (cls(f"time ({name})", unit) for name, unit, least in _UNITS if longest > least)
        return next(fitting, cls("time (ms)", 1e-3))

    def curve(self, data: Dataset, at: int) -> "Curve":
        """The set's series at this position."""
        values = data.series[at]
        if self.unit is None or data.times is None:
            return Curve.by_point(values)
        times = data.times[at]
        spacing = usual_spacing([times], data.clock) or 1
        gaps = np.flatnonzero(long_gaps(times, spacing, data.clock)) + 1
        across = data.local_times(at) if self.is_shared else (times - times[0]) / self.unit
        return Curve(values, across, self, gaps)

    def drawn(self, across: np.ndarray) -> np.ndarray:
        """Places on the axis as Plotly takes them. It would move numbers to the browser's zone."""
        if not self.shows_dates:
            return across
        texts = np.datetime_as_string((across * 1000).round().astype("datetime64[ms]"))
        return np.where(np.isnan(across), np.array(None), texts)

    @property
    def layout(self) -> dict[str, Any]:
        return axis(self.title)


@dataclass(frozen=True)
class Curve:
    values: np.ndarray  # (length, channels)
    across: np.ndarray  # each point's place on the axis, (length,)
    axis: TimeAxis = field(default_factory=TimeAxis)
    gaps: Sequence[int] | np.ndarray = ()  # the positions of the points that follow a long gap

    @classmethod
    def by_point(cls, values: np.ndarray) -> "Curve":
        return cls(values, np.arange(1.0, len(values) + 1))

    def __len__(self) -> int:
        return len(self.values)

    def with_values(self, values: np.ndarray) -> "Curve":
        """Another series over the same time, such as this one resampled."""
        if self.axis.unit is None:
            return Curve.by_point(values)
        if len(values) == len(self):
            return replace(self, values=values)
        positions = np.linspace(0, len(self) - 1, len(values))
        return Curve(values, np.interp(positions, np.arange(len(self)), self.across), self.axis)

    def pieces(self, channel: int) -> list[np.ndarray]:
        """The positions of the points to draw, for each line between two long gaps."""
        drawn = _extremes(self.values[:, channel])
        return np.split(drawn, np.searchsorted(drawn, np.asarray(self.gaps, int)))


def _extremes(values: np.ndarray) -> np.ndarray:
    """All positions, or those of each block's least and greatest value, so that spikes stay."""
    if len(values) <= MAX_DRAWN_POINTS:
        return np.arange(len(values))
    size = -(-2 * len(values) // MAX_DRAWN_POINTS)
    blocks = np.pad(values, (0, -len(values) % size), mode="edge").reshape(-1, size)
    starts = np.arange(len(blocks)) * size
    lowest = starts + blocks.argmin(axis=1)
    highest = starts + blocks.argmax(axis=1)
    return np.unique(np.r_[0, lowest, highest, len(values) - 1])


def overlaid(curves: Sequence[Curve], channel: int) -> tuple[np.ndarray, np.ndarray]:
    """The x and y of one line that draws a channel of each curve. They share their axis."""
    pieces = [(curve, piece) for curve in curves for piece in curve.pieces(channel)]
    across = joined(curve.across[piece] for curve, piece in pieces)
    up = joined(curve.values[piece, channel] for curve, piece in pieces)
    return (curves[0].axis.drawn(across) if curves else across), up


def as_average_of(curves: Sequence[Curve], average: np.ndarray) -> Curve:
    """An average, (length, channels), over the time of the curve that is nearest in length."""
    nearest = min(curves, key=lambda curve: abs(len(curve) - len(average)))
    return nearest.with_values(average)
