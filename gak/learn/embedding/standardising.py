"""Bring series to one length and one scale, as the views need them."""

from dataclasses import astuple, dataclass
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import Any

import numpy as np
from sklearn.utils.extmath import randomized_svd

from gak.datasets import DataError
from gak.heuristics import median_length
from gak.kernels.base import Batch
from gak.views import Averaged, Resampled

MAX_LENGTH = 8192
MAX_CHANNELS = 32
MAX_TREND = 3
_POINTS_FOR_AXES = 4000


def principal_axes(points: np.ndarray, most: int, rng: np.random.RandomState) -> np.ndarray | None:
    """Up to `most` columns to project the points (point, dimension) on. None if they need none."""
    if points.shape[1] <= most:
        return None
    points = points[rng.permutation(len(points))[:_POINTS_FOR_AXES]]
    _, sizes, axes = randomized_svd(points - points.mean(axis=0), most, random_state=rng)
    return axes[sizes >= 1e-6 * sizes[0]].T  # rounding alone would point the others


def fingerprint(*arrays: Any) -> bytes:
    return sha256(b"".join(np.asarray(each, float).tobytes() for each in arrays)).digest()


@lru_cache(64)
def _polynomials(length: int, degree: int) -> np.ndarray:
    """An orthonormal basis, as (point, polynomial)."""
    basis, _ = np.linalg.qr(np.vander(np.linspace(-1, 1, length), degree + 1, increasing=True))
    return basis


def detrended(x: np.ndarray, degree: int) -> np.ndarray:
    """x (length, channels) less the polynomial that fits it best. The degree 0 changes nothing."""
    if not degree:
        return x
    basis = _polynomials(len(x), degree)
    rest = x - basis @ (basis.T @ x)
    is_rounding = np.abs(rest).max(axis=0) <= 1e-12 * np.abs(x).max(axis=0)
    return np.where(is_rounding, 0.0, rest)


@dataclass(frozen=True, eq=False)
class Standardiser:
    """Brings series to one length, and each channel to the training set's mean 0 and variance 1."""

    length: int
    mean: np.ndarray
    deviation: np.ndarray  # infinite for a constant channel, which has no unit to measure by
    axes: np.ndarray | None = None  # (channel, axis), where channels are too many or are left out
    averages: bool = False  # whether longer series are filtered. Some stored models' are not.
    trend: int = 0  # the degree of the polynomial that each series loses first

    def __post_init__(self) -> None:
        # Only a file can ask for that, and memory would run out.
        if self.length > MAX_LENGTH or self.trend > MAX_TREND:
            raise DataError("The model is damaged: it asks for longer series than any model uses.")

    @classmethod
    def of(
        cls,
        series: list[np.ndarray],
        rng: np.random.RandomState,
        trend: int = 0,
        channels: np.ndarray | None = None,
    ) -> "Standardiser":
        """`channels` are the positions of those to keep. None is all."""
        points = np.concatenate([detrended(x, trend) for x in series])
        reach = np.ptp(points, axis=0)
        shares = (points - points[0]) / np.where(reach > 0, reach, 1)  # so that no square overflows
        mean = points[0] + reach * shares.mean(axis=0)
        deviation = np.where(reach > 0, reach * shares.std(axis=0), np.inf)
        axes = _axes((points - mean) / deviation, channels, rng)
        length = min(int(median_length(series)), MAX_LENGTH)
        return cls(length, mean, deviation, axes, averages=True, trend=trend)

    @cached_property
    def fingerprint(self) -> bytes:
        return fingerprint(*astuple(self))

    @property
    def channels(self) -> np.ndarray:
        """The positions of those that count."""
        is_kept = np.isfinite(self.deviation)
        return np.flatnonzero(is_kept if self.axes is None else is_kept & self.axes.any(axis=1))

    def of_all(self, batch: Batch) -> np.ndarray:
        """The batch's series, standardised once for all views."""
        return batch.remembered(self.fingerprint, lambda: self(batch.series))

    def __call__(self, series: list[np.ndarray]) -> np.ndarray:
        """From a list of (length, channels) to one array (series, channel, time)."""
        channels = series[0].shape[1]
        if channels != len(self.mean):
            raise ValueError(
                f"The series have {channels} channels, "
                f"but this view was fitted on {len(self.mean)}."
            )
        with np.errstate(over="ignore"):
            return np.array([self._of_one(x).T for x in series], order="C")

    def _of_one(self, x: np.ndarray) -> np.ndarray:
        x = detrended(x, self.trend)
        if len(x) != self.length:
            x = Averaged(self.length)(x) if self.averages else Resampled(self.length)(x)
        x = ((x - self.mean) / self.deviation).clip(-1e9, 1e9)
        return x if self.axes is None else x @ self.axes


def _axes(
    points: np.ndarray, channels: np.ndarray | None, rng: np.random.RandomState
) -> np.ndarray | None:
    if channels is None:
        return principal_axes(points, MAX_CHANNELS, rng)
    picking = np.equal.outer(np.arange(points.shape[1]), channels).astype(float)
    axes = principal_axes(points[:, channels], MAX_CHANNELS, rng)
    return picking if axes is None else picking @ axes
