"""A long recording, taken a block at a time so that its length costs no memory."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gak.context import part
from gak.datasets import DataError, Dataset, series_names
from gak.datasets.timing.grid import Grid
from gak.datasets.timing.spacing import long_gaps, spacings

_VALUES_IN_BLOCK = 2**18


class Block(NamedTuple):
    """Evenly spaced points without a gap. Its margins are also part of its neighbours."""

    values: np.ndarray  # (points, channels)
    positions: np.ndarray  # of the recording's nearest point, and last the one after: (points + 1,)
    own: slice  # the points between the margins


@dataclass(frozen=True, eq=False)
class Recording:
    """The series at a position of a set.

    name: its id, or its position unless the ids all differ.
    spacing: the usual time from one point to the next. It is 1 without times.
    gaps: the positions of the points that follow a long gap.
    """

    data: Dataset
    at: int
    name: str | int
    spacing: float
    gaps: np.ndarray

    @classmethod
    def all_of(cls, data: Dataset) -> list["Recording"]:
        names = series_names(data).tolist()
        if len(set(names)) < len(names):
            names = list(range(len(names)))
        if data.times is None:
            return [cls(data, at, name, 1, np.zeros(0, int)) for at, name in enumerate(names)]
        recordings = []
        for at, spacing in enumerate(spacings(data.times, data.clock)):
            gaps = np.flatnonzero(long_gaps(data.times[at], spacing, data.clock)) + 1
            recordings.append(cls(data, at, names[at], spacing, gaps))
        return recordings

    def __len__(self) -> int:
        return len(self.values)

    @property
    def values(self) -> np.ndarray:
        return self.data.series[self.at]

    @property
    def times(self) -> np.ndarray | None:
        return None if self.data.times is None else self.data.times[self.at]

    @property
    def beginning(self) -> float:
        return self.data.beginning(self.at)

    def start_of(self, positions: np.ndarray) -> np.ndarray:
        """The time from the recording's beginning to these points, or else their positions."""
        if self.times is None:
            return positions
        return self._rounded(self.times[positions] - self.beginning)

    def end_of(self, stops: np.ndarray) -> np.ndarray:
        """The same for exclusive ends. A point before a gap, or the last, lasts one step."""
        if self.times is None:
            return stops
        is_last = np.isin(stops, [*self.gaps, len(self)])
        after_last = self._rounded(self.times[stops - 1] + self.spacing - self.beginning)
        return np.where(is_last, after_last, self.start_of(stops.clip(max=len(self) - 1)))

    def position_at(self, start: float) -> int:
        """The first point from this time on, where the time is as `start_of` gives it."""
        if self.times is None:
            return int(np.clip(np.ceil(start), 0, len(self)))
        return int(np.searchsorted(self.times, self.beginning + start - self.spacing / 100))

    def between(self, start: float, end: float) -> Dataset:
        """A set of the points from one such time to another."""
        within = slice(self.position_at(start), self.position_at(end))
        if within.stop <= within.start:
            first = self.start_of(np.array(0))
            last = self.end_of(np.array(len(self)))
            raise DataError(
                f"No point lies from {start:g} to {end:g}. "
                f"The recording runs from {first:g} to {last:g}."
            )
        points = self.data.points_at([self.at], [within])
        return replace(self.data.select([self.at]), series=[self.values[within]], **points)

    def _rounded(self, times: np.ndarray) -> np.ndarray:
        """To a thousandth of a step or finer, which drops the noise of seconds since 1970."""
        return times.round(max(0, int(np.ceil(3 - np.log10(self.spacing)))))

    @cached_property
    def unbroken(self) -> list[range]:
        """The positions of its points, from each long gap to the next."""
        return [range(start, stop) for start, stop in pairwise([0, *self.gaps, len(self)])]

    def blocks(self, within: range, margin: int, grid: Grid | None = None) -> Iterator[Block]:
        """One of `unbroken`, on the grid if one is given. Each block is its share of the progress.

        margin: so many points of the grid are added on both sides, where there are any.
        """
        growth = self.spacing * grid.rate if grid else 1
        size = max(_VALUES_IN_BLOCK // self.values.shape[1], 8 * margin)
        starts = within[:: int(size / max(1, growth)) + 1]
        reach = int(margin / growth) + 1
        for start, stop in pairwise([*starts, within.stop]):
            taken = slice(max(within.start, start - reach), min(within.stop, stop + reach))
            values, positions = self._on_grid(taken, grid)
            own = slice(*np.searchsorted(positions, [start, stop]))
            with part(start / len(self), stop / len(self)):
                yield Block(values, np.append(positions, taken.stop), own)

    def _on_grid(self, taken: slice, grid: Grid | None) -> tuple[np.ndarray, np.ndarray]:
        if grid is None or self.times is None:
            return self.values[taken], np.arange(taken.start, taken.stop)
        local = self.data.local_times(self.at, taken)
        points = grid.evened(self.values[taken], self.times[taken], local, self.spacing)
        return points.values, taken.start + points.sources


def by_length(recordings: list[Recording]) -> Iterator[Recording]:
    """Each recording, while the loop's body is its share of the progress."""
    shares = np.cumsum([0, *map(len, recordings)]) / sum(map(len, recordings))
    for recording, (start, stop) in zip(recordings, pairwise(shares), strict=True):
        with part(start, stop):
            yield recording
