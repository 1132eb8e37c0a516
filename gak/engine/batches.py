"""log k and the normalised loss for padded batches of pairs, with their derivatives.

This is all of `gak.torch` that needs no PyTorch.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from gak.engine.block import Spec
from gak.engine.pairs import gradients_of_pairs, logs_of_pairs

_MOST_ROUNDING = 1e-3


class Batch:
    """`padded` is (batch, length, channels). What lies beyond the `lengths` may be anything."""

    def __init__(self, name: str, padded: np.ndarray, lengths: np.ndarray | None) -> None:
        count, room, _ = padded.shape
        lengths = np.full(count, room) if lengths is None else lengths
        are_whole = lengths.shape == (count,) and lengths.dtype.kind in "iu"
        if not (are_whole and lengths.min() >= 1 and lengths.max() <= room):
            raise ValueError(f"The lengths of {name} must be {count} integers from 1 to {room}.")
        self.lengths = lengths.astype(np.int64)
        self.points = padded[:, : lengths.max()].astype(float)
        self.points[np.arange(lengths.max()) >= lengths[:, None]] = 0
        if not np.isfinite(self.points).all():
            pair, point, _ = np.argwhere(~np.isfinite(self.points))[0]
            raise ValueError(
                f"{name}[{pair}] has a NaN or an infinity at point {point}. "
                "If a network made it, its training has diverged. "
                "If it is padding, give lengths=(of_x, of_y)."
            )
        self.series = [x[:n] for x, n in zip(self.points, lengths.tolist(), strict=True)]


class Wanted(NamedTuple):
    """Which derivatives."""

    x: bool
    y: bool
    sigma: bool


class Derivatives(NamedTuple):
    """Each pair's value, and its derivatives. One that was not wanted means nothing."""

    values: np.ndarray
    by_x: Any = 0.0  # (batch, greatest length, channels)
    by_y: Any = 0.0
    by_sigma: Any = 0.0  # (batch,)


Measure = Callable[[Spec, Batch, Batch, Wanted], Derivatives]


def log_kernels(spec: Spec, x: Batch, y: Batch, wanted: Wanted) -> Derivatives:
    gaps = np.abs(x.lengths - y.lengths)
    worst = gaps.argmax()
    if gaps[worst] >= (spec.T or np.inf):
        raise ValueError(
            f"T={spec.T} allows no alignment of pair {worst}, whose lengths are "
            f"{x.lengths[worst]} and {y.lengths[worst]}. T must be more than {gaps[worst]}."
        )
    if not any(wanted):
        return Derivatives(logs_of_pairs(spec, x.series, y.series))
    logs, by_x, by_y = gradients_of_pairs(spec, x.series, y.series, by_y=wanted.y or wanted.sigma)
    if not wanted.sigma:
        return Derivatives(logs, by_x, by_y)
    centres = x.points[:, :1]
    by_sigma = _by_sigma(spec, x.points - centres, by_x) + _by_sigma(spec, y.points - centres, by_y)
    return Derivatives(logs, by_x, by_y, by_sigma)


def losses(spec: Spec, x: Batch, y: Batch, wanted: Wanted) -> Derivatives:
    """−log of the normalised kernel."""
    between = log_kernels(spec, x, y, wanted)
    of_x = _log_norms(spec, x, wanted.x or wanted.sigma)
    of_y = _log_norms(spec, y, wanted.y or wanted.sigma)
    # The three terms round differently, which would leave a trace on either side of 0.
    values = np.maximum(of_x.values + of_y.values - between.values, 0)
    for pair in np.flatnonzero(values < _MOST_ROUNDING):
        if np.array_equal(x.series[pair], y.series[pair]):
            values[pair] = 0
    return Derivatives(
        values,
        of_x.by_x - between.by_x,
        of_y.by_x - between.by_y,
        of_x.by_sigma + of_y.by_sigma - between.by_sigma,
    )


def _log_norms(spec: Spec, x: Batch, has_derivatives: bool) -> Derivatives:
    """log √k(x, x). By symmetry, its gradient is that of log k by its first series alone."""
    if not has_derivatives:
        return Derivatives(logs_of_pairs(spec, x.series, x.series) / 2)
    logs, by_x, _ = gradients_of_pairs(spec, x.series, x.series)
    return Derivatives(logs / 2, by_x, by_sigma=_by_sigma(spec, x.points - x.points[:, :1], by_x))


def _by_sigma(spec: Spec, offsets: np.ndarray, gradients: np.ndarray) -> np.ndarray:
    """These points' part in it. k does not change if σ and all offsets from a centre grow alike."""
    return np.einsum("blc,blc->b", offsets, gradients) / -spec.sigma
