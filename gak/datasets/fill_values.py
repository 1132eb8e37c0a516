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
from gak.datasets.describing import channel_in_words, series_in_words

_MOST_CODES = 3  # in one channel. More different values are measurements.
_LIMITS_OF_INTEGERS = {2**bits - less for bits in (15, 16, 31, 32) for less in (0, 1)}
_HUGE = 1e6
# How many times as far from the middle as any measurement a fill value lies.
_FAR = 3
_FAR_IF_ONLY_HUGE = 1000


class Cell(NamedTuple):
    series: int
    point: int
    channel: int
    value: float

    def in_words(self, names: Names | None) -> str:
        return f"{self.value:g} at point {self.point:,} of {channel_in_words(names, self.channel)}"


@dataclass(frozen=True)
class FillValues:
    """`masks` has, for the position of each series that holds any, an array (length, channels)."""

    series: list[np.ndarray]
    span: np.ndarray
    masks: dict[int, np.ndarray]

    @classmethod
    def of_set(cls, series: list[np.ndarray]) -> "FillValues":
        low, high = extremes(series)
        return cls._found(_measured_span(series, low, high), series, low, high)

    @classmethod
    def beyond(cls, span: np.ndarray, series: list[np.ndarray]) -> "FillValues":
        """Those of any series, judged by a training set's span."""
        return cls._found(span, series, *extremes(series))

    @classmethod
    def _found(
        cls, span: np.ndarray, series: list[np.ndarray], low: np.ndarray, high: np.ndarray
    ) -> "FillValues":
        is_far = _is_beyond(low, span, _FAR) | _is_beyond(high, span, _FAR)
        masks: dict[int, np.ndarray] = {}
        for at, channel in np.argwhere(is_far).tolist():
            values = series[at][:, channel]
            is_out = _is_beyond(values, span[:, channel], _FAR)
            if _are_fills(np.unique(values[is_out]), span[:, channel]):
                masks.setdefault(at, np.zeros(series[at].shape, bool))[:, channel] = is_out
        return cls(series, span, masks)

    def first_in(self, at: int) -> Cell:
        point, channel = np.argwhere(self.masks[at])[0].tolist()
        return Cell(at, point, channel, float(self.series[at][point, channel]))

    def sentence(self, data: Dataset) -> str:
        """It names the first cell, so there must be one."""
        cell = self.first_in(min(self.masks))
        others = sum(int(mask.sum()) for mask in self.masks.values()) - 1
        more = f" The set has {others:,} more." if others else ""
        return (
            f"{series_in_words(data, cell.series)} has {cell.in_words(data.channel_names)}, "
            f"which looks like a fill value.{more} The automatic models and averages take such a "
            "cell for missing, unless it tells the class. A plain kernel takes it as it is."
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


def _is_usual_code(value: float) -> bool:
    size = abs(value)
    return size in _LIMITS_OF_INTEGERS or bool(re.fullmatch(r"99+(\.9+)?", f"{size:.7g}"))


def _may_be_code(value: float) -> bool:
    return abs(value) >= _HUGE or _is_usual_code(value)


def _is_beyond(values: np.ndarray, span: np.ndarray, times: float) -> np.ndarray:
    """Whether they are over so many times as far from the span's middle as its ends are."""
    low, high = span / 2
    return np.abs(values / 2 - (low + high) / 2) / times > (high - low) / 2


def _are_fills(values: np.ndarray, span: np.ndarray) -> bool:
    """Whether all these different values, of one channel, are fill values."""
    if len(values) > _MOST_CODES:
        return False
    is_usual = np.array(list(map(_is_usual_code, values.tolist())))
    is_huge = (np.abs(values) >= _HUGE) & _is_beyond(values, span, _FAR_IF_ONLY_HUGE)
    return bool((is_usual & _is_beyond(values, span, _FAR) | is_huge).all())


def _measured_span(series: list[np.ndarray], low: np.ndarray, high: np.ndarray) -> np.ndarray:
    span = np.array([low.min(axis=0), high.max(axis=0)])
    for channel, ends in enumerate(span.T.tolist()):
        if any(map(_may_be_code, ends)):
            values = np.unique(np.concatenate([x[:, channel] for x in series]))
            span[:, channel] = _without_fills(values)
    return span


def _without_fills(values: np.ndarray) -> np.ndarray:
    """The span of one channel, from its sorted different values."""
    cuts = product(range(_MOST_CODES + 1), repeat=2)
    for below, above in sorted(cuts, key=sum, reverse=True)[:-1]:
        if below + above < len(values):
            span = values[[below, -1 - above]]
            beyond = np.concatenate([values[:below], values[len(values) - above :]])
            if _are_fills(beyond, span) and (np.ptp(span / 2) or not _may_be_code(span[0])):
                return span
    return values[[0, -1]]
