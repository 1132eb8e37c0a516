"""The scales that the paper's Table 2 measures σ and the temperature by."""

from concurrent.futures import Executor
from typing import Any

import numpy as np

from gak.engine.block import lengths_of
from gak.engine.tasks import Progress
from gak.kernels import DTW, Kernel, checked_kernel, log_normalised
from gak.series import as_collection

_DRAWS = 10_000
_ROUNDING = 1e-11  # a |log k̃| below this is a pair of copies, and what is left is rounding


def median_length(series: list[np.ndarray]) -> float:
    return float(np.median(lengths_of(series)))


def band_at(share: float, length: float) -> int:
    """T as a share of a length, with halves rounded up."""
    return max(1, int(share * length + 0.5))


def median_distance(series: list[np.ndarray]) -> float:
    """G: the median distance between two points, each drawn from a series drawn at random.

    Where most points coincide it is the median of the distances that are not 0, and 1 if all are.
    """
    rng, lengths = np.random.default_rng(0), lengths_of(series)
    drawn = rng.integers(len(series), size=(2, _DRAWS))
    first, second = (lengths.cumsum() - lengths)[drawn] + rng.integers(lengths[drawn])
    points = np.concatenate(series)
    distances = np.hypot.reduce(points[first] - points[second], axis=1, initial=0.0)
    if np.median(distances) == 0:
        if not distances.any():  # the draws missed whatever differs from the common value
            distances = np.hypot.reduce(points - points[first[0]], axis=1, initial=0.0)
        distances = distances[distances > 0]
    return float(np.median(distances)) if len(distances) else 1.0


def heuristic_sigma(X: Any) -> float:
    """G·√L: the median distance between points, times the root of the median length. It is seeded."""
    series = as_collection(X)
    return median_distance(series) * median_length(series) ** 0.5


def median_log(kernel: Kernel, logs: np.ndarray) -> float:
    """`heuristic_temperature` from a square matrix that `log_normalised` has already given."""
    sizes = np.abs(logs[np.tri(len(logs), k=-1, dtype=bool)])
    sizes = sizes[np.isfinite(sizes) & (sizes > (0 if isinstance(kernel, DTW) else _ROUNDING))]
    return float(np.median(sizes)) if len(sizes) else 1.0


def heuristic_temperature(
    kernel: Kernel, X: Any, *, executor: Executor | None = None, progress: Progress | None = None
) -> float:
    """The median of |log k̃| at temperature 1 over pairs of different series, where it is finite and not 0.

    For DTW that is the median DTW. It is 1 if no pair is left.
    """
    return median_log(kernel, log_normalised(checked_kernel(kernel), X, executor=executor, progress=progress))
