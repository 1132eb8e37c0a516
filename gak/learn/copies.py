"""Find series that are all but the same, as when one was saved again at another precision."""

import numpy as np
from scipy.spatial import KDTree

from gak.datasets import originals
from gak.datasets.fill_values import extremes

_NEIGHBOURS = 10
_NEAR = 0.03  # of the distance to the tenth neighbour
_SKETCH = 64  # numbers, whose distances are about those of the series
_SEARCHED = 8  # of those, as a tree is slow in more dimensions


def copy_links(series: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of positions, each (2, pair): of sure copies, and of series that are only very near.

    A sure copy is the same, or the same but for rounding.
    """
    firsts = originals(series)
    exact = np.array([np.arange(len(series)), firsts])
    distinct = np.unique(firsts)
    if len(distinct) < 2:
        return exact, exact[:, :0]
    neighbours, distances = _neighbours(_sketches([series[at] for at in distinct]))
    rows, columns = np.nonzero(distances < _NEAR * distances.max(axis=1, keepdims=True))
    near = distinct[[rows, neighbours[rows, columns]]]

    nearest = distinct[neighbours[np.arange(len(distinct)), distances.argmin(axis=1)]]
    pairs = np.array([distinct, nearest])
    is_rounded = [_is_rounded(series[first], series[second]) for first, second in pairs.T]
    return np.hstack([exact, pairs[:, is_rounded]]), near


def _sketches(series: list[np.ndarray]) -> np.ndarray:
    """Each value goes to a random one of some sums, with a random sign. Channels count alike."""
    low, high = extremes(series)
    middle = np.median(low / 2 + high / 2, axis=0)
    swings = high / 2 - low / 2
    usual = np.median(swings, axis=0)
    unit = np.where(usual > 0, usual, high.max(axis=0) / 2 - low.min(axis=0) / 2)
    unit[unit == 0] = 1

    rng = np.random.default_rng(0)
    size = max(x.size for x in series)
    sums = rng.permutation(size) % _SKETCH
    signs = rng.choice([-1.0, 1.0], size)

    def sketch(x: np.ndarray) -> np.ndarray:
        values = ((x - middle) / unit).clip(-1e12, 1e12).ravel()
        return np.bincount(sums[: x.size], signs[: x.size] * values, _SKETCH)

    with np.errstate(over="ignore"):
        return np.array([sketch(x) for x in series])


def _neighbours(sketches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each sketch's likely neighbours and their distances, both (series, neighbour)."""
    coarse = sketches @ np.random.default_rng(0).normal(size=(_SKETCH, _SEARCHED))
    _, found = KDTree(coarse).query(coarse, min(_NEIGHBOURS + 1, len(coarse)), eps=1)
    neighbours = found[:, 1:]
    distances = [np.linalg.norm(sketches[each] - sketches, axis=1) for each in neighbours.T]
    return neighbours, np.transpose(distances)


def _is_rounded(x: np.ndarray, y: np.ndarray) -> bool:
    """Whether one is the other as single floats, or cut to some decimals that keep its shape."""
    if x.shape != y.shape:
        return False
    error = np.abs(x / 2 - y / 2).max() * 2
    if not 1e-300 < error < np.ptp(x / 2, axis=0).max() / 4:
        return False
    decimals = int(np.floor(-np.log10(error) - 1e-6))  # the finest whose step is above the error
    with np.errstate(all="ignore"):
        return any(
            np.abs(rounded - coarse).max() < error / 1000
            for fine, coarse in ((x, y), (y, x))
            for rounded in (fine.astype(np.float32), coarse.round(decimals))
        )
