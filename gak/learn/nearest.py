"""The Draw page's classifier: a stroke is what its nearest example is. It needs no training, and shows its reason."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from gak.datasets import Dataset
from gak.datasets.strokes import size_of_stroke
from gak.heuristics import median_log
from gak.kernels import DTW, GA, log_normalised
from gak.learn.calibration import calibrate

SIGMA = 0.05  # of a stroke's size: about how far a hand strays
STRANGE_GAP = 0.2


@dataclass(frozen=True)
class NearestExample:
    """The distance of two series is −log k̃, in units of its median over the examples."""

    kernel: GA
    examples: Dataset
    unit: float
    slope: float

    @classmethod
    def fitted(cls, kernel: GA, examples: Dataset) -> "NearestExample":
        """The slope makes the probabilities fit the examples, when each is guessed from the others."""
        logs = log_normalised(kernel, examples.series)
        unit = median_log(kernel, logs)
        np.fill_diagonal(logs, -np.inf)
        _, codes, counts = np.unique(np.asarray(examples.labels), return_inverse=True, return_counts=True)
        if len(counts) < 2:
            return cls(kernel, examples, unit, 1.0)
        has_sibling = counts[codes] > 1
        scores = _scores(-logs[has_sibling] / unit, codes)
        return cls(kernel, examples, unit, calibrate(scores, codes[has_sibling], np.ones(len(counts)))[0])

    def distances(self, X: list[np.ndarray], Y: list[np.ndarray]) -> np.ndarray:
        return -log_normalised(self.kernel, X, Y) / self.unit

    def probabilities(self, distances: np.ndarray) -> dict[str, float]:
        """Of each class, from one series' distances to the examples."""
        classes, codes = np.unique(np.asarray(self.examples.labels), return_inverse=True)
        shares = softmax(self.slope * _scores(distances[None], codes)[0])
        return dict(zip(classes.tolist(), shares.tolist(), strict=True))


def _scores(distances: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The logarithm of how near each class's nearest example is, so that only ratios of distances count."""
    nearest = np.column_stack([distances[:, codes == code].min(axis=1) for code in range(codes.max() + 1)])
    return -np.log(nearest.clip(0) + 1e-3)


def least_gap(stroke: np.ndarray, examples: list[np.ndarray]) -> float:
    """How far apart matched points lie, as a share of the size, for the example that fits best.

    It is by DTW, so that a scribble is strange at any σ.
    """
    sizes = np.array([max(size_of_stroke(each), size_of_stroke(stroke)) or 1 for each in examples])
    return float((np.sqrt(np.abs(DTW().log([stroke], examples)[0]) / len(stroke)) / sizes).min())
