"""A classifier that needs no training, and can show its reason: the nearest example answers."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy.special import softmax

from gak.datasets import Dataset
from gak.heuristics import median_log
from gak.kernels import DTW, GA, log_normalised
from gak.learn.heads.calibration import calibrate

_FARTHEST = 1e6  # for series whose lengths the band cannot bridge


class Match(NamedTuple):
    distances: np.ndarray  # to each example
    nearest: np.ndarray  # that example, as it was compared


@dataclass(frozen=True)
class NearestExample:
    """The distance of two series is −log k̃, over a temperature: its median between the examples."""

    kernel: GA
    examples: Dataset
    temperature: float
    slope: float  # of the softmax

    @classmethod
    def fitted(cls, kernel: GA, examples: Dataset) -> Self:
        """The slope makes the probabilities fit the examples, each guessed from the others."""
        logs = log_normalised(kernel, examples.series)
        temperature = median_log(kernel, logs)
        model = cls(kernel, examples, temperature, slope=1.0)
        classes, codes = _coded(examples)
        if len(classes) < 2:
            return model

        distances = model.between_examples(logs)
        np.fill_diagonal(distances, np.inf)
        to_siblings = np.where(codes[:, None] == codes, distances, np.inf)
        has_sibling = np.isfinite(to_siblings).any(axis=1)
        scores = _scores(distances[has_sibling], codes)
        slope, _ = calibrate(scores, codes[has_sibling], np.ones(len(classes)))
        return replace(model, slope=slope)

    def distances(self, series: np.ndarray, others: list[np.ndarray]) -> np.ndarray:
        """From a series, (point, channel), to each of the others as it is."""
        return -log_normalised(self.kernel, [series], others)[0] / self.temperature

    def match(self, series: np.ndarray) -> Match:
        distances = self.distances(series, self.examples.series)
        return Match(distances, self.examples.series[distances.argmin()])

    def between_examples(self, logs: np.ndarray) -> np.ndarray:
        """What `match` gives for each example, (example, example), from their log k̃."""
        return -logs / self.temperature

    def probabilities(self, distances: np.ndarray) -> dict[str, float]:
        """Of each class, from one series' distances to the examples."""
        classes, codes = _coded(self.examples)
        scores = _scores(distances[None], codes)[0]
        shares = softmax(self.slope * scores)
        return dict(zip(classes.tolist(), shares.tolist(), strict=True))


def _coded(examples: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """The classes, and the position among them of each example's."""
    return np.unique(np.asarray(examples.labels), return_inverse=True)


def _scores(distances: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """How near each class's nearest example is: (series, class) from (series, example).

    It is a logarithm, so that only ratios of distances count.
    """
    nearest = [distances[:, codes == code].min(axis=1) for code in range(codes.max() + 1)]
    return -np.log(np.column_stack(nearest).clip(0, _FARTHEST) + 1e-3)


def mismatch(x: np.ndarray, others: list[np.ndarray]) -> np.ndarray:
    """The root mean square of the distances between the points that DTW matches.

    It does not depend on σ or T, so it can say whether a series is like any example at all.
    """
    costs = np.abs(DTW().log([x], others)[0])
    return np.sqrt(costs / [max(len(x), len(other)) for other in others])
