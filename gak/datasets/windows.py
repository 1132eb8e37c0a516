"""The step that cuts recordings into windows."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from gak.checks import check_whole
from gak.datasets import limits
from gak.datasets.errors import DataError
from gak.datasets.segments import Cuts, cut, segments_of
from gak.datasets.timing.calendar import calendar_windows, is_whole_days
from gak.datasets.timing.units import DATES, NUMBERS, rate_in_words, seconds_in
from gak.step import Step

if TYPE_CHECKING:
    from gak.datasets.dataset import Dataset

Extent = int | str  # a number of points, or a duration such as "2s"


def read_extent(text: str) -> Extent | None:
    """What was typed for a window or a step, or None for nothing."""
    text = text.strip()
    if text.isdecimal() and 0 < float(text) < 1e12:
        return int(text)
    if text:
        seconds_in(text)  # refuses anything else
    return text or None


@dataclass(frozen=True)
class Windows(Step):
    """Windows of `length` points that start `step` points apart. A shorter rest is left out.

    duration, step_duration: what was asked for, where that was no number of points.
    """

    length: int
    step: float
    duration: str | None = None
    step_duration: str | None = None

    keeps_channels_apart = True

    def __post_init__(self) -> None:
        check_whole("A window's length", self.length, 1)
        vars(self).update(length=int(self.length))
        if self.step_duration is None:
            check_whole("step", self.step, 1)
            vars(self).update(step=int(self.step))

    @classmethod
    def of(cls, data: "Dataset", length: Extent, step: Extent | None = None) -> "Windows":
        """With any durations in the set's points. By default, the windows do not overlap."""
        step = length if step is None else step
        duration = length if isinstance(length, str) else None
        step_duration = step if isinstance(step, str) else None
        points = round(_points_in(length, data)) if isinstance(length, str) else length
        if step_duration and duration and seconds_in(step_duration) == seconds_in(duration):
            return cls(points, points, duration, duration)
        apart = _points_in(step, data) if isinstance(step, str) else step
        return cls(points, apart, duration, step_duration)

    def as_code(self) -> str:
        length = self.duration or self.length
        step = self.step_duration or self.step
        return f"windows({length!r})" if step == length else f"windows({length!r}, step={step!r})"

    @property
    def in_words(self) -> str:
        return self.duration or f"{self.length:,} points"

    def is_as_long_as(self, other: "Windows") -> bool:
        if self.duration and other.duration:
            return seconds_in(self.duration) == seconds_in(other.duration)
        return self.length == other.length

    def places(self, data: "Dataset", segments: Cuts) -> tuple[Cuts, np.ndarray]:
        """The windows that fit in the segments, and for each the position of its segment."""
        if self.duration and is_whole_days(self.duration) and data.times and data.clock == DATES:
            step = self.step_duration or f"{self.step / (data.rate or 1):f}s"
            return calendar_windows(data, segments, self.duration, step)
        room = segments.stops - segments.starts - self.length
        counts = np.where(room < 0, 0, np.ceil((room + 0.5) / self.step)).astype(int)
        self._check_size(int(counts.sum()), data)
        which = np.repeat(np.arange(len(counts)), counts)
        turns = np.arange(len(which)) - (counts.cumsum() - counts)[which]
        starts = segments.starts[which] + np.floor(turns * self.step + 0.5).astype(int)
        return Cuts(segments.owners[which], starts, starts + self.length), which

    def cuts(self, data: "Dataset", keeps_short: bool = False) -> Cuts:
        """With `keeps_short`, a series without room for a window gives the most that it has."""
        segments = segments_of(data)
        windows, _ = self.places(data, segments)
        lengths = segments.stops - segments.starts
        if keeps_short:
            longest_first = np.lexsort((-lengths, segments.owners))
            owners, firsts = np.unique(segments.owners[longest_first], return_index=True)
            short = segments.select(longest_first[firsts[~np.isin(owners, windows.owners)]])
            short = short._replace(stops=np.minimum(short.stops, short.starts + self.length))
            both = Cuts(*map(np.concatenate, zip(windows, short, strict=True)))
            return both.select(np.argsort(both.owners, kind="stable"))
        if not len(windows.owners):
            size = f"{self.duration} ({self.length:,} points)" if self.duration else self.in_words
            raise DataError(
                f"No window of {size} fits, as the longest segment has {lengths.max(initial=0):,}."
            )
        self._check_size(len(windows.owners), data)
        return windows

    def changes(self, data: "Dataset") -> dict[str, Any]:
        return cut(data, self.cuts(data))

    def _check_size(self, count: int, data: "Dataset") -> None:
        limits.check_counts(series=count, values=count * self.length * data.series[0].shape[1])

    def loss(self, data: "Dataset") -> str:
        """A sentence on the segments that are too short for a window, if any are."""
        segments = segments_of(data)
        _, which = self.places(data, segments)
        count = len(segments.owners)
        lost = count - len(np.unique(which))
        if not lost:
            return ""
        return f"{lost:,} of the {count:,} segments are shorter than a window, and were left out."

    def filled(self, x: np.ndarray) -> np.ndarray:
        """A series (length, channels) that is too short for a window, mirrored until it fills one.

        Stretching it would change its rhythm, which is much of what a model of windows learns.
        """
        missing = self.length - len(x)
        return np.pad(x, [(0, missing), (0, 0)], mode="symmetric") if missing > 0 else x


def has_seconds(data: "Dataset") -> bool:
    """Whether durations can be measured in the set."""
    return data.rate is not None and data.clock != NUMBERS


def _points_in(duration: str, data: "Dataset") -> float:
    seconds = seconds_in(duration)
    if data.rate is None or not has_seconds(data):
        lack = "The set has no times" if data.rate is None else "The set's times have no unit"
        raise DataError(
            f"{lack}, so {duration} cannot be measured. Load it with the option rate, "
            "which gives the points a second, or give a number of points."
        )
    points = round(seconds * data.rate, 6)
    if points < 0.9:
        rate = rate_in_words(data.rate, data.clock)
        raise DataError(f"{duration} is less than one step, as the set has {rate}.")
    return max(points, 1)
