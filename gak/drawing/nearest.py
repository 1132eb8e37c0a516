"""The Draw page's classifier: a stroke is what its nearest example is."""

import numpy as np

from gak.drawing.strokes import PACES, at_pace, headings, loops_begun_near, size_of_stroke
from gak.teaching.nearest import Match, NearestExample, mismatch

STROKE_SIGMA = 0.05  # as a share of a stroke's size: about how far a hand strays
# A stroke is strange beyond either of these. Both lie between the tests' unsteady shapes and their
# lines and scribbles.
_MOST_GAP = 0.2
_MOST_TURN = 0.65
# Added to the distance from a loop that was begun elsewhere. It is less than lies between a circle
# and a square, and more than between two circles, so the start can still tell those apart.
_PRICE_OF_ANOTHER_START = 0.01


class NearestStroke(NearestExample):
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

    def between_examples(self, logs: np.ndarray) -> np.ndarray:
        """The logs will not do, as they know nothing of loops that are begun elsewhere."""
        return np.array([self.match(each).distances for each in self.examples.series])


def is_strange(stroke: np.ndarray, examples: list[np.ndarray]) -> bool:
    """Whether no example is near it both in its points and in the way that the pen heads.

    Points alone would take a straight line for a zigzag. It is by DTW, so that a scribble is
    strange at any σ.
    """
    examples = [*examples, *loops_begun_near(examples, stroke[0]).values()]
    sizes = np.array([max(size_of_stroke(each), size_of_stroke(stroke)) or 1 for each in examples])
    gaps = mismatch(stroke, examples) / sizes
    turns = mismatch(headings(stroke), [headings(each) for each in examples])
    is_near = (gaps <= _MOST_GAP) & (turns <= _MOST_TURN)
    return not is_near.any()
