"""The windows that a segmenter learns from."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from gak.datasets import DataError, Dataset
from gak.learn.timeline.recording import Recording
from gak.learn.timeline.runs import Runs
from gak.learn.timeline.strangeness import summaries

_CENTRES_IN_WINDOW = 10
_SHARE_ACROSS_CHANGES = 0.2  # of the windows, at least
_SHARE_AT_ENDS = 0.1
_PARTS = 5
_FEWEST_POINTS = 10  # of a label that is more than a slip


class Zoom(NamedTuple):
    """A window of so many points, averaged to so many steps."""

    window: int
    steps: int

    def around(self, values: np.ndarray, centres: np.ndarray) -> np.ndarray:
        """Of a series, as (window, point, channel). Beyond its ends, it is mirrored."""
        points = centres[:, None] - self.window // 2 + np.arange(self.window)
        points %= 2 * len(values)
        return values[np.minimum(points, 2 * len(values) - 1 - points)]

    def averaged(self, windows: np.ndarray) -> np.ndarray:
        """As (window, step, channel)."""
        edges = np.linspace(0, self.window, self.steps + 1).round().astype(int)
        firsts = windows[:, :1]  # so that a constant stays exactly what it is
        sums = np.add.reduceat(windows - firsts, edges[:-1], axis=1)
        return firsts + sums / np.diff(edges)[:, None]


class Lesson(NamedTuple):
    """Averaged windows, their `summaries`, the class at each one's centre, and its group."""

    windows: np.ndarray
    summaries: np.ndarray
    codes: np.ndarray
    groups: np.ndarray


