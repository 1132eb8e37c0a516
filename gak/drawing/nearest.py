"""The Draw page's classifier: a stroke is what its nearest example is.

It needs no training, and can show its reason.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from gak.datasets import Dataset
from gak.drawing.strokes import PACES, at_pace, headings, loops_begun_near, size_of_stroke
from gak.heuristics import median_log
from gak.kernels import DTW, GA, log_normalised
from gak.learn.heads.calibration import calibrate

STROKE_SIGMA = 0.05  # as a share of a stroke's size: about how far a hand strays
# A stroke is strange beyond either of these. Both lie between the tests' unsteady shapes and their
# lines and scribbles.
_MOST_GAP = 0.2
_MOST_TURN = 0.65
# Added to the distance from a loop that was begun elsewhere. It is less than lies between a circle
# and a square, and more than between two circles, so the start can still tell those apart.
_PRICE_OF_ANOTHER_START = 0.01


class Match(NamedTuple):
    distances: np.ndarray  # to each example
    nearest: np.ndarray  # that example, begun where it fits best


@dataclass(frozen=True)
class NearestExample:
    """The distance of two series is −log k̃, over a temperature: its median between the examples."""

    kernel: GA
    examples: Dataset
    temperature: float
    slope: float  # of the softmax

    @classmethod
    def fitted(cls, kernel: GA, examples: Dataset) -> "NearestExample":
        """The slope makes the probabilities fit the examples, each guessed from the others."""
        temperature = median_log(kernel, log_normalised(kernel, examples.series))
        model = cls(kernel, examples, temperature, slope=1.0)
        classes, codes = _coded(examples)
        if len(classes) < 2:
            return model

        distances = np.array([model.match(each).distances for each in examples.series])
        np.fill_diagonal(distances, np.inf)
        has_sibling = np.bincount(codes)[codes] > 1
        scores = _scores(distances[has_sibling], codes)
        slope, _ = calibrate(scores, codes[has_sibling], np.ones(len(classes)))
        return replace(model, slope=slope)

    def distances(self, stroke: np.ndarray, others: list[np.ndarray]) -> np.ndarray:
        """From a stroke, (point, 2), to each of the others as it is."""
        return -log_normalised(self.kernel, [stroke], others)[0] / self.temperature

    def match(self, stroke: np.ndarray) -> Match:
        """Compare a stroke with each example as drawn, and with each loop begun where it begins."""
        as_drawn = self.examples.series
        loops = loops_begun_near(as_drawn, stroke[0])
        candidates = [*as_drawn, *loops.values()]
        to_candidates = self.distances(stroke, candidates)
        to_examples, to_loops = np.split(to_candidates, [len(as_drawn)])
        to_loops += _PRICE_OF_ANOTHER_START
        nearest = candidates[to_candidates.argmin()]
        np.minimum.at(to_examples, list(loops), to_loops)
        return Match(to_examples, nearest)

    def similarities_at_paces(self, stroke: np.ndarray) -> np.ndarray:
        """k̃ between the stroke and itself at each of the PACES."""
        replays = [at_pace(stroke, pace) for pace in PACES.values()]
        return np.exp(-self.distances(stroke, replays))

    def probabilities(self, distances: np.ndarray) -> dict[str, float]:
        """Of each class, from one stroke's distances to the examples."""
        classes, codes = _coded(self.examples)
        scores = _scores(distances[None], codes)[0]
        shares = softmax(self.slope * scores)
        return dict(zip(classes.tolist(), shares.tolist(), strict=True))


def _coded(examples: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """The classes, and the position among them of each example's."""
    return np.unique(np.asarray(examples.labels), return_inverse=True)


def _scores(distances: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """How near each class's nearest example is: (stroke, class) from (stroke, example).

    It is a logarithm, so that only ratios of distances count.
    """
    nearest = [distances[:, codes == code].min(axis=1) for code in range(codes.max() + 1)]
    return -np.log(np.column_stack(nearest).clip(0) + 1e-3)


def _mismatch(x: np.ndarray, others: list[np.ndarray]) -> np.ndarray:
    """The root mean square of the distances between the points that DTW matches."""
    costs = np.abs(DTW().log([x], others)[0])
    return np.sqrt(costs / len(x))


def is_strange(stroke: np.ndarray, examples: list[np.ndarray]) -> bool:
    """Whether no example is near it both in its points and in the way that the pen heads.

    Points alone would take a straight line for a zigzag. It is by DTW, so that a scribble is
    strange at any σ.
    """
    examples = [*examples, *loops_begun_near(examples, stroke[0]).values()]
    sizes = np.array([max(size_of_stroke(each), size_of_stroke(stroke)) or 1 for each in examples])
    gaps = _mismatch(stroke, examples) / sizes
    turns = _mismatch(headings(stroke), [headings(each) for each in examples])
    is_near = (gaps <= _MOST_GAP) & (turns <= _MOST_TURN)
    return not is_near.any()
