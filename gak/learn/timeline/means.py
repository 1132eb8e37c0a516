"""Windows of any lengths, averaged to one number of steps."""

import numpy as np


class Means:
    """Averages of a series (length, channels) between any two places, from its running sums.

    Point i lasts from i to i + 1.
    """

    def __init__(self, values: np.ndarray) -> None:
        self._origin = values[0]  # so that a constant stays exactly what it is
        self._values = values - self._origin
        self._sums = self._values.cumsum(axis=0) - self._values

    def __call__(self, starts: np.ndarray, stops: np.ndarray, steps: int) -> np.ndarray:
        """From the windows' ends, each (window,), to (window, step, channel)."""
        edges = np.linspace(starts, stops, steps + 1, axis=1)
        points = edges.astype(int).clip(max=len(self._values) - 1)
        sums = self._values.take(points, axis=0)
        sums *= (edges - points)[..., None]
        sums += self._sums.take(points, axis=0)
        means = np.diff(sums, axis=1)
        means *= (steps / (stops - starts))[:, None, None]
        means += self._origin
        return means


def averaged(values: np.ndarray, steps: int) -> np.ndarray:
    """A whole series (length, channels) as (step, channel)."""
    return Means(values)(np.array([0]), np.array([len(values)]), steps)[0]
