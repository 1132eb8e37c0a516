"""Slide small patterns along series, and pool their responses without ever storing them.

A patch is TAPS points of each channel, `zoom` apart, less their mean. X is (series, channel, time),
and a bank is (channel and point, pattern).
"""

import math

import numpy as np

from gak.engine.compiling import compiled, inline
from gak.engine.vector import LANES, Vector, load, maximum, minimum, splat, store

TAPS = 9
_ROWS = 4  # patches that share each loaded vector of the bank
_VALUES_IN_CACHE = 2**11
_NONE = np.zeros(0)


def mean_responses(
    X: np.ndarray, zoom: int, bank: np.ndarray, thresholds: np.ndarray
) -> np.ndarray:
    """The mean of each response, clipped to within 1 of its threshold, as (series, pattern)."""
    sums = np.zeros((len(X), *thresholds.shape))
    _pool(X, zoom, bank, thresholds, _NONE, sums)
    return sums / math.ceil(X.shape[-1] / _stride(zoom))


def greatest_responses(
    X: np.ndarray, zoom: int, bank: np.ndarray, floors: np.ndarray
) -> np.ndarray:
    """The same for the greatest response, to patches over their deviation plus floors[channel]."""
    greatest = np.full((len(X), bank.shape[-1]), -np.inf)
    _pool(X, zoom, bank, _NONE, floors, greatest)
    return greatest


def _pool(
    X: np.ndarray,
    zoom: int,
    bank: np.ndarray,
    thresholds: np.ndarray,
    floors: np.ndarray,
    out: np.ndarray,
) -> None:
    # The arrays may come from a file, and compiled code checks no bounds.
    channels = X.shape[1]
    count = out.shape[-1]
    fits = bank.shape == (channels * TAPS, count) and count % LANES == 0 and out.ndim == 2
    if not (fits and (floors is _NONE or floors.shape == (channels,))):
        raise ValueError("The model is damaged: its patterns do not fit its channels.")
    patches = np.empty((_ROWS * (1 + _VALUES_IN_CACHE // _ROWS // len(bank)), len(bank)))
    arrays = (np.require(each, float, ["C", "W"]) for each in (X, bank, thresholds, floors))
    _slide(*arrays, zoom, patches, out)


@inline
def _stride(zoom: int) -> int:
    return max(1, zoom // 4)


@inline
def _cut_patch(x: np.ndarray, place: int, zoom: int, floors: np.ndarray, patch: np.ndarray) -> None:
    last = x.shape[1] - 1
    for channel in range(len(x)):
        points = patch[channel * TAPS : (channel + 1) * TAPS]
        total = 0.0
        for tap in range(TAPS):
            points[tap] = x[channel, min(max(place + zoom * (tap - TAPS // 2), 0), last)]
            total += points[tap]
        squares = 0.0
        for tap in range(TAPS):
            points[tap] -= total / TAPS
            squares += points[tap] * points[tap]
        if len(floors):
            scale = 1 / (math.sqrt(squares / TAPS) + floors[channel])
            for tap in range(TAPS):
                points[tap] *= scale


@inline
def _responses(
    patches: np.ndarray, top: int, bank: np.ndarray, first: int
) -> tuple[Vector, Vector, Vector, Vector]:
    """Of four patches from `top` on, to LANES patterns from `first` on."""
    p0, p1, p2, p3 = patches[top], patches[top + 1], patches[top + 2], patches[top + 3]
    r0 = r1 = r2 = r3 = splat(0.0)
    for at in range(len(bank)):
        weights = load(bank, at * bank.shape[1] + first)
        r0 = r0 + weights * p0[at]
        r1 = r1 + weights * p1[at]
        r2 = r2 + weights * p2[at]
        r3 = r3 + weights * p3[at]
    return r0, r1, r2, r3


@inline
def _add_clipped(
    patches: np.ndarray, count: int, bank: np.ndarray, thresholds: np.ndarray, sums: np.ndarray
) -> None:
    for first in range(0, len(sums), LANES):
        low = load(thresholds, first) - 1.0
        high = load(thresholds, first) + 1.0
        total = load(sums, first)
        for top in range(0, count, _ROWS):
            r0, r1, r2, r3 = _responses(patches, top, bank, first)
            total = total + minimum(maximum(r0, low), high)
            if top + 1 < count:
                total = total + minimum(maximum(r1, low), high)
            if top + 2 < count:
                total = total + minimum(maximum(r2, low), high)
            if top + 3 < count:
                total = total + minimum(maximum(r3, low), high)
        store(sums, first, total)


@inline
def _keep_greatest(patches: np.ndarray, count: int, bank: np.ndarray, greatest: np.ndarray) -> None:
    for first in range(0, len(greatest), LANES):
        best = load(greatest, first)
        for top in range(0, count, _ROWS):
            r0, r1, r2, r3 = _responses(patches, top, bank, first)
            best = maximum(best, maximum(maximum(r0, r1), maximum(r2, r3)))
        store(greatest, first, best)


@compiled
def _slide(
    X: np.ndarray,
    bank: np.ndarray,
    thresholds: np.ndarray,
    floors: np.ndarray,
    zoom: int,
    patches: np.ndarray,
    out: np.ndarray,
) -> None:
    stride = _stride(zoom)
    places = (X.shape[2] + stride - 1) // stride
    for series in range(len(X)):
        for start in range(0, places, len(patches)):
            count = min(len(patches), places - start)
            # The last patch is repeated until the rows are full.
            for row in range((count + _ROWS - 1) // _ROWS * _ROWS):
                place = (start + min(row, count - 1)) * stride
                _cut_patch(X[series], place, zoom, floors, patches[row])
            if len(thresholds):
                _add_clipped(patches, count, bank, thresholds, out[series])
            else:
                _keep_greatest(patches, count, bank, out[series])
