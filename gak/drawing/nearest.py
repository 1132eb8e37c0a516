"""The Draw page's classifier: a stroke is what its nearest example is. It needs no training, and shows its reason."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from gak.datasets import Dataset
from gak.drawing.strokes import PACES, at_pace, headings, size_of_stroke
from gak.heuristics import median_log
from gak.kernels import DTW, GA, log_normalised
from gak.learn.calibration import calibrate

STROKE_SIGMA = 0.05  # as a share of a stroke's size: about how far a hand strays
# A stroke is strange beyond either. Both lie between the tests' unsteady shapes and their lines and scribbles.
_MOST_GAP, _MOST_TURN = 0.2, 0.65


@dataclass(frozen=True)
class NearestExample:
    """The distance of two series is −log k̃, over a temperature: its median between the examples."""

    kernel: GA
    examples: Dataset
    temperature: float
    slope: float  # of the softmax

    @classmethod
    def fitted(cls, kernel: GA, examples: Dataset) -> "NearestExample":
        """The slope makes the probabilities fit the examples, when each is guessed from the others."""
        logs = log_normalised(kernel, examples.series)
        temperature = median_log(kernel, logs)
        np.fill_diagonal(logs, -np.inf)
        _, codes, counts = np.unique(
            np.asarray(examples.labels), return_inverse=True, return_counts=True
        )
        if len(counts) < 2:
            return cls(kernel, examples, temperature, 1.0)
        has_sibling = counts[codes] > 1
        scores = _scores(-logs[has_sibling] / temperature, codes)
        slope, _ = calibrate(scores, codes[has_sibling], np.ones(len(counts)))
        return cls(kernel, examples, temperature, slope)

    def distances(self, stroke: np.ndarray, others: list[np.ndarray] | None = None) -> np.ndarray:
        """To each of the others, by default the examples."""
        return (
            -log_normalised(self.kernel, [stroke], others or self.examples.series)[0]
            / self.temperature
        )

    def similarities_at_paces(self, stroke: np.ndarray) -> np.ndarray:
        """k̃ between the stroke and itself at each of the PACES."""
        return np.exp(-self.distances(stroke, [at_pace(stroke, pace) for pace in PACES.values()]))

    def probabilities(self, distances: np.ndarray) -> dict[str, float]:
        """Of each class, from one series' distances to the examples."""
        classes, codes = np.unique(np.asarray(self.examples.labels), return_inverse=True)
        shares = softmax(self.slope * _scores(distances[None], codes)[0])
        return dict(zip(classes.tolist(), shares.tolist(), strict=True))


def _scores(distances: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The logarithm of how near each class's nearest example is, so that only ratios of distances count."""
    nearest = np.column_stack(
        [distances[:, codes == code].min(axis=1) for code in range(codes.max() + 1)]
    )
    return -np.log(nearest.clip(0) + 1e-3)


def _mismatch(x: np.ndarray, others: list[np.ndarray]) -> np.ndarray:
    """The root mean square of the distances between the points that DTW matches."""
    return np.sqrt(np.abs(DTW().log([x], others)[0]) / len(x))


def is_strange(stroke: np.ndarray, examples: list[np.ndarray]) -> bool:
    """Whether no example is near it both in its points and in the way that the pen heads.

    Points alone would take a straight line for a zigzag. It is by DTW, so that a scribble is strange at any σ.
    """
    sizes = np.array([max(size_of_stroke(each), size_of_stroke(stroke)) or 1 for each in examples])
    gaps, turns = (
        _mismatch(stroke, examples) / sizes,
        _mismatch(headings(stroke), list(map(headings, examples))),
    )
    return not ((gaps <= _MOST_GAP) & (turns <= _MOST_TURN)).any()
