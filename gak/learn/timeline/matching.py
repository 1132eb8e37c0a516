"""How far windows of a recording are from an example, and which are nearest in their place."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from gak.context import in_turn, part
from gak.kernels import GA
from gak.kernels.base import Batch
from gak.learn.timeline.means import Means, averaged

DURATIONS = 2 ** np.linspace(-1, 1, 7)  # of the windows that are tried, over the example's
_STEPS = (32, 64, 128)
_VARIANCE_TO_KEEP = 0.75
_WIDEST_BAND = 12
_NOISES = (0, 0.25, 0.5, 1)  # times the example's deviation
_STEPS_BETWEEN_TRIES = 4
_WORTH_REFINING = 1.25  # a distance
_COPIES_TO_TRY = 8
_VALUES_IN_CHUNK = 2**19


class Matches(NamedTuple):
    """Windows, and their distances from the example. Each field is (window,)."""

    starts: np.ndarray
    stops: np.ndarray
    distances: np.ndarray

    @classmethod
    def joined(cls, parts: list["Matches"]) -> "Matches":
        nothing = cls(np.zeros(0, int), np.zeros(0, int), np.zeros(0))
        return cls(*map(np.concatenate, zip(nothing, *parts, strict=True)))

    def select(self, which: np.ndarray) -> "Matches":
        return Matches(self.starts[which], self.stops[which], self.distances[which])

    def peaks(self, slack: float) -> "Matches":
        """Without those that overlap a nearer one by more than this share of their length."""
        is_taken = np.zeros(self.stops.max(initial=0), bool)
        margins = (slack * (self.stops - self.starts)).astype(int)
        kept = []
        for at in np.argsort(self.distances, kind="stable"):
            start = self.starts[at]
            stop = self.stops[at]
            if stop > start and not is_taken[start + margins[at] : stop - margins[at]].any():
                is_taken[start:stop] = True
                kept.append(at)
        return self.select(np.array(kept, int))

    def apart(self) -> "Matches":
        """The peaks in order of time. Where two overlap a little, the farther gives way."""
        peaks = self.peaks(1 / 5)
        starts, stops, distances = peaks.select(np.argsort(peaks.starts + peaks.stops))
        for at in np.flatnonzero(stops[:-1] > starts[1:]):
            if distances[at] <= distances[at + 1]:
                starts[at + 1] = stops[at]
            else:
                stops[at] = starts[at + 1]
        return Matches(starts, stops, distances)


def _recurring_variance(values: np.ndarray) -> np.ndarray:
    """Each channel's greatest autocovariance at any lag. Curves and rhythms have it; noise not."""
    centred = values - values.mean(axis=0)
    sums = [(centred[lag:] * centred[:-lag]).sum(axis=0) for lag in range(1, len(values))]
    return np.max(sums, axis=0) / len(values)


