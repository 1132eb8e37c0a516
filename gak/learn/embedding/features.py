"""What each view of the automatic learners computes.

X is standardised series of one length, (series, channel, time). The result is
(series, step, feature). Stored models rely on these values, so a change needs a new name.
"""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from scipy.ndimage import uniform_filter1d

from gak.engine.patterns import TAPS, greatest_responses, mean_responses
from gak.engine.texture import roots_of_changes

_SAMPLED_PATCHES = 256
_TINY = 1e-6  # of a standard deviation. It keeps roots and ratios from magnifying rounding.


@lru_cache(256)
def _edges(length: int, parts: int) -> np.ndarray:
    return np.linspace(0, length, min(parts, length) + 1).round().astype(int)


def _averaged(X: np.ndarray, parts: int) -> np.ndarray:
    edges = _edges(X.shape[-1], parts)
    return np.add.reduceat(X, edges[:-1], axis=-1) / np.diff(edges)


def _shifted(X: np.ndarray, lag: int) -> np.ndarray:
    return X[..., np.clip(np.arange(X.shape[-1]) + lag, 0, X.shape[-1] - 1)]


def _smoothed(X: np.ndarray, width: int) -> np.ndarray:
    return X if width == 1 else uniform_filter1d(X, width, mode="nearest")


def _zooms(most: float) -> list[int]:
    """1, 2, 4, … up to `most`."""
    return [2**power for power in range(max(1, int(most).bit_length()))]


def _by_step(features: np.ndarray) -> np.ndarray:
    """From (series, …, step)."""
    return features.reshape(len(features), -1, features.shape[-1]).transpose(0, 2, 1)


def values(X: np.ndarray, steps: int = 48) -> np.ndarray:
    return _by_step(_averaged(X, steps))


def smooth_values(X: np.ndarray, steps: int) -> np.ndarray:
    """A narrow kernel would otherwise spend its warping on the noise."""
    return values(0.6 * X + 0.2 * (_shifted(X, -1) + _shifted(X, 1)), steps)


def summaries(X: np.ndarray) -> np.ndarray:
    """A few numbers on each channel alone, as (series, channel, number). No model stores them."""
    ranks = np.linspace(0, X.shape[-1] - 1, 7).round().astype(int)
    amplitudes = np.abs(np.fft.rfft(X))
    numbers = (
        _averaged(X, 4),
        _averaged(X, 16),
        np.sort(X)[..., ranks],
        np.sort(_shifted(X, 1) - X)[..., ranks],
        amplitudes[..., :8],
        _averaged(amplitudes, 8),
    )
    return np.concatenate(numbers, axis=-1)


def shapes(X: np.ndarray, steps: int = 32) -> np.ndarray:
    """At each step, a quarter of the series as 8 means, less their own mean."""
    length = X.shape[-1]
    width = min(length, max(8, round(length / 4)))
    starts = np.linspace(0, length - width, min(steps, length - width + 1)).round().astype(int)
    edges = _edges(width, 8)
    sums = np.concatenate([np.zeros_like(X[..., :1]), X.cumsum(axis=-1)], axis=-1)
    patches = np.diff(sums[..., edges[:, None] + starts], axis=2) / np.diff(edges)[:, None]
    return _by_step(patches - patches.mean(axis=2, keepdims=True))


def texture(X: np.ndarray, steps: int = 32) -> np.ndarray:
    """At each step and each zoom, the roots of the rise, the fall, and either bend."""
    length = X.shape[-1]
    edges = _edges(length, steps)
    features = [
        roots_of_changes(_smoothed(X, zoom), zoom, edges, _TINY) for zoom in _zooms(length / 8)
    ]
    return _by_step(np.concatenate(features, axis=2))


