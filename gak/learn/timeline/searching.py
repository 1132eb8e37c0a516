"""Find the occurrences of an example in long recordings, and decide how many there are."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from gak.context import in_turn, part
from gak.datasets import DataError, Dataset
from gak.datasets.timing.grid import Grid
from gak.learn.timeline.matching import Matcher, Matches
from gak.learn.timeline.means import Means
from gak.learn.timeline.recording import Recording, by_length

_POINTS_FOR_UNITS = 50_000
_FARTHEST = 1e4  # units. A wilder value would only spoil the running sums.
_FEWEST_POINTS = 4
_SEVERAL = 5

# Distances, where a copy has 0 and shapeless noise 1.
_COPY = 0.01
_CLOSE = 0.15
_FAIR = 0.5
_PLAUSIBLE = 0.62
_FAR = 0.9
_CLEAR_GAP = 0.3
_BEFORE_GAP = 0.7  # times the mean of the next three
_MANY_CHANNELS = 8
_BEYOND_CHANCE = 0.6  # times the median distance
_NEVER_BY_CHANCE = 0.85  # for recordings in which most matches are occurrences
_LEVEL_HIDES = 3  # times the distance of the shape alone


def similarity(distances: np.ndarray) -> np.ndarray:
    """The normalised kernel, at the temperature that gives shapeless noise a half."""
    return 0.5**distances


def count_occurrences(distances: np.ndarray) -> int:
    """Of matches with the nearest first. There are none unless that one is plausible.

    Real occurrences may fade into the rest without a clear gap, as those of other people do.
    Then all count that are much nearer than the usual match.
    """
    if not np.any(distances < _PLAUSIBLE):
        return 0
    count = _before_gap(distances)
    unusual = int(np.sum(distances < min(_FAR, np.median(distances) / 2)))
    if count == 0 or unusual < count + _SEVERAL:
        return count
    last, following = distances[count - 1 : count + 1]
    return count if last > _COPY and following - last > _CLEAR_GAP else unusual


def _before_gap(distances: np.ndarray) -> int:
    """Those that are close, and all before the widest gap.

    Of gaps that are about as wide, the last counts. That after the example itself says nothing.
    """
    # Where all places match fairly, as in a steady rhythm, the gap lies beyond the last.
    last = max(_FAIR / _BEFORE_GAP, distances.max(initial=0))
    padded = np.append(distances, [last] * 3)
    next_three = (padded[1:-2] + padded[2:-1] + padded[3:]) / 3
    limits = np.where(np.arange(len(distances)) < len(distances) / 2, _FAR, _FAIR)
    has_gap = (distances < _BEFORE_GAP * next_three) & (distances < limits) & (distances > _COPY)
    widths = np.where(has_gap, next_three - distances.clip(_CLOSE), 0)
    is_wide = has_gap & (widths >= 0.75 * widths.max(initial=0))
    return int(np.flatnonzero(np.r_[True, is_wide | (distances < _CLOSE)])[-1])


class Units(NamedTuple):
    """Each channel's middle and spread in the recordings, both (channel,)."""

    middle: np.ndarray
    spread: np.ndarray

    @classmethod
    def of(cls, series: list[np.ndarray], example: np.ndarray) -> "Units":
        count = sum(map(len, series))
        rng = np.random.default_rng(0)  # not evenly, which could fall in step with a rhythm
        share = min(1, _POINTS_FOR_UNITS / count)
        drawn = [x[rng.choice(len(x), max(1, round(share * len(x))), False)] for x in series]
        points = np.concatenate(drawn)
        points = points.clip(*np.quantile(points, [0.001, 0.999], axis=0))  # a spike is no unit
        spread = np.where(np.ptp(points, axis=0) > 0, points.std(axis=0), example.std(axis=0))
        is_constant = np.ptp(np.concatenate([points, example]), axis=0) == 0
        return cls(np.median(points, axis=0), np.where(is_constant | (spread == 0), np.inf, spread))

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return ((values - self.middle) / self.spread).clip(-_FARTHEST, _FARTHEST)


