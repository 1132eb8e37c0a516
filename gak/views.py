"""Frozen functions from one series, an array (length, channels), to another.

Each can be the view of a `gak.Viewed`, or a step of a set's recipe.
"""

from dataclasses import dataclass

import numpy as np

from gak.checks import check_whole
from gak.regridding import regridded
from gak.series import as_series
from gak.step import Step

__all__ = ["Averaged", "Centred", "Differences", "Resampled", "Step", "ZNormalised"]


@dataclass(frozen=True)
class Centred(Step):
    """A path moved and scaled so that its box has its middle at 0 and a longest side of 1."""

    def __call__(self, x: np.ndarray) -> np.ndarray:
        halved = as_series(x, "The series") / 2  # so that no difference overflows
        low = halved.min(axis=0)
        high = halved.max(axis=0)
        longest_side = (high - low).max()
        return (halved - (low + high) / 2) / (longest_side or 1)


@dataclass(frozen=True)
class Differences(Step):
    """The change from each point to the next, so that the level plays no part.

    A single point gives 0.
    """

    keeps_channels_apart = True

    def __call__(self, x: np.ndarray) -> np.ndarray:
        x = as_series(x, "The series")
        return np.diff(x, axis=0) if len(x) > 1 else np.zeros_like(x)

    def positions(self, before: int, after: int) -> np.ndarray:
        return np.arange(before - after, before)


@dataclass(frozen=True)
class Resampled(Step):
    """`length` evenly spaced points by linear interpolation, so that the length plays no part."""

    length: int

    keeps_channels_apart = True

    def __post_init__(self) -> None:
        check_whole("length", self.length, 1)
        object.__setattr__(self, "length", int(self.length))

    def __call__(self, x: np.ndarray) -> np.ndarray:
        x = as_series(x, "The series")
        times = np.linspace(0, len(x) - 1, self.length)
        before = times.astype(int)
        after = np.minimum(before + 1, len(x) - 1)
        return x[before] + (times - before)[:, None] * (x[after] - x[before])

    def as_code(self) -> str:
        return f"resample({self.length})"


@dataclass(frozen=True)
class Averaged(Resampled):
    """Like `Resampled`, but a longer series is averaged, so that a brief event leaves its mark."""

    def __call__(self, x: np.ndarray) -> np.ndarray:
        x = as_series(x, "The series")
        if len(x) <= self.length:
            return super().__call__(x)
        return regridded(np.linspace(0, self.length - 1, len(x)), x, self.length)


@dataclass(frozen=True)
class ZNormalised(Step):
    """Each channel with mean 0 and variance 1, so that level and units play no part.

    A constant channel becomes 0.
    """

    keeps_channels_apart = True

    def __call__(self, x: np.ndarray) -> np.ndarray:
        x = as_series(x, "The series")
        x = x - x[0]  # so that a constant channel is exactly 0
        reach = np.abs(x).max(axis=0)
        x = x / np.where(reach > 0, reach, 1)  # so that no square overflows
        return (x - x.mean(axis=0)) / np.where(reach > 0, x.std(axis=0), 1)

    def as_code(self) -> str:
        return "z_normalise()"
