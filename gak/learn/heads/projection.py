"""Principal coordinates of kernel rows."""

from dataclasses import dataclass

import numpy as np

_COORDINATES = 100


@dataclass(frozen=True, eq=False)
class Projection:
    """Kernel PCA: from rows (series, reference) to places (series, coordinate)."""

    mean: np.ndarray
    axes: np.ndarray

    @classmethod
    def of(cls, gram: np.ndarray) -> "Projection":
        mean = gram.mean(axis=0)
        # SciPy could find the leading ones alone, but holds the GIL meanwhile, and so Ctrl-C.
        values, vectors = np.linalg.eigh(gram - mean - mean[:, None] + mean.mean())
        leading = np.flatnonzero(values > 1e-9)[::-1][:_COORDINATES]
        signs = np.where(vectors[0, leading] < 0, -1, 1)  # a sign is arbitrary, so fix it
        return cls(mean, vectors[:, leading] * signs / np.sqrt(values[leading]))

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return (rows - self.mean) @ self.axes