@dataclass(frozen=True, eq=False)
class Search:
    """The best match of every place in some recordings, with the nearest first.

    owners: for each match, the position of its recording.
    """

    recordings: list[Recording]
    units: Units
    matcher: Matcher
    owners: np.ndarray
    matches: Matches

    @cached_property
    def count(self) -> int:
        """How many of the matches are occurrences.

        With many channels, as a sound has, even a true repeat is far from the example. But nothing
        then comes much nearer than the usual match by chance.
        """
        distances = self.matches.distances
        count = count_occurrences(distances)
        if np.isfinite(self.units.spread).sum() < _MANY_CHANNELS or not len(distances):
            return count
        limit = max(_BEYOND_CHANCE * np.median(distances), _NEVER_BY_CHANCE)
        return max(count, int(np.sum(distances < limit)))

    def table(self, n: int) -> pd.DataFrame:
        """The first n matches."""
        owners = self.owners[:n]
        has_times = self.recordings[0].times is not None
        spans = np.zeros((len(owners), 2), float if has_times else int)
        for owner in np.unique(owners):
            rows = np.flatnonzero(owners == owner)
            spans[rows, 0] = self.recordings[owner].start_of(self.matches.starts[rows])
            spans[rows, 1] = self.recordings[owner].end_of(self.matches.stops[rows])
        names = np.array([recording.name for recording in self.recordings])
        columns = {"series": names[owners], "start": spans[:, 0], "end": spans[:, 1]}
        return pd.DataFrame(columns | {"similarity": similarity(self.matches.distances[:n])})

    def distance_of(self, rank: int, matcher: Matcher) -> float:
        """That of one match, by another matcher."""
        recording = self.recordings[self.owners[rank]]
        values = self.units(recording.values[self.matches.starts[rank] : self.matches.stops[rank]])
        return matcher.distances(Means(values), np.array([0]), np.array([len(values)])).item()


def search(example: np.ndarray, length: float, data: Dataset) -> Search:
    """example: (length, channels). length: its duration, in the set's usual steps.

    A channel's level counts, as a posture or a vowel shows in it, unless it hides occurrences.
    """
    if min(len(example), length) < _FEWEST_POINTS:
        raise DataError(f"The example is too short. It needs at least {_FEWEST_POINTS} points.")
    units = Units.of(data.series, example)
    matcher = Matcher.of(units(example), length)
    if np.ptp(matcher.example, axis=0).max() < 1e-9:
        raise DataError("The example is a flat line, so it has no shape to look for.")
    recordings = Recording.all_of(data)
    matchers = [matcher, replace(matcher, ignores_level=True)]
    plain, shifted = [_searched(each, recordings, units) for each in in_turn(matchers)]
    with part(1, 1):
        return shifted if _level_hides_some(plain, shifted) else plain


def _level_hides_some(plain: Search, shifted: Search) -> bool:
    """As where a baseline drifts, or the example is from another day."""
    if shifted.count <= plain.count:
        return False
    limits = _LEVEL_HIDES * shifted.matches.distances.clip(0.1)
    ranks = np.flatnonzero(shifted.matches.distances[: shifted.count] < _FAIR).tolist()
    return any(shifted.distance_of(rank, plain.matcher) > limits[rank] for rank in ranks)


def _searched(matcher: Matcher, recordings: list[Recording], units: Units) -> Search:
    grid = recordings[0].data.pending_grid
    found = [_matches_in(recording, matcher, units, grid) for recording in by_length(recordings)]
    owners = np.repeat(np.arange(len(found)), [len(each.starts) for each in found])
    matches = Matches.joined(found)
    order = np.argsort(matches.distances, kind="stable")
    return Search(recordings, units, matcher, owners[order], matches.select(order))


def _matches_in(recording: Recording, matcher: Matcher, units: Units, grid: Grid | None) -> Matches:
    parts = []
    for within in recording.unbroken:
        for block in recording.blocks(within, matcher.margin, grid):
            starts, stops, distances = matcher.best_in(units(block.values))
            is_own = (stops > block.own.start) & (starts < block.own.stop)
            found = Matches(block.positions[starts], block.positions[stops], distances)
            parts.append(found.select(is_own))
    return Matches.joined(parts).apart()
