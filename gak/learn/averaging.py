"""The average of some series under GA."""

from concurrent.futures import Executor
from itertools import count
from typing import Any

import numpy as np
from scipy.optimize import minimize

from gak.checks import as_weights
from gak.context import Progress, part, report, working
from gak.engine.block import lengths_of
from gak.engine.pairs import gradients_of_pairs
from gak.heuristics import median_length
from gak.kernels import GA, log_normalised
from gak.learn.inputs import as_dataset, by_id, without_fills
from gak.learn.threads import one_blas_thread
from gak.memory import check_memory
from gak.views import Resampled

MAX_STEPS = 100
MAX_AVERAGED_POINTS = 400  # in a cluster's barycentre
_CANDIDATES = 32  # for the series to start from
_NUMBERS_FOR_POINT = 200  # in the engine's tables and the optimiser's history


def averaging_sigma(series: list[np.ndarray]) -> float:
    """The points' standard deviation. A larger σ flattens peaks, and a smaller one keeps noise."""
    points = np.concatenate(series)
    reach = np.ptp(points, axis=0).max()
    if not reach:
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
    """The series z (length, channels) at which the weighted sum of log k(z, x) over X has a peak.

    By default, σ is the standard deviation of the points, and the length is the median one.
    """
    series = without_fills(as_dataset(X)).series
    if weights is None:
        weights = np.ones(len(series))
    weights = as_weights("weights", by_id(X, "weights", weights), len(series))
    series = [series[at] for at in np.flatnonzero(weights)]
    weights = weights[weights > 0] / weights.max()

    kernel = GA(averaging_sigma(series)) if kernel is None else kernel
    if not isinstance(kernel, GA):
        raise ValueError(
            f"kernel must be a gak.GA, the one kernel that has a gradient, not {kernel!r}."
        )
    resampled = Resampled(int(median_length(series)) if length is None else length)
    check_memory(
        resampled.length * (_NUMBERS_FOR_POINT + (len(series) + _CANDIDATES) * series[0].shape[1]),
        f"A barycentre of {resampled.length:,} points",
        "Give a smaller length, and shorten long series first, as with data.resample(1000).",
    )
    gap = np.abs(lengths_of(series) - resampled.length).max()
    if kernel.T is not None and gap >= kernel.T:
        raise ValueError(
            f"A series' length differs by {gap} from the barycentre's, "
            f"so T must be more than {gap}."
        )

    with working(executor, progress):
        with part(0, 0):
            start = _medoid(series, weights, resampled, kernel)
        peak = _climb(start, series, weights, kernel)
        report(1)
    return peak


def _medoid(
    series: list[np.ndarray], weights: np.ndarray, resampled: Resampled, kernel: GA
) -> np.ndarray:
    """Of some series drawn by weight, the one most like the rest."""
    marks = (np.arange(_CANDIDATES) + 0.5) / _CANDIDATES * weights.sum()
    positions, counts = np.unique(np.searchsorted(weights.cumsum(), marks), return_counts=True)
    candidates = [resampled(series[at]) for at in positions]
    likeness = log_normalised(kernel, candidates) @ counts
    return candidates[likeness.argmax()]


def _climb(
    start: np.ndarray, series: list[np.ndarray], weights: np.ndarray, kernel: GA
) -> np.ndarray:
    shares = weights / weights.sum() / kernel.lam
    steps = count()

    def moved(move: np.ndarray) -> np.ndarray:
        """A move is in units of σ, so that the data's unit and offset play no part."""
        return start + kernel.sigma * move.reshape(start.shape)

    def cost(move: np.ndarray) -> tuple[float, np.ndarray]:
        step = next(steps)
        with part(min(step / MAX_STEPS, 1), min((step + 1) / MAX_STEPS, 1)):
            averages = [moved(move)] * len(series)
            logs, gradients, _ = gradients_of_pairs(kernel._spec, averages, series)
        return -shares @ logs, -kernel.sigma * np.tensordot(shares, gradients, 1).ravel()

    options = {"maxfun": MAX_STEPS, "gtol": 1e-4, "ftol": 1e-10}
    with one_blas_thread():
        best = minimize(cost, np.zeros(start.size), jac=True, method="L-BFGS-B", options=options)
    return moved(best.x)


def cluster_barycentre(members: list[np.ndarray]) -> np.ndarray:
    """The barycentre at the members' median length, with each channel counting alike."""
    length = int(median_length(members))
    shortened = Resampled(min(length, MAX_AVERAGED_POINTS))
    X = np.stack([shortened(x) for x in members])
    offset = X[0, 0]
    unit = np.abs(X - X.mean(axis=(0, 1))).mean(axis=(0, 1))
    unit = np.where(np.ptp(X, axis=(0, 1)) > 0, unit, 1)
    average = barycentre(list((X - offset) / unit))
    return Resampled(length)(offset + unit * average)