@dataclass(frozen=True, eq=False)
class Segments:
    """The labelled runs of a training set. Each field after the classes is (segment,).

    slips: the labels that are left out, as only a few points have them.
    """

    recordings: list[Recording]
    slips: list[str]
    classes: np.ndarray
    owners: np.ndarray
    starts: np.ndarray
    stops: np.ndarray
    codes: np.ndarray

    @classmethod
    def of(cls, data: Dataset) -> "Segments":
        recordings = Recording.all_of(data)
        runs = [Runs.given(recording).labelled() for recording in recordings]
        owners = np.repeat(np.arange(len(runs)), [len(each.starts) for each in runs])
        starts, stops, labels = map(np.concatenate, zip(*runs, strict=True))
        slips = _slips(labels, stops - starts)
        kept = ~np.isin(labels, slips)
        classes, codes = np.unique(labels[kept], return_inverse=True)
        if len(classes) < 2:
            raise DataError("The recordings have fewer than two labels, so nothing ever changes.")
        return cls(recordings, slips, classes, owners[kept], starts[kept], stops[kept], codes)

    @property
    def lengths(self) -> np.ndarray:
        return self.stops - self.starts

    @cached_property
    def changes(self) -> np.ndarray:
        """How often each class directly follows each, as (earlier, later)."""
        follows = (self.owners[:-1] == self.owners[1:]) & (self.stops[:-1] == self.starts[1:])
        follows &= self.codes[:-1] != self.codes[1:]
        counts = np.zeros((len(self.classes),) * 2)
        np.add.at(counts, (self.codes[:-1][follows], self.codes[1:][follows]), 1)
        return counts

    @property
    def shows_durations(self) -> bool:
        """Not if each activity was recorded apart, or once, for as long as one pleased."""
        return bool(self.changes.sum() >= len(self.classes))

    @cached_property
    def durations(self) -> np.ndarray:
        """For each class, the points in the segment that its middle point lies in.

        Unlike the median, that is not moved by slivers, as where a label was set a moment late.
        """
        by_class = [np.sort(self.lengths[self.codes == code]) for code in range(len(self.classes))]
        return np.array([each[each.cumsum().searchsorted(each.sum() / 2)] for each in by_class])

    @cached_property
    def units(self) -> np.ndarray:
        """Each channel's deviation. That of a constant channel is infinite, so it counts for 0."""
        points = np.concatenate(
            [each.values[:: len(each) // 10_007 + 1] for each in self.recordings]
        )
        return np.where(np.ptp(points, axis=0) > 0, points.std(axis=0), np.inf)

    def lesson(self, zoom: Zoom, most: int, rng: np.random.RandomState) -> Lesson:
        """About `most` windows, or fewer.

        They must be like those that will be met. So if few lie at a recording's end, more are
        mirrored, and if few lie across a change of label, more are spliced.
        """
        segments, centres, groups = self._centres(zoom, most)
        codes = self.codes[segments]
        to_end = np.minimum(centres - self.starts[segments], self.stops[segments] - centres)
        across = np.sum(to_end < zoom.window / 2) if self.changes.any() else 0
        lasts = np.array([len(each) for each in self.recordings])[self.owners[segments]]
        at_ends = np.sum(np.minimum(centres, lasts - centres) < zoom.window / 2)
        count = len(centres)
        enough = int(_SHARE_AT_ENDS * count)
        mirrored = rng.permutation(count)[: enough if at_ends < enough else 0]
        spliced = rng.permutation(count)[: max(0, int(_SHARE_ACROSS_CHANGES * count) - across)]

        def window_at(at: int) -> np.ndarray:
            return _window_at(self.recordings[self.owners[segments[at]]], centres[at], zoom)

        def other_than(at: int) -> np.ndarray:
            return window_at(_of_other_class(at, codes, groups, rng))

        windows = chain(
            map(window_at, range(count)),
            (_mirrored(window_at(at), zoom, rng) for at in mirrored),
            (_spliced(window_at(at), other_than(at), rng) for at in spliced),
        )
        coarse = []
        features = []
        for window in windows:  # one at a time, as they may be long
            coarse.append(zoom.averaged(window[None]))
            features.append(summaries(window[None], coarse[-1], self.units))
        order = np.r_[:count, mirrored, spliced]
        return Lesson(np.concatenate(coarse), np.concatenate(features), codes[order], groups[order])

    def _centres(self, zoom: Zoom, most: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Evenly spaced in each class's segments: each one's segment, position and group."""
        apart = max(1, zoom.window // _CENTRES_IN_WINDOW)
        quota = max(most // len(self.classes), 4 * _PARTS)
        parts = []
        for code in range(len(self.classes)):
            own = np.flatnonzero(self.codes == code)
            ends = self.lengths[own].cumsum()
            count = min(quota, ends[-1], max(_PARTS, ends[-1] // apart))
            places = (2 * np.arange(count) + 1) * ends[-1] // (2 * count)
            which = ends.searchsorted(places, side="right")
            centres = self.stops[own][which] - (ends[which] - places)
            parts.append((own[which], centres, np.arange(count) * _PARTS // count))
        segments, centres, fifths = map(np.concatenate, zip(*parts, strict=True))
        return segments, centres, fifths if self._groups is None else self._groups[segments]

    @cached_property
    def _groups(self) -> np.ndarray | None:
        """Each segment's, if every class can be tested on another group than it was learnt from."""
        given = self.recordings[0].data.groups
        if given is None:
            return None
        _, groups = np.unique(given[self.owners], return_inverse=True)
        classes_of_pairs, groups_of_pairs = np.unique([self.codes, groups], axis=1)
        are_mixed = np.median(np.bincount(groups_of_pairs)) > 1
        return groups if are_mixed and np.bincount(classes_of_pairs).min() > 1 else None


def _slips(labels: np.ndarray, lengths: np.ndarray) -> list[str]:
    """A label that was mistyped in one row would set the window to that row."""
    names, codes = np.unique(labels, return_inverse=True)
    points = np.bincount(codes, lengths)
    is_slip = points < min(_FEWEST_POINTS, points.max(initial=0) / _FEWEST_POINTS)
    return names[is_slip].tolist() if np.sum(~is_slip) > 1 else []


def _window_at(recording: Recording, centre: int, zoom: Zoom) -> np.ndarray:
    """(point, channel)"""
    within = recording.unbroken[recording.gaps.searchsorted(centre, side="right")]
    values = recording.values[within.start : within.stop]
    return zoom.around(values, np.array([centre - within.start]))[0]


def _of_other_class(
    at: int, codes: np.ndarray, groups: np.ndarray, rng: np.random.RandomState
) -> int:
    """Another window, of the same group if that has any."""
    is_other = codes != codes[at]
    is_near = is_other & (groups == groups[at])
    return rng.choice(np.flatnonzero(is_near if is_near.any() else is_other))


def _mirrored(window: np.ndarray, zoom: Zoom, rng: np.random.RandomState) -> np.ndarray:
    """As if the recording began or ended within it."""
    middle = len(window) // 2
    lost = rng.randint(middle)
    if rng.rand() < 0.5:
        return zoom.around(window[lost:], np.array([middle - lost]))[0]
    return zoom.around(window[: len(window) - lost], np.array([middle]))[0]


def _spliced(window: np.ndarray, other: np.ndarray, rng: np.random.RandomState) -> np.ndarray:
    """With the other's beginning or end, short of its centre."""
    width = rng.randint(len(window) // 2)
    if rng.rand() < 0.5:
        return np.concatenate([other[:width], window[width:]])
    return np.concatenate([window[: len(window) - width], other[len(window) - width :]])
