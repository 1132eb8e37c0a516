"""The average of some series under GA."""

from concurrent.futures import Executor
from itertools import count
from typing import Any

import numpy as np
from scipy.optimize import minimize

from gak.engine.block import lengths_of
from gak.engine.weights import logs_and_gradients
from gak.heuristics import median_length
from gak.kernels import GA, log_normalised
from gak.learn.base import one_blas_thread, series_and_names
from gak.progress import Progress, part_of
from gak.series import as_weights
from gak.views import Resampled

MAX_STEPS = 100
_CANDIDATES = 32  # for the series to start from


def averaging_sigma(series: list[np.ndarray]) -> float:
    """The points' standard deviation, over all channels. A larger σ flattens peaks, and a smaller one keeps noise."""
    points = np.concatenate(series)
    if not (reach := np.ptp(points, axis=0).max()):
        return max(1.0, float(np.abs(points).max()))
    return float(reach * np.sqrt(((points - points[0]) / reach).var(axis=0).sum()))


def barycentre(
    X: Any,
    kernel: GA | None = None,
    *,
    length: int | None = None,
    weights: Any = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> np.ndarray:
    """The series z, as (length, channels), at which the weighted sum of log k(z, x) over X has a peak.

    The default kernel has the standard deviation of the points as its σ, and the default length is the median one.
    """
    series = series_and_names(X)[0]
    weights = (
        np.ones(len(series)) if weights is None else as_weights("weights", weights, len(series))
    )
    series, weights = (
        [series[at] for at in np.flatnonzero(weights)],
        weights[weights > 0] / weights.max(),
    )
    kernel = GA(averaging_sigma(series)) if kernel is None else kernel
    if not isinstance(kernel, GA):
        raise ValueError(
            f"kernel must be a gak.GA, the one kernel that has a gradient, not {kernel!r}."
        )
    resampled = Resampled(int(median_length(series)) if length is None else length)
    if (gap := np.abs(lengths_of(series) - resampled.length).max()) >= (kernel.T or np.inf):
        raise ValueError(
            f"A series' length differs by {gap} from the barycentre's, so T must be more than {gap}."
        )

    start, steps = (
        _medoid(series, weights, resampled, kernel, executor, part_of(progress, 0, 0)),
        count(),
    )
    shares = weights / weights.sum() / kernel.lam

    def moved(
        move: np.ndarray,
    ) -> np.ndarray:  # in units of σ, so that the data's unit and offset play no part
        return start + kernel.sigma * move.reshape(start.shape)

    def cost(move: np.ndarray) -> tuple[float, np.ndarray]:
        step = next(steps)
        part = part_of(progress, min(step / MAX_STEPS, 1), min((step + 1) / MAX_STEPS, 1))
        logs, gradients = logs_and_gradients(kernel._spec, moved(move), series, executor, part)
        return -shares @ logs, -kernel.sigma * np.tensordot(shares, gradients, 1).ravel()

    with one_blas_thread():
        options = {"maxfun": MAX_STEPS, "gtol": 1e-4, "ftol": 1e-10}
        best = minimize(cost, np.zeros(start.size), jac=True, method="L-BFGS-B", options=options)
    if progress:
        progress(1)
    return moved(best.x)


def _medoid(
    series: list[np.ndarray],
    weights: np.ndarray,
    resampled: Resampled,
    kernel: GA,
    executor: Executor | None,
    progress: Progress | None,
) -> np.ndarray:
    """Of some series drawn by weight, the one most like the rest."""
    drawn = np.searchsorted(
        weights.cumsum(), (np.arange(_CANDIDATES) + 0.5) / _CANDIDATES * weights.sum()
    )
    positions, counts = np.unique(drawn, return_counts=True)
    candidates = [resampled(series[at]) for at in positions]
    return candidates[
        (log_normalised(kernel, candidates, executor=executor, progress=progress) @ counts).argmax()
    ]
