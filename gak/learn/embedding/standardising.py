"""Bring series to one length and one scale, as the views need them."""

from dataclasses import dataclass

import numpy as np
from sklearn.utils.extmath import randomized_svd

from gak.datasets import DataError
from gak.heuristics import median_length
from gak.kernels.base import Batch
from gak.views import Averaged, Resampled

MAX_LENGTH = 8192
MAX_CHANNELS = 32
_POINTS_FOR_AXES = 4000


def principal_axes(points: np.ndarray, most: int, rng: np.random.RandomState) -> np.ndarray | None:
    """Up to `most` columns to project the points (point, dimension) on. None if they need none."""
    if points.shape[1] <= most:
        return None
    points = points[rng.permutation(len(points))[:_POINTS_FOR_AXES]]
    _, sizes, axes = randomized_svd(points - points.mean(axis=0), most, random_state=rng)
    return axes[sizes >= 1e-6 * sizes[0]].T  # rounding alone would point the others


@dataclass(frozen=True, eq=False)
class Standardiser:
    """Brings series to one length, and each channel to the training set's mean 0 and variance 1."""

    length: int
    mean: np.ndarray
    deviation: np.ndarray  # infinite for a constant channel, which has no unit to measure by
    axes: np.ndarray | None = None  # (channel, axis), where the channels are too many
    averages: bool = False  # whether longer series are filtered. Some stored models' are not.

    def __post_init__(self) -> None:
        if self.length > MAX_LENGTH:  # only a file can ask for that, and memory would run out
            raise DataError("The model is damaged: it asks for longer series than any model uses.")

    @classmethod
    def of(cls, series: list[np.ndarray], rng: np.random.RandomState) -> "Standardiser":
        points = np.concatenate(series)
        reach = np.ptp(points, axis=0)
        shares = (points - points[0]) / np.where(reach > 0, reach, 1)  # so that no square overflows
        mean = points[0] + reach * shares.mean(axis=0)
        deviation = np.where(reach > 0, reach * shares.std(axis=0), np.inf)
        axes = principal_axes((points - mean) / deviation, MAX_CHANNELS, rng)
        length = min(int(median_length(series)), MAX_LENGTH)
        return cls(length, mean, deviation, axes, averages=True)

    def of_all(self, batch: Batch) -> np.ndarray:
        return batch.remembered(id(self), lambda: self(batch.series))

    def __call__(self, series: list[np.ndarray]) -> np.ndarray:
        """From a list of (length, channels) to one array (series, channel, time)."""
        channels = series[0].shape[1]
        if channels != len(self.mean):
            raise ValueError(
                f"The series have {channels} channels, "
                f"but this view was fitted on {len(self.mean)}."
            )
        resampled = Averaged(self.length) if self.averages else Resampled(self.length)
        X = np.stack([x if len(x) == self.length else resampled(x) for x in series])
        with np.errstate(over="ignore"):
            X = ((X - self.mean) / self.deviation).clip(-1e9, 1e9)
        if self.axes is not None:
            X = X @ self.axes
        return np.ascontiguousarray(X.transpose(0, 2, 1))
