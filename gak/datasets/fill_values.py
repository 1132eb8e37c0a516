"""Find cells that hold a code for "missing", such as 9999 or 1e20, in a measurement's place.

A span is the least and the greatest measured value of each channel, (2, channel).
"""

import re
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from gak.channels import Names
from gak.datasets.dataset import Dataset
from gak.datasets.describing import series_in_words
from gak.datasets.errors import quote

_MOST_CODES = 3  # in one channel. More different values are measurements.
_LIMITS_OF_INTEGERS = {2**bits - less for bits in (15, 16, 31, 32) for less in (0, 1)}
_SAMPLED_VALUES = 10**6
# How many times as far from the middle as any measurement a value must lie, to be a fill value:
_FAR = 10  # if it is a usual code,
_LONE = 100  # if it is the only such value, and rare,
_HUGE = 1000  # or if it has four digits or more.
_RARE = 0.05  # of the series


class Cell(NamedTuple):
    series: int
    point: int
    channel: int
    value: float

    def in_words(self, names: Names | None) -> str:
        channel = quote(names[self.channel]) if names else self.channel + 1
        return f"{self.value:g} at point {self.point:,} of channel {channel}"


@dataclass(frozen=True)
class FillValues:
    """`masks` has, for the position of each series that holds any, an array (length, channels)."""

    series: list[np.ndarray]
    span: np.ndarray
    masks: dict[int, np.ndarray]

    @classmethod
    def of_set(cls, series: list[np.ndarray]) -> "FillValues":
        return cls.beyond(_measured_span(series), series)

    @classmethod
    def beyond(cls, span: np.ndarray, series: list[np.ndarray]) -> "FillValues":
        """Those of any series, judged by a training set's span."""
        low, high = extremes(series)
        is_far = np.maximum(_distances(low, span), _distances(high, span)) >= _FAR
        masks: dict[int, np.ndarray] = {}
        for at, channel in np.argwhere(is_far).tolist():
            values = series[at][:, channel]
            is_out = _distances(values, span[:, channel]) >= _FAR
            if _are_fills(np.unique(values[is_out]), span[:, channel], is_rare=not is_out.all()):
                masks.setdefault(at, np.zeros(series[at].shape, bool))[:, channel] = is_out
        return cls(series, span, masks)

    def first_in(self, at: int) -> Cell:
        point, channel = np.argwhere(self.masks[at])[0].tolist()
        return Cell(at, point, channel, float(self.series[at][point, channel]))

    def sentence(self, data: Dataset) -> str:
        """It names the first cell, or is empty."""
        if not self.masks:
            return ""
        cell = self.first_in(min(self.masks))
        others = sum(int(mask.sum()) for mask in self.masks.values()) - 1
        more = f" The set has {others:,} more." if others else ""
        return (
            f"{series_in_words(data, cell.series)} has {cell.in_words(data.channel_names)}, "
            f"which looks like a fill value.{more} The automatic models and averages take such a "
            "cell for missing, but a plain kernel takes it as it is."
        )

    def bridged(self) -> list[np.ndarray]:
        """The series with a straight line across each fill value."""
        series = list(self.series)
        for at, mask in self.masks.items():
            series[at] = x = series[at].copy()
            for channel in np.flatnonzero(mask.any(axis=0)):
                missing = np.flatnonzero(mask[:, channel])
                known = np.flatnonzero(~mask[:, channel])
                if len(known):
                    x[missing, channel] = np.interp(missing, known, x[known, channel])
                else:
                    x[:, channel] = self.span[:, channel].mean()
        return series


def extremes(series: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and the highest values, each (series, channel)."""
    return np.array([x.min(axis=0) for x in series]), np.array([x.max(axis=0) for x in series])


def _distances(values: np.ndarray, span: np.ndarray) -> np.ndarray:
    """From the middle of the span, in halves of it. A constant channel has no measure."""
    low, high = span / 2
    with np.errstate(over="ignore"):
        return np.abs(values / 2 - (low + high) / 2) / np.where(high > low, high - low, np.inf) * 2


def _are_fills(values: np.ndarray, span: np.ndarray, is_rare: bool) -> bool:
    """Whether all these different values, of one channel, are fill values."""
    if len(values) > _MOST_CODES:
        return False
    distances = _distances(values, span)
    is_code = np.array([_is_usual_code(abs(value)) for value in values.tolist()])
    is_huge = (np.abs(values) >= 1000) & (distances >= _HUGE)
    unexplained = distances[~(is_code & (distances >= _FAR) | is_huge)]
    return len(unexplained) == 0 or (is_rare and len(unexplained) == 1 and unexplained[0] >= _LONE)


def _is_usual_code(size: float) -> bool:
    return size in _LIMITS_OF_INTEGERS or bool(re.fullmatch(r"99+(\.9+)?", f"{size:.7g}"))


def _measured_span(series: list[np.ndarray]) -> np.ndarray:
    low, high = extremes(series)
    span = np.array([low.min(axis=0), high.max(axis=0)])
    sample = series[:: sum(x.size for x in series) // _SAMPLED_VALUES + 1]
    bulk = np.quantile(np.concatenate(sample), [0.25, 0.75], axis=0, method="nearest")
    may_have_fills = (_distances(span, bulk) >= _FAR).any(axis=0) | (bulk[0] == bulk[1])
    for channel in np.flatnonzero(may_have_fills):
        values = np.unique(np.concatenate([x[:, channel] for x in series]))
        span[:, channel] = _without_fills(values, low[:, channel], high[:, channel])
    return span


def _without_fills(values: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The span of one channel, from its sorted different values and each series' extremes."""
    cuts = product(range(_MOST_CODES + 1), repeat=2)
    for below, above in sorted(cuts, key=sum, reverse=True)[:-1]:
        if len(values) < below + above + 2:
            continue
        span = values[[below, -1 - above]]
        beyond = np.concatenate([values[:below], values[len(values) - above :]])
        holders = np.sum((low < span[0]) | (high > span[1]))
        if _are_fills(beyond, span, is_rare=holders <= max(1, _RARE * len(low))):
            return span
    return values[[0, -1]]