@lru_cache(32)
def _spans_and_ranks(length: int) -> list[tuple[slice, np.ndarray]]:
    return [
        (slice(start, stop), np.linspace(0, stop - start - 1, count).round().astype(int))
        for parts, count in ((1, 33), (4, 9), (16, 4))
        for start, stop in pairwise(_edges(length, min(parts, max(1, length // 3))))
    ]


def quantiles(X: np.ndarray) -> np.ndarray:
    """Of the values, slopes and bends: 33 in the whole, 9 in each quarter, 4 in each sixteenth."""
    after = _shifted(X, 1)
    before = _shifted(X, -1)
    signals = np.stack([X, _smoothed(after - before, 3), after + before - 2 * X], axis=2)
    features = [
        np.sort(signals[..., span]).take(ranks, axis=-1)
        for span, ranks in _spans_and_ranks(X.shape[-1])
    ]
    return np.concatenate(features, axis=-1).reshape(len(X), 1, -1)


def spectrum(X: np.ndarray) -> np.ndarray:
    """The root of the amplitude, in up to 128 bands."""
    amplitudes = np.abs(np.fft.rfft(X, norm="ortho"))
    return _averaged(np.sqrt(amplitudes + _TINY), 128).reshape(len(X), 1, -1)


def _responses(patches: np.ndarray, bank: np.ndarray) -> np.ndarray:
    return patches.reshape(*patches.shape[:-2], -1) @ bank


def _random_banks(X: np.ndarray, count: int, rng: np.random.RandomState) -> np.ndarray:
    """Patterns as (zoom, channel and point, pattern). Several channels get twice as many."""
    _, channels, length = X.shape
    zooms = _zooms((length - 1) / (TAPS - 1))
    return rng.normal(size=(len(zooms), channels * TAPS, count * min(channels, 2)))


def _sampled_patches(X: np.ndarray, zoom: int, rng: np.random.RandomState) -> np.ndarray:
    """Points `zoom` apart, less their mean, as (patch, channel, point)."""
    length = X.shape[-1]
    places = rng.randint(length, size=_SAMPLED_PATCHES)
    taps = (places[:, None] + zoom * (np.arange(TAPS) - TAPS // 2)).clip(0, length - 1)
    patches = X[rng.randint(len(X), size=(_SAMPLED_PATCHES, 1)), :, taps].transpose(0, 2, 1)
    return patches - patches.mean(axis=-1, keepdims=True)


def draw_patterns(X: np.ndarray, rng: np.random.RandomState) -> tuple[np.ndarray, ...]:
    """Patterns, scaled so that a typical response is 4, and their responses to a random patch."""
    banks = _random_banks(X, 128, rng)
    thresholds = []
    for power, bank in enumerate(banks):
        patches = _sampled_patches(X, 2**power, rng)
        bank /= np.abs(_responses(patches, bank)).mean(axis=0) / 4 + _TINY
        thresholds.append(_responses(patches, bank).diagonal())
    return banks, np.array(thresholds)


def patterns(X: np.ndarray, banks: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    """The share of the time that each response is above its threshold.

    The edge is soft, so that rounding cannot flip it.
    """
    features = [
        mean_responses(X, 2**power, bank, threshold)
        for power, (bank, threshold) in enumerate(zip(banks, thresholds, strict=True))
    ]
    return np.concatenate(features, axis=1)[:, None]


def draw_matches(X: np.ndarray, rng: np.random.RandomState) -> tuple[np.ndarray, ...]:
    """Patterns, and floors under the patches' deviations, lest faint noise match well."""
    banks = _random_banks(X, 256, rng)
    floors = []
    for power in range(len(banks)):
        patches = _sampled_patches(_smoothed(X, 2**power), 2**power, rng)
        floors.append(np.median(patches.std(axis=-1), axis=0) / 4 + _TINY)
    return banks, np.array(floors)


def matches(X: np.ndarray, banks: np.ndarray, floors: np.ndarray) -> np.ndarray:
    """Each pattern's greatest response to a patch over its own deviation."""
    features = [
        greatest_responses(_smoothed(X, 2**power), 2**power, bank, floor)
        for power, (bank, floor) in enumerate(zip(banks, floors, strict=True))
    ]
    return np.concatenate(features, axis=1)[:, None]
