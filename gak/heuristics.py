"""The scales that the paper's Table 2 measures σ and the temperature by."""

from concurrent.futures import Executor
from typing import Any, NamedTuple

import numpy as np

from gak.context import Progress, working
from gak.engine.block import lengths_of
from gak.kernels import Kernel, checked_kernel, log_normalised
from gak.series import given_collection

_DRAWS = 10_000
_VALUES_AT_A_TIME = 2**18


def median_length(series: list[np.ndarray]) -> float:
    return float(np.median(lengths_of(series)))


def band_at(share: float, length: float) -> int:
    """T as a share of a length, with halves rounded up."""
    return max(1, int(share * length + 0.5))


def _distances(points: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Between the points (point, channel) at the positions `first` and `second`, each (pair,)."""
    step = _VALUES_AT_A_TIME // points.shape[1] + 1
    distances = []
    for start in range(0, len(first), step):
        pairs = slice(start, start + step)
        differences = points[first[pairs]] - points[second[pairs]]
        distances.append(np.hypot.reduce(differences, axis=1, initial=0.0))
    return np.concatenate(distances)


def median_distance(series: list[np.ndarray]) -> float:
    """G: the median distance between two points, each drawn from a series drawn at random.

    Where most points coincide it is the median of the distances that are not 0, and 1 if all are.
    """
    rng = np.random.default_rng(0)
    points = np.concatenate(series)
    lengths = lengths_of(series)
    starts = lengths.cumsum() - lengths
    drawn = rng.integers(len(series), size=(2, _DRAWS))
    first, second = starts[drawn] + rng.integers(lengths[drawn])

    distances = _distances(points, first, second)
    if np.median(distances) == 0:
        if not distances.any():  # the draws missed whatever differs from the common value
            distances = _distances(points, np.arange(len(points)), np.full(len(points), first[0]))
        distances = distances[distances > 0]
    return float(np.median(distances)) if len(distances) else 1.0


class Scales(NamedTuple):
    distance: float  # G
    length: float  # L

    @classmethod
    def of(cls, series: list[np.ndarray]) -> "Scales":
        return cls(median_distance(series), median_length(series))

    @property
    def sigma(self) -> float:
        return self.distance * self.length**0.5


def heuristic_sigma(X: Any) -> float:
    """G·√L: the median distance between points, times the root of the median length.

    X: a list of series, or an array (series, length[, channels]). The pairs of points are seeded.
    """
    return Scales.of(given_collection(X)).sigma


def median_log(kernel: Kernel, logs: np.ndarray) -> float:
    """`heuristic_temperature` from a square matrix that `log_normalised` has already given."""
    sizes = np.abs(logs[np.tri(len(logs), k=-1, dtype=bool)])
    sizes = sizes[np.isfinite(sizes) & (sizes > kernel._log_rounding)]
    return float(np.median(sizes)) if len(sizes) else 1.0


def heuristic_temperature(
    kernel: Kernel, X: Any, *, executor: Executor | None = None, progress: Progress | None = None
) -> float:
    """The median of |log k̃| at temperature 1, over pairs where that is finite and not 0.

    For DTW that is the median DTW. It is 1 if no pair is left.
    """
    series = given_collection(X)
    with working(executor, progress):
        logs = log_normalised(checked_kernel(kernel), series)
    return median_log(kernel, logs)