@dataclass(frozen=True, eq=False)
class Matcher:
    """Compares windows with an example, once both are averaged to the same steps.

    example: (step, channel).
    length: the example's duration, in points of the recordings.
    ignores_level: whether each window is first shifted to the example's mean.
    """

    example: np.ndarray
    length: float
    ignores_level: bool = False

    @classmethod
    def of(cls, example: np.ndarray, length: float) -> "Matcher":
        """With the fewest steps that keep most of the example's variance, other than noise."""
        options = [averaged(example, min(steps, len(example))) for steps in _STEPS]
        enough = _VARIANCE_TO_KEEP * _recurring_variance(options[-1]).sum()
        return cls(next(each for each in options if each.var(axis=0).sum() >= enough), length)

    @cached_property
    def kernel(self) -> GA:
        """σ is half the distance between two of the example's points, as a root mean square."""
        sigma = np.sqrt(2 * self.example.var(axis=0).sum()) / 2
        return GA(sigma, T=min(len(self.example) // 3 + 1, _WIDEST_BAND))

    @cached_property
    def _batch(self) -> Batch:
        return Batch.of_array(self.example[None])

    @cached_property
    def _shapeless_log(self) -> float:
        """log k̃ with noise about the example's mean, at the strength that comes nearest."""
        rng = np.random.default_rng(0)
        noise = rng.normal(size=(16, *self.example.shape)) * self.example.std(axis=0)
        noise -= noise.mean(axis=1, keepdims=True)
        batches = [Batch.of_array(self.example.mean(axis=0) + each * noise) for each in _NOISES]
        with part(0, 0):
            return max(self.kernel._log_normalised(self._batch, each).mean() for each in batches)

    @cached_property
    def lengths(self) -> np.ndarray:
        """Of the windows that are tried first. No match is shorter or longer."""
        return (self.length * DURATIONS).round().astype(int)

    @property
    def margin(self) -> int:
        """How many points around a match decide on it."""
        return int(3 * DURATIONS[-1] * self.length)

    def windows(self, means: Means, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        """As they are compared, (window, step, channel)."""
        windows = means(starts, stops, len(self.example))
        if self.ignores_level:
            windows += self.example.mean(axis=0) - windows.mean(axis=1, keepdims=True)
        return windows

    def distances(self, means: Means, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        """-log k̃, in units that give a copy 0, and shapeless noise 1."""
        size = _VALUES_IN_CHUNK // self.example.size + 1
        unit = self._shapeless_log
        logs = np.zeros(len(starts))
        for first in in_turn(range(0, len(starts), size)):
            chunk = slice(first, first + size)
            windows = Batch.of_array(self.windows(means, starts[chunk], stops[chunk]))
            logs[chunk] = self.kernel._log_normalised(self._batch, windows)[0]
        return (logs / unit).clip(0)

    def best_in(self, values: np.ndarray) -> Matches:
        """The best match of each place in a series (length, channels). They may overlap."""
        means = Means(values)
        tries = max(len(self.example), _STEPS[0]) / _STEPS_BETWEEN_TRIES
        hop = max(1, round(self.length / tries))
        centres = np.arange(0, len(values), hop)[:, None]
        starts = centres - self.lengths // 2
        with part(0, 0.7):
            rough = self._best_of_rows(means, starts, starts + self.lengths, len(values))
        rough = rough.peaks(1 / 3)
        is_near = rough.distances < _WORTH_REFINING
        with part(0.7, 1):
            refined = self._refined(means, rough.select(is_near), hop, len(values))
        with part(1, 1):
            copy = self._likeliest_copy(means, len(values))
        return Matches.joined([refined, copy, rough.select(~is_near)])

    def _likeliest_copy(self, means: Means, limit: int) -> Matches:
        """By its halves' means, at every shift. In noise, nothing leads `_refined` to a copy."""
        length = round(self.length)
        starts = np.arange(max(1, limit - length + 1))
        halves = means(starts, starts + length, 2) - averaged(self.example, 2)
        nearest = starts[np.abs(halves).sum(axis=(1, 2)).argsort()[None, :_COPIES_TO_TRY]]
        return self._best_of_rows(means, nearest, nearest + length, limit)

    def _refined(self, means: Means, matches: Matches, hop: int, limit: int) -> Matches:
        """Move each end by ever smaller amounts, wherever that brings the window nearer."""
        halvings = [hop >> times for times in range(hop.bit_length())]
        of_starts, of_stops = np.transpose(list(product((0, -1, 1), repeat=2)))
        for amount in in_turn([*halvings, 1]):
            starts = matches.starts[:, None] + amount * of_starts
            stops = matches.stops[:, None] + amount * of_stops
            matches = self._best_of_rows(means, starts, stops, limit)
        return matches

    def _best_of_rows(
        self, means: Means, starts: np.ndarray, stops: np.ndarray, limit: int
    ) -> Matches:
        """Of windows (row, option), the nearest in each row that lies between 0 and `limit`."""
        fits = (starts >= 0) & (stops <= limit)
        fits &= (self.lengths[0] <= stops - starts) & (stops - starts <= self.lengths[-1])
        distances = np.full(starts.shape, np.inf)
        distances[fits] = self.distances(means, starts[fits], stops[fits])
        rows = np.flatnonzero(fits.any(axis=1))
        best = rows, distances[rows].argmin(axis=1)
        return Matches(starts[best], stops[best], distances[best])
