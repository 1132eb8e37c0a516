"""Views for `gak.Viewed`: frozen functions from one series, an array (length, channels), to another."""

from dataclasses import dataclass

import numpy as np

from gak.series import as_series, check_whole

__all__ = ["Centred", "Differences", "Resampled", "ZNormalised"]


@dataclass(frozen=True)
class Centred:
    """A path moved and scaled so that the box around it has its middle at 0 and a longest side of 1."""

    def __call__(self, x: np.ndarray) -> np.ndarray:
        x = as_series(x, "The series")
        low, high = x.min(axis=0) / 2, x.max(axis=0) / 2  # halves, so that no difference overflows
        return (x / 2 - (low + high) / 2) / ((high - low).max() or 1)


@dataclass(frozen=True)
class Differences:
    """The change from each point to the next, so that the level plays no part. A single point gives 0."""

    def __call__(self, x: np.ndarray) -> np.ndarray:
        x = as_series(x, "The series")
        return np.diff(x, axis=0) if len(x) > 1 else np.zeros_like(x)


@dataclass(frozen=True)
class Resampled:
    """`length` evenly spaced points by linear interpolation, so that the length plays no part."""

    length: int

    def __post_init__(self) -> None:
        check_whole("length", self.length, 1)

    def __call__(self, x: np.ndarray) -> np.ndarray:
        x = as_series(x, "The series")
        times = np.linspace(0, len(x) - 1, self.length)
        before = times.astype(int)
        after = np.minimum(before + 1, len(x) - 1)
        return x[before] + (times - before)[:, None] * (x[after] - x[before])


@dataclass(frozen=True)
class ZNormalised:
    """Each channel with mean 0 and variance 1, so that level and units play no part. A constant one becomes 0."""

    def __call__(self, x: np.ndarray) -> np.ndarray:
        x = as_series(x, "The series")
        x = x - x[0]  # so that a constant channel is exactly 0
        reach = np.abs(x).max(axis=0)
        x = x / np.where(reach > 0, reach, 1)  # so that no square overflows
        return (x - x.mean(axis=0)) / np.where(reach > 0, x.std(axis=0), 1)
